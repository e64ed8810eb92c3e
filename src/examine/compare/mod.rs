//! Checking a capture of a physical build against our circuit, and guessing what is wrong with it.

mod capture;
mod faults;
mod nets;
mod own_board;
mod reference;
mod report;
mod row;
mod settings;
mod settle;
mod span;
mod tally;

#[cfg(test)]
mod tests;

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

pub(crate) use nets::contract_for_netlist;
pub(crate) use own_board::check_board;
pub(crate) use report::CompareReport;
pub(crate) use settings::{Mapping, Settings, Settle};

use crate::logic::device::CLOCK;
use crate::logic::verify::Contract;
use crate::logic::verify::contract::Rows;
use crate::support::{grouped, output};
use capture::Capture;
use faults::Fault;
use nets::TtlReference;
use reference::{Sequential, Static};
use row::{CONTROL, CaptureRow, INPUTS, OUTPUTS};
use settle::{Latecomers, Settler};

/// Compares the capture in `source`, which errors call `name`.
pub(crate) fn compare(
    contract: &Contract,
    name: &str,
    source: impl Read,
    settings: &Settings,
) -> Result<CompareReport> {
    let board =
        settings.netlist.as_deref().map(|path| TtlReference::read(path, contract)).transpose()?;
    let place = || name.to_owned();
    let capture = Capture::open(source, contract, settings).with_context(place)?;
    let mut job = Job { contract, capture, board, report: CompareReport::default() };
    match contract.is_clocked() {
        true => job.clocked(settings).with_context(place)?,
        false => job.unclocked(settings).with_context(place)?,
    }
    Ok(job.report)
}

struct Job<'a> {
    contract: &'a Contract,
    capture: Capture<'a>,
    board: Option<TtlReference>,
    report: CompareReport,
}

