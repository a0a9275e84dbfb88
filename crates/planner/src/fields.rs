//! A recurrence whose result is a tuple, as one whose result is a number.
//!
//! `f(state)[k]` becomes `f(state, k)`, so a table has a cell for each field. Each of those runs the
//! whole body, and so faults wherever the original does.

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_recurrence::{Builtin, Comparison, Expr, Function, FunctionId, Local, Number};
use subproblem_recurrence::{Recurrence, Statement, Type, UnaryOp, Variable};

/// Each field repeats the work of the body, so more of them would gain little on a memo.
const MOST_FIELDS: usize = 4;

/// Every int up to this is also a float.
const LARGEST_EXACT: i64 = 1 << f64::MANTISSA_DIGITS;

/// The types of the fields of a result. A cell holds a bool as an int, and either of those as a
/// float if another field is one.
#[derive(Clone, Debug)]
pub struct Fields {
    types: Vec<Type>,
    has_floats: bool,
}

impl Fields {
    /// Rewrites a lone function that returns [`Builtin::Pack`]s. It gains a last parameter, which
    /// picks the field. `None` if one type of cell can't tell all the values of its fields apart.
    pub fn split(recurrence: &Recurrence) -> Option<(Function, Self)> {
        let [function] = &recurrence.functions[..] else {
            return None;
        };
        let (mut body, mut types) = (function.body.clone(), Vec::new());
        each_statement(&mut body, &mut |statement| match statement {
            Statement::Return(Expr::Builtin(Builtin::Pack, words)) => {
                types.resize(types.len().max(words.len()), Type::NEVER);
                for (holds, word) in types.iter_mut().zip(&*words) {
                    *holds = *holds | recurrence.type_of(function, word);
                }
                (types.len() == words.len()).then_some(())
            }
            Statement::Return(_) => None,
            _ => Some(()),
        })?;
        let has_floats = types.contains(&Type::FLOAT);
        let fields = Self { types, has_floats };
        let cells = (0..fields.count()).map(|field| fields.cell_type(field));
        let result = cells.reduce(|all, holds| all | holds)?;
        (fields.count() <= MOST_FIELDS && result.is_unambiguous()).then_some(())?;
        drop_unread_fields(&mut body);

        // Locals are numbered from the parameters on, so those after them move up by one.
        let field = Local(function.parameters);
        renumber(&mut body, field);
        let mut splitter = Splitter {
            locals: function.locals.clone(),
            field,
            fields,
            cells: result,
            calls: FxHashMap::default(),
        };
        splitter
            .locals
            .insert(field.0, variable("field", Type::INT));
        let function = Function {
            name: function.name.clone(),
            parameters: function.parameters + 1,
            result,
            body: splitter.block(body)?,
            locals: splitter.locals,
        };
        Some((function, splitter.fields))
    }

    /// The number of fields.
    pub fn count(&self) -> usize {
        self.types.len()
    }

    /// The field that a cell stands for.
    pub fn read(&self, field: usize, cell: Number) -> Number {
        match (self.types[field], cell) {
            (Type::BOOL, _) => Number::Bool(cell.is_truthy()),
            (Type::INT, Number::Float(whole)) => Number::Int(whole as i64),
            _ => cell,
        }
    }

    /// As [`Self::read`], in code.
    fn reading(&self, field: usize, cell: Expr) -> Expr {
        match self.types[field] {
            Type::BOOL => Expr::Unary(UnaryOp::ToBool, cell.into()),
            Type::INT if self.has_floats => Expr::Unary(UnaryOp::ToInt, cell.into()),
            holds => Expr::Builtin(Builtin::Narrow(holds), vec![cell]),
        }
    }

    fn cell_type(&self, field: usize) -> Type {
        match self.types[field] {
            Type::BOOL | Type::INT if self.has_floats => Type::FLOAT,
            Type::BOOL => Type::INT,
            holds => holds,
        }
    }

    /// The original's name for a local of the rewritten function, which is not a parameter.
    pub fn original(local: Local) -> Local {
        Local(local.0 - 1)
    }
}

/// Lowering reads every field of a call into a variable, where most callers want only the score.
fn drop_unread_fields(body: &mut [Statement]) {
    let mut read = FxHashSet::default();
    for statement in &*body {
        statement.walk(&mut |expr| {
            if let Expr::Local(local) = expr {
                read.insert(*local);
            }
        });
    }
    each_statement(body, &mut |statement| {
        if let Statement::Assign(local, value) = statement
            && let Expr::Builtin(Builtin::Narrow(holds), operands) = value
            && matches!(operands[..], [Expr::Builtin(Builtin::Item, _)])
            && !read.contains(local)
        {
            *value = Expr::Constant(match *holds {
                Type::BOOL => Number::Bool(false),
                Type::INT => Number::Int(0),
                _ => return Some(()),
            });
        }
        Some(())
    });
}

fn variable(name: &str, holds: Type) -> Variable {
    let name = name.to_owned();
    Variable { name, holds }
}

