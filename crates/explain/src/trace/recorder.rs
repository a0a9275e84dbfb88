//! The states that a run has met.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use subproblem_interpreter::{
    Error, ExceptionKind, Function, Interpreter, Memoisation, Result, Value,
};
use subproblem_syntax::{self as syntax, CompareOp, FunctionId, Span};

use super::naming::Label;
use super::shape::{Manner, Shape};
use super::tables::Plan;
use super::ways::{Gap, Ways};
use super::{meaning, snapshot};
use crate::equation::{Data, Program, Reading, Recurrence, is_pure, with_exits};
use crate::model::{Combine, Meaning, Pattern, Rule, StateId};

/// The most states, and the most calls between them, that are counted.
const MOST_STATES: usize = 5_000_000;
const MOST_CALLS: usize = 50_000_000;
/// About what a counted state takes, with its entry in the memo and its place in the graph.
const BYTES_PER_STATE: usize = 400;
/// The most states, and the most calls between them, whose formulas are kept.
const MOST_DETAILED_STATES: usize = 250_000;
const MOST_DETAILED_CALLS: usize = 600_000;
/// About what a call takes in a formula that no other state shares.
const BYTES_PER_DETAIL: usize = 1_500;
/// The outermost calls that guesses about bounds are checked against.
const ROOTS_KEPT: usize = 64;
/// How many consecutive values of an argument are neighbours in the index.
const NEIGHBOURS: i64 = 8;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// What running a state's body showed.
pub struct Traced {
    pub calls: Vec<StateId>,
    pub shape: Option<Box<Shape>>,
}

impl Traced {
    /// Whether the body only looked its answer up in a hand-made memo.
    pub fn is_recalled(&self) -> bool {
        (self.shape.as_ref()).is_some_and(|shape| shape.rule.combine == Combine::Recalled)
    }
}

/// A state's formula.
pub struct Detail {
    pub rule: u32,
    pub ways: Ways,
    pub label: Label,
    pub gap: Option<Gap>,
    pub numbers: Box<[Value]>,
    pub outcomes: Box<[(Value, bool)]>,
}

impl Detail {
    /// The drivers have ways, but no formula.
    pub fn of_drivers(ways: Ways) -> Self {
        Self {
            rule: 0,
            ways,
            label: Label::default(),
            gap: None,
            numbers: Box::default(),
            outcomes: Box::default(),
        }
    }
}

/// One state.
pub struct Node {
    pub function: Rc<Function>,
    /// An index into [`Recorder::headings`].
    pub recurrence: u32,
    pub slots: Box<[Value]>,
    pub value: Value,
    /// Unknown until its body has been run.
    pub calls: Option<Rc<[StateId]>>,
    pub detail: Option<Rc<Detail>>,
}

impl Node {
    /// Its calls, if its formula is known.
    pub fn traced_calls(&self) -> &[StateId] {
        let calls = self.calls.as_deref().filter(|_| self.detail.is_some());
        calls.unwrap_or_default()
    }

    pub fn call(&self) -> (Rc<Function>, Box<[Value]>) {
        (self.function.clone(), self.slots.clone())
    }
}

/// What the states of a recurrence, or the cells of a table, are called.
#[derive(Default)]
pub struct Heading {
    pub name: String,
    pub line: u32,
    pub parameters: Vec<String>,
    /// The slots that are not among the parameters.
    pub hidden: Vec<usize>,
    pub meanings: Vec<Meaning>,
    pub is_table: bool,
    /// How a table differs from what the program keeps of it, in sentences.
    pub remarks: Vec<String>,
}

/// What the solutions of a run lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// Its value, or the one result that it printed.
    Whole,
    /// The last of several results that it printed.
    LastPrinted,
    /// The cell that it computed last, since its answer could be traced to none.
    LastCell,
}

