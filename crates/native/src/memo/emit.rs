//! Translates the IR to Cranelift's.

mod arithmetic;
mod calls;
mod expressions;
mod objects;
mod statements;
mod words;

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Opcode, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use subproblem_recurrence::{Expr, Extremum, Function, FunctionId, Packed, Recurrence, Type};

use super::machine::{self, Addresses, MAX_OPERANDS, Machine, Operation};
use super::ranges::{Range, Ranges};
use super::word::{self, Tagged};
use crate::host::signature;

/// What the functions of one recurrence share while they are translated.
pub struct Shared<'a> {
    pub recurrence: &'a Recurrence,
    pub addresses: &'a Addresses,
    pub functions: Vec<FuncId>,
    pub operations: Vec<Operation>,
    pub is_too_wide: bool,
}

/// A number in registers. Unless its type is mixed, the tag is a constant that costs nothing.
#[derive(Clone, Copy)]
struct Typed {
    of: Type,
    bits: Value,
    tag: Value,
    /// What it may be, if it is an int.
    range: Range,
}

/// A variable that holds a [`Typed`]. One that can only be a float stays in a register for floats.
#[derive(Clone, Copy)]
struct Place {
    of: Type,
    bits: Variable,
    tag: Option<Variable>,
}

/// The blocks that `continue` and `break` go to.
#[derive(Clone, Copy)]
struct Exits {
    next: Block,
    done: Block,
}

/// A `Choose` that is under way.
#[derive(Clone, Copy)]
struct Choice {
    extremum: Extremum,
    best: Place,
    found: Variable,
}

/// Translates one function.
pub struct Emitter<'a, 'r> {
    builder: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    shared: &'a mut Shared<'r>,
    function: &'r Function,
    ranges: Ranges<'r>,
    locals: Vec<Place>,
    loops: Vec<Exits>,
    choices: Vec<Choice>,
    /// The objects that the loops around this point don't resize, by alias class and handle.
    views: Vec<(usize, Expr, objects::View)>,
    /// Whether this is the function's [`scout`](super::scout::scout).
    is_scouting: bool,
    /// Takes the word of the result.
    exit: Block,
    /// Leaves with no result.
    fail: Block,
}

/// Whether values of this type need their tag.
pub fn is_mixed(of: Type) -> bool {
    fixed_tag(of).is_none()
}

fn fixed_tag(of: Type) -> Option<i64> {
    [
        (Type::INT, word::INT),
        (Type::BOOL, word::BOOL),
        (Type::FLOAT, word::FLOAT),
    ]
    .into_iter()
    .find_map(|(class, tag)| of.within(class).then_some(tag))
}

impl<'a, 'r> Emitter<'a, 'r> {
    /// Fills `builder` with a function of the recurrence, or with the entry from Rust.
    pub fn emit(
        mut builder: FunctionBuilder<'a>,
        module: &'a mut JITModule,
        shared: &'a mut Shared<'r>,
        function: Option<FunctionId>,
    ) {
        let [start, exit, fail] = [(); 3].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(start);
        builder.append_block_param(exit, I64);
        builder.set_cold_block(fail);
        builder.switch_to_block(start);
        let words = builder.block_params(start).to_vec();
        let source = &shared.recurrence.functions[function.map_or(0, |id| id.0)];
        let mut emitter = Self {
            function: source,
            ranges: Ranges::new(shared.recurrence, source),
            builder,
            module,
            shared,
            locals: Vec::new(),
            loops: Vec::new(),
            choices: Vec::new(),
            views: Vec::new(),
            is_scouting: false,
            exit,
            fail,
        };
        match function {
            Some(id) => emitter.memoised_function(id, &words),
            None => emitter.entry(),
        }
        emitter.builder.seal_all_blocks();
        emitter.builder.finalize(emitter.module.target_config());
    }

