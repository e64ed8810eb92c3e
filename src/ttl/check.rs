//! The read-back: a written netlist, evaluated by pin number, against the typed circuit.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::proof::Proof;
use super::recipe::{Omitted, Recipe};
use super::reference::Reference;
use crate::logic::device::{Design, Device};
use crate::logic::netlist::{Evaluator, Netlist, Stepper};
use crate::logic::verify::contract::Rows;
use crate::logic::verify::equivalence::Verdict;
use crate::logic::verify::side_by_side::{self, Stimulus};
use crate::logic::verify::{self, Contract, Finding, after_reset};
use crate::parts::{ExtractedLogic, RESET};
use crate::support::{fail_check, grouped};

/// What a netlist is compared with.
pub(super) struct NetlistCheck {
    contract: Contract,
    /// There is one exactly if the circuit is clocked.
    pub proof: Option<Proof>,
    omitted: Option<Omitted>,
    /// Whether to try every input on the simulator. A clocked design whose contract is a table may
    /// have both this and a proof.
    sweeps: bool,
}

impl NetlistCheck {
    pub fn new(contract: Contract, reference: &Reference, recipe: &dyn Recipe) -> Self {
        let proof = contract.design.is_clocked().then(|| Proof::against(reference));
        Self { sweeps: !contract.is_clocked(), contract, proof, omitted: recipe.omitted() }
    }

    /// For a built-in circuit, whose Verilog the tests check on every input. So a proof needs no
    /// sweep beside it, and a sweep needs no Yosys.
    pub fn of_known(contract: Contract, design: &Design, recipe: &dyn Recipe) -> Result<Self> {
        let is_clocked = contract.design.is_clocked();
        let reference = is_clocked.then(|| Reference::of(design, recipe)).transpose()?;
        let proof = reference.as_ref().map(Proof::against);
        Ok(Self { contract, proof, omitted: recipe.omitted(), sweeps: !is_clocked })
    }

    /// Checks any board's logic chips against the circuit, by pin number. The ports' nets need the
    /// ports' names, and may lead to headers or to parts such as comparators.
    pub fn run(&self, wired: &ExtractedLogic) -> Result<Vec<Finding>> {
        let mut ports = self.contract.design.ports().iter();
        if let Some(port) = ports.find(|port| wired.netlist.port_like(port).is_none()) {
            fail_check!("the connector lacks a line of `{}`, or has it the wrong way", port.name);
        }
        let swept = self.sweeps.then(|| self.sweep(&wired.netlist)).transpose()?;
        let mut findings = Vec::new();
        if let Some(proof) = &self.proof {
            let running = running(wired)?;
            let reset = Finding::uncounted(format!(
                "one clock with `{RESET}` low gives the circuit's first state, from any other"
            ));
            findings.extend([self.prove(proof, &running)?, reset, self.run_beside(&running)?]);
        }
        findings.extend(swept);
        Ok(findings)
    }

    /// For a board that omits an output, the only inputs that it has to answer.
    fn cared(&self) -> Option<&[u64]> {
        match &self.contract.rows {
            Rows::Only(patterns) if self.omitted.is_some() => Some(patterns),
            _ => None,
        }
    }

    /// Says that the output `name` is not at `level`, and draws the row.
    fn complaint(&self, name: &str, level: bool, pattern: u64, answer: u64) -> String {
        let (right, picture) = (u8::from(level), self.contract.draw(pattern, answer));
        format!(
            "the chips make `{name}` {}, and the circuit makes it {right}:\n{picture}",
            1 - right
        )
    }

