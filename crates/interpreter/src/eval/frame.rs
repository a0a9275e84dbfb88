//! Frames, and the one place where a function's body is run.

use std::rc::Rc;

use subproblem_syntax::{self as syntax, Place, Variable};

use super::{Body, Flow, generator};
use crate::function::Binding;
use crate::{Args, Function, Interpreter, Result, Tracked, Value};

/// The most vectors of slots that are kept for reuse.
const SPARE_FRAMES: usize = 256;

/// The variables of one call.
pub struct Frame {
    pub(super) locals: Vec<Option<Value>>,
    pub(super) cells: Box<[Binding]>,
    pub(super) function: Rc<Function>,
}

impl Frame {
    /// A frame for [`Function::definition`], with `arguments` as [`Function::bind`] gives them.
    pub fn new(function: &Rc<Function>, arguments: &[Value]) -> Self {
        Self::in_slots(Vec::new(), function, &function.definition(), arguments)
    }

    #[inline]
    fn in_slots(
        mut locals: Vec<Option<Value>>,
        function: &Rc<Function>,
        syntax: &syntax::Function,
        arguments: &[Value],
    ) -> Self {
        locals.reserve_exact(syntax.locals.len());
        locals.extend(arguments.iter().cloned().map(Some));
        locals.resize_with(syntax.locals.len(), || None);
        let cells = syntax.cells.iter().map(|cell| {
            let value = cell.parameter.and_then(|slot| locals[slot as usize].take());
            Rc::new(Tracked::new(value))
        });
        Self {
            cells: cells.collect(),
            locals,
            function: Rc::clone(function),
        }
    }

    /// The function that is running.
    pub fn function(&self) -> &Rc<Function> {
        &self.function
    }

    pub(crate) fn cell(&self, index: u32) -> &Binding {
        &self.cells[index as usize]
    }

    /// The value of a variable, if it is bound.
    pub fn get(&self, variable: &Variable) -> Option<Value> {
        match variable.place {
            Place::Local(slot) => self.locals[slot as usize].clone(),
            Place::Cell(index) => self.cells[index as usize].borrow().clone(),
            _ => self.function.variable(variable),
        }
    }

    /// Assigns to a variable.
    pub fn set(&mut self, variable: &Variable, value: Value) {
        let binding = match variable.place {
            Place::Local(slot) => return self.locals[slot as usize] = Some(value),
            Place::Cell(index) => Some(&self.cells[index as usize]),
            place => self.function.binding(place),
        };
        if let Some(binding) = binding {
            binding.borrow_mut().replace(value);
        }
    }
}

impl Interpreter {
    /// Runs a function's body, whatever its memo holds.
    #[inline]
    pub(crate) fn run(&mut self, function: &Rc<Function>, args: Args<'_>) -> Result<Value> {
        if function.takes_as_given(args) {
            self.run_bound(function, args.positional)
        } else {
            self.run_bound(function, &function.bind(args)?)
        }
    }

    #[inline]
    pub(crate) fn run_bound(&mut self, function: &Rc<Function>, slots: &[Value]) -> Result<Value> {
        match self.observer {
            None => self.run_unobserved(function, slots),
            Some(_) => self.run_observed(function, slots),
        }
    }

    /// Runs one body without the observer, which still sees the calls in it.
    pub fn run_unobserved(&mut self, function: &Rc<Function>, slots: &[Value]) -> Result<Value> {
        let mut frame = self.enter(function, slots);
        let block = match &function.code.body {
            Body::Plain(block) => block,
            Body::Generator(instructions) => return Ok(generator::start(instructions, frame)),
        };
        let flow = self.nested(|vm| block.run(vm, &mut frame));
        self.leave(frame);
        match flow? {
            Flow::Return(value) => Ok(value),
            _ => Ok(Value::None),
        }
    }

    #[inline(never)]
    fn enter(&mut self, function: &Rc<Function>, slots: &[Value]) -> Frame {
        let locals = self.spare_frames.pop().unwrap_or_default();
        Frame::in_slots(locals, function, &function.code.syntax, slots)
    }

    #[inline(never)]
    fn leave(&mut self, mut frame: Frame) {
        frame.locals.clear();
        if self.spare_frames.len() < SPARE_FRAMES {
            self.spare_frames.push(frame.locals);
        }
        if !frame.cells.is_empty() {
            self.free_inner_functions(&frame.cells);
        }
    }

    /// An inner function that calls itself is held by a cell that it holds, so counting references
    /// would never free it, or its memo. This finds those that nothing else can reach.
    fn free_inner_functions(&mut self, cells: &[Binding]) {
        let mut candidates = Vec::new();
        for cell in cells {
            if let Some(Value::Function(function)) = &*cell.borrow() {
                candidates.push((cell, Rc::clone(function)));
            }
        }
        keep_unreachable(&mut candidates, |_| false);
        for (_, function) in &candidates {
            self.retire(function);
            self.release_memo(function, cells);
        }
        // One reference is the cell's and one is the candidate's.
        keep_unreachable(&mut candidates, |function| Rc::strong_count(function) > 2);
        for (cell, _) in &candidates {
            cell.borrow_mut().take();
        }
    }
}

/// Leaves the functions whose cells are held only by the frame and by the functions that are left.
fn keep_unreachable(
    candidates: &mut Vec<(&Binding, Rc<Function>)>,
    has_escaped: fn(&Rc<Function>) -> bool,
) {
    while let Some(reachable) = candidates.iter().position(|(cell, function)| {
        let inside: usize = candidates.iter().map(|(_, it)| it.captures_of(cell)).sum();
        Rc::strong_count(cell) > 1 + inside || has_escaped(function)
    }) {
        candidates.swap_remove(reachable);
    }
}
