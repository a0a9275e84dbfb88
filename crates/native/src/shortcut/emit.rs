//! Translates a routine's statements for Cranelift.
//!
//! **Each variable and each word of a buffer is always within its bounds**, or is poison in the
//! cells. So the bounds of a term hold, and an index that they keep inside its array needs no check.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, InstBuilder, MemFlagsData, SigRef, StackSlot, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::FunctionBuilder;
use cranelift_jit::JITModule;
use cranelift_module::Module;
use subproblem_planner::rewrite::{
    AtomId, Bounds, CELLS, POISON, Question, Routine, Statement, Term, Variable,
};

use super::{Addresses, Status, Words};
use crate::host;

/// A value, with what it may be.
#[derive(Clone, Copy)]
pub struct Bounded {
    pub value: Value,
    pub bounds: Bounds,
}

impl Bounded {
    /// The same value, once it is known to be within some bounds too.
    pub fn within(self, bounds: Bounds) -> Self {
        Self {
            bounds: self.bounds.meet(bounds),
            ..self
        }
    }
}

/// Something that may have been evaluated on the way here.
#[derive(Clone, Copy, PartialEq)]
pub enum Evaluated {
    Variable(Variable),
    Atom(AtomId),
    Term(Term),
}

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub routine: &'a Routine,
    pub addresses: &'a Addresses,
    pub variables: Vec<(cranelift_frontend::Variable, Bounds)>,
    /// What dominates this point, with its variables' marks. A value is gone once one is set.
    pub available: Vec<(Evaluated, u128, Option<Bounded>)>,
    /// Where a fault goes.
    pub fault: Block,
    /// The address of the cells, from which those of nearby arrays are short displacements.
    base: Value,
    /// The word that was last stored in a cell.
    pub latest: cranelift_frontend::Variable,
    /// Whether the code being emitted is the copy of a row for its interior.
    pub is_interior: bool,
    /// Whether the code being emitted seldom runs.
    pub is_cold: bool,
    stopped: Block,
    refuted: Block,
    question: StackSlot,
    ask: SigRef,
}

