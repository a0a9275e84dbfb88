//! Random programs with memos of their own making, many of which are not quite caches: an index
//! wraps round a list, the key leaves out an argument that matters, or the caller reads the memo.

use super::body::indent;
use super::dice::Dice;

/// The states of a recursion. Everything is Python text.
struct Recursion {
    /// Each parameter of the key, with how many values it takes.
    keyed: Vec<(&'static str, i64)>,
    base_case: String,
    /// The loop and the condition around each call, the call's arguments, and how far it goes.
    moves: Vec<(String, String, String)>,
}

/// Where a memo lives.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Outside,
    Parameter,
    Decorator,
}

struct Writer<'a> {
    dice: &'a Dice,
    recursion: Recursion,
    holder: Holder,
    is_list: bool,
    /// Whether there is a parameter `day`, which counts moves and is not in the key.
    has_day: bool,
}

pub fn generate(seed: u64) -> String {
    let dice = &Dice::new(seed);
    let holder = dice.pick(&[
        Holder::Outside,
        Holder::Parameter,
        Holder::Outside,
        Holder::Decorator,
    ]);
    let writer = Writer {
        dice,
        recursion: Recursion::new(dice),
        holder,
        is_list: holder != Holder::Decorator && dice.chance(55),
        has_day: dice.chance(40),
    };
    let mut body = [writer.memo(), writer.function(), writer.driver()].concat();
    // A caller may know the memo by another name than the parameter's.
    if holder == Holder::Parameter && dice.chance(50) {
        for outside in [0, body.len() - 1] {
            body[outside] = body[outside].replace("memo", "table");
        }
    }
    format!("def solve():\n{}\n", indent(body).join("\n"))
}

impl Recursion {
    fn new(dice: &Dice) -> Self {
        // The larger sizes have enough states for `auto` to compile in the middle of a call.
        let is_large = dice.chance(12);
        let step = || dice.pick(&[1, 1, 1, 2, 3]);
        let always =
            |arguments: String, length: i64| (String::new(), arguments, length.to_string());
        match dice.between(0, 2) {
            0 => Self {
                keyed: vec![("i", if is_large { 5000 } else { dice.between(4, 40) })],
                base_case: dice.pick(&["i <= 0", "i < 0", "i < 3"]).into(),
                moves: [step(), step()]
                    .map(|step| always(format!("i - {step}"), step))
                    .into(),
            },
            1 => {
                let (size, down, left) = (
                    if is_large { 70 } else { dice.between(3, 12) },
                    step(),
                    step(),
                );
                Self {
                    keyed: vec![("i", size), ("j", size)],
                    base_case: dice.pick(&["i <= 0 or j <= 0", "i < 0 or j < 0"]).into(),
                    moves: vec![
                        always(format!("i - {down}, j"), down),
                        always(format!("i, j - {left}"), left),
                    ],
                }
            }
            _ => {
                let bits = if is_large { 10 } else { dice.between(2, 6) };
                let (has_bit, rest) = dice.pick(&[
                    ("i >> k & 1", "i ^ 1 << k"),
                    ("i & (1 << k)", "i - (1 << k)"),
                    ("i & (1 << k)", "i & ~(1 << k)"),
                    ("1 << k <= i", "i - (1 << k)"),
                ]);
                Self {
                    keyed: vec![("i", 1 << bits)],
                    base_case: "i == 0".into(),
                    moves: vec![(
                        format!(" for k in range({bits}) if {has_bit}"),
                        rest.into(),
                        "1".into(),
                    )],
                }
            }
        }
    }
}

