//! Which of NumPy's types each number of a recurrence may have.
//!
//! Each local, result and container has one set of [`Origins`], whatever the path. The sets only
//! grow, and the code is walked until none does.

use rustc_hash::FxHashMap;
use subproblem_interpreter::{Dialect, Dtype, Value};
use subproblem_recurrence::{
    BinaryOp, Builtin, Expr, Local, Number, Recurrence, ScratchId, ScratchOp, Statement, Type,
};

use super::origins::{Dtypes, Origin, Origins, ResultTypes};
use super::routines::Routine;
use super::witness::Witness;
use super::{Mark, NumPyTrap, dtypes_within, narrow};
use crate::facts::{Facts, Meeting, Store};
use crate::shape::Shape;
use crate::term::Kind;

/// Where numbers meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Local(usize, Local),
    Result(usize),
    /// One of the words that a function returns together.
    Field(usize, usize),
    Items(usize, ScratchId),
    Keys(usize, ScratchId),
    /// The items of all interned sequences.
    Interned,
}

/// A trap, and the function that it is in.
type Trapped = (usize, NumPyTrap);

#[derive(Clone)]
pub struct Flow<'a> {
    recurrence: &'a Recurrence,
    dialect: Dialect,
    places: FxHashMap<Place, Origins>,
    has_grown: bool,
    trap: Option<Trapped>,
    may_wrap: bool,
    /// Whether an int64 is multiplied, shifted or raised to a power.
    pub has_products: bool,
    /// The types of fewer than 64 bits, other than `bool`, that any number may have.
    pub narrow: Dtypes,
}

impl<'a> Flow<'a> {
    pub fn of(recurrence: &'a Recurrence, facts: &Facts) -> Result<Self, Trapped> {
        let mut flow = Self {
            recurrence,
            dialect: facts.dialect(),
            places: FxHashMap::default(),
            has_grown: true,
            trap: None,
            may_wrap: false,
            has_products: false,
            narrow: Dtypes::default(),
        };
        flow.receive_outside_calls(facts);
        while std::mem::take(&mut flow.has_grown) {
            for (index, function) in recurrence.functions.iter().enumerate() {
                flow.block(index, &function.body, None);
            }
        }
        flow.trap.map_or(Ok(flow), Err)
    }

    /// A parameter may be any plain number, or have a type that its cache has been passed.
    fn receive_outside_calls(&mut self, facts: &Facts) {
        for (function, owner) in facts.functions.iter().enumerate() {
            let (samples, mut local) = (owner.numbers_passed(), 0);
            for (slot, shape) in facts.parameters(function).iter().enumerate() {
                let samples = samples.iter().filter(|sample| sample.0 == slot);
                let dtypes: Dtypes = samples.map(|sample| dtypes_within(&sample.1)).sum();
                let origins = |of| Origins::of_dtypes(dtypes | Dtypes::PLAIN, of);
                for of in shape.words() {
                    self.add(Place::Local(function, Local(local)), &origins(of));
                    local += 1;
                }
                if shape.any(&|part| matches!(part, Shape::Handle(..))) {
                    self.add(Place::Interned, &origins(Type::ANY));
                }
            }
        }
        // Lowering interns the constant sequences, and pads items that have no words.
        self.add(Place::Interned, &Origins::plain(Type::ANY));
    }

    /// Tells each callee's cache which of NumPy's types it is passed, since code for that callee alone
    /// would find those entries with Python's numbers.
    pub fn note_own_calls(&self, facts: &Facts) {
        for (function, owner) in facts.functions.iter().enumerate().skip(1) {
            let shapes = facts.parameters(function).into_iter().enumerate();
            let slots = shapes.flat_map(|(slot, shape)| vec![slot; shape.words().len()]);
            for (local, slot) in slots.enumerate() {
                let origins = self.get(Place::Local(function, Local(local)));
                for dtype in origins.iter().filter_map(Origin::dtype) {
                    let zero = match dtype {
                        Dtype::Bool => Value::Bool(false),
                        _ if dtype.is_float() => Value::Float(0.0),
                        _ => Value::Int(0),
                    };
                    let mut samples = vec![Value::None; slot];
                    samples.push(Value::numpy_number(dtype, zero));
                    owner.note_passed(&samples);
                }
            }
        }
    }

