//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use subproblem::{Options, Strategy};

#[derive(Debug, clap::Args)]
pub struct InputOption {
    /// Read the arguments from a JSON object (`-` is standard input)
    #[arg(long = "input", value_name = "PATH")]
    pub path: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct JsonOption {
    /// Print one JSON object, and send all else to standard error
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, clap::Args)]
pub struct LimitOptions {
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Stop after this long [default: none]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop rather than use more memory than this, such as 512M
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = size)]
    pub memory_limit: usize,
}

/// The options of every command that runs Python.
#[derive(Debug, clap::Args)]
pub struct EngineOptions {
    /// The highest strategy allowed, used however small the input
    #[arg(long, value_enum, default_value_t)]
    pub strategy: StrategyName,
    /// Whether the last bits of floats may differ from Python's
    #[arg(long, value_enum, default_value_t)]
    pub floats: FloatsName,
    /// Write each recurrence, formula, plan and kernel to standard error
    #[arg(long, hide = true)]
    pub print_ir: bool,
    #[command(flatten)]
    pub limits: LimitOptions,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum StrategyName {
    /// Whichever should be fastest
    #[default]
    Auto,
    /// The exact interpreter, memoised
    Interpret,
    /// Native code, top-down
    Memo,
    /// Native code, bottom-up and vectorised, or a jump over linear steps
    Table,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum FloatsName {
    /// Python's, to the last bit
    #[default]
    Exact,
    /// Quicker squares, exponentials, logarithms and lengths
    Close,
}

impl EngineOptions {
    /// The library's options, with no streams connected.
    pub fn options(&self) -> Options {
        let mut options = Options::new()
            .print_ir(self.print_ir)
            .close_floats(self.floats == FloatsName::Close)
            .threads(self.limits.threads.map_or(0, NonZeroUsize::get))
            .memory_limit(self.limits.memory_limit);
        if let Some(limit) = self.limits.time_limit {
            options = options.time_limit(limit);
        }
        match self.strategy.highest() {
            Some(strategy) => options.strategy(strategy),
            None => options,
        }
    }
}

impl StrategyName {
    pub fn highest(self) -> Option<Strategy> {
        match self {
            Self::Auto => None,
            Self::Interpret => Some(Strategy::Interpret),
            Self::Memo => Some(Strategy::Memo),
            Self::Table => Some(Strategy::Table),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number of seconds above zero, such as 10 or 0.5")
}

/// Parses a count of bytes. Each of the units K, M, G and T is 1,024 of the one before.
fn size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a size such as 512M or 2G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 1,
        "M" | "MB" | "MIB" => 2,
        "G" | "GB" | "GIB" => 3,
        "T" | "TB" | "TIB" => 4,
        _ => return Err(EXPECTED),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| EXPECTED)? * 1024_f64.powi(power);
    if bytes < f64::from(1 << 20) {
        return Err("expected a size of at least 1M, such as 512M or 2G");
    }
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(size("2G"), Ok(2 << 30));
        assert_eq!(size("1.5 mb"), Ok(3 << 19));
        assert_eq!(size("4194304"), Ok(4 << 20));
        for bad in ["", "G", "-1G", "512", "2X", "nan", "inf"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn time_limits_are_positive_and_finite() {
        assert_eq!(seconds("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(seconds("2s"), Ok(Duration::from_secs(2)));
        for bad in ["0", "-1", "nan", "inf", "soon"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
