//! Turns expressions into [`Sym`]s, and notes each call of a recurrence on the way.

use rustc_hash::FxHashMap;
use subproblem_syntax::{
    Argument, BinaryOp, BoolOp, Call, Collection, Comprehension, Constant, Expr, ExprKind,
    Function, Node, Outer, Place, Span, StmtKind, Target, TargetKind, Variable,
};

use super::sym::{Head, Sym};
use super::{Program, Site};

/// What is known at one point of a function.
#[derive(Clone, Default)]
pub struct Scope {
    /// The value of each variable that is being followed. Any other stands for itself.
    pub values: FxHashMap<Place, Sym>,
    /// The loops around this point and the conditions that lead to it, as clauses.
    pub context: Vec<Sym>,
}

/// Where a function keeps the parameter in a slot.
pub fn parameter_place(function: &Function, slot: usize) -> Place {
    let cell = (function.cells.iter()).position(|cell| cell.parameter == Some(slot as u32));
    cell.map_or(Place::Local(slot as u32), |cell| Place::Cell(cell as u32))
}

/// Reads the expressions of one function.
pub struct Lifter<'a> {
    pub program: &'a Program<'a>,
    pub scope: Scope,
    pub sites: Vec<Site>,
    /// The clauses around each innermost piece of work.
    pub loops: Vec<Vec<Sym>>,
    /// The clauses around each `+` that copies a list, a tuple or a string that a call gave.
    pub copies: Vec<Vec<Sym>>,
    /// For each [`Head::Local`], the statement that hides its value, or none for a loop variable.
    pub locals: Vec<Option<Span>>,
    /// Whether the result is to be run, and so must keep its assignments.
    is_literal: bool,
}

impl<'a> Lifter<'a> {
    /// A lifter for which every variable stands for itself.
    pub fn new(program: &'a Program<'a>) -> Self {
        Self {
            program,
            scope: Scope::default(),
            sites: Vec::new(),
            loops: Vec::new(),
            copies: Vec::new(),
            locals: Vec::new(),
            is_literal: false,
        }
    }

    /// A lifter whose expressions print as code that does the same.
    pub fn literal(program: &'a Program<'a>) -> Self {
        Self {
            is_literal: true,
            ..Self::new(program)
        }
    }

    /// Starts to follow the parameters of a function.
    pub fn enter(&mut self, function: &Function) {
        for (slot, parameter) in function.parameters.named().enumerate() {
            let value = Sym::leaf(Head::Param(slot, parameter.name.clone()));
            self.scope
                .values
                .insert(parameter_place(function, slot), value);
        }
    }

    /// Gives a variable a value about which nothing is known.
    pub fn forget(&mut self, variable: &Variable, cause: Option<Span>) -> Sym {
        let local = Sym::leaf(Head::Local(self.locals.len(), variable.name.clone()));
        self.locals.push(cause);
        self.scope.values.insert(variable.place, local.clone());
        local
    }

    pub fn variable(&self, variable: &Variable) -> Sym {
        let known = self.scope.values.get(&variable.place).cloned();
        known.unwrap_or_else(|| Sym::name(&variable.name))
    }

