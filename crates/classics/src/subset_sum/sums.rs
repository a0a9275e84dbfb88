//! The sums that some numbers can make, and every way to make one.

use crate::Result;
use crate::budget::Meter;

/// Equal numbers.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub amount: u128,
    pub indexes: &'a [usize],
}

impl<'a> Run<'a> {
    pub fn all(nums: &[u128], sorted_indexes: &'a [usize]) -> Vec<Self> {
        let runs = sorted_indexes.chunk_by(|&a, &b| nums[a] == nums[b]);
        runs.map(|indexes| Self {
            amount: nums[indexes[0]],
            indexes,
        })
        .collect()
    }

    /// The sums of 1, 2, 4 and so on of them, which can make up any count.
    pub fn bundles(self) -> impl Iterator<Item = u128> {
        let (count, mut given) = (self.indexes.len(), 0);
        std::iter::from_fn(move || {
            let size = (given + 1).min(count - given);
            given += size;
            (size > 0).then_some(self.amount * size as u128)
        })
    }
}

/// Every sum, up to some limit, of the numbers in a list of runs.
pub(super) trait Sums {
    fn runs(&self) -> &[Run<'_>];

    /// The length of the shortest start of the list that makes a sum. It is 0 for a sum of 0.
    fn runs_needed(&self, sum: u128) -> Option<usize>;

    /// Up to `wanted` different lists of indexes that make a sum.
    fn subsets(&self, sum: u128, wanted: usize, meter: &mut Meter) -> Result<Vec<Vec<usize>>> {
        let runs = self.runs();
        let mut subsets = Vec::new();
        // Each frame takes so many copies from a run that comes before the last frame's. A frame
        // is opened only for a sum that those runs can make, so no path is a dead end.
        let open = |sum| {
            Some(Frame {
                sum,
                run: self.runs_needed(sum)?.checked_sub(1)?,
                copies: 0,
            })
        };
        let mut frames: Vec<Frame> = open(sum).into_iter().collect();
        if sum == 0 {
            subsets.push(Vec::new());
        }
        while subsets.len() < wanted
            && let Some(mut frame) = frames.pop()
        {
            meter.spend(16)?;
            if frame.run == frames.last().map_or(runs.len(), |parent| parent.run) {
                continue;
            }
            frame.copies += 1;
            let run = runs[frame.run];
            let rest = frame.sum.checked_sub(run.amount * frame.copies as u128);
            let Some(rest) = rest.filter(|_| frame.copies <= run.indexes.len()) else {
                frames.push(Frame {
                    run: frame.run + 1,
                    copies: 0,
                    ..frame
                });
                continue;
            };
            frames.push(frame);
            if rest == 0 {
                spell_out(runs, &frames, wanted, &mut subsets, meter)?;
            } else {
                frames.extend(open(rest).filter(|next| next.run < frame.run));
            }
        }
        Ok(subsets)
    }
}

#[derive(Clone, Copy)]
struct Frame {
    sum: u128,
    run: usize,
    copies: usize,
}

/// Adds the ways to take each frame's copies from its run, until there are `wanted` subsets.
fn spell_out(
    runs: &[Run],
    frames: &[Frame],
    wanted: usize,
    subsets: &mut Vec<Vec<usize>>,
    meter: &mut Meter,
) -> Result<()> {
    let first = |frame: &Frame| (0..frame.copies).collect::<Vec<usize>>();
    let mut combinations: Vec<Vec<usize>> = frames.iter().map(first).collect();
    loop {
        let taken = std::iter::zip(frames, &combinations)
            .flat_map(|(frame, places)| places.iter().map(|&place| runs[frame.run].indexes[place]));
        let subset: Vec<usize> = taken.collect();
        meter.hold(&subset)?;
        subsets.push(subset);
        let mut wheels = std::iter::zip(frames, &mut combinations);
        let turned = wheels.any(|(frame, places)| turn(places, runs[frame.run].indexes.len()));
        if !turned || subsets.len() == wanted {
            return Ok(());
        }
    }
}

/// Moves to the next combination of places below `count` or, after the last, back to the first.
fn turn(places: &mut [usize], count: usize) -> bool {
    let spare = count - places.len();
    let moving = (0..places.len()).rfind(|&at| places[at] < at + spare);
    let (start, first) = moving.map_or((0, 0), |at| (at, places[at] + 1));
    std::iter::zip(&mut places[start..], first..).for_each(|(place, next)| *place = next);
    moving.is_some()
}
