//! Bounds on a linear form under linear constraints, by Fourier–Motzkin elimination.
//!
//! Every shortcut here drops a constraint, which can only loosen a bound, so the answers are sound.

use num_integer::gcd;

use crate::interval::UNBOUNDED;
use crate::linear::{Linear, Symbol};

const OBJECTIVE: Symbol = Symbol::MAX;
const MOST_ROWS: usize = 96;

/// An upper bound on `form` over the integer points where every constraint is at least zero:
/// `UNBOUNDED` if none is found, and `-UNBOUNDED` if there is no such point.
pub fn maximum(constraints: &[Linear], form: &Linear) -> i128 {
    if let Some(value) = form.as_constant() {
        return value;
    }
    let (mut rows, mut symbols) = connected(constraints, form);
    let mut objective = form.clone();
    objective.terms.push((OBJECTIVE, -1));
    rows.push(objective);
    while let Some(cheapest) = (0..symbols.len()).min_by_key(|&at| growth(&rows, symbols[at])) {
        rows = eliminate(rows, symbols.swap_remove(cheapest));
    }
    // What is left bounds the objective alone, with a coefficient of -1, or is a contradiction.
    let bound = |row: &Linear| {
        if row.terms.is_empty() {
            -UNBOUNDED
        } else {
            row.constant
        }
    };
    rows.iter()
        .map(bound)
        .fold(UNBOUNDED, i128::min)
        .max(-UNBOUNDED)
}

/// The constraints that share symbols with `form`, directly or not, and those symbols.
fn connected(constraints: &[Linear], form: &Linear) -> (Vec<Linear>, Vec<Symbol>) {
    let mut symbols: Vec<Symbol> = form.symbols().collect();
    let mut rest: Vec<&Linear> = constraints.iter().collect();
    let mut rows = Vec::new();
    loop {
        let before = rest.len();
        rest.retain(|row| {
            let related =
                row.terms.is_empty() || row.symbols().any(|symbol| symbols.contains(&symbol));
            if related {
                for symbol in row.symbols() {
                    if !symbols.contains(&symbol) {
                        symbols.push(symbol);
                    }
                }
                insert(&mut rows, (*row).clone());
            }
            !related
        });
        if rest.len() == before {
            return (rows, symbols);
        }
    }
}

/// How many more rows there would be after eliminating `symbol`.
fn growth(rows: &[Linear], symbol: Symbol) -> isize {
    let (mut lower, mut upper) = (0, 0);
    for row in rows {
        let coefficient = row.coefficient(symbol);
        lower += isize::from(coefficient > 0);
        upper += isize::from(coefficient < 0);
    }
    lower * upper - lower - upper
}

fn eliminate(mut rows: Vec<Linear>, symbol: Symbol) -> Vec<Linear> {
    let involved: Vec<Linear> = rows
        .extract_if(.., |row| row.coefficient(symbol) != 0)
        .collect();
    for lower in involved.iter().filter(|row| row.coefficient(symbol) > 0) {
        for upper in involved.iter().filter(|row| row.coefficient(symbol) < 0) {
            let (p, q) = (lower.coefficient(symbol), -upper.coefficient(symbol));
            let common = gcd(p, q);
            if let Some(row) = lower.combine(q / common, upper, p / common) {
                insert(&mut rows, row);
            }
        }
    }
    rows
}

fn insert(rows: &mut Vec<Linear>, row: Linear) {
    let row = row.tightened();
    if row.as_constant().is_some_and(|value| value >= 0) {
        return;
    }
    if let Some(parallel) = rows.iter_mut().find(|other| other.terms == row.terms) {
        parallel.constant = parallel.constant.min(row.constant);
    } else if rows.len() < MOST_ROWS {
        rows.push(row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_hold_at_every_point() {
        let mut seed = 1u64;
        let mut draw = |span: i64| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as i64 % (2 * span + 1) - span
        };
        let points: Vec<[i64; 3]> = (0..729)
            .map(|n| [n % 9 - 4, n / 9 % 9 - 4, n / 81 - 4])
            .collect();
        for _ in 0..300 {
            let mut form = || {
                Linear::from_terms([0, 1, 2].map(|symbol| (symbol, draw(3)))).plus(draw(6).into())
            };
            let constraints: Vec<Linear> = (0..5).map(|_| form()).collect();
            let objective = form();
            let bound = maximum(&constraints, &objective);
            for point in points
                .iter()
                .filter(|point| constraints.iter().all(|row| row.at(*point) >= 0))
            {
                assert!(objective.at(point) <= bound);
            }
        }
    }

    #[test]
    fn a_chain_of_inequalities_is_exact() {
        let (x, y) = (Linear::symbol(0), Linear::symbol(1));
        let constraints = [y.subtract(&x).unwrap().plus(-1), y.negated().plus(10)];
        assert_eq!(maximum(&constraints, &x), 9);
        assert_eq!(maximum(&constraints, &x.negated()), UNBOUNDED);
    }
}