    pub fn result_types(&self, facts: &Facts, store: &Store) -> Result<ResultTypes, Trapped> {
        let shape = facts.shape(Meeting::Result { function: 0 });
        let words: Vec<Origins> = match shape.words().len() {
            1 => vec![self.get(Place::Result(0))],
            count => (0..count).map(|at| self.get(Place::Field(0, at))).collect(),
        };
        let hides_types = |part: &Shape| match part {
            Shape::Fields(Kind::Array, _) | Shape::Handle(Kind::Array, _) => true,
            Shape::Handle(_, item) => {
                item.any(&|part| matches!(part, Shape::Number(_)))
                    && self.get(Place::Interned).has_numpy()
            }
            Shape::View(_, column) => store.data.dtypes(*column).has_numpy(),
            _ => false,
        };
        let witness = match (&shape, &words[..]) {
            (Shape::Number(_), [result]) if result.sole().is_none() => {
                let functions = &self.recurrence.functions;
                let parameters = functions.iter().enumerate().map(|(index, function)| {
                    let locals = (0..function.parameters).map(Local);
                    locals
                        .map(|local| self.get(Place::Local(index, local)))
                        .collect()
                });
                Witness::new(
                    functions,
                    &store.arrays,
                    parameters.collect(),
                    result.clone(),
                    self.dialect,
                )
            }
            _ => None,
        };
        if shape.any(&hides_types) || witness.is_none() && words.iter().any(Origins::is_ambiguous) {
            return Err((0, NumPyTrap::UnknownResult));
        }
        let may_wrap = self.may_wrap;
        Ok(ResultTypes {
            words,
            witness,
            may_wrap,
            kept: facts.dialect().numpy_types,
        })
    }

    fn get(&self, place: Place) -> Origins {
        self.places.get(&place).cloned().unwrap_or_default()
    }

    fn add(&mut self, place: Place, origins: &Origins) {
        self.has_grown |= self.places.entry(place).or_default().add(origins);
    }

    fn block(&mut self, function: usize, block: &[Statement], chosen: Option<Local>) {
        for statement in block {
            let (place, value) = match statement {
                Statement::Assign(local, value) => (Place::Local(function, *local), value),
                Statement::Yield(value) if let Some(local) = chosen => {
                    (Place::Local(function, local), value)
                }
                Statement::Return(value) => (Place::Result(function), value),
                _ => {
                    self.control(function, statement, chosen);
                    continue;
                }
            };
            let origins = self.origins(function, value);
            self.add(place, &origins);
        }
    }

    fn control(&mut self, function: usize, statement: &Statement, chosen: Option<Local>) {
        match statement {
            Statement::If(condition, yes, no) => {
                self.origins(function, condition);
                if self.answer(function, condition) != Some(false) {
                    self.block(function, yes, chosen);
                }
                self.block(function, no, chosen);
            }
            Statement::For {
                counter,
                start,
                stop,
                body,
                ..
            } => {
                self.origins(function, start);
                self.origins(function, stop);
                let counter = Place::Local(function, *counter);
                self.add(counter, &Origins::plain(Type::INT));
                self.block(function, body, chosen);
            }
            Statement::Loop(body) => self.block(function, body, chosen),
            Statement::Choose {
                target,
                body,
                empty,
                ..
            } => {
                self.block(function, body, Some(*target));
                let candidates = self.get(Place::Local(function, *target));
                self.require_comparable(function, &candidates);
                self.block(function, empty, chosen);
            }
            _ => {}
        }
    }

    /// The answer to a mark that is a question, if the types so far settle it.
    pub fn answer(&mut self, function: usize, question: &Expr) -> Option<bool> {
        match Mark::of(question)? {
            (Mark::IsInt, operand) => {
                (!self.origins(function, operand).has_nonzero_int()).then_some(false)
            }
            (Mark::IsPlainFloat, operand) => {
                let floats = self.origins(function, operand).narrowed(Type::FLOAT);
                Some(floats.has_plain())
            }
            _ => None,
        }
    }

