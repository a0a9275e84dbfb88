//! `def`, `lambda`, `class` and `import`.

use std::rc::Rc;
use std::sync::Arc;

use subproblem_syntax::{self as syntax, Expr, Import, Outer, Span, Variable};

use super::{Action, Body, Flow, Frame, Located, Operand, Translator};
use crate::{Class, Error, ExceptionKind, Function, Interpreter, Result, Value, builtins};

/// Special methods that would change what the interpreter takes for granted.
const REFUSED_METHODS: [&str; 9] = [
    "__new__",
    "__del__",
    "__getattr__",
    "__getattribute__",
    "__setattr__",
    "__delattr__",
    "__get__",
    "__set__",
    "__init_subclass__",
];

impl Translator<'_> {
    pub(super) fn function(&mut self, syntax: &Arc<syntax::Function>) -> Operand {
        let code = self.code(syntax);
        let defaults: Vec<Option<Operand>> = (syntax.parameters.named())
            .map(|parameter| parameter.default.as_ref().map(|it| self.operand(it)))
            .collect();
        Operand::new(move |vm, frame| {
            let defaults = (defaults.iter())
                .map(|default| default.as_ref().map(|it| it.get(vm, frame)).transpose())
                .collect::<Result<_>>()?;
            let captured = code.syntax.captures.iter().map(|it| match it.from {
                Outer::Cell(index) => Rc::clone(&frame.cells[index as usize]),
                Outer::Free(index) => Rc::clone(&frame.function.captured[index as usize]),
            });
            let function = Function::new(Rc::clone(&code), captured.collect(), defaults);
            Ok(Value::Function(Rc::new(function)))
        })
    }

    pub(super) fn definition(
        &mut self,
        variable: &Variable,
        decorators: &[Expr],
        value: Operand,
    ) -> Action {
        let decorators = decorators.iter().map(|it| (self.operand(it), it.span));
        let decorators: Vec<(Operand, Span)> = decorators.collect();
        let store = self.store(variable);
        Box::new(move |vm, frame| {
            let decorators = (decorators.iter())
                .map(|(decorator, span)| Ok((decorator.get(vm, frame)?, *span)))
                .collect::<Result<Vec<_>>>()?;
            let mut value = value.get(vm, frame)?;
            for (decorator, span) in decorators.iter().rev() {
                value = vm.call(decorator, &[value]).at(*span)?;
            }
            store(vm, frame, value).map(|()| Flow::Next)
        })
    }

    pub(super) fn class(&mut self, class: &syntax::Class, span: Span) -> Operand {
        let bases: Vec<Operand> = class.bases.iter().map(|it| self.operand(it)).collect();
        let (body, class) = (self.function(&class.body), class.clone());
        Operand::new(move |vm, frame| {
            let mut base = None;
            for operand in &bases {
                match operand.get(vm, frame)? {
                    Value::Builtin(builtin) if builtin.name == "object" => {}
                    Value::Class(class) if base.is_none() => base = Some(class),
                    Value::Class(_) => return Err(Error::unsupported("a second base").at(span)),
                    _ => return Err(Error::unsupported("a built-in base class").at(span)),
                }
            }
            let body = body.get(vm, frame)?;
            build_class(vm, &class, base, &body).at(span)
        })
    }

    pub(super) fn import(&mut self, import: &Import, span: Span) -> Action {
        let (module, member, variable) = match import.clone() {
            Import::Module(module, variable) => (module, None, variable),
            Import::Member(module, member, variable) => (module, Some(member), variable),
            Import::All(module) => {
                return Box::new(move |vm, _| vm.import_all(&module).map(|()| Flow::Next).at(span));
            }
        };
        let store = self.store(&variable);
        let is_deferred = matches!(variable.place, syntax::Place::Global(_))
            && builtins::is_refused(&variable.name);
        Box::new(move |vm, frame| {
            let mut value = vm.import(&module).at(span)?;
            if let Some(member) = &member {
                value = match vm.attribute(&value, member) {
                    // Left unbound, it is refused only if it is used.
                    Err(_) if is_deferred && vm.global(&variable.name).is_none() => {
                        return Ok(Flow::Next);
                    }
                    Err(error) if error.is(ExceptionKind::AttributeError) => {
                        let message = format!("cannot import name '{member}' from '{module}'");
                        let refused = Error::raise(ExceptionKind::ImportError, message).at(span);
                        return Err(error.hint().into_iter().fold(refused, Error::advising));
                    }
                    member => member.at(span)?,
                };
            }
            store(vm, frame, value).map(|()| Flow::Next)
        })
    }
}

fn build_class(
    vm: &mut Interpreter,
    syntax: &syntax::Class,
    base: Option<Rc<Class>>,
    body: &Value,
) -> Result<Value> {
    let mut class = Class::new(Rc::from(&*syntax.body.name), base);
    class.annotated = syntax.annotated.iter().map(|it| Rc::from(&**it)).collect();
    let class = Rc::new(class);
    if let Value::Function(function) = body
        && let Body::Plain(block) = &function.code.body
    {
        let mut frame = Frame::new(function, &[]);
        vm.nested(|vm| block.run(vm, &mut frame))?;
        for (name, slot) in &syntax.attributes {
            if REFUSED_METHODS.contains(&&**name) {
                return Err(Error::unsupported(format!("the method `{name}`")));
            }
            if let Some(value) = frame.locals[*slot as usize].take() {
                class.attributes.borrow_mut().set(&Rc::from(&**name), value);
            }
        }
        if let Some(cell) = syntax.class_cell {
            *frame.cells[cell as usize].borrow_mut() = Some(Value::Class(Rc::clone(&class)));
        }
    }
    builtins::make_fields(&class);
    builtins::make_members(vm, &class)?;
    Ok(Value::Class(class))
}
