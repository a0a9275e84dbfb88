//! Forces shortcuts on random programs of their shapes, and on near misses, against the interpreter.
//!
//! The variables are those of the other random programs, but for `FUZZ_TUNINGS`.

mod bodies;
mod generate;

use std::collections::BTreeMap;

use subproblem::{Call, Options, Program, Strategy};
use subproblem_native::Tuning;

use super::{answer, describe, record_file, write_record};

const DEFAULT_COUNT: u64 = 150;

#[test]
fn forced_shortcuts_agree_with_the_interpreter() {
    let setting = |name| Some(std::env::var(name).ok()?.parse::<u64>().expect(name));
    let first = setting("FUZZ_SEED").unwrap_or(0);
    let count = setting("FUZZ_COUNT").unwrap_or(DEFAULT_COUNT);
    let mut record = record_file("FUZZ_SHORTCUT_RECORD");
    let tuning = Tuning {
        shortcuts: true,
        ..Tuning::default()
    };
    let forced = Options::new()
        .strategy(Strategy::Table)
        .tuning(tuning)
        .memory_limit(8 << 30);
    let (mut taken, mut missed) = (
        BTreeMap::<String, u64>::new(),
        BTreeMap::<String, u64>::new(),
    );
    let mut failures = Vec::new();

    for seed in first..first + count {
        let source = generate::generate(seed);
        let program = Program::new("random.py", &source)
            .unwrap_or_else(|error| panic!("seed {seed}: {}", error.render()));
        let expected = answer(&program, Options::new().strategy(Strategy::Interpret));
        write_record(&mut record, seed, &program, &expected);
        let actual = match program.run(&Call::function("solve"), &forced) {
            Ok(outcome) => {
                for report in &outcome.functions {
                    report
                        .shortcuts
                        .iter()
                        .for_each(|shortcut| *taken.entry(shortcut.name.clone()).or_default() += 1);
                    let reason = report.reason.iter().filter(|_| report.shortcuts.is_empty());
                    // A quoted term would make each reason a kind of its own.
                    reason.for_each(|reason| {
                        *missed
                            .entry(reason.split('`').step_by(2).collect())
                            .or_default() += 1
                    });
                }
                outcome.repr
            }
            Err(error) => error.message().to_owned(),
        };
        if actual != expected.text {
            eprintln!(
                "{}",
                describe(seed, &program, "forced shortcuts", &expected.text, &actual)
            );
            failures.push(seed);
        }
    }
    println!("taken: {taken:#?}\nmissed: {missed:#?}");
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    assert!(
        taken.values().sum::<u64>() >= count / 4,
        "few shortcuts were taken"
    );
}
