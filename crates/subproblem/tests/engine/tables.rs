//! Tables and long solutions from compiled code, against those that the interpreter traces.

use std::collections::BTreeMap;

use subproblem::{Call, Options, Outcome, Program, Strategy, Table, Value};

const SOURCE: &str = include_str!("choices.py");

fn run(source: &str, call: &str, options: Options) -> Outcome {
    let program = Program::new("choices.py", source).unwrap();
    (program.run(&Call::expression(call), &options))
        .unwrap_or_else(|error| panic!("{call}: {error}"))
}

/// Each state's value and choice, by its function and its arguments.
fn rows(tables: &[Table]) -> BTreeMap<String, String> {
    let mut rows = BTreeMap::new();
    for table in tables {
        for row in 0..table.values.len() {
            let state: Vec<_> = table
                .arguments
                .iter()
                .map(|column| column.get(row))
                .collect();
            let parts = (table.choices.iter()).filter_map(|it| Some((&it.name, it.get(row)?)));
            let content = (table.values.get(row), parts.collect::<BTreeMap<_, _>>());
            let earlier = rows.insert(
                format!("{} {state:?}", table.function),
                format!("{content:?}"),
            );
            assert_eq!(earlier, None);
        }
    }
    rows
}

#[test]
fn compiled_code_names_each_choice_as_the_tracer_does() {
    let roots = SOURCE
        .lines()
        .filter_map(|line| line.strip_prefix("def root_"));
    for root in roots.map(|rest| format!("root_{}", rest.trim_end_matches(':'))) {
        let [traced, compiled] = [Strategy::Interpret, Strategy::Table].map(|strategy| {
            rows(
                &run(
                    SOURCE,
                    &root,
                    crate::roomy_options().strategy(strategy).tables(),
                )
                .tables,
            )
        });
        assert!(traced.len() > 20, "{root}");
        assert_eq!(traced.len(), compiled.len(), "{root}");
        for (traced, compiled) in traced.iter().zip(&compiled) {
            assert_eq!(traced, compiled, "{root}");
        }
    }
}

#[test]
fn a_table_has_the_choices_of_a_solution() {
    let options = crate::roomy_options().tables().solutions(1);
    let outcome = run(SOURCE, "root_spelled_out()", options);
    let table = &outcome.tables[0];
    assert!(outcome.solutions[0].len() > 3);
    for step in &outcome.solutions[0] {
        let row = table.arguments[0]
            .iter()
            .position(|u| u.as_ref() == step.args.first());
        let parts = table.choices.iter();
        let parts = parts.filter_map(|column| Some((column.name.clone(), column.get(row?)?)));
        assert_eq!(parts.collect::<Vec<_>>(), step.choice);
        assert_eq!(table.values.get(row.unwrap()).as_ref(), Some(&step.value));
    }
}

#[test]
fn a_long_solution_is_the_one_that_is_traced() {
    for call in ["likeliest(3000, 2)", "generator([4, 7, 10], 60_001)"] {
        let [one, two] =
            [1, 2].map(|count| run(SOURCE, call, crate::roomy_options().solutions(count)));
        assert_eq!(one.solutions[0], two.solutions[0], "{call}");
        let heading = format!("Solution 1 ({} steps)", one.solutions[0].len());
        assert!(one.solutions_text.replace(',', "").starts_with(&heading));
        assert!(one.solutions_text.contains("which --json lists"));
        assert!(one.solutions_text.contains("a base case"));
    }
}

#[test]
fn loops_and_recurrences_with_effects_have_tables_too() {
    let source = "
calls = []
def noisy(n):
    calls.append(n)
    return n if n < 2 else max(noisy(n - 1), noisy(n - 2) + n)

def filled(n):
    best = [0] * (n + 1)
    for i in range(2, n + 1):
        best[i] = max(best[i - 1], best[i - 2] + i)
    return best[n]
";
    for (call, last) in [("noisy(6)", 12), ("filled(6)", 12)] {
        let outcome = run(source, call, crate::roomy_options().tables());
        let table = &outcome.tables[0];
        assert!(
            table
                .values
                .iter()
                .any(|value| value == Some(Value::Int(last))),
            "{call}"
        );
        assert_eq!(table.choices[0].name, "option");
    }
}

#[test]
fn a_driver_whose_first_state_makes_no_call_gets_a_table() {
    let source = "
a = [3, 1, 4, 1, 5, 9, 2, 6]
def f(i):
    return 1 + max((f(j) for j in range(i) if a[j] < a[i]), default=0)
";
    let options = crate::roomy_options().strategy(Strategy::Table);
    let driven = run(source, "max(f(i) for i in range(8))", options.solutions(1));
    assert_eq!(driven.functions[0].strategy, Strategy::Table);
}

#[test]
fn a_csv_file_keeps_text_as_text() {
    let source = "
def f(value, text):
    return 0.5 if value == 0 else max(-f(value - 1, text + ','), -9)
";
    let outcome = run(source, "f(1, '=a')", crate::roomy_options().tables());
    let mut file = Vec::new();
    Table::write_csv(&outcome.tables, &mut file).unwrap();
    let expected =
        "value_,text,value,option\n0,\"'=a,\",0.5,\n1,'=a,-0.5,\"'-f(value - 1, text + ',')\"\n";
    assert_eq!(String::from_utf8(file).unwrap(), expected);
}