/// The states, and the recurrences that they belong to.
pub struct Recorder {
    pub file: Option<Arc<syntax::Function>>,
    pub recurrences: Vec<Recurrence>,
    /// In a run with no recurrence, the tables that its loops fill.
    pub tables: Vec<Plan>,
    /// One for each recurrence or table.
    pub headings: Vec<Heading>,
    pub nodes: Vec<Node>,
    pub rules: IndexSet<Rule, FxBuildHasher>,
    /// The likely mistakes that the run has shown, each a kind, a place and a message.
    pub warnings: Vec<(&'static str, Span, String)>,
    /// The calls from the drivers, once the run is over.
    pub roots: Vec<StateId>,
    /// How many more calls the drivers made.
    pub roots_missed: usize,
    pub answer: Answer,
    /// How the answer came from the roots.
    pub root_ways: Rc<Ways>,
    /// The variables of the function that is making a recurrence's first call.
    pub caller_data: FxHashMap<String, Data>,
    /// The states, each with its [`Self::hash`].
    index: HashTable<(u32, StateId)>,
    by_definition: FxHashMap<FunctionId, u32>,
    /// For each recurrence, its pattern as far as its source shows it.
    patterns: FxHashMap<u32, Manner>,
    /// For a recurrence's slot, the last list or dict that was passed, and its hash.
    containers: FxHashMap<(u32, usize), (Value, u64)>,
    memory: usize,
    calls: usize,
    detailed: [usize; 2],
}

impl Recorder {
    pub fn new(memory: usize) -> Self {
        Self {
            file: None,
            recurrences: Vec::new(),
            tables: Vec::new(),
            headings: Vec::new(),
            nodes: Vec::new(),
            rules: IndexSet::default(),
            warnings: Vec::new(),
            roots: Vec::new(),
            roots_missed: 0,
            answer: Answer::Whole,
            root_ways: Rc::new(Ways::Refusal),
            caller_data: FxHashMap::default(),
            index: HashTable::new(),
            by_definition: FxHashMap::default(),
            patterns: FxHashMap::default(),
            containers: FxHashMap::default(),
            memory,
            calls: 0,
            detailed: [0; 2],
        }
    }

    pub fn node(&self, state: StateId) -> &Node {
        &self.nodes[state as usize]
    }

    /// Notes a text that is about to run, and says whether it is the first, and so the file.
    pub fn note_file(&mut self, text: &Arc<syntax::Function>) -> bool {
        let is_first = self.file.is_none();
        self.file.get_or_insert_with(|| text.clone());
        is_first
    }

    pub fn is_finished(&self) -> bool {
        !self.roots.is_empty()
    }

    /// The most states that can be counted within the memory limit.
    pub fn capacity(&self) -> usize {
        MOST_STATES.min(self.memory / BYTES_PER_STATE * 2 / 3)
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() > self.capacity() || self.calls > MOST_CALLS.min(self.memory / 32)
    }

    /// Whether one more state can have its formula kept.
    pub fn affords_detail(&mut self) -> bool {
        self.detailed[0] += 1;
        let most = self.memory / BYTES_PER_DETAIL / 2;
        self.detailed[0] <= MOST_DETAILED_STATES.min(most) && self.affords_shape()
    }

    /// Whether a state that has been traced can have its formula kept. After the run, those that
    /// are asked for always can.
    pub fn affords_shape(&self) -> bool {
        let most = self.memory / BYTES_PER_DETAIL / 2;
        self.is_finished() || self.detailed[1] <= MOST_DETAILED_CALLS.min(most)
    }

    /// Notes a likely mistake, once for each place.
    pub fn warn(&mut self, kind: &'static str, span: Span, message: impl FnOnce() -> String) {
        if !self.warnings.iter().any(|w| (w.0, w.1) == (kind, span)) {
            self.warnings.push((kind, span, message()));
        }
    }

    pub fn knows(&self, function: &Function) -> bool {
        self.by_definition.contains_key(&function.written().id)
    }

    /// Notes a call before it is made, while its data is as the recurrence will find it. Fails if
    /// the call is sure never to end.
    pub fn meet(
        &mut self,
        vm: &Interpreter,
        function: &Function,
        slots: &[Value],
        call: Span,
    ) -> Result<()> {
        let is_new = !self.knows(function);
        if let Some(file) = self.file.as_ref().filter(|_| is_new) {
            self.by_definition
                .insert(function.written().id, self.recurrences.len() as u32);
            let data = std::mem::take(&mut self.caller_data);
            let recurrence = snapshot::recurrence(vm.sources(), file, function, slots, data);
            let (written, hidden) = (function.written(), recurrence.hidden.clone());
            let names = written.locals[..written.parameters.slots()]
                .iter()
                .enumerate();
            let names = names.filter(|(slot, _)| !hidden.contains(slot));
            let parameters: Vec<String> = names.map(|(_, name)| name.to_string()).collect();
            let value = |variable: &syntax::Variable| {
                let slot = written
                    .parameters
                    .named()
                    .position(|own| own.name == variable.name);
                slot.map_or_else(
                    || function.variable(variable),
                    |slot| Some(slots[slot].clone()),
                )
            };
            self.headings.push(Heading {
                meanings: parameters
                    .iter()
                    .map(|name| meaning::of(name, written, &value, vm.sources()))
                    .collect(),
                name: written.name.to_string(),
                line: vm.sources().locate(written.span).line as u32,
                parameters,
                hidden,
                ..Heading::default()
            });
            self.recurrences.push(Recurrence {
                first_call: call,
                ..recurrence
            });
            self.patterns.clear();
        }
        let index = self.by_definition[&function.written().id];
        let roots = &mut self.recurrences[index as usize].roots;
        if roots.len() < ROOTS_KEPT {
            roots.push(slots.iter().map(Value::as_int).collect());
        }
        let endless = is_new.then(|| self.read(vm, index, |reading| reading.endless_descent()));
        match endless.flatten() {
            Some((span, message)) => {
                Err(Error::raise(ExceptionKind::RecursionError, message).at(span))
            }
            None => Ok(()),
        }
    }

