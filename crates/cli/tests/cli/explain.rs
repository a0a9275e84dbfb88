//! `explain` and `--solutions`.

use std::fs;

use serde_json::{Value, json};

use crate::shell::{Finished, Shell, repository};

const GRID: &str = "\
from functools import cache

@cache
def routes(rows, cols):
    if rows == 0 or cols == 0:
        return 0
    if rows == 1 and cols == 1:
        return 1
    return routes(rows - 1, cols) + routes(rows, cols - 1)
";

fn command(name: &str, source: &str, call: &str, flags: &[&str]) -> Finished {
    let shell = Shell::new().with("p.py", source);
    shell.run(&[&[name, "p.py", call], flags].concat())
}

fn explain(source: &str, call: &str) -> Value {
    command("explain", source, call, &["--json"]).json()
}

fn sample(name: &str) -> String {
    let folder = repository().join("crates/subproblem/tests/programs/explained");
    fs::read_to_string(folder.join(name).with_extension("py")).unwrap()
}

/// The arguments of each step of each solution. `run` and `explain` must agree on them.
fn solutions(source: &str, call: &str) -> Value {
    let flags = ["--json", "--solutions", "500"];
    let [run, explained] =
        ["run", "explain"].map(|name| command(name, source, call, &flags).json());
    assert_eq!(run["solutions"], explained["solutions"]);
    let args = |steps: &Value| -> Value {
        steps
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["args"].clone())
            .collect()
    };
    run["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(args)
        .collect()
}

#[test]
fn lists_the_three_paths_across_a_small_grid() {
    let expected = json!([
        [[2, 3], [1, 3], [1, 2], [1, 1]],
        [[2, 3], [2, 2], [1, 2], [1, 1]],
        [[2, 3], [2, 2], [2, 1], [1, 1]],
    ]);
    assert_eq!(solutions(GRID, "routes(2, 3)"), expected);
    assert_eq!(solutions(&sample("routes"), "routes(2, 3)"), expected);
    assert_eq!(solutions(GRID, "routes(0, 3)"), json!([]));
}

#[test]
fn lists_every_way_of_a_count_even_modulo_a_small_number() {
    let modular = GRID
        .replace("return routes(", "return (routes(")
        .replace("cols - 1)", "cols - 1)) % 2");
    for source in [GRID, &modular] {
        assert_eq!(
            solutions(source, "routes(4, 5)").as_array().unwrap().len(),
            35
        );
    }
    assert_eq!(
        solutions(&sample("search_trees"), "trees(4)")
            .as_array()
            .unwrap()
            .len(),
        14
    );
}

#[test]
fn finds_the_same_ties_in_every_spelling_of_min() {
    let spellings = [
        "return 1 + min(f(n - c) for c in (1, 2) if c <= n)",
        "return min([f(n - c) + 1 for c in (1, 2) if c <= n])",
        "return 1 + min(map(f, [n - c for c in (1, 2) if c <= n]))",
        "a, b = f(n - 1), f(n - 2) if n > 1 else 99; return 1 + (a if a < b else b)",
        "return least(f(n - 1), f(n - 2) if n > 1 else 99) + 1",
        "best = 99\n    for c in (1, 2):\n        if c <= n and 1 + f(n - c) < best:\n            best = 1 + f(n - c)\n    return best",
        "all = []\n    for c in (1, 2):\n        if c <= n:\n            all.append(f(n - c))\n    return min(all) + 1",
    ];
    for spelling in spellings {
        let source = format!(
            "def least(a, b):\n    if b < a:\n        return b\n    return a\n\n\
             def f(n):\n    if n == 0:\n        return 0\n    {spelling}\n"
        );
        let mut found = solutions(&source, "f(3)").as_array().unwrap().clone();
        found.sort_by_key(Value::to_string);
        assert_eq!(
            json!(found),
            json!([[[3], [1], [0]], [[3], [2], [0]]]),
            "{spelling}"
        );
        assert_eq!(
            explain(&source, "f(3)")["functions"][0]["pattern"],
            "minimize",
            "{spelling}"
        );
    }
}

#[test]
fn gives_a_witness_or_nothing() {
    let source = sample("word_break");
    let found = solutions(&source, "splits('aab', ('a', 'ab'))");
    let texts: Vec<&Value> = found[0]
        .as_array()
        .unwrap()
        .iter()
        .map(|args| &args[0])
        .collect();
    assert_eq!(texts, ["aab", "ab", ""]);
    assert_eq!(solutions(&source, "splits('ac', ('a', 'ab'))"), json!([]));
    assert_eq!(
        solutions(&sample("running_best"), "fewest([2], 7)"),
        json!([])
    );
}

#[test]
fn follows_the_choice_of_a_driver_and_both_halves_of_a_split() {
    let workload = |name| {
        fs::read_to_string(repository().join(format!("bench/workloads/{name}/recurrence.py")))
            .unwrap()
    };
    assert_eq!(
        solutions(&workload("lis"), "solve([1, 5, 9, 0])"),
        json!([[[2], [1], [0]]])
    );
    assert_eq!(
        solutions(&workload("matrix_chain"), "solve([10, 30, 5, 60])"),
        json!([[[0, 3], [0, 2], [0, 1], [1, 2], [2, 3]]])
    );
}

