//! `oxogen sim`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::deliver::{deliver, reserve};
use super::own_module::OwnModule;
use super::print::{note, say, say_json};
use crate::logic::device::{Device, Port};
use crate::machine::harness::Waves;
use crate::machine::{Options, catalogue};
use crate::player::{OtherPorts, Roster, UserModule};
use crate::product::clocking::{self, Clocking};
use crate::product::examples::{self, Example};
use crate::product::fpga::Builds;
use crate::scenario::batch::{self, ScenarioResult, ScenarioRow};
use crate::scenario::{self, Scenario, Session};
use crate::support::files::{Product, file_name};
use crate::support::{CheckFailed, names, output};

/// Run scenarios on the built-in simulator, on a built bitstream, or on your own Verilog
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oxogen sim hall-compound-fork --verbose --vcd fork.vcd
  oxogen sim hall --bitstream build/hall-icebreaker
  oxogen sim mine.scn --verilog mine.v
  oxogen sim --words hall

A circuit option replaces the same option on each scenario's `machine` line.")]
pub(super) struct Args {
    /// A .scn file, a folder of them, a name from `oxogen list examples`, or a machine for all its examples
    #[arg(value_name = "SCENARIO", required_unless_present = "words")]
    scenarios: Vec<PathBuf>,

    /// Write one scenario's signals for GTKWave, with a .gtkw beside them, also if it fails; `-` is standard output
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,

    /// Run on the logic unpacked from a build: its folder or its .bin [default: build/MACHINE-icebreaker]
    #[arg(long, value_name = "BUILD", conflicts_with = "verilog")]
    bitstream: Option<Option<PathBuf>>,

    #[command(flatten)]
    own: OwnModule,

    /// Print each line, and what the machine then shows
    #[arg(short, long, conflicts_with = "json")]
    verbose: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// List what a scenario can say to a circuit, and run nothing
    #[arg(long, value_name = "CIRCUIT", num_args = 0..=1)]
    #[arg(conflicts_with_all = ["scenarios", "vcd", "bitstream", "verilog", "verbose", "json"])]
    #[arg(default_missing_value = catalogue::DEFAULT_MACHINE)]
    words: Option<String>,

    #[command(flatten)]
    options: Options,
}

impl Args {
    pub(super) fn run(self, roster: &Roster) -> Result<()> {
        if let Some(circuit) = &self.words {
            return list_words(circuit, &self.options, roster);
        }
        let sources: Vec<_> =
            self.scenarios.iter().map(|it| Source::find(it, roster)).flatten_ok().try_collect()?;
        if let Some(vcd) = &self.vcd {
            ensure!(
                sources.len() == 1,
                "--vcd traces one scenario, and {} were given",
                sources.len()
            );
            ensure!(
                !batch::is_scenario(vcd),
                "the trace would take the place of a scenario, {}; give --vcd a name like trace.vcd",
                vcd.display()
            );
            reserve(vcd);
        }
        let mut builds = self.bitstream.clone().map(Builds::new);
        let (clocking, mut modules, mut rows) = (self.own.clocking()?, Vec::new(), Vec::new());
        for source in &sources {
            let name = source.path.display().to_string();
            let spinner = (!self.verbose).then(|| output::spinner(&name));
            let result = match (source.read(&self.options, roster), &mut builds, &clocking) {
                (Err(error), ..) => Err(error),
                (Ok(scenario), Some(builds), _) => match builds.for_scenario(&scenario, roster)? {
                    Ok(build) => {
                        let (machine, netlist) = (&build.machine, &build.netlist);
                        let session = Session::of_netlist(&**machine, machine.clock_hz, netlist);
                        self.simulate(&scenario, session)
                    }
                    Err(message) => Ok(ScenarioResult::Skipped { message }),
                },
                (Ok(scenario), None, Some(clocking)) => {
                    match self.own_session(&scenario, clocking, roster, &mut modules) {
                        Err(error) if error.is::<OtherPorts>() && sources.len() > 1 => {
                            let message = error.to_string().lines().take(1).collect();
                            Ok(ScenarioResult::Skipped { message })
                        }
                        session => self.simulate(&scenario, Ok(session?)),
                    }
                }
                (Ok(scenario), None, None) => {
                    let circuit = scenario.entry.simulated(&scenario.options, roster);
                    self.simulate(&scenario, circuit.and_then(|it| Session::simulated(&it)))
                }
            };
            drop(spinner);
            let verdict = match result {
                Ok(verdict) => verdict,
                Err(error) if sources.len() == 1 && !self.json => return Err(error),
                Err(error) => ScenarioResult::from(error),
            };
            let row = ScenarioRow { scenario: name, verdict };
            if !self.json {
                print(&row);
            }
            rows.push(row);
        }
        let subject = match (&builds, &clocking) {
            (Some(_), _) => "bitstream",
            (_, Some(_)) => "module",
            _ => "simulator",
        };
        if self.json {
            say_json(&serde_json::json!({ "on": subject, "scenarios": rows }))?;
        }
        let summary = batch::conclude(&rows, subject)?;
        if !self.json {
            say!("On the {subject}: {summary}.");
        }
        Ok(())
    }

