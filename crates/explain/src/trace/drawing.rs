//! Turns the recorded states into a [`Graph`] of plain data.

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Instance, Interpreter, Result, Value};

use super::naming::Label;
use super::recorder::{Node, Recorder};
use super::{Found, Taken};
use crate::model::{Datum, Graph, Outcome, Rule, Signature, Solution, State, StateId, Step};

/// Gives a value the form that it has in JSON.
pub type Export = fn(&mut Interpreter, &Value) -> Result<serde_json::Value>;

/// Makes [`Datum`]s, once for each shared value.
pub struct Describer<'a> {
    vm: &'a mut Interpreter,
    export: Export,
    shared: FxHashMap<usize, Datum>,
    floats: FxHashMap<u64, Datum>,
    /// How many objects so far print as each text.
    objects: FxHashMap<String, usize>,
}

impl<'a> Describer<'a> {
    pub fn new(vm: &'a mut Interpreter, export: Export) -> Self {
        let (shared, floats) = Default::default();
        Self {
            vm,
            export,
            shared,
            floats,
            objects: FxHashMap::default(),
        }
    }

    /// The value must outlive this, since it is remembered by its address.
    pub fn datum(&mut self, value: &Value) -> Result<Datum> {
        let known = match value {
            Value::Int(number) => return Ok(Datum::Int(*number)),
            Value::Bool(flag) => return Ok(Datum::Bool(*flag)),
            Value::Float(number) => self.floats.get(&number.to_bits()),
            _ => self.shared.get(&value.address().unwrap_or(0)),
        };
        if let Some(known) = known {
            return Ok(known.clone());
        }
        let mut repr = self.vm.repr(value)?;
        if let Value::Instance(object) = value {
            if repr.starts_with('<') {
                repr = format!("{}({})", value.type_name(), self.fields(object)?);
            }
            // Objects that print alike are told apart by number.
            let alike = self.objects.entry(repr.clone()).or_default();
            *alike += 1;
            if *alike > 1 {
                repr += &format!("#{alike}");
            }
        }
        let datum = Datum::other(repr, (self.export)(self.vm, value)?);
        match value {
            Value::Float(number) => self.floats.insert(number.to_bits(), datum.clone()),
            _ => self
                .shared
                .insert(value.address().unwrap_or(0), datum.clone()),
        };
        Ok(datum)
    }

    /// The attributes of an object that are numbers or text.
    fn fields(&mut self, object: &Instance) -> Result<String> {
        let mut fields = Vec::new();
        for (name, value) in object.attributes.borrow().iter() {
            if super::term::is_number(value) || value.as_str().is_some() {
                fields.push(format!("{name}={}", self.vm.repr(value)?));
            }
        }
        Ok(fields.join(", "))
    }

    /// A step's choice in words, such as `c = 4`.
    fn choice(&mut self, label: &Label) -> Result<String> {
        let mut parts = Vec::new();
        for (name, value) in &label.variables {
            parts.push(format!("{name} = {}", self.datum(value)?));
        }
        parts.extend(label.title(self.vm.sources()));
        Ok(parts.join(", "))
    }

    fn all<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Result<Box<[Datum]>> {
        values.into_iter().map(|value| self.datum(value)).collect()
    }
}

/// A graph, and the place in it of each recorded state that it holds.
pub struct Drawing {
    pub graph: Graph,
    pub value: Datum,
    pub places: FxHashMap<StateId, StateId>,
}

impl Recorder {
    /// The arguments of a state that are part of it.
    pub fn arguments<'s>(&'s self, node: &'s Node) -> impl Iterator<Item = &'s Value> {
        let hidden = &self.headings[node.recurrence as usize].hidden;
        let slots = node.slots.iter().enumerate();
        slots
            .filter(|(slot, _)| !hidden.contains(slot))
            .map(|(_, value)| value)
    }

    pub fn name_of(&self, node: &Node) -> &str {
        &self.headings[node.recurrence as usize].name
    }

    /// Whether the memo keeps a state. A hand-made one may not, and then it is solved each time.
    pub fn is_stored(&self, node: &Node) -> bool {
        let recurrence = self.recurrences.get(node.recurrence as usize);
        let lines = recurrence.map_or(&[][..], |own| &own.unstored_lines);
        lines.is_empty()
            || match &node.detail {
                Some(detail) => !lines.contains(&self.rules[detail.rule as usize].line),
                None => node.calls.as_deref() != Some(&[]),
            }
    }

