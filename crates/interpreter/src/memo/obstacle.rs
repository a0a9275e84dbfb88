//! What the caches that a recurrence reaches may hold, that compiled code would not agree with.

use std::rc::Rc;

use super::snapshot::Snapshot;
use crate::value::tracked::Moment;
use crate::{Function, Reason};

impl Snapshot {
    /// Why the promises of the seam could not be kept for this snapshot, if they could not.
    pub(super) fn obstacle(&self, function: &Rc<Function>, is_running: bool) -> Option<Reason> {
        if self.is_opaque {
            return Some(Reason::new(
                "it can reach an iterator or the memo of another function",
            ));
        }
        let tainted_until = self.last_stale_clearing();
        for member in self.members() {
            let Some(it) = member.recurrence.as_deref() else {
                continue;
            };
            let born = it.state.borrow().born;
            let problem = if born.is_some_and(|it| it <= self.changed) && it.is_stale(&member) {
                "has entries from before its data changed"
            } else if born.is_some_and(|born| Some(born) < tainted_until) {
                "may have entries that came from a stale cache"
            } else if let Some(doubt) = it.state.borrow().offering.numbers.doubt {
                doubt
            } else if member.hand_made().is_some() && !Rc::ptr_eq(&member, function) {
                "is hand-made, and is filled by another recursion"
            } else if is_running && it.cannot_be_overtaken() {
                "would keep traces of the calls made so far"
            } else {
                continue;
            };
            let message = format!("the cache of `{}` {problem}", member.name());
            return Some(Reason::at(message, member.written().span));
        }
        None
    }

    /// When a member that may have had stale entries was last cleared. Older entries of the others
    /// may rest on those, and are then stale in their turn.
    fn last_stale_clearing(&self) -> Option<Moment> {
        let lives = |member: Rc<Function>| {
            let (it, _) = member.cache()?;
            Some((it.state.borrow().first_born?, it.cleared.changed()))
        };
        let mut lives: Vec<(Moment, Moment)> = self.members().filter_map(lives).collect();
        lives.sort_unstable();
        lives.into_iter().fold(None, |last, (born, cleared)| {
            match born <= self.changed || Some(born) <= last {
                true => last.max(Some(cleared)),
                false => last,
            }
        })
    }
}
