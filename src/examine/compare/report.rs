//! The result of a comparison, as text and as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use super::capture::PassedOver;
use super::faults::Suspect;
use super::row::{INPUTS, OUTPUTS};
use super::tally::RowTally;
use crate::logic::verify::Contract;
use crate::logic::verify::contract::Bundle;
use crate::support::{counted, grouped};

const MAX_DRAWN: usize = 10;
const MAX_SUSPECTS: usize = 20;

#[derive(Default)]
pub(crate) struct CompareReport {
    pub(super) rows: u64,
    pub(super) passed_over: PassedOver,
    pub(super) tally: RowTally,
    /// The patterns that were compared, and all that matter; none for a clocked circuit.
    pub(super) coverage: Option<(u64, u64)>,
    pub(super) suspects: Vec<Suspect>,
    pub(super) had_netlist: bool,
    pub(super) remarks: Vec<String>,
}

/// The names of the lines in `bits`.
pub(super) fn named(bundle: &Bundle, bits: u64) -> Vec<String> {
    let names = bundle.names().into_iter().enumerate();
    names.filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, name)| name).collect()
}

impl CompareReport {
    /// What is wrong, if anything is.
    pub(crate) fn failure(&self) -> Option<String> {
        let RowTally { mismatches, compared, .. } = self.tally;
        (mismatches > 0).then(|| {
            format!("a mismatch in {} of {}", grouped(mismatches), counted(compared, "row"))
        })
    }

    /// A phrase for each reason why something was not compared.
    pub(super) fn left_out(&self) -> Vec<String> {
        let skipped = &self.tally.skipped;
        let text = format!("of text or comment, from line {}", self.passed_over.first.unwrap_or(0));
        let reasons = [
            (skipped.settling, "row", "too soon after a change of input (--settle)"),
            (
                skipped.free,
                "row",
                "whose inputs cannot arise in a game, so that any output is right",
            ),
            (skipped.unknown, "row", "with no level for an input, or for any output"),
            (skipped.between_clocks, "row", "in reset, or not just before a rising clock edge"),
            (self.passed_over.lines, "line", &text),
        ];
        let reasons = reasons.into_iter().filter(|(count, ..)| *count > 0);
        reasons.map(|(count, noun, reason)| format!("{} {reason}", counted(count, noun))).collect()
    }

    /// The inputs that kept one level, and the outputs that were never compared.
    fn untested(&self, contract: &Contract) -> [Vec<String>; 2] {
        let (inputs, outputs) = (self.tally.seen[INPUTS], self.tally.seen[OUTPUTS]);
        [
            named(&contract.inputs, inputs[0] ^ inputs[1]),
            named(&contract.outputs, !(outputs[0] | outputs[1])),
        ]
    }

    pub(crate) fn text(&self, contract: &Contract) -> String {
        let (name, tally) = (contract.design.name(), &self.tally);
        let mut lines = vec![format!(
            "Compared {} of {} with `{name}`.",
            grouped(tally.compared),
            counted(self.rows, "row")
        )];
        lines.extend(self.left_out().into_iter().map(|reason| format!("  Left out: {reason}.")));
        lines.push(match self.coverage {
            Some((covered, all)) => {
                // Rounding must not make a little into none, nor most into all.
                let tenths = (1000 * covered / all) as f64 / 10.0;
                let share = if tenths == 0.0 { "under 0.1".to_owned() } else { tenths.to_string() };
                format!(
                    "They cover {} of the {} input patterns ({share}%).",
                    grouped(covered),
                    grouped(all)
                )
            }
            None => {
                "They cover one path through its states, a row to a clock from power-up.".to_owned()
            }
        });
        for (title, names) in ["Inputs that never changed", "Outputs not compared"]
            .iter()
            .zip(self.untested(contract))
        {
            lines.extend((!names.is_empty()).then(|| format!("  {title}: {}.", names.join(", "))));
        }
        lines.extend(self.remarks.iter().map(|remark| format!("Note: {remark}")));
        if tally.mismatches == 0 {
            lines.push(
                "No mismatch: the outputs are right in every row that was compared.".to_owned(),
            );
            return lines.join("\n");
        }
        let drawn = || tally.listed.values().take(MAX_DRAWN);
        lines.extend(drawn().map(|mismatch| mismatch.text(contract)));
        let rest = tally.mismatches - drawn().map(|mismatch| mismatch.count).sum::<u64>();
        lines.extend(
            (rest > 0).then(|| format!("\nAnd {}; --json lists more.", counted(rest, "more row"))),
        );
        lines.push(self.diagnosis(contract));
        lines.join("\n")
    }

    fn diagnosis(&self, contract: &Contract) -> String {
        if self.suspects.is_empty() {
            let advice = if contract.is_clocked() {
                "\nThe capture must start from power-up or a reset."
            } else if 2 * self.tally.late >= self.tally.mismatches {
                "\nMost come right before the inputs change again, as glitches do: try --settle."
            } else if self.had_netlist {
                "\nLook for two faults, a chip in the wrong place or without power, or a short."
            } else {
                "\nFor a board from `oxogen export ttl`, --netlist also tries each net."
            };
            let place = if self.had_netlist { "or on the board " } else { "" };
            return format!("\nNo single fault at a port {place}explains every mismatch.{advice}");
        }
        let lines = self.suspects.chunk_by(|a, b| a.is_misplaced() && a.pins == b.pins);
        let mut text = match lines.clone().count() {
            1 => "\nOne single fault explains every mismatch:".to_owned(),
            count => format!(
                "\nCheck these {count} places. A single fault at any one would explain every mismatch:"
            ),
        };
        for suspects in lines.clone().take(MAX_SUSPECTS) {
            text += &format!("\n  - {}", suspects[0].text(suspects.len() > 1));
        }
        if lines.count() > MAX_SUSPECTS {
            text +=
                "\n  - and more; --json lists all, and a capture of more inputs would narrow them";
        }
        text
    }

    pub(crate) fn json(&self, contract: &Contract) -> Value {
        let [still, unseen] = self.untested(contract);
        let listed = self.tally.listed.values().map(|mismatch| mismatch.json(contract));
        json!({
            "circuit": contract.design.name(),
            "rows": self.rows,
            "compared": self.tally.compared,
            "skipped": self.tally.skipped,
            "text_lines": self.passed_over.lines,
            "covered": self.coverage.map(|(covered, _)| covered),
            "patterns": self.coverage.map(|(_, all)| all),
            "inputs_unchanged": still,
            "outputs_not_compared": unseen,
            "mismatches": self.tally.mismatches,
            "listed": listed.collect_vec(),
            "faults": self.suspects,
            "notes": self.remarks,
        })
    }
}