    pub fn lift(&mut self, expr: &Expr) -> Sym {
        match &expr.kind {
            ExprKind::Constant(Constant::Int(value)) => Sym::int(*value),
            ExprKind::Constant(Constant::None) => Sym::text("None"),
            ExprKind::Constant(Constant::Bool(flag)) => {
                Sym::text(if *flag { "True" } else { "False" })
            }
            ExprKind::Name(variable) => self.variable(variable),
            ExprKind::Unary(op, operand) => self.node(Head::Unary(*op), [&**operand]),
            ExprKind::Binary(op, left, right) => {
                let lifted = self.node(Head::Binary(*op), [&**left, right]);
                self.note_copy(&lifted);
                if let (BinaryOp::Mul, [row, times]) = (op, &lifted.args[..])
                    && row.head == Head::List
                {
                    self.note_pass_over(&Sym::call("range", [times.clone()]));
                }
                lifted
            }
            ExprKind::Bool(op, operands) => self.short_circuit(*op, operands),
            ExprKind::Compare(first, links) => {
                let ops = links.iter().map(|(op, _)| *op).collect();
                let rest = links.iter().map(|(_, operand)| operand);
                self.node(Head::Compare(ops), [&**first].into_iter().chain(rest))
            }
            ExprKind::If {
                test,
                then,
                otherwise,
            } => {
                let test = self.lift(test);
                let then = self.under(test.clone(), then);
                let otherwise = self.under(test.negated(), otherwise);
                Sym::new(Head::If, [test, then, otherwise])
            }
            ExprKind::Named(variable, value) if self.is_literal => {
                self.node(Head::Named(variable.name.clone()), [&**value])
            }
            ExprKind::Named(variable, value) => {
                let value = self.lift(value);
                self.scope.values.insert(variable.place, value.clone());
                value
            }
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Attribute(object, name) => {
                self.node(Head::Attribute(name.clone()), [&**object])
            }
            ExprKind::Subscript(object, index) => self.subscript(object, index),
            ExprKind::Slice { lower, upper, step } => {
                let given = [lower, upper]
                    .into_iter()
                    .chain(step.is_some().then_some(step));
                let lift = |part: &Option<Box<Expr>>| match part {
                    Some(part) => self.lift(part),
                    None => Sym::text(""),
                };
                Sym::new(Head::Slice, given.map(lift).collect::<Vec<_>>())
            }
            ExprKind::Tuple(items) => self.node(Head::Tuple, items),
            ExprKind::List(items) => self.node(Head::List, items),
            ExprKind::Starred(items) => {
                let lifted = self.node(Head::Starred, [&**items]);
                self.note_copy(&lifted);
                lifted
            }
            ExprKind::Comprehension(Collection::List, items) => {
                Sym::new(Head::List, [self.each(items)])
            }
            ExprKind::Comprehension(Collection::Set, items) => Sym::call("set", [self.each(items)]),
            ExprKind::Comprehension(Collection::Dict, items) => {
                Sym::call("dict", [self.each(items)])
            }
            ExprKind::Dict(items) if items.iter().all(|item| item.key.is_some()) => {
                let pairs = items
                    .iter()
                    .flat_map(|item| item.key.iter().chain([&item.value]));
                self.node(Head::Dict, pairs)
            }
            ExprKind::Generator(function, iterable) => self.generator(function, iterable),
            ExprKind::Reduce(reduction) => {
                let name = reduction.reducer.name();
                let initial = reduction.initial.as_ref().map(|initial| match name {
                    "sum" => self.lift(initial),
                    _ => self.node(Head::Keyword("default".into()), [initial]),
                });
                let items = self.each(&reduction.items);
                Sym::call(name, [items].into_iter().chain(initial))
            }
            _ => self.verbatim(expr),
        }
    }

    /// The values of the variables that an inner function captures.
    fn captured(&self, inner: &Function) -> Vec<Sym> {
        let value = |capture: &subproblem_syntax::Capture| {
            let place = match capture.from {
                Outer::Cell(cell) => Place::Cell(cell),
                Outer::Free(free) => Place::Free(free),
            };
            let name = capture.name.clone();
            self.variable(&Variable { name, place })
        };
        inner.captures.iter().map(value).collect()
    }