    fn sweep(&self, board: &Netlist) -> Result<Finding> {
        let Contract { design, inputs, outputs, .. } = &self.contract;
        let (inputs, outputs) = (inputs.port_names(), outputs.port_names());
        let mut held = board.flip_flops().iter().map(|bit| (bit.q, bit.initial)).collect_vec();
        let mut when = "";
        if design.is_clocked() {
            held.push((board.nets(&[RESET])?[0], true));
            when = " in its first state";
        }
        let chips = Evaluator::holding(board, &board.nets(&inputs)?, &board.nets(&outputs)?, &held);
        let (right, found) = match self.cared() {
            Some(patterns) => {
                let mut design = design.clone();
                let right = patterns.iter().map(|it| self.contract.answer(&mut design, *it));
                (right.collect(), chips.evaluate(patterns))
            }
            None => (verify::sweep(design, &inputs, &outputs)?, chips.sweep()),
        };
        let pattern = |row: usize| self.cared().map_or(row as u64, |patterns| patterns[row]);
        let wrong = (0..right.len()).filter(|row| found[*row] != right[*row]);
        // An input that can occur, with few lines high, says most about what went wrong.
        let simplest = wrong
            .min_by_key(|row| (!self.contract.binds(pattern(*row)), pattern(*row).count_ones()));
        if let Some(row) = simplest {
            let (answer, bit) = (right[row], (found[row] ^ right[row]).trailing_zeros());
            let name = &self.contract.outputs.names()[bit as usize];
            fail_check!("{}", self.complaint(name, answer >> bit & 1 == 1, pattern(row), answer));
        }
        let (cases, what) = (grouped(right.len()), self.omitted.map_or("inputs", |it| it.cases));
        let claim = format!("the pins equal the typed circuit on all {cases} {what}{when}");
        Ok(Finding::new(right.len(), claim)
            .in_short(format!("the chips give the right outputs for all {what}")))
    }

    fn prove(&self, proof: &Proof, board: &Netlist) -> Result<Finding> {
        let omitted = self.omitted.zip(self.cared()).map(|(it, patterns)| (it.port, patterns[0]));
        let verdict = proof.verdict(&self.contract, board, omitted)?;
        if let (Verdict::Differs(example), None) = (&verdict, omitted) {
            self.keep_step(board, &example.stimulus)?;
        }
        verdict.require("the board", "the circuit's Verilog")?;
        let every = format!("2^{} inputs", self.contract.inputs.width());
        Ok(Finding::uncounted(format!(
            "the pins equal the circuit's Verilog on all {}, for all time from the reset",
            self.omitted.map_or(&*every, |it| it.cases)
        ))
        .in_short(format!(
            "after a reset, the chips are proved to match the circuit for all {}",
            self.omitted.map_or("inputs", |it| it.cases)
        )))
    }

    /// The proof is against the circuit's Verilog, so this ties the chips to its Rust as well.
    fn run_beside(&self, board: &Netlist) -> Result<Finding> {
        let walk = Contract::new(self.contract.design.clone())?;
        let rows = [&self.contract.rows, &walk.rows].into_iter().find_map(|rows| match rows {
            Rows::Clocks(rows) => Some(rows),
            _ => None,
        });
        let mut rows = rows.context("a clocked circuit has a walk")?.clone();
        if let Some(patterns) = self.cared() {
            let unbound =
                rows.iter_mut().enumerate().filter(|(_, row)| !self.contract.binds(**row));
            unbound.for_each(|(clock, row)| *row = patterns[7 * clock % patterns.len()]);
        }
        self.keep_step(board, &self.contract.inputs.stimulus(&rows))?;
        Ok(Finding::new(
            rows.len(),
            format!("the pins keep step with the typed circuit for {} clocks", grouped(rows.len())),
        ))
    }

    fn keep_step(&self, board: &Netlist, stimulus: &Stimulus) -> Result<()> {
        let Contract { design, inputs, outputs, .. } = &self.contract;
        let mut design = design.clone();
        if let Some(wrong) = side_by_side::run(&mut design, &mut Stepper::new(board), stimulus)? {
            let (pattern, right) = (inputs.read(&mut design), outputs.read(&mut design));
            let (when, name) = (wrong.clock, wrong.port.flat_name(wrong.bit));
            let complaint = self.complaint(&name, wrong.right, pattern, right);
            fail_check!("{when} clocks after the reset {complaint}");
        }
        Ok(())
    }
}

/// The board from after its reset, where the proof starts.
fn running(wired: &ExtractedLogic) -> Result<Netlist> {
    let board = &wired.netlist;
    let unreset = match after_reset(board, board.nets(&[RESET])?[0]) {
        Ok(running) => return Ok(running),
        Err(unreset) => wired.signals().find(|(_, net, _)| *net == unreset),
    };
    let name = unreset.map_or("a flip-flop".to_owned(), |(name, ..)| format!("`{name}`"));
    fail_check!("one clock with `{RESET}` low does not reset {name}")
}
