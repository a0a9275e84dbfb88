//! The 128-bit back end, on Cranelift.

mod library;
mod vector;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, BlockArg, Endianness, InstBuilder, MemFlagsData, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::Module;
use subproblem_planner::kernel::{Address, End, Kernel, Lane, Op, ScalarOp, Test, Value};

use super::Untranslated;
use crate::host::{self, Executable};

/// Every vector has this type between instructions.
const BITS: ir::Type = types::I8X16;

pub const VECTOR_BYTES: usize = 16;

pub struct PortableCode(Executable);

impl PortableCode {
    pub fn new(kernel: &Kernel, checks_registers: bool) -> Result<Self, Untranslated> {
        let (executable, ()) = Executable::new(checks_registers, |module| {
            let mut context = module.make_context();
            context.func.signature = host::signature(module, 1);
            let id = module.declare_anonymous_function(&context.func.signature)?;
            let mut scratch = FunctionBuilderContext::new();
            let translator = Translator {
                builder: FunctionBuilder::new(&mut context.func, &mut scratch),
                values: vec![None; kernel.is_vector.len()],
            };
            translator.translate(kernel, module);
            module.define_function(id, &mut context)?;
            Ok((id, ()))
        })?;
        Ok(Self(executable))
    }

    /// # Safety
    /// As for [`super::Runnable::run`].
    pub unsafe fn run(&self, arguments: *mut i64) -> u64 {
        // SAFETY: `entry` is a finished function of this signature, which lives as long as `self`.
        let entry: extern "C" fn(*mut i64) -> u64 = unsafe { std::mem::transmute(self.0.entry()) };
        entry(arguments)
    }
}

fn vector_type(lane: Lane) -> ir::Type {
    match lane {
        Lane::I8 => types::I8X16,
        Lane::I16 => types::I16X8,
        Lane::I32 => types::I32X4,
        Lane::F32 => types::F32X4,
        Lane::I64 => types::I64X2,
        Lane::F64 => types::F64X2,
    }
}

fn flags() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    values: Vec<Option<ir::Value>>,
}

