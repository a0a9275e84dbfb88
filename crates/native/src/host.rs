//! Cranelift, set up for the processor that we are running on.
//!
//! **All the functions of one compilation lie in one arena.** They call each other through 32-bit
//! displacements, and two separate mappings may have gigabytes between them, such as a stack.

#![allow(unsafe_code)]

use cranelift_codegen::ir::{AbiParam, Signature, types::I64};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleError, default_libcall_names};
use subproblem_limits::Halt;

use crate::{BuildError, address_space};

/// The arenas to try in turn, in bytes. The first holds nearly any recurrence, and the last is as
/// far as a call can reach on Arm.
const ARENAS: [usize; 3] = [256 << 10, 8 << 20, 128 << 20];

/// Machine code with one entry. Its memory is freed with it.
pub struct Executable {
    module: Option<JITModule>,
    entry: *const u8,
}

impl Executable {
    /// Compiles the functions that `define` puts in an empty module. It gives their entry and
    /// anything else that the caller needs, and is run again if the code outgrows its arena.
    pub fn new<T>(
        checks_registers: bool,
        mut define: impl FnMut(&mut JITModule) -> Result<(FuncId, T), BuildError>,
    ) -> Result<(Self, T), BuildError> {
        let out_of_memory = BuildError::Halt(Halt::Memory);
        for bytes in ARENAS {
            let arena = ArenaMemoryProvider::new_with_size(bytes).ok();
            let Some(arena) = arena.filter(|_| address_space::has_headroom()) else {
                break;
            };
            let isa = processor(checks_registers)?;
            let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
            builder.memory_provider(Box::new(arena));
            let mut executable = Self {
                module: None,
                entry: std::ptr::null(),
            };
            let module = executable.module.insert(JITModule::new(builder));
            let (entry, extra) = match define(module) {
                Err(BuildError::Generation(error))
                    if matches!(*error, ModuleError::Allocation { .. }) =>
                {
                    continue;
                }
                defined => defined?,
            };
            module.finalize_definitions()?;
            executable.entry = module.get_finalized_function(entry);
            return Ok((executable, extra));
        }
        Err(out_of_memory)
    }

    /// The address of the entry, which must not be called once this has been dropped.
    pub fn entry(&self) -> *const u8 {
        self.entry
    }
}

// SAFETY: a shared `Executable` only gives the address of finished, read-only code.
unsafe impl Sync for Executable {}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: whoever calls the entry keeps `self` alive meanwhile.
            unsafe { module.free_memory() };
        }
    }
}

fn processor(checks_registers: bool) -> Result<OwnedTargetIsa, BuildError> {
    let unknown = |error: &dyn ToString| BuildError::Processor(error.to_string());
    let switch = |is_on: bool| if is_on { "true" } else { "false" };
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", switch(cfg!(debug_assertions))),
        ("regalloc_checker", switch(checks_registers)),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
        // Windows grows a stack only at its guard page, which a large frame must not step over.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(|error| unknown(&error))?;
    }
    cranelift_native::builder()
        .map_err(|error| unknown(&error))?
        .finish(settings::Flags::new(flags))
        .map_err(|error| unknown(&error))
}

/// The signature of a function from `words` words to one.
pub fn signature(module: &JITModule, words: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(I64); words];
    signature.returns = vec![AbiParam::new(I64)];
    signature
}

#[cfg(test)]
mod tests {
    use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};
    use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

    use super::*;

    #[test]
    fn a_large_frame_touches_a_fresh_stack_in_order() {
        const FRAME: u32 = 256 << 10;
        let (executable, ()) = Executable::new(false, |module| {
            let mut context = module.make_context();
            context.func.signature = signature(module, 1);
            let id = module.declare_anonymous_function(&context.func.signature)?;
            let mut scratch = FunctionBuilderContext::new();
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            let block = builder.create_block();
            builder.append_block_params_for_function_params(block);
            builder.switch_to_block(block);
            let word = builder.block_params(block)[0];
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, FRAME, 3);
            let slot = builder.create_sized_stack_slot(slot);
            let lowest = builder.ins().stack_addr(I64, slot, 0);
            builder.ins().store(MemFlagsData::new(), word, lowest, 0);
            builder.ins().return_(&[word]);
            builder.seal_all_blocks();
            builder.finalize(module.target_config());
            module.define_function(id, &mut context)?;
            Ok((id, ()))
        })
        .unwrap();
        // SAFETY: it is a finished function of this signature, and `executable` outlives the call.
        let entry: extern "C" fn(u64) -> u64 = unsafe { std::mem::transmute(executable.entry()) };
        let stack = corosensei::stack::DefaultStack::new(4 * FRAME as usize).unwrap();
        assert_eq!(corosensei::on_stack(stack, || entry(7)), 7);
    }

    #[test]
    fn code_that_outgrows_its_arena_moves_whole_to_a_larger_one() {
        let piece = vec![0; ARENAS[0] / 2];
        let (executable, pieces) = Executable::new(false, |module| {
            let mut pieces = Vec::new();
            for _ in 0..5 {
                let id = module.declare_anonymous_function(&signature(module, 0))?;
                module.define_function_bytes(id, 1, &piece, &[])?;
                pieces.push(id);
            }
            Ok((pieces[0], pieces))
        })
        .unwrap();
        let module = executable.module.as_ref().unwrap();
        for id in pieces {
            let start = module.get_finalized_function(id).addr();
            assert!(start - executable.entry().addr() < ARENAS[1]);
        }
    }
}