    /// What an expression may give. On the way, its calls and stores add to the places.
    pub fn origins(&mut self, function: usize, expr: &Expr) -> Origins {
        let origins = self.evaluate(function, expr);
        let dtypes = origins.iter().filter_map(Origin::dtype);
        let narrow =
            dtypes.filter(|dtype| ![Dtype::Bool, Dtype::Int64, Dtype::Float64].contains(dtype));
        self.narrow = self.narrow | narrow.map(Dtypes::only).sum();
        origins
    }

    fn evaluate(&mut self, function: usize, expr: &Expr) -> Origins {
        if let Some((mark, operand)) = Mark::of(expr) {
            return self.marked(function, mark, operand);
        }
        let of = (self.recurrence).type_of(&self.recurrence.functions[function], expr);
        let mut origins = |expr| self.origins(function, expr);
        match expr {
            Expr::Constant(number) => Origin::constant(*number).into(),
            Expr::Local(local) => self.get(Place::Local(function, *local)),
            Expr::Binary(BinaryOp::Min | BinaryOp::Max, left, right) => {
                let candidates = origins(left).with(&origins(right));
                self.require_comparable(function, &candidates);
                candidates
            }
            Expr::And(left, right) | Expr::Or(left, right) => origins(left).with(&origins(right)),
            Expr::Select(condition, yes, no) => {
                origins(condition);
                origins(yes).with(&origins(no))
            }
            Expr::Unary(op, operand) => {
                let operands = origins(operand);
                self.gather(function, operands.unary(*op))
            }
            Expr::Binary(op, left, right) => {
                let (left, right) = (origins(left), origins(right));
                let results = self.gather(function, left.binary(*op, &right));
                let is_mixed = narrow::is_rounded(*op, [&left, &right], &results).is_none();
                self.trap_if(is_mixed, function, NumPyTrap::MixedPrecision);
                let grows = [BinaryOp::Multiply, BinaryOp::ShiftLeft, BinaryOp::Power];
                self.has_products |= results.has(Dtype::Int64) && grows.contains(op);
                results
            }
            Expr::Compare(_, left, right) => {
                self.compared(function, [left, right]);
                Origins::plain(of)
            }
            Expr::Position(left, right) => {
                origins(left);
                origins(right);
                Origins::plain(of)
            }
            Expr::Load(_, offset) => {
                origins(offset);
                Origins::plain(of)
            }
            Expr::Call(callee, arguments) => {
                for (local, argument) in arguments.iter().enumerate() {
                    let argument = self.origins(function, argument);
                    self.add(Place::Local(callee.0, Local(local)), &argument);
                }
                self.get(Place::Result(callee.0))
            }
            Expr::Builtin(builtin, operands) => self.builtin(function, *builtin, operands),
        }
    }

    fn gather(&mut self, function: usize, results: Result<Origins, NumPyTrap>) -> Origins {
        let results = results.unwrap_or_else(|trap| {
            self.trap_if(true, function, trap);
            Origins::default()
        });
        let is_int = |origin: Origin| origin.dtype().and_then(Dtype::int_format).is_some();
        self.may_wrap |= results.iter().any(is_int);
        results
    }

    /// What the two sides of a comparison may be.
    fn compared(&mut self, function: usize, sides: [&Expr; 2]) -> [Origins; 2] {
        let sides = sides.map(|side| self.origins(function, side));
        let varies = narrow::rounded_sides(sides.each_ref()).is_none();
        self.trap_if(varies, function, NumPyTrap::MixedPrecision);
        sides
    }

    fn require_comparable(&mut self, function: usize, candidates: &Origins) {
        self.trap_if(
            !narrow::are_comparable(candidates),
            function,
            NumPyTrap::MixedPrecision,
        );
    }

    fn trap_if(&mut self, is_trapped: bool, function: usize, trap: NumPyTrap) {
        self.trap = self.trap.or(is_trapped.then_some((function, trap)));
    }

