//! Chooses how numbers are held: the lane, and the values that the cells are assumed to stay within.
//!
//! Most recurrences have no bound that can be proved, or only a uselessly large one. So the lane is
//! chosen by *speculative narrowing*. **If every cell that is read lies in the assumed range, no
//! operation overflows its lane; and every cell that is stored is checked against that range**,
//! unless it is proved to lie there. By induction a table that passes every check is exact.

use crate::formula::{Formula, Node, NodeId, Step};
use crate::interval::{Interval, UNBOUNDED};
use crate::kernel::Lane;
use crate::ranges::{EarlyRemainders, Range, Ranges};
use crate::survey::Survey;

/// The sizes between which constants start to count as infinities, whatever the lane.
const NEAREST_HORIZON: f64 = 1e9;
const FARTHEST_HORIZON: f64 = 5e18;
/// The search for a range that the formula keeps widens a side that still grows after this many
/// rounds, and gives up after that many.
const ROUNDS_BEFORE_WIDENING: usize = 2;
const MOST_ROUNDS: usize = 16;

/// How a kernel holds its numbers.
#[derive(Clone, Debug)]
pub struct Encoding {
    /// The lane of the cells. With an integer lane, an infinity is a value just past its capacity.
    /// With a float lane, whatever has met an infinity is a float.
    pub lane: Lane,
    /// What the cells are assumed to hold.
    pub cell: Range,
    pub ranges: Ranges,
    pub early: Option<EarlyRemainders>,
    /// Whether no large constant is taken for an infinity. One that is may only be compared.
    pub infinities_are_real: bool,
}

/// A lane, and whether its cells may be infinite. Float lanes always allow it.
#[derive(Clone, Copy)]
struct Holder {
    lane: Lane,
    has_infinities: bool,
}

impl Encoding {
    /// The sides on which a cell could turn out to be outside the assumed range: `true` for above.
    pub fn checked_sides(&self) -> impl Iterator<Item = bool> + use<> {
        self.sides_left_by(self.ranges.result)
    }

    /// As [`Self::checked_sides`], for the cells that get one of some values.
    pub fn sides_left_by(&self, result: Range) -> impl Iterator<Item = bool> + use<> {
        let cell = self.cell;
        let below =
            result.ints.low < cell.ints.low || (result.minus_infinity && !cell.minus_infinity);
        let above =
            result.ints.high > cell.ints.high || (result.plus_infinity && !cell.plus_infinity);
        below
            .then_some(false)
            .into_iter()
            .chain(above.then_some(true))
    }

    /// Whether a cell could turn out not to fit.
    pub fn is_speculative(&self) -> bool {
        self.checked_sides().next().is_some()
    }
}

/// The search for the encodings of one surveyed formula.
pub struct Encoder<'a> {
    formula: &'a Formula,
    survey: &'a Survey,
    from_call: Vec<bool>,
    early: Option<EarlyRemainders>,
}

impl<'a> Encoder<'a> {
    pub fn new(formula: &'a Formula, survey: &'a Survey) -> Self {
        let early = formula
            .modular_nodes()
            .map(|(modulus, nodes)| EarlyRemainders { modulus, nodes });
        Self {
            formula,
            survey,
            from_call: formula.call_dependents(),
            early,
        }
    }

    /// The size from which constants count as infinities. People start a search from `10**18` or
    /// `sys.maxsize` as they would from `inf`. To a lane that can't hold it, it is the same thing,
    /// as long as no other constant of that sign has to be told from it.
    fn horizon(
        &self,
        Holder {
            lane,
            has_infinities,
        }: Holder,
    ) -> f64 {
        let horizon = (2.0 * lane.capacity() as f64).clamp(NEAREST_HORIZON, FARTHEST_HORIZON);
        let beyond = |sign: f64| {
            self.formula
                .nodes
                .iter()
                .filter_map(Node::number)
                .filter(|value| value * sign >= horizon)
                .count()
        };
        if has_infinities || beyond(1.0) > 1 || beyond(-1.0) > 1 {
            f64::INFINITY
        } else {
            horizon
        }
    }

    /// The least range of cells found to be closed under the formula; a side may be unbounded.
    fn fixed_point(&self, holder: Holder) -> Option<Range> {
        let horizon = self.horizon(holder);
        let top = self
            .formula
            .modulus()
            .map_or(0, |modulus| i128::from(modulus) - 1);
        let mut cell = Range::EMPTY;
        for round in 0..MOST_ROUNDS {
            let mut grown =
                cell.hull(Ranges::new(self.formula, self.survey, (cell, horizon), None)?.result);
            if !holder.has_infinities {
                grown = Range {
                    met_infinity: false,
                    ..grown.finite()
                };
            }
            if grown == cell {
                return Some(cell);
            }
            if round > ROUNDS_BEFORE_WIDENING && grown.ints.low < cell.ints.low {
                grown.ints.low = if grown.ints.low >= 0 { 0 } else { -UNBOUNDED };
            }
            if round > ROUNDS_BEFORE_WIDENING && grown.ints.high > cell.ints.high {
                grown.ints.high = if grown.ints.high <= top {
                    top
                } else {
                    UNBOUNDED
                };
            }
            cell = grown;
        }
        None
    }

