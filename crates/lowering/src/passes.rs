//! Lowers a recurrence again and again, until a pass learns nothing new.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use subproblem_interpreter::{self as interpreter, Memoisation, Value};
use subproblem_recurrence::{Array, Expr, Function, FunctionId, Local, Number, Recurrence, Type};
use subproblem_syntax::Span;

use crate::Ending;
use crate::calls::result_type;
use crate::echo::echoes_argument_types;
use crate::facts::{Facts, Meeting, Store};
use crate::keys::{meet_earlier_calls, note_own_calls, picks_unlike_keys};
use crate::lowerer::{Lower, Lowerer};
use crate::numpy::dtypes_within;
use crate::refusal::{Cause, Refusal};
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::Kind;

pub const MAX_PASSES: usize = 400;
const MAX_FUNCTIONS: usize = 64;

/// The recurrence that solves calls like `roots`, with the facts that its code rests on.
pub fn lower(
    function: &Rc<interpreter::Function>,
    roots: &[Vec<Value>],
    ending: Ending,
    store: &mut Store,
) -> Result<(Recurrence, Facts), Refusal> {
    let mut facts = Facts {
        functions: vec![Rc::clone(function)],
        ending,
        ..Facts::default()
    };
    let mut recurrence = settle(&mut facts, store, roots)?;
    check(&facts, store, &recurrence)?;
    if meet_earlier_calls(&mut facts, &mut store.data)? {
        let wider = settle(&mut facts, store, roots)?;
        check(&facts, store, &wider)?;
        recurrence = wider;
    }
    note_own_calls(&facts, &mut store.data);
    let (pinned, coerced) = (unchanged(&facts, &recurrence, roots), mixed_flags(&facts));
    if !pinned.is_empty() || !coerced.is_empty() {
        facts = Facts {
            functions: facts.functions,
            ending,
            pinned,
            coerced,
            reached: facts.reached,
            ..Facts::default()
        };
        recurrence = settle(&mut facts, store, roots)?;
    }
    facts.result_types = crate::numpy::resolve(&mut recurrence, &facts, store)?;
    crate::modulus::reduce_early(&mut recurrence);
    recurrence.arrays = used_arrays(&recurrence, std::mem::take(&mut store.arrays));
    recurrence.array_names = vec![String::new(); recurrence.arrays.len()];
    for (&column, array) in &store.array_of {
        recurrence.array_names[array.0] = store.data.spelling_of(column).unwrap_or_default();
    }
    recurrence.sequences = std::mem::take(&mut store.sequences);
    recurrence.origins = std::mem::take(&mut store.origins);
    for (function, counter, [start, end]) in crate::counted::count_loops(&mut recurrence) {
        (facts.loop_spans).insert((function.0, counter), Span { start, end });
    }
    Ok((recurrence, facts))
}

fn settle(
    facts: &mut Facts,
    store: &mut Store,
    roots: &[Vec<Value>],
) -> Result<Recurrence, Refusal> {
    for (slot, value) in roots.iter().flat_map(|root| root.iter().enumerate()) {
        let value = facts.root_argument(slot, value);
        let shape = match (&value, facts.pinned.contains(&slot)) {
            (Value::Big(_), _) => return Err(facts.refusal(0, Cause::BigInteger)),
            (_, true) => Shape::Known(value),
            (_, false) => Shape::of_value(&value),
        };
        let meeting = Meeting::Parameter { function: 0, slot };
        let widened = facts.widen(meeting, &shape, &mut store.data);
        widened.map_err(|cause| facts.refusal(0, cause))?;
    }
    for _ in 0..MAX_PASSES {
        facts.has_grown = false;
        store.loop_variables.iter_mut().for_each(Vec::clear);
        let count = facts.functions.len().min(MAX_FUNCTIONS);
        let (functions, refusals): (Vec<_>, Vec<_>) = (0..count)
            .map(|index| lower_function(facts, store, index))
            .unzip();
        if facts.has_grown || facts.default_dicts.tighten(&store.data) {
            continue;
        }
        if count < facts.functions.len() {
            break;
        }
        return match refusals.into_iter().flatten().next() {
            Some(refusal) => Err(refusal),
            None => Ok(Recurrence {
                functions,
                arrays: store.arrays.iter().map(emptied).collect(),
                ..Recurrence::default()
            }),
        };
    }
    Err(facts.refusal(0, Cause::TooLarge))
}

