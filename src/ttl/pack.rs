//! Giving each gate a place in a package, and each signal a net.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::fixed_parts::FixedParts;
use super::stock::Stock;
use crate::logic::device::CLOCK;
use crate::logic::search::{ByShape, GateForm, Graph, HIGH, LOW, Signal};
use crate::parts::timers::{CLOCK_RAMP, RESET_RAMP};
use crate::parts::{Component, Family, Function, GROUND, Part, PartsNetlist, RESET, SUPPLY};

/// KiCad's longest pin header.
const MAX_CONNECTOR_PINS: usize = 40;

pub(super) struct PackedChips {
    pub schematic: PartsNetlist,
    /// The chips that serve only the optional output. They come last.
    pub optional: Vec<String>,
}

/// What one gate or flip-flop of a package is wired to: signals, of which an output that is [`LOW`]
/// is not used, or the names of nets, of which an empty one is not.
#[derive(Clone)]
pub(super) struct PackedUnit<S = Signal> {
    pub inputs: Vec<S>,
    pub outputs: Vec<S>,
}

pub(super) type Units<S> = Vec<(&'static Part, PackedUnit<S>)>;
type Packages<S> = Vec<(&'static Part, Vec<PackedUnit<S>>)>;

pub(super) fn pack(
    graph: &Graph,
    fixed: &FixedParts,
    stock: &Stock,
    names: &HashMap<Signal, String>,
) -> PackedChips {
    let needed = fixed.needed(graph);
    let mut nets = HashMap::from([(LOW, GROUND.to_owned()), (HIGH, SUPPLY.to_owned())]);
    let mut timers = Vec::new();
    if let Some((part, count)) = stock.timers {
        let ends = [(RESET_RAMP, RESET), (CLOCK_RAMP, CLOCK)].into_iter().take(count as usize);
        for ((ramp, port), input) in ends.zip(graph.size()..) {
            nets.insert(input, ramp.to_owned());
            let driven = fixed.inputs.iter().filter(|(name, _)| name == port).map(|(_, it)| *it);
            let inputs = [input, HIGH][..part.inputs.len()].to_vec();
            timers.push((part, PackedUnit { inputs, outputs: driven.collect() }));
        }
    }
    let paths = path_lengths(graph);
    let gates = |wanted: bool| {
        let gates = graph.order.iter().copied().filter(|signal| needed[*signal] == wanted);
        let units = gate_units(graph, stock, gates, &paths, wanted);
        in_packages([if wanted { &timers[..] } else { &[] }, &units].concat())
    };
    let optional = gates(false);
    let mut chips = [in_packages(macro_cell_units(graph, fixed)), gates(true)].concat();
    let first_optional = chips.len();
    chips.extend(optional);

    let ports = fixed.inputs.iter().cloned();
    let ports =
        ports.chain(fixed.outputs.iter().map(|(name, pin)| (name.clone(), graph.source(*pin))));
    let ports = ports.collect_vec();
    nets.extend(ports.iter().map(|(name, signal)| (*signal, name.clone())));
    let mut taken: HashSet<String> = nets.values().cloned().collect();
    let read: HashSet<&Signal> =
        chips.iter().flat_map(|(_, units)| units).flat_map(|unit| &unit.inputs).collect();
    for ((part, units), number) in chips.iter().zip(1..) {
        for (pins, unit) in part.units().zip(units) {
            // A flip-flop that nothing reads keeps one net, so that the read-back finds its state.
            let is_used = |signal: &Signal| {
                read.contains(signal)
                    || part.function.state_bits() > 0 && *signal == unit.outputs[0]
            };
            for (pin, signal) in
                pins.outputs.iter().zip(&unit.outputs).filter(|(_, signal)| is_used(signal))
            {
                nets.entry(*signal).or_insert_with(|| {
                    let name = names.get(signal).filter(|name| taken.insert((*name).clone()));
                    name.cloned().unwrap_or_else(|| format!("U{number}_{pin}"))
                });
            }
        }
    }

    let named = |unit: &PackedUnit| {
        let name = |signal| nets.get(signal).filter(|_| *signal != LOW).cloned();
        PackedUnit {
            inputs: unit.inputs.iter().map(|signal| nets[signal].clone()).collect(),
            outputs: unit.outputs.iter().map(|signal| name(signal).unwrap_or_default()).collect(),
        }
    };
    let chips = chips.iter().map(|(part, units)| (*part, units.iter().map(named).collect()));
    let ports = ports.into_iter().map(|(name, _)| name).collect_vec();
    let (inputs, outputs) = ports.split_at(fixed.inputs.len());
    let schematic = on_a_board(chips.collect(), headers(inputs, outputs), stock.family);
    let optional = schematic.chips().skip(first_optional).map(|(it, _)| it.reference.clone());
    PackedChips { optional: optional.collect(), schematic }
}

/// The chips, numbered in this order, with their capacitors and these headers.
pub(super) fn on_a_board(
    chips: Packages<String>,
    headers: Vec<Vec<String>>,
    family: Family,
) -> PartsNetlist {
    let mut components = headers.iter().zip(1..).map(|(pins, it)| header(it, pins)).collect_vec();
    let chips = chips.iter().zip(1..).map(|((part, units), it)| chip(it, part, units, family));
    components.extend(chips);
    let mut board = PartsNetlist::on_five_volts(components);
    let nets = board.nets();
    let memories = board.components.iter().filter(|it| it.is(Function::Memory));
    let floating = memories.flat_map(|chip| {
        let outputs = chip.nets.iter().filter(|(pin, _)| chip.part.is_output(**pin));
        outputs.filter(|(_, net)| chip.needs_pull_up_from(&nets[net.as_str()]).is_some())
    });
    let pull_ups = floating.zip(1..).map(|((_, net), number)| {
        component(format!("R{number}"), "10k", "resistor", "Pull-up resistor", [SUPPLY, net])
    });
    let capacitors = (1..=board.chips().count()).map(|number| {
        let purpose = "Ceramic decoupling capacitor, one beside each chip";
        component(format!("C{number}"), "100nF", "capacitor", purpose, [SUPPLY, GROUND])
    });
    let passives = pull_ups.chain(capacitors).collect_vec();
    board.components.extend(passives);
    place_capacitors(&mut board);
    board
}

/// Asks for each capacitor to be beside the chip of its number, which a netlist file does not say.
pub(super) fn place_capacitors(board: &mut PartsNetlist) {
    for capacitor in board.components.iter_mut().filter(|it| it.is(Function::Capacitor)) {
        capacitor.beside = Some(capacitor.reference.replace('C', "U"));
    }
}

fn macro_cell_units(graph: &Graph, fixed: &FixedParts) -> Units<Signal> {
    let units = fixed.macro_cells.iter().map(|cell| {
        let flipped = cell.is_flipped(graph);
        let mut unit = PackedUnit {
            inputs: cell.inputs.iter().map(|pin| graph.source(*pin)).collect(),
            outputs: cell.outputs.clone(),
        };
        if flipped {
            unit.outputs.swap(0, 1);
            if cell.part.function == Function::FlipFlop {
                unit.inputs.swap(0, 1);
            }
        }
        (cell.part, unit)
    });
    units.collect()
}

/// For each signal, about how long the slowest path through it is.
fn path_lengths(graph: &Graph) -> Vec<u32> {
    let delays = (0..graph.size()).map(|signal| u32::from(graph[signal].delay)).collect_vec();
    let (mut before, mut after) = (delays.clone(), vec![0; graph.size()]);
    for &signal in &graph.order {
        before[signal] += graph[signal].inputs().map(|input| before[input]).max().unwrap_or(0);
    }
    for &signal in graph.order.iter().rev() {
        for input in graph[signal].inputs() {
            after[input] = after[input].max(after[signal] + delays[signal]);
        }
    }
    before.iter().zip(after).map(|(before, after)| before + after).collect()
}

/// Of the parts that a shape is allotted, the slowest go to the gates on the shortest `paths`.
fn gate_units(
    graph: &Graph,
    stock: &Stock,
    signals: impl Iterator<Item = Signal>,
    paths: &[u32],
    with_timers: bool,
) -> Units<Signal> {
    let gates = signals.filter_map(|signal| Some((signal, graph[signal].shape()?))).collect_vec();
    let mut parts = allot(stock, gates.iter().map(|(_, shape)| *shape), with_timers);
    let by_slack = gates.iter().sorted_by_key(|(signal, _)| paths[*signal]);
    let given: HashMap<Signal, Option<&Part>> = by_slack
        .map(|(signal, (form, width))| (*signal, parts[*form as usize][*width].pop()))
        .collect();
    let units = gates.into_iter().map(|(signal, (form, _))| {
        let part = given[&signal].expect("every gate was allotted a part");
        let idle = if idles_high(part, form) { HIGH } else { LOW };
        let inputs = graph[signal].inputs().pad_using(part.inputs.len(), |_| idle).collect();
        (part, PackedUnit { inputs, outputs: vec![signal] })
    });
    units.collect()
}

/// For each shape of gate, a part for each gate of that shape, with the slowest last.
pub(super) fn allot(
    stock: &Stock,
    shapes: impl Iterator<Item = (GateForm, usize)>,
    with_timers: bool,
) -> ByShape<Vec<&'static Part>> {
    let (mut counts, mut parts) = (ByShape::<u32>::default(), ByShape::<Vec<&Part>>::default());
    shapes.for_each(|(form, width)| counts[form as usize][width] += 1);
    stock.library(with_timers).allot(&counts, |form, width, package, count| {
        parts[form as usize][width]
            .extend(std::iter::repeat_n(stock.gates[package], count as usize));
    });
    parts.iter_mut().flatten().for_each(|parts| parts.sort_by_key(|it| it.delay(stock.family).0));
    parts
}

/// The level for the inputs that are left over when a gate of `part` serves as one of `form`.
pub(super) fn idles_high(part: &Part, form: GateForm) -> bool {
    matches!(part.function, Function::And | Function::Nand)
        || part.function == Function::Xor && form == GateForm::Nand
}

/// The rail for an input of this name that is not used: high if it is active low.
pub(super) fn idle_rail(pin: &str) -> &'static str {
    if pin.starts_with('/') { SUPPLY } else { GROUND }
}

