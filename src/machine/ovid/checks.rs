//! The Ovid machine against its oracle, on the built-in simulator or as a recovered netlist.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use itertools::iproduct;

use super::oracle::{Counters, State};
use super::player::Opponent;
use super::rig::Onlooker;
use crate::game::Marks;
use crate::game::ovid::{Move, Position, Skill};
use crate::logic::device::Device;
use crate::logic::verify::{self, Finding};
use crate::machine::hall_board::rig::Rig;
use crate::machine::hall_board::{Selected, Sensors, Settings};
use crate::support::{fail_check, grouped};

/// The outputs over two turns of the LEDs.
#[derive(Clone, Copy, Default)]
struct Glimpse {
    lit: Marks,
    beep: bool,
    fault: bool,
}

pub(super) struct Testbench {
    rig: Rig,
    onlooker: Onlooker,
    player: Opponent,
}

/// The sensors with `board` on the table. The spare well names the starter of a new game, and
/// later holds one thing or another, which must not matter.
fn sensors(state: State, board: Counters) -> Sensors {
    let spare = match state.board == Counters::default() {
        true => u64::from(state.machine_to_move),
        false => (board.x.bits() + board.o.bits()) % 3,
    };
    Sensors { x: board.x, o: board.o, spare_x: spare == 1, spare_o: spare == 2 }
}

impl Testbench {
    pub(super) fn new(
        settings: &Settings,
        player: Opponent,
        device: &mut dyn Device,
    ) -> Result<Self> {
        Ok(Self {
            rig: Rig::new(device, settings)?,
            onlooker: Onlooker::new(device, settings)?,
            player,
        })
    }

    fn show(&self, device: &mut dyn Device, sensors: Sensors) -> Result<Glimpse> {
        self.rig.set(device, sensors);
        device.run(self.onlooker.reaction - self.onlooker.stride());
        let mut glimpse = Glimpse::default();
        for _ in 0..2 {
            device.run(self.onlooker.stride());
            let shown = self.rig.shown(device);
            glimpse.fault = shown.fault;
            match shown.selected {
                Selected::Dark => {}
                Selected::Lit(square) => glimpse.lit = glimpse.lit.with(square),
                Selected::Beep => glimpse.beep = true,
                Selected::Garbled(_) => fail_check!("the machine shows {shown} here:\n{sensors}"),
            }
        }
        Ok(glimpse)
    }

    /// Makes the move from `from` to `to`, and gives `to` with the machine's reply.
    fn enter(&self, device: &mut dyn Device, from: State, mut to: State) -> Result<State> {
        let glimpse = self.show(device, sensors(from, to.board))?;
        if glimpse.fault {
            fail_check!("`fault` lights on the way from\n{from}\nto\n{to}");
        }
        if to.awaits_machine() {
            let (lift, drop) = (glimpse.lit & to.board.o, glimpse.lit & !to.board.o);
            to.asked = Some(self.player.approve(to.position(), lift, drop)?);
        }
        expect(glimpse, to, to.board).map(|()| to)
    }

    fn new_game(&self, device: &mut dyn Device, machine_starts: bool) -> Result<State> {
        let state = State::new_game(machine_starts);
        self.enter(device, state, state)
    }

    /// Shows a board that must not be accepted.
    fn stray(&self, device: &mut dyn Device, state: State, board: Counters) -> Result<()> {
        expect(self.show(device, sensors(state, board))?, state, board)
    }

    /// Every state that play reaches, with every slip of the hand in each.
    pub(super) fn walk<D: Device + Clone + Sync>(&self, mut device: D) -> Result<Vec<Finding>> {
        let slips = AtomicUsize::new(0);
        let start = self.new_game(&mut device, false)?;
        let walked = verify::explore_states((start, device), |state, device, _| {
            let (mut device, sequels) = (device.clone(), state.sequels());
            for board in state.board.slips() {
                if sequels.iter().all(|sequel| sequel.board != board) {
                    self.stray(&mut device, state, board)?;
                    self.stray(&mut device, state, state.board)?;
                    slips.fetch_add(1, Ordering::Relaxed);
                }
            }
            let moves = sequels.into_iter().map(|sequel| (state, sequel));
            let clearings = [false, true].map(State::new_game).map(|new| (new, new));
            let step = |(from, to)| {
                let mut device = device.clone();
                Ok((self.enter(&mut device, from, to)?, device))
            };
            moves.chain(clearings).map(step).collect()
        })?;
        let (states, slips) = (walked.states.len(), slips.into_inner());
        let replies = walked.states.iter().filter(|state| state.asked.is_some()).count();
        Ok(vec![
            Finding::new(
                states,
                format!(
                    "in all {} positions that play reaches, from either starter, every legal move is accepted and clearing the board starts a new game; the machine {} in the {} that are its own",
                    grouped(states),
                    self.player.skill.promise(),
                    grouped(replies),
                ),
            ).in_short(format!("it accepts every legal move, and in every game it {}", self.player.skill.promise())),
            Finding::new(
                slips,
                format!(
                    "all {} ways to add, misplace, turn over or lift one counter in them are refused, and all but the lifts light `fault` until the board is put right",
                    grouped(slips),
                ),
            ).in_short("it refuses a counter that is added, misplaced, turned over or lifted against the rules"),
        ])
    }

