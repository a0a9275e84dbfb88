//! Finds a convex set of states that holds the roots and everything that they call.
//!
//! This is only a search. What it finds is trusted once [`crate::checker`] has confirmed it.

use crate::Decline;
use crate::formula::{Formula, Node, Op};
use crate::interval::{Interval, UNBOUNDED};
use crate::linear::Linear;
use crate::prover;
use crate::survey::{Data, Site, Survey};

const MOST_ROUNDS: usize = 64;
/// A bound that has risen this often is creeping, and is given up.
const MOST_RISES: usize = 12;
/// How often a region that is already closed is shrunk to what its states call.
const MOST_NARROWINGS: usize = 3;
/// The guards on several parameters that each give the region two more sides.
const MOST_RELATIONS: usize = 6;

/// How many uses of `min`, `max` and `abs` in one guard are looked into.
const MOST_SPLITS: usize = 3;

/// A set of states.
#[derive(Clone, Debug)]
pub struct Region {
    pub constraints: Vec<Linear>,
}

/// One side of the region: `form <= bound`.
struct Side {
    form: Linear,
    at_roots: i128,
    bound: i128,
    rises: usize,
}

/// The constraints of a box of states.
pub fn box_constraints(sides: &[Interval]) -> Vec<Linear> {
    let constraints = |(symbol, side): (usize, &Interval)| {
        let symbol = Linear::symbol(symbol);
        [symbol.plus(-side.low), symbol.negated().plus(side.high)]
    };
    sides.iter().enumerate().flat_map(constraints).collect()
}

fn constraints(sides: &[Side]) -> Vec<Linear> {
    sides
        .iter()
        .filter(|side| side.bound < UNBOUNDED)
        .map(|side| side.form.negated().plus(side.bound))
        .collect()
}

impl Region {
    /// Grows a region from a box of roots, and if it can't, tries again in more directions.
    pub fn find(formula: &Formula, data: &Data, roots: &[Interval]) -> Result<Self, Decline> {
        let open = Survey::new(formula, data, &[], false);
        let first = Self::grow(formula, data, &open, directions(formula, &open), roots);
        if let Ok(region) = &first
            && (0..roots.len()).all(|at| region.interval(&Linear::symbol(at)).is_bounded())
        {
            return first;
        }
        // An argument such as `abs(gap - weight)` moves by a bounded step only while it is natural.
        let naturals = (0..roots.len()).filter(|&at| roots[at].low >= 0);
        let naturals: Vec<Linear> = naturals.map(Linear::symbol).collect();
        let open = Survey::new(formula, data, &naturals, false);
        let mut forms = directions(formula, &open);
        // One such as `min(largest, rest)` stays below another.
        for (one, other) in pairs(roots.len()) {
            let form = Linear::from_terms([(one, 1), (other, -1)]);
            let is_kept = |site: &Site| open.reach(&site.facts, site, &form) < UNBOUNDED;
            if !forms.contains(&form) && open.sites.iter().any(is_kept) {
                forms.push(form);
            }
        }
        Self::grow(formula, data, &open, forms, roots)
    }

    /// `open` is a survey of far more states than the region's, which only suggests bounds.
    fn grow(
        formula: &Formula,
        data: &Data,
        open: &Survey,
        directions: Vec<Linear>,
        roots: &[Interval],
    ) -> Result<Self, Decline> {
        let root_box = box_constraints(roots);
        let side = |form: Linear| {
            let bound = prover::maximum(&root_box, &form);
            Side {
                form,
                at_roots: bound,
                bound,
                rises: 0,
            }
        };
        let mut sides: Vec<Side> = directions.into_iter().map(side).collect();
        let reach = |survey: &Survey, side: &Side| {
            survey
                .sites
                .iter()
                .map(|site| survey.reach(&site.facts, site, &side.form))
                .fold(side.at_roots, i128::max)
        };
        let mut narrowings = 0;
        for _ in 0..MOST_ROUNDS {
            let region = constraints(&sides);
            let survey = Survey::new(formula, data, &region, false);
            let reaches: Vec<i128> = sides.iter().map(|side| reach(&survey, side)).collect();
            let pairs = || sides.iter().zip(&reaches);
            let closed = pairs().all(|(side, &reach)| reach <= side.bound);
            if closed
                && (narrowings == MOST_NARROWINGS
                    || pairs().all(|(side, &reach)| reach == side.bound))
            {
                return Ok(Self {
                    constraints: region,
                });
            }
            narrowings += usize::from(closed);
            for (side, reach) in sides.iter_mut().zip(reaches) {
                if closed {
                    side.bound = reach;
                } else if reach > side.bound {
                    side.rises += 1;
                    side.bound = side.widened(&survey, open, region.len(), reach);
                }
            }
        }
        Err(Decline::Unbounded)
    }

    pub fn contains(&self, state: &[i64]) -> bool {
        self.constraints
            .iter()
            .all(|constraint| constraint.at(state) >= 0)
    }

    pub fn interval(&self, form: &Linear) -> Interval {
        Interval {
            low: -prover::maximum(&self.constraints, &form.negated()),
            high: prover::maximum(&self.constraints, form),
        }
    }
}

