//! What generated code works on, and the helpers that it calls.
//!
//! A helper never unwinds. It fails by returning zero, and each generated frame then abandons its
//! state and returns zero too.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::NonNull;

use subproblem_limits::{Charge, Halt, Limits};
use subproblem_recurrence::{
    Array, BinaryOp, Builtin, Elementary, FunctionId, Heap, Number, Recurrence, ScratchOp,
    SequenceTable, Sequences, Type, UnaryOp,
};

use super::cells::Cells;
use super::region::MAX_KEYS;
use super::scratch::Scratch;
use super::strips::StripCode;
use super::word::{self, ACTIVE, EMPTY, Tagged};
use super::{BuildError, State, Stop, parameter_types};

/// The most operands that an [`Operation`] may have.
pub const MAX_OPERANDS: usize = subproblem_planner::strips::MOST_OPERANDS;
/// The work between two looks at the limits.
const TANK: u64 = 1 << 12;
/// The stack that takes as long to touch for the first time as a unit of work does.
const FRESH_STACK_BYTES: usize = 32;
/// Sequences that fill one part in this many of the memory limit fault. A character takes two words
/// here, so the interpreter may well have room for them.
const SEQUENCE_SHARE: usize = 4;

/// An operation that generated code leaves to [`apply`].
#[derive(Clone, Copy)]
pub enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Builtin(Builtin),
    /// `(a op b) % m`, through 128 bits.
    Modular(BinaryOp),
}

/// Gives the result of a function on some words, unless the code must fault.
pub type Oracle<'a> = dyn FnMut(FunctionId, &[Number], &Sequences) -> Option<Number> + 'a;

/// The state of a compiled recurrence.
pub struct Machine {
    /// The work left before [`refuel`] is due. Generated code counts it down.
    pub fuel: i64,
    /// The scratch containers in use. Generated code moves it as it enters and leaves functions.
    pub scratch_top: usize,
    /// The arguments of the entry call and the operands of [`apply`], whose result is the first.
    pub operands: [Tagged; MAX_OPERANDS],
    pub operations: Vec<Operation>,
    pub memos: Vec<Cells>,
    pub sequences: Sequences,
    /// Brought up to date whenever `sequences` may have grown.
    pub sequence_table: SequenceTable,
    pub heap: Heap,
    pub strips: Vec<StripCode>,
    /// Answers [`Builtin::Ask`]. It is set only while the run that lent it lasts.
    pub oracle: Option<NonNull<Oracle<'static>>>,
    pub limits: Limits,
    arrays: Vec<Array>,
    parameters: Vec<Vec<Type>>,
    scratch: Vec<Scratch>,
    scratch_bytes: usize,
    /// The work done once the fuel is used up.
    granted: u64,
    /// The work at which this call must stop.
    deadline: u64,
    reported_states: u64,
    stack: Range<usize>,
    deepest: usize,
    stack_charge: Charge,
    stop: Stop,
}

/// Where generated code finds the parts of a machine. None of them moves.
pub struct Addresses {
    pub machine: usize,
    pub probes: Vec<usize>,
    pub arrays: Vec<usize>,
}

impl Machine {
    pub fn new(recurrence: &Recurrence, limits: &Limits) -> Result<Self, BuildError> {
        let parameters: Vec<_> = recurrence.functions.iter().map(parameter_types).collect();
        let memo = |types: &Vec<Type>| match types.iter().map(|&of| word::key_count(of)).sum() {
            keys @ ..=MAX_KEYS => Cells::new(keys).map_err(BuildError::Halt),
            _ => Err(BuildError::TooWide),
        };
        Ok(Self {
            fuel: 0,
            scratch_top: 0,
            operands: [Tagged::default(); MAX_OPERANDS],
            operations: Vec::new(),
            memos: parameters.iter().map(memo).collect::<Result<_, _>>()?,
            sequences: recurrence.sequences.clone(),
            sequence_table: SequenceTable::default(),
            heap: Heap::default(),
            strips: Vec::new(),
            oracle: None,
            limits: limits.clone(),
            arrays: recurrence.arrays.clone(),
            parameters,
            scratch: Vec::new(),
            scratch_bytes: 0,
            granted: 0,
            deadline: 0,
            reported_states: 0,
            stack: 0..0,
            deepest: 0,
            stack_charge: Charge::default(),
            stop: Stop::Fault,
        })
    }

