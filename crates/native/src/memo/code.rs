//! The machine code of a recurrence.

use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use subproblem_recurrence::{FunctionId, Recurrence};

use super::emit::{self, Emitter, Shared};
use super::machine::{Addresses, Operation};
use super::{BuildError, parameter_types, stack};
use crate::host::{Executable, signature};

/// Executable memory, which is freed with this.
pub struct Code(Executable);

impl Code {
    /// Generates code for the machine at `addresses`, with the operations that it leaves to it.
    pub fn new(
        recurrence: &Recurrence,
        addresses: &Addresses,
    ) -> Result<(Self, Vec<Operation>), BuildError> {
        let (executable, operations) = Executable::new(false, |module| {
            let mut shared = Shared {
                recurrence,
                addresses,
                functions: Vec::new(),
                operations: Vec::new(),
                is_too_wide: false,
            };
            for function in &recurrence.functions {
                let types = parameter_types(function);
                let words = types.iter().map(|&of| 1 + usize::from(emit::is_mixed(of)));
                let id = module.declare_anonymous_function(&signature(module, words.sum()))?;
                shared.functions.push(id);
            }
            for index in 0..recurrence.functions.len() {
                let id = shared.functions[index];
                define(module, &mut shared, id, Some(FunctionId(index)))?;
            }
            let entry = module.declare_anonymous_function(&signature(module, 0))?;
            define(module, &mut shared, entry, None)?;
            Ok((entry, shared.operations))
        })?;
        Ok((Self(executable), operations))
    }

    /// Calls the first function on the machine's operands, and gives the word of its result.
    ///
    /// # Safety
    /// The machine that the code was generated for must be alive, not borrowed, and have begun a
    /// call on the current stack.
    pub unsafe fn enter(&self) -> u64 {
        // SAFETY: `entry` is a finished function of this signature, which lives as long as `self`.
        let entry: extern "C" fn() -> u64 = unsafe { std::mem::transmute(self.0.entry()) };
        entry()
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        stack::release();
    }
}

/// Defines one of the recurrence's functions, or the entry.
fn define(
    module: &mut JITModule,
    shared: &mut Shared,
    id: FuncId,
    function: Option<FunctionId>,
) -> Result<(), BuildError> {
    let mut context = module.make_context();
    let declaration = module.declarations().get_function_decl(id);
    context.func.signature = declaration.signature.clone();
    let mut scratch = FunctionBuilderContext::new();
    let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    Emitter::emit(builder, module, shared, function);
    if shared.is_too_wide {
        return Err(BuildError::TooWide);
    }
    Ok(module.define_function(id, &mut context)?)
}