    /// On the user's module. `known` has it as it was read for each list of ports.
    fn own_session(
        &self,
        scenario: &Scenario,
        clocking: &Clocking,
        roster: &Roster,
        known: &mut Vec<(Vec<Port>, UserModule)>,
    ) -> Result<Session> {
        let circuit = clocking.circuit(scenario.entry, &scenario.options, roster)?;
        let ports = circuit.design()?.ports().to_vec();
        let at = known.iter().position(|(own, _)| *own == ports).unwrap_or(known.len());
        if at == known.len() {
            known.push((
                ports,
                self.own.read(&circuit, &clocking::contract(&circuit, roster)?, false)?,
            ));
        }
        Session::of_netlist(&*circuit, circuit.clock_hz, &known[at].1.netlists[0])
    }

    fn simulate(&self, scenario: &Scenario, session: Result<Session>) -> Result<ScenarioResult> {
        let mut session = session.with_context(|| scenario.place(scenario.machine_line))?;
        if self.vcd.is_some() {
            session.start_trace(scenario.entry.name)?;
        }
        let mut narrate = |line: &str| say!("{line}");
        let result = scenario::run(scenario, &mut session, self.verbose.then_some(&mut narrate));
        if let Some(path) = &self.vcd
            && result.as_ref().err().is_none_or(|error| error.is::<CheckFailed>())
        {
            let waves = session.finish_trace();
            match waves.and_then(|waves| waves.map_or(Ok(()), |waves| write_trace(path, waves))) {
                Ok(()) => {}
                Err(error) if result.is_ok() => return Err(error),
                Err(error) => note!("No trace was written: {error:#}"),
            }
        }
        result.map(ScenarioResult::Passed)
    }
}

/// A scenario's file, or the name and the text of an example.
struct Source {
    path: PathBuf,
    example: Option<&'static str>,
}

impl Source {
    /// Those that `word` means. A file or a folder wins over an example of its name.
    fn find(word: &Path, roster: &Roster) -> Result<Vec<Self>> {
        let name = word.to_string_lossy().to_lowercase();
        let is_meant = |it: &Self| {
            let machine = || Some(it.read(&Options::default(), roster).ok()?.entry.name);
            it.path == Path::new(&name) || machine() == Some(&name)
        };
        if !word.exists() {
            let source = |it: Example| Self { path: it.name.into(), example: Some(it.text) };
            let meant = examples::scenarios().map(source).filter(is_meant).collect_vec();
            if !meant.is_empty() {
                return Ok(meant);
            }
        }
        Ok(batch::expand(word)?.into_iter().map(|path| Self { path, example: None }).collect())
    }

    fn read(&self, options: &Options, roster: &Roster) -> Result<Scenario> {
        if let Some(text) = self.example {
            return Scenario::from_text(&self.path, text, options, roster);
        }
        Scenario::read(&self.path, options, roster).map_err(|error| {
            if self.path.exists() {
                return error;
            }
            let stem = names::stem(&self.path.to_string_lossy());
            match names::nearest(&stem, examples::scenarios().map(|it| it.name)) {
                Some(name) => anyhow!("{error:#}\nTo run the example, type `oxogen sim {name}`."),
                None => anyhow!("{error:#}\n`oxogen list examples` names those that need no file."),
            }
        })
    }
}

/// Writes the trace, and beside a file of it GTKWave's save file.
fn write_trace(path: &Path, waves: Waves) -> Result<()> {
    let save_file = waves.save_file(&file_name(path));
    if !deliver(path, &Product::new("trace.vcd", waves.vcd))? {
        return Ok(());
    }
    note!("Wrote {}", path.display());
    let beside = path.with_extension("gtkw");
    if path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("gtkw")) {
        // It was not asked for, so the run does not fail for want of it.
        match deliver(&beside, &Product::new("trace.gtkw", save_file)) {
            Ok(_) => note!("Wrote {}; open it with GTKWave", beside.display()),
            Err(error) => note!("No save file for GTKWave was written: {error:#}"),
        }
    }
    Ok(())
}

fn print(ScenarioRow { scenario, verdict }: &ScenarioRow) {
    match verdict {
        ScenarioResult::Passed(tally) => say!("ok       {scenario}: {tally}"),
        ScenarioResult::Skipped { message } => say!("skipped  {scenario}: {message}"),
        ScenarioResult::Failed { message } => {
            say!("FAILED   {scenario}");
            note!("{message}");
        }
        ScenarioResult::Error { message } => {
            say!("ERROR    {scenario}");
            note!("{message}");
        }
    }
}

fn list_words(circuit: &str, options: &Options, roster: &Roster) -> Result<()> {
    let entry = catalogue::circuit(circuit)?;
    let vocabulary = entry.vocabulary(options);
    let sections = [
        ("Commands", vocabulary.verbs.iter().chain(scenario::COMMON_VERBS)),
        ("Facts", vocabulary.facts.iter().chain(scenario::COMMON_FACTS)),
    ];
    for (title, phrases) in sections {
        say!("{title} of {}:", entry.name);
        let width = phrases.clone().map(|phrase| phrase.usage.len()).max().unwrap_or(0);
        for phrase in phrases {
            say!("  {:width$}  {}", phrase.usage, phrase.means);
        }
        say!();
    }
    say!(
        "Ports: {}",
        Session::simulated(&entry.simulated(options, roster)?)?.port_names().join(", ")
    );
    Ok(())
}
