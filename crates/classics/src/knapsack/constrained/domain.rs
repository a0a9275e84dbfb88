//! The positions that each class may still take, with a trail to undo changes by.

use super::model::Model;

/// The first and the last position that are allowed.
pub(super) type Span = (i64, i64);

pub(super) struct Domain {
    pub spans: Vec<Span>,
    /// The classes that have several positions come first.
    order: Vec<usize>,
    /// Where each class is in `order`.
    places: Vec<usize>,
    open: usize,
    /// The exact value of the classes that have one position.
    pub settled_value: i128,
    /// The exact room that those leave in each row.
    pub room: Vec<i128>,
    trail: Vec<(usize, Span)>,
}

impl Domain {
    pub fn new(model: &Model) -> Self {
        let count = model.classes.len();
        let mut domain = Self {
            spans: model.classes.iter().map(|class| (0, class.last)).collect(),
            order: (0..count).collect(),
            places: (0..count).collect(),
            open: count,
            settled_value: 0,
            room: model.capacities.clone(),
            trail: Vec::new(),
        };
        for class in (0..count).filter(|&class| model.classes[class].last == 0) {
            domain.settle(model, class);
        }
        domain
    }

    /// The classes that have several positions.
    pub fn open(&self) -> &[usize] {
        &self.order[..self.open]
    }

    /// Narrows an open class. If that settles it, the last open class takes its place.
    pub fn narrow(&mut self, model: &Model, class: usize, span: Span) {
        self.trail.push((class, self.spans[class]));
        self.spans[class] = span;
        if span.0 == span.1 {
            self.settle(model, class);
        }
    }

    fn settle(&mut self, model: &Model, class: usize) {
        self.open -= 1;
        let (place, last) = (self.places[class], self.order[self.open]);
        self.order.swap(place, self.open);
        self.places.swap(class, last);
        self.settled_value += model.release(class, self.spans[class].0, -1, &mut self.room);
    }

    /// A point to come back to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, model: &Model, mark: usize) {
        for (class, span) in self.trail.drain(mark..).rev() {
            let (low, high) = std::mem::replace(&mut self.spans[class], span);
            if low == high {
                self.open += 1;
                self.settled_value -= model.release(class, low, 1, &mut self.room);
            }
        }
    }
}
