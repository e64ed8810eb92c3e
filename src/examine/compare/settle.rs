//! Leaving out the rows in which a circuit is still answering a change of its inputs.

use super::row::{CaptureRow, INPUTS};
use super::settings::Settle;

/// Looks one row ahead, since a capture of changes has no row at the moment of settling.
pub(super) struct Settler {
    settle: Settle,
    /// The last row, and the row in which the inputs took their levels.
    last: Option<(CaptureRow, CaptureRow)>,
    /// The first step in time, whether all have equalled it, and whether any row has been repeated.
    step: Option<f64>,
    is_even: bool,
    has_repeats: bool,
}

impl Settler {
    pub(super) fn new(settle: Settle, is_sampled: bool) -> Self {
        Self { settle, last: None, step: None, is_even: true, has_repeats: is_sampled }
    }

    /// Takes the next row, or none at the end, and gives the one before and whether it has settled.
    pub(super) fn push(&mut self, next: Option<CaptureRow>) -> Option<(CaptureRow, bool)> {
        let Some((row, change)) = self.last else {
            self.last = next.map(|row| (row, row));
            return None;
        };
        let inputs = |row: CaptureRow| (row.levels[INPUTS], row.known[INPUTS]);
        self.last =
            next.map(|next| (next, if inputs(next) == inputs(row) { change } else { next }));
        let settled = match self.settle {
            Settle::Rows(rows) => row.number - change.number >= rows,
            Settle::Seconds(wait) => {
                // Times are decimal fractions, so equal ones may differ in their last bits.
                let slack = 1e-6 * wait + 4.0 * f64::EPSILON * row.time.abs();
                let lasts = next.is_some_and(|next| {
                    let step = next.time - row.time;
                    self.is_even &= (step - *self.step.get_or_insert(step)).abs() <= 0.1 * step;
                    self.has_repeats |= next.levels == row.levels;
                    // A sample tells nothing of the time after it.
                    !(self.is_even && self.has_repeats) && next.time - change.time > wait + slack
                });
                lasts || row.time - change.time >= wait - slack
            }
        };
        Some((row, settled))
    }
}

/// Follows the wrong rows after which the outputs come right, with no change of input. With no
/// `--settle`, those that are early are excused.
#[derive(Default)]
pub(super) struct Latecomers {
    /// The present inputs, and their wrong rows since the last right one.
    inputs: u64,
    wrong: u64,
    /// The early ones among those.
    pub waiting: Vec<CaptureRow>,
    pub excused: u64,
    /// Those that came right too late, and so were compared.
    pub late: u64,
}

impl Latecomers {
    /// How many seconds after a change of input a row is early. Any board without a clock is quicker.
    pub(super) const PATIENCE: f64 = 5e-6;
    const MAX_WAITING: usize = 1 << 14;

    /// Takes the next row, and gives those that are now to be compared.
    pub(super) fn push(
        &mut self,
        row: CaptureRow,
        is_early: bool,
        is_right: bool,
    ) -> impl Iterator<Item = CaptureRow> {
        let is_same = self.inputs == row.levels[INPUTS];
        if !is_same {
            (self.inputs, self.wrong) = (row.levels[INPUTS], 0);
        }
        if is_same && is_right {
            let excused = self.waiting.drain(..).count() as u64;
            self.excused += excused;
            self.late += self.wrong - excused;
        }
        self.wrong = if is_right { 0 } else { self.wrong + 1 };
        let waits = is_early && !is_right;
        let stay = is_same && waits && self.waiting.len() < Self::MAX_WAITING;
        let due = if stay { Vec::new() } else { std::mem::take(&mut self.waiting) };
        self.waiting.extend(waits.then_some(row));
        due.into_iter().chain((!waits).then_some(row))
    }
}
