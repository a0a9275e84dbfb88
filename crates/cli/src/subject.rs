//! What `run` and `explain` work on.

use std::path::Path;

use subproblem::catalogue::Problem;
use subproblem::{Call, Program};

use crate::failure::Failure;
use crate::input::{self, Assignment};
use crate::instance;
use crate::options::InputOption;
use crate::siblings::Siblings;

#[derive(Debug, clap::Args)]
pub struct Subject {
    /// A Python file, or the name of a classic problem
    #[arg(value_name = "FILE|PROBLEM", value_hint = clap::ValueHint::FilePath)]
    name: String,
    /// A Python expression such as 'fib(90)', or a function's name and then its arguments
    #[arg(value_name = "CALL|NAME=VALUE")]
    words: Vec<String>,
    #[command(flatten)]
    input: InputOption,
}

/// A program, and what to ask of it.
pub struct Job {
    pub program: Program,
    pub call: Call,
    /// Whether there is no CALL, so that the program runs as `__main__`.
    pub is_script: bool,
}

impl Subject {
    pub fn load(&self) -> Result<Job, Failure> {
        if let Some(problem) = self.problem()? {
            return self.load_problem(problem);
        }
        let path = Path::new(&self.name);
        if path == "-" && self.input.path.as_deref() == Some(path) {
            return Err(Failure::Usage(
                "FILE and --input can't both be standard input".into(),
            ));
        }
        Ok(Job {
            program: read_program(path)?,
            call: self.call()?,
            is_script: self.words.is_empty(),
        })
    }

    /// The classic problem that is named, unless a file has that name.
    fn problem(&self) -> Result<Option<&'static Problem>, Failure> {
        let path = Path::new(&self.name);
        let looks_like_file = path == "-" || self.name.contains(['.', '/', '\\']);
        if looks_like_file || path.is_file() {
            return Ok(None);
        }
        match instance::problem(&self.name) {
            Ok(problem) => Ok(Some(problem)),
            Err(_) if path.exists() => Ok(None),
            Err(error) => Err(Failure::Usage(format!("no such file, and {error}"))),
        }
    }

    fn load_problem(&self, problem: &'static Problem) -> Result<Job, Failure> {
        let arguments = instance::load(problem, &self.words, self.input.path.as_deref())?;
        Ok(Job {
            program: Program::new(problem.name(), problem.recurrence())?,
            call: arguments.call()?,
            is_script: false,
        })
    }

    fn call(&self) -> Result<Call, Failure> {
        let has_input = self.input.path.is_some();
        match self.words.as_slice() {
            [] if !has_input => Ok(Call::script()),
            [first, ..] if first.parse::<Assignment>().is_ok() => Err(self.missing_function()),
            [] => Err(self.missing_function()),
            [expression] if !has_input => Ok(Call::expression(expression)),
            [callable, words @ ..] => {
                let assignments = words
                    .iter()
                    .map(|word| word.parse())
                    .collect::<Result<Vec<_>, _>>()?;
                let arguments = input::arguments(self.input.path.as_deref(), &assignments)?;
                let add =
                    |call: Call, (name, value): (String, _)| call.keyword_from_json(name, value);
                Ok(arguments.into_iter().fold(Call::function(callable), add))
            }
        }
    }

    fn missing_function(&self) -> Failure {
        Failure::Usage(format!(
            "name the function that takes the arguments, as in `{} solve ...`",
            self.name
        ))
    }
}

pub fn read_program(path: &Path) -> Result<Program, Failure> {
    let program = Program::new(&input::name_of(path), &input::read_text(path)?)?;
    Ok(match Siblings::of(path) {
        Some(siblings) => program.importing(move |module| siblings.find(module)),
        None => program,
    })
}
