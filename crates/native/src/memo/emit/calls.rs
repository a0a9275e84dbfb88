//! Memoised calls. The caller looks a state up in line, and calls only if it is not solved.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, StackSlotData, StackSlotKind, Value};
use cranelift_module::Module;
use subproblem_recurrence::{Builtin, Expr, Function, FunctionId};

use super::{Emitter, Typed, is_mixed};
use crate::memo::cells::{Probe, SCRAMBLE};
use crate::memo::machine::{self, Machine};
use crate::memo::region::Axis;
use crate::memo::scout::scout;
use crate::memo::{parameter_types, word};

impl Emitter<'_, '_> {
    /// The function that Rust calls, which takes its arguments from the machine.
    pub(super) fn entry(&mut self) {
        let types = parameter_types(self.function).into_iter().enumerate();
        let arguments: Vec<_> = types.map(|(index, of)| self.operand(index, of)).collect();
        let word = self.call_for_word(FunctionId(0), &arguments);
        self.builder.ins().return_(&[word]);
        self.return_failure(self.fail);
    }

    /// A function that claims its state's cell, runs its body and stores the result.
    pub(super) fn memoised_function(&mut self, id: FunctionId, words: &[Value]) {
        let keys = self.receive_arguments(words);
        let size = (keys.len().max(1) * size_of::<i64>()) as u32;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3);
        let slot = self.builder.create_sized_stack_slot(slot);
        let state = |this: &mut Self| {
            let keys = this.builder.ins().stack_addr(I64, slot, 0);
            [this.address(id.0), keys]
        };
        let [function, saved] = state(self);
        for (index, &key) in keys.iter().enumerate() {
            self.store(key, saved, index * size_of::<i64>());
        }
        let cell = self.call_helper(machine::claim as *const (), &[function, saved]);
        let [refused, solved, moved] = [(); 3].map(|()| self.builder.create_block());
        self.proceed_if(cell, refused);
        let known = self.load(cell, 0);
        let is_new = self.test(IntCC::Equal, known, word::ACTIVE as i64);
        self.proceed_if(is_new, solved);
        let generation = self.generation(id);
        let scratch = scratch_count(self.function);
        self.move_scratch_top(scratch);

        self.scout_ahead(id);
        self.block(&self.function.body);
        self.jump(self.fail, self.fail);
        let failure = self.constant(word::EMPTY as i64);
        self.builder.ins().jump(self.exit, &[failure.into()]);

        self.builder.switch_to_block(self.exit);
        let result = self.builder.block_params(self.exit)[0];
        self.move_scratch_top(-scratch);
        self.proceed_if(result, moved);
        let now = self.generation(id);
        let is_in_place = self.builder.ins().icmp(IntCC::Equal, now, generation);
        self.proceed_if(is_in_place, moved);
        self.store(result, cell, 0);
        self.builder.ins().return_(&[result]);

