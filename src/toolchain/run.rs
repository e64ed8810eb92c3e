//! Running one program: in a working folder, with limits on time and memory, and never left behind.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::Program;
use super::process::{self, FileAccess, Limits};
use crate::support::decode::MIB;
use crate::support::files::{TEMP_VARIABLE, Workspace};
use crate::support::{Deadline, HostFault, interrupt, output};

/// Each tool, and each system, has its own choice among these.
const TEMP_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];

/// The variable that gives every tool's time limit, in seconds.
const LIMIT_VARIABLE: &str = "OXOGEN_TOOL_TIMEOUT";
/// The variable that gives every tool's memory limit, in MiB.
const MEMORY_VARIABLE: &str = "OXOGEN_TOOL_MEMORY";

/// A run's limits, unless those variables give others.
#[derive(Clone, Copy)]
struct Allowance {
    time: Duration,
    memory: u64,
}

impl Allowance {
    const USUAL: Self = Self { time: Duration::from_secs(15 * 60), memory: 4096 * MIB };
    /// For a tool that is given a stranger's code.
    const STRANGERS: Self = Self { memory: 1024 * MIB, ..Self::USUAL };
    /// For YoWASP's Yosys to compile itself, on a slow computer.
    const FIRST_RUN: Self = Self { time: Duration::from_secs(120 * 60), memory: 8192 * MIB };
}

const STRANGERS_FILE_SIZE: u64 = 256 * MIB;
/// What programs in C, C++, Ada, Python and Rust say when they are refused memory.
const OUT_OF_MEMORY: [&str; 7] = [
    "std::bad_alloc",
    "out of memory",
    "Cannot allocate memory",
    "STORAGE_ERROR",
    "MemoryError",
    "memory allocation of",
    "thrown Wasm exception",
];

/// A program was stopped at a limit on its time, its memory or its output.
#[derive(Debug)]
pub(crate) struct OverLimit(String);

impl fmt::Display for OverLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OverLimit {}

/// Takes a program's output as it comes, and may have the program stopped.
type Watcher<'w> = &'w mut dyn FnMut(&[u8]) -> ControlFlow<()>;

/// One run of a program, being put together.
pub(crate) struct Run<'a> {
    program: &'a Program,
    workspace: &'a Workspace,
    command: Command,
    stdout: Option<&'a str>,
    log: Option<&'a str>,
    products: Vec<&'a str>,
    deadline: Deadline,
    allowance: Allowance,
    /// Given if it runs a stranger's code.
    access: Option<FileAccess>,
}

impl Program {
    pub(super) fn version_flag(&self) -> Option<&'static str> {
        match self.name {
            "yosys" | "iverilog" | "vvp" => Some("-V"),
            "nextpnr-ice40" | "ghdl" | "python3" => Some("--version"),
            _ => None,
        }
    }

    /// Its version, as it states it; IceStorm's programs have none. Ask this of a tool first, since
    /// YoWASP's is given time here to compile itself.
    pub(crate) fn version(&self, workspace: &Workspace) -> Result<Option<String>> {
        let Some(flag) = self.version_flag() else { return Ok(None) };
        let allowance = if self.is_yowasp() { Allowance::FIRST_RUN } else { Allowance::USUAL };
        let printed = Run { allowance, ..self.command(workspace, [flag]) }.run()?;
        let starts =
            ["GHDL ", "Python ", "Icarus Verilog version ", "Icarus Verilog runtime version "];
        let mut lines = itertools::iproduct!(printed.lines(), starts);
        if let Some(rest) = lines.find_map(|(line, start)| line.strip_prefix(start)) {
            return Ok(rest.split_whitespace().next().map(str::to_owned));
        }
        // YoWASP says first that it is preparing itself, and nextpnr starts with its own path.
        let line = printed.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let version =
            line.rsplit_once("(Version ").map_or(line, |(_, rest)| rest.trim_end_matches(')'));
        let version = version.trim_start_matches("Yosys ").trim_start_matches("nextpnr-");
        Ok(version.split_whitespace().next().map(str::to_owned))
    }

    /// A run in `workspace`. File names among `args` must be relative to it, for YoWASP's sake.
    pub(crate) fn command<'a>(
        &'a self,
        workspace: &'a Workspace,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Run<'a> {
        let mut command = Command::new(&self.path);
        command.args(args).current_dir(workspace.path()).stdin(Stdio::null());
        // ABC cannot cope with a space in its temporary folder's name.
        command.envs(TEMP_VARIABLES.map(|name| (name, ".")));
        let (stdout, log, products, deadline, access) = Default::default();
        let allowance = Allowance::USUAL;
        Run {
            program: self,
            workspace,
            command,
            stdout,
            log,
            products,
            deadline,
            allowance,
            access,
        }
    }
}

