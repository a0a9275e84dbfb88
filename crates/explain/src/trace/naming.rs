//! What an option is called in the user's program, and whether a number is an option at all.

use rustc_hash::FxHashMap;
use subproblem_interpreter::Value;
use subproblem_syntax::{
    Expr, ExprKind, Function, Name, Node, Place, SourceMap, Span, Stmt, StmtKind, Target,
    TargetKind, UnaryOp, Variable,
};

/// Variables with these names hold whatever was computed last, so they name no option.
const VAGUE_NAMES: [&str; 14] = [
    "res", "result", "ans", "answer", "ret", "val", "value", "out", "best", "tmp", "temp", "cur",
    "total", "sub",
];

/// An index into [`Passes`].
pub type PassId = u32;

/// Where in the program a value was first computed.
#[derive(Clone, Default)]
pub struct Origin {
    /// The expression. It is empty until the walker has seen one.
    pub text: Span,
    /// The variable or the key of a dict that it was first stored under.
    pub name: Option<Name>,
    /// The pass of the innermost loop.
    pub pass: Option<PassId>,
    /// Whether the source fixes it, whatever the input.
    pub is_literal: bool,
    pub role: Role,
}

/// What a plain number means among the operands of a max or a min.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Option,
    /// What a running best starts from. It means "stop here", unless another option does as well.
    Start,
    /// What stands in for an option that is not open, as in `take = 0`.
    Placeholder,
}

/// The values that loop variables have had, each with the pass around it.
#[derive(Default)]
pub struct Passes {
    bindings: Vec<(Option<PassId>, Name, Value)>,
    pub current: Option<PassId>,
    /// The variables that no label shows.
    pub hidden: Vec<Name>,
}

impl Passes {
    pub fn bind(&mut self, name: &Name, value: &Value) {
        if &**name != "_" {
            let binding = (self.current, name.clone(), value.clone());
            self.current = Some(self.bindings.len() as PassId);
            self.bindings.push(binding);
        }
    }

    /// The loop variables of a pass, outermost first.
    pub fn variables(&self, mut pass: Option<PassId>) -> Vec<(Name, Value)> {
        let mut variables: Vec<(Name, Value)> = Vec::new();
        while let Some((outer, name, value)) = pass.map(|pass| &self.bindings[pass as usize]) {
            if variables.iter().all(|(inner, _)| inner != name) && !self.hidden.contains(name) {
                variables.insert(0, (name.clone(), value.clone()));
            }
            pass = *outer;
        }
        variables
    }

    /// The label of an option. It `has_siblings` if its pass gives other options too.
    pub fn label(&self, origin: &Origin, has_siblings: bool) -> Label {
        let variables = self.variables(origin.pass);
        let title = match &origin.name {
            _ if !variables.is_empty() && !has_siblings => None,
            Some(name) => Some(Title::Name(name.clone())),
            None => origin.is_known().then_some(Title::Source(origin.text)),
        };
        Label { variables, title }
    }
}

impl Origin {
    pub fn is_known(&self) -> bool {
        self.text.end > self.text.start
    }
}

/// What was chosen.
#[derive(Clone, Default)]
pub struct Label {
    pub variables: Vec<(Name, Value)>,
    pub title: Option<Title>,
}

#[derive(Clone)]
pub enum Title {
    Name(Name),
    Source(Span),
}

impl Label {
    pub fn is_empty(&self) -> bool {
        self.variables.is_empty() && self.title.is_none()
    }

    /// Whether it says more than the option's own source does.
    pub fn is_named(&self) -> bool {
        !self.variables.is_empty() || matches!(self.title, Some(Title::Name(_)))
    }

    /// Adds the label of a choice that is made within this one.
    pub fn refine(&mut self, inner: &Self) {
        let known = self.variables.len();
        for variable in &inner.variables {
            if self.variables.iter().all(|(name, _)| *name != variable.0) {
                self.variables.push(variable.clone());
            }
        }
        let says_more = inner.title.is_some() || self.variables.len() > known;
        if says_more && !matches!(self.title, Some(Title::Name(_))) {
            self.title.clone_from(&inner.title);
        }
    }

    /// The option's name, or its source on one line.
    pub fn title(&self, sources: &SourceMap) -> Option<String> {
        Some(match self.title.as_ref()? {
            Title::Name(name) => name.to_string(),
            Title::Source(span) => one_line(sources.text(*span)),
        })
    }
}