impl Side {
    /// The next bound worth trying: one that the guards alone keep, or where an `==` would stop.
    fn widened(&self, survey: &Survey, open: &Survey, region_size: usize, reach: i128) -> i128 {
        if self.rises == 1 {
            return reach;
        }
        let by_guards = survey
            .sites
            .iter()
            .map(|site| survey.reach(&site.facts[region_size..], site, &self.form));
        // While the region is small, one operand of a `min` may always win, and hide the other.
        let in_any_region =
            (open.sites.iter()).map(|site| open.reach(&site.facts, site, &self.form));
        let negated = self.form.negated();
        let by_equality = (survey.atoms.iter().chain(&open.atoms))
            .filter(|atom| atom.1)
            .filter_map(|(atom, _)| {
                (atom.terms == self.form.terms)
                    .then_some(-atom.constant)
                    .or((atom.terms == negated.terms).then_some(atom.constant))
            });
        // A small dimension, such as a flag, may settle by itself.
        let next = (self.rises == 2).then_some(reach);
        let candidates = by_guards
            .filter(|_| self.rises <= MOST_RISES)
            .chain(in_any_region)
            .chain(by_equality)
            .chain(next);
        candidates
            .filter(|&candidate| candidate >= reach)
            .fold(UNBOUNDED, i128::min)
    }
}

/// Each ordered pair of two different parameters.
fn pairs(parameters: usize) -> impl Iterator<Item = (usize, usize)> {
    let all = (0..parameters).flat_map(move |one| (0..parameters).map(move |other| (one, other)));
    all.filter(|(one, other)| one != other)
}

/// What a form may be, with each `min` or `max` in it replaced by an operand. So the guard
/// `abs(i - j) > radius` tests `i - j`, and the region becomes a band.
fn cases(formula: &Formula, open: &Survey, form: &Linear, splits: usize) -> Vec<Linear> {
    let extremum = (form.terms.iter()).find_map(|&(symbol, factor)| match formula.nodes[symbol] {
        Node::Binary(Op::Min | Op::Max, a, b) if splits > 0 => Some((symbol, factor, [a, b])),
        _ => None,
    });
    let Some((symbol, factor, operands)) = extremum else {
        return vec![form.clone()];
    };
    let with = |operand: usize| {
        let change = (open.forms[operand].as_ref()?).subtract(&Linear::symbol(symbol))?;
        form.combine(1, &change, factor)
    };
    let replaced = operands.into_iter().filter_map(with);
    (replaced.flat_map(|form| cases(formula, open, &form, splits - 1))).collect()
}

/// The directions in which to bound the region: each parameter, each relation between them that a
/// guard tests or a call sets up, and the fastest that one parameter changes for each step of another.
fn directions(formula: &Formula, open: &Survey) -> Vec<Linear> {
    let parameters = formula.parameters;
    let units: Vec<Linear> = (0..parameters)
        .map(Linear::symbol)
        .flat_map(|unit| [unit.negated(), unit])
        .collect();
    let mut forms = units.clone();
    let mut include = |form: Linear| {
        if !forms.contains(&form) {
            forms.push(form);
        }
    };
    let atoms = (open.atoms.iter()).flat_map(|(atom, _)| cases(formula, open, atom, MOST_SPLITS));
    let relations = atoms
        .filter(|atom| atom.terms.len() > 1 && atom.symbols().all(|symbol| symbol < parameters));
    for atom in relations.take(MOST_RELATIONS) {
        let form = atom.plus(-atom.constant);
        include(form.negated());
        include(form);
    }
    for (parameter, argument) in open
        .sites
        .iter()
        .flat_map(|site| site.arguments.iter().enumerate())
    {
        if let [(other, 1)] = argument.terms[..]
            && other != parameter
            && other < parameters
        {
            [1, -1]
                .into_iter()
                .for_each(|sign| include(Linear::from_terms([(parameter, sign), (other, -sign)])));
        }
    }
    // A loop's counter may keep an argument below another parameter, or above it.
    for site in open.sites.iter().filter(|site| site.in_loop) {
        for (parameter, other) in pairs(parameters) {
            let is_counted =
                (site.arguments[parameter].symbols()).any(|symbol| symbol >= parameters);
            for sign in [1, -1].into_iter().filter(|_| is_counted) {
                let form = Linear::from_terms([(parameter, sign), (other, -sign)]);
                if open.reach(&site.facts, site, &form) < UNBOUNDED {
                    include(form);
                }
            }
        }
    }
    let changes: Vec<Vec<Interval>> = units
        .iter()
        .map(|unit| {
            open.sites
                .iter()
                .map(|site| open.change(site, unit))
                .collect()
        })
        .collect();
    for (clock, ticks) in units.iter().zip(&changes) {
        for (other, moves) in units
            .iter()
            .zip(&changes)
            .filter(|(other, _)| other.terms[0].0 != clock.terms[0].0)
        {
            let slope = |(tick, moved): (&Interval, &Interval)| match tick.low {
                _ if tick.is_empty() => Some(i64::MIN),
                0 if moved.high <= 0 => Some(0),
                1.. if moved.high > 0 => i64::try_from((moved.high + tick.low - 1) / tick.low).ok(),
                1.. => i64::try_from(moved.high / tick.high).ok(),
                _ => None,
            };
            let steepest = ticks
                .iter()
                .zip(moves)
                .map(slope)
                .try_fold(i64::MIN, |steepest, slope| Some(steepest.max(slope?)));
            if let Some(form) = steepest
                .filter(|&slope| slope != i64::MIN)
                .and_then(|slope| other.combine(1, clock, -slope))
            {
                include(form);
            }
        }
    }
    forms
}
