//! The lines of a rules file, without its comments and without what a word processor adds.

use itertools::Itertools;

use super::mistake::Mistake;

/// A soft line break, a page break, and Unicode's ends of a line and of a paragraph.
pub(super) const SOFT_BREAKS: [char; 5] = ['\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
/// The last is Word's own, from its Symbol font.
pub(super) const BULLETS: [char; 10] = ['•', '●', '◦', '○', '▪', '■', '‣', '·', '∙', '\u{f0b7}'];

/// Zero-width spaces, the soft hyphen, marks of direction and the end-of-file mark of DOS.
fn is_invisible(c: char) -> bool {
    matches!(c, '\x1a' | '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `c` shows nothing by itself. A joiner has a meaning within a word, so words keep it.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c) || matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0f}')
}

/// A line that says something.
pub(super) struct RulesLine<'a> {
    pub number: usize,
    /// Its place among the lines as a word processor shows them, blank ones included.
    pub index: usize,
    /// What it says.
    pub text: String,
    /// As the file has it, from `column` on.
    source: &'a str,
    column: usize,
}

impl<'a> RulesLine<'a> {
    pub(super) fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let pieces = |(line, number): (&'a str, usize)| {
            line.split(SOFT_BREAKS).scan(1, move |next, piece| {
                let column = std::mem::replace(next, *next + piece.chars().count() + 1);
                Some((number, column, piece))
            })
        };
        let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..).flat_map(pieces);
        let line = |(index, (number, column, piece)): (usize, (usize, usize, &'a str))| {
            let source = piece.trim_start_matches(is_blank);
            let column = column + piece.chars().take_while(|c| is_blank(*c)).count();
            Self { number, index, text: content(source), source, column }
        };
        lines.enumerate().map(line).filter(|line| !line.text.is_empty())
    }

    /// The rest of the line, if its first word is `keyword`.
    pub(super) fn after(&self, keyword: &str) -> Option<&str> {
        after(&self.text, keyword)
    }

    pub(super) fn is_heading(&self) -> bool {
        self.after("rule").is_some()
    }

    pub(super) fn is_fork(&self) -> bool {
        self.after("fork") == Some("")
    }

    /// Its characters that show, each with its column.
    pub(super) fn characters(&self) -> impl Iterator<Item = (usize, char)> {
        let all = (self.column..).zip(self.source.chars());
        all.take_while(|(_, c)| *c != '#').filter(|(_, c)| !is_blank(*c))
    }

    /// A mistake in the line as a whole.
    pub(super) fn mistake(&self, message: impl Into<String>) -> Mistake {
        self.mistake_at(self.column, message)
    }

    pub(super) fn mistake_at(&self, column: usize, message: impl Into<String>) -> Mistake {
        Mistake { line: self.number, column, message: message.into(), lacks_star: false }
    }
}

/// `keyword` may be an item of a list, after a bullet or a number.
fn after<'t>(text: &'t str, keyword: &str) -> Option<&'t str> {
    let is_marker = |c: char| BULLETS.contains(&c) || c.is_ascii_digit() || "*-–.) \t".contains(c);
    let text = text.trim_start_matches(is_marker);
    let end = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
    text[..end].eq_ignore_ascii_case(keyword).then(|| text[end..].trim_start())
}

/// A line without its comment and its invisible characters.
fn content(source: &str) -> String {
    let text = source.replace(is_invisible, "").replace('\u{a0}', " ");
    text[..comment_start(&text).unwrap_or(text.len())].trim_end().to_owned()
}

pub(super) fn comment_start(text: &str) -> Option<usize> {
    // A rule's words may speak of "my #1 trick".
    let is_heading = after(text, "rule").is_some();
    let stands_apart = |at: usize| {
        text[..at].ends_with(char::is_whitespace)
            && !text[at + 1..].starts_with(|c: char| !c.is_whitespace())
    };
    text.match_indices('#').map(|(at, _)| at).find(|at| !is_heading || stands_apart(*at))
}

/// `lines` but for those ruled across the page. Google Docs saves a page break as 16 underscores.
pub(super) fn without_dividers(lines: Vec<RulesLine>) -> Vec<RulesLine> {
    let widths = lines.iter().map(|line| line.characters().count()).collect_vec();
    let is_divider = |at: usize, text: &str| {
        let is_as_wide = |other: usize| widths.get(other) == Some(&widths[at]);
        let may_be_a_row =
            widths[at].is_multiple_of(3) && (is_as_wide(at.wrapping_sub(1)) || is_as_wide(at + 1));
        match text.chars().all_equal_value() {
            Ok('_') => widths[at] >= 10 && !may_be_a_row,
            Ok('-' | '–' | '—' | '─' | '=' | '*' | '~') => widths[at] >= 5 && !may_be_a_row,
            _ => false,
        }
    };
    let kept = lines.into_iter().enumerate().filter(|(at, line)| !is_divider(*at, &line.text));
    kept.map(|(_, line)| line).collect()
}