pub fn one_line(source: &str) -> String {
    source.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Whether an expression is a number that the source fixes, such as `-10**9` or `math.inf`.
pub fn is_literal(expr: &Expr) -> bool {
    let is_extreme = |name: &str| {
        (name.as_bytes().last_chunk::<3>()).is_some_and(|end| end.eq_ignore_ascii_case(b"inf"))
            || ["maxsize", "infinity", "INFINITY", "BIG", "IMPOSSIBLE"].contains(&name)
            || ["MAX", "MIN", "INT_MAX", "INT_MIN"].contains(&name)
    };
    match &expr.kind {
        ExprKind::Constant(_) => true,
        ExprKind::Unary(UnaryOp::Neg, operand) => is_literal(operand),
        ExprKind::Binary(_, left, right) => is_literal(left) && is_literal(right),
        ExprKind::Name(Variable { name, .. }) | ExprKind::Attribute(_, name) => is_extreme(name),
        ExprKind::Call(call) => {
            matches!(&call.callee.kind, ExprKind::Name(f) if matches!(&*f.name, "float" | "int"))
                && call.arguments.iter().all(|given| is_literal(given.value()))
        }
        _ => false,
    }
}

/// Whether some expression in a node passes a test.
pub fn has_expr(node: Node, wanted: impl Fn(&ExprKind) -> bool) -> bool {
    let mut found = false;
    node.walk(&mut |node| {
        found |= matches!(node, Node::Expr(expr) if wanted(&expr.kind));
        !found
    });
    found
}

pub fn reads(expr: &Expr, variable: &Variable) -> bool {
    has_expr(
        Node::Expr(expr),
        |kind| matches!(kind, ExprKind::Name(name) if name == variable),
    )
}

/// Whether a function assigns to items of a variable.
pub fn is_stored_in(function: &Function, variable: &Variable) -> bool {
    let mut found = false;
    Node::Function(function).walk(&mut |node| {
        if let Node::Target(Target {
            kind: TargetKind::Subscript(object, _),
            ..
        }) = node
        {
            found |= matches!(&object.kind, ExprKind::Name(own) if own == variable);
        }
        true
    });
    found
}

/// How a function assigns to one of its variables.
#[derive(Clone, Copy, Default)]
struct Usage {
    assignments: u32,
    /// Whether some value that it is given is no literal.
    is_computed: bool,
    /// Whether a new value depends on the old, as that of a running best does.
    accumulates: bool,
}

/// How a function assigns to each of its variables.
#[derive(Default)]
pub struct Usages(FxHashMap<Place, Usage>);

impl Usages {
    pub fn of(function: &Function) -> Self {
        let mut usages = Self::default();
        usages.read_block(&function.body, &mut Vec::new());
        usages
    }

    /// `tests` are the conditions that decide whether the statements run.
    fn read_block<'a>(&mut self, body: &'a [Stmt], tests: &mut Vec<&'a Expr>) {
        let outside = tests.len();
        for stmt in body {
            match &stmt.kind {
                StmtKind::Assign(targets, value) => {
                    for (target, value) in targets.iter().flat_map(|t| assignments(t, value)) {
                        self.note(target, value, tests);
                    }
                }
                StmtKind::AugAssign(target, ..) => {
                    if let TargetKind::Name(variable) = &target.kind {
                        self.0.entry(variable.place).or_default().accumulates = true;
                    }
                }
                StmtKind::If(branches, otherwise) => {
                    let before = tests.len();
                    tests.extend(branches.iter().map(|branch| &branch.test));
                    for branch in branches {
                        self.read_block(&branch.body, tests);
                    }
                    self.read_block(otherwise, tests);
                    if !branches.iter().any(|branch| skips_rest(&branch.body)) {
                        tests.truncate(before);
                    }
                }
                StmtKind::For { body, .. } | StmtKind::While { body, .. } => {
                    self.read_block(body, tests);
                }
                _ => {}
            }
        }
        tests.truncate(outside);
    }

    fn note(&mut self, target: &Target, value: &Expr, tests: &[&Expr]) {
        if let TargetKind::Name(variable) = &target.kind {
            let usage = self.0.entry(variable.place).or_default();
            usage.assignments += 1;
            usage.is_computed |= !is_literal(value);
            usage.accumulates |= tests.iter().chain([&value]).any(|e| reads(e, variable));
        }
    }

    /// Notes in an origin that `variable = expr` has stored the value, which `is_plain` if it
    /// depends on no call.
    pub fn christen(&self, origin: &mut Origin, variable: &Variable, expr: &Expr, is_plain: bool) {
        let usage = self.0.get(&variable.place).copied().unwrap_or_default();
        if is_plain && usage.assignments > 1 && usage.is_computed {
            let is_subscript = |kind: &ExprKind| matches!(kind, ExprKind::Subscript(..));
            if !usage.accumulates && origin.is_literal {
                origin.role = Role::Placeholder;
            } else if usage.accumulates
                && origin.pass.is_none()
                && !has_expr(Node::Expr(expr), is_subscript)
            {
                origin.role = Role::Start;
            }
        }
        if !usage.accumulates && origin.text == expr.span {
            origin.name = telling_name(variable);
        }
    }
}

pub fn telling_name(variable: &Variable) -> Option<Name> {
    (!VAGUE_NAMES.contains(&&*variable.name)).then(|| variable.name.clone())
}

/// Whether a branch ends its pass of a loop, so that the statements after it are its `else`.
pub fn skips_rest(body: &[Stmt]) -> bool {
    let last = body.last().map(|stmt| &stmt.kind);
    matches!(last, Some(StmtKind::Continue | StmtKind::Break))
}

/// The targets of `target = value` and what each is given, with `a, b = x, y` taken apart.
pub fn assignments<'s>(target: &'s Target, value: &'s Expr) -> Vec<(&'s Target, &'s Expr)> {
    match (&target.kind, &value.kind) {
        (TargetKind::Unpack(targets, None), ExprKind::Tuple(values)) => {
            targets.iter().zip(values).collect()
        }
        _ => vec![(target, value)],
    }
}
