//! The methods that map onto the IR. The rest are in the [`prelude`].

use subproblem_interpreter::{Part, Value};
use subproblem_recurrence::{Builtin, ScratchOp, Type, UnaryOp};
use subproblem_syntax::Name;

use crate::calls::Arguments;
use crate::data::{Class, ColumnId, Question};
use crate::lowerer::{Lower, Lowerer};
use crate::prelude;
use crate::refusal::Cause;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Container, Kind, Term};

impl Lowerer<'_> {
    /// `receiver.name(arguments)`, where the receiver is settled and not `None`.
    pub fn call_method(
        &mut self,
        receiver: Term,
        name: &Name,
        arguments: Arguments,
    ) -> Lower<Term> {
        if let ([argument], []) = (&arguments.positional[..], &arguments.keywords[..])
            && let Some(result) = self.method_of_bits(&receiver, name, argument)?
        {
            return Ok(result);
        }
        let class = match (&receiver, self.kind(&receiver)) {
            (Term::Number(_), _) => "int",
            (Term::Candidates, _) | (_, Some(Kind::List)) => "list",
            (_, Some(Kind::Str)) => "str",
            (_, Some(Kind::Tuple)) => "tuple",
            (Term::Scratch(scratch), _) if scratch.container == Container::Set => "set",
            _ if self.is_array(&receiver) => return self.array_method(receiver, name, arguments),
            _ if self.is_dict(&receiver) => "dict",
            _ if self.class(&receiver) == Some(Class::Sets) => "set",
            _ => return self.call_attribute(receiver, name, arguments),
        };
        if arguments.keywords.is_empty()
            && let Some(result) = self.primitive(class, &receiver, name, &arguments.positional)?
        {
            return Ok(result);
        }
        match prelude::function(&format!("{class}_{name}")) {
            Some(method) => self.apply(method, arguments.with_first(receiver)),
            None => Err(self.refuse(Cause::Call(name.clone()))),
        }
    }

    fn call_attribute(&mut self, object: Term, name: &Name, arguments: Arguments) -> Lower<Term> {
        if let Term::Entry(column, _) = object {
            let function = self.shared_method(column, name);
            let function = function.ok_or_else(|| self.refuse(Cause::Call(name.clone())))?;
            return self.apply(Term::Known(function), arguments.with_first(object));
        }
        let callee = self.attribute(object, name)?;
        self.apply(callee, arguments)
    }

    /// The function that is this method of every object in a column.
    fn shared_method(&mut self, column: ColumnId, name: &Name) -> Option<Value> {
        let data = &mut self.store.data;
        let methods = data.ask(column, Question::Attribute(name.clone()));
        let (objects, methods) = (data.values(column), data.values(methods));
        let mut functions = objects.iter().zip(&*methods).filter_map(|pair| match pair {
            (Some(object), Some(Value::Method(method))) if method.receiver.is(object) => {
                Some(Some(&method.callable))
            }
            (object, _) => object.as_ref().map(|_| None),
        });
        let first = functions.next()??;
        (functions.all(|other| other.is_some_and(|it| it.is(first)))).then(|| first.clone())
    }

    fn primitive(
        &mut self,
        class: &str,
        receiver: &Term,
        name: &str,
        arguments: &[Term],
    ) -> Lower<Option<Term>> {
        self.require_plain(receiver);
        let receiver = receiver.clone();
        Ok(Some(match (class, name, arguments) {
            ("int", "bit_count", []) => self.integer(receiver)?.unary(UnaryOp::BitCount).into(),
            ("int", "bit_length", []) => {
                Scalar::builtin(Builtin::BitLength, [self.integer(receiver)?]).into()
            }
            ("dict", "keys", []) => self.dict_part(receiver, Part::Keys)?.into(),
            ("dict", "values", []) => self.dict_part(receiver, Part::Values)?.into(),
            ("dict", "items", []) => self.dict_part(receiver, Part::Items)?.into(),
            ("str", "join", [parts]) => return self.join_characters(&receiver, parts),
            ("list" | "set" | "dict", ..) => {
                let is_done = self.change(class, receiver, name, arguments)?;
                return Ok(is_done.then_some(Term::NONE));
            }
            _ => return Ok(None),
        }))
    }

    /// Applies a method that changes its receiver and gives `None`, if it is one.
    fn change(
        &mut self,
        class: &str,
        receiver: Term,
        name: &str,
        arguments: &[Term],
    ) -> Lower<bool> {
        let op = match (class, name, arguments) {
            (_, "append", [item]) if matches!(receiver, Term::Candidates) => {
                return self.offer(item.clone()).map(|()| true);
            }
            (_, "extend", [items]) if matches!(receiver, Term::Candidates) => {
                return self.offer_all(items.clone()).map(|()| true);
            }
            ("list", "append", [item]) | ("set", "add", [item]) => {
                let scratch = self.changeable(receiver)?;
                return self.scratch_add(scratch, item.clone()).map(|()| true);
            }
            ("list", "extend", [items]) | ("set", "update", [items]) => {
                let scratch = self.changeable(receiver)?;
                return self.fill(scratch, items.clone()).map(|()| true);
            }
            ("set", "remove", [item]) => {
                let scratch = self.changeable(receiver)?;
                return self.scratch_delete(scratch, item.clone()).map(|()| true);
            }
            (_, "clear", []) => ScratchOp::Clear,
            ("list", "sort", []) => ScratchOp::Sort,
            ("list", "reverse", []) => ScratchOp::Reverse,
            _ => return Ok(false),
        };
        let scratch = self.changeable(receiver)?;
        let is_simple = match self.item_shape(scratch) {
            Shape::Number(of) => of.within(Type::BOOL | Type::INT),
            shape => matches!(shape, Shape::Never | Shape::Char),
        };
        if op == ScratchOp::Clear {
            self.note_removal(scratch);
        }
        if is_simple || op == ScratchOp::Clear {
            self.operate(scratch.id, op, []);
            return Ok(true);
        }
        Ok(false)
    }

    /// `"".join(parts)`, if the parts are a list of characters.
    fn join_characters(&mut self, separator: &Term, parts: &Term) -> Lower<Option<Term>> {
        let is_empty = matches!(separator, Term::Known(text) if text.length() == Some(0));
        match *parts {
            Term::Scratch(list)
                if is_empty
                    && list.container == Container::List
                    && matches!(self.item_shape(list), Shape::Char | Shape::Never) =>
            {
                let handle = self.intern(parts.clone(), &Shape::Char, ScratchOp::Intern)?;
                let text = crate::shape::handle(Kind::Str, Shape::Char);
                self.assemble(&text, vec![handle]).map(Some)
            }
            _ => Ok(None),
        }
    }
}
