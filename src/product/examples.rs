//! The files that a user may run or start from, compiled in so that none needs the source.

use anyhow::Result;
use itertools::Itertools;

use crate::ice40::board;
use crate::scenario::EXTENSION;
use crate::support::files::Product;
use crate::support::names;

/// Every file in `sim/`, as its stem and its text.
const SCENARIOS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sim.rs"));

/// The Arduino IDE wants a sketch in a folder of its own name.
pub(super) const SKETCH: (&str, &str) = (
    "host_player/host_player.ino",
    include_str!("../../examples/arduino/host_player/host_player.ino"),
);

const PROGRAMS: [(&str, (&str, &str)); 3] = [
    ("host_player", SKETCH),
    ("ovid_slides", ("ovid_slides.c", include_str!("../../examples/ovid_slides.c"))),
    ("own_player", ("own_player.rs", include_str!("../../examples/own_player.rs"))),
];

pub(crate) struct Example {
    pub name: &'static str,
    pub file_name: String,
    pub text: &'static str,
}

impl Example {
    /// The first sentence of the comment that it opens with.
    pub(crate) fn summary(&self) -> String {
        let lines =
            self.text.lines().map_while(|it| it.strip_prefix("# ").or(it.strip_prefix("// ")));
        let comment = lines.map(|line| format!("{line} ")).join("");
        comment.split(". ").next().unwrap_or_default().trim_end_matches([' ', ':']).to_owned()
    }
}

fn in_folder(
    files: &'static [(&str, &str)],
    ending: &'static str,
) -> impl Iterator<Item = Example> {
    files.iter().map(move |(name, text)| Example {
        name,
        file_name: format!("{name}.{ending}"),
        text,
    })
}

pub(crate) fn scenarios() -> impl Iterator<Item = Example> {
    in_folder(SCENARIOS, EXTENSION)
}

pub(crate) fn programs() -> impl Iterator<Item = Example> {
    let example =
        |(name, (file, text)): (_, (&str, _))| Example { name, file_name: file.into(), text };
    PROGRAMS.into_iter().map(example)
}

/// The file of a scenario, a program or a built-in board.
pub(crate) fn file(name: &str) -> Result<Product> {
    let all = scenarios().chain(programs()).chain(in_folder(board::BUILT_IN, "toml")).collect_vec();
    let stem = names::stem(name);
    let found = all.iter().find(|it| it.name == stem).ok_or_else(|| {
        let missing = names::no_such("example", name, all.iter().map(|it| it.name));
        anyhow::anyhow!("{missing}\n`oxogen list examples` and `oxogen list boards` name them.")
    })?;
    Ok(Product::new(&found.file_name, found.text))
}
