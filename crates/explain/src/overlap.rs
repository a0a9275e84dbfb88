//! How much work a memo saves, counted on the graph without doing the work.

use dashu_int::UBig;
use subproblem_interpreter::{Interpreter, Result};

use crate::model::{Combine, FunctionSummary, Repeat, StateId};
use crate::trace::Recorder;

const REPEATS_SHOWN: usize = 5;

fn calls(recorder: &Recorder, state: StateId) -> &[StateId] {
    recorder.node(state).calls.as_deref().unwrap_or_default()
}

/// The states that the roots reach, callees first.
fn finishing_order(recorder: &Recorder) -> Vec<StateId> {
    let (mut order, mut seen) = (Vec::new(), vec![false; recorder.nodes.len()]);
    let mut stack = vec![(None, recorder.roots.iter())];
    while let Some((state, callees)) = stack.last_mut() {
        match callees.find(|callee| !seen[**callee as usize]) {
            Some(&callee) => {
                seen[callee as usize] = true;
                stack.push((Some(callee), calls(recorder, callee).iter()));
            }
            None => {
                order.extend(*state);
                stack.pop();
            }
        }
    }
    order
}

/// Fills in the counts of each function's summary, with states in the recorder's numbering.
pub fn count(
    vm: &Interpreter,
    recorder: &Recorder,
    functions: &mut [FunctionSummary],
) -> Result<()> {
    let order = finishing_order(recorder);
    let function = |state: StateId| recorder.node(state).recurrence as usize;
    let mut depths = vec![0u32; recorder.nodes.len()];
    for &state in &order {
        let below = calls(recorder, state)
            .iter()
            .map(|&callee| depths[callee as usize])
            .max();
        depths[state as usize] = 1 + below.unwrap_or(0);
        let summary = &mut functions[function(state)];
        summary.states += 1;
        let node = recorder.node(state);
        let rule = node
            .detail
            .as_ref()
            .map(|detail| &recorder.rules[detail.rule as usize]);
        let is_recalled = rule.is_some_and(|rule| rule.combine == Combine::Recalled);
        summary.recalled_states += u64::from(is_recalled);
        summary.base_states += u64::from(node.calls.as_deref() == Some(&[]) && !is_recalled);
        summary.depth = summary.depth.max(depths[state as usize].into());
    }
    count_hits(recorder, &order, functions);
    let is_complete = order
        .iter()
        .all(|&state| recorder.node(state).calls.is_some());
    let is_sound = functions.iter().all(|summary| summary.recalled_states == 0);
    if is_complete && is_sound && recorder.roots_missed == 0 {
        count_repeats(vm, recorder, &order, functions)?;
    }
    Ok(())
}

/// A state that the memo keeps is solved once, and any other each time that it is called.
fn count_hits(recorder: &Recorder, order: &[StateId], functions: &mut [FunctionSummary]) {
    let mut asked = vec![0u64; recorder.nodes.len()];
    for &root in &recorder.roots {
        asked[root as usize] += 1;
    }
    for &state in order.iter().rev() {
        let (node, times) = (recorder.node(state), asked[state as usize]);
        let solved = if recorder.is_stored(node) { 1 } else { times };
        for &callee in calls(recorder, state) {
            asked[callee as usize] = asked[callee as usize].saturating_add(solved);
        }
        let summary = &mut functions[node.recurrence as usize];
        summary.calls_with_memo = summary.calls_with_memo.saturating_add(times);
        summary.hits = summary.hits.saturating_add(times - solved);
    }
}

/// Plain recursion solves a state once for each path to it from a root.
fn count_repeats(
    vm: &Interpreter,
    recorder: &Recorder,
    order: &[StateId],
    functions: &mut [FunctionSummary],
) -> Result<()> {
    let mut paths = vec![UBig::ZERO; recorder.nodes.len()];
    for &root in &recorder.roots {
        paths[root as usize] += UBig::ONE;
    }
    for &state in order.iter().rev() {
        vm.poll()?;
        // The numbers can have thousands of digits, so each is freed once it is passed on.
        let times = std::mem::take(&mut paths[state as usize]);
        for &callee in calls(recorder, state) {
            paths[callee as usize] += &times;
        }
        let summary = &mut functions[recorder.node(state).recurrence as usize];
        *summary.calls_without_memo.get_or_insert_default() += &times;
        let top = &mut summary.most_repeated;
        let rank = top.partition_point(|other| other.times >= times);
        if rank < REPEATS_SHOWN && times > UBig::ONE {
            top.insert(rank, Repeat { state, times });
            top.truncate(REPEATS_SHOWN);
        }
    }
    Ok(())
}
