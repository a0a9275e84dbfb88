//! Where in the source each piece of code came from, so that a later stage can say what it means.
//!
//! The code itself carries no places, since equal code must compare equal. So a piece is looked up
//! by what it is, and one that was written twice has the place of the first.

use std::mem::{Discriminant, discriminant};

use crate::{Expr, FunctionId, Statement};

/// The first byte of some source, and the one after its last.
pub type Origin = [u32; 2];

/// A statement without its blocks.
#[derive(Clone, Debug, PartialEq)]
struct Heading {
    kind: Discriminant<Statement>,
    operands: Vec<Expr>,
}

impl Heading {
    fn of(statement: &Statement) -> Self {
        let operands = match statement {
            Statement::Assign(_, value)
            | Statement::If(value, ..)
            | Statement::Yield(value)
            | Statement::Return(value) => vec![value.clone()],
            Statement::For { start, stop, .. } => vec![start.clone(), stop.clone()],
            _ => Vec::new(),
        };
        Self {
            kind: discriminant(statement),
            operands,
        }
    }
}

/// The statements of each function, in the order in which they were finished.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origins(Vec<Vec<(Heading, Origin)>>);

impl Origins {
    /// Forgets a function's code, which is about to be made again.
    pub fn clear(&mut self, function: FunctionId) {
        if let Some(noted) = self.0.get_mut(function.0) {
            noted.clear();
        }
    }

    /// Notes where a statement came from. Those in its blocks are noted apart.
    pub fn note(&mut self, function: FunctionId, statement: &Statement, origin: Origin) {
        if self.0.len() <= function.0 {
            self.0.resize_with(function.0 + 1, Vec::new);
        }
        self.0[function.0].push((Heading::of(statement), origin));
    }

    fn find(&self, function: FunctionId, matches: impl Fn(&Heading) -> bool) -> Option<Origin> {
        let mut noted = self.0.get(function.0)?.iter();
        noted.find_map(|(heading, origin)| matches(heading).then_some(*origin))
    }

    /// The source of a statement.
    pub fn of_statement(&self, function: FunctionId, statement: &Statement) -> Option<Origin> {
        let wanted = Heading::of(statement);
        self.find(function, |heading| *heading == wanted)
    }

    /// The source of the first statement that has this expression in it.
    pub fn of_expression(&self, function: FunctionId, wanted: &Expr) -> Option<Origin> {
        self.find(function, |heading| {
            let mut is_found = false;
            for operand in &heading.operands {
                operand.walk(&mut |part| is_found |= part == wanted);
            }
            is_found
        })
    }
}