/// Units arrive in the order in which signals flow, so neighbours share a package and a chip
/// stands near those that it talks to.
pub(super) fn in_packages<S>(units: Units<S>) -> Packages<S> {
    let mut chips: Packages<S> = Vec::new();
    for (part, unit) in units {
        match chips
            .iter_mut()
            .find(|(other, units)| *other == part && units.len() < part.units().len())
        {
            Some((_, units)) => units.push(unit),
            None => chips.push((part, vec![unit])),
        }
    }
    chips
}

fn chip(
    number: usize,
    part: &'static Part,
    units: &[PackedUnit<String>],
    family: Family,
) -> Component {
    let mut nets = BTreeMap::from([(part.ground_pin(), GROUND), (part.supply_pin(), SUPPLY)]);
    for (index, pins) in part.units().enumerate() {
        let Some(unit) = units.get(index) else {
            nets.extend(
                pins.inputs.iter().copied().zip(part.inputs.iter().map(|it| idle_rail(it))),
            );
            continue;
        };
        let wired =
            pins.inputs.iter().zip(&unit.inputs).chain(pins.outputs.iter().zip(&unit.outputs));
        nets.extend(wired.filter(|(_, net)| !net.is_empty()).map(|(pin, net)| (*pin, &**net)));
    }
    Component::new(format!("U{number}"), &part.value(family), part, nets)
}

