//! The recurrence relation, and the pattern that it shows.

use subproblem_syntax::{BinaryOp, BoolOp, Span, StmtKind};

use super::fold::{Fold, accumulate, improvement, needs_no_negatives, tidy, with_default};
use super::{Binding, Data, Head, Reading, Return, Store, Sym, single_passes};
use crate::model::{Case, Pattern};

impl Reading<'_> {
    /// The left-hand side of the equation.
    pub fn head(&self) -> String {
        self.show(&Sym::new(
            Head::Recur(self.index),
            self.recurrence.parameters(),
        ))
    }

    /// An expression, with each recurrence under its name and without `self` or a memo.
    pub fn show(&self, sym: &Sym) -> String {
        self.named(sym).to_string()
    }

    fn named(&self, sym: &Sym) -> Sym {
        sym.rewrite(&mut |part| {
            let Head::Recur(index) = part.head else {
                return with_default(part).map(|fold| self.named(&fold));
            };
            let callee = &self.program.recurrences[index];
            let args = part.args.iter().enumerate();
            let args = args.filter(|(slot, _)| !callee.hidden.contains(slot));
            let args = args.map(|(_, arg)| self.named(arg));
            Some(Sym::call(&callee.function.name, args))
        })
    }

    /// The right-hand sides of the equation.
    pub fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        let statements = self.merged_returns();
        for statement in &statements {
            let mut value = statement.value.clone();
            let line = self.line(statement.span);
            let mut add = |clauses: &[Sym], value: &Sym, is_arm: bool| {
                let decided_by_call = clauses.iter().any(Sym::recurs);
                let is_plain = !value.recurs() && !self.is_obscure(value);
                cases.push(Case {
                    target: None,
                    condition: self.condition(clauses, statement.span),
                    value: self.show(value) + &self.glossary(value),
                    line,
                    base: !value.recurs() && !decided_by_call && !statement.after_call
                        || is_plain && !decided_by_call && (is_arm || !clauses.is_empty()),
                });
            };
            while value.head == Head::If && (value.recurs() || statements.len() == 1) {
                let test = Sym::filter(value.args[0].clone());
                add(
                    &[&statement.clauses[..], &[test]].concat(),
                    &value.args[1],
                    true,
                );
                value = value.args[2].clone();
            }
            add(&statement.clauses, &value, value != statement.value);
        }
        cases
    }

    /// The returns, with `if a > b: return a` and `return b` as one.
    fn merged_returns(&self) -> Vec<Return> {
        let mut merged: Vec<Return> = Vec::new();
        for statement in &self.returns {
            let mut statement = statement.clone();
            if let Some(value) = self.stored_value(&statement) {
                statement.value = value;
            }
            let memo = self.recurrence.memo_text.as_deref();
            let is_memo = |part: &Sym| Some(&*part.to_string()) == memo;
            let reads_memo = !statement.value.recurs() && statement.value.parts().any(is_memo);
            // A look-up in the memo is no case of the equation.
            if reads_memo && !statement.after_store {
                continue;
            }
            let best = merged.last().and_then(|earlier| {
                let (test, _) = earlier.clauses.split_last().filter(|(test, rest)| {
                    test.head == Head::Filter && *rest == statement.clauses
                })?;
                improvement(&test.args[0], &earlier.value, &statement.value)
                    .filter(|_| earlier.value.recurs())
            });
            if let Some(best) = best {
                merged.pop();
                statement.value = best;
            }
            merged.push(statement);
        }
        for statement in &mut merged {
            statement.value = self.simplified(&statement.value);
        }
        merged
    }

    /// What `return memo[key]` gives after the stores before it, in a memo that is more than a cache.
    fn stored_value(&self, exit: &Return) -> Option<Sym> {
        let cell = &exit.value;
        let is_before = |store: &&Store| store.cell == *cell && store.span.end <= exit.span.start;
        let stores: Vec<&Store> = self.stores.iter().filter(is_before).collect();
        if let [only] = stores[..]
            && !only.value.contains(cell)
            && only
                .clauses
                .iter()
                .all(|clause| clause.head == Head::Filter)
        {
            return Some(only.value.clone());
        }
        let mut value = cell.clone();
        for store in stores {
            let mut clauses = store.clauses.strip_prefix(&exit.clauses[..])?.iter().rev();
            let over = |inner: Sym, clause| accumulate(clause, cell, cell, &inner);
            let updated = clauses.try_fold(store.value.clone(), over)?;
            value = updated.rewrite(&mut |part| (part == cell).then(|| value.clone()));
        }
        (!self.is_adaptive()).then_some(value)
    }

    /// Takes the side of each switch, such as `if modulus`, that this run takes.
    fn simplified(&self, sym: &Sym) -> Sym {
        tidy(&sym.rewrite(&mut |part| {
            let (Head::If, [test, then, otherwise]) = (&part.head, &part.args[..]) else {
                return None;
            };
            let taken = match self.data(test) {
                Some(Data::None | Data::Int(0) | Data::Flag(false)) => otherwise.clone(),
                Some(Data::Int(_) | Data::Flag(true)) => then.clone(),
                _ => improvement(test, then, otherwise).filter(|_| then.recurs())?,
            };
            Some(self.simplified(&taken))
        }))
    }

    /// Whether the `for` loop with this target, around a `return`, never starts a second pass.
    fn is_single_pass(&self, target: &Sym, exit: Span) -> bool {
        let letters = |text: &str| text.replace([' ', '(', ')'], "");
        single_passes(&self.recurrence.function).iter().any(|pass| {
            pass.each.span.contains(exit)
                && matches!(&pass.each.kind, StmtKind::For { target: own, .. }
                    if letters(self.program.sources.text(own.span)) == letters(&target.bare()))
        })
    }

    fn condition(&self, clauses: &[Sym], exit: Span) -> Option<String> {
        let (filters, loops): (Vec<&Sym>, Vec<&Sym>) =
            clauses.iter().partition(|c| c.head == Head::Filter);
        let and = Head::Bool(BoolOp::And);
        let tests = filters
            .iter()
            .flat_map(|filter| filter.args[0].operands(&and));
        let mut text = self.show(&Sym::join(BoolOp::And, tests.cloned().collect()));
        for clause in loops {
            let quantifier = match &self.named(clause).args[..] {
                [target, items] if self.is_single_pass(target, exit) => {
                    let (target, items) = (target.bare(), items.within(Binding::Or));
                    if text == "True" {
                        text.clear();
                        format!("{target} is the first item of {items}")
                    } else {
                        format!(" for the first {target} in {items}")
                    }
                }
                [target, items] => {
                    format!(
                        " for some {} in {}",
                        target.bare(),
                        items.within(Binding::Or)
                    )
                }
                _ => format!(" at some point {}", self.show(clause)),
            };
            text += &quantifier;
        }
        (!clauses.is_empty()).then_some(text)
    }

    /// Says where the variables come from whose values could not be written out, and what the
    /// formula takes for granted.
    fn glossary(&self, value: &Sym) -> String {
        let mut notes: Vec<String> = Vec::new();
        for part in value.parts() {
            if let Head::Local(id, name) = &part.head
                && let Some(span) = self.locals[*id].filter(|span| span.end > span.start)
            {
                let first = self.line(span);
                let note = match self.program.sources.text(span).lines().count() as u32 {
                    0 | 1 => format!(", with {name} from line {first}"),
                    lines => format!(", with {name} from lines {first}–{}", first + lines - 1),
                };
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }
        if value.parts().any(needs_no_negatives) {
            notes.push(", as long as no option is negative".to_owned());
        }
        notes.concat()
    }

    /// The pattern, if the source shows how several calls are combined. A sum is a
    /// [`Pattern::Count`] here, since only its values can tell it from a probability.
    pub fn pattern(&self) -> Option<Pattern> {
        let values: Vec<Sym> = self
            .merged_returns()
            .into_iter()
            .map(|r| r.value)
            .chain(self.stores.iter().map(|store| tidy(&store.value)))
            .collect();
        let mut folds = Vec::new();
        values.iter().for_each(|value| choices(value, &mut folds));
        // Beside a choice between calls, a max or a min with one call only limits a value.
        let is_choice =
            |(fold, several): &(Fold, bool)| *several && matches!(fold, Fold::Max | Fold::Min);
        if folds.iter().any(is_choice) {
            folds.retain(is_choice);
        }
        let has = |wanted| folds.iter().any(|(fold, _)| *fold == wanted);
        match (has(Fold::Max), has(Fold::Min)) {
            (true, true) => Some(Pattern::Other),
            (true, false) => Some(Pattern::Maximize),
            (false, true) => Some(Pattern::Minimize),
            _ if has(Fold::Sum) => Some(Pattern::Count),
            _ => None,
        }
    }
}

