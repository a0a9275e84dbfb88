//! Proving that a dict or list which a recursion fills is just a cache.
//!
//! The function must look up one key, made of its parameters, and return what it finds. After that
//! it may touch only that entry, and must return what it stored last. What depends on the run, such
//! as the entries that are there already, is left to `memo::hand_made`.

mod decorator;
mod derived;
mod entry;
mod fetch;
mod guards;
mod lookup;
mod parameters;
mod strip;

use subproblem_syntax::{self as syntax, Expr, Name, Node, Span, Stmt, StmtKind};

pub(crate) use decorator::Decorator;
pub(crate) use derived::Derivation;
pub(crate) use entry::Holder;
pub(crate) use guards::Seed;
use lookup::Probe;

use super::mentions::{attribute_of, variable_of};
use entry::Reader;
use parameters::{Outside, Passing};

/// A function with a memo of its own making.
pub(crate) struct Pattern {
    /// The name of the variable or attribute that holds the memo.
    pub(crate) name: Name,
    pub(crate) holder: Holder,
    /// The parameter that holds it, if one does.
    pub(crate) parameter: Option<usize>,
    /// The test of the look-up.
    pub(crate) span: Span,
    pub(crate) probe: Probe,
    /// Whether the function starts with `if memo is None: memo = {}`.
    pub(crate) makes_its_own: bool,
    /// Whether its calls leave the memo to its default.
    pub(crate) relies_on_default: bool,
    /// Whether it may call a recursion after a store, so that an unfinished call leaves a wrong entry.
    pub(crate) stores_early: bool,
    /// The parameters outside the key that are passed down unchanged.
    pub(crate) constants: Vec<usize>,
    /// The parameters outside the key that change and matter. With any, the memo is no cache.
    pub(crate) omitted: Vec<Name>,
    /// The other parameters that change and matter, each of which seems to follow from the key.
    pub(crate) derived: Vec<Derivation>,
    /// The parameters that are written into a string key.
    pub(crate) spelled: Vec<usize>,
    /// The subscripts of the look-up, outermost first.
    subscripts: Vec<Expr>,
    before: Vec<Stmt>,
    after: Vec<Stmt>,
    /// The name of the variable that stands for the entry.
    result: Name,
}

impl Pattern {
    /// The pattern of a function that calls itself directly and in no other way.
    pub(crate) fn of(function: &syntax::Function) -> Option<Self> {
        let parameters = &function.parameters;
        if function.is_generator || parameters.slots() != parameters.positional.len() {
            return None;
        }
        let mut reader = Reader::new(function);
        let mut found = lookup::find(&mut reader)?;
        let entry = &found.entry;
        let parameter = reader.parameter_of(&entry.holder);
        let makes_its_own =
            parameter.is_some() && lookup::remove_creation(&mut found.before, entry);
        let stripped = strip::strip(&reader, entry, found.after)?;
        let (mut before, after) = (found.before, stripped.body);
        reader.remove_unused_keys(&mut before, &after);
        let passing = Passing::of(&reader, &before, &after)?;
        if let Holder::Attribute(owner) = &entry.holder
            && let Some(slot) = reader.parameter(owner)
        {
            passing.is_unchanged(slot).then_some(())?;
        }
        let relies_on_default = parameter.is_some_and(|slot| passing.is_never_given(slot));
        let handed_on = match parameter {
            Some(_) if relies_on_default => 0,
            Some(slot) => passing.is_unchanged(slot).then_some(passing.calls)?,
            None => 0,
        };
        if mentions(before.iter().chain(&after), &entry.name) != handed_on
            || makes_its_own && relies_on_default
        {
            return None;
        }
        let Outside {
            constants,
            derived,
            omitted,
        } = passing.outside(entry, parameter)?;
        Some(Self {
            name: entry.name.clone(),
            holder: entry.holder.clone(),
            parameter,
            span: found.span,
            probe: found.probe,
            makes_its_own,
            relies_on_default,
            stores_early: stripped.stores_early,
            constants,
            omitted,
            derived,
            spelled: entry.spelled(),
            subscripts: entry.subscripts(),
            before,
            after,
            result: stripped.result,
        })
    }

    /// The variables in the key, if the memo hashes it.
    pub(crate) fn hashed_variables(&self) -> Vec<&syntax::Variable> {
        let mut variables = Vec::new();
        for subscript in self.subscripts.iter().filter(|_| self.probe.is_dict) {
            Node::Expr(subscript).walk(&mut |node| {
                variables.extend(variable_of(node));
                true
            });
        }
        variables
    }

    /// How many subscripts lead to an entry.
    pub(crate) fn depth(&self) -> usize {
        self.subscripts.len()
    }
}

/// How often a variable or an attribute of this name is mentioned.
fn mentions<'a>(body: impl IntoIterator<Item = &'a Stmt>, name: &str) -> usize {
    count(body, |node| {
        let mentioned = variable_of(node).map(|it| &it.name).or(attribute_of(node));
        mentioned.is_some_and(|it| &**it == name)
    })
}

fn count<'a>(body: impl IntoIterator<Item = &'a Stmt>, test: impl Fn(Node<'a>) -> bool) -> usize {
    let mut total = 0;
    for stmt in body {
        Node::Stmt(stmt).walk(&mut |node| {
            total += usize::from(test(node));
            true
        });
    }
    total
}

fn ends_in_return(body: &[Stmt]) -> bool {
    (body.last()).is_some_and(|last| matches!(last.kind, StmtKind::Return(_) | StmtKind::Raise(..)))
}
