//! Makes a kernel runnable: as 256-bit machine code where the processor has AVX2, as 128-bit code
//! through Cranelift everywhere else, or, for tests, on an interpreter that checks each access.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod interpreter;
mod library;
mod portable;

use subproblem_planner::kernel::{Kernel, Status};
use subproblem_planner::{BackEnd, Tuning};

use crate::BuildError;

/// Why a back end could not translate a kernel.
#[derive(Debug, thiserror::Error)]
pub enum Untranslated {
    /// Its frame or its code needs more memory than can be had.
    #[error("there is no room for the kernel")]
    NoRoom,
    /// It breaks a rule of the back end, which is a bug of ours.
    #[error("code generation failed: {0}")]
    Malformed(String),
}

fn malformed(error: impl std::fmt::Debug) -> Untranslated {
    Untranslated::Malformed(format!("{error:?}"))
}

impl From<BuildError> for Untranslated {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Halt(_) => Self::NoRoom,
            error => malformed(error),
        }
    }
}

/// The bytes in a back end's vectors on this processor.
pub fn vector_bytes(back_end: BackEnd) -> usize {
    match back_end {
        BackEnd::Interpreter(bytes) => bytes,
        #[cfg(target_arch = "x86_64")]
        BackEnd::Widest if avx2::is_available() => avx2::VECTOR_BYTES,
        _ => portable::VECTOR_BYTES,
    }
}

/// A buffer whose address is among a kernel's arguments.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The position of its address.
    pub slot: usize,
    /// Its size, without the padding.
    pub bytes: usize,
}

/// A kernel that is ready to run.
pub enum Runnable {
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2Code),
    Portable(Box<portable::PortableCode>),
    Interpreted(Kernel),
}

impl Runnable {
    pub fn new(kernel: Kernel, tuning: Tuning) -> Result<Self, Untranslated> {
        tuning.print("kernel", &kernel);
        if let BackEnd::Interpreter(_) = tuning.back_end {
            return Ok(Self::Interpreted(kernel));
        }
        #[cfg(target_arch = "x86_64")]
        if kernel.vector_bytes == avx2::VECTOR_BYTES {
            return avx2::Avx2Code::new(&kernel, tuning.checks_registers).map(Self::Avx2);
        }
        let code = portable::PortableCode::new(&kernel, tuning.checks_registers)?;
        Ok(Self::Portable(Box::new(code)))
    }

    /// Whether several threads may run it at once, on tiles that are apart.
    pub fn is_shareable(&self) -> bool {
        !matches!(self, Self::Interpreted(_))
    }

    /// Runs the kernel.
    ///
    /// # Safety
    /// `arguments` must hold what the kernel's plan expects: live, padded buffers of the planned
    /// sizes, which `extents` lists, and a tile whose callees are all held and that no other thread
    /// is writing.
    pub unsafe fn run(&self, arguments: &mut [i64], extents: &[Extent]) -> Status {
        // SAFETY: passed on to the caller.
        let status = unsafe {
            match self {
                #[cfg(target_arch = "x86_64")]
                Self::Avx2(code) => code.run(arguments.as_mut_ptr()),
                Self::Portable(code) => code.run(arguments.as_mut_ptr()),
                Self::Interpreted(kernel) => return interpreter::run(kernel, arguments, extents),
            }
        };
        [Status::Done, Status::Fault, Status::Overflow][status as usize]
    }
}
