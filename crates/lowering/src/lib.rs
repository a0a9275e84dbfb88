//! Internal to subproblem: specialises a Python function into a [`Recurrence`].
//!
//! Lowering walks the syntax tree with *terms* in place of values. Frozen data is known, so it
//! folds to constants and arrays; helpers are inlined; only numbers are left for run time. Where
//! values meet, as in a parameter or a loop's variable, they get a common *shape*. Shapes start
//! empty and grow, and the walk is repeated until none does.
//!
//! The IR's law holds: the recurrence gives what Python would, or it faults.

mod bits;
mod builtins;
mod calls;
mod choice;
mod codec;
mod control;
mod counted;
mod data;
mod echo;
mod expressions;
mod facts;
mod helpers;
mod idioms;
mod iterate;
mod keys;
mod lookups;
mod loop_variables;
mod loops;
mod lowerer;
mod methods;
mod modulus;
mod numpy;
mod operators;
mod orderless;
mod packing;
mod passes;
mod prelude;
mod reading;
mod refusal;
mod reordering;
mod scalar;
mod scratch;
mod sequences;
mod sets;
mod shape;
mod statements;
mod storage;
mod term;
mod variables;
mod words;

use std::rc::Rc;

use subproblem_interpreter::{Function, PackedRow, Value};
use subproblem_recurrence::{FunctionId, Local, Number, Recurrence, Sequences};
use subproblem_syntax::Span;

use facts::{Facts, Meeting, Store};
pub use loop_variables::Decoder;
pub use loops::{Imported, Lessons, LoopInterface, Unfit, lower_loop};
pub use numpy::{LONGEST_DOT, LONGEST_STRIDED_DOT, NumPyTrap};
pub use refusal::{Cause, Refusal};
use shape::Shape;

/// What happens when a function that returns values runs off its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// It faults. Few functions mean to get there, and this keeps `None` out of their type.
    #[default]
    Fault,
    /// It gives `None`.
    None,
}

/// Lowers a function for calls like each of `roots`, which hold the value of every parameter.
pub fn lower(
    function: &Rc<Function>,
    roots: &[Vec<Value>],
    ending: Ending,
) -> Result<(Recurrence, Interface), Refusal> {
    lower_into(Store::default(), function, roots, ending)
}

/// As [`lower`], with a copy of each loop variable for [`subproblem_recurrence::provenance`].
pub fn lower_with_loop_variables(
    function: &Rc<Function>,
    roots: &[Vec<Value>],
    ending: Ending,
) -> Result<(Recurrence, Interface), Refusal> {
    let store = Store {
        loop_variables: Some(Vec::new()),
        ..Store::default()
    };
    lower_into(store, function, roots, ending)
}

fn lower_into(
    mut store: Store,
    function: &Rc<Function>,
    roots: &[Vec<Value>],
    ending: Ending,
) -> Result<(Recurrence, Interface), Refusal> {
    let (recurrence, facts) = passes::lower(function, roots, ending, &mut store)?;
    let (parameters, result) = (
        facts.parameters(0),
        facts.shape(Meeting::Result { function: 0 }),
    );
    let is_in_data = |part: &Shape| matches!(part, Shape::Entry(_) | Shape::View(..));
    let needs_data = (parameters.iter().chain([&result])).any(|shape| shape.any(&is_in_data));
    if !needs_data && store.loop_variables.is_none() && !facts.default_dicts.may_grow() {
        store = Store {
            packed: store.packed,
            ..Store::default()
        };
    }
    let interface = Interface {
        next_note: recurrence.sequences.next_handle(),
        numpy_keys: facts.numpy_keys(),
        facts,
        store,
        parameters,
        result,
    };
    Ok((recurrence, interface))
}

/// Translates between Python's values and the numbers of one recurrence.
pub struct Interface {
    facts: Facts,
    store: Store,
    parameters: Vec<Shape>,
    result: Shape,
    /// The first sequence that has not been searched for notes of missing keys.
    next_note: i64,
    /// The ways of passing NumPy's numbers that the code allows for.
    numpy_keys: usize,
}

impl Interface {
    /// The function behind each of the recurrence's.
    pub fn functions(&self) -> &[Rc<Function>] {
        &self.facts.functions
    }

    /// The source of a counted loop, given its function and its counter.
    pub fn loop_span(&self, (function, counter): (FunctionId, Local)) -> Option<Span> {
        self.facts.loop_spans.get(&(function.0, counter)).copied()
    }

