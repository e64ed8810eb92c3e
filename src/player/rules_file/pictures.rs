//! Reading the pictures under one rule, which may stand side by side and one above another.

use itertools::Itertools;

use super::lines::{BULLETS, RulesLine, is_blank};
use super::mistake::Mistake;
use crate::player::picture::Picture;
use crate::support::wording::excerpt;

const MAX_PICTURES: usize = 256;

/// A square as it was typed, and its column.
#[derive(Clone, Copy)]
struct PictureCell {
    column: usize,
    typed: char,
}

/// The symbol that a typed character stands for.
fn symbol(typed: char) -> Option<char> {
    match typed.to_ascii_uppercase() {
        '0' => Some('O'),
        '×' | '✕' => Some('X'),
        '∗' | '＊' => Some('*'),
        '…' => Some('.'),
        known @ ('*' | 'O' | 'X' | '_' | '.') => Some(known),
        _ => None,
    }
}

/// Whether a line is meant as a row of pictures, right or wrong, and not as words.
pub(super) fn is_row(line: &RulesLine) -> bool {
    let is_drawn = |c: char| symbol(c).is_some() || BULLETS.contains(&c) || "-|".contains(c);
    let (drawn, all) =
        (line.characters().filter(|it| is_drawn(it.1)).count(), line.characters().count());
    2 * drawn > all || all >= 3 && all == line.text.split_whitespace().count()
}

/// The squares of a row, if it has three for each picture.
fn cells(line: &RulesLine) -> Option<Vec<PictureCell>> {
    // Each square with how far along the row it shows.
    let (mut cells, mut places, mut extra) = (Vec::new(), Vec::new(), 0);
    let shown = line.text.chars().enumerate().filter(|(_, c)| !is_blank(*c));
    for ((column, typed), (place, _)) in line.characters().zip(shown).filter(|it| it.0.1 != '|') {
        // A word processor makes one character of three dots.
        let width = if typed == '…' { 3 } else { 1 };
        cells.extend(std::iter::repeat_n(PictureCell { column, typed }, width));
        places.extend((0..width).map(|dot| place + extra + dot));
        extra += width - 1;
    }
    if cells.len() > 1 && BULLETS.contains(&cells[0].typed) {
        // A list indents its items.
        places[0] = places[1] - 1;
        if cells.len() % 3 == 1 {
            cells.remove(0);
            places.remove(0);
        }
    }
    // A square that has strayed into the next picture leaves a wide gap inside one.
    let gaps = places.iter().tuple_windows().map(|(left, right)| right - left).collect_vec();
    let between = gaps.iter().skip(2).step_by(3).min();
    let mut inside = gaps.chunks(3).flat_map(|gaps| gaps.iter().take(2));
    let is_even = between.is_none_or(|between| inside.all(|gap| gap <= between));
    (!cells.is_empty() && cells.len().is_multiple_of(3) && is_even).then_some(cells)
}

/// The pictures of one rule, as far as they can be read.
#[derive(Default)]
pub(super) struct DrawnPictures {
    /// As they are drawn, even with no `*` or with several.
    pub pictures: Vec<Picture>,
    pub mistakes: Vec<Mistake>,
    /// How each doubtful line was read.
    pub notes: Vec<String>,
    /// The file's pictures so far, right or wrong.
    pub count: usize,
    /// The unknown symbols that have been reported, each of which is one mistake.
    unknown: Vec<char>,
}

impl DrawnPictures {
    /// The pictures in `rows`, which follow `count` others in their file.
    pub(super) fn read(rows: &[&RulesLine], count: usize) -> Self {
        let mut drawing = Self { count, ..Self::default() };
        let runs = rows.chunk_by(|above, below| above.index + 1 == below.index).collect_vec();
        // Blank lines part the pictures only if the rows do not add up, and are not double-spaced.
        let is_one_run = rows.len().is_multiple_of(3) || runs.len() == rows.len();
        for run in if is_one_run { vec![rows] } else { runs } {
            let cells = run.iter().map(|line| drawing.row(line)).collect_vec();
            if !run.len().is_multiple_of(3) {
                let message = format!("a picture has three rows, and this has {}", run.len());
                drawing.mistakes.push(run[0].mistake(message));
                continue;
            }
            for (lines, cells) in run.chunks(3).zip(cells.chunks(3)) {
                if let [Some(top), Some(middle), Some(bottom)] = cells {
                    drawing.band(lines, [top, middle, bottom]);
                }
            }
        }
        drawing
    }

