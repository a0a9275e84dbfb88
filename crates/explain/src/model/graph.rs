//! The graph of states.

use super::{Datum, Piece, Template};

/// An index into [`Graph::states`].
pub type StateId = u32;

/// Every distinct call that a run reaches, and how each got its value.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The recurrences, in the order of their first call.
    pub functions: Vec<Signature>,
    /// The states, in the order in which top-down evaluation first meets them.
    pub states: Vec<State>,
    /// The forms of computation, which states share.
    pub rules: Vec<Rule>,
    /// The calls made from outside any recurrence, in order and with repeats.
    pub roots: Vec<StateId>,
    /// Ways of reaching the answer.
    pub solutions: Vec<Solution>,
    /// For tables that the program fills in loops, the cells in the order in which it does.
    pub filling: Vec<StateId>,
    /// How many states are [`Combine::LeftOut`]. Unless it is 0, more states lie behind those.
    pub left_out: usize,
    /// How many more calls were made from outside than `roots` holds.
    pub roots_left_out: usize,
}

/// A recurrence's name and the arguments that make up its state.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The function's name.
    pub name: String,
    /// The parameters that [`State::args`] gives. `self` and a hand-made memo are not among them.
    pub parameters: Vec<String>,
    /// For each parameter, whether it is data that every state shares, and so no axis of a table.
    pub fixed: Vec<bool>,
    /// Whether it is a table that the program fills in loops, and no function.
    pub is_table: bool,
    /// For each parameter, what its values stand for.
    pub meanings: Vec<Meaning>,
}

/// What the values of an integer parameter stand for.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum Meaning {
    /// Just numbers.
    #[default]
    Number,
    /// Sets of bits.
    Mask,
    /// Places in a list or a string: the value `first` stands for the first of the items.
    Place {
        /// The subscript as the source has it, such as `a[i - 1]`.
        source: String,
        /// The value that stands for the first item.
        first: i64,
        /// The items, as Python prints them.
        items: Vec<String>,
    },
}

impl Signature {
    /// A call or a cell with these arguments.
    pub fn applied_to(&self, args: &[String]) -> String {
        match self.is_table {
            true => format!("{}[{}]", self.name, args.join("][")),
            false => format!("{}({})", self.name, args.join(", ")),
        }
    }
}

/// One distinct call.
#[derive(Clone, Debug)]
pub struct State {
    /// An index into [`Graph::functions`].
    pub function: u32,
    /// An index into [`Graph::rules`].
    pub rule: u32,
    /// Whether the memo keeps it. A hand-made one may not.
    pub is_stored: bool,
    /// The arguments.
    pub args: Box<[Datum]>,
    /// The result.
    pub value: Datum,
    /// The states that it calls, in evaluation order and with repeats.
    pub calls: Box<[StateId]>,
    /// What fills the rule's [`Piece::Number`] holes.
    pub numbers: Box<[Datum]>,
    /// How each of the rule's options fared.
    pub outcomes: Box<[Outcome]>,
}

/// The form of a state's computation, without its numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The source line, from 1, that gave the value.
    pub line: u32,
    /// What the state does with its options.
    pub combine: Combine,
    /// The whole right-hand side, such as `1 + min(‹call 0›, ‹call 1›)`.
    pub formula: Template,
    /// The operands of the max, min, sum, `or` or `and`. A state with one way on has one.
    pub options: Vec<Alternative>,
    /// The parts of `formula` before and after the options, such as `1 + ` and nothing.
    pub around: [Template; 2],
    /// For each call, what its option does to its value, such as `+ ‹number 0›`. Often empty.
    pub operations: Vec<Template>,
}

impl Rule {
    /// The rule of a state of which only the value is known.
    pub fn left_out(line: u32) -> Self {
        Self {
            line,
            combine: Combine::LeftOut,
            formula: Template::default(),
            options: Vec::new(),
            around: Default::default(),
            operations: Vec::new(),
        }
    }
}

/// How a state combines what comes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    /// It makes no call.
    Base,
    /// It takes the greatest option.
    Max,
    /// It takes the least option.
    Min,
    /// It adds its options.
    Sum,
    /// It needs one true option.
    Any,
    /// It needs every option to be true.
    All,
    /// It has just one option.
    Only,
    /// It was never solved: a hand-made memo gave the entry of another call.
    Recalled,
    /// The run was too large to trace this state. Only its value is known.
    LeftOut,
}

