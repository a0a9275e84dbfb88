//! Random recursions over frozensets, some of which depend on the order of the members.

use super::dice::Dice;

pub fn generate(seed: u64) -> String {
    let dice = &Dice::new(seed);
    let members = ["0", "8", "16", "24", "3", "1", "9", "40", "62"];
    let mut members = dice.some(6, &members);
    members.extend(dice.chance(6).then(|| dice.pick(&["63", "-1", "True"])));
    let weights = dice.pick(&[
        &["0", "1", "2", "5"][..],
        &["0", "1", "2", "5"],
        &["0.1", "0.7", "1e16", "2.0"],
        &["0.0", "-0.0", "0.5"],
        &["1", "1.0", "True"],
        &["nan", "0.5", "1.5"],
    ]);
    let rest = dice.pick(&[
        "s - {x}",
        "s ^ {x}",
        "s.difference([x])",
        "s - frozenset((x,))",
        "(s - {x}) & (groups[x % 3] | s)",
        "frozenset(y for y in sorted(s) if y != x)",
    ]);
    let value = format!("w[x % 7] {} f({rest})", dice.pick(&["+", "+", "*", "-"]));
    let filter = dice.pick(&[
        "True",
        "x % 3 or len(s) < 3",
        "x + 1 not in s",
        "not s <= groups[x % 3]",
        "s != {x, 8}",
        "s.isdisjoint([x - 8]) or groups[0].issubset(s)",
        "x < max(s) or s > groups[1]",
    ]);
    let (start, extreme) = (
        dice.pick(&["0", "inf", "-inf", "0.5"]),
        dice.pick(&["min", "max"]),
    );
    let items = dice.pick(&["s", "s", "s", "sorted(s)"]);
    let update = dice.pick(&[
        format!("best = {extreme}(best, {value})"),
        format!("best = {extreme}({value}, best)"),
        format!(
            "t = {value}\nif t {} best:\n    best = t",
            dice.pick(&["<", ">=", "!="])
        ),
        format!("t = {value}\nif best > t:\n    best = t\n    last = x"),
        format!("best += {value}"),
        format!("best = (best + {value}) % MOD"),
        format!("best = best * 2 + {value}"),
        format!("best += {value} + last\nlast = x"),
        format!("best += {value}\nif x > 5:\n    break"),
        format!("best = {extreme}(best, {value})\nbest += 1"),
    ]);
    let update = update.replace('\n', "\n        ");
    let body = match dice.between(0, 4) {
        4 => format!(
            "top, member = {extreme}(({value}, {}) for x in {items})\n    return top + member",
            dice.pick(&["x", "x % 2", "x > 8"])
        ),
        0 => format!("return {extreme}(({value} for x in {items} if {filter}), default={start})"),
        1 => format!("return sum([{value} for x in {items} if {filter}])"),
        _ => format!(
            "best, last = {start}, 0
    for x in {items}:
        if not ({filter}):
            continue
        {update}
    return best + last"
        ),
    };
    format!(
        "from functools import cache
from math import inf, nan
MOD, w = 1009, {}
groups = [frozenset([0, 8]), frozenset([3]), frozenset([1, 8, 16, 40])]
@cache
def f(s):
    if not s:
        return w[0]
    {body}
def solve():
    return f(frozenset([{}])), f(groups[2])
",
        dice.list(7, || dice.pick(weights)),
        members.join(", "),
    )
}
