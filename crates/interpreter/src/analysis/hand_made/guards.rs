//! Writing out the recursion that a hand-made memo stands for.

use std::sync::Arc;

use subproblem_syntax::{self as syntax, BoolOp, Branch, CompareOp, Constant, Expr, ExprKind};
use subproblem_syntax::{BinaryOp, Call, Place, Stmt, StmtKind, Variable};

use super::Pattern;
use super::derived::{Derivation, Measure};

/// An entry that was in the memo before the first call, and so is a base case.
pub(crate) struct Seed {
    /// Its subscripts, with a tuple spread out.
    pub(crate) key: Vec<Constant>,
    pub(crate) value: Constant,
}

impl Pattern {
    /// The parts of the key, with a tuple spread out.
    fn components(&self) -> Vec<&Expr> {
        match self.tuple() {
            Some(items) => items.iter().collect(),
            None => self.subscripts.iter().collect(),
        }
    }

    fn tuple(&self) -> Option<&[Expr]> {
        match &self.subscripts[..] {
            [
                Expr {
                    kind: ExprKind::Tuple(items),
                    ..
                },
            ] => Some(items),
            _ => None,
        }
    }

    /// The length of the key, if it is a tuple.
    pub(crate) fn tuple_length(&self) -> Option<usize> {
        self.tuple().map(<[Expr]>::len)
    }

    /// What compiled code must assert. It fails at a subscript outside `shape`, the lengths of a
    /// list at each depth, where the real function would raise or would share an entry by wrapping.
    /// It fails too where a derived parameter does not keep its offset.
    pub(crate) fn guards(
        &self,
        written: &syntax::Function,
        shape: &[usize],
        derived: &[(Derivation, i64)],
    ) -> Vec<Stmt> {
        let bounds =
            (self.subscripts.iter().zip(shape)).map(|(index, length)| self.bound(index, *length));
        let unproven = derived
            .iter()
            .filter(|(derivation, _)| !derivation.is_proven);
        let formulas =
            unproven.map(|(derivation, offset)| self.formula(written, derivation, *offset));
        bounds.chain(formulas).collect()
    }

    /// The function without its memo, and with `guards` in place of the look-up.
    pub(crate) fn recursion(
        &self,
        written: &syntax::Function,
        seeds: &[Seed],
        guards: Vec<Stmt>,
    ) -> Arc<syntax::Function> {
        let body = (self.before.iter().cloned())
            .chain(guards)
            .chain(seeds.iter().map(|seed| self.base_case(seed)))
            .chain(self.after.iter().cloned());
        let mut function = written.clone();
        function.body = body.collect();
        function.locals.push(self.result.clone());
        Arc::new(function)
    }

    /// `assert 0 <= index >> 0 < length`, in which the shift fails for a float.
    fn bound(&self, index: &Expr, length: usize) -> Stmt {
        let zero = self.constant(&Constant::Int(0));
        let length = self.constant(&Constant::Int(length as i64));
        let shift = ExprKind::Binary(BinaryOp::Shr, index.clone().into(), zero.clone().into());
        let links = vec![(CompareOp::Le, self.expr(shift)), (CompareOp::Lt, length)];
        self.stmt(StmtKind::Assert(
            self.expr(ExprKind::Compare(zero.into(), links)),
            None,
        ))
    }

    /// `assert (parameter - terms) >> 0 == offset`, in which the shift fails for a float.
    fn formula(&self, written: &syntax::Function, derivation: &Derivation, offset: i64) -> Stmt {
        let parameter = |slot: usize| {
            let cell = written
                .cells
                .iter()
                .position(|cell| cell.parameter == Some(slot as u32));
            let place = cell.map_or(Place::Local(slot as u32), |cell| Place::Cell(cell as u32));
            let name = written.locals[slot].clone();
            self.expr(ExprKind::Name(Variable { name, place }))
        };
        let binary = |op, left: Expr, right: Expr| {
            self.expr(ExprKind::Binary(op, left.into(), right.into()))
        };
        let rest = (derivation.terms.iter()).fold(parameter(derivation.parameter), |rest, term| {
            let measured = match term.measure {
                Measure::Value => parameter(term.slot),
                _ => self.expr(ExprKind::Call(Box::new(Call {
                    callee: self.expr(ExprKind::Attribute(
                        parameter(term.slot).into(),
                        "bit_count".into(),
                    )),
                    arguments: Vec::new(),
                }))),
            };
            binary(
                if term.sign > 0 {
                    BinaryOp::Sub
                } else {
                    BinaryOp::Add
                },
                rest,
                measured,
            )
        });
        let [zero, offset] = [0, offset].map(|int| self.constant(&Constant::Int(int)));
        let test = ExprKind::Compare(
            binary(BinaryOp::Shr, rest, zero).into(),
            vec![(CompareOp::Eq, offset)],
        );
        self.stmt(StmtKind::Assert(self.expr(test), None))
    }

    fn base_case(&self, seed: &Seed) -> Stmt {
        let equal = |(part, constant): (&Expr, &Constant)| {
            let link = (CompareOp::Eq, self.constant(constant));
            self.expr(ExprKind::Compare(part.clone().into(), vec![link]))
        };
        let mut tests: Vec<Expr> = self
            .components()
            .into_iter()
            .zip(&seed.key)
            .map(equal)
            .collect();
        let test = match tests.len() {
            1 => tests.remove(0),
            _ => self.expr(ExprKind::Bool(BoolOp::And, tests)),
        };
        let body = vec![self.stmt(StmtKind::Return(Some(self.constant(&seed.value))))];
        self.stmt(StmtKind::If(vec![Branch { test, body }], Vec::new()))
    }

    fn constant(&self, constant: &Constant) -> Expr {
        self.expr(ExprKind::Constant(constant.clone()))
    }

    fn expr(&self, kind: ExprKind) -> Expr {
        let span = self.span;
        Expr { kind, span }
    }

    fn stmt(&self, kind: StmtKind) -> Stmt {
        let span = self.span;
        Stmt { kind, span }
    }
}
