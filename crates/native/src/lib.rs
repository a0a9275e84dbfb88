//! Internal to subproblem: machine code, tables and stacks.

mod address_space;
mod backend;
mod host;
mod memo;
mod runner;
mod shortcut;
mod table;

pub use memo::{BuildError, Memo, Oracle, Procedure, State, Stop, release_stack};
pub use runner::{Hindrance, Outcome, Policy, Report, Runner, Strategy};
pub use subproblem_planner::rewrite::Shortcut;
pub use subproblem_planner::{BackEnd, Guard, Slicing, Tuning};
