//! Which of a frame's slots may be read once compiled code has ended or paused.
//!
//! This goes by the text, since the interpreter also runs the paths at which the code faults. A read
//! is harmless if an assignment surely comes before it, with no round of the loop starting between.

use rustc_hash::FxHashSet;
use subproblem_syntax::{
    ExprKind, Function, FunctionKind, Node, Place, Span, Stmt, StmtKind, Target, TargetKind,
};

type Places = FxHashSet<Place>;

/// The variables whose values the loop at `span` may leave for the interpreter to read.
pub(super) fn exposed(function: &Function, span: Span) -> Places {
    let mut analysis = Analysis {
        span,
        exposed: Places::default(),
    };
    analysis.block(&function.body, Places::default());
    if function.kind == FunctionKind::Class {
        // Its variables become the attributes of the class.
        (analysis.exposed).extend((0..function.locals.len() as u32).map(Place::Local));
    }
    analysis.exposed
}

struct Analysis {
    span: Span,
    exposed: Places,
}

impl Analysis {
    fn block(&mut self, block: &[Stmt], mut assigned: Places) {
        for statement in block {
            let has_loop =
                statement.span.start <= self.span.start && self.span.end <= statement.span.end;
            if has_loop {
                assigned.clear();
            }
            self.statement(statement, &mut assigned);
            if has_loop {
                assigned.clear();
            }
        }
    }

    fn statement(&mut self, statement: &Stmt, assigned: &mut Places) {
        match &statement.kind {
            StmtKind::Assign(targets, value) => {
                self.reads(Node::Expr(value), assigned);
                (targets.iter()).for_each(|target| self.assign(target, assigned));
            }
            StmtKind::For {
                target,
                iterable,
                body,
                otherwise,
            } => {
                self.reads(Node::Expr(iterable), assigned);
                let mut within = assigned.clone();
                self.assign(target, &mut within);
                self.block(body, within);
                self.block(otherwise, assigned.clone());
            }
            StmtKind::While {
                test,
                body,
                otherwise,
            } => {
                self.reads(Node::Expr(test), assigned);
                self.block(body, assigned.clone());
                self.block(otherwise, assigned.clone());
            }
            StmtKind::If(branches, otherwise) => {
                for branch in branches {
                    self.reads(Node::Expr(&branch.test), assigned);
                    self.block(&branch.body, assigned.clone());
                }
                self.block(otherwise, assigned.clone());
            }
            _ => self.reads(Node::Stmt(statement), assigned),
        }
    }

    fn assign(&mut self, target: &Target, assigned: &mut Places) {
        match &target.kind {
            TargetKind::Name(variable) => drop(assigned.insert(variable.place)),
            TargetKind::Unpack(targets, _) => {
                (targets.iter()).for_each(|target| self.assign(target, assigned));
            }
            _ => self.reads(Node::Target(target), assigned),
        }
    }

    /// Takes every mention in a node for a read, but for a comprehension's own variables.
    fn reads(&mut self, node: Node<'_>, assigned: &Places) {
        let (variable, clauses) = match node {
            Node::Function(_) => return,
            Node::Target(Target {
                kind: TargetKind::Name(variable),
                ..
            }) => (Some(variable), &[][..]),
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Name(variable) => (Some(variable), &[][..]),
                ExprKind::Comprehension(_, items) => (None, &items.clauses[..]),
                ExprKind::Reduce(reduction) => (None, &reduction.items.clauses[..]),
                _ => (None, &[][..]),
            },
            _ => (None, &[][..]),
        };
        let places = variable.map(|variable| variable.place);
        (self.exposed).extend(places.filter(|place| !assigned.contains(place)));
        let mut within = std::borrow::Cow::Borrowed(assigned);
        for clause in clauses {
            self.assign(&clause.target, within.to_mut());
        }
        node.for_each_child(&mut |child| self.reads(child, &within));
    }
}
