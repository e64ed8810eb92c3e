//! The slowest path through a board, from the data books' delays.

use std::collections::HashMap;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::logic::device::CLOCK;
use crate::parts::{Family, Function, PartsNetlist, Pin, RESET, SUPPLY, is_supply};

/// From an input or a clock edge, to an output or a flip-flop.
#[derive(Clone, Serialize)]
pub(crate) struct TimingPath {
    pub typical_ns: u32,
    /// The longest that any path may take, if every chip on the board has a stated maximum.
    pub maximum_ns: Option<u32>,
    pub from: String,
    pub to: String,
    /// The output pin of each chip on the way.
    pub through: Vec<String>,
}

/// When a net settles.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    typical_ns: u32,
    maximum_ns: Option<u32>,
    /// The net that it typically waits for.
    after: Option<&'a str>,
}

impl Arrival<'_> {
    const AT_ONCE: Self = Self { typical_ns: 0, maximum_ns: Some(0), after: None };
}

struct Arrivals<'a> {
    board: &'a PartsNetlist,
    nets: IndexMap<&'a str, Vec<Pin<'a>>>,
    family: Family,
    /// Whether every path starts afresh at a latch or a flip-flop, as it must where those form a loop.
    is_unclocked: bool,
    settled: HashMap<&'a str, Arrival<'a>>,
}