#[test]
fn traces_data_as_it_was_when_the_states_were_solved() {
    let source = "\
def solve(costs):
    def f(i):
        return 0 if i >= len(costs) else costs[i] + min(f(i + 1), f(i + 2))
    answer = f(0)
    costs.reverse()
    return answer
";
    assert_eq!(
        solutions(source, "solve([1, 9, 2, 7])"),
        json!([[[0], [2], [4]]])
    );
}

#[test]
fn folds_long_runs() {
    let source = "def f(n):\n    return 0 if n == 0 else 2 + f(n - 1)\n";
    let finished = command("run", source, "f(1000)", &["--solutions", "1"]);
    let text = finished.text();
    assert!(
        text.contains("line 2   f(1000) = 2 + f(999) = 2000"),
        "{text}"
    );
    assert!(text.contains("… 997 more steps of the same kind"), "{text}");
}

#[test]
fn counts_the_calls_of_plain_recursion_without_making_them() {
    fn calls(rows: u32, cols: u32) -> u64 {
        match (rows, cols) {
            (0, _) | (_, 0) | (1, 1) => 1,
            _ => 1 + calls(rows - 1, cols) + calls(rows, cols - 1),
        }
    }
    let small = &explain(GRID, "routes(6, 7)")["functions"][0];
    assert_eq!(small["calls_without_memo"], calls(6, 7));
    assert_eq!(
        small["most_repeated"][0],
        json!({"args": [1, 1], "calls": 462})
    );
    let large = &explain(GRID, "routes(40, 50)")["functions"][0];
    assert_eq!(large["states"], 40 * 50 + 39 + 49);
    assert_eq!(
        large["calls_without_memo"].to_string(),
        "89843735572610782427684315"
    );
}

#[test]
fn states_the_recurrence_and_its_costs() {
    let function = &explain(GRID, "routes(3, 4)")["functions"][0];
    assert_eq!(function["pattern"], "count");
    assert_eq!(function["state"], json!(["rows", "cols"]));
    assert_eq!(
        function["base_cases"][1],
        json!({"condition": "rows == 1 and cols == 1", "value": "1", "line": 8})
    );
    assert_eq!(
        function["transitions"][0]["value"],
        "routes(rows - 1, cols) + routes(rows, cols - 1)"
    );
    let expected = json!({
        "brute_force": {"time": "O(2^(rows + cols))", "space": "O(rows + cols)"},
        "memoized": {"time": "O(rows·cols)", "space": "O(rows·cols)"},
        "bottom_up": {"time": "O(rows·cols)", "space": "O(cols)"},
        "note": null,
    });
    assert_eq!(function["complexity"], expected);
    assert_eq!(function["window"], 2);
}

#[test]
fn a_base_case_is_one_in_any_spelling() {
    let bodies = [
        "if n < 2:\n        return n\n    return f(n - 1) + f(n - 2)",
        "return n if n < 2 else f(n - 1) + f(n - 2)",
        "return f(n - 1) + f(n - 2) if n >= 2 else n",
        "if n < 2:\n        r = n\n    else:\n        r = f(n - 1) + f(n - 2)\n    return r",
        "if n not in memo:\n        memo[n] = n if n < 2 else f(n - 1) + f(n - 2)\n    return memo[n]",
    ];
    for body in bodies {
        let explained = explain(&format!("memo = {{}}\ndef f(n):\n    {body}\n"), "f(9)");
        let values = |key: &str| {
            let cases = explained["functions"][0][key].as_array().unwrap();
            Value::from_iter(cases.iter().map(|case| case["value"].clone()))
        };
        assert_eq!(values("base_cases"), json!(["n"]), "{body}");
        assert_eq!(values("transitions"), json!(["f(n - 1) + f(n - 2)"]));
    }
    let function = &explain(&sample("one_line"), "rolls(9)")["functions"][0];
    assert_eq!(function["complexity"]["memoized"]["time"], "O(left)");
}

#[test]
fn explains_a_hand_made_memo_as_a_cache() {
    let summary = |source: &str| {
        let mut explained = explain(source, "routes(5, 4)");
        assert_eq!(explained["warnings"], json!([]));
        let function = explained["functions"][0].as_object_mut().unwrap();
        function.retain(|key, _| {
            !["line", "base_cases", "transitions", "reason"].contains(&key.as_str())
        });
        function.clone()
    };
    assert_eq!(summary(&sample("routes")), summary(GRID));
}

#[test]
fn warns_of_a_key_that_leaves_out_an_argument() {
    let source = "\
def ways(nums, i, total, memo):
    if i in memo:
        return memo[i]
    if i == len(nums):
        return int(total == 0)
    memo[i] = ways(nums, i + 1, total, memo) + ways(nums, i + 1, total - nums[i], memo)
    return memo[i]
";
    let warnings = &explain(source, "ways([1, 2, 3], 0, 3, {})")["warnings"];
    assert_eq!(
        (&warnings[0]["kind"], &warnings[0]["line"]),
        (&json!("incomplete-key"), &json!(6))
    );
    assert!(
        warnings[0]["message"]
            .as_str()
            .unwrap()
            .contains("leaves out `total`")
    );
    let mended = source
        .replace("[i] =", "[i, total] =")
        .replace("memo[i]", "memo[i, total]")
        .replace("i in", "(i, total) in");
    assert_eq!(
        explain(&mended, "ways([1, 2, 3], 0, 3, {})")["warnings"],
        json!([])
    );
}

