//! Which loops are compiled, and what a run says of those that are not.

use std::time::Duration;

use subproblem::{Call, ErrorKind, LoopReport, Options, Program, Strategy};

fn run(source: &str, options: &Options) -> (String, Vec<LoopReport>) {
    let program = Program::new("loops.py", source).unwrap();
    let outcome = program.run(&Call::script(), options).unwrap();
    (outcome.printed, outcome.loops)
}

fn assert_compiled(source: &str, printed: &str, least_rounds: u64) {
    let (actual, loops) = run(source, &crate::roomy_options());
    assert_eq!(actual, printed);
    assert!(
        loops.iter().all(|report| report.reason.is_none()),
        "{loops:#?}"
    );
    let rounds: u64 = loops.iter().map(|report| report.compiled_rounds).sum();
    assert!(rounds >= least_rounds, "{loops:#?}");
}

#[test]
fn the_tested_spellings_need_no_interpreter() {
    let sources = [
        (
            include_str!("../programs/loops/sharing.py"),
            "same_row(6), copy_or_alias(40, True), linked(5), Tally().count('abca'), through_a_helper(9), garbage(9)",
        ),
        (
            include_str!("../programs/loops/vectors.py"),
            "unbounded(3, 99), table([(7, 9), (3, 2)], 99), subset_sums([5, 2], 99), floyd(30), partitions(50), rising([1, 2]), mirrored(70), heads(80)",
        ),
        (
            include_str!("../programs/loops/containers.py"),
            "window_jumps([1, -1, 4], 2), by_slices([(2, 3)], 6), far_keys(5), sentence('aba', {'a', 'ba'}), records([{'name': 'a', 'size': 3}], 9), routes([[1], []])",
        ),
    ];
    for (source, calls) in sources {
        let options = crate::roomy_options().strategy(Strategy::Memo);
        let (_, loops) = run(&format!("{source}\n{calls}\n"), &options);
        assert!(loops.len() >= 6, "{loops:#?}");
        assert!(
            loops.iter().all(|report| report.reason.is_none()),
            "{loops:#?}"
        );
    }
}

#[test]
fn a_short_loop_is_never_offered() {
    let (printed, loops) = run("print(sum(k * k for k in range(1000)))", &Options::new());
    assert_eq!((&*printed, loops), ("332833500\n", Vec::new()));
}

#[test]
fn a_hot_loop_is_taken_over_partway() {
    let source = "
text = 'ab' * 100_000
total = 0
for i, (letter, j) in enumerate(zip(text, reversed(range(200_000))), start=5):
    if letter == 'a':
        total += i * j
print(total, i, j, letter)";
    assert_compiled(source, "666706666700000 200004 0 b\n", 170_000);
}

#[test]
fn code_serves_later_calls_with_other_data() {
    let source = "
def matches(a, b):
    return sum(x == y for x in a for y in b)
print([matches('abc' * n, 'cab' * 50) for n in range(60, 66)])";
    assert_compiled(source, "[9000, 9150, 9300, 9450, 9600, 9750]\n", 100_000);
}

#[test]
fn a_loop_asks_a_recurrence_for_its_results() {
    let source = "
from functools import cache
@cache
def choose(n, k):
    return 1 if k in (0, n) else (choose(n - 1, k - 1) + choose(n - 1, k)) % 1009
print(sum(choose(n % 300, k % (n % 300 + 1)) for n in range(600) for k in range(100)) > 0)";
    assert_compiled(source, "True\n", 10_000);
}

#[test]
fn a_program_that_counts_its_hits_gets_every_one() {
    let source = "
from functools import cache
@cache
def depth(n):
    return n and depth(n - 1) + 1
for k in range(50_000):
    depth(k % 10)
print(depth.cache_info().hits)";
    assert_eq!(run(source, &Options::new()).0, "49999\n");
}

#[test]
fn a_refusal_names_its_cause_and_spares_the_inner_loop() {
    let source = "
row = [1] * 3000
for step in range(300):
    label = '%d' % step
    for j in range(1, 3000):
        row[j] = (row[j] + row[j - 1]) % 1000";
    let (_, loops) = run(source, &Options::new());
    let [outer, inner] = &loops[..] else {
        panic!("{loops:#?}");
    };
    assert_eq!((&*outer.place, outer.compiled_rounds), ("loops.py:3:13", 0));
    assert!(outer.reason.as_ref().unwrap().ends_with("(loops.py:4:13)"));
    assert!(inner.reason.is_none() && inner.compiled_rounds > 500_000);
}

#[test]
fn an_endless_loop_reaches_the_time_limit() {
    let program = Program::new("loops.py", "x = 0\nwhile True:\n    x ^= 1").unwrap();
    let options = Options::new().time_limit(Duration::from_millis(300));
    let error = program.run(&Call::script(), &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit);
}
