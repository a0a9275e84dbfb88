//! One limit and many choices: a dynamic program over a core that grows, after Pisinger (1995).
//!
//! It starts from the greedy packing, which climbs each choice's convex hull by the steepest
//! steps. Choices join the core in the order of their steps, outwards from the first that did not
//! fit. A state is dropped when another dominates it, or when it could not beat the best packing
//! even at the slopes of the nearest steps that are left. All arithmetic is exact.

use super::model::{Incumbent, Model};
use crate::budget::bytes_of;
use crate::knapsack::instance::binary_pieces;
use crate::knapsack::word::Word;
use crate::{Budget, Result};

/// One way to settle a choice. It adds `position` to that of its class.
#[derive(Clone, Copy)]
struct Alternative<W> {
    weight: W,
    value: W,
    position: i64,
}

/// A group, or some copies of an item to take or leave. Its alternatives rise in weight and value.
struct Choice<W> {
    class: usize,
    alternatives: Vec<Alternative<W>>,
    greedy: usize,
    is_in_core: bool,
}

/// An edge of a choice's upper convex hull.
#[derive(Clone, Copy)]
struct Step<W> {
    weight: W,
    value: W,
    choice: usize,
    to: usize,
}

impl<W: Word> Step<W> {
    /// Whether `room`, used or given up at this slope, makes up for a `lack` of value.
    #[inline]
    fn covers(&self, room: W, lack: W) -> bool {
        self.value.times(room) >= self.weight.times(lack)
    }
}

#[derive(Clone, Copy)]
struct State<W> {
    weight: W,
    value: W,
    /// Its latest change from the greedy packing, or 0.
    change: u32,
    /// What it takes for the choice that is joining the core.
    alternative: u32,
}

#[derive(Clone, Copy, Default)]
struct Change {
    earlier: u32,
    choice: u32,
    alternative: u32,
}

pub(super) struct Choices<'a, W> {
    model: &'a Model,
    capacity: W,
    choices: Vec<Choice<W>>,
    /// The steepest first. Those from `below` to `above` belong to choices in the core.
    steps: Vec<Step<W>>,
    below: usize,
    above: usize,
    /// The first step that did not fit.
    margin: usize,
    greedy: State<W>,
    /// They rise in weight and in value.
    states: Vec<State<W>>,
    changes: Vec<Change>,
    paired_states: usize,
    work: usize,
}

impl<'a, W: Word> Choices<'a, W> {
    pub fn new(model: &'a Model, best: &mut Incumbent) -> Self {
        let mut choices = choices_of::<W>(model);
        let mut steps: Vec<Step<W>> = choices.iter().enumerate().flat_map(hull).collect();
        steps.sort_by(|a, b| b.value.times(a.weight).cmp(&a.value.times(b.weight)));
        let lightest = choices.iter().map(|choice| choice.alternatives[0]);
        let mut greedy = State {
            weight: lightest.clone().map(|lightest| lightest.weight).sum(),
            value: lightest.map(|lightest| lightest.value).sum(),
            change: 0,
            alternative: 0,
        };
        let capacity = W::from_unsigned(model.capacities[0].unsigned());
        let mut margin = 0;
        while let Some(step) = steps.get(margin)
            && greedy.weight + step.weight <= capacity
        {
            greedy.weight += step.weight;
            greedy.value += step.value;
            choices[step.choice].greedy = step.to;
            margin += 1;
        }
        let search = Self {
            model,
            capacity,
            choices,
            steps,
            below: margin,
            above: margin,
            margin,
            greedy,
            states: vec![greedy],
            changes: vec![Change::default()],
            paired_states: 1,
            work: 0,
        };
        search.offer(greedy.change, None, best);
        match search.steps.get(margin) {
            Some(step) if greedy.weight <= capacity => {
                let rest = W::quotient(
                    step.value.times(capacity - greedy.weight),
                    step.weight.widen(),
                );
                best.tighten((greedy.value + rest).into());
            }
            _ => best.tighten(best.value),
        }
        search
    }

    pub fn work(&self) -> usize {
        self.work
    }

