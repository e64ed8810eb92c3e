//! The command line. Each command is one file: parse, call the library, print.

mod build;
mod clock;
mod compare;
mod completions;
mod deliver;
mod doctor;
mod export;
mod flash;
mod generate;
mod help;
mod judge;
mod list;
mod mistakes;
mod optimize;
mod own_module;
mod play;
mod print;
mod setup;
mod sim;
mod target;
mod tournament;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use itertools::Itertools;

use crate::game;
use crate::player::Roster;
use crate::support::{CheckFailed, interrupt};
use print::note;

/// Game machines without a processor, from typed circuits to proved iCE40 bitstreams
#[derive(Parser)]
#[command(name = "oxogen", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 success, 1 a check found the circuit wrong, 2 bad input or a missing or failed tool.\n\n\
                  Examples:\n  oxogen play\n  oxogen list\n  oxogen generate hall --board icebreaker"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    List(list::Args),
    Generate(generate::Args),
    Build(build::Args),
    Flash(flash::Args),
    Export(export::Args),
    Verify(verify::Args),
    Sim(sim::Args),
    Judge(judge::Args),
    Tournament(tournament::Args),
    Compare(compare::Args),
    #[command(alias = "optimise")]
    Optimize(optimize::Args),
    Doctor(doctor::Args),
    Setup(setup::Args),
    Completions(completions::Args),
}

impl Command {
    fn relies_on_oracles(&self) -> bool {
        !matches!(self, Self::List(_) | Self::Doctor(_) | Self::Setup(_) | Self::Completions(_))
    }

    fn run(self, roster: &Roster) -> Result<()> {
        if self.relies_on_oracles() {
            game::check_known_figures()?;
        }
        match self {
            Self::List(args) => args.run(roster),
            Self::Generate(args) => args.run(roster),
            Self::Build(args) => args.run(roster),
            Self::Flash(args) => args.run(roster),
            Self::Verify(args) => args.run(roster),
            Self::Sim(args) => args.run(&roster.with_beatable()),
            Self::Play(args) => args.run(&roster.with_beatable()),
            Self::Export(args) => args.run(roster),
            Self::Judge(args) => args.run(roster),
            Self::Tournament(args) => args.run(roster),
            Self::Compare(args) => args.run(&roster.with_beatable()),
            Self::Doctor(args) => args.run(),
            Self::Setup(args) => args.run(),
            Self::Completions(args) => args.run(help::trimmed(Cli::command())),
            Self::Optimize(args) => args.run(&roster.with_beatable()),
        }
    }
}

/// Runs the `oxogen` command. It is public only so that the binary can call it.
pub fn run_command_line() -> ExitCode {
    run_with(|| Ok(Roster::default()))
}

/// The command that was typed, or else the exit code, once help or a complaint has been printed.
fn parse() -> Result<Command, ExitCode> {
    // Windows's shells leave `*.rules` for the program to expand.
    let arguments = wild::args_os().collect_vec();
    let error = match Cli::try_parse_from(&arguments) {
        Ok(cli) => return Ok(cli.command),
        Err(error) => error,
    };
    // Help and complaints come from a grammar that hides whatever does not apply.
    let words = arguments.iter().skip(1).map(|it| it.to_string_lossy().into_owned()).collect_vec();
    let grammar = help::trimmed(Cli::command());
    let matches = help::fitted(grammar.clone(), &words).try_get_matches_from(arguments);
    let error = matches.err().unwrap_or(error);
    match mistakes::explained(&error, &grammar, &words) {
        Some(error) => print::complain("error", format_args!("{error}")),
        // clap quotes a wrong argument as it is.
        None if error.use_stderr() && words.iter().any(|it| it.contains(char::is_control)) => {
            note!("{}", error.to_string().trim_end());
        }
        None => error.exit(),
    }
    Err(ExitCode::from(2))
}

/// Runs the command with the players that `roster` gives.
pub(crate) fn run_with(roster: impl FnOnce() -> Result<Roster>) -> ExitCode {
    let command = match parse() {
        Ok(command) => command,
        Err(code) => return code,
    };
    let prepared = interrupt::install().and_then(|()| roster());
    let result = prepared.and_then(|roster| command.run(&roster)).and_then(|()| print::finish());
    crate::support::text::guesses().iter().for_each(|guess| note!("Note: {guess}"));
    let Err(error) = result else { return ExitCode::SUCCESS };
    let (label, code) = if error.is::<CheckFailed>() { ("check failed", 1) } else { ("error", 2) };
    print::complain(label, format_args!("{error:#}"));
    ExitCode::from(code)
}