    /// The addresses of the parts of this machine, which lives at `this`.
    pub fn addresses(&mut self, this: *mut Self) -> Addresses {
        let start = |array: &Array| match array {
            _ if let Some(packed) = array.packed() => packed.content().as_ptr() as usize,
            Array::Ints(items) => items.as_ptr() as usize,
            Array::Floats(items) => items.as_ptr() as usize,
        };
        let probe = |memo: &mut Cells| &raw mut memo.probe as usize;
        Addresses {
            machine: this as usize,
            probes: self.memos.iter_mut().map(probe).collect(),
            arrays: self.arrays.iter().map(start).collect(),
        }
    }

    /// Prepares for a call from outside.
    pub fn begin(&mut self, arguments: &[Number], budget: Option<u64>, stack: Range<usize>) {
        for (operand, &argument) in self.operands.iter_mut().zip(arguments) {
            *operand = argument.into();
        }
        (self.granted, self.fuel) = (self.work(), 0);
        self.deadline = self.granted.saturating_add(budget.unwrap_or(u64::MAX));
        self.stack = stack;
        self.sequence_table = self.sequences.table();
    }

    /// Forgets every state.
    pub fn forget(&mut self) -> Result<(), Halt> {
        for memo in self.memos.iter_mut().filter(|memo| memo.len() > 0) {
            *memo = Cells::new(memo.keys())?;
        }
        Ok(())
    }

    pub fn work(&self) -> u64 {
        self.granted.wrapping_add_signed(-self.fuel)
    }

    /// Why the last call failed.
    pub fn take_stop(&mut self) -> Stop {
        std::mem::replace(&mut self.stop, Stop::Fault)
    }

    /// The bytes that may still be allocated.
    fn room(&self) -> Result<usize, Halt> {
        let tables: usize = self.memos.iter().map(Cells::bytes).sum();
        let containers = self.scratch_bytes + self.sequences.bytes() + self.heap.bytes();
        let used = tables + self.deepest + containers;
        self.limits.memory().checked_sub(used).ok_or(Halt::Memory)
    }

    #[cold]
    fn refuel(&mut self) -> Result<(), Stop> {
        self.limits.check()?;
        self.room()?;
        self.stack_charge = Charge::new(self.deepest);
        let states: u64 = self.memos.iter().map(Cells::len).sum();
        self.limits
            .add_states(states.saturating_sub(self.reported_states));
        self.reported_states = states;
        let work = self.work();
        let left = self.deadline.checked_sub(work).ok_or(Stop::Budget)?;
        self.fuel = left.min(TANK) as i64;
        self.granted = work + left.min(TANK);
        Ok(())
    }

    #[inline]
    fn claim(&mut self, function: usize, keys: &[i64]) -> Result<*mut u64, Stop> {
        // The keys are in the caller's frame, so they mark the depth of the stack.
        let frame = keys.as_ptr() as usize;
        if frame < self.stack.start {
            return Err(Stop::Halt(Halt::Memory));
        }
        let fresh = (self.stack.end.saturating_sub(frame)).saturating_sub(self.deepest);
        self.deepest += fresh;
        self.fuel -= 1 + (fresh / FRESH_STACK_BYTES) as i64;
        if self.fuel < 0 {
            self.refuel()?;
        }
        let cell = loop {
            match self.memos[function].cell(keys) {
                Some(cell) => break cell,
                None => {
                    let room = self.room()?;
                    self.memos[function].grow(keys, room)?;
                }
            }
        };
        match *cell {
            EMPTY => {
                *cell = ACTIVE;
                let cell = &raw mut *cell;
                self.memos[function].add(keys);
                Ok(cell)
            }
            ACTIVE => Err(Stop::Cycle(vec![self.state(function, keys)])),
            _ => Ok(cell),
        }
    }

    fn abandon(&mut self, function: usize, keys: &[i64]) {
        self.memos[function].remove(keys);
        let is_open = |states: &[State]| states.len() == 1 || states.first() != states.last();
        if matches!(&self.stop, Stop::Cycle(states) if is_open(states)) {
            let state = self.state(function, keys);
            if let Stop::Cycle(states) = &mut self.stop {
                states.push(state);
                if !is_open(states) {
                    states.reverse();
                }
            }
        }
    }