    /// A generator expression, whose body is loops and filters around one `yield`.
    fn generator(&mut self, function: &Function, iterable: &Expr) -> Sym {
        let mut outermost = Some(self.lift(iterable));
        let captured = (0..)
            .map(Place::Free)
            .zip(self.captured(function))
            .collect();
        let outside = std::mem::replace(&mut self.scope.values, captured);
        let (depth, mut body) = (self.scope.context.len(), &function.body);
        let element = loop {
            body = match &body[0].kind {
                StmtKind::For {
                    target,
                    iterable,
                    body,
                    ..
                } => {
                    let items = outermost.take().unwrap_or_else(|| self.lift(iterable));
                    self.enter_loop(target, items);
                    body
                }
                StmtKind::If(branches, _) => {
                    let condition = self.lift(&branches[0].test);
                    self.scope.context.push(Sym::filter(condition));
                    &branches[0].body
                }
                StmtKind::Expr(Expr {
                    kind: ExprKind::Yield(Some(element)),
                    ..
                }) => break self.lift(element),
                _ => unreachable!("a generator expression has no other statement"),
            };
        };
        self.scope.values = outside;
        let clauses = self.scope.context.drain(depth..);
        Sym::new(
            Head::Each,
            Vec::from_iter([element].into_iter().chain(clauses)),
        )
    }

    fn verbatim(&self, expr: &Expr) -> Sym {
        let mut read = Vec::new();
        Node::Expr(expr).walk(&mut |node| {
            match node {
                Node::Expr(Expr {
                    kind: ExprKind::Name(name),
                    ..
                }) => read.push(self.variable(name)),
                Node::Function(inner) => read.extend(self.captured(inner)),
                _ => {}
            }
            !matches!(node, Node::Function(_))
        });
        let text = self.program.sources.text(expr.span);
        let needs_brackets = text.contains('\n') || matches!(expr.kind, ExprKind::Lambda(_));
        let text = if needs_brackets {
            format!("({text})")
        } else {
            text.to_owned()
        };
        Sym::new(Head::Text(text), read)
    }

