//! Random recursions whose rows may be filled in place or in stages, whose loops change their length
//! along a row, whose positions wrap, whose bounds are hidden, whose keys are sparse, or whose layers
//! are sets. Many just miss a condition.

use super::dice::Dice;

/// How the values of calls are combined.
struct Values {
    /// The value of a loop with no rounds, and of a base case.
    start: &'static str,
    base: &'static str,
    /// Takes `TERM` into `best`.
    fold: &'static str,
    result: &'static str,
}

impl Values {
    fn new(dice: &Dice) -> Self {
        let [start, base, fold, result] = dice.pick(&[
            ["0", "1", "(best + TERM) % 1000003", "best"],
            ["3", "1", "(best - TERM) % 10007", "best"],
            ["0", "2", "best + TERM", "best % 1000000007"],
            ["0", "1", "best + TERM", "best % 113"],
            ["0", "0", "max(best, TERM)", "best"],
            ["-inf", "0", "max(best, TERM)", "best"],
            ["inf", "0", "min(best, TERM)", "best"],
            ["10**18", "5", "min(TERM, best)", "best"],
            ["0", "6", "best ^ (TERM)", "best & 1023"],
            ["1023", "1000", "best & (TERM | 500)", "best"],
            ["0.0", "0.5", "best + (TERM) * 0.125", "best"],
        ]);
        Self {
            start,
            base,
            fold,
            result,
        }
    }

    fn take(&self, term: &str) -> String {
        format!("best = {}", self.fold.replace("TERM", term))
    }
}

/// A recursion's parameters, its test for a base case, its steps, and its roots.
struct Recursion {
    data: String,
    parameters: &'static str,
    is_base: String,
    steps: String,
    roots: [String; 2],
}

pub fn generate(seed: u64) -> String {
    let dice = &Dice::new(seed);
    let values = Values::new(dice);
    let shapes = [
        knapsack,
        knapsack,
        knapsack,
        run,
        run,
        coins,
        coins,
        circle,
        circle,
        hidden_bounds,
        hidden_bounds,
        rocks,
        subsets,
    ];
    let recursion = dice.pick(&shapes)(dice, &values);
    let [first, second] = &recursion.roots;
    let calls = dice.pick(&[first.clone(), first.clone(), format!("{first}, {second}")]);
    format!(
        "import sys
from functools import cache
from math import inf
sys.setrecursionlimit(10**5)
{}
@cache
def f({}):
    if {}:
        return {}
    best = {}
    {}
    return {}
def solve():
    return {calls}
",
        recursion.data,
        recursion.parameters,
        recursion.is_base,
        values.base,
        values.start,
        recursion.steps.replace('\n', "\n    "),
        values.result,
    )
}

fn gains(dice: &Dice, count: i64) -> String {
    dice.integers(
        count,
        dice.pick(&[0, 0, -9]),
        dice.pick(&[3, 90, 40_000, 1 << 40]),
    )
}