    /// Games one after another, against a weak human and a perfect one.
    pub(super) fn games(&self, device: &mut dyn Device) -> Result<Finding> {
        let (mut games, mut moves) = (0, 0);
        for (machine_starts, skilled) in iproduct!([false, true], [false, true]) {
            moves += self.game(device, machine_starts, skilled)?.len() - 1;
            games += 1;
        }
        let both = Sensors { spare_x: true, spare_o: true, ..Sensors::default() };
        if !self.show(device, both)?.fault {
            fail_check!("`fault` is off with both lines of the spare well active");
        }
        let claim = format!(
            "{games} whole games of {moves} moves, with chattering sensors and wrong moves mended, blink the square to lift from and light the square to drop on"
        );
        Ok(Finding::new(games, claim)
            .in_short("whole games show the right lights, even with chattering sensors"))
    }

    /// Plays to the end, or until it is plainly a draw. Gives the sensors after each move.
    pub(super) fn game(
        &self,
        device: &mut dyn Device,
        machine_starts: bool,
        skilled: bool,
    ) -> Result<Vec<Sensors>> {
        const MAX_PLIES: usize = 16;
        let mut state = self.new_game(device, machine_starts)?;
        let mut record = vec![sensors(state, state.board)];
        while !state.position().is_over() && record.len() <= MAX_PLIES {
            self.check_lights(device, state)?;
            self.chatter(device, state, record.len())?;
            let choice = state.asked.unwrap_or_else(|| human(state.position(), skilled));
            let (next, sequels) = (state.play(choice), state.sequels());
            let Counters { x, o } = state.board;
            let in_hand = Counters { x: x & !choice.lifted(), o: o & !choice.lifted() };
            self.stray(device, state, in_hand)?;
            let is_wrong = |board: &Counters| {
                !board.is_part_of(state.board) && sequels.iter().all(|next| next.board != *board)
            };
            if let Some(wrong) = state.board.slips().into_iter().rfind(is_wrong) {
                self.stray(device, state, wrong)?;
                let still = self.show(device, sensors(state, in_hand))?.fault;
                if still != (in_hand != state.board) {
                    fail_check!(
                        "`fault` does not last just until this board is put right:\n{state}"
                    );
                }
            }
            record.push(sensors(state, next.board));
            state = self.enter(device, state, next)?;
        }
        self.check_lights(device, state).map(|()| record)
    }

    fn check_lights(&self, device: &mut dyn Device, state: State) -> Result<()> {
        let mut onlooker = self.onlooker.clone();
        onlooker.watch(device, self.onlooker.long_look());
        let (lit, blinking) = onlooker.lights();
        let wanted = state.asked.map(|choice| (choice.drop.into(), choice.lifted()));
        if (lit, blinking) != wanted.unwrap_or_default() {
            fail_check!("the machine lights {lit} and blinks {blinking} here:\n{state}");
        }
        Ok(())
    }

    /// One of the eighteen lines is wrong for most of a third of a second, but never for long.
    fn chatter(&self, device: &mut dyn Device, state: State, ply: usize) -> Result<()> {
        let right = sensors(state, state.board);
        let wrong = Sensors::from_pattern(right.pattern() ^ 1 << (ply * 7 % 18));
        for _ in 0..5 {
            for (sensors, clocks) in
                [(wrong, self.onlooker.reaction / 2), (right, self.onlooker.stride())]
            {
                self.rig.set(device, sensors);
                device.run(clocks);
                if self.rig.shown(device).fault {
                    fail_check!(
                        "a sensor that chatters between these lights `fault`:\n{right}\n\n{wrong}"
                    );
                }
            }
        }
        Ok(())
    }
}

/// A perfect move, or the one that helps the machine most.
fn human(position: Position, skilled: bool) -> Move {
    let worst = position.moves().into_iter().max_by_key(|choice| position.play(*choice).value());
    let best = Skill::Perfect.moves(position).pop();
    (if skilled { best } else { worst }).expect("an unfinished position has a move")
}

/// Compares the outputs with those of `state` with `board` on the table.
fn expect(glimpse: Glimpse, state: State, board: Counters) -> Result<()> {
    let (lift, drop) =
        state.asked.map(|choice| (choice.lifted(), choice.drop.into())).unwrap_or_default();
    let on_off = |on| if on { "on" } else { "off" };
    let wrong = if glimpse.fault == board.is_part_of(state.board) {
        format!("`fault` is {}", on_off(glimpse.fault))
    } else if glimpse.beep != (state.machine_has_won() && board == state.board) {
        format!("the beeper is {}", on_off(glimpse.beep))
    } else if glimpse.lit & !lift != drop {
        format!("the machine lights {} and must light {drop}", glimpse.lit)
    } else {
        return Ok(());
    };
    fail_check!(
        "{wrong} with this on the board:\n{board}\nThe last accepted position was:\n{state}"
    )
}

#[cfg(test)]
mod tests {
    use crate::machine::Circuit;
    use crate::machine::hall_board::Settings;
    use crate::machine::ovid::{ENTRY, OvidMachine, PLAYERS};
    use crate::support::CheckFailed;

    #[test]
    fn a_machine_with_a_weaker_player_or_no_debouncing_fails() {
        let settings = Settings { clock_hz: ENTRY.simulation_hz, ..Settings::default() };
        let [right, novice] = PLAYERS.map(|player| OvidMachine { settings, player });
        for (built, complaint) in [(novice, "must play one of"), (right.clocked_at(32), "chatters")]
        {
            let mut design = built.design().unwrap();
            let bench = right.testbench(&mut design).unwrap();
            let error = bench.games(&mut design).unwrap_err();
            assert!(error.is::<CheckFailed>() && error.to_string().contains(complaint), "{error}");
        }
    }
}
