//! Derives, in the program's own names, the region that holds a recurrence's states and an order
//! in which loops can fill it.
//!
//! Bounds are guessed from the source, and kept only if every call is proved to preserve them. So
//! they hold for any arguments that meet the stated conditions, and not just for this run's.

mod assumption;
mod borders;
mod candidates;
mod census;
mod complexity;
mod growth;
mod linear;
mod loops;
mod proof;
mod search;
mod theory;

pub use assumption::Assumption;
pub use borders::Exits;
pub use candidates::entry;
pub use census::collection;
pub use complexity::{complexity, cost_of_loops, in_callers_terms, simplified};
pub use loops::{Loop, Region};
pub use theory::is_flag;

use candidates::{Bound, Origin};
use linear::{Formula, Linear};
use proof::{Chosen, Moves, Prover};
use theory::Theory;

use crate::equation::{Data, Head, Reading, Site, Sym};

/// Beyond these, the proofs would take longer than a person waits.
const MOST_AXES: usize = 6;
const MOST_SITES: usize = 32;

/// What is asked of a region.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// Bounds on every axis, none of which can be negative.
    Indexable,
    /// Bounds on every axis.
    Bounded,
    /// Only an order.
    Ordered,
}

/// Says why a recurrence's source does not show all of its calls and base cases, if so.
pub fn check_readable(reading: &Reading) -> Result<(), String> {
    let name = reading.name();
    if let Some(reason) = &reading.indirect {
        return Err(reason.clone());
    }
    if reading.memo_uses().is_seeded {
        return Err(format!(
            "some base cases of `{name}` are entries that its caller computes and puts in the memo"
        ));
    }
    match reading.sites.is_empty() {
        true => Err(format!("`{name}` does not call itself")),
        false => Ok(()),
    }
}

/// The region and the order of a recurrence, or why there is none.
pub fn derive(reading: &Reading) -> Result<Region, String> {
    let name = reading.name();
    check_readable(reading)?;
    if reading.state.len() > MOST_AXES || reading.sites.len() > MOST_SITES {
        return Err(format!(
            "`{name}` has more than {MOST_AXES} changing arguments or {MOST_SITES} calls"
        ));
    }
    let axes: Vec<Sym> = reading
        .state
        .iter()
        .map(|p| axis(reading, p))
        .collect::<Result<_, _>>()?;
    let mut theory = Theory::default();
    let mut bounds = candidates::candidates(reading, &axes, &mut theory);
    bounds.retain(|bound| {
        bound.origin >= Origin::Cone && bound.origin != Origin::Diagonal
            || holds_at_roots(reading, &bound.sym.clone(), -1)
    });
    let assumptions = Assumption::candidates(reading, &ceilings(&bounds, &axes, &mut theory));
    let mut search = Search {
        reading,
        theory,
        axes,
        bounds,
        assumptions,
    };
    search.add_projections();
    let mut attempts: Vec<Option<Attempt>> = (0..=reading.exits.len()).map(|_| None).collect();
    for goal in [Goal::Indexable, Goal::Bounded, Goal::Ordered] {
        let mut fallback = None;
        for (exits, attempt) in attempts.iter_mut().enumerate() {
            let attempt = attempt.get_or_insert_with(|| search.attempt(exits));
            match search.settle(attempt, goal) {
                Some(region) if !excludes_small_inputs(reading, &region) => return Ok(region),
                region => fallback = fallback.or(region),
            }
        }
        if let Some(region) = fallback {
            return Ok(region);
        }
    }
    if search.theory.is_exhausted() {
        return Err(format!(
            "the conditions in `{name}` are too many to reason about"
        ));
    }
    let line = reading.line(reading.sites[0].span);
    Err(format!(
        "no argument of `{name}` could be shown to move one way only in its calls (from line {line})"
    ))
}

/// Whether a caller breaks a region's demands for some input in which nothing is negative, as
/// `f(len(text) - 1)` may for an empty text.
fn excludes_small_inputs(reading: &Reading, region: &Region) -> bool {
    let breaks = |site: &Site, demand: &Sym| {
        let mut theory = Theory::default();
        let mut facts = vec![theory.truth(&demand.at(&site.args)).not()];
        let mut atoms = Vec::new();
        facts[0].atoms(&mut atoms);
        facts.extend(
            atoms
                .into_iter()
                .map(|atom| Formula::NonNegative(Linear::atom(atom))),
        );
        theory.is_possible(&facts)
    };
    let mut sites = reading.callers.sites.iter();
    sites.any(|site| region.demands.iter().any(|demand| breaks(site, demand)))
}

/// The number that orders a parameter's values: itself, or its length.
fn axis(reading: &Reading, parameter: &Sym) -> Result<Sym, String> {
    let roots = &reading.recurrence.roots;
    if roots.iter().all(|root| root[parameter.slot()].is_some()) {
        return Ok(parameter.clone());
    }
    let first = reading.recurrence.data.get(&parameter.to_string());
    match first.and_then(Data::length) {
        Some(_) => Ok(Sym::call("len", [parameter.clone()])),
        None => Err(format!(
            "its argument `{parameter}` is no integer, string or tuple"
        )),
    }
}

