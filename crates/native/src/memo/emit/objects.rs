//! The heap's objects, and sequences. Cells are read, written and appended in line.

use std::mem::offset_of;
use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Value};
use subproblem_recurrence::{AliasClass, Builtin, Effects, Expr, Format, Header, Heap, Number};
use subproblem_recurrence::{ScratchOp, SequenceTable, Statement, Type};

use super::{Emitter, Typed};
use crate::memo::machine::{self, Machine, Operation};
use crate::memo::ranges;
use crate::memo::word::{self, Tagged};

const HEAP: usize = offset_of!(Machine, heap);
const SEQUENCES: usize = offset_of!(Machine, sequence_table);

/// Where an object's cells are, and how many it has.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) start: Value,
    pub(super) length: Value,
}

impl Emitter<'_, '_> {
    fn machine_field(&mut self, offset: usize) -> Value {
        let machine = self.address(self.shared.addresses.machine);
        self.load(machine, offset)
    }

    fn require_below(&mut self, value: Value, bound: Value) {
        let is_below = (self.builder.ins()).icmp(IntCC::UnsignedLessThan, value, bound);
        self.proceed_if(is_below, self.fail);
    }

    fn header(&mut self, handle: Value) -> Value {
        let count = self.machine_field(HEAP + offset_of!(Heap, count));
        self.require_below(handle, count);
        let table = self.machine_field(HEAP + offset_of!(Heap, table));
        self.element(table, handle, size_of::<Header>())
    }

    /// One of a header's lengths or capacities.
    fn header_count(&mut self, header: Value, field: usize, format: Format) -> Value {
        (self.builder.ins()).uload32(MemFlagsData::trusted(), header, count_offset(field, format))
    }

    fn view(&mut self, class: AliasClass, handle: &Expr) -> View {
        if let Some(view) = self.kept_view(class, handle) {
            return view;
        }
        let handle = self.integer(handle);
        let header = self.header(handle);
        View {
            start: self.load(header, offset_of!(Header, start)),
            length: self.header_count(header, offset_of!(Header, lengths), class.format),
        }
    }

    fn kept_view(&self, class: AliasClass, handle: &Expr) -> Option<View> {
        let mut views = self.views.iter();
        let found = views.find(|(id, known, _)| *id == class.id && known == handle);
        found.map(|&(.., view)| view)
    }

    /// Emits a loop with the views that it can't change read beforehand.
    pub(super) fn with_views(&mut self, statement: &Statement, emit: impl FnOnce(&mut Self)) {
        let (effects, outer) = (
            Effects::of(std::slice::from_ref(statement)),
            self.views.len(),
        );
        statement.walk(&mut |expr| {
            if let Expr::Builtin(Builtin::Object(class, op), operands) = expr
                && matches!(op, ScratchOp::Length | ScratchOp::Get | ScratchOp::Set)
                && !effects.resized.contains(&class.id)
                && let handle @ (Expr::Constant(_) | Expr::Local(_)) = &operands[0]
                && !matches!(handle, Expr::Local(local) if effects.assigned.contains_key(local))
                && self.kept_view(*class, handle).is_none()
            {
                let view = self.view(*class, handle);
                self.views.push((class.id, handle.clone(), view));
            }
        });
        emit(self);
        self.views.truncate(outer);
    }

    pub(super) fn object(&mut self, class: AliasClass, op: ScratchOp, operands: &[Expr]) -> Typed {
        let int = match (op, operands) {
            (ScratchOp::Length, [handle]) => self.view(class, handle).length,
            (ScratchOp::Get, [handle, subscript]) => {
                let cell = self.cell(class, handle, subscript);
                return self.load_cell(class, cell);
            }
            (ScratchOp::Set, [handle, subscript, item]) => {
                let item = self.expr(item);
                let cell = self.cell(class, handle, subscript);
                self.store_cell(class, cell, item);
                self.constant(0)
            }
            (ScratchOp::Push, [handle, item]) => {
                let (handle, item) = (self.integer(handle), self.expr(item));
                self.push(class, handle, item);
                self.constant(0)
            }
            (ScratchOp::Find, [handle, key]) => {
                let arguments = [self.integer(handle), self.integer(key)];
                self.call_helper(machine::find as *const (), &arguments)
            }
            (ScratchOp::Entry, [handle, key]) => {
                let arguments = [self.integer(handle), self.integer(key)];
                self.call_helper(machine::enter as *const (), &arguments)
            }
            (ScratchOp::Key, [handle, position]) => {
                let arguments = [self.integer(handle), self.integer(position)];
                let is_found = self.call_helper(machine::key as *const (), &arguments);
                self.proceed_if(is_found, self.fail);
                return self.operand(0, Type::INT);
            }
            _ => {
                let (builtin, operands) = (Builtin::Object(class, op), self.each(operands));
                return self.delegate(Operation::Builtin(builtin), &operands, Type::INT);
            }
        };
        self.plain(Type::INT, int)
    }

