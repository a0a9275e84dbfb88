//! Reading `memo[i][j]`, `memo[i, j]` or `self.memo[key]` as a container and a key.

use subproblem_syntax::{self as syntax, Argument, BinaryOp, Constant, Expr, ExprKind, FormatPart};
use subproblem_syntax::{Name, Node, Place, Stmt, StmtKind, TargetKind, Variable};

use super::{count, mentions};
use crate::analysis::mentions::variable_of;

/// Where a function finds its memo.
#[derive(Clone, PartialEq)]
pub(crate) enum Holder {
    Variable(Variable),
    /// An attribute of the function's first parameter, or of something outside it.
    Attribute(Variable),
}

/// An expression whose value tells the parameters in it apart.
#[derive(Clone, PartialEq)]
enum Key {
    Parameter(usize),
    Constant(Constant),
    Outer(Place),
    /// A sum or difference with at most one parameter in it.
    Shifted(BinaryOp, Box<Key>, Box<Key>),
    Tuple(Vec<Key>),
    /// Parameters with separators between them.
    Text(Vec<Key>),
}

/// One entry of a container.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: Name,
    pub(super) holder: Holder,
    keys: Vec<Key>,
    /// The keys as written, with a variable such as `key` replaced by its value.
    written: Vec<Expr>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.holder == other.holder && self.keys == other.keys
    }
}

impl Key {
    fn parameters(&self, found: &mut Vec<usize>) {
        match self {
            Self::Parameter(slot) => found.push(*slot),
            Self::Constant(_) | Self::Outer(_) => {}
            Self::Shifted(_, left, right) => {
                [left, right].iter().for_each(|it| it.parameters(found))
            }
            Self::Tuple(parts) | Self::Text(parts) => {
                parts.iter().for_each(|it| it.parameters(found))
            }
        }
    }
}

fn parameters<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Vec<usize> {
    let mut found = Vec::new();
    keys.into_iter().for_each(|key| key.parameters(&mut found));
    found
}

impl Entry {
    pub(super) fn parameters(&self) -> Vec<usize> {
        parameters(&self.keys)
    }

    pub(super) fn spelled(&self) -> Vec<usize> {
        parameters(self.keys.iter().filter(|key| matches!(key, Key::Text(_))))
    }

    pub(super) fn subscripts(&self) -> Vec<Expr> {
        self.written.clone()
    }

    /// Whether there is one key, made of parameters as they are.
    pub(super) fn is_plain(&self) -> bool {
        let is_parameter = |key: &Key| matches!(key, Key::Parameter(_));
        match &self.keys[..] {
            [Key::Tuple(parts)] => parts.iter().all(is_parameter),
            [only] => is_parameter(only),
            _ => false,
        }
    }

    /// Whether a key is a sum, which tells floats apart only roughly, so only a list may have it.
    pub(super) fn is_shifted(&self) -> bool {
        self.keys.iter().any(|key| matches!(key, Key::Shifted(..)))
    }
}

