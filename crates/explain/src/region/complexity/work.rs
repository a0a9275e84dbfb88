//! How often the loops in one state's body run.

use subproblem_syntax::{BinaryOp, CompareOp};

use super::super::census::conjuncts;
use super::super::growth::{Growth, reads_input};
use super::super::theory::{Theory, counted};
use super::{Sizes, WIDEST, simplified};
use crate::equation::{Head, Sym};

impl Sizes<'_> {
    /// The most passes that a `for` clause makes, if the source fixes that.
    pub(super) fn fixed_passes(&self, clause: &Sym) -> Option<usize> {
        let Some((_, low, high)) = counted(clause) else {
            return self.literal_length(clause.args.get(1)?);
        };
        let fixed = |span: &Sym| match simplified(span).head {
            Head::Int(span) => usize::try_from(span + 1).ok(),
            _ => None,
        };
        spans(&low, &high).iter().filter_map(fixed).min()
    }

    /// How often the inside of some clauses runs.
    pub(super) fn passes(&self, clauses: &[Sym]) -> Option<Growth> {
        let mut total = Growth::constant();
        for (depth, clause) in clauses.iter().enumerate() {
            match clause.head {
                Head::While => total = total.times(&self.while_passes(&clause.args[0])?),
                Head::For if self.fixed_passes(clause).is_none() => {
                    total = total.times(&self.clause_passes(clause, &clauses[..depth]));
                }
                _ => {}
            }
        }
        Some(total)
    }

    /// The passes of a loop that counts up to a limit.
    fn while_passes(&self, test: &Sym) -> Option<Growth> {
        let mut facts = Vec::new();
        conjuncts(test, &mut facts);
        facts.into_iter().find_map(|(low, op, high)| {
            let is_limit = !high.recurs() && !high.has(|head| matches!(head, Head::Local(..)));
            let is_counter = self.reading.is_obscure(&low) && !low.has(|head| *head == Head::Index);
            (op != CompareOp::Ne && is_limit && is_counter).then(|| match &low.args[..] {
                [a, b] if low.head == Head::Binary(BinaryOp::Mul) && a == b => {
                    self.greatest(&high).root()
                }
                _ => self.greatest(&high),
            })
        })
    }

    pub(super) fn clause_passes(&self, clause: &Sym, outer: &[Sym]) -> Growth {
        let Some((_, low, high)) = counted(clause) else {
            return self.length(&clause.args[1]);
        };
        Growth::least(
            spans(&low, &high)
                .into_iter()
                .map(|span| self.greatest_within(span, outer))
                .collect(),
        )
    }

    /// The greatest value of an expression inside some loops.
    fn greatest_within(&self, mut span: Sym, outer: &[Sym]) -> Growth {
        for (variable, low, high) in outer.iter().rev().filter_map(counted) {
            let mut theory = Theory::default();
            let rises = theory.linear(&span).coefficient(theory.atom(variable)) >= 0;
            let end = if rises { high } else { low };
            span = span.rewrite(&mut |part| (part == variable).then(|| end.clone()));
        }
        self.greatest(&span)
    }

    pub(super) fn length(&self, items: &Sym) -> Growth {
        match (&items.head, items.as_call()) {
            // Reading the input is no part of the cost.
            _ if reads_input(items) => Growth::constant(),
            (
                _,
                Some((
                    "zip" | "sorted" | "reversed" | "set" | "enumerate" | "pairwise",
                    [first, ..],
                )),
            ) => self.length(first),
            (Head::Index, _) if items.args[1].head == Head::Slice => {
                match &items.args[1].args[..] {
                    [from, to]
                        if self.reading.is_constant(&simplified(&Sym::binary(
                            BinaryOp::Sub,
                            to.clone(),
                            from.clone(),
                        ))) && ![from, to].contains(&&Sym::text(""))
                            && !self.reading.is_constant(from) =>
                    {
                        self.greatest(&Sym::binary(BinaryOp::Sub, to.clone(), from.clone()))
                    }
                    _ => self.length(&items.args[0]),
                }
            }
            (Head::Attribute(_), _) if self.reading.state.contains(&items.args[0]) => {
                Growth::constant()
            }
            (Head::Call, _)
                if matches!(items.args[0].head, Head::Attribute(_)) && items.args.len() == 1 =>
            {
                self.length(&items.args[0].args[0])
            }
            (Head::Index, _) if !self.reading.is_constant(items) => {
                Growth::factor(format!("{WIDEST}({})", items.args[0]))
            }
            (Head::Local(..), _) if self.region.loops.is_empty() => {
                Growth::factor(format!("len({items})"))
            }
            // A list that the body builds has been paid for by the loops that built it.
            (Head::List | Head::Tuple | Head::Dict | Head::Each | Head::Local(..), _) => {
                Growth::constant()
            }
            _ if items.has(|head| *head == Head::Each) => Growth::constant(),
            (Head::Index, _) => self.size(&Sym::call("len", [items.clone()])),
            _ => self.greatest(&Sym::call("len", [items.clone()])),
        }
    }
}

/// The upper bounds of `high - low`: one for each pair of their limits.
fn spans(low: &Sym, high: &Sym) -> Vec<Sym> {
    let (highs, lows) = (limits(high, "min"), limits(low, "max"));
    let spans = highs.iter().flat_map(|high| {
        lows.iter()
            .map(|low| Sym::binary(BinaryOp::Sub, high.clone(), low.clone()))
    });
    spans.collect()
}

/// The limits in an expression such as `min(n, i + k) - 1`, each with the rest of the expression.
fn limits(end: &Sym, builtin: &str) -> Vec<Sym> {
    match (&end.head, end.as_call()) {
        (_, Some((name, args @ [_, _, ..]))) if name == builtin => args.to_vec(),
        (Head::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), _) => {
            let shifted = |limit| Sym::binary(*op, limit, end.args[1].clone());
            limits(&end.args[0], builtin)
                .into_iter()
                .map(shifted)
                .collect()
        }
        _ => vec![end.clone()],
    }
}
