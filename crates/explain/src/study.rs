//! Puts together what is known about a run that has been watched.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use subproblem_interpreter::{Interpreter, Result, Value};
use subproblem_syntax::{Function, Span};

use crate::equation::{Program, Reading, Sym, missing_returns, single_passes};
use crate::guide::Guide;
use crate::model::{
    Combine, Complexity, Explanation, FunctionSummary, Graph, Order, Pattern, StateId,
};
use crate::page::MOST_STATES as MOST_STATES_DRAWN;
use crate::region;
use crate::trace::{Answer, Depth, Export, Node, Recorder, Table, Tracer, Wanted, as_written};
use crate::warnings::warnings;
use crate::{Solutions, bottom_up, overlap};

/// How many calls near the roots are traced of a run that is too large to trace in full.
const GLIMPSE: usize = 5_000;
/// The most calls that are traced after the run, to complete its counts.
const MOST_LATE_CALLS: usize = 500_000;
const ALREADY_BOTTOM_UP: &str = "no recursive function ran in this call, and loops that fill a table \
                                 are bottom-up already";

/// A run that is being watched, or has been.
pub struct Study {
    tracer: Rc<Tracer>,
    export: Export,
    wanted: Wanted,
    value: Value,
}

/// Bottom-up forms of a program.
pub struct BottomUp {
    /// The candidates, the most readable first, or why there are none.
    pub programs: std::result::Result<Vec<String>, String>,
    /// Whether the run is small enough to try them on.
    pub is_checkable: bool,
}

impl Study {
    /// Starts to watch an interpreter that has yet to run its file.
    pub fn begin(
        vm: &mut Interpreter,
        depth: Depth,
        is_script: bool,
        wanted: Wanted,
        export: Export,
    ) -> Self {
        let tracer = Tracer::attach(vm, depth, is_script, wanted.listing);
        Self {
            tracer,
            export,
            wanted,
            value: Value::None,
        }
    }

    /// Notes the value of the run, which is now over.
    pub fn finish(&mut self, vm: &mut Interpreter, value: &Value) -> Result<()> {
        self.value = value.clone();
        self.tracer.finish(vm, value)
    }

    /// How closely to watch a run of about this many states. A page can't hold a large one whole.
    pub fn depth_for(&self, vm: &Interpreter, states: u64) -> Depth {
        match self.is_repeatable() && states > MOST_STATES_DRAWN as u64 {
            _ if self.tracer.may_have_tables(vm) => Depth::Cells,
            true => Depth::Calls,
            false => Depth::States,
        }
    }

    /// The most states that can be counted.
    pub fn capacity(&self) -> u64 {
        self.tracer.recorder.borrow().capacity() as u64
    }

    /// Whether a state can be traced after the run, with no effect but the same value.
    pub fn is_repeatable(&self) -> bool {
        self.tracer.recorder.borrow().is_repeatable()
    }

    /// The place where a recursive function can end without a `return`, with a message.
    pub fn missing_return(&self) -> Option<(Span, String)> {
        let recorder = self.tracer.recorder.borrow();
        let all = recorder
            .recurrences
            .iter()
            .flat_map(|r| missing_returns(&r.written));
        let likeliest = all.min_by_key(|(.., drops_result)| !drops_result);
        likeliest.map(|(span, message, _)| (span, message))
    }

