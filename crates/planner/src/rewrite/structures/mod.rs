//! The structures that a routine asks for the least, or the sum, of a range of entries.
//!
//! **A structure gives the exact answer for any range**, in any order of questions, and reads only
//! the entries in the ranges that it has been asked for. An entry never changes while the stamp
//! stays the same. An answer that is too large, or is `-inf` where that can't be, is [`POISON`].

mod blocks;
mod envelope;
mod key_table;
mod ranks;
mod window;

use std::ops::Range;

use super::bounds::{INFINITY, POISON};
use super::lesson::Technique;
use super::term::{BufferId, Operator};

/// A structure that a routine asks.
#[derive(Clone, Copy, Debug)]
pub struct Blueprint {
    pub(super) technique: Technique,
    /// Whether it gives sums, and not least values.
    pub(super) adds: bool,
    /// The number of positions.
    pub(super) positions: usize,
    /// The buffer of the entries' values.
    pub values: BufferId,
    /// The buffer of their slopes or keys.
    pub extras: BufferId,
}

/// The words that a routine asks with.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Question {
    instance: i64,
    stamp: i64,
    /// The index of a position's entry is `origin + step * position`.
    origin: i64,
    step: i64,
    /// The first position, and the one after the last. There is at least one.
    from: i64,
    to: i64,
    /// An abscissa, or the least and the greatest key.
    arguments: [i64; 2],
}

/// The entries of one instance.
#[derive(Clone, Copy)]
struct Entries<'a> {
    blueprint: &'a Blueprint,
    values: &'a [i64],
    extras: &'a [i64],
    origin: i64,
    step: i64,
}

impl Entries<'_> {
    #[inline]
    fn index(&self, position: usize) -> usize {
        (self.origin + self.step * position as i64) as usize
    }

    #[inline]
    fn value(&self, position: usize) -> i64 {
        self.values[self.index(position)]
    }

    #[inline]
    fn extra(&self, position: usize) -> i64 {
        self.extras[self.index(position)]
    }

    #[inline]
    fn identity(&self) -> i64 {
        if self.blueprint.adds { 0 } else { INFINITY }
    }

    #[inline]
    fn combine(&self, a: i64, b: i64) -> i64 {
        match self.blueprint.adds {
            true if a == POISON || b == POISON => POISON,
            true => Operator::Add.apply(a, b).unwrap_or(POISON),
            false => a.min(b),
        }
    }
}

trait Structure: Default {
    /// Forgets the entries, which may all have changed.
    fn clear(&mut self);

    fn reduce(&mut self, entries: Entries, range: Range<usize>, arguments: [i64; 2]) -> i64;
}

trait Instances {
    fn answer(&mut self, blueprint: &Blueprint, question: &Question, buffers: &[&[i64]; 2]) -> i64;
}

/// Each instance, with its stamp.
impl<S: Structure> Instances for Vec<(i64, S)> {
    fn answer(
        &mut self,
        blueprint: &Blueprint,
        question: &Question,
        &[values, extras]: &[&[i64]; 2],
    ) -> i64 {
        let entries = Entries {
            blueprint,
            values,
            extras,
            origin: question.origin,
            step: question.step,
        };
        let instance = question.instance as usize;
        if instance >= self.len() {
            self.resize_with(instance + 1, Default::default);
        }
        let (stamp, structure) = &mut self[instance];
        if *stamp != question.stamp {
            *stamp = question.stamp;
            structure.clear();
        }
        structure.reduce(
            entries,
            question.from as usize..question.to as usize,
            question.arguments,
        )
    }
}

/// The instances of one blueprint.
pub struct Structures {
    /// What they are.
    pub blueprint: Blueprint,
    instances: Box<dyn Instances>,
}

impl Structures {
    /// No instances yet.
    pub fn new(blueprint: Blueprint) -> Self {
        fn none<S: Structure + 'static>() -> Box<dyn Instances> {
            Box::new(Vec::<(i64, S)>::new())
        }
        let instances = match blueprint.technique {
            Technique::Ranks => none::<ranks::Ranks>(),
            Technique::KeyTable => none::<key_table::KeyTable>(),
            Technique::Envelope => none::<envelope::Envelope>(),
            _ => none::<window::Window>(),
        };
        Self {
            blueprint,
            instances,
        }
    }

    /// Answers a question about the blueprint's two buffers.
    #[inline]
    pub fn answer(&mut self, question: &Question, values: &[i64], extras: &[i64]) -> i64 {
        self.instances
            .answer(&self.blueprint, question, &[values, extras])
    }
}

