//! One part on a board, and its pins.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Electrical, Family, Function, GROUND, Part};
use crate::support::numbers;

/// A side of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BoardFace {
    /// Towards the user.
    #[default]
    Front,
    Back,
}

/// Where a part's [`Part::centre`] lies as the user sees the board: in millimetres to the right of
/// the middle of the playing area, and below it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub x: f64,
    pub y: f64,
    /// Quarter turns anticlockwise, as the user sees them. A part on the back is first turned
    /// over from left to right.
    pub turns: u8,
    pub face: BoardFace,
}

impl Place {
    /// Upright, on the front.
    pub(crate) const fn at(x: f64, y: f64) -> Self {
        Self { x, y, turns: 0, face: BoardFace::Front }
    }

    /// Where a point lies that is `right` of the part's centre and `below` it in its footprint.
    pub(crate) fn of(self, [right, below]: [f64; 2]) -> [f64; 2] {
        let right = if self.face == BoardFace::Back { -right } else { right };
        let [x, y] = (0..self.turns).fold([right, below], |[x, y], _| [y, -x]);
        [self.x + x, self.y + y]
    }
}

/// CMOS logic with a supply of its own, such as an Arduino, that plugs into a connector. Pin 1 is
/// its ground.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Peer {
    pub volts: f64,
    /// The pin on which it gives its supply.
    pub supply_pin: u8,
    /// The pins that are its inputs.
    pub reads: Vec<u8>,
}

/// Which way a toggle switch's lever points, as the user sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Throw {
    Left,
    Right,
}

