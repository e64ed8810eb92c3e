//! What is asked of the operating system for a child process.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::path::PathBuf;

pub(super) use platform::{spawn, was_killed, wrote_too_much};

/// What a process may use. Each system enforces as much of it as it can.
pub(super) struct Limits<'a> {
    /// In bytes that can be written, since YoWASP reserves far more than it uses. Not on macOS.
    pub memory: u64,
    /// In bytes, for each file. Not on Windows.
    #[cfg_attr(windows, expect(dead_code))]
    pub file_size: Option<u64>,
    /// Only on Linux with Landlock.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub access: Option<&'a FileAccess>,
}

/// The files that a process may touch, with all below them.
#[derive(Clone, Default)]
pub(super) struct FileAccess {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}
