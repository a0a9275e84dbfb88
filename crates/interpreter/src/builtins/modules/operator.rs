//! `operator`

use subproblem_syntax::{BinaryOp, CompareOp, UnaryOp};

use crate::builtins::container::sequence;
use crate::builtins::{MANY, functions, number};
use crate::{Args, Builtin, Interpreter, Module, Result, Value};

pub(super) static MODULE: Module = Module {
    name: "operator",
    functions: table! {
        "add"(2..=2) => |vm, args| vm.binary(BinaryOp::Add, &args[0], &args[1]),
        "sub"(2..=2) => |vm, args| vm.binary(BinaryOp::Sub, &args[0], &args[1]),
        "mul"(2..=2) => |vm, args| vm.binary(BinaryOp::Mul, &args[0], &args[1]),
        "truediv"(2..=2) => |vm, args| vm.binary(BinaryOp::Div, &args[0], &args[1]),
        "floordiv"(2..=2) => |vm, args| vm.binary(BinaryOp::FloorDiv, &args[0], &args[1]),
        "mod"(2..=2) => |vm, args| vm.binary(BinaryOp::Mod, &args[0], &args[1]),
        "pow"(2..=2) => |vm, args| vm.binary(BinaryOp::Pow, &args[0], &args[1]),
        "lshift"(2..=2) => |vm, args| vm.binary(BinaryOp::Shl, &args[0], &args[1]),
        "rshift"(2..=2) => |vm, args| vm.binary(BinaryOp::Shr, &args[0], &args[1]),
        "and_"(2..=2) => |vm, args| vm.binary(BinaryOp::BitAnd, &args[0], &args[1]),
        "or_"(2..=2) => |vm, args| vm.binary(BinaryOp::BitOr, &args[0], &args[1]),
        "xor"(2..=2) => |vm, args| vm.binary(BinaryOp::BitXor, &args[0], &args[1]),
        "concat"(2..=2) => |vm, args| vm.binary(BinaryOp::Add, &args[0], &args[1]),
        "iadd"(2..=2) => |vm, args| vm.in_place(BinaryOp::Add, &args[0], &args[1]),
        "isub"(2..=2) => |vm, args| vm.in_place(BinaryOp::Sub, &args[0], &args[1]),
        "imul"(2..=2) => |vm, args| vm.in_place(BinaryOp::Mul, &args[0], &args[1]),
        "itruediv"(2..=2) => |vm, args| vm.in_place(BinaryOp::Div, &args[0], &args[1]),
        "ifloordiv"(2..=2) => |vm, args| vm.in_place(BinaryOp::FloorDiv, &args[0], &args[1]),
        "imod"(2..=2) => |vm, args| vm.in_place(BinaryOp::Mod, &args[0], &args[1]),
        "ipow"(2..=2) => |vm, args| vm.in_place(BinaryOp::Pow, &args[0], &args[1]),
        "ilshift"(2..=2) => |vm, args| vm.in_place(BinaryOp::Shl, &args[0], &args[1]),
        "irshift"(2..=2) => |vm, args| vm.in_place(BinaryOp::Shr, &args[0], &args[1]),
        "iand"(2..=2) => |vm, args| vm.in_place(BinaryOp::BitAnd, &args[0], &args[1]),
        "ior"(2..=2) => |vm, args| vm.in_place(BinaryOp::BitOr, &args[0], &args[1]),
        "ixor"(2..=2) => |vm, args| vm.in_place(BinaryOp::BitXor, &args[0], &args[1]),
        "neg"(1..=1) => |vm, args| vm.unary(UnaryOp::Neg, &args[0]),
        "pos"(1..=1) => |vm, args| vm.unary(UnaryOp::Pos, &args[0]),
        "invert"(1..=1) => |vm, args| vm.unary(UnaryOp::Invert, &args[0]),
        "inv"(1..=1) => |vm, args| vm.unary(UnaryOp::Invert, &args[0]),
        "not_"(1..=1) => |vm, args| vm.unary(UnaryOp::Not, &args[0]),
        "abs"(1..=1) => functions::abs,
        "truth"(1..=1) => |vm, args| vm.truth(&args[0]).map(Value::Bool),
        "index"(1..=1) => |_, args| number::to_integer(&args[0]).map(Value::from),
        "eq"(2..=2) => |vm, args| compare(vm, CompareOp::Eq, args),
        "ne"(2..=2) => |vm, args| compare(vm, CompareOp::Ne, args),
        "lt"(2..=2) => |vm, args| compare(vm, CompareOp::Lt, args),
        "le"(2..=2) => |vm, args| compare(vm, CompareOp::Le, args),
        "gt"(2..=2) => |vm, args| compare(vm, CompareOp::Gt, args),
        "ge"(2..=2) => |vm, args| compare(vm, CompareOp::Ge, args),
        "is_"(2..=2) => |vm, args| compare(vm, CompareOp::Is, args),
        "is_not"(2..=2) => |vm, args| compare(vm, CompareOp::IsNot, args),
        "contains"(2..=2) => |vm, args| vm.contains(&args[0], &args[1]).map(Value::Bool),
        "countOf"(2..=2) => sequence::count,
        "getitem"(2..=2) => |vm, args| vm.item(&args[0], &args[1]),
        "setitem"(3..=3) => |vm, args| {
            vm.set_item(&args[0], &args[1], args[2].clone()).map(|()| Value::None)
        },
        "delitem"(2..=2) => |vm, args| vm.delete_item(&args[0], &args[1]).map(|()| Value::None),
        "itemgetter"(1..=MANY) => item_getter,
    },
    constants: &[],
};

fn compare(vm: &mut Interpreter, op: CompareOp, args: Args<'_>) -> Result<Value> {
    vm.compare(op, &args[0], &args[1]).map(Value::Bool)
}

fn item_getter(_: &mut Interpreter, keys: Args<'_>) -> Result<Value> {
    static GET: Builtin = Builtin::new("itemgetter", 2..=2, |vm, args| {
        let keys = vm.collect(&args[0])?;
        let mut items = keys
            .iter()
            .map(|key| vm.item(&args[1], key))
            .collect::<Result<Vec<_>>>()?;
        Ok(if keys.len() == 1 {
            items.remove(0)
        } else {
            Value::tuple(items)
        })
    });
    Ok(Value::method(
        Value::tuple(keys.iter().cloned()),
        Value::Builtin(&GET),
    ))
}