    /// The index of a recurrence that has started to run. Only then does the interpreter know
    /// whether a hand-made memo is just a cache.
    pub fn index_of(&mut self, function: &Function) -> u32 {
        let index = self.by_definition[&function.written().id];
        let recurrence = &mut self.recurrences[index as usize];
        if function.memoisation() == Memoisation::HandMade
            && Arc::ptr_eq(&recurrence.function, &recurrence.written)
        {
            recurrence.function = with_exits(&function.definition());
            recurrence.pure = is_pure(&recurrence.function);
            self.patterns.clear();
        }
        index
    }

    /// The state of a call that has returned. A call that gives another value than before, because
    /// its data has changed, is another state.
    pub fn record(
        &mut self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        slots: &[Value],
        value: &Value,
        mut traced: Option<Traced>,
    ) -> Result<StateId> {
        let recurrence = self.index_of(function);
        self.recurrences[recurrence as usize].gives_sequences |=
            matches!(value, Value::List(_) | Value::Str(_));
        if traced.as_ref().is_some_and(Traced::is_recalled) && is_mere_cache(function) {
            traced = None;
        }
        let hash = self.hash(vm, function, recurrence, slots)?;
        let memo = self.recurrences[recurrence as usize].memo;
        let mut is_same = |id: StateId| {
            let node = self.node(id);
            let mut pairs = node
                .slots
                .iter()
                .zip(slots)
                .enumerate()
                .filter(|(slot, _)| Some(*slot) != memo);
            Rc::ptr_eq(&node.function, function)
                && pairs.all(|(_, (a, b))| a.same_key(b) || a.key_hash().is_err())
                && are_equal(vm, &node.value, value)
        };
        let known = (self.index).find(widened(hash), |&(own, id)| own == hash && is_same(id));
        let state = known.map(|&(_, id)| id).unwrap_or_else(|| {
            let state = self.add_node(function, recurrence, slots.into(), value);
            (self.index).insert_unique(widened(hash), (hash, state), |&(own, _)| widened(own));
            state
        });
        // An impure function can call the very state that it is solving, and get the same value.
        let is_new = self.node(state).calls.is_none();
        if let Some(traced) = traced.filter(|traced| is_new && !traced.calls.contains(&state)) {
            self.fill(state, traced);
        }
        Ok(state)
    }

    pub fn add_node(
        &mut self,
        function: &Rc<Function>,
        recurrence: u32,
        slots: Vec<Value>,
        value: &Value,
    ) -> StateId {
        self.nodes.push(Node {
            function: function.clone(),
            recurrence,
            slots: slots.into(),
            value: value.clone(),
            calls: None,
            detail: None,
        });
        self.nodes.len() as StateId - 1
    }

    /// Adds a table, and gives the index that its cells go by.
    pub fn add_table(&mut self, heading: Heading, manner: Manner) -> u32 {
        let index = self.headings.len() as u32;
        self.headings.push(heading);
        self.patterns.insert(index, manner);
        index
    }

