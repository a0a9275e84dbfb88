//! The flag of `run` that writes out the table.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use subproblem::{Options, Outcome, Table};

use crate::failure::Failure;
use crate::output;

#[derive(Debug, clap::Args)]
pub struct TableOption {
    /// Write each state's value and best choice as CSV (`-` is standard output)
    #[arg(long, value_name = "OUT.csv")]
    table: Option<PathBuf>,
}

impl TableOption {
    /// Whether the table goes to standard output, which then holds nothing else.
    pub fn takes_stdout(&self) -> bool {
        self.table.as_deref() == Some(Path::new("-"))
    }

    /// Adds this to `options`. It refuses, before the run, to overwrite what is no table.
    pub fn apply(&self, options: Options, json: bool) -> Result<Options, Failure> {
        let Some(path) = &self.table else {
            return Ok(options);
        };
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let fault = if ["py", "json", "xlsx", "ods"].iter().any(|it| ending == *it) {
            let name = path.display();
            format!("--table writes a CSV file, so give it a name such as table.csv, not {name}")
        } else if json && self.takes_stdout() {
            "--json needs standard output, so give --table a file".to_owned()
        } else {
            return Ok(options.tables());
        };
        Err(Failure::Usage(fault))
    }

    pub fn write(&self, outcome: &Outcome) -> Result<(), Failure> {
        let Some(path) = &self.table else {
            return Ok(());
        };
        if outcome.tables.is_empty() {
            let fault = "no recursive or cached function ran, so there is no table to write";
            return Err(Failure::Usage(fault.to_owned()));
        } else if self.takes_stdout() {
            return Ok(Table::write_csv(&outcome.tables, io::stdout().lock())?);
        }
        let name = path.display();
        let written = File::create(path).and_then(|file| Table::write_csv(&outcome.tables, file));
        written.map_err(|error| io::Error::other(format!("{name}: {error}")))?;
        output::note(format_args!("wrote {name}"));
        Ok(())
    }
}
