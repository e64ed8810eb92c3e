//! The programs that oxogen runs, and where it looks for them.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use directories::ProjectDirs;
use strum::{Display, IntoStaticStr, VariantArray};

use super::System;
use crate::support::HostFault;
use crate::support::files::file_name;
use crate::support::wording::excerpt;

/// What the names of YoWASP's programs begin with.
pub(super) const YOWASP: &str = "yowasp-";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Tool {
    Yosys,
    #[strum(serialize = "nextpnr-ice40")]
    Nextpnr,
    Icepack,
    Iceprog,
    Tinyprog,
    #[strum(serialize = "openFPGALoader")]
    OpenFpgaLoader,
    #[strum(serialize = "dfu-util")]
    DfuUtil,
    Icesprog,
    Ghdl,
    Iverilog,
    Vvp,
    #[strum(serialize = "python3")]
    Python,
}

/// A tool that has been found.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub name: &'static str,
    pub path: PathBuf,
}

impl Program {
    /// A programmer that the user names, by its path or on `PATH`.
    pub(crate) fn named(name: &str) -> Result<Self> {
        let path = which::which(name).ok().with_context(|| {
            format!("`{}` is not a program, on PATH or as a path", excerpt(name))
        })?;
        Ok(Self { name: "programmer", path: std::path::absolute(path)? })
    }

    pub(super) fn is_yowasp(&self) -> bool {
        file_name(&self.path).starts_with(YOWASP)
    }
}

impl Tool {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// The environment variable that names it, such as `NEXTPNR_ICE40`.
    pub(crate) fn variable(self) -> String {
        self.name().to_uppercase().replace('-', "_")
    }

    fn in_yowasp(self) -> bool {
        matches!(self, Self::Yosys | Self::Nextpnr | Self::Icepack)
    }

    /// How to install it on this computer.
    pub(crate) fn remedy(self) -> String {
        self.remedy_on(System::current())
    }

    fn remedy_on(self, system: System) -> String {
        let (apt, brew) = match (self, system) {
            (Self::Yosys | Self::Nextpnr | Self::Icepack, _) => (
                "yosys nextpnr-ice40 fpga-icestorm fpga-icestorm-chipdb",
                "yosys nextpnr-ice40 icestorm",
            ),
            (Self::Iceprog, _) => ("fpga-icestorm", "icestorm"),
            (Self::OpenFpgaLoader, _) => ("openfpgaloader", "openfpgaloader"),
            (Self::DfuUtil, _) => ("dfu-util", "dfu-util"),
            (Self::Iverilog | Self::Vvp, _) => ("iverilog", "icarus-verilog"),
            (Self::Ghdl, System::Windows | System::MacOs) => {
                return "Unpack a release from github.com/ghdl/ghdl, and put its `bin` on PATH."
                    .into();
            }
            (Self::Ghdl, _) => ("ghdl", "ghdl"),
            (Self::Python, System::Windows) => {
                return "Install Python 3.10 or later from python.org.".into();
            }
            (Self::Python, _) => ("python3-venv", "python"),
            (Self::Tinyprog, _) => return "Install it with `pipx install tinyprog`.".into(),
            (Self::Icesprog, _) => {
                return "Get it from the folder `tools` of github.com/wuxx/icesugar.".into();
            }
        };
        let usual = match system {
            System::Linux { has_apt: true, .. } => format!("with `sudo apt-get install {apt}`"),
            System::Linux { .. } => format!("from your distribution (Debian calls it {apt})"),
            System::MacOs => format!("with `brew install {brew}`"),
            System::Windows => {
                "with the OSS CAD Suite, from github.com/YosysHQ/oss-cad-suite-build,\n\
                 and run oxogen in the window that its start.bat opens"
                    .to_owned()
            }
        };
        match self.in_yowasp() {
            true => format!("Run `oxogen setup`, which needs only Python.\nOr install it {usual}."),
            false => format!("Install it {usual}."),
        }
    }

    /// The program, or an error that lists what was tried and how to install it.
    pub(crate) fn find(self) -> Result<Program> {
        self.find_optional()?.ok_or_else(|| {
            let yowasp = if self.in_yowasp() {
                format!(", {YOWASP}{self} on PATH, the folder of `oxogen setup`")
            } else {
                String::new()
            };
            anyhow!(HostFault(format!(
                "{self} is not installed (tried ${}, {self} on PATH{yowasp})\n{}",
                self.variable(),
                self.remedy()
            )))
        })
    }

    /// Like [`Self::find`], for a tool that can be done without. A variable that names something
    /// else than a program is still an error.
    pub(crate) fn find_optional(self) -> Result<Option<Program>> {
        let variable = self.variable();
        let path = match env::var_os(&variable).filter(|value| !value.is_empty()) {
            Some(chosen) => Some(which::which(&chosen).ok().with_context(|| {
                HostFault(format!("{self} is missing: ${variable} names {}, which is not a program. Correct or unset it.\n{}", chosen.display(), self.remedy()))
            })?),
            None => self.find_on_path().or_else(|| self.find_yowasp()),
        };
        // Tools run in another folder, where a relative path would mean something else.
        let path = path.map(std::path::absolute).transpose()?;
        Ok(path.map(|path| Program { name: self.name(), path }))
    }

    fn find_on_path(self) -> Option<PathBuf> {
        let names: &[&str] = match (self, System::current()) {
            (Self::Python, System::Windows) => &["py", "python"],
            _ => &[self.name()],
        };
        names.iter().find_map(|name| which::which(name).ok())
    }

    fn find_yowasp(self) -> Option<PathBuf> {
        let name = self.in_yowasp().then(|| format!("{YOWASP}{self}"))?;
        which::which(&name).ok().or_else(|| which::which(installed(&name).ok()?).ok())
    }
}

/// The Python environment that `oxogen setup` fills.
pub(super) fn setup_folder() -> Result<PathBuf> {
    let folders =
        ProjectDirs::from("", "", "oxogen").context("cannot find your home folder; set HOME")?;
    Ok(folders.data_local_dir().join("tools"))
}

/// Where that environment keeps `program`.
pub(super) fn installed(program: &str) -> Result<PathBuf> {
    let folder = setup_folder()?.join(if cfg!(windows) { "Scripts" } else { "bin" });
    Ok(folder.join(program).with_extension(env::consts::EXE_EXTENSION))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_on_installing_names_no_other_systems_package_manager() {
        let linux = |has_apt| System::Linux { has_apt, is_wsl: false };
        for (system, own) in [
            (linux(true), "apt-get"),
            (linux(false), "distribution"),
            (System::MacOs, "brew"),
            (System::Windows, "OSS CAD Suite"),
        ] {
            assert!(Tool::Iceprog.remedy_on(system).contains(own), "{system:?}");
            for tool in Tool::VARIANTS {
                let advice = tool.remedy_on(system);
                let mut others = ["apt-get", "brew", ".bat"].into_iter();
                let is_own = |word| word == own || (word, system) == (".bat", System::Windows);
                assert!(others.all(|word| is_own(word) || !advice.contains(word)), "{advice}");
            }
        }
    }
}
