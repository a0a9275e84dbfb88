//! What the playground may ask, each as one call of the library.

use std::io::Cursor;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use subproblem::{Call, Error, Example, Explanation, Options, Outcome, Program};

use crate::printed::Printed;

/// What messages call the program.
const FILE: &str = "program.py";

#[derive(Deserialize)]
pub struct Request {
    job: Job,
    source: String,
    /// An expression, or nothing for a script.
    call: String,
    input: String,
    seconds: f64,
    megabytes: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Job {
    Run {},
    Explain { solutions: usize },
    Solutions { limit: usize },
    Best { limit: usize },
    Sample { limit: usize, seed: u64 },
    Count {},
    BottomUp { is_full: bool },
    Test {},
}

/// The job's result or its error, and what was printed in either case.
pub fn answer(request: &Request) -> Json {
    let printed = Printed::default();
    let mut reply = match work(request, &printed) {
        Ok(result) => json!({ "result": result }),
        Err(error) => json!({ "error": fault(&error) }),
    };
    reply["printed"] = printed.text().into();
    reply["isPrintedCut"] = printed.is_cut().into();
    reply
}

fn work(request: &Request, printed: &Printed) -> Result<Json, Error> {
    let program = Program::new(FILE, &request.source)?;
    let call = match request.call.trim() {
        "" => Call::script(),
        expression => Call::expression(expression),
    };
    let options = Options::new()
        .time_limit(Duration::from_secs_f64(request.seconds))
        .memory_limit(request.megabytes << 20)
        .stdin(Cursor::new(request.input.clone()))
        .stdout(printed.clone())
        .stderr(printed.clone());
    let run = |options| program.run(&call, &options).map(|outcome| ran(&outcome));
    match request.job {
        Job::Run {} => run(options),
        Job::Solutions { limit } => run(options.solutions(limit)),
        Job::Best { limit } => run(options.best(limit)),
        Job::Sample { limit, seed } => run(options.sample(limit, seed)),
        Job::Count {} => run(options.count_solutions()),
        Job::Explain { solutions } => Ok(explained(
            &program.explain(&call, &options.solutions(solutions))?,
        )),
        Job::BottomUp { is_full } => {
            let options = if is_full {
                options.full_table()
            } else {
                options
            };
            Ok(program.bottom_up(&call, &options)?.into())
        }
        Job::Test {} => Ok(program
            .test(&options)?
            .examples
            .iter()
            .map(tested)
            .collect()),
    }
}

fn ran(outcome: &Outcome) -> Json {
    let recurrences: Vec<_> = outcome.functions.iter().map(|it| &it.name).collect();
    json!({
        "repr": outcome.repr,
        "recurrences": recurrences,
        "solutions": outcome.solutions_text,
    })
}

fn explained(explanation: &Explanation) -> Json {
    let mut result = ran(explanation.outcome());
    result["isEmpty"] = explanation.is_empty().into();
    result["text"] = explanation.to_string().into();
    result["html"] = explanation.html().into();
    result["warnings"] = json!(explanation)["warnings"].take();
    result
}

fn tested(example: &Example) -> Json {
    json!({
        "line": example.line,
        "source": example.source,
        "expected": example.expected,
        "actual": example.actual,
        "error": example.error.as_ref().map(fault),
        "passed": example.passed,
    })
}

fn fault(error: &Error) -> Json {
    let place = error.location().map(|location| {
        json!({
            "isInCall": location.file != FILE,
            "line": location.line,
            "column": location.column,
            "text": location.text(),
        })
    });
    json!({
        "kind": format!("{:?}", error.kind()),
        "message": error.message(),
        "state": error.state(),
        "hint": error.hint(),
        "place": place,
    })
}
