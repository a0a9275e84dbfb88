//! A proved region, as nested loops.

use num_integer::gcd;
use subproblem_syntax::{BinaryOp, CompareOp};

use super::borders::Borders;
use super::linear::{Formula, Linear};
use super::proof::{Chosen, Sweep};
use super::{Assumption, Attempt, Search};
use crate::equation::{Head, Reading, Sym};
use crate::model::Order;

/// One loop of a bottom-up program.
#[derive(Clone, Debug)]
pub struct Loop {
    /// A parameter, or the length of one.
    pub axis: Sym,
    pub rises: bool,
    /// Whether the direction matters.
    pub forced: bool,
    /// The axis is at least each of these, which may mention the outer axes.
    pub lower: Vec<Sym>,
    /// The axis is at most each of these.
    pub upper: Vec<Sym>,
    /// Whether the axis is never negative.
    pub natural: bool,
    /// For each call, whether it moves strictly against the loop, if it never moves with it.
    pub moves: Vec<Option<bool>>,
}

/// Where the states of a recurrence lie, and the order in which to solve them.
#[derive(Clone, Debug, Default)]
pub struct Region {
    /// Outermost first.
    pub loops: Vec<Loop>,
    /// Whether every loop has both of its bounds.
    pub bounded: bool,
    /// How many layers of the outermost loop a state can read, counting its own.
    pub window: Option<u64>,
    /// How many of the leading base cases stay outside the table.
    pub exits: usize,
    pub borders: Borders,
    /// Conditions on the arguments of the outermost call.
    pub demands: Vec<Sym>,
    /// Conditions on the data.
    pub assumptions: Vec<Assumption>,
    /// Whether the calls skip most of the region: they divide, multiply or take long strides.
    pub scattered: bool,
}

