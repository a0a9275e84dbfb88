//! The `match` statement, as a chain of `if` and `elif`.
//!
//! A pattern may be a value, `_`, a name, alternatives or a sequence. Where the subject is written
//! as a tuple, a sequence pattern of the same length needs no test and no tuple.

use ruff_python_ast::{self as ast, Pattern};

use super::{Converter, Result};
use crate::{
    BoolOp, Branch, CompareOp, Constant, Error, Expr, ExprKind, Intrinsic, Span, Stmt, StmtKind,
    Target, TargetKind, Variable,
};

/// What is matched, with each part held in a variable so that it is evaluated once.
enum Subject {
    One(Expr),
    Tuple(Vec<Subject>),
}

/// What a pattern asks for, and the names that it then binds.
#[derive(Default)]
struct Demands {
    tests: Vec<Expr>,
    captures: Vec<(Variable, Expr)>,
}

impl Converter<'_> {
    pub(super) fn match_cases(
        &mut self,
        stmt: &ast::StmtMatch,
        block: &mut Vec<Stmt>,
    ) -> Result<()> {
        let subject = self.subject(&stmt.subject, block)?;
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        for (position, case) in stmt.cases.iter().enumerate() {
            let span = self.span(&case.pattern);
            let mut demands = Demands::default();
            self.pattern(&case.pattern, &subject, &mut demands)?;
            let Demands {
                mut tests,
                mut captures,
            } = demands;
            if let Some(guard) = &case.guard {
                tests.extend(captures.drain(..).map(binding_test));
                tests.push(self.expr(guard)?);
            }
            let mut body: Vec<Stmt> = captures.into_iter().map(assignment).collect();
            body.extend(self.block(&case.body)?);
            if position + 1 == stmt.cases.len() && tests.is_empty() && !branches.is_empty() {
                otherwise = body;
            } else if position + 1 < stmt.cases.len()
                && case.guard.is_none()
                && case.pattern.is_irrefutable()
            {
                return Err(Error::invalid(
                    "this pattern makes remaining patterns unreachable",
                    span,
                ));
            } else {
                branches.push(Branch {
                    test: joined(BoolOp::And, tests, span),
                    body,
                });
            }
        }
        let span = self.span(stmt);
        self.nested(branches.len(), span, |_| Ok(()))?;
        block.push(Stmt {
            kind: StmtKind::If(branches, otherwise),
            span,
        });
        Ok(())
    }

    fn subject(&mut self, written: &ast::Expr, block: &mut Vec<Stmt>) -> Result<Subject> {
        if let ast::Expr::Tuple(tuple) = written
            && !tuple.iter().any(ast::Expr::is_starred_expr)
        {
            let parts = tuple.iter().map(|part| self.subject(part, block));
            return parts.collect::<Result<_>>().map(Subject::Tuple);
        }
        let (value, span) = (self.expr(written)?, self.span(written));
        let variable = self.bind(&format!(".{}", span.start), span)?;
        block.push(assignment((variable.clone(), value)));
        Ok(Subject::One(Expr {
            kind: ExprKind::Name(variable),
            span,
        }))
    }

    fn pattern(
        &mut self,
        pattern: &Pattern,
        subject: &Subject,
        demands: &mut Demands,
    ) -> Result<()> {
        let span = self.span(pattern);
        let test = |op, other| Expr {
            kind: ExprKind::Compare(Box::new(subject.value(span)), vec![(op, other)]),
            span,
        };
        match (pattern, subject) {
            (Pattern::MatchValue(it), _) => demands
                .tests
                .push(test(CompareOp::Eq, self.expr(&it.value)?)),
            (Pattern::MatchSingleton(it), _) => {
                let kind = ExprKind::Constant(match it.value {
                    ast::Singleton::None => Constant::None,
                    truth => Constant::Bool(truth == ast::Singleton::True),
                });
                demands.tests.push(test(CompareOp::Is, Expr { kind, span }));
            }
            (Pattern::MatchAs(it), _) => {
                if let Some(inner) = &it.pattern {
                    self.pattern(inner, subject, demands)?;
                }
                if let Some(name) = &it.name {
                    demands
                        .captures
                        .push((self.bind(name, span)?, subject.value(span)));
                }
            }
            (Pattern::MatchOr(it), _) => {
                let options = it
                    .patterns
                    .iter()
                    .map(|option| self.alternative(option, subject));
                demands
                    .tests
                    .push(joined(BoolOp::Or, options.collect::<Result<_>>()?, span));
            }
            (Pattern::MatchSequence(it), Subject::Tuple(parts))
                if it.patterns.len() == parts.len()
                    && !it.patterns.iter().any(Pattern::is_match_star) =>
            {
                for (inner, part) in it.patterns.iter().zip(parts) {
                    self.pattern(inner, part, demands)?;
                }
            }
            (Pattern::MatchSequence(sequence), _) => {
                self.nested(1, span, |this| {
                    this.sequence(&sequence.patterns, subject.value(span), demands)
                })?;
            }
            _ => return Err(Error::unsupported("a mapping or class pattern", span)),
        }
        Ok(())
    }

    /// `[first, *rest, last]`. The items after a star are counted from the end.
    fn sequence(
        &mut self,
        patterns: &[Pattern],
        subject: Expr,
        demands: &mut Demands,
    ) -> Result<()> {
        let span = subject.span;
        let expr = |kind| Expr { kind, span };
        let int = |number: i64| Box::new(expr(ExprKind::Constant(Constant::Int(number))));
        let (count, star) = (
            patterns.len() as i64,
            patterns.iter().position(Pattern::is_match_star),
        );
        if patterns.iter().rposition(Pattern::is_match_star) != star {
            return Err(Error::invalid(
                "multiple starred names in sequence pattern",
                span,
            ));
        }
        let length = self.intrinsic(Intrinsic::SequenceLength, vec![subject.clone()], span);
        let link = match star {
            Some(_) => (CompareOp::Ge, *int(count - 1)),
            None => (CompareOp::Eq, *int(count)),
        };
        demands
            .tests
            .push(expr(ExprKind::Compare(length.into(), vec![link])));
        for (position, pattern) in (0..).zip(patterns) {
            let from_end = position - count;
            match pattern {
                Pattern::MatchStar(ast::PatternMatchStar { name: None, .. }) => {}
                Pattern::MatchStar(ast::PatternMatchStar {
                    name: Some(name), ..
                }) => {
                    let list = expr(ExprKind::List(vec![expr(ExprKind::Starred(
                        subject.clone().into(),
                    ))]));
                    let slice = expr(ExprKind::Slice {
                        lower: Some(int(position)),
                        upper: (from_end < -1).then(|| int(from_end + 1)),
                        step: None,
                    });
                    let rest = expr(ExprKind::Subscript(list.into(), slice.into()));
                    demands.captures.push((self.bind(name, span)?, rest));
                }
                _ => {
                    let is_after_star = star.is_some_and(|star| position > star as i64);
                    let index = int(if is_after_star { from_end } else { position });
                    let item = expr(ExprKind::Subscript(subject.clone().into(), index));
                    self.pattern(pattern, &Subject::One(item), demands)?;
                }
            }
        }
        Ok(())
    }

    fn alternative(&mut self, pattern: &Pattern, subject: &Subject) -> Result<Expr> {
        let (mut demands, span) = (Demands::default(), self.span(pattern));
        self.pattern(pattern, subject, &mut demands)?;
        demands
            .tests
            .extend(demands.captures.into_iter().map(binding_test));
        Ok(joined(BoolOp::And, demands.tests, span))
    }
}

