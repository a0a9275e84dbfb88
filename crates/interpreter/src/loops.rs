//! The way in which a running loop leaves the interpreter.
//!
//! A loop that has become hot is offered between two of its rounds, as a [`Running`].
//!
//! **The compiler promises** that when it returns, every variable and container is as Python would
//! have left it after some number of further whole rounds, perhaps none, or after the loop's end.
//! It raises no exception: a round that would raise one is left to the interpreter.
//!
//! **The interpreter promises** nothing about the data between two offers of one loop.

use std::rc::Rc;
use std::sync::Arc;

use subproblem_limits::Limits;
use subproblem_syntax::{self as syntax, Expr, Name, Outer, Place, Span, Stmt, Target, Variable};

use crate::seam::Eagerness;
use crate::{Frame, Function, Interpreter, Iter, Reason, Result, Value};

/// The interpreted rounds that take about as long as one compilation.
pub const COMPILATION: u64 = 20_000;

/// Runs loops faster than the interpreter does.
pub trait LoopCompiler {
    /// Runs as much as it can of the rest of a loop. It fails only at a limit of the run.
    fn run(&mut self, running: &mut Running<'_>) -> Result<Attempt>;
}

/// What came of an offer. Work is counted in rounds of interpreted loops.
pub struct Attempt {
    /// Where the interpreter goes on.
    pub ending: Ending,
    /// The rounds that compiled code ran, those of inner loops included.
    pub rounds: u64,
    /// The work of compiling and of moving data.
    pub overhead: u64,
}

/// Where the interpreter goes on after an offer.
pub enum Ending {
    /// At the next round, if there is one.
    Paused,
    /// At the next round, which compiled code can't run.
    Stopped(Reason),
    /// At the `else` of a `while` whose test has failed.
    Exhausted,
    /// After the loop.
    Break,
    /// In the caller, with this result.
    Return(Value),
}

/// The code of a loop. A comprehension is spelled out as one.
pub struct Loop {
    /// Unique within the interpreter.
    pub id: usize,
    /// Its text.
    pub span: Span,
    /// What starts each round.
    pub head: Head,
    /// The rest of each round.
    pub body: Vec<Stmt>,
}

/// What starts each round of a [`Loop`].
pub enum Head {
    /// A test.
    While(Expr),
    /// A target, and an expression with no effects that gives all the items from the first on.
    For(Target, Expr),
}

/// A variable or an attribute that a loop, or a function that it calls, reads or sets.
#[derive(Clone)]
pub enum Location {
    /// A variable as the loop's own frame sees it.
    Own(Variable),
    /// A global or a captured variable of another function.
    Captured(Rc<Function>, Variable),
    /// An attribute of an object.
    Attribute(Value, Name),
}

/// What two [`Location`]s share exactly if they are the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    /// A slot of the frame.
    Slot(u32),
    /// The address of a variable that outlives frames.
    Binding(usize),
    /// The address of an object, and the name of its attribute.
    Attribute(usize, Name),
}

/// How one loop that became hot was run.
#[derive(Clone, Debug)]
pub struct LoopReport {
    /// The loop's text.
    pub span: Span,
    /// The rounds that compiled code ran, those of inner loops included.
    pub compiled_rounds: u64,
    /// Why it last went back to the interpreter, or never left it.
    pub reason: Option<Reason>,
}

/// A loop between two rounds.
pub struct Running<'a> {
    /// Its code.
    pub code: &'a Loop,
    /// The items that a `for` has taken so far.
    pub position: u64,
    pub(crate) vm: &'a mut Interpreter,
    pub(crate) frame: &'a mut Frame,
    /// The values of the [`hidden`] variables.
    pub(crate) hidden: &'a mut [Value],
    pub(crate) items: Option<&'a mut Iter>,
}

/// What the interpreter knows of all its loops together.
#[derive(Default)]
pub(crate) struct Loops {
    pub(crate) compiler: Option<(Box<dyn LoopCompiler>, Eagerness)>,
    pub(crate) count: usize,
    /// The work so far, and the count of polls when it was last brought up to date.
    pub(crate) work: u64,
    pub(crate) polls: u64,
    pub(crate) reports: Vec<LoopReport>,
}

/// The hidden variable that has a comprehension's result so far.
pub(crate) const RESULT: usize = 0;
/// The one that a comprehension's code may use as it likes.
pub(crate) const SPARE: usize = 1;
/// The first of those that have the parts of the iterable.
pub(crate) const FIRST_PART: usize = 2;

/// A variable that no program can spell.
pub(crate) fn hidden(index: usize) -> Variable {
    Variable {
        name: format!(".{index}").into(),
        place: Place::Local(u32::MAX - index as u32),
    }
}

impl Location {
    /// The name of the variable or of the attribute.
    pub fn name(&self) -> &Name {
        match self {
            Self::Own(variable) | Self::Captured(_, variable) => &variable.name,
            Self::Attribute(_, name) => name,
        }
    }
}

