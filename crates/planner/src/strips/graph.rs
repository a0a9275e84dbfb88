//! One round of a loop as a graph of pure operations. Branches become selections.

use rustc_hash::FxHashMap;
use subproblem_recurrence::{AliasClass, BinaryOp, Builtin, Comparison, Effects, Expr, Local};
use subproblem_recurrence::{Number, Recurrence, ScratchOp, Statement, Type, UnaryOp};

use super::reduction::Reduction;
use super::{Usage, binary, int};

/// The most statements that are followed, counting those that a `continue` makes us repeat.
const MOST_STEPS: usize = 400;
/// The greatest multiple of the counter in an affine value.
const STEEPEST: i64 = 1 << 12;

/// The position of a node in [`Graph::nodes`]. Equal nodes have one.
pub(super) type Id = usize;

#[derive(Clone, PartialEq)]
pub(super) enum Node {
    /// A number that is the same in every round.
    Uniform(Expr),
    /// Such an int, plus a multiple of the counter that is not zero.
    Affine(Expr, i64),
    /// What one of [`Graph::cells`] holds as the round starts.
    Load(usize),
    /// What a variable, or the best candidate so far, is as the round starts.
    Carried(Option<Local>),
    Unary(UnaryOp, Id),
    Binary(BinaryOp, Id, Id),
    Compare(Comparison, Id, Id),
    Select(Id, Id, Id),
    /// The best so far with one more candidate. The `Choose` says which wins.
    Offer(Id, Id),
}

/// The cell at `subscript + stride × counter`.
#[derive(Clone, PartialEq)]
pub(super) struct Cell {
    pub class: AliasClass,
    pub handle: Expr,
    pub subscript: Expr,
    pub stride: i64,
}

/// Something that a round may change.
#[derive(Clone, PartialEq)]
pub(super) enum Target {
    Local(Local),
    Cell(Cell),
    /// The `Choose` around the loop.
    Choice,
}

/// What a round has changed so far.
#[derive(Clone, Default)]
pub(super) struct State {
    pub locals: FxHashMap<Option<Local>, Id>,
    /// By position in [`Graph::cells`], in the order of their first stores.
    pub stores: Vec<(usize, Id)>,
}

pub(super) struct Graph<'a> {
    recurrence: &'a Recurrence,
    counter: Local,
    effects: &'a Effects,
    steps: usize,
    pub step: i64,
    pub nodes: Vec<(Node, Type)>,
    pub cells: Vec<(Cell, Usage)>,
    /// The variables that a round reads before it assigns them.
    pub carried: Vec<Option<Local>>,
    /// What must be true for the graph to be right. Each is the same in every round.
    pub requirements: Vec<Expr>,
    /// True in a round that faults.
    pub faults: Option<Id>,
    /// The new values of the cells that move with the counter.
    pub stores: Vec<(usize, Id)>,
    pub reductions: Vec<Reduction>,
}

/// The end of a path: its state unless it always faults, and when it faults if it may.
type Ending = (Option<State>, Option<Id>);

impl Cell {
    pub fn load(&self) -> Expr {
        let operands = vec![self.handle.clone(), self.subscript.clone()];
        Expr::Builtin(Builtin::Object(self.class, ScratchOp::Get), operands)
    }
}

impl<'a> Graph<'a> {
    /// The graph of a loop's body, if its rounds depend on each other only through cells and
    /// reductions. `is_live` says which locals are read after the loop.
    pub fn new(
        recurrence: &'a Recurrence,
        (counter, step): (Local, i64),
        body: &[Statement],
        effects: &'a Effects,
        extremum: Option<BinaryOp>,
        is_live: &dyn Fn(Local) -> bool,
    ) -> Option<Self> {
        let mut graph = Self {
            recurrence,
            counter,
            effects,
            steps: 0,
            step,
            nodes: Vec::new(),
            cells: Vec::new(),
            carried: Vec::new(),
            requirements: Vec::new(),
            faults: None,
            stores: Vec::new(),
            reductions: Vec::new(),
        };
        let (state, faults) = graph.run(&body.iter().collect::<Vec<_>>(), State::default())?;
        graph.faults = faults;
        graph.find_reductions(state?, extremum, is_live)?;
        Some(graph)
    }

