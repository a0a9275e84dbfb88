//! Expressions, apart from arithmetic and calls.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use subproblem_recurrence::{BinaryOp, Builtin, Expr, Number, ScratchOp, Type, UnaryOp};

use super::{Emitter, Typed};
use crate::memo::machine::{self, Operation};
use crate::memo::ranges::Range;

impl Emitter<'_, '_> {
    pub(super) fn type_of(&self, expr: &Expr) -> Type {
        self.shared.recurrence.type_of(self.function, expr)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Typed {
        Typed {
            range: self.ranges.of(expr),
            ..self.value_of(expr)
        }
    }

    fn value_of(&mut self, expr: &Expr) -> Typed {
        match expr {
            Expr::Constant(number) => {
                let bits = self.constant(number.bits());
                self.plain(number.type_of(), bits)
            }
            Expr::Local(local) => self.read(self.locals[local.0]),
            Expr::Unary(op, operand) => {
                let operand = self.expr(operand);
                self.unary(*op, operand)
            }
            Expr::Binary(BinaryOp::Remainder, dividend, modulus)
                if self.is_modular_product(dividend, modulus) =>
            {
                self.modular_product(dividend, modulus)
            }
            Expr::Binary(BinaryOp::Remainder, dividend, modulus)
                if self.is_modular_sum(dividend, modulus) =>
            {
                self.modular_sum(dividend, modulus)
            }
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.binary(*op, left, right)
            }
            Expr::Compare(comparison, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                let holds = self.compare(*comparison, left, right);
                self.boolean(holds)
            }
            Expr::And(left, right) => {
                let left = self.expr(left);
                let (of, truth) = (self.type_of(expr), self.truth(left));
                self.either(of, truth, |this| this.expr(right), |_| left)
            }
            Expr::Or(left, right) => {
                let left = self.expr(left);
                let (of, truth) = (self.type_of(expr), self.truth(left));
                self.either(of, truth, |_| left, |this| this.expr(right))
            }
            Expr::Select(condition, yes, no)
                if matches!((&**yes, &**no), (Expr::Local(_), Expr::Local(_))) =>
            {
                let [condition, yes, no] = [condition, yes, no].map(|part| self.expr(part));
                let truth = self.truth(condition);
                self.select(truth, yes, no)
            }
            Expr::Select(condition, yes, no) => {
                let condition = self.expr(condition);
                let (of, truth) = (self.type_of(expr), self.truth(condition));
                self.either(of, truth, |this| this.expr(yes), |this| this.expr(no))
            }
            Expr::Position(subscript, length) => {
                let range = self.ranges.of(subscript);
                let subscript = match **length {
                    Expr::Constant(Number::Int(..=0xFFFF_FFFF)) => self.subscript(subscript),
                    _ => self.integer(subscript),
                };
                let length = self.integer(length);
                let position = self.position(subscript, range, length);
                self.plain(Type::INT, position)
            }
            Expr::Load(array, offset) => {
                let length = self.shared.recurrence.arrays[array.0].len() as i64;
                let whole = Expr::Constant(Number::Int(length));
                let is_checked = matches!(&**offset, Expr::Position(_, bound) if **bound == whole);
                let offset = self.integer(offset);
                // A check is nearly free here, and keeps memory safety from resting on lowering.
                if !is_checked {
                    let is_outside = self.test(IntCC::UnsignedGreaterThanOrEqual, offset, length);
                    self.fault_if(is_outside);
                }
                let base = self.address(self.shared.addresses.arrays[array.0]);
                let packed = self.shared.recurrence.arrays[array.0].packed();
                if let Some(packed) = packed.filter(|packed| packed.width < size_of::<i64>()) {
                    let bits = self.load_narrow(base, offset, packed, self.type_of(expr));
                    return self.plain(self.type_of(expr), bits);
                }
                let address = self.element(base, offset, size_of::<i64>());
                if self.type_of(expr) == Type::FLOAT {
                    return self.load_float(Type::FLOAT, address);
                }
                let bits = self.load(address, 0);
                self.plain(Type::INT, bits)
            }
            Expr::Call(callee, arguments) => {
                let arguments = self.each(arguments);
                self.call(*callee, &arguments)
            }
            Expr::Builtin(Builtin::Narrow(Type::INT), operands)
                if let [Expr::Builtin(Builtin::Object(class, ScratchOp::Get), cell)] =
                    &operands[..]
                    && class.holds == Type::INT | Type::INFINITY =>
            {
                self.finite_item(*class, cell)
            }
            Expr::Builtin(Builtin::New(class), roots) => self.new_object(*class, roots),
            Expr::Builtin(Builtin::Object(class, op), operands) => {
                self.object(*class, *op, operands)
            }
            Expr::Builtin(builtin, operands) => {
                let operands = self.each(operands);
                self.builtin(*builtin, &operands)
            }
        }
    }

    pub(super) fn each(&mut self, exprs: &[Expr]) -> Vec<Typed> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The value of an expression that faults unless it is an int or a bool.
    pub(super) fn integer(&mut self, expr: &Expr) -> Value {
        let number = self.expr(expr);
        self.narrow(number, Type::BOOL | Type::INT).bits
    }