    fn node<'e>(&mut self, head: Head, args: impl IntoIterator<Item = &'e Expr>) -> Sym {
        let args: Vec<Sym> = args.into_iter().map(|arg| self.lift(arg)).collect();
        Sym::new(head, args)
    }

    fn under(&mut self, condition: Sym, expr: &Expr) -> Sym {
        self.scope.context.push(Sym::filter(condition));
        let value = self.lift(expr);
        self.scope.context.pop();
        value
    }

    fn short_circuit(&mut self, op: BoolOp, operands: &[Expr]) -> Sym {
        let depth = self.scope.context.len();
        let mut args = Vec::new();
        for operand in operands {
            let operand = self.lift(operand);
            self.scope.context.push(Sym::filter(match op {
                BoolOp::And => operand.clone(),
                BoolOp::Or => operand.negated(),
            }));
            args.push(operand);
        }
        self.scope.context.truncate(depth);
        Sym::new(Head::Bool(op), args)
    }

    fn subscript(&mut self, object: &Expr, index: &Expr) -> Sym {
        let lifted = self.node(Head::Index, [object, index]);
        if lifted.args[1].head == Head::Slice {
            self.note_pass_over(&lifted);
        }
        lifted
    }

    fn note_copy(&mut self, joined: &Sym) {
        let is_sequence = |part: &Sym| match part.head {
            Head::Recur(index) if self.program.recurrences[index].gives_sequences => true,
            _ => part.recurs() && !part.is_display() && joined.args.iter().any(Sym::is_display),
        };
        if matches!(joined.head, Head::Binary(BinaryOp::Add) | Head::Starred)
            && joined.args.iter().any(is_sequence)
        {
            self.copies.push(self.scope.context.clone());
        }
    }

    /// Notes that something goes through all the items of a collection.
    fn note_pass_over(&mut self, items: &Sym) {
        // The loops of a generator are on record already.
        if items.head == Head::Each {
            return;
        }
        let mut clauses = self.scope.context.clone();
        clauses.push(Sym::new(Head::For, [Sym::text("_"), items.clone()]));
        self.loops.push(clauses);
    }

    fn each(&mut self, items: &Comprehension) -> Sym {
        let depth = self.scope.context.len();
        for clause in &items.clauses {
            let iterable = self.lift(&clause.iterable);
            self.enter_loop(&clause.target, iterable);
            for condition in &clause.conditions {
                let condition = self.lift(condition);
                self.scope.context.push(Sym::filter(condition));
            }
        }
        let mut args = vec![match &items.key {
            Some(key) => self.node(Head::Tuple, [key, &items.element]),
            None => self.lift(&items.element),
        }];
        args.extend(self.scope.context.drain(depth..));
        Sym::new(Head::Each, args)
    }

    /// Adds a `for` clause to the context.
    pub fn enter_loop(&mut self, target: &Target, iterable: Sym) {
        let clause = Sym::new(Head::For, [self.target(target, None), iterable]);
        self.scope.context.push(clause);
        self.loops.push(self.scope.context.clone());
    }

    /// The target as an expression, whose variables now have unknown values.
    pub fn target(&mut self, target: &Target, cause: Option<Span>) -> Sym {
        match &target.kind {
            TargetKind::Name(variable) => self.forget(variable, cause),
            TargetKind::Attribute(object, name) => {
                self.node(Head::Attribute(name.clone()), [&**object])
            }
            TargetKind::Subscript(object, index) => self.node(Head::Index, [&**object, index]),
            TargetKind::Unpack(items, starred) => {
                let lift = |(index, item)| match self.target(item, cause) {
                    item if Some(index) == *starred => Sym::new(Head::Starred, [item]),
                    item => item,
                };
                let items: Vec<Sym> = items.iter().enumerate().map(lift).collect();
                Sym::new(Head::Tuple, items)
            }
        }
    }

    fn call(&mut self, call: &Call, span: Span) -> Sym {
        let mut args = vec![self.lift(&call.callee)];
        for argument in &call.arguments {
            args.push(match argument {
                Argument::Positional(value) => self.lift(value),
                Argument::Starred(value) => self.node(Head::Starred, [value]),
                Argument::Keyword(name, value) => self.node(Head::Keyword(name.clone()), [value]),
                Argument::Keywords(value) => Sym::text(format!("**{}", self.lift(value))),
            });
        }
        if let Some((callee, args)) = self.bind(&args[0], &args[1..]) {
            self.sites.push(Site {
                callee,
                args: args.clone(),
                context: self.scope.context.clone(),
                span,
            });
            return Sym::new(Head::Recur(callee), args);
        }
        let lifted = Sym::new(Head::Call, args);
        if let Some(("sum" | "min" | "max" | "any" | "all" | "sorted", [items])) = lifted.as_call()
        {
            self.note_pass_over(items);
        }
        lifted
    }

    /// The recurrence that is called, and the argument for each of its parameters.
    fn bind(&mut self, callee: &Sym, given: &[Sym]) -> Option<(usize, Vec<Sym>)> {
        let (name, object) = match &callee.head {
            Head::Name(name) => (name, None),
            Head::Attribute(name) => (name, Some(&callee.args[0])),
            _ => return None,
        };
        let recurrences = self.program.recurrences;
        let index = recurrences.iter().position(|r| r.function.name == *name)?;
        let parameters = &recurrences[index].function.parameters;
        let object = object.filter(|_| recurrences[index].is_method());
        let mut positional = object
            .into_iter()
            .chain(given)
            .take_while(|arg| !matches!(arg.head, Head::Keyword(_)));
        let unpacks = given.iter().any(|arg| arg.head == Head::Starred);
        if unpacks || parameters.slots() != parameters.named().count() {
            return None;
        }
        let mut args = Vec::new();
        for parameter in parameters.named() {
            let keyword = Head::Keyword(parameter.name.clone());
            let named = given.iter().find(|arg| arg.head == keyword);
            args.push(match positional.next().or(named.map(|arg| &arg.args[0])) {
                Some(arg) => arg.clone(),
                None => Lifter::new(self.program).lift(parameter.default.as_ref()?),
            });
        }
        Some((index, args))
    }
}
