//! Counting a capture's rows as they pass.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::report::named;
use super::row::{CaptureRow, INPUTS, OUTPUTS, Sample};
use crate::logic::verify::Contract;
use crate::logic::verify::contract::Bundle;
use crate::support::grouped;

/// How many different mismatches are kept.
const MAX_LISTED: usize = 1000;

/// Rows that were not compared, by reason.
#[derive(Default, Serialize)]
pub(super) struct Skipped {
    pub settling: u64,
    /// Their inputs leave the outputs free.
    pub free: u64,
    pub unknown: u64,
    pub between_clocks: u64,
}

/// The first row that shows one wrong answer, and how many do.
pub(super) struct WrongRow {
    pub row: CaptureRow,
    pub expected: u64,
    pub count: u64,
}

impl WrongRow {
    fn wrong_bits(&self) -> u64 {
        (self.row.levels[OUTPUTS] ^ self.expected) & self.row.known[OUTPUTS]
    }

    pub(super) fn text(&self, contract: &Contract) -> String {
        let Self { row, expected, count } = self;
        let parts = [(row.levels[OUTPUTS], "high, not low"), (*expected, "low, not high")];
        let mut parts = parts.into_iter().filter_map(|(levels, what)| {
            let names = named(&contract.outputs, self.wrong_bits() & levels);
            let verb = if names.len() == 1 { "is" } else { "are" };
            (!names.is_empty()).then(|| format!("{} {verb} {what}", names.join(", ")))
        });
        let again =
            if *count > 1 { format!(" and {} like it", grouped(count - 1)) } else { String::new() };
        let board = contract.draw(row.levels[INPUTS], *expected);
        format!("\nRow {} (line {}){again}: {}\n{board}", row.number, row.line, parts.join("; "))
    }

    pub(super) fn json(&self, contract: &Contract) -> Value {
        let values = |bundle: &Bundle, word: u64, known: u64| -> Map<String, Value> {
            let ports = bundle.ports().filter(|(port, shift)| known >> shift & port.mask() != 0);
            ports
                .map(|(port, shift)| (port.name.clone(), json!(word >> shift & port.mask())))
                .collect()
        };
        let Self { row, expected, count } = self;
        json!({
            "row": row.number,
            "line": row.line,
            "count": count,
            "inputs": values(&contract.inputs, row.levels[INPUTS], u64::MAX),
            "captured": values(&contract.outputs, row.levels[OUTPUTS], row.known[OUTPUTS]),
            "expected": values(&contract.outputs, *expected, row.known[OUTPUTS]),
            "wrong": named(&contract.outputs, self.wrong_bits()),
        })
    }
}

#[derive(Default)]
pub(super) struct RowTally {
    pub compared: u64,
    pub skipped: Skipped,
    pub mismatches: u64,
    pub listed: IndexMap<(Sample, u64), WrongRow>,
    /// Mismatches after which the outputs came right with no change of input.
    pub late: u64,
    /// The inputs and the outputs that were compared while low, and while high.
    pub seen: [[u64; 2]; 2],
}

impl RowTally {
    pub(super) fn add(&mut self, row: &CaptureRow, expected: u64) {
        let sample = row.sample();
        self.compared += 1;
        for word in [INPUTS, OUTPUTS] {
            self.seen[word][0] |= row.known[word] & !row.levels[word];
            self.seen[word][1] |= row.levels[word];
        }
        if sample.agrees(expected) {
            return;
        }
        self.mismatches += 1;
        if let Some(known) = self.listed.get_mut(&(sample, expected)) {
            known.count += 1;
        } else if self.listed.len() < MAX_LISTED {
            self.listed.insert((sample, expected), WrongRow { row: *row, expected, count: 1 });
        }
    }
}
