//! `subproblem explain`.

use crate::failure::Failure;
use crate::options::{EngineOptions, JsonOption};
use crate::pictures::Pictures;
use crate::solutions::SolutionOptions;
use crate::subject::Subject;
use crate::{output, watch};

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    solutions: SolutionOptions,
    /// Print only the program, with loops over a table in place of the recursion
    #[arg(long, conflicts_with_all = ["solutions", "best", "count", "sample", "html", "dot"])]
    bottom_up: bool,
    /// With --bottom-up, keep the whole table and not just its last rows
    #[arg(long, requires = "bottom_up")]
    full_table: bool,
    #[command(flatten)]
    pictures: Pictures,
    #[command(flatten)]
    format: JsonOption,
    #[command(flatten)]
    engine: EngineOptions,
}

const EXAMPLES: &str = "\
Examples:
  subproblem explain paths.py 'paths(2, 3)' --solutions 3
  subproblem explain paths.py 'paths(2, 3)' --bottom-up > loops.py
  subproblem explain paths.py 'paths(4, 5)' --html paths.html
  subproblem explain coin-change coins=1,2,5 amount=11";

impl Explain {
    pub fn execute(self) -> Result<(), Failure> {
        let job = self.subject.load()?;
        let json = self.format.json;
        let options = self.solutions.apply(self.engine.options(), 1);
        if self.bottom_up {
            let options = if self.full_table {
                options.full_table()
            } else {
                options
            };
            let source = watch::run(options, true, |options| {
                job.program.bottom_up(&job.call, options)
            })?;
            return Ok(match json {
                true => output::json(&serde_json::json!({ "bottom_up": source })),
                false => output::line(source.trim_end()),
            }?);
        }
        self.pictures.check(json)?;
        let is_piped = self.pictures.take_stdout();
        let explanation = watch::run(options, json || is_piped, |options| {
            job.program.explain(&job.call, options)
        })?;
        if job.is_script && explanation.is_empty() {
            return Err(Failure::Usage(format!(
                "the script ran no recurrence, so give the call to explain, as in \
                 `subproblem explain {} 'FUNCTION(ARGUMENTS)'`",
                job.program.name()
            )));
        }
        self.pictures.write(&explanation)?;
        if is_piped {
            return Ok(());
        }
        if json {
            explanation
                .outcome()
                .solutions_note
                .iter()
                .for_each(output::note);
            return Ok(output::json(&explanation)?);
        }
        Ok(output::line(explanation)?)
    }
}
