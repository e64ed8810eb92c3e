//! Parsing the text of a `.rules` file, which `docs/rules.md` describes.

#[cfg(target_family = "wasm")]
pub(crate) mod editor;
mod lines;
mod mistake;
mod pictures;
#[cfg(test)]
mod tests;

use itertools::Itertools;

pub(crate) use mistake::{Mistake, Mistakes};

use super::picture::Picture;
use super::rules::{Looks, MAX_NAME, Rule};
use crate::support::decode::check_format;
use crate::support::wording::excerpt;
use lines::{RulesLine, without_dividers};
use pictures::{DrawnPictures, is_row};

/// New words keep the number. It rises only if an old line would change its meaning.
const FORMAT: u32 = 1;
const MAX_RULES: usize = 64;
/// In characters, of a rule's first line.
const MAX_HEADING: usize = 300;

const EXAMPLE: &str = "`rule centre: the centre is vacant, so take it`";

/// Whether the first thing that `text` says is a format or a rule.
pub(crate) fn begins_as_rules(text: &str) -> bool {
    RulesLine::all(text)
        .next()
        .is_some_and(|line| line.is_heading() || line.after("format").is_some())
}

/// Whether `text` has a rule anywhere, or a picture.
pub(crate) fn holds_rules(text: &str) -> bool {
    // A list of a ROM's words may have `4*0`.
    let has_star = |text: &str| text.contains('*') && !text.contains(|c: char| c.is_ascii_digit());
    RulesLine::all(text).any(|line| line.is_heading() || has_star(&line.text) && is_row(&line))
}

/// The same as [`parse`], with an error that names `file`.
pub(crate) fn read(text: &str, file: &str) -> Result<Vec<Rule>, Mistakes> {
    parse(text).map_err(|list| Mistakes { file: file.to_owned(), list })
}

/// The rules in `text`, in the order in which they are tried, or else all its mistakes.
fn parse(text: &str) -> Result<Vec<Rule>, Vec<Mistake>> {
    let lines = without_dividers(RulesLine::all(text).collect());
    let (title, rules) = lines.split_at(lines.iter().take_while(|it| !it.is_heading()).count());
    let mut parser = Parser::default();
    // The rest of a file in a later format may well be right.
    parser.title(title, rules.is_empty()).map_err(|mistake| vec![mistake])?;
    for rule in rules.chunk_by(|_, next| !next.is_heading()) {
        if parser.rules.len() == MAX_RULES {
            let message = format!("a file may hold {MAX_RULES} rules, and no more");
            parser.mistakes.push(rule[0].mistake(message));
            break;
        }
        parser.rule(&rule[0], &rule[1..]);
    }
    let Parser { rules, mut mistakes, .. } = parser;
    mistakes.sort_by_key(|mistake| (mistake.line, mistake.column));
    mistakes.truncate(mistake::MAX_MISTAKES);
    if mistakes.is_empty() { Ok(rules) } else { Err(mistakes) }
}

#[derive(Default)]
struct Parser {
    rules: Vec<Rule>,
    mistakes: Vec<Mistake>,
    /// How many have been drawn so far.
    pictures: usize,
}

impl Parser {
    /// Checks what stands above the first rule: the format, and any words, but no picture. Fails
    /// only for the format.
    fn title(&mut self, lines: &[RulesLine], is_all: bool) -> Result<(), Mistake> {
        let mut others = Vec::new();
        for line in lines {
            match line.after("format") {
                Some(number) => {
                    check_format(number, FORMAT).map_err(|error| line.mistake(error.to_string()))?
                }
                None => others.push(line),
            }
        }
        // One line alone may be a date, or `OXO`.
        let rows = others.iter().filter(|line| is_row(line)).count();
        let drawn = others.iter().position(|line| line.is_fork() || rows > 1 && is_row(line));
        let stray = drawn.map(|at| others[at.saturating_sub(1)]);
        if let Some(line) = stray.or(others.first().copied().filter(|_| is_all)) {
            let text = excerpt(&line.text);
            let message = format!("`{text}` does not begin a rule; write it like {EXAMPLE}");
            self.mistakes.push(line.mistake(message));
        } else if is_all {
            let message = "the file holds no rule; `oxogen export rules player` writes one to \
                           start from";
            self.mistakes.push(Mistake {
                line: 1,
                column: 1,
                message: message.to_owned(),
                lacks_star: false,
            });
        }
        Ok(())
    }

