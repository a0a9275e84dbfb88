//! Random recursions that return tuples, and whose loops are `while`s that may or may not count.

use super::dice::Dice;

pub fn generate(seed: u64) -> String {
    let dice = &Dice::new(seed);
    let n = dice.length(40);
    let scores = dice.pick(&[
        &["0", "1", "2", "5", "-3"][..],
        &["0", "1", "2", "5", "-3"],
        &["100", "30000", "7"],
        &["0.5", "1.25"],
        &["3", "7", "4611686018427387904"],
        &["0.1", "0.7", "2.0", "-0.0"],
        &["1", "2", "inf"],
        &["1", "1.0", "True"],
    ]);
    let label = dice.pick(&["j", "j", "j > 3", "'ab'[j % 2]", "j << 55", "7 // (j - 30)"]);
    let blank = dice.pick(&["-1", "-1", "-1", "None", "None", "False"]);
    let zero = dice.pick(&[scores[0], scores[0], scores[1], scores[1], "0", "-inf"]);
    let call = dice.pick(&["f(j, k)", "f(j, k - 1)", "f(j, k - j % 2)"]);
    let (start, step, result) = match dice.between(0, 4) {
        0 => (
            format!("best = ({zero}, {blank})"),
            format!("t = {call}[0] + w[j]\nif t > best[0]:\n    best = (t, {label})"),
            "best",
        ),
        1 => (
            format!("best = ({zero}, -1)"),
            format!(
                "best = {}(best, ({call}[0] + w[j], {label}))",
                dice.pick(&["max", "min"])
            ),
            "best",
        ),
        2 => (
            format!("top, ways = {zero}, 1"),
            format!(
                "t, c = {call}\nif t + w[j] > top:\n    top, ways = t + w[j], c\n\
                 elif t + w[j] == top:\n    ways = (ways + c) % 1009"
            ),
            "top, ways",
        ),
        3 => (
            format!("top, odd = {zero}, False"),
            format!("t, c = {call}\ntop = max(top, t + w[j])\nodd = odd != c or j % 5 == 0"),
            "top, odd",
        ),
        _ => (
            format!("top = {zero}"),
            format!("top = max(top, {call}[0] + w[j])"),
            dice.pick(&["top, j", "top, j, i - j > 2"]),
        ),
    };
    // The loop may instead be a search, whose end is the next state.
    let (step, after) = match dice.chance(25) {
        true => (
            dice.pick(&[
                "pass",
                "if a[j] > 3:\n    found = j",
                "if a[j] > 3:\n    found = j + k\n    break",
            ])
            .to_owned(),
            format!(
                "j = {}\nif i < j < n:\n    {}",
                dice.pick(&["j", "found"]),
                step.replace('\n', "\n    ")
            ),
        ),
        false => (step, "pass".to_owned()),
    };
    let leap = dice.pick(&["", "", "", "f(found, k - 1)", "f(max(j, i + 1), k)"]);
    let base = match result {
        "best" => format!("{zero}, {blank}"),
        "top, odd" => format!("{zero}, True"),
        "top, j, i - j > 2" => format!("{zero}, 1, False"),
        _ => format!("{zero}, 1"),
    };
    format!(
        "from functools import cache
from math import inf
n, w, a = {n}, {}, {}
def fits(i, j):
    return sum(a[p] for p in range(i, j + 1)) < 20
@cache
def f(i, k):
    if i >= n - 1 or k <= 0:
        return {base}
    {start}
    found = n
    {}
    {}
    {leap}
    return {result}
def solve():
    return f(0, 3), [f(i, 2) for i in range(0, n, 7)]
",
        dice.list(n, || dice.pick(scores)),
        dice.integers(n, 0, 6),
        repetition(dice, &step).replace('\n', "\n    "),
        after.replace('\n', "\n    "),
    )
}

/// A loop that runs `step` on some of the `j` after `i`.
fn repetition(dice: &Dice, step: &str) -> String {
    let stride = dice.pick(&["1", "1", "1", "1", "2", "2", "1 + a[i] % 2"]);
    let (first, advance, bounds) = match dice.chance(60) {
        true => (
            "i + 1",
            format!("j += {stride}"),
            [
                "j < n",
                "n - 1 >= j",
                "j - i <= n - 1 - i",
                "not j >= n",
                "n - j > 0",
                "j <= n",
            ],
        ),
        false => (
            "n - 1",
            format!("j = j - ({stride})"),
            [
                "j > i",
                "i + 1 <= j",
                "j - 1 >= i",
                "i - j < 0",
                "not j <= i",
                "j > i + 0.5",
            ],
        ),
    };
    let bound = dice.pick(&bounds);
    let test = dice.pick(&[
        bound.to_owned(),
        bound.to_owned(),
        format!("{bound} and j - i < 9"),
        format!("{bound} and fits(i, j)"),
        format!("{bound} and fits(i, j) and fits(j, j)"),
        format!("k > 1 and {bound}"),
        format!("a[j] < 6 and {bound}"),
    ]);
    let skip = dice.pick(&[
        String::new(),
        String::new(),
        String::new(),
        format!("if a[j] == 3:\n    {advance}\n    continue\n"),
        format!("if a[j] == 3:\n    {advance}\n    {advance}\n    continue\n"),
        "if a[j] == 5:\n    break\n".to_owned(),
    ]);
    let (head, exit) = match dice.chance(80) {
        true => (test, String::new()),
        false => ("True".to_owned(), format!("if not ({test}):\n    break\n")),
    };
    let body = format!("{exit}{skip}{step}\n{advance}").replace('\n', "\n    ");
    let otherwise = dice.pick(&["", "", "", "\nelse:\n    j += 100"]);
    format!("j = {first}\nwhile {head}:\n    {body}{otherwise}")
}