fn lower_function(
    facts: &mut Facts,
    store: &mut Store,
    index: usize,
) -> (Function, Option<Refusal>) {
    let shapes = facts.parameters(index);
    let mut lowerer = Lowerer::new(facts, store, index);
    let syntax = lowerer.frame.syntax.clone();
    let mut parameters: Vec<Vec<Scalar>> = Vec::new();
    for (shape, name) in shapes.iter().zip(&syntax.locals) {
        let words = shape.words().into_iter().map(|of| {
            let local = lowerer.local(name, of);
            lowerer.get(local)
        });
        parameters.push(words.collect());
    }
    let count = lowerer.locals.len();
    // Every path ends in a statement that leaves, and any refusal has been noted.
    let _ = lowerer.at(syntax.span, |this| {
        let arguments = shapes.iter().zip(parameters);
        let arguments = arguments.map(|(shape, words)| {
            require_views_inside(this, shape, &words)?;
            this.assemble(shape, words)
        });
        let arguments = arguments.collect::<Result<_, _>>()?;
        this.enter_frame(arguments)?;
        this.body()
    });
    let function = Function {
        name: syntax.name.to_string(),
        parameters: count,
        locals: lowerer.locals,
        result: result_type(&lowerer.facts.shape(Meeting::Result { function: index })),
        body: lowerer.code,
    };
    (function, lowerer.refusal)
}

/// Faults unless each slice in an argument lies within its data. No call passes any other, but a
/// table also fills states that are never reached, and a load must be in bounds in those too.
fn require_views_inside(lowerer: &mut Lowerer<'_>, shape: &Shape, words: &[Scalar]) -> Lower<()> {
    match (shape, words) {
        (Shape::View(_, column), [start, length]) => {
            let size = Scalar::from(lowerer.store.data.values(*column).len() as i64);
            lowerer.fault_if(start.clone().below(0))?;
            lowerer.fault_if(size.below(start.clone() + length))
        }
        (Shape::Optional(present), [_is_none, rest @ ..]) => {
            require_views_inside(lowerer, present, rest)
        }
        (Shape::Fields(_, fields), mut rest) => fields.iter().try_for_each(|field| {
            let own = rest.split_off(..field.words().len()).unwrap_or_default();
            require_views_inside(lowerer, field, own)
        }),
        _ => Ok(()),
    }
}

/// Refuses what the IR would get wrong about Python's caches.
fn check(facts: &Facts, store: &Store, recurrence: &Recurrence) -> Result<(), Refusal> {
    let result = facts.shape(Meeting::Result { function: 0 });
    if result.has_new_list() && !gives_own_list(facts, &result) {
        return Err(facts.refusal(0, Cause::MutableResult));
    }
    if result.any(&|part| *part == Shape::Bits) {
        return Err(facts.refusal(0, Cause::Construct("a frozenset as a result")));
    }
    let is_tuple = |part: &Shape| store.data.kind(part) == Some(crate::term::Kind::Tuple);
    if facts.functions[0].sees_identity() && result.any(&is_tuple) {
        let construct = "tuples as results, in a program that has `id` or `is` between objects";
        return Err(facts.refusal(0, Cause::Construct(construct)));
    }
    for (index, function) in facts.functions.iter().enumerate() {
        // Python gives every caller the same list, which any of them may have changed.
        let gives_list = facts
            .shape(Meeting::Result { function: index })
            .has_new_list();
        if gives_list && function.memoisation() == Memoisation::Cache {
            return Err(facts.refusal(index, Cause::MutableResult));
        }
        let (parameters, hashed) = (facts.parameters(index), function.slots_hashed_by_hand());
        if (hashed.iter()).any(|&slot| !store.data.is_hashable(&parameters[slot])) {
            return Err(facts.refusal(index, Cause::Unhashable));
        }
        let hides_types = |part: &Shape| matches!(part, Shape::Handle(..)) && part.is_ambiguous();
        for shape in facts.parameters(index) {
            let is_cached = function.memoisation() == Memoisation::Cache;
            let is_list = matches!(store.data.kind(&shape), Some(Kind::List | Kind::Array));
            let is_list_key = is_list && facts.dialect().lists_are_keys;
            if is_cached && !is_list_key && !store.data.is_hashable(&shape) {
                return Err(facts.refusal(index, Cause::Unhashable));
            }
            if shape.any(&hides_types) || is_cached && picks_unlike_keys(&shape, &store.data) {
                return Err(facts.refusal(index, Cause::EqualArguments));
            }
        }
    }
    if echoes_argument_types(recurrence, |index| index == 0 || facts.is_shared(index)) {
        return Err(facts.refusal(0, Cause::EqualArguments));
    }
    Ok(())
}