    fn rule(&mut self, heading: &RulesLine, body: &[RulesLine]) {
        let mut rule = rule_of(heading);
        let fault = heading_fault(heading).or_else(|| self.name_fault(&rule));
        self.mistakes.extend(fault.map(|message| heading.mistake(message)));
        let (forks, others): (Vec<_>, Vec<_>) = body.iter().partition(|line| line.is_fork());
        let (rows, words): (Vec<_>, Vec<_>) = others.into_iter().partition(|line| is_row(line));
        self.mistakes.extend(words.iter().map(|line| {
            line.mistake(format!(
                "`{}` is neither a row of a picture nor the start of a rule\nA rule's name and \
                 words go on one line, like {EXAMPLE}. Put # before a remark",
                excerpt(&line.text)
            ))
        }));
        if body.is_empty() {
            self.mistakes.push(heading.mistake(format!(
                "the rule `{}` has no picture; draw one under it, as three rows like `X X *`",
                excerpt(&rule.name)
            )));
        }
        // Words may be a misspelt `rule`, which would part the fork from the rest.
        if let Some(fork) = forks.first().filter(|_| body.len() > 1 && words.is_empty()) {
            let message =
                "`fork` stands alone under its rule; give the pictures a rule of their own";
            self.mistakes.push(fork.mistake(message));
        }
        if forks.is_empty() {
            let drawing = DrawnPictures::read(&rows, self.pictures);
            let copies = drawing.pictures.into_iter().flat_map(Picture::copies);
            rule.looks = Looks::For(copies.sorted().dedup().collect());
            (rule.notes, self.pictures) = (drawing.notes, drawing.count);
            self.mistakes.extend(drawing.mistakes);
        }
        self.rules.push(rule);
    }

    fn name_fault(&self, rule: &Rule) -> Option<String> {
        let (name, plain) = (excerpt(&rule.name), rule.plain_name());
        Some(if !plain.contains(char::is_alphanumeric) {
            format!("the rule needs a name before its colon, as in {EXAMPLE}")
        } else if rule.name.chars().count() > MAX_NAME {
            format!(
                "the name `{name}` is longer than {MAX_NAME} characters, the limit; a colon ends \
                 the name, as in {EXAMPLE}"
            )
        } else if name.eq_ignore_ascii_case("none") {
            "`none` means that no rule fired; choose another name".to_owned()
        } else {
            let other =
                self.rules.iter().find(|it| it.plain_name().eq_ignore_ascii_case(&plain))?;
            let name = excerpt(&other.name);
            format!("line {} has a rule `{name}` already; give this one another name", other.line)
        })
    }
}

/// What follows `rule`, with single spaces.
fn words_of(heading: &RulesLine) -> String {
    heading.after("rule").unwrap_or_default().split_whitespace().join(" ")
}

/// The rule that `rule NAME (PHASE): WORDS` begins.
fn rule_of(heading: &RulesLine) -> Rule {
    let rest = words_of(heading);
    // A dash may be part of a name, so it ends only one that would be too long.
    let dashes = [" - ", " – ", " — ", "："].into_iter().filter_map(|dash| rest.split_once(dash));
    let dashed = dashes.min_by_key(|(title, _)| title.len());
    let named = |(title, says): (&str, &str)| {
        let bracketed = title.trim_end().strip_suffix(')').and_then(|it| it.split_once('('));
        let (name, phase) = bracketed.unwrap_or((title, ""));
        Rule {
            name: name.split_whitespace().join("-"),
            phase: phase.trim().to_owned(),
            says: says.trim().to_owned(),
            line: heading.number,
            notes: Vec::new(),
            looks: Looks::ForFork,
        }
    };
    let rule = named(rest.split_once(':').unwrap_or((&rest, "")));
    dashed.filter(|_| rule.name.chars().count() > MAX_NAME).map_or(rule, named)
}

fn heading_fault(heading: &RulesLine) -> Option<String> {
    let rest = words_of(heading);
    if rest.contains(|c: char| c.is_control() || ('\u{fffd}'..='\u{ffff}').contains(&c)) {
        let rest = excerpt(&rest);
        return Some(format!("`{rest}` holds something that is not text; type the line again"));
    }
    (heading.text.chars().count() > MAX_HEADING).then(|| {
        format!(
            "the line is longer than {MAX_HEADING} characters, the limit; put the rest in a comment"
        )
    })
}
