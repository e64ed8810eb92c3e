//! The command line as a new user meets it: its help, its answers to mistakes, and its next steps.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::sandbox::Sandbox;

const MACHINES: [&str; 5] = ["hall", "arena", "console", "ovid", "dice"];

/// Each option in the help of `command`, with its description.
fn options(sandbox: &Sandbox, command: &str) -> Vec<(String, String)> {
    let help = sandbox.oxogen(&format!("{command} -h")).exits(0).stdout;
    let entries = help.split("\n      --").skip(1);
    let entries = entries.filter_map(|it| it.split("\n\n").next()?.split("\n  -").next());
    let entry = |text: &str| {
        let mut words = text.split_whitespace();
        (format!("--{}", words.next().unwrap()), words.join(" "))
    };
    entries.map(entry).collect()
}

/// The default that a description gives: `[default: A; for dice, B]`.
fn default<'a>(description: &'a str, machine: &str) -> Option<&'a str> {
    let note = description.split_once("[default: ")?.1.split(']').next()?;
    let own = note.split_once(&format!("; for {machine}, ")).map_or(note, |it| it.1);
    own.split([';', ',']).next()
}

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let listed = |command: &str| {
        let help = sandbox.oxogen(&format!("{command} -h")).exits(0).stdout;
        let rows = help.split_once("Commands:\n").unwrap().1.split("\n\n").next().unwrap().lines();
        let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
        let names = names.filter(|name| !["", "help", "export"].contains(name));
        names.map(|name| format!("{command} {name}")).collect_vec()
    };
    [listed(""), listed("export")].concat()
}

#[test]
fn a_machines_help_shows_just_the_options_that_it_takes_and_their_defaults_can_be_typed() {
    let sandbox = Sandbox::new();
    let all = ["hall", "arena"].map(|it| options(&sandbox, &format!("generate {it}"))).concat();
    let general = options(&sandbox, "generate");
    let all = all.iter().filter(|it| !general.contains(it) && it.0 != "--beatable").unique();
    assert_eq!(all.clone().count(), 9);
    for machine in MACHINES {
        let shown = options(&sandbox, &format!("generate {machine}"));
        let mut defaults = String::new();
        for option @ (flag, description) in all.clone() {
            let value = default(description, machine);
            if shown.contains(option) {
                defaults.extend(value.map(|value| format!(" {flag} {value}")));
            } else {
                let value = value.unwrap_or(if description.starts_with('<') { "size" } else { "" });
                let refused = sandbox.oxogen(&format!("generate {machine} {flag} {value}"));
                refused.exits(2).complains(&format!("{flag} means nothing to `{machine}`"));
            }
        }
        let made = ["", &defaults].map(|options| {
            sandbox.oxogen(&format!("generate {machine} {options} --out {machine}")).exits(0);
            ["v", "pcf"].map(|ending| sandbox.read(&format!("{machine}/{machine}.{ending}")))
        });
        assert!(made[0] == made[1], "{machine}{defaults}");
    }
}

#[test]
fn no_help_is_filled_with_circuit_options_and_each_default_is_a_value() {
    let sandbox = Sandbox::new();
    for command in commands(&sandbox) {
        for (flag, description) in options(&sandbox, &command) {
            assert!(!["--leds", "--x", "--easy"].contains(&&*flag), "{command} {flag}");
            let Some(value) = default(&description, "hall") else { continue };
            let is_word = !value.contains(' ') && !["all", "none"].contains(&value);
            assert!(is_word, "{command} {flag} {description}");
            sandbox.oxogen(&format!("{command} {flag} {value} -h")).exits(0);
        }
    }
    let help = |line: &str| sandbox.oxogen(line).exits(0).stdout;
    assert!(
        help("export rom --help").contains("--player") && !help("export rom -h").contains("--leds")
    );
    assert!(help("build --help").contains("\n  dice         --inputs --self-test\n"));
    assert!(!help("play hall --help").contains("--self-test"));
    let part = help("export pcb win --help");
    assert!(!part.contains("    --scan") && !part.contains("    --board"), "{part}");
}

