//! Random loops over shared lists, rows, dicts and strings. A program catches any exception and
//! returns all its variables, so the state at which a loop stopped is compared too.

use super::dice::Dice;

const LISTS: [&str; 3] = ["a", "b", "c"];
const SCALARS: [&str; 3] = ["x", "y", "z"];
const COUNTERS: [&str; 3] = ["i", "j", "k"];
const STATE: &str =
    "a, b, c, g, out, pairs, d, dict(e), seen, x, y, z, i, j, k, box.total, word, queue, span";

/// A recurrence over data that a loop may change. Its results are ints at first, and then floats too.
const CLIMB: &str = "@cache\ndef climb(top, stride):\n    if top <= 0:\n        return 0 if stride < 20 else 0.5\n    \
                     return heights[top] + climb(top - 1 - stride % 3, stride)\n";

/// What the numbers of a program are like.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    Small,
    Near(i64),
    Infinite,
    Modular,
    Floats,
    Bools,
    Mixed,
}

struct Writer {
    dice: Dice,
    values: Values,
    length: i64,
    /// The counters of the loops around this point.
    counters: Vec<&'static str>,
    /// How likely, in percent, a step is to be one that may raise.
    risk: i64,
    is_in_function: bool,
}

/// The source of a program whose `solve()` gives its final state.
pub fn generate(seed: u64) -> String {
    use Values::*;
    let dice = Dice::new(seed);
    let near = Near(dice.pick(&[1 << 24, 1 << 30, 1 << 31, 1 << 62, i64::MAX - 50]));
    let mut writer = Writer {
        values: dice.pick(&[
            Small, Small, near, near, Infinite, Infinite, Modular, Floats, Bools, Mixed,
        ]),
        length: dice.pick(&[5, 12, 41, 58, 75]),
        counters: Vec::new(),
        risk: dice.pick(&[0, 0, 0, 3]),
        is_in_function: dice.chance(70),
        dice,
    };
    writer.program()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

impl Writer {
    fn program(&mut self) -> String {
        let setup = self.setup();
        let loops: String = (0..self.dice.between(1, 2)).map(|_| self.nest()).collect();
        let body = format!(
            "{setup}error = None\ntry:\n{}except (ArithmeticError, LookupError, TypeError, ValueError) as caught:\n    \
             error = type(caught).__name__\nfor mark, row in enumerate([a, b, c] + g):\n    row.append(mark)\n",
            indented(&loops)
        );
        let head = "from collections import Counter, defaultdict, deque\nfrom functools import cache\n\nINF = float('inf')\nMOD = 10**9 + 7\n\
                    calls = 0\n\nclass Box:\n    def __init__(self):\n        self.total = 0\n\n\
                    def bump(items, at, amount):\n    global calls\n    calls += 1\n    if calls % 3 == 0:\n        \
                    return items[at]\n    items[at] = amount\n    return amount\n\n";
        match self.is_in_function {
            true => format!(
                "{head}def run():\n{}    return error, calls, {STATE}\n\ndef solve():\n    return run(), run()\n",
                indented(&body)
            ),
            false => format!("{head}{body}\ndef solve():\n    return error, calls, {STATE}\n"),
        }
    }

    fn setup(&self) -> String {
        let (dice, n) = (&self.dice, self.length);
        let list = || dice.list(n, || self.constant());
        let grid = match dice.between(0, 3) {
            0 => format!("[[{}] * n] * n", self.constant()),
            1 => "[[a, b, c[:]][r % 3] for r in range(n)]".to_owned(),
            _ => format!("[[{}] * n for _ in range(n)]", self.constant()),
        };
        let default = dice.pick(&["defaultdict(int)", "Counter()", "defaultdict(lambda: 7)"]);
        let text = || {
            (0..n)
                .map(|_| dice.pick(&["a", "b", "é"]))
                .collect::<String>()
        };
        format!(
            "n = {n}\na = {}\nb = {}\nc = {}\ng = {grid}\nsteps = {}\nout, pairs, d, e, seen = [], [], {{}}, {default}, set()\n\
             x, y, z = {}, {}, {}\ni = j = k = 0\nbox, queue, span, heights = Box(), deque(), range(1), list(range(n))\n{CLIMB}s, t, word = '{}', '{}', ''\n",
            list(),
            if dice.chance(15) {
                "a".to_owned()
            } else {
                list()
            },
            list(),
            dice.integers(n, 0, n - 1),
            self.constant(),
            self.constant(),
            self.constant(),
            text(),
            text(),
        )
    }

    fn constant(&self) -> String {
        let dice = &self.dice;
        let small = dice.between(-3, 20);
        match self.values {
            Values::Near(edge) if dice.chance(30) => {
                ((edge - dice.between(0, 300)) * dice.pick(&[1, 1, -1])).to_string()
            }
            Values::Infinite if dice.chance(40) => dice.pick(&["INF", "INF", "INF", "-INF"]).into(),
            Values::Modular if dice.chance(99) => dice.between(0, 1_000_000_006).to_string(),
            Values::Floats => format!("{:?}", small as f64 / 7.0),
            Values::Bools => dice.pick(&["True", "False", "False"]).into(),
            Values::Mixed if dice.chance(40) => dice.pick(&["True", "0.5", "-0.0", "INF"]).into(),
            _ => small.to_string(),
        }
    }

    /// An outermost loop.
    fn nest(&mut self) -> String {
        if self.dice.chance(10) {
            return format!("x = {}\n", self.reduction());
        }
        self.repetition()
    }

    fn repetition(&mut self) -> String {
        let counter = COUNTERS[self.counters.len()];
        let is_sweep = !self.counters.is_empty() && self.dice.chance(65);
        let head = self.head(counter, is_sweep);
        self.counters.push(counter);
        let body: String = match is_sweep {
            true => (0..self.dice.pick(&[1, 1, 2]))
                .map(|_| self.sweep_step())
                .collect(),
            false => (0..self.dice.between(1, 3))
                .map(|_| self.statement())
                .collect(),
        };
        self.counters.pop();
        let otherwise = if self.dice.chance(10) {
            "else:\n    box.total += 1\n"
        } else {
            ""
        };
        format!("{head}{}{otherwise}", indented(&body))
    }

    /// The counter stays between 2 and `n - 3`, so that its neighbours are in bounds.
    fn head(&self, counter: &str, is_sweep: bool) -> String {
        let (dice, list) = (&self.dice, self.dice.pick(&LISTS));
        let outer = self.counters.last().unwrap_or(&"2");
        let stop = if self.counters.is_empty() {
            "min(n - 2, 9)"
        } else {
            "n - 2"
        };
        match dice.between(0, if is_sweep { 5 } else { 11 }) {
            0 | 1 => format!("for {counter} in range(2, {stop}):\n"),
            2 | 3 => format!("for {counter} in range(n - 3, {outer} - 1, -1):\n"),
            4 => format!("for {counter} in range({outer}, {stop}):\n"),
            5 => format!("for {counter}, z in enumerate({list}[2:-2], 2):\n"),
            6 => format!("for {counter} in range(2, {stop}, 3):\n"),
            7 => format!("for {counter}, y in zip(range(2, {stop}), {list}):\n"),
            8 => format!("for {counter} in reversed(range(2, {stop})):\n"),
            9 => format!(
                "for {counter}, (y, ch) in zip(range(2, {stop}), zip(reversed({list}), s)):\n"
            ),
            10 => format!("for {counter} in [2, n - 3, 2]:\n"),
            _ => format!("{counter} = 1\nwhile {counter} + 1 < {stop}:\n    {counter} += 1\n"),
        }
    }

    /// A step of the kind that vectors can do.
    fn sweep_step(&self) -> String {
        let (dice, cell, value) = (&self.dice, self.cell(), self.value(2));
        let (scalar, best) = (dice.pick(&SCALARS), dice.pick(&["min", "max"]));
        let fixed = format!("{}[{}]", self.row(), self.counters[0]);
        let step = match dice.between(0, 11) {
            10 | 11 => self.chain(),
            0 | 1 => format!("{cell} = {value}\n"),
            2 => format!("{cell} = {best}({cell}, {value})\n"),
            3 => format!("{scalar} = {best}({scalar}, {value})\n"),
            4 => format!("{fixed} = {best}({fixed}, {value})\n"),
            5 => format!(
                "{} += {}\n",
                dice.pick(&[scalar, &cell, &fixed]),
                self.value(1)
            ),
            6 => format!(
                "z = {value}\nif z {0} {1}:\n    {1} = z\n",
                dice.pick(&["<", ">", "<="]),
                dice.pick(&[scalar, &cell, &fixed])
            ),
            7 => format!("{cell} += {}\n{cell} %= MOD\n", self.cell()),
            8 => format!(
                "if {}:\n    {cell} = {value}\nelse:\n    {cell} = {}\n",
                self.test(),
                self.value(1)
            ),
            _ => format!("if {}:\n    continue\n{cell} = {value}\n", self.test()),
        };
        match dice.chance(25) {
            true => format!("if {}:\n{}", self.test(), indented(&step)),
            false => step,
        }
    }

    /// A step that needs the cell that the round before may have set.
    fn chain(&self) -> String {
        let (dice, row, counter) = (&self.dice, self.row(), self.counter());
        let before = format!("{row}[{counter} {} 1]", dice.pick(&["-", "+"]));
        let (cell, test, other) = (format!("{row}[{counter}]"), self.test(), self.value(1));
        let next = format!("max({before}, {})", self.value(1));
        match dice.between(0, 2) {
            0 => format!("{cell} = {before} + {}\n", self.value(0)),
            1 => format!("{cell} = {other} if {test} else {next}\n"),
            _ => format!("if {test}:\n    {cell} = {other}\nelse:\n    {cell} = {next}\n"),
        }
    }

    fn statement(&mut self) -> String {
        if self.counters.len() < COUNTERS.len()
            && self.dice.chance([0, 55, 10][self.counters.len()])
        {
            return self.repetition();
        }
        let (dice, value, counter) = (&self.dice, self.value(2), self.counter());
        let (scalar, list, other) = (dice.pick(&SCALARS), dice.pick(&LISTS), dice.pick(&LISTS));
        let key = dice.pick(&[
            format!("steps[{counter}]"),
            format!("({counter}, steps[{counter}])"),
            format!("s[{counter}:{counter} + 2]"),
        ]);
        let step = match dice.between(0, 27) {
            0 | 1 => return self.sweep_step(),
            2 => format!("{list}, {other} = {other}, {list}\n"),
            3 => format!(
                "{list} = {}\n",
                dice.pick(&[
                    format!("{other}[:]"),
                    format!("list({other})"),
                    format!("{other}[1:] + [{value}]"),
                    format!("{other}[::-1]")
                ])
            ),
            4 => format!("{list} = [{value}] * n\n"),
            5 => format!(
                "{list} = [{} for k in range(2, n - 2)] + {other}[:4]\n",
                self.inner_value()
            ),
            6 => format!("g[{counter}], {list} = {other}, g[{counter} - 1]\n"),
            7 => format!("out.append({value})\n"),
            8 => format!(
                "if out:\n    {scalar} = out.pop({})\n",
                dice.pick(&["", "0"])
            ),
            9 => format!("d[steps[{counter}]] = d.get({counter}, 0) + {value}\n"),
            10 => format!("e[{key}] += {value}\n"),
            11 => format!("if steps[{counter}] not in seen:\n    seen.add(steps[{counter}] * 9)\n"),
            12 => format!("x, y = y, {value}\n"),
            13 => format!("{scalar} = {}\n", self.reduction()),
            14 => format!(
                "if {}:\n    {}\n",
                self.test(),
                dice.pick(&["break", "continue"])
            ),
            15 => format!("{scalar} = {scalar} + bump({list}, {counter}, {value})\n"),
            16 => format!("box.total += {value}\n"),
            17 => format!(
                "pairs.append(({value}, t[{counter}]))\n{scalar}, word = {}\n",
                dice.pick(&["pairs[-1]", "pairs[len(pairs) // 2]"])
            ),
            18 => format!("for key, y in d.items():\n    {list}[key] = y\n"),
            19 => format!(
                "if {counter} == {}:\n    word = '%s' % {counter}\n",
                dice.between(2, 8)
            ),
            20 => format!("{list}[{counter}:{counter} + 2] = {other}[:2]\n"),
            21 => format!(
                "queue.append({value})\nif len(queue) > 2:\n    {scalar} = queue.{}()\n",
                dice.pick(&["pop", "popleft"])
            ),
            22 => format!("{scalar} = {scalar} + climb({counter}, steps[{counter}])\n"),
            23 => format!("heights[{counter}] += 1\n{scalar} = climb({counter}, 1)\n"),
            24 => format!(
                "d = {}\n",
                dice.pick(&[
                    "dict(d)",
                    "d.copy()",
                    "{r: y for r, y in d.items() if r % 3}"
                ])
            ),
            25 => format!("span = range(2, {counter})\n{scalar} = sum({list}[k] for k in span)\n"),
            26 => format!(
                "e[{counter} << 29, -{counter}] += 1\nfor (p, q), y in list(e.items()):\n    z = p + q\n"
            ),
            _ => format!(
                "{scalar} = {}({list}[{counter} - 2:{counter} + 3])\n",
                dice.pick(&["min", "max", "sum"])
            ),
        };
        match dice.chance(20) {
            true => format!("if {}:\n{}", self.test(), indented(&step)),
            false => step,
        }
    }

    /// A value that may mention the variable `k` of a comprehension.
    fn inner_value(&self) -> String {
        let mut counters = self.counters.clone();
        counters.push("k");
        let dice = Dice::new(self.dice.between(0, 1 << 40) as u64);
        Self {
            dice,
            counters,
            ..*self
        }
        .value(2)
    }

    fn reduction(&self) -> String {
        let reducer = self.dice.pick(&["min", "max", "sum", "sum", "any", "all"]);
        let filter = self
            .dice
            .pick(&["", "", " if steps[k] != 1", " for _ in range(2)"]);
        format!(
            "{reducer}({} for k in range(2, n - 2){filter})",
            self.inner_value()
        )
    }

    fn counter(&self) -> &'static str {
        match self.dice.chance(80) {
            true => self.counters[self.counters.len() - 1],
            false => self.dice.pick(&self.counters),
        }
    }

    fn row(&self) -> String {
        match self.dice.chance(25) {
            true => format!("g[{}{}]", self.counters[0], self.dice.pick(&["", " - 1"])),
            false => self.dice.pick(&LISTS).to_owned(),
        }
    }

    fn cell(&self) -> String {
        let (dice, counter, outer) = (&self.dice, self.counter(), self.counters[0]);
        let index = match dice.between(0, 11) {
            _ if dice.chance(self.risk) => format!("{counter} + {outer}"),
            0 | 1 => format!("{counter} - {outer}"),
            2 => format!("{counter} {}", dice.pick(&["- 1", "+ 1", "- 2", "+ 2"])),
            3 => format!("n - {counter}"),
            4 if dice.chance(30) => format!("steps[{counter}]"),
            _ => counter.to_owned(),
        };
        format!("{}[{index}]", self.row())
    }

    fn test(&self) -> String {
        let (dice, counter) = (&self.dice, self.counter());
        let comparison = dice.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match dice.between(0, 7) {
            0 => format!("s[{counter}] {comparison} t[{}]", self.counter()),
            1 => format!("{counter} {comparison} steps[{}]", self.counters[0]),
            2 => self.cell(),
            3 => format!(
                "{} {} not {}",
                self.test(),
                dice.pick(&["and", "or"]),
                self.test()
            ),
            _ => format!("{} {comparison} {}", self.cell(), self.value(1)),
        }
    }

    fn value(&self, depth: usize) -> String {
        let dice = &self.dice;
        let is_whole = !matches!(self.values, Values::Floats | Values::Bools);
        if depth == 0 || dice.chance(20) {
            return match dice.between(0, 9) {
                0 => self.constant(),
                1 => dice.pick(&SCALARS).to_owned(),
                2 if is_whole => self.counter().to_owned(),
                _ => self.cell(),
            };
        }
        let (left, right) = (self.value(depth - 1), self.value(depth - 1));
        match (self.values, dice.between(0, 9)) {
            _ if dice.chance(self.risk) => format!("({left} // {right})"),
            (Values::Bools, _) => format!(
                "({left} {} {right})",
                dice.pick(&["or", "and", "|", "^", "!="])
            ),
            (Values::Modular, 0..=5) => format!(
                "(({left} {} {right} + {}) % MOD)",
                dice.pick(&["+", "+", "-", "*"]),
                self.cell()
            ),
            (Values::Floats, 0 | 1) => format!("({left} * 0.25 + {right} / 3)"),
            (_, 0..=2) => format!("({left} + {right})"),
            (_, 3) => format!("({left} - {right})"),
            (_, 4 | 5) => format!("{}({left}, {right})", dice.pick(&["min", "max"])),
            (_, 6) => format!("abs({left} - {right})"),
            (_, 7) => format!("({left} if {} else {right})", self.test()),
            (_, 8) => format!("({left} * {})", dice.pick(&["2", "-1", self.counters[0]])),
            _ => format!("({left} + ({}))", self.test()),
        }
    }
}
