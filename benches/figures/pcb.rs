//! Sizes and times of `export pcb`.

use serde_json::Value;

use crate::figure::{Figures, number, seconds};
use crate::sandbox::{Sandbox, run};

/// Exports a board twice, and gives its report.
fn exported(figures: &mut Figures, args: &str, max_mm: Option<f64>) -> Value {
    let sandbox = Sandbox::new();
    let export = |format: &str, out: &str| {
        seconds(|| sandbox.oxogen(&format!("export {format} {args} --out {out}")).exits(0))
    };
    let mut time = export("pcb", "board");
    let report: Value = serde_json::from_str(&sandbox.read("board/report.json")).unwrap();
    if report.get("ttl").is_some() && !args.starts_with("hall --memory") && !args.contains("--scan")
    {
        // Choosing the chips is a figure of its own.
        time -= export("ttl", "chips");
    }
    figures.plain(args, number(&report["chips"]), "chips");
    for (side, key) in [("  width", "width_mm"), ("  height", "height_mm")] {
        match max_mm {
            Some(most) => figures.at_most(side, number(&report[key]), "mm", most),
            None => figures.plain(side, number(&report[key]), "mm"),
        }
    }
    figures.plain("  joints", number(&report["joints"]), "");
    figures.plain("  vias", number(&report["vias"]), "");
    figures.plain("  longest rail", number(&report["longest_rail_mm"]), "mm");
    figures.at_most("  placed, routed and checked in", time.max(0.0), "s", 30.0);
    export("pcb", "again");
    let changed = run(sandbox.program("diff").args(["-rq", "board", "again"])).stdout;
    figures.at_most("  files that differ on a second run", changed.lines().count() as f64, "", 0.0);
    report
}

fn stack(figures: &mut Figures) {
    let sandbox = Sandbox::new();
    let time = seconds(|| sandbox.oxogen("export pcb stack --out stack").exits(0));
    figures.at_most("stack: placed, routed and checked in", time, "s", 30.0);
    let report: Value = serde_json::from_str(&sandbox.read("stack/report.json")).unwrap();
    for board in report["boards"].as_array().unwrap() {
        let side = number(&board["width_mm"]).max(number(&board["height_mm"]));
        figures.at_most(&format!("  {}", board["circuit"].as_str().unwrap()), side, "mm", 100.0);
        figures.plain("    joints", number(&board["joints"]), "");
    }
}

pub fn measure(figures: &mut Figures) {
    stack(figures);
    for board in ["tinyfpga-bx", "upduino-v3", "icebreaker", "hx8k-breakout"] {
        exported(figures, &format!("hall --board {board}"), Some(160.0));
    }
    for easy in ["", " --easy novice"] {
        let args = format!("hall --board upduino-v3 --sensors digital{easy}");
        let digital = exported(figures, &args, Some(160.0));
        figures.at_most("  joints to solder", number(&digital["joints"]), "", 250.0);
    }
    let small = exported(figures, "sequencer --parts 00,74 --effort 1", Some(100.0));
    figures.at_least("  chips on it", number(&small["chips"]), "chips", 15.0);
    for args in [
        "hall --board upduino-v3 --sensors toggles",
        "hall --memory",
        "arena --board upduino-v3",
        "arena --board hx8k-breakout --o human",
        "dice --board tinyfpga-bx",
    ] {
        exported(figures, args, Some(160.0));
    }
    // Their chips do not fit in that size.
    for args in ["hall --scan --sensors digital", "hall --player compact --family 74HC"] {
        exported(figures, args, None);
    }
}