impl Subject {
    fn value(&self, span: Span) -> Expr {
        match self {
            Self::One(value) => value.clone(),
            Self::Tuple(parts) => Expr {
                kind: ExprKind::Tuple(parts.iter().map(|part| part.value(span)).collect()),
                span,
            },
        }
    }
}

fn joined(op: BoolOp, mut tests: Vec<Expr>, span: Span) -> Expr {
    match tests.len() {
        0 => Expr {
            kind: ExprKind::Constant(Constant::Bool(true)),
            span,
        },
        1 => tests.remove(0),
        _ => Expr {
            kind: ExprKind::Bool(op, tests),
            span,
        },
    }
}

fn assignment((variable, value): (Variable, Expr)) -> Stmt {
    let span = value.span;
    let target = Target {
        kind: TargetKind::Name(variable),
        span,
    };
    Stmt {
        kind: StmtKind::Assign(vec![target], value),
        span,
    }
}

/// `((variable := value),)`, which binds the name for a guard and is always true.
fn binding_test((variable, value): (Variable, Expr)) -> Expr {
    let span = value.span;
    let named = Expr {
        kind: ExprKind::Named(variable, Box::new(value)),
        span,
    };
    Expr {
        kind: ExprKind::Tuple(vec![named]),
        span,
    }
}
