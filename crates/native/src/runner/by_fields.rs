//! Serves a recurrence whose result is a tuple from a table of its [`Fields`].

use smallvec::SmallVec;
use subproblem_limits::{Halt, Limits};
use subproblem_planner::{Decline, Fields};
use subproblem_recurrence::{Number, Recurrence};

use super::bottom_up::BottomUp;
use super::{Outcome, Policy, TopDown};

pub struct ByFields {
    /// Its states end in the number of a field. Top-down still takes whole tuples.
    pub table: BottomUp,
    pub fields: Fields,
}

impl ByFields {
    /// Gives `None`, and leaves the recurrence as it is, unless its result is such a tuple.
    pub fn new(
        recurrence: &mut Recurrence,
        policy: Policy,
        limits: &Limits,
    ) -> Option<Result<Self, Decline>> {
        let (function, fields) = Fields::split(recurrence)?;
        recurrence.functions = vec![function];
        // A tuple of words has no room for a larger int.
        let policy = Policy {
            keeps_to_words: true,
            ..policy
        };
        Some(BottomUp::new(recurrence, policy, limits).map(|mut table| {
            table.shortcuts.names.has_fields = true;
            Self { table, fields }
        }))
    }

    pub fn call(&mut self, arguments: &[Number], top_down: &mut TopDown) -> Result<Outcome, Halt> {
        let mut words = SmallVec::<[Number; 4]>::new();
        for field in 0..self.fields.count() {
            let answers = top_down.answers;
            match self
                .table
                .call_in_plane(arguments, field as i64, top_down)?
            {
                Outcome::Number(cell) if top_down.answers == answers => {
                    words.push(self.fields.read(field, cell));
                }
                Outcome::Big(_) => return Ok(Outcome::Fault),
                whole => return Ok(whole),
            }
        }
        let tuple = top_down.memo.sequences().pack(&words);
        Ok(Outcome::Number(Number::Int(tuple)))
    }
}