    fn marked(&mut self, function: usize, mark: Mark, operand: &Expr) -> Origins {
        let of = (self.recurrence).type_of(&self.recurrence.functions[function], operand);
        if let (Mark::Comparison, Expr::Compare(_, left, right)) = (mark, operand) {
            return Origins::of_comparison(self.compared(function, [left, right]).each_ref());
        }
        if mark == Mark::Routine {
            let dtype = (self.routine(function, operand)).map(|routine| routine.dtype);
            return Origins::of_dtypes(dtype.map(Dtypes::only).unwrap_or_default(), of);
        }
        let origins = self.origins(function, operand);
        match mark {
            Mark::Signed => {
                for dtype in origins.iter().filter_map(Origin::dtype) {
                    let is_unsigned = matches!(dtype.int_format(), Some((_, false)));
                    self.trap_if(is_unsigned, function, NumPyTrap::Narrow(dtype));
                }
                return origins;
            }
            Mark::Data(dtypes) => return Origins::of_dtypes(dtypes, of),
            Mark::Strong => return origins.strong(),
            Mark::Wide => {
                let origins = origins.strong();
                for dtype in origins.iter().filter_map(Origin::dtype) {
                    let is_narrow = ![Dtype::Int64, Dtype::Float64].contains(&dtype);
                    self.trap_if(is_narrow, function, NumPyTrap::Narrow(dtype));
                }
                return origins;
            }
            Mark::Index => self.trap_if(origins.has(Dtype::Bool), function, NumPyTrap::Booleans),
            Mark::OnlyPlain => self.trap_if(origins.has_numpy(), function, NumPyTrap::NotPlain),
            Mark::IsPlainFloat => {
                let floats = origins.clone().narrowed(Type::FLOAT);
                let is_mixed = floats.has_plain() && floats.has_numpy();
                self.trap_if(is_mixed, function, NumPyTrap::MixedSum);
            }
            Mark::Plain | Mark::Comparison | Mark::IsInt | Mark::Routine => {}
        }
        match mark {
            Mark::IsInt | Mark::IsPlainFloat => Origins::plain(Type::BOOL),
            _ if origins.has_numpy() => Origins::plain(of),
            _ => origins,
        }
    }

    /// What computes a marked call, once something is known of each operand.
    pub fn routine(&mut self, function: usize, call: &Expr) -> Option<Routine> {
        let Expr::Builtin(Builtin::Elementary(callee), operands) = call else {
            return None;
        };
        let each = operands.iter().map(|it| self.origins(function, it));
        let operands: Vec<Origins> = each.collect();
        let routine = Routine::of(*callee, &operands, self.dialect);
        let routine = routine.inspect_err(|&trap| self.trap_if(true, function, trap));
        (routine.ok()).filter(|_| operands.iter().all(|it| it.iter().next().is_some()))
    }

    fn builtin(&mut self, function: usize, builtin: Builtin, operands: &[Expr]) -> Origins {
        let each = operands
            .iter()
            .map(|operand| self.origins(function, operand));
        let origins: Vec<Origins> = each.collect();
        let [first, last] = [origins.first(), origins.last()].map(|at| at.cloned());
        let [first, last] = [first, last].map(Option::unwrap_or_default);
        match builtin {
            Builtin::Narrow(of) => return first.narrowed(of),
            Builtin::Is(_) | Builtin::PowerModulo => {
                let has_numpy = origins.iter().any(Origins::has_numpy);
                self.trap_if(has_numpy, function, NumPyTrap::NotPlain);
            }
            Builtin::Pack => {
                for (at, field) in origins.iter().enumerate() {
                    self.add(Place::Field(function, at), field);
                }
                return Origin::Packed(function).into();
            }
            Builtin::Intern => origins.iter().for_each(|at| self.add(Place::Interned, at)),
            Builtin::Item => {
                let place = |handle| match (handle, &operands[1]) {
                    (Origin::Packed(owner), &Expr::Constant(Number::Int(at))) => {
                        Place::Field(owner, at as usize)
                    }
                    _ => Place::Interned,
                };
                let items = first.iter().map(|handle| self.get(place(handle)));
                return items.fold(Origins::default(), |all, item| all.with(&item));
            }
            Builtin::Scratch(id, op) => {
                let (items, keys) = (Place::Items(function, id), Place::Keys(function, id));
                match op {
                    ScratchOp::Get | ScratchOp::Remove => return self.get(items),
                    ScratchOp::Key => return self.get(keys),
                    ScratchOp::Set | ScratchOp::Push => self.add(items, &last),
                    ScratchOp::Entry => {
                        self.add(keys, &first);
                        self.add(items, &last);
                    }
                    ScratchOp::Intern => self.add(Place::Interned, &self.get(items)),
                    _ => {}
                }
            }
            _ => {}
        }
        Origins::plain(builtin.result())
    }
}
