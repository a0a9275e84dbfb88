//! Functions of floats. A call keeps every register, so the allocator need not know of it.

use iced_x86::Code::*;
use iced_x86::Register::{self, RAX, RDI, RSI, RSP, XMM15, YMM0};
use iced_x86::{Instruction, MemoryOperand};
use subproblem_planner::kernel::Value;
use subproblem_recurrence::Elementary;

use super::VECTOR_BYTES;
use super::assembler::{Assembled, Assembler};
use crate::backend::library::{self, Request};

/// The allocated registers that a callee may change, and one more to keep the stack aligned.
const VOLATILE: [Register; 8] = [
    Register::RCX,
    Register::RDX,
    RSI,
    RDI,
    Register::R8,
    Register::R9,
    Register::R10,
    Register::R11,
];
const ALLOCATED_VECTORS: usize = 15;

extern "sysv64" fn apply(request: &mut Request, function: Elementary) {
    library::apply(request, function);
}

/// The place of a vector on the stack. The request comes first, and then the saved registers.
fn slot(at: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ(RSP, (at * VECTOR_BYTES) as i64)
}

impl Assembler<'_> {
    pub fn elementary(
        &mut self,
        to: Register,
        function: Elementary,
        inputs: &[Value],
    ) -> Assembled {
        let first = self.register(inputs[0]);
        match function {
            Elementary::Sqrt => self.push(Instruction::with2(VEX_Vsqrtpd_ymm_ymmm256, to, first)),
            Elementary::Single => {
                self.push(Instruction::with2(VEX_Vcvtpd2ps_xmm_ymmm256, XMM15, first))?;
                self.push(Instruction::with2(VEX_Vcvtps2pd_ymm_xmmm128, to, XMM15))
            }
            _ => self.call_library(to, function, inputs),
        }
    }

    fn call_library(&mut self, to: Register, function: Elementary, inputs: &[Value]) -> Assembled {
        let allocated = (0..ALLOCATED_VECTORS).map(|number| YMM0 + number as u32);
        let requested = inputs.iter().map(|&input| self.register(input));
        let stored: Vec<Register> = requested.chain(allocated).collect();
        let bytes = (stored.len() * VECTOR_BYTES) as i32;
        for register in VOLATILE {
            self.push(Instruction::with1(Push_r64, register))?;
        }
        self.push(Instruction::with2(Sub_rm64_imm32, RSP, bytes))?;
        for (at, &register) in stored.iter().enumerate() {
            self.push(Instruction::with2(
                VEX_Vmovdqu_ymmm256_ymm,
                slot(at),
                register,
            ))?;
        }
        self.push(Ok(Instruction::with(VEX_Vzeroupper)))?;
        self.push(Instruction::with2(Mov_r64_rm64, RDI, RSP))?;
        self.push(Instruction::with2(Mov_rm64_imm32, RSI, function as i32))?;
        self.push(Instruction::with2(
            Mov_r64_imm64,
            RAX,
            apply as *const () as u64,
        ))?;
        self.push(Instruction::with1(Call_rm64, RAX))?;
        for (at, &register) in stored.iter().enumerate().skip(inputs.len()) {
            let from = slot(if register == to { 0 } else { at });
            self.push(Instruction::with2(VEX_Vmovdqu_ymm_ymmm256, register, from))?;
        }
        self.push(Instruction::with2(Add_rm64_imm32, RSP, bytes))?;
        (VOLATILE.into_iter().rev())
            .try_for_each(|register| self.push(Instruction::with1(Pop_r64, register)))
    }
}