    /// Brings the next choice into the core. `best` must not be closed.
    pub fn advance(&mut self, best: &mut Incumbent, budget: &Budget) -> Result<()> {
        budget.check()?;
        let is_above = self.above < self.steps.len()
            && (self.below == 0 || self.above - self.margin <= self.margin - self.below);
        let choice = self.steps[if is_above { self.above } else { self.below - 1 }].choice;
        self.choices[choice].is_in_core = true;
        let is_in_core = |step: &&Step<W>| self.choices[step.choice].is_in_core;
        self.above += self.steps[self.above..]
            .iter()
            .take_while(is_in_core)
            .count();
        self.below -= self.steps[..self.below]
            .iter()
            .rev()
            .take_while(is_in_core)
            .count();

        let alternatives: Vec<State<W>> = self.hopeful(choice, best).collect();
        if alternatives.len() > 1 {
            self.expand(choice, &alternatives, best, budget)?;
        }
        if self.states.len() >= 2 * self.paired_states && !best.is_closed() {
            self.paired_states = self.states.len();
            self.pair(best);
        }
        if self.states.is_empty() || (self.below == 0 && self.above == self.steps.len()) {
            best.tighten(best.value);
        }
        Ok(())
    }

    /// A choice's greedy alternative and those that a better packing could use, as differences
    /// from the greedy one.
    fn hopeful(
        &self,
        choice: usize,
        best: &Incumbent,
    ) -> impl Iterator<Item = State<W>> + use<'_, 'a, W> {
        let Choice {
            alternatives,
            greedy,
            ..
        } = &self.choices[choice];
        let lack = needed::<W>(best) - self.greedy.value;
        let room = self.capacity - self.greedy.weight;
        let difference = |(alternative, own): (u32, &Alternative<W>)| State {
            weight: own.weight - alternatives[*greedy].weight,
            value: own.value - alternatives[*greedy].value,
            change: 0,
            alternative,
        };
        (0..)
            .zip(alternatives)
            .map(difference)
            .filter(move |shift| {
                shift.alternative as usize == *greedy
                    || self.steps[self.margin].covers(room - shift.weight, lack - shift.value)
            })
    }

    /// Replaces the states by their combinations with some alternatives of a choice.
    fn expand(
        &mut self,
        choice: usize,
        alternatives: &[State<W>],
        best: &mut Incumbent,
        budget: &Budget,
    ) -> Result<()> {
        let mut meter = budget.meter();
        // Each list is over twice as long as the next, so a state is merged only a few times.
        let mut lists: Vec<Vec<State<W>>> = Vec::new();
        for shift in alternatives {
            let held = lists.iter().map(Vec::len).sum::<usize>() + self.states.len();
            let bytes =
                bytes_of::<State<W>>(3 * held) + bytes_of::<Change>(2 * self.changes.len() + held);
            // A change is known by 32 bits, which also limits the memory.
            let is_countable = u32::try_from(self.changes.len() + held).is_ok();
            budget.check_memory(if is_countable {
                bytes
            } else {
                bytes.max(u64::MAX.into())
            })?;
            self.offer_best_with(choice, shift, best);
            if best.is_closed() {
                return Ok(());
            }
            let mut list = self.shifted(shift, needed(best));
            let mut work = self.states.len();
            while let Some(last) = lists.pop_if(|last| last.len() <= 2 * list.len()) {
                work += last.len() + list.len();
                list = merge(&last, &list);
            }
            lists.push(list);
            self.work += work;
            meter.spend(work)?;
        }
        let merged = lists
            .into_iter()
            .rev()
            .reduce(|list, last| merge(&last, &list));
        self.states = merged.unwrap_or_default();
        let greedy = self.choices[choice].greedy as u32;
        for state in self
            .states
            .iter_mut()
            .filter(|state| state.alternative != greedy)
        {
            self.changes.push(Change {
                earlier: state.change,
                choice: choice as u32,
                alternative: state.alternative,
            });
            state.change = self.changes.len() as u32 - 1;
        }
        Ok(())
    }

    /// The states with an alternative added, but for those that cannot reach the `needed` value.
    fn shifted(&self, shift: &State<W>, needed: W) -> Vec<State<W>> {
        let (gain, loss) = (self.steps.get(self.above), self.steps[..self.below].last());
        let shifted = self.states.iter().map(|state| State {
            weight: state.weight + shift.weight,
            value: state.value + shift.value,
            change: state.change,
            alternative: shift.alternative,
        });
        let is_hopeful = |state: &State<W>| {
            let (room, lack) = (self.capacity - state.weight, needed - state.value);
            let slope = if room >= W::ZERO { gain } else { loss };
            slope.is_some_and(|step| step.covers(room, lack))
        };
        shifted.filter(is_hopeful).collect()
    }

