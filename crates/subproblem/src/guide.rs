//! Compiled code that gives an account of each state, for tables and long solutions.

use std::cell::RefCell;
use std::rc::Rc;

use subproblem_explain::guide::{Account, Guide, Root, Signature};
use subproblem_interpreter::{self as vm, Function, Value};
use subproblem_limits::Limits;
use subproblem_lowering::{Decoder, Ending, Interface, lower_with_loop_variables};
use subproblem_native::{Memo, Stop};
use subproblem_recurrence::provenance::{self, CALLEE, FROM_CALL, Layout, ROUNDS, UNSURE};
use subproblem_recurrence::{FunctionId, Number, Sequences};

use crate::compiler::{Native, Roster};

/// The rounds in which a winner is sought first, the factor by which those grow, and the most.
const FIRST_ROUNDS: i64 = 64;
const GROWTH: i64 = 4;
const MOST_ROUNDS: i64 = 1 << 40;

pub(crate) struct NativeGuide {
    roster: Roster,
    limits: Limits,
    probe: Option<Probe>,
}

/// One state's body, beside the code that has the values of its callees.
struct Probe {
    native: Rc<RefCell<Native>>,
    memo: Memo,
    interface: Interface,
    reader: Reader,
    /// Whether its loops ask how many rounds they may have.
    is_cut: bool,
}

/// Turns the reports of one function into accounts.
struct Reader {
    layout: Layout,
    parameters: Vec<Decoder>,
    result: Decoder,
    variables: Vec<Decoder>,
    account: Account,
}

impl Reader {
    fn new(interface: &Interface, function: usize, layout: Layout) -> Self {
        let (parameters, result) = interface.decoders(function);
        let all: Vec<_> = interface.loop_variables().collect();
        let variables = || layout.variables.iter().map(|(index, _)| &all[*index]);
        let slots = vec![Value::None; parameters.len()];
        let account = Account {
            function: Rc::clone(&interface.functions()[function]),
            calls: vec![slots.clone(); layout.calls.len()],
            slots,
            value: Value::None,
            signature: None,
            variables: (variables().map(|&(name, ..)| (name.clone(), Value::None))).collect(),
        };
        Self {
            variables: variables().map(|(_, decoder, _)| decoder.clone()).collect(),
            layout,
            parameters,
            result,
            account,
        }
    }

    fn read(&mut self, interface: &Interface, report: &[Number], all: &Sequences) -> Option<()> {
        let (account, layout) = (&mut self.account, &self.layout);
        let read_slots = |slots: &mut [Value], mut words: &[Number]| {
            for (slot, decoder) in slots.iter_mut().zip(&self.parameters) {
                *slot = interface.value(decoder, words.split_off(..decoder.words)?, all)?;
            }
            Some(())
        };
        read_slots(&mut account.slots, report)?;
        let result = match self.result.words {
            0 | 1 => &report[layout.result..],
            _ => all.get(report[layout.result].bits())?,
        };
        account.value = interface.value(&self.result, result, all)?;
        let places = report[layout.result + 1].bits();
        account.signature = (layout.has_signature && places & UNSURE == 0).then_some(Signature {
            places: places as u64,
            is_from_call: places & FROM_CALL != 0,
            takes_first_of_tie: !layout.has_own_comparisons,
        });
        // A slot that had no part in the result may hold words that mean nothing.
        let variables = self.variables.iter().zip(&layout.variables);
        for ((_, value), (decoder, (_, words))) in account.variables.iter_mut().zip(variables) {
            *value = (interface.value(decoder, &report[words.clone()], all)).unwrap_or_default();
        }
        for (slots, words) in account.calls.iter_mut().zip(&layout.calls) {
            read_slots(slots, &report[words.clone()])?;
        }
        Some(())
    }
}

/// Whether a call gave a value.
fn has_finished(result: Result<Number, Stop>) -> vm::Result<bool> {
    match result {
        Err(Stop::Halt(halt)) => Err(halt.into()),
        result => Ok(result.is_ok()),
    }
}

impl NativeGuide {
    pub fn new(roster: Roster, limits: Limits) -> Self {
        Self {
            roster,
            limits,
            probe: None,
        }
    }

    fn compile_probe(&self, function: &Rc<Function>, is_cut: bool) -> Option<Probe> {
        let native = self.roster.find(function)?;
        let (roots, ending) = native.borrow().lowered_for();
        let lowered = vm::deep(|| lower_with_loop_variables(function, &roots, ending));
        let (mut recurrence, interface) = lowered.ok()?;
        let (parameters, result) = interface.decoders(0);
        let is_portable = parameters.iter().chain([&result]).all(Decoder::is_portable);
        (is_portable && recurrence.functions.len() == 1).then_some(())?;
        let places: Vec<_> = (interface.loop_variables().map(|it| it.2.clone())).collect();
        let layout = provenance::probe(&mut recurrence, &places);
        (layout.has_signature && !layout.calls.is_empty()).then_some(())?;
        if is_cut {
            provenance::cut_loops(&mut recurrence.functions[0].body);
        }
        Some(Probe {
            is_cut,
            native,
            memo: Memo::new(&recurrence, &self.limits).ok()?,
            reader: Reader::new(&interface, 0, layout),
            interface,
        })
    }

