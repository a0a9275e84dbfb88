//! How a quantity grows: a sum of products of names, without constant factors.

use std::fmt;

use subproblem_syntax::BinaryOp;

use crate::equation::{Binding, Head, Sym};

/// A sum of products. Each product lists its factors with repeats; an empty one is constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth(Vec<Vec<String>>);

impl Growth {
    pub fn constant() -> Self {
        Self(vec![Vec::new()])
    }

    pub fn factor(name: String) -> Self {
        Self(vec![vec![name]])
    }

    pub fn is_constant(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    /// An upper bound on an expression whose names stand for sizes, and so are not negative.
    pub fn of(sym: &Sym) -> Self {
        let arg = |index: usize| Self::of(&sym.args[index]);
        match (&sym.head, sym.as_call()) {
            (Head::Int(_) | Head::Text(_) | Head::Compare(_) | Head::Unary(_), _) => {
                Self::constant()
            }
            _ if let Some(square) = sym.as_square_root() => Self::of(square).root(),
            (Head::Binary(BinaryOp::Add), _) => arg(0).plus(&arg(1)),
            (Head::Binary(BinaryOp::Mul), _) => arg(0).times(&arg(1)),
            (Head::Binary(BinaryOp::Sub | BinaryOp::FloorDiv | BinaryOp::Shr), _) => arg(0),
            (Head::Binary(BinaryOp::Mod | BinaryOp::BitAnd), _) => arg(1),
            (Head::Binary(BinaryOp::BitOr | BinaryOp::BitXor), _) => arg(0).plus(&arg(1)),
            (_, Some(("abs" | "int", [number]))) if !reads_input(number) => Self::of(number),
            (Head::Binary(BinaryOp::Shl), _) => arg(0).times(&Self::power("2", &arg(1))),
            (Head::Binary(BinaryOp::Pow), _) => {
                Self::power(&sym.args[0].within(Binding::Atom), &arg(1))
            }
            (_, Some(("min", args @ [_, _, ..]))) => {
                Self::least(args.iter().map(Self::of).collect())
            }
            (_, Some(("max", args @ [_, _, ..]))) => Self::sum(args.iter().map(Self::of)),
            _ => Self::factor(sym.within(Binding::Atom)),
        }
    }

    pub fn power(base: &str, exponent: &Self) -> Self {
        match exponent.is_constant() {
            true => Self::constant(),
            false => Self::factor(format!("{base}^{}", exponent.operand())),
        }
    }

    pub fn root(&self) -> Self {
        match self.is_constant() {
            true => Self::constant(),
            false => Self::factor(format!("√{}", self.operand())),
        }
    }

    pub fn sum(terms: impl Iterator<Item = Self>) -> Self {
        terms.fold(Self::constant(), |sum, term| sum.plus(&term))
    }

    pub fn product(factors: impl Iterator<Item = Self>) -> Self {
        factors.fold(Self::constant(), |product, factor| product.times(&factor))
    }

    /// The least of several bounds.
    pub fn least(all: Vec<Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for bound in all {
            if !kept.iter().any(|other| bound.covers(other)) {
                kept.retain(|other| !other.covers(&bound));
                kept.push(bound);
            }
        }
        if kept.len() > 1 {
            let names: Vec<String> = kept.iter().map(Self::to_string).collect();
            return Self::factor(format!("min({})", names.join(", ")));
        }
        kept.pop().unwrap_or_else(Self::constant)
    }

    /// Whether this grows at least as fast as `other`.
    fn covers(&self, other: &Self) -> bool {
        other
            .0
            .iter()
            .all(|product| self.0.iter().any(|own| divides(product, own)))
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut kept: Vec<Vec<String>> = Vec::new();
        for product in self.0.iter().chain(&other.0) {
            if !kept.iter().any(|larger| divides(product, larger)) {
                kept.retain(|smaller| !divides(smaller, product));
                kept.push(product.clone());
            }
        }
        Self(kept)
    }

    pub fn times(&self, other: &Self) -> Self {
        let pairs = self
            .0
            .iter()
            .flat_map(|a| other.0.iter().map(move |b| [&a[..], b].concat()));
        Self::sum(pairs.map(|product| Self(vec![product])))
    }

    /// The text, in brackets unless it is one name.
    pub fn operand(&self) -> String {
        match &self.0[..] {
            [product] if product.len() <= 1 && !product.concat().contains('^') => self.to_string(),
            _ => format!("({self})"),
        }
    }

    /// The same, with `merged` in place of two factors wherever both occur.
    pub fn merging(&self, pair: [&str; 2], merged: &str) -> Self {
        let merge = |product: &Vec<String>| {
            let places = pair.map(|name| product.iter().position(|factor| factor == name));
            let [Some(first), Some(second)] = places else {
                return Self(vec![product.clone()]);
            };
            let (mut fewer, mut replaced) = (product.clone(), product.clone());
            fewer.remove(second);
            replaced[first] = merged.to_owned();
            replaced.remove(second);
            Self(vec![fewer, replaced])
        };
        Self::sum(self.0.iter().map(merge))
    }

    pub fn big_o(&self) -> Option<String> {
        Some(format!("O({self})"))
    }
}

pub fn reads_input(sym: &Sym) -> bool {
    sym.parts().any(|part| match &part.head {
        Head::Name(name) | Head::Attribute(name) if &**name == "stdin" => true,
        _ => matches!(part.as_call(), Some(("input", _))),
    })
}

fn count(product: &[String], factor: &String) -> usize {
    product.iter().filter(|other| *other == factor).count()
}

fn divides(small: &[String], large: &[String]) -> bool {
    small
        .iter()
        .all(|factor| count(small, factor) <= count(large, factor))
}

impl fmt::Display for Growth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |product: &Vec<String>| {
            let firsts = product
                .iter()
                .enumerate()
                .filter(|(at, f)| !product[..*at].contains(f));
            let powers: Vec<String> = firsts
                .map(|(_, factor)| match count(product, factor) {
                    1 => factor.clone(),
                    times @ ..16 if factor.starts_with("2^") && times > 1 => {
                        format!("{}{}", 1 << times, &factor[1..])
                    }
                    times if factor.contains('^') => format!("({factor})^{times}"),
                    2 => format!("{factor}²"),
                    3 => format!("{factor}³"),
                    times => format!("{factor}^{times}"),
                })
                .collect();
            if powers.is_empty() {
                "1".to_owned()
            } else {
                powers.join("·")
            }
        };
        out.write_str(&self.0.iter().map(show).collect::<Vec<_>>().join(" + "))
    }
}
