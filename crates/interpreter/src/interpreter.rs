//! The state of a run, and the ways into it.

use std::io::{self, BufRead, Write};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use subproblem_limits::{Charge, Halt, Limits};
use subproblem_syntax::{self as syntax, GlobalId, SourceMap};

use crate::analysis::Survey;
use crate::eval::{Code, Prepared, Translator};
use crate::function::{Binding, Function};
use crate::memo::Recurrences;
use crate::seam::{Compiler, Eagerness};
use crate::{Class, Error, ExceptionKind, Result, Tracked, Value, builtins, language, stack};

/// Runs one Python module.
pub struct Interpreter {
    pub(crate) module: syntax::Module,
    pub(crate) globals: Vec<Binding>,
    pub(crate) exception_classes: FxHashMap<ExceptionKind, Rc<Class>>,
    /// Stands for the input and the output, so that using them counts as a change of data.
    pub(crate) world: Rc<Tracked<()>>,
    pub(crate) spare_frames: Vec<Vec<Option<Value>>>,
    /// The exceptions whose handlers are running, for a bare `raise`.
    pub(crate) handling: Vec<Error>,
    pub(crate) imports: crate::imports::Imports,
    pub(crate) prepared: Prepared,
    pub(crate) dialect: crate::Dialect,
    pub(crate) recurrences: Recurrences,
    pub(crate) loops: crate::loops::Loops,
    pub(crate) observer: Option<Rc<dyn crate::Observer>>,
    /// The polls, and so the rounds of loops, since a recurrence last took the count.
    pub(crate) rounds: std::cell::Cell<u64>,
    /// Follows [`syntax::Module::compares_identity`], for the functions to read.
    pub(crate) compares_identity: Rc<std::cell::Cell<bool>>,
    /// Whether `is` or `id` has yet been given values that it can tell from their copies.
    pub(crate) has_compared_copies: bool,
    limits: Limits,
    stack_segments: usize,
    has_run: bool,
    input: Box<dyn BufRead>,
    output: Box<dyn Write>,
    diagnostics: Box<dyn Write>,
}

impl Interpreter {
    /// An interpreter with an empty module, no input, discarded output and no compiler.
    ///
    /// `__name__` is `"program"` until [`Interpreter::set_global`] changes it.
    pub fn new(limits: Limits) -> Self {
        let mut vm = Self {
            module: syntax::Module::new(),
            globals: Vec::new(),
            exception_classes: FxHashMap::default(),
            world: Rc::default(),
            spare_frames: Vec::new(),
            handling: Vec::new(),
            imports: Default::default(),
            prepared: Prepared::default(),
            dialect: crate::Dialect::default(),
            recurrences: Recurrences::default(),
            loops: Default::default(),
            observer: None,
            rounds: Default::default(),
            compares_identity: Rc::default(),
            has_compared_copies: false,
            limits,
            stack_segments: 0,
            has_run: false,
            input: Box::new(io::empty()),
            output: Box::new(io::sink()),
            diagnostics: Box::new(io::sink()),
        };
        vm.set_global("__name__", "program".into());
        vm
    }

    /// Connects `sys.stdin`.
    pub fn set_stdin(&mut self, input: Box<dyn BufRead>) {
        self.input = input;
    }

    /// Connects `sys.stdout`. It is flushed whenever control returns from the program's text.
    pub fn set_stdout(&mut self, output: Box<dyn Write>) {
        self.output = output;
    }

    /// Connects `sys.stderr`.
    pub fn set_stderr(&mut self, output: Box<dyn Write>) {
        self.diagnostics = output;
    }

    /// Offers recurrences to `compiler` from now on.
    pub fn set_compiler(&mut self, compiler: Box<dyn Compiler>, eagerness: Eagerness) {
        self.recurrences.compiler = Some((compiler, eagerness));
    }

    /// Sets the dialect of the texts that are run from now on.
    pub fn set_dialect(&mut self, dialect: crate::Dialect) {
        self.dialect = dialect;
    }

    /// Runs the text of a file.
    pub fn run_file(&mut self, name: &str, text: &str) -> Result<()> {
        let code = self.module.parse_file(name, text)?;
        self.run_text(&code).map(drop)
    }

    /// Evaluates an expression among the module's globals.
    pub fn evaluate(&mut self, name: &str, text: &str) -> Result<Value> {
        let code = self.module.parse_expression(name, text)?;
        self.run_text(&code)
    }

    /// Runs a doctest example from `line` of the file `name`. It prints the values of expressions.
    pub fn run_example(&mut self, name: &str, line: usize, text: &str) -> Result<()> {
        let code = self.module.parse_example(name, line, text)?;
        self.run_text(&code).map(drop)
    }

    /// The syntax of the module, for a caller that parses a text before it runs it.
    pub fn module_mut(&mut self) -> &mut syntax::Module {
        &mut self.module
    }

    /// Runs a text that was parsed by [`Interpreter::module_mut`].
    pub fn run_text(&mut self, code: &Arc<syntax::Function>) -> Result<Value> {
        let result = self.run_top_level(code);
        let flushed = self.output.flush();
        let value = result?;
        flushed?;
        Ok(value)
    }

    /// Every text given so far, for showing a span.
    pub fn sources(&self) -> &SourceMap {
        self.module.sources()
    }

