//! Lays out the frame, the blocks and the constants.

use iced_x86::{
    BlockEncoder, BlockEncoderOptions, Code, IcedError, Instruction, InstructionBlock,
    MemoryOperand, Register,
};
use regalloc2::{Allocation, Edit, Function, InstOrEdit, RegClass};
use rustc_hash::FxHashMap;
use subproblem_planner::kernel::{Address, BlockId, End, Kernel, Value};

use super::allocation::Allocated;
use super::scalar::Flags;
use crate::backend::{Untranslated, malformed};

const SAVED: [Register; 6] = [
    Register::RBX,
    Register::RBP,
    Register::R12,
    Register::R13,
    Register::R14,
    Register::R15,
];
/// A larger frame could step over the stack's guard page.
const LARGEST_FRAME: i32 = 4000;
/// Labels are addresses that the encoder replaces. Those of the constants start here.
const FIRST_CONSTANT: u64 = 1 << 30;

pub type Assembled = Result<(), IcedError>;

pub struct Assembler<'a> {
    pub immediates: &'a FxHashMap<Value, i32>,
    /// Where the current instruction's operands are, with its result last.
    places: Vec<(Value, Allocation)>,
    code: Vec<Instruction>,
    constants: Vec<[u8; 32]>,
    frame: i32,
}

/// A block's instructions, and the flags that it branches on.
struct Body {
    code: Vec<Instruction>,
    flags: Option<Flags>,
}

fn register(place: Allocation) -> Option<Register> {
    let register = place.as_reg()?;
    Some(
        if register.class() == RegClass::Vector {
            Register::YMM0
        } else {
            Register::RAX
        } + register.hw_enc() as u32,
    )
}

fn slot(place: Allocation) -> Option<MemoryOperand> {
    Some(MemoryOperand::with_base_displ(
        Register::RSP,
        8 * place.as_stack()?.index() as i64,
    ))
}

pub fn assemble(kernel: &Kernel, allocated: &Allocated) -> Result<Vec<u8>, Untranslated> {
    // The last word of the frame holds the caller's stack pointer, since this one is aligned.
    let frame = 8 * allocated.output.num_spillslots as i32 + 8;
    if frame > LARGEST_FRAME {
        return Err(Untranslated::NoRoom);
    }
    let mut assembler = Assembler {
        immediates: &allocated.immediates,
        places: Vec::new(),
        code: Vec::new(),
        constants: Vec::new(),
        frame,
    };
    assembler.enter().map_err(malformed)?;
    let bodies: Result<Vec<Body>, _> = (0..kernel.blocks.len())
        .map(|block| assembler.block(kernel, allocated, block))
        .collect();
    let mut code = link(kernel, bodies.map_err(malformed)?).map_err(malformed)?;
    for (label, constant) in (FIRST_CONSTANT..).zip(&assembler.constants) {
        let mut halves = [&constant[..16], &constant[16..]]
            .map(Instruction::with_declare_byte)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(malformed)?;
        halves[0].set_ip(label);
        code.extend(halves);
    }
    let encoded = BlockEncoder::encode(
        64,
        InstructionBlock::new(&code, 1 << 40),
        BlockEncoderOptions::NONE,
    );
    Ok(encoded.map_err(malformed)?.code_buffer)
}

/// Joins the blocks, with cold ones last, skipping those that only jump.
fn link(kernel: &Kernel, mut bodies: Vec<Body>) -> Result<Vec<Instruction>, IcedError> {
    let forward = |block: BlockId| match kernel.blocks[block].end {
        End::Jump(target, _) if bodies[block].code.is_empty() => Some(target),
        _ => None,
    };
    let destinations: Vec<BlockId> = (0..bodies.len())
        .map(|block| {
            std::iter::successors(Some(block), |&block| forward(block))
                .take(bodies.len())
                .last()
                .unwrap_or(block)
        })
        .collect();
    let mut order: Vec<BlockId> = (0..bodies.len())
        .filter(|&block| destinations[block] == block)
        .collect();
    order.sort_by_key(|&block| kernel.blocks[block].cold);
    let label = |block: BlockId| destinations[block] as u64 + 1;
    let mut code = Vec::new();
    for (at, &block) in order.iter().enumerate() {
        let is_next = |target: BlockId| order.get(at + 1) == Some(&destinations[target]);
        let body = &mut bodies[block];
        let otherwise = match (&kernel.blocks[block].end, body.flags) {
            (&End::Branch(_, yes, no), Some(flags)) => {
                let (flags, taken, otherwise) = if is_next(yes) {
                    (flags.opposite(), no, yes)
                } else {
                    (flags, yes, no)
                };
                body.code
                    .push(Instruction::with_branch(flags.jump(), label(taken))?);
                Some(otherwise)
            }
            (end, _) => end.successors().pop(),
        };
        if let Some(target) = otherwise.filter(|&target| !is_next(target) || body.code.is_empty()) {
            body.code
                .push(Instruction::with_branch(Code::Jmp_rel32_64, label(target))?);
        }
        body.code[0].set_ip(label(block));
        code.append(&mut body.code);
    }
    Ok(code)
}