    /// For each array, the row of NumPy's that it reads in place, if it does.
    pub fn packed_rows(&self) -> &[Option<PackedRow>] {
        &self.store.packed
    }

    /// Whether the key under which Python caches each state is just its arguments, and its result is
    /// Python's own.
    pub fn states_are_keys(&self) -> bool {
        let facts = &self.facts;
        !facts.has_other_spellings && facts.coerced.is_empty() && !facts.dialect().has_numpy
    }

    /// Whether a fault may be one that [`Ending::None`] would avoid.
    pub fn has_open_end(&self) -> bool {
        self.facts.has_open_end
    }

    /// Whether NumPy would wrap an int around where Python's goes on, so that none may leave a word.
    pub fn may_wrap(&self) -> bool {
        self.facts.result_types.may_wrap
    }

    /// Whether one of its caches has since been passed another of NumPy's types. Such a number fits
    /// the code, which would take it for Python's.
    pub fn is_outdated(&self) -> bool {
        self.facts.dialect().has_numpy && self.facts.numpy_keys() != self.numpy_keys
    }

    /// Whether the first function's results are Python's numbers, and a call changes nothing.
    pub fn gives_plain_numbers(&self) -> bool {
        let changes_nothing = !self.facts.default_dicts.may_grow();
        matches!(self.result, Shape::Number(_))
            && !self.facts.dialect().has_numpy
            && changes_nothing
    }

    /// A later function that takes only ints, and whose results are plain numbers of the first's type.
    pub fn partner(&self, function: &Rc<Function>) -> Option<FunctionId> {
        let mut functions = self.facts.functions.iter();
        let function = functions.position(|own| Rc::ptr_eq(own, function))?;
        let is_int = |shape: &Shape| *shape == Shape::Number(subproblem_recurrence::Type::INT);
        let is_alike = self.facts.shape(Meeting::Result { function }) == self.result
            && self.facts.parameters(function).iter().all(is_int);
        (function > 0 && is_alike && self.gives_plain_numbers()).then_some(FunctionId(function))
    }

    /// Whether lowering reached the node of the program at `span`, and so found no side effect in it.
    pub fn has_reached(&self, span: Span) -> bool {
        self.facts.reached.contains(&span)
    }

    /// The arguments of the first function, unless the code was not made for such values.
    pub fn arguments(
        &mut self,
        values: &[Value],
        sequences: &mut Sequences,
        words: &mut Vec<Number>,
    ) -> Option<()> {
        words.clear();
        for (slot, (value, shape)) in values.iter().zip(&self.parameters).enumerate() {
            let value = self.facts.root_argument(slot, value);
            (self.store.data).encode(&value, shape, sequences, words)?;
        }
        Some(())
    }

    /// The value that the first function's result stands for, unless only the very object will do.
    pub fn result(&self, result: Number, sequences: &Sequences) -> Option<Value> {
        let function = &self.facts.functions[0];
        (self.decode(result, sequences)).filter(|value| !function.has_identity(value))
    }

    /// The result of a call, where [`Self::result`] can't tell whether it is NumPy's. `look_up` gives
    /// the results of other states.
    pub fn traced_result(
        &self,
        (arguments, result): (&[Number], Number),
        look_up: &mut dyn FnMut(&[Number]) -> Option<Number>,
    ) -> Option<Value> {
        self.facts.result_types.traced(arguments, result, look_up)
    }

    fn decode(&self, result: Number, sequences: &Sequences) -> Option<Value> {
        let types = &self.facts.result_types;
        let words = match self.result {
            Shape::Number(_) => return types.typed(0, term::value_of(result)),
            _ if self.result.words().len() > 1 => sequences.get(result.bits())?,
            _ => &[result],
        };
        let value = self.store.data.decode(words, &self.result, sequences)?;
        types.retyped(value, &self.result, 0)
    }

    /// Whether [`Self::add_missing_keys`] may have any to add.
    pub fn may_add_keys(&self) -> bool {
        self.facts.default_dicts.may_grow()
    }

    /// Gives each `defaultdict` the keys that Python would have added in the calls so far.
    pub fn add_missing_keys(&mut self, sequences: &Sequences) {
        if !self.facts.default_dicts.may_grow() {
            return;
        }
        while let Some(note) = sequences.get(self.next_note) {
            self.store.add_missing(note, sequences);
            self.next_note += 1;
        }
    }
}
