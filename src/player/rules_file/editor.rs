//! The web page's picture editor. The text is its only state, and an edit rewrites no more of that
//! than it must, so comments and mistakes stay where they are.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::lines::{RulesLine, SOFT_BREAKS, comment_start, without_dividers};
use super::pictures::{DrawnPictures, is_row};
use super::{MAX_RULES, rule_of};
use crate::player::rules::LAST_RULE;

const PICTURES_ACROSS: usize = 6;
const BLANK: &str = ".........";

/// A rule as it is written, right or wrong.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WrittenRule {
    name: String,
    phase: String,
    says: String,
    line: usize,
    is_fork: bool,
    /// The symbols of squares 1 to 9 in each. None if its rows cannot all be read as pictures.
    pictures: Option<Vec<String>>,
    /// With the comments that stand right above it. These three count as [`RulesLine::index`] does.
    #[serde(skip)]
    lines: Range<usize>,
    #[serde(skip)]
    heading: usize,
    #[serde(skip)]
    rows: Vec<usize>,
}

/// Rules, pictures and squares count from 0.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Edit {
    /// A square that has the symbol already is cleared, and a `*` leaves the square that it was on.
    Paint {
        rule: usize,
        picture: usize,
        square: usize,
        symbol: char,
    },
    AddPicture {
        rule: usize,
    },
    RemovePicture {
        rule: usize,
        picture: usize,
    },
    Describe {
        rule: usize,
        name: String,
        says: String,
    },
    Move {
        rule: usize,
        to: usize,
    },
    Remove {
        rule: usize,
    },
    /// With one picture, which is blank unless it is given.
    Add {
        at: usize,
        picture: Option<String>,
    },
    AddFork {
        at: usize,
    },
    AddLast,
}

pub(crate) struct Document {
    lines: Vec<String>,
    pub rules: Vec<WrittenRule>,
}

impl Document {
    /// `text` has every line ending as `\n`.
    pub(crate) fn new(text: &str) -> Self {
        let lines = text.lines().flat_map(|line| line.split(SOFT_BREAKS));
        let lines = lines.map(str::to_owned).collect_vec();
        let (said, mut rules) = (without_dividers(RulesLine::all(text).collect()), Vec::new());
        let mut pictures = 0;
        let all = said.chunk_by(|_, next| !next.is_heading()).filter(|it| it[0].is_heading());
        // The first that is too many shows the mistake, and holds the rest.
        for rule in all.take(MAX_RULES + 1) {
            let heading = rule[0].index;
            let above = lines[..heading].iter().rev();
            let start = heading - above.take_while(|it| it.trim_start().starts_with('#')).count();
            if let Some(WrittenRule { lines, .. }) = rules.last_mut() {
                lines.end = start;
            }
            rules.push(WrittenRule::new(rule, start..lines.len(), &mut pictures));
        }
        Self { lines, rules }
    }

    /// The text afterwards.
    pub(crate) fn edited(mut self, edit: Edit) -> Result<String> {
        match edit {
            Edit::Paint { rule, picture, square, symbol } => {
                let mut pictures = self.pictures(rule)?;
                let picture = pictures.get_mut(picture).context("there is no such picture")?;
                let painted = picture.chars().enumerate().map(|(at, old)| match at == square {
                    true if old != symbol || old == '*' => symbol,
                    false if old != '*' || symbol != '*' => old,
                    _ => '.',
                });
                *picture = painted.collect();
                self.redraw(rule, &pictures);
            }
            Edit::AddPicture { rule } => {
                let pictures = [self.pictures(rule)?, vec![BLANK.to_owned()]].concat();
                self.redraw(rule, &pictures);
            }
            Edit::RemovePicture { rule, picture } => {
                let mut pictures = self.pictures(rule)?;
                ensure!(picture < pictures.len(), "there is no such picture");
                pictures.remove(picture);
                self.redraw(rule, &pictures);
            }
            Edit::Describe { rule, name, says } => self.describe(rule, &name, &says)?,
            Edit::Move { rule, to } => {
                self.rule(rule.max(to))?;
                return Ok(self.arranged(|rules| {
                    let moved = rules.remove(rule);
                    rules.insert(to, moved);
                }));
            }
            Edit::Remove { rule } => {
                self.rule(rule)?;
                return Ok(self.arranged(|rules| drop(rules.remove(rule))));
            }
            Edit::Add { at, picture } => {
                let rows = rows(&[picture.unwrap_or_else(|| BLANK.to_owned())]).join("\n");
                return Ok(self.with(at, "my-rule", &format!("\n{rows}")));
            }
            Edit::AddFork { at } => {
                let rest = ": two of my open lines cross: take that square\n    fork";
                return Ok(self.with(at, "fork", rest));
            }
            Edit::AddLast => {
                return Ok(self.with(
                    usize::MAX,
                    "last",
                    LAST_RULE.trim_start_matches("rule last"),
                ));
            }
        }
        Ok(self.lines.join("\n") + "\n")
    }

