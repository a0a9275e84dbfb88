//! What a recursion does with the parameters that are not in its memo's key.

use subproblem_syntax::{Argument, Call, Expr, ExprKind, Name, Node, Stmt, StmtKind};

use super::derived::Derivation;
use super::entry::{Entry, Reader, assignments};
use super::{count, mentions};

/// The arguments of a function's calls to itself.
pub(super) struct Passing<'a> {
    reader: &'a Reader<'a>,
    before: &'a [Stmt],
    after: &'a [Stmt],
    pub(super) calls: usize,
    /// For each parameter, the calls that give it any argument.
    given: Vec<usize>,
    /// For each parameter, the calls that give it itself.
    unchanged: Vec<usize>,
    /// For each call, its argument for each parameter.
    arguments: Vec<Vec<Option<&'a Expr>>>,
}

/// The parameters that matter and are not in the key.
pub(super) struct Outside {
    pub(super) constants: Vec<usize>,
    pub(super) derived: Vec<Derivation>,
    pub(super) omitted: Vec<Name>,
}

impl<'a> Passing<'a> {
    /// None if the function is used in any way but a plain call.
    pub(super) fn of(
        reader: &'a Reader<'a>,
        before: &'a [Stmt],
        after: &'a [Stmt],
    ) -> Option<Self> {
        let slots = reader.function.parameters.positional.len();
        let mut passing = Self {
            reader,
            before,
            after,
            calls: 0,
            given: vec![0; slots],
            unchanged: vec![0; slots],
            arguments: Vec::new(),
        };
        let mut is_plain = true;
        for stmt in before.iter().chain(after) {
            Node::Stmt(stmt).walk(&mut |node| {
                if let Node::Expr(Expr {
                    kind: ExprKind::Call(call),
                    ..
                }) = node
                {
                    is_plain &= passing.note(call).is_some();
                }
                !matches!(node, Node::Function(_))
            });
        }
        let uses = mentions(before.iter().chain(after), &reader.function.name);
        (is_plain && passing.calls > 0 && uses == passing.calls).then_some(passing)
    }

    fn note(&mut self, call: &'a Call) -> Option<()> {
        let function = self.reader.function;
        let receiver = match &call.callee.kind {
            ExprKind::Name(callee) if callee.name == function.name => None,
            ExprKind::Attribute(object, name) if *name == function.name => {
                self.is_parameter(object, 0).then_some(())?;
                Some(&**object)
            }
            _ => return Some(()),
        };
        self.calls += 1;
        let mut arguments: Vec<(usize, &Expr)> = receiver.map(|it| (0, it)).into_iter().collect();
        for argument in &call.arguments {
            let slot = match argument {
                Argument::Positional(_) => arguments.len(),
                Argument::Keyword(name, _) => function
                    .parameters
                    .named()
                    .position(|it| it.name == *name)?,
                _ => return None,
            };
            arguments.push((slot, argument.value()));
        }
        let mut by_slot = vec![None; self.given.len()];
        for (slot, value) in arguments {
            *self.given.get_mut(slot)? += 1;
            self.unchanged[slot] += usize::from(self.is_parameter(value, slot));
            by_slot[slot] = Some(value);
        }
        self.arguments.push(by_slot);
        Some(())
    }

    fn is_parameter(&self, expr: &Expr, slot: usize) -> bool {
        matches!(&expr.kind, ExprKind::Name(it) if self.reader.parameter(it) == Some(slot))
    }

    fn name(&self, slot: usize) -> &'a Name {
        &self.reader.function.parameters.positional[slot].name
    }

    fn is_rebound(&self, slot: usize) -> bool {
        assignments(self.before.iter().chain(self.after), self.name(slot)) > 0
    }

    pub(super) fn is_never_given(&self, slot: usize) -> bool {
        self.given[slot] == 0
    }

    pub(super) fn is_unchanged(&self, slot: usize) -> bool {
        self.unchanged[slot] == self.calls && !self.is_rebound(slot)
    }

    /// Whether an entry's value could depend on a parameter. A test for an early return cannot.
    fn matters(&self, slot: usize) -> bool {
        let others = self.before.iter().filter(|stmt| !is_early_return(stmt));
        mentions(others.chain(self.after), self.name(slot)) > 0
    }

    pub(super) fn outside(&self, entry: &Entry, memo: Option<usize>) -> Option<Outside> {
        let keyed = entry.parameters();
        if keyed.iter().any(|&slot| self.is_rebound(slot)) {
            return None;
        }
        let others = (0..self.given.len()).filter(|it| !keyed.contains(it) && Some(*it) != memo);
        let (constants, changing): (Vec<usize>, Vec<usize>) =
            (others.filter(|&slot| self.matters(slot))).partition(|&slot| self.is_unchanged(slot));
        let (mut derived, mut omitted) = (Vec::new(), Vec::new());
        for slot in changing {
            let guess = Derivation::guess(self.reader, &self.arguments, &keyed, slot);
            match guess.filter(|_| !self.is_rebound(slot)) {
                Some(derivation) => derived.push(derivation),
                None => omitted.push(self.name(slot).clone()),
            }
        }
        Some(Outside {
            constants,
            derived,
            omitted,
        })
    }
}

fn is_early_return(stmt: &Stmt) -> bool {
    let StmtKind::If(branches, otherwise) = &stmt.kind else {
        return false;
    };
    let binds = |node| {
        matches!(
            node,
            Node::Expr(Expr {
                kind: ExprKind::Named(..),
                ..
            })
        )
    };
    let only_returns = |body: &[Stmt]| {
        matches!(
            body,
            [Stmt {
                kind: StmtKind::Return(_),
                ..
            }]
        )
    };
    otherwise.is_empty()
        && branches.iter().all(|it| only_returns(&it.body))
        && count([stmt], binds) == 0
}
