//! Chip counts of `export ttl`.

use serde_json::Value;

use crate::figure::{Figures, number};
use crate::sandbox::{Sandbox, run};

fn exported(args: &str) -> Value {
    Sandbox::new().oxogen(&format!("export ttl {args} --json")).exits(0).json()
}

/// Typically, and at most.
fn answer_ns(report: &Value) -> [f64; 2] {
    ["typical", "most"].map(|it| number(&report["answer_ns"][it]))
}

pub fn measure(figures: &mut Figures) {
    for family in ["74HC", "74HCT", "74LS"] {
        for (circuit, target) in [("win", 4.0), ("sequencer", 5.0)] {
            let report = exported(&format!("{circuit} --family {family}"));
            figures.at_most(
                &format!("{circuit} in {family}"),
                number(&report["chips"]),
                "chips",
                target,
            );
            details(figures, &report, 0.0);
        }
    }
    // The published board has 15 chips, and answers in under 200 ns.
    for (args, chips, ns) in
        [("hall --memory", 4.0, 169.0), ("hall --player rom --no-fault --standalone", 8.0, 199.0)]
    {
        let report = exported(&format!("{args} --family 74HCT"));
        figures.at_most(&format!("{args} in 74HCT"), number(&report["chips"]), "chips", chips);
        let typical = number(&report["slowest_path"]["typical_ns"]);
        figures.at_most("  slowest path, typical", typical, "ns", ns);
    }
    for (args, chips, unit, ns_each, target) in
        [("hall --scan", 32.0, "ms", 1e6, 20.0), ("latch-adjudicator", 34.0, "µs", 1e3, 2.0)]
    {
        let report = exported(args);
        let [typical, most] = answer_ns(&report).map(|ns| ns / ns_each);
        figures.at_most(args, number(&report["chips"]), "chips", chips);
        figures.at_most("  its answer, typical", typical, unit, target);
        figures.plain("  at most", most, unit);
    }
    let nands = exported("latch-adjudicator --parts 00");
    let [typical, most] = answer_ns(&nands).map(|ns| ns / 1e3);
    figures.plain("latch-adjudicator --parts 00", number(&nands["chips"]), "chips");
    figures.plain("  its answer, typical", typical, "µs");
    figures.plain("  at most", most, "µs");
    let list = Sandbox::new().oxogen("list --json").exits(0).json();
    for entry in ["circuits", "machines"].iter().flat_map(|kind| list[kind].as_array().unwrap()) {
        let (name, sandbox) = (entry["name"].as_str().unwrap(), Sandbox::new());
        let mut timed = sandbox.program("/usr/bin/time");
        timed.args(["-f", "%U %S", env!("CARGO_BIN_EXE_oxogen"), "export", "ttl", name]);
        let times = run(&mut timed).exits(0).stderr;
        let seconds = times.split_whitespace().rev().take(2).map(|it| it.parse::<f64>().unwrap());
        figures.at_most(&format!("export ttl {name}"), seconds.sum(), "CPU s", 3.0);
    }
    let report = exported("adjudicator");
    figures.at_most("adjudicator", number(&report["chips"]), "chips", 45.0);
    details(figures, &report, 0.0);
    for args in [
        "win --parts 00",
        "hall --player rom",
        "player",
        "player --player novice",
        "hall --player compact",
        "dice-player",
    ] {
        let report = exported(args);
        let apart = report["fault_chips"].as_array().map_or(0, Vec::len) as f64;
        figures.plain(args, number(&report["chips"]) - apart, "chips");
        details(figures, &report, apart);
    }
}

fn details(figures: &mut Figures, report: &Value, apart: f64) {
    if apart > 0.0 {
        figures.plain("  and to detect impossible boards", apart, "chips");
    }
    figures.plain("  slowest path, typical", number(&report["slowest_path"]["typical_ns"]), "ns");
}
