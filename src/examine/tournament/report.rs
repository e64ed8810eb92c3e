//! A contest's results as text and as JSON.

use itertools::{Itertools, chain};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::competitor::Competitor;
use super::game::{Forfeit, GameResult, PlayedGame};
use super::results::{Record, Results};
use crate::game::{Side, Square};
use crate::support::wording::{counted, excerpt, grouped, indented};

pub(super) const NO_GAME: &str = "No game was played, since fewer than two entrants can be read.";

/// In columns. A terminal would fold a wider cross table into nonsense.
const MAX_WIDTH: usize = 100;

impl Results {
    pub(crate) fn text(&self) -> String {
        if self.playing().count() < 2 {
            return [NO_GAME.to_owned()].into_iter().chain(self.problems()).join("\n\n");
        }
        let first = self.playing().filter(|(rank, _)| *rank == 1).map(|(_, it)| self.name(it));
        let head = format!(
            "First place: {}.\n{} played {}, with {} clocks for a move.\n\
             Unbeaten players rank first. They never lose from the empty board, but may from a set opening.\n\
             Score comes next, and then errors: the positions in which `judge` faults a player's move.",
            first.format(", "),
            counted(self.playing().count(), "entrant"),
            counted(self.games.len(), "game"),
            grouped(self.clocks)
        );
        let parts = [head, self.table(), self.cross_table()];
        parts.into_iter().chain(self.forfeits()).chain(self.problems()).join("\n\n")
    }

    fn name(&self, competitor: usize) -> String {
        excerpt(&self.competitors[competitor].name)
    }

