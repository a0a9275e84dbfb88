//! Compares every strategy with the interpreter on random programs.
//!
//! | Variable | Meaning |
//! | --- | --- |
//! | `FUZZ_SEED` | The first program's seed. The rest count up from it. |
//! | `FUZZ_COUNT` | How many programs. |
//! | `FUZZ_TUNINGS` | How many settings of the table's switches to try on each. |
//! | `FUZZ_RECORD` | A file for the programs and their answers: see `scripts/confirm_random.py`. |
//! | `FUZZ_LOOP_RECORD` | The same, for the programs of loops. |
//! | `FUZZ_MEMO_RECORD` | The same, for the programs with hand-made memos. |
//! | `FUZZ_SET_RECORD` | The same, for the recursions over frozensets. |
//! | `FUZZ_TUPLE_RECORD` | The same, for the recursions that return tuples. |
//! | `FUZZ_ROW_RECORD` | The same, for the tables that may be filled in place or in stages. |
//! | `FUZZ_SHORTCUT_RECORD` | The same, for the programs that may have a shortcut. |

mod algebra;
mod alignments;
mod axis;
mod body;
mod dice;
mod frozensets;
mod generate;
mod loops;
mod memos;
mod noise;
mod objects;
mod outline;
mod rows;
mod shapes;
mod shortcuts;
mod tuples;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde_json::json;
use subproblem::{Call, ErrorKind, Options, Program, Strategy};
use subproblem_native::{BackEnd, Tuning};

use self::generate::generate;

const DEFAULT_COUNT: u64 = 60;
const DEFAULT_TUNINGS: u64 = 2;

#[test]
fn every_strategy_agrees_with_the_interpreter() {
    let first = setting("FUZZ_SEED").unwrap_or(0);
    let count = setting("FUZZ_COUNT").unwrap_or(DEFAULT_COUNT);
    let tunings = setting("FUZZ_TUNINGS").unwrap_or(DEFAULT_TUNINGS);
    let mut record = record_file("FUZZ_RECORD");
    let mut census = Census::default();
    let mut failures = Vec::new();

    for seed in first..first + count {
        let generated = generate(seed);
        let program = Program::new("random.py", &generated.source)
            .unwrap_or_else(|error| panic!("seed {seed}: {}", error.render()));
        let expected = answer(&program, Options::new().strategy(Strategy::Interpret));
        write_record(&mut record, seed, &program, &expected);
        for (name, options) in contenders(seed, tunings) {
            let actual = answer(&program, options);
            if name == "table" {
                census.count(generated.shape, &actual);
            }
            if actual.text != expected.text || !expected.is_pythons {
                let report = describe(seed, &program, &name, &expected.text, &actual.text);
                eprintln!("{report}");
                failures.push(seed);
                break;
            }
        }
    }
    println!("{:#?}", census.0);
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
}

#[test]
fn compiled_loops_agree_with_the_interpreter() {
    let first = setting("FUZZ_SEED").unwrap_or(0);
    let count = setting("FUZZ_COUNT").unwrap_or(DEFAULT_COUNT);
    let mut record = record_file("FUZZ_LOOP_RECORD");
    let (mut failures, mut compiled) = (Vec::new(), 0);
    for seed in first..first + count {
        let program = Program::new("random.py", &loops::generate(seed))
            .unwrap_or_else(|error| panic!("seed {seed}: {}", error.render()));
        let expected = answer(&program, Options::new().strategy(Strategy::Interpret));
        write_record(&mut record, seed, &program, &expected);
        let back_end = [BackEnd::Widest, BackEnd::Widest, BackEnd::Portable][seed as usize % 3];
        let tuning = Tuning {
            back_end,
            ..Tuning::default()
        };
        let actual = answer(
            &program,
            Options::new().strategy(Strategy::Memo).tuning(tuning),
        );
        compiled += u64::from(actual.are_loops_compiled);
        if actual.text != expected.text || !expected.is_pythons {
            eprintln!(
                "{}",
                describe(seed, &program, "memo", &expected.text, &actual.text)
            );
            failures.push(seed);
        }
    }
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    assert!(
        compiled >= count / 3,
        "only {compiled} programs ran wholly compiled"
    );
}

#[test]
fn hand_made_memos_agree_with_the_interpreter() {
    compare_strategies(memos::generate, "FUZZ_MEMO_RECORD", Strategy::Memo);
}

#[test]
fn frozensets_agree_with_the_interpreter() {
    compare_strategies(frozensets::generate, "FUZZ_SET_RECORD", Strategy::Memo);
}

#[test]
fn tuples_and_counting_loops_agree_with_the_interpreter() {
    compare_strategies(tuples::generate, "FUZZ_TUPLE_RECORD", Strategy::Table);
}

