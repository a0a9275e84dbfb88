//! The `subproblem` command, run as a user runs it.

mod classics;
mod completions;
mod doctests;
mod explain;
mod files;
mod imports;
mod knapsack;
mod learners;
mod limits;
mod loop_programs;
mod machine_code;
mod manual;
mod pictures;
mod run;
mod sheets;
mod shell;
mod solutions;
mod subset;
