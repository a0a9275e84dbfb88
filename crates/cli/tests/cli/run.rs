//! `subproblem run`: calls, inputs, JSON and errors.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::shell::{Finished, Shell};

const PATHS: &str = "\
def paths(rows, cols):
    return 1 if rows == 1 or cols == 1 else paths(rows - 1, cols) + paths(rows, cols - 1)
";

fn with_program(source: &str) -> Shell {
    Shell::new().with("p.py", source)
}

#[test]
fn a_plain_recursion_is_memoised() {
    let shell = with_program(PATHS);
    assert_eq!(
        shell.run(&["run", "p.py", "paths(18, 18)"]).text(),
        "2333606220"
    );
}

#[test]
fn a_function_without_arguments_gets_a_hint() {
    let finished = with_program(PATHS).run(&["run", "p.py", "paths"]);
    assert!(finished.text().starts_with("<function paths"));
    assert!(finished.stderr.contains("to call it"));
}

#[test]
fn assignments_override_the_input() {
    let shell = with_program(PATHS).with("in.json", r#"{"rows": 3, "cols": 3}"#);
    assert_eq!(
        shell
            .run(&["run", "p.py", "paths", "--input", "in.json"])
            .text(),
        "6"
    );
    assert_eq!(
        shell
            .run(&["run", "p.py", "paths", "--input", "in.json", "cols=4"])
            .text(),
        "10"
    );
    assert_eq!(
        shell
            .pipe(
                r#"{"rows": 2, "cols": 9}"#,
                &["run", "p.py", "paths", "--input", "-"]
            )
            .text(),
        "9"
    );
}

#[test]
fn a_value_is_json_or_a_bare_word() {
    let shell = with_program("class Solution:\n    def echo(self, x): return x");
    for (word, repr) in [
        ("x=kitten", "'kitten'"),
        (r#"x="12""#, "'12'"),
        ("x=True", "True"),
        ("x=[1, 2.0, null]", "[1, 2.0, None]"),
        ("x=100000000000000000000", "100000000000000000000"),
        ("x=", "''"),
    ] {
        assert_eq!(
            shell.run(&["run", "p.py", "Solution().echo", word]).text(),
            repr
        );
    }
    shell
        .run(&["run", "p.py", "Solution().echo", "x=[1, 2"])
        .fails(2, &["`x`", "not JSON"]);
}

#[test]
fn json_is_alone_on_standard_output() {
    let shell = with_program(&format!("{PATHS}print('hello')"));
    let call = "paths(3, 3), 10**30, -float('inf')";
    let finished = shell.run(&["run", "p.py", call, "--json", "--strategy", "interpret"]);
    let document = finished.json();
    assert_eq!(
        document["value"].to_string(),
        format!(r#"[6,1{},"-inf"]"#, "0".repeat(30))
    );
    assert_eq!(
        document["functions"],
        json!([{"name": "paths", "strategy": "interpret", "states": 8, "reason": null, "shortcuts": []}])
    );
    assert!(document["seconds"].is_number());
    assert_eq!(finished.stderr, "hello\n");
}

#[test]
fn a_declined_strategy_is_explained() {
    let shell = with_program("def f(n):\n    print(n)\n    return n and f(n - 1)");
    let finished = shell.run(&["run", "p.py", "f(1)", "--strategy", "table"]);
    assert_eq!(finished.text(), "1\n0\n0");
    assert!(
        finished
            .stderr
            .contains("`f` ran as interpret, not table: "),
        "{finished:?}"
    );
}

#[test]
fn a_script_uses_the_standard_streams() {
    let shell = with_program(
        "import sys\nprint(sum(map(int, input().split())))\nsys.exit()\nprint('late')",
    );
    assert_eq!(shell.pipe("20 22\n", &["run", "p.py"]).text(), "42");
    assert_eq!(shell.pipe("print(7)", &["run", "-"]).text(), "7");
}

#[test]
fn an_exception_is_shown_under_its_line() {
    let source = "print('before')\ndef go(i):\n    return 60 // (6 - i) + go(i + 1)\n";
    let finished = with_program(source).run(&["run", "p.py", "go(0)"]);
    assert_eq!(
        (finished.status, finished.stdout.as_str()),
        (Some(1), "before\n")
    );
    let expected = "\
error: ZeroDivisionError: integer division or modulo by zero
 --> p.py:3:12
  |
3 |     return 60 // (6 - i) + go(i + 1)
  |            ^^^^^^^^^^^^^
  |
  = note: while solving go(6)
";
    assert_eq!(finished.stderr, expected);
}

#[test]
fn each_fault_in_a_program_has_its_status() {
    let run = |source, call| with_program(source).run(&["run", "p.py", call]);
    run("def f(n): return f(1 - n)", "f(0)").fails(1, &["f(0) -> f(1) -> f(0)"]);
    run("total = 1", "totle + total + totl").fails(1, &["NameError", "<call>:1:1"]);
    run("total = 1", "totl").fails(1, &["did you mean `total`"]);
    run("import sys", "sys.exit(3)").fails(1, &["exited with status 3"]);
    run("x = 1\ndef f(:", "1").fails(2, &["SyntaxError", "p.py:2:7"]);
    run(PATHS, "paths(1,").fails(2, &["SyntaxError", "<call>"]);
    run("import os\nos.getcwd()", "1").fails(2, &["`os.getcwd`", "p.py:2:1"]);
    run("", "open('x')").fails(2, &["`open`"]);
}

#[test]
fn bad_usage_and_bad_input_are_refused() {
    let shell = with_program(PATHS)
        .with("list.json", "[1]")
        .with("cut.json", "{\n\"rows\": ");
    let run = |words: &[&str]| shell.run(&[&["run"], words].concat());
    run(&["missing.py", "f()"]).fails(2, &["missing.py"]);
    run(&["p.py", "rows=3"]).fails(2, &["name the function"]);
    run(&["p.py", "--input", "list.json"]).fails(2, &["name the function"]);
    run(&["p.py", "paths", "3"]).fails(2, &["NAME=VALUE"]);
    run(&["p.py", "paths", "rows=3"]).fails(2, &["cols"]);
    run(&["p.py", "paths", "--input", "list.json"]).fails(2, &["list.json", "JSON object"]);
    run(&["p.py", "paths", "--input", "cut.json"]).fails(2, &["cut.json", "line 2"]);
    run(&["p.py", "1", "--threads", "0"]).fails(2, &["--threads"]);
    run(&["p.py", "1", "--memory-limit", "lots"]).fails(2, &["512M"]);
}

#[test]
fn a_message_cannot_drive_the_terminal() {
    let finished = with_program("raise ValueError('\x1b[2J')").run(&["run", "p.py"]);
    finished.fails(1, &["[2J"]);
    assert!(!finished.stderr.contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let shell = with_program("while True: print('y' * 100)");
    let mut child = shell.command(&["run", "p.py"]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}
