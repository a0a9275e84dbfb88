//! `solve`, `list`, `show`, and a problem in place of a file.

use serde_json::json;

use crate::shell::{Finished, Shell};

/// Runs a command line as a shell would split it.
fn typed(line: &str) -> Finished {
    Shell::new().run(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn solve_gives_the_value_and_the_choices() {
    let answer = typed("solve coin-change coins=1,3,4 amount=6 --json").json();
    assert_eq!(answer["value"], 2);
    assert_eq!(
        answer["solution"],
        json!({"coins": [{"coin": 3, "count": 2}]})
    );
    assert!(answer["algorithm"].is_string() && answer["seconds"].is_number());
    let impossible = typed("solve coin-change coins=2 amount=3 --json").json();
    assert_eq!(
        (&impossible["value"], &impossible["solution"]),
        (&json!(-1), &json!(null))
    );
}

#[test]
fn an_unquoted_paste_may_hold_negative_numbers() {
    let finished = typed("solve dungeon-game dungeon = [[-2, -3], [1, -4]]");
    assert_eq!(
        finished.text(),
        "Least starting health: 6\n  [-2]   -3\n   [1]  [-4]"
    );
}

#[test]
fn words_override_a_file_however_each_spells_the_name() {
    let shell = Shell::new()
        .with("walk.json", "\u{feff}{\"steps\": 4, \"arrLen\": 1}\r\n")
        .with("walk.txt", "steps = 4\r\narrLen = 1\r\n");
    for command in ["solve", "run"] {
        for file in ["walk.json", "walk.txt"] {
            let words = [
                command,
                "ways-to-stay",
                "arr_len=2",
                "--input",
                file,
                "--json",
            ];
            assert_eq!(shell.run(&words).json()["value"], 8);
        }
    }
}

#[test]
fn the_example_is_used_only_when_nothing_is_given() {
    let finished = typed("run grid-traveler");
    assert_eq!(finished.text(), "28");
    assert!(finished.stderr.contains("built-in example: m=3 n=7"));
    typed("run grid-traveler modulus=5").fails(2, &["missing `m`, `n`"]);
    Shell::new()
        .pipe("{}", &["solve", "triangle", "--input", "-"])
        .fails(2, &["missing `triangle`"]);
}

#[test]
fn every_listed_problem_can_be_shown_saved_and_tested() {
    let listed = typed("list --json").json();
    let problems = listed["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 19);
    let list = typed("list");
    for name in problems
        .iter()
        .map(|problem| problem["name"].as_str().unwrap())
    {
        assert!(list.text().contains(name));
        let shell = Shell::new().with("saved.py", typed(&format!("show {name}")).text());
        assert_eq!(shell.run(&["test", "saved.py"]).status, Some(0), "{name}");
    }
}

#[test]
fn a_file_wins_over_a_problem_of_its_name() {
    let shell = Shell::new().with("triangle", "print('mine')");
    assert_eq!(shell.run(&["run", "triangle"]).text(), "mine");
}

#[test]
fn mistakes_and_limits_have_their_statuses() {
    typed("show coin-chang").fails(2, &["did you mean `coin-change`?"]);
    typed("run zzz").fails(2, &["no such file", "`subproblem list`"]);
    typed("solve soup-servings n = -3").fails(2, &["`n` must be 0 or more"]);
    typed("solve knight-dialer n=1e18 modulus=none").fails(3, &["memory", "2.0 GiB"]);
    typed("solve ways-to-stay steps=1e15 arrLen=1e15 modulus=2^61-1").fails(3, &["steps"]);
    typed("solve grid-traveler m=1e8 n=1e8 modulus=1e9+7 --time-limit 0.05")
        .fails(3, &["time limit"]);
}
