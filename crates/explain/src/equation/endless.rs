//! Finds a recursion that steps over its base case, before it has filled the memory.
//!
//! Calls are followed from the root only where every condition on the way can be evaluated. The
//! recursion is endless if some call moves the state by a fixed step, and its conditions, which are
//! linear, hold after any number of those steps.

use rustc_hash::FxHashSet;
use subproblem_syntax::{BinaryOp, BoolOp, CompareOp, Node, Span, StmtKind, UnaryOp};

use super::{Data, Head, Reading, Site, Sym};

const MOST_STATES_TRIED: usize = 200;
const MOST_ITEMS_TRIED: usize = 8;

type State = Vec<Option<i64>>;

/// A call, with the variables of its loops fixed.
struct Move {
    conditions: Vec<Sym>,
    args: Vec<Sym>,
    span: Span,
    /// The quantities whose signs decide its conditions, if they are linear and its step is fixed.
    quantities: Option<Vec<Sym>>,
}

impl Reading<'_> {
    /// The place to blame and a message, if the first call is sure never to end.
    pub fn endless_descent(&self) -> Option<(Span, String)> {
        let root = self.recurrence.roots.first()?;
        let is_integer = |parameter: &Sym| root[parameter.slot()].is_some();
        if self.indirect.is_some() || !self.state.iter().all(is_integer) || self.may_stop() {
            return None;
        }
        let moves: Vec<Move> = self.sites.iter().flat_map(|s| self.moves(s)).collect();
        let (mut pending, mut seen) = (vec![root.clone()], FxHashSet::default());
        while let Some(state) = pending.pop().filter(|_| seen.len() < MOST_STATES_TRIED) {
            if !seen.insert(state.clone()) {
                continue;
            }
            for call in &moves {
                let Some(next) = self.callee(call, &state) else {
                    continue;
                };
                match self.steps_possible(call, &state, &next) {
                    Some(i64::MAX) => return self.describe(call, &state, &next),
                    Some(steps) => pending.extend([next.clone()].into_iter().chain(moved(
                        &state,
                        &next,
                        steps - 1,
                    ))),
                    None => pending.push(next),
                }
            }
        }
        None
    }

    /// Whether something other than its conditions could end the recursion.
    fn may_stop(&self) -> bool {
        let memo = self.recurrence.memo_text.as_ref();
        let entries = memo.map(|memo| self.recurrence.data.get(memo));
        let mut may_stop = match entries {
            None => !self.recurrence.pure,
            Some(Some(Data::None)) => self.stores.iter().any(|own| own.cell.head != Head::Index),
            Some(entries) => !matches!(entries, Some(Data::Mapping(all, _)) if all.is_empty()),
        };
        Node::Function(&self.recurrence.function).walk(&mut |node| {
            may_stop |= matches!(node, Node::Stmt(s) if matches!(s.kind, StmtKind::Assert(..) | StmtKind::Try(_)));
            true
        });
        may_stop
    }

    fn moves(&self, site: &Site) -> Vec<Move> {
        // What a loop does after its first pass may depend on the calls that it has made.
        let leaves_loop = |clause: &Sym| clause.head != Head::Filter;
        let has_exit = self
            .returns
            .iter()
            .any(|r| r.clauses.iter().any(leaves_loop));
        let mut exits = self
            .returns
            .iter()
            .flat_map(|r| &r.clauses)
            .filter(|c| leaves_loop(c));
        if exits.any(|each| !site.context.contains(each)) {
            return Vec::new();
        }
        let tried = if has_exit { 1 } else { MOST_ITEMS_TRIED };
        let mut bindings: Vec<Vec<(&Sym, i64)>> = vec![Vec::new()];
        let mut conditions = Vec::new();
        for clause in &site.context {
            match clause.head {
                Head::Filter if self.is_memo_miss(&clause.args[0]) => {}
                Head::Filter => conditions.push(&clause.args[0]),
                Head::For => {
                    let items = self.first_items(&clause.args[1], tried);
                    let bind =
                        |outer: &Vec<_>, item| [&outer[..], &[(&clause.args[0], item)]].concat();
                    bindings = (bindings.iter())
                        .flat_map(|outer| items.iter().map(move |&item| bind(outer, item)))
                        .take(MOST_ITEMS_TRIED)
                        .collect();
                }
                _ => return Vec::new(),
            }
        }
        let bound = |binding: Vec<(&Sym, i64)>| {
            let fix = |sym: &Sym| {
                sym.rewrite(&mut |part| Some(Sym::int(binding.iter().find(|b| b.0 == part)?.1)))
            };
            let conditions: Vec<Sym> = conditions.iter().copied().map(fix).collect();
            let args: Vec<Sym> = site.args.iter().map(fix).collect();
            Move {
                quantities: self.quantities(&conditions, &args),
                conditions,
                args,
                span: site.span,
            }
        };
        bindings.into_iter().map(bound).collect()
    }

    fn first_items(&self, items: &Sym, most: usize) -> Vec<i64> {
        let constant = |sym: &Sym| {
            self.is_constant(sym)
                .then(|| self.evaluate(sym, &self.recurrence.roots[0]))?
        };
        match (&items.head, items.as_call()) {
            (Head::Tuple | Head::List, _) => {
                items.args.iter().map_while(constant).take(most).collect()
            }
            (_, Some(("range", [start, end]))) => {
                let ends = constant(start).zip(constant(end));
                ends.into_iter()
                    .flat_map(|(start, end)| start..end)
                    .take(most)
                    .collect()
            }
            _ => {
                let items = self.data(items).and_then(Data::items).unwrap_or_default();
                items.iter().map_while(Data::int).take(most).collect()
            }
        }
    }

    /// A state that is met for the first time is in no memo.
    fn is_memo_miss(&self, condition: &Sym) -> bool {
        let memo = self.recurrence.memo_text.as_deref();
        let is_memo = |part: &Sym| Some(&*part.to_string()) == memo;
        condition.head == Head::Compare(vec![CompareOp::NotIn])
            && condition.args[1].parts().any(is_memo)
    }

    /// The state that a call asks for, if it is sure to be made.
    fn callee(&self, call: &Move, state: &State) -> Option<State> {
        self.is_made(call, state).then_some(())?;
        let mut next = state.clone();
        for parameter in &self.state {
            next[parameter.slot()] = Some(self.evaluate(&call.args[parameter.slot()], state)?);
        }
        (next != *state).then_some(next)
    }

    fn is_made(&self, call: &Move, state: &State) -> bool {
        (call.conditions.iter()).all(|condition| self.truth(condition, state) == Some(true))
    }

    fn truth(&self, condition: &Sym, state: &State) -> Option<bool> {
        let parts = || condition.args.iter().map(|part| self.truth(part, state));
        match &condition.head {
            Head::Unary(UnaryOp::Not) => parts().next()?.map(|holds| !holds),
            Head::Bool(op) => {
                let decisive = Some(*op == BoolOp::Or);
                let undecided = Some(*op == BoolOp::And);
                parts()
                    .find(|part| part.is_none() || *part == decisive)
                    .unwrap_or(undecided)
            }
            Head::Compare(ops) => {
                ops.iter()
                    .zip(condition.args.windows(2))
                    .try_fold(true, |all, (op, pair)| {
                        let order = self
                            .evaluate(&pair[0], state)?
                            .cmp(&self.evaluate(&pair[1], state)?);
                        Some(
                            all && match op {
                                CompareOp::Eq => order.is_eq(),
                                CompareOp::Ne => order.is_ne(),
                                CompareOp::Lt => order.is_lt(),
                                CompareOp::Le => order.is_le(),
                                CompareOp::Gt => order.is_gt(),
                                CompareOp::Ge => order.is_ge(),
                                _ => return None,
                            },
                        )
                    })
            }
            _ => self.evaluate(condition, state).map(|value| value != 0),
        }
    }

    fn quantities(&self, conditions: &[Sym], args: &[Sym]) -> Option<Vec<Sym>> {
        let is_shift = |parameter: &Sym| {
            let step = Sym::binary(
                BinaryOp::Sub,
                args[parameter.slot()].clone(),
                parameter.clone(),
            );
            self.is_constant(&crate::region::simplified(&step))
        };
        self.state.iter().all(is_shift).then_some(())?;
        let mut quantities = Vec::new();
        for condition in conditions {
            compared(condition, &mut quantities);
        }
        (quantities.iter().all(|quantity| self.is_linear(quantity))).then_some(quantities)
    }

    /// For each of a call's quantities that moves, the last step before its sign has changed.
    fn turns(&self, call: &Move, state: &State, next: &State) -> Option<Vec<i64>> {
        let mut turns = Vec::new();
        for quantity in call.quantities.as_ref()? {
            let now = self.evaluate(quantity, state)?;
            turns.extend(now.checked_div(now.checked_sub(self.evaluate(quantity, next)?)?));
        }
        Some(turns)
    }

    /// How many times in a row a call with a fixed step is made, where `i64::MAX` is for ever.
    fn steps_possible(&self, call: &Move, state: &State, next: &State) -> Option<i64> {
        // A linear quantity changes sign at one point, so only the steps around those can differ.
        let turns = self.turns(call, state, next)?.into_iter();
        let mut turns: Vec<i64> = turns
            .flat_map(|turn| turn..turn.saturating_add(2))
            .collect();
        turns.push(1);
        turns.retain(|&steps| steps > 0);
        turns.sort_unstable();
        let stops =
            |steps: &i64| moved(state, next, *steps).is_none_or(|far| !self.is_made(call, &far));
        Some(turns.into_iter().find(stops).unwrap_or(i64::MAX))
    }

    fn is_linear(&self, sym: &Sym) -> bool {
        let parts_are = || sym.args.iter().all(|part| self.is_linear(part));
        match sym.head {
            _ if self.is_constant(sym) => true,
            Head::Param(..) => true,
            Head::Binary(BinaryOp::Add | BinaryOp::Sub) | Head::Unary(UnaryOp::Neg) => parts_are(),
            Head::Binary(BinaryOp::Mul) => {
                parts_are() && sym.args.iter().any(|p| self.is_constant(p))
            }
            _ => false,
        }
    }

    /// The test of the innermost branch that holds a statement, or else the statement.
    fn test_around(&self, inner: Span) -> Span {
        let mut test = inner;
        Node::Function(&self.recurrence.function).walk(&mut |node| {
            if let Node::Stmt(stmt) = node
                && let StmtKind::If(branches, _) = &stmt.kind
                && let Some(branch) = (branches.iter())
                    .find(|branch| branch.body.iter().any(|own| own.span.contains(inner)))
            {
                test = branch.test.span;
            }
            true
        });
        test
    }

    fn describe(&self, call: &Move, state: &State, next: &State) -> Option<(Span, String)> {
        // The step to blame is the one that passes the last base case.
        let last = self.turns(call, state, next)?.into_iter().fold(0, i64::max);
        let (state, next) = &(
            moved(state, next, last)?,
            moved(state, next, last.checked_add(1)?)?,
        );
        let moving = self
            .state
            .iter()
            .find(|p| state[p.slot()] != next[p.slot()])?;
        let way = if next[moving.slot()] < state[moving.slot()] {
            "falls"
        } else {
            "rises"
        };
        let label = |state: &State| {
            let parameters = self.recurrence.parameters().into_iter();
            let args = parameters.map(|p| state[p.slot()].map_or(p, Sym::int));
            self.show(&Sym::new(Head::Recur(self.index), args.collect::<Vec<_>>()))
        };
        let tests = |clause: &Sym| clause.head == Head::Filter && clause.contains(moving);
        let base = (self.returns.iter()).find(|r| {
            !r.value.recurs()
                && !r.after_call
                && r.clauses
                    .iter()
                    .any(|c| tests(c) && !self.is_memo_miss(&c.args[0].negated()))
        });
        let fault = match base {
            Some(base) => format!(
                "`{moving}` misses the base case `{}` on line {}",
                self.show(&base.clauses.last()?.args[0]),
                self.line(self.test_around(base.span))
            ),
            None => format!("no base case tests `{moving}`"),
        };
        let message = format!(
            "{fault}: {} calls {}, and from there `{moving}` only {way}, so the recursion never stops",
            label(state),
            label(next)
        );
        Some((call.span, message))
    }
}

/// The quantities whose signs decide a condition.
fn compared(condition: &Sym, found: &mut Vec<Sym>) {
    match condition.head {
        Head::Unary(UnaryOp::Not) | Head::Bool(_) => {
            condition.args.iter().for_each(|part| compared(part, found));
        }
        Head::Compare(_) => {
            let difference = |pair: &[Sym]| Sym::new(Head::Binary(BinaryOp::Sub), pair);
            found.extend(condition.args.windows(2).map(difference));
        }
        _ => found.push(condition.clone()),
    }
}

/// A state after some steps, the first of which leads to `next`.
fn moved(state: &State, next: &State, steps: i64) -> Option<State> {
    let along = |(now, next): (&Option<i64>, &Option<i64>)| match now.zip(*next) {
        Some((now, next)) => now
            .checked_add(next.checked_sub(now)?.checked_mul(steps)?)
            .map(Some),
        None => Some(None),
    };
    state.iter().zip(next).map(along).collect()
}