fn knapsack(dice: &Dice, values: &Values) -> Recursion {
    let (n, room) = (dice.between(8, 11), dice.length(300) + 20);
    let weights = dice.integers(n, dice.pick(&[1, 1, 9, 33]), dice.pick(&[40, 90]));
    let (left, less) = dice.pick(&[("c", "c - "), ("(room - c)", "c + ")]);
    let layer = dice.pick(&["i + 1", "i + 1", "i + 1", "i", "i", "min(i + 2, n)"]);
    let one = values.take(&format!("f({layer}, {less}w[i]) + v[i]"));
    let some = values.take(&format!("f(i + 1, {less}k * w[i]) + k * v[i]"));
    let take = dice.pick(&[
        format!("if w[i] <= {left}:\n    {one}"),
        format!("if w[i] > {left}:\n    return f(i + 1, c)\n{one}"),
        format!("if w[i] <= {left} and c != 77 and c % 64 != 5:\n    {one}"),
        format!("if w[i] <= {left}:\n    {one}\nelif c < room:\n    {}", values.take("f(i + 1, c + 1)")),
        format!("for k in range(min(s[i], {left} // w[i]) + 1):\n    {some}"),
        format!("for k in range(1, 1 + {left} // w[i]):\n    {some}"),
        format!("for k in range(max(0, min({left} // w[i], c // 50, s[i]))):\n    {some}"),
        format!("for k in range(1, s[i] + 1):\n    if k * w[i] > {left}:\n        break\n    {some}"),
        format!("for k in range(s[i]):\n    if k * w[i] > {left} or best > 900:\n        break\n    {some}"),
        format!("for k in range(min({left}, s[i])):\n    {}", values.take(&format!("f(i + 1, {less}k)"))),
    ]);
    let skip = values.take("f(i + 1, c)");
    let root = if left == "c" { "room" } else { "0" };
    Recursion {
        data: format!(
            "n, room, w, v, s = {n}, {room}, {weights}, {}, {}",
            gains(dice, n),
            dice.integers(n, 0, 4)
        ),
        parameters: "i, c",
        is_base: dice.pick(&["i == n", "i == n", "i >= n or c == 13"]).into(),
        steps: dice.pick(&[format!("{skip}\n{take}"), format!("{take}\n{skip}")]),
        roots: [
            format!("f(0, {root})"),
            format!("[f({}, c) for c in range(room)]", dice.pick(&[0, 1, 5])),
        ],
    }
}

fn run(dice: &Dice, values: &Values) -> Recursion {
    let n = dice.length(130) + 2;
    let (is_base, [root, near], loops) = dice.pick(&[
        (
            "i == 0",
            ["n", "i - 1"],
            [
                ("range(i)", "j"),
                ("range(1, i + 1)", "i - j"),
                ("range(i - 1, -1, -1)", "j"),
                ("range(i // 2, i)", "j"),
            ],
        ),
        (
            "i >= n",
            ["0", "i + 1"],
            [
                ("range(i + 1, n + 1)", "j"),
                ("range(i, n)", "j + 1"),
                ("range(1, n - i + 1)", "i + j"),
                ("range(i + 1, n + 1, 2)", "j"),
            ],
        ),
    ]);
    let (rounds, callee) = dice.pick(&loops);
    let guard = dice.pick(&[
        "True",
        "True",
        "v[j] < v[i]",
        "j != 17",
        "(i + j) % 3",
        "f(0 * j + END) > -1",
    ]);
    let guard = guard.replace("END", if root == "n" { "0" } else { "n" });
    let term = dice.pick(
        &[
            "v[j]",
            "v[j]",
            "v[i] - v[j]",
            "1",
            "7 // (j - 99)",
            &format!("f({near})"),
        ]
        .map(String::from),
    );
    let outside = || match dice.between(0, 4) {
        0 => values.take(&format!("f({near})")),
        1 => format!("if v[i] % 5 == 0:\n    return f({near})"),
        2 => "if i % 50 == 7:\n    return 3".into(),
        _ => "pass".into(),
    };
    let round = values.take(&format!("f({callee}) + {term}"));
    Recursion {
        data: format!("n, v = {n}, {}", gains(dice, n + 1)),
        parameters: "i",
        is_base: is_base.into(),
        steps: format!(
            "{}\nfor j in {rounds}:\n    if {guard}:\n        {round}\n{}",
            outside(),
            outside()
        ),
        roots: [format!("f({root})"), "[f(i) for i in range(n)]".into()],
    }
}

