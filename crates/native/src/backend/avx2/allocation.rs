//! Describes a kernel to the register allocator.
//!
//! `rax`, `rdx` and `ymm15` are never allocated, so that any instruction may use them.

use regalloc2::{
    Block, Function, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind,
    OperandPos, Output, PReg, PRegSet, RegClass, RegallocOptions, VReg,
};
use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_planner::kernel::{End, Kernel, Op, ScalarOp, Test, Value};

use super::vector;
use crate::backend::{Untranslated, malformed};

const RDI: usize = 7;

struct Instruction {
    operands: Vec<Operand>,
    /// For the end of a block, whether it returns.
    returns: Option<bool>,
}

struct BasicBlock {
    instructions: InstRange,
    successors: Vec<Block>,
    predecessors: Vec<Block>,
    parameters: Vec<VReg>,
    arguments: Vec<VReg>,
    cold: bool,
}

/// One instruction for each of the kernel's, and one for the end of each block.
pub struct Description {
    instructions: Vec<Instruction>,
    blocks: Vec<BasicBlock>,
    values: usize,
}

pub struct Allocated {
    pub description: Description,
    pub output: Output,
    /// The constants that fit in an instruction.
    pub immediates: FxHashMap<Value, i32>,
}

/// The operands of a test that need registers.
fn tested(test: Test, immediates: &FxHashMap<Value, i32>) -> Vec<Value> {
    match test.operands()[..] {
        [a, b] if immediates.contains_key(&b) => vec![a],
        [a, b] if immediates.contains_key(&a) => vec![b],
        ref operands => operands.to_vec(),
    }
}

/// The operands of an instruction that need registers.
fn read(op: &Op, immediates: &FxHashMap<Value, i32>) -> Vec<Value> {
    match *op {
        Op::Scalar(ScalarOp::MultiplyHigh | ScalarOp::Divide, a, b) => vec![a, b],
        Op::Scalar(_, a, b) | Op::Shift(_, _, a, b) if immediates.contains_key(&b) => vec![a],
        Op::Scalar(ScalarOp::Subtract, a, b) if immediates.contains_key(&a) => vec![b],
        Op::Select(test, yes, no) => [tested(test, immediates), vec![yes, no]].concat(),
        _ => op.operands().to_vec(),
    }
}

impl Allocated {
    pub fn new(kernel: &Kernel, checks_registers: bool) -> Result<Self, Untranslated> {
        let immediate = |(value, op): &(Value, Op)| {
            if let Op::Int(constant) = *op {
                Some((*value, i32::try_from(constant).ok()?))
            } else {
                None
            }
        };
        let immediates = kernel
            .blocks
            .iter()
            .flat_map(|block| &block.instructions)
            .filter_map(immediate)
            .collect();
        let description = Description::new(kernel, &immediates);
        let registers = |class: RegClass, numbers: &mut dyn Iterator<Item = usize>| {
            numbers.fold(PRegSet::empty(), |set, number| {
                set.with(PReg::new(number, class))
            })
        };
        let environment = MachineEnv {
            preferred_regs_by_class: [
                registers(RegClass::Int, &mut [1, 3].into_iter().chain(5..16)),
                PRegSet::empty(),
                registers(RegClass::Vector, &mut (0..15)),
            ],
            non_preferred_regs_by_class: [PRegSet::empty(); 3],
            scratch_by_class: [
                Some(PReg::new(0, RegClass::Int)),
                None,
                Some(PReg::new(15, RegClass::Vector)),
            ],
            fixed_stack_slots: Vec::new(),
        };
        let options = RegallocOptions {
            validate_ssa: checks_registers || cfg!(debug_assertions),
            ..RegallocOptions::default()
        };
        let output = regalloc2::run(&description, &environment, &options).map_err(malformed)?;
        if checks_registers {
            let mut checker = regalloc2::checker::Checker::new(&description, &environment);
            checker.prepare(&output);
            checker.run().map_err(malformed)?;
        }
        Ok(Self {
            description,
            output,
            immediates,
        })
    }
}

