//! `subproblem test`.

use crate::shell::Shell;

const GOOD: &str = "'''\n>>> 1 + 1\n2\n>>> 1 // 0\nTraceback (most recent call last):\nZeroDivisionError: integer division or modulo by zero\n'''";
const BAD: &str = "def half(n):\n    '''\n    >>> half(4)\n    2\n    '''\n    return n / 2";

fn shell() -> Shell {
    Shell::new().with("good.py", GOOD).with("bad.py", BAD)
}

#[test]
fn passing_examples_are_counted() {
    assert_eq!(
        shell().run(&["test", "good.py"]).text(),
        "good.py: 2 passed"
    );
}

#[test]
fn what_doctest_accepts_passes() {
    let source = "class Mine(Exception): pass
def f():
\t'''
\t>>> 6 * 7
        42
\t>>> _ + 1; None; _ + 1
\t43
\t44
\t>>> for i in range(2):
\t...     if i: 'one'
\t...     else: i
\t0
\t'one'
\t>>> def quiet(): 5
\t>>> quiet()
\t>>> len('\t')
\t7
\t>>> 2 > 1  # doctest: +REPORT_NDIFF
\t1
\t>>> 1 +
\tTraceback (most recent call last):
\tSyntaxError: invalid syntax
\t>>> raise Mine('a.b')
\tTraceback (most recent call last):
\tp.Mine: a.b
\t>>> _ = 3
\t>>> 4
\t4
\t>>> _
\t3
\t'''";
    let finished = Shell::new().with("p.py", source).run(&["test", "p.py"]);
    assert_eq!(finished.text(), "p.py: 12 passed");
}

#[test]
fn a_failure_shows_expected_against_actual() {
    let finished = shell().run(&["test", "bad.py", "good.py"]);
    let expected = "\
bad.py:3: failed:
    half(4)
expected:
    2
actual:
    2.0

bad.py: 0 passed, 1 failed
good.py: 2 passed
total: 2 passed, 1 failed
";
    assert_eq!(
        (finished.status, finished.stdout.as_str()),
        (Some(1), expected)
    );
}

#[test]
fn json_lists_the_failures() {
    let finished = shell().run(&["test", "good.py", "bad.py", "--json"]);
    let document: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!(document["passed"], 2);
    assert_eq!(document["failures"][0]["actual"], "2.0\n");
}

#[test]
fn a_broken_file_does_not_stop_the_others() {
    let finished = shell()
        .with("broken.py", "def")
        .run(&["test", "broken.py", "good.py"]);
    finished.fails(2, &["broken.py:1:"]);
    assert!(finished.stdout.contains("good.py: 2 passed"));
}

#[test]
fn no_examples_is_no_success() {
    Shell::new()
        .with("p.py", "x = 1")
        .run(&["test", "p.py"])
        .fails(2, &["no examples"]);
}

#[test]
fn a_limit_in_an_example_has_its_own_status() {
    let shell = Shell::new().with("p.py", "'''\n>>> while True: pass\n'''");
    let finished = shell.run(&["test", "p.py", "--time-limit", "0.5"]);
    assert_eq!(finished.status, Some(3), "{finished:?}");
}
