//! `subproblem completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use subproblem::catalogue::{self, Problem};

use crate::failure::Failure;
use crate::{Cli, NAME};

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  source <(subproblem completions bash)
  source <(subproblem completions zsh)
  subproblem completions fish | source
  subproblem completions powershell | Out-String | Invoke-Expression";

impl Completions {
    pub fn execute(self) -> Result<(), Failure> {
        // The generator panics if it can't write, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut with_problems(), NAME, &mut script);
        let mut stdout = io::stdout().lock();
        stdout.write_all(&script)?;
        Ok(stdout.flush()?)
    }
}

/// The command, with the names of the classics. The real parser leaves those to the catalogue, which
/// knows other spellings too.
fn with_problems() -> clap::Command {
    let offer_problems = |argument: clap::Arg| match argument.get_id() == "problem" {
        true => argument.value_parser(PossibleValuesParser::new(
            catalogue::problems().iter().map(Problem::name),
        )),
        false => argument,
    };
    Cli::command().mut_subcommands(|command| command.mut_args(offer_problems))
}