impl Translator<'_> {
    fn translate(mut self, kernel: &Kernel, module: &JITModule) {
        let blocks: Vec<ir::Block> = kernel
            .blocks
            .iter()
            .map(|_| self.builder.create_block())
            .collect();
        self.builder
            .append_block_params_for_function_params(blocks[0]);
        let arguments = self.builder.block_params(blocks[0])[0];
        for (block, &id) in kernel.blocks.iter().zip(&blocks) {
            for parameter in &block.parameters {
                let of = if kernel.is_vector[parameter.0 as usize] {
                    BITS
                } else {
                    types::I64
                };
                self.values[parameter.0 as usize] = Some(self.builder.append_block_param(id, of));
            }
            if block.cold {
                self.builder.set_cold_block(id);
            }
        }
        for (block, &id) in kernel.blocks.iter().zip(&blocks) {
            self.builder.switch_to_block(id);
            for (value, op) in &block.instructions {
                self.values[value.0 as usize] = self.instruction(op, arguments);
            }
            self.end(&block.end, &blocks);
        }
        self.builder.seal_all_blocks();
        self.builder.finalize(module.target_config());
    }

    fn get(&self, value: Value) -> ir::Value {
        self.values[value.0 as usize].expect("a block comes after those that dominate it")
    }

    fn cast(&mut self, vector: ir::Value, to: ir::Type) -> ir::Value {
        if self.builder.func.dfg.value_type(vector) == to {
            return vector;
        }
        self.builder.ins().bitcast(
            to,
            MemFlagsData::new().with_endianness(Endianness::Little),
            vector,
        )
    }

    fn lanes(&mut self, value: Value, lane: Lane) -> ir::Value {
        self.cast(self.get(value), vector_type(lane))
    }

    fn end(&mut self, end: &End, blocks: &[ir::Block]) {
        match *end {
            End::Jump(target, ref arguments) => {
                let arguments: Vec<BlockArg> = arguments
                    .iter()
                    .map(|&value| self.get(value).into())
                    .collect();
                self.builder.ins().jump(blocks[target], &arguments);
            }
            End::Branch(test, yes, no) => {
                let outcome = self.test(test);
                self.builder
                    .ins()
                    .brif(outcome, blocks[yes], &[], blocks[no], &[]);
            }
            End::Return(status) => {
                let status = self.builder.ins().iconst(types::I64, status as i64);
                self.builder.ins().return_(&[status]);
            }
        }
    }

    fn test(&mut self, test: Test) -> ir::Value {
        let (condition, a, b) = match test {
            Test::Less(a, b) => (IntCC::SignedLessThan, a, b),
            Test::Below(a, b) => (IntCC::UnsignedLessThan, a, b),
            Test::Equal(a, b) => (IntCC::Equal, a, b),
            Test::Any(mask) => {
                let mask = self.get(mask);
                return self.builder.ins().vany_true(mask);
            }
        };
        let (a, b) = (self.get(a), self.get(b));
        self.builder.ins().icmp(condition, a, b)
    }

    fn element(&mut self, base: ir::Value, index: ir::Value, lane: Lane) -> ir::Value {
        let shift = self
            .builder
            .ins()
            .iconst(types::I64, i64::from(lane.bytes().ilog2()));
        let offset = self.builder.ins().ishl(index, shift);
        self.builder.ins().iadd(base, offset)
    }

    fn pointer(&mut self, address: Address) -> ir::Value {
        let base = self.get(address.base);
        address.index.map_or(base, |index| {
            self.element(base, self.get(index), address.lane)
        })
    }

    fn load(&mut self, of: ir::Type, address: Address) -> ir::Value {
        let pointer = self.pointer(address);
        self.builder
            .ins()
            .load(of, flags(), pointer, address.displacement)
    }

    fn store(&mut self, address: Address, value: ir::Value) -> Option<ir::Value> {
        let pointer = self.pointer(address);
        self.builder
            .ins()
            .store(flags(), value, pointer, address.displacement);
        None
    }

    /// A word as one element of a lane.
    fn narrowed(&mut self, value: Value, lane: Lane) -> ir::Value {
        let (value, element) = (self.get(value), vector_type(lane).lane_type());
        match lane {
            Lane::I64 => value,
            Lane::F32 | Lane::F64 => self.builder.ins().fcvt_from_sint(element, value),
            _ => self.builder.ins().ireduce(element, value),
        }
    }

    fn widened(&mut self, value: ir::Value, lane: Lane) -> ir::Value {
        if lane.bytes() == 8 {
            value
        } else {
            self.builder.ins().sextend(types::I64, value)
        }
    }

    fn instruction(&mut self, op: &Op, arguments: ir::Value) -> Option<ir::Value> {
        Some(match *op {
            Op::Arguments => arguments,
            Op::Int(value) => self.builder.ins().iconst(types::I64, value),
            Op::Scalar(op, a, b) => self.scalar(op, self.get(a), self.get(b)),
            Op::BitCount(a) => {
                let a = self.get(a);
                self.builder.ins().popcnt(a)
            }
            Op::Select(test, yes, no) => {
                let (outcome, yes, no) = (self.test(test), self.get(yes), self.get(no));
                self.builder.ins().select(outcome, yes, no)
            }
            Op::Load(address) => {
                let element = self.load(vector_type(address.lane.as_int()).lane_type(), address);
                self.widened(element, address.lane)
            }
            Op::Store(address, value) => {
                let element = self.narrowed(value, address.lane.as_int());
                return self.store(address, element);
            }
            Op::StoreFirst(address, vector) => {
                let vector = self.lanes(vector, address.lane);
                let element = self.builder.ins().extractlane(vector, 0);
                return self.store(address, element);
            }
            Op::StoreVector(address, vector) => return self.store(address, self.get(vector)),
            _ => {
                let vector = self.vector(op);
                self.cast(vector, BITS)
            }
        })
    }

    fn scalar(&mut self, op: ScalarOp, a: ir::Value, b: ir::Value) -> ir::Value {
        let ins = self.builder.ins();
        match op {
            ScalarOp::Add => ins.iadd(a, b),
            ScalarOp::Subtract => ins.isub(a, b),
            ScalarOp::Multiply => ins.imul(a, b),
            ScalarOp::MultiplyHigh => ins.umulhi(a, b),
            ScalarOp::Divide => ins.udiv(a, b),
            ScalarOp::And => ins.band(a, b),
            ScalarOp::Or => ins.bor(a, b),
            ScalarOp::Xor => ins.bxor(a, b),
            ScalarOp::ShiftLeft => ins.ishl(a, b),
            ScalarOp::ShiftRight => ins.sshr(a, b),
        }
    }
}
