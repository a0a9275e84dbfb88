//! Explanations, solutions and bottom-up programs.

use std::{fmt, io};

use serde::{Serialize, Serializer};
use subproblem_explain::{self as explain, Depth, Listing, Study, Wanted, model};
use subproblem_interpreter as vm;

use crate::session::Session;
use crate::streams::{Recording, Shared};
use crate::value::convert;
use crate::{Call, Error, ErrorKind, Options, Outcome, Program, Strategy, Value, worker};

/// A table may have this many cells for each state that the recursion reaches.
const CELLS_PER_STATE: u64 = 8;

/// What a tutor would say about one call. It displays as `subproblem explain` prints it, and
/// serialises as `subproblem explain --json` does.
///
/// ```
/// use subproblem::{Call, Options, Program};
///
/// let source = "
/// def paths(m, n):
///     if m == 1 or n == 1:
///         return 1
///     return paths(m - 1, n) + paths(m, n - 1)
/// ";
/// let program = Program::new("paths.py", source)?;
/// let options = Options::new().solutions(9);
/// let explanation = program.explain(&Call::expression("paths(2, 3)"), &options)?;
/// assert_eq!(explanation.outcome().solutions.len(), 3);
/// assert!(explanation.to_string().contains("O(m·n)"));
/// # Ok::<(), subproblem::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explanation {
    outcome: Outcome,
    model: model::Explanation,
}

/// One state of a solution.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The recurrence's name.
    pub function: String,
    /// Its arguments, without `self` or a hand-made memo.
    pub args: Vec<Value>,
    /// Its value or, in a solution that is not optimal, what that is worth from here on.
    pub value: Value,
    /// What was chosen, in the program's names: each loop variable with its value, or `option` with
    /// the option's name or source text. It is empty for a base case.
    #[serde(serialize_with = "as_object")]
    pub choice: Vec<(String, Value)>,
    /// The source line of the choice that is made there.
    #[serde(skip)]
    pub line: usize,
}

