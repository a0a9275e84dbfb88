//! Rewrites one function, again and again until no variable's tag reaches further.

use std::mem::{replace, take};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tags::{PLACE_BITS, Reach, Shadow, Tag};
use super::{Layout, LoopVariable, MOST_OPERANDS, int, temporary};
use crate::{Builtin, Effects, Expr, Extremum, Function, FunctionId, Local, Recurrence};
use crate::{ScratchId, Statement, Type, UnaryOp, Variable};

/// What may hold a tag.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Local(Local),
    List(ScratchId),
    /// Only the bits of a local that depends on no call, but may become an option.
    Route(Local),
    /// The tests of results that have led here, less those of the earlier rounds of loops.
    Path,
}

/// A `Choose` that is being rewritten.
#[derive(Clone, Copy)]
struct Choice {
    target: Local,
    extremum: Extremum,
    found: Local,
}

pub struct Rewriter<'a> {
    pub recurrence: &'a Recurrence,
    pub function: &'a Function,
    id: FunctionId,
    pub is_probe: bool,
    pub layout: Layout,
    /// The type of each slot.
    pub slots: Vec<Type>,
    /// The slot of each word of a loop variable.
    slot_of: FxHashMap<Local, usize>,
    /// The slots for the arguments of the calls that are still to be met.
    pub call_slots: Range<usize>,
    /// The slots of the loops around this point, and their words.
    pub in_scope: Vec<(usize, Local)>,
    pub reaches: FxHashMap<Holder, Reach>,
    shadows: FxHashMap<Holder, Shadow>,
    pub assignments: FxHashMap<Local, usize>,
    pub bits: Range<u32>,
    /// The number of the function's own scratch containers.
    pub lists: usize,
    locals: Vec<Variable>,
    /// Copies of the parameters.
    state: Vec<Expr>,
    pub made_call: Local,
    /// Whether a test of a result comes before this point.
    is_after_test: bool,
    choices: Vec<Choice>,
    prologue: Vec<Statement>,
    code: Vec<Statement>,
    /// What the results may be.
    returned: Reach,
}

impl<'a> Rewriter<'a> {
    pub fn rewrite(
        recurrence: &'a Recurrence,
        id: FunctionId,
        variables: &[LoopVariable],
        is_probe: bool,
    ) -> (Function, Layout) {
        let mut reaches = FxHashMap::default();
        loop {
            let mut this = Self::new(recurrence, id, is_probe, reaches.clone());
            this.lay_out(variables);
            let function = this.function;
            let body = this.block(&function.body);
            if this.reaches != reaches {
                reaches = this.reaches;
                continue;
            }
            // A result that sums a loop's calls has come from more of them than its slots show.
            let first_slot = function.parameters + 2;
            let is_contested = |at: usize| this.returned.contested >> (at - first_slot) & 1 == 1;
            (this.layout.calls).retain(|operands| !operands.clone().any(is_contested));
            let function = Function {
                name: function.name.clone(),
                locals: this.locals,
                body: [this.prologue, body].concat(),
                ..*function
            };
            return (function, this.layout);
        }
    }

    fn new(
        recurrence: &'a Recurrence,
        id: FunctionId,
        is_probe: bool,
        reaches: FxHashMap<Holder, Reach>,
    ) -> Self {
        let function = &recurrence.functions[id.0];
        let mut this = Self {
            recurrence,
            function,
            id,
            is_probe,
            layout: Layout {
                result: function.parameters,
                has_signature: true,
                ..Layout::default()
            },
            slots: Vec::new(),
            slot_of: FxHashMap::default(),
            call_slots: 0..0,
            in_scope: Vec::new(),
            reaches,
            shadows: FxHashMap::default(),
            assignments: Effects::of(&function.body).assigned,
            bits: PLACE_BITS,
            lists: 0,
            locals: function.locals.clone(),
            state: Vec::new(),
            made_call: Local(0),
            is_after_test: false,
            choices: Vec::new(),
            prologue: Vec::new(),
            code: Vec::new(),
            returned: Reach::default(),
        };
        this.made_call = this.initialised(Type::INT, int(0));
        for (index, parameter) in function.locals[..function.parameters].iter().enumerate() {
            let copy = this.initialised(parameter.holds, Expr::Local(Local(index)));
            this.state.push(Expr::Local(copy));
        }
        this
    }