impl Job<'_> {
    fn has_all_inputs(&self, row: &CaptureRow) -> bool {
        row.known[INPUTS].count_ones() as usize == self.contract.inputs.width()
    }

    fn unclocked(&mut self, settings: &Settings) -> Result<()> {
        const BATCH: usize = 1 << 14;
        match settings.settle {
            Some(Settle::Seconds(_)) => self.capture.keep_time()?,
            Some(Settle::Rows(_)) => {}
            None => self.capture.keep_time_if_stated(),
        }
        let settle = settings.settle.unwrap_or(Settle::Seconds(Latecomers::PATIENCE));
        let mut latecomers = Latecomers::default();
        let mut settler = Settler::new(settle, self.capture.is_sampled());
        let mut reference = Static::new(self.contract)?;
        let (mut batch, mut is_open) = (Vec::with_capacity(BATCH), true);
        while is_open {
            let next = self.capture.next()?;
            is_open = next.is_some();
            if let Some((row, settled)) = settler.push(next) {
                let is_known = self.has_all_inputs(&row) && row.known[OUTPUTS] != 0;
                let skipped = &mut self.report.tally.skipped;
                match () {
                    _ if !is_known => skipped.unknown += 1,
                    _ if !settled && settings.settle.is_some() => skipped.settling += 1,
                    _ if !self.contract.binds(row.levels[INPUTS]) => skipped.free += 1,
                    _ => batch.push((row, !settled && self.capture.has_time())),
                }
            }
            if batch.len() == BATCH || !is_open {
                reference.prepare(batch.iter().map(|(row, _)| row.levels[INPUTS]));
                for (row, is_early) in batch.drain(..) {
                    let sample = row.sample();
                    let answers = reference.answers(sample.pattern);
                    let is_right = answers.iter().any(|answer| sample.agrees(*answer));
                    for row in latecomers.push(row, is_early, is_right) {
                        self.report.tally.add(&row, reference.check(row.sample()));
                    }
                }
            }
        }
        for row in latecomers.waiting {
            self.report.tally.add(&row, reference.check(row.sample()));
        }
        self.report.tally.skipped.settling += latecomers.excused;
        self.report.tally.late = latecomers.late;
        self.report.remarks.extend((latecomers.excused > 0).then(|| {
            let micros = Latecomers::PATIENCE * 1e6;
            format!(
                "The outputs were given {micros} µs to come right; --settle gives another time."
            )
        }));
        self.close()?;
        let patterns = match &self.contract.rows {
            Rows::Only(patterns) => patterns.len() as u64,
            _ => 1 << self.contract.inputs.width(),
        };
        self.report.coverage = Some((reference.covered(), patterns));
        if self.report.tally.mismatches == 0 {
            return Ok(());
        }
        if let Some(samples) = reference.take_samples() {
            let _spinner = output::spinner("trying faults");
            self.suggest(|fault| reference.explains(fault, &samples));
            if let Some(board) = &self.board {
                let nets = board.for_samples(self.contract, &mut reference, &samples)?;
                self.report.suspects.extend(nets);
            }
        }
        Ok(())
    }

    /// With a clock column, the row before each rising edge counts; without one, every row.
    fn clocked(&mut self, settings: &Settings) -> Result<()> {
        let name = self.contract.design.name();
        ensure!(
            settings.settle.is_none(),
            "--settle means nothing to `{name}`, which is read just before each rising clock edge"
        );
        let has_clock = self.capture.probed(CONTROL) & 1 == 1;
        ensure!(
            has_clock || !self.capture.is_from_analyser(),
            "no column for `{CLOCK}`, without which `{name}` cannot be followed; use `--map COLUMN={CLOCK}`"
        );
        let mut reference = Sequential::new(self.contract);
        let is_low =
            |row: &CaptureRow, bit: u64| row.known[CONTROL] & !row.levels[CONTROL] & bit != 0;
        let mut last: Option<CaptureRow> = None;
        while let Some(next) = self.capture.next()? {
            let before = last.replace(next);
            let is_edge = |before: &CaptureRow| is_low(before, 1) && next.levels[CONTROL] & 1 == 1;
            let counted = if has_clock { before.filter(is_edge) } else { Some(next) };
            if is_low(&counted.unwrap_or(next), 2) {
                reference.reset();
            } else if let Some(row) = counted.filter(|row| row.known[..CONTROL] != [0, 0]) {
                ensure!(
                    self.has_all_inputs(&row),
                    "line {}: an input has no level, so the state of `{name}` is lost from here on",
                    row.line
                );
                let answer = reference.check(row.sample());
                match row.known[OUTPUTS] {
                    0 => self.report.tally.skipped.unknown += 1,
                    _ => self.report.tally.add(&row, answer),
                }
            }
        }
        let tally = &mut self.report.tally;
        tally.skipped.between_clocks = self.capture.rows - tally.compared - tally.skipped.unknown;
        self.close()?;
        if self.report.tally.mismatches == 0 {
            return Ok(());
        }
        if reference.trace.len() < self.report.tally.compared as usize {
            let clocks = grouped(reference.trace.len());
            self.report
                .remarks
                .push(format!("Faults were tried on the first {clocks} clocks only."));
        }
        if reference.trace.iter().any(|cycle| !cycle.sample.agrees(cycle.answer)) {
            let _spinner = output::spinner("trying faults");
            self.suggest(|fault| reference.explains(fault));
            if let Some(board) = &self.board {
                self.report.suspects.extend(board.for_trace(self.contract, &reference.trace)?);
            }
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.report.rows = self.capture.rows;
        self.report.passed_over = self.capture.passed_over;
        self.report.had_netlist = self.board.is_some();
        self.capture.check_columns()?;
        self.report.remarks.extend(self.capture.guessed_unit.take());
        if self.capture.partly_known > 0 {
            self.report.remarks.push(format!(
                "In {} of the rows some outputs are empty or unknown, and were not compared.",
                grouped(self.capture.partly_known)
            ));
        }
        if self.report.tally.compared == 0 {
            let reasons = self.report.left_out();
            match reasons.is_empty() {
                true => bail!("no usable row: there is nothing below the header"),
                false => bail!("no usable row:\n    {}", reasons.join("\n    ")),
            }
        }
        Ok(())
    }

    fn suggest(&mut self, mut explains: impl FnMut(&Fault) -> bool) {
        let faults = Fault::all(self.contract).into_iter().filter(|fault| explains(fault));
        self.report.suspects.extend(faults.map(|fault| fault.suspect()));
    }
}