    /// An item of a list of ints and infinities, which faults unless it is an int.
    pub(super) fn finite_item(&mut self, class: AliasClass, operands: &[Expr]) -> Typed {
        let holds = Type::INT;
        let item = self.object(AliasClass { holds, ..class }, ScratchOp::Get, operands);
        let is_finite = self.fits(item.bits, class.format, 1);
        self.proceed_if(is_finite, self.fail);
        item
    }

    /// A new object. The roots are evaluated only if it is time to collect the garbage.
    pub(super) fn new_object(&mut self, class: AliasClass, roots: &[Expr]) -> Typed {
        let [collect, ready] = [(); 2].map(|()| self.builder.create_block());
        let allowance = self.machine_field(HEAP + offset_of!(Heap, allowance));
        let is_due = self.test(IntCC::SignedLessThan, allowance, 0);
        self.builder.ins().brif(is_due, collect, &[], ready, &[]);
        self.builder.set_cold_block(collect);
        self.builder.switch_to_block(collect);
        let roots: Vec<_> = roots.iter().map(|root| self.integer(root)).collect();
        let arguments = [self.on_stack(&roots), self.address(roots.len())];
        self.call_helper(machine::collect as *const (), &arguments);
        self.jump(ready, ready);
        self.delegate(Operation::Builtin(Builtin::New(class)), &[], Type::INT)
    }