    /// Gives slots to as many loop variables, and then calls, as a report has room for.
    fn lay_out(&mut self, variables: &[LoopVariable]) {
        let first_slot = self.function.parameters + 2;
        let room = MOST_OPERANDS.saturating_sub(first_slot);
        for (index, variable) in variables.iter().enumerate() {
            let start = self.slots.len();
            if variable.function == self.id && start + variable.words.len() <= room {
                for &word in &variable.words {
                    self.slot_of.insert(word, self.slots.len());
                    let holds = self.locals[word.0].holds;
                    self.slots.push(if holds == Type::NEVER {
                        Type::INT
                    } else {
                        holds
                    });
                }
                let operands = first_slot + start..first_slot + self.slots.len();
                self.layout.variables.push((index, operands));
            }
        }
        let (function, start) = (self.function, self.slots.len());
        let parameters = &function.locals[..function.parameters];
        for statement in &function.body {
            statement.walk(&mut |expr| match expr {
                Expr::Builtin(Builtin::Scratch(id, _), _) => self.lists = self.lists.max(id.0 + 1),
                Expr::Call(..) if self.is_probe && self.slots.len() + parameters.len() <= room => {
                    let first = first_slot + self.slots.len();
                    self.layout.calls.push(first..first + parameters.len());
                    (self.slots).extend(parameters.iter().map(|parameter| parameter.holds));
                }
                _ => {}
            });
        }
        self.call_slots = start..self.slots.len();
    }

    pub fn local(&mut self, holds: Type) -> Local {
        self.locals.push(temporary(holds));
        Local(self.locals.len() - 1)
    }

    /// A new local that has a value from the start of the function.
    pub fn initialised(&mut self, holds: Type, value: Expr) -> Local {
        let local = self.local(holds);
        self.prologue.push(Statement::Assign(local, value));
        local
    }

    pub fn set(&mut self, local: Local, value: Expr) {
        self.code.push(Statement::Assign(local, value));
    }

    /// Evaluates an expression now.
    pub fn keep(&mut self, of: Type, value: Expr) -> Expr {
        let local = self.local(of);
        self.set(local, value);
        Expr::Local(local)
    }

    fn nested(&mut self, make: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let (outer, scope) = (take(&mut self.code), self.in_scope.len());
        make(self);
        self.in_scope.truncate(scope);
        replace(&mut self.code, outer)
    }

    pub fn branch(&mut self, test: Expr, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let (yes, no) = (self.nested(yes), self.nested(no));
        self.code.push(Statement::If(test, yes, no));
    }

    pub fn shadow_of(&mut self, holder: Holder) -> Shadow {
        let known = self.shadows.get(&holder).cloned();
        let shadow = known.unwrap_or_else(|| self.shadow());
        self.shadows.insert(holder, shadow.clone());
        shadow
    }

    pub fn tag_of(&mut self, holder: Holder) -> Option<Tag> {
        let reach = *self.reaches.get(&holder)?;
        Some(self.shadow_of(holder).tag(reach))
    }

    pub fn widen(&mut self, holder: Holder, reach: Reach) {
        let known = self.reaches.entry(holder).or_insert(reach);
        *known = known.join(reach);
    }

    fn write(&mut self, holder: Holder, tag: Tag) {
        self.widen(holder, tag.reach);
        let shadow = self.shadow_of(holder);
        self.store(&shadow, tag);
    }

    /// The tag of a value that depends on no call, but that tests of results may have led to.
    pub fn plain_tag(&mut self) -> Tag {
        let path = self.tag_of(Holder::Path).filter(|_| self.is_after_test);
        let mut tag = path.unwrap_or_else(|| self.blank_tag());
        tag.reach.may_be_plain = true;
        self.dated(tag)
    }

