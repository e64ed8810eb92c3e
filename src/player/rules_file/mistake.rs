//! What is wrong in a rules file, and where.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

/// A file with more is hardly meant as rules.
pub(super) const MAX_MISTAKES: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Mistake {
    /// From 1, as a text editor counts: a word processor's soft break begins no line.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
    /// It is a picture with no `*`, as each is while it is being drawn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_star: bool,
}

/// The error of a rules file that cannot be read.
#[derive(Debug)]
pub(crate) struct Mistakes {
    pub(super) file: String,
    /// In the order of the text.
    pub list: Vec<Mistake>,
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = &self.file;
        match self.list.len() {
            1 => {}
            MAX_MISTAKES => write!(f, "{file} has many mistakes. These are the first.\n\n")?,
            count => write!(f, "{file} has {count} mistakes.\n\n")?,
        }
        let each = self.list.iter().map(|it| format!("{file}, line {}: {}", it.line, it.message));
        each.format("\n\n").fmt(f)
    }
}

impl std::error::Error for Mistakes {}