impl<'a> Run<'a> {
    /// A file that the program must leave, not empty: YoWASP can lose one and still exit with 0.
    pub(crate) fn producing(mut self, name: &'a str) -> Self {
        self.products.push(name);
        self
    }

    /// A product that the program writes on its standard output.
    pub(crate) fn stdout_to(mut self, name: &'a str) -> Self {
        self.stdout = Some(name);
        self.producing(name)
    }

    /// The log that the program writes itself, in which to look for its error.
    pub(crate) fn logging_to(mut self, name: &'a str) -> Self {
        self.log = Some(name);
        self
    }

    /// A time at which [`Self::run`] stops it, if its usual limit has not.
    pub(crate) fn until(mut self, deadline: Deadline) -> Self {
        self.deadline = deadline;
        self
    }

    pub(super) fn confined_to(mut self, access: FileAccess) -> Self {
        // This hides all other folders from YoWASP.
        self.command.env("YOWASP_MOUNT", "/=.");
        Self { access: Some(access), allowance: Allowance::STRANGERS, ..self }
    }

    /// For a user's own command, whose arguments may name files from where they stand.
    pub(crate) fn in_the_users_folder(mut self) -> Result<Self> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let temporary = std::path::absolute(self.workspace.path())?;
        self.command.current_dir(here).envs(TEMP_VARIABLES.map(|name| (name, &temporary)));
        Ok(self)
    }

    /// Runs it under `watcher`'s eye, and gives what went wrong with it, if anything did.
    pub(crate) fn watch(mut self, watcher: Watcher) -> Result<Option<String>> {
        // Python holds back what it writes to a file.
        self.command.env("PYTHONUNBUFFERED", "1");
        let limit = time_limit(self.allowance.time)?;
        let (status, _) = self.follow(limit, Some(watcher))?;
        Ok(failure(status, limit))
    }

    /// Runs it, and gives what it printed. Any failure is an error that quotes the program.
    pub(crate) fn run(mut self) -> Result<String> {
        let name = self.program.name;
        let limit = time_limit(self.allowance.time)?;
        let left = self.deadline.left().filter(|left| *left < limit);
        let (status, printed) = self.wait(left.unwrap_or(limit))?;
        let problem = failure(status, limit);
        if problem.is_some() || self.access.is_some() {
            self.check_host(status)?;
        }
        let over = |problem: &str| OverLimit(format!("{name} {problem}"));
        let problem = match problem {
            Some(_) if status.is_none() && left.is_some() => {
                bail!(over("did not finish within the time allowed, and was stopped"))
            }
            Some(problem) if status.is_none() => bail!(over(&problem)),
            Some(_) if OUT_OF_MEMORY.iter().any(|sign| printed.contains(sign)) => {
                bail!(over(&format!(
                    "ran out of memory, of which it may use {} MiB (${MEMORY_VARIABLE} sets the limit)",
                    self.memory_limit()? / MIB
                )))
            }
            Some(_) if self.access.is_some() && status.is_some_and(process::wrote_too_much) => {
                let most = STRANGERS_FILE_SIZE / MIB;
                bail!(over(&format!("wrote more than {most} MiB, the limit, and was stopped")))
            }
            Some(problem) => problem,
            None => {
                let is_written = |product: &&str| {
                    self.workspace.path().join(product).metadata().is_ok_and(|file| file.len() > 0)
                };
                match self.products.iter().find(|product| !is_written(product)) {
                    Some(product) => format!("reported success but did not write {product}"),
                    None => return Ok(printed),
                }
            }
        };
        let log = self.log.and_then(|log| self.workspace.read_text(log).ok()).unwrap_or_default();
        bail!(
            "{name} {problem}{}\nThe program was {}; `oxogen doctor` checks the tools.",
            last_words(&printed, &log),
            self.program.path.display()
        )
    }

    /// Fails if the computer let the program down. On a full disk, one may even report success.
    fn check_host(&self, status: Option<ExitStatus>) -> Result<()> {
        let name = self.program.name;
        if status.is_some_and(process::was_killed) {
            bail!(HostFault(format!(
                "{name} was killed from outside; the computer may be short of memory"
            )));
        }
        let room = self.workspace.write("room", [0; 1 << 16]);
        room.with_context(|| {
            format!("{name} has no room; set {TEMP_VARIABLE} to a disk that has some")
        })
    }

    fn memory_limit(&self) -> Result<u64> {
        let Ok(text) = std::env::var(MEMORY_VARIABLE) else {
            return Ok(self.allowance.memory);
        };
        let limit = text.trim().parse::<u64>().ok().and_then(|count| count.checked_mul(MIB));
        limit.filter(|limit| *limit > 0).with_context(|| {
            HostFault(format!("${MEMORY_VARIABLE} must be a number of MiB, not `{text}`"))
        })
    }

    /// Runs it, and gives its exit status, or none if it outlasted `limit`, with what it printed.
    fn wait(&mut self, limit: Duration) -> Result<(Option<ExitStatus>, String)> {
        let _spinner = output::spinner(self.program.name);
        self.follow(limit, None)
    }

    fn follow(
        &mut self,
        limit: Duration,
        watcher: Option<Watcher>,
    ) -> Result<(Option<ExitStatus>, String)> {
        const GLANCE: Duration = Duration::from_millis(50);
        let name = self.program.name;
        let capture = format!("{name}.out");
        let create = |file: &str| {
            File::create(self.workspace.path().join(file)).with_context(|| {
                HostFault(format!("cannot write {file} in {}", self.workspace.path().display()))
            })
        };
        let printed = create(&capture)?;
        let stdout = match self.stdout {
            Some(product) => create(product)?,
            None => printed.try_clone()?,
        };
        let so_far = watcher.is_some().then(|| File::open(self.workspace.path().join(&capture)));
        let watched = watcher.zip(so_far.transpose()?);

        let cannot_start =
            || HostFault(format!("cannot start {name} ({})", self.program.path.display()));
        let limits = Limits {
            memory: self.memory_limit()?,
            file_size: self.access.as_ref().map(|_| STRANGERS_FILE_SIZE),
            access: self.access.as_ref(),
        };
        self.command.stdout(stdout).stderr(printed);

        let starting = interrupt::defer();
        let (mut child, group) =
            process::spawn(&mut self.command, &limits).with_context(cannot_start)?;
        // On Windows, a file that is still open here would keep its folder from being removed.
        self.command.stdout(Stdio::null()).stderr(Stdio::null());
        let group = Arc::new(group);
        let _cleanup = interrupt::on_signal({
            let group = group.clone();
            move || group.stop()
        });
        drop(starting);

        let (sender, receiver) = mpsc::channel();
        let waiter = std::thread::spawn(move || sender.send(child.wait()));
        let started = Instant::now();
        let status = match watched {
            None => receiver.recv_timeout(limit).ok(),
            Some((watcher, mut so_far)) => loop {
                let (status, mut new) = (receiver.recv_timeout(GLANCE).ok(), Vec::new());
                let _ = so_far.read_to_end(&mut new);
                let is_unwanted = !new.is_empty() && watcher(&new).is_break();
                if is_unwanted || status.is_some() || started.elapsed() > limit {
                    break status;
                }
            },
        };
        // This also ends anything that the program started and left running.
        group.stop();
        let _ = waiter.join();
        Ok((status.transpose()?, self.workspace.read_text(&capture)?))
    }
}