    /// As [`Guide::tabulate`], within a budget of work.
    pub fn tabulate_to(
        &self,
        (ending, budget): (Ending, Option<u64>),
        roots: &[Root],
        visit: &mut dyn FnMut(&Account),
    ) -> vm::Result<Option<Vec<Value>>> {
        let first = &roots[0].0;
        let own = roots.iter().filter(|root| Rc::ptr_eq(&root.0, first));
        let own: Vec<_> = own.map(|root| root.1.clone()).collect();
        let lowered = vm::deep(|| lower_with_loop_variables(first, &own, ending));
        let Ok((mut recurrence, mut interface)) = lowered else {
            return Ok(None);
        };
        let places: Vec<_> = (interface.loop_variables().map(|it| it.2.clone())).collect();
        let layouts = provenance::tabulate(&mut recurrence, &places).into_iter();
        let reader = |(function, layout)| Reader::new(&interface, function, layout);
        let mut readers: Vec<_> = layouts.enumerate().map(reader).collect();
        let mut words = Vec::new();
        let encoded = roots.iter().try_for_each(|(function, slots)| {
            let is_own = |reader: &Reader| Rc::ptr_eq(&reader.account.function, function);
            let position = readers.iter().position(is_own)?;
            words.push(Number::Int(position as i64));
            (readers[position].parameters.iter().zip(slots))
                .try_for_each(|it| interface.encode(it, &mut recurrence.sequences, &mut words))
        });
        let Some(Ok(mut memo)) = encoded.map(|()| Memo::new(&recurrence, &self.limits)) else {
            return Ok(None);
        };
        drop(recurrence);
        let (mut words, mut values) = (words.into_iter(), Vec::new());
        let result = memo.call_with_oracle(
            &[],
            budget,
            Some(&mut |FunctionId(function), report, sequences| {
                match (readers.get_mut(function), report) {
                    (Some(reader), _) => {
                        reader.read(&interface, report, sequences)?;
                        visit(&reader.account);
                    }
                    (None, &[function, result]) => {
                        let decoder = &readers[function.bits() as usize].result;
                        let words = match decoder.words {
                            0 | 1 => &[result],
                            _ => sequences.get(result.bits())?,
                        };
                        values.push(interface.value(decoder, words, sequences)?);
                    }
                    (None, _) => return Some(words.next().unwrap_or(Number::Int(-1))),
                }
                Some(Number::Int(0))
            }),
        );
        Ok(has_finished(result)?.then_some(values))
    }
}

impl Guide for NativeGuide {
    fn tabulate(
        &mut self,
        roots: &[Root],
        visit: &mut dyn FnMut(&Account),
    ) -> vm::Result<Option<Vec<Value>>> {
        let Some((first, _)) = roots.first() else {
            return Ok(None);
        };
        let native = self.roster.find(first);
        let ending = native.map_or(Ending::Fault, |native| native.borrow().lowered_for().1);
        self.tabulate_to((ending, None), roots, visit)
    }

    fn probe(&mut self, function: &Rc<Function>, slots: &[Value]) -> vm::Result<Option<&Account>> {
        self.probe_within(function, slots, None)
    }

    fn winner(
        &mut self,
        function: &Rc<Function>,
        slots: &[Value],
        value: &Value,
    ) -> vm::Result<Option<Vec<Value>>> {
        let mut rounds = FIRST_ROUNDS;
        while rounds <= MOST_ROUNDS {
            let account = self.probe_within(function, slots, Some(rounds))?;
            if let Some(account) = account.filter(|account| account.value.same_key(value)) {
                let variables = account.variables.iter();
                return Ok(Some(variables.map(|(_, value)| value.clone()).collect()));
            }
            if self.probe.is_none() {
                break;
            }
            rounds *= GROWTH;
        }
        Ok(None)
    }
}

impl NativeGuide {
    /// As [`Guide::probe`]. Given the most rounds for a loop, it probes a state as often as asked.
    fn probe_within(
        &mut self,
        function: &Rc<Function>,
        slots: &[Value],
        rounds: Option<i64>,
    ) -> vm::Result<Option<&Account>> {
        let is_cut = rounds.is_some();
        let is_own = |probe: &Probe| {
            Rc::ptr_eq(&probe.reader.account.function, function) && probe.is_cut == is_cut
        };
        let kept = self.probe.take().filter(is_own);
        self.probe = kept.or_else(|| self.compile_probe(function, is_cut));
        let Some(Probe {
            native,
            memo,
            interface,
            reader,
            ..
        }) = &mut self.probe
        else {
            return Ok(None);
        };
        if is_cut {
            memo.forget()?;
        }
        let mut arguments = Vec::new();
        if (interface.arguments(slots, memo.sequences(), &mut arguments)).is_none() {
            return Ok(None);
        }
        let (mut native, mut has_reported) = (native.borrow_mut(), false);
        let mut value_of = native.runner().callees_of(&arguments);
        let result = memo.call_in_place(&arguments, &mut |function, words, sequences| {
            if function == ROUNDS {
                return rounds.map(Number::Int);
            } else if function != CALLEE {
                has_reported = true;
                return (reader.read(interface, words, sequences)).map(|()| Number::Int(0));
            }
            value_of(words)
        });
        self.limits.check()?;
        Ok((has_finished(result)? && has_reported).then_some(&reader.account))
    }
}