/// One header if it can hold all; else the inputs and the outputs apart, and no bus split.
fn headers(inputs: &[String], outputs: &[String]) -> Vec<Vec<String>> {
    let mut buses: IndexMap<(bool, &str), Vec<&str>> = IndexMap::new();
    for (index, name) in inputs.iter().chain(outputs).enumerate() {
        let apart = index >= inputs.len() && inputs.len() + outputs.len() + 2 > MAX_CONNECTOR_PINS;
        buses
            .entry((apart, name.trim_end_matches(|c: char| c.is_ascii_digit())))
            .or_default()
            .push(name);
    }
    let mut headers = vec![(false, vec![SUPPLY, GROUND])];
    for ((apart, _), bits) in buses {
        match headers.last_mut() {
            Some((side, pins))
                if *side == apart && pins.len() + bits.len() <= MAX_CONNECTOR_PINS =>
            {
                pins.extend(bits)
            }
            _ => headers.push((apart, [vec![GROUND], bits].concat())),
        }
    }
    headers.into_iter().map(|(_, pins)| pins.into_iter().map(str::to_owned).collect()).collect()
}

fn header(number: usize, pins: &[String]) -> Component {
    let (part, value) = (format!("header-1x{}", pins.len()), format!("Conn_01x{:02}", pins.len()));
    let purpose = "Pin header for the supply and the ports";
    component(format!("J{number}"), &value, &part, purpose, pins.iter().map(String::as_str))
}

fn component<'a>(
    reference: String,
    value: &str,
    part: &str,
    purpose: &str,
    nets: impl IntoIterator<Item = &'a str>,
) -> Component {
    let purpose = Some(purpose.to_owned());
    Component { purpose, ..Component::new(reference, value, Part::get(part), (1..).zip(nets)) }
}
