//! Moves a `% m` that waits until after a loop into the loop, where products would pass 64 bits.
//!
//! A variable is a *residue* if each read of it leads, through `+`, `-` and `*` of ints alone, to
//! the left of `% m` or into a residue. Nothing can then tell its value from any other that is
//! congruent to it, so an assignment to it may be reduced modulo `m`.

use rustc_hash::FxHashSet;
use subproblem_recurrence::{BinaryOp, Expr, Function, Local, Number, Recurrence, Statement};

/// Below this, a long sum of products of two residues fits in 64 bits as it is.
const LEAST_MODULUS: i64 = 1 << 24;

/// Reduces the residues whose products would otherwise pile up.
pub fn reduce_early(recurrence: &mut Recurrence) {
    for index in 0..recurrence.functions.len() {
        let function = &recurrence.functions[index];
        let Some(modulus) = first_modulus(function) else {
            continue;
        };
        let mut reducer = Reducer {
            modulus,
            is_residue: Analysis::residues(recurrence, function, modulus),
            degrees: vec![1; function.locals.len()],
            origins: vec![FxHashSet::default(); function.locals.len()],
        };
        reducer.block(&mut recurrence.functions[index].body);
    }
}

fn divisor(expr: &Expr) -> Option<i64> {
    match expr {
        Expr::Binary(BinaryOp::Remainder, _, right) => match **right {
            Expr::Constant(Number::Int(modulus)) => Some(modulus),
            _ => None,
        },
        _ => None,
    }
}

fn first_modulus(function: &Function) -> Option<i64> {
    let mut found = None;
    for statement in &function.body {
        statement.walk(&mut |expr| found = found.or(divisor(expr).filter(|&m| m >= LEAST_MODULUS)));
    }
    found
}

fn ring_operands(expr: &Expr) -> Option<[&Expr; 2]> {
    match expr {
        Expr::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, left, right) => {
            Some([left, right])
        }
        _ => None,
    }
}

/// Counts, for each variable, the reads of which only the residue matters.
struct Analysis<'a> {
    recurrence: &'a Recurrence,
    function: &'a Function,
    modular_reads: Vec<usize>,
}

impl<'a> Analysis<'a> {
    /// Starts from every variable, and strikes out those with any other read until none is left.
    fn residues(recurrence: &'a Recurrence, function: &'a Function, modulus: i64) -> Vec<bool> {
        let count = function.locals.len();
        let (mut reads, mut dividends) = (vec![0; count], Vec::new());
        for statement in &function.body {
            statement.walk(&mut |expr| match expr {
                Expr::Local(local) => reads[local.0] += 1,
                Expr::Binary(_, left, _) if divisor(expr) == Some(modulus) => {
                    dividends.push(&**left)
                }
                _ => {}
            });
        }
        let mut is_residue = vec![true; count];
        loop {
            let mut analysis = Self {
                recurrence,
                function,
                modular_reads: vec![0; count],
            };
            dividends
                .iter()
                .for_each(|dividend| analysis.polynomial(dividend));
            analysis.assignments(&function.body, &is_residue);
            let pairs = reads.iter().zip(&analysis.modular_reads);
            let remaining: Vec<bool> = pairs.map(|(all, modular)| all == modular).collect();
            if remaining == is_residue {
                let locals = function.locals.iter().zip(remaining);
                return locals
                    .map(|(local, remains)| remains && local.holds.is_integral())
                    .collect();
            }
            is_residue = remaining;
        }
    }

    fn assignments(&mut self, body: &[Statement], is_residue: &[bool]) {
        for statement in body {
            match statement {
                Statement::Assign(local, value) if is_residue[local.0] => self.polynomial(value),
                Statement::If(_, first, second)
                | Statement::Choose {
                    body: first,
                    empty: second,
                    ..
                } => {
                    self.assignments(first, is_residue);
                    self.assignments(second, is_residue);
                }
                Statement::For { body, .. } | Statement::Loop(body) => {
                    self.assignments(body, is_residue)
                }
                _ => {}
            }
        }
    }

    fn polynomial(&mut self, expr: &Expr) {
        if self.recurrence.type_of(self.function, expr).is_integral() {
            each_variable(expr, &mut |local| self.modular_reads[local.0] += 1);
        }
    }
}

/// Visits the variables that are reached through ring operations alone.
fn each_variable(expr: &Expr, visit: &mut impl FnMut(Local)) {
    match (expr, ring_operands(expr)) {
        (Expr::Local(local), _) => visit(*local),
        (_, operands) => operands
            .into_iter()
            .flatten()
            .for_each(|operand| each_variable(operand, visit)),
    }
}

struct Reducer {
    modulus: i64,
    is_residue: Vec<bool>,
    /// How many varying factors each variable may be a product of.
    degrees: Vec<u32>,
    /// The variables that each was made from, directly or through others.
    origins: Vec<FxHashSet<Local>>,
}

impl Reducer {
    fn block(&mut self, body: &mut [Statement]) {
        for statement in body {
            if let Statement::Assign(target, value) = statement
                && self.is_residue[target.0]
            {
                let mut origins = FxHashSet::default();
                each_variable(value, &mut |local| {
                    origins.insert(local);
                    origins.extend(&self.origins[local.0]);
                });
                let (degree, accumulates) = (self.degree(value), origins.contains(&*target));
                self.origins[target.0].extend(origins);
                // One product of two residues fits a word. A sum of many, or a third factor, may not.
                if degree > 2 || degree == 2 && accumulates {
                    let modulus = Expr::Constant(Number::Int(self.modulus));
                    *value =
                        Expr::Binary(BinaryOp::Remainder, value.clone().into(), modulus.into());
                } else {
                    self.degrees[target.0] = self.degrees[target.0].max(degree);
                }
            }
            statement
                .blocks_mut()
                .into_iter()
                .for_each(|inner| self.block(inner));
        }
    }

    fn degree(&self, expr: &Expr) -> u32 {
        match (expr, ring_operands(expr)) {
            (Expr::Constant(_), _) => 0,
            (Expr::Local(local), _) => self.degrees[local.0],
            (Expr::Binary(BinaryOp::Multiply, left, right), _) => {
                self.degree(left) + self.degree(right)
            }
            (_, Some([left, right])) => self.degree(left).max(self.degree(right)),
            _ => 1,
        }
    }
}