impl Search<'_> {
    /// The lower and the upper bounds that belong to a loop: those with no inner axis.
    pub(super) fn sides(
        &self,
        order: &[Sweep],
        depth: usize,
        bounds: &[usize],
    ) -> [Vec<Linear>; 2] {
        let atom = |sweep: &Sweep| self.theory.known(&self.axes[sweep.axis]);
        let own = atom(&order[depth]);
        [1, -1].map(|sign| {
            let sums = bounds.iter().map(|&index| &self.bounds[index].sum);
            sums.filter(|sum| sum.coefficient(own) == sign)
                .filter(|sum| {
                    order[depth + 1..]
                        .iter()
                        .all(|s| sum.coefficient(atom(s)) == 0)
                })
                .map(|sum| Linear::atom(own).plus(-sign, sum))
                .collect()
        })
    }

    /// A diagonal bounds an outer axis too: from `i < j` and `j <= n`, `i < n`.
    pub(super) fn add_projections(&mut self) {
        let is_diagonal = |bound: &&super::Bound| bound.origin == super::Origin::Diagonal;
        let mut added: Vec<super::Bound> = Vec::new();
        for diagonal in self.bounds.iter().filter(is_diagonal) {
            for first in self
                .bounds
                .iter()
                .filter(|b| b.origin == super::Origin::Entry)
            {
                let sum = diagonal.sum.plus(1, &first.sum);
                if sum.terms.len() == diagonal.sum.terms.len() && added.iter().all(|b| b.sum != sum)
                {
                    let sym = Sym::binary(BinaryOp::Add, diagonal.sym.clone(), first.sym.clone());
                    let origin = super::Origin::Guard;
                    added.push(super::Bound { sym, sum, origin });
                }
            }
        }
        self.bounds.splice(0..0, added);
    }

    pub(super) fn region(&mut self, attempt: &Attempt, chosen: &Chosen, bounded: bool) -> Region {
        let at_entry = self.facts_at_entry(attempt, chosen);
        let prover = attempt.moves.prover(&self.theory, &self.bounds);
        let order = prover.order(chosen, self.axes.len()).unwrap_or_default();
        let all = prover.formulas(&chosen.bounds);
        let mut needed = chosen.bounds.clone();
        for index in &chosen.bounds {
            let rest: Vec<usize> = needed
                .iter()
                .copied()
                .filter(|other| other != index)
                .collect();
            // A loop's bound may go only if bounds of the same and of outer loops imply it.
            let depth = |index: usize| {
                let atom = |sweep: &Sweep| self.theory.known(&self.axes[sweep.axis]);
                order
                    .iter()
                    .rposition(|s| self.bounds[index].sum.coefficient(atom(s)) != 0)
            };
            let outer: Vec<usize> = rest
                .iter()
                .copied()
                .filter(|i| depth(*i) <= depth(*index))
                .collect();
            let facts = [prover.formulas(&outer), at_entry.clone()].concat();
            if self.theory.proves(&facts, &self.bounds[*index].sum) {
                needed = rest;
            }
        }
        let describe = |(depth, sweep): (usize, &Sweep)| {
            let [lower, upper]: [Vec<Sym>; 2] = self
                .sides(&order, depth, &needed)
                .map(|side| side.iter().map(|sum| self.theory.expression(sum)).collect());
            let axis = self.axes[sweep.axis].clone();
            // That a length is not negative goes without saying, so it is not among `needed`.
            let lower = if lower.is_empty() && axis.as_call().is_some() {
                vec![Sym::int(0)]
            } else {
                lower
            };
            Loop {
                natural: self
                    .theory
                    .proves(&all, &Linear::atom(self.theory.known(&axis))),
                moves: prover.strict_moves(chosen, *sweep),
                rises: sweep.rises,
                forced: sweep.forced,
                axis,
                lower,
                upper,
            }
        };
        let loops: Vec<Loop> = order.iter().enumerate().map(describe).collect();
        let window = order
            .first()
            .and_then(|outer| prover.window(chosen, *outer));
        Region {
            borders: self.borders(&loops, chosen, [&all, &at_entry], attempt.exits),
            loops,
            bounded,
            window,
            exits: attempt.exits,
            demands: self.demands(attempt, chosen),
            assumptions: chosen
                .assumptions
                .iter()
                .map(|&i| self.assumptions[i].clone())
                .collect(),
            scattered: self.is_scattered(),
        }
    }

    /// What is true of the outermost call, even if it is a base case.
    fn facts_at_entry(&mut self, attempt: &Attempt, chosen: &Chosen) -> Vec<Formula> {
        let is_state = |part: &Sym| self.reading.state.contains(part);
        let first = |sym: Sym| sym.rewrite(&mut |part| is_state(part).then(|| super::entry(part)));
        let demands = chosen
            .bounds
            .iter()
            .flat_map(|&index| &attempt.demands[index]);
        let syms: Vec<Sym> = demands
            .map(|d| first(self.theory.expression(&d.sum)))
            .collect();
        syms.iter()
            .map(|sym| Formula::NonNegative(self.theory.linear(sym)))
            .collect()
    }

    fn demands(&self, attempt: &Attempt, chosen: &Chosen) -> Vec<Sym> {
        let mut sums: Vec<&Linear> = chosen
            .bounds
            .iter()
            .flat_map(|&i| attempt.open_demand(i))
            .collect();
        for at in (0..sums.len()).rev() {
            let sum = sums.remove(at);
            let rest: Vec<_> = sums
                .iter()
                .map(|&other| Formula::NonNegative(other.clone()))
                .collect();
            if !self.theory.proves(&rest, sum) {
                sums.insert(at, sum);
            }
        }
        let comparison = |sum: &Linear| {
            let axes = self
                .axes
                .iter()
                .map(|axis| (axis, sum.coefficient(self.theory.known(axis))));
            let (axis, sign) = axes.rev().find(|(_, sign)| *sign != 0)?;
            let limit = Linear::atom(self.theory.known(axis)).plus(-sign, sum);
            let (op, limit) = match (sign, limit.constant, limit.terms.is_empty()) {
                (1, 1, false) => (CompareOp::Gt, limit.shifted(-1)),
                (1, ..) => (CompareOp::Ge, limit),
                (_, -1, false) => (CompareOp::Lt, limit.shifted(1)),
                _ => (CompareOp::Le, limit),
            };
            Some(Sym::compare(
                axis.clone(),
                op,
                self.theory.expression(&limit),
            ))
        };
        sums.into_iter().filter_map(comparison).collect()
    }

    fn is_scattered(&mut self) -> bool {
        use BinaryOp::{FloorDiv, Mul, Shr};
        let sites = &self.reading.sites;
        self.axes.clone().iter().any(|axis| {
            let scales = |part: &Sym| {
                matches!(part.head, Head::Binary(FloorDiv | Mul | Shr)) && part.contains(axis)
            };
            let args: Vec<Sym> = sites.iter().map(|site| axis.at(&site.args)).collect();
            let own = self.theory.linear(axis);
            let stride = args.iter().try_fold(0, |stride, arg| {
                Some(gcd(
                    stride,
                    self.theory.linear(arg).minus(&own).as_constant()?,
                ))
            });
            let wraps = |arg: &Sym| arg.head == Head::Binary(BinaryOp::Mod);
            let leaps = |arg: &Sym| !wraps(arg) && arg.parts().any(scales);
            // A step of 1 that is taken wherever a leap is leaves no value out.
            let is_filled_in = self.axes.len() == 1
                && sites.iter().zip(&args).any(|(step, arg)| {
                    let distance = self.theory.linear(arg).minus(&own).as_constant();
                    matches!(distance, Some(1 | -1))
                        && (sites.iter().zip(&args)).all(|(site, arg)| {
                            !leaps(arg) || site.context.starts_with(&step.context)
                        })
                });
            (args.iter().any(leaps) && !is_filled_in) || stride > Some(2)
        })
    }
}

