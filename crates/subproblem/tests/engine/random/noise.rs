//! Random expressions over a state, which no shape was written with in mind.
//!
//! They become weights, filters and extra base cases, none of which can lengthen a recursion.

use super::dice::Dice;
use super::objects;
use super::outline::{Outline, VALUES};

struct Noise<'a> {
    dice: &'a Dice,
    /// The integer variables in scope.
    names: Vec<String>,
    /// Whether the data of [`objects`] is there to be used.
    has_objects: bool,
}

pub fn disturb(dice: &Dice, outline: &mut Outline) {
    outline.define(
        "u",
        dice.integers(VALUES, dice.pick(&[0, 1, -9]), dice.pick(&[3, 100, 70_000])),
    );
    outline.define("steps_up", "sorted(u[:9])");
    outline.define("lookup", "{0: 4, 3: -2, 8: 40000, 21: 7}");
    outline.define("clamp", "lambda x, top: top if x > top else x");
    let names: Vec<_> = outline
        .parameters
        .iter()
        .take(2)
        .map(|parameter| parameter.name.clone())
        .collect();
    let has_objects = dice.chance(35);
    if has_objects {
        objects::define(dice, outline);
    }
    let state = Noise {
        dice,
        names,
        has_objects,
    };
    if dice.chance(35) {
        // Both parts must hold, so that the wall seldom stands at the root.
        outline.base_cases.push(format!(
            "{} and {}",
            state.rare_condition(),
            state.condition(1)
        ));
    }
    for transition in &mut outline.transitions {
        let counter = transition
            .each
            .iter()
            .filter_map(|each| each.split([' ', ',']).next());
        let names = state
            .names
            .iter()
            .cloned()
            .chain(counter.map(str::to_owned))
            .collect();
        let noise = Noise {
            dice,
            names,
            has_objects,
        };
        if dice.chance(50) {
            transition.weight = Some(noise.number(dice.between(1, 3)));
        }
        if dice.chance(35) {
            let condition = format!("({} or {})", noise.condition(1), noise.condition(1));
            let earlier = transition
                .filter
                .take()
                .map_or(String::new(), |filter| format!("({filter}) and "));
            transition.filter = Some(earlier + &condition);
        }
    }
}

impl Noise<'_> {
    fn name(&self) -> String {
        self.dice.pick(&self.names)
    }

    fn affine(&self) -> String {
        let (dice, x, y) = (self.dice, self.name(), self.name());
        match dice.between(0, 5) {
            0 => format!("{x} + {y}"),
            1 => format!("{x} - {y}"),
            2 => format!("{} - {x}", dice.between(0, 40)),
            3 => format!("{} * {x} + {}", dice.between(-3, 3), dice.between(-9, 9)),
            _ => x,
        }
    }

    fn number(&self, depth: i64) -> String {
        let dice = self.dice;
        if self.has_objects && dice.chance(30) {
            return objects::number(dice, &self.affine(), &self.affine());
        } else if depth == 0 {
            return match dice.between(0, 9) {
                0..=3 => format!("({})", self.affine()),
                4..=6 => format!("u[{}]", self.name()),
                7 => format!("u[({}) % {}]", self.affine(), dice.pick(&[2, 7, VALUES])),
                _ => dice
                    .pick(&["1", "2", "(-3)", "127", "255", "32767", "2**31"])
                    .into(),
            };
        }
        let (a, b) = (
            self.number(depth - 1),
            self.number(dice.between(0, depth - 1)),
        );
        let divisor = dice.pick(&[
            "1",
            "2",
            "3",
            "7",
            "8",
            "10",
            "-1",
            "-4",
            "-7",
            "1000",
            "65537",
            "(u[5] or 9)",
        ]);
        match dice.between(0, 19) {
            0..=4 => format!("({a} {} {b})", dice.pick(&["+", "-", "*", "*"])),
            5..=8 => format!("({a} {} {divisor})", dice.pick(&["//", "%"])),
            9 => format!("({a} {} ({b} or 5))", dice.pick(&["//", "%"])),
            10 | 11 => format!("({a} {} {b})", dice.pick(&["&", "|", "^"])),
            12 => format!(
                "({a} {} ({b} & {}))",
                dice.pick(&["<<", ">>"]),
                dice.pick(&[3, 15, 63])
            ),
            13 => format!(
                "({a} {} {})",
                dice.pick(&["<<", ">>"]),
                dice.pick(&[1, 7, 16, 33])
            ),
            14 => format!("{}({a}, {b})", dice.pick(&["min", "max"])),
            15 => format!("{}({a})", dice.pick(&["abs", "-", "~", "int", "bool"])),
            16 | 17 => format!("({a} if {} else {b})", self.condition(depth - 1)),
            18 => format!("({})", self.condition(depth - 1)),
            _ => dice.pick(&[
                format!("gcd({a}, {b})"),
                format!("clamp({a}, {b})"),
                format!("lookup.get({a}, {b})"),
                format!("bisect_left(steps_up, {a})"),
                format!("({a}).bit_count()"),
                format!("({a}).bit_length()"),
                format!("pow({a}, 3, 101)"),
                format!("sum(u[{}:{} + 3])", self.name(), self.name()),
            ]),
        }
    }

    fn condition(&self, depth: i64) -> String {
        let dice = self.dice;
        let comparison = dice.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let (low, high) = (dice.between(-5, 20), dice.between(10, 90));
        match dice.between(0, 9) {
            0..=2 => format!("{} {comparison} {}", self.affine(), dice.pick(&[low, high])),
            3 => format!("{} {comparison} {}", self.affine(), self.affine()),
            4 => format!("{low} <= {} < {high}", self.affine()),
            5 => format!("abs({}) {comparison} {low}", self.affine()),
            6 => format!(
                "({}) {}",
                self.affine(),
                dice.pick(&["% 2", "& 1", "% 3 == 1", "in (1, 4, 9)", "not in lookup"])
            ),
            _ => format!("{} {comparison} {}", self.number(depth), self.number(0)),
        }
    }

    fn rare_condition(&self) -> String {
        match self.dice.between(0, 2) {
            0 => format!("{} == {}", self.affine(), self.dice.between(-3, 30)),
            1 => format!("({}) % 11 == 3", self.affine()),
            _ => format!("u[{} % {VALUES}] % 9 == 2", self.name()),
        }
    }
}
