//! Fills a table by a [`Routine`]: scalar code from Cranelift, which asks structures in Rust.

#![allow(unsafe_code)]

mod emit;
mod loops;
mod terms;

use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use subproblem_limits::{Halt, Limits};
use subproblem_planner::Cell;
use subproblem_planner::rewrite::{
    self, CELLS, Grid, INFINITY, POISON, Question, Routine, Structures,
};
use subproblem_recurrence::Array;

use self::emit::Emitter;
use crate::BuildError;
use crate::host::{self, Executable};
use crate::table::Buffer;

/// Each buffer starts this many bytes further into its page than the last, up to a page. A load
/// waits for an earlier store whose address has the same low 12 bits.
const STAGGER: usize = 9 * 64;
const PAGE: usize = 4096;

/// How a routine ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Filled,
    /// By a halt, or by a fault outside any cell.
    Stopped,
    Refuted,
}

/// Why a routine left no table.
pub enum Failure {
    Halt(Halt),
    /// The cells do not satisfy the quadrangle inequality.
    Refuted,
    /// It could not be compiled or run.
    Unavailable,
}

/// Words that generated code may read.
#[derive(Clone, Copy)]
struct Words {
    start: *const i64,
    length: usize,
}

/// A structure, with the buffers of its entries.
struct Asked {
    structures: Structures,
    values: Words,
    extras: Words,
}

/// The addresses that are built into the code.
struct Addresses {
    arrays: Vec<Words>,
    buffers: Vec<Words>,
    structures: *mut Asked,
    /// A word that is all ones once the run has been halted.
    halt: *const usize,
}

/// The cells that a routine has filled.
pub struct ShortcutTable {
    cells: Buffer,
    grid: Grid,
}

impl ShortcutTable {
    pub fn fill(
        routine: &Routine,
        grid: Grid,
        arrays: &[Array],
        limits: &Limits,
    ) -> Result<Self, Failure> {
        let margin = |number: usize| (number - CELLS.0) * STAGGER % PAGE;
        let maps = routine.buffers.iter().enumerate().map(|(number, buffer)| {
            Buffer::new(margin(number) + buffer.length * size_of::<i64>(), None).ok()
        });
        let mut maps: Vec<Buffer> = maps.collect::<Option<_>>().ok_or(Failure::Unavailable)?;
        let buffers: Vec<Words> = (maps.iter_mut().zip(&routine.buffers).enumerate())
            .map(|(number, (map, buffer))| Words {
                start: std::ptr::with_exposed_provenance(map.address() as usize + margin(number)),
                length: buffer.length,
            })
            .collect();
        let mut structures: Vec<Asked> = (routine.structures.iter())
            .map(|&blueprint| Asked {
                structures: Structures::new(blueprint),
                values: buffers[blueprint.values.0],
                extras: buffers[blueprint.extras.0],
            })
            .collect();
        let array = |array| {
            let elements = rewrite::elements(arrays, &routine.tables, array);
            Words {
                start: elements.as_ptr(),
                length: elements.len(),
            }
        };
        let addresses = Addresses {
            arrays: (0..arrays.len() + routine.tables.len())
                .map(array)
                .collect(),
            buffers,
            structures: structures.as_mut_ptr(),
            halt: limits.stack_limit().as_ptr(),
        };
        let compiled = Executable::new(false, |module| define(module, routine, &addresses));
        debug_assert!(
            !matches!(compiled, Err(BuildError::Generation(_))),
            "{:?}",
            compiled.err()
        );
        let (executable, ()) = compiled.map_err(|_| Failure::Unavailable)?;
        // SAFETY: the entry is a finished function of this signature. All that its addresses lead to
        // is alive and otherwise unused, and it keeps each index within its array's length.
        let entry: extern "C" fn(*const i64) -> u64 =
            unsafe { std::mem::transmute(executable.entry()) };
        let status = [Status::Filled, Status::Stopped, Status::Refuted]
            [entry(addresses.buffers[CELLS.0].start) as usize];
        limits.check().map_err(Failure::Halt)?;
        match status {
            Status::Filled => Ok(Self {
                cells: maps.swap_remove(CELLS.0),
                grid,
            }),
            Status::Refuted => Err(Failure::Refuted),
            Status::Stopped => Err(Failure::Unavailable),
        }
    }

    /// The cell of a state in the region, unless its layer has been forgotten.
    pub fn get(&self, state: &[i64]) -> Option<Cell> {
        let (words, _) = self.cells.bytes().as_chunks();
        Some(match i64::from_ne_bytes(words[self.grid.offset(state)?]) {
            POISON => Cell::Poison,
            word if word.abs() == INFINITY => Cell::Float(f64::INFINITY.copysign(word as f64)),
            word => Cell::Int(word),
        })
    }
}

fn define(
    module: &mut JITModule,
    routine: &Routine,
    addresses: &Addresses,
) -> Result<(FuncId, ()), BuildError> {
    let mut context = module.make_context();
    context.func.signature = host::signature(module, 1);
    let id = module.declare_anonymous_function(&context.func.signature)?;
    let mut scratch = FunctionBuilderContext::new();
    Emitter::emit(
        FunctionBuilder::new(&mut context.func, &mut scratch),
        module,
        routine,
        addresses,
    );
    module.define_function(id, &mut context)?;
    Ok((id, ()))
}

/// What generated code calls to ask a structure.
extern "C" fn ask(asked: &mut Asked, question: &Question) -> i64 {
    // SAFETY: these are whole buffers, which outlive the routine and which only it writes.
    let [values, extras] = [asked.values, asked.extras]
        .map(|words| unsafe { std::slice::from_raw_parts(words.start, words.length) });
    asked.structures.answer(question, values, extras)
}