    fn rule(&self, rule: usize) -> Result<&WrittenRule> {
        self.rules.get(rule).context("there is no such rule")
    }

    fn pictures(&self, rule: usize) -> Result<Vec<String>> {
        self.rule(rule)?.pictures.clone().context("mend this rule in the text first")
    }

    fn comment(&self, line: usize) -> Option<&str> {
        comment_start(&self.lines[line]).map(|at| &self.lines[line][at..])
    }

    /// What else stood among the rows comes after the new ones.
    fn redraw(&mut self, rule: usize, pictures: &[String]) {
        let WrittenRule { heading, rows: old, .. } = &self.rules[rule];
        let drawn = old.first().map_or(heading + 1, |it| *it)..old.last().unwrap_or(heading) + 1;
        let kept = drawn.clone().filter_map(|line| match old.contains(&line) {
            true => self.comment(line).map(|comment| format!("    {comment}")),
            false => Some(self.lines[line].clone()).filter(|line| !line.trim().is_empty()),
        });
        let new = rows(pictures).into_iter().chain(kept).collect_vec();
        self.lines.splice(drawn, new);
    }

    fn describe(&mut self, rule: usize, name: &str, says: &str) -> Result<()> {
        let WrittenRule { heading, phase, .. } = self.rule(rule)?;
        // Neither may spill into the other, the phase or the comment.
        let [name, says] = [&name.replace([':', '(', ')'], " "), says]
            .map(|words| words.split_whitespace().filter(|word| *word != "#").join(" "));
        let parts = [
            Some(format!("rule {name}")),
            (!phase.is_empty()).then(|| format!(" ({phase})")),
            (!says.is_empty()).then(|| format!(": {says}")),
            self.comment(*heading).map(|comment| format!(" {comment}")),
        ];
        let heading = *heading;
        self.lines[heading] = parts.iter().flatten().join("");
        Ok(())
    }

    /// With a new rule, whose name is `name`, or that and a number.
    fn with(&self, at: usize, name: &str, rest: &str) -> String {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
        let name =
            names.find(|name| !self.rules.iter().any(|it| it.name.eq_ignore_ascii_case(name)));
        let rule = format!("rule {}{rest}", name.unwrap_or_default());
        self.arranged(|rules| rules.insert(at.min(rules.len()), rule))
    }

    /// With a `change` to the list of its rules, which a blank line parts.
    fn arranged(&self, change: impl FnOnce(&mut Vec<String>)) -> String {
        let text = |lines: Range<usize>| self.lines[lines].join("\n").trim_end().to_owned();
        let mut rules = self.rules.iter().map(|rule| text(rule.lines.clone())).collect();
        change(&mut rules);
        let title = text(0..self.rules.first().map_or(self.lines.len(), |it| it.lines.start));
        [title].into_iter().chain(rules).filter(|part| !part.is_empty()).join("\n\n") + "\n"
    }
}

impl WrittenRule {
    /// From its heading and all that is `said` under it. `count` is of the file's pictures so far.
    fn new(said: &[RulesLine], lines: Range<usize>, count: &mut usize) -> Self {
        let (rule, body) = (rule_of(&said[0]), &said[1..]);
        let is_fork = body.iter().any(RulesLine::is_fork);
        let rows = body.iter().filter(|line| is_row(line)).collect_vec();
        let drawn = DrawnPictures::read(&rows, *count);
        let wrongly_starred = drawn.pictures.iter().filter(|it| it.take.count() != 1).count();
        let is_whole =
            drawn.count == *count + drawn.pictures.len() && drawn.mistakes.len() == wrongly_starred;
        *count = drawn.count;
        let pictures = drawn.pictures.iter().map(|it| String::from_iter(it.symbols()));
        Self {
            name: rule.name,
            phase: rule.phase,
            says: rule.says,
            line: rule.line,
            is_fork,
            pictures: (is_whole && !is_fork).then(|| pictures.collect()),
            lines,
            heading: said[0].index,
            rows: rows.iter().map(|row| row.index).collect(),
        }
    }
}

/// The lines that draw `pictures` side by side.
fn rows(pictures: &[String]) -> Vec<String> {
    let band = |band: &[String]| {
        let row = |row: usize| {
            let squares = |picture: &String| picture.chars().skip(3 * row).take(3).join(" ");
            format!("    {}", band.iter().map(squares).join("    "))
        };
        [String::new(), row(0), row(1), row(2)]
    };
    pictures.chunks(PICTURES_ACROSS).flat_map(band).skip(1).collect()
}
