//! Puts a whole random program together: data, a recurrence, and a driver called `solve`.

use super::algebra::Algebra;
use super::body::{Body, Memory, Signature, indent};
use super::dice::Dice;
use super::noise::disturb;
use super::outline::{Outline, Parameter, VALUES};
use super::shapes::SHAPES;

/// Starts a line that only CPython runs. It would take for ever over an undecorated recursion.
const FOR_CPYTHON: &str = "# cpython: ";

pub struct Generated {
    pub shape: &'static str,
    pub source: String,
}

pub fn generate(seed: u64) -> Generated {
    let dice = &Dice::new(seed);
    let (shape, draw) = dice.pick(&SHAPES);
    let mut outline = Outline::default();
    draw(dice, &mut outline);
    if dice.chance(40) {
        disturb(dice, &mut outline);
    }
    let memory = dice.pick(&[
        Memory::Decorator,
        Memory::Decorator,
        Memory::Decorator,
        Memory::None,
        Memory::HandMade,
    ]);
    let mut order: Vec<_> = (0..outline.parameters.len()).collect();
    if dice.chance(30) {
        dice.shuffle(&mut order);
    }
    let writer = Writer {
        dice,
        algebra: Algebra::new(dice, outline.uniform),
        outline,
        signature: Signature {
            memory,
            order,
            returns_pair: dice.chance(4),
            passes_values: memory == Memory::HandMade && dice.chance(40),
        },
        functions: if memory != Memory::HandMade && dice.chance(6) {
            &["f", "g"]
        } else {
            &["f"]
        },
    };
    let mut source = writer.program().join("\n") + "\n";
    // Where `is` could tell, a plain recursion's pairs are not remembered, and it would never finish.
    if writer.signature.returns_pair && source.contains(" is ") {
        source = source.replace(FOR_CPYTHON, "");
    }
    Generated { shape, source }
}

struct Writer<'a> {
    dice: &'a Dice,
    outline: Outline,
    algebra: Algebra<'a>,
    signature: Signature,
    functions: &'static [&'static str],
}

impl Writer<'_> {
    fn program(&self) -> Vec<String> {
        let imports = vec![
            "from functools import cache, lru_cache".into(),
            "from collections import namedtuple".into(),
            "from math import gcd, inf, nan".into(),
            "from bisect import bisect_left".into(),
        ];
        let definitions = [self.data(), self.functions()].concat();
        let header = vec!["def solve():".to_owned()];
        if self.dice.chance(60) {
            [imports, header, indent(definitions), indent(self.driver())].concat()
        } else {
            [imports, definitions, header, indent(self.driver())].concat()
        }
    }

    fn data(&self) -> Vec<String> {
        let mut lines = self.outline.data.clone();
        lines.push(format!(
            "v = {}",
            self.dice.list(VALUES, || self.algebra.datum())
        ));
        lines.extend(
            self.algebra
                .modulus
                .map(|modulus| format!("MOD = {modulus}")),
        );
        if self.signature.memory == Memory::HandMade {
            lines.push("memo = {}".into());
        }
        lines
    }

    fn functions(&self) -> Vec<String> {
        let body = Body {
            dice: self.dice,
            outline: &self.outline,
            algebra: &self.algebra,
            signature: &self.signature,
            callees: self.functions,
            guards_after: self.dice.chance(50),
        };
        let mut lines = Vec::new();
        for name in self.functions {
            lines.extend(match self.signature.memory {
                Memory::Decorator => Some(self.dice.pick(&["@cache", "@lru_cache(None)"]).into()),
                Memory::None => Some(format!("{FOR_CPYTHON}@lru_cache(None, typed=True)")),
                Memory::HandMade => None,
            });
            lines.push(format!(
                "def {}:",
                self.signature.header(name, &body.parameters())
            ));
            lines.extend(indent(body.spell()));
        }
        lines
    }

    fn driver(&self) -> Vec<String> {
        let root = self.call(|_, parameter| parameter.root.clone());
        match self.dice.between(0, 9) {
            // A pair is one object only if it is remembered.
            0..=2 if self.signature.returns_pair && self.signature.memory != Memory::None => {
                let pair = root.trim_end_matches("[0]");
                let other = self.any_call();
                let other = other.trim_end_matches("[0]");
                vec![format!(
                    "return {root}, {pair} is {pair}, {pair} is {other}"
                )]
            }
            0..=4 => vec![format!("return {root}")],
            5 => vec![format!(
                "return {}, {root}, {}",
                self.any_call(),
                self.any_call()
            )],
            6 | 7 => vec![format!("return {}, {root}", self.calls_in_loop())],
            _ => {
                let mut lines = vec![format!("before = {root}")];
                lines.extend(self.change_of_data());
                lines.push(format!(
                    "return before, {}, {root}, {}",
                    self.any_call(),
                    self.calls_in_loop()
                ));
                lines
            }
        }
    }

    fn call(&self, argument: impl Fn(usize, &Parameter) -> String) -> String {
        let parameters = self.outline.parameters.iter().enumerate();
        let arguments: Vec<_> = parameters
            .map(|(at, parameter)| argument(at, parameter))
            .collect();
        self.signature.call("f", &arguments)
    }

    fn any_call(&self) -> String {
        self.call(|_, parameter| {
            let position = self.dice.between(0, parameter.count - 1);
            parameter.sample.replace('q', &position.to_string())
        })
    }

    /// A list of the values along one argument.
    fn calls_in_loop(&self) -> String {
        let varied = self
            .dice
            .between(0, self.outline.parameters.len() as i64 - 1) as usize;
        let count = self.outline.parameters[varied].count;
        let call = self.call(|at, parameter| {
            if at == varied {
                &parameter.sample
            } else {
                &parameter.root
            }
            .clone()
        });
        let positions = self.dice.pick(&[
            format!("range({count})"),
            format!("range({count} - 1, -1, -1)"),
            format!("range(0, {count}, 7)"),
        ]);
        format!("[{call} for q in {positions}]")
    }

    fn change_of_data(&self) -> Vec<String> {
        let value = if self.dice.chance(75) {
            self.algebra.datum()
        } else {
            self.dice.pick(&["2**31", "-40000", "0.5", "True"]).into()
        };
        let stride = self.dice.pick(&[1, 3, 11]);
        let mut lines = vec![
            format!("for q in range(1, {VALUES}, {stride}):"),
            format!("    v[q] = {value}"),
        ];
        let clears = self
            .functions
            .iter()
            .map(|name| format!("{name}.cache_clear()"));
        match self.signature.memory {
            Memory::None => lines.extend(clears.map(|clear| format!("{FOR_CPYTHON}{clear}"))),
            _ if self.dice.chance(60) => {}
            Memory::Decorator => lines.extend(clears),
            Memory::HandMade => lines.push("memo.clear()".into()),
        }
        lines
    }
}
