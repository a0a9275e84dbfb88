//! Evaluation. Each node of the syntax tree becomes a closure once, and is then only called.
//!
//! Closures decide nothing twice, and each has a native frame of its own size, which is what lets
//! a recursion go a million deep. A construct outside the subset becomes a closure that refuses.

mod calls;
mod comprehension;
mod definition;
mod display;
mod exposure;
mod expression;
mod frame;
mod generator;
mod home_made;
mod hot;
mod integer;
mod iterable;
mod operators;
mod spelled_out;
mod statement;
mod stepwise;
mod sweep;
mod target;
mod variable;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_syntax::{self as syntax, Name, Span};

pub(crate) use calls::spread;
pub use frame::Frame;
pub(crate) use stepwise::Prepared;

use crate::analysis::{Mentions, Pattern, Survey};
use crate::function::Binding;
use crate::{Interpreter, Result, Value};

type Closure<T> = Box<dyn Fn(&mut Interpreter, &mut Frame) -> Result<T>>;
type Test = Closure<bool>;
type Action = Closure<Flow>;
type Store = Box<dyn Fn(&mut Interpreter, &mut Frame, Value) -> Result<()>>;

/// Where control goes after a statement.
#[derive(Debug)]
pub enum Flow {
    /// On to the next one.
    Next,
    /// Out of the innermost loop.
    Break,
    /// To the next round of the innermost loop.
    Continue,
    /// Out of the function.
    Return(Value),
}

/// An expression. The commonest kinds are read without a call.
enum Operand {
    Int(i64),
    /// A slot, and the way to read anything but an int from it.
    Local(usize, Closure<Value>),
    Shortcut(Box<integer::Shortcut>),
    Computed(Closure<Value>),
}

impl Operand {
    fn new(closure: impl Fn(&mut Interpreter, &mut Frame) -> Result<Value> + 'static) -> Self {
        Self::Computed(Box::new(closure))
    }

    #[inline]
    fn get(&self, vm: &mut Interpreter, frame: &mut Frame) -> Result<Value> {
        match self {
            Self::Int(number) => Ok(Value::Int(*number)),
            Self::Local(slot, other) => match frame.locals[*slot] {
                Some(Value::Int(number)) => Ok(Value::Int(number)),
                _ => other(vm, frame),
            },
            Self::Shortcut(shortcut) => match shortcut.get(frame) {
                Some(number) => Ok(Value::Int(number)),
                None => (shortcut.ordinary)(vm, frame),
            },
            Self::Computed(closure) => closure(vm, frame),
        }
    }

    /// The value, if it is a small int that can be had with no effects.
    #[inline]
    fn peek(&self, frame: &Frame) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Local(slot, _) => match frame.locals[*slot] {
                Some(Value::Int(number)) => Some(number),
                _ => None,
            },
            Self::Shortcut(shortcut) => shortcut.get(frame),
            Self::Computed(_) => None,
        }
    }
}

struct Block(Box<[Action]>);

impl Block {
    #[inline]
    fn run(&self, vm: &mut Interpreter, frame: &mut Frame) -> Result<Flow> {
        for action in &self.0 {
            match action(vm, frame) {
                Ok(Flow::Next) => {}
                other => return other,
            }
        }
        Ok(Flow::Next)
    }
}

trait Located {
    /// Blames `span` for an error that has no place yet.
    fn at(self, span: Span) -> Self;
}

impl<T> Located for Result<T> {
    #[inline]
    fn at(self, span: Span) -> Self {
        self.map_err(|error| error.at(span))
    }
}

/// What all the functions made by one definition share.
pub(crate) struct Code {
    pub(crate) syntax: Arc<syntax::Function>,
    /// What it and the functions inside it mention.
    pub(crate) mentions: Mentions,
    /// The variable of each of `mentions.globals`.
    pub(crate) globals: Vec<Binding>,
    /// The number of parameters, if all of them are positional.
    pub(crate) arity: Option<usize>,
    pub(crate) is_recursive: bool,
    pub(crate) dialect: crate::Dialect,
    pub(crate) pattern: Option<Rc<Pattern>>,
    /// Whether it may read another function's hand-made memo.
    pub(crate) exposes_memo: bool,
    /// Whether any text of the program can tell two equal tuples apart.
    pub(crate) compares_identity: Rc<Cell<bool>>,
    /// The function around it, whose variables a misspelt name may have meant.
    enclosing: Option<Arc<syntax::Function>>,
    body: Body,
}

enum Body {
    Plain(Block),
    Generator(Rc<[generator::Instruction]>),
}

/// Turns syntax into closures.
pub(crate) struct Translator<'a> {
    vm: &'a mut Interpreter,
    pub(crate) survey: Survey,
    /// The name of the hand-made memo of the function that is being translated.
    own_memo: Option<Name>,
    /// How many places that may read a hand-made memo have been met.
    exposures: usize,
    /// The loops around the code that is being translated.
    loop_depth: usize,
    enclosing: Option<Arc<syntax::Function>>,
    /// The tuples of constants in the text, by their spelling.
    tuples: FxHashMap<String, display::Folded>,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(vm: &'a mut Interpreter) -> Self {
        Self {
            vm,
            survey: Survey::default(),
            own_memo: None,
            exposures: 0,
            loop_depth: 0,
            enclosing: None,
            tuples: FxHashMap::default(),
        }
    }

    pub(crate) fn code(&mut self, syntax: &Arc<syntax::Function>) -> Rc<Code> {
        let mentions = Mentions::of(syntax);
        let globals = mentions.globals.iter();
        let slots = syntax.parameters.slots();
        let globals = globals.map(|&id| self.vm.global_binding(id)).collect();
        let enclosing = self.enclosing.replace(Arc::clone(syntax));
        let pattern = self.survey.patterns.get(&syntax.id).cloned();
        let name = pattern.as_ref().map(|it| it.name.clone());
        let outer_memo = std::mem::replace(&mut self.own_memo, name);
        let exposures = self.exposures;
        let body = if syntax.is_generator {
            Body::Generator(self.generator(&syntax.body))
        } else {
            Body::Plain(Self::caching_at_once(syntax, self.block(&syntax.body)))
        };
        self.enclosing.clone_from(&enclosing);
        self.own_memo = outer_memo;
        Rc::new(Code {
            syntax: Arc::clone(syntax),
            globals,
            mentions,
            arity: (slots == syntax.parameters.positional.len()).then_some(slots),
            is_recursive: !syntax.is_generator && self.survey.is_recursive(syntax.id),
            dialect: self.vm.dialect,
            pattern,
            exposes_memo: self.exposures > exposures,
            compares_identity: Rc::clone(&self.vm.compares_identity),
            enclosing,
            body,
        })
    }
}
