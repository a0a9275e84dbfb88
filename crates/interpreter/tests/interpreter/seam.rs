use std::cell::RefCell;
use std::rc::Rc;

use subproblem_interpreter::seam::{Compiled, Compiler, Eagerness, Offer, Outcome, Progress};
use subproblem_interpreter::{Interpreter, Reason, Value};
use subproblem_syntax::Span;

use crate::{load, show};

const COUNT: &str = "
step = 1
@cache
def count(n): return n and step + count(n - 1)
";

/// Stands for a compiler of `count`, and logs what it is asked.
#[derive(Clone)]
struct Scripted {
    log: Rc<RefCell<Vec<String>>>,
    answer: fn(&Value) -> Outcome,
}

impl Compiler for Scripted {
    fn compile(&mut self, _: &Offer<'_>) -> Result<Box<dyn Compiled>, Reason> {
        self.log.borrow_mut().push("compile".to_owned());
        Ok(Box::new(self.clone()))
    }
}

impl Compiled for Scripted {
    fn call(&mut self, arguments: &[Value]) -> Outcome {
        self.log.borrow_mut().push(format!("{:?}", arguments[0]));
        (self.answer)(&arguments[0])
    }

    fn progress(&self) -> Vec<Progress> {
        Vec::new()
    }
}

fn start(eagerness: Eagerness, answer: fn(&Value) -> Outcome) -> (Interpreter, Scripted) {
    let (mut vm, log) = (load(COUNT), Rc::default());
    let compiler = Scripted { log, answer };
    vm.set_compiler(Box::new(compiler.clone()), eagerness);
    (vm, compiler)
}

fn correct(n: &Value) -> Outcome {
    Outcome::Value(n.clone())
}

#[test]
fn a_driver_shares_one_compilation() {
    let (mut vm, compiler) = start(Eagerness::AtOnce, correct);
    assert_eq!(
        show(&mut vm, "[count(n) for n in (5, 7) if not print()]"),
        "[5, 7]"
    );
    assert_eq!(*compiler.log.borrow(), ["compile", "5", "7"]);
}

#[test]
fn only_a_large_call_is_worth_compiling_and_its_false_start_leaves_no_trace() {
    let (mut vm, compiler) = start(Eagerness::WhenWorthwhile, correct);
    assert_eq!(show(&mut vm, "count(10), count(6000)"), "(10, 6000)");
    assert_eq!(*compiler.log.borrow(), ["compile", "6000"]);
    assert_eq!(
        show(&mut vm, "count.cache_info()"),
        "CacheInfo(hits=1, misses=6001, maxsize=None, currsize=6001)"
    );
}

#[test]
fn the_calls_inside_a_fault_are_not_offered() {
    let fault =
        |_: &Value| Outcome::Interpret(Reason::of_compiler(std::fmt::Error, Span::default()));
    let (mut vm, compiler) = start(Eagerness::AtOnce, fault);
    assert_eq!(show(&mut vm, "count(6000)"), "6000");
    assert_eq!(*compiler.log.borrow(), ["compile", "6000"]);
    let reason = vm.reports()[0].reason.clone().unwrap();
    assert_eq!(reason.downcast(), Some(&std::fmt::Error));
}

#[test]
fn changed_data_replays_the_old_roots_until_the_cache_is_cleared() {
    let (mut vm, compiler) = start(Eagerness::AtOnce, correct);
    assert_eq!(show(&mut vm, "count(5)"), "5");
    vm.set_global("step", Value::Int(100));
    assert_eq!(show(&mut vm, "count(3), count(7), step"), "(3, 205, 100)");
    vm.set_global("step", Value::Int(1));
    assert_eq!(show(&mut vm, "count.cache_clear(), count(9)"), "(None, 9)");
    assert_eq!(*compiler.log.borrow(), ["compile", "5", "compile", "9"]);
}
