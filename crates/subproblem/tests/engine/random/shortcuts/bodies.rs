//! The loop of a program that may have a shortcut: its guards, its term, its reduction and its spelling.

use super::super::dice::Dice;
use super::generate::{Shape, indent};

#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    Extremum(&'static str),
    Sum,
    Modular,
    Truth(&'static str),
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

pub fn body(dice: &Dice, shape: &Shape, reduction: Reduction) -> String {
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

pub fn generator(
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
pub fn accumulator(dice: &Dice, term: &str, reduction: Reduction) -> (String, String, String) {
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