fn holds_at_roots(reading: &Reading, sym: &Sym, least: i64) -> bool {
    let holds = |root: &Vec<_>| {
        reading
            .evaluate(sym, root)
            .is_none_or(|value| value >= least)
    };
    reading.recurrence.roots.iter().all(holds)
}

/// The constant upper bounds among the guesses.
fn ceilings(bounds: &[Bound], axes: &[Sym], theory: &mut Theory) -> Vec<Sym> {
    let mut found = Vec::new();
    for (bound, axis) in bounds
        .iter()
        .flat_map(|b| axes.iter().map(move |axis| (b, axis)))
    {
        let atom = theory.atom(axis);
        let is_relative = bound.sym.has(|head| matches!(head, Head::Entry(_)));
        if bound.origin < Origin::Cone && !is_relative && bound.sum.coefficient(atom) == -1 {
            let ceiling = theory.expression(&bound.sum.plus(1, &Linear::atom(atom)));
            found.extend((!found.contains(&ceiling)).then_some(ceiling));
        }
    }
    found
}

struct Search<'a> {
    reading: &'a Reading<'a>,
    theory: Theory,
    axes: Vec<Sym>,
    bounds: Vec<Bound>,
    assumptions: Vec<Assumption>,
}

/// The bounds that hold once the first `exits` base cases are kept outside the table.
struct Attempt {
    exits: usize,
    moves: Moves,
    proved: Chosen,
    /// For each bound, what the outermost call must satisfy.
    demands: Vec<Option<Demand>>,
}

/// The claim that a sum is not negative in the outermost call.
struct Demand {
    sum: Linear,
    /// Whether the callers may break it, so that it has to be asserted.
    is_open: bool,
}

impl Attempt {
    fn open_demand(&self, bound: usize) -> Option<&Linear> {
        let demand = self.demands[bound].as_ref();
        demand
            .filter(|demand| demand.is_open)
            .map(|demand| &demand.sum)
    }
}

