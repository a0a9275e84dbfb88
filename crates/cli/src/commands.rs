//! The commands, one a file.

mod completions;
mod explain;
mod list;
mod run;
mod show;
mod solve;
mod test;

use crate::failure::Failure;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Run a Python file, and print the value of a call
    Run(run::Run),
    /// Explain a recurrence: its equation, its overlap, its cost and its bottom-up form
    Explain(explain::Explain),
    /// Run the doctest examples in Python files
    Test(test::Test),
    /// Solve a classic problem with its tuned solver
    Solve(solve::Solve),
    /// List the classic problems by pattern
    List(list::List),
    /// Print a classic problem's recurrence, ready to save and edit
    Show(show::Show),
    /// Print a script with which a shell completes this command
    Completions(completions::Completions),
}

impl Command {
    pub fn execute(self) -> Result<(), Failure> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Explain(command) => command.execute(),
            Self::Test(command) => command.execute(),
            Self::Solve(command) => command.execute(),
            Self::List(command) => command.execute(),
            Self::Show(command) => command.execute(),
            Self::Completions(command) => command.execute(),
        }
    }
}
