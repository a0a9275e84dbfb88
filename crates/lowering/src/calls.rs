//! Calls: memoised ones stay calls, and all others are inlined.

use std::rc::Rc;

use subproblem_interpreter::{Function, Memoisation, Value, builtins};
use subproblem_recurrence::{Builtin, Expr, FunctionId, Type, UnaryOp};
use subproblem_syntax::{self as syntax, Argument, BinaryOp, BoolOp, Call, Collection, ExprKind};
use subproblem_syntax::{Name, Node, Place, Stmt, StmtKind};

use crate::Ending;
use crate::builtins::name_of;
use crate::choice::count;
use crate::control::Rounds;
use crate::facts::Meeting;
use crate::lowerer::{Lower, Lowerer};
use crate::prelude;
use crate::refusal::Cause;
use crate::reordering::is_literal;
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Closure, Stream, Term};
use crate::variables::{Frame, Home};

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Term>,
    pub keywords: Vec<(Name, Term)>,
}

impl Arguments {
    /// Removes a keyword argument.
    pub fn take(&mut self, name: &str) -> Option<Term> {
        let position = self.keywords.iter().position(|(it, _)| &**it == name)?;
        Some(self.keywords.remove(position).1)
    }

    pub fn with_first(mut self, first: Term) -> Self {
        self.positional.insert(0, first);
        self
    }
}

impl From<Vec<Term>> for Arguments {
    fn from(positional: Vec<Term>) -> Self {
        let keywords = Vec::new();
        Self {
            positional,
            keywords,
        }
    }
}

/// The type of the one number that a function returns for results of this shape.
pub fn result_type(shape: &Shape) -> Type {
    match (shape, &shape.words()[..]) {
        (Shape::Never, _) => Type::NEVER,
        (_, &[of]) => of,
        _ => Type::INT,
    }
}

