//! A session driven step by step, which can be saved as a scenario.

use std::collections::HashMap;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::file::{self, FORMAT, MAX_STEPS};
use super::session::Session;
use super::step::{Step, Wait};
use super::words::quote;
use crate::machine::harness::{Cue, Fact, Gesture, Value, View};
use crate::machine::{Configured, Entry, Options};
use crate::player::Roster;
use crate::support::files::with_slashes;
use crate::support::grouped;

/// A text longer than this, like a whole terminal, makes no readable expectation.
const MAX_TEXT_LENGTH: usize = 64;

/// The `format` and `machine` lines of a scenario.
pub(crate) fn heading(machine: &Entry, options: &Options) -> String {
    let flags = options.flags().iter().map(|word| format!(" {}", quote(word))).join("");
    format!("format {FORMAT}\nmachine {}{flags}", machine.name)
}

pub(crate) struct Recording {
    machine: &'static Entry,
    options: Options,
    session: Session,
    /// Each line performed, and the expectations for the facts that it changed.
    performed: Vec<(String, Vec<String>)>,
    facts: HashMap<Fact, Value>,
    /// How many commands the saved scenario holds.
    steps: usize,
}

impl Recording {
    pub(crate) fn new(circuit: &Configured) -> Result<Self> {
        Ok(Self {
            machine: circuit.entry,
            options: circuit.options.clone(),
            session: Session::simulated(circuit)?,
            performed: Vec::new(),
            facts: HashMap::new(),
            steps: 0,
        })
    }

    /// The step that a typed line spells, and the line without its comment.
    pub(crate) fn parse(&self, line: &str) -> Result<(Step, String)> {
        let (words, line) = file::split(line)?;
        Ok((Step::parse(&words, self.machine.vocabulary(&Options::default()))?, line.to_owned()))
    }

    /// The steps that a gesture stands for, each with its line.
    pub(crate) fn steps_for(&mut self, gesture: Gesture) -> Result<Vec<(Step, String)>> {
        let step = |cue| match cue {
            Cue::Act(action) => (Step::Act(action.clone()), action.to_string()),
            Cue::Wait(time) => (Step::Wait(Wait::Time(time)), format!("wait {}", Wait::Time(time))),
        };
        Ok(self.session.cues(gesture)?.into_iter().map(step).collect())
    }

    /// A step that fails is recorded too, so that the saved scenario shows the failure.
    pub(crate) fn perform(&mut self, (step, line): (Step, String)) -> Result<()> {
        ensure!(
            self.steps + self.machine.vocabulary(&Options::default()).facts.len() < MAX_STEPS,
            "this game has reached {} commands, the limit; start another",
            grouped(MAX_STEPS)
        );
        let result = self.session.perform(&step);
        // The wait before a game is there to be random, so nothing is expected of it.
        let telling = result.is_ok() && !self.performed.is_empty();
        let expectations = if telling { self.changes() } else { Vec::new() };
        self.steps += 1 + expectations.len();
        self.performed.push((line, expectations));
        result.map(drop)
    }

    pub(crate) fn view(&mut self) -> Result<View> {
        self.session.view().context("the circuit shows nothing")
    }

    /// The lines performed so far, without their expectations.
    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.performed.iter().map(|(line, _)| line.as_str())
    }

    /// The text of the scenario, to be saved at `path`.
    pub(crate) fn scenario(&self, path: &Path, comment: &str, roster: &Roster) -> Result<String> {
        let mut options = self.options.clone();
        for player in options.files(roster) {
            let (file, saved) = (path::absolute(&player)?, path::absolute(path)?);
            let nearby = saved.parent().and_then(|folder| file.strip_prefix(folder).ok());
            let written = Path::new(".").join(nearby.unwrap_or(&file));
            *player = with_slashes(&written.to_string_lossy());
        }
        let mut text = format!("# {comment}\n{}\n\n", heading(self.machine, &options));
        for (line, expectations) in &self.performed {
            text.extend([line].into_iter().chain(expectations).map(|line| format!("{line}\n")));
            text += if expectations.is_empty() { "" } else { "\n" };
        }
        Ok(text.trim_end().to_owned() + "\n")
    }

    fn changes(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for fact in self
            .machine
            .vocabulary(&Options::default())
            .facts
            .iter()
            .flat_map(|fact| fact.name().parse())
        {
            let Some(value) = self.session.fact(fact) else { continue };
            if self.facts.insert(fact, value.clone()).as_ref() == Some(&value) {
                continue;
            }
            let words = value.to_string().split_whitespace().join(" ");
            let words =
                if let Value::Text(_) | Value::Name(_) = value { quote(&words) } else { words };
            let line = format!("expect {fact} {words}");
            // An empty text is the one value that cannot be expected.
            if words.len() <= MAX_TEXT_LENGTH && self.parse(&line).is_ok() {
                lines.push(line);
            }
        }
        lines
    }
}