fn coins(dice: &Dice, values: &Values) -> Recursion {
    let (count, total) = (dice.between(9, 20), dice.between(100, 600));
    let coins = dice.list(count, || dice.between(1, dice.pick(&[1, 5, 33, 140, 300])));
    let (is_base, root, fits, callee) = dice.pick(&[
        ("i == 0", "total", "d <= i", "i - d"),
        ("i <= 0", "total", "True", "i - d"),
        ("i == total", "0", "i + d <= total", "i + d"),
        ("i <= 0", "total", "(i + d) % 7", "i - d"),
        ("i <= 0", "total", "True", "i - d - i % 2"),
    ]);
    let round = values.take(&format!(
        "f({callee}) + {}",
        dice.pick(&["1", "v", "v", "9 // (i - 400)"])
    ));
    let before = dice.pick(&[
        "pass",
        "pass",
        "if i == 150:\n    return 4",
        "if i % 90 == 1:\n    return 4",
    ]);
    Recursion {
        data: format!(
            "total, coins = {total}, list(zip({coins}, {}))",
            gains(dice, count)
        ),
        parameters: "i",
        is_base: is_base.into(),
        steps: format!("{before}\nfor d, v in coins:\n    if {fits}:\n        {round}"),
        roots: [format!("f({root})"), "[f(i) for i in range(total)]".into()],
    }
}

/// Bounds that lie behind a flag, a root, a quotient or a cap.
fn hidden_bounds(dice: &Dice, values: &Values) -> Recursion {
    let (n, m) = (dice.between(5, 150), dice.between(1, 12));
    let take = |callee: &str| values.take(&format!("f({callee}) + v[i % 7]"));
    let root = dice.pick(&[
        "isqrt(i)",
        "int(i ** 0.5)",
        "int(sqrt(i + 3))",
        "isqrt(i - 9)",
    ]);
    let steps = dice.pick(&[
        format!(
            "for k in range(1, {root} + 1):\n    {}",
            take("i - k * k, j")
        ),
        format!(
            "k = {}\nwhile k * k {} i:\n    {}\n    k += 1",
            dice.pick(&["1", "2", "-j - 1"]),
            dice.pick(&["<=", "<"]),
            take("i - k * k - (k == 0), j")
        ),
        format!(
            "r, c = divmod(i, {m})\nif r > 0:\n    {}\nif c > 0:\n    {}",
            take(&format!("i - {m}, j")),
            take("i - 1, j")
        ),
        format!(
            "if i % 3 == 0:\n    {}\n{}",
            take("i // 3, j"),
            take("i - 1, j")
        ),
        format!(
            "{}\n{}",
            take("i - 1, abs(j - i % 4)"),
            take("i - 1, min(9, j + 2)")
        ),
        format!(
            "ok = j > 0 and v[j % 7] % 3 != 1\n{}\nif ok:\n    {}",
            take("i - 1, j"),
            take("i, j - 1")
        ),
        format!(
            "out = j == 0 or i % 5 == 0\nif not out:\n    {}\n{}",
            take("i - 1, j - 1"),
            take("i - 1, j")
        ),
    ]);
    Recursion {
        data: format!("from math import isqrt, sqrt\nv = {}", gains(dice, 7)),
        parameters: "i, j",
        is_base: dice
            .pick(&[
                "i <= 0",
                "i < 1 or j < 0",
                "not all((i > 0, j))",
                "any(x < 1 for x in (i, j))",
            ])
            .into(),
        steps,
        roots: [
            format!("f({n}, {m})"),
            format!("[f(i, 2) for i in range({n})]"),
        ],
    }
}

/// Rows whose callees wrap round, or differ in a bit.
fn circle(dice: &Dice, values: &Values) -> Recursion {
    let (n, size) = (dice.between(8, 12), dice.length(200) + 30);
    let take = |callee: &str| values.take(&format!("f(i + 1, {callee}) + v[(c + i) % n]"));
    let bit = "bit = 1 << i % 6\nif c & bit:";
    let steps = dice.pick(&[
        take("(c + w[i]) % size"),
        take("(w[i] - c) % size"),
        take("(c - 7) % (size - i)"),
        format!("if c % 3:\n    {}", take("(c + w[i]) % size")),
        format!(
            "for d in range(9 + i % 3):\n    {}",
            take("(c + d * w[i]) % size")
        ),
        format!(
            "{bit}\n    {}\nelse:\n    {}",
            take("c & ~bit"),
            take("c | bit")
        ),
        format!(
            "{bit}\n    {}\nelif not c & bit << 1:\n    {}",
            take("c | bit"),
            take("(c | bit << 1) & ~bit")
        ),
    ]);
    Recursion {
        data: format!(
            "n, size, w, v = {n}, {size}, {}, {}",
            dice.integers(n, -300, 300),
            gains(dice, n)
        ),
        parameters: "i, c",
        is_base: dice.pick(&["i == n", "i // 4 == n // 4"]).into(),
        steps: format!("{steps}\n{}", values.take("f(i + 1, c)")),
        roots: ["[f(0, c) for c in range(size)]".into(), "f(3, 1)".into()],
    }
}

