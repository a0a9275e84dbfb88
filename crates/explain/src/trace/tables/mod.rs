//! Watches a program that fills its tables in loops.
//!
//! Each write to a cell makes a *version* of it, and each read stands for a call of the version that
//! it finds. After the run, [`states`] turns the versions into the states of a recurrence, and
//! [`headings`] names them.

mod headings;
mod scalars;
mod source;
mod states;
mod writes;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Error, Function, Result, Value};
use subproblem_syntax::{Expr, ExprKind, Span, Stmt, StmtKind, Target, Variable};

pub use source::{Plan, plans};

use super::naming::{Origin, Role};
use super::term::{Kind, Tagged};
use super::walker::Walker;
use super::{Tracer, cell, meaning};
use crate::model::Meaning;

/// The most writes, and the most passes of loops, that are followed.
const MOST_VERSIONS: usize = 400_000;
const MOST_PASSES: usize = 2_000_000;

/// A pass of a table's outermost loop, from 1. What comes before the loop is in layer 0, or
/// below if it stands for an earlier cell still.
type Layer = i32;

/// A list or a dict that is a table, or a row of one.
#[derive(Clone)]
struct Row {
    /// Keeps its address its own.
    _container: Value,
    table: usize,
    /// An index into the table's problems.
    problem: usize,
    /// The subscripts that lead to it, and how many more lead to a cell.
    path: Vec<Value>,
    depth: usize,
    made_in: Layer,
    function: Rc<Function>,
}

struct Version {
    row: Rc<Row>,
    /// The address of its row and the hash of its index.
    cell: (usize, u64),
    index: Value,
    layer: Layer,
    value: Tagged,
    /// The statement that wrote it, unless it is what the cell started with.
    span: Option<Span>,
}

struct Table {
    plan: Plan,
    /// For each time that it is filled, the value of the outermost loop's variable in each layer from 1.
    problems: Vec<Vec<Value>>,
    /// What the variables in its indexes stand for.
    meanings: Vec<(String, Meaning)>,
}

impl Table {
    /// The layer that the latest problem has reached.
    fn layer(&self) -> Layer {
        self.problems.last().map_or(0, Vec::len) as Layer
    }
}

/// The tables of a run.
#[derive(Default)]
pub struct Ledger {
    tables: Vec<Table>,
    rows: FxHashMap<usize, Rc<Row>>,
    versions: Vec<Version>,
    current: FxHashMap<(usize, u64), u32>,
    statement: Span,
    passes: usize,
}

fn is_container(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Dict(_))
}

/// The indexes and the items of a list or a dict.
fn contents(container: &Value) -> Vec<(Value, Value)> {
    match container {
        Value::Dict(dict) => (dict.borrow().table.iter())
            .map(|(key, item)| (key.clone(), item.clone()))
            .collect(),
        list => (0..)
            .map_while(|at| Some((Value::from(at), list.item_at(at)?)))
            .collect(),
    }
}

impl Ledger {
    pub fn new(plans: Vec<Plan>) -> Self {
        let table = |plan| Table {
            plan,
            problems: vec![Vec::new()],
            meanings: Vec::new(),
        };
        Self {
            tables: plans.into_iter().map(table).collect(),
            ..Self::default()
        }
    }

    pub fn is_filled_by(&self, function: &Function) -> bool {
        (self.tables.iter()).any(|table| table.plan.function.id == function.written().id)
    }

    pub fn holds(&self, container: &Value) -> bool {
        (container.address()).is_some_and(|address| self.rows.contains_key(&address))
    }

    /// The whole of a table, in its latest problem.
    fn new_row(&self, table: usize, function: &Rc<Function>, depth: usize) -> Row {
        Row {
            _container: Value::None,
            table,
            problem: self.tables[table].problems.len() - 1,
            path: Vec::new(),
            depth,
            made_in: self.tables[table].layer(),
            function: function.clone(),
        }
    }

    /// The layer that a row's problem has reached.
    fn layer_of(&self, row: &Row) -> Layer {
        self.tables[row.table].problems[row.problem].len() as Layer
    }

    /// Adds a cell that is in no container, and so has just one version.
    fn add_scalar(&mut self, row: Row, layer: Layer, value: Tagged, span: Span) {
        self.versions.push(Version {
            row: row.into(),
            cell: (0, self.versions.len() as u64),
            index: Value::None,
            layer,
            value,
            span: (span.end > span.start).then_some(span),
        });
    }