    /// The value of a global or a builtin.
    pub fn global(&mut self, name: &str) -> Option<Value> {
        let id = self.module.declare_global(name);
        self.global_binding(id).borrow().clone()
    }

    /// Assigns to a global.
    pub fn set_global(&mut self, name: &str, value: Value) {
        let id = self.module.declare_global(name);
        self.global_binding(id).borrow_mut().replace(value);
    }

    /// A global starts out holding the builtin of its name, so reading one needs no second step.
    pub(crate) fn global_binding(&mut self, id: GlobalId) -> Binding {
        while self.globals.len() <= id.0 as usize {
            let name = Arc::clone(&self.module.globals()[self.globals.len()]);
            let builtin = self.builtin(&name);
            self.globals.push(Rc::new(Tracked::new(builtin)));
        }
        Rc::clone(&self.globals[id.0 as usize])
    }

    /// Whether a global of this name has a value before the program gives it one.
    pub fn has_builtin(name: &str) -> bool {
        let found = language::lookup(name).or_else(|| builtins::lookup(name));
        found.is_some() || ExceptionKind::named(name).is_some()
    }

    pub(crate) fn builtin(&mut self, name: &str) -> Option<Value> {
        match ExceptionKind::named(name) {
            Some(kind) => Some(Value::Class(self.exception_class(kind))),
            None => language::lookup(name).or_else(|| builtins::lookup(name)),
        }
    }

    /// Whether the program could notice that two calls gave it one object, not two equal ones.
    pub(crate) fn tells_from_copy(&self, result: &Value) -> bool {
        self.compares_identity.get()
            && matches!(
                result,
                Value::Tuple(_) | Value::FrozenSet(_) | Value::Range(_) | Value::Complex(_)
            )
    }

    /// The limits of the run.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Fails once the run has been halted. Every loop that may be long must call it.
    #[inline]
    pub fn poll(&self) -> Result<()> {
        self.rounds.set(self.rounds.get() + 1);
        Ok(self.limits.check()?)
    }

    /// Counts a copy of so many items as work, which brings compiling nearer.
    pub(crate) fn count_copy(&self, items: usize) {
        const ITEMS_IN_A_ROUND: u64 = 32;
        (self.rounds).set(self.rounds.get() + items as u64 / ITEMS_IN_A_ROUND);
    }

    /// Refuses, before it is tried, to allocate `count` items of `size` bytes past the limit.
    pub fn reserve(&self, count: usize, size: usize) -> Result<()> {
        if count.saturating_mul(size) > self.limits.memory() {
            return Err(Halt::Memory.into());
        }
        self.poll()
    }

    /// Runs one level of a recursion whose depth the program decides, within the limits.
    #[inline]
    pub fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.poll()?;
        if stack::is_low() {
            return self.on_new_segment(level);
        }
        stack::counted(|| level(self))
    }

    #[cold]
    #[inline(never)]
    fn on_new_segment<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reserve(self.stack_segments, stack::SEGMENT)?;
        let _filled = Charge::new(stack::SEGMENT);
        self.stack_segments += 1;
        let result = stack::deep(|| level(self));
        self.stack_segments -= 1;
        result
    }

    /// The program's input. Asking for it counts as a side effect.
    pub fn stdin(&mut self) -> &mut dyn BufRead {
        self.world.borrow_mut();
        &mut self.input
    }

    /// The program's output. Asking for it counts as a side effect.
    pub fn stdout(&mut self) -> &mut dyn Write {
        self.world.borrow_mut();
        &mut self.output
    }

    /// The program's error output. Asking for it counts as a side effect.
    pub fn stderr(&mut self) -> &mut dyn Write {
        self.world.borrow_mut();
        &mut self.diagnostics
    }

    fn run_top_level(&mut self, text: &Arc<syntax::Function>) -> Result<Value> {
        let is_first = !std::mem::replace(&mut self.has_run, true);
        let code = self.translate(text, |_| is_first);
        self.run_bound(&Rc::new(Function::new(code, Vec::new(), Vec::new())), &[])
    }

    /// Makes a text ready to run. Code that is translated already would read a newly found memo
    /// without filling it, so `is_new` must hold only for a name that no such code mentions.
    pub(crate) fn translate(
        &mut self,
        code: &Arc<syntax::Function>,
        is_new: impl Fn(&str) -> bool,
    ) -> Rc<Code> {
        self.compares_identity.set(self.module.compares_identity());
        let mut survey = Survey::of(code);
        stack::deep(|| survey.find_patterns(code));
        survey.patterns.retain(|_, pattern| is_new(&pattern.name));
        let names = survey.patterns.values().map(|pattern| pattern.name.clone());
        self.recurrences.memo_names.extend(names);
        let aliases = survey.names_passed_as_memos(code).into_iter();
        self.recurrences
            .memo_names
            .extend(aliases.filter(|name| is_new(name)));
        let mut translator = Translator::new(self);
        translator.survey = survey;
        let code = stack::deep(|| translator.code(code));
        let survey = translator.survey;
        let text = self.sources().whole(code.syntax.span);
        self.prepared.surveys.insert(text, survey);
        code
    }
}

impl Drop for Interpreter {
    /// Functions and the globals that hold them refer to each other.
    fn drop(&mut self) {
        self.retire_all();
        for global in &self.globals {
            let value = global.borrow_mut().take();
            drop(value);
        }
    }
}