    /// Tries each alternative outside the core with the state that suits it best.
    fn pair(&mut self, best: &mut Incumbent) {
        for choice in (0..self.choices.len()).filter(|&choice| !self.choices[choice].is_in_core) {
            for shift in self.hopeful(choice, best) {
                self.offer_best_with(choice, &shift, best);
            }
        }
    }

    fn offer_best_with(&self, choice: usize, shift: &State<W>, best: &mut Incumbent) {
        let room = self.capacity - shift.weight;
        let fitting = self.states.partition_point(|state| state.weight <= room);
        if let Some(state) = self.states[..fitting].last()
            && state.value + shift.value >= needed(best)
        {
            self.offer(state.change, Some((choice, shift.alternative)), best);
        }
    }

    fn offer(&self, mut change: u32, also: Option<(usize, u32)>, best: &mut Incumbent) {
        let mut taken: Vec<usize> = self.choices.iter().map(|choice| choice.greedy).collect();
        while change != 0 {
            let Change {
                earlier,
                choice,
                alternative,
            } = self.changes[change as usize];
            (taken[choice as usize], change) = (alternative as usize, earlier);
        }
        if let Some((choice, alternative)) = also {
            taken[choice] = alternative as usize;
        }
        let mut positions = vec![0; self.model.classes.len()];
        for (choice, taken) in std::iter::zip(&self.choices, taken) {
            positions[choice.class] += choice.alternatives[taken].position;
        }
        best.offer(self.model, &positions);
    }
}

/// The least value that is an improvement.
fn needed<W: Word>(best: &Incumbent) -> W {
    W::from_unsigned((best.value + 1).unsigned())
}

fn choices_of<W: Word>(model: &Model) -> Vec<Choice<W>> {
    let mut choices = Vec::new();
    for (index, class) in model.classes.iter().enumerate() {
        let alternative = |position| {
            let (column, copies) = class.at(position);
            let total = |each: i128| W::from_unsigned(each.unsigned() * copies.unsigned());
            let (weight, value) = (total(model.weights(column)[0]), total(model.values[column]));
            Alternative {
                weight,
                value,
                position,
            }
        };
        let mut add = |mut alternatives: Vec<Alternative<W>>| {
            alternatives.sort_unstable_by_key(|each| (each.weight, -each.value));
            alternatives.dedup_by(|heavier, kept| heavier.value <= kept.value);
            choices.push(Choice {
                class: index,
                alternatives,
                greedy: 0,
                is_in_core: false,
            });
        };
        if class.is_choice {
            add((0..=class.last).map(alternative).collect());
        } else {
            binary_pieces(class.last).for_each(|piece| add([0, piece].map(alternative).into()));
        }
    }
    choices
}

/// The steps up a choice's hull, each less steep than the one before.
fn hull<W: Word>((index, choice): (usize, &Choice<W>)) -> Vec<Step<W>> {
    let mut steps: Vec<Step<W>> = Vec::new();
    for (to, pair) in (1..).zip(choice.alternatives.windows(2)) {
        let (mut weight, mut value) = (
            pair[1].weight - pair[0].weight,
            pair[1].value - pair[0].value,
        );
        while let Some(last) =
            steps.pop_if(|last| last.value.times(weight) <= value.times(last.weight))
        {
            weight += last.weight;
            value += last.value;
        }
        steps.push(Step {
            weight,
            value,
            choice: index,
            to,
        });
    }
    steps
}

/// The states of two lists that no other dominates. A tie goes to the first list.
fn merge<W: Word>(mut first: &[State<W>], mut second: &[State<W>]) -> Vec<State<W>> {
    let mut merged: Vec<State<W>> = Vec::with_capacity(first.len() + second.len());
    let mut keep = |state: &State<W>| {
        if merged.last().is_none_or(|last| last.value < state.value) {
            merged.push(*state);
        }
    };
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (first, second) {
        if (a.weight, b.value) <= (b.weight, a.value) {
            keep(a);
            first = after_a;
        } else {
            keep(b);
            second = after_b;
        }
    }
    first.iter().chain(second).for_each(keep);
    merged
}