    /// The address of a copy of some words.
    fn on_stack(&mut self, words: &[Value]) -> Value {
        let size = (words.len().max(1) * size_of::<i64>()) as u32;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3);
        let slot = self.builder.create_sized_stack_slot(slot);
        let start = self.builder.ins().stack_addr(I64, slot, 0);
        for (index, &word) in words.iter().enumerate() {
            self.store(word, start, index * size_of::<i64>());
        }
        start
    }

    fn cell(&mut self, class: AliasClass, handle: &Expr, subscript: &Expr) -> Value {
        let (value, view) = (self.subscript(subscript), self.view(class, handle));
        let position = self.position(value, self.ranges.of(subscript), view.length);
        self.element(view.start, position, class.format.bytes())
    }

    fn push(&mut self, class: AliasClass, handle: Value, item: Typed) {
        let (header, format) = (self.header(handle), class.format);
        let length = self.header_count(header, offset_of!(Header, lengths), format);
        let [check, grow, ready] = [(); 3].map(|()| self.builder.create_block());
        self.jump(check, check);
        let capacity = self.header_count(header, offset_of!(Header, capacities), format);
        let has_room = (self.builder.ins()).icmp(IntCC::UnsignedLessThan, length, capacity);
        self.builder.ins().brif(has_room, ready, &[], grow, &[]);
        self.builder.set_cold_block(grow);
        self.builder.switch_to_block(grow);
        let has_grown = self.call_helper(machine::grow as *const (), &[handle]);
        self.proceed_if(has_grown, self.fail);
        let capacity = self.header_count(header, offset_of!(Header, capacities), format);
        self.require_below(length, capacity);
        self.jump(ready, ready);

        let start = self.load(header, offset_of!(Header, start));
        let cell = self.element(start, length, format.bytes());
        self.store_cell(class, cell, item);
        let longer = self.builder.ins().iadd_imm_u(length, 1);
        let field = count_offset(offset_of!(Header, lengths), format);
        (self.builder.ins()).istore32(MemFlagsData::trusted(), longer, header, field);
    }

    fn load_cell(&mut self, class: AliasClass, cell: Value) -> Typed {
        let flags = MemFlagsData::trusted();
        let bits = match class.format {
            Format::Byte => self.builder.ins().uload8(I64, flags, cell, 0),
            Format::Int32 => self.builder.ins().sload32(flags, cell, 0),
            Format::Float => return self.load_float(class.holds, cell),
            _ => self.load(cell, 0),
        };
        match class.format {
            Format::Tagged => {
                let tag = self.load(cell, offset_of!(Tagged, tag));
                self.tagged(class.holds, bits, tag)
            }
            format => self.in_cell(bits, class.holds, format),
        }
    }

    /// The number of type `of` that has these bits in a cell that is not tagged.
    fn in_cell(&mut self, bits: Value, of: Type, format: Format) -> Typed {
        if !of.overlaps(Type::INFINITY) {
            return self.plain(of, bits);
        }
        let is_finite = self.fits(bits, format, 1);
        let infinity = |this: &mut Self| {
            let sign = this.builder.ins().band_imm_s(bits, i64::MIN);
            let magnitude = f64::INFINITY.to_bits() as i64;
            let bits = this.builder.ins().bor_imm_u(sign, magnitude);
            this.plain(Type::INFINITY, bits)
        };
        self.either(of, is_finite, |this| this.plain(Type::INT, bits), infinity)
    }

    /// Whether an int is within an int cell's range, by `margin` at both ends.
    fn fits(&mut self, int: Value, format: Format, margin: i64) -> Value {
        let (least, greatest) = (!format.greatest() + margin, format.greatest() - margin);
        let offset = self.builder.ins().iadd_imm_s(int, least.wrapping_neg());
        self.test(
            IntCC::UnsignedLessThanOrEqual,
            offset,
            greatest.wrapping_sub(least),
        )
    }

    fn store_cell(&mut self, class: AliasClass, cell: Value, item: Typed) {
        let (item, flags) = (self.narrow(item, class.holds), MemFlagsData::trusted());
        match class.format {
            Format::Byte => drop(self.builder.ins().istore8(flags, item.bits, cell, 0)),
            Format::Float => {
                let float = self.float_of_bits(item.bits);
                self.store(float, cell, 0);
            }
            Format::Tagged => {
                self.store(item.bits, cell, offset_of!(Tagged, bits));
                self.store(item.tag, cell, offset_of!(Tagged, tag));
            }
            Format::Int32 => {
                let bits = self.int_cell(class, item);
                self.builder.ins().istore32(flags, bits, cell, 0);
            }
            Format::Int64 => {
                let bits = self.int_cell(class, item);
                self.store(bits, cell, 0);
            }
        }
    }

    /// The bits of an int or an infinity in an int cell.
    fn int_cell(&mut self, class: AliasClass, item: Typed) -> Value {
        let (format, has_infinities) = (class.format, class.holds.overlaps(Type::INFINITY));
        let [misfit, done] = [(); 2].map(|()| self.builder.create_block());
        let finite = |this: &mut Self| {
            let inner = ranges::Range::new(-format.greatest(), format.greatest() - 1);
            let fits = match (format, has_infinities) {
                _ if item.range.within(inner) => return this.plain(Type::INT, item.bits),
                (_, true) => this.fits(item.bits, format, 1),
                (Format::Int32, _) => {
                    let half = this.builder.ins().ireduce(I32, item.bits);
                    let restored = this.builder.ins().sextend(I64, half);
                    this.builder.ins().icmp(IntCC::Equal, restored, item.bits)
                }
                _ => return this.plain(Type::INT, item.bits),
            };
            this.proceed_if(fits, misfit);
            this.plain(Type::INT, item.bits)
        };
        let infinite = |this: &mut Self| {
            let sign = this.builder.ins().sshr_imm_u(item.bits, 63);
            let bits = this.builder.ins().bxor_imm_u(sign, format.greatest());
            this.plain(Type::INT, bits)
        };
        let cell = self.by_integrality(Type::INT, [item, item], finite, infinite);
        self.builder.set_cold_block(misfit);
        self.jump(done, misfit);
        let machine = self.address(self.shared.addresses.machine);
        let is_too_narrow = self.constant(i64::from(format == Format::Int32));
        self.store(
            is_too_narrow,
            machine,
            HEAP + offset_of!(Heap, is_too_narrow),
        );
        self.jump(self.fail, done);
        cell.bits
    }

    /// The position of a sequence's first item among all items, and its length.
    pub(super) fn sequence(&mut self, handle: Value) -> [Value; 2] {
        let count = self.machine_field(SEQUENCES + offset_of!(SequenceTable, count));
        self.require_below(handle, count);
        let spans = self.machine_field(SEQUENCES + offset_of!(SequenceTable, spans));
        let span = self.element(spans, handle, size_of::<Range<usize>>());
        let start = self.load(span, offset_of!(Range<usize>, start));
        let end = self.load(span, offset_of!(Range<usize>, end));
        [start, self.builder.ins().isub(end, start)]
    }

    /// Reads a [`Number`] by the layout that its `repr` gives it.
    pub(super) fn sequence_item(&mut self, handle: Value, position: Value) -> Typed {
        let [start, length] = self.sequence(handle);
        self.require_below(position, length);
        let items = self.machine_field(SEQUENCES + offset_of!(SequenceTable, items));
        let index = self.builder.ins().iadd(start, position);
        let item = self.element(items, index, size_of::<Number>());
        let (tag, word) = (self.load(item, 0), self.load(item, size_of::<u64>()));
        let truth = self.builder.ins().ireduce(I8, word);
        let truth = self.builder.ins().uextend(I64, truth);
        let is_bool = self.test(IntCC::Equal, tag, word::BOOL);
        let bits = self.builder.ins().select(is_bool, truth, word);
        self.tagged(Type::ANY, bits, tag)
    }
}

fn count_offset(field: usize, format: Format) -> i32 {
    (field + format.size_index() * size_of::<u32>()) as i32
}
