//! Branch and bound, depth first, in passes that each aim a little lower.
//!
//! A pass looks only for packings worth more than its *threshold*. The nearer that is to the bound,
//! the more classes the prices settle at once. A pass that finds none proves the threshold a bound.

use super::basis::Basis;
use super::domain::{Domain, Span};
use super::model::{Incumbent, Model};
use super::relaxation::{Relaxation, Split};
use super::rounding::repair_and_fill;
use crate::knapsack::word::Word;
use crate::{Budget, Result};

/// The first pass covers this part of the gap between the bound and the first packing.
const FIRST_STRIDE: i128 = 256;

/// Steps of search for each step of rounding.
const ROUNDING_INTERVAL: usize = 64;

/// What a node costs besides its columns, in steps.
const NODE_WORK: usize = 16;

/// A number of items that is nearer than this to a whole number is not worth splitting on.
const NEARLY_WHOLE: f64 = 1e-6;

/// Puts the most profitable options of each group first, so that a span can shed the rest.
pub(super) fn order_choices(model: &mut Model) {
    let mut relaxation = Relaxation::new(model);
    relaxation.optimise(&Domain::new(model), 0.0);
    let mut order: Vec<usize> = (0..model.values.len()).collect();
    let profits: Vec<f64> = order.iter().map(|&at| relaxation.profit(at)).collect();
    for class in &model.classes {
        order[class.columns()].sort_by(|&a, &b| profits[b].total_cmp(&profits[a]));
    }
    model.reorder(&order);
}

/// A part of the search that is put off.
struct Branch {
    mark: usize,
    basis: Basis,
    narrowing: Option<(usize, Span)>,
}

/// The packings with at most some number of items, or those with more, or all of them.
struct Case {
    model: Model,
    domain: Domain,
    relaxation: Relaxation,
    root: Basis,
    bound: i128,
    /// The positions nearest to the root's solution, and that solution's number of items.
    nearest: Vec<i64>,
    count: f64,
    branches: Vec<Branch>,
}

impl Case {
    fn new(model: Model) -> Self {
        let (domain, mut relaxation) = (Domain::new(&model), Relaxation::new(&model));
        relaxation.optimise(&domain, -domain.settled_value as f64);
        let (nearest, count) = (relaxation.nearest(&domain), relaxation.count(&model));
        let open =
            (relaxation.bound(&domain).floor() as i128).clamp(-i128::INFINITY, i128::INFINITY);
        Self {
            bound: (domain.settled_value + open).min(model.total(|column| model.values[column])),
            root: relaxation.basis.clone(),
            branches: Vec::new(),
            nearest,
            count,
            model,
            domain,
            relaxation,
        }
    }

    /// Prunes or splits the next branch. With `rounds`, it gives positions that are worth rounding.
    fn visit(&mut self, threshold: i128, rounds: bool, best: &mut Incumbent) -> Option<Vec<i64>> {
        let Self {
            model,
            domain,
            relaxation,
            ..
        } = self;
        let branch = self.branches.pop()?;
        domain.undo(model, branch.mark);
        relaxation.basis = branch.basis;
        relaxation.work += NODE_WORK;
        if let Some((class, span)) = branch.narrowing {
            domain.narrow(model, class, span);
        }
        let needed = |best: &Incumbent, domain: &Domain| {
            ((threshold.max(best.value) + 1 - domain.settled_value) as f64).next_down()
        };
        relaxation.optimise(domain, needed(best, domain));
        let split = relaxation.split();
        let nearest = rounds.then(|| relaxation.nearest(domain));
        let bound = relaxation.bound(domain);
        if split.is_none() && bound >= needed(best, domain) {
            best.offer(model, &relaxation.nearest(domain));
        }
        let slack = bound - needed(best, domain);
        if slack < 0.0 {
            return nearest;
        }
        for place in (0..domain.open().len()).rev() {
            let class = domain.open()[place];
            let span = relaxation.narrowed(class, domain.spans[class], slack);
            if span != domain.spans[class] {
                domain.narrow(model, class, span);
            }
        }
        self.divide(split, best);
        nearest
    }

