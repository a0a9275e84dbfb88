//! A long list with a few items added at one end, which is not copied until it is read.
//!
//! A recursion that returns its choices builds `[choice] + rest` for each option, and reads only the
//! winner's. **A deferred list has the items that its parts had when they were added.**

use std::rc::Rc;

use super::{Backup, Tracked};

/// A shorter list is quicker to copy.
const SHORTEST_BASE: usize = 48;
const MOST_ADDED: usize = 8;

/// How to make the content of a [`Tracked`].
pub(super) struct Deferred<T: Clone + Default> {
    before: T,
    base: Rc<Tracked<T>>,
    /// Has the base's items from the moment that it changes.
    backup: Rc<Backup<T>>,
    after: T,
    length: usize,
    pub(super) make: fn(Rc<Self>) -> T,
}

impl<Item: Clone> Tracked<Vec<Item>> {
    /// The number of items, which does not count as reading them.
    #[inline]
    pub(crate) fn length(&self) -> usize {
        if self.is_deferred.get() {
            return self.recipe().map_or(0, |recipe| recipe.length);
        }
        self.content.borrow().len()
    }

    /// `left + right`, if that is worth putting off.
    pub(crate) fn deferred_sum(left: &Rc<Self>, right: &Rc<Self>) -> Option<Self> {
        let (base, before, after) = match (left.length(), right.length()) {
            (..=MOST_ADDED, SHORTEST_BASE..) => (right, left.borrow().clone(), Vec::new()),
            (SHORTEST_BASE.., ..=MOST_ADDED) => (left, Vec::new(), right.borrow().clone()),
            _ => return None,
        };
        let sum = Self::new(Vec::new());
        sum.is_deferred.set(true);
        sum.deferred.set(Some(Rc::new(Deferred {
            length: before.len() + base.length() + after.len(),
            before,
            base: Rc::clone(base),
            backup: base.preserve(),
            after,
            make: items,
        })));
        Some(sum)
    }

    fn recipe(&self) -> Option<Rc<Deferred<Vec<Item>>>> {
        let recipe = self.deferred.take();
        self.deferred.set(recipe.clone());
        recipe
    }
}

/// The lists on the way to the first that has its items stay deferred, so a chain takes linear time.
fn items<Item: Clone>(mut recipe: Rc<Deferred<Vec<Item>>>) -> Vec<Item> {
    let (mut items, mut chain) = (Vec::with_capacity(recipe.length), Vec::new());
    loop {
        items.extend_from_slice(&recipe.before);
        chain.push(Rc::clone(&recipe));
        let inner = match (&*recipe.backup.old.borrow(), recipe.base.recipe()) {
            (Some(old), _) => break items.extend_from_slice(old),
            (None, None) => break items.extend_from_slice(&recipe.base.borrow()),
            (None, Some(inner)) => inner,
        };
        recipe = inner;
    }
    for recipe in chain.iter().rev() {
        items.extend_from_slice(&recipe.after);
    }
    items
}