impl Assembler<'_> {
    pub fn push(&mut self, instruction: Result<Instruction, IcedError>) -> Assembled {
        self.code.push(instruction?);
        Ok(())
    }

    fn place(&self, value: Value) -> Allocation {
        self.places
            .iter()
            .find(|place| place.0 == value)
            .expect("the operand was described")
            .1
    }

    pub fn register(&self, value: Value) -> Register {
        register(self.place(value)).expect("the operand was given a register")
    }

    /// The register of a value that may have none.
    pub fn optional(&self, value: Value) -> Option<Register> {
        register(self.places.iter().find(|place| place.0 == value)?.1)
    }

    pub fn spilled(&self, value: Value) -> Option<MemoryOperand> {
        slot(self.place(value))
    }

    pub fn memory(&self, address: Address) -> MemoryOperand {
        let (base, displacement) = (self.register(address.base), address.displacement.into());
        match address.index {
            Some(index) => MemoryOperand::with_base_index_scale_displ_size(
                base,
                self.register(index),
                address.lane.bytes() as u32,
                displacement,
                1,
            ),
            None => MemoryOperand::with_base_displ(base, displacement),
        }
    }

    pub fn constant(&mut self, bytes: [u8; 32]) -> MemoryOperand {
        let position = self
            .constants
            .iter()
            .position(|constant| *constant == bytes)
            .unwrap_or_else(|| {
                self.constants.push(bytes);
                self.constants.len() - 1
            });
        MemoryOperand::with_base_displ(Register::RIP, (FIRST_CONSTANT + position as u64) as i64)
    }

    fn caller_stack(&self) -> MemoryOperand {
        MemoryOperand::with_base_displ(Register::RSP, (self.frame - 8).into())
    }

    fn enter(&mut self) -> Assembled {
        SAVED
            .into_iter()
            .try_for_each(|register| self.push(Instruction::with1(Code::Push_r64, register)))?;
        self.push(Instruction::with2(
            Code::Mov_r64_rm64,
            Register::RAX,
            Register::RSP,
        ))?;
        self.push(Instruction::with2(
            Code::Sub_rm64_imm32,
            Register::RSP,
            self.frame,
        ))?;
        self.push(Instruction::with2(Code::And_rm64_imm8, Register::RSP, -32))?;
        self.push(Instruction::with2(
            Code::Mov_rm64_r64,
            self.caller_stack(),
            Register::RAX,
        ))
    }

    fn leave(&mut self, status: i32) -> Assembled {
        self.push(Instruction::with2(
            Code::Mov_r32_imm32,
            Register::EAX,
            status,
        ))?;
        self.push(Instruction::with2(
            Code::Mov_r64_rm64,
            Register::RSP,
            self.caller_stack(),
        ))?;
        SAVED
            .into_iter()
            .rev()
            .try_for_each(|register| self.push(Instruction::with1(Code::Pop_r64, register)))?;
        self.code
            .extend([Code::VEX_Vzeroupper, Code::Retnq].map(Instruction::with));
        Ok(())
    }

    fn transfer(&mut self, from: Allocation, to: Allocation) -> Assembled {
        let is_vector = register(from)
            .or(register(to))
            .is_some_and(|register| register >= Register::YMM0);
        let (load, store) = if is_vector {
            (Code::VEX_Vmovdqu_ymm_ymmm256, Code::VEX_Vmovdqu_ymmm256_ymm)
        } else {
            (Code::Mov_r64_rm64, Code::Mov_rm64_r64)
        };
        self.push(
            match (register(to), register(from), slot(to).or(slot(from))) {
                (Some(to), Some(from), _) => Instruction::with2(load, to, from),
                (Some(to), None, Some(from)) => Instruction::with2(load, to, from),
                (None, Some(from), Some(to)) => Instruction::with2(store, to, from),
                _ => unreachable!("the allocator makes no move from stack to stack"),
            },
        )
    }

    fn block(
        &mut self,
        kernel: &Kernel,
        allocated: &Allocated,
        id: BlockId,
    ) -> Result<Body, IcedError> {
        let (block, description) = (&kernel.blocks[id], &allocated.description);
        let (mut instructions, mut flags) = (block.instructions.iter(), None);
        for item in allocated
            .output
            .block_insts_and_edits(description, regalloc2::Block::new(id))
        {
            let instruction = match item {
                InstOrEdit::Inst(instruction) => instruction,
                InstOrEdit::Edit(&Edit::Move { from, to }) => {
                    self.transfer(from, to)?;
                    continue;
                }
            };
            let values = description
                .inst_operands(instruction)
                .iter()
                .map(|operand| Value(operand.vreg().vreg() as u32));
            self.places = values
                .zip(allocated.output.inst_allocs(instruction).iter().copied())
                .collect();
            match (instructions.next(), &block.end) {
                (Some((value, op)), _) => self.instruction(*value, op)?,
                (None, &End::Branch(test, ..)) => flags = Some(self.test(test)?),
                (None, &End::Return(status)) => self.leave(status as i32)?,
                (None, End::Jump(..)) => {}
            }
        }
        Ok(Body {
            code: std::mem::take(&mut self.code),
            flags,
        })
    }
}
