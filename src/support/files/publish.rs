//! Putting finished products in place: whole or not at all, and over nothing of the user's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::checksum::{is_unmodified, sha256, with_checksum};
use super::manifest::{MANIFEST, Manifest};
use super::place::{
    folder_of, is_stream, lock, make_folder, refuse_to_move, refuse_to_replace, unused_name,
};
use super::product::{Existing, FOOTPRINTS, Product, REPORT};
use super::staged::{Staged, cannot_write, clear_abandoned};
use super::{inputs, platform};
use crate::support::decode::MIB;
use crate::support::interrupt;
use crate::support::text;

/// A larger file is moved aside unread.
const MAX_EARLIER: u64 = 256 * MIB;

const UNKNOWN: &str = "it may hold your own work";

/// What becomes of a product's unchanged files that are not written again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leftovers {
    Remove,
    /// Only a part of the product is being written.
    Keep,
}

/// Writes one file, making its folder if need be. `narrate` is told of a file that is moved aside.
/// Standard output is the caller's affair.
pub(crate) fn publish_file(
    path: &Path,
    product: &Product,
    mut narrate: impl FnMut(&str),
) -> Result<()> {
    let mut contents = with_checksum(product);
    if is_stream(path) {
        let stream = File::options().append(true).open(path);
        return match stream.and_then(|mut stream| stream.write_all(&contents)) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other.with_context(|| cannot_write(path)),
        };
    }
    refuse_to_replace(path)?;
    let linked = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
    let path = linked.unwrap_or_else(|| path.to_owned());
    let _alone = lock_and_tidy(folder_of(&path))?;
    let _whole = interrupt::defer();
    let doubt = |earlier: &[u8]| (!is_unmodified(earlier, product)).then_some(UNKNOWN);
    let reason = reason_to_keep(&path, product, &mut contents, doubt);
    let staged = Staged::write(path, &contents)?;
    reason.map_or(Ok(()), |reason| move_file_aside(&staged.path, reason, &mut narrate))?;
    staged.finish()
}

/// Puts a product's files in `folder`, with their `manifest`. Another product that is there, or
/// one for other hardware, moves into a folder of its own. `narrate` is told of all that is moved.
///
/// All are written under other names before anything is renamed, so a full disk changes nothing.
/// The manifest arrives first, and a new [`REPORT`] displaces the old one before that and arrives
/// last. So even after a kill, neither stands beside files that were made for other hardware.
pub(crate) fn publish(
    folder: &Path,
    manifest: Manifest,
    products: &[Product],
    leftovers: Leftovers,
    narrate: impl FnMut(&str),
) -> Result<()> {
    let alone = lock_and_tidy(folder)?;
    let _whole = interrupt::defer();
    let inner = products.iter().filter_map(|it| Some(it.name.rsplit_once('/')?.0));
    for inner in inner.collect::<BTreeSet<_>>().into_iter().filter(|_| alone.is_some()) {
        clear_abandoned(&folder.join(inner));
    }
    let published = replace_files(folder, manifest, products, leftovers, narrate);
    // This fails unless it is empty.
    let _ = fs::remove_dir(folder.join(FOOTPRINTS));
    published
}

fn lock_and_tidy(folder: &Path) -> Result<Option<File>> {
    let held = lock(folder)?;
    // Without the lock they could belong to a run that is still going.
    if held.is_some() {
        clear_abandoned(folder);
        clear_abandoned(&folder.join(FOOTPRINTS));
    }
    Ok(held)
}

fn replace_files(
    folder: &Path,
    mut manifest: Manifest,
    products: &[Product],
    leftovers: Leftovers,
    mut narrate: impl FnMut(&str),
) -> Result<()> {
    let earlier = Manifest::read(folder)?.unwrap_or_else(|| manifest.clone());
    let kept_whole = earlier.reason_to_keep(&manifest);
    let (mut staged, mut in_the_way) = (Vec::new(), Vec::new());
    for product in products {
        let (name, path) = (&product.name, folder.join(&product.name));
        refuse_to_replace(&path)?;
        let (is_listed, mut contents) =
            (earlier.sha256.contains_key(name), product.contents.clone());
        let doubt = |file: &[u8]| match is_listed {
            true if earlier.lists(name, file) => None,
            true => Some("it has been changed since oxogen wrote it"),
            false => Some(UNKNOWN),
        };
        if earlier.product == manifest.product || !is_listed {
            let reason = reason_to_keep(&path, product, &mut contents, doubt);
            let reason = reason.filter(|_| !is_listed || kept_whole.is_none());
            in_the_way.extend(reason.map(|reason| (path.clone(), reason)));
        }
        // Whatever was carried into `contents` is the user's, so the hash leaves it out.
        manifest.sha256.insert(name.clone(), sha256(&product.contents));
        staged.push(Staged::write(path, &contents)?);
    }
    let left = earlier.sha256.iter().filter(|(name, _)| !manifest.sha256.contains_key(*name));
    let left: Vec<_> = left.filter(|_| kept_whole.is_none()).collect();
    if leftovers == Leftovers::Keep {
        manifest.sha256.extend(left.iter().map(|&(name, hash)| (name.clone(), hash.clone())));
    }
    refuse_to_move(&folder.join(MANIFEST))?;
    let manifest = Staged::write(folder.join(MANIFEST), text::json(&manifest)?.as_bytes())?;

    if let Some(reason) = kept_whole {
        let aside = move_product_aside(folder, &earlier)?;
        let (product, folder, aside) = (&earlier.product, folder.display(), aside.display());
        narrate(&format!("Moved the files of {product} from {folder} to {aside}, {reason}."));
    }
    for (path, reason) in in_the_way {
        move_file_aside(&path, reason, &mut narrate)?;
    }
    staged.sort_by_key(|file| file.path.ends_with(REPORT));
    let report = staged.last().map(|file| file.path.clone()).filter(|it| it.ends_with(REPORT));
    let stale = left.iter().filter(|_| leftovers == Leftovers::Remove).filter_map(|(name, _)| {
        let path = folder.join(name);
        let is_ours = is_inside(folder, &path) && refuse_to_move(&path).is_ok();
        (is_ours && earlier.lists(name, &read_earlier(&path)?)).then_some(path)
    });
    for path in report.into_iter().filter(|path| path.exists()).chain(stale) {
        platform::patiently(|| fs::remove_file(&path)).with_context(|| cannot_write(&path))?;
    }
    [manifest].into_iter().chain(staged).try_for_each(Staged::finish)
}

