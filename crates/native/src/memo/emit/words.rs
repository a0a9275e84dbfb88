//! Converts numbers to the words and keys of [`word`], and back.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use subproblem_recurrence::Type;

use super::{Emitter, Typed};
use crate::memo::word::{self, key};

const INFINITY_BITS: i64 = f64::INFINITY.to_bits() as i64;

impl Emitter<'_, '_> {
    /// The word of a result of type `of`.
    pub(super) fn encode(&mut self, number: Typed, of: Type) -> Value {
        let number = self.narrow(number, of);
        let has_floats = Type::FLOAT.within(of);
        let word = self.by_class(number, Type::INT, |this, tag| {
            let bits = number.bits;
            let word = match tag {
                word::BOOL => this.builder.ins().iadd_imm_u(bits, word::FALSE as i64),
                word::INT if has_floats => {
                    this.biased(bits, word::int_bias(of), word::FIRST_INT, word::FIRST_FLOAT)
                }
                word::INT => this.biased(bits, word::int_bias(of), word::FIRST_INT, 0),
                _ if has_floats => this.biased(bits, word::FIRST_FLOAT, word::FIRST_FLOAT, 0),
                _ => {
                    let sign = this.builder.ins().ushr_imm_u(bits, 63);
                    this.builder.ins().iadd_imm_u(sign, word::INFINITY as i64)
                }
            };
            this.plain(Type::INT, word)
        });
        word.bits
    }

    /// `bits + bias`, which faults outside `first..end`. An end of zero is 2^64.
    fn biased(&mut self, bits: Value, bias: u64, first: u64, end: u64) -> Value {
        let offset = (self.builder.ins()).iadd_imm_s(bits, bias.wrapping_sub(first) as i64);
        let extent = end.wrapping_sub(first) as i64;
        let outside = self.test(IntCC::UnsignedGreaterThanOrEqual, offset, extent);
        self.fault_if(outside);
        self.builder.ins().iadd_imm_s(bits, bias as i64)
    }

    /// Branches on the Python type of a number, and gives what `arm` makes for its tag.
    fn by_class(
        &mut self,
        number: Typed,
        result: Type,
        mut arm: impl FnMut(&mut Self, i64) -> Typed,
    ) -> Typed {
        let classes = [
            (Type::INT, word::INT),
            (Type::BOOL, word::BOOL),
            (Type::FLOAT, word::FLOAT),
        ];
        let place = self.place(result);
        let done = self.builder.create_block();
        let mut left = classes
            .iter()
            .filter(|(class, _)| number.of.overlaps(*class));
        let last = left.next_back().map_or(word::INT, |&(_, tag)| tag);
        for &(_, tag) in left {
            let other = self.builder.create_block();
            let matches = self.test(IntCC::Equal, number.tag, tag);
            self.proceed_if(matches, other);
            let value = arm(self, tag);
            self.write(place, value);
            self.jump(done, other);
        }
        let value = arm(self, last);
        self.write(place, value);
        self.jump(done, done);
        self.read(place)
    }

    /// The number in the word of a result of type `of`.
    pub(super) fn decode(&mut self, word: Value, of: Type) -> Typed {
        let less = |this: &mut Self, of, bias: u64| {
            let bits = (this.builder.ins()).iadd_imm_s(word, bias.wrapping_neg() as i64);
            this.plain(of, bits)
        };
        // Each class, with the least word that it takes, in rising order.
        let mut classes = Vec::new();
        if of.overlaps(Type::BOOL) {
            classes.push((word::FALSE, less(self, Type::BOOL, word::FALSE)));
        }
        if of & Type::FLOAT == Type::INFINITY {
            let sign = self.builder.ins().ishl_imm_u(word, 63);
            let bits = self.builder.ins().bor_imm_u(sign, INFINITY_BITS);
            classes.push((word::INFINITY, self.plain(Type::INFINITY, bits)));
        }
        if of.overlaps(Type::INT) || of == Type::NEVER {
            classes.push((word::FIRST_INT, less(self, Type::INT, word::int_bias(of))));
        }
        if Type::FLOAT.within(of) {
            classes.push((
                word::FIRST_FLOAT,
                less(self, Type::FLOAT, word::FIRST_FLOAT),
            ));
        }
        let mut number = classes[0].1;
        for &(first, class) in &classes[1..] {
            let reaches = self.test(IntCC::UnsignedGreaterThanOrEqual, word, first as i64);
            number = self.select(reaches, class, number);
        }
        Typed { of, ..number }
    }

    /// The same number, which faults unless it is of type `of`.
    pub(super) fn narrow(&mut self, number: Typed, of: Type) -> Typed {
        if number.of.within(of) {
            return number;
        }
        for class in [Type::BOOL, Type::INT, Type::FLOAT] {
            if number.of.overlaps(class) && !of.overlaps(class) {
                let excluded = self.is_class(number, class);
                self.fault_if(excluded);
            }
        }
        if of & Type::FLOAT == Type::INFINITY && Type::FLOAT.within(number.of) {
            let is_float = self.is_float(number);
            let magnitude = self.builder.ins().band_imm_u(number.bits, i64::MAX);
            let is_finite = self.test(IntCC::NotEqual, magnitude, INFINITY_BITS);
            let excluded = self.builder.ins().band(is_float, is_finite);
            self.fault_if(excluded);
        }
        Typed {
            range: number.range,
            ..self.tagged(number.of & of, number.bits, number.tag)
        }
    }

    /// Whether a number is a `bool`, an `int` or a `float`, as `class` says.
    pub(super) fn is_class(&mut self, number: Typed, class: Type) -> Value {
        let tag = super::fixed_tag(class).unwrap_or(word::INT);
        self.test(IntCC::Equal, number.tag, tag)
    }

    /// Appends the keys of an argument for a parameter of type `of`. Equal numbers get equal keys.
    pub(super) fn push_keys(&mut self, number: Typed, of: Type, keys: &mut Vec<Value>) {
        if of.is_integral() {
            return keys.push(number.bits);
        }
        let is_float = self.is_float(number);
        let float = self.as_float(number);
        // A NaN equals nothing, and -0.0 equals a number that behaves differently.
        let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, float, float);
        let is_minus_zero = self.test(IntCC::Equal, number.bits, i64::MIN);
        let has_no_key = self.builder.ins().bor(is_nan, is_minus_zero);
        self.fault_if(has_no_key);

        let truncated = self.builder.ins().fcvt_to_sint_sat(I64, float);
        let restored = self.builder.ins().fcvt_from_sint(F64, truncated);
        let is_same = self.builder.ins().fcmp(FloatCC::Equal, restored, float);
        let is_unclamped = self.test(IntCC::NotEqual, truncated, i64::MAX);
        let is_whole = self.builder.ins().band(is_same, is_unclamped);
        let magnitude = self.builder.ins().band_imm_u(number.bits, i64::MAX);
        let is_infinite = self.test(IntCC::Equal, magnitude, INFINITY_BITS);
        let sign = self.builder.ins().sshr_imm_u(number.bits, 63);
        let is_integral = self.builder.ins().bxor_imm_u(is_float, 1);

        let mut pair = [number.bits, self.constant(key::BITS)];
        for (condition, value, kind) in [
            (is_infinite, sign, key::SIGN),
            (is_whole, truncated, key::WHOLE),
            (is_integral, number.bits, key::WHOLE),
        ] {
            let kind = self.constant(kind);
            pair[0] = self.builder.ins().select(condition, value, pair[0]);
            pair[1] = self.builder.ins().select(condition, kind, pair[1]);
        }
        keys.extend(pair);
    }
}