    fn state(&self, function: usize, keys: &[i64]) -> State {
        State {
            function: FunctionId(function),
            arguments: word::arguments(keys, &self.parameters[function]),
        }
    }

    fn apply(&mut self, operation: Operation, operands: &[Number]) -> Option<Number> {
        match (operation, operands) {
            (Operation::Unary(op), &[operand]) => op.apply(operand),
            (Operation::Binary(op), &[left, right]) => op.apply(left, right),
            (Operation::Modular(op), &[left, right, modulus]) => {
                let [left, right, modulus] = [left, right, modulus].map(|n| i128::from(n.bits()));
                let whole = match op {
                    BinaryOp::Add => left + right,
                    BinaryOp::Subtract => left - right,
                    _ => left * right,
                };
                (modulus > 0).then(|| Number::Int(whole.rem_euclid(modulus) as i64))
            }
            (
                Operation::Builtin(
                    builtin @ (Builtin::New(_)
                    | Builtin::Object(..)
                    | Builtin::Repeat(_)
                    | Builtin::Copy(_)),
                ),
                _,
            ) => self.heap.apply(builtin, operands),
            (Operation::Builtin(builtin), _) => {
                let result = self.builtin(builtin, operands);
                self.sequence_table = self.sequences.table();
                result
            }
            _ => None,
        }
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Number]) -> Option<Number> {
        let index = |number: &Number| usize::try_from(number.bits()).ok();
        let sequences = &mut self.sequences;
        if sequences.bytes() > self.limits.memory() / SEQUENCE_SHARE {
            return None;
        }
        Some(Number::Int(match (builtin, operands) {
            (Builtin::Pack, _) => sequences.pack(operands),
            (Builtin::Intern, _) => sequences.intern(operands),
            (Builtin::Locate, _) => sequences.locate(operands).unwrap_or(-1),
            (Builtin::Slice, [handle, start, length]) => {
                sequences.slice(handle.bits(), index(start)?, index(length)?)?
            }
            (Builtin::Scratch(id, op), _) => return self.apply_to_scratch(id.0, op, operands),
            _ => return builtin.apply(operands),
        }))
    }

    #[inline(always)]
    fn apply_to_scratch(
        &mut self,
        id: usize,
        op: ScratchOp,
        operands: &[Number],
    ) -> Option<Number> {
        if self.scratch.len() < self.scratch_top {
            self.scratch.resize_with(self.scratch_top, Scratch::default);
        }
        let scratch = &mut self.scratch[self.scratch_top.checked_sub(id + 1)?];
        let before = scratch.bytes();
        let result = scratch.apply(op, operands, &mut self.sequences);
        self.scratch_bytes = self.scratch_bytes + scratch.bytes() - before;
        result
    }

    /// The keys of a state of `function`.
    ///
    /// # Safety
    /// `start` must point to as many keys as the function has, which stay unchanged.
    unsafe fn keys<'a>(&self, function: usize, start: *const i64) -> &'a [i64] {
        // SAFETY: the caller promises it.
        unsafe { std::slice::from_raw_parts(start, self.memos[function].keys()) }
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// Gives the cell of a state, which is solved or has just become active, or null on failure.
///
/// # Safety
/// As for [`Machine::keys`], and the keys must be on the machine's stack.
pub unsafe extern "C" fn claim(
    machine: &mut Machine,
    function: usize,
    keys: *const i64,
) -> *mut u64 {
    // SAFETY: the caller promises it.
    let keys = unsafe { machine.keys(function, keys) };
    machine.claim(function, keys).unwrap_or_else(|stop| {
        machine.stop = stop;
        std::ptr::null_mut()
    })
}

/// Stores the result of an active state whose cell has moved, or abandons it if there is none.
///
/// # Safety
/// As for [`Machine::keys`].
pub unsafe extern "C" fn settle(
    machine: &mut Machine,
    function: usize,
    keys: *const i64,
    result: u64,
) -> u64 {
    // SAFETY: the caller promises it.
    let keys = unsafe { machine.keys(function, keys) };
    if result == EMPTY {
        machine.abandon(function, keys);
    } else if let Some(cell) = machine.memos[function].cell(keys) {
        *cell = result;
    }
    result
}

/// Looks at the limits and grants more work. Gives zero if the call must stop.
pub extern "C" fn refuel(machine: &mut Machine) -> u64 {
    let granted = machine.refuel().map_err(|stop| machine.stop = stop);
    granted.is_ok().into()
}

/// The position of a key in an object, or -1.
pub extern "C" fn find(machine: &mut Machine, handle: usize, key: i64) -> i64 {
    (machine.heap.find(handle, key)).map_or(-1, |position| position as i64)
}

/// Makes the first operand the key at a position in an object. Gives zero if there is none.
pub extern "C" fn key(machine: &mut Machine, handle: usize, position: usize) -> u64 {
    let key = machine.heap.key(handle, position);
    let stored = key.map(|key| machine.operands[0] = Number::Int(key).into());
    stored.is_some().into()
}

/// The position of a key in an object, which is added if it is new.
pub extern "C" fn enter(machine: &mut Machine, handle: usize, key: i64) -> i64 {
    (machine.heap.enter(handle, key)).map_or(-1, |position| position as i64)
}

/// Makes room in an object for one more item. Gives zero if there is none.
pub extern "C" fn grow(machine: &mut Machine, handle: usize) -> u64 {
    machine.heap.reserve(handle, 1).is_some().into()
}

/// Gives a strip its turn, on the operands. Gives zero if it faults.
pub extern "C" fn strip(machine: &mut Machine, strip: usize, _count: usize) -> u64 {
    let rounds = machine.strips[strip].run(&mut machine.heap, &mut machine.operands);
    machine.fuel -= rounds.unwrap_or(0);
    rounds.is_some().into()
}

/// Frees the heap's garbage.
///
/// # Safety
/// `roots` must point to `count` words.
pub unsafe extern "C" fn collect(machine: &mut Machine, roots: *const i64, count: usize) -> u64 {
    // SAFETY: the caller promises it.
    (machine.heap).collect(unsafe { std::slice::from_raw_parts(roots, count) });
    0
}

/// The bits of a function of three floats, which come as their bits.
pub extern "C" fn elementary(_machine: usize, function: Elementary, x: u64, y: u64, z: u64) -> u64 {
    function.at([x, y, z].map(f64::from_bits)).to_bits()
}

/// Starts to bring an address into the cache. Cranelift has no instruction for it.
pub extern "C" fn prefetch(_machine: usize, address: *const i8) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, which reads nothing and can't trap on any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly));
    }
    address.addr() as u64
}