/// The positions of `range` that are not in `inner`, nearest first on each side, if it holds all of
/// `inner`. An empty `inner` is anywhere.
fn growth(
    inner: &Range<usize>,
    range: &Range<usize>,
) -> Option<impl Iterator<Item = usize> + use<>> {
    let inner = if inner.is_empty() {
        range.start..range.start
    } else {
        inner.clone()
    };
    let holds = range.start <= inner.start && inner.end <= range.end;
    holds.then(|| (inner.end..range.end).chain((range.start..inner.start).rev()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSITIONS: usize = 700;

    struct Dice(u64);

    impl Dice {
        fn below(&mut self, bound: usize) -> usize {
            self.0 = self
                .0
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            (self.0 >> 33) as usize % bound
        }
    }

    /// Ranges that grow, shrink, slide either way, and jump about.
    fn range(pattern: usize, turn: usize, dice: &mut Dice) -> Range<usize> {
        let (start, end) = match pattern {
            0 => (0, turn + 1),
            1 => (POSITIONS - 1 - turn, POSITIONS),
            2 => (turn, POSITIONS),
            3 => (turn.saturating_sub(90), turn + 1),
            4 => (POSITIONS - 1 - turn, POSITIONS - turn + 40),
            _ => {
                let start = dice.below(POSITIONS);
                (start, start + 1 + dice.below(POSITIONS))
            }
        };
        start..end.min(POSITIONS)
    }

    #[test]
    fn each_structure_agrees_with_a_scan() {
        use Technique::*;
        let mut dice = Dice(1);
        let kinds = [
            (Window, false),
            (Envelope, false),
            (Ranks, false),
            (Ranks, true),
            (KeyTable, false),
            (KeyTable, true),
        ];
        for (technique, adds) in kinds {
            let buffer = BufferId(0);
            let mut structures = Structures::new(Blueprint {
                technique,
                adds,
                positions: POSITIONS,
                values: buffer,
                extras: buffer,
            });
            for stamp in 1..=18 {
                let mut draw = |span: usize| dice.below(2 * span + 1) as i64 - span as i64;
                let value = |draw: i64| {
                    if draw % 7 == 0 && !adds {
                        INFINITY
                    } else {
                        draw
                    }
                };
                let values: Vec<i64> = (0..POSITIONS).map(|_| value(draw(5000))).collect();
                let mut extras: Vec<i64> = (0..POSITIONS).map(|_| draw(150)).collect();
                match stamp % 3 {
                    0 => extras.sort_unstable(),
                    1 => extras.sort_unstable_by_key(|&extra| -extra),
                    _ => {}
                }
                for turn in 0..POSITIONS {
                    let range = range((stamp - 1) / 3, turn, &mut dice);
                    let low = dice.below(400) as i64 - 200;
                    let high = low
                        + if technique == Ranks {
                            dice.below(300) as i64 - 9
                        } else {
                            0
                        };
                    let items = range.clone().filter_map(|at| match technique {
                        Window => Some(values[at]),
                        Envelope => (values[at] != INFINITY).then(|| values[at] + extras[at] * low),
                        _ => (low..=high).contains(&extras[at]).then_some(values[at]),
                    });
                    let expected = if adds {
                        items.sum()
                    } else {
                        items.min().unwrap_or(INFINITY)
                    };
                    let (from, to) = (range.start as i64, range.end as i64);
                    let question = Question {
                        instance: 1,
                        stamp: stamp as i64,
                        origin: 0,
                        step: 1,
                        from,
                        to,
                        arguments: [low, high],
                    };
                    assert_eq!(
                        structures.answer(&question, &values, &extras),
                        expected,
                        "{technique:?} {question:?}"
                    );
                }
            }
        }
    }
}
