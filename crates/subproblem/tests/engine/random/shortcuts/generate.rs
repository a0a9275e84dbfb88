//! A program whose loop may have a shortcut: a shape, a range, guards, a term, a reduction and a
//! spelling, chosen independently, over data that may just miss a condition.
//!
//! In every shape `i` is the moving parameter, `j` is the loop's index, and the lists have `n + 1` items.

use super::super::dice::Dice;
use super::bodies::{Reduction, accumulator, body, generator};

/// What the states are, and how a round names another.
pub struct Shape {
    parameters: &'static str,
    pub base: String,
    /// The `for` clause, and what then defines `j`, if that clause does not.
    pub clause: String,
    pub index: Option<String>,
    pub call: String,
    roots: Vec<String>,
}

pub fn generate(seed: u64) -> String {
    let dice = &Dice::new(seed);
    let n = dice.pick(&[3, 9, 12, 17, 24, 40]);
    let reduction = dice.pick(&[
        Reduction::Extremum("min"),
        Reduction::Extremum("min"),
        Reduction::Extremum("max"),
        Reduction::Extremum("max"),
        Reduction::Sum,
        Reduction::Modular,
        Reduction::Modular,
        Reduction::Truth("any"),
        Reduction::Truth("all"),
    ]);
    let is_interval = dice.chance(12);
    let shape = if is_interval {
        interval(dice)
    } else {
        shape(dice)
    };
    let body = match is_interval {
        true => interval_body(dice, &shape),
        false => body(dice, &shape, reduction),
    };
    let base_value = match reduction {
        _ if is_interval => dice.pick(&["0", "0", "0", "b[low]"]),
        Reduction::Truth(_) => dice.pick(&["True", "False", "a[i] % 2 == 0"]),
        Reduction::Extremum("min") if dice.chance(25) => "0 if i % 3 == 0 else inf",
        Reduction::Extremum("max") if dice.chance(25) => "0 if i % 3 == 0 else -inf",
        _ => dice.pick(&["1", "1", "b[i]", "i", "MOD + 3", "i % 2"]),
    };
    let Shape {
        parameters, base, ..
    } = &shape;
    let body = format!("if {base}:\n    return {base_value}\n{body}");
    let function = match dice.chance(85) {
        true => format!("@cache\ndef f({parameters}):\n{}", indent(&body)),
        false => hand_made(parameters, &body),
    };
    let solve = format!(
        "{}\n{function}\nreturn {}",
        data(dice, n),
        dice.pick(&shape.roots)
    );
    let imports =
        "from functools import cache\nfrom itertools import accumulate\nfrom math import inf";
    format!("{imports}\n\ndef solve():\n{}\n", indent(&solve))
}

/// Each `return` of the body becomes a store and a return.
fn hand_made(parameters: &str, body: &str) -> String {
    let store = |line: &str| match line.split_once("return ") {
        Some((margin, value)) => format!("{margin}memo[key] = {value}\n{margin}return memo[key]"),
        None => line.to_owned(),
    };
    let body = body.lines().map(store).collect::<Vec<_>>().join("\n");
    let body = format!("key = ({parameters})\nif key in memo:\n    return memo[key]\n{body}");
    format!("memo = {{}}\ndef f({parameters}):\n{}", indent(&body))
}