/// A helper that does what [`apply`] would for one operation on a scratch container, in a few
/// instructions. It takes the container's id and one tagged number, and adds no sequence.
pub fn scratch_helper(op: ScratchOp) -> Option<*const ()> {
    macro_rules! helpers {
        ($($op:ident)*) => {
            match op {
                $(ScratchOp::$op => {
                    extern "C" fn helper(machine: &mut Machine, id: usize, bits: i64, tag: i64) -> u64 {
                        let operands = [Tagged { bits, tag }.into()];
                        let result = machine.apply_to_scratch(id, ScratchOp::$op, &operands);
                        let stored = result.map(|result| machine.operands[0] = result.into());
                        stored.is_some().into()
                    }
                    Some(helper as *const ())
                })*
                _ => None,
            }
        };
    }
    helpers!(Clear Length Get Push Find Key)
}

/// Applies an operation to the first `count` operands. Gives zero if it faults.
pub extern "C" fn apply(machine: &mut Machine, operation: usize, count: usize) -> u64 {
    let mut numbers = [const { MaybeUninit::uninit() }; MAX_OPERANDS];
    for (number, &operand) in numbers.iter_mut().zip(&machine.operands[..count]) {
        number.write(Number::from(operand));
    }
    // SAFETY: the loop has written these.
    let operands = unsafe { numbers[..count].assume_init_ref() };
    let result = match (machine.operations[operation], machine.oracle) {
        (Operation::Builtin(Builtin::Ask(function, _)), Some(mut oracle)) => {
            // SAFETY: the oracle is borrowed exclusively for as long as the field is set.
            (unsafe { oracle.as_mut() })(function, operands, &machine.sequences)
        }
        (operation, _) => machine.apply(operation, operands),
    };
    let stored = result.map(|result| machine.operands[0] = result.into());
    stored.is_some().into()
}
