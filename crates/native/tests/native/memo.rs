//! The top-down strategy.

use subproblem_limits::{Halt, Limits};
use subproblem_native::{Memo, Stop};
use subproblem_recurrence::BinaryOp::{self, *};
use subproblem_recurrence::Number::{self, Bool, Float, Int};
use subproblem_recurrence::{
    Comparison, Expr, Function, FunctionId, Local, Recurrence, Statement, Type, UnaryOp, Variable,
};

fn int(value: i64) -> Expr {
    Expr::Constant(Int(value))
}

fn local(index: usize) -> Expr {
    Expr::Local(Local(index))
}

fn binary(left: Expr, op: BinaryOp, right: Expr) -> Expr {
    Expr::Binary(op, left.into(), right.into())
}

fn call<const N: usize>(arguments: [Expr; N]) -> Expr {
    Expr::Call(FunctionId(0), arguments.into())
}

fn select(condition: Expr, yes: Expr, no: Expr) -> Expr {
    Expr::Select(condition.into(), yes.into(), no.into())
}

fn compile(parameters: &[Type], result: Type, value: Expr, memory: usize) -> Memo {
    let variable = |&holds| Variable {
        name: String::new(),
        holds,
    };
    let function = Function {
        name: "f".to_owned(),
        parameters: parameters.len(),
        locals: parameters.iter().map(variable).collect(),
        result,
        body: vec![Statement::Return(value)],
    };
    let recurrence = Recurrence {
        functions: vec![function],
        ..Recurrence::default()
    };
    Memo::new(&recurrence, &Limits::new(memory, 1)).unwrap()
}

fn on_ints(parameters: usize, value: Expr) -> Memo {
    compile(&vec![Type::INT; parameters], Type::INT, value, 2 << 30)
}

/// `f(n) = 1 + f(n - 1) if n else 0`
fn chain() -> Expr {
    let below = call([binary(local(0), Subtract, int(1))]);
    select(local(0), binary(int(1), Add, below), int(0))
}

#[test]
fn a_deep_chain_fills_a_dense_table() {
    let mut memo = on_ints(1, chain());
    assert_eq!(memo.call(&[Int(500_000)], None), Ok(Int(500_000)));
    assert_eq!((memo.states(), memo.is_dense()), (500_001, true));
}

#[test]
fn a_missing_base_case_reaches_the_memory_limit() {
    let mut memo = compile(&[Type::INT], Type::INT, chain(), 8 << 20);
    assert_eq!(memo.call(&[Int(-1)], None), Err(Stop::Halt(Halt::Memory)));
}

#[test]
fn a_call_can_go_on_after_its_budget_ran_out() {
    let part = |divisor| call([binary(local(0), FloorDivide, int(divisor))]);
    let value = select(local(0), binary(part(2), Add, part(3)), int(1));
    let root = [Int(10_i64.pow(15))];
    let mut whole = on_ints(1, value.clone());
    let expected = whole.call(&root, None);
    let mut memo = on_ints(1, value);
    let attempts = (1..100).find(|_| memo.call(&root, Some(200)) != Err(Stop::Budget));
    assert!(attempts > Some(2));
    assert_eq!(memo.call(&root, Some(0)), expected);
    assert_eq!((memo.states(), memo.is_dense()), (whole.states(), false));
}

#[test]
fn a_memo_large_enough_to_be_scouted_gives_the_same_answers() {
    let down = || binary(local(0), Subtract, int(1));
    let child = |digit| {
        call([
            down(),
            binary(binary(local(1), Multiply, int(5)), Add, int(digit)),
        ])
    };
    let mut memo = on_ints(
        2,
        select(local(0), binary(child(0), Add, child(1)), local(1)),
    );
    // Each of the 16 digits in base 5 is a one in half of the leaves.
    let expected = (5_i64.pow(16) - 1) / 4 * (1 << 15);
    assert_eq!(memo.call(&[16, 0].map(Int), None), Ok(Int(expected)));
    assert_eq!((memo.states(), memo.is_dense()), ((1 << 17) - 1, false));
}

