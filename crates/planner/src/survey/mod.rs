//! One walk over a formula for all the states of a region at once.
//!
//! Each integer that doesn't depend on a call gets a linear form. What is not linear becomes a
//! symbol with lemmas: a load lies between the data's least and greatest values, `x // 3` is about
//! a third of `x`. The guards on the way to a point, with those lemmas, are its *facts*.

mod data;
mod flags;
mod lemmas;
mod searches;

pub use data::Data;

use rustc_hash::FxHashMap;

use crate::formula::{Block, Branch, Formula, Loop, Node, NodeId, Op, Step};
use crate::interval::{Interval, UNBOUNDED};
use crate::linear::{Linear, Symbol};
use crate::prover;

/// How many choices in one form are split into their cases.
const MOST_SPLITS: usize = 3;

/// What is true of a formula throughout a region.
pub struct Survey {
    pub forms: Vec<Option<Linear>>,
    /// The values of each node with a form. Only a thorough survey fills in the linear ones.
    pub bounds: Vec<Interval>,
    /// For each branch's label, its outcome if that never varies.
    pub outcomes: Vec<Option<bool>>,
    /// For each condition, whether some state may fail a requirement of it.
    pub doubtful: Vec<bool>,
    pub sites: Vec<Site>,
    /// The differences that comparisons test, and whether they test for equality.
    pub atoms: Vec<(Linear, bool)>,
    choices: FxHashMap<Symbol, Vec<Case>>,
}

/// A call that some state may reach.
pub struct Site {
    pub node: NodeId,
    /// The region's constraints, then the guards and lemmas.
    pub facts: Vec<Linear>,
    pub arguments: Vec<Linear>,
    pub in_loop: bool,
}

/// One way in which a symbol gets its value.
struct Case {
    facts: Vec<Linear>,
    value: Linear,
}

struct Surveyor<'a> {
    formula: &'a Formula,
    data: &'a Data<'a>,
    survey: Survey,
    facts: Vec<Linear>,
    /// Forms known not to be zero. One becomes a fact when zero is at the end of its range.
    nonzero: Vec<Linear>,
    /// Each quotient by a variable, with its dividend and divisor.
    quotients: Vec<[Linear; 3]>,
    /// Each root with its square, and each quotient or remainder by a constant with its operands.
    square_roots: Vec<[Linear; 2]>,
    divisions: Vec<(NodeId, (Linear, i128))>,
    loops: usize,
    thorough: bool,
}

impl Survey {
    /// Surveys the states where every constraint of `region` holds.
    pub fn new(formula: &Formula, data: &Data, region: &[Linear], thorough: bool) -> Self {
        let size = formula.nodes.len();
        let survey = Survey {
            forms: (0..size)
                .map(|node| {
                    formula
                        .int(node)
                        .map(|value| Linear::constant(value.into()))
                })
                .collect(),
            bounds: vec![Interval::ALL; size],
            outcomes: vec![None; size],
            doubtful: vec![false; size],
            sites: Vec::new(),
            atoms: Vec::new(),
            choices: FxHashMap::default(),
        };
        let mut surveyor = Surveyor {
            formula,
            data,
            survey,
            facts: region.to_vec(),
            nonzero: Vec::new(),
            quotients: Vec::new(),
            square_roots: Vec::new(),
            divisions: Vec::new(),
            loops: 0,
            thorough,
        };
        for parameter in 0..formula.parameters {
            surveyor.define(parameter, Linear::symbol(parameter));
        }
        surveyor.block(&formula.body);
        surveyor.survey
    }

    /// An upper bound on a form where the facts hold.
    pub fn maximum(&self, facts: &[Linear], form: &Linear) -> i128 {
        self.maximum_by_cases(facts, form, MOST_SPLITS)
    }

    pub fn interval(&self, facts: &[Linear], form: &Linear) -> Interval {
        Interval {
            low: -self.maximum(facts, &form.negated()),
            high: self.maximum(facts, form),
        }
    }

    fn maximum_by_cases(&self, facts: &[Linear], form: &Linear, splits: usize) -> i128 {
        let choice = form
            .terms
            .iter()
            .rev()
            .find_map(|&(symbol, factor)| Some((symbol, factor, self.choices.get(&symbol)?)));
        let Some((symbol, factor, cases)) = choice.filter(|_| splits > 0) else {
            return prover::maximum(facts, form);
        };
        let bound = |case: &Case| {
            let gap = case.value.subtract(&Linear::symbol(symbol))?;
            let form = form.combine(1, &gap, factor)?;
            let facts = [facts, &case.facts, &[gap.negated(), gap]].concat();
            Some(self.maximum_by_cases(&facts, &form, splits - 1))
        };
        cases
            .iter()
            .map(|case| bound(case).unwrap_or(UNBOUNDED))
            .fold(-UNBOUNDED, i128::max)
    }

    /// The change in a form of the parameters from a caller to its callee at a site.
    pub fn change(&self, site: &Site, form: &Linear) -> Interval {
        let change = form
            .substitute(&site.arguments)
            .and_then(|callee| callee.subtract(form));
        change.map_or(Interval::ALL, |change| self.interval(&site.facts, &change))
    }

