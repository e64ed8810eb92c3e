//! What the name of an output stands for, and whether it can be written.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, Prefix};

use anyhow::{Context, Result, ensure};

use super::{inputs, platform};

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path that a user gave, as a product may record it: with no folder outside the working one,
/// and the same on every system.
pub(crate) fn recorded(path: &str) -> String {
    let (given, here) = (Path::new(path), std::env::current_dir().unwrap_or_default());
    let kept = match given.strip_prefix(here) {
        _ if !given.has_root() => path.to_owned(),
        Ok(inside) if !inside.has_root() => inside.display().to_string(),
        _ => file_name(given),
    };
    with_slashes(&kept)
}

/// `path` as every system reads it, for a file that may be opened on another.
pub(crate) fn with_slashes(path: &str) -> String {
    path.replace(MAIN_SEPARATOR, "/")
}

/// The last part of `path`, as text.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The number of the open file that `path` leads to, as `/dev/stdout` leads to `/dev/fd/1`.
fn descriptor(path: &Path) -> Option<OsString> {
    const MAX_LINKS: usize = 40;
    let descriptors = fs::canonicalize("/dev/fd").ok()?;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let mut links = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
    let is_open =
        |link: &PathBuf| fs::canonicalize(folder_of(link)).is_ok_and(|it| it == descriptors);
    Some(links.find(is_open)?.file_name()?.to_owned())
}

/// Whether `path` is `-`, `/dev/stdout` or another name for standard output.
pub(crate) fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || descriptor(path).is_some_and(|number| number == "1")
}

/// Whether `path` is something to write to and not to replace: a device, a pipe or an open file.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_special = fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    is_special || is_windows_device(path) || is_stdout(path) || descriptor(path).is_some()
}

/// Such as `NUL`.
fn is_windows_device(path: &Path) -> bool {
    let whole = std::path::absolute(path).unwrap_or_default();
    let first = whole.components().next();
    matches!(first, Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::DeviceNS(_)))
}

/// `best.old-1.blif` for `best.blif` and the word `old`, or the next such name that is free.
pub(crate) fn unused_name(path: &Path, word: &str) -> PathBuf {
    let mut names = (1..).map(|number| {
        let mut ending = OsString::from(format!("{word}-{number}"));
        ending.extend(path.extension().into_iter().flat_map(|own| [".".as_ref(), own]));
        path.with_extension(ending)
    });
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}

/// Fails now if writing the file `path` would be refused after a long wait.
pub(crate) fn check_file(path: &Path) -> Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    refuse_to_replace(path)?;
    check_writable(folder_of(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())))
}

/// Fails if what is at `path` may be neither replaced nor moved aside.
pub(super) fn refuse_to_replace(path: &Path) -> Result<()> {
    ensure!(
        !path.is_dir(),
        "cannot write {}: it is a folder; write somewhere else",
        path.display()
    );
    refuse_to_move(path)
}

/// Fails if the file at `path` is one of this run's inputs, or another program will not let it go.
pub(super) fn refuse_to_move(path: &Path) -> Result<()> {
    inputs::refuse(path)?;
    ensure!(
        !platform::is_held(path),
        "{} is open in another program; close it there, and try again",
        path.display()
    );
    Ok(())
}

fn refuse_stdout(folder: &Path) -> Result<()> {
    ensure!(
        !is_stdout(folder),
        "`{}` is standard output, and this command writes several files; give --out a folder",
        folder.display()
    );
    Ok(())
}

/// Makes `folder`, and keeps other runs from publishing there until the result is dropped. Some
/// network file systems have no locks, and give none; each file is still replaced whole there.
pub(crate) fn lock(folder: &Path) -> Result<Option<File>> {
    refuse_stdout(folder)?;
    make_folder(folder)?;
    Ok(platform::lock(folder).ok())
}

/// Fails now if writing in `folder` would be refused after a long wait.
pub(crate) fn check_writable(folder: &Path) -> Result<()> {
    refuse_stdout(folder)?;
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest).map(drop).with_context(|| {
        format!("cannot write in {}; choose another folder with --out", nearest.display())
    })
}

pub(super) fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| {
        format!("cannot make the folder {}; choose another with --out", folder.display())
    })
}
