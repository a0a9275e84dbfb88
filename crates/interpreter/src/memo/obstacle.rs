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

    pub(super) fn reaches_bounded_cache(&self) -> bool {
        let mut members = self.members();
        members.any(|member| member.cache().is_some_and(|(cache, _)| cache.is_bounded()))
    }
}