/// A toggle switch's lever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lever {
    /// What is written to its left and to its right.
    pub marks: [&'static str; 2],
    /// Where it is while a machine is in use and left alone. None is the middle.
    pub rest: Option<Throw>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Component {
    /// `U1`
    pub reference: String,
    /// `74HC00`, `10k`, `red`
    pub value: String,
    pub part: &'static Part,
    /// The net on each pin that has one.
    pub nets: BTreeMap<u8, String>,
    /// The title of the block that it belongs to, such as `Decoder`. Empty on a plain board of chips.
    pub group: String,
    /// The reference of the component that it must sit next to.
    pub beside: Option<String>,
    /// None leaves the choice to the placer.
    pub place: Option<Place>,
    /// What the silkscreen calls it, beyond its reference and value.
    pub label: Option<String>,
    /// What a case has engraved below it.
    pub caption: Option<String>,
    /// What it is there for, where that says more than its part's summary.
    pub purpose: Option<String>,
    /// On a connector to an FPGA board, the hole there that each pin meets: `PMOD 1A pin 3`.
    pub meets: BTreeMap<u8, String>,
    /// On any other connector, what plugs in.
    pub peer: Option<Peer>,
    /// What a memory chip is programmed with.
    pub image: Option<Arc<[u8]>>,
    pub lever: Option<Lever>,
}

impl Component {
    pub(crate) fn new<N: Into<String>>(
        reference: String,
        value: &str,
        part: &'static Part,
        nets: impl IntoIterator<Item = (u8, N)>,
    ) -> Self {
        Self {
            reference,
            value: value.to_owned(),
            part,
            nets: nets.into_iter().map(|(pin, net)| (pin, net.into())).collect(),
            group: String::new(),
            beside: None,
            place: None,
            label: None,
            caption: None,
            purpose: None,
            meets: BTreeMap::new(),
            peer: None,
            image: None,
            lever: None,
        }
    }

    /// Its part, if that is a logic chip.
    pub(crate) fn chip(&self) -> Option<&'static Part> {
        Some(self.part).filter(|part| part.is_logic())
    }

    pub(crate) fn is(&self, function: Function) -> bool {
        self.part.function == function
    }

    /// The net on the pin with a name that the code gives.
    pub(crate) fn net_on(&self, pin: &str) -> Option<&str> {
        self.nets.get(&self.part.pin_called(pin)).map(String::as_str)
    }

    /// Whether it is a memory that can be switched off, which leaves its outputs undriven.
    pub(crate) fn can_float(&self) -> bool {
        let is_tied = |pin| self.net_on(pin) == Some(GROUND);
        self.is(Function::Memory) && !(is_tied("/CE") && is_tied("/OE"))
    }

    /// If it is a memory whose output needs a pull-up to reach these pins, the volts that the
    /// pull-up starts from. A memory's own high level is TTL's, which is too low for 74HC.
    pub(crate) fn needs_pull_up_from(&self, readers: &[Pin]) -> Option<f64> {
        const TTL_HIGH: f64 = 2.4;
        let is_too_low = || readers.iter().any(|pin| pin.component.is_hc());
        match self.can_float() {
            true => Some(0.0),
            false => (self.is(Function::Memory) && is_too_low()).then_some(TTL_HIGH),
        }
    }

    /// The ohms, farads or volts of a value such as `4.7k` or `100nF`.
    pub(crate) fn quantity(&self) -> Result<f64> {
        let value = self.value.trim_end_matches(['F', 'Ω', 'V']);
        let prefixes =
            [('p', 1e-12), ('n', 1e-9), ('u', 1e-6), ('µ', 1e-6), ('k', 1e3), ('M', 1e6)];
        let scaled =
            prefixes.iter().find_map(|(it, scale)| Some((value.strip_suffix(*it)?, *scale)));
        let (digits, scale) = scaled.unwrap_or((value, 1.0));
        let number = numbers::decimal(digits).filter(|number| *number > 0.0);
        let complaint = || {
            format!(
                "{} has the value `{}`, and needs one like 4.7k or 100nF",
                self.reference, self.value
            )
        };
        Ok(scale * number.with_context(complaint)?)
    }

    /// Whether it is a 74HC chip, whose inputs switch at half its supply.
    pub(crate) fn is_hc(&self) -> bool {
        self.chip().is_some_and(|part| {
            part.function != Function::Memory && part.value(Family::Hc) == self.value
        })
    }

    /// The least and the most that its supply may be.
    pub(crate) fn supply_volts(&self) -> [f64; 2] {
        self.part.volts.unwrap_or(if self.is_hc() { [2.0, 6.0] } else { [4.5, 5.5] })
    }

    pub(crate) fn description(&self) -> &str {
        self.purpose.as_ref().unwrap_or(&self.part.summary)
    }

    pub(crate) fn beside(&mut self, reference: &str) -> &mut Self {
        self.beside = Some(reference.to_owned());
        self
    }

    pub(crate) fn at(&mut self, place: Place) -> &mut Self {
        self.place = Some(place);
        self
    }

    pub(crate) fn captioned(&mut self, caption: &str) -> &mut Self {
        self.caption = Some(caption.to_owned());
        self
    }

    pub(crate) fn labelled(&mut self, label: &str) -> &mut Self {
        self.label = Some(label.to_owned());
        self
    }
}

/// As `330 Ω` or `4.7 kΩ`.
pub(crate) fn resistance(ohms: u32) -> String {
    if ohms < 1000 { format!("{ohms} Ω") } else { format!("{} kΩ", f64::from(ohms) / 1000.0) }
}

/// One pin of one component. It prints as `U3 (74HC10) pin 12`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin<'a> {
    pub component: &'a Component,
    pub number: u8,
}

impl Pin<'_> {
    /// Whether it is a chip's or a sensor's output.
    pub(crate) fn drives(&self) -> bool {
        self.component.part.is_output(self.number)
    }

    /// What it does on its part.
    pub(crate) fn name(&self) -> Option<&'static str> {
        self.component.part.pin_name(self.number)
    }

    pub(crate) fn electrical(&self) -> Electrical {
        self.component.part.electrical(self.number)
    }

    /// The loads that it puts on a driven net. Whatever is beyond a connector counts as one.
    pub(crate) fn load(&self, family: Family) -> usize {
        match (self.component.chip(), self.name()) {
            (Some(part), Some(name)) if !self.drives() => part.load(name, family),
            _ => usize::from(self.component.is(Function::Connector)),
        }
    }
}

impl fmt::Display for Pin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Component { reference, value, part, .. } = self.component;
        match part.function {
            Function::Connector => write!(f, "{reference} pin {}", self.number),
            _ => write!(f, "{reference} ({value}) pin {}", self.number),
        }
    }
}
