//! Stores a lane's entries as cells first need them.
//!
//! Each instance has a header: a stamp, and the range of positions that it *covers*. **If the stamp
//! is that of the current context, every covered position has its entry, which did not fault.** The
//! header follows each entry, so that still holds after a fault.

use super::algebra::ZERO;
use super::entries::Holding;
use super::lesson::Technique;
use super::normal::Reducer;
use super::routine::{Habit, Statement};
use super::term::{BufferId, Kind, Operator, Term, Variable};
use super::translate::Rewriter;

/// Where a word is kept.
#[derive(Clone, Copy)]
pub enum Place {
    /// A variable, and the term that reads it.
    Variable(Variable, Term),
    /// A buffer, and an index.
    Word(BufferId, Term),
}

/// The state of the current instance.
pub struct Header {
    pub stamp: Place,
    /// The first position covered, and the one after the last.
    pub ends: [Place; 2],
    /// The origin of a pivoted scan.
    pub pivot: Place,
    pub accumulator: Place,
}

/// The storage of a lane, and what goes in it.
pub struct Store {
    pub technique: Technique,
    pub holding: Holding,
    /// The operator as it is stored: a structure takes a greatest as a negated least.
    pub operator: Operator,
    pub filter: Term,
    pub effect: Term,
    pub value: Term,
    /// A slope or a key.
    pub extra: Term,
    pub header: Header,
    pub values: BufferId,
    pub extras: BufferId,
    pub instance: Term,
    pub stamp: Term,
    /// The index of a position's entry is `origin + step * position`.
    pub origin: Term,
    pub step: Term,
}

impl Place {
    fn set(self, value: Term) -> Statement {
        match self {
            Self::Variable(variable, _) => Statement::Set(variable, value),
            Self::Word(buffer, index) => Statement::Store(buffer, index, value),
        }
    }
}