/// An option that a circuit does not take is refused once the command has accepted the circuit.
#[test]
fn a_commands_help_knows_just_the_circuits_that_it_takes() {
    const ROWS: &str = "Options of each circuit";
    let sandbox = Sandbox::new();
    let parts = ["win", "player", "ovid-player", "dice-player", "latch-adjudicator"];
    let help = |line: &str| sandbox.oxogen(&format!("{line} -h")).exits(0).stdout;
    let with_rows = commands(&sandbox).into_iter().filter(|it| help(it).contains(ROWS));
    let with_rows = with_rows.filter(|it| it.trim() != "sim").collect_vec();
    assert_eq!(with_rows.len(), 14);
    let offered = sandbox.oxogen("export rom").stderr;
    let offered = offered.split([' ', ',', '\n']).collect_vec();
    for circuit in MACHINES.into_iter().chain(parts) {
        for command in &with_rows {
            let capture = if command.contains("compare") { "it.csv" } else { "" };
            let idle = if circuit == "arena" { "--easy hal" } else { "--x host" };
            let ran = sandbox.oxogen(&format!("{command} {circuit} {capture} {idle}")).exits(2);
            let is_offered = !help(&format!("{command} {circuit}")).contains(ROWS);
            let is_taken = ran.stderr.contains("means nothing to");
            assert_eq!(is_offered, is_taken, "{command} {circuit}: {}", ran.stderr);
        }
        let code = if offered.contains(&circuit) { 0 } else { 2 };
        sandbox.oxogen(&format!("export rom {circuit}")).exits(code);
    }
}

#[test]
fn a_plausible_mistake_is_understood_or_gets_the_right_thing_to_type() {
    let sandbox = Sandbox::new();
    sandbox.oxogen("export rules novice --out -").exits(0).says("rule any");
    sandbox.oxogen("judge --player novice --require unbeaten").exits(1).complains("novice is not");
    for (line, answer) in [
        ("play --board icestick", "--board, which is for commands such as `list`, `generate`"),
        ("generate --bord icestick", "did you mean --board?"),
        ("export verilog win --output win.v", "did you mean --out?"),
        ("export verilog win win.v", "did you mean --out win.v?"),
        ("build hall icestick", "did you mean --board icestick?"),
        ("play hall novice", "did you mean --player novice?"),
        ("play novice", "add --player novice"),
        ("export rom novice", "add --player novice"),
        ("build icestick", "add --board icestick"),
        ("generate --board upduino", "did you mean `upduino-v3`?"),
        ("generate --leds multiplexed", "is for the arena"),
        ("export rules hall", "Choose from: hal, novice"),
        ("tournament --player hal", "For example: oxogen tournament hal novice"),
        ("compare win", "needs <CAPTURE>"),
        ("export ttl stack", "`oxogen export pcb stack`"),
        ("pcb hall", "`oxogen export pcb`"),
        ("export hall", "the format comes first"),
        ("hall", "the command comes first"),
        ("simulate", "did you mean `sim`?"),
        ("export rom", "Choose from: player, ovid-player, dice-player"),
        ("sim sim/hall-first-game.scn", "type `oxogen sim hall-first-game`"),
        ("generate --board go-board", "error: board `go-board`: too few pins"),
        ("generate arena --x advised", "error: board `icebreaker`: a press"),
    ] {
        let said = sandbox.oxogen(line).exits(2).complains(answer).stderr;
        assert_eq!(
            said.contains("did you mean"),
            answer.contains("did you mean") || line.ends_with("rules hall"),
            "{said}"
        );
        assert!(said.lines().count() <= 6, "{said}");
    }
}