    fn add_version(
        &mut self,
        container: &Value,
        index: &Value,
        value: Tagged,
        is_written: bool,
    ) -> Option<u32> {
        let cell = cell(container, index)?;
        let row = self.rows.get(&cell.0)?;
        let index = match (container, index.as_int()) {
            (Value::List(_), Some(at @ ..0)) => Value::Int(at + container.length()? as i64),
            _ => index.clone(),
        };
        let id = self.versions.len() as u32;
        self.versions.push(Version {
            row: row.clone(),
            cell,
            index,
            layer: if is_written {
                self.layer_of(row)
            } else {
                row.made_in
            },
            value,
            span: is_written.then_some(self.statement),
        });
        self.current.insert(cell, id);
        Some(id)
    }
}

impl Tracer {
    /// Takes a container for a table or a row, with the results that it already holds.
    fn adopt(&self, container: &Value, row: Row) {
        let Some(address) = container.address().filter(|_| is_container(container)) else {
            return;
        };
        let row = Row {
            _container: container.clone(),
            ..row
        };
        match &mut *self.ledger.borrow_mut() {
            Some(ledger) if !ledger.holds(container) => {
                ledger.rows.insert(address, row.clone().into())
            }
            _ => return,
        };
        let tags = self.activation().stored.remove(&address);
        if tags.is_none() && row.depth == 1 {
            return;
        }
        for (index, item) in contents(container) {
            let tag = tags
                .as_ref()
                .zip(cell(container, &index))
                .and_then(|((_, tags), cell)| tags.get(&cell.1));
            match tag.filter(|tag| tag.term.is_some() && tag.value.is(&item)) {
                Some(tag) if self.share_version(container, &index, tag) => {}
                Some(tag) => drop(self.write_cell(container, &index, tag)),
                None => self.adopt_row(&row, &index, &item),
            }
        }
    }

    /// Lets a cell stand for the version that was copied into it, if `read` is just a read of one.
    fn share_version(&self, container: &Value, index: &Value, read: &Tagged) -> bool {
        let terms = &self.activation().terms;
        let (Some(&Kind::Call(call)), Some(ledger)) =
            (terms.kind(read), &mut *self.ledger.borrow_mut())
        else {
            return false;
        };
        ledger
            .current
            .extend(cell(container, index).map(|cell| (cell, terms.calls[call as usize])));
        true
    }

    fn adopt_row(&self, outer: &Row, index: &Value, item: &Value) {
        if outer.depth > 1 {
            let path = [&outer.path[..], std::slice::from_ref(index)].concat();
            let depth = outer.depth - 1;
            self.adopt(
                item,
                Row {
                    path,
                    depth,
                    ..outer.clone()
                },
            );
        }
    }

    /// The row of a container that is part of a table, with the present layer.
    fn row_of(&self, container: &Value) -> Option<Row> {
        let ledger = self.ledger.borrow();
        let (ledger, address) = ledger.as_ref().zip(container.address())?;
        let row = ledger.rows.get(&address)?;
        Some(Row {
            made_in: ledger.layer_of(row),
            ..Row::clone(row)
        })
    }

    /// Notes a write, if the container is part of a table.
    pub(super) fn write_cell(
        &self,
        container: &Value,
        index: &Value,
        value: &Tagged,
    ) -> Option<()> {
        let row = self.row_of(container)?;
        if row.depth > 1 && is_container(&value.value) {
            self.adopt_row(&row, index, &value.value);
        } else if let Some(ledger) = &mut *self.ledger.borrow_mut() {
            ledger.add_version(container, index, value.clone(), true);
        }
        Some(())
    }

    /// The tag of a cell, if the container is part of a table.
    pub(super) fn read_cell(
        &self,
        container: &Value,
        index: &Value,
        value: &Value,
        span: Span,
    ) -> Option<Tagged> {
        let row = self
            .row_of(container)
            .filter(|_| !matches!(index, Value::Slice(_)))?;
        if row.depth > 1 && is_container(value) {
            self.adopt_row(&row, index, value);
            return Some(value.clone().into());
        }
        if matches!(container, Value::Dict(dict) if !dict.borrow().table.contains(index).ok()?) {
            return None;
        }
        let mut ledger = self.ledger.borrow_mut();
        let ledger = ledger.as_mut()?;
        let known = ledger.current.get(&cell(container, index)?).copied();
        let version = match known.filter(|&id| ledger.versions[id as usize].value.value.is(value)) {
            Some(known) => known,
            None => {
                let origin = Origin {
                    is_literal: ledger.tables[row.table].plan.starts_literal,
                    role: Role::Start,
                    ..Origin::default()
                };
                let first = Tagged {
                    origin,
                    ..value.clone().into()
                };
                ledger.add_version(container, index, first, false)?
            }
        };
        // The cell is known by the expression that uses it, and not by a loop that hands it over.
        let read = self.activation().terms.call(version, value.clone(), span);
        Some(Tagged {
            origin: Origin::default(),
            ..read
        })
    }
}