/// Why the file at `path` must be kept, if it must. `contents` may take in some of it, and `doubt`
/// says why it may not be as oxogen wrote it.
fn reason_to_keep(
    path: &Path,
    product: &Product,
    contents: &mut Vec<u8>,
    doubt: impl Fn(&[u8]) -> Option<&'static str>,
) -> Option<&'static str> {
    path.symlink_metadata().ok()?;
    let Some(earlier) = read_earlier(path) else { return Some(UNKNOWN) };
    if earlier.is_empty() || earlier == *contents {
        return None;
    }
    match (product.on_existing)(&earlier, contents) {
        Existing::Superseded => None,
        Existing::BackUp(reason) => Some(reason),
        Existing::Ordinary => doubt(&earlier),
    }
}

/// The bytes of a plain file, but not those of a link or a pipe.
fn read_earlier(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(|found| found.is_file())?;
    inputs::ignoring(|| text::read_bytes(path, "earlier file", MAX_EARLIER).ok())
}

/// Whether no linked folder on the way to `path` leads out of `folder`.
fn is_inside(folder: &Path, path: &Path) -> bool {
    let real = [folder, folder_of(path)].map(fs::canonicalize);
    matches!(real, [Ok(outer), Ok(inner)] if inner.starts_with(&outer))
}

/// Gives the new folder. The manifest is copied there first, so that it never lacks one.
fn move_product_aside(folder: &Path, manifest: &Manifest) -> Result<PathBuf> {
    let is_there = |path: &Path| path.symlink_metadata().is_ok() && is_inside(folder, path);
    let names: Vec<&str> = manifest.files().filter(|name| is_there(&folder.join(name))).collect();
    names.iter().try_for_each(|name| refuse_to_move(&folder.join(name)))?;
    let aside = unused_name(&folder.join(&manifest.product), "old");
    if let Some(bytes) = read_earlier(&folder.join(MANIFEST)) {
        Staged::write(aside.join(MANIFEST), &bytes)?.finish()?;
    }
    for name in names {
        make_folder(folder_of(&aside.join(name)))?;
        rename(&folder.join(name), &aside.join(name))?;
    }
    Ok(aside)
}

fn move_file_aside(path: &Path, reason: &str, narrate: &mut impl FnMut(&str)) -> Result<()> {
    let aside = unused_name(path, "old");
    rename(path, &aside)?;
    narrate(&format!("Moved {} to {}, since {reason}.", path.display(), aside.display()));
    Ok(())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    platform::patiently(|| fs::rename(from, to))
        .with_context(|| format!("cannot move {} to {}", from.display(), to.display()))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::support::files::Workspace;

    fn publish_as(folder: &Path, product: &str, files: &[Product]) -> Result<()> {
        publish(folder, Manifest::new(product), files, Leftovers::Remove, |_| {})
    }

    #[test]
    fn one_product_that_cannot_be_written_keeps_all_the_old_ones() {
        let out = Workspace::new().unwrap();
        let old = ["a", REPORT].map(|name| Product::new(name, "old"));
        publish_as(out.path(), "one", &old).unwrap();
        fs::create_dir(out.path().join("b")).unwrap();
        let new = ["a", REPORT, "b"].map(|name| Product::new(name, "new"));
        assert!(publish_as(out.path(), "two", &new).is_err());
        assert_eq!([out.read_text("a").unwrap(), out.read_text(REPORT).unwrap()], ["old", "old"]);
        assert_eq!(fs::read_dir(out.path()).unwrap().count(), 4);
    }

    #[test]
    fn a_boards_footprints_move_aside_with_it_and_only_the_users_outlast_it() {
        let out = Workspace::new().unwrap();
        let export = |owner, footprints: &[&str]| {
            let names = footprints.iter().map(|name| format!("{FOOTPRINTS}/{name}"));
            let products = names.chain(["board", REPORT].map(String::from));
            let products = products.map(|name| Product::new(name, owner)).collect_vec();
            publish_as(out.path(), owner, &products).unwrap();
        };
        let library = |folder: &str| {
            let entries = fs::read_dir(out.path().join(folder).join(FOOTPRINTS)).ok()?;
            Some(entries.map(|it| it.unwrap().file_name().display().to_string()).sorted().join(" "))
        };
        export("one", &["a", "b", "c"]);
        let edited = out.path().join(FOOTPRINTS).join("c");
        fs::write(&edited, "mine").unwrap();
        export("one", &["a"]);
        assert_eq!(library("").unwrap(), "a c");
        fs::remove_file(edited).unwrap();
        export("two", &["a", "d"]);
        assert_eq!(["one.old-1", ""].map(|it| library(it).unwrap()), ["a", "a d"]);
        export("three", &[]);
        assert_eq!(["two.old-1", ""].map(library), [Some("a d".to_owned()), None]);
    }
}