    /// The solutions that are wanted.
    pub fn solutions(
        &self,
        vm: &mut Interpreter,
        guide: Option<&mut (dyn Guide + 'static)>,
    ) -> Result<Solutions> {
        let found = self.tracer.solutions(vm, self.wanted, guide)?;
        let recorder = self.tracer.recorder.borrow();
        let graph = recorder
            .draw((vm, self.export), &self.value, &found, &[])?
            .graph;
        Ok(Solutions::new(
            (&recorder, vm.sources()),
            self.wanted,
            found,
            &graph,
        ))
    }

    /// A table for each recurrence, unless some state can no longer be traced.
    pub fn tables(
        &self,
        vm: &mut Interpreter,
        guide: Option<&mut (dyn Guide + 'static)>,
    ) -> Result<Option<Vec<Table>>> {
        self.tracer.tables(vm, guide)
    }

    /// The explanation, with the solutions but no strategies. States that were not watched are
    /// traced now, unless the run `is_large`.
    pub fn explain(
        &self,
        vm: &mut Interpreter,
        is_large: bool,
    ) -> Result<(Explanation, Solutions)> {
        let is_traceable = !is_large || self.is_repeatable();
        let found = match is_traceable {
            true => self.tracer.solutions(vm, self.wanted, None)?,
            false => Default::default(),
        };
        if !is_large {
            // The file's top level may have filled a memo before the call was watched.
            self.expand(vm, MOST_LATE_CALLS, |node| node.calls.is_none())?;
        }
        let is_drawn_whole =
            !is_large && self.tracer.recorder.borrow().nodes.len() <= MOST_STATES_DRAWN;
        let budget = if is_drawn_whole {
            MOST_LATE_CALLS
        } else {
            GLIMPSE
        };
        self.expand(vm, budget, |node| node.detail.is_none())?;
        let recorder = self.tracer.recorder.borrow();
        let mut functions = with_program(vm, &recorder, |program| {
            (0..program.recurrences.len())
                .map(|index| summary(&Reading::new(program, index)))
                .chain(
                    (0..recorder.tables.len())
                        .map(|index| table_summary(program, &recorder, index)),
                )
                .collect::<Vec<_>>()
        });
        overlap::count(vm, &recorder, &mut functions)?;
        let repeats = functions
            .iter()
            .flat_map(|function| &function.most_repeated);
        let repeats: Vec<StateId> = repeats.map(|repeat| repeat.state).collect();
        let drawing = recorder.draw((vm, self.export), &self.value, &found, &repeats)?;
        for (index, function) in functions.iter_mut().enumerate() {
            function
                .most_repeated
                .iter_mut()
                .for_each(|repeat| repeat.state = drawing.places[&repeat.state]);
            if recorder.answer == Answer::LastCell {
                function.counted_from = Some(drawing.graph.label(drawing.graph.roots[0]));
            }
            let signature = &drawing.graph.functions[index];
            let parameters = signature.parameters.iter().zip(&signature.fixed);
            function
                .state
                .retain(|name| !parameters.clone().any(|(own, &fixed)| fixed && own == name));
            function.pattern = pattern(function.pattern, &recorder, &drawing.graph, index);
        }
        let solutions = match is_traceable {
            true => Solutions::new(
                (&recorder, vm.sources()),
                self.wanted,
                found,
                &drawing.graph,
            ),
            false => Solutions::untraceable(self.wanted),
        };
        let file = recorder
            .file
            .as_ref()
            .map(|file| vm.sources().whole(file.span))
            .unwrap_or_default();
        let explanation = Explanation {
            file: vm.sources().locate(file).file.to_owned(),
            source: vm.sources().text(file).to_owned(),
            call: String::new(),
            value: drawing.value,
            warnings: with_program(vm, &recorder, |program| {
                warnings(program, &recorder, &functions)
            }),
            functions,
            graph: drawing.graph,
        };
        Ok((explanation, solutions))
    }

    /// Traces the states that `is_wanted` picks, the nearest to a root first, until they have
    /// made `budget` calls.
    fn expand(
        &self,
        vm: &mut Interpreter,
        mut budget: usize,
        is_wanted: fn(&Node) -> bool,
    ) -> Result<()> {
        let recorder = || self.tracer.recorder.borrow();
        if !self.is_repeatable() || !recorder().nodes.iter().any(is_wanted) {
            return Ok(());
        }
        let mut pending: VecDeque<StateId> = recorder().roots.iter().copied().collect();
        let mut seen = FxHashSet::default();
        while let Some(state) = pending.pop_front().filter(|_| budget > 0) {
            if !seen.insert(state) {
                continue;
            }
            let is_new = is_wanted(recorder().node(state));
            if is_new && !self.tracer.expand(vm, state)? {
                continue;
            }
            let calls = recorder().node(state).calls.clone().unwrap_or_default();
            budget = budget.saturating_sub(if is_new { calls.len() } else { 0 });
            pending.extend(calls.iter());
        }
        Ok(())
    }

    /// The program with loops in place of its recurrences. `states` says how many each one had.
    /// A table keeps only the layers that are still needed, unless it `is_full`.
    pub fn bottom_up(
        &self,
        vm: &Interpreter,
        is_full: bool,
        states: impl Fn(&str) -> Option<u64>,
    ) -> BottomUp {
        const MOST_CHECKED_CELLS: u128 = 2_000_000;
        with_program(vm, &self.tracer.recorder.borrow(), |program| {
            let readings: Vec<Reading> = (0..program.recurrences.len())
                .map(|i| Reading::new(program, i))
                .collect();
            let regions: Vec<_> = readings.iter().map(region::derive).collect();
            let subjects: Vec<_> = (readings.iter().zip(&regions))
                .map(|(reading, region)| bottom_up::Subject {
                    reading,
                    region,
                    is_full,
                    states: states(reading.name()),
                })
                .collect();
            let is_small = |subject: &bottom_up::Subject| {
                let dense = subject
                    .region
                    .as_ref()
                    .ok()
                    .filter(|region| !region.scattered);
                let cells = dense.and_then(|region| region.cells(subject.reading));
                cells
                    .max(subject.states.map(u128::from))
                    .is_none_or(|cells| cells <= MOST_CHECKED_CELLS)
            };
            let programs = match subjects.is_empty() && self.tracer.may_have_tables(vm) {
                true => Err(ALREADY_BOTTOM_UP.to_owned()),
                false => bottom_up::programs(&subjects),
            };
            Some(BottomUp {
                programs,
                is_checkable: subjects.iter().all(is_small),
            })
        })
        .unwrap_or(BottomUp {
            programs: Err("no function ran".to_owned()),
            is_checkable: false,
        })
    }
}

fn with_program<T: Default>(
    vm: &Interpreter,
    recorder: &Recorder,
    work: impl FnOnce(&Program) -> T,
) -> T {
    let (sources, recurrences) = (vm.sources(), &recorder.recurrences);
    let program = recorder.file.as_ref().map(|file| Program {
        sources,
        file,
        recurrences,
    });
    program.as_ref().map(work).unwrap_or_default()
}

fn summary(reading: &Reading) -> FunctionSummary {
    let function = &reading.recurrence.function;
    let group = Reading::with_partners(reading.program, reading.index);
    let whole = group.as_ref().unwrap_or(reading);
    let region = region::derive(whole);
    let first_paragraph = |text: &str| {
        let lines = text
            .trim()
            .lines()
            .map(str::trim)
            .take_while(|line| !line.is_empty() && !line.starts_with(">>>"));
        lines.collect::<Vec<_>>().join(" ")
    };
    FunctionSummary {
        name: function.name.to_string(),
        line: reading.line(function.span),
        meaning: function
            .docstring
            .as_ref()
            .map(|(text, _)| first_paragraph(text))
            .filter(|m| !m.is_empty()),
        pattern: reading.pattern().unwrap_or_default(),
        state: whole.full_state().into_iter().map(Sym::to_string).collect(),
        head: reading.head(),
        cases: reading.cases(),
        complexity: cut_short(reading.program, function)
            .unwrap_or_else(|| region::complexity(whole, &region)),
        order: region.as_ref().ok().map(|region| region.order(whole)),
        why_unordered: region.err().unwrap_or_default(),
        ..FunctionSummary::default()
    }
}

/// No costs, for a function with a loop whose header says more passes than it makes.
fn cut_short(program: &Program, function: &Function) -> Option<Complexity> {
    let line = program
        .sources
        .locate(single_passes(function).first()?.exit)
        .line;
    Some(Complexity {
        note: Some(format!(
            "the `return` on line {line} ends its loop in the first pass"
        )),
        ..Complexity::default()
    })
}

fn table_summary(program: &Program, recorder: &Recorder, index: usize) -> FunctionSummary {
    let (plan, heading) = (&recorder.tables[index], &recorder.headings[index]);
    let recurrences = &[as_written(&plan.function)];
    let program = Program {
        recurrences,
        ..*program
    };
    let calls = plan
        .is_recursive()
        .then(|| format!("the calls of {}", plan.function.name));
    let uncounted = calls.as_ref().map(|calls| Complexity {
        note: Some(format!("{calls} were not counted")),
        ..Complexity::default()
    });
    let order = calls.iter().chain(&plan.headers).cloned();
    let names = (recorder.tables.iter()).flat_map(|table| &table.names);
    let names: Vec<&str> = names.map(|(name, _)| name.as_str()).collect();
    FunctionSummary {
        name: plan.name.clone(),
        line: plan.line,
        is_table: true,
        pattern: recorder.pattern_of_table(index).unwrap_or_default(),
        remarks: heading.remarks.clone(),
        state: heading.parameters.clone(),
        head: format!("{}[{}]", plan.name, heading.parameters.join("][")),
        cases: plan.cases.clone(),
        complexity: uncounted
            .or_else(|| cut_short(&program, &plan.function))
            .unwrap_or_else(|| {
                region::cost_of_loops(&Reading::of_loops(&program), &names, plan.has_while())
            }),
        order: Some(Order {
            description: Vec::from_iter(order).join("; within that, "),
            loops: Vec::new(),
            window: None,
        }),
        ..FunctionSummary::default()
    }
}

/// Settles with the values and the choices of the run what the source leaves open.
fn pattern(from_source: Pattern, recorder: &Recorder, graph: &Graph, index: usize) -> Pattern {
    let values = || {
        recorder
            .nodes
            .iter()
            .filter(|node| node.recurrence as usize == index)
            .map(|node| &node.value)
    };
    let states = || {
        graph
            .states
            .iter()
            .filter(|state| state.function as usize == index)
    };
    let does = |combine| states().any(|state| graph.rule(state).combine == combine);
    let pattern = match (from_source, does(Combine::Max), does(Combine::Min)) {
        _ if values().all(|value| matches!(value, Value::Bool(_))) => return Pattern::Feasibility,
        (Pattern::Other, true, false) => Pattern::Maximize,
        (Pattern::Other, false, true) => Pattern::Minimize,
        (Pattern::Other, false, false) if does(Combine::Sum) => Pattern::Count,
        _ => from_source,
    };
    let is_chance = |value: &Value| match value {
        Value::Float(number) => (0.0..=1.0 + 1e-9).contains(number),
        _ => matches!(value.as_int(), Some(0 | 1)),
    };
    match pattern {
        Pattern::Count
            if values().all(|value| value.as_int().is_some() || matches!(value, Value::Big(_))) =>
        {
            pattern
        }
        Pattern::Count if values().all(is_chance) => Pattern::Probability,
        Pattern::Count => Pattern::Other,
        _ => pattern,
    }
}