    /// The states whose formulas are known, and their callees, from the roots and from `extra`.
    fn visible(
        &self,
        extra: impl Iterator<Item = StateId>,
    ) -> (Vec<StateId>, FxHashMap<StateId, StateId>) {
        let (mut order, mut places) = (Vec::new(), FxHashMap::default());
        let mut pending: Vec<StateId> = self.roots.iter().copied().chain(extra).collect();
        pending.reverse();
        while let Some(state) = pending.pop() {
            places.entry(state).or_insert_with(|| {
                let node = self.node(state);
                pending.extend(node.traced_calls().iter().rev());
                order.push(state);
                order.len() as StateId - 1
            });
        }
        (order, places)
    }

    /// The graph of a run whose value was `value`. It holds the solutions and the `extra` states.
    pub fn draw(
        &self,
        (vm, export): (&mut Interpreter, Export),
        value: &Value,
        found: &Found,
        extra: &[StateId],
    ) -> Result<Drawing> {
        let steps = found.solutions.iter().flatten();
        // A table's cells are all shown, whether or not the answer needs them.
        let cells = 0..if self.tables.is_empty() {
            0
        } else {
            self.nodes.len() as StateId
        };
        let extra = extra.iter().copied().chain(cells.clone());
        let (order, places) = self.visible(steps.map(|step| step.state).chain(extra));
        let mut rules: Vec<Rule> = self.rules.iter().cloned().collect();
        let untraced = rules.len() as u32;
        rules.extend(
            self.headings
                .iter()
                .map(|heading| Rule::left_out(heading.line)),
        );
        let mut describer = Describer::new(vm, export);
        let mut states = Vec::with_capacity(order.len());
        for node in order.iter().map(|&state| self.node(state)) {
            describer.vm.poll()?;
            let detail = node.detail.as_deref();
            let outcome = |(value, won): &(Value, bool)| {
                Ok(Outcome {
                    value: describer.datum(value)?,
                    won: *won,
                })
            };
            let calls = node.traced_calls().iter();
            states.push(State {
                function: node.recurrence,
                is_stored: self.is_stored(node),
                rule: detail.map_or(untraced + node.recurrence, |detail| detail.rule),
                calls: calls.map(|callee| places[callee]).collect(),
                outcomes: detail
                    .iter()
                    .flat_map(|d| &d.outcomes)
                    .map(outcome)
                    .collect::<Result<_>>()?,
                args: describer.all(self.arguments(node))?,
                value: describer.datum(&node.value)?,
                numbers: describer.all(detail.iter().flat_map(|detail| &detail.numbers))?,
            });
        }
        let mut drawn = Vec::new();
        for (at, solution) in found.solutions.iter().enumerate() {
            let step = |taken: &Taken| {
                Ok(Step {
                    state: places[&taken.state],
                    parent: taken.parent,
                    option: taken.option,
                    skipped: taken.skipped.len(),
                    choice: describer.choice(&taken.label)?,
                    value: taken
                        .value
                        .as_ref()
                        .map(|v| describer.datum(v))
                        .transpose()?,
                })
            };
            let steps = solution.iter().map(step).collect::<Result<_>>()?;
            let value = found
                .values
                .get(at)
                .map(|v| describer.datum(v))
                .transpose()?;
            drawn.push(Solution { steps, value });
        }
        let graph = Graph {
            functions: (0..self.headings.len())
                .map(|index| self.signature(index, &states))
                .collect(),
            left_out: states.iter().filter(|state| state.rule >= untraced).count(),
            roots: self.roots.iter().map(|root| places[root]).collect(),
            solutions: drawn,
            filling: cells.map(|cell| places[&cell]).collect(),
            roots_left_out: self.roots_missed,
            states,
            rules,
        };
        Ok(Drawing {
            graph,
            value: describer.datum(value)?,
            places,
        })
    }

    fn signature(&self, index: usize, states: &[State]) -> Signature {
        let heading = &self.headings[index];
        let own = || {
            states
                .iter()
                .filter(|state| state.function as usize == index)
        };
        // A number is as short as a name, so only other data is shown by name.
        let is_fixed = |at: usize| {
            let first = own()
                .next()
                .map(|state| &state.args[at])
                .filter(|first| first.as_int().is_none());
            own().nth(1).is_some()
                && first.is_some_and(|first| own().all(|state| state.args[at].is_copy_of(first)))
        };
        Signature {
            name: heading.name.clone(),
            fixed: (0..heading.parameters.len()).map(is_fixed).collect(),
            parameters: heading.parameters.clone(),
            is_table: heading.is_table,
            meanings: heading.meanings.clone(),
        }
    }
}