    fn block(&mut self, block: &[Statement]) -> Vec<Statement> {
        self.nested(|this| block.iter().for_each(|statement| this.statement(statement)))
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(local, value) => self.assign(*local, value),
            Statement::If(test, yes, no) => {
                let (test, tag) = self.evaluate(test);
                if let Some(tag) = tag {
                    let path = self.tag_of(Holder::Path);
                    let mut tag = path.into_iter().fold(tag, Tag::meet);
                    // The latest test is the one that decides.
                    tag.reach.contested = 0;
                    self.write(Holder::Path, tag);
                    self.is_after_test = true;
                }
                let (yes, no) = (self.block(yes), self.block(no));
                self.code.push(Statement::If(test, yes, no));
            }
            &Statement::For {
                counter,
                ref start,
                ref stop,
                step,
                ref body,
            } => {
                let (start, stop) = (self.evaluate(start).0, self.evaluate(stop).0);
                let body = self.round(body);
                self.code.push(Statement::For {
                    counter,
                    start,
                    stop,
                    step,
                    body,
                });
            }
            Statement::Loop(body) => {
                let body = self.round(body);
                self.code.push(Statement::Loop(body));
            }
            &Statement::Choose {
                target,
                extremum,
                ref body,
                ref empty,
            } => {
                let found = self.local(Type::INT);
                self.set(found, int(0));
                self.choices.push(Choice {
                    target,
                    extremum,
                    found,
                });
                let body = self.block(body);
                self.choices.pop();
                self.code.extend(body);
                let empty = self.block(empty);
                (self.code).push(Statement::If(Expr::Local(found), Vec::new(), empty));
            }
            Statement::Yield(candidate) => self.offer(candidate),
            Statement::Return(result) => self.report(result),
            Statement::Break | Statement::Continue | Statement::Fault => {
                self.code.push(statement.clone());
            }
        }
    }

    fn assign(&mut self, local: Local, source: &Expr) {
        let (holder, (value, tag)) = (Holder::Local(local), self.evaluate(source));
        let is_reassigned = self.assignments[&local] > 1 || local.0 < self.function.parameters;
        let needs_tag = self.reaches.contains_key(&holder) || is_reassigned && self.is_after_test;
        if let Some(tag) = tag.or_else(|| needs_tag.then(|| self.tag_for(source))) {
            let tag = match (is_reassigned, self.is_after_test) {
                (false, _) => tag,
                (true, false) => tag.with(self.next_bit()),
                (true, true) => tag.with(self.next_bit()).chosen(),
            };
            self.write(holder, tag);
        }
        self.note_route(local, source, is_reassigned);
        self.set(local, value);
        (self.in_scope).extend(self.slot_of.get(&local).map(|&slot| (slot, local)));
    }

    /// The body of a loop, which first forgets the tests of the round before.
    fn round(&mut self, body: &[Statement]) -> Vec<Statement> {
        let Some(path) = self.tag_of(Holder::Path) else {
            return self.block(body);
        };
        let (saved, reach) = (self.shadow(), path.reach);
        self.store(&saved, path);
        let forgetting = self.nested(|this| this.write(Holder::Path, saved.tag(reach)));
        [forgetting, self.block(body)].concat()
    }

    fn offer(&mut self, candidate: &Expr) {
        let Some(&choice) = self.choices.last() else {
            return self.code.push(Statement::Fault);
        };
        let (holder, best) = (Holder::Local(choice.target), Expr::Local(choice.target));
        let (value, tag) = self.settle(candidate);
        let is_first = Expr::Unary(UnaryOp::Not, Expr::Local(choice.found).into());
        let beats = super::compare(choice.extremum.beats(), &value, &best);
        let wins = Expr::Or(is_first.into(), beats.into());
        let best_tag = self.tag_of(holder);
        let tag = tag.or_else(|| best_tag.is_some().then(|| self.tag_for(candidate)));
        let tag = tag.map(|tag| tag.with(self.next_bit()).chosen());
        let win = |this: &mut Self| {
            this.note_route(choice.target, candidate, true);
            this.set(choice.target, value.clone());
            this.set(choice.found, int(1));
            (tag.iter()).for_each(|tag| this.write(holder, tag.clone()));
        };
        self.branch(wins, win, |this| {
            if let Some((best_tag, tag)) = best_tag.zip(tag.clone()) {
                let shadow = this.shadow_of(holder);
                this.break_tie(&shadow, (&best, best_tag), (&value, tag));
            }
        });
    }

    fn report(&mut self, result: &Expr) {
        let (value, tag) = self.settle(result);
        let tag = tag.unwrap_or_else(|| self.tag_for(result));
        let tag = tag.with(self.next_bit()).with(Expr::Local(self.made_call));
        self.returned = self.returned.join(tag.reach);
        let operands = [self.state.clone(), vec![value.clone(), tag.bits], tag.slots].concat();
        let report = Builtin::Ask(self.id, Type::INT);
        self.keep(Type::INT, Expr::Builtin(report, operands));
        self.code.push(Statement::Return(value));
    }
}
