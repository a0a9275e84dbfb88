//! The clocks of `time`, with which scripts time themselves.

use std::sync::LazyLock;
use std::time::Duration;

use dashu_int::IBig;
use subproblem_limits::Instant;

use crate::{Interpreter, Module};

pub(super) static MODULE: Module = Module {
    name: "time",
    functions: table! {
        "time"(0..=0) => |vm, _| Ok(since_epoch(vm).as_secs_f64().into()),
        "time_ns"(0..=0) => |vm, _| Ok(IBig::from(since_epoch(vm).as_nanos()).into()),
        "perf_counter"(0..=0) => |vm, _| Ok(steady(vm).as_secs_f64().into()),
        "perf_counter_ns"(0..=0) => |vm, _| Ok(IBig::from(steady(vm).as_nanos()).into()),
        "monotonic"(0..=0) => |vm, _| Ok(steady(vm).as_secs_f64().into()),
        "monotonic_ns"(0..=0) => |vm, _| Ok(IBig::from(steady(vm).as_nanos()).into()),
    },
    constants: &[],
};

/// Reading a clock counts as input, so a call that does it is never skipped.
fn since_epoch(vm: &Interpreter) -> Duration {
    vm.world.borrow_mut();
    subproblem_limits::since_epoch()
}

fn steady(vm: &Interpreter) -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    vm.world.borrow_mut();
    START.elapsed()
}
