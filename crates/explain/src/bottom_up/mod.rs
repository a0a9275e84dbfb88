//! Rewrites a program so that each recurrence fills a table in `for` loops.
//!
//! Only the recurrences change. Each keeps its name and signature, and asserts whatever its bounds
//! and order rely on.

mod body;
mod code;
mod demand;
mod dense;
mod keeping;
mod sparse;
mod splice;

use subproblem_syntax::{BinaryOp, ExprKind, FunctionKind, Node, StmtKind};

use crate::equation::{Data, Head, Reading, Sym, assigned, is_pure};
use crate::region::{self, Assumption, Region};
use body::{Body, LookUp};
use code::Code;
use dense::Dense;
use keeping::Keeping;
use splice::{Definition, Insertion};

/// A table with this many cells for each state that is reached is not worth filling.
const SPARSEST: u128 = 200;
/// Up to this many cells, a table is cheap however few of them are reached.
const SMALL_TABLE: u128 = 1_000_000;

/// A recurrence and what is known about it.
pub struct Subject<'a> {
    pub reading: &'a Reading<'a>,
    pub region: &'a Result<Region, String>,
    /// How many states this run reached, if they were all counted.
    pub states: Option<u64>,
    /// Whether a table is to keep every layer.
    pub is_full: bool,
}

/// The kinds of program, from the most readable to the one that is always right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Dense,
    Listed,
    OnDemand,
}

/// The programs that are worth trying, the most readable first, or why there are none.
pub fn programs(subjects: &[Subject]) -> Result<Vec<String>, String> {
    let is_recursive = |s: &&Subject| !s.reading.sites.is_empty() || s.reading.indirect.is_some();
    let subjects: Vec<&Subject> = subjects.iter().filter(is_recursive).collect();
    let first = subjects
        .first()
        .ok_or("no recursive function ran in this call")?;
    let program = |form| -> Result<String, String> {
        let mut insertions = Vec::new();
        let rewrites = subjects
            .iter()
            .map(|subject| rewrite(subject, form, &mut insertions));
        let rewrites = rewrites.collect::<Result<Vec<_>, String>>()?;
        Ok(splice::splice(first.reading.program, &rewrites, insertions))
    };
    let programs = [Form::Dense, Form::Listed, Form::OnDemand].map(program);
    let mut programs = programs.into_iter().collect::<Result<Vec<_>, _>>()?;
    programs.dedup();
    Ok(programs)
}

/// A recurrence's new text, in the `best` form or the next that suits it.
fn rewrite<'a>(
    subject: &Subject<'a>,
    best: Form,
    insertions: &mut Vec<Insertion>,
) -> Result<(Definition<'a>, String), String> {
    let reading = subject.reading;
    let name = reading.name();
    if !is_pure(&reading.recurrence.function) {
        return Err(format!(
            "`{name}` has effects, so the order of its calls matters"
        ));
    }
    if reading.memo_uses().is_read {
        return Err(format!(
            "the memo of `{name}` is also read outside it, so which states are solved matters"
        ));
    }
    region::check_readable(reading)?;
    let definition = Definition::find(reading.program, &reading.recurrence.function)
        .filter(|_| reading.recurrence.function.kind == FunctionKind::Def)
        .ok_or_else(|| format!("`{name}` is not written with `def` in this file"))?;
    let names = Names {
        reading,
        is_cached: definition.is_cached(),
        definition: &definition,
    };
    let keeping = Keeping::of(reading, &names);
    let region = subject
        .region
        .as_ref()
        .ok()
        .filter(|_| !mixes_types(reading));
    let is_apt = |region: &&Region| {
        let is_wasteful =
            (region.cells(reading).zip(subject.states)).is_some_and(|(cells, states)| {
                cells > SMALL_TABLE && cells > SPARSEST * u128::from(states)
            });
        region.bounded && !region.scattered && !is_wasteful && !may_fault_elsewhere(reading)
    };
    let dense = (region.filter(|_| best == Form::Dense).filter(is_apt))
        .and_then(|region| Dense::new(reading, region, &names, subject.is_full));
    let mut code = Code::new(definition.indent());
    match (dense, region) {
        (Some(dense), _) if dense.serves_every_call() => dense.print(&mut code, keeping.as_ref()),
        (Some(dense), _) if keeping.is_none() || !reading.callers.in_loop() => {
            dense.print(&mut code, None);
            return Ok((definition, code.finish()));
        }
        (_, Some(region)) if best < Form::OnDemand && sparse::can_list(reading) => {
            sparse::print(reading, region, keeping.as_ref(), &names, &mut code);
        }
        _ => demand::print(reading, keeping.as_ref(), &names, &mut code),
    }
    if let Some(Keeping::Passed(edits)) = keeping {
        insertions.extend(edits);
    }
    Ok((definition, code.finish()))
}