impl Running<'_> {
    /// The function whose frame the loop runs in.
    pub fn function(&self) -> &Rc<Function> {
        self.frame.function()
    }

    /// The limits of the run.
    pub fn limits(&self) -> &Limits {
        self.vm.limits()
    }

    /// Tells locations apart. One that may hold a hand-made memo has none, and must be left alone.
    pub fn identity(&self, location: &Location) -> Option<Identity> {
        if self.vm.is_memo_name(location.name()) {
            return None;
        }
        let binding = match location {
            Location::Own(variable) => match variable.place {
                Place::Local(slot) => return Some(Identity::Slot(slot)),
                Place::Cell(index) => self.frame.cell(index),
                place => self.function().binding(place)?,
            },
            Location::Captured(function, variable) => function.binding(variable.place)?,
            Location::Attribute(object, name) => {
                return Some(Identity::Attribute(object.address()?, name.clone()));
            }
        };
        Some(Identity::Binding(Rc::as_ptr(binding).addr()))
    }

    /// The value at a location, if it has one that takes no code to find.
    pub fn get(&self, location: &Location) -> Option<Value> {
        match location {
            Location::Own(variable) => match self.hidden_index(variable) {
                Some(index) => Some(self.hidden[index].clone()),
                None => self.frame.get(variable),
            },
            Location::Captured(function, variable) => function.variable(variable),
            Location::Attribute(object, name) => object.peek_attribute(name),
        }
    }

    /// Whether a variable is the one in which a comprehension's code keeps its result.
    pub fn is_result(&self, variable: &Variable) -> bool {
        self.hidden_index(variable) == Some(RESULT)
    }

    /// Whether [`Running::set`] does all that an assignment would.
    pub fn can_set(&self, location: &Location) -> bool {
        match location {
            Location::Attribute(Value::Instance(instance), name) => {
                let class = &instance.class;
                instance.attributes.borrow().get(name).is_some()
                    && !class.is_dataclass()
                    && class.lookup(name).or(class.lookup("__setattr__")).is_none()
            }
            Location::Attribute(..) => false,
            _ => true,
        }
    }

    /// Assigns to a location.
    pub fn set(&mut self, location: &Location, value: Value) -> Result<()> {
        match location {
            Location::Own(variable) => match self.hidden_index(variable) {
                Some(index) => self.hidden[index] = value,
                None => self.frame.set(variable, value),
            },
            Location::Captured(function, variable) => {
                if let Some(binding) = function.binding(variable.place) {
                    binding.borrow_mut().replace(value);
                }
            }
            Location::Attribute(object, name) => {
                self.vm.set_attribute(object, &Rc::from(&**name), value)?;
            }
        }
        Ok(())
    }

    /// Whether [`Running::call`] may answer calls of a recurrence. It loses the count of hits.
    pub fn can_call(&self, function: &Function) -> bool {
        let sources = self.vm.sources();
        let is_counted = |span| sources.text(sources.whole(span)).contains("cache_info");
        self.vm.can_drive(function)
            && !is_counted(self.code.span)
            && !is_counted(function.written().span)
    }

    /// The result of a call of a recurrence, unless its body would have to be interpreted. Whatever
    /// the loop may change must have been changed, or [touched](Running::touch), before it.
    pub fn call(&mut self, function: &Rc<Function>, arguments: &[Value]) -> Result<Option<Value>> {
        self.vm.drive(function, arguments)
    }

    /// Tells the recurrences that read a location that it is about to change.
    pub fn touch(&mut self, location: &Location) -> Result<()> {
        match (location, self.get(location)) {
            (_, Some(value)) => self.set(location, value),
            // Compiled code faults at a variable that had no value.
            _ => Ok(()),
        }
    }

    /// Whether evaluating a lambda in the loop's frame would give a function just like this one.
    pub fn would_make(&self, lambda: &Arc<syntax::Function>, function: &Function) -> bool {
        let mut captures = lambda.captures.iter().zip(&function.captured);
        Arc::ptr_eq(lambda, function.written())
            && function.defaults.is_empty()
            && captures.all(|(capture, binding)| match capture.from {
                Outer::Cell(index) => Rc::ptr_eq(self.frame.cell(index), binding),
                Outer::Free(index) => {
                    Rc::ptr_eq(&self.function().captured[index as usize], binding)
                }
            })
    }

    /// Takes the items of a `for` up to `position`. This comes before any change to the data.
    pub fn advance_to(&mut self, position: u64) -> Result<()> {
        if let Some(items) = &mut self.items {
            items.skip(self.vm, (position - self.position) as usize)?;
        }
        self.position = position;
        Ok(())
    }

    fn hidden_index(&self, variable: &Variable) -> Option<usize> {
        let Place::Local(slot) = variable.place else {
            return None;
        };
        Some((u32::MAX - slot) as usize).filter(|&index| index < self.hidden.len())
    }
}

impl Function {
    /// Whether another function is sure to do the same: it has this code and these variables.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_plain =
            |function: &Self| function.defaults.is_empty() && function.recurrence.is_none();
        Rc::ptr_eq(&self.code, &other.code)
            && is_plain(self)
            && is_plain(other)
            && (self.captured.iter().zip(&other.captured))
                .all(|(own, other)| Rc::ptr_eq(own, other))
    }
}

impl Interpreter {
    /// Offers hot loops to `compiler`, in the texts that are run from now on.
    pub fn set_loop_compiler(&mut self, compiler: Box<dyn LoopCompiler>, eagerness: Eagerness) {
        self.loops.compiler = Some((compiler, eagerness));
    }

    /// The loops that have been offered, in the order of their first offer.
    pub fn loop_reports(&self) -> &[LoopReport] {
        &self.loops.reports
    }
}
