//! Translates a routine's terms for Cranelift.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use subproblem_planner::rewrite::{
    AtomId, Bounds, CELLS, INFINITY, Kind, LARGEST, Monomial, Operator, POISON, Term, Traits,
    Variable,
};

use super::Words;
use super::emit::{Bounded, Emitter, Evaluated};

/// What a word may be before it is checked.
const ANY_WORD: Bounds = Bounds::new(i64::MIN, i64::MAX);

impl Emitter<'_> {
    /// Emits something, unless its value is still at hand.
    fn once(
        &mut self,
        what: Evaluated,
        traits: Traits,
        emit: impl FnOnce(&mut Self) -> Bounded,
    ) -> Bounded {
        self.known(what).unwrap_or_else(|| {
            let value = emit(self).within(traits.bounds);
            self.available
                .extend((!traits.reads).then_some((what, traits.marks, Some(value))));
            value
        })
    }

    fn known(&self, what: Evaluated) -> Option<Bounded> {
        let mut available = self.available.iter().rev();
        available.find_map(|&(other, _, value)| value.filter(|_| other == what))
    }

    pub fn variable(&mut self, variable: Variable) -> Bounded {
        self.known(Evaluated::Variable(variable))
            .unwrap_or_else(|| {
                let (slot, bounds) = self.variables[variable.0];
                Bounded {
                    value: self.builder.use_var(slot),
                    bounds,
                }
            })
    }

    /// Narrows the bounds of a variable that a condition has compared with a constant.
    pub fn learn(&mut self, condition: Term, holds: bool) {
        let Some((variable, operator, constant, sense)) = self.routine.terms.as_test(condition)
        else {
            return;
        };
        let known = self.variable(variable);
        let Bounds { low, high } = known.bounds;
        let bounds = match (operator, holds == sense) {
            (Operator::Less, true) => Bounds::new(low, constant - 1),
            (Operator::Less, false) => Bounds::new(constant, high),
            (_, true) => Bounds::point(constant),
            (_, false) => Bounds::new(
                low + i64::from(low == constant),
                high - i64::from(high == constant),
            ),
        };
        self.note(variable, known.within(bounds));
    }

    fn constant(&mut self, value: i64) -> Bounded {
        Bounded {
            value: self.int(value),
            bounds: Bounds::point(value),
        }
    }

    pub fn term(&mut self, term: Term) -> Bounded {
        let terms = &self.routine.terms;
        self.once(Evaluated::Term(term), terms.traits(term), |this| {
            let mut sum = None;
            for monomial in terms.monomials(term) {
                let product = this.monomial(monomial);
                sum = Some(sum.map_or(product, |sum| this.binary(Operator::Add, sum, product)));
            }
            sum.unwrap_or_else(|| this.constant(0))
        })
    }

    fn monomial(&mut self, monomial: &Monomial) -> Bounded {
        match (monomial.coefficient, &monomial.atoms[..]) {
            (1, &[atom]) => self.atom(atom),
            (-1, &[atom]) => {
                let Bounded { value, bounds } = self.atom(atom);
                Bounded {
                    value: self.builder.ins().ineg(value),
                    bounds: bounds.negated(),
                }
            }
            (coefficient, atoms) => {
                atoms
                    .iter()
                    .fold(self.constant(coefficient), |product, &atom| {
                        let factor = self.atom(atom);
                        self.binary(Operator::Multiply, product, factor)
                    })
            }
        }
    }

    fn load(&mut self, words: Words, index: Term) -> Bounded {
        let (address, displacement) = self.element(words, index);
        let value = self
            .builder
            .ins()
            .load(I64, MemFlagsData::trusted(), address, displacement);
        Bounded {
            value,
            bounds: ANY_WORD,
        }
    }

    pub fn atom(&mut self, id: AtomId) -> Bounded {
        let terms = &self.routine.terms;
        let (kind, operands) = (terms.atom(id).kind, &terms.atom(id).operands);
        if let Kind::Variable(variable) = kind {
            return self.variable(variable);
        }
        self.once(
            Evaluated::Atom(id),
            terms.atom_traits(id),
            |this| match kind {
                Kind::Variable(variable) => this.variable(variable),
                Kind::Infinity => this.constant(INFINITY),
                Kind::Fault => {
                    this.leave(this.fault);
                    this.constant(0)
                }
                Kind::Load(array) => this.load(this.addresses.arrays[array], operands[0]),
                Kind::Read(buffer) => this.load(this.addresses.buffers[buffer.0], operands[0]),
                Kind::Call => {
                    let cell = match this.routine.neighbour == Some(id) {
                        true => Bounded {
                            value: this.builder.use_var(this.latest),
                            bounds: ANY_WORD,
                        },
                        false => this.load(this.addresses.buffers[CELLS.0], operands[0]),
                    };
                    let is_poison = this.compare(IntCC::Equal, cell.value, POISON);
                    this.leave_if(is_poison, this.fault);
                    cell
                }
                Kind::Binary(operator) => {
                    let (a, b) = (this.term(operands[0]), this.term(operands[1]));
                    this.binary(operator, a, b)
                }
                Kind::Select => this.select(operands[0], [operands[1], operands[2]]),
                Kind::Check => {
                    this.term(operands[0]);
                    this.constant(0)
                }
                Kind::Finite => {
                    let operand = this.term(operands[0]);
                    this.narrow(operand, Bounds::FINITE)
                }
                Kind::PowerOfTwo => {
                    let exponent = this.term(operands[0]);
                    let (exponent, one) = (
                        this.narrow(exponent, Bounds::new(0, LARGEST.ilog2().into())),
                        this.int(1),
                    );
                    Bounded {
                        value: this.builder.ins().ishl(one, exponent.value),
                        bounds: ANY_WORD,
                    }
                }
                Kind::BitCount => {
                    let operand = this.term(operands[0]).value;
                    Bounded {
                        value: this.builder.ins().popcnt(operand),
                        bounds: ANY_WORD,
                    }
                }
            },
        )
    }

    fn select(&mut self, condition: Term, arms: [Term; 2]) -> Bounded {
        let truth = self.term(condition).bounds;
        if truth.low == truth.high {
            return self.term(arms[usize::from(truth.low == 0)]);
        }
        let [yes, no, end] = [(); 3].map(|()| self.new_block());
        self.branch(condition, yes, no);
        let [first, second] = [(yes, true), (no, false)].map(|(block, holds)| {
            self.builder.switch_to_block(block);
            let arm = self.scope(|this| {
                this.learn(condition, holds);
                this.term(arms[usize::from(!holds)])
            });
            self.builder.ins().jump(end, &[arm.value.into()]);
            arm.bounds
        });
        self.builder.switch_to_block(end);
        Bounded {
            value: self.builder.append_block_param(end, I64),
            bounds: first.hull(second),
        }
    }

    /// Ends the current block by going one way or the other.
    pub fn branch(&mut self, condition: Term, yes: Block, no: Block) {
        let (truth, yes, no) = match self.routine.terms.monomials(condition) {
            [one, opposite]
                if one.atoms.is_empty()
                    && (one.coefficient, opposite.coefficient) == (1, -1)
                    && opposite.atoms.len() == 1 =>
            {
                (self.atom(opposite.atoms[0]), no, yes)
            }
            _ => (self.term(condition), yes, no),
        };
        self.builder.ins().brif(truth.value, yes, &[], no, &[]);
    }

    fn binary(&mut self, operator: Operator, a: Bounded, b: Bounded) -> Bounded {
        let (x, y) = (a.value, b.value);
        let bounds = operator.bounds(a.bounds, b.bounds);
        let value = match operator {
            Operator::Less if a.bounds.high < b.bounds.low => return self.constant(1),
            Operator::Less if a.bounds.low >= b.bounds.high => return self.constant(0),
            Operator::Equal if a.bounds.high < b.bounds.low || b.bounds.high < a.bounds.low => {
                return self.constant(0);
            }
            Operator::Min => self.builder.ins().smin(x, y),
            Operator::Max => self.builder.ins().smax(x, y),
            Operator::Less | Operator::Equal => {
                let condition = if operator == Operator::Less {
                    IntCC::SignedLessThan
                } else {
                    IntCC::Equal
                };
                let truth = self.builder.ins().icmp(condition, x, y);
                self.builder.ins().uextend(I64, truth)
            }
            Operator::Add if !bounds.is_finite() => self.add_extended(a, b),
            _ => {
                let [a, b] = [a, b].map(|operand| self.narrow(operand, Bounds::FINITE));
                self.on_ints(operator, a, b)
            }
        };
        Bounded { value, bounds }
    }

    fn add_extended(&mut self, a: Bounded, b: Bounded) -> Value {
        let end = self.new_block();
        for (operand, other) in [(a, b), (b, a)] {
            let Some(is_infinite) = self.is_outside(operand, Bounds::FINITE) else {
                continue;
            };
            let [infinite, finite] = [(); 2].map(|()| self.new_block());
            self.builder
                .ins()
                .brif(is_infinite, infinite, &[], finite, &[]);
            self.builder.switch_to_block(infinite);
            if !other.bounds.is_finite() {
                let sum = self.builder.ins().iadd(a.value, b.value);
                let cancels = self.compare(IntCC::Equal, sum, 0);
                self.leave_if(cancels, self.fault);
            }
            self.builder.ins().jump(end, &[operand.value.into()]);
            self.builder.switch_to_block(finite);
        }
        let sum = self.on_ints(Operator::Add, a, b);
        self.builder.ins().jump(end, &[sum.into()]);
        self.builder.switch_to_block(end);
        self.builder.append_block_param(end, I64)
    }

    fn on_ints(&mut self, operator: Operator, a: Bounded, b: Bounded) -> Value {
        let (x, y, may_overflow) = (a.value, b.value, operator.may_overflow(a.bounds, b.bounds));
        let value = match operator {
            Operator::Multiply if may_overflow => {
                let (product, overflows) = self.builder.ins().smul_overflow(x, y);
                self.leave_if(overflows, self.fault);
                product
            }
            Operator::Multiply => self.builder.ins().imul(x, y),
            Operator::Quotient => self.quotient(a, b),
            Operator::Remainder => {
                let quotient = self.quotient(a, b);
                let multiple = self.builder.ins().imul(quotient, y);
                self.builder.ins().isub(x, multiple)
            }
            Operator::And => self.builder.ins().band(x, y),
            Operator::Or => self.builder.ins().bor(x, y),
            Operator::Xor => self.builder.ins().bxor(x, y),
            _ => self.builder.ins().iadd(x, y),
        };
        if may_overflow {
            self.narrow(
                Bounded {
                    value,
                    bounds: ANY_WORD,
                },
                Bounds::FINITE,
            )
            .value
        } else {
            value
        }
    }

    /// Python's `//`, which faults unless the divisor is positive.
    fn quotient(&mut self, a: Bounded, b: Bounded) -> Value {
        let divisor = self.narrow(b, Bounds::new(1, LARGEST)).value;
        let half_words = Bounds::new(0, u32::MAX.into());
        if a.bounds.within(half_words) && b.bounds.within(half_words) {
            let [dividend, divisor] =
                [a.value, divisor].map(|value| self.builder.ins().ireduce(I32, value));
            let quotient = self.builder.ins().udiv(dividend, divisor);
            return self.builder.ins().uextend(I64, quotient);
        }
        if a.bounds.low >= 0 {
            return self.builder.ins().udiv(a.value, divisor);
        }
        // For a negative `a`, `a // b` is `~(~a // b)`.
        let shift = self.int((i64::BITS - 1).into());
        let sign = self.builder.ins().sshr(a.value, shift);
        let natural = self.builder.ins().bxor(a.value, sign);
        let quotient = self.builder.ins().udiv(natural, divisor);
        self.builder.ins().bxor(quotient, sign)
    }
}