    /// As [`Self::integer`], for one that is checked against a length of 32 bits. If adding a small constant
    /// overflows, the result is so large that it fails that check.
    pub(super) fn subscript(&mut self, expr: &Expr) -> Value {
        if let Expr::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), start, step) = expr
            && let Expr::Constant(Number::Int(step)) = **step
            && i32::try_from(step).is_ok()
            && self.type_of(start) == Type::INT
        {
            let (start, step) = (
                self.integer(start),
                if *op == BinaryOp::Add { step } else { -step },
            );
            return self.builder.ins().iadd_imm_s(start, step);
        }
        self.integer(expr)
    }

    /// Ends the block with a jump that depends on the truth of `condition`.
    pub(super) fn branch(&mut self, condition: &Expr, yes: Block, no: Block) {
        match condition {
            Expr::Unary(UnaryOp::Not, operand) => self.branch(operand, no, yes),
            Expr::And(left, right) | Expr::Or(left, right) => {
                let undecided = self.builder.create_block();
                match condition {
                    Expr::And(..) => self.branch(left, undecided, no),
                    _ => self.branch(left, yes, undecided),
                }
                self.builder.switch_to_block(undecided);
                self.branch(right, yes, no);
            }
            _ => {
                let condition = self.expr(condition);
                let truth = self.truth(condition);
                self.builder.ins().brif(truth, yes, &[], no, &[]);
            }
        }
    }

    pub(super) fn truth(&mut self, number: Typed) -> Value {
        if !Type::FLOAT.within(number.of) {
            return self.test(IntCC::NotEqual, number.bits, 0);
        }
        let (float, zero) = (self.as_float(number), self.builder.ins().f64const(0.0));
        self.builder.ins().fcmp(FloatCC::NotEqual, float, zero)
    }

    /// A subscript in bounds takes one comparison. A negative one is rarer, and wraps out of line.
    pub(super) fn position(&mut self, subscript: Value, range: Range, length: Value) -> Value {
        let is_inside = |this: &mut Self, position| {
            (this.builder.ins()).icmp(IntCC::UnsignedLessThan, position, length)
        };
        if range.within(Range::NATURAL) {
            let is_plain = is_inside(self, subscript);
            self.proceed_if(is_plain, self.fail);
            return subscript;
        }
        let [wrap, rejoin, done] = [(); 3].map(|()| self.builder.create_block());
        let position = self.builder.append_block_param(done, I64);
        if range.high < 0 {
            self.builder.ins().jump(wrap, &[]);
        } else {
            let is_plain = is_inside(self, subscript);
            (self.builder.ins()).brif(is_plain, done, &[subscript.into()], wrap, &[]);
            // Cranelift would put a block of its own for the way back among the hot ones.
            self.builder.set_cold_block(wrap);
            self.builder.set_cold_block(rejoin);
        }
        self.builder.switch_to_block(wrap);
        let wrapped = self.builder.ins().iadd(subscript, length);
        let has_wrapped = is_inside(self, wrapped);
        (self.builder.ins()).brif(has_wrapped, rejoin, &[], self.fail, &[]);
        self.builder.switch_to_block(rejoin);
        self.builder.ins().jump(done, &[wrapped.into()]);
        self.builder.switch_to_block(done);
        position
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Typed]) -> Typed {
        match (builtin, operands) {
            (Builtin::Narrow(of), &[operand]) => self.narrow(operand, of),
            (Builtin::Is(class), &[operand]) => {
                let is = self.is_class(operand, class);
                self.boolean(is)
            }
            (Builtin::Strip(strip), _) => {
                self.call_on_operands(machine::strip as *const (), strip, operands);
                self.operand(0, Type::INT)
            }
            (Builtin::Elementary(function), _) => self.elementary(function, operands),
            (Builtin::Stripped(position, of), _) => self.operand(position, of),
            (Builtin::Length, &[handle]) => {
                let [_, length] = self.sequence(handle.bits);
                self.plain(Type::INT, length)
            }
            (Builtin::Item, &[handle, position]) => self.sequence_item(handle.bits, position.bits),
            (Builtin::BitLength, &[operand]) if operand.of.is_integral() => {
                let magnitude = self.builder.ins().iabs(operand.bits);
                let zeros = self.builder.ins().clz(magnitude);
                let width = self.constant(64);
                let length = self.builder.ins().isub(width, zeros);
                self.plain(Type::INT, length)
            }
            (Builtin::Scratch(id, op), [] | [_])
                if let Some(helper) = machine::scratch_helper(op) =>
            {
                let (id, zero) = (self.address(id.0), self.constant(0));
                let [bits, tag] =
                    (operands.first()).map_or([zero; 2], |operand| [operand.bits, operand.tag]);
                let succeeded = self.call_helper(helper, &[id, bits, tag]);
                self.proceed_if(succeeded, self.fail);
                self.operand(0, builtin.result())
            }
            _ => self.delegate(Operation::Builtin(builtin), operands, builtin.result()),
        }
    }
}
