//! Builds a kernel, folding constants, sharing equal instructions and hoisting them out of loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Address, Argument, Block, BlockId, End, Kernel, Lane, Op, ScalarOp, Status, Test, Value,
    VectorOp,
};

/// A stretch of code whose instructions dominate everything built until it is left.
#[derive(Default)]
struct Scope {
    shared: FxHashMap<Op, Value>,
    /// For a loop, the block that runs just before it.
    preheader: Option<BlockId>,
    /// Whether instructions are kept from leaving it, because it is one of many alternatives.
    is_barrier: bool,
}

/// A counted loop whose body is being built.
pub struct Counted {
    header: BlockId,
    /// A jump to it, with the carried values, ends the loop.
    pub exit: BlockId,
    index: Value,
    end: Value,
    initial: Vec<Value>,
}

pub struct Builder {
    blocks: Vec<Block>,
    /// The blocks in the order in which they were begun.
    order: Vec<BlockId>,
    current: BlockId,
    scopes: Vec<Scope>,
    /// For each value, the scope that it was made in.
    levels: Vec<usize>,
    is_vector: Vec<bool>,
    constants: FxHashMap<Value, i64>,
    /// The vectors that are all zeros.
    zeros: FxHashSet<Value>,
    /// What each negated vector was before, and its lanes.
    negations: FxHashMap<Value, (Lane, Value)>,
    pub vector_bytes: usize,
}

impl Builder {
    pub fn new(vector_bytes: usize) -> Self {
        let mut builder = Self {
            blocks: Vec::new(),
            order: vec![0],
            current: 0,
            scopes: vec![Scope::default()],
            levels: Vec::new(),
            is_vector: Vec::new(),
            constants: FxHashMap::default(),
            zeros: FxHashSet::default(),
            negations: FxHashMap::default(),
            vector_bytes,
        };
        builder.block();
        builder.emit(Op::Arguments);
        builder
    }

    pub fn size(&self) -> usize {
        self.levels.len()
    }

    fn value(&mut self, level: usize, is_vector: bool) -> Value {
        self.levels.push(level);
        self.is_vector.push(is_vector);
        Value(self.levels.len() as u32 - 1)
    }

    pub fn level(&self, value: Value) -> usize {
        self.levels[value.0 as usize]
    }

    pub fn constant(&self, value: Value) -> Option<i64> {
        self.constants.get(&value).copied()
    }

    pub fn emit(&mut self, op: Op) -> Value {
        let op = match op {
            Op::Vector(VectorOp::Max, lane @ (Lane::I8 | Lane::I16 | Lane::I32), vector, other)
                if self.negations.get(&other) == Some(&(lane, vector)) =>
            {
                Op::Absolute(lane, vector)
            }
            _ => op,
        };
        let (mut level, mut block) = (self.scopes.len() - 1, self.current);
        if op.is_pure() {
            if let Some(&value) = self
                .scopes
                .iter()
                .rev()
                .find_map(|scope| scope.shared.get(&op))
            {
                return value;
            }
            let needed = op
                .operands()
                .iter()
                .map(|&operand| self.level(operand))
                .max()
                .unwrap_or(0);
            for (at, scope) in self.scopes.iter().enumerate().skip(needed + 1).rev() {
                match scope.preheader {
                    _ if scope.is_barrier => break,
                    Some(preheader) => (level, block) = (at - 1, preheader),
                    None => {}
                }
            }
        }
        let value = self.value(level, op.gives_vector());
        match op {
            Op::Int(constant) => {
                self.constants.insert(value, constant);
            }
            Op::Constant(bytes) if bytes.iter().all(|&byte| byte == 0) => {
                self.zeros.insert(value);
            }
            Op::Vector(VectorOp::Subtract, lane, zero, vector) if self.zeros.contains(&zero) => {
                self.negations.insert(value, (lane, vector));
            }
            _ => {}
        }
        if op.is_pure() {
            self.scopes[level].shared.insert(op.clone(), value);
        }
        self.blocks[block].instructions.push((value, op));
        value
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.emit(Op::Int(value))
    }

