//! Gives a piece the normal form: splits each carry's term into what is stored and what is added.

use super::Obstacle;
use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::entries::{Entry, Lane};
use super::frame::Frame;
use super::loops::Carry;
use super::pieces::Piece;
use super::routine::Statement;
use super::term::{Kind, Operator, Term};
use super::translate::{POSITION, Rewriter, Rewritten};

/// The most structures for one term.
const MOST_LANES: usize = 8;

/// How a round changes a carry.
#[derive(Clone, Copy, PartialEq)]
pub struct Accumulation {
    /// `Add`, `Min` or `Max`.
    pub operator: Operator,
    /// What it takes in. No carry affects it.
    pub term: Term,
    /// What a sum is reduced by after each round.
    pub modulus: Option<Term>,
    /// Whether that is done by subtracting the modulus once, which needs reduced operands.
    pub subtracts: bool,
}

/// A piece that is being given the normal form.
pub struct Reducer<'p> {
    pub frame: &'p Frame,
    pub piece: &'p Piece,
    /// The piece's range, evaluated.
    pub range: [Term; 2],
    /// The faults of a round that depend on its position, until some lane's entries have them.
    pub effect: Term,
    pub code: Vec<Statement>,
}

impl Rewriter<'_> {
    /// The code for a piece that has a position, and in which no round ends the loop.
    pub fn normal_form(&mut self, frame: &Frame, piece: &Piece) -> Rewritten<Vec<Statement>> {
        let mut changes = Vec::new();
        for &(carry, next) in piece
            .round
            .updates
            .iter()
            .filter(|(carry, next)| carry.current != *next)
        {
            let accumulation = self.accumulation(carry, next, frame.carries)?;
            self.check_operator(carry, accumulation)?;
            changes.push((carry, accumulation));
        }
        let mut effect = piece.round.effect;
        if changes.is_empty() && effect == ZERO {
            return Ok(Vec::new());
        }
        for (_, accumulation) in changes
            .iter()
            .filter(|(_, accumulation)| accumulation.subtracts)
        {
            let is_reduced = self.is_reduced(accumulation.term, accumulation.modulus);
            let requirement = self.algebra.require(is_reduced);
            effect = self.algebra.add(effect, requirement);
        }
        if self.algebra.varies(effect, frame.carries) {
            return Err(Obstacle::NotAReduction);
        }
        let (varying, steady) = self.algebra.separate(effect, POSITION);
        self.refuse_mixture(frame, varying)?;
        let mut code = vec![Statement::Evaluate(self.speculative(steady))];
        let range = piece.range.map(|end| {
            let bounds = self.algebra.bounds(frame.position);
            let (variable, kept) = self.temporary(bounds);
            code.push(Statement::Set(variable, end));
            kept
        });
        let mut reducer = Reducer {
            frame,
            piece,
            range,
            effect: varying,
            code,
        };
        for (carry, accumulation) in changes {
            let next = match accumulation.operator {
                Operator::Add => self.sum(&mut reducer, carry, accumulation)?,
                operator => {
                    let extremum = self.extremum(&mut reducer, operator, accumulation.term)?;
                    self.algebra.binary(operator, carry.held, extremum)
                }
            };
            reducer.code.push(Statement::Set(carry.slot, next));
        }
        if reducer.effect != ZERO {
            self.ask(
                &mut reducer,
                Lane {
                    operator: Operator::Add,
                    entry: Entry::Value(ZERO),
                    outside: None,
                },
            )?;
        }
        Ok(reducer.code)
    }

    fn refuse_mixture(&mut self, frame: &Frame, term: Term) -> Rewritten<()> {
        let atoms = self.algebra.atoms_within(&[term]);
        let mut mixed = atoms
            .into_iter()
            .filter(|&atom| frame.mixes(self.algebra.atom_traits(atom).axes));
        match mixed.next_back() {
            Some(innermost) => Err(Obstacle::Unsplit(self.describe(innermost))),
            None => Ok(()),
        }
    }

    fn is_reduced(&mut self, term: Term, modulus: Option<Term>) -> Term {
        modulus.map_or(ONE, |modulus| {
            let (is_natural, is_below) = (
                self.algebra.at_most(ZERO, term),
                self.algebra.less(term, modulus),
            );
            self.algebra.and(is_natural, is_below)
        })
    }

    /// Reads a carry's next value as its current one combined with a term.
    pub fn accumulation(
        &mut self,
        carry: Carry,
        next: Term,
        carries: u64,
    ) -> Rewritten<Accumulation> {
        let algebra = &mut self.algebra;
        let mut found = Accumulation {
            operator: Operator::Add,
            term: ZERO,
            modulus: None,
            subtracts: false,
        };
        let mut sum = next;
        match algebra.as_binary(next) {
            Some((operator @ (Operator::Min | Operator::Max), ..)) => {
                let (mut open, mut has_current) = (vec![next], false);
                found = Accumulation {
                    operator,
                    term: algebra.identity(operator),
                    ..found
                };
                while let Some(candidate) = open.pop() {
                    match algebra.as_binary(candidate) {
                        _ if candidate == carry.current => has_current = true,
                        _ if !algebra.varies(candidate, carries) => {
                            found.term = algebra.binary(operator, found.term, candidate)
                        }
                        Some((inner, a, b)) if inner == operator => open.extend([a, b]),
                        _ => return Err(Obstacle::NotAReduction),
                    }
                }
                return has_current.then_some(found).ok_or(Obstacle::NotAReduction);
            }
            Some((Operator::Remainder, _, modulus)) if algebra.as_int(modulus).is_some() => {
                found.modulus = Some(modulus);
                sum = algebra.without_remainders(next, modulus);
            }
            // A flag that is set, or cleared, whatever it was.
            _ if matches!(next, ZERO | ONE) && algebra.bounds(carry.current) == Bounds::BIT => {
                let operator = if next == ONE {
                    Operator::Max
                } else {
                    Operator::Min
                };
                return Ok(Accumulation {
                    operator,
                    term: next,
                    ..found
                });
            }
            _ => {
                if let Some((unreduced, modulus)) = self.conditional_subtraction(next, carries) {
                    (sum, found.modulus, found.subtracts) = (unreduced, Some(modulus), true);
                }
            }
        }
        let (own, term) = self.algebra.separate(sum, carries);
        (own == carry.current)
            .then_some(Accumulation { term, ..found })
            .ok_or(Obstacle::NotAReduction)
    }

    /// The `sum` and `modulus` of a term that is `sum if sum < modulus else sum - modulus`.
    fn conditional_subtraction(&mut self, next: Term, carries: u64) -> Option<(Term, Term)> {
        let algebra = &mut self.algebra;
        algebra.atoms_of(next).into_iter().find_map(|atom| {
            if algebra.atom(atom).kind != Kind::Select
                || algebra.atom_traits(atom).axes & carries == 0
            {
                return None;
            }
            let (arms, choice) = (algebra.arguments(atom)[1..].to_vec(), algebra.of_atom(atom));
            let (yes, no) = (algebra.as_int(arms[0])?, algebra.as_int(arms[1])?);
            let (modulus, rest) = (
                algebra.int((yes - no).abs()),
                algebra.subtract(next, choice),
            );
            let sum = algebra.plus(rest, yes.max(no));
            let (is_reduced, reduced) =
                (algebra.less(sum, modulus), algebra.subtract(sum, modulus));
            (algebra.select(is_reduced, sum, reduced) == next).then_some((sum, modulus))
        })
    }

    /// A term as a sum of products of a factor that is the same at every position, and an item. No
    /// two factors are proportional.
    pub fn lanes(&mut self, term: Term) -> Vec<(Term, Term)> {
        let mut lanes: Vec<(Term, Term)> = Vec::new();
        for (varying, steady) in self.algebra.factor(term, POSITION) {
            let (content, factor) = self.algebra.primitive(steady);
            let item = self.algebra.scale(varying, content);
            match lanes.iter_mut().find(|lane| lane.0 == factor) {
                Some(lane) => lane.1 = self.algebra.add(lane.1, item),
                None => lanes.push((factor, item)),
            }
        }
        lanes
    }

    /// A carry's value after it has added up a term.
    fn sum(
        &mut self,
        reducer: &mut Reducer,
        carry: Carry,
        accumulation: Accumulation,
    ) -> Rewritten<Term> {
        let modulus = accumulation
            .modulus
            .or_else(|| carry.used_modulo.map(|modulus| self.algebra.int(modulus)));
        // The source reduces the carry only if some round adds to it.
        if accumulation.subtracts || !reducer.piece.is_contiguous() {
            let is_reduced = self.is_reduced(carry.held, accumulation.modulus);
            reducer
                .code
                .push(Statement::Evaluate(self.algebra.require(is_reduced)));
        }
        let term = modulus.map_or(accumulation.term, |modulus| {
            self.algebra.without_remainders(accumulation.term, modulus)
        });
        self.refuse_mixture(reducer.frame, term)?;
        let lanes = self.lanes(term);
        self.check_sum(term, &lanes)?;
        if lanes.len() > MOST_LANES {
            return Err(Obstacle::TooManyCases);
        }
        let mut total = carry.held;
        for (factor, item) in lanes {
            let [mut factor, mut item] = [factor, item].map(|term| self.algebra.finite(term));
            if let Some(modulus) = modulus {
                [factor, item] = [factor, item].map(|term| self.algebra.congruent(term, modulus));
                let counts = Bounds::new(0, self.algebra.bounds(reducer.frame.position).size());
                if Operator::Multiply.may_overflow(self.algebra.bounds(item), counts) {
                    item = self.algebra.binary(Operator::Remainder, item, modulus);
                }
            }
            let sum = self.ask(
                reducer,
                Lane {
                    operator: Operator::Add,
                    entry: Entry::Value(item),
                    outside: Some(factor),
                },
            )?;
            let factor = self.speculative(factor);
            let algebra = &mut self.algebra;
            let product = match modulus {
                Some(modulus) if factor != ONE => {
                    algebra.modular(Operator::Multiply, [factor, sum], modulus)
                }
                _ => algebra.multiply(factor, sum),
            };
            // A product of two residues leaves no room for a sum.
            let is_large = !Operator::Add
                .bounds(algebra.bounds(product), algebra.bounds(product))
                .is_exact();
            let product = match modulus.filter(|_| is_large || factor != ONE) {
                Some(modulus) => algebra.binary(Operator::Remainder, product, modulus),
                None => product,
            };
            total = algebra.add(total, product);
        }
        Ok(accumulation.modulus.map_or(total, |modulus| {
            self.algebra.binary(Operator::Remainder, total, modulus)
        }))
    }

    /// The least or the greatest value of a term, or the identity if the piece has no round.
    fn extremum(
        &mut self,
        reducer: &mut Reducer,
        operator: Operator,
        term: Term,
    ) -> Rewritten<Term> {
        let frame = reducer.frame;
        let (varying, outside) = self.algebra.separate(term, POSITION);
        let (mixed, own) = self.algebra.separate(varying, frame.moving);
        if mixed != ZERO && self.refuse_mixture(frame, mixed).is_err() {
            return self.extremum_of_extremum(reducer, operator, term);
        }
        let entry = match self.lanes(mixed)[..] {
            [] => Entry::Value(own),
            [(abscissa, slope)] => Entry::Line {
                slope,
                offset: own,
                abscissa,
            },
            _ => self.line(frame, mixed, own)?,
        };
        self.check_extremum(term, entry, outside)?;
        let best = self.ask(
            reducer,
            Lane {
                operator,
                entry,
                outside: Some(outside),
            },
        )?;
        let outside = self.speculative(outside);
        Ok(self.algebra.add(best, outside))
    }

    /// The line of a term whose slope has context in it.
    fn line(&mut self, frame: &Frame, mixed: Term, offset: Term) -> Rewritten<Entry> {
        let (mut abscissa, mut slopes) = (ZERO, None);
        for (moving, slope) in self.algebra.factor(mixed, frame.moving) {
            let (content, slope) = self.algebra.primitive(slope);
            if *slopes.get_or_insert(slope) != slope {
                return Err(Obstacle::NotALine);
            }
            let part = self.algebra.scale(moving, content);
            abscissa = self.algebra.add(abscissa, part);
        }
        Ok(Entry::Line {
            slope: slopes.unwrap_or(ZERO),
            offset,
            abscissa,
        })
    }

    /// For a term that adds a `min` or a `max` of its own. One of the same kind is two reductions.
    /// One of the other kind moves outside, if its other operand is the same at every position.
    fn extremum_of_extremum(
        &mut self,
        reducer: &mut Reducer,
        operator: Operator,
        term: Term,
    ) -> Rewritten<Term> {
        let frame = reducer.frame;
        let (choice, rest) = self.algebra.partition(term, |terms, monomial| {
            monomial
                .atoms
                .iter()
                .any(|&atom| frame.mixes(terms.atom_traits(atom).axes))
        });
        let (sign, positive) = self.algebra.primitive(choice);
        if let Some((inner @ (Operator::Min | Operator::Max), a, b)) =
            self.algebra.as_binary(positive)
        {
            let is_alike = (inner == operator) == (sign > 0);
            let [a, b] = [a, b].map(|operand| {
                let scaled = self.algebra.scale(operand, sign);
                self.algebra.add(scaled, rest)
            });
            if is_alike {
                let (a, b) = (
                    self.extremum(reducer, operator, a)?,
                    self.extremum(reducer, operator, b)?,
                );
                return Ok(self.algebra.binary(operator, a, b));
            }
            if let Some((varying, limit)) = [(a, b), (b, a)]
                .into_iter()
                .find(|&(_, limit)| !self.algebra.varies(limit, POSITION))
            {
                let (best, limit) = (
                    self.extremum(reducer, operator, varying)?,
                    self.speculative(limit),
                );
                return Ok(self.algebra.binary(operator.opposite(), best, limit));
            }
        }
        self.refuse_mixture(frame, term)
            .and(Err(Obstacle::NotAReduction))
    }
}