impl Combine {
    /// A word for a label.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Max => "max",
            Self::Min => "min",
            Self::Sum => "sum",
            Self::Any => "any",
            Self::All => "all",
            Self::Only => "only",
            Self::Recalled => "recalled",
            Self::LeftOut => "left out",
        }
    }
}

/// One option of a [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Alternative {
    /// The source line on which it is computed.
    pub line: u32,
    /// Its formula, which also says which calls belong to it.
    pub formula: Template,
    /// What the program calls it, such as `c = ‹number 0›` or `take`, or else its source.
    pub name: Template,
    /// Whether that is more than its source.
    pub is_named: bool,
    /// Whether it is part of the rule's formula, and not a call whose result is tested and dropped.
    pub is_used: bool,
}

/// How one option fared in one state.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The option's value.
    pub value: Datum,
    /// Whether it is the best or ties with it, is a witness, or adds something to a sum.
    pub won: bool,
}

/// One way of reaching the answer.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    /// Its states, caller first. They form a path, or a tree when an option makes several calls.
    pub steps: Vec<Step>,
    /// Its value, if solutions are ranked.
    pub value: Option<Datum>,
}

/// One state of a [`Solution`], and the choice made there.
#[derive(Clone, Debug)]
pub struct Step {
    /// The state.
    pub state: StateId,
    /// The index of the step that calls this one.
    pub parent: Option<u32>,
    /// The index of the option taken, where the state chooses one.
    pub option: Option<u32>,
    /// What was chosen, in the program's names. It is empty for a base case.
    pub choice: String,
    /// What the solution is worth from here on, if it is not the state's first.
    pub value: Option<Datum>,
    /// How many steps lie between this one and the next, and are not in the graph.
    pub skipped: usize,
}

impl Graph {
    /// The state with this id.
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }

    /// The rule that a state follows.
    pub fn rule(&self, state: &State) -> &Rule {
        &self.rules[state.rule as usize]
    }

    /// A state as a call, such as `best(2, 5)`. Fixed parameters are shown by name.
    pub fn label(&self, id: StateId) -> String {
        let state = self.state(id);
        let signature = &self.functions[state.function as usize];
        let shown = |(index, arg): (usize, &Datum)| match signature.fixed.get(index) {
            Some(true) => signature.parameters[index].clone(),
            _ => arg.to_string(),
        };
        let args: Vec<String> = state.args.iter().enumerate().map(shown).collect();
        signature.applied_to(&args)
    }

    /// A formula with its calls named: `max(best(3, 5), 4 + best(3, 2))`.
    pub fn with_calls(&self, state: &State, template: &Template) -> String {
        fill(state, template, |id| self.label(id))
    }

    /// A formula with the values of its calls: `max(6, 4 + 3)`.
    pub fn with_values(&self, state: &State, template: &Template) -> String {
        fill(state, template, |id| self.state(id).value.to_string())
    }

    /// The name of the option that a state's call with this index belongs to, if it has one.
    pub fn name_of_call(&self, state: &State, call: usize) -> Option<String> {
        let mut options = self.rule(state).options.iter();
        let option = options.rfind(|option| option.formula.calls().any(|c| c as usize == call))?;
        option
            .is_named
            .then(|| self.with_values(state, &option.name))
    }

    /// Every state, in the order in which top-down evaluation finishes them: callees first.
    pub fn finishing_order(&self) -> Vec<StateId> {
        let mut order = Vec::with_capacity(self.states.len());
        let mut seen = vec![false; self.states.len()];
        let mut stack: Vec<(StateId, usize)> = Vec::new();
        for root in self
            .roots
            .iter()
            .copied()
            .chain(0..self.states.len() as u32)
        {
            if !std::mem::replace(&mut seen[root as usize], true) {
                stack.push((root, 0));
            }
            while let Some((id, next)) = stack.pop() {
                let Some(&callee) = self.state(id).calls.get(next) else {
                    order.push(id);
                    continue;
                };
                stack.push((id, next + 1));
                if !std::mem::replace(&mut seen[callee as usize], true) {
                    stack.push((callee, 0));
                }
            }
        }
        order
    }
}

fn fill(state: &State, template: &Template, call: impl Fn(StateId) -> String) -> String {
    let shown = |piece: &Piece| match piece {
        Piece::Text(text) => text.to_string(),
        Piece::Number(index) => state.numbers[*index as usize].to_string(),
        Piece::Call(index) => call(state.calls[*index as usize]),
    };
    template.0.iter().map(shown).collect()
}