impl Loop {
    /// For the length of a parameter whose values are all slices of the first, the end that they
    /// keep: 0 for prefixes and 1 for suffixes.
    pub fn kept_end(&self, reading: &Reading) -> Option<usize> {
        let ("len", [parameter]) = self.axis.as_call()? else {
            return None;
        };
        (0..2).find(|&end| {
            reading
                .sites
                .iter()
                .map(|site| &site.args[parameter.slot()])
                .all(|arg| {
                    let is_slice = arg.head == Head::Index
                        && arg.args[0] == *parameter
                        && arg.args[1].args.len() == 2;
                    arg == parameter
                        || is_slice
                            && arg.args[1].head == Head::Slice
                            && arg.args[1].args[end] == Sym::text("")
                })
        })
    }

    /// The parameter that the axis is, or is the length of.
    pub fn parameter(&self) -> &Sym {
        self.axis.args.last().unwrap_or(&self.axis)
    }

    /// The first and the last value, lowest first, where they are known.
    pub fn ends(&self) -> Option<[Sym; 2]> {
        let tightest = |builtin, side: &[Sym]| match side {
            [] => None,
            [only] => Some(only.clone()),
            _ => Some(Sym::call(builtin, side.to_vec())),
        };
        Some([tightest("max", &self.lower)?, tightest("min", &self.upper)?])
    }
}

impl Region {
    /// A bound, in which an argument of the outermost call is told from the axis of the same name.
    fn in_words(&self, reading: &Reading, end: &Sym) -> Sym {
        let is_axis = |part: &Sym| {
            self.loops
                .iter()
                .any(|each| each.axis.to_string() == part.to_string())
        };
        super::in_callers_terms(reading, end).rewrite(&mut |part| {
            let is_given = is_axis(part) && !part.has(|head| matches!(head, Head::Param(..)));
            is_given.then(|| Sym::text(format!("the given {part}")))
        })
    }

    /// The order, in words.
    pub fn order(&self, reading: &Reading) -> Order {
        let describe = |each: &Loop| {
            let axis = &each.axis;
            let ends = each
                .ends()
                .map(|ends| ends.map(|end| self.in_words(reading, &end)));
            match (ends, each.rises, each.forced) {
                (Some([low, high]), _, false) => {
                    format!("{axis} from {low} to {high} in any order")
                }
                (Some([low, high]), true, _) => format!("{axis} from {low} up to {high}"),
                (Some([low, high]), false, _) => format!("{axis} from {high} down to {low}"),
                (None, _, false) => format!("{axis} in any order"),
                (None, true, _) => format!("{axis} upwards"),
                (None, false, _) => format!("{axis} downwards"),
            }
        };
        let position = |each: &Loop| {
            let slot = matches!(each.axis.head, Head::Param(..)).then(|| each.axis.slot())?;
            let hidden = reading
                .recurrence
                .hidden
                .iter()
                .filter(|hidden| **hidden < slot);
            Some((slot - hidden.count(), each.rises))
        };
        let descriptions: Vec<String> = self.loops.iter().map(describe).collect();
        Order {
            description: descriptions.join("; within that, "),
            loops: self
                .loops
                .iter()
                .map(position)
                .collect::<Option<_>>()
                .unwrap_or_default(),
            window: self.window,
        }
    }

    /// At most how many cells the loops visit for this run's first call, if that can be computed.
    pub fn cells(&self, reading: &Reading) -> Option<u128> {
        let mut corners = vec![reading.recurrence.roots.first()?.clone()];
        let root = corners[0].clone();
        let mut cells = 1u128;
        for each in &self.loops {
            let fix = |end: Sym| {
                end.rewrite(&mut |part| match part.head {
                    Head::Entry(slot) => root[slot].map(Sym::int),
                    _ => None,
                })
            };
            let [low, high] = each.ends()?.map(fix);
            let values = |end| {
                corners
                    .iter()
                    .map(|at| reading.evaluate(end, at))
                    .collect::<Option<Vec<_>>>()
            };
            let (low, high) = (
                values(&low)?.into_iter().min()?,
                values(&high)?.into_iter().max()?,
            );
            cells = cells.saturating_mul((i128::from(high) - i128::from(low) + 1).max(0) as u128);
            let moved = |corner: &Vec<Option<i64>>, value| {
                let mut corner = corner.clone();
                *corner.get_mut(each.axis.slot())? = Some(value);
                Some(corner)
            };
            corners = corners
                .iter()
                .flat_map(|c| [moved(c, low), moved(c, high)])
                .collect::<Option<_>>()?;
        }
        Some(cells)
    }
}
