//! The builtins and methods that are written in Python, in `prelude.py`, and inlined like any helper.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::builtins;
use subproblem_syntax::{Constant, ExprKind, Function, Module, Name, Parameter, StmtKind};

use crate::scalar::Scalar;
use crate::term::{Closure, Term};
use crate::variables::Home;

thread_local! {
    static FUNCTIONS: FxHashMap<Name, Term> = parse();
}

pub fn function(name: &str) -> Option<Term> {
    FUNCTIONS.with(|functions| functions.get(name).cloned())
}

/// The value of a global name in the prelude.
pub fn global(name: &str) -> Option<Term> {
    function(name).or_else(|| builtins::lookup(name).as_ref().map(Term::of_value))
}

fn parse() -> FxHashMap<Name, Term> {
    let module = Module::new().parse_file(
        "prelude.py",
        concat!(include_str!("prelude.py"), include_str!("numpy/prelude.py")),
    );
    let statements = module.iter().flat_map(|module| &module.body);
    let definitions = statements.filter_map(|statement| match &statement.kind {
        StmtKind::Def { function, .. } => Some((function.name.clone(), closure(function))),
        _ => None,
    });
    definitions.collect()
}

fn closure(syntax: &Arc<Function>) -> Term {
    Term::Closure(Rc::new(Closure {
        syntax: Arc::clone(syntax),
        home: Home::Prelude,
        defaults: syntax.parameters.named().map(default).collect(),
    }))
}

fn default(parameter: &Parameter) -> Option<Term> {
    Some(match parameter.default.as_ref()?.kind {
        ExprKind::Constant(Constant::Int(int)) => Scalar::from(int).into(),
        ExprKind::Constant(Constant::Bool(truth)) => Scalar::from(truth).into(),
        _ => Term::NONE,
    })
}