/// What to say of a program that ended with `status`, unless that is success.
fn failure(status: Option<ExitStatus>, limit: Duration) -> Option<String> {
    match status {
        None => Some(format!(
            "did not finish in {} s and was stopped (${LIMIT_VARIABLE} sets the limit)",
            limit.as_secs_f64()
        )),
        Some(status) => (!status.success()).then(|| format!("failed ({status})")),
    }
}

fn time_limit(usual: Duration) -> Result<Duration> {
    let Ok(text) = std::env::var(LIMIT_VARIABLE) else {
        return Ok(usual);
    };
    let limit =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).with_context(|| {
        HostFault(format!("${LIMIT_VARIABLE} must be a number of seconds, not `{text}`"))
    })
}

/// The program's error lines or, failing those, the last that it printed.
fn last_words(printed: &str, log: &str) -> String {
    const MAX_LINES: usize = 8;
    let errors = |text| str::lines(text).filter(|line| line.contains("ERROR")).collect::<Vec<_>>();
    let all = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    let lines = [errors(printed), errors(log), all]
        .into_iter()
        .find(|lines| !lines.is_empty())
        .unwrap_or_default();
    lines[lines.len().saturating_sub(MAX_LINES)..]
        .iter()
        .map(|line| format!("\n    {line}"))
        .collect()
}