/// Whether a parameter that can be returned is a bool in some calls and an int in others. A cache
/// takes `True` for 1, so the answer's type then depends on the order of the calls.
fn mixes_types(reading: &Reading) -> bool {
    reading
        .state
        .iter()
        .filter(|p| reading.returns_parameter(p))
        .any(|parameter| {
            let first = reading.recurrence.data.get(&parameter.to_string());
            let args = reading
                .sites
                .iter()
                .map(|site| &site.args[parameter.slot()]);
            let is_flag = |arg: &Sym| {
                let operands = matches!(arg.head, Head::Bool(_)).then_some(&arg.args[..]);
                (operands.unwrap_or(std::slice::from_ref(arg)).iter())
                    .all(|part| part == parameter || region::is_flag(part))
            };
            let mut kinds = args.filter(|arg| *arg != parameter).map(is_flag);
            kinds.any(|is_flag| is_flag != matches!(first, Some(Data::Flag(_))))
        })
}

/// Whether a cell that the recursion never reaches is likely to raise for some data.
fn may_fault_elsewhere(reading: &Reading) -> bool {
    let axes_in = |expr| {
        let sym = crate::equation::Lifter::literal(reading.program).lift(expr);
        let is_used = |axis: &&Sym| sym.contains(&Sym::name(&axis.to_string()));
        reading.state.iter().filter(is_used).count()
    };
    let mut found = false;
    for stmt in &reading.recurrence.function.body {
        Node::Stmt(stmt).walk(&mut |node| {
            found |= match node {
                Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Raise(..) | StmtKind::Assert(..)),
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Subscript(_, at) => {
                        !matches!(at.kind, ExprKind::Slice { .. }) && axes_in(at) > 1
                    }
                    ExprKind::Binary(BinaryOp::Div | BinaryOp::FloorDiv | BinaryOp::Mod, _, by) => {
                        axes_in(by) > 0
                    }
                    _ => false,
                },
                _ => false,
            };
            true
        });
    }
    found
}

fn index(object: Sym, at: Sym) -> Sym {
    Sym::new(Head::Index, [object, at])
}

/// The one item, or a tuple of several.
fn tuple(mut items: Vec<Sym>) -> Sym {
    match items.len() {
        1 => items.remove(0),
        _ => Sym::new(Head::Tuple, items),
    }
}

fn list<'a>(items: impl IntoIterator<Item = &'a Sym>) -> String {
    let items: Vec<String> = items.into_iter().map(Sym::to_string).collect();
    items.join(", ")
}

/// The names and the opening lines that both kinds of table use.
struct Names<'a> {
    reading: &'a Reading<'a>,
    definition: &'a Definition<'a>,
    is_cached: bool,
}

impl Names<'_> {
    /// A name like `wanted` that the program does not use.
    fn fresh(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.is_taken(&name) {
            name.push('_');
        }
        name
    }

    fn is_taken(&self, name: &str) -> bool {
        let file = self.reading.program.file;
        let mut taken = crate::equation::mentions(&file.body, name) > 0;
        Node::Function(file).walk(&mut |node| {
            if let Node::Function(function) = node {
                let cells = function.cells.iter().map(|cell| &cell.name);
                taken |= function
                    .locals
                    .iter()
                    .chain(cells)
                    .chain([&function.name])
                    .any(|n| **n == *name);
            }
            true
        });
        taken
    }

    /// Prints the start of a function whose table is a dict, and gives the dict's name.
    fn open_with_dict(&self, code: &mut Code, keeping: Option<&Keeping>) -> String {
        let table = self.fresh("table");
        let Some(keeping) = keeping else {
            self.definition.open(code, None);
            code.line(format!("{table} = {{}}"));
            return table;
        };
        let kept = keeping.open_function(code, self);
        match keeping.key_data(self.reading) {
            data if data.is_empty() => return kept.to_string(),
            data => code.line(format!(
                "{table} = {kept}.setdefault({}, {{}})",
                tuple(data)
            )),
        }
        table
    }

    fn assert_demands(&self, code: &mut Code, region: &Region) {
        if !region.demands.is_empty() {
            let all = Sym::join(subproblem_syntax::BoolOp::And, region.demands.clone());
            code.line(format!("assert {all}"));
        }
    }

    fn assert_data(&self, code: &mut Code, region: &Region) {
        for condition in Assumption::conditions(&region.assumptions, &|name| self.fresh(name)) {
            code.line(format!("assert {condition}"));
        }
    }

    /// Prints the body as a function of one state, and returns the call of it.
    fn print_compute(&self, code: &mut Code, look_up: LookUp) -> String {
        let call = format!(
            "{}({})",
            self.fresh("compute"),
            list(self.reading.full_state())
        );
        code.gap();
        // A parameter outside the state that the body assigns to must start with its outer value.
        let (state, mut parameters) = (
            self.reading.full_state(),
            self.reading.recurrence.parameters(),
        );
        let changed = assigned(&self.reading.recurrence.function.body);
        parameters.retain(|p| {
            !state.contains(&p) && changed.iter().any(|own| *own.name == *p.to_string())
        });
        let defaults: String = parameters
            .iter()
            .map(|name| format!(", {name}={name}"))
            .collect();
        code.open(format!(
            "def {}({}{defaults})",
            self.fresh("compute"),
            list(state)
        ));
        Body::returning(self.reading, look_up).print(
            code,
            &self.reading.recurrence.function.body,
            &[],
        );
        code.close();
        code.gap();
        call
    }
}
