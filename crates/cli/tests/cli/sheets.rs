//! Saved spreadsheets with known answers, subset sums, groups and several limits.

use std::fs;

use serde_json::{Value, json};

use crate::shell::{Finished, Shell, repository};

fn solve(words: &str) -> Finished {
    solve_in(&Shell::new(), words)
}

/// Solves with words in which `@name` is a file of the examples or of the tests.
fn solve_in(shell: &Shell, words: &str) -> Finished {
    let word = |word: &str| {
        let Some(name) = word.strip_prefix('@') else {
            return word.to_owned();
        };
        let paths = ["examples", "crates/cli/tests/sheets"]
            .map(|folder| repository().join(folder).join(name));
        format!(
            "--input={}",
            paths.iter().find(|path| path.exists()).unwrap().display()
        )
    };
    let words: Vec<String> = format!("solve {words} --json")
        .split(' ')
        .map(word)
        .collect();
    shell.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

fn solution(words: &str) -> Value {
    solve(words).json()["solution"].take()
}

#[test]
fn saved_sheets_have_their_known_answers() {
    for (words, value) in [
        ("@total_and_average.csv capacity=20", "30"),
        ("@total_first.csv capacity=20", "30"),
        ("@total_in_german.csv capacity=20", "30"),
        ("@total_rounded.csv capacity=20", "30"),
        ("@subtotals.csv capacity=20", "33"),
        ("@points_group_thousands.csv capacity=4.000", "31"),
        (
            "@euros_with_commas.csv capacity=3000 --decimal-mark comma",
            "20000",
        ),
        (
            "@windows_1252.csv capacity=10 --encoding windows-1252",
            "30",
        ),
        (
            "@crates.csv capacity=[600000,4000] --weight-column weight --weight-column volume",
            "35",
        ),
        (
            "@team.xlsx capacity=35,000 --weight-column Cost --value-column Points --group-column Position",
            "237.2",
        ),
    ] {
        assert_eq!(
            solve(&format!("knapsack {words}")).json()["value"].to_string(),
            value,
            "{words}"
        );
    }
    for (words, message) in [
        ("@euros_with_commas.csv capacity=3000", "--decimal-mark"),
        (
            "@grams_under_kg.csv capacity=3",
            ":2: this weight is in g, but its heading has kg",
        ),
        ("@windows_1252.csv capacity=10", "--encoding windows-1252"),
    ] {
        solve(&format!("knapsack {words}")).fails(2, &[message]);
    }
}

#[test]
fn a_subset_sum_says_whether_its_match_is_the_only_one() {
    let invoices = |numbers: &[u32]| -> Value {
        numbers
            .iter()
            .map(|number| format!("INV-{number}"))
            .collect()
    };
    for target in ["6159.92", "6,159.92", "$6159.92"] {
        let found = solution(&format!(
            "subset-sum @invoices.csv target={target} --solutions 3"
        ));
        assert_eq!(
            found["matches"][0]["names"],
            invoices(&[1001, 1004, 1006, 1009, 1013])
        );
        assert_eq!(
            found["matches"][1]["names"],
            invoices(&[1002, 1004, 1006, 1009, 1013])
        );
        assert_eq!(
            (&found["unique"], &found["more_matches"]),
            (&json!(false), &json!(false))
        );
    }
    let found = solution("subset-sum @credit_notes.csv target=4214.10");
    assert_eq!(
        (&found["names"], &found["unique"]),
        (&invoices(&[1002, 1005, 1008, 1013]), &json!(true))
    );

    let missed = solve("subset-sum @invoices.csv target=3777.00").json();
    assert_eq!(missed["value"], false);
    assert_eq!(
        missed["solution"]["nearest_below"]["total"].to_string(),
        "3776.36"
    );
    let missed = solution("subset-sum nums='0.1',-0.25 target=-1");
    assert_eq!(
        missed,
        json!({"nearest_below": null, "nearest_above": {"items": [1], "total": -0.25}})
    );
    solve("coin-change coins=1 amount=2 --solutions 2").fails(2, &["only subset-sum"]);
}

#[test]
fn weights_for_several_limits_come_in_three_shapes() {
    let file =
        r#"{"weights": {"kg": [1, 2.5, 3], "l": [4, 1, 1]}, "capacity": {"l": 4.5, "kg": 6}}"#;
    let shell = Shell::new().with("named.json", file);
    for words in [
        "weights=[[1,4],[2.5,1],[3,1]] capacity=[6,4.5]",
        "weights=[[1,2.5,3],[4,1,1]] capacity=6,4.5",
        "--input named.json",
    ] {
        let answer = solve_in(&shell, &format!("knapsack values=5,3,4 {words}")).json();
        assert_eq!(answer["value"], 7);
        assert_eq!(answer["solution"]["spare_capacity"], json!([0.5, 2.5]));
    }
    let square = solution("knapsack weights=[[1,9],[2,1]] values=5,3 capacity=[9,1]");
    assert_eq!(square["items"], json!([1]));
    let counted =
        solution("knapsack weights=0,3 values=2,5 capacity=7 quantities=unlimited maxItems=3");
    assert_eq!(counted["counts"], json!([1, 2]));
}

#[test]
fn a_group_gives_one_item_or_at_most_one() {
    let words = "knapsack weights=4,5,3,1 values=9,9,1,1 groups=tent,tent,stove,None quantities=2";
    let found = solution(&format!("{words} capacity=9"));
    assert_eq!(
        (&found["groups"], &found["counts"]),
        (&json!(["tent", "stove", null]), &json!([1, 1, 2]))
    );
    assert_eq!(
        solve(&format!("{words} capacity=6 perGroup=at-most-one")).json()["value"],
        11
    );
    let impossible = solve(&format!("{words} capacity=6")).json();
    assert_eq!(
        (&impossible["value"], &impossible["solution"]),
        (&json!(-1), &json!(null))
    );
}

#[test]
fn limits_and_groups_that_do_not_fit_the_items_are_named() {
    for (words, message) in [
        (
            "weights=[[1,2],[3]] capacity=[5,5]",
            "`weights[1]` must be as long as `weights[0]` (2)",
        ),
        (
            "weights=[[1,2],[3,-4]] capacity=[5,5]",
            "`weights[1][1]` must be 0 or more",
        ),
        (
            "weights=[[1,2],[3,4]] capacity=5",
            "`capacity` must be a list of 2 numbers",
        ),
        (
            "weights=1,2 capacity=4,000",
            "`capacity` must be a number, with no commas",
        ),
        (
            "weights=1,2 capacity=4 groups=a",
            "`groups` must be as long",
        ),
        (
            "weights=1,2 capacity=4 perGroup=one",
            "`perGroup` needs `groups`",
        ),
        (
            "weights=1,2 capacity=4 groups=a,b perGroup=2",
            "`one` or `at-most-one`",
        ),
    ] {
        solve(&format!("knapsack values=1,2 {words}")).fails(2, &[message]);
    }
}

#[test]
fn the_chosen_rows_go_to_a_new_csv_file() {
    let text = "Name,Weight,Value,Shop\n=Tent,2,9,@home\nAxe,3,1,\n";
    let shell = Shell::new().with("gear.csv", text);
    let write = |output: &str| {
        solve_in(
            &shell,
            &format!("knapsack capacity=4 --input gear.csv --output {output}"),
        )
    };
    assert_eq!(write("picks.csv").json()["value"], 9);
    let picks = fs::read_to_string(shell.path("picks.csv")).unwrap();
    assert_eq!(picks, "Name,Weight,Value,Shop\n'=Tent,2,9,'@home\n");
    write("./gear.csv").fails(2, &["this is the sheet that is read"]);
    write("picks.xlsx").fails(2, &["written as a CSV file"]);
    write("nowhere/picks.csv").fails(2, &["cannot write"]);
    assert_eq!(fs::read_to_string(shell.path("gear.csv")).unwrap(), text);
}