#[test]
fn keys_too_far_apart_to_pack_are_kept_whole() {
    let moved = |index, step| binary(local(index), Add, int(step));
    let down = || binary(local(0), Subtract, int(1));
    let left = call([down(), moved(1, 1 << 50), local(2)]);
    let right = call([down(), local(1), moved(2, -1 << 50)]);
    let mut memo = on_ints(3, select(local(0), binary(left, Add, right), int(1)));
    assert_eq!(memo.call(&[40, 0, 0].map(Int), None), Ok(Int(1 << 40)));
    assert_eq!(memo.states(), 41 * 42 / 2);
}

#[test]
fn a_cycle_is_reported_with_its_states() {
    let next = binary(binary(local(0), Add, int(1)), Remainder, int(3));
    let Err(Stop::Cycle(states)) = on_ints(1, call([next])).call(&[Int(7)], None) else {
        panic!("no cycle");
    };
    let states: Vec<_> = states.iter().map(|state| state.arguments[0]).collect();
    assert_eq!(states, [2, 0, 1, 2].map(Int));
}

#[test]
fn a_product_may_overflow_on_the_way_to_a_remainder() {
    let square = binary(local(0), Multiply, local(0));
    let value = binary(binary(int(5), Subtract, square), Remainder, local(1));
    let (x, modulus) = (-(1 << 61) - 12_345_i64, (1 << 59) + 21);
    let expected = (5 - i128::from(x).pow(2)).rem_euclid(modulus.into()) as i64;
    let result = on_ints(2, value).call(&[Int(x), Int(modulus)], None);
    assert_eq!(result, Ok(Int(expected)));
}

/// Each operation gives what the IR defines, or faults on an operand that is not small.
#[test]
fn operations_agree_with_their_definitions() {
    let small = [Bool(false), Bool(true), Int(0), Int(3), Int(-7), Float(2.5)];
    let extreme = [i64::MAX, i64::MIN, (1 << 53) + 1, 63, 64].map(Int);
    let floats = [f64::INFINITY, f64::NEG_INFINITY, 2_f64.powi(53), 3.0].map(Float);
    let numbers = [&small[..], &extreme, &floats].concat();
    let check = |value: Expr, definition: &dyn Fn(Number, Number) -> Option<Number>| {
        for of in [Type::INT, Type::INT | Type::INFINITY, Type::ANY] {
            // The third parameter keeps equal states apart.
            let mut memo = compile(
                &[of, of, Type::INT],
                of | Type::BOOL,
                value.clone(),
                1 << 28,
            );
            let numbers = || numbers.iter().filter(|n| n.type_of().within(of));
            let pairs = numbers().flat_map(|&a| numbers().map(move |&b| (a, b)));
            for (index, (a, b)) in pairs.enumerate() {
                let result = memo.call(&[a, b, Int(index as i64)], None).ok();
                let must_work = of == Type::ANY && small.contains(&a) && small.contains(&b);
                match definition(a, b) {
                    Some(expected) if must_work || result.is_some() => {
                        // As text, a NaN equals itself. Arm's has a word, where x86's faults.
                        let [result, expected] = [result, Some(expected)].map(|n| format!("{n:?}"));
                        assert_eq!(result, expected, "{value:?} on {a:?}, {b:?}");
                    }
                    None if must_work => assert_eq!(result, None, "{value:?} on {a:?}, {b:?}"),
                    _ => {}
                }
            }
        }
    };
    let arithmetic = [
        Add,
        Subtract,
        Multiply,
        Divide,
        FloorDivide,
        Remainder,
        Power,
    ];
    let others = [ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor, Min, Max];
    for op in arithmetic.into_iter().chain(others) {
        check(binary(local(0), op, local(1)), &|a, b| op.apply(a, b));
    }
    for op in [FloorDivide, Remainder] {
        check(binary(local(0), op, int(7)), &|a, _| op.apply(a, Int(7)));
    }
    for op in [UnaryOp::Negate, UnaryOp::Abs, UnaryOp::Not, UnaryOp::ToInt] {
        check(Expr::Unary(op, local(0).into()), &|a, _| op.apply(a));
    }
    for op in [Comparison::Less, Comparison::Equal] {
        let value = Expr::Compare(op, local(0).into(), local(1).into());
        check(value, &|a, b| op.apply(a, b).map(Bool));
    }
}