#[test]
fn warns_of_a_default_memo_that_ignores_its_data() {
    let source = "\
def reachable(total, parts, seen={}):
    if total in seen:
        return seen[total]
    if total <= 0:
        return total == 0
    seen[total] = any(reachable(total - part, parts, seen) for part in parts)
    return seen[total]
";
    let explained = explain(source, "(reachable(7, [3, 4]), reachable(7, [2, 4]))");
    assert_eq!(explained["value"], json!([true, true]));
    assert_eq!(explained["warnings"][0]["kind"], "shared-default-memo");
    assert!(
        explained["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("`parts`")
    );
}

#[test]
fn keeps_two_memos_of_one_name_apart() {
    let source = sample("routes");
    let both = source.clone() + &source.replace("routes", "other");
    assert_eq!(explain(&both, "routes(3, 3)")["functions"][0]["window"], 2);
}

#[test]
fn derives_the_pattern_costs_and_loops_of_the_classics() {
    let expected = [
        (
            "knapsack",
            "maximize",
            "O(len(weights)·capacity)",
            "O(capacity)",
        ),
        (
            "rod-cutting",
            "maximize",
            "O(length·min(length, len(prices)))",
            "O(length)",
        ),
        (
            "longest-increasing-subsequence",
            "maximize",
            "O(len(nums)²)",
            "O(len(nums))",
        ),
        (
            "coin-change",
            "minimize",
            "O(amount·len(coins))",
            "O(amount)",
        ),
        ("dungeon-game", "minimize", "O(rows·columns)", "O(columns)"),
        (
            "triangle",
            "minimize",
            "O(len(triangle)²)",
            "O(len(triangle))",
        ),
        (
            "minimum-cost-for-tickets",
            "minimize",
            "O(len(days))",
            "O(len(days))",
        ),
        ("grid-traveler", "count", "O(m·n)", "O(n)"),
        ("knight-probability", "probability", "O(k·n²)", "O(n²)"),
        (
            "partition-equal-subset-sum",
            "feasibility",
            "O(len(nums)·total)",
            "O(total)",
        ),
    ];
    let shell = Shell::new();
    for (problem, pattern, time, space) in expected {
        let function = &shell.run(&["explain", problem, "--json"]).json()["functions"][0];
        assert_eq!(function["pattern"], pattern, "{problem}");
        assert_eq!(
            function["complexity"]["bottom_up"],
            json!({"time": time, "space": space})
        );
        let finished = shell.run(&["explain", problem, "--bottom-up"]);
        let shell = Shell::new().with("loops.py", finished.text());
        assert!(!finished.text().contains("@cache"), "{problem}");
        shell.run(&["test", "loops.py"]).text();
    }
}

#[test]
fn says_why_there_is_no_bottom_up_program() {
    for name in ["turns", "tallied", "seeded", "memo_read"] {
        let source = sample(name);
        let after = |prefix| {
            source
                .lines()
                .find_map(|line| line.strip_prefix(prefix))
                .unwrap()
        };
        let finished = command("explain", &source, after(">>> "), &["--bottom-up"]);
        finished.fails(
            2,
            &["no bottom-up program", after("# bottom-up: refused, ")],
        );
        assert_eq!(finished.stdout, "");
    }
}

#[test]
fn prints_once_and_reports_failures_as_run_does() {
    let source = "def f(n):\n    print('at', n)\n    return 6 // n + f(n - 1) if n != 2 else 0\n";
    assert_eq!(
        command("explain", source, "f(4)", &[])
            .text()
            .matches("at 3\n")
            .count(),
        1
    );
    let [run, explained] = ["run", "explain"].map(|name| command(name, source, "f(1)", &[]));
    explained.fails(1, &["ZeroDivisionError", "p.py:3:12"]);
    assert_eq!(run.stderr, explained.stderr);
    Shell::new()
        .with("p.py", source)
        .run(&["explain", "p.py"])
        .fails(2, &["give the call"]);
}

#[test]
fn says_what_it_left_out_of_a_run_that_is_too_large() {
    let flags = ["--json", "--memory-limit", "60M", "--strategy", "memo"];
    let source = GRID
        .replace("return routes(", "return (routes(")
        .replace("cols - 1)", "cols - 1)) % 1000000007");
    let explained = command("explain", &source, "routes(400, 400)", &flags).json();
    let function = &explained["functions"][0];
    assert_eq!(
        (&function["complete"], &function["calls_without_memo"]),
        (&json!(false), &Value::Null)
    );
    assert_eq!(function["complexity"]["memoized"]["space"], "O(rows·cols)");
    assert_eq!(explained["solutions"][0].as_array().unwrap().len(), 799);
}