impl Search<'_> {
    fn attempt(&mut self, exits: usize) -> Attempt {
        let conditions = &self.reading.exits[..exits];
        let guesses = (&self.bounds[..], &self.assumptions[..]);
        let moves = Moves::new(
            self.reading,
            &mut self.theory,
            (&self.axes, conditions),
            guesses,
        );
        let demands: Vec<_> = (0..self.bounds.len())
            .map(|at| self.demand(at, exits))
            .collect();
        let prover = moves.prover(&self.theory, &self.bounds);
        let is_met =
            |demand: &Demand| holds_at_roots(self.reading, &self.theory.expression(&demand.sum), 0);
        let is_plausible = |&index: &usize| demands[index].as_ref().is_none_or(is_met);
        let mut proved = Chosen {
            bounds: (0..self.bounds.len()).filter(is_plausible).collect(),
            assumptions: (0..self.assumptions.len()).collect(),
        };
        let mut given = proved.clone();
        given
            .bounds
            .retain(|&index| self.bounds[index].origin == Origin::Zero);
        proved.bounds.retain(|&index| {
            let is_guess = matches!(self.bounds[index].origin, Origin::Guard | Origin::Diagonal);
            !(is_guess && demands[index].is_some() && prover.is_accident(index, &given))
        });
        prover.close(&mut proved);
        Attempt {
            exits,
            moves,
            proved,
            demands,
        }
    }

    /// The weakest simple condition on the outermost call under which a bound holds there.
    fn demand(&mut self, index: usize, exits: usize) -> Option<Demand> {
        let (reading, bound) = (self.reading, self.bounds[index].clone());
        if matches!(bound.origin, Origin::Entry | Origin::Cone) {
            return None;
        }
        let theory = &mut self.theory;
        let parameters = reading.recurrence.parameters();
        let sym = bound.sym.rewrite(&mut |part| {
            matches!(part.head, Head::Entry(_)).then(|| parameters[part.slot()].clone())
        });
        let bound = Bound {
            sum: theory.linear(&sym),
            sym,
            ..bound
        };
        let mut facts: Vec<Formula> = reading.exits[..exits]
            .iter()
            .map(|exit| theory.truth(exit).not())
            .collect();
        if theory.proves(&facts, &bound.sum) {
            return None;
        }
        let lengths = reading.callers.lengths.iter();
        let lengths: Vec<_> = lengths
            .map(|name| Formula::NonNegative(theory.linear(name)))
            .collect();
        facts.push(Formula::NonNegative(bound.sum.shifted(1)));
        let slack = i128::from(exits > 0 && theory.proves(&facts, &bound.sum));
        let is_met = |site: &Site| {
            let loops: Vec<Sym> = site
                .context
                .iter()
                .filter(|c| c.head == Head::For)
                .cloned()
                .collect();
            let facts = [theory.context(&loops), lengths.clone()].concat();
            let sum = theory.linear(&bound.sym.at(&site.args)).shifted(slack);
            theory.proves(&facts, &sum)
        };
        let is_certain = reading.callers.private && reading.callers.sites.iter().all(is_met);
        Some(Demand {
            sum: bound.sum.shifted(slack),
            is_open: !is_certain,
        })
    }

    fn reaches(&self, prover: &Prover, chosen: &Chosen, goal: Goal) -> bool {
        let Some(order) = prover.order(chosen, self.axes.len()) else {
            return false;
        };
        let facts = prover.formulas(&chosen.bounds);
        goal == Goal::Ordered
            || (0..order.len()).all(|depth| {
                let [lower, upper] = self.sides(&order, depth, &chosen.bounds);
                let own = Linear::atom(self.theory.known(&self.axes[order[depth].axis]));
                let is_indexable = goal == Goal::Bounded || self.theory.proves(&facts, &own);
                !lower.is_empty() && !upper.is_empty() && is_indexable
            })
    }

    /// Gives up every assumption and bound that the goal can do without, the least wanted first.
    fn settle(&mut self, attempt: &Attempt, goal: Goal) -> Option<Region> {
        let prover = attempt.moves.prover(&self.theory, &self.bounds);
        let mut chosen = attempt.proved.clone();
        if !self.reaches(&prover, &chosen, goal) {
            return None;
        }
        let try_without = |chosen: &mut Chosen, bound, assumption| {
            let mut fewer = chosen.clone();
            fewer.bounds.retain(|index| Some(*index) != bound);
            fewer.assumptions.retain(|index| Some(*index) != assumption);
            prover.close(&mut fewer);
            let is_diagonal = |index: &&usize| self.bounds[**index].origin == Origin::Diagonal;
            let diagonals = |chosen: &Chosen| chosen.bounds.iter().filter(is_diagonal).count();
            if diagonals(&fewer) == diagonals(chosen) && self.reaches(&prover, &fewer, goal) {
                *chosen = fewer;
            }
        };
        for assumption in 0..self.assumptions.len() {
            try_without(&mut chosen, None, Some(assumption));
        }
        for bound in self.unwanted(attempt, &chosen, goal) {
            if chosen.bounds.contains(&bound) {
                try_without(&mut chosen, Some(bound), None);
            }
        }
        let region = self.region(attempt, &chosen, goal != Goal::Ordered);
        (!self.theory.is_exhausted()).then_some(region)
    }

    /// The bounds to do without if possible, in the order in which to try.
    fn unwanted(&self, attempt: &Attempt, chosen: &Chosen, goal: Goal) -> Vec<usize> {
        let origin = |index: usize| self.bounds[index].origin;
        let has = |wanted: Origin, atom| {
            let limits =
                |&i: &usize| origin(i) == wanted && self.bounds[i].sum.coefficient(atom) != 0;
            chosen.bounds.iter().any(limits)
        };
        let is_tiny = |atom| {
            let has_side = |sign| {
                chosen
                    .bounds
                    .iter()
                    .any(|&i| self.bounds[i].sum.terms == [(atom, sign)])
            };
            has_side(1) && has_side(-1)
        };
        // A cone is worth its clutter only where the first call limits an axis in no other way.
        let is_clutter = |index: usize| {
            let mut atoms = self.axes.iter().map(|axis| self.theory.known(axis));
            chosen.bounds.iter().any(|&i| origin(i) == Origin::Diagonal)
                || atoms.all(|a| {
                    self.bounds[index].sum.coefficient(a) == 0
                        || has(Origin::Entry, a)
                        || is_tiny(a)
                })
        };
        // A table that serves many calls must not depend on the first of them.
        let is_shared = self.reading.callers.is_repeated();
        let rank = |&index: &usize| match origin(index) {
            Origin::Cone if is_shared || goal == Goal::Ordered || is_clutter(index) => Some(0),
            Origin::Entry if is_shared && self.varies_between_calls(index) => Some(1),
            Origin::Cone | Origin::Entry | Origin::Diagonal => None,
            _ => attempt.open_demand(index).map(|_| 2),
        };
        let mut unwanted: Vec<usize> = chosen
            .bounds
            .iter()
            .copied()
            .filter(|i| rank(i).is_some())
            .collect();
        unwanted.sort_by_key(rank);
        unwanted
    }

    fn varies_between_calls(&self, bound: usize) -> bool {
        let parameters = self.reading.recurrence.parameters();
        let mut entries = self.bounds[bound]
            .sym
            .parts()
            .filter(|part| matches!(part.head, Head::Entry(_)));
        entries.any(|first| self.reading.callers.varies(&parameters[first.slot()]))
    }
}
