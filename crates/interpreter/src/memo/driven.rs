//! Calls into a recurrence from a compiled loop.
//!
//! While such a loop runs, the program's variables and containers are as they were at its start.
//! So no body may be interpreted and no code compiled: a call gets an entry that the cache holds,
//! or the answer of code whose data has not been touched, or else none.

use std::rc::Rc;

use super::Kind;
use crate::{Args, Function, Interpreter, Result, Value};

impl Interpreter {
    /// Whether the body of a recurrence is being interpreted.
    pub(crate) fn is_in_recurrence(&self) -> bool {
        !self.recurrences.roots.is_empty() || self.recurrences.replaying
    }

    /// Whether the calls of a function can be answered in any order, and any number of times.
    pub(crate) fn can_drive(&self, function: &Function) -> bool {
        !self.is_in_recurrence()
            && function.recurrence.as_deref().is_some_and(|recurrence| {
                !recurrence.is_bounded() && !matches!(recurrence.kind, Kind::HandMade(_))
            })
    }

    /// The result of a call, if it can be had with no effect but on caches.
    pub(crate) fn drive(
        &mut self,
        function: &Rc<Function>,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let Some(recurrence) = function
            .recurrence
            .as_deref()
            .filter(|_| self.can_drive(function))
        else {
            return Ok(None);
        };
        let args = Args::new(arguments);
        let bound = (!function.takes_as_given(args)).then(|| function.bind(args));
        let Ok(bound) = bound.transpose() else {
            return Ok(None);
        };
        let tally = self.recurrences.tallies.position(function);
        {
            // The loop does not ask twice for one call.
            let mut state = recurrence.state.borrow_mut();
            (state.tally, state.counts_lost) = (tally, true);
        }
        self.note_numbers(function, recurrence, args)?;
        if recurrence.state.borrow().offering.numbers.are_mixed() {
            return Ok(None);
        }
        if let Kind::Cache(cache) = &recurrence.kind {
            match cache.held(recurrence, args) {
                Ok(None) => {}
                held => return Ok(held.ok().flatten()),
            }
        }
        self.call_standing_code(
            function,
            recurrence,
            args,
            bound.as_deref().unwrap_or(arguments),
        )
    }
}
