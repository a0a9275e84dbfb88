//! Loops for states that are scattered or have no known bounds: list them, then solve them in order.

use subproblem_syntax::UnaryOp;

use super::body::{Body, can_inline};
use super::code::Code;
use super::keeping::Keeping;
use super::{Names, index, tuple};
use crate::equation::{Head, Reading, Site, Sym};
use crate::region::Region;

pub fn key(reading: &Reading, args: &[Sym]) -> Sym {
    let state = reading.full_state().into_iter();
    tuple(
        state
            .map(|parameter| args[parameter.slot()].clone())
            .collect(),
    )
}

/// Whether just the states that the recursion reaches can be listed ahead of solving them.
pub fn can_list(reading: &Reading) -> bool {
    let hides = |part: &Sym| match &part.head {
        Head::While => true,
        Head::Local(_, name) => reading.state.iter().any(|p| p.to_string() == **name),
        // Text was not rewritten, so it may mention only what is still called the same.
        Head::Text(_) => !part
            .args
            .iter()
            .all(|arg| matches!(arg.head, Head::Name(_) | Head::Param(..))),
        _ => false,
    };
    let is_followed = |site: &Site| {
        let state = key(reading, &site.args);
        let mut needed = site.context.iter().chain([&state]);
        !needed.any(|sym| sym.recurs() || reading.is_obscure(sym) || sym.parts().any(hides))
    };
    !reading.is_adaptive() && reading.sites.iter().all(is_followed)
}

pub fn print(
    reading: &Reading,
    region: &Region,
    keeping: Option<&Keeping>,
    names: &Names,
    code: &mut Code,
) {
    let [start, states, seen, callees, callee] =
        ["start", "states", "seen", "callees", "callee"].map(|name| names.fresh(name));
    let own = key(reading, &reading.recurrence.parameters());
    let table = names.open_with_dict(code, keeping);
    let is_kept = keeping.is_some();
    if is_kept {
        code.open(format!("if {own} in {table}"));
        code.line(format!("return {table}[{}]", own.bare()));
        code.close();
    }
    names.assert_demands(code, region);
    names.assert_data(code, region);
    code.line("# Only some values of the arguments occur, so first list those that do.");
    code.line(format!("{start} = {own}"));
    code.line(format!("{states}, {seen} = [{start}], {{{start}}}"));
    code.open(format!("for {} in {states}", own.bare()));
    code.line(format!("{callees} = []"));
    print_calls(reading, code, &callees);
    code.open(format!("for {callee} in {callees}"));
    let is_unsolved = is_kept.then(|| format!(" and {callee} not in {table}"));
    code.open(format!(
        "if {callee} not in {seen}{}",
        is_unsolved.unwrap_or_default()
    ));
    code.line(format!("{seen}.add({callee})"));
    code.line(format!("{states}.append({callee})"));
    (0..3).for_each(|_| code.close());
    code.gap();

    let look_up = |_: usize, args: &[Sym]| index(Sym::name(&table), key(reading, args));
    let body = &reading.recurrence.function.body;
    let compute = (!can_inline(reading, body)).then(|| names.print_compute(code, &look_up));
    code.line("# Then solve each after those that it depends on.");
    code.open(format!(
        "for {} in sorted({states}{})",
        own.bare(),
        sort_order(reading, region, names)
    ));
    let cell = index(Sym::name(&table), own);
    match compute {
        Some(call) => code.line(format!("{cell} = {call}")),
        None => Body::storing(reading, &look_up, &cell).print(code, body, &[]),
    }
    code.close();
    code.line(format!("return {table}[{start}]"));
    code.close();
}

/// Prints each call inside its clauses. Calls share the clauses that they start with.
fn print_calls(reading: &Reading, code: &mut Code, callees: &str) {
    let mut open: Vec<&Sym> = Vec::new();
    for site in &reading.sites {
        let clauses: Vec<&Sym> = site.context.iter().collect();
        let shared = open
            .iter()
            .zip(&clauses)
            .take_while(|(a, b)| a == b)
            .count();
        open.drain(shared..).for_each(|_| code.close());
        for clause in &clauses[shared..] {
            code.open(clause.to_string());
            open.push(clause);
        }
        code.line(format!("{callees}.append({})", key(reading, &site.args)));
    }
    open.iter().for_each(|_| code.close());
}

/// The arguments after the first that make `sorted` follow the loops. The base cases that the order
/// does not cover come first.
fn sort_order(reading: &Reading, region: &Region, names: &Names) -> String {
    let exits = &reading.exits[..region.exits];
    let is_inside = Sym::join(subproblem_syntax::BoolOp::Or, exits.to_vec()).negated();
    let forced = region.loops.iter().filter(|each| each.forced);
    let measures = forced.map(|each| match each.rises {
        true => each.axis.clone(),
        false => Sym::new(Head::Unary(UnaryOp::Neg), [each.axis.clone()]),
    });
    let measures: Vec<Sym> = (!exits.is_empty())
        .then_some(is_inside)
        .into_iter()
        .chain(measures)
        .collect();
    if reading.state.starts_with(&measures) {
        return String::new();
    }
    let measure = tuple(measures);
    if let [only] = &reading.full_state()[..] {
        return format!(", key=lambda {only}: {measure}");
    }
    let state = Sym::name(&names.fresh("state"));
    let measure = measure.rewrite(&mut |part| {
        let position = reading
            .state
            .iter()
            .position(|parameter| parameter == part)?;
        Some(index(state.clone(), Sym::int(position as i64)))
    });
    format!(", key=lambda {state}: {measure}")
}
