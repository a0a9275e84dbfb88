//! Files of items: spreadsheets, and the layouts of published knapsack instances.

mod options;
mod published;

use std::fs;
use std::path::{Path, PathBuf};

use subproblem::catalogue::sheet::{self, Question, Remark, Sheet};
use subproblem::catalogue::{self, Answer, Arguments, Problem, Values};

use crate::failure::Failure;
use crate::{input, instance, output};
use options::SheetOptions;

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Files for knapsack and subset-sum")]
pub struct FileOptions {
    /// The layout of a text file [default: json or csv, whichever it is]
    #[arg(long = "format", value_name = "FORMAT", requires = "path")]
    layout: Option<Layout>,
    /// The encoding of a text file, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", requires = "path")]
    encoding: Option<String>,
    /// Write a spreadsheet's chosen rows, with all their columns, to a CSV file
    #[arg(long, value_name = "OUT.csv", requires = "path")]
    output: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Layout {
    /// An object of arguments
    Json,
    /// A spreadsheet with a header, and commas, semicolons or tabs
    Csv,
    /// `n capacity`, then n lines `profit weight`
    Plain,
    /// As plain, then a line of zeros and ones
    PlainWithSolution,
    /// `n`, `capacity`, then n lines `profit weight`
    Kplib,
    /// `n`, then n lines `id profit weight`, then `capacity`
    Jooken,
    /// Pisinger's files of many named instances
    PisingerCsv,
}

impl Layout {
    fn of(text: &str, problem: &Problem) -> Self {
        let mut before_equals = text.rsplit('=').skip(1);
        let items = problem.parameters()[0].name();
        let has_assignments = before_equals.any(|before| before.trim_end().ends_with(items));
        if text.trim_start().starts_with('{') || has_assignments {
            Self::Json
        } else {
            Self::Csv
        }
    }
}

/// One thing to solve.
pub struct Instance {
    /// Its name, if its file can hold many.
    pub name: Option<String>,
    pub arguments: Arguments,
    pub sheet: Option<Sheet>,
}

fn in_file(remark: &Remark, path: &Path) -> Failure {
    let line = remark
        .line()
        .map_or(String::new(), |line| format!(":{line}"));
    Failure::Usage(format!("{}{line}: {remark}", input::name_of(path)))
}

impl FileOptions {
    /// The instances to solve. `words` override what the file says.
    pub fn load(
        &self,
        problem: &'static Problem,
        words: &[String],
        path: Option<&Path>,
    ) -> Result<Vec<Instance>, Failure> {
        let Some((path, question)) = path.zip(Question::of(problem.name())) else {
            if *self != Self::default() {
                let message =
                    "only knapsack and subset-sum take --format and the options for spreadsheets";
                return Err(Failure::Usage(message.into()));
            }
            let arguments = instance::load(problem, words, path)?;
            return Ok(vec![Instance {
                name: None,
                arguments,
                sheet: None,
            }]);
        };
        let refuse = |remark: Remark| in_file(&remark, path);
        let bytes = input::read_file(path)?;
        if sheet::is_workbook(&bytes) {
            return self.load_sheet(problem, question, words, path, &bytes);
        }
        let text = sheet::decode(&bytes, self.encoding.as_deref()).map_err(refuse)?;
        let layout = self.layout.unwrap_or_else(|| Layout::of(&text, problem));
        let found: Vec<(Option<String>, Values)> = match layout {
            Layout::Csv => {
                let outcome = self.load_sheet(problem, question, words, path, &bytes);
                let may_be_published = outcome.is_err() && question == Question::Knapsack;
                return match may_be_published
                    .then(|| published::recognise(&text))
                    .flatten()
                {
                    Some(name) => Err(refuse(Remark::new(format!(
                        "this has no header, but is laid out as published instances are; \
                         read it with --format {name}"
                    )))),
                    None => outcome,
                };
            }
            _ if self.sheet != SheetOptions::default() || self.output.is_some() => {
                return Err(refuse(Remark::new(
                    "this is not read as a spreadsheet, so it takes no options for one",
                )));
            }
            Layout::Json => vec![(None, instance::saved(path, &text)?)],
            _ if question != Question::Knapsack => {
                return Err(Failure::Usage(
                    "only knapsack reads the published formats".into(),
                ));
            }
            Layout::Plain | Layout::PlainWithSolution => published::plain(&text).map_err(refuse)?,
            Layout::Kplib => published::kplib(&text).map_err(refuse)?,
            Layout::Jooken => published::jooken(&text).map_err(refuse)?,
            Layout::PisingerCsv => published::pisinger(&text).map_err(refuse)?,
        };
        let typed = instance::typed(words)?;
        let instance = |(name, values)| {
            let arguments = problem.arguments(values)?.with(typed.clone())?;
            Ok(Instance {
                name,
                arguments,
                sheet: None,
            })
        };
        found.into_iter().map(instance).collect()
    }

    fn load_sheet(
        &self,
        problem: &'static Problem,
        question: Question,
        words: &[String],
        path: &Path,
        bytes: &[u8],
    ) -> Result<Vec<Instance>, Failure> {
        if let Some(output) = &self.output {
            sheet::check_output(output, path).map_err(|remark| in_file(&remark, output))?;
        }
        let mut options = self.sheet.options();
        options.encoding.clone_from(&self.encoding);
        let mut sheet =
            Sheet::read(bytes, question, &options).map_err(|remark| in_file(&remark, path))?;
        let typed = catalogue::parse_keeping(&words.join(" "), question.limit())?;
        let arguments = problem.arguments_from(&mut sheet, typed)?;
        for note in sheet.notes() {
            output::note(format_args!("note: {}: {note}", input::name_of(path)));
        }
        Ok(vec![Instance {
            name: None,
            arguments,
            sheet: Some(sheet),
        }])
    }

    /// Writes the chosen rows, if that was asked for.
    pub fn write_picks(&self, sheet: Option<&Sheet>, answer: &Answer) -> Result<(), Failure> {
        let Some((path, sheet)) = self.output.as_ref().zip(sheet) else {
            return Ok(());
        };
        fs::write(path, sheet.picks(&answer.solution))
            .map_err(|error| Failure::Usage(format!("cannot write {}: {error}", path.display())))
    }
}