/// Collects the folds of calls, and whether each has several. One with a single call, such as
/// `max(1, min(a, b) - x)`, only clamps what a fold inside it chose.
fn choices(sym: &Sym, found: &mut Vec<(Fold, bool)>) {
    let before = found.len();
    let fold = Fold::of(sym).filter(|_| sym.recurs());
    let operands = fold
        .as_ref()
        .map_or(sym.args.iter().collect(), |f| f.1.clone());
    operands.iter().for_each(|operand| choices(operand, found));
    if let Some((fold, _)) = fold {
        let weight = |operand: &&&Sym| operand.recurs();
        let several = operands.iter().filter(weight).count() > 1
            || operands.iter().filter(weight).any(|o| o.has_loop());
        let is_bitwise = matches!(sym.head, Head::Binary(BinaryOp::BitOr | BinaryOp::BitAnd));
        // In `max(n, f(n // 2) + f(n // 3))`, `n` is an option and not a limit on a count.
        let is_option = |operand: &&Sym| {
            !operand.recurs() && operand.has(|head| matches!(head, Head::Param(..)))
        };
        let rivals_sum = fold == Fold::Max
            && operands.iter().any(is_option)
            && found[before..].iter().all(|(inner, _)| *inner == Fold::Sum);
        let chooses = rivals_sum || (fold != Fold::Sum && found.len() == before);
        if !is_bitwise && (several || chooses) {
            found.push((fold, several));
        }
    }
}
