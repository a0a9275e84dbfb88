//! The flags of `run` and `explain` that ask about solutions.

use subproblem::Options;

#[derive(Debug, clap::Args)]
pub struct SolutionOptions {
    /// Show up to K ways of reaching the answer
    #[arg(long, value_name = "K", conflicts_with_all = ["best", "sample"])]
    solutions: Option<usize>,
    /// Show the K best solutions of a max or a min, optimal or not
    #[arg(long, value_name = "K", conflicts_with = "sample")]
    best: Option<usize>,
    /// Count the ways of reaching the answer, exactly
    #[arg(long)]
    count: bool,
    /// Draw K ways of reaching the answer at random: uniformly, or by weight for a probability
    #[arg(long, value_name = "K")]
    sample: Option<usize>,
    /// Start the draws of --sample from S [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
}

impl SolutionOptions {
    /// Adds these to `options`. `usual` solutions are listed if no flag says how many.
    pub fn apply(&self, options: Options, usual: usize) -> Options {
        let options = match (self.best, self.sample) {
            (Some(count), _) => options.best(count),
            (_, Some(count)) => options.sample(count, self.seed.unwrap_or(0)),
            _ => options.solutions(self.solutions.unwrap_or(usual)),
        };
        match self.count {
            true => options.count_solutions(),
            false => options,
        }
    }
}
