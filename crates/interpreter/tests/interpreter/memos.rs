use std::rc::Rc;

use subproblem_interpreter::{Function, Interpreter, Memoisation, Value};

use crate::{load, show};

fn function(vm: &mut Interpreter, name: &str) -> Rc<Function> {
    match vm.global(name) {
        Some(Value::Function(function)) => function,
        other => panic!("not a function: {other:?}"),
    }
}

#[test]
fn an_undecorated_recursion_solves_each_state_once_between_prints() {
    let mut vm = load("def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)");
    assert_eq!(
        show(&mut vm, "fib(90), print(), fib(91) > 0"),
        "(2880067194370816120, None, True)"
    );
    assert_eq!(vm.reports()[0].states, 92);
}

#[test]
fn an_inner_recursion_is_freed_when_its_parent_returns() {
    let source = "
def solve(data):
    @cache
    def total(i): return i and data[i] + total(i - 1)
    return total(2)
data = [1, 2, 3]
";
    let mut vm = load(source);
    assert_eq!(show(&mut vm, "solve(data)"), "5");
    let Some(Value::List(data)) = vm.global("data") else {
        panic!("no data");
    };
    assert_eq!(Rc::strong_count(&data), 2);
}

#[test]
fn a_key_that_omits_an_argument_is_noticed() {
    let source = "
def best(i, room, memo={}):
    if i not in memo:
        memo[i] = room if i == 0 else best(i - 1, room - 1) + best(i - 1, room)
    return memo[i]
";
    let mut vm = load(source);
    assert_eq!(show(&mut vm, "best(3, 9)"), "48");
    let best = function(&mut vm, "best");
    assert_eq!(best.hand_made_memo().unwrap().omitted, ["room".into()]);
    assert_ne!(best.memoisation(), Memoisation::HandMade);
}

#[test]
fn a_default_memo_that_meets_other_data_is_noticed() {
    let source = "
def total(i, items, memo={}):
    if i not in memo:
        memo[i] = i and items[i] + total(i - 1, items, memo)
    return memo[i]
";
    let mut vm = load(source);
    let total = function(&mut vm, "total");
    assert_eq!(
        show(&mut vm, "total(1, [0, 1, 2]), total(2, [0, 1, 2])"),
        "(1, 3)"
    );
    assert!(!total.hand_made_memo().unwrap().was_reused);
    assert_eq!(show(&mut vm, "total(2, [0, 5, 5])"), "3");
    assert!(total.hand_made_memo().unwrap().was_reused);
}