impl<'a> Walker<'a> {
    /// Takes the value of a variable for a table, if the variable is the name of one.
    pub(super) fn note_table(&self, name: Span, value: &Value) {
        let row = self
            .tracer
            .ledger
            .borrow()
            .as_ref()
            .filter(|ledger| is_container(value) && !ledger.holds(value))
            .and_then(|ledger| {
                let (function, name) = (self.frame.function(), self.vm.sources().text(name));
                ledger.tables.iter().enumerate().find_map(|(at, table)| {
                    let (_, depth) = table.plan.names.iter().find(|(own, _)| own == name)?;
                    (table.plan.function.id == function.written().id)
                        .then(|| ledger.new_row(at, function, *depth))
                })
            });
        if let Some(row) = row {
            self.tracer.adopt(value, row);
        }
    }

    /// Notes what `target = expr` has stored. A copy of a row holds the same versions as the row.
    pub(super) fn note_assignment(&mut self, target: &Target, expr: &'a Expr, value: &Value) {
        if !self.tracer.watches_tables() {
            return;
        }
        self.note_table(target.span, value);
        let original = source::copied(expr);
        let original = (original.span != expr.span).then(|| match &original.kind {
            ExprKind::Name(variable) => self.read(variable),
            _ => self.peek(original),
        });
        let Some(original) = original
            .flatten()
            .filter(|_| self.tracer.row_of(value).is_some())
        else {
            return;
        };
        for (index, item) in contents(value) {
            let read = self
                .tracer
                .read_cell(&original.value, &index, &item, expr.span);
            self.tracer
                .share_version(value, &index, &read.unwrap_or_default());
        }
    }

    pub(super) fn note_statement(&self, stmt: &Stmt) {
        let Some(ledger) = &mut *self.tracer.ledger.borrow_mut() else {
            return;
        };
        if let StmtKind::Assign(..) | StmtKind::AugAssign(..) | StmtKind::Expr(_) = stmt.kind {
            ledger.statement = stmt.span;
        }
        for table in (ledger.tables.iter_mut()).filter(|table| table.plan.start == stmt.span) {
            table.problems.push(Vec::new());
            // The loops that go from one problem to the next make no choice in any.
            self.tracer.activation().terms.passes.current = None;
        }
    }

    /// Notes that a loop starts a pass for an item. Fails if the run has grown too large.
    pub(super) fn note_pass(&self, each: &Stmt, item: &Value) -> Result<()> {
        let Some(ledger) = &mut *self.tracer.ledger.borrow_mut() else {
            return Ok(());
        };
        for table in &mut ledger.tables {
            let plan = &table.plan;
            if !plan.layer_loops.contains(&each.span) {
                continue;
            }
            if table.layer() == 0 {
                let is_data =
                    |variable: &Variable| plan.names.iter().all(|(own, _)| **own != *variable.name);
                let value =
                    |variable: &Variable| self.frame.get(variable).filter(|_| is_data(variable));
                let variables = plan
                    .headers
                    .iter()
                    .filter_map(|header| header.split(' ').nth(1));
                let meaning = |name: &str| {
                    (
                        name.to_owned(),
                        meaning::of(name, &plan.function, &value, self.vm.sources()),
                    )
                };
                table.meanings = variables.map(meaning).collect();
            }
            let latest = table.problems.len() - 1;
            table.problems[latest].push(item.clone());
        }
        ledger.passes += 1;
        match ledger.versions.len() > MOST_VERSIONS || ledger.passes > MOST_PASSES {
            true => Err(too_large()),
            false => Ok(()),
        }
    }
}

fn too_large() -> Error {
    Error::unsupported(
        "following loops that write a table over 400,000 times, or make over 2,000,000 passes,",
    )
}