    fn table(&self) -> String {
        type TieBreak = (&'static str, fn(&Competitor) -> Option<usize>);
        let all: [TieBreak; 3] = [
            ("LUT4", |it| it.lut4),
            ("clocks", |it| it.clocks.map(|clocks| clocks as usize)),
            ("depth", |it| it.depth),
        ];
        // None of these means anything to a contest of rules.
        let is_used = |(_, figure): &TieBreak| {
            self.playing().any(|(_, index)| figure(&self.competitors[index]) > Some(0))
        };
        let tie_breaks = all.into_iter().filter(is_used).collect_vec();
        let titles =
            ["", "player", "unbeaten", "score", "won", "drawn", "lost", "forfeits", "errors"];
        let titles = chain(titles, tie_breaks.iter().map(|(title, _)| *title));
        let rows = self.playing().map(|(rank, index)| {
            let (it, total) = (&self.competitors[index], self.total(index));
            let unbeaten = if it.is_unbeaten { "yes" } else { "no" }.to_owned();
            let words =
                [rank.to_string(), self.name(index), unbeaten, format!("{:.1}%", total.score())];
            let counts = [total.won, total.drawn, total.lost, total.forfeits].map(Some);
            let figures = chain!(counts, [it.errors], tie_breaks.iter().map(|(_, of)| of(it)));
            chain(words, figures.map(|it| it.map_or("-".into(), grouped))).collect()
        });
        columns(chain([titles.map(String::from).collect()], rows).collect())
    }

    fn cross_table(&self) -> String {
        let order = self.playing().map(|(_, index)| index).collect_vec();
        let numbers = (1..=order.len()).map(|place| place.to_string());
        let titles = [String::new(), String::new()].into_iter().chain(numbers.clone());
        let rows = order.iter().zip(numbers).map(|(own, place)| {
            let cells = order.iter().map(|other| match self.records[*own][*other] {
                record if record.played() == 0 => "-".to_owned(),
                Record { won, drawn, lost, .. } => format!("{won}-{drawn}-{lost}"),
            });
            [place, self.name(*own)].into_iter().chain(cells).collect()
        });
        let table = columns([titles.collect()].into_iter().chain(rows).collect());
        if table.lines().any(|line| line.width() > MAX_WIDTH) {
            return "The cross table is too wide to show here; `--report results.html` has it."
                .into();
        }
        format!("Games won, drawn and lost by each row against each column:\n{table}")
    }

    /// For each entrant that forfeited a game, why it first did.
    fn forfeits(&self) -> impl Iterator<Item = String> {
        self.standings().into_iter().filter_map(|(_, index)| {
            let name = self.name(index);
            let is_its = |game: &&PlayedGame| {
                matches!(game.ending, GameResult::Forfeited(by, _) if game.players[by as usize] == index)
            };
            let (at, game) = self.games.iter().find_position(is_its)?;
            Some(format!("The first forfeit of {name} is game {}: {}", at + 1, self.story(game)))
        })
    }

    /// For each entrant that cannot be read, why not.
    fn problems(&self) -> impl Iterator<Item = String> {
        self.competitors.iter().filter_map(|it| {
            let (name, problem) = (excerpt(&it.name), indented(it.problem.as_ref()?));
            Some(format!("{name} cannot be read, and plays no game:\n{problem}"))
        })
    }

    pub(super) fn outcome(&self, game: &PlayedGame) -> String {
        let (side, cause) = match game.ending {
            GameResult::Won(side) => return format!("{side} wins"),
            GameResult::Drawn => return "a draw".to_owned(),
            GameResult::Forfeited(side, cause) => (side, cause),
        };
        let cause = match cause {
            Forfeit::Late => format!("it makes no move within {} clocks", grouped(self.clocks)),
            Forfeit::NoSquare => "it names no single square".to_owned(),
            Forfeit::Taken(square) => format!("it presses square {square}, which is taken"),
        };
        format!("{side} forfeits, as {cause}")
    }

    /// The game in one line, with its opening in brackets.
    pub(super) fn story(&self, game: &PlayedGame) -> String {
        let ([x, o], (set, played)) =
            (game.players.map(|it| self.name(it)), game.moves.split_at(game.opening));
        let played = played.iter().map(|square| format!(" {square}")).join("");
        let (set, outcome) = (set.iter().join(" "), self.outcome(game));
        format!("{x} (X) against {o} (O), [{set}]{played}: {outcome}.")
    }

    /// Every game, one to a line, with its number.
    pub(crate) fn listing(&self) -> String {
        let line = |(game, number)| format!("{number:>6}  {}", self.story(game));
        self.games.iter().zip(1..).map(line).join("\n")
    }

    pub(crate) fn json(&self) -> Value {
        let order = self.standings();
        let standings = order.iter().map(|&(rank, index)| {
            let (it, total) = (&self.competitors[index], self.total(index));
            let others = order.iter().map(|(_, other)| *other).filter(|other| *other != index);
            let against = others.map(|other| {
                (self.competitors[other].name.clone(), json!(self.records[index][other]))
            });
            json!({
                "rank": rank,
                "player": it.name,
                "unbeaten": it.is_unbeaten,
                "score": total.score(),
                "won": total.won,
                "drawn": total.drawn,
                "lost": total.lost,
                "forfeits": total.forfeits,
                "errors": it.errors,
                "lut4": it.lut4,
                "clocks": it.clocks,
                "depth": it.depth,
                "problem": it.problem,
                "against": against.collect::<serde_json::Map<_, _>>(),
            })
        });
        json!({
            "standings": standings.collect_vec(),
            "clocks": self.clocks,
            "games": (0..self.games.len()).map(|at| self.game_json(at)).collect_vec(),
        })
    }

    pub(super) fn game_json(&self, index: usize) -> Value {
        let game = &self.games[index];
        let numbers = |moves: &[Square]| moves.iter().map(|it| it.number()).collect_vec();
        let [x, o] = game.players.map(|player| &self.competitors[player].name);
        let is_forfeit = matches!(game.ending, GameResult::Forfeited(..));
        json!({
            "number": index + 1,
            "x": x,
            "o": o,
            "opening": numbers(&game.moves[..game.opening]),
            "moves": numbers(&game.moves),
            "result": game.winner().map_or("draw", Side::word),
            "forfeit": is_forfeit.then(|| self.outcome(game)),
        })
    }
}

/// Rows of cells, each column as wide as it needs. The second, of names, is set to the left.
fn columns(rows: Vec<Vec<String>>) -> String {
    let width = |at: usize| rows.iter().map(|row| row[at].width()).max().unwrap_or(0);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(at, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if at == 1 { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        });
        cells.format("  ").to_string()
    };
    rows.iter().map(line).join("\n")
}
