//! A function that is run for what it does to a heap: the machine code of a loop.

use subproblem_limits::Limits;
use subproblem_planner::strips::strip_mine;
use subproblem_planner::{BackEnd, Tuning};
use subproblem_recurrence::{Heap, Number, Recurrence, Sequences};

use super::machine::Oracle;
use super::strips::StripCode;
use super::{BuildError, Memo, Stop};
use crate::backend::vector_bytes;

/// A heap may take one part in this many of the memory limit. The program's own data, of which it
/// is a copy, takes up to four times as much.
const HEAP_SHARE: usize = 4;

/// A compiled function with no parameters, and the heap that it works on.
pub struct Procedure {
    memo: Memo,
    /// The sequences that the code knows by handle.
    constants: Sequences,
}

impl Procedure {
    /// Compiles the first function of a recurrence.
    pub fn new(
        mut recurrence: Recurrence,
        mut tuning: Tuning,
        limits: &Limits,
    ) -> Result<Self, BuildError> {
        // The interpreter of kernels follows only the buffers of a table.
        if let BackEnd::Interpreter(_) = tuning.back_end {
            tuning.back_end = BackEnd::Portable;
        }
        let strips = strip_mine(&mut recurrence, vector_bytes(tuning.back_end));
        tuning.print("loop", &recurrence);
        let mut memo = Memo::new(&recurrence, limits)?;
        for strip in strips {
            let code = StripCode::new(strip, tuning);
            let code = code.map_err(|error| BuildError::Processor(error.to_string()))?;
            memo.machine.get_mut().strips.push(code);
        }
        Ok(Self {
            memo,
            constants: recurrence.sequences,
        })
    }

    /// What the next run will find, or the last one has left.
    pub fn memory(&mut self) -> (&mut Heap, &mut Sequences) {
        let machine = self.memo.machine.get_mut();
        (&mut machine.heap, &mut machine.sequences)
    }

    /// Empties the heap, and forgets the sequences that runs have made.
    pub fn clear(&mut self) {
        let machine = self.memo.machine.get_mut();
        machine.heap = Heap::new(machine.limits.memory() / HEAP_SHARE);
        machine.sequences.clone_from(&self.constants);
    }

    /// Runs the function, and gives its result with the number of rounds that its loops ran.
    pub fn run(&mut self, oracle: &mut Oracle<'_>) -> (Result<Number, Stop>, u64) {
        let before = self.memo.work();
        let result = self.memo.call_in_place(&[], oracle);
        let forgotten = self.memo.forget().map_err(Stop::Halt);
        (forgotten.and(result), self.memo.work() - before)
    }
}
