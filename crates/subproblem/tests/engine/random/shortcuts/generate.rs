//! A program whose loop may have a shortcut: a shape, a range, guards, a term, a reduction and a
//! spelling, chosen independently, over data that may just miss a condition.
//!
//! In every shape `i` is the moving parameter, `j` is the loop's index, and the lists have `n + 1` items.

use super::super::dice::Dice;

/// What the states are, and how a round names another.
struct Shape {
    parameters: &'static str,
    base: String,
    /// The `for` clause, and what then defines `j`, if that clause does not.
    clause: String,
    index: Option<String>,
    call: String,
    roots: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reduction {
    Extremum(&'static str),
    Sum,
    Modular,
    Truth(&'static str),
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

fn indent(text: &str) -> String {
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

fn guard(dice: &Dice, call: &str) -> String {
    let comparison = dice.pick(&["<", "<=", ">", ">=", "==", "!="]);
    match dice.between(0, 19) {
        0..=3 => format!("a[j] {comparison} a[i]"),
        4 => format!("a[i] - a[j] == {}", dice.between(-2, 2)),
        5 | 6 => format!(
            "j {comparison} {}",
            dice.pick(&["i", "i - K", "n - i", "3", "a[i]"])
        ),
        7 | 8 => format!(
            "{} {comparison} D",
            dice.pick(&[
                "x[i] - x[j]",
                "gap(j, i)",
                "rows[j][0] - rows[i][0]",
                "P[i] - P[j]"
            ])
        ),
        9 => format!(
            "abs({}) <= K",
            dice.pick(&["i - j", "a[i] - a[j]", "x[i] - x[j]"])
        ),
        10 | 11 => format!("used {} D", dice.pick(&["<=", "<=", "<", ">", "=="])),
        12 => dice
            .pick(&[
                "a[j] % 2",
                "b[j] > 0",
                "w[j] != 2",
                "a[i] % 3",
                "j % 2 != i % 2",
            ])
            .to_owned(),
        13 => format!("(P[i] - P[j]) % 3 == {}", dice.between(0, 3)),
        14 => dice.pick(&[
            format!("{call} != inf"),
            format!("{call} > 0"),
            format!("{call} < b[i]"),
        ]),
        15 => format!("sum(w[j:i]) {comparison} D"),
        16 => format!("2 * j {comparison} i"),
        17 => "(i - j) * w[i] <= D".to_owned(),
        _ => dice
            .pick(&[
                "i * j % 3",
                "b[j] < b[i]",
                "a[j] * a[i] < 30",
                "12 // w[j] > 2",
                "a[j + 1] > 1",
                "a[i - j] < 5",
            ])
            .to_owned(),
    }
}

fn addend(dice: &Dice) -> &'static str {
    let splits = [
        "b[j]",
        "b[i]",
        "(b[i] - b[j])",
        "(i - j)",
        "3",
        "used",
        "rows[j][1]",
        "a[j] * b[j]",
        "sum(w[j:i])",
        "abs(i - j)",
        "max(i, j)",
        "abs(a[i] - a[j])",
        "abs(x[i] - x[j])",
        "(b[j] if a[j] < a[i] else 1)",
    ];
    let lines = [
        "(x[i] - x[j]) ** 2",
        "a[i] * a[j]",
        "(b[i] - b[j]) ** 2",
        "used * used",
        "(i - j) * b[i]",
        "gap(i, j) * w[j]",
        "(P[i] - P[j] - K) ** 2",
        "sum((x[i] - x[m]) * w[m] for m in range(j, i))",
    ];
    let misses = [
        "(i * j) % 5",
        "a[i - j]",
        "(a[i] ^ a[j])",
        "(x[i] - x[j]) ** 3",
        "12 // w[j]",
        "b[j + 1]",
        "(b[i] - b[j]) // 2",
        "0.5",
        "min(a[i], a[j])",
    ];
    match dice.between(0, 9) {
        0..=5 => dice.pick(&splits),
        6..=8 => dice.pick(&lines),
        _ => dice.pick(&misses),
    }
}

fn term(dice: &Dice, call: &str, reduction: Reduction) -> String {
    let mut term = match reduction {
        Reduction::Truth(_) => {
            return dice.pick(&[
                call.to_owned(),
                format!("not {call}"),
                format!("({call} and a[j] != 1)"),
            ]);
        }
        Reduction::Extremum(_) if dice.chance(8) => {
            format!("{}({call}, b[i])", dice.pick(&["min", "max"]))
        }
        Reduction::Extremum(_) => format!("{}{call}", dice.pick(&["", "", "", "", "-", "2 * "])),
        _ if dice.chance(35) => format!("{call} * {}", addend(dice)),
        Reduction::Modular if dice.chance(20) => format!("{call} * b[j] % MOD"),
        _ => call.to_owned(),
    };
    for _ in 0..dice.pick(&[0, 0, 1, 1, 1, 2]) {
        term += &format!(" {} {}", dice.pick(&["+", "+", "-"]), addend(dice));
    }
    term
}

fn body(dice: &Dice, shape: &Shape, reduction: Reduction) -> String {
    let guards: Vec<String> = (0..dice.pick(&[0, 0, 1, 1, 1, 2]))
        .map(|_| guard(dice, &shape.call))
        .collect();
    let term = term(dice, &shape.call, reduction);
    let has_total = term.contains("used") || guards.iter().any(|guard| guard.contains("used"));
    if !has_total && dice.chance(40) {
        return generator(dice, shape, &guards, &term, reduction);
    }
    let (start, step, mut result) = accumulator(dice, &term, reduction);
    let mut round = step;
    // A second variable, which some rounds assign and which may read the first.
    let has_mark = dice.chance(25);
    let mark = match has_mark {
        true => format!(
            "mark = {}\n    ",
            dice.pick(&[
                "j",
                "j",
                "j + 1",
                "b[j]",
                "1",
                "best or 2",
                "(best or 2) // 3",
                "mark + 1",
                "12 // w[j]"
            ])
        ),
        false => String::new(),
    };
    if has_mark {
        result = format!(
            "({result}) {}",
            dice.pick(&["+ mark", "+ mark % MOD + 1", "== mark", "and mark"])
        );
        match dice.between(0, 3) {
            0 => round = format!("{}\n{round}", mark.trim_end()),
            1 => {
                round = format!(
                    "{round}\nif {}:\n    {}",
                    guard(dice, &shape.call),
                    mark.trim_end()
                )
            }
            _ => {}
        }
    }
    let adds_first = dice.chance(70);
    for guard in guards.iter().rev() {
        round = match dice.between(0, 3) {
            0 => format!("if not ({guard}):\n    continue\n{round}"),
            1 => format!("if not ({guard}):\n    {mark}break\n{round}"),
            2 if dice.chance(25) => format!("{round}\nif not ({guard}):\n    break"),
            _ => format!("if {guard}:\n{}", indent(&round)),
        };
    }
    let addition = format!(
        "used += {}",
        dice.pick(&["w[j]", "w[j]", "b[j]", "1", "w[j] + 1", "a[j] > 2"])
    );
    round = match (has_total, adds_first) {
        (false, _) => round,
        (true, true) => format!("{addition}\n{round}"),
        (true, false) => format!("{round}\n{addition}"),
    };
    let index = shape
        .index
        .as_ref()
        .map_or(String::new(), |index| format!("j = {index}\n"));
    format!(
        "used = mark = seen = 0\nbest = {start}\n{}:\n{}\nreturn {result}",
        shape.clause,
        indent(&(index + &round))
    )
}

fn generator(
    dice: &Dice,
    shape: &Shape,
    guards: &[String],
    term: &str,
    reduction: Reduction,
) -> String {
    let filter: String = guards.iter().map(|guard| format!(" if {guard}")).collect();
    let mut items = format!("{term} {}{filter}", shape.clause);
    if let Some(index) = &shape.index {
        // No other name or keyword has this letter.
        items = items.replace('j', &format!("({index})"));
    }
    match reduction {
        Reduction::Extremum(name) => {
            let worst = if name == "min" {
                ", default=inf"
            } else {
                ", default=-inf"
            };
            let default = dice.pick(&["", ", default=0", ", default=0", worst, ", default=b[i]"]);
            format!(
                "return {}{name}(({items}){default})",
                dice.pick(&["", "b[i] + "])
            )
        }
        Reduction::Sum => format!(
            "return sum({items}){}",
            dice.pick(&["", " // 3", " // n + 1"])
        ),
        Reduction::Modular => format!("return (1 + sum({items})) % MOD"),
        Reduction::Truth(name) => format!("return {name}({items})"),
    }
}

/// The first value of `best`, a round's statements, and the function's result.
fn accumulator(dice: &Dice, term: &str, reduction: Reduction) -> (String, String, String) {
    let (start, step, result) = match reduction {
        Reduction::Extremum(name) => {
            let (sign, beats) = if name == "min" { ("", "<") } else { ("-", ">") };
            let start = dice.pick(&[
                format!("{sign}inf"),
                format!("{sign}10**18"),
                format!("{sign}(2**63 - 1)"),
                "0".to_owned(),
                "1".to_owned(),
                "b[i]".to_owned(),
            ]);
            match dice.between(0, 7) {
                3 | 4 => {
                    let (mark, is_marked) = dice.pick(&[
                        ("-1", "best == -1"),
                        ("-1", "best < 0"),
                        ("0", "not best"),
                        ("9", "best >= 9"),
                        ("0", "best == 1"),
                        ("None", "best is None"),
                        ("0", "not seen"),
                        ("b[i]", "seen == 0"),
                    ]);
                    let step = dice.pick(&[
                        format!("if {is_marked} or value {beats} best:\n    best = value"),
                        format!("best = value if {is_marked} else {name}(best, value)"),
                        format!("if a[j] != 2 and ({is_marked} or value {beats} best):\n    best = value"),
                    ]);
                    (
                        mark.to_owned(),
                        format!("value = {term}\n{step}\nseen = 1"),
                        "best or 0",
                    )
                }
                0 => (
                    start,
                    format!("if {term} {beats} best:\n    best = {term}"),
                    "best",
                ),
                1 => (
                    start,
                    format!("value = {term}\nif value {beats}= best:\n    best = value"),
                    "best + a[i]",
                ),
                2 => (
                    "None".to_owned(),
                    format!(
                        "value = {term}\nif best is None or value {beats} best:\n    best = value"
                    ),
                    "0 if best is None else best",
                ),
                _ => (start, format!("best = {name}(best, {term})"), "best"),
            }
        }
        Reduction::Sum => (
            "1".to_owned(),
            format!("best {} {term}", dice.pick(&["+=", "-="])),
            dice.pick(&["best", "best // 4"]),
        ),
        Reduction::Modular => {
            let start = dice.pick(&["0", "0", "1", "b[i]"]).to_owned();
            match dice.between(0, 4) {
                0 => (start, format!("best += {term}"), "best % MOD"),
                1 => (start, format!("best += ({term}) % MOD"), "best % MOD + 1"),
                2 => (
                    start,
                    format!("best += {term}\nif best >= MOD:\n    best -= MOD"),
                    "best",
                ),
                _ => (start, format!("best = (best + {term}) % MOD"), "best"),
            }
        }
        Reduction::Truth(name) => {
            let (start, other, test, join, bits) = if name == "any" {
                ("False", "True", "", "or", "|=")
            } else {
                ("True", "False", "not ", "and", "&=")
            };
            let step = dice.pick(&[
                format!("if {test}{term}:\n    return {other}"),
                format!("if {test}{term}:\n    best = {other}\n    break"),
                format!("if {test}{term}:\n    best = {other}"),
                format!("best = best {join} {term}"),
                format!("best {bits} {term}"),
            ]);
            (start.to_owned(), step, "best")
        }
    };
    (start, step, result.to_owned())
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
