//! The public interface.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use subproblem::{BigInt, Call, Error, ErrorKind, Options, Outcome, Program, Strategy, Value};

use crate::roomy_options;

const DEPTH: &str = "def depth(n):\n    return 0 if n == 0 else 1 + depth(n - 1)\n";

fn run(source: &str, call: &Call) -> Result<Outcome, Error> {
    Program::new("test.py", source)?.run(call, &roomy_options())
}

fn failure(source: &str, expression: &str) -> Error {
    run(source, &Call::expression(expression)).unwrap_err()
}

#[test]
fn every_kind_of_value_survives_a_round_trip() {
    let value = Value::Tuple(vec![
        Value::None,
        true.into(),
        i64::MIN.into(),
        "9".repeat(40).parse::<BigInt>().unwrap().into(),
        f64::INFINITY.into(),
        "é\n".into(),
        [[1], [2]].into(),
        Value::Set(vec![2.into(), 1.into()]),
        Value::Dict(vec![(Value::FrozenSet(vec![1.into()]), (1, 2.5).into())]),
    ]);
    let outcome = run("", &Call::function("lambda x: x").argument(value.clone())).unwrap();
    assert_eq!(outcome.value, value);
}

#[test]
fn the_outcome_has_the_repr_the_output_and_the_report() {
    let source = format!("{DEPTH}print('ready')");
    let outcome = run(&source, &Call::expression("str(depth(5))")).unwrap();
    assert_eq!(
        (outcome.repr.as_str(), outcome.printed.as_str()),
        ("'5'", "ready\n")
    );
    let [report] = outcome.functions.as_slice() else {
        panic!("{outcome:?}")
    };
    assert_eq!((report.name.as_str(), report.states), ("depth", 6));
}

#[test]
fn only_a_script_is_main() {
    let program = Program::new(
        "test.py",
        "if __name__ == '__main__':\n    print(int(input()) * 2)",
    )
    .unwrap();
    let options = roomy_options().stdin(Cursor::new("21\n"));
    assert_eq!(
        program
            .run(&Call::expression("1"), &options)
            .unwrap()
            .printed,
        ""
    );
    assert_eq!(
        program.run(&Call::script(), &options).unwrap().printed,
        "42\n"
    );
}

#[test]
fn errors_have_kinds() {
    assert_eq!(failure("def f(:", "1").kind(), ErrorKind::Syntax);
    assert_eq!(
        failure("import os\nos.getcwd()", "1").kind(),
        ErrorKind::Unsupported
    );
    assert_eq!(
        failure("def f(n): return f(1 - n)", "f(0)").kind(),
        ErrorKind::Cycle
    );
    assert_eq!(
        failure("import sys", "sys.exit(4)").kind(),
        ErrorKind::Exited(4)
    );
    assert_eq!(failure("", "[][0]").exception(), Some("IndexError"));
}

#[test]
fn unfit_arguments_differ_from_a_type_error_inside() {
    let kind = |call: Call| run(DEPTH, &call).unwrap_err().kind();
    assert_eq!(
        kind(Call::function("depth").keyword("m", 1)),
        ErrorKind::Arguments
    );
    assert_eq!(kind(Call::function("depth")), ErrorKind::Arguments);
    assert_eq!(
        kind(Call::function("depth").argument(Value::Other("<f>".into()))),
        ErrorKind::Arguments
    );
    assert_eq!(
        kind(Call::function("depth").argument("one")),
        ErrorKind::Raised
    );
}

#[test]
fn a_fault_names_its_line_and_its_state() {
    let error = failure("def go(i):\n    return [1, 2][i] + go(i + 1)", "go(0)");
    assert_eq!(
        error.to_string(),
        "test.py:2:12: IndexError: list index out of range (while solving go(2))"
    );
}

#[test]
fn a_small_stack_is_enough() {
    let work = || {
        let nested = format!("{DEPTH}x = {}1{}", "(".repeat(150), ",)".repeat(150));
        assert_eq!(
            run(&nested, &Call::expression("depth(20_000)"))
                .unwrap()
                .value,
            Value::Int(20_000)
        );
        let chain = "x = ()\nfor i in range(5_000):\n    x = (x,)";
        assert_eq!(
            run(chain, &Call::expression("x")).unwrap().repr.len(),
            15_002
        );
    };
    thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_list_that_holds_itself_can_be_returned() {
    let outcome = run("x = [1]\nx.append(x)", &Call::expression("x")).unwrap();
    assert_eq!(
        outcome.value,
        Value::List(vec![1.into(), Value::Other("[1, [...]]".into())])
    );
}

#[test]
fn every_strategy_stops_at_the_time_limit_or_on_request() {
    let source = "def f(n, k):\n    if n == 0:\n        return k\n    return max(f(n - 1, j) * 7 % 1009 for j in range(k + 1))";
    let program = Program::new("test.py", source).unwrap();
    let call = Call::expression("f(100_000, 100_000)");
    for strategy in [Strategy::Interpret, Strategy::Memo, Strategy::Table] {
        let options = roomy_options().strategy(strategy);
        let timed = options.clone().time_limit(Duration::from_millis(50));
        assert_eq!(
            program.run(&call, &timed).unwrap_err().kind(),
            ErrorKind::TimeLimit
        );
        let cancelled = options.on_progress(|_| ControlFlow::Break(()));
        assert_eq!(
            program.run(&call, &cancelled).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
}

#[test]
fn progress_arrives_on_the_calling_thread() {
    let (sender, receiver) = mpsc::channel();
    let options = Options::new().on_progress(move |_| {
        sender.send(thread::current().id()).unwrap();
        ControlFlow::Break(())
    });
    let endless = Program::new("test.py", "while True: pass").unwrap();
    endless.run(&Call::script(), &options).unwrap_err();
    assert_eq!(receiver.recv().unwrap(), thread::current().id());
}

#[test]
fn each_docstring_has_its_own_copy_of_the_globals() {
    let source = r#"
"""
>>> STEP = 10
>>> STEP, step()
(10, 1)
"""
STEP = 1
def step():
    """
    >>> STEP
    1
    """
    def hidden():
        """
        >>> 1
        2
        """
    return STEP
class Walker:
    def walk(self):
        """
        >>> print('left'); print()
        left
        <BLANKLINE>
        >>> slow()  # doctest: +SKIP
        """
"#;
    let tests = Program::new("test.py", source)
        .unwrap()
        .test(&roomy_options())
        .unwrap();
    let results: Vec<_> = tests
        .examples
        .iter()
        .map(|example| (example.line, example.passed))
        .collect();
    assert_eq!(results, [(3, true), (4, true), (10, true), (22, true)]);
}
