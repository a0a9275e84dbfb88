//! Functions of floats.

use cranelift_codegen::ir::{self, AbiParam, InstBuilder, StackSlotData, StackSlotKind, types};
use subproblem_planner::kernel::{Lane, Value};
use subproblem_recurrence::Elementary;

use super::{BITS, Translator, VECTOR_BYTES, flags};
use crate::backend::library::{self, REQUESTED_VECTOR, Request};

impl Translator<'_> {
    pub(super) fn elementary(&mut self, function: Elementary, inputs: &[Value]) -> ir::Value {
        let first = self.lanes(inputs[0], Lane::F64);
        match function {
            Elementary::Sqrt => self.builder.ins().sqrt(first),
            Elementary::Single => {
                let singles = self.builder.ins().fvdemote(first);
                self.builder.ins().fvpromote_low(singles)
            }
            _ => self.call_library(function, inputs),
        }
    }

    fn call_library(&mut self, function: Elementary, inputs: &[Value]) -> ir::Value {
        let (size, alignment) = (size_of::<Request>() as u32, VECTOR_BYTES.ilog2() as u8);
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, alignment);
        let slot = self.builder.create_sized_stack_slot(slot);
        let request = self.builder.ins().stack_addr(types::I64, slot, 0);
        // The request is for the widest vectors, so the lanes beyond ours are masked off.
        let zeros = self.constant(&[0; VECTOR_BYTES]);
        for (&input, start) in inputs.iter().zip((0..).step_by(REQUESTED_VECTOR)) {
            for (half, offset) in [(self.get(input), 0), (zeros, VECTOR_BYTES as i32)] {
                (self.builder.ins()).store(flags(), half, request, start + offset);
            }
        }
        let mut signature = ir::Signature::new(self.builder.func.signature.call_conv);
        signature.params = vec![AbiParam::new(types::I64); 2];
        let signature = self.builder.import_signature(signature);
        let [callee, function] = [library::apply as *const () as i64, function as i64]
            .map(|word| self.builder.ins().iconst(types::I64, word));
        (self.builder.ins()).call_indirect(signature, callee, &[request, function]);
        self.builder.ins().load(BITS, flags(), request, 0)
    }
}
