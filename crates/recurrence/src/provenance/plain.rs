//! Values that depend on no call. One that is an option is named after the expression that first gave
//! it, so its tag must show how it came through any choices among such values.

use super::statements::{Holder, Rewriter};
use super::tags::{Reach, Tag};
use super::{compare, int};
use crate::{BinaryOp, Builtin, Expr, Extremum, Local, ScratchOp, Type};

fn either(left: Expr, right: Expr) -> Expr {
    Expr::Binary(BinaryOp::BitOr, left.into(), right.into())
}

impl Rewriter<'_> {
    /// The tag of an expression that has none of its own, and has just been evaluated.
    pub fn tag_for(&mut self, plain: &Expr) -> Tag {
        let route = self.kept_route(plain);
        self.plain_tag().with(route)
    }

    /// The bits that tell which of its parts such an expression is a copy of.
    pub fn kept_route(&mut self, plain: &Expr) -> Expr {
        match self.route(plain) {
            route @ Expr::Constant(_) => route,
            route => self.keep(Type::INT, route),
        }
    }

    fn route(&mut self, plain: &Expr) -> Expr {
        let (test, yes, no) = match plain {
            Expr::Local(local) if self.is_routed(*local) => {
                self.widen(Holder::Route(*local), Reach::default());
                return Expr::Local(self.route_of(*local));
            }
            Expr::Builtin(Builtin::Narrow(_), operands) => return self.route(&operands[0]),
            // A list of such values keeps no routes.
            Expr::Builtin(Builtin::Scratch(_, ScratchOp::Get), _) => return int(super::UNSURE),
            Expr::Binary(op @ (BinaryOp::Min | BinaryOp::Max), left, right) => {
                let extremum = if *op == BinaryOp::Min {
                    Extremum::Min
                } else {
                    Extremum::Max
                };
                (compare(extremum.beats(), right, left), right, left)
            }
            Expr::Select(test, yes, no) => (Expr::clone(test), yes, no),
            Expr::Or(left, right) => (Expr::clone(left), left, right),
            Expr::And(left, right) => (Expr::clone(left), right, left),
            _ => return int(0),
        };
        let yes = either(self.route(yes), self.next_bit());
        Expr::Select(test.into(), yes.into(), self.route(no).into())
    }

    /// Whether a local is given values by statements, which can then note their routes.
    fn is_routed(&self, local: Local) -> bool {
        self.assignments.contains_key(&local) && !self.reaches.contains_key(&Holder::Local(local))
    }

    fn route_of(&mut self, local: Local) -> Local {
        self.shadow_of(Holder::Route(local)).0[0]
    }

    /// Notes the route of what a local is about to be given, if some option needs it. The statement
    /// gets a bit of its own if it `has_rivals`.
    pub fn note_route(&mut self, local: Local, plain: &Expr, has_rivals: bool) {
        if self.reaches.contains_key(&Holder::Route(local)) && self.is_routed(local) {
            let own = if has_rivals { self.next_bit() } else { int(0) };
            let (route, holder) = (either(self.route(plain), own), self.route_of(local));
            self.set(holder, route);
        }
    }
}
