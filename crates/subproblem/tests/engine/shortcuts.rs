//! Which shortcut a loop gets, and what the report says when it gets none.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use subproblem::{Call, Outcome, Program, Strategy};
use subproblem_native::Tuning;

use crate::roomy_options;

/// Runs a call with shortcuts forced, and checks its value against the interpreter's.
fn forced(source: &str, call: &Call) -> Outcome {
    let program = Program::new("test.py", source).unwrap();
    let tuning = Tuning {
        shortcuts: true,
        ..Tuning::default()
    };
    let outcome = program
        .run(
            call,
            &roomy_options().strategy(Strategy::Table).tuning(tuning),
        )
        .unwrap();
    let expected = program
        .run(call, &roomy_options().strategy(Strategy::Interpret))
        .unwrap();
    assert_eq!(outcome.repr, expected.repr, "{source}");
    outcome
}

#[test]
fn every_spelling_of_each_benchmark_takes_its_shortcut() {
    let items = "[k * k % 23 + 1 for k in range(40)]";
    // A caller whose first state is trivial is served top-down for a while.
    let many = "[k * k % 23 + 1 for k in range(700)]";
    let rows = "[[(r + k * k) % 23 + 1 for k in range(20)] for r in range(6)]";
    let benchmarks = BTreeMap::from([
        ("buy_and_sell", ("running value", format!("{items}, 5"))),
        ("candies", ("prefix sums", format!("{items}, 60"))),
        (
            "costly_leaps",
            ("envelope of lines", format!("{items}, 50")),
        ),
        ("even_groups", ("envelope of lines", format!("{items}, 6"))),
        (
            "flowers",
            ("tree over ranks", format!("{many}, {many}[::-1]")),
        ),
        (
            "limited_stock",
            (
                "sliding window",
                format!("{items}, {items}[::-1], {items}, 90"),
            ),
        ),
        (
            "long_jumps",
            ("sliding window", format!("[9 - k for k in {items}], 12")),
        ),
        ("merge_piles", ("Knuth's bounds", items.to_owned())),
        ("page_breaks", ("prefix sums", format!("{items}, 70"))),
        ("painted_houses", ("running value", rows.to_owned())),
        ("row_by_row", ("running value", rows.to_owned())),
        ("same_step", ("table by key", format!("{many}, 3"))),
        ("ups_and_downs", ("prefix sums", "'<><<>' * 5".to_owned())),
    ]);
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench/shortcuts");
    let mut missed = Vec::new();
    for (benchmark, (name, arguments)) in benchmarks {
        let paths = fs::read_dir(suite.join(benchmark))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "py"))
        {
            let outcome = forced(
                &fs::read_to_string(&path).unwrap(),
                &Call::expression(format!("solve({arguments})")),
            );
            if !outcome.functions[0]
                .shortcuts
                .iter()
                .any(|shortcut| shortcut.name == name)
            {
                missed.push((path, outcome.functions));
            }
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn the_first_solution_is_that_of_the_whole_loops() {
    let items = "[k * k % 23 + 1 for k in range(150)]";
    let rows = "[[(r + k * k) % 23 + 1 for k in range(90)] for r in range(4)]";
    let benchmarks = [
        ("buy_and_sell", format!("{items}, 3")),
        ("candies", format!("{items}[:20], 110")),
        ("costly_leaps", format!("sorted({items}), 50")),
        ("even_groups", format!("{items}, 3")),
        ("flowers", format!("{items} * 4, {items}[::-1] * 4")),
        ("long_jumps", format!("[2 - k for k in {items}], 80")),
        ("page_breaks", format!("{items}, 70")),
        ("painted_houses", rows.to_owned()),
        ("ups_and_downs", "'<><<>' * 4".to_owned()),
    ];
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench/shortcuts");
    let tuning = Tuning {
        shortcuts: true,
        ..Tuning::default()
    };
    for (benchmark, arguments) in benchmarks {
        let source = fs::read_to_string(suite.join(benchmark).join("recurrence.py")).unwrap();
        let program = Program::new("test.py", &source).unwrap();
        let call = Call::expression(format!("solve({arguments})"));
        let [whole, narrow] = [Strategy::Memo, Strategy::Table].map(|strategy| {
            let options = roomy_options().strategy(strategy).tuning(tuning);
            program.run(&call, &options.solutions(1)).unwrap()
        });
        assert!(!narrow.functions[0].shortcuts.is_empty(), "{benchmark}");
        assert!(whole.solutions[0].len() > 1, "{benchmark}");
        assert_eq!(narrow.solutions, whole.solutions, "{benchmark}");
    }
}

#[test]
fn a_shortcut_has_its_line_its_split_and_its_complexity() {
    let source = "\
prices = [k * k % 23 for k in range(40)]
def profit(day):
    if day == 0:
        return 0
    return max(profit(bought) + prices[day] - prices[bought] for bought in range(day))
";
    let call = Call::expression("profit(39)");
    let lesson = "line 5: running value, from O(n^2) to O(n)\n    \
                  prices[day] + max(profit(j) - prices[j] for j in range(day))";
    let shortcuts = &forced(source, &call).functions[0].shortcuts;
    assert_eq!(
        shortcuts
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [lesson]
    );
}

#[test]
fn marks_scans_and_variable_steps_get_shortcuts() {
    let bodies = [
        "best = -1
    for j in range(max(0, i - 9), i):
        if f(j) >= 0 and (best < 0 or f(j) + a[i] < best):
            best = f(j) + a[i]
    return -1 if i % 5 == 1 else best",
        "best = None
    for j in range(max(0, i - 9), i):
        if f(j) is not None and (best is None or f(j) + a[i] < best):
            best = f(j) + a[i]
    return None if i % 5 == 1 else best",
        "ways = (f(j) + a[i] for j in range(max(0, i - 9), i) if f(j) is not None)
    return None if i % 5 == 1 else min(ways, default=None)",
        // The round that ends the loop reads the best so far.
        "best, last = None, 0
    for j in range(i - 1, -1, -1):
        if x[i] - x[j] > 20:
            last = 7 if best is None else best
            break
        value = f(j) + a[i]
        if best is None or value < best:
            best = value
    return (last + best) % 1000 + 5",
        "seen, best = False, 0
    for j in range(max(0, i - 9), i):
        if not seen or f(j) + a[i] > best:
            best = f(j) + a[i]
        seen = True
    return best + 1",
        // A round reads the whole sum, though only its remainder is read after the loop.
        "total = early = 0
    for j in range(i):
        if j == i - 5:
            early = total
        total += (f(j) + x[j]) % 101
    return (early // 7 + total) % 101",
        "j = i - 1
    while j > 0 and x[i] - x[j] < 20:
        j -= 1
    return max(f(i - 1), f(j) + a[i])",
        "for j in range(i - 1, -1, -1):
        if x[i] - x[j] >= 20:
            break
    return max(f(i - 1), f(j) + a[i])",
        "j = next((j for j in range(i - 1, -1, -1) if x[i] - x[j] >= 20), 0)
    return max(f(i - 1), f(j) + a[i])",
        "if a[i] % 2:
        earlier = range(i)
    else:
        earlier = range(i // 2, i)
    return sum(f(j) + 1 for j in earlier) % 1009",
    ];
    let strided = [
        "max(f(i - 1, room - used) + used // a[i] * x[i] for used in range(0, room + 1, a[i]))",
        "max(f(i - 1, left) + (room - left) // a[i] for left in range(room, -1, -a[i]))",
        "sum(f(i - 1, left) + 1 for left in range(room % a[i], room + 1, a[i])) % 1009",
    ];
    let cases = (bodies
        .map(|body| ("i", body.to_owned(), "f(60)"))
        .into_iter())
    .chain(strided.map(|value| ("i, room", format!("return {value}"), "f(6, 90)")));
    for (parameters, body, call) in cases {
        let source = format!(
            "a = [k * k % 23 + 1 for k in range(61)]\nx = [3 * k + k % 3 for k in range(61)]\n\
             def f({parameters}):\n    if i == 0:\n        return 0\n    {body}\n"
        );
        let report = &forced(&source, &Call::expression(call)).functions[0];
        assert!(!report.shortcuts.is_empty(), "{body}: {report:?}");
    }
}

#[test]
fn a_call_that_is_a_condition_still_raises() {
    let tuning = Tuning {
        shortcuts: true,
        ..Tuning::default()
    };
    let options = roomy_options().strategy(Strategy::Table).tuning(tuning);
    for condition in ["i - j >= 20", "i % 2", "z[j] > 1"] {
        let source = format!(
            "z = [int(k != 57) for k in range(61)]
def f(i):
    if i == 0 or 10 // z[i] == 77:
        return True
    found = False
    for j in range(i):
        if f(j) and {condition}:
            found = True
    return found
"
        );
        let program = Program::new("test.py", &source).unwrap();
        let error = program
            .run(&Call::expression("f(60)"), &options)
            .unwrap_err();
        assert!(error.message().contains("by zero"), "{condition}: {error}");
    }
}

#[test]
fn a_near_miss_gets_the_plain_table_and_a_reason() {
    let interval = |term: &str| {
        format!("0 if j - i < 2 else min(f(i, k) + f(k, j) + {term} for k in range(i + 1, j))")
    };
    let line = |clauses: &str| format!("0 if j == 0 else max([f(i, k) + {clauses}], default=0)");
    let cases = [
        (interval("a[i] * a[k] * a[j]"), "does not split"),
        (interval("a[i] * a[j]"), "quadrangle inequality"),
        (line("a[j - k] for k in range(j)"), "does not split"),
        (
            line("a[k] * a[j] + k * j for k in range(j)"),
            "more than one way",
        ),
        (line("a[k] * 0.1 for k in range(j)"), "floats"),
        (
            line("1 for k in range(j) if a[k] < a[j] and a[k] % 5 < a[j] % 5"),
            "more than one key",
        ),
        (line("k * j for k in range(j) if a[k] < a[j]"), "not sorted"),
    ];
    for (body, reason) in cases {
        let source =
            format!("a = [k * k % 23 + 1 for k in range(31)]\ndef f(i, j):\n    return {body}\n");
        let report = &forced(&source, &Call::expression("f(0, 30)")).functions[0];
        assert!(report.shortcuts.is_empty(), "{body}: {report:?}");
        assert!(
            report
                .reason
                .as_ref()
                .is_some_and(|found| found.contains(reason)),
            "{body}: {report:?}"
        );
    }
}

#[test]
fn a_split_and_a_reason_show_only_what_the_source_has() {
    let data = "a = [k * k % 23 for k in range(31)]\ng = [a[:], a[::-1]]\n";
    let cases = [
        (
            "return 0 if i == 0 else max(f(j) + g[i % 2][i] for j in range(i))",
            "g[...][...]",
        ),
        (
            "return 0 if i == 0 else max(h(j, 1) for j in range(i))\n\
             def h(i, k):\n    return k if i == 0 else max(f(j) + a[j] for j in range(i))",
            "f(j) + a[j]",
        ),
        (
            "if i == 0:\n        return 0, 0\n    return i, max(f(j)[1] + a[j] for j in range(i))",
            "f(j)[1] + a[j]",
        ),
        (
            "return 0 if i == 0 else max(f(k) + a[i - k] for k in range(i))",
            "an item of `a` depends",
        ),
    ];
    for (body, shown) in cases {
        let source = format!("{data}def f(i):\n    {body}\n");
        let outcome = forced(&source, &Call::expression("f(30)"));
        let reports = format!("{:?}", outcome.functions);
        assert!(reports.contains(shown), "{body}: {reports}");
    }
}

#[test]
fn a_walk_back_finds_the_layers_that_were_forgotten() {
    let source = "\
def best(k, i):
    if k == 0 or i == 0:
        return 0
    return max(best(k - 1, j) + 3 * j - i for j in range(i))
";
    let program = Program::new("test.py", source).unwrap();
    let call = Call::expression("best(40, 60)");
    let options = roomy_options().solutions(1);
    let tuning = Tuning {
        shortcuts: true,
        ..Tuning::default()
    };
    let outcome = program
        .run(
            &call,
            &options.clone().strategy(Strategy::Table).tuning(tuning),
        )
        .unwrap();
    let expected = program
        .run(&call, &options.strategy(Strategy::Interpret))
        .unwrap();
    assert_eq!(outcome.functions[0].shortcuts.len(), 1);
    assert_eq!(outcome.solutions, expected.solutions);
}
