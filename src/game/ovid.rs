//! Ovid's game: its rules, its solution and what each player promises.
//!
//! Each side places three counters, the very first not in the centre. Then a move slides one
//! counter to a vacant square beside it, never diagonally. Three in a row wins.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;

use super::{Marks, Square, draw};

const COUNTERS: u32 = 3;

/// A board as the side to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub mine: Marks,
    pub theirs: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move {
    /// `None` for a new counter.
    pub lift: Option<Square>,
    pub drop: Square,
}

/// The result of best play for the side to move, with the plies to the end. Better is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value {
    Loss(u8),
    Draw,
    Win(Reverse<u8>),
}

impl Value {
    /// What it is worth to move into a position of this value.
    fn one_ply_earlier(self) -> Self {
        match self {
            Self::Loss(plies) => Self::Win(Reverse(plies + 1)),
            Self::Draw => Self::Draw,
            Self::Win(Reverse(plies)) => Self::Loss(plies + 1),
        }
    }
}

static SOLVED: LazyLock<BTreeMap<Position, Value>> = LazyLock::new(solve);

/// Slides go round in circles, so there is no tree to search. Instead every position starts as a
/// draw, and each round looks one ply further ahead, until that changes nothing.
fn solve() -> BTreeMap<Position, Value> {
    let mut positions = indexmap::IndexSet::from([Position::default()]);
    let mut successors: Vec<Vec<usize>> = Vec::new();
    while let Some(&position) = positions.get_index(successors.len()) {
        let after = position.moves().into_iter().map(|choice| position.play(choice));
        successors.push(after.map(|next| positions.insert_full(next).0).collect());
    }
    let mut values = vec![Value::Draw; positions.len()];
    loop {
        let best = |next: &Vec<usize>| next.iter().map(|at| values[*at].one_ply_earlier()).max();
        let deeper = successors.iter().map(|next| best(next).unwrap_or(Value::Loss(0))).collect();
        if values == deeper {
            return positions.into_iter().zip(values).collect();
        }
        values = deeper;
    }
}

fn are_neighbours(a: Square, b: Square) -> bool {
    let (a, b) = (a.index(), b.index());
    (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3) == 1
}

impl Move {
    /// The move that the ports `lift` and `drop` spell, if they spell one.
    pub(crate) fn from_marks(lift: Marks, drop: Marks) -> Option<Self> {
        (lift.count() <= 1).then_some(Self { lift: lift.only(), drop: drop.only()? })
    }

    /// The value of the port `lift`.
    pub(crate) fn lifted(self) -> Marks {
        self.lift.into_iter().collect()
    }

    /// The mover's counters afterwards.
    pub(crate) fn applied_to(self, counters: Marks) -> Marks {
        (counters & !self.lifted()).with(self.drop)
    }
}

/// `5` for a new counter, `2-5` for a slide.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lift {
            Some(lift) => write!(f, "{lift}-{}", self.drop),
            None => self.drop.fmt(f),
        }
    }
}

impl Position {
    /// The 3,861 positions that play reaches.
    pub(crate) fn reachable() -> impl Iterator<Item = Self> {
        SOLVED.keys().copied()
    }

    /// The 3,593 positions in which a player must move.
    pub(crate) fn unfinished() -> impl Iterator<Item = Self> {
        Self::reachable().filter(|position| !position.is_over())
    }

    /// The side that has just moved has won.
    pub(crate) fn is_over(self) -> bool {
        self.theirs.has_line()
    }

    pub(crate) fn is_sliding(self) -> bool {
        self.mine.count() == COUNTERS
    }

    pub(crate) fn vacant(self) -> Marks {
        !(self.mine | self.theirs)
    }

    /// The legal moves.
    pub(crate) fn moves(self) -> Vec<Move> {
        if self.is_over() {
            Vec::new()
        } else if self.is_sliding() {
            (self.mine.squares().cartesian_product(self.vacant().squares()))
                .filter(|(lift, drop)| are_neighbours(*lift, *drop))
                .map(|(lift, drop)| Move { lift: Some(lift), drop })
                .collect()
        } else {
            (self.vacant().squares())
                .filter(|drop| self != Self::default() || *drop != Square::CENTRE)
                .map(|drop| Move { lift: None, drop })
                .collect()
        }
    }

