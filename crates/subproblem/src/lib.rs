//! Write the recursion, get the dynamic program.
//!
//! A [`Program`] is a top-down recursion in ordinary Python. Running it removes the repeated work,
//! turns it bottom-up where that is possible, and gives CPython 3.11's answer from native code. No
//! Python is needed.
//!
//! ```
//! use subproblem::{Call, Options, Program, Value};
//!
//! let source = "
//! def fewest(coins, amount):
//!     if amount == 0:
//!         return 0
//!     return 1 + min(fewest(coins, amount - coin) for coin in coins if coin <= amount)
//! ";
//! let program = Program::new("coins.py", source)?;
//! let call = Call::function("fewest").argument([1, 15, 25]).argument(10_030);
//! let outcome = program.run(&call, &Options::new())?;
//!
//! assert_eq!(outcome.value, Value::Int(402));
//! assert_eq!(outcome.functions[0].name, "fewest");
//! # Ok::<(), subproblem::Error>(())
//! ```

#[cfg(not(target_family = "wasm"))]
pub mod catalogue;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod embedding;

mod call;
#[cfg(not(target_family = "wasm"))]
mod compiler;
mod doctest;
mod error;
mod explanation;
#[cfg(not(target_family = "wasm"))]
mod guide;
#[cfg(not(target_family = "wasm"))]
mod loops;
mod options;
mod outcome;
mod program;
mod session;
mod streams;
mod table;
mod value;
#[cfg_attr(target_family = "wasm", path = "hosted.rs")]
mod worker;

pub use call::Call;
pub use doctest::{Example, Tests};
pub use error::{Error, ErrorKind, Location};
pub use explanation::{Explanation, Step};
pub use options::{Options, Progress};
pub use outcome::{LoopReport, Outcome, Report, Shortcut, Strategy};
pub use program::Program;
pub use subproblem_limits::MeteredAllocator;
pub use table::{Column, Table};
pub use value::argument::JsonArgument;
pub use value::{BigInt, ParseBigIntError, Value};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use worker::mapping_limit;

/// Has `cargo test` run the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/classics.md")]
struct ClassicsManual;
