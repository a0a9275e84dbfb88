//! The 256-bit back end, which Cranelift lacks: `regalloc2` assigns the registers, and `iced-x86`
//! encodes the instructions.

mod allocation;
mod assembler;
mod library;
mod scalar;
mod vector;

use memmap2::{Mmap, MmapMut};
use subproblem_planner::kernel::Kernel;

use super::{Untranslated, malformed};

pub const VECTOR_BYTES: usize = 32;

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

pub struct Avx2Code {
    memory: Mmap,
}

impl Avx2Code {
    pub fn new(kernel: &Kernel, checks_registers: bool) -> Result<Self, Untranslated> {
        if !is_available() {
            return Err(malformed("this processor has no AVX2"));
        }
        let bytes = assembler::assemble(
            kernel,
            &allocation::Allocated::new(kernel, checks_registers)?,
        )?;
        let mut memory = MmapMut::map_anon(bytes.len()).map_err(|_| Untranslated::NoRoom)?;
        memory.copy_from_slice(&bytes);
        Ok(Self {
            memory: memory.make_exec().map_err(|_| Untranslated::NoRoom)?,
        })
    }

    /// # Safety
    /// As for [`super::Runnable::run`].
    pub unsafe fn run(&self, arguments: *mut i64) -> u64 {
        // SAFETY: the mapping starts with a function of this signature and convention, whose
        // instructions this processor has.
        let entry: extern "sysv64" fn(*mut i64) -> u64 =
            unsafe { std::mem::transmute(self.memory.as_ptr()) };
        entry(arguments)
    }
}
