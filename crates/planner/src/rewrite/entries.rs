//! Lays out the entries of a lane, and reduces a range of them.
//!
//! Each *instance* of a lane serves one value of the context. The context that is outside the moving
//! parameter in the nest gives a *stamp*, which never returns to an earlier value. The rest picks the
//! instance. `coverage` stores the entries as cells first need them.

use super::Obstacle;
use super::algebra::{ONE, ZERO};
use super::bounds::Bounds;
use super::coverage::{Header, Place, Store};
use super::lesson::Technique;
use super::normal::Reducer;
use super::routine::Statement;
use super::structures::Blueprint;
use super::term::{Axes, Operator, Term};
use super::translate::{POSITION, Rewriter, Rewritten};

/// The time to store an entry, in nanoseconds.
const INSERTION: f64 = 1.5;
/// The time of a reduction that needs no call, in nanoseconds.
const SCAN: f64 = 1.0;

/// What is stored for a position.
#[derive(Clone, Copy)]
pub enum Entry {
    Value(Term),
    /// Stands for `slope * abscissa + offset`, where the abscissa is the cell's.
    Line {
        slope: Term,
        offset: Term,
        abscissa: Term,
    },
}

/// One reduction over a piece.
#[derive(Clone, Copy)]
pub struct Lane {
    /// `Add`, `Min` or `Max`.
    pub operator: Operator,
    pub entry: Entry,
    /// What the result is multiplied by, for a sum, or added to. `None` if only the faults matter.
    pub outside: Option<Term>,
}

/// How a lane's entries are held. A *scan* holds, between each two positions, the reduction of the
/// entries from there to its origin. An end is 0 for the low one and 1 for the high one.
#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    /// The one value of a scan whose origin is this end of every range, where ranges only grow.
    Accumulator(usize),
    /// A scan whose origin is this end of every range.
    Anchored(usize),
    /// A scan of sums, whose origin may be anywhere.
    Differences,
    /// A scan that starts again whenever its origin is outside the range, where ranges slide.
    Pivoted,
    /// The entries themselves, for a structure.
    Entries,
}

impl Holding {
    /// The end of the range that is the same for all the cells of an instance.
    pub fn fixed_end(self) -> Option<usize> {
        match self {
            Self::Accumulator(end) | Self::Anchored(end) => Some(end),
            _ => None,
        }
    }
}

