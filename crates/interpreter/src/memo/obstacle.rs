//! What the caches that a recurrence reaches may hold, that compiled code would not agree with.

use std::rc::Rc;

use super::snapshot::Snapshot;
use crate::{CacheDoubt, Cause, Function, Reason};

impl Snapshot {
    /// Why the promises of the seam could not be kept for this snapshot, if they could not.
    pub(super) fn obstacle(&self, function: &Rc<Function>, is_running: bool) -> Option<Reason> {
        if self.is_opaque {
            return Some(Cause::Unwatchable.at(function.written().span));
        }
        self.members().find_map(|member| {
            let cache = member.recurrence.as_deref()?;
            let born = cache.state.borrow().born;
            let doubt = if born.is_some_and(|born| born <= self.changed) && cache.is_stale(&member)
            {
                CacheDoubt::Stale
            } else if let Some(doubt) = member.key_doubt() {
                doubt
            } else if member.hand_made().is_some() && !Rc::ptr_eq(&member, function) {
                CacheDoubt::FilledByAnother
            } else if is_running && cache.cannot_be_overtaken() {
                CacheDoubt::KeepsTraces
            } else {
                return None;
            };
            Some(Cause::Cache(member.name().into(), doubt).at(member.written().span))
        })
    }

    /// Whether the entries that some calls leave depend on their order. They do under a bound, and
    /// where the first of two equal keys of unlike types decides what another cache is passed.
    pub(super) fn is_ordered(&self) -> bool {
        let members: Vec<_> = self.members().collect();
        let caches = members.iter().filter_map(|it| it.recurrence.as_deref());
        let mut caches = caches.filter(|cache| cache.is_visible());
        let is_shared = caches.clone().nth(1).is_some();
        caches.any(|cache| {
            cache.is_bounded() || is_shared && cache.state.borrow().offering.numbers.are_mixed()
        })
    }
}
