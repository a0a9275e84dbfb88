//! The edge of the Python subset: what lies beyond it is named, and builtins obey the limits.

use crate::shell::{Finished, Shell};

fn run(source: &str, options: &[&str]) -> Finished {
    Shell::new()
        .with("p.py", source)
        .run(&[&["run", "p.py"], options].concat())
}

#[test]
fn what_is_missing_is_refused_by_name() {
    for (source, name) in [
        ("eval('1')", "`eval`"),
        ("import numpy", "`numpy`"),
        ("import re\nre.match", "`re.match`"),
        ("from random import randint\nrandint(1, 6)", "`randint`"),
        ("from re import sub", "`re.sub`"),
        ("math.gamma(2)", "`math.gamma`"),
        ("'a'.casefold()", "`str.casefold`"),
        ("f'{1j:.2f}'", "`complex`"),
        ("with x: pass", "`with`"),
        ("'é'.encode()", "ASCII"),
        ("range(2**64)", "64 bits"),
        ("namedtuple('P', 'x')._make([1])", "`_make`"),
        ("# -*- coding: latin-1 -*-\nprint('é')", "`latin-1`"),
        (
            "#!/usr/bin/python\n# vim: set fileencoding=cp1252 :",
            "`cp1252`",
        ),
    ] {
        run(source, &[]).fails(2, &[name, "not supported", "p.py:"]);
    }
}

#[test]
fn a_declaration_of_utf8_or_a_late_one_is_no_obstacle() {
    for start in [
        "# coding=UTF_8",
        "\n# coding: utf-8-sig",
        "x = 1\n# coding: latin-1",
        "# decoding",
    ] {
        assert_eq!(run(&format!("{start}\nprint(len('é'))"), &[]).text(), "1");
    }
}

#[test]
fn an_attribute_that_only_cpython_has_is_not_taken_for_absent() {
    for (object, name) in [
        ("Fraction(1, 3)", "conjugate"),
        ("Fraction(1, 3)", "_numerator"),
        ("ValueError()", "with_traceback"),
        ("StopIteration()", "value"),
        ("namedtuple('P', 'x')", "x"),
        ("list", "mro"),
        ("functools", "total_ordering"),
    ] {
        let caught = format!("try: {object}.{name}\nexcept AttributeError: pass");
        for source in [format!("hasattr({object}, '{name}')"), caught] {
            let source = format!("from fractions import Fraction\n{source}");
            run(&source, &[]).fails(2, &[name, "not supported"]);
        }
    }
    assert_eq!(
        run("print(hasattr(ValueError(), 'code'))", &[]).text(),
        "False"
    );
}

#[test]
fn a_refusal_says_what_to_do_instead() {
    run("import re\nre.findall", &[]).fails(2, &["from subproblem import cache"]);
    run("from subproblem import cache", &[]).fails(2, &["from functools import cache"]);
    run("import numpy", &[]).fails(2, &["from subproblem import cache"]);
    run("with open('in.txt') as f: pass", &[]).fails(2, &["p.py:1:6", "sys.stdin"]);
}

#[test]
fn a_with_that_is_not_reached_is_no_obstacle() {
    let source =
        "def f(n): return 2 * n\nif __name__ == '__main__':\n  with open('a') as file: f(1)";
    assert_eq!(run(source, &["f(4)"]).text(), "8");
}

#[test]
fn only_standard_input_can_be_opened() {
    let shell = Shell::new().with("p.py", "print(open(0).read().split())\nopen('p.py')");
    let finished = shell.pipe("1 2\n3", &["run", "p.py"]);
    finished.fails(2, &["`open`", "p.py:2:1"]);
    assert_eq!(finished.stdout, "['1', '2', '3']\n");
}

#[test]
fn a_misspelt_builtin_gets_a_suggestion() {
    for (source, meant) in [
        ("[].apend(1)", "`append`"),
        ("math.factorail(3)", "`factorial`"),
        ("enumarate([])", "`enumerate`"),
        ("true", "`True`"),
    ] {
        run(source, &[]).fails(1, &["did you mean", meant]);
    }
}

#[test]
fn builtins_refuse_results_that_cannot_fit() {
    for source in [
        "factorial(10**9)",
        "comb(10**10, 10**9)",
        "1 << 10**12",
        "'a'.center(10**11)",
        "f'{1:.99999999999f}'",
        "('a' * 10**5).replace('a', 'b' * 10**6)",
        "product('ab', repeat=10**10)",
        "sorted(range(10**10))",
    ] {
        run(source, &[]).fails(3, &["memory limit"]);
    }
}

#[test]
fn builtins_that_loop_reach_the_time_limit() {
    for source in [
        "sum(range(10**12))",
        "deque(count(), maxlen=1)",
        "next(filter(None, repeat(0)))",
    ] {
        run(source, &["--time-limit", "0.1"]).fails(3, &["time limit"]);
    }
}