/// A few far keys make the box round the keys too large for one array.
fn rocks(dice: &Dice, values: &Values) -> Recursion {
    let (height, width) = (dice.length(40), dice.length(60));
    let far = dice.pick(&[300, 1023, 5000, 70_000, 1 << 33]);
    let (key, probe) = dice.pick(&[
        ("(R, C)", "(r, c)"),
        ("(R, C)", "(c, r)"),
        ("R * 1000 + C", "r * 1000 + c"),
        ("(R, 1, C)", "(r, 1, c)"),
    ]);
    let keys = dice.list(dice.between(2, 300), || {
        let reach = dice.pick(&[far, 60, 60, 60]);
        let [r, c] = [(); 2].map(|()| dice.between(-3, reach).to_string());
        key.replace('R', &r).replace('C', &c)
    });
    let steps = ["f(r - 1, c)", "f(r, c - 1)"].map(|call| values.take(&format!("{call} + toll")));
    let toll = dice.pick(&[
        format!("if {probe} in rocks:\n    return 0\ntoll = 1"),
        "if not is_open(r, c):\n    return 0\ntoll = 1".into(),
        format!("ok = r < 30 and c != 9 or {probe} in rocks\nif ok:\n    best = f(r - 1, c - 1)\ntoll = ok + 1"),
        "toll = f(r - 2, c) if is_open(r - 2, c) or r == 5 else 1".into(),
        format!("toll = tolls.get({probe}, 2)"),
        format!("toll = tolls[{probe}] if {probe} in tolls else 0"),
    ]);
    Recursion {
        data: format!(
            "rocks = set({keys})\ntolls = {{key: at % 9 for at, key in enumerate(sorted(rocks))}}\n\
             def is_open(r, c):\n    return 0 <= r < 50 and 0 <= c < 50 and {probe} not in rocks"
        ),
        parameters: "r, c",
        is_base: "r < 0 or c < 0".into(),
        steps: format!("{toll}\n{}", steps.join("\n")),
        roots: [
            format!("f({height}, {width})"),
            format!("f({}, {width})", height / 2),
        ],
    }
}

fn subsets(dice: &Dice, values: &Values) -> Recursion {
    let n = dice.between(5, 8);
    let (is_base, root, is_open, next) = dice.pick(&[
        (
            "mask == (1 << n) - 1",
            dice.pick(&["0", "1", "4"]),
            "not mask >> j & 1",
            "mask | 1 << j",
        ),
        (
            "mask == 0",
            dice.pick(&["(1 << n) - 1", "(1 << n) - 2"]),
            "mask >> j & 1",
            "mask ^ (1 << j)",
        ),
        (
            "mask <= 0",
            "(1 << n) - 1",
            "mask >> j & 1",
            "mask - 1 - j % 2 * j",
        ),
    ]);
    let round = values.take(&format!("f({next}, j) + v[last * n + j]"));
    Recursion {
        data: format!("n, v = {n}, {}", gains(dice, n * n)),
        parameters: "mask, last",
        is_base: is_base.into(),
        steps: format!("for j in range(n):\n    if {is_open}:\n        {round}"),
        roots: [format!("f({root}, 0)"), format!("f({root}, 1)")],
    }
}