impl Rewriter<'_> {
    pub fn get(&mut self, place: Place) -> Term {
        match place {
            Place::Variable(_, value) => value,
            Place::Word(buffer, index) => self.read(buffer, index),
        }
    }

    pub fn index(&mut self, store: &Store, position: Term) -> Term {
        let distance = self.algebra.multiply(store.step, position);
        self.algebra.add(store.origin, distance)
    }

    /// Where a scan has its value just before a position.
    pub fn scan_at(&mut self, store: &Store, position: Term) -> Place {
        match store.holding {
            Holding::Accumulator(_) => store.header.accumulator,
            _ => Place::Word(store.values, self.index(store, position)),
        }
    }

    /// A comparison that no analysis will read, so it is left in the form that is quickest to run.
    fn compare(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        self.algebra.atomic(Kind::Binary(operator), &[a, b])
    }

    /// Makes the instance cover the piece's range.
    pub fn cover(&mut self, reducer: &mut Reducer, store: &Store) {
        let (range, fixed_end) = (reducer.range, store.holding.fixed_end());
        let mut fresh = self.restart(store, range[fixed_end.unwrap_or(0)]);
        if store.technique == Technique::Ranks {
            fresh.push(self.tabulate_keys(reducer, store));
        }
        fresh.push(store.header.stamp.set(store.stamp));
        let stamp = self.get(store.header.stamp);
        let is_current = self.compare(Operator::Equal, stamp, store.stamp);
        reducer.code.push(Statement::If(
            is_current,
            Vec::new(),
            vec![Statement::Seldom(fresh)],
        ));
        if store.holding == Holding::Pivoted {
            // The pivot goes to the leading end, from which it takes longest to leave the range.
            let pivot = self.get(store.header.pivot);
            for (before, after, leading) in
                [(pivot, range[0], range[1]), (range[1], pivot, range[0])]
            {
                let restart = Statement::Seldom(self.restart(store, leading));
                reducer.code.push(Statement::when(
                    self.compare(Operator::Less, before, after),
                    vec![restart],
                ));
            }
        }
        let is_speculative = reducer.piece.round.is_speculative;
        for side in [1, 0].into_iter().filter(|&side| fixed_end != Some(side)) {
            let extension = self.extend(reducer, store, side, range[side], is_speculative);
            if !matches!(store.holding, Holding::Differences | Holding::Entries) {
                reducer.code.push(extension);
                continue;
            }
            // Entries that no cell has asked for fill a gap, if they can, so that none is lost.
            let (near, covered) = (range[1 - side], self.get(store.header.ends[side]));
            let [has_gap, falls_short] = [near, range[side]].map(|end| match side {
                0 => self.compare(Operator::Less, end, covered),
                _ => self.compare(Operator::Less, covered, end),
            });
            let bridge = vec![self.extend(reducer, store, side, near, true)];
            let bridge =
                Statement::Seldom(vec![Statement::Attempt(bridge, self.restart(store, near))]);
            reducer.code.push(Statement::when(
                falls_short,
                vec![Statement::when(has_gap, vec![bridge]), extension],
            ));
        }
    }

    /// Makes the instance cover nothing, at a position.
    fn restart(&mut self, store: &Store, position: Term) -> Vec<Statement> {
        let mut code = vec![Statement::Poll];
        if store.holding != Holding::Entries {
            let identity = self.algebra.identity(store.operator);
            code.push(self.scan_at(store, position).set(identity));
        }
        let Header { ends, pivot, .. } = store.header;
        code.extend([ends[0], ends[1], pivot].map(|place| place.set(position)));
        code
    }

    /// Stores entries until the low side, 0, or the high side, 1, reaches `end`.
    fn extend(
        &mut self,
        reducer: &Reducer,
        store: &Store,
        side: usize,
        end: Term,
        is_speculative: bool,
    ) -> Statement {
        let [filter, effect, value, extra] = [store.filter, store.effect, store.value, store.extra]
            .map(|term| {
                if is_speculative {
                    self.speculative(term)
                } else {
                    term
                }
            });
        let position = reducer.frame.position;
        let sides = [position, self.algebra.plus(position, 1)];
        let (index, identity) = (
            self.index(store, position),
            self.algebra.identity(store.operator),
        );
        let [kept, skipped] = [value, identity].map(|item| {
            if store.holding == Holding::Entries {
                return Statement::Store(store.values, index, item);
            }
            let places = sides.map(|position| self.scan_at(store, position));
            let sign = if store.holding == Holding::Differences && side == 0 {
                -1
            } else {
                1
            };
            let (so_far, item) = (self.get(places[1 - side]), self.algebra.scale(item, sign));
            places[side].set(self.algebra.binary(store.operator, so_far, item))
        });
        let mut stores = vec![Statement::Evaluate(effect)];
        stores.extend((store.extra != ZERO).then_some(Statement::Store(
            store.extras,
            index,
            extra,
        )));
        stores.push(kept);
        let body = vec![
            Statement::If(filter, stores, vec![skipped]),
            store.header.ends[side].set(sides[side]),
        ];
        let covered = self.get(store.header.ends[side]);
        Statement::sweep(
            reducer.frame.variable,
            if side == 0 {
                [end, covered]
            } else {
                [covered, end]
            },
            side == 0,
            body,
        )
        .with_habit(Habit::OneRound)
    }

    /// Stores the key of every position. One that faults is left, since its entry can't be stored.
    fn tabulate_keys(&mut self, reducer: &Reducer, store: &Store) -> Statement {
        let positions = self.algebra.bounds(reducer.frame.position);
        let key = Statement::Store(
            store.extras,
            self.index(store, reducer.frame.position),
            store.extra,
        );
        let range = [positions.low, positions.high].map(|end| self.algebra.int(end));
        Statement::sweep(
            reducer.frame.variable,
            range,
            false,
            vec![Statement::Attempt(vec![key], Vec::new())],
        )
    }
}
