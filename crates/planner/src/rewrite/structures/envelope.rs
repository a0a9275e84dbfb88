//! The least of some lines at an abscissa.
//!
//! While the range only grows and each new slope is the least or the greatest so far, one hull
//! answers in O(1) amortised if the abscissas move one way, and O(log n) if not. Otherwise the hulls
//! of blocks answer in O(log² n).

use std::collections::VecDeque;
use std::ops::Range;

use super::blocks::{Blocks, Part};
use super::{Entries, INFINITY, POISON, Structure, growth};
use crate::rewrite::LARGEST;

/// The best line is looked for this many steps from the last one, before bisecting.
const NEARBY: usize = 4;

#[derive(Clone, Copy)]
struct Line {
    slope: i64,
    offset: i64,
}

impl Line {
    #[inline]
    fn at(self, abscissa: i64) -> i128 {
        i128::from(self.slope) * i128::from(abscissa) + i128::from(self.offset)
    }

    /// Whether this is nowhere below both a steeper line and a shallower one.
    #[inline]
    fn is_hidden(self, steeper: Self, shallower: Self) -> bool {
        // Each difference is of two finite words, so it fits one.
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        product(
            shallower.offset - steeper.offset,
            steeper.slope - self.slope,
        ) <= product(
            self.offset - steeper.offset,
            steeper.slope - shallower.slope,
        )
    }
}

/// Lines of strictly falling slope, each of which is the lowest somewhere.
#[derive(Default)]
struct Hull(VecDeque<Line>);

impl Hull {
    /// Adds a line whose slope is no greater than any other.
    #[inline]
    fn push_back(&mut self, line: Line) {
        let lines = &mut self.0;
        while let Some(&last) = lines.back() {
            if last.slope == line.slope && last.offset <= line.offset {
                return;
            }
            if last.slope != line.slope
                && (lines.len() < 2 || !last.is_hidden(lines[lines.len() - 2], line))
            {
                break;
            }
            lines.pop_back();
        }
        lines.push_back(line);
    }

    /// Adds a line whose slope is no less than any other.
    #[inline]
    fn push_front(&mut self, line: Line) {
        let lines = &mut self.0;
        while let Some(&first) = lines.front() {
            if first.slope == line.slope && first.offset <= line.offset {
                return;
            }
            if first.slope != line.slope && (lines.len() < 2 || !first.is_hidden(line, lines[1])) {
                break;
            }
            lines.pop_front();
        }
        lines.push_front(line);
    }

    /// The index of the lowest line, in a hull that has one.
    fn bisect(&self, abscissa: i64) -> usize {
        let (mut low, mut high) = (0, self.0.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            match self.0[middle + 1].at(abscissa) < self.0[middle].at(abscissa) {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    }

    /// The same, with its value, starting from a guess.
    #[inline]
    fn lowest(&self, abscissa: i64, mut index: usize) -> (usize, i128) {
        let mut value = self.0[index].at(abscissa);
        for step in [1, -1] {
            for taken in 0.. {
                let next = index.wrapping_add_signed(step);
                match self.0.get(next).map(|line| line.at(abscissa)) {
                    Some(lower) if lower < value && taken < NEARBY => {
                        (index, value) = (next, lower)
                    }
                    Some(lower) if lower < value => {
                        let index = self.bisect(abscissa);
                        return (index, self.0[index].at(abscissa));
                    }
                    _ if taken > 0 => return (index, value),
                    _ => break,
                }
            }
        }
        (index, value)
    }
}

#[derive(Default)]
pub struct Envelope {
    /// The positions in `hull`.
    range: Range<usize>,
    hull: Hull,
    /// The index of the line that was last the lowest.
    lowest: usize,
    /// Whether the hull has been given up.
    is_irregular: bool,
    blocks: Blocks<Option<Hull>>,
}

impl Structure for Envelope {
    fn clear(&mut self) {
        (self.range, self.lowest, self.is_irregular) = (0..0, 0, false);
        self.hull.0.clear();
        self.blocks.clear();
    }

    #[inline]
    fn reduce(&mut self, entries: Entries, range: Range<usize>, [abscissa, _]: [i64; 2]) -> i64 {
        self.is_irregular = self.is_irregular || self.grow(entries, &range).is_none();
        let least = if self.is_irregular {
            self.least_of_blocks(entries, range, abscissa)
        } else if let Some(last) = self.hull.0.len().checked_sub(1) {
            let least;
            (self.lowest, least) = self.hull.lowest(abscissa, self.lowest.min(last));
            least
        } else {
            i128::MAX
        };
        match least {
            i128::MAX => INFINITY,
            _ if least.unsigned_abs() > LARGEST as u128 => POISON,
            _ => least as i64,
        }
    }
}

/// The line at a position: none if its offset is `inf`, and an error if that is `-inf`.
#[inline]
fn line(entries: Entries, position: usize) -> Result<Option<Line>, ()> {
    match entries.value(position) {
        INFINITY => Ok(None),
        offset if offset == -INFINITY => Err(()),
        offset => Ok(Some(Line {
            slope: entries.extra(position),
            offset,
        })),
    }
}

impl Envelope {
    /// Makes the hull that of a range, if it can.
    #[inline]
    fn grow(&mut self, entries: Entries, range: &Range<usize>) -> Option<()> {
        for position in growth(&self.range, range)? {
            let Some(line) = line(entries, position).ok()? else {
                continue;
            };
            let lines = &self.hull.0;
            if lines.back().is_none_or(|last| line.slope <= last.slope) {
                self.hull.push_back(line);
            } else if line.slope >= lines[0].slope {
                let behind = lines.len().saturating_sub(self.lowest);
                self.hull.push_front(line);
                self.lowest = self.hull.0.len().saturating_sub(behind);
            } else {
                return None;
            }
        }
        self.range = range.clone();
        Some(())
    }

    /// A block with a line at `-inf` has no hull.
    #[inline(never)]
    fn least_of_blocks(&mut self, entries: Entries, range: Range<usize>, abscissa: i64) -> i128 {
        let summarise = |parts: &mut dyn Iterator<Item = Part<Option<Hull>>>| {
            let mut lines = Vec::new();
            for part in parts {
                match part {
                    Part::Position(position) => lines.extend(line(entries, position).ok()?),
                    Part::Summary(hull) => lines.extend(&hull.as_ref()?.0),
                }
            }
            lines.sort_by_key(|line: &Line| -line.slope);
            let mut hull = Hull::default();
            lines.into_iter().for_each(|line| hull.push_back(line));
            Some(hull)
        };
        let mut least = i128::MAX;
        self.blocks.visit(range, &summarise, |part| {
            let lowest = match part {
                Part::Position(position) => line(entries, position),
                Part::Summary(Some(hull)) => {
                    Ok((!hull.0.is_empty()).then(|| hull.0[hull.bisect(abscissa)]))
                }
                Part::Summary(None) => Err(()),
            };
            least = least.min(lowest.map_or(i128::MIN, |line| {
                line.map_or(i128::MAX, |line| line.at(abscissa))
            }));
        });
        least
    }
}
