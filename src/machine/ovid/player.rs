//! `ovid-player`: the players of Ovid's game, and checking that they keep their promises.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::circuit::OvidPlayer;
use super::slides;
use crate::game::ovid::{Move, Position, Skill};
use crate::game::{Marks, draw};
use crate::logic::device::{Design, Device};
use crate::logic::netlist::{Netlist, Stepper};
use crate::logic::verify::{Contract, Finding};
use crate::machine::entry::{Entry, Make};
use crate::machine::interface::Circuit;
use crate::machine::options::{Flag, Options};
use crate::support::{fail_check, grouped, names};

#[derive(Clone, Copy)]
pub(super) struct Opponent {
    pub name: &'static str,
    pub summary: &'static str,
    pub(super) skill: Skill,
}

/// The first is the default.
pub(super) const PLAYERS: [Opponent; 2] = [
    Opponent {
        name: "perfect",
        summary: "Never loses a game that it could save, and wins by the shortest way",
        skill: Skill::Perfect,
    },
    Opponent {
        name: "novice",
        summary: "Wins, blocks, takes the centre, else any move",
        skill: Skill::Novice,
    },
];

impl Opponent {
    /// The player that `--player` names, or the default.
    pub(super) fn chosen(options: &Options) -> Result<Self> {
        let name = options.player.as_deref().unwrap_or(PLAYERS[0].name);
        names::find("Ovid player", name, PLAYERS.map(|player| (player.name, player)))
    }

    /// The move that these squares spell, if it keeps the player's promise.
    pub(super) fn approve(self, position: Position, lift: Marks, drop: Marks) -> Result<Move> {
        let right = self.skill.moves(position);
        match Move::from_marks(lift, drop).filter(|choice| right.contains(choice)) {
            Some(choice) => Ok(choice),
            None => fail_check!(
                "{}, as O, lifts from {lift} and drops on {drop} here, and must play one of: {}\n{position}",
                self.name,
                right.iter().join(", "),
            ),
        }
    }

    /// The move of a device with the player's ports, once it has been approved.
    fn ask(self, device: &mut dyn Device, position: Position) -> Result<Move> {
        device.write(device.port("mine")?, position.mine.bits());
        device.write(device.port("theirs")?, position.theirs.bits());
        let [lift, drop] = [device.port("lift")?, device.port("drop")?]
            .map(|port| Marks::from_bits(device.read(port)));
        self.approve(position, lift, drop)
    }

    fn check_device(self, device: &mut dyn Device) -> Result<Finding> {
        let positions = Position::unfinished().collect_vec();
        positions.iter().try_for_each(|position| self.ask(device, *position).map(drop))?;
        let (promise, count) = (self.skill.promise(), positions.len());
        let claim = format!("the player {promise} in all {} unfinished positions", grouped(count));
        Ok(Finding::new(count, claim).in_short(format!("in every position, the player {promise}")))
    }
}

pub(crate) const PLAYER: Entry = Entry {
    name: "ovid-player",
    summary: "Chooses a move in Ovid's game, with no clock and no memory",
    takes: &[Flag::Player],
    simulation_hz: 1000,
    playable: None,
    make: Make::Part(|request| Ok(Arc::new(Opponent::chosen(request.options)?))),
};

impl Circuit for Opponent {
    fn design(&self) -> Result<Design> {
        Ok(Design::new(PLAYER.name, OvidPlayer::new(self.skill)))
    }

    fn verify(&self) -> Result<Vec<Finding>> {
        Ok(vec![self.check_device(&mut self.design()?)?])
    }

    fn check(&self, logic: &Netlist) -> Result<Vec<Finding>> {
        Ok(vec![self.check_device(&mut Stepper::new(logic))?])
    }

    fn contract(&self) -> Result<Contract> {
        let positions = Position::unfinished().map(|at| [at.mine.bits(), at.theirs.bits()]);
        Ok(Contract::new(self.design()?)?
            .only(["mine", "theirs"], positions)
            .drawn(|port| draw(Marks::from_bits(port("theirs")), Marks::from_bits(port("mine")))))
    }

    fn rom(&self) -> Result<Option<Vec<u8>>> {
        let mut design = self.design()?;
        let table = slides::write(|position| self.ask(&mut design, position))?;
        for position in Position::unfinished().filter(|position| position.is_sliding()) {
            let (lift, drop) = slides::read(&table, position);
            self.approve(position, lift, drop)?;
        }
        Ok(Some(table))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::CheckFailed;

    #[test]
    fn neither_player_keeps_the_others_promise() {
        let [perfect, novice] = PLAYERS;
        for (built, promised) in [(perfect, novice), (novice, perfect)] {
            let mut design = Design::new("ovid-player", OvidPlayer::new(built.skill));
            assert_eq!(built.check_device(&mut design).unwrap().cases, Some(3593));
            assert!(promised.check_device(&mut design).unwrap_err().is::<CheckFailed>());
        }
    }
}
