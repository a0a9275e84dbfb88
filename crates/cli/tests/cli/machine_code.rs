//! Generated code: its IRs as text, and its memory under a cap on address space.

use crate::shell::Shell;

const KNAPSACK: &str = "
from functools import cache

def solve(count, capacity):
    weights = [3 + i * 7 % 11 for i in range(count)]

    @cache
    def best(i, room):
        if i == count:
            return 0
        if weights[i] > room:
            return best(i + 1, room)
        return max(best(i + 1, room), i + best(i + 1, room - weights[i]))

    return best(0, capacity)
";

#[test]
fn each_ir_is_printed_on_request() {
    let shell = Shell::new().with("knapsack.py", KNAPSACK);
    let arguments = ["run", "knapsack.py", "solve(4, 100)", "--strategy", "table"];
    assert_eq!(shell.run(&arguments).stderr, "");
    let finished = shell.run(&[&arguments[..], &["--print-ir"]].concat());
    assert_eq!(finished.text(), "6");
    let mut rest = finished.stderr.as_str();
    for part in [
        "== recurrence\narray0 = [3, 10, 6, 13]\ndef best(i.0: int, room.1: int) -> int:\n",
        "== formula\ncell(n0, n1):\n",
        "== plan\nfor -n0 + 4 below 5\n",
        "== kernel\nb0():\n    s0 = arguments\n",
        "load i64 [Cells]\n",
        "return done\n",
    ] {
        let found = rest.split_once(part);
        rest = found.unwrap_or_else(|| panic!("no {part:?} in\n{rest}")).1;
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_deep_recurrences_share_a_capped_address_space() {
    let source = "
from functools import cache

def solve(k):
    @cache
    def f(i):
        return k if i < 2 else (f(i - 1) + f(i - 2)) % 1000003
    return f(20000), f

kept = [solve(k) for k in range(12)]
print(kept[-1][0])
";
    let shell = Shell::new().with("deep.py", source);
    for strategy in ["memo", "table"] {
        let output = std::process::Command::new("sh")
            .args(["-c", "ulimit -v 1000000 && exec \"$@\"", "sh"])
            .args([&crate::shell::binary(), "run"])
            .arg(shell.path("deep.py"))
            .args(["--strategy", strategy])
            .output();
        let finished = crate::shell::Finished::from(output.unwrap());
        assert_eq!((finished.text(), &*finished.stderr), ("726165", ""));
    }
}

#[test]
fn alignments_are_filled_by_their_differences() {
    for (interior, edge, plan, answer) in [
        (
            "f(i - 1, j - 1) + 1 if a[i - 1] == b[j - 1] else max(f(i - 1, j), f(i, j - 1))",
            "0",
            "across: [0, 1]\ndifferences down: [0, 1]\ncells: bits",
            "5450",
        ),
        (
            "min(f(i - 1, j) + 1, f(i, j - 1) + 1, f(i - 1, j - 1) + (a[i - 1] != b[j - 1]))",
            "i + j",
            "across: [-1, 0, 1]\ndifferences down: [-1, 0, 1]\ncells: bits",
            "4586",
        ),
        (
            "max(f(i - 1, j) - 5, f(i, j - 1) - 5, f(i - 1, j - 1) + (2 if a[i - 1] == b[j - 1] else -3))",
            "-5 * (i + j)",
            "cells: bytes",
            "-7546",
        ),
    ] {
        let source = format!(
            "a = [i * i % 1009 % 4 for i in range(9000)]\n\
             b = [i * i * i % 997 % 4 for i in range(8000)]\n\
             def f(i, j):\n    if i == 0 or j == 0:\n        return {edge}\n    return {interior}\n\
             print(f(len(a), len(b)))\n"
        );
        let shell = Shell::new().with("align.py", source);
        let finished = shell.run(&["run", "align.py", "--print-ir"]);
        assert_eq!(finished.text(), answer);
        assert!(finished.stderr.contains(plan), "{}", finished.stderr);
    }
}

#[test]
fn a_table_that_is_declined_names_the_line_to_blame() {
    for (lines, construct, line) in [
        (
            "k = n\n    while k % 3:\n        k //= 2",
            "a loop whose",
            8,
        ),
        ("k = 1\n    k += gcd(n, 12)", "a library function", 8),
        (
            "k = 1\n    k += data[f(n - 1) % 3]",
            "a call or a subscript",
            8,
        ),
    ] {
        let source = format!(
            "from math import gcd\ndata = [4, 5, 6]\n\n\
             def f(n):\n    if n == 0:\n        return 0\n    {lines}\n    return k + f(n - 1)\n"
        );
        let shell = Shell::new().with("f.py", source);
        let finished = shell.run(&["run", "f.py", "f(30)", "--strategy", "table"]);
        finished.fails(0, &[construct, &format!("(f.py:{line}:")]);
    }
}
