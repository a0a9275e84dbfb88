//! Tests whether some formulas can all hold.

use std::cell::Cell;
use std::collections::BTreeMap;

use num_integer::gcd;

use super::linear::{Atom, Formula, Linear};

/// How many systems of inequalities are solved for one question, and for one recurrence.
const STEPS_EACH: u32 = 600;

pub const STEPS_IN_ALL: u32 = 150_000;

/// A search for a contradiction, which gives up after a fixed amount of work.
pub struct Search {
    steps_left: u32,
}

impl Search {
    /// Whether the formulas may all hold. A `false` is a proof; a `true` may be for want of one.
    pub fn is_possible(formulas: &[Formula], spent: &Cell<u32>) -> bool {
        let allowed = STEPS_EACH.min(STEPS_IN_ALL - spent.get());
        let mut search = Self {
            steps_left: allowed,
        };
        let is_possible = search.split(Vec::new(), formulas.iter().collect());
        spent.set(spent.get() + allowed - search.steps_left);
        is_possible
    }

    fn split<'f>(&mut self, mut rows: Vec<&'f Linear>, mut pending: Vec<&'f Formula>) -> bool {
        let mut choices: Vec<&'f Formula> = Vec::new();
        while let Some(formula) = pending.pop() {
            match formula {
                Formula::NonNegative(row) => rows.push(row),
                Formula::All(parts) => pending.extend(parts),
                Formula::Any(_) => choices.insert(0, formula),
            }
        }
        if !self.is_consistent(&rows) {
            return false;
        }
        // Branching where fewest ways are open finds the forced steps first.
        let mut narrowest: Option<(usize, Vec<&Formula>)> = None;
        for (index, choice) in choices.iter().enumerate() {
            let open = self.open_ways(&rows, choice);
            let is_forced = open.len() <= 1;
            if is_forced || narrowest.is_none() {
                narrowest = Some((index, open));
            }
            if is_forced {
                break;
            }
        }
        let Some((index, open)) = narrowest.filter(|_| self.steps_left > 0) else {
            return true;
        };
        choices.remove(index);
        (open.into_iter()).any(|way| self.split(rows.clone(), [&choices[..], &[way]].concat()))
    }

    fn open_ways<'f>(&mut self, rows: &[&'f Linear], choice: &'f Formula) -> Vec<&'f Formula> {
        if let Formula::Any(ways) = choice {
            return ways
                .iter()
                .flat_map(|way| self.open_ways(rows, way))
                .collect();
        }
        let mut rows = rows.to_vec();
        let mut pending = vec![choice];
        while let Some(formula) = pending.pop() {
            match formula {
                Formula::NonNegative(row) => rows.push(row),
                Formula::All(parts) => pending.extend(parts),
                Formula::Any(_) => {}
            }
        }
        self.is_consistent(&rows)
            .then_some(choice)
            .into_iter()
            .collect()
    }

    /// Fourier–Motzkin elimination. Dropping a row can only hide a contradiction, so that is safe.
    fn is_consistent(&mut self, rows: &[&Linear]) -> bool {
        const MOST_ROWS: usize = 200;
        if self.steps_left == 0 {
            return true;
        }
        self.steps_left -= 1;
        let mut rows: Vec<Linear> = rows.iter().copied().cloned().collect();
        loop {
            if rows
                .iter()
                .any(|row| row.terms.is_empty() && row.constant < 0)
            {
                return false;
            }
            rows.retain(|row| !row.terms.is_empty() && row.is_small());
            rows.iter_mut().for_each(tighten);
            rows.sort_unstable_by(|a, b| (&a.terms, a.constant).cmp(&(&b.terms, b.constant)));
            rows.dedup_by(|later, earlier| later.terms == earlier.terms);
            rows.truncate(MOST_ROWS);
            let Some(atom) = cheapest_atom(&rows) else {
                return true;
            };
            let lower: Vec<Linear> = rows
                .extract_if(.., |row| row.coefficient(atom) > 0)
                .collect();
            let upper: Vec<Linear> = rows
                .extract_if(.., |row| row.coefficient(atom) < 0)
                .collect();
            for (low, high) in lower
                .iter()
                .flat_map(|low| upper.iter().map(move |h| (low, h)))
            {
                rows.push(
                    low.times(-high.coefficient(atom))
                        .plus(low.coefficient(atom), high),
                );
            }
        }
    }
}

/// Divides a row by its common factor, rounding as integers allow.
fn tighten(row: &mut Linear) {
    let factor = row.terms.iter().fold(0, |factor, term| gcd(factor, term.1));
    row.terms.iter_mut().for_each(|term| term.1 /= factor);
    row.constant = row.constant.div_euclid(factor);
}

/// The atom whose elimination makes the fewest new rows.
fn cheapest_atom(rows: &[Linear]) -> Option<Atom> {
    let mut signs: BTreeMap<Atom, [usize; 2]> = BTreeMap::new();
    for (atom, coefficient) in rows.iter().flat_map(|row| &row.terms) {
        signs.entry(*atom).or_default()[usize::from(*coefficient > 0)] += 1;
    }
    let cheapest = signs.into_iter().min_by_key(|(_, [down, up])| down * up);
    cheapest.map(|(atom, _)| atom)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every system of three small rows over two atoms, against a search of a box.
    #[test]
    fn never_refutes_a_system_that_has_a_solution() {
        let mut rows = Vec::new();
        for (x, y, c) in [
            (1, 0, 0),
            (-2, 1, 1),
            (2, 2, -1),
            (-2, -2, 1),
            (0, -3, 2),
            (1, -1, -2),
        ] {
            let row = Linear::constant(c)
                .plus(x, &Linear::atom(0))
                .plus(y, &Linear::atom(1));
            rows.extend([row.times(-1).shifted(-1), row]);
        }
        let mut refuted = 0;
        for index in 0..rows.len().pow(3) {
            let system = [index % 12, index / 12 % 12, index / 144].map(|at| &rows[at]);
            let holds =
                |x, y, r: &Linear| r.coefficient(0) * x + r.coefficient(1) * y + r.constant >= 0;
            let solved = (-9..9).any(|x| (-9..9).any(|y| system.iter().all(|r| holds(x, y, r))));
            let possible = Search::is_possible(
                &system.map(|r| Formula::NonNegative(r.clone())),
                &Cell::new(0),
            );
            assert!(possible || !solved, "{system:?}");
            refuted += usize::from(!possible);
        }
        assert!(refuted > 400, "{refuted}");
    }
}