impl Writer<'_> {
    fn call(&self, keyed: &str, day: &str) -> String {
        let day = if self.has_day {
            format!(", {day}")
        } else {
            String::new()
        };
        let memo = if self.holder == Holder::Parameter {
            ", memo"
        } else {
            ""
        };
        format!("f({keyed}{day}{memo})")
    }

    fn names(&self, separator: &str) -> String {
        let names: Vec<_> = self.recursion.keyed.iter().map(|(name, _)| *name).collect();
        names.join(separator)
    }

    fn memo(&self) -> Vec<String> {
        if self.holder == Holder::Decorator {
            let wrapper = self.remembering("args", "memo[args]", vec![], "function(*args)");
            let body = [
                vec!["memo = {}".into(), "def wrapper(*args):".into()],
                indent(wrapper),
                vec!["return wrapper".into()],
            ];
            return [
                vec!["def remember(function):".into()],
                indent(body.concat()),
            ]
            .concat();
        }
        let spare = self.dice.pick(&[0, 0, 1, 3]);
        let empty = match self.recursion.keyed[..] {
            [_] if !self.is_list => self.dice.pick(&["{}", "{2: 7}"]).into(),
            _ if !self.is_list => "{}".into(),
            [(_, size)] => format!("[None] * {}", size + spare),
            ref keyed => format!("[[None] * {0} for _ in range({0})]", keyed[0].1 + spare),
        };
        vec![format!("memo = {empty}")]
    }

    fn function(&self) -> Vec<String> {
        let dice = self.dice;
        let counts_length = dice.chance(70);
        let term = |(clauses, arguments, length): &(String, String, String)| {
            let day = format!("day + {}", if counts_length { length } else { "1" });
            let weight = if self.has_day { "day" } else { "i" };
            let term = format!(
                "{} * {} + {weight}",
                self.call(arguments, &day),
                dice.between(1, 3)
            );
            if clauses.is_empty() {
                term
            } else {
                format!("sum({term}{clauses})")
            }
        };
        let terms: Vec<_> = self.recursion.moves.iter().map(term).collect();
        let value = format!("({}) % 1009", terms.join(" + "));
        let base_case = vec![
            format!("if {}:", self.recursion.base_case),
            "    return i + 2".into(),
        ];
        let header = vec![format!("def {}:", self.call(&self.names(", "), "day"))];
        let key = format!("({})", self.names(", "));
        let entry = format!(
            "memo[{}]",
            self.names(if self.is_list { "][" } else { ", " })
        );
        match self.holder {
            Holder::Decorator => {
                let body = [base_case, vec![format!("return {value}")]].concat();
                [vec!["@remember".into()], header, indent(body)].concat()
            }
            _ if dice.chance(45) => {
                let body = [base_case, self.remembering(&key, &entry, vec![], &value)];
                [header, indent(body.concat())].concat()
            }
            _ if dice.chance(50) => [
                header,
                indent(self.remembering(&key, &entry, base_case, &value)),
            ]
            .concat(),
            _ => {
                let value = format!("i + 2 if {} else {value}", self.recursion.base_case);
                [
                    header,
                    indent(self.remembering(&key, &entry, vec![], &value)),
                ]
                .concat()
            }
        }
    }

    /// A look-up, what comes `between` it and the store, the store and the return.
    fn remembering(
        &self,
        key: &str,
        entry: &str,
        between: Vec<String>,
        value: &str,
    ) -> Vec<String> {
        let fetch = if self.is_list {
            entry.to_owned()
        } else {
            format!("memo.get({key})")
        };
        let mut look_ups = vec![
            format!("if {fetch} is not None:\n    return {entry}"),
            format!("known = {fetch}\nif known is not None:\n    return known"),
            format!("if (known := {fetch}):\n    return known"),
        ];
        if !self.is_list {
            look_ups.push(format!("if {key} in memo:\n    return {entry}"));
            look_ups.push(format!(
                "try:\n    return {entry}\nexcept KeyError:\n    pass"
            ));
        }
        let store = self.dice.pick(&[
            format!("{entry} = {value}\nreturn {entry}"),
            format!("known = {value}\n{entry} = known\nreturn known"),
        ]);
        let lines = |text: &str| text.lines().map(str::to_owned).collect();
        [lines(&self.dice.pick(&look_ups)), between, lines(&store)].concat()
    }

    fn driver(&self) -> Vec<String> {
        let dice = self.dice;
        let root = |back: &str, day: &str| {
            let keyed = self.recursion.keyed.iter().enumerate();
            let keyed = keyed.map(|(at, (_, size))| match at {
                0 => format!("{} - {back}", size - 1),
                _ => (size - 1).to_string(),
            });
            self.call(&keyed.collect::<Vec<_>>().join(", "), day)
        };
        let results = [
            root("0", "0"),
            root("1", "0"),
            root("1", "1"),
            root("2", "2"),
            format!(
                "[{} for q in (3, 2, 1, 0)]",
                root("q", dice.pick(&["q", "0"]))
            ),
            match self.holder {
                Holder::Decorator => "f.__name__".into(),
                _ => dice.pick(&["len(memo)", "len(str(memo))"]).into(),
            },
        ];
        vec![format!(
            "return {}, {}",
            dice.some(4, &results).join(", "),
            results[0]
        )]
    }
}
