//! What only a loop does with containers: deques, copies of dicts, and stores to slices.

use subproblem_interpreter::loops::Location;
use subproblem_interpreter::{Part, Value};
use subproblem_syntax::{Expr, ExprKind, Name, Node};

use super::survey::factory_of;
use crate::calls::Arguments;
use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::term::{Closure, Container, Kind, Scratch, Sequence, Term};
use crate::variables::Home;

impl Lowerer<'_> {
    /// A call of the builtin `name`, if it makes a container in a way that only a loop can.
    pub fn make_object(&mut self, name: &str, arguments: &[Term]) -> Lower<Option<Term>> {
        Ok(Some(match (name, arguments) {
            _ if !self.is_in_loop() => return Ok(None),
            ("defaultdict", [Term::Known(factory)]) => {
                Term::Scratch(self.new_default_dict(factory)?)
            }
            ("defaultdict", [Term::Closure(factory)]) => match self.made_before(factory) {
                Some(factory) => Term::Scratch(self.new_default_dict(&factory)?),
                None => return Ok(None),
            },
            ("dict", &[Term::Scratch(dict)]) if dict.container.is_dict() => {
                let items = self.scratch_part(dict, Part::Items);
                self.collect(Container::Dict, items.into())?
            }
            ("deque", [] | [_]) => {
                let deque = self.new_scratch(Container::Deque);
                if let [items] = arguments {
                    self.fill(deque.as_list().private(), items.clone())?;
                }
                Term::Scratch(deque)
            }
            _ => return Ok(None),
        }))
    }

    fn new_default_dict(&mut self, factory: &Value) -> Lower<Scratch> {
        let dict = self.new_scratch(Container::Tally);
        let noted = self.facts.classes.set_factory(dict.site, factory);
        self.accept(noted).map(|()| dict)
    }

    /// The function that an earlier round made of this lambda for a `defaultdict`, which does what a
    /// new one would.
    fn made_before(&mut self, lambda: &Closure) -> Option<Value> {
        let running = self.running?;
        if !matches!(&lambda.home, Home::Nested(frame) if matches!(frame.home, Home::Loop)) {
            return None;
        }
        let mut found = None;
        for statement in &running.code.body {
            Node::Stmt(statement).walk(&mut |node| {
                if let Node::Expr(Expr {
                    kind: ExprKind::Name(variable),
                    ..
                }) = node
                    && let Some(value) = running.get(&Location::Own(variable.clone()))
                    && let Some(Value::Function(factory)) = factory_of(&value)
                    && running.would_make(&lambda.syntax, &factory)
                {
                    found = Some(Value::Function(factory));
                }
                !matches!(node, Node::Function(_))
            });
        }
        // It may have captured this frame's variables.
        self.facts.outer.is_for_one_run |= !lambda.syntax.captures.is_empty();
        found
    }

    /// `receiver.name(arguments)`, if it is a method that only a loop has.
    pub fn call_object_method(
        &mut self,
        receiver: &Term,
        name: &Name,
        arguments: &Arguments,
    ) -> Lower<Option<Term>> {
        let (&Term::Scratch(object), true) = (receiver, self.is_in_loop()) else {
            return Ok(None);
        };
        let given = arguments
            .keywords
            .is_empty()
            .then_some(&arguments.positional[..]);
        let (list, zero) = (Term::Scratch(object.as_list()), Term::from(Scalar::from(0)));
        Ok(Some(match (object.container, &**name, given) {
            (Container::Deque, "append", Some(given @ [_]))
            | (Container::Deque, "pop" | "clear", Some(given @ [])) => {
                self.call_method(list, name, given.to_vec().into())?
            }
            (Container::Deque, "popleft", Some([])) => {
                self.call_method(list, &"pop".into(), vec![zero].into())?
            }
            (Container::Deque, ..) => return Err(self.refuse(Cause::Call(name.clone()))),
            (Container::Dict | Container::Tally, "copy", Some([])) => {
                let copy = self.new_scratch(object.container);
                self.store.data.met.push([object.site, copy.site]);
                let items = self.scratch_part(object, Part::Items);
                self.fill(copy.private(), items.into())?;
                Term::Scratch(copy)
            }
            (Container::Dict | Container::Tally, "update", Some(&[Term::Scratch(other)]))
                if other.container.is_dict() =>
            {
                let items = self.scratch_part(other, Part::Items);
                self.fill(object, items.into()).map(|()| Term::NONE)?
            }
            _ => return Ok(None),
        }))
    }

    /// `container[lower:upper] = items`, which faults if it would change the list's length.
    pub fn store_slice(
        &mut self,
        container: &Expr,
        ends: [Option<&Expr>; 2],
        items: Term,
    ) -> Lower<()> {
        let container = self.expr(container)?;
        let list = self.changeable(container)?;
        if list.container != Container::List {
            return Err(self.fault());
        }
        let mut bounds = [Term::NONE; 3];
        for (bound, end) in bounds.iter_mut().zip(ends) {
            *bound = self.parts(end)?.pop().unwrap_or(Term::NONE);
        }
        // Only a list can be the target itself, and then it is stored over itself.
        let items = match self.kind(&items) {
            Some(_) => items,
            None => self.collect(Container::List, items)?,
        };
        let (items, length) = (self.sequence(items)?, self.scratch_length(list));
        let positions = self.slice(Sequence::range(0.into(), length, 1.into()).into(), bounds)?;
        let positions = self.sequence(positions)?.with_kind(Kind::Range);
        self.fault_if(positions.length.clone().equals(&items.length).negated())?;
        let first = self.keep("", positions.start);
        let offsets = Sequence::range(0.into(), positions.length, 1.into());
        self.each_in(&offsets, &mut |this, offset| {
            let offset = this.integer(offset)?;
            let item = this.item(&items, offset.clone())?;
            let item = this.settle(item);
            this.scratch_store(list, (offset + &first).into(), item)
        })
    }
}

impl Scratch {
    /// A deque as the list of its items.
    pub fn as_list(self) -> Self {
        let container = Container::List;
        Self { container, ..self }
    }
}
