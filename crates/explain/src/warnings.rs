//! Gathers the likely mistakes that the source and the run show.

use rustc_hash::FxHashSet;
use subproblem_interpreter::builtins::implicit_import;
use subproblem_syntax::{ExprKind, Function, Import, Node, Place, Span, StmtKind, TargetKind};

use crate::equation::{
    Program, Reading, missing_returns, returns_value, shared_rows, single_passes,
};
use crate::model::{FunctionSummary, Warning};
use crate::text::listed;
use crate::trace::{Recorder, as_written};

pub fn warnings(
    program: &Program,
    recorder: &Recorder,
    summaries: &[FunctionSummary],
) -> Vec<Warning> {
    let written: Vec<_> = program
        .recurrences
        .iter()
        .map(|r| crate::equation::Recurrence {
            hidden: r.hidden.clone(),
            known_memo: r.known_memo.clone(),
            data: r.data.clone(),
            ..as_written(&r.written)
        })
        .collect();
    let program = Program {
        recurrences: &written,
        ..*program
    };
    let functions = program.recurrences.iter().map(|r| &r.written);
    let forgotten = (functions.flat_map(|function| missing_returns(function)))
        .filter(|(.., drops_result)| *drops_result)
        .map(|(span, message, _)| ("missing-return", span, message));
    let placed = |(kind, span, message)| Warning {
        kind,
        line: program.sources.locate(span).line as u32,
        message,
    };
    let of_memo = |index| Reading::new(&program, index).warnings(summaries[index].hits > 0);
    let of_memos = (0..written.len()).flat_map(of_memo);
    let others =
        (forgotten.chain(slips(&program, recorder))).chain(recorder.warnings.iter().cloned());
    of_memos.chain(others.map(placed)).collect()
}

/// The kind, the place and the message of each slip that is not with a memo.
fn slips(program: &Program, recorder: &Recorder) -> Vec<(&'static str, Span, String)> {
    let functions = (program.recurrences.iter().map(|r| &r.written))
        .chain(recorder.tables.iter().map(|plan| &plan.function));
    let mut slips = Vec::new();
    for pass in functions.flat_map(|function| single_passes(function)) {
        let message = format!(
            "this `return` ends the loop of line {} in its first pass, so there is never a second. \
             If every pass is meant to run, move the `return` after the loop.",
            program.sources.locate(pass.each.span).line
        );
        let slip = ("early-return", pass.exit, message);
        slips.extend((!slips.contains(&slip)).then_some(slip));
    }
    for span in shared_rows(program.file, program.sources) {
        let message = "`*` repeats a row without copying it, so these rows are one list or dict, \
                       and a write to one changes them all. Make each row afresh, as in \
                       `[[0] * columns for _ in range(rows)]`.";
        slips.push(("shared-rows", span, message.to_owned()));
    }
    for (span, [old, new]) in recorder
        .tables
        .iter()
        .filter_map(|plan| plan.alias.as_ref())
    {
        let message = format!(
            "`=` does not copy, so from here on `{old}` and `{new}` are one list or dict, and a write \
             to `{new}` changes `{old}` too. Make `{new}` afresh in each pass, or copy it."
        );
        slips.push(("shared-rows", *span, message));
    }
    let recursions = program.recurrences.iter().map(|r| &r.written);
    for function in recursions.filter(|own| !returns_value(own) && !own.is_generator) {
        let message = format!(
            "`{}` returns nothing and works by its effects, which a memo would skip. What is said \
             below of a memo holds only once it returns its result instead.",
            function.name
        );
        slips.push(("no-result", function.span, message));
    }
    slips.extend(missing_imports(program.file));
    slips
}

/// The first use of a name that only our interpreter has without an import, and all that are needed.
fn missing_imports(file: &Function) -> Option<(&'static str, Span, String)> {
    let (mut reads, mut bound, mut has_star) = (Vec::new(), FxHashSet::default(), false);
    let mut objects = FxHashSet::default();
    Node::Function(file).walk(&mut |node| {
        let mut binds = Vec::new();
        match node {
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Name(variable) => reads.push((variable, expr.span)),
                ExprKind::Attribute(object, _) => _ = objects.insert(object.span),
                ExprKind::Named(variable, _) => binds.push(variable),
                _ => {}
            },
            Node::Target(target) if let TargetKind::Name(name) = &target.kind => binds.push(name),
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Import(Import::All(_)) => has_star = true,
                StmtKind::Import(Import::Module(_, variable) | Import::Member(.., variable))
                | StmtKind::Def { variable, .. } => binds.push(variable),
                StmtKind::Class(class) => binds.push(&class.variable),
                StmtKind::Try(it) => binds.extend(it.handlers.iter().flat_map(|it| &it.variable)),
                _ => {}
            },
            _ => {}
        }
        bound.extend(binds.into_iter().map(|variable| variable.place));
        true
    });
    reads.retain(|(it, _)| matches!(it.place, Place::Global(_)) && bound.insert(it.place));
    let (spans, imports): (Vec<Span>, Vec<String>) = (reads.into_iter())
        .filter_map(|(variable, span)| {
            let import = implicit_import(&variable.name, objects.contains(&span))?;
            Some((span, format!("`{import}`")))
        })
        .unzip();
    let message = format!(
        "this works without an import here, as on LeetCode, but not in Python itself. Add {}.",
        listed(&imports)
    );
    Some((
        "missing-import",
        *spans.first().filter(|_| !has_star)?,
        message,
    ))
}