    fn divide(&mut self, split: Option<Split>, best: &mut Incumbent) {
        let domain = &self.domain;
        let is_inside = |split: &Split| {
            let (low, high) = domain.spans[split.class];
            (low..high).contains(&split.after)
        };
        let halve = |&class: &usize| Split {
            class,
            after: i64::midpoint(domain.spans[class].0, domain.spans[class].1),
            is_nearer_upper: false,
        };
        let Some(split) = split.filter(is_inside).or(domain.open().first().map(halve)) else {
            let positions: Vec<i64> = domain.spans.iter().map(|span| span.0).collect();
            return best.offer(&self.model, &positions);
        };
        let (low, high) = domain.spans[split.class];
        let mut spans = [(split.after + 1, high), (low, split.after)];
        if split.is_nearer_upper {
            spans.reverse();
        }
        self.branches.extend(spans.map(|span| Branch {
            mark: domain.mark(),
            basis: self.relaxation.basis.clone(),
            narrowing: Some((split.class, span)),
        }));
    }
}

pub(super) struct Tree<'a> {
    model: &'a Model,
    cases: Vec<Case>,
    /// The classes, from the one that costs the least to change.
    order: Vec<usize>,
    threshold: i128,
    /// How far below this pass the next one aims.
    stride: i128,
    /// The work done before this pass, and that of the pass before.
    earlier_work: usize,
    last_pass_work: usize,
    next_rounding: usize,
}

impl<'a> Tree<'a> {
    /// Gives `best` a first bound and, unless the groups make that hard, a first packing.
    pub fn new(model: &'a Model, best: &mut Incumbent) -> Self {
        let whole = Case::new(model.clone());
        let regret = |class: usize| {
            let class = model.classes[class];
            let profit = |offset| whole.relaxation.profit(class.first + offset);
            match class.columns().len() {
                1 => profit(0).abs(),
                _ => (profit(0) - profit(1)).abs(),
            }
        };
        let mut order: Vec<usize> = (0..model.classes.len()).collect();
        order.sort_by_cached_key(|&class| regret(class).to_bits());

        // Where values follow weights, most of the gap is a fraction of an item.
        let fewer = whole.count.floor() as i128;
        let cases = if (whole.count - whole.count.round()).abs() > NEARLY_WHOLE {
            let rows = [(1, fewer), (-1, -fewer - 1)];
            rows.map(|(sign, most)| Case::new(model.with_count_row(sign, most)))
                .into()
        } else {
            vec![whole]
        };
        for case in &cases {
            let mut positions = case.nearest.clone();
            repair_and_fill(model, &order, &mut positions);
            best.offer(model, &positions);
        }
        best.tighten(cases.iter().map(|case| case.bound).fold(-1, i128::max));
        Self {
            model,
            cases,
            order,
            threshold: best.bound,
            stride: ((best.bound - best.value) / FIRST_STRIDE).max(1),
            earlier_work: 0,
            last_pass_work: 0,
            next_rounding: 0,
        }
    }

    pub fn work(&self) -> usize {
        self.cases.iter().map(|case| case.relaxation.work).sum()
    }

    /// Searches until `best` is closed, or the work so far reaches `until`.
    pub fn advance(&mut self, until: usize, best: &mut Incumbent, budget: &Budget) -> Result<()> {
        let mut meter = budget.meter();
        let mut work = self.work();
        while !best.is_closed() && work < until {
            // The cases take turns, since either may hold the packing that ends the other.
            let open = self
                .cases
                .iter_mut()
                .filter(|case| !case.branches.is_empty());
            let Some(case) = open.min_by_key(|case| case.relaxation.work) else {
                budget.check()?;
                self.start_pass(best);
                continue;
            };
            if let Some(mut positions) =
                case.visit(self.threshold, work >= self.next_rounding, best)
            {
                budget.admit_so_far(
                    work as u128,
                    (case.branches.len() * case.root.bytes()) as u128,
                )?;
                repair_and_fill(self.model, &self.order, &mut positions);
                best.offer(self.model, &positions);
                self.next_rounding = work + ROUNDING_INTERVAL * self.model.values.len();
            }
            let before = std::mem::replace(&mut work, self.work());
            meter.spend(work - before)?;
        }
        Ok(())
    }

    /// Aims lower, by a stride that doubles until each pass takes twice the work of the last.
    fn start_pass(&mut self, best: &mut Incumbent) {
        best.tighten(self.threshold.max(best.value));
        let pass_work = self.work() - self.earlier_work;
        if pass_work < 2 * self.last_pass_work {
            self.stride = (2 * self.stride).min(i128::HEADROOM);
        }
        (self.earlier_work, self.last_pass_work) = (self.work(), pass_work);
        self.threshold = best.bound - self.stride;
        if self.threshold - self.stride < best.value {
            self.threshold = best.value;
        }
        for case in self
            .cases
            .iter_mut()
            .filter(|case| case.bound > self.threshold)
        {
            case.branches.push(Branch {
                mark: 0,
                basis: case.root.clone(),
                narrowing: None,
            });
        }
    }
}