fn as_object<S: Serializer>(pairs: &[(String, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

impl Explanation {
    /// Whether the run had no recurrence to explain.
    pub fn is_empty(&self) -> bool {
        self.model.functions.is_empty()
    }

    /// The value, the strategies and the solutions.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// An interactive page, as one HTML file that needs no server and no network.
    pub fn html(&self) -> String {
        explain::page::html(&self.model)
    }

    /// The dependency graph, for Graphviz. An edge from A to B means that A is solved before B.
    pub fn dot(&self) -> String {
        explain::dot::dot(&self.model)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&explain::text::explanation(&self.model))?;
        for report in (self.outcome.functions.iter()).filter(|report| !report.shortcuts.is_empty())
        {
            write!(
                formatter,
                "\n\nShortcuts in {}, where n stands for each size",
                report.name
            )?;
            for shortcut in &report.shortcuts {
                write!(formatter, "\n  {shortcut}")?;
            }
        }
        match self.outcome.solutions_text.as_str() {
            text if text.is_empty() || self.model.functions.is_empty() => Ok(()),
            text => write!(formatter, "\n\n{text}"),
        }
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document<'a> {
            value: &'a Value,
            seconds: f64,
            functions: Vec<serde_json::Value>,
            solutions: &'a [Vec<Step>],
            #[serde(skip_serializing_if = "Option::is_none")]
            solution_values: &'a Option<Vec<Value>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            solution_count: &'a Option<Value>,
            warnings: &'a [model::Warning],
        }
        let document = Document {
            value: &self.outcome.value,
            seconds: self.outcome.seconds,
            functions: with_shortcuts(explain::json::functions(&self.model), &self.outcome),
            solutions: &self.outcome.solutions,
            solution_values: &self.outcome.solution_values,
            solution_count: &self.outcome.solution_count,
            warnings: &self.model.warnings,
        };
        document.serialize(serializer)
    }
}

impl Program {
    /// Runs the call, and explains its recurrences. [`Options::solutions`] says how many solutions
    /// to include.
    ///
    /// # Errors
    ///
    /// As for [`Program::run`].
    pub fn explain(&self, call: &Call, options: &Options) -> Result<Explanation, Error> {
        let (job, options) = Job::new(self, call, options.clone());
        worker::run(&options, move |session| {
            let (study, mut outcome) = job.watch(session, Depth::Drivers)?;
            let reached = |report: &crate::Report| match report.strategy {
                Strategy::Table => report.states / CELLS_PER_STATE,
                _ => report.states,
            };
            let is_large = outcome.functions.iter().map(reached).sum::<u64>() > study.capacity();
            let depth = study.depth_for(
                &session.vm,
                outcome.functions.iter().map(|f| f.states).sum(),
            );
            let mut closer = match is_large {
                true => None,
                false => job.watch_again(session, &outcome, depth)?,
            };
            let (session, study, is_large) = match &mut closer {
                Some((session, study)) => (session, &*study, false),
                None => (session, &study, true),
            };
            let (mut model, solutions) = session.attempt(|vm| study.explain(vm, is_large))?;
            model.call = job.title();
            copy_strategies(&outcome, &mut model.functions);
            job.add_solutions(session, &mut outcome, solutions)?;
            Ok(Explanation { outcome, model })
        })
    }

    /// The program with `for` loops over a table in place of each recurrence that the call uses.
    ///
    /// It holds for other arguments too, and asserts what it needs of them.
    ///
    /// # Errors
    ///
    /// As for [`Program::run`], and [`ErrorKind::Unsupported`], with the reason, if no such
    /// program can be derived.
    pub fn bottom_up(&self, call: &Call, options: &Options) -> Result<String, Error> {
        let is_full = options.full_table;
        let quiet = Options {
            stdin: options.stdin.clone(),
            ..options.silenced()
        };
        let (job, options) = Job::new(self, call, quiet);
        let refusal = |reason: &str| {
            Error::new(
                ErrorKind::Unsupported,
                format!("no bottom-up program: {reason}"),
            )
        };
        worker::run(&options, move |session| {
            let (study, outcome) = job.watch(session, Depth::Drivers)?;
            let states = |name: &str| {
                outcome
                    .functions
                    .iter()
                    .find(|f| f.name == name)
                    .map(|f| f.states)
            };
            let derived = study.bottom_up(&session.vm, is_full, states);
            let mut fault = String::new();
            for source in derived.programs.map_err(|reason| refusal(&reason))? {
                let tried = Program::new("bottom-up", &source).and_then(|program| {
                    match derived.is_checkable {
                        true => job.repeat(&program, session, &outcome),
                        false => Ok(true),
                    }
                });
                fault = match tried {
                    Ok(true) => return Ok(source),
                    Ok(false) => "give another answer".to_owned(),
                    Err(error) if is_halt(&error) => return Err(error),
                    Err(error) => format!("fail with {}", error.message()),
                };
            }
            Err(refusal(&format!(
                "the loops that were derived {fault} when they are tried on this call"
            )))
        })
    }

    /// [`Program::run`], when solutions or tables are wanted.
    pub(crate) fn run_with_solutions(
        &self,
        call: &Call,
        options: &Options,
    ) -> Result<Outcome, Error> {
        let wants_tables = options.tables;
        let (job, options) = Job::new(self, call, options.clone());
        worker::run(&options, move |session| {
            let (study, mut outcome) = job.watch(session, Depth::Drivers)?;
            let trace = |session: &mut Session, study: &Study| {
                session.attempt_guided(|vm, mut guide| {
                    let is_wanted = job.wanted.limit > 0 || job.wanted.count;
                    let solutions = is_wanted.then(|| study.solutions(vm, guide.as_deref_mut()));
                    let tables = match wants_tables {
                        true => study.tables(vm, guide)?,
                        false => Some(Vec::new()),
                    };
                    Ok((solutions.transpose()?.unwrap_or_default(), tables))
                })
            };
            let mut traced = None;
            let depth = study.depth_for(&session.vm, 0);
            if study.is_repeatable() && depth != Depth::Cells {
                traced = Some(trace(session, &study)?);
            }
            if (traced.as_ref())
                .is_none_or(|(solutions, tables)| solutions.is_stale || tables.is_none())
                && let Some((mut closer, study)) = job.watch_again(session, &outcome, depth)?
            {
                traced = Some(trace(&mut closer, &study)?);
            }
            let untraceable = || (explain::Solutions::untraceable(job.wanted), None);
            let (solutions, tables) = traced.unwrap_or_else(untraceable);
            if wants_tables && tables.is_none() {
                let reason = "no table: a state could not be traced to the value that it had, as when \
                              a large run has effects or changes its data";
                return Err(Error::new(ErrorKind::Unsupported, reason));
            }
            for table in tables.into_iter().flatten() {
                (outcome.tables).push(session.attempt(|vm| crate::Table::export(vm, table))?);
            }
            job.add_solutions(session, &mut outcome, solutions)?;
            Ok(outcome)
        })
    }
}

struct Job {
    program: Program,
    call: Call,
    wanted: Wanted,
    /// What the first run has read from standard input.
    input: Shared<Vec<u8>>,
}

impl Job {
    /// The job, and the options for its first run.
    fn new(program: &Program, call: &Call, mut options: Options) -> (Self, Options) {
        let job = Self {
            program: program.clone(),
            call: call.clone(),
            wanted: options.solutions,
            input: Shared::new(Box::default()),
        };
        // A traced state must have the very value that compiled code gave it.
        options = options.close_floats(false);
        if let Some(reader) = options.stdin.take() {
            let copy = job.input.clone();
            options = options.stdin(Recording { reader, copy });
        }
        (job, options)
    }

    fn watch(&self, session: &mut Session, depth: Depth) -> Result<(Study, Outcome), Error> {
        let is_script = self.call.expression.is_none();
        let mut study = Study::begin(&mut session.vm, depth, is_script, self.wanted, to_json);
        let value = session
            .execute(&self.program, &self.call)
            .map_err(|error| {
                match study
                    .missing_return()
                    .filter(|_| error.message().contains("NoneType"))
                {
                    Some((span, message)) => {
                        let line = session.vm.sources().locate(span).line;
                        error.with_hint(format!("line {line}: {message}"))
                    }
                    None => error,
                }
            })?;
        session.attempt(|vm| study.finish(vm, &value))?;
        Ok((study, session.outcome(&value)?))
    }

    /// A fresh interpreter with the input that the first one read.
    fn another(&self, first: &Session) -> Session {
        let mut session = first.another();
        session
            .vm
            .set_stdin(Box::new(io::Cursor::new(self.input.bytes())));
        session
    }

    /// Runs the call again in the interpreter alone, watching every state. Gives nothing if the
    /// run is too large for that, or turns out differently.
    fn watch_again(
        &self,
        first: &Session,
        expected: &Outcome,
        depth: Depth,
    ) -> Result<Option<(Session, Study)>, Error> {
        let mut session = self.another(first);
        match self.watch(&mut session, depth) {
            Ok((study, outcome)) => Ok((outcome.repr == expected.repr).then_some((session, study))),
            Err(error) if is_halt(&error) && first.vm.poll().is_err() => Err(error),
            Err(error) if depth == Depth::Cells => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Whether another program gives the same answer to the call.
    fn repeat(
        &self,
        program: &Program,
        first: &Session,
        expected: &Outcome,
    ) -> Result<bool, Error> {
        let mut session = self.another(first);
        let value = session.execute(program, &self.call)?;
        let outcome = session.outcome(&value)?;
        Ok(outcome.repr == expected.repr && outcome.printed == expected.printed)
    }

    fn add_solutions(
        &self,
        session: &mut Session,
        outcome: &mut Outcome,
        solutions: explain::Solutions,
    ) -> Result<(), Error> {
        if let Some(objection) = solutions.objection {
            return Err(Error::new(ErrorKind::Unsupported, objection));
        }
        session.attempt(|vm| {
            for way in &solutions.ways {
                let steps = way.iter().map(|choice| export_step(vm, choice));
                outcome.solutions.push(steps.collect::<vm::Result<_>>()?);
            }
            if self.wanted.listing == Listing::Best {
                outcome.solution_values = Some(export_all(vm, &solutions.values)?);
            }
            if let Some(count) = solutions.count {
                let count = vm::Value::from(dashu_int::IBig::from(count));
                outcome.solution_count = Some(convert::export(vm, &count)?);
            }
            Ok(())
        })?;
        outcome.solutions_text = solutions.text;
        outcome.solutions_note = solutions.note;
        Ok(())
    }

    /// The call as Python, or nothing for a script.
    fn title(&self) -> String {
        let callee = self.call.expression.as_deref().unwrap_or_default();
        let Some(arguments) = &self.call.arguments else {
            return callee.to_owned();
        };
        let Ok((positional, keywords)) = convert::import_arguments(arguments) else {
            return callee.to_owned();
        };
        let mut vm = vm::Interpreter::new(subproblem_limits::Limits::new(usize::MAX, 1));
        let mut repr = |value| explain::text::shortened(&vm.repr(value).unwrap_or_default(), 60);
        let mut shown: Vec<String> = positional.iter().map(&mut repr).collect();
        shown.extend(
            keywords
                .iter()
                .map(|(name, value)| format!("{name}={}", repr(value))),
        );
        format!("{callee}({})", shown.join(", "))
    }
}

fn is_halt(error: &Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::TimeLimit | ErrorKind::MemoryLimit | ErrorKind::Cancelled
    )
}

fn to_json(vm: &mut vm::Interpreter, value: &vm::Value) -> vm::Result<serde_json::Value> {
    Ok(serde_json::to_value(convert::export(vm, value)?).unwrap_or_default())
}

fn with_shortcuts(
    mut functions: Vec<serde_json::Value>,
    outcome: &Outcome,
) -> Vec<serde_json::Value> {
    for function in &mut functions {
        let reports = outcome
            .functions
            .iter()
            .filter(|report| function["name"] == report.name);
        let shortcuts: Vec<_> = reports.flat_map(|report| &report.shortcuts).collect();
        function["shortcuts"] = serde_json::json!(shortcuts);
    }
    functions
}

fn copy_strategies(outcome: &Outcome, functions: &mut [model::FunctionSummary]) {
    let mut reports: Vec<_> = outcome.functions.iter().collect();
    for function in functions {
        let at = reports
            .iter()
            .position(|report| report.name == function.name);
        let report = at.map(|at| reports.remove(at));
        function.strategy = report
            .map_or(Strategy::Interpret, |report| report.strategy)
            .to_string();
        // Top-down strategies solve only states that are reached, so theirs is a better bound.
        let top_down = report
            .filter(|report| report.strategy <= Strategy::Memo && function.recalled_states == 0);
        if let (Some(report), None) = (top_down, &function.calls_without_memo) {
            function.states = function.states.max(report.states);
        }
        function.reason = report.and_then(|report| report.reason.clone());
    }
}

fn export_all(vm: &mut vm::Interpreter, values: &[vm::Value]) -> vm::Result<Vec<Value>> {
    values
        .iter()
        .map(|value| convert::export(vm, value))
        .collect()
}

fn export_step(vm: &mut vm::Interpreter, step: &explain::Choice) -> vm::Result<Step> {
    let export = |(name, value): &(subproblem_syntax::Name, _)| {
        Ok((name.to_string(), convert::export(vm, value)?))
    };
    Ok(Step {
        choice: step.chosen.iter().map(export).collect::<vm::Result<_>>()?,
        function: step.function.to_string(),
        args: export_all(vm, &step.arguments)?,
        value: convert::export(vm, &step.value)?,
        line: step.line as usize,
    })
}