#[test]
fn generate_ends_with_a_command_that_flashes_what_it_wrote() {
    let sandbox = Sandbox::new();
    sandbox.oxogen("generate hall").exits(0);
    for (options, folder) in [
        ("hall --pin x0=2,x1=4 --player novice --seed 7 --out 'my guide'", "my guide"),
        ("hall --self-test", "build/hall-icebreaker/self-test"),
        ("console --board icestick", "build/console-icestick"),
    ] {
        let said = sandbox.shell(&format!("oxogen generate {options}")).exits(0).stdout;
        let [_, next, then] = said.lines().collect_array().unwrap();
        assert!(next.starts_with(&format!("Next: read {folder}/wiring.md")), "{said}");
        let flash = then.split_once(": ").unwrap().1;
        assert_eq!(flash.contains("--player novice --seed 7"), folder == "my guide");
        let ran = sandbox.shell(&format!("{flash} --dry-run")).exits(0);
        assert_eq!(
            ran.stdout
                .split_once("Unless ")
                .unwrap()
                .1
                .rsplit_once(".bin is")
                .unwrap()
                .0
                .rsplit_once('/')
                .unwrap()
                .0,
            folder
        );
    }
}

#[test]
fn every_example_is_listed_and_written_with_no_source_and_a_scenario_runs_by_its_name() {
    let (sandbox, root) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let listed = sandbox.oxogen("list examples --json").exits(0).json()["examples"].clone();
    let listed = listed.as_array().unwrap();
    let files = ["sim", "examples"].map(|folder| fs::read_dir(root.join(folder)).unwrap().count());
    assert_eq!(listed.len(), files.iter().sum::<usize>());
    assert!(listed.iter().all(|it| (20..120).contains(&it["summary"].as_str().unwrap().len())));
    for (name, file, source) in [
        ("hall-first-game", "hall-first-game.scn", "sim"),
        ("icestick", "icestick.toml", "boards"),
        ("host_player", "host_player/host_player.ino", "examples/arduino"),
    ] {
        sandbox.oxogen(&format!("export example {name}")).exits(0).says(file);
        let text = fs::read_to_string(root.join(source).join(file)).unwrap();
        assert!(sandbox.read(&format!("build/{file}")).starts_with(&text), "{file}");
    }
    sandbox.oxogen("generate console --board build/icestick.toml").exits(0);
    sandbox.oxogen("sim hall-first-game build/hall-first-game.scn").exits(0).says("2 passed");
    sandbox.oxogen("sim adjudicator").exits(0).says("ok       adjudicator-move-a-clock");
    sandbox.write("hall-first-game", "expect fault on");
    sandbox.oxogen("sim hall-first-game").exits(1);
}

/// Comments may name the source's folders. What a user is shown may not.
#[test]
fn no_message_or_guide_names_a_file_of_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["boards/", "sim/", "players/", "docs/", "examples/", "tuned/", "templates/"];
    let mut open = vec![root.join("src"), root.join("templates"), root.join("sim")];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            let inner = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
            open.extend(inner.filter(|it| !it.ends_with("web") && !it.ends_with("tests.rs")));
            continue;
        }
        let text = fs::read_to_string(&path).unwrap_or_default();
        let is_help =
            |line: &str| path.starts_with(root.join("src/cli")) && line.starts_with("/// ");
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines().map(str::trim);
        for line in lines.filter(|line| !line.starts_with("//") || is_help(line)) {
            let names = |folder| {
                [' ', '"', '`', '>'].iter().any(|it| line.contains(&format!("{it}{folder}")))
            };
            assert!(!folders.iter().any(names), "{}: {line}", path.display());
        }
    }
}

#[test]
fn a_summary_has_plain_words_and_a_next_step_and_the_report_has_the_counts() {
    let sandbox = Sandbox::new();
    for (line, next) in [("export ttl win", "summary.txt"), ("export switches win", "bom.csv")] {
        let said = sandbox.oxogen(&format!("{line} --out out")).exits(0).says("\n    - ").stdout;
        let last = said.lines().last().unwrap();
        assert!(last.starts_with("Next: ") && last.contains(&format!("out/{next}")), "{said}");
        assert!(sandbox.path("out").join(next).exists() && !said.contains("512"), "{said}");
        assert!(sandbox.read("out/report.json").contains("all 512"));
    }
    let said = sandbox.oxogen("verify win").exits(0).says("every three in a row").stdout;
    assert!(!said.contains("512") && !said.contains("proved"), "{said}");
}
