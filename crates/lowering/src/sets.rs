//! The order of the sets that a function makes for itself.
//!
//! A scratch set keeps its members in the order of insertion. That is the interpreter's order for
//! strings and objects. For ints, the prelude works out CPython's order from it, which it can as
//! long as members were only ever added one by one. Iterating over any other set is refused.

use std::rc::Rc;

use subproblem_interpreter::{Members, Part, Value};
use subproblem_syntax::{Expr, UNFOLDED_SET_ITEMS};

use crate::data::Class;
use crate::facts::Meeting;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::shape::Shape;
use crate::term::{Container, Kind, Scratch, Sequence, Source, Term};

/// Why the order of a set does not follow from adding its members one by one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetHistory {
    /// It is a display of constants, which were inserted in the order in which they iterate.
    Arranged,
    /// It has lost a member, or was given those of a set or a dict at once.
    Irregular,
}

impl Lowerer<'_> {
    /// `{a, b}`, given the tuple of its items.
    pub fn set_display(&mut self, written: &[Expr], items: Term) -> Lower<Term> {
        let set = self.new_scratch(Container::Set);
        let is_folded = written.iter().all(|item| item.folded().is_some());
        let is_starred = |item: &Expr| matches!(item.kind, subproblem_syntax::ExprKind::Starred(_));
        let arranged = is_folded.then(|| arrangement(&items.constant()?)).flatten();
        if self.is_in_loop() && is_folded && written.len() > 1 {
            self.lose_order(set);
        } else if arranged.is_some() {
            (self.facts.set_histories.entry(set.site)).or_insert(SetHistory::Arranged);
        } else if is_folded || written.iter().any(is_starred) {
            self.lose_order(set);
        }
        self.fill(set, arranged.map_or(items, Term::Known))?;
        Ok(Term::Scratch(set))
    }

    /// The items, which a container is about to be given all at once.
    pub fn filling(&mut self, container: Scratch, items: Term) -> Lower<Term> {
        let is_set = matches!(items, Term::Bits(_))
            || matches!(items, Term::Scratch(set) if set.container == Container::Set)
            || self.class(&items) == Some(Class::Sets);
        let is_merged = is_set || self.is_dict(&items) || matches!(items, Term::Optional(..));
        if container.container != Container::Set || !is_merged {
            return Ok(items);
        }
        self.lose_order(container);
        self.in_any_order(items)
    }

    /// Notes that the order of insertion no longer decides the order of a container, if it is a set.
    pub fn lose_order(&mut self, container: Scratch) {
        if container.container == Container::Set {
            let old = (self.facts.set_histories).insert(container.site, SetHistory::Irregular);
            self.facts.has_grown |= old != Some(SetHistory::Irregular);
        }
    }

    /// An iterable, for a use in which its order does not matter.
    pub fn in_any_order(&mut self, items: Term) -> Lower<Term> {
        match items {
            Term::Scratch(set) if set.container == Container::Set => {
                Ok(self.scratch_part(set, Part::Keys).into())
            }
            Term::Scratch(deque) if deque.container == Container::Deque => {
                Ok(self.scratch_part(deque, Part::Values).into())
            }
            Term::Bits(bits) => self.bit_positions(bits),
            items => Ok(items),
        }
    }

    /// The members of a scratch set, in Python's order.
    pub fn set_members(&mut self, set: Scratch) -> Lower<Sequence> {
        let inserted = self.scratch_part(set, Part::Keys);
        let shape = self.facts.shape(Meeting::Keys(set.site));
        let history = self.facts.set_histories.get(&set.site).copied();
        let is_changed = self.facts.general.contains(&set.site);
        let is_in_order = match self.is_in_loop() {
            true => self.facts.classes.keeps_set_order(set.site),
            false => history == Some(SetHistory::Arranged) && !is_changed,
        };
        if keeps_insertion_order(&shape) || is_in_order {
            return Ok(inserted);
        } else if history.is_some() || self.is_in_loop() || !matches!(shape, Shape::Number(_)) {
            let construct = "the order of a set that it makes; iterate over `sorted` of the set";
            return Err(self.refuse(Cause::Construct(construct)));
        }
        let members = inserted.clone().with_kind(Kind::Tuple);
        let positions = self.call_prelude("slot_order", vec![members.into()])?;
        let length = inserted.length.clone();
        let source = Source::Picked(Rc::new([inserted, self.sequence(positions)?]));
        Ok(Sequence::whole(Kind::Collection, length, source))
    }
}

/// Whether no key of this shape has a hash that is the same in every run.
fn keeps_insertion_order(key: &Shape) -> bool {
    match key {
        Shape::Never | Shape::Char | Shape::Entry(_) | Shape::Known(Value::None) => true,
        Shape::Handle(kind, _) => *kind == Kind::Str,
        Shape::Fields(kind, fields) => {
            *kind == Kind::Str || fields.iter().any(keeps_insertion_order)
        }
        Shape::Optional(rest) => keeps_insertion_order(rest),
        _ => false,
    }
}

/// The tuple of a folded display's members in order, if that is the same whether the display is
/// iterated in place, as the frozenset that it folds to, or becomes a set first.
fn arrangement(constants: &Value) -> Option<Value> {
    let Value::Tuple(items) = constants else {
        return None;
    };
    let folded = Members::of_constants(items.iter().cloned()).ok()?;
    let made = match items.len() > UNFOLDED_SET_ITEMS {
        true => folded.copy(),
        false => Members::of(items.iter().cloned()).ok()?,
    };
    let agrees = folded.keys().zip(made.keys()).all(|(a, b)| a.is(b));
    agrees.then(|| Value::tuple(made.keys().cloned()))
}
