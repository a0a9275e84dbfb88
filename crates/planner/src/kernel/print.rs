//! A kernel as text. Scalars are named `s1`, vectors `v2` and blocks `b3`.

use std::fmt::{Display, Formatter, Result};

use super::{Address, Argument, End, Kernel, Lane, Op, Test, Value};

/// The name of a variant, in lower case.
fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

impl Display for Lane {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        formatter.write_str(&word(self))
    }
}

impl Display for Kernel {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        for (id, block) in self.blocks.iter().enumerate() {
            let remark = if block.cold { " cold" } else { "" };
            writeln!(
                formatter,
                "b{id}({}):{remark}",
                self.names(&block.parameters)
            )?;
            for (value, op) in &block.instructions {
                match op.is_store() {
                    true => writeln!(formatter, "    {}", self.op(op))?,
                    false => writeln!(formatter, "    {} = {}", self.name(*value), self.op(op))?,
                }
            }
            writeln!(formatter, "    {}", self.end(&block.end))?;
        }
        Ok(())
    }
}

impl Kernel {
    fn name(&self, value: Value) -> String {
        let is_vector = self.is_vector[value.0 as usize];
        format!("{}{}", if is_vector { 'v' } else { 's' }, value.0)
    }

    fn names(&self, values: &[Value]) -> String {
        let names: Vec<String> = values.iter().map(|&value| self.name(value)).collect();
        names.join(", ")
    }

    fn address(&self, address: Address) -> String {
        let Address {
            base,
            index,
            displacement,
            lane,
        } = address;
        if base == Value::ARGUMENTS {
            return format!("{lane} [{}]", slot(displacement as usize));
        }
        let index = index.map_or(String::new(), |index| {
            format!(" + {}*{}", lane.bytes(), self.name(index))
        });
        let displacement = match displacement {
            0 => String::new(),
            ..0 => format!(" - {}", displacement.unsigned_abs()),
            1.. => format!(" + {displacement}"),
        };
        format!("{lane} [{}{index}{displacement}]", self.name(base))
    }

    fn test(&self, test: Test) -> String {
        let (a, relation, b) = match test {
            Test::Less(a, b) => (a, "<", b),
            Test::Below(a, b) => (a, "below", b),
            Test::Equal(a, b) => (a, "==", b),
            Test::Any(mask) => return format!("any {}", self.name(mask)),
        };
        format!("{} {relation} {}", self.name(a), self.name(b))
    }

    fn op(&self, op: &Op) -> String {
        let operands = self.names(&op.operands());
        let store = |mnemonic: &str, address, value| {
            format!("{mnemonic} {}, {}", self.address(address), self.name(value))
        };
        match *op {
            Op::Arguments => "arguments".into(),
            Op::Int(value) => value.to_string(),
            Op::Scalar(op, ..) => format!("{} {operands}", word(op)),
            Op::BitCount(_) => format!("bit_count {operands}"),
            Op::Select(test, yes, no) => {
                let (test, yes, no) = (self.test(test), self.name(yes), self.name(no));
                format!("{yes} if {test} else {no}")
            }
            Op::Load(address) => format!("load {}", self.address(address)),
            Op::LoadSplat(address) => format!("load_splat {}", self.address(address)),
            Op::LoadVector(address) => format!("load_vector {}", self.address(address)),
            Op::Store(address, value) => store("store", address, value),
            Op::StoreFirst(address, value) => store("store_first", address, value),
            Op::StoreVector(address, value) => store("store_vector", address, value),
            Op::Constant(bytes) => {
                let bytes = bytes[..self.vector_bytes].iter();
                let digits: String = bytes.map(|byte| format!("{byte:02x}")).collect();
                format!("bytes {digits}")
            }
            Op::Splat(lane, _) => format!("splat {lane} {operands}"),
            Op::Gather(lane, ..) => format!("gather {lane} {operands}"),
            Op::Vector(op, lane, ..) => format!("{} {lane} {operands}", word(op)),
            Op::Shift(op, lane, ..) => format!("shift_{} {lane} {operands}", word(op)),
            Op::Blend(..) => format!("blend {operands}"),
            Op::Absolute(lane, _) => format!("absolute {lane} {operands}"),
            Op::Reverse(lane, _) => format!("reverse {lane} {operands}"),
            Op::Apply(function, ..) => format!("{} {operands}", word(function)),
            Op::ToFloats(_) => format!("to_floats {operands}"),
        }
    }

    fn end(&self, end: &End) -> String {
        match end {
            End::Jump(target, arguments) => format!("jump b{target}({})", self.names(arguments)),
            End::Branch(test, yes, no) => format!("jump b{yes} if {} else b{no}", self.test(*test)),
            End::Return(status) => format!("return {}", word(status)),
        }
    }
}

/// Names a byte of the arguments after the last slot that starts at or before it.
fn slot(byte: usize) -> String {
    let start = |argument: Argument| Argument::SLOT_BYTES * argument as usize;
    let mut arguments = Argument::ALL.into_iter();
    let argument = arguments.rfind(|&argument| start(argument) <= byte);
    let argument = argument.unwrap_or(Argument::Cells);
    match byte - start(argument) {
        0 => format!("{argument:?}"),
        beyond => format!("{argument:?} + {beyond}"),
    }
}