    /// The low bits of the last integer are kept, so that neighbouring states share a cache line.
    fn hash(
        &mut self,
        vm: &mut Interpreter,
        function: &Rc<Function>,
        recurrence: u32,
        slots: &[Value],
    ) -> Result<u32> {
        let mut hash = Rc::as_ptr(function).addr() as u64;
        let last_integer = slots.iter().rposition(|value| whole(value).is_some());
        let mut neighbour = 0;
        let memo = self.recurrences[recurrence as usize].memo;
        for (slot, value) in slots
            .iter()
            .enumerate()
            .filter(|(slot, _)| Some(*slot) != memo)
        {
            let part = match whole(value) {
                Some(number) if Some(slot) == last_integer => {
                    neighbour = number.rem_euclid(NEIGHBOURS) as u32;
                    number.div_euclid(NEIGHBOURS) as u64
                }
                Some(number) => number as u64,
                None => self.hash_of(vm, (recurrence, slot), value)?,
            };
            hash = (hash.rotate_left(23) ^ part).wrapping_mul(GOLDEN_RATIO);
        }
        Ok(((hash >> 32) as u32).wrapping_add(neighbour))
    }

    /// A list or a dict counts by its `repr`, which is taken once for as long as it is handed on.
    fn hash_of(&mut self, vm: &mut Interpreter, place: (u32, usize), value: &Value) -> Result<u64> {
        let last = self
            .containers
            .get(&place)
            .filter(|(last, _)| last.is(value));
        if let Some(hash) = last.map(|last| last.1).or_else(|| value.key_hash().ok()) {
            return Ok(hash);
        }
        let hash = Value::from(vm.repr(value)?).key_hash()?;
        self.containers.insert(place, (value.clone(), hash));
        Ok(hash)
    }

    pub fn has_value(&self, vm: &mut Interpreter, state: StateId, value: &Value) -> bool {
        are_equal(vm, &self.node(state).value, value)
    }

    pub fn fill(&mut self, state: StateId, traced: Traced) {
        self.calls += traced.calls.len();
        let detail = traced.shape.map(|shape| {
            self.detailed[1] += traced.calls.len();
            Rc::new(Detail {
                rule: self.rules.insert_full(shape.rule).0 as u32,
                ways: shape.ways,
                label: shape.label,
                gap: shape.gap,
                numbers: shape.numbers.into(),
                outcomes: shape.outcomes.into(),
            })
        });
        let node = &mut self.nodes[state as usize];
        (node.calls, node.detail) = (Some(traced.calls.into()), detail);
    }

    pub fn read<T>(
        &self,
        vm: &Interpreter,
        recurrence: u32,
        question: impl FnOnce(&Reading) -> Option<T>,
    ) -> Option<T> {
        let program = Program {
            sources: vm.sources(),
            file: self.file.as_ref()?,
            recurrences: &self.recurrences,
        };
        question(&Reading::new(&program, recurrence as usize))
    }

    /// What a recurrence's source shows of how it combines its calls.
    pub fn manner(&mut self, vm: &Interpreter, recurrence: u32) -> Manner {
        if let Some(&known) = self.patterns.get(&recurrence) {
            return known;
        }
        let manner = Manner::of(self.read(vm, recurrence, |reading| reading.pattern()));
        self.patterns.insert(recurrence, manner);
        manner
    }

    /// What the formulas of a table show of how it combines its cells.
    pub fn pattern_of_table(&self, table: usize) -> Option<Pattern> {
        self.patterns.get(&(table as u32))?.pattern
    }

    /// Whether a state can be traced after the run, with no effect but the same value.
    pub fn is_repeatable(&self) -> bool {
        let is_reused = |root: &StateId| was_reused(&self.node(*root).function);
        self.recurrences.iter().all(|recurrence| recurrence.pure)
            && !self.roots.iter().take(ROOTS_KEPT).any(is_reused)
    }
}

/// A hash with the high bits that the index takes for a tag.
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(GOLDEN_RATIO) & !u64::from(u32::MAX) | u64::from(hash)
}

/// The integer that a value equals as a key.
fn whole(value: &Value) -> Option<i64> {
    match value {
        Value::Float(number) => Some(*number as i64).filter(|&int| int as f64 == *number),
        _ => value.as_int(),
    }
}

fn was_reused(function: &Function) -> bool {
    (function.hand_made_memo()).is_some_and(|memo| memo.was_reused)
}

/// Whether every entry of a function's hand-made memo is what its body would give.
fn is_mere_cache(function: &Function) -> bool {
    function.memoisation() == Memoisation::HandMade && !was_reused(function)
}

fn are_equal(vm: &mut Interpreter, a: &Value, b: &Value) -> bool {
    a.is(b) || vm.compare(CompareOp::Eq, a, b).unwrap_or(false)
}