impl<'a> Emitter<'a> {
    pub fn emit(
        mut builder: FunctionBuilder<'a>,
        module: &JITModule,
        routine: &'a Routine,
        addresses: &'a Addresses,
    ) {
        let [entry, stopped, refuted] = [(); 3].map(|()| builder.create_block());
        builder.switch_to_block(entry);
        let base = builder.append_block_param(entry, I64);
        let variables = routine.terms.variables().map(|bounds| {
            let (variable, first) = (
                builder.declare_var(I64),
                builder
                    .ins()
                    .iconst(I64, bounds.low.max(0).min(bounds.high)),
            );
            builder.def_var(variable, first);
            (variable, bounds)
        });
        let variables = variables.collect();
        let (latest, poison) = (builder.declare_var(I64), builder.ins().iconst(I64, POISON));
        builder.def_var(latest, poison);
        let alignment = align_of::<Question>().ilog2() as u8;
        let slot = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size_of::<Question>() as u32,
            alignment,
        );
        let (question, ask) = (
            builder.create_sized_stack_slot(slot),
            builder.import_signature(host::signature(module, 2)),
        );
        let mut this = Self {
            builder,
            routine,
            addresses,
            variables,
            available: Vec::new(),
            fault: stopped,
            base,
            latest,
            is_interior: false,
            is_cold: false,
            stopped,
            refuted,
            question,
            ask,
        };
        this.block(&routine.body);
        this.finish(Status::Filled);
        for (block, status) in [(stopped, Status::Stopped), (refuted, Status::Refuted)] {
            this.builder.set_cold_block(block);
            this.builder.switch_to_block(block);
            this.finish(status);
        }
        this.builder.seal_all_blocks();
        this.builder.finalize(module.target_config());
    }

    fn finish(&mut self, status: Status) {
        let status = self.int(status as i64);
        self.builder.ins().return_(&[status]);
    }

    pub fn new_block(&mut self) -> Block {
        let block = self.builder.create_block();
        if self.is_cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    fn address<T>(&mut self, pointer: *const T) -> Value {
        self.int(pointer.expose_provenance() as i64)
    }

    pub fn compare(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        let constant = self.int(constant);
        self.builder.ins().icmp(condition, value, constant)
    }

    pub fn leave_if(&mut self, condition: Value, target: Block) {
        let next = self.new_block();
        self.builder.ins().brif(condition, target, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    /// Jumps, and goes on in a block that nothing reaches.
    pub fn leave(&mut self, target: Block) {
        self.builder.ins().jump(target, &[]);
        let unreached = self.new_block();
        self.builder.switch_to_block(unreached);
    }

    /// Whether a value is outside some bounds, unless it can't be.
    pub fn is_outside(
        &mut self,
        Bounded { value, bounds }: Bounded,
        wanted: Bounds,
    ) -> Option<Value> {
        Some(match (bounds.low < wanted.low, bounds.high > wanted.high) {
            (false, false) => return None,
            (true, false) => self.compare(IntCC::SignedLessThan, value, wanted.low),
            (false, true) => self.compare(IntCC::SignedGreaterThan, value, wanted.high),
            _ if wanted.low > wanted.high => self.int(1),
            (true, true) => {
                let low = self.int(wanted.low);
                let distance = self.builder.ins().isub(value, low);
                self.compare(
                    IntCC::UnsignedGreaterThan,
                    distance,
                    wanted.high.wrapping_sub(wanted.low),
                )
            }
        })
    }

    /// The same value, which faults if it is outside some bounds.
    pub fn narrow(&mut self, value: Bounded, wanted: Bounds) -> Bounded {
        if let Some(is_outside) = self.is_outside(value, wanted) {
            self.leave_if(is_outside, self.fault);
        }
        value.within(wanted)
    }

    /// The address of a word and a displacement to add, which faults if there is none at the index.
    pub fn element(&mut self, words: Words, index: Term) -> (Value, i32) {
        let index = self.term(index);
        let index = self.narrow(index, Bounds::new(0, words.length as i64 - 1));
        let cells = self.addresses.buffers[CELLS.0].start;
        let (start, displacement) = match i32::try_from(
            words.start.expose_provenance().wrapping_sub(cells.addr()) as isize,
        ) {
            Ok(displacement) => (self.base, displacement),
            Err(_) => (self.address(words.start), 0),
        };
        let shift = self.int(size_of::<i64>().ilog2().into());
        let distance = self.builder.ins().ishl(index.value, shift);
        (self.builder.ins().iadd(start, distance), displacement)
    }

    /// Runs `emit`, and then forgets what it evaluated.
    pub fn scope<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.available.len();
        let result = emit(self);
        self.available.truncate(known);
        result
    }

    pub fn forget(&mut self, marks: u128) {
        let stale = self
            .available
            .iter_mut()
            .filter(|(_, own, _)| own & marks != 0);
        stale.for_each(|(.., value)| *value = None);
    }

    pub fn set(&mut self, variable: Variable, value: Bounded) {
        let (slot, bounds) = self.variables[variable.0];
        let value = self.narrow(value, bounds);
        self.builder.def_var(slot, value.value);
        self.forget(variable.mark());
        self.note(variable, value);
    }

    /// Notes what a variable holds from here on.
    pub fn note(&mut self, variable: Variable, value: Bounded) {
        let known = (Evaluated::Variable(variable), variable.mark(), Some(value));
        self.available.push(known);
    }

    pub fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    /// Emits statements from the start of one block, and then jumps to another.
    fn arm(
        &mut self,
        start: Block,
        outcome: Option<(Term, bool)>,
        statements: &[Statement],
        end: Block,
    ) {
        self.builder.switch_to_block(start);
        self.scope(|this| {
            outcome
                .into_iter()
                .for_each(|(condition, holds)| this.learn(condition, holds));
            this.block(statements);
        });
        self.builder.ins().jump(end, &[]);
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Evaluate(term) => drop(self.term(*term)),
            Statement::Set(variable, term) => {
                let value = self.term(*term);
                self.set(*variable, value);
            }
            Statement::Store(buffer, index, term) => {
                let value = self.term(*term);
                let value = self
                    .narrow(value, self.routine.buffers[buffer.0].bounds)
                    .value;
                let (address, displacement) =
                    self.element(self.addresses.buffers[buffer.0], *index);
                self.builder
                    .ins()
                    .store(MemFlagsData::trusted(), value, address, displacement);
                if *buffer == CELLS {
                    self.builder.def_var(self.latest, value);
                }
            }
            Statement::Poison(offset) => {
                let (address, displacement) =
                    self.element(self.addresses.buffers[CELLS.0], *offset);
                let poison = self.int(POISON);
                self.builder
                    .ins()
                    .store(MemFlagsData::trusted(), poison, address, displacement);
                self.builder.def_var(self.latest, poison);
            }
            Statement::If(condition, yes, no) => match self.term(*condition).bounds {
                Bounds { low, high } if low == high => self.block(if low != 0 { yes } else { no }),
                _ => {
                    let [first, second, end] = [(); 3].map(|()| self.new_block());
                    self.branch(*condition, first, second);
                    let available = self.available.clone();
                    self.arm(first, Some((*condition, true)), yes, end);
                    self.available = available;
                    self.arm(second, Some((*condition, false)), no, end);
                    self.forget(Statement::marks(yes));
                    self.builder.switch_to_block(end);
                }
            },
            Statement::Seldom(block) => {
                let was_cold = std::mem::replace(&mut self.is_cold, true);
                let start = self.new_block();
                self.builder.ins().jump(start, &[]);
                self.builder.switch_to_block(start);
                self.block(block);
                self.is_cold = was_cold;
            }
            Statement::For(sweep) => self.sweep(sweep),
            Statement::Attempt(first, second) => {
                let [handler, end] = [(); 2].map(|()| self.new_block());
                self.builder.set_cold_block(handler);
                let outer = std::mem::replace(&mut self.fault, handler);
                self.scope(|this| this.block(first));
                self.builder.ins().jump(end, &[]);
                self.fault = outer;
                self.arm(handler, None, second, end);
                self.builder.switch_to_block(end);
            }
            Statement::Ask(variable, structure, words) => self.ask(*variable, *structure, words),
            Statement::Poll => {
                let address = self.address(self.addresses.halt);
                let word = self
                    .builder
                    .ins()
                    .atomic_load(I64, MemFlagsData::trusted(), address);
                let is_halted = self.compare(IntCC::Equal, word, -1);
                self.leave_if(is_halted, self.stopped);
            }
            Statement::Refute => self.leave(self.refuted),
        }
    }

    fn ask(&mut self, variable: Variable, structure: usize, words: &[Term]) {
        assert_eq!(size_of::<i64>() * words.len(), size_of::<Question>());
        assert!(structure < self.routine.structures.len());
        let question = self.builder.ins().stack_addr(I64, self.question, 0);
        for (at, &word) in words.iter().enumerate() {
            let word = self.term(word).value;
            self.builder.ins().store(
                MemFlagsData::trusted(),
                word,
                question,
                (at * size_of::<i64>()) as i32,
            );
        }
        let asked = self.address(self.addresses.structures.wrapping_add(structure));
        let callee = self.address(super::ask as *const ());
        let call = self
            .builder
            .ins()
            .call_indirect(self.ask, callee, &[asked, question]);
        let value = self.builder.inst_results(call)[0];
        self.set(
            variable,
            Bounded {
                value,
                bounds: Bounds::new(i64::MIN, i64::MAX),
            },
        );
    }
}
