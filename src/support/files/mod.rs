//! Writing files so that nothing of the user's is lost.
//!
//! Work is done in a [`Workspace`], and every [`Product`] leaves through [`publish`] or
//! [`publish_file`]. They refuse to replace the command's own [`inputs`], replace a file whose hash
//! shows that it is as oxogen wrote it, and move anything else aside. The hash is in the folder's
//! [`Manifest`], or in a single file's last line (`checksum`).

mod checksum;
pub(crate) mod inputs;
mod manifest;
mod place;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod product;
mod publish;
mod released;
mod staged;
mod workspace;

pub(crate) use checksum::{sha256, with_checksum};
pub(crate) use manifest::{MANIFEST, Manifest};
pub(crate) use place::{
    check_file, check_writable, file_name, folder_of, is_stdout, is_stream, lock, recorded,
    unused_name, with_slashes,
};
pub(crate) use platform::TEMP_VARIABLE;
pub(crate) use product::{Existing, FOOTPRINTS, Product, REPORT};
pub(crate) use publish::{Leftovers, publish, publish_file};
pub(crate) use workspace::Workspace;