    pub fn type_of(&self, id: Id) -> Type {
        self.nodes[id].1
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id].0
    }

    pub fn add(&mut self, node: Node) -> Id {
        if let Some(id) = self.nodes.iter().position(|(known, _)| *known == node) {
            return id;
        }
        let function = &self.recurrence.functions[0];
        let of = match node {
            Node::Uniform(ref expr) => self.recurrence.type_of(function, expr),
            Node::Affine(..) => Type::INT,
            Node::Load(cell) => self.cells[cell].0.class.holds,
            Node::Carried(local) => {
                local.map_or(Type::NEVER, |local| function.locals[local.0].holds)
            }
            Node::Unary(op, operand) => op.result(self.type_of(operand)),
            Node::Binary(op, left, right) => op.result(self.type_of(left), self.type_of(right)),
            Node::Compare(..) => Type::BOOL,
            Node::Select(_, first, second) | Node::Offer(first, second) => {
                self.type_of(first) | self.type_of(second)
            }
        };
        self.nodes.push((node, of));
        self.nodes.len() - 1
    }

    fn run(&mut self, statements: &[&Statement], mut state: State) -> Option<Ending> {
        let mut faults = None;
        for (position, statement) in statements.iter().enumerate() {
            self.steps = Some(self.steps + 1).filter(|&steps| steps < MOST_STEPS)?;
            match statement {
                Statement::Assign(local, value) => {
                    let value = self.evaluate(value, &mut state)?;
                    state.locals.insert(Some(*local), value);
                }
                Statement::Yield(candidate) => {
                    let candidate = self.evaluate(candidate, &mut state)?;
                    let best = self.variable(None, &state);
                    state
                        .locals
                        .insert(None, self.add(Node::Offer(best, candidate)));
                }
                Statement::If(Expr::Builtin(Builtin::Speculate, _), _, plain) => {
                    let rest = statements[position + 1..].iter().copied();
                    let (state, more) =
                        self.run(&plain.iter().chain(rest).collect::<Vec<_>>(), state)?;
                    return Some((state, self.either_fault(faults, more)));
                }
                Statement::If(condition, yes, no) => {
                    let condition = self.evaluate(condition, &mut state)?;
                    let takes_rest = continues(statement);
                    let rest = if takes_rest {
                        &statements[position + 1..]
                    } else {
                        &[]
                    };
                    let [yes, no] = [yes, no].map(|arm| {
                        let path: Vec<_> = arm.iter().chain(rest.iter().copied()).collect();
                        self.run(&path, state.clone())
                    });
                    let (merged, more) = self.merge(condition, yes?, no?)?;
                    faults = self.either_fault(faults, more);
                    match merged {
                        Some(merged) if !takes_rest => state = merged,
                        _ => return Some((merged, faults)),
                    }
                }
                Statement::Continue => break,
                Statement::Fault => return Some((None, Some(self.truth(true)))),
                _ => return None,
            }
        }
        Some((Some(state), faults))
    }

    fn truth(&mut self, truth: bool) -> Id {
        self.add(Node::Uniform(Expr::Constant(Number::Bool(truth))))
    }

    fn either_fault(&mut self, first: Option<Id>, second: Option<Id>) -> Option<Id> {
        let both = first
            .zip(second)
            .map(|(first, second)| Node::Select(first, first, second));
        both.map(|both| self.add(both)).or(first).or(second)
    }

    fn merge(&mut self, condition: Id, yes: Ending, no: Ending) -> Option<Ending> {
        let faults = (yes.1.is_some() || no.1.is_some()).then(|| {
            let [yes, no] = [yes.1, no.1].map(|faults| faults.unwrap_or_else(|| self.truth(false)));
            self.add(Node::Select(condition, yes, no))
        });
        let (yes, no) = match (yes.0, no.0) {
            (Some(yes), Some(no)) => (yes, no),
            (yes, no) => return Some((yes.or(no), faults)),
        };
        let mut merged = State::default();
        for &local in yes.locals.keys().chain(no.locals.keys()) {
            let [first, second] = [&yes, &no].map(|state| {
                (state.locals.get(&local).copied())
                    .unwrap_or_else(|| self.add(Node::Carried(local)))
            });
            merged
                .locals
                .insert(local, self.select(condition, first, second));
        }
        for &(cell, _) in yes.stores.iter().chain(&no.stores) {
            let (first, second) = (yes.stored(cell), no.stored(cell));
            if self.cells[cell].1 == Usage::Append && first.and(second).is_none() {
                return None;
            }
            let [first, second] =
                [first, second].map(|value| value.unwrap_or_else(|| self.add(Node::Load(cell))));
            merged.store(cell, self.select(condition, first, second));
        }
        Some((Some(merged), faults))
    }

    /// A selection, as a minimum or a maximum where it is one.
    fn select(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
        let are_ordered = (self.type_of(yes) | self.type_of(no)).within(Type::INT | Type::INFINITY);
        match *self.node(condition) {
            _ if yes == no => yes,
            Node::Unary(UnaryOp::Not, opposite) => self.select(opposite, no, yes),
            Node::Select(first, second, same) if first == same => {
                let inner = self.select(second, yes, no);
                self.select(first, inner, no)
            }
            Node::Select(first, same, second) if first == same => {
                let inner = self.select(second, yes, no);
                self.select(first, yes, inner)
            }
            Node::Compare(order @ (Less | LessOrEqual | Greater | GreaterOrEqual), left, right)
                if are_ordered && [(yes, no), (no, yes)].contains(&(left, right)) =>
            {
                let takes_least = matches!(order, Less | LessOrEqual) == (left == yes);
                let op = if takes_least {
                    BinaryOp::Min
                } else {
                    BinaryOp::Max
                };
                self.add(Node::Binary(op, no, yes))
            }
            _ => self.add(Node::Select(condition, yes, no)),
        }
    }

    fn variable(&mut self, local: Option<Local>, state: &State) -> Id {
        let carried = self.add(Node::Carried(local));
        let value = state.locals.get(&local).copied().unwrap_or(carried);
        if self.reaches(value, &|id| id == carried) && !self.carried.contains(&local) {
            self.carried.push(local);
        }
        value
    }

    /// Whether a node, or any that it is made from, passes a test.
    pub fn reaches(&self, id: Id, test: &dyn Fn(Id) -> bool) -> bool {
        // Operands come before the nodes that use them.
        let mut is_used = vec![false; id + 1];
        is_used[id] = true;
        (0..=id).rev().any(|id| {
            if is_used[id] {
                match *self.node(id) {
                    Node::Unary(_, a) => is_used[a] = true,
                    Node::Binary(_, a, b) | Node::Compare(_, a, b) | Node::Offer(a, b) => {
                        (is_used[a], is_used[b]) = (true, true);
                    }
                    Node::Select(a, b, c) => {
                        (is_used[a], is_used[b], is_used[c]) = (true, true, true)
                    }
                    _ => {}
                }
            }
            is_used[id] && test(id)
        })
    }

    fn evaluate(&mut self, expr: &Expr, state: &mut State) -> Option<Id> {
        let node = match expr {
            &Expr::Local(local) if local == self.counter => Node::Affine(int(0), 1),
            &Expr::Local(local) if self.effects.assigned.contains_key(&local) => {
                return Some(self.variable(Some(local), state));
            }
            Expr::Constant(_) | Expr::Local(_) => Node::Uniform(expr.clone()),
            Expr::Unary(op, operand) => {
                let operand = self.evaluate(operand, state)?;
                match op {
                    UnaryOp::ToInt if self.type_of(operand) == Type::INT => return Some(operand),
                    UnaryOp::ToInt | UnaryOp::Invert | UnaryOp::BitCount
                        if !self.type_of(operand).is_integral() =>
                    {
                        return None;
                    }
                    _ => Node::Unary(*op, operand),
                }
            }
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.evaluate(left, state)?, self.evaluate(right, state)?);
                self.binary(*op, left, right)?
            }
            Expr::Compare(comparison, left, right) => Node::Compare(
                *comparison,
                self.evaluate(left, state)?,
                self.evaluate(right, state)?,
            ),
            Expr::And(left, right) | Expr::Or(left, right) => {
                let (left, right) = (self.evaluate(left, state)?, self.evaluate(right, state)?);
                match expr {
                    Expr::And(..) => Node::Select(left, right, left),
                    _ => Node::Select(left, left, right),
                }
            }
            Expr::Select(condition, yes, no) => {
                let [condition, yes, no] =
                    [condition, yes, no].map(|part| self.evaluate(part, state));
                return Some(self.select(condition?, yes?, no?));
            }
            Expr::Builtin(Builtin::Object(class, op), operands) => {
                let operands = operands.iter().map(|operand| self.evaluate(operand, state));
                let operands: Vec<_> = operands.collect::<Option<_>>()?;
                return self.access(*class, *op, &operands, state);
            }
            _ => return None,
        };
        Some(self.add(node))
    }

    /// The int that a node adds a multiple of the counter to, and that multiple.
    pub fn affine(&self, id: Id) -> Option<(Expr, i64)> {
        match self.node(id) {
            Node::Uniform(expr) if self.type_of(id) == Type::INT => Some((expr.clone(), 0)),
            Node::Affine(expr, slope) => Some((expr.clone(), *slope)),
            _ => None,
        }
    }

    /// An operation that raises no exception, given the requirements.
    pub fn binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Option<Node> {
        use BinaryOp::*;
        if let (Some((first, a)), Some((second, b))) = (self.affine(left), self.affine(right)) {
            let slope = match (op, &first, &second) {
                (Add, ..) => Some(a + b),
                (Subtract, ..) => Some(a - b),
                (Multiply, Expr::Constant(factor), _) if a == 0 => factor.bits().checked_mul(b),
                (Multiply, _, Expr::Constant(factor)) if b == 0 => factor.bits().checked_mul(a),
                _ => None,
            };
            match slope.filter(|slope| (-STEEPEST..=STEEPEST).contains(slope)) {
                Some(0) => return Some(Node::Uniform(binary(op, first, second))),
                Some(slope) => return Some(Node::Affine(binary(op, first, second), slope)),
                None => {}
            }
        }
        let are_integral = (self.type_of(left) | self.type_of(right)).is_integral();
        match (op, self.node(right).clone()) {
            (Add | Subtract | Multiply | Min | Max, _) => {}
            (BitAnd | BitOr | BitXor, _) if are_integral => {}
            (Divide, Node::Uniform(divisor)) => self.requirements.push(divisor),
            (Remainder, Node::Uniform(modulus)) if are_integral => {
                (self.requirements).push(Expr::Compare(
                    Comparison::Less,
                    int(0).into(),
                    modulus.into(),
                ));
            }
            _ => return None,
        }
        Some(Node::Binary(op, left, right))
    }

    fn access(
        &mut self,
        class: AliasClass,
        op: ScratchOp,
        operands: &[Id],
        state: &mut State,
    ) -> Option<Id> {
        let (handle, 0) = self.affine(operands[0])? else {
            return None;
        };
        let (subscript, stride) = match op {
            ScratchOp::Get | ScratchOp::Set => self.affine(operands[1])?,
            ScratchOp::Push => (int(0), self.step),
            _ => return None,
        };
        let mut of_class = self
            .cells
            .iter()
            .filter(|(cell, _)| cell.class.id == class.id);
        let usage = match op {
            ScratchOp::Push if of_class.next().is_some() => return None,
            ScratchOp::Push => Usage::Append,
            _ if self.effects.resized.contains(&class.id) || stride.abs() > 1 => return None,
            ScratchOp::Set => Usage::Store,
            _ if of_class.any(|(_, usage)| *usage == Usage::Store) => Usage::LateLoad,
            _ => Usage::Load,
        };
        let cell = Cell {
            class,
            handle,
            subscript,
            stride,
        };
        let position = self.cells.iter().position(|(known, _)| *known == cell);
        let position = position.unwrap_or_else(|| {
            self.cells.push((cell, usage));
            self.cells.len() - 1
        });
        self.cells[position].1 = self.cells[position].1.max(usage);
        if op == ScratchOp::Get {
            return Some(
                (state.stored(position)).unwrap_or_else(|| self.add(Node::Load(position))),
            );
        }
        let &value = operands
            .last()
            .filter(|&&value| self.type_of(value).within(class.holds))?;
        state.store(position, value);
        Some(self.add(Node::Uniform(int(0))))
    }
}

impl State {
    fn stored(&self, cell: usize) -> Option<Id> {
        (self.stores.iter()).find_map(|&(known, value)| (known == cell).then_some(value))
    }

    fn store(&mut self, cell: usize, value: Id) {
        self.stores.retain(|&(known, _)| known != cell);
        self.stores.push((cell, value));
    }
}

fn continues(statement: &Statement) -> bool {
    match statement {
        Statement::If(_, yes, no) => yes.iter().chain(no).any(continues),
        _ => matches!(statement, Statement::Continue),
    }
}
