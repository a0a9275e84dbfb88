//! Internal to subproblem: the command as a library, for its binary and for the Python package.
//!
//! Only the command itself is public. This interface may change in any release.

mod allocator;
mod commands;
mod failure;
mod input;
mod instance;
mod knapsack;
mod options;
mod output;
mod pictures;
mod siblings;
mod solutions;
mod subject;
mod table;
mod watch;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

pub use allocator::Exiting;

const NAME: &str = "subproblem";

/// Write the recursion, get the dynamic program.
#[derive(Debug, Parser)]
#[command(name = NAME, version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command on the words after its name, and ends the process with its status.
pub fn main(words: impl Iterator<Item = OsString>) -> ! {
    allocator::prepare();
    let words = std::iter::once(NAME.into()).chain(words);
    let matches = Cli::command().get_matches_from(instance::join_negatives(words));
    if let Some((_, options)) = matches.subcommand()
        && let Ok(Some(&limit)) = options.try_get_one("time_limit")
    {
        input::limit_waiting(limit);
    }
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    std::process::exit(match cli.command.execute() {
        Ok(()) => failure::SUCCESS,
        Err(failure) => failure.report(),
    })
}
