//! Running a tool on a stranger's code.
//!
//! This is the second defence, which not every system has. The first is that a tool is given
//! only text that names no file outside its working folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use directories::BaseDirs;

use super::process::FileAccess;
use super::run::Run;
use super::{Program, Tool};
use crate::support::HostFault;
use crate::support::files::Workspace;

/// Where programs and their libraries are installed.
const SYSTEM: [&str; 9] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/proc/cpuinfo",
];

/// A tool that may write only in its working folder, and read as little else as lets it run.
#[derive(Clone)]
pub(crate) struct Confined {
    program: Program,
    access: FileAccess,
}

impl Tool {
    /// Like [`Self::find`], for a stranger's code.
    pub(crate) fn confined(self) -> Result<Confined> {
        static KNOWN: Mutex<Vec<Confined>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known.iter().find(|it| it.program.name == self.name()) {
            return Ok(found.clone());
        }
        let found = Confined::new(self.find()?)?;
        known.push(found.clone());
        Ok(found)
    }
}

impl Confined {
    fn new(program: Program) -> Result<Self> {
        let (workspace, flag) = (Workspace::new()?, program.version_flag());
        let read = SYSTEM.iter().map(PathBuf::from).chain(installation(&program.path)).collect();
        let mut this =
            Self { program, access: FileAccess { read, write: vec!["/dev/null".into()] } };
        let try_out = |this: &Self| this.command(&workspace, flag).run();
        if try_out(&this).is_ok() {
            return Ok(this);
        }
        // A wrapper, such as YoWASP's, needs files from all over, and fills a cache on its first run.
        let broken = HostFault(format!("{} does not run", this.program.name));
        this.access.read = vec!["/".into()];
        let warm = this.program.version(&workspace);
        warm.and_then(|_| try_out(&this)).context(broken)?;
        Ok(this)
    }

    /// As [`Program::command`].
    pub(crate) fn command<'a>(
        &'a self,
        workspace: &'a Workspace,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Run<'a> {
        let mut access = self.access.clone();
        access.write.push(workspace.path().to_owned());
        self.program.command(workspace, args).confined_to(access)
    }
}

/// The folders above the `bin` that holds `program`, unless the user's own files are there too.
fn installation(program: &Path) -> impl Iterator<Item = PathBuf> {
    let home = BaseDirs::new().map(|folders| folders.home_dir().to_owned());
    let own = [home, std::env::current_dir().ok(), Some(std::env::temp_dir())];
    let paths = [Some(program.to_owned()), program.canonicalize().ok()].into_iter().flatten();
    let prefixes = paths.filter_map(|path| Some(path.parent()?.parent()?.to_owned()));
    prefixes.filter(move |prefix| !own.iter().flatten().any(|own| own.starts_with(prefix)))
}
