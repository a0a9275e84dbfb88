//! `subproblem run`.

use subproblem::{Report, Strategy, Value};

use crate::failure::Failure;
use crate::options::{EngineOptions, JsonOption};
use crate::solutions::SolutionOptions;
use crate::subject::Subject;
use crate::table::TableOption;
use crate::{output, watch};

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    solutions: SolutionOptions,
    #[command(flatten)]
    table: TableOption,
    #[command(flatten)]
    format: JsonOption,
    #[command(flatten)]
    engine: EngineOptions,
}

const EXAMPLES: &str = "\
Examples:
  subproblem run paths.py 'paths(18, 18)'
  subproblem run paths.py paths rows=18 cols=18
  subproblem run robber.py 'Solution().rob' --input houses.json
  subproblem run contest.py < input.txt";

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let job = self.subject.load()?;
        let json = self.format.json;
        let options = self.solutions.apply(self.engine.options(), 0);
        let options = self.table.apply(options, json)?;
        let is_taken = json || self.table.takes_stdout();
        let outcome = watch::run(options, is_taken, |options| {
            job.program.run(&job.call, options)
        })?;
        self.table.write(&outcome)?;
        if self.table.takes_stdout() {
            return Ok(());
        }
        if json {
            outcome.solutions_note.iter().for_each(output::note);
            return Ok(output::json(&outcome)?);
        }
        if !job.is_script {
            output::line(&outcome.repr)?;
        }
        if matches!(&outcome.value, Value::Other(repr) if is_function(repr)) {
            output::note(
                "note: to call it, add arguments in brackets, as NAME=VALUE or with --input",
            );
        }
        if !outcome.solutions_text.is_empty() {
            output::line(format_args!("\n{}", outcome.solutions_text))?;
        }
        note_lower_strategies(&outcome.functions, self.engine.strategy.highest());
        Ok(())
    }
}

fn is_function(repr: &str) -> bool {
    ["<function ", "<bound method ", "<functools."]
        .iter()
        .any(|start| repr.starts_with(start))
}

/// Unless a strategy was asked for, only a long run without a table is worth a note.
fn note_lower_strategies(functions: &[Report], asked: Option<Strategy>) {
    for function in functions {
        let wanted = asked.or(function.missed_table.then_some(Strategy::Table));
        let Some(wanted) = wanted.filter(|&wanted| function.strategy < wanted) else {
            continue;
        };
        let Report {
            name,
            strategy,
            reason,
            ..
        } = function;
        let why = reason
            .as_ref()
            .map_or(String::new(), |reason| format!(": {reason}"));
        output::note(format_args!(
            "note: `{name}` ran as {strategy}, not {wanted}{why}"
        ));
    }
}