/// Whether the list in a result is one that nothing else in Python would refer to.
fn gives_own_list(facts: &Facts, result: &Shape) -> bool {
    let result = match result {
        Shape::Optional(present) => present,
        _ => result,
    };
    (facts.functions.iter()).all(|it| it.memoisation() == Memoisation::Automatic)
        && !facts.copies_frozen_list
        && !(facts.parameters(0).iter()).any(Shape::has_new_list)
        && !result.parts().iter().any(Shape::has_new_list)
}

/// The parameters of the first function that hold one number in every call.
fn unchanged(facts: &Facts, recurrence: &Recurrence, roots: &[Vec<Value>]) -> Vec<usize> {
    let mut calls = Vec::new();
    for (caller, function) in recurrence.functions.iter().enumerate() {
        for statement in &function.body {
            statement.walk(&mut |expr| {
                if let Expr::Call(FunctionId(0), arguments) = expr {
                    calls.push((caller, arguments));
                }
            });
        }
    }
    let (mut word, mut slots) = (0, Vec::new());
    let samples = facts.functions[0].numbers_passed();
    for (slot, shape) in facts.parameters(0).iter().enumerate() {
        let is_passed_on = |(caller, arguments): &(usize, &Vec<Expr>)| {
            match (&arguments[word], &roots[0][slot]) {
                // This is how a default value comes to a call that leaves it out.
                (Expr::Constant(Number::Int(given)), Value::Int(first)) => given == first,
                (argument, _) => *caller == 0 && *argument == Expr::Local(Local(word)),
            }
        };
        // A constant has one type, but an equal key of one of NumPy's may have made the entries.
        let has_other_dtype = |(at, sample): &(usize, Value)| {
            let dtypes = dtypes_within(sample);
            *at == slot && dtypes.has_numpy() && dtypes != dtypes_within(&roots[0][slot])
        };
        if matches!(shape, Shape::Number(_))
            && !samples.iter().any(has_other_dtype)
            && !calls.is_empty()
            && calls.iter().all(is_passed_on)
            && roots.iter().all(|root| root[slot].is(&roots[0][slot]))
        {
            slots.push(slot);
        }
        word += shape.words().len();
    }
    slots
}

/// The parameters that are given both bools and ints.
fn mixed_flags(facts: &Facts) -> Vec<(usize, usize)> {
    let parameters = (0..facts.functions.len()).flat_map(|function| {
        let shapes = facts.parameters(function).into_iter().enumerate();
        shapes.map(move |(slot, shape)| ((function, slot), shape))
    });
    let mixed = parameters.filter(|(_, shape)| *shape == Shape::Number(Type::BOOL | Type::INT));
    mixed.map(|(parameter, _)| parameter).collect()
}

fn emptied(array: &Array) -> Array {
    match array {
        Array::Ints(_) => Array::Ints(Default::default()),
        Array::Floats(_) => Array::Floats(Default::default()),
    }
}

/// Empties the arrays that only earlier passes read.
pub fn used_arrays(recurrence: &Recurrence, arrays: Vec<Array>) -> Vec<Array> {
    let mut used = FxHashSet::default();
    for statement in recurrence.functions.iter().flat_map(|it| &it.body) {
        statement.walk(&mut |expr| {
            if let Expr::Load(array, _) = expr {
                used.insert(array.0);
            }
        });
    }
    let keep = |(index, array)| {
        if used.contains(&index) {
            array
        } else {
            emptied(&array)
        }
    };
    arrays.into_iter().enumerate().map(keep).collect()
}

impl Facts {
    /// The shape of each parameter of a function, in slot order.
    pub fn parameters(&self, function: usize) -> Vec<Shape> {
        let slots = 0..self.functions[function].definition().parameters.slots();
        slots
            .map(|slot| self.shape(Meeting::Parameter { function, slot }))
            .collect()
    }

    /// Whether the program, and other compiled code, can meet this function's entries.
    fn is_shared(&self, function: usize) -> bool {
        self.functions[function].memoisation() != Memoisation::Automatic
    }

    /// An argument of a call from outside, as the code takes it.
    pub fn root_argument(&self, slot: usize, value: &Value) -> Value {
        match *value {
            Value::Bool(flag) if self.coerced.contains(&(0, slot)) => Value::Int(flag.into()),
            _ => value.clone(),
        }
    }

    pub fn refusal(&self, function: usize, cause: Cause) -> Refusal {
        let span = self.functions[function].definition().span;
        Refusal { cause, span }
    }
}