/// Reads the expressions of one function.
pub(super) struct Reader<'a> {
    pub(super) function: &'a syntax::Function,
    /// The variables that are assigned a key, and nothing else.
    named_keys: Vec<(Variable, Expr)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(function: &'a syntax::Function) -> Self {
        Self {
            function,
            named_keys: Vec::new(),
        }
    }

    /// The parameter that a variable is.
    pub(super) fn parameter(&self, variable: &Variable) -> Option<usize> {
        let slot = match variable.place {
            Place::Local(slot) => slot,
            Place::Cell(index) => self.function.cells.get(index as usize)?.parameter?,
            _ => return None,
        };
        ((slot as usize) < self.function.parameters.slots()).then_some(slot as usize)
    }

    pub(super) fn parameter_of(&self, holder: &Holder) -> Option<usize> {
        match holder {
            Holder::Variable(variable) => self.parameter(variable),
            Holder::Attribute(_) => None,
        }
    }

    /// Takes note of `key = (i, j)`.
    pub(super) fn note(&mut self, stmt: &Stmt) {
        if let Some((variable, value)) = assignment(stmt)
            && matches!(variable.place, Place::Local(_))
            && self.parameter(variable).is_none()
            && self.key(value).is_some()
            && assignments(&self.function.body, &variable.name) == 1
        {
            self.named_keys.push((variable.clone(), value.clone()));
        }
    }

    pub(super) fn remove_unused_keys(&self, before: &mut Vec<Stmt>, after: &[Stmt]) {
        for (key, _) in &self.named_keys {
            if mentions(before.iter().chain(after), &key.name) == 1 {
                before.retain(|stmt| assignment(stmt).is_none_or(|(target, _)| target != key));
            }
        }
    }

    /// The entry that an expression reads.
    pub(super) fn read(&self, expr: &Expr) -> Option<Entry> {
        match &expr.kind {
            ExprKind::Subscript(container, key) => self.entry(container, key),
            _ => None,
        }
    }

    pub(super) fn entry(&self, container: &Expr, key: &Expr) -> Option<Entry> {
        let mut entry = self.read(container).or_else(|| self.container(container))?;
        let named = self.named_keys.iter();
        let mut named =
            named.filter(|(it, _)| matches!(&key.kind, ExprKind::Name(name) if name == it));
        let key = named.next().map_or(key, |(_, value)| value);
        entry.keys.push(self.key(key)?);
        entry.written.push(key.clone());
        Some(entry)
    }

    fn container(&self, expr: &Expr) -> Option<Entry> {
        let is_outer = |it: &Variable| matches!(it.place, Place::Free(_) | Place::Global(_));
        let (name, holder) = match &expr.kind {
            ExprKind::Name(it) if is_outer(it) || self.parameter(it).is_some() => {
                (&it.name, Holder::Variable(it.clone()))
            }
            ExprKind::Attribute(object, name) => match &object.kind {
                ExprKind::Name(it) if is_outer(it) || self.parameter(it) == Some(0) => {
                    (name, Holder::Attribute(it.clone()))
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Entry {
            name: name.clone(),
            holder,
            keys: Vec::new(),
            written: Vec::new(),
        })
    }

    fn key(&self, expr: &Expr) -> Option<Key> {
        match &expr.kind {
            ExprKind::Tuple(items) => {
                let parts = items.iter().map(|item| self.atom(item));
                parts.collect::<Option<_>>().map(Key::Tuple)
            }
            _ => self.sum(expr).or_else(|| self.text(expr)),
        }
    }

    fn atom(&self, expr: &Expr) -> Option<Key> {
        match &expr.kind {
            ExprKind::Constant(constant @ Constant::Int(_)) => {
                Some(Key::Constant(constant.clone()))
            }
            ExprKind::Name(variable) => match variable.place {
                Place::Free(_) | Place::Global(_) => Some(Key::Outer(variable.place)),
                _ => self.parameter(variable).map(Key::Parameter),
            },
            ExprKind::Call(_) => self.frozen_keywords(expr).map(Key::Parameter),
            _ => None,
        }
    }

    /// The slot of `**kwargs`, given `frozenset(kwargs.items())`, `tuple(sorted(kwargs.items()))` or
    /// the like.
    fn frozen_keywords(&self, expr: &Expr) -> Option<usize> {
        let slot = self.function.parameters.keywords? as usize;
        let (mut inner, mut converters) = (expr, &["tuple", "frozenset"][..]);
        while let ExprKind::Call(call) = &inner.kind {
            match (&call.callee.kind, &call.arguments[..]) {
                (ExprKind::Name(callee), [Argument::Positional(items)])
                    if converters.contains(&&*callee.name) =>
                {
                    (inner, converters) = (items, &["sorted"]);
                }
                (ExprKind::Attribute(dict, method), [])
                    if &**method == "items" && converters == ["sorted"] =>
                {
                    let is_keywords = matches!(&dict.kind, ExprKind::Name(dict) if self.parameter(dict) == Some(slot));
                    return is_keywords.then_some(slot);
                }
                _ => break,
            }
        }
        None
    }

    fn sum(&self, expr: &Expr) -> Option<Key> {
        let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) = &expr.kind else {
            return self.atom(expr);
        };
        let key = Key::Shifted(*op, self.sum(left)?.into(), self.sum(right)?.into());
        (parameters([&key]).len() <= 1).then_some(key)
    }

    /// `f"{i},{j}"` or `str(i) + "," + str(j)`.
    fn text(&self, expr: &Expr) -> Option<Key> {
        let mut pieces = Vec::new();
        self.pieces(expr, &mut pieces)?;
        let separates = |piece: &Key| match piece {
            Key::Constant(Constant::Str(text)) => {
                !text.is_empty() && !text.contains(|c: char| c.is_alphanumeric() || c == '.')
            }
            _ => false,
        };
        let is_clear = (pieces.windows(2)).all(|pair| pair.iter().any(separates));
        is_clear.then_some(Key::Text(pieces))
    }

    fn pieces(&self, expr: &Expr, pieces: &mut Vec<Key>) -> Option<()> {
        match &expr.kind {
            ExprKind::Constant(text @ Constant::Str(_)) => pieces.push(Key::Constant(text.clone())),
            ExprKind::Binary(BinaryOp::Add, left, right) => {
                self.pieces(left, pieces)?;
                self.pieces(right, pieces)?;
            }
            ExprKind::Call(call) => match (&call.callee.kind, &call.arguments[..]) {
                (ExprKind::Name(callee), [Argument::Positional(only)])
                    if &*callee.name == "str" =>
                {
                    pieces.push(self.atom(only)?);
                }
                _ => return None,
            },
            ExprKind::Format(parts) => {
                for part in parts {
                    pieces.push(match part {
                        FormatPart::Text(text) => Key::Constant(Constant::Str(text.clone())),
                        FormatPart::Field(field) if field.spec.is_empty() => {
                            self.atom(&field.value)?
                        }
                        FormatPart::Field(_) => return None,
                    });
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// The parts of `variable = value`.
pub(super) fn assignment(stmt: &Stmt) -> Option<(&Variable, &Expr)> {
    match &stmt.kind {
        StmtKind::Assign(targets, value) => match &targets[..] {
            [only] => match &only.kind {
                TargetKind::Name(variable) => Some((variable, value)),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

/// How often a variable of this name is bound.
pub(super) fn assignments<'a>(body: impl IntoIterator<Item = &'a Stmt>, name: &str) -> usize {
    count(body, |node| {
        let is_read = matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Name(_)));
        !is_read && variable_of(node).is_some_and(|it| &*it.name == name)
    })
}
