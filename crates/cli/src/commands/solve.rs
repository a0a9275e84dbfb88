//! `subproblem solve`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use subproblem::catalogue::{self, Answer, Arguments, Budget};

use crate::failure::Failure;
use crate::options::{InputOption, JsonOption, LimitOptions};
use crate::{instance, knapsack, output, watch};

const TICK: Duration = Duration::from_millis(100);

/// How many ticks a solver has, once it should stop, to hand over the best that it has found.
const TICKS_OF_GRACE: u32 = 10;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    /// A problem that `subproblem list` names
    problem: String,
    /// Its arguments [default: a built-in example]
    #[arg(value_name = "NAME=VALUE")]
    words: Vec<String>,
    /// For subset-sum: list up to K matches [default: 1]
    #[arg(long, value_name = "K")]
    solutions: Option<u64>,
    #[command(flatten)]
    input: InputOption,
    #[command(flatten)]
    format: JsonOption,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    files: knapsack::FileOptions,
}

const EXAMPLES: &str = "\
Examples:
  subproblem solve coin-change coins=1,2,5 amount=11
  subproblem solve coin-change 'coins = [1, 2, 5], amount = 10**18'
  subproblem solve knight-dialer n=100 modulus=none
  subproblem solve dungeon-game --input dungeon.json --json
  subproblem solve knapsack capacity=15 --input items.csv
  subproblem solve knapsack capacity=35000 --input team.xlsx --group-column Position
  subproblem solve subset-sum target=6159.92 --input invoices.csv --solutions 5";

#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<&'a str>,
    #[serde(flatten)]
    answer: &'a Answer,
}

impl Solve {
    pub fn execute(self) -> Result<(), Failure> {
        let problem = instance::problem(&self.problem)?;
        let path = self.input.path.as_deref();
        let mut stopped = None;
        let listing = self
            .solutions
            .map(|limit| ("solutions".to_owned(), limit.into()));
        if listing.is_some()
            && !problem
                .parameters()
                .iter()
                .any(|each| each.name() == "solutions")
        {
            let message =
                "only subset-sum takes --solutions here; `explain` takes it for any problem";
            return Err(Failure::Usage(message.into()));
        }
        for instance in self.files.load(problem, &self.words, path)? {
            let arguments = instance
                .arguments
                .with(listing.clone().into_iter().collect())?;
            let answer = solve_watched(arguments, self.budget())?;
            self.files.write_picks(instance.sheet.as_ref(), &answer)?;
            self.print(instance.name.as_deref(), &answer)?;
            stopped = answer.stopped.or(stopped);
            if INTERRUPTED.load(Relaxed) {
                break;
            }
        }
        stopped.map_or(Ok(()), |limit| Err(limit.into()))
    }

    /// A named instance is one of many, and gets one line.
    fn print(&self, instance: Option<&str>, answer: &Answer) -> io::Result<()> {
        match instance {
            _ if self.format.json => output::json(&Report { instance, answer }),
            Some(name) => {
                let headline = answer.text.lines().next().unwrap_or_default();
                output::line(format_args!("{name}\t{headline}"))
            }
            None => output::line(&answer.text),
        }
    }

    fn budget(&self) -> Budget {
        let budget = Budget::default()
            .with_memory_limit(self.limits.memory_limit as u64)
            .with_cancellation(|| INTERRUPTED.load(Relaxed));
        match self.limits.time_limit {
            Some(limit) => budget.with_time_limit(limit),
            None => budget,
        }
    }
}

/// Solves on another thread, so that the time limit and Ctrl-C hold even during one vast
/// multiplication, which can't look at its budget.
fn solve_watched(arguments: Arguments, budget: Budget) -> Result<Answer, catalogue::Error> {
    let (sender, receiver) = mpsc::channel();
    let solver_budget = budget.clone();
    let solver = thread::spawn(move || drop(sender.send(arguments.solve(&solver_budget))));
    let started = Instant::now();
    let mut ticks_overdue = 0;
    let outcome = loop {
        match receiver.recv_timeout(TICK) {
            Ok(outcome) => break outcome,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(solver.join().expect_err("only a panic sends no outcome"))
            }
        }
        let elapsed = started.elapsed();
        if watch::tick(elapsed, || format!("{} s; Ctrl-C stops", elapsed.as_secs())).is_break() {
            INTERRUPTED.store(true, Relaxed);
        }
        match budget.check() {
            Err(limit) if ticks_overdue == TICKS_OF_GRACE => break Err(limit.into()),
            Err(_) => ticks_overdue += 1,
            Ok(()) => {}
        }
    };
    watch::finish();
    outcome
}
