//! Ovid's game from the command line.

use crate::sandbox::{Sandbox, run};

#[test]
fn both_players_are_listed_verified_and_exported() {
    let sandbox = Sandbox::new();
    let players = sandbox.oxogen("list --json").exits(0).json()["ovid-players"].clone();
    assert_eq!([&players[0]["name"], &players[1]["name"]], ["perfect", "novice"]);
    sandbox
        .oxogen("verify ovid-player --json")
        .exits(0)
        .says("shortest way to any win) in all 3,593");
    sandbox
        .oxogen("verify ovid-player --player NOVICE --json")
        .exits(0)
        .says("four rules in all 3,593");
    sandbox.oxogen("verify ovid-player --player hal").exits(2).complains("perfect, novice");

    sandbox.oxogen("export vectors ovid-player --out moves.csv").exits(0);
    assert_eq!(sandbox.read("moves.csv").lines().count(), 1 + 3593);
    sandbox.oxogen("export rom ovid-player --player novice --out slides.bin").exits(0);
    assert!(sandbox.path("slides.bin").metadata().unwrap().len() <= 420);
}

#[test]
fn the_machine_is_verified_with_no_outside_tool() {
    let line = "verify ovid --player novice --leds direct --inputs active-low";
    let ran = run(Sandbox::new().command(line).env("PATH", "")).exits(0);
    ran.says("accepts every legal move").says("whole games");
}

#[test]
fn one_wiring_plays_both_games() {
    let sandbox = Sandbox::new();
    for board in ["icebreaker", "tinyfpga-bx"] {
        let [hall, ovid] = ["hall", "ovid"].map(|machine| {
            sandbox.oxogen(&format!("generate {machine} --board {board} --out out")).exits(0);
            sandbox.read(&format!("out/{machine}.pcf"))
        });
        assert_eq!(hall, ovid);
    }
}