#[test]
fn rows_in_place_and_in_stages_agree_with_the_interpreter() {
    compare_strategies(rows::generate, "FUZZ_ROW_RECORD", Strategy::Table);
}

/// Runs the programs of a generator under each strategy. A fair share of them must get `goal`.
fn compare_strategies(generate: fn(u64) -> String, record_variable: &str, goal: Strategy) {
    let first = setting("FUZZ_SEED").unwrap_or(0);
    let count = setting("FUZZ_COUNT").unwrap_or(DEFAULT_COUNT);
    let mut record = record_file(record_variable);
    let tunings =
        setting("FUZZ_TUNINGS").unwrap_or(DEFAULT_TUNINGS) * u64::from(goal == Strategy::Table);
    let (mut failures, mut compiled) = (Vec::new(), 0);
    for seed in first..first + count {
        let program = Program::new("random.py", &generate(seed))
            .unwrap_or_else(|error| panic!("seed {seed}: {}", error.render()));
        let expected = answer(&program, Options::new().strategy(Strategy::Interpret));
        write_record(&mut record, seed, &program, &expected);
        for (name, options) in contenders(seed, tunings) {
            let actual = answer(&program, options);
            compiled += u64::from(name == goal.to_string() && actual.strategy == Some(goal));
            if actual.text != expected.text || !expected.is_pythons {
                eprintln!(
                    "{}",
                    describe(seed, &program, &name, &expected.text, &actual.text)
                );
                failures.push(seed);
                break;
            }
        }
    }
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    assert!(compiled >= count / 5, "only {compiled} programs got {goal}");
}

fn setting(name: &str) -> Option<u64> {
    (std::env::var(name).ok()).map(|text| text.parse().expect(name))
}

fn record_file(name: &str) -> Option<File> {
    (std::env::var(name).ok()).map(|path| File::create(path).unwrap())
}

fn write_record(record: &mut Option<File>, seed: u64, program: &Program, answer: &Answer) {
    if let Some(file) = record {
        let line = json!({"seed": seed, "source": program.source(), "answer": answer.text});
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

/// Each strategy as users get it, and a share of the switches that force the table's rewrites.
fn contenders(seed: u64, tunings: u64) -> Vec<(String, Options)> {
    let table = Options::new().strategy(Strategy::Table);
    let mut contenders = vec![
        ("memo".into(), Options::new().strategy(Strategy::Memo)),
        ("table".into(), table.clone()),
        ("auto".into(), Options::new()),
    ];
    let sweep = Tuning::sweep();
    let share = sweep.iter().cycle().skip(seed as usize % sweep.len());
    for &tuning in share.step_by(3).take(tunings as usize) {
        let forced = table.clone().tuning(tuning).threads(3);
        contenders.push((format!("{tuning:?}"), forced));
    }
    contenders
}

struct Answer {
    /// The value's `repr`, or the last line of the traceback.
    text: String,
    /// Whether it is a value or an exception, rather than a refusal or a limit.
    is_pythons: bool,
    strategy: Option<Strategy>,
    /// Whether no loop needed the interpreter.
    are_loops_compiled: bool,
}

fn answer(program: &Program, options: Options) -> Answer {
    // The limit only turns a hang into a report with a seed.
    let options = options
        .memory_limit(8 << 30)
        .time_limit(Duration::from_secs(120));
    match program.run(&Call::function("solve"), &options) {
        Ok(outcome) => Answer {
            strategy: outcome.functions.first().map(|report| report.strategy),
            are_loops_compiled: outcome.loops.iter().all(|report| report.reason.is_none()),
            text: outcome.repr,
            is_pythons: true,
        },
        Err(error) => Answer {
            text: error.message().to_owned(),
            is_pythons: error.kind() == ErrorKind::Raised,
            strategy: None,
            are_loops_compiled: false,
        },
    }
}

/// Saves the program, and shows the answers from just before their first difference.
fn describe(seed: u64, program: &Program, contender: &str, expected: &str, actual: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random_{seed}.py"));
    fs::write(&path, program.source()).unwrap();
    let common = expected
        .chars()
        .zip(actual.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if expected == actual {
        0
    } else {
        common.saturating_sub(30)
    };
    let excerpt = |text: &str| text.chars().skip(skipped).take(90).collect::<String>();
    format!(
        "seed {seed} under {contender} ({})\n  expected {}\n    actual {}",
        path.display(),
        excerpt(expected),
        excerpt(actual)
    )
}

/// How many programs of each shape got each strategy when all were allowed.
#[derive(Default)]
struct Census(BTreeMap<String, usize>);

impl Census {
    fn count(&mut self, shape: &str, answer: &Answer) {
        let strategy = answer
            .strategy
            .map_or("raised".to_owned(), |strategy| strategy.to_string());
        *self.0.entry(format!("{strategy} {shape}")).or_default() += 1;
    }
}