impl Lowerer<'_> {
    pub fn call(&mut self, call: &Call) -> Lower<Term> {
        if let Some(value) = self.idiom(call)? {
            return Ok(value);
        }
        if let ExprKind::Attribute(receiver, name) = &call.callee.kind {
            let receiver = self.expr(receiver)?;
            let receiver = self.present(receiver)?;
            let receiver = self.settle(receiver);
            let arguments = self.arguments(&call.arguments)?;
            return match self.call_object_method(&receiver, name, &arguments)? {
                Some(result) => Ok(result),
                None => self.call_method(receiver, name, arguments),
            };
        }
        if let Some(name @ ("sum" | "min" | "max")) = self.builtin_called(&call.callee)
            && let [Argument::Positional(items), keywords @ ..] = &call.arguments[..]
            && keywords
                .iter()
                .all(|it| matches!(it, Argument::Keyword(..)))
        {
            return self.call_reducer(name, items, keywords);
        }
        if let Some(name @ ("min" | "max")) = self.builtin_called(&call.callee)
            && let [first @ .., Argument::Starred(rest)] = &call.arguments[..]
            && first.iter().all(|it| matches!(it, Argument::Positional(_)))
        {
            return self.call_with_spread(name, first, rest);
        }
        let callee = self.expr(&call.callee)?;
        let arguments = self.arguments(&call.arguments)?;
        self.apply(callee, arguments)
    }

    /// The name of the builtin that a variable outside this function holds.
    pub fn builtin_called(&mut self, callee: &syntax::Expr) -> Option<&'static str> {
        match &callee.kind {
            ExprKind::Name(variable) if matches!(variable.place, Place::Global(_)) => {
                name_of(&self.frozen_variable(variable)?.constant()?)
            }
            _ => None,
        }
    }

    /// A builtin that uses every item once needs no list of them.
    fn call_reducer(&mut self, name: &str, items: &syntax::Expr, rest: &[Argument]) -> Lower<Term> {
        if let ExprKind::Bool(BoolOp::Or, operands) = &items.kind
            && let ([items, fallback], []) = (&operands[..], rest)
            && let ExprKind::List(fallback) = &fallback.kind
            && let [default] = &fallback[..]
            && matches!(default.kind, ExprKind::Constant(_) | ExprKind::Name(_))
            && is_built_list(items)
            && name != "sum"
            && (is_literal(default) || self.may_reorder(&[Node::Expr(items)]))
        {
            let mut arguments = Arguments::from(vec![self.streamed(items)?]);
            let default = self.parts([default])?.remove(0);
            arguments.keywords.push(("default".into(), default));
            return self.call_builtin(name, arguments);
        }
        let items = match self.may_follow(items, rest) {
            true => self.streamed(items)?,
            false => self.expr(items)?,
        };
        let items = self.settle(items);
        let arguments = self.arguments(rest)?.with_first(items);
        self.call_builtin(name, arguments)
    }

    /// `max(first, *rest)`, which raises unless it has two arguments or more.
    fn call_with_spread(
        &mut self,
        name: &str,
        first: &[Argument],
        rest: &syntax::Expr,
    ) -> Lower<Term> {
        let first = self.parts(first.iter().map(Argument::value))?;
        let rest = self.expr(rest)?;
        let rest = self.sequence(rest)?;
        self.fault_if((rest.length.clone() + first.len() as i64).below(2))?;
        let all = Stream::Chain(vec![Term::tuple(first), rest.into()]);
        self.call_builtin(name, vec![all.into()].into())
    }

    /// The items of an expression that is iterated once, with no list where it spells one out.
    pub fn streamed(&mut self, items: &syntax::Expr) -> Lower<Term> {
        match &items.kind {
            ExprKind::Comprehension(Collection::List, comprehension) => self.stream(comprehension),
            ExprKind::Binary(BinaryOp::Add, left, right)
                if is_built_list(items)
                    && (is_literal(right) || self.may_reorder(&[Node::Expr(items)])) =>
            {
                self.at(items.span, |this| {
                    Ok(Stream::Chain(vec![this.streamed(left)?, this.streamed(right)?]).into())
                })
            }
            _ => self.expr(items),
        }
    }

    fn arguments(&mut self, arguments: &[Argument]) -> Lower<Arguments> {
        let mut result = Arguments::default();
        let values = self.operands(arguments.iter().map(Argument::value))?;
        for (argument, value) in arguments.iter().zip(values) {
            match argument {
                Argument::Positional(_) => result.positional.push(value),
                Argument::Keyword(name, _) => result.keywords.push((name.clone(), value)),
                Argument::Starred(_) => {
                    let value = self.settle(value);
                    let items = self.few_items(&value)?;
                    let varying = Cause::Construct("a varying number of arguments");
                    result
                        .positional
                        .extend(items.ok_or_else(|| self.refuse(varying))?);
                }
                Argument::Keywords(_) => return Err(self.refuse(Cause::Construct("`**`"))),
            }
        }
        Ok(result)
    }

    /// The arguments of a call of `name`, which takes no more keywords.
    pub fn positional(&mut self, arguments: Arguments, name: &str) -> Lower<Vec<Term>> {
        if !arguments.keywords.is_empty() {
            return Err(self.refuse(Cause::Call(name.into())));
        }
        Ok(arguments.positional)
    }

    pub fn call_with(&mut self, callee: Term, arguments: Vec<Term>) -> Lower<Term> {
        self.apply(callee, arguments.into())
    }

    pub fn call_prelude(&mut self, name: &str, arguments: impl Into<Arguments>) -> Lower<Term> {
        let function = prelude::function(name);
        let function = function.ok_or_else(|| self.refuse(Cause::Call(name.into())))?;
        self.apply(function, arguments.into())
    }

    pub fn apply(&mut self, callee: Term, arguments: Arguments) -> Lower<Term> {
        let value = match self.present(callee)? {
            Term::Closure(closure) => return self.inline(&closure, arguments),
            Term::Known(value) => value,
            _ => return Err(self.refuse(Cause::Construct("a function that is picked at run time"))),
        };
        match &value {
            Value::Function(function) if function.memoisation() == Memoisation::None => {
                self.inline(&closure_of(function), arguments)
            }
            Value::Function(function) if self.is_in_loop() => {
                self.call_from_loop(function, arguments)
            }
            // Only its own calls were checked to hand on what the key leaves out.
            Value::Function(function)
                if function.memoisation() == Memoisation::HandMade
                    && Rc::ptr_eq(function, &self.facts.functions[0])
                    && (self.frame.owner()).is_some_and(|owner| !Rc::ptr_eq(owner, function)) =>
            {
                let indirect = "a hand-made memo whose function is called back by another";
                Err(self.refuse(Cause::Construct(indirect)))
            }
            Value::Function(function) if self.is_mere_helper(function, &arguments) => {
                self.inline_helper(function, arguments)
            }
            Value::Function(function) => self.call_memoised(function, arguments),
            Value::Method(method) => {
                let receiver = Term::of_value(&method.receiver);
                match &method.callable {
                    Value::Builtin(builtin) if method.receiver.length().is_some() => {
                        self.call_method(receiver, &builtin.name.into(), arguments)
                    }
                    callable => {
                        self.apply(Term::of_value(callable), arguments.with_first(receiver))
                    }
                }
            }
            Value::Builtin(builtin) => match name_of(&value) {
                Some(name) => self.call_builtin(name, arguments),
                None if let Some(name) = crate::numpy::function_name(&value) => {
                    self.call_numpy(name, arguments)
                }
                None if builtins::qualified_name(builtin) == "math.pow" => {
                    self.call_prelude("float_power", arguments)
                }
                None => Err(self.refuse(Cause::Call(builtin.name.into()))),
            },
            Value::Class(class) => Err(self.refuse(Cause::Call((*class.name).into()))),
            // The package hands a class over as an object that has only its attributes.
            _ => Err(self.refuse(Cause::Construct("a call of a class or of an object"))),
        }
    }

    /// The value of each parameter, in slot order.
    fn bind(&mut self, closure: &Closure, arguments: Arguments) -> Lower<Vec<Term>> {
        let parameters = &closure.syntax.parameters;
        let mut given = arguments.positional;
        let rest = given.split_off(given.len().min(parameters.positional.len()));
        let mut slots: Vec<_> = given.into_iter().map(Some).collect();
        slots.resize(parameters.named().count(), None);
        let mut fits = parameters.rest.is_some() || rest.is_empty();
        for (name, value) in arguments.keywords {
            let mut named = parameters
                .named()
                .enumerate()
                .skip(parameters.positional_only);
            let slot = named.find(|(_, parameter)| parameter.name == name);
            let value = self.settle(value);
            fits &= slot.is_some_and(|(slot, _)| slots[slot].replace(value).is_none());
        }
        let filled = (slots.into_iter().zip(&closure.defaults))
            .map(|(given, default)| given.or_else(|| default.clone()));
        let filled: Option<Vec<_>> = filled.collect();
        let filled = filled.filter(|_| fits && parameters.keywords.is_none());
        let mut filled =
            filled.ok_or_else(|| self.refuse(Cause::Call(closure.syntax.name.clone())))?;
        for argument in &filled {
            if let Term::Known(value) = argument {
                self.require_immutable(value)?;
            }
        }
        if parameters.rest.is_some() {
            let rest = rest.into_iter().map(|it| match closure.home {
                Home::Prelude => Ok(self.settle(it)),
                _ => self.part(it),
            });
            filled.push(Term::tuple(rest.collect::<Lower<_>>()?));
        }
        Ok(filled)
    }

    pub fn inline(&mut self, closure: &Closure, mut arguments: Arguments) -> Lower<Term> {
        if let Home::Prelude = closure.home
            && let Some(answer) = self.type_question(&closure.syntax.name, &arguments)
        {
            return answer;
        }
        if closure.syntax.is_generator {
            return Err(self.refuse(Cause::Statement("a generator function")));
        }
        // The callee's first statements could otherwise come between two arguments.
        for argument in &mut arguments.positional {
            *argument = self.settle(argument.clone());
        }
        let arguments = self.bind(closure, arguments)?;
        let frame = Rc::new(Frame {
            site: self.site(),
            syntax: closure.syntax.clone(),
            home: closure.home.clone(),
            exit: Some(self.loops.len()),
        });
        self.within(&frame, |this| {
            this.at(frame.syntax.span, |this| {
                this.enter_frame(arguments)?;
                this.repeat(Rounds::Once, Self::body)?;
                this.read_slot((frame.site, None), "")
            })
        })
    }

    /// The statements of the current frame.
    pub fn body(&mut self) -> Lower<()> {
        let syntax = self.frame.syntax.clone();
        self.block(&syntax.body)?;
        let gives_value = |node: Node| {
            matches!(
                node,
                Node::Stmt(Stmt {
                    kind: StmtKind::Return(Some(_)),
                    ..
                })
            )
        };
        if self.facts.ending == Ending::Fault
            && syntax.body.iter().any(|it| count(it, gives_value) > 0)
        {
            self.facts.has_open_end = true;
            return Err(self.fault());
        }
        self.give(Term::NONE)
    }

    fn call_memoised(&mut self, callee: &Rc<Function>, arguments: Arguments) -> Lower<Term> {
        let function = self.facts.function(callee);
        let slots = callee.definition().parameters.slots();
        self.facts.has_other_spellings |= arguments.positional.len() != slots;
        let arguments = self.bind(&closure_of(callee), arguments)?;
        let mut words: Vec<Term> = Vec::new();
        for (slot, mut argument) in arguments.into_iter().enumerate() {
            if function == 0 && self.facts.pinned.contains(&slot) {
                continue;
            }
            if self.facts.coerced.contains(&(function, slot)) {
                argument = self
                    .number(argument, "a call")?
                    .unary(UnaryOp::ToInt)
                    .into();
            }
            let meeting = Meeting::Parameter { function, slot };
            let more = self.after(&mut words, |this| this.hand_over(meeting, argument))?;
            words.extend(more.into_iter().map(Term::Number));
        }
        let words = crate::choice::numbers(&words).unwrap_or_default();
        let words = words.into_iter().map(|word| word.expr).collect();
        let shape = self.facts.shape(Meeting::Result { function });
        let result = Scalar::new(Expr::Call(FunctionId(function), words), result_type(&shape));
        if shape.words().len() == 1 {
            return self.assemble(&shape, vec![result]);
        }
        let handle = self.keep("", result);
        self.fetch(&shape, |_, word| {
            Scalar::builtin(Builtin::Item, [handle.clone(), word.into()])
        })
    }
}

pub fn closure_of(function: &Rc<Function>) -> Closure {
    let syntax = function.guarded_definition();
    let slots = 0..syntax.parameters.named().count();
    Closure {
        defaults: slots
            .map(|slot| function.default(slot).map(Term::of_value))
            .collect(),
        syntax,
        home: Home::Program(Rc::clone(function)),
    }
}

/// Whether an expression spells out a new list.
pub fn is_built_list(expr: &syntax::Expr) -> bool {
    match &expr.kind {
        ExprKind::Comprehension(Collection::List, _) | ExprKind::List(_) => true,
        ExprKind::Binary(BinaryOp::Add, left, right) => is_built_list(left) && is_built_list(right),
        _ => false,
    }
}