/// Visits the statements of a block, at any depth, until a visit gives `None`.
fn each_statement(
    block: &mut [Statement],
    visit: &mut impl FnMut(&mut Statement) -> Option<()>,
) -> Option<()> {
    block.iter_mut().try_for_each(|statement| {
        visit(statement)?;
        (statement.blocks_mut().into_iter()).try_for_each(|inner| each_statement(inner, visit))
    })
}

fn renumber(block: &mut [Statement], first: Local) {
    fn in_expr(expr: &mut Expr, first: Local) {
        match expr {
            Expr::Local(local) => local.0 += usize::from(local.0 >= first.0),
            _ => (expr.operands_mut()).for_each(|operand| in_expr(operand, first)),
        }
    }
    each_statement(block, &mut |statement| {
        if let Statement::Assign(local, _)
        | Statement::For { counter: local, .. }
        | Statement::Choose { target: local, .. } = statement
        {
            local.0 += usize::from(local.0 >= first.0);
        }
        (statement.operands_mut().into_iter()).for_each(|operand| in_expr(operand, first));
        Some(())
    });
}

struct Splitter {
    locals: Vec<Variable>,
    field: Local,
    fields: Fields,
    /// The type of the result.
    cells: Type,
    /// For each local that held a call's tuple, what gives each of its fields.
    calls: FxHashMap<Local, Vec<Expr>>,
}

impl Splitter {
    fn keep(&mut self, value: Expr, holds: Type, code: &mut Vec<Statement>) -> Expr {
        let local = Local(self.locals.len());
        self.locals.push(variable("", holds));
        code.push(Statement::Assign(local, value));
        Expr::Local(local)
    }

    fn block(&mut self, block: Vec<Statement>) -> Option<Vec<Statement>> {
        let mut code = Vec::new();
        for mut statement in block {
            match statement {
                Statement::Assign(tuple, Expr::Call(_, mut arguments)) => {
                    (arguments.iter_mut()).try_for_each(|argument| self.expr(argument))?;
                    let fields = (0..self.fields.count()).map(|field| {
                        let mut state = arguments.clone();
                        state.push(Expr::Constant(Number::Int(field as i64)));
                        let cell =
                            self.keep(Expr::Call(FunctionId(0), state), self.cells, &mut code);
                        self.fields.reading(field, cell)
                    });
                    let fields = fields.collect();
                    self.calls.insert(tuple, fields).is_none().then_some(())?;
                }
                Statement::Return(Expr::Builtin(_, words)) => self.give(words, &mut code)?,
                _ => {
                    (statement.operands_mut().into_iter()).try_for_each(|part| self.expr(part))?;
                    for inner in statement.blocks_mut() {
                        *inner = self.block(std::mem::take(inner))?;
                    }
                    code.push(statement);
                }
            }
        }
        Some(code)
    }

    /// Evaluates every word, and returns the one that is asked for.
    fn give(&mut self, words: Vec<Expr>, code: &mut Vec<Statement>) -> Option<()> {
        let mut cells = Vec::new();
        for (field, mut word) in words.into_iter().enumerate() {
            self.expr(&mut word)?;
            let (holds, cell) = (self.fields.types[field], self.fields.cell_type(field));
            let word = self.keep(word, holds, code);
            if (holds, cell) == (Type::INT, Type::FLOAT) {
                let size = Expr::Unary(UnaryOp::Abs, word.clone().into());
                let largest = Expr::Constant(Number::Int(LARGEST_EXACT));
                let is_rounded = Expr::Compare(Comparison::Greater, size.into(), largest.into());
                code.push(Statement::If(
                    is_rounded,
                    vec![Statement::Fault],
                    Vec::new(),
                ));
            }
            cells.push(match cell {
                _ if cell == holds => word,
                Type::FLOAT => Expr::Unary(UnaryOp::ToFloat, word.into()),
                _ => Expr::Unary(UnaryOp::ToInt, word.into()),
            });
        }
        let choices = cells.into_iter().enumerate().rev();
        let (_, chosen) = choices.reduce(|(_, later), (field, cell)| {
            let bound = Expr::Constant(Number::Int(field as i64 + 1));
            let asked = Expr::Local(self.field);
            let is_this = Expr::Compare(Comparison::Less, asked.into(), bound.into());
            (
                field,
                Expr::Select(is_this.into(), cell.into(), later.into()),
            )
        })?;
        code.push(Statement::Return(chosen));
        Some(())
    }

    /// Replaces the reading of a field. Any other use of a tuple gives `None`.
    fn expr(&self, expr: &mut Expr) -> Option<()> {
        match expr {
            Expr::Builtin(Builtin::Item, operands)
                if let [Expr::Local(tuple), Expr::Constant(Number::Int(field))] = operands[..]
                    && let Some(fields) = self.calls.get(&tuple) =>
            {
                *expr = fields.get(usize::try_from(field).ok()?)?.clone();
                Some(())
            }
            Expr::Local(local) if self.calls.contains_key(local) => None,
            Expr::Call(..) => None,
            _ => (expr.operands_mut()).try_for_each(|operand| self.expr(operand)),
        }
    }
}