        self.builder.set_cold_block(moved);
        self.builder.switch_to_block(moved);
        let [function, saved] = state(self);
        let result = self.call_helper(machine::settle as *const (), &[function, saved, result]);
        self.builder.ins().return_(&[result]);
        self.builder.switch_to_block(solved);
        self.builder.ins().return_(&[known]);
        self.return_failure(refused);
    }

    /// Declares the locals, fills the parameters, and gives the keys of the state.
    fn receive_arguments(&mut self, words: &[Value]) -> Vec<Value> {
        let locals = self.function.locals.iter();
        self.locals = locals.map(|local| self.place(local.holds)).collect();
        // A failure here has no claimed cell to abandon.
        let fail = self.fail;
        self.fail = self.builder.create_block();
        let (mut next, mut keys) = (0, Vec::new());
        for index in 0..self.function.parameters {
            let place = self.locals[index];
            let last = next + usize::from(is_mixed(place.of));
            let argument = self.tagged(place.of, words[next], words[last]);
            next = last + 1;
            self.write(place, argument);
            self.push_keys(argument, place.of, &mut keys);
        }
        let body = self.builder.create_block();
        self.builder.ins().jump(body, &[]);
        self.return_failure(self.fail);
        self.builder.switch_to_block(body);
        self.fail = fail;
        keys
    }

    /// Runs the function's scout, on copies of the locals, if its memo has outgrown the caches.
    fn scout_ahead(&mut self, id: FunctionId) {
        let Some(scout) = scout(&self.function.body) else {
            return;
        };
        let done = self.builder.create_block();
        let probe = self.address(self.shared.addresses.probes[id.0]);
        let is_slow = self.load(probe, offset_of!(Probe, is_slow));
        self.proceed_if(is_slow, done);
        let (locals, fail) = (self.locals.clone(), self.fail);
        self.locals = locals.iter().map(|local| self.place(local.of)).collect();
        for (index, &parameter) in locals[..self.function.parameters].iter().enumerate() {
            let argument = self.read(parameter);
            self.write(self.locals[index], argument);
        }
        (self.fail, self.is_scouting) = (done, true);
        self.block(&scout);
        self.jump(done, done);
        (self.locals, self.fail, self.is_scouting) = (locals, fail, false);
    }

    /// Starts to fetch the slot that a state would have in a hashed memo.
    pub(super) fn prefetch(&mut self, callee: FunctionId, arguments: &[Typed]) {
        let (_, keys) = self.words_and_keys(callee, arguments);
        let done = self.builder.create_block();
        let probe = self.address(self.shared.addresses.probes[callee.0]);
        let packed = self.pack(probe, &keys, done);
        let mark = self.builder.ins().iadd_imm_u(packed, 1);
        let (hash, shift) = (
            self.scramble(mark),
            self.load(probe, offset_of!(Probe, shift)),
        );
        let home = self.builder.ins().ushr(hash, shift);
        let offset = self.builder.ins().ishl_imm_u(home, 4);
        let cells = self.load(probe, offset_of!(Probe, words));
        let slot = self.builder.ins().iadd(cells, offset);
        self.call_helper(machine::prefetch as *const (), &[slot]);
        self.jump(done, done);
    }

    fn return_failure(&mut self, block: Block) {
        self.builder.set_cold_block(block);
        self.builder.switch_to_block(block);
        let failure = self.constant(word::EMPTY as i64);
        self.builder.ins().return_(&[failure]);
    }

    fn generation(&mut self, function: FunctionId) -> Value {
        let probe = self.address(self.shared.addresses.probes[function.0]);
        self.load(probe, offset_of!(Probe, generation))
    }

    fn move_scratch_top(&mut self, amount: i64) {
        if amount != 0 {
            let amount = self.constant(amount);
            self.count(offset_of!(Machine, scratch_top), amount);
        }
    }

    pub(super) fn call(&mut self, callee: FunctionId, arguments: &[Typed]) -> Typed {
        let word = self.call_for_word(callee, arguments);
        self.decode(word, self.shared.recurrence.functions[callee.0].result)
    }

    /// What is passed for these arguments, and the keys of their state.
    fn words_and_keys(
        &mut self,
        callee: FunctionId,
        arguments: &[Typed],
    ) -> (Vec<Value>, Vec<Value>) {
        let types = parameter_types(&self.shared.recurrence.functions[callee.0]);
        let (mut words, mut keys) = (Vec::new(), Vec::new());
        for (&argument, of) in arguments.iter().zip(types) {
            let argument = self.narrow(argument, of);
            words.push(argument.bits);
            words.extend(is_mixed(of).then_some(argument.tag));
            self.push_keys(argument, of, &mut keys);
        }
        (words, keys)
    }

    fn call_for_word(&mut self, callee: FunctionId, arguments: &[Typed]) -> Value {
        let (words, keys) = self.words_and_keys(callee, arguments);
        let [miss, done] = [(); 2].map(|()| self.builder.create_block());
        let result = self.builder.append_block_param(done, I64);
        let known = self.look_up(callee, &keys, miss);
        let is_solved = self.test(IntCC::UnsignedGreaterThan, known, word::ACTIVE as i64);
        (self.builder.ins()).brif(is_solved, done, &[known.into()], miss, &[]);

        self.builder.switch_to_block(miss);
        let id = self.shared.functions[callee.0];
        let function = self.module.declare_func_in_func(id, self.builder.func);
        let call = self.builder.ins().call(function, &words);
        let word = self.builder.inst_results(call)[0];
        (self.builder.ins()).brif(word, done, &[word.into()], self.fail, &[]);
        self.builder.switch_to_block(done);
        result
    }

    /// The position of a state in the box. Goes to `miss` if it is outside.
    fn pack(&mut self, probe: Value, keys: &[Value], miss: Block) -> Value {
        let mut packed = self.constant(0);
        for (index, &key) in keys.iter().enumerate() {
            let axis = offset_of!(Probe, axes) + index * size_of::<Axis>();
            let low = self.load(probe, axis + offset_of!(Axis, low));
            let extent = self.load(probe, axis + offset_of!(Axis, extent));
            let offset = self.builder.ins().isub(key, low);
            let inside = (self.builder.ins()).icmp(IntCC::UnsignedLessThan, offset, extent);
            self.proceed_if(inside, miss);
            let scaled = self.builder.ins().imul(packed, extent);
            packed = self.builder.ins().iadd(scaled, offset);
        }
        packed
    }

    /// The word in a state's cell. Goes to `miss` if it has no cell.
    fn look_up(&mut self, callee: FunctionId, keys: &[Value], miss: Block) -> Value {
        let probe = self.address(self.shared.addresses.probes[callee.0]);
        let packed = self.pack(probe, keys, miss);
        let cells = self.load(probe, offset_of!(Probe, words));
        let shift = self.load(probe, offset_of!(Probe, shift));
        let [hashed, search, found] = [(); 3].map(|()| self.builder.create_block());
        let index = self.builder.append_block_param(found, I64);
        (self.builder.ins()).brif(shift, hashed, &[], found, &[packed.into()]);

        self.builder.switch_to_block(hashed);
        let mark = self.builder.ins().iadd_imm_u(packed, 1);
        let hash = self.scramble(mark);
        let home = self.builder.ins().ushr(hash, shift);
        let position = self.builder.append_block_param(search, I64);
        self.builder.ins().jump(search, &[home.into()]);

        self.builder.switch_to_block(search);
        let start = self.builder.ins().iadd(position, position);
        let occupant = self.load_indexed(cells, start);
        let is_match = self.builder.ins().icmp(IntCC::Equal, occupant, mark);
        let result = self.builder.ins().iadd_imm_u(start, 1);
        let other = self.builder.create_block();
        (self.builder.ins()).brif(is_match, found, &[result.into()], other, &[]);
        self.builder.switch_to_block(other);
        let mask = self.load(probe, offset_of!(Probe, mask));
        let next = self.builder.ins().iadd_imm_u(position, 1);
        let next = self.builder.ins().band(next, mask);
        (self.builder.ins()).brif(occupant, search, &[next.into()], miss, &[]);

        self.builder.switch_to_block(found);
        self.load_indexed(cells, index)
    }

    fn scramble(&mut self, key: Value) -> Value {
        let product = self.builder.ins().imul_imm_s(key, SCRAMBLE as i64);
        let high = self.builder.ins().ushr_imm_u(product, 32);
        let folded = self.builder.ins().bxor(product, high);
        self.builder.ins().imul_imm_s(folded, SCRAMBLE as i64)
    }
}

fn scratch_count(function: &Function) -> i64 {
    let mut count = 0;
    for statement in &function.body {
        statement.walk(&mut |expr| {
            if let Expr::Builtin(Builtin::Scratch(id, _), _) = expr {
                count = count.max(id.0 as i64 + 1);
            }
        });
    }
    count
}
