//! A file that is written under a hidden name beside its place, and then renamed.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::{Builder, PathPersistError, TempPath};

use super::place::{file_name, folder_of, make_folder};
use super::platform;

const PREFIX: &str = ".oxogen-";
const RANDOM_LETTERS: usize = 6;
const SUFFIX: &str = ".tmp";

pub(super) struct Staged {
    pub path: PathBuf,
    temporary: TempPath,
}

impl Staged {
    /// Contents that start with `#!` are executable.
    pub(super) fn write(path: PathBuf, contents: &[u8]) -> Result<Self> {
        make_folder(folder_of(&path))?;
        let write = || -> io::Result<TempPath> {
            let mut builder = Builder::new();
            builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
            platform::set_permissions(&mut builder, contents.starts_with(b"#!"));
            let mut file = builder.tempfile_in(folder_of(&path))?;
            file.as_file_mut().write_all(contents)?;
            file.as_file().sync_data()?;
            Ok(file.into_temp_path())
        };
        let temporary = write().with_context(|| cannot_write(&path))?;
        Ok(Self { path, temporary })
    }

    pub(super) fn finish(self) -> Result<()> {
        let mut staged = Some(self.temporary);
        let rename = || {
            let result = staged.take().map_or(Ok(()), |file| file.persist(&self.path));
            result.map_err(|PathPersistError { error, path }| {
                staged = Some(path);
                error
            })
        };
        platform::patiently(rename).with_context(|| cannot_write(&self.path))
    }
}

/// Removes what a killed run has staged in `folder`. The caller holds the folder's lock.
pub(super) fn clear_abandoned(folder: &Path) {
    let is_staged = |path: &PathBuf| {
        let name = file_name(path);
        let random = name.strip_prefix(PREFIX).unwrap_or_default();
        let letters = random.strip_suffix(SUFFIX).unwrap_or(random);
        // Release 0.1.0 gave no suffix, and `.oxogen-backup` would be somebody's own.
        let is_word = random.chars().all(|c| c.is_ascii_lowercase());
        letters.len() == RANDOM_LETTERS && letters.chars().all(char::is_alphanumeric) && !is_word
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    // One that cannot be removed does no harm.
    entries.map(|it| it.path()).filter(is_staged).for_each(|path| drop(fs::remove_file(path)));
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