impl Rewriter<'_> {
    /// Appends the code that reduces a lane, and gives the result.
    pub fn ask(&mut self, reducer: &mut Reducer, lane: Lane) -> Rewritten<Term> {
        let [from, to] = reducer.range;
        if let Entry::Value(value) = lane.entry
            && reducer.piece.is_contiguous()
            && !self.algebra.varies(value, POSITION)
            && lane.outside.is_some()
        {
            let count = self.algebra.subtract(to, from);
            return Ok(if lane.operator == Operator::Add {
                self.algebra.multiply(value, count)
            } else {
                value
            });
        }
        let (technique, holding) = self.technique(reducer, lane)?;
        let store = self.store(reducer, lane, technique, holding)?;
        self.cover(reducer, &store);
        let result = self.query(reducer, &store, lane);
        if let Some(outside) = lane.outside {
            let split = self.teach_split(reducer, lane, outside);
            self.note(technique, reducer.frame.node, split);
        }
        Ok(if store.operator == lane.operator {
            result
        } else {
            self.algebra.scale(result, -1)
        })
    }

    /// Chooses a structure from the operator and from how the range moves.
    fn technique(&mut self, reducer: &Reducer, lane: Lane) -> Rewritten<(Technique, Holding)> {
        let Reducer { frame, piece, .. } = *reducer;
        let fixed_end = (0..2).find(|&end| !self.algebra.varies(piece.range[end], frame.moving));
        let parameter = self.nest.at_depth(frame.depth);
        let [start, end] = piece.range.map(|end| self.algebra.trend(end, parameter));
        // An end that varies with any other level or counter may jump about between two cells.
        // So may one on a diagonal, whose cells differ in two parameters.
        let steady = (2 << frame.depth) - 1;
        let is_known = frame.group.is_some() == frame.stride.is_some()
            && piece
                .range
                .iter()
                .all(|&end| !self.algebra.varies(end, !steady));
        let [widens, narrows] = [start.falls && end.rises, start.rises && end.falls];
        let descends = self.nest.grid.levels[frame.depth].descends;
        let grows = is_known && if descends { narrows } else { widens };
        let slides = is_known && (start.rises && end.rises || start.falls && end.falls);
        let anchored = fixed_end.map(if grows {
            Holding::Accumulator
        } else {
            Holding::Anchored
        });
        let (technique, holding) = match (lane.entry, piece.keys) {
            (Entry::Line { .. }, Some(_)) => return Err(Obstacle::KeyedLine),
            (Entry::Line { .. }, None) => (Technique::Envelope, Holding::Entries),
            // A lane that is there for its faults has those of every position, whatever its key.
            (_, keys)
                if lane.operator == Operator::Add && (keys.is_none() || lane.outside.is_none()) =>
            {
                (
                    Technique::PrefixSums,
                    anchored.unwrap_or(Holding::Differences),
                )
            }
            (_, Some(keys)) if keys.low == keys.high && grows => {
                (Technique::KeyTable, Holding::Entries)
            }
            (_, Some(keys)) if frame.stride.is_some() || self.algebra.traits(keys.key).calls => {
                return Err(Obstacle::UnfitKey);
            }
            (_, Some(_)) => (Technique::Ranks, Holding::Entries),
            (_, None) => match anchored {
                Some(holding) => (Technique::RunningValue, holding),
                None => (
                    Technique::Window,
                    if slides {
                        Holding::Pivoted
                    } else {
                        Holding::Entries
                    },
                ),
            },
        };
        let shrinks = is_known && !grows && (widens || narrows);
        self.ledger.has_shrinking_range |= shrinks;
        let nanoseconds = if holding == Holding::Entries {
            technique.nanoseconds()
        } else {
            SCAN
        };
        self.ledger.nanoseconds += nanoseconds * if shrinks { 2.0 } else { 1.0 };
        Ok((technique, holding))
    }

    fn store(
        &mut self,
        reducer: &mut Reducer,
        lane: Lane,
        technique: Technique,
        holding: Holding,
    ) -> Rewritten<Store> {
        let Reducer { frame, piece, .. } = *reducer;
        let has_structure = holding == Holding::Entries;
        let (mut value, mut extra) = match lane.entry {
            Entry::Line { slope, offset, .. } => (offset, slope),
            Entry::Value(value) => (
                value,
                piece
                    .keys
                    .filter(|_| has_structure)
                    .map_or(ZERO, |keys| keys.key),
            ),
        };
        let mut operator = lane.operator;
        if operator == Operator::Max && has_structure {
            (operator, value) = (Operator::Min, self.algebra.scale(value, -1));
            extra = self.algebra.scale(
                extra,
                if technique == Technique::Envelope {
                    -1
                } else {
                    1
                },
            );
        }
        let (filter, effect) = (piece.filter, std::mem::replace(&mut reducer.effect, ZERO));
        let mut stored = vec![filter, effect, value, extra];
        stored.extend(holding.fixed_end().map(|end| piece.range[end]));
        stored.extend(
            frame
                .stride
                .into_iter()
                .flat_map(|stride| [stride.step].into_iter().chain(frame.group)),
        );
        let mut wanted = stored
            .iter()
            .fold(0, |axes, &term| axes | self.algebra.axes(term));
        let outer = (1 << frame.depth) - 1;
        // A range grows, or slides, only until the moving parameter starts again.
        if matches!(holding, Holding::Accumulator(_)) || technique == Technique::KeyTable {
            wanted |= outer;
        }
        let (stamp, stamped) = self.stamp(wanted & outer);

        let mut inner: Vec<Term> = (frame.depth + 1..self.nest.state.len())
            .map(|depth| self.nest.at_depth(depth))
            .collect();
        inner.extend(&self.counters);
        inner.extend(frame.group);
        inner.retain(|&variable| self.algebra.varies(variable, wanted));
        let context = inner.iter().fold(stamped, |axes, &variable| {
            axes | self.algebra.axes(variable)
        });
        self.check_entries(&stored, context)?;
        let (instance, instances) = self.number(&inner);

        // The instances of the residues of a stride interleave.
        inner.retain(|&variable| frame.stride.is_none() || Some(variable) != frame.group);
        let (row, rows) = self.number(&inner);
        let positions = self.algebra.bounds(frame.position);
        let (step, residue, indexes) = match (frame.stride, frame.group) {
            (Some(stride), Some(residue)) => {
                let steps = self.algebra.bounds(stride.step);
                (
                    stride.step,
                    residue,
                    Operator::Add.bounds(stride.values, steps.hull(steps.negated())),
                )
            }
            _ => (ONE, ZERO, positions),
        };
        let start = self.algebra.scale(row, indexes.size());
        let start = self.algebra.add(start, residue);
        let cells = self.nest.grid.levels[frame.depth].values.size() as f64;
        self.ledger.nanoseconds +=
            INSERTION * (indexes.size() as f64 / cells).min(positions.size() as f64);

        let mut bounds = self
            .algebra
            .bounds(value)
            .hull(Bounds::point(operator.identity()));
        if technique == Technique::PrefixSums {
            let fewest = if holding == Holding::Differences {
                -positions.size()
            } else {
                0
            };
            bounds = Operator::Multiply.bounds(bounds, Bounds::new(fewest, positions.size()));
        }
        let stamps = self.algebra.bounds(stamp);
        let mut word = |bounds: Bounds| self.word_of_header(bounds, instance, instances);
        let header = Header {
            stamp: word(stamps)?,
            ends: [word(positions)?, word(positions)?],
            pivot: word(positions)?,
            accumulator: word(bounds)?,
        };
        let length = if matches!(holding, Holding::Accumulator(_)) {
            0.0
        } else {
            rows * indexes.size() as f64
        };
        let has_extras = has_structure && technique != Technique::Window;
        Ok(Store {
            technique,
            holding,
            operator,
            filter,
            effect,
            value,
            extra,
            header,
            values: self.buffer(length, bounds)?,
            extras: self.buffer(
                if has_extras { length } else { 0.0 },
                self.algebra.bounds(extra),
            )?,
            instance,
            stamp,
            origin: self.algebra.plus(start, -indexes.low),
            step,
        })
    }

    /// A word for each instance, which starts as zero.
    fn word_of_header(
        &mut self,
        bounds: Bounds,
        instance: Term,
        instances: f64,
    ) -> Rewritten<Place> {
        Ok(match instance {
            ZERO => {
                let (variable, value) = self.temporary(bounds.hull(Bounds::point(0)));
                Place::Variable(variable, value)
            }
            _ => Place::Word(self.buffer(instances, bounds)?, instance),
        })
    }

    /// A positive number that is new whenever one of some outer levels changes, and the axes of the
    /// levels that change it.
    fn stamp(&mut self, levels: Axes) -> (Term, Axes) {
        let depths = 0..(Axes::BITS - levels.leading_zeros()) as usize;
        let outer: Vec<Term> = depths.map(|depth| self.nest.at_depth(depth)).collect();
        let (number, _) = self.number(&outer);
        (self.algebra.plus(number, 1), (1 << outer.len()) - 1)
    }

    /// Numbers the values of some variables from zero, and says how many there are.
    fn number(&mut self, variables: &[Term]) -> (Term, f64) {
        variables
            .iter()
            .fold((ZERO, 1.0), |(number, count), &variable| {
                let values = self.algebra.bounds(variable);
                let (scaled, digit) = (
                    self.algebra.scale(number, values.size()),
                    self.algebra.plus(variable, -values.low),
                );
                (
                    self.algebra.add(scaled, digit),
                    count * values.size() as f64,
                )
            })
    }

    /// The reduction of the piece's range, which is covered.
    fn query(&mut self, reducer: &mut Reducer, store: &Store, lane: Lane) -> Term {
        let positions = self.algebra.bounds(reducer.frame.position);
        let mut bounds = self.algebra.bounds(store.value);
        if !reducer.piece.is_contiguous() {
            bounds = bounds.hull(Bounds::point(store.operator.identity()));
        }
        bounds = match lane.entry {
            Entry::Line { .. } => Bounds::FINITE.hull(bounds),
            _ if store.operator == Operator::Add => {
                Operator::Multiply.bounds(bounds, Bounds::new(0, positions.size()))
            }
            _ => bounds,
        };
        let (variable, result) = self.temporary(bounds);
        let ends = reducer
            .range
            .map(|end| self.scan_at(store, end))
            .map(|place| self.get(place));
        let value = match store.holding {
            Holding::Accumulator(fixed) | Holding::Anchored(fixed) => ends[1 - fixed],
            Holding::Differences => self.algebra.subtract(ends[1], ends[0]),
            Holding::Pivoted => self.algebra.binary(store.operator, ends[0], ends[1]),
            Holding::Entries => {
                let question = self.question(reducer, store, lane);
                reducer.code.extend([
                    Statement::Ask(variable, self.ledger.structures.len(), question),
                    Statement::Poll,
                ]);
                self.ledger.structures.push(Blueprint {
                    technique: store.technique,
                    adds: store.operator == Operator::Add,
                    positions: (positions.size() - 1) as usize,
                    values: store.values,
                    extras: store.extras,
                });
                return result;
            }
        };
        reducer.code.push(Statement::Set(variable, value));
        result
    }

    /// The words of a [`Question`](super::Question), whose positions count from zero.
    fn question(&mut self, reducer: &Reducer, store: &Store, lane: Lane) -> Vec<Term> {
        let arguments = match (lane.entry, reducer.piece.keys) {
            (Entry::Line { abscissa, .. }, _) => [abscissa, ZERO],
            (_, Some(keys)) => [keys.low, keys.high],
            _ => [ZERO; 2],
        };
        let [first, second] = arguments.map(|term| self.speculative(term));
        let lowest = self.algebra.bounds(reducer.frame.position).low;
        let lowest = self.algebra.int(lowest);
        let [from, to] = reducer.range.map(|end| self.algebra.subtract(end, lowest));
        vec![
            store.instance,
            store.stamp,
            self.index(store, lowest),
            store.step,
            from,
            to,
            first,
            second,
        ]
    }
}