    fn constant(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    fn address(&mut self, address: usize) -> Value {
        self.constant(address as i64)
    }

    fn load(&mut self, base: Value, offset: usize) -> Value {
        let flags = MemFlagsData::trusted();
        self.builder.ins().load(I64, flags, base, offset as i32)
    }

    fn store(&mut self, value: Value, base: Value, offset: usize) {
        let flags = MemFlagsData::trusted();
        self.builder.ins().store(flags, value, base, offset as i32);
    }

    /// The address of an item in an array of items of `size` bytes.
    fn element(&mut self, start: Value, index: Value, size: usize) -> Value {
        let offset = self.builder.ins().imul_imm_s(index, size as i64);
        self.builder.ins().iadd(start, offset)
    }

    /// The word at `index` in an array of words.
    fn load_indexed(&mut self, base: Value, index: Value) -> Value {
        let address = self.element(base, index, size_of::<i64>());
        self.load(address, 0)
    }

    /// The word of a number that is packed in fewer bytes.
    fn load_narrow(&mut self, base: Value, index: Value, packed: &Packed, of: Type) -> Value {
        use cranelift_codegen::ir::types::{F32, F64, I16, I32};
        let address = self.element(base, index, packed.width);
        let lane = match packed.width {
            1 => I8,
            2 => I16,
            _ if of == Type::INT => I32,
            _ => F32,
        };
        let number = self
            .builder
            .ins()
            .load(lane, MemFlagsData::trusted(), address, 0);
        if lane == F32 {
            let double = self.builder.ins().fpromote(F64, number);
            self.builder.ins().bitcast(I64, MemFlagsData::new(), double)
        } else if packed.is_signed {
            self.builder.ins().sextend(I64, number)
        } else {
            self.builder.ins().uextend(I64, number)
        }
    }

    fn test(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        self.builder.ins().icmp_imm_s(condition, value, constant)
    }

    fn flag(&mut self, value: bool) -> Value {
        self.builder.ins().iconst(I8, i64::from(value))
    }

    /// A number whose type is not mixed.
    fn plain(&mut self, of: Type, bits: Value) -> Typed {
        let tag = self.constant(fixed_tag(of).unwrap_or(word::INT));
        let range = Range::WORD;
        Typed {
            of,
            bits,
            tag,
            range,
        }
    }

    /// A number whose tag is read only if its type is mixed.
    fn tagged(&mut self, of: Type, bits: Value, tag: Value) -> Typed {
        match fixed_tag(of) {
            Some(_) => self.plain(of, bits),
            None => Typed {
                of,
                bits,
                tag,
                range: Range::WORD,
            },
        }
    }

    fn boolean(&mut self, flag: Value) -> Typed {
        let bits = self.builder.ins().uextend(I64, flag);
        self.plain(Type::BOOL, bits)
    }

    fn float(&mut self, of: Type, value: Value) -> Typed {
        let bits = self.builder.ins().bitcast(I64, MemFlagsData::new(), value);
        self.plain(of, bits)
    }

    fn is_float(&mut self, number: Typed) -> Value {
        self.test(IntCC::Equal, number.tag, word::FLOAT)
    }

    /// The float that has these bits. Cranelift would move one to an integer register and back.
    fn float_of_bits(&mut self, bits: Value) -> Value {
        let flow = &self.builder.func.dfg;
        match flow.value_def(bits).inst() {
            Some(cast) if flow.insts[cast].opcode() == Opcode::Bitcast => flow.inst_args(cast)[0],
            _ => self.builder.ins().bitcast(F64, MemFlagsData::new(), bits),
        }
    }

    fn load_float(&mut self, of: Type, address: Value) -> Typed {
        let float = (self.builder.ins()).load(F64, MemFlagsData::trusted(), address, 0);
        self.float(of, float)
    }

    /// The nearest float.
    fn as_float(&mut self, number: Typed) -> Value {
        let itself = self.float_of_bits(number.bits);
        let converted = self.builder.ins().fcvt_from_sint(F64, number.bits);
        if number.of.is_integral() {
            converted
        } else if number.of.within(Type::FLOAT) {
            itself
        } else {
            let is_float = self.is_float(number);
            self.builder.ins().select(is_float, itself, converted)
        }
    }

    fn select(&mut self, condition: Value, yes: Typed, no: Typed) -> Typed {
        let bits = self.builder.ins().select(condition, yes.bits, no.bits);
        let tag = self.builder.ins().select(condition, yes.tag, no.tag);
        self.tagged(yes.of | no.of, bits, tag)
    }

    fn place(&mut self, of: Type) -> Place {
        let bits = (self.builder).declare_var(if of == Type::FLOAT { F64 } else { I64 });
        let tag = is_mixed(of).then(|| self.builder.declare_var(I64));
        Place { of, bits, tag }
    }

    fn read(&mut self, place: Place) -> Typed {
        let bits = self.builder.use_var(place.bits);
        if place.of == Type::FLOAT {
            return self.float(place.of, bits);
        }
        let tag = place.tag.map_or(bits, |tag| self.builder.use_var(tag));
        self.tagged(place.of, bits, tag)
    }

    fn write(&mut self, place: Place, number: Typed) {
        let number = self.narrow(number, place.of);
        let bits = match place.of {
            Type::FLOAT => self.float_of_bits(number.bits),
            _ => number.bits,
        };
        self.builder.def_var(place.bits, bits);
        if let Some(tag) = place.tag {
            self.builder.def_var(tag, number.tag);
        }
    }

    /// Continues in a new block if `condition` holds, and at `otherwise` if not.
    fn proceed_if(&mut self, condition: Value, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder
            .ins()
            .brif(condition, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    /// Goes to `target` if `condition` holds, and continues in a new block if not.
    fn leave_if(&mut self, condition: Value, target: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, target, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    fn fault_if(&mut self, condition: Value) {
        self.leave_if(condition, self.fail);
    }

    /// Goes to `target`, and continues in `next`.
    fn jump(&mut self, target: Block, next: Block) {
        self.builder.ins().jump(target, &[]);
        self.builder.switch_to_block(next);
    }

    /// Goes to `target`. What follows is unreachable.
    fn leave(&mut self, target: Block) {
        let unreachable = self.builder.create_block();
        self.jump(target, unreachable);
    }

    /// A number of type `of`, from whichever arm the condition picks.
    fn either(
        &mut self,
        of: Type,
        condition: Value,
        yes: impl FnOnce(&mut Self) -> Typed,
        no: impl FnOnce(&mut Self) -> Typed,
    ) -> Typed {
        let result = self.place(of);
        let [otherwise, done] = [(); 2].map(|()| self.builder.create_block());
        self.proceed_if(condition, otherwise);
        let value = yes(self);
        self.write(result, value);
        self.jump(done, otherwise);
        let value = no(self);
        self.write(result, value);
        self.jump(done, done);
        self.read(result)
    }

    /// Calls a helper, whose first parameter is the machine.
    fn call_helper(&mut self, helper: *const (), arguments: &[Value]) -> Value {
        let mut all = vec![self.address(self.shared.addresses.machine)];
        all.extend(arguments);
        let signature = signature(self.module, all.len());
        let signature = self.builder.import_signature(signature);
        let callee = self.address(helper as usize);
        let call = self.builder.ins().call_indirect(signature, callee, &all);
        self.builder.inst_results(call)[0]
    }

    /// Reads one of the machine's operands.
    fn operand(&mut self, index: usize, of: Type) -> Typed {
        let machine = self.address(self.shared.addresses.machine);
        let offset = offset_of!(Machine, operands) + index * size_of::<Tagged>();
        let bits = self.load(machine, offset + offset_of!(Tagged, bits));
        let tag = self.load(machine, offset + offset_of!(Tagged, tag));
        self.tagged(of, bits, tag)
    }

    /// Has the machine apply an operation whose result is of type `of`.
    fn delegate(&mut self, operation: Operation, operands: &[Typed], of: Type) -> Typed {
        self.shared.operations.push(operation);
        self.call_on_operands(
            machine::apply as *const (),
            self.shared.operations.len() - 1,
            operands,
        );
        self.operand(0, of)
    }

    /// Calls a helper that takes the position of its work and a number of operands, and may fault.
    fn call_on_operands(&mut self, helper: *const (), work: usize, operands: &[Typed]) {
        self.shared.is_too_wide |= operands.len() > MAX_OPERANDS;
        let machine = self.address(self.shared.addresses.machine);
        for (index, operand) in operands.iter().enumerate() {
            let offset = offset_of!(Machine, operands) + index * size_of::<Tagged>();
            self.store(operand.bits, machine, offset + offset_of!(Tagged, bits));
            self.store(operand.tag, machine, offset + offset_of!(Tagged, tag));
        }
        let arguments = [work, operands.len()].map(|n| self.address(n));
        let succeeded = self.call_helper(helper, &arguments);
        self.proceed_if(succeeded, self.fail);
    }

    /// Adds to a counter in the machine, and gives its new value.
    fn count(&mut self, field: usize, amount: Value) -> Value {
        let machine = self.address(self.shared.addresses.machine);
        let old = self.load(machine, field);
        let new = self.builder.ins().iadd(old, amount);
        self.store(new, machine, field);
        new
    }
}