pub fn indent(text: &str) -> String {
    text.lines()
        .map(|line| format!("    {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn data(dice: &Dice, n: i64) -> String {
    let list = |low, high| {
        let mut items: Vec<String> = (0..=n)
            .map(|_| dice.between(low, high).to_string())
            .collect();
        if dice.chance(10) {
            let odd = [
                "-3",
                "0",
                "-1",
                "1.0",
                "True",
                "2**31",
                "3 * 10**9",
                "2**61",
                "-2**62",
                "2**62 - 1",
                "10**18",
            ];
            items[dice.between(0, n) as usize] = dice.pick(&odd).to_owned();
        }
        format!("[{}]", items.join(", "))
    };
    let scale = dice.pick(&[9, 9, 9, 30, 1000, 1_500_000_000, 1 << 59]);
    let mut lines = vec![
        format!(
            "n, K, D = {n}, {}, {}",
            dice.between(1, n + 1),
            dice.between(0, 25)
        ),
        format!(
            "MOD = {}",
            dice.pick(&["10**9 + 7", "10**9 + 7", "7", "2**61 - 1", "2**40"])
        ),
        format!("a = {}", list(0, dice.pick(&[3, 12, 40]))),
        format!("b = {}", list(-scale * dice.between(0, 1), scale)),
        format!("w = {}", list(dice.pick(&[0, 1, 1]), 6)),
        format!(
            "x = sorted({}, reverse={})",
            list(0, 60),
            dice.pick(&["False", "False", "True"])
        ),
        "P = list(accumulate(w, initial=0))".to_owned(),
        "rows = list(zip(x, b))".to_owned(),
        "def gap(p, q):\n    return x[p] - x[q]".to_owned(),
    ];
    if dice.chance(12) {
        lines.insert(
            6,
            format!("x[{}] = {}", dice.between(0, n), dice.between(0, 60)),
        );
    }
    lines.join("\n")
}

/// A loop over `from..to`, with the index or an offset as its variable, in either direction.
fn clause(dice: &Dice, from: &str, to: &str) -> (String, Option<String>) {
    match dice.between(0, 7) {
        0 => (format!("for j in reversed(range({from}, {to}))"), None),
        1 => (format!("for j in range({to} - 1, {from} - 1, -1)"), None),
        2 => (
            format!("for t in range({to} - ({from}))"),
            Some(format!("{from} + t")),
        ),
        3 => (
            format!("for t in range(1, {to} - ({from}) + 1)"),
            Some(format!("{to} - t")),
        ),
        _ => (format!("for j in range({from}, {to})"), None),
    }
}

fn shape(dice: &Dice) -> Shape {
    let strings = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
    let behind = [
        ("0", "i"),
        ("0", "i"),
        ("max(0, i - K)", "i"),
        ("max(0, i - w[i])", "i"),
        ("i // 2", "i"),
        ("0", "i - 2"),
    ];
    let ahead = [
        ("i + 1", "n + 1"),
        ("i + 1", "min(n, i + K) + 1"),
        ("i + 1", "min(n + 1, i + a[i])"),
        ("i + w[i] + 1", "n + 1"),
    ];
    let anywhere = [
        ("0", "n + 1"),
        ("0", "n + 1"),
        ("0", "i + 1"),
        ("i", "n + 1"),
        ("max(0, i - K)", "min(n, i + 2) + 1"),
        ("min(n, a[i])", "min(n, a[i] + K)"),
        ("0", "n - i"),
    ];
    let layered = strings(&[
        "f(3, n)",
        "f(9, 0)",
        "[f(2, i) for i in range(n + 1)]",
        "[f(k, n // 2) for k in (12, 1, 6)]",
    ]);
    let (parameters, base, (from, to), call, roots) = match dice.between(0, 11) {
        0..=2 => (
            "i",
            "i == 0",
            dice.pick(&behind),
            "f(j)",
            strings(&["f(n)", "[f(i) for i in range(n + 1)]"]),
        ),
        3 | 4 => (
            "i",
            "i >= n",
            dice.pick(&ahead),
            "f(j)",
            strings(&["f(0)", "[f(i) for i in range(n, -1, -1)]"]),
        ),
        5 => (
            "i, k",
            "i == 0",
            dice.pick(&behind),
            "f(j, 1 - k)",
            strings(&["f(n, 0)", "f(n, 1), f(n - 1, 0)"]),
        ),
        6 | 7 => (
            "k, i",
            "k == 0",
            dice.pick(&anywhere),
            "f(k - 1, j)",
            layered,
        ),
        8 => (
            "k, i",
            "k == 0 or i == 0",
            dice.pick(&behind),
            dice.pick(&["f(k - 1, j)", "f(k, j)"]),
            layered,
        ),
        9 => {
            let (clause, index) = (
                "for t in range(1, min(k, i) + 1)".to_owned(),
                Some("i - t".to_owned()),
            );
            let (base, call) = ("k == 0 or i == 0".to_owned(), "f(k - t, j)".to_owned());
            return Shape {
                parameters: "k, i",
                base,
                clause,
                index,
                call,
                roots: strings(&["f(n, n)", "f(3, n)"]),
            };
        }
        _ => {
            let (step, sign) = (
                dice.pick(&["w[k]", "w[k]", "3"]),
                dice.pick(&["-", "-", "+"]),
            );
            let room = if sign == "-" { "i" } else { "(n - i)" };
            let count = dice.pick(&[
                format!("{room} // {step}"),
                format!("min(abs(a[k]), {room} // {step})"),
            ]);
            let (clause, index) = match dice.between(0, 4) {
                0 => (
                    format!("for u in range(0, ({count}) * {step} + 1, {step})"),
                    Some(format!("i {sign} u")),
                ),
                1 => (
                    format!(
                        "for j in range(i, i {sign} ({count}) * {step} {sign} 1, {sign}{step})"
                    ),
                    None,
                ),
                2 => (format!("for j in range(i % {step}, i + 1, {step})"), None),
                _ => (
                    format!("for t in range({count} + 1)"),
                    Some(format!("i {sign} t * {step}")),
                ),
            };
            let taken = match clause.contains("for t") {
                true => "t".to_owned(),
                false => format!("({sign}(j - i) // {step})"),
            };
            let roots = strings(&["f(3, n)", "f(3, 0)", "[f(2, i) for i in range(n + 1)]"]);
            let call = match dice.chance(35) {
                true => format!("(f(k - 1, j) + {taken} * b[k])"),
                false => "f(k - 1, j)".to_owned(),
            };
            return Shape {
                parameters: "k, i",
                base: "k == 0".to_owned(),
                clause,
                index,
                call,
                roots,
            };
        }
    };
    let (clause, index) = clause(dice, from, to);
    Shape {
        parameters,
        base: base.to_owned(),
        clause,
        index,
        call: call.to_owned(),
        roots,
    }
}

fn interval(dice: &Dice) -> Shape {
    let (base, from, to, call) = dice.pick(&[
        (
            "high - low <= 1",
            "low + 1",
            "high",
            "f(low, j) + f(j, high)",
        ),
        (
            "high - low <= 3",
            "low + 1",
            "high",
            "f(low, j) + f(j, high)",
        ),
        ("low >= high", "low", "high", "f(low, j) + f(j + 1, high)"),
        (
            "low >= high",
            "low",
            "high",
            "f(low, j) + f(j + 1, high) - w[j]",
        ),
        (
            "low >= high",
            "low",
            "high",
            "(f(low, j) if j > low else 0) + f(j + 1, high)",
        ),
    ]);
    let (parameters, call, roots) = match dice.chance(80) {
        true => (
            "low, high",
            call.to_owned(),
            vec![
                "f(0, n)".to_owned(),
                "[f(i, n) for i in range(n + 1)]".to_owned(),
            ],
        ),
        false => (
            "high, low",
            call.replace("low, j", "j, low")
                .replace("j + 1, high", "high, j + 1")
                .replace("j, high", "high, j"),
            vec!["f(n, 0)".to_owned()],
        ),
    };
    let (clause, index) = clause(dice, from, to);
    Shape {
        parameters,
        base: base.to_owned(),
        clause,
        index,
        call,
        roots,
    }
}

fn interval_body(dice: &Dice, shape: &Shape) -> String {
    let cost = dice.pick(&[
        "P[high] - P[low]",
        "sum(w[low:high])",
        "gap(high, low)",
        "(P[high] - P[low]) ** 2",
        "sum(b[low:high])",
        "a[low] * a[high]",
        "P[low] - P[high]",
    ]);
    let extra = dice.pick(&[
        "",
        "",
        "",
        "",
        " + a[low] * a[j] * a[high]",
        " + a[j]",
        " + 12 // w[j]",
        " + w[j] * x[high]",
    ]);
    let name = dice.pick(&["min", "min", "min", "max"]);
    let term = format!("{}{extra}", shape.call);
    if dice.chance(50) {
        return generator(
            dice,
            shape,
            &[],
            &format!("{term} + {cost}"),
            Reduction::Extremum(name),
        )
        .replace("b[i]", "b[low]");
    }
    let (start, step, result) = accumulator(dice, &term, Reduction::Extremum(name));
    let index = shape
        .index
        .as_ref()
        .map_or(String::new(), |index| format!("j = {index}\n"));
    format!(
        "seen = 0\nbest = {start}\n{}:\n{}\nreturn ({result}) + {cost}",
        shape.clause,
        indent(&(index + &step))
    )
    .replace("[i]", "[low]")
}