    pub fn scalar(&mut self, op: ScalarOp, a: Value, b: Value) -> Value {
        use ScalarOp::*;
        match (op, self.constant(a), self.constant(b)) {
            (_, Some(x), Some(y)) if op.apply(x, y).is_some() => {
                self.int(op.apply(x, y).unwrap_or(0))
            }
            (Add | Multiply | And | Or | Xor, Some(_), None) => self.scalar(op, b, a),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0))
            | (Multiply, _, Some(1)) => a,
            (Multiply, _, Some(factor)) if factor.count_ones() == 1 => {
                self.immediate(ShiftLeft, a, factor.trailing_zeros().into())
            }
            _ => self.emit(Op::Scalar(op, a, b)),
        }
    }

    pub fn immediate(&mut self, op: ScalarOp, a: Value, b: i64) -> Value {
        let b = self.int(b);
        self.scalar(op, a, b)
    }

    /// The outcome of a test on constants.
    pub fn outcome(&self, test: Test) -> Option<bool> {
        let both = |a, b| self.constant(a).zip(self.constant(b));
        match test {
            Test::Less(a, b) => both(a, b).map(|(a, b)| a < b),
            Test::Below(a, b) => both(a, b).map(|(a, b)| (a as u64) < b as u64),
            Test::Equal(a, b) => both(a, b).map(|(a, b)| a == b),
            Test::Any(_) => None,
        }
    }

    pub fn select(&mut self, test: Test, yes: Value, no: Value) -> Value {
        match self.outcome(test) {
            Some(outcome) => [no, yes][usize::from(outcome)],
            None => self.emit(Op::Select(test, yes, no)),
        }
    }

    pub fn min(&mut self, a: Value, b: Value) -> Value {
        self.select(Test::Less(b, a), b, a)
    }

    pub fn max(&mut self, a: Value, b: Value) -> Value {
        self.select(Test::Less(a, b), b, a)
    }

    /// The address of a slot of the arguments.
    pub fn slot(&self, argument: Argument, offset: usize, lane: Lane) -> Address {
        Address {
            base: Value::ARGUMENTS,
            index: None,
            displacement: (Argument::SLOT_BYTES * argument as usize + offset) as i32,
            lane,
        }
    }

    /// The value of a slot, read once on entry.
    pub fn argument(&mut self, argument: Argument, position: usize) -> Value {
        self.on_entry(Op::Load(self.slot(
            argument,
            Argument::SLOT_BYTES * position,
            Lane::I64,
        )))
    }

    /// The result of a load that is made once on entry, from an address that is known by then.
    pub fn on_entry(&mut self, op: Op) -> Value {
        if let Some(&value) = self.scopes[0].shared.get(&op) {
            return value;
        }
        let value = self.value(0, op.gives_vector());
        self.scopes[0].shared.insert(op.clone(), value);
        self.blocks[0].instructions.push((value, op));
        value
    }

    pub fn block(&mut self) -> BlockId {
        self.blocks.push(Block {
            parameters: Vec::new(),
            instructions: Vec::new(),
            end: End::Return(Status::Fault),
            cold: false,
        });
        self.blocks.len() - 1
    }

    /// A block that ends the kernel.
    pub fn exit(&mut self, status: Status) -> BlockId {
        let block = self.block();
        self.blocks[block].end = End::Return(status);
        self.blocks[block].cold = status != Status::Done;
        block
    }

    /// A rarely used block that jumps on with values that are known by now.
    pub fn detour(&mut self, target: BlockId, arguments: &[Value]) -> BlockId {
        let block = self.block();
        self.blocks[block].end = End::Jump(target, arguments.to_vec());
        self.blocks[block].cold = true;
        block
    }

    pub fn current(&self) -> BlockId {
        self.current
    }

    /// Carries on in a block, and gives it parameters of the same kinds as `like`.
    pub fn begin(&mut self, block: BlockId, like: &[Value]) -> Vec<Value> {
        let level = self.scopes.len() - 1;
        let parameters: Vec<Value> = like
            .iter()
            .map(|value| self.value(level, self.is_vector[value.0 as usize]))
            .collect();
        self.blocks[block].parameters.clone_from(&parameters);
        self.order.push(block);
        self.current = block;
        parameters
    }

    /// Goes back to a block that has not been ended.
    pub fn resume(&mut self, block: BlockId) {
        self.current = block;
    }

    pub fn jump(&mut self, target: BlockId, arguments: &[Value]) {
        self.blocks[self.current].end = End::Jump(target, arguments.to_vec());
    }

    /// Ends this block, and gives the blocks for a false and a true outcome.
    pub fn fork(&mut self, test: Test) -> [BlockId; 2] {
        let targets = [self.block(), self.block()];
        self.blocks[self.current].end = match self.outcome(test) {
            Some(outcome) => End::Jump(targets[usize::from(outcome)], Vec::new()),
            None => End::Branch(test, targets[1], targets[0]),
        };
        targets
    }

    /// Jumps away if the test has this outcome, and carries on if not.
    pub fn jump_if(
        &mut self,
        test: Test,
        outcome: bool,
        target: BlockId,
        arguments: &[Value],
    ) -> BlockId {
        let targets = self.fork(test);
        let edge = targets[usize::from(outcome)];
        self.begin(edge, &[]);
        self.jump(target, arguments);
        self.begin(targets[usize::from(!outcome)], &[]);
        edge
    }

    /// As [`Self::jump_if`], for a jump that is rarely taken.
    pub fn leave_if(&mut self, test: Test, outcome: bool, target: BlockId, arguments: &[Value]) {
        let edge = self.jump_if(test, outcome, target, arguments);
        self.blocks[edge].cold = true;
    }

    pub fn enter(&mut self) {
        self.scopes.push(Scope::default());
    }

    pub fn enter_barrier(&mut self) {
        self.scopes.push(Scope {
            is_barrier: true,
            ..Scope::default()
        });
    }

    /// Opens the scope of a loop, and gives its header and the header's parameters.
    pub fn enter_loop(&mut self, initial: &[Value]) -> (BlockId, Vec<Value>) {
        let header = self.block();
        self.jump(header, initial);
        self.scopes.push(Scope {
            preheader: Some(self.current),
            ..Scope::default()
        });
        (header, self.begin(header, initial))
    }

    pub fn leave(&mut self) {
        self.scopes.pop();
    }

    /// Opens a loop from `start` up to `end`, and gives a round's index and carried values.
    pub fn begin_counted(
        &mut self,
        (start, end): (Value, Value),
        carried: &[Value],
    ) -> (Counted, Value, Vec<Value>) {
        let exit = self.block();
        self.enter();
        self.jump_if(Test::Less(start, end), false, exit, carried);
        let (header, mut current) = self.enter_loop(&[&[start], carried].concat());
        let index = current.remove(0);
        let counted = Counted {
            header,
            exit,
            index,
            end,
            initial: carried.to_vec(),
        };
        (counted, index, current)
    }

    /// Closes a loop, and gives the last carried values. `next` is `None` if no round finishes.
    pub fn end_counted(
        &mut self,
        counted: Counted,
        step: i64,
        next: Option<Vec<Value>>,
    ) -> Vec<Value> {
        if let Some(next) = next {
            let index = self.immediate(ScalarOp::Add, counted.index, step);
            let arguments = [&[index], &next[..]].concat();
            self.jump_if(
                Test::Less(index, counted.end),
                true,
                counted.header,
                &arguments,
            );
            self.jump(counted.exit, &next);
        }
        self.leave();
        self.leave();
        self.begin(counted.exit, &counted.initial)
    }

    /// Drops the blocks that can't be reached and the values that aren't needed.
    pub fn finish(mut self) -> Kernel {
        let mut reached = vec![false; self.blocks.len()];
        let mut stack = vec![0];
        while let Some(block) = stack.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                stack.extend(self.blocks[block].end.successors());
            }
        }
        // Exits and detours are never begun, so they come last.
        let order = self.order.iter().copied().chain(0..self.blocks.len());
        let order: Vec<BlockId> = order
            .filter(|&block| std::mem::take(&mut reached[block]))
            .collect();
        let needed = self.needed(&order);
        let mut position = vec![0; self.blocks.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(at, &block)| position[block] = at);
        let mut blocks = Vec::new();
        for &id in &order {
            let mut block = self.blocks[id].clone();
            block.parameters.retain(|value| needed[value.0 as usize]);
            block
                .instructions
                .retain(|(value, _)| needed[value.0 as usize]);
            match &mut block.end {
                End::Jump(target, arguments) => {
                    let mut parameters = self.blocks[*target].parameters.iter();
                    arguments.retain(|_| {
                        parameters
                            .next()
                            .is_some_and(|value| needed[value.0 as usize])
                    });
                    *target = position[*target];
                }
                End::Branch(_, yes, no) => (*yes, *no) = (position[*yes], position[*no]),
                End::Return(_) => {}
            }
            blocks.push(block);
        }
        Kernel {
            blocks,
            is_vector: std::mem::take(&mut self.is_vector),
            vector_bytes: self.vector_bytes,
        }
    }

    fn needed(&self, order: &[BlockId]) -> Vec<bool> {
        let mut inputs: Vec<Vec<Value>> = vec![Vec::new(); self.levels.len()];
        let mut stack = vec![Value::ARGUMENTS];
        for block in order.iter().map(|&block| &self.blocks[block]) {
            for (value, op) in &block.instructions {
                inputs[value.0 as usize].extend(op.operands());
                stack.extend(op.is_store().then_some(*value));
            }
            match &block.end {
                End::Jump(target, arguments) => {
                    let parameters = &self.blocks[*target].parameters;
                    parameters
                        .iter()
                        .zip(arguments)
                        .for_each(|(parameter, &argument)| {
                            inputs[parameter.0 as usize].push(argument)
                        });
                }
                End::Branch(test, ..) => stack.extend(test.operands()),
                End::Return(_) => {}
            }
        }
        let mut needed = vec![false; self.levels.len()];
        while let Some(value) = stack.pop() {
            if !std::mem::replace(&mut needed[value.0 as usize], true) {
                stack.append(&mut inputs[value.0 as usize]);
            }
        }
        needed
    }
}