impl Description {
    fn new(kernel: &Kernel, immediates: &FxHashMap<Value, i32>) -> Self {
        let register = |value: Value| {
            VReg::new(
                value.0 as usize,
                if kernel.is_vector[value.0 as usize] {
                    RegClass::Vector
                } else {
                    RegClass::Int
                },
            )
        };
        let registers = |values: &[Value]| values.iter().copied().map(register).collect::<Vec<_>>();
        let at_end = |end: &End| match end {
            End::Branch(test, ..) => (tested(*test, immediates), Vec::new()),
            End::Jump(_, arguments) => (Vec::new(), arguments.clone()),
            End::Return(_) => (Vec::new(), Vec::new()),
        };
        let mut in_registers = FxHashSet::default();
        for block in &kernel.blocks {
            let (tested, arguments) = at_end(&block.end);
            in_registers.extend(
                block
                    .instructions
                    .iter()
                    .flat_map(|(_, op)| read(op, immediates))
                    .chain(tested)
                    .chain(arguments),
            );
        }
        let mut description = Self {
            instructions: Vec::new(),
            blocks: Vec::new(),
            values: kernel.is_vector.len(),
        };
        for block in &kernel.blocks {
            let first = Inst::new(description.instructions.len());
            for &(value, ref op) in &block.instructions {
                let may_be_spilled = vector::memory_operand(op);
                let constraint = |operand: Value| {
                    if Some(operand) == may_be_spilled {
                        OperandConstraint::Any
                    } else {
                        OperandConstraint::Reg
                    }
                };
                let used = |operand: Value| {
                    Operand::new(
                        register(operand),
                        constraint(operand),
                        OperandKind::Use,
                        OperandPos::Early,
                    )
                };
                let mut operands: Vec<Operand> =
                    read(op, immediates).into_iter().map(used).collect();
                operands.extend(match op {
                    Op::Arguments => Some(Operand::reg_fixed_def(
                        register(value),
                        PReg::new(RDI, RegClass::Int),
                    )),
                    Op::Gather(..) => Some(Operand::reg_def_at_start(register(value))),
                    Op::Int(_) if !in_registers.contains(&value) => None,
                    _ => (!op.is_store()).then(|| Operand::reg_def(register(value))),
                });
                description.instructions.push(Instruction {
                    operands,
                    returns: None,
                });
            }
            let (tested, arguments) = at_end(&block.end);
            let operands = tested
                .into_iter()
                .map(|value| Operand::reg_use(register(value)))
                .collect();
            description.instructions.push(Instruction {
                operands,
                returns: Some(matches!(block.end, End::Return(_))),
            });
            description.blocks.push(BasicBlock {
                instructions: InstRange::new(first, Inst::new(description.instructions.len())),
                successors: block.end.successors().into_iter().map(Block::new).collect(),
                predecessors: Vec::new(),
                parameters: registers(&block.parameters),
                arguments: registers(&arguments),
                cold: block.cold,
            });
        }
        for (id, block) in kernel.blocks.iter().enumerate() {
            block.end.successors().into_iter().for_each(|successor| {
                description.blocks[successor]
                    .predecessors
                    .push(Block::new(id))
            });
        }
        description
    }
}

impl Function for Description {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        self.blocks[block.index()].instructions
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, instruction: Inst) -> bool {
        self.instructions[instruction.index()].returns == Some(true)
    }

    fn is_branch(&self, instruction: Inst) -> bool {
        self.instructions[instruction.index()].returns == Some(false)
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, instruction: Inst) -> &[Operand] {
        &self.instructions[instruction.index()].operands
    }

    fn inst_clobbers(&self, _: Inst) -> PRegSet {
        PRegSet::empty()
    }

    fn num_vregs(&self) -> usize {
        self.values
    }

    /// In words.
    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == RegClass::Vector { 4 } else { 1 }
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].cold
    }
}