impl<'a> Arrivals<'a> {
    fn driver(&self, net: &str) -> Option<Pin<'a>> {
        // A board's own clock and reset start paths, as they would from its connector.
        let driver = self.nets[net].iter().copied().find(Pin::drives)?;
        let is_start = net == CLOCK || net == RESET || driver.component.is(Function::RippleCounter);
        let is_cross_coupled = || self.read_by(net).any(|it| self.read_by(it).contains(&net));
        let is_stored = self.is_unclocked
            && (driver.component.part.function.state_bits() > 0 || is_cross_coupled());
        (!is_start && !is_stored).then_some(driver)
    }

    /// The signals that the chip's output on `net` follows.
    fn read_by(&self, net: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let driver = self.nets[net].iter().copied().find(Pin::drives);
        let driver = driver.and_then(|pin| Some((pin, pin.component.chip()?)));
        let inputs = driver.into_iter().flat_map(|(pin, part)| {
            let inputs = part.units().flat_map(move |unit| {
                let output = unit.outputs.iter().position(|other| *other == pin.number);
                let inputs = unit.inputs.iter().enumerate();
                inputs.filter(move |(input, _)| {
                    output.is_some_and(|it| part.function.follows(it, *input))
                })
            });
            inputs.map(move |(_, input)| pin.component.nets[input].as_str())
        });
        inputs.filter(|net| !is_supply(net))
    }

    /// When all of `nets` have settled.
    fn latest(&mut self, nets: impl Iterator<Item = &'a str>) -> Arrival<'a> {
        let mut latest = Arrival::AT_ONCE;
        for net in nets {
            let Arrival { typical_ns, maximum_ns, .. } = self.arrival(net);
            latest.maximum_ns = latest.maximum_ns.zip(maximum_ns).map(|(a, b)| a.max(b));
            if typical_ns > latest.typical_ns || latest.after.is_none() {
                (latest.typical_ns, latest.after) = (typical_ns, Some(net));
            }
        }
        latest
    }

    /// How long a pull-up may take to finish what a memory leaves undone. It typically takes half.
    fn rise_ns(&self, net: &str) -> u32 {
        const FARADS_A_PIN: f64 = 10e-12;
        const HC_THRESHOLD: f64 = 3.5;
        let pins = &self.nets[net];
        let volts = self.driver(net).and_then(|pin| pin.component.needs_pull_up_from(pins));
        let pull_up = self.board.between(Function::Resistor, net, SUPPLY);
        let Some((volts, ohms)) = volts.zip(pull_up.and_then(|it| it.quantity().ok())) else {
            return 0;
        };
        let time_constant = ohms * FARADS_A_PIN * pins.len() as f64;
        (1e9 * time_constant * libm::log((5.0 - volts) / (5.0 - HC_THRESHOLD))).ceil() as u32
    }

    fn arrival(&mut self, net: &'a str) -> Arrival<'a> {
        let Some(part) = self.driver(net).and_then(|pin| pin.component.chip()) else {
            return Arrival::AT_ONCE;
        };
        if !self.settled.contains_key(net) {
            let mut arrival = self.latest(self.read_by(net));
            let ((typical, most), rise) = (part.delay(self.family), self.rise_ns(net));
            arrival.typical_ns += typical + rise / 2;
            arrival.maximum_ns = arrival.maximum_ns.zip(most).map(|(a, b)| a + b + rise);
            self.settled.insert(net, arrival);
        }
        self.settled[net]
    }
}

pub(super) fn slowest_path(
    schematic: &PartsNetlist,
    family: Family,
    is_unclocked: bool,
) -> TimingPath {
    let nets = schematic.nets();
    let is_end = |pin: &&Pin| match pin.component.part.function {
        Function::Connector => true,
        function => {
            !pin.drives()
                && (function.state_bits() > 0 || is_unclocked && pin.component.chip().is_some())
        }
    };
    let ends = nets.iter().filter_map(|(net, pins)| Some((*net, *pins.iter().find(is_end)?)));
    let ends: IndexMap<&str, Pin> = ends.collect();
    let mut arrivals =
        Arrivals { board: schematic, nets, family, is_unclocked, settled: HashMap::new() };
    let Arrival { typical_ns, maximum_ns, after: last } = arrivals.latest(ends.keys().copied());
    let mut path: Vec<&str> =
        std::iter::successors(last, |net| arrivals.settled.get(net)?.after).collect();
    path.reverse();
    let to = last.map(|net| match ends[net] {
        pin if pin.component.is(Function::Connector) => net.to_owned(),
        pin => pin.to_string(),
    });
    TimingPath {
        typical_ns,
        maximum_ns,
        from: path.first().copied().unwrap_or(CLOCK).to_owned(),
        to: to.unwrap_or_default(),
        through: path.iter().filter_map(|net| Some(arrivals.driver(net)?.to_string())).collect(),
    }
}

/// The most ns that a change of the net `from` may take to reach each other, from the data books' worst
/// delays, along any path that meets no net twice. A path ends at a net for which `ends` holds.
pub(crate) fn longest_paths<'a>(
    board: &'a PartsNetlist,
    family: Family,
    from: &'a str,
    ends: &dyn Fn(&str) -> bool,
) -> HashMap<&'a str, u32> {
    let mut onward: HashMap<&str, Vec<(&str, u32)>> = HashMap::new();
    for (chip, part) in board.chips() {
        for unit in part.units() {
            let pairs = itertools::iproduct!(
                unit.inputs.iter().enumerate(),
                unit.outputs.iter().enumerate()
            );
            for ((input, from), (output, to)) in pairs {
                let is_set_or_reset =
                    part.function.state_bits() > 0 && part.inputs[input].starts_with('/');
                if let Some(to) = chip.nets.get(to)
                    && (is_set_or_reset || part.function.follows(output, input))
                {
                    onward.entry(&chip.nets[from]).or_default().push((to, part.max_delay(family)));
                }
            }
        }
    }
    let (mut longest, mut paths) = (HashMap::new(), vec![(vec![from], 0)]);
    while let Some((path, ns)) = paths.pop() {
        let last = path[path.len() - 1];
        longest.entry(last).and_modify(|known| *known = ns.max(*known)).or_insert(ns);
        let steps =
            onward.get(last).filter(|_| path.len() == 1 || !ends(last)).into_iter().flatten();
        for (next, delay) in steps.filter(|(next, _)| !path.contains(next)) {
            paths.push(([&path[..], &[*next]].concat(), ns + delay));
        }
    }
    longest
}

/// The typical delays of the chips that drive `path`, added up, in ns.
pub(crate) fn typical_delay<'a>(
    board: &PartsNetlist,
    family: Family,
    path: impl IntoIterator<Item = &'a str>,
) -> Result<u32> {
    let nets = board.nets();
    let delay = |net: &str| {
        let driver = nets.get(net).into_iter().flatten().find(|pin| pin.drives());
        let driver = driver.with_context(|| format!("no chip drives `{net}`"))?;
        Ok(driver.component.part.delay(family).0)
    };
    path.into_iter().map(delay).sum()
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use crate::parts::{Family, Part};

    #[test]
    fn the_bound_on_an_unstated_delay_holds_for_every_stated_one() {
        let all =
            iproduct!(Part::chips().collect::<Vec<_>>(), [Family::Hc, Family::Hct, Family::Ls]);
        for (part, family) in all.filter(|(part, family)| part.is_made_in(*family)) {
            let bound = Part::DELAY_SPREAD * part.delay(family).0;
            assert!(part.max_delay(family) <= bound, "{}", part.value(family));
        }
    }
}