    /// The position after a move, as the other side sees it.
    pub(crate) fn play(self, choice: Move) -> Self {
        Self { mine: self.theirs, theirs: choice.applied_to(self.mine) }
    }

    /// The value of a position that play reaches.
    pub(crate) fn value(self) -> Option<Value> {
        SOLVED.get(&self).copied()
    }

    fn wins(self) -> Vec<Move> {
        self.moves().into_iter().filter(|choice| self.play(*choice).is_over()).collect()
    }

    fn perfect_moves(self) -> Vec<Move> {
        let worth = |choice: &Move| self.play(*choice).value().map(Value::one_ply_earlier);
        self.moves().into_iter().max_set_by_key(worth)
    }

    fn novice_moves(self) -> Vec<Move> {
        let if_i_pass = Self { mine: self.theirs, theirs: self.mine };
        let threatened = if_i_pass.wins().into_iter().map(|threat| threat.drop).collect();
        let onto = |squares: Marks| {
            self.moves().into_iter().filter(|choice| squares.contains(choice.drop)).collect_vec()
        };
        [self.wins(), onto(threatened), onto(Square::CENTRE.into()), self.moves()]
            .into_iter()
            .find(|moves| !moves.is_empty())
            .unwrap_or_default()
    }
}

/// The board in three lines, with the side to move as O.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&draw(self.theirs, self.mine))
    }
}

/// What a player promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skill {
    /// Wins by the shortest way; else keeps the draw; else loses by the longest way.
    Perfect,
    /// Charles Platt's four rules: win, block, take the centre, else any move.
    Novice,
}

impl Skill {
    /// The moves that keep the promise in an unfinished position.
    pub(crate) fn moves(self, position: Position) -> Vec<Move> {
        match self {
            Self::Perfect => position.perfect_moves(),
            Self::Novice => position.novice_moves(),
        }
    }

    /// The promise, to finish "the player ...".
    pub(crate) fn promise(self) -> &'static str {
        match self {
            Self::Perfect => "plays perfectly (by the shortest way to any win)",
            Self::Novice => "keeps the novice's four rules",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position(mine: &[u64], theirs: &[u64]) -> Position {
        let marks = |numbers: &[u64]| numbers.iter().filter_map(|n| Square::new(*n)).collect();
        Position { mine: marks(mine), theirs: marks(theirs) }
    }

    #[test]
    fn the_longest_forced_win_is_nine_plies_and_nobody_is_left_without_a_move() {
        let values = Position::unfinished().filter_map(Position::value);
        let slowest_win = values.filter(|value| *value > Value::Draw).min();
        assert_eq!(slowest_win, Some(Value::Win(Reverse(9))));
        assert!(Position::unfinished().all(|position| !position.moves().is_empty()));
    }

    #[test]
    fn a_corner_opening_draws_an_edge_loses_and_the_centre_is_banned() {
        assert_eq!(position(&[], &[1]).value(), Some(Value::Draw));
        assert!(position(&[], &[2]).value() > Some(Value::Draw));
        assert_eq!(position(&[], &[5]).value(), None);
        assert_eq!(Skill::Perfect.moves(Position::default()).iter().join(" "), "1 3 7 9");
    }

    #[test]
    fn the_novice_wins_then_blocks_then_takes_the_centre() {
        let moves = |mine, theirs| Skill::Novice.moves(position(mine, theirs)).iter().join(" ");
        assert_eq!(moves(&[1, 2], &[7, 8]), "3");
        assert_eq!(moves(&[1], &[7, 8]), "9");
        assert_eq!(moves(&[2, 4, 9], &[1, 3, 8]), "2-5 4-5");
        assert_eq!(moves(&[], &[]), "1 2 3 4 6 7 8 9");
        // Two in a row are a threat only if the third counter can slide in.
        assert_eq!(moves(&[2, 3, 6], &[1, 7, 9]), "2-5 6-5");
        assert_eq!(moves(&[2, 6, 8], &[1, 5, 7]), "2-3 6-3 6-9 8-9", "no counter reaches 4");
        assert_eq!(moves(&[1, 6, 8], &[2, 5, 7]), "6-3");
    }
}
