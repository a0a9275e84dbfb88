//! What stands for `worker` in WebAssembly, which has one thread: a job runs where it is asked for.

use subproblem_limits::{Limits, host};

use crate::session::Session;
use crate::{Error, Options};

/// Enough to parse the most deeply nested source.
pub(crate) const STACK_BYTES: usize = 2 << 20;

pub(crate) fn limits(options: &Options) -> Result<Limits, Error> {
    Ok(Limits::new(options.memory_limit, 1))
}

pub(crate) fn run<T>(
    options: &Options,
    job: impl FnOnce(&mut Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let time_left = (options.time_limit).map(|limit| limit.saturating_sub(options.time_spent));
    host::set_time_limit(time_left);
    let mut session = Session::new(limits(options)?, options.clone());
    let result = subproblem_interpreter::deep(|| job(&mut session));
    // The host throws the whole instance away, which is quicker than freeing the memos.
    std::mem::forget(session);
    result
}