    /// The encodings in a lane. An integer lane may have two, since cells that are assumed to be
    /// finite are quicker to add to.
    pub fn encodings(&self, lane: Lane) -> impl Iterator<Item = Encoding> {
        let encoding = |has_infinities: bool| {
            self.encoding(Holder {
                lane,
                has_infinities,
            })
        };
        let infinite = encoding(true);
        let is_futile = lane.is_float()
            || (infinite.is_some() && self.is_infinity(self.formula.body.results[0]));
        let finite = (!is_futile).then(|| encoding(false)).flatten();
        finite.into_iter().chain(infinite)
    }

    /// Whether a node is an infinite constant on some way that the region has, as in a base case.
    fn is_infinity(&self, node: NodeId) -> bool {
        let mut found = self.formula.nodes[node]
            .number()
            .is_some_and(f64::is_infinite);
        self.formula.body.visit(&mut |step| {
            if let Step::Branch(branch) = step
                && let Some(at) = branch.merges.iter().position(|&merge| merge == node)
            {
                let decided = self.survey.outcomes[branch.label];
                let mut arms = branch.arms.iter().zip([false, true]);
                found |= arms.any(|(arm, outcome)| {
                    decided != Some(!outcome) && self.is_infinity(arm.results[at])
                });
            }
        });
        found
    }

    /// The encoding in which everything that depends on a cell fits, if there is one.
    fn encoding(&self, holder: Holder) -> Option<Encoding> {
        let (lane, natural) = (holder.lane, self.fixed_point(holder)?);
        // Ints that share cells with floats can't be told apart from them, so can't be checked.
        let may_speculate = !natural.real && lane != Lane::I8;
        let usable = match lane {
            Lane::F32 => !natural.real && natural.met_infinity,
            Lane::F64 => natural.real || natural.met_infinity,
            _ => !natural.real && natural.is_infinite() == holder.has_infinities,
        };
        let always_infinite = natural.ints.is_empty() && !lane.is_float();
        if !usable || always_infinite {
            return None;
        }
        // Each bound leaves room for a sum of one more power of two of cells, and a little data.
        let mut bound = lane.capacity() - lane.capacity() / 16;
        loop {
            let ints = if may_speculate {
                natural.ints.meet(Interval::new(-bound, bound))
            } else {
                natural.ints
            };
            let mut options = [None].into_iter().chain(self.early.as_ref().map(Some));
            if let Some(encoding) =
                options.find_map(|early| self.attempt(holder, Range { ints, ..natural }, early))
            {
                return Some(encoding)
                    .filter(|encoding| may_speculate || !encoding.is_speculative());
            }
            bound = bound * 7 / 16;
            // Speculation pays only on a side that has no bound that would do.
            let hopeless =
                natural.ints.is_bounded() && natural.ints.magnitude() < Lane::I64.capacity();
            if !may_speculate || hopeless || bound * bound < lane.capacity() / 16 {
                return None;
            }
        }
    }

    fn attempt(
        &self,
        holder: Holder,
        cell: Range,
        early: Option<&EarlyRemainders>,
    ) -> Option<Encoding> {
        let (lane, horizon) = (holder.lane, self.horizon(holder));
        let ranges = Ranges::new(self.formula, self.survey, (cell, horizon), early)?;
        let mut constants = self.formula.nodes.iter().filter_map(Node::number);
        let fits = |node: usize| ranges.unreduced(node).magnitude() <= lane.capacity();
        let all_fit = (0..self.from_call.len()).all(|node| !self.from_call[node] || fits(node))
            && fits(self.formula.body.results[0]);
        let residues_kept = self.formula.modulus().is_none()
            || !self.is_modular(&ranges)
            || ranges.result.ints.within(cell.ints);
        (all_fit && residues_kept).then(|| Encoding {
            lane,
            cell,
            ranges,
            early: early.cloned(),
            infinities_are_real: constants
                .all(|value| value.abs() < horizon || value.is_infinite()),
        })
    }

    /// Whether the results are residues, which are all but sure to fill their range.
    fn is_modular(&self, ranges: &Ranges) -> bool {
        self.formula
            .modulus()
            .is_some_and(|modulus| ranges.result.ints.high == i128::from(modulus) - 1)
    }
}
