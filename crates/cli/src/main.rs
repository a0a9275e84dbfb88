//! The subproblem command: write the recursion, get the dynamic program.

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
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Write the recursion, get the dynamic program.
#[derive(Debug, Parser)]
#[command(name = "subproblem", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    allocator::prepare();
    let matches = Cli::command().get_matches_from(instance::join_negatives(std::env::args_os()));
    if let Some((_, options)) = matches.subcommand()
        && let Ok(Some(&limit)) = options.try_get_one("time_limit")
    {
        input::limit_waiting(limit);
    }
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match cli.command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
