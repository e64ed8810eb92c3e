//! Keeping a bitstream off hardware that it would harm or misread.
//!
//! All hardware that was made from the working folder counts. A search finds what lies near, and a
//! list in `build/` names the rest.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::hardware::Hardware;
use super::plan::Plan;
use super::released::UNKNOWN;
use super::wiring_record::{Differences, WiringRecord};
use crate::support::decode::MIB;
use crate::support::files::{Manifest, file_name, inputs, with_slashes};
use crate::support::{shell, text};

/// The folders that a search would miss, one to a line.
const LIST: &str = "build/hardware-elsewhere.txt";

/// How far a search goes below the working folder, and below each product's.
const DEPTH: usize = 2;

/// The folders of the products that the working folder knows of, and of those in `also`, with
/// their manifests.
fn folders(also: Option<&Path>) -> Result<Vec<(PathBuf, Result<Manifest>)>> {
    let listed = match Path::new(LIST).exists() {
        true => inputs::ignoring(|| text::read_text(LIST.as_ref(), "list of folders", MIB))?,
        false => String::new(),
    };
    let named = listed.lines().filter(|line| !line.is_empty()).unique().map(Path::new).chain(also);
    let mut open = named.map(|folder| (folder.to_owned(), 1)).collect_vec();
    open.push((".".into(), DEPTH));
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    while let Some((folder, mut depth)) = open.pop() {
        let Ok(real) = folder.canonicalize() else { continue };
        if let Some(manifest) = Manifest::read(&folder).transpose() {
            if !seen.insert(real) {
                continue;
            }
            depth = DEPTH;
            let inside = folder.strip_prefix(".").ok().filter(|it| !it.as_os_str().is_empty());
            found.push((inside.unwrap_or(&folder).to_owned(), manifest));
        }
        if let Some(depth) = depth.checked_sub(1) {
            let inner = fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.path());
            let inner = inner.filter(|path| path.is_dir() && !file_name(path).starts_with('.'));
            open.extend(inner.map(|path| (path, depth)));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}

/// Lists `folder` if it describes hardware that a search would miss.
pub(crate) fn remember(folder: &Path) -> Result<()> {
    if !Hardware::read(folder)?.is_some_and(|found| found.wiring.has_wires()) {
        return Ok(());
    }
    let real = folder.canonicalize()?;
    if folders(None)?.iter().any(|(known, _)| known.canonicalize().is_ok_and(|it| it == real)) {
        return Ok(());
    }
    let add = || {
        let name = folder.to_str().filter(|name| !name.contains(char::is_control));
        // The same folder may be used from Windows and from WSL.
        let line = with_slashes(name.context("its name is not plain text")?) + "\n";
        fs::create_dir_all("build")?;
        anyhow::Ok(
            File::options().create(true).append(true).open(LIST)?.write_all(line.as_bytes())?,
        )
    };
    add().with_context(|| format!("cannot add {} to {LIST}", folder.display()))
}

/// The wiring of what would be flashed: a self-test may use one more pin than its machine.
fn flashed(plan: &Plan) -> WiringRecord {
    WiringRecord {
        inputs: plan.wiring.inputs.clone(),
        ..WiringRecord::new(&plan.flow.board, &plan.flow.pinout, None)
    }
}

/// Fails unless `plan` suits the `hardware` that the user has named.
pub(crate) fn check_one(plan: &Plan, hardware: &Hardware) -> Result<()> {
    let mut wiring = hardware.wiring.clone();
    // The user has had to say which it is.
    wiring.inputs.take_if(|polarity| polarity == UNKNOWN);
    let Some(differences) = wiring.conflicts_with(&flashed(plan)) else { return Ok(()) };
    let advice = match wiring.shares_a_signal_with(&plan.wiring) {
        true => "With --for, leave out --board, --pin and the other options that the wiring fixes.",
        false => "Unplug the FPGA board from it, and name the hardware that it is wired to then.",
    };
    bail!("{}\n{advice}", refusal(plan, hardware, &differences))
}

/// Fails unless `plan` suits all the hardware for its FPGA board, that in `out` included. If the
/// user has not named the board, it could be any.
pub(crate) fn check_all(plan: &Plan, out: Option<&Path>, is_board_named: bool) -> Result<()> {
    let new = flashed(plan);
    let all: Vec<_> = folders(out)?
        .into_iter()
        .map(|(folder, manifest)| Hardware::described(&folder, &manifest?))
        .try_collect()?;
    let all = all.into_iter().flatten().filter(|each| {
        each.wiring.has_wires() && (!is_board_named || each.wiring.may_share_a_board_with(&new))
    });
    let all = all.map(|each| (each.wiring.conflicts_with(&new), each));
    let all = all.sorted_by_key(|(_, each)| each.is_guide).collect_vec();
    let Some((Some(differences), hardware)) = all.iter().find(|it| it.0.is_some()) else {
        return Ok(());
    };
    let flag = |folder: &Path| format!("--for {}", shell::quoted(&folder.to_string_lossy()));
    let alike = all.iter().filter(|(_, each)| each.wiring.shares_a_signal_with(&new));
    let choices = alike.map(|(differences, each)| {
        let note = if differences.is_none() { "    (suits these options)" } else { "" };
        format!("    {}{note}", flag(&each.folder))
    });
    let choices = match choices.collect_vec() {
        none if none.is_empty() => String::new(),
        some => format!("Say what the FPGA board is wired to, with one of:\n{}\n", some.join("\n")),
    };
    let name = plan.machine.entry.name;
    bail!(
        "{}\n{choices}For new wiring, unplug the old, run `oxogen generate {name} {}`, and give {}.\n\
         Delete the folder of anything that you have not built.",
        refusal(plan, hardware, differences),
        plan.flags,
        flag(&plan.default_folder()),
    )
}

fn refusal(plan: &Plan, hardware: &Hardware, differences: &Differences) -> String {
    format!(
        "{} does not suit {hardware}, and a wrong pin can cost you the board:\n{differences}",
        plan.title()
    )
}

/// How `plan` differs from the hardware in `folder`, if it does.
pub(crate) fn replaced_by(plan: &Plan, folder: &Path) -> Option<Differences> {
    Hardware::read(folder).ok()??.wiring.conflicts_with(&plan.wiring)
}