    /// An upper bound on a form of the parameters over the callees of a site.
    pub fn reach(&self, facts: &[Linear], site: &Site, form: &Linear) -> i128 {
        form.substitute(&site.arguments)
            .map_or(UNBOUNDED, |callee| self.maximum(facts, &callee))
    }
}

impl Surveyor<'_> {
    fn interval(&self, form: &Linear) -> Interval {
        self.survey.interval(&self.facts, form)
    }

    fn is_negative(&self, form: &Linear) -> bool {
        self.survey.maximum(&self.facts, form) < 0
    }

    fn define(&mut self, node: NodeId, form: Linear) {
        if self.thorough {
            self.survey.bounds[node] = self.interval(&form);
        }
        self.survey.forms[node] = Some(form);
    }

    /// Makes a node a symbol of its own.
    fn introduce(&mut self, node: NodeId, bounds: Interval) -> Linear {
        let symbol = Linear::symbol(node);
        if bounds.low > -UNBOUNDED {
            self.facts.push(symbol.plus(-bounds.low));
        }
        if bounds.high < UNBOUNDED {
            self.facts.push(symbol.negated().plus(bounds.high));
        }
        self.survey.bounds[node] = bounds;
        self.survey.forms[node] = Some(symbol.clone());
        symbol
    }

    /// Returns whether any state gets to the end of the block.
    fn block(&mut self, block: &Block) -> bool {
        block.steps.iter().all(|step| match step {
            Step::Let(node) => {
                self.evaluate(*node);
                true
            }
            Step::Require(condition, expected) => {
                let outcome = self.decide(*condition);
                self.assume(*condition, *expected);
                self.survey.doubtful[*condition] |= outcome != Some(*expected);
                outcome != Some(!expected)
            }
            Step::Fault => false,
            Step::Branch(branch) => self.branch(branch),
            Step::Loop(repeat) => {
                self.repeat(repeat);
                true
            }
        })
    }

    /// The operator of a comparison of two forms, and the second minus the first.
    fn difference(&self, condition: NodeId) -> Option<(Op, Linear)> {
        let (op, a, b) = self.formula.comparison(condition);
        let forms = &self.survey.forms;
        Some((op, forms[b].as_ref()?.subtract(forms[a].as_ref()?)?))
            .filter(|_| op != Op::LessOrEqual)
    }

    /// What a form of one `min` or `max` is with each operand in its place. So `min(i, j) == 0` shows
    /// the search for a region where `i` and `j` may stop.
    fn alternatives(&self, form: &Linear) -> Vec<Linear> {
        let operands = self.operands_of_sole_symbol(form, &[Op::Min, Op::Max]);
        let with = |operand: Linear| Some(operand.scaled(form.terms[0].1)?.plus(form.constant));
        operands.into_iter().filter_map(with).collect()
    }

    /// The first and the last dividend for which a form of one quotient is zero. So `cell // width ==
    /// height` shows where `cell` may stop.
    fn dividends(&self, form: &Linear) -> Option<[Linear; 2]> {
        let [dividend, divisor] = &self.operands_of_sole_symbol(form, &[Op::FloorDivide])[..]
        else {
            return None;
        };
        let (divisor, sign) = (divisor.as_constant()?, i128::from(form.terms[0].1));
        let first = form
            .constant
            .checked_mul(-sign * divisor)
            .filter(|_| sign.abs() == 1)?;
        (first.abs() < UNBOUNDED)
            .then(|| [dividend.plus(-first), dividend.plus(1 - divisor - first)])
    }

    /// The factors of a form that is one product. If it is not zero, then none of them is.
    fn factors(&self, form: &Linear) -> Vec<Linear> {
        match form.constant {
            0 => self.operands_of_sole_symbol(form, &[Op::Multiply]),
            _ => Vec::new(),
        }
    }

    fn operands_of_sole_symbol(&self, form: &Linear, ops: &[Op]) -> Vec<Linear> {
        if let [(symbol, _)] = form.terms[..]
            && let Node::Binary(op, a, b) = self.formula.nodes[symbol]
            && ops.contains(&op)
        {
            let forms = [a, b].map(|operand| self.survey.forms[operand].clone());
            return forms.into_iter().flatten().collect();
        }
        Vec::new()
    }

    fn decide(&mut self, condition: NodeId) -> Option<bool> {
        let (op, difference) = self.difference(condition)?;
        let range = self.interval(&difference);
        if op == Op::Equal {
            let mut parts = [self.alternatives(&difference), self.factors(&difference)].concat();
            parts.extend(self.dividends(&difference).into_iter().flatten());
            self.survey
                .atoms
                .extend(parts.into_iter().map(|part| (part, true)));
        }
        self.survey.atoms.push((difference, op == Op::Equal));
        match op {
            Op::Equal if !range.contains(0) => Some(false),
            Op::Equal => range.as_point().map(|_| true),
            _ if range.high <= 0 => Some(false),
            _ => (range.low > 0).then_some(true),
        }
    }

    fn assume(&mut self, condition: NodeId, outcome: bool) {
        let Some((op, difference)) = self.difference(condition) else {
            return;
        };
        if op == Op::Equal {
            self.assume_truth(&difference, !outcome);
        }
        match (op, outcome) {
            (Op::Equal, true) => self.facts.extend([difference.negated(), difference]),
            (Op::Equal, false) => {
                self.nonzero.extend(self.factors(&difference));
                self.nonzero.push(difference);
            }
            (_, true) => self.facts.push(difference.plus(-1)),
            (_, false) => self.facts.push(difference.negated()),
        }
        while let Some((at, positive)) = self.nonzero.iter().enumerate().find_map(|(at, form)| {
            let sides = [form.clone(), form.negated()];
            Some((
                at,
                sides
                    .into_iter()
                    .find(|side| self.is_negative(&side.negated().plus(-1)))?,
            ))
        }) {
            self.nonzero.swap_remove(at);
            self.facts.push(positive.plus(-1));
        }
    }

    /// Walks a block and takes back the facts that it added. Gives them if it can be left.
    fn detour(&mut self, walk: impl FnOnce(&mut Self) -> bool) -> Option<Vec<Linear>> {
        let (known, nonzero) = (self.facts.len(), self.nonzero.clone());
        let alive = walk(self);
        self.nonzero = nonzero;
        Some(self.facts.split_off(known)).filter(|_| alive)
    }

    fn branch(&mut self, branch: &Branch) -> bool {
        let decided = self.decide(branch.condition);
        self.survey.outcomes[branch.label] = decided;
        let mut ways = Vec::new();
        for outcome in [false, true]
            .into_iter()
            .filter(|&outcome| decided != Some(!outcome))
        {
            let arm = &branch.arms[usize::from(outcome)];
            let facts = self.detour(|this| {
                // Even a guard that this region decides is a fact, for the search for a larger one.
                this.assume(branch.condition, outcome);
                this.block(arm)
            });
            ways.extend(facts.map(|facts| (facts, &arm.results)));
        }
        if let [(facts, _)] = &ways[..] {
            self.facts.extend_from_slice(facts);
        }
        // Flags that are set together, as a short `all` sets two, tell of each other.
        for (facts, results) in ways.iter_mut().filter(|_| branch.merges.len() > 1) {
            for (&merge, &result) in branch.merges.iter().zip(*results) {
                if let Some(flag @ (0 | 1)) = self.formula.int(result) {
                    let gap = Linear::symbol(merge).plus((-flag).into());
                    facts.extend([gap.negated(), gap]);
                }
            }
        }
        for (at, &merge) in branch.merges.iter().enumerate() {
            let case = |(facts, results): &(Vec<Linear>, &Vec<NodeId>)| {
                Some(Case {
                    value: self.survey.forms[results[at]].clone()?,
                    facts: facts.clone(),
                })
            };
            match ways.iter().map(case).collect::<Option<Vec<Case>>>() {
                Some(mut cases) if cases.len() == 1 => self.define(merge, cases.remove(0).value),
                Some(cases) => self.choice(merge, cases),
                None => {}
            }
        }
        !ways.is_empty()
    }

    fn choice(&mut self, node: NodeId, cases: Vec<Case>) {
        self.survey.choices.insert(node, cases);
        let bounds = self.interval(&Linear::symbol(node));
        self.introduce(node, bounds);
    }

    fn repeat(&mut self, repeat: &Loop) {
        let initially =
            |position: usize| (position, self.distances(repeat.carries[position].initial));
        let mut searches: Vec<_> = self.searches(repeat).into_iter().map(initially).collect();
        self.rounds(repeat, &mut searches);
        for (position, distances) in searches {
            if let Some(distances) = distances {
                self.introduce_found(repeat.carries[position].last, distances);
            }
        }
    }

    /// Walks the body of a loop, and widens the distances of the carries at some positions.
    fn rounds(&mut self, repeat: &Loop, searches: &mut [(usize, Option<searches::Distances>)]) {
        let count = self.survey.forms[repeat.count].clone();
        let rounds = count
            .as_ref()
            .map_or(UNBOUNDED, |count| self.survey.maximum(&self.facts, count));
        if rounds <= 0 {
            return;
        }
        self.loops += 1;
        self.detour(|this| {
            let counter = this.introduce(repeat.counter, Interval::new(0, UNBOUNDED));
            this.survey.bounds[repeat.counter] = Interval::new(0, rounds - 1);
            this.facts.extend(
                count
                    .and_then(|count| count.subtract(&counter))
                    .map(|room| room.plus(-1)),
            );
            for (carry, &next) in repeat.carries.iter().zip(&repeat.body.results) {
                this.running_total(repeat, carry, next);
            }
            let ends = this.block(&repeat.body);
            for (position, distances) in searches.iter_mut().filter(|_| ends) {
                let carry = (repeat, repeat.carries[*position].current);
                let next = repeat.body.results[*position];
                *distances = distances
                    .take()
                    .and_then(|before| this.widen_to_round(before, carry, next));
            }
            ends
        });
        self.loops -= 1;
    }
}
