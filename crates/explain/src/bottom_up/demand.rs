//! A loop for states whose order only the run can show. It solves just those that the recursion
//! would, so it ends whenever that does, but it needs no deep stack of calls.
//!
//! A state is begun again each time that it meets an input that is not yet solved. Each state is
//! met so only once, which keeps the time to the states times the work for each.

use super::Names;
use super::code::Code;
use super::keeping::Keeping;
use crate::equation::{Reading, Sym};

pub fn print(reading: &Reading, keeping: Option<&Keeping>, names: &Names, code: &mut Code) {
    let [unsolved, solved, compute, state, start, waiting, missing] = [
        "Unsolved", "solved", "compute", "state", "start", "waiting", "missing",
    ]
    .map(|name| names.fresh(name));
    let table = names.open_with_dict(code, keeping);
    let parameters = reading.full_state();
    let own = super::sparse::key(reading, &reading.recurrence.parameters());
    code.gap();
    code.line(
        "# No order of loops is known to be safe, so each state waits for those that it needs.",
    );
    code.open(format!("class {unsolved}(Exception)"));
    code.close();
    code.gap();
    code.open(format!("def {solved}({state})"));
    code.open(format!("if {state} not in {table}"));
    code.line(format!("raise {unsolved}({state})"));
    code.close();
    code.line(format!("return {table}[{state}]"));
    code.close();
    code.gap();
    let look_up = |_: usize, args: &[Sym]| Sym::call(&solved, [super::sparse::key(reading, args)]);
    names.print_compute(code, &look_up);
    code.line(format!("{start} = {own}"));
    code.line(format!(
        "{waiting} = [] if {start} in {table} else [{start}]"
    ));
    let begun = names.fresh("begun");
    code.line(format!("{begun} = {{{start}}}"));
    code.open(format!("while {waiting}"));
    code.line(format!("{state} = {waiting}[-1]"));
    code.open("try");
    let star = if parameters.len() == 1 { "" } else { "*" };
    code.line(format!("{table}[{state}] = {compute}({star}{state})"));
    code.line(format!("{waiting}.pop()"));
    code.close();
    code.open(format!("except {unsolved} as {missing}"));
    code.line(format!("{state} = {missing}.args[0]"));
    code.line(format!(
        "assert {state} not in {begun}, \"a state depends on itself\""
    ));
    code.line(format!("{begun}.add({state})"));
    code.line(format!("{waiting}.append({state})"));
    code.close();
    code.close();
    code.line(format!("return {table}[{start}]"));
    code.close();
}