    fn row(&mut self, line: &RulesLine) -> Option<Vec<PictureCell>> {
        let row = excerpt(&line.text);
        let is_known = |c: char| symbol(c).is_some() || BULLETS.contains(&c) || c == '|';
        let is_new = |(_, c): &(usize, char)| !is_known(*c) && !self.unknown.contains(c);
        if let Some((column, typed)) = line.characters().find(is_new) {
            self.unknown.push(typed);
            let message = format!(
                "`{row}` is not a row of a picture, since it holds `{}`\nThe symbols are * (take \
                 this square), O (mine), X (theirs), _ (vacant) and . (anything)",
                typed.escape_debug()
            );
            self.mistakes.push(line.mistake_at(column, message));
        }
        let cells = cells(line);
        if cells.is_none() && line.characters().all(|(_, c)| is_known(c)) {
            self.mistakes.push(line.mistake(format!(
                "`{row}` does not have three squares for each picture; write . for a square that \
                 may hold anything"
            )));
        }
        cells
    }

    /// Reads the pictures that stand side by side in three rows.
    fn band(&mut self, lines: &[&RulesLine], rows: [&Vec<PictureCell>; 3]) {
        let width = rows[0].len();
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            let found = rows[odd].len();
            let message = format!("this row has {found} squares, and the one above has {width}");
            return self.mistakes.push(lines[odd].mistake(message));
        }
        for left in (0..width).step_by(3) {
            self.count += 1;
            if self.count == MAX_PICTURES + 1 {
                let message = format!("a file may hold {MAX_PICTURES} pictures, and no more");
                self.mistakes.push(lines[0].mistake_at(rows[0][left].column, message));
            } else if self.count <= MAX_PICTURES {
                let cells = rows.iter().flat_map(|row| &row[left..][..3]).copied().collect_vec();
                self.picture(lines, &cells, left == 0);
            }
        }
    }

    fn picture(&mut self, lines: &[&RulesLine], cells: &[PictureCell], is_leftmost: bool) {
        let mut symbols = cells.iter().map(|cell| symbol(cell.typed)).collect_vec();
        let bullets = cells.iter().positions(|cell| BULLETS.contains(&cell.typed)).collect_vec();
        if let Some(&at) = bullets.first() {
            let (line, PictureCell { column, typed }) = (lines[at / 3], cells[at]);
            // A word processor makes a bullet of a * that begins a line.
            if is_leftmost && at % 3 == 0 && bullets.len() == 1 && !symbols.contains(&Some('*')) {
                symbols[at] = Some('*');
                self.notes.push(format!(
                    "The bullet `{typed}` on line {} was taken to stand for *, since its picture \
                     has no other.",
                    line.number
                ));
            } else {
                let message = format!(
                    "the bullet `{typed}` may or may not stand for *; turn off automatic lists, \
                     and type *, O, X, _ or . in its place"
                );
                self.mistakes.push(line.mistake_at(column, message));
            }
        }
        let Some(symbols) = symbols.into_iter().collect::<Option<Vec<_>>>() else { return };
        let picture = Picture::new(&symbols);
        self.pictures.push(picture);
        let advice = match picture.take.count() {
            0 => "no *; put one on the square to take",
            1 => return,
            _ => "more than one *; draw a picture for each, unless turning it gives the rest",
        };
        let message = format!("this picture has {advice}\n{picture}");
        let mistake = lines[0].mistake_at(cells[0].column, message);
        self.mistakes.push(Mistake { lacks_star: picture.take.count() == 0, ..mistake });
    }
}
