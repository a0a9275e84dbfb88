//! `repr` and `ascii`.

use rustc_hash::FxHashSet;

use super::classes::is_printable;
use super::digits;
use super::transform::append;
use crate::builtins::container::dict;
use crate::builtins::modules::counter;
use crate::builtins::number::complex;
use crate::builtins::types;
use crate::{Dict, DictKind, Interpreter, Range, Result, Value};

/// Python's `repr`. [`Interpreter::instance_repr`] shows an instance.
pub fn repr(vm: &mut Interpreter, value: &Value) -> Result<String> {
    let mut printer = Printer {
        out: String::new(),
        open: FxHashSet::default(),
    };
    printer.value(vm, value)?;
    Ok(printer.out)
}

pub fn ascii(vm: &mut Interpreter, value: &Value) -> Result<String> {
    let shown = vm.repr(value)?;
    Ok(shown
        .chars()
        .map(|c| {
            if c.is_ascii() {
                c.to_string()
            } else {
                escaped(c)
            }
        })
        .collect())
}

pub fn float(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value.abs() {
        size if size.is_nan() => "nan".to_owned(),
        f64::INFINITY => format!("{sign}inf"),
        size => format!("{sign}{}", digits::shortest(size, false)),
    }
}

fn escaped(c: char) -> String {
    match c as u32 {
        0x09 => "\\t".to_owned(),
        0x0a => "\\n".to_owned(),
        0x0d => "\\r".to_owned(),
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') {
        '"'
    } else {
        '\''
    };
    let mut out = String::from(quote);
    for c in text.chars() {
        match c {
            _ if c == quote || c == '\\' => out.extend(['\\', c]),
            _ if is_printable(c) => out.push(c),
            _ => out.push_str(&escaped(c)),
        }
    }
    out.push(quote);
    out
}

/// The text of a value that shows no other values.
fn atom(vm: &mut Interpreter, value: &Value) -> Result<Option<String>> {
    let address = value.address().unwrap_or(0);
    Ok(Some(match value.plain() {
        Value::None => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Int(int) => int.to_string(),
        Value::Big(int) => int.to_string(),
        Value::Float(value) => float(*value),
        Value::Complex(number) => complex::repr(number),
        Value::Str(text) => quoted(text.as_str()),
        Value::Bytes(text) => format!("b{}", quoted(text.as_str())),
        Value::Range(range) => match **range {
            Range {
                start,
                stop,
                step: 1,
            } => format!("range({start}, {stop})"),
            Range { start, stop, step } => format!("range({start}, {stop}, {step})"),
        },
        Value::Builtin(class) if types::is_type(class) => {
            format!("<class '{}'>", crate::builtins::qualified_name(class))
        }
        Value::Builtin(builtin) => format!("<built-in function {}>", builtin.name),
        Value::Module(module) => format!("<module '{}'>", module.name),
        _ if let Some(exports) = value.exports() => format!("<module '{}'>", exports.name),
        Value::Function(function) => format!(
            "<function {} at {address:#x}>",
            function.written().qualified_name
        ),
        Value::Class(class) => {
            let is_builtin = class
                .exception
                .is_some_and(|kind| kind.name() == &*class.name);
            format!(
                "<class '{}{}'>",
                if is_builtin { "" } else { "__main__." },
                class.name
            )
        }
        Value::Instance(_) => vm.instance_repr(value)?,
        Value::Slice(_) => return Ok(None),
        _ if value.length().is_some() => return Ok(None),
        _ => format!("<{} object at {address:#x}>", value.type_name()),
    }))
}

struct Printer {
    out: String,
    /// The containers being shown, which show as an ellipsis within themselves.
    open: FxHashSet<Option<usize>>,
}

impl Printer {
    fn value(&mut self, vm: &mut Interpreter, value: &Value) -> Result<()> {
        if let Some(text) = atom(vm, value)? {
            return append(vm, &mut self.out, &text);
        }
        if !self.open.insert(value.address()) {
            self.out += match value {
                Value::Dict(_) => "{...}",
                Value::Tuple(_) => "(...)",
                _ => "[...]",
            };
            return Ok(());
        }
        vm.nested(|vm| self.container(vm, value))?;
        self.open.remove(&value.address());
        Ok(())
    }

    fn container(&mut self, vm: &mut Interpreter, value: &Value) -> Result<()> {
        let name = value.type_name();
        let items = match value {
            Value::Dict(dict) => return self.dict(vm, dict),
            Value::Slice(slice) => {
                vec![slice.start.clone(), slice.stop.clone(), slice.step.clone()]
            }
            _ => vm.collect(value)?,
        };
        match value {
            Value::List(_) => self.items(vm, "[", &items, "]"),
            Value::Tuple(_) => {
                self.items(vm, "(", &items, if items.len() == 1 { ",)" } else { ")" })
            }
            Value::Set(_) if !items.is_empty() => self.items(vm, "{", &items, "}"),
            Value::FrozenSet(_) if !items.is_empty() => self.items(vm, "frozenset({", &items, "})"),
            Value::Deque(deque) => {
                let limit = deque
                    .borrow()
                    .limit
                    .map(|limit| format!(", maxlen={limit}"));
                self.items(
                    vm,
                    "deque([",
                    &items,
                    &format!("]{})", limit.unwrap_or_default()),
                )
            }
            Value::View(view) if matches!(view.dict.borrow().kind, DictKind::Ordered) => {
                self.items(vm, &format!("o{name}(["), &items, "])")
            }
            Value::View(_) => self.items(vm, &format!("{name}(["), &items, "])"),
            _ => self.items(vm, &format!("{name}("), &items, ")"),
        }
    }

    fn items(
        &mut self,
        vm: &mut Interpreter,
        open: &str,
        items: &[Value],
        close: &str,
    ) -> Result<()> {
        self.out += open;
        for (position, item) in items.iter().enumerate() {
            self.out += if position > 0 { ", " } else { "" };
            self.value(vm, item)?;
        }
        self.out += close;
        Ok(())
    }

    fn dict(&mut self, vm: &mut Interpreter, dict: &Dict) -> Result<()> {
        let (kind, entries) = (dict.borrow().kind.clone(), dict::entries(dict));
        match kind {
            DictKind::Plain => self.entries(vm, "{", &entries, "}"),
            DictKind::Default(factory) => {
                self.items(vm, "defaultdict(", &[factory], ", ")?;
                self.entries(vm, "{", &entries, "})")
            }
            DictKind::Counter if entries.is_empty() => self.items(vm, "Counter(", &[], ")"),
            DictKind::Counter => {
                let entries = counter::most_common_first(vm, dict).unwrap_or(entries);
                self.entries(vm, "Counter({", &entries, "})")
            }
            DictKind::Ordered if entries.is_empty() => self.items(vm, "OrderedDict(", &[], ")"),
            DictKind::Ordered => {
                let pairs: Vec<_> = entries
                    .into_iter()
                    .map(|(key, value)| Value::tuple([key, value]))
                    .collect();
                self.items(vm, "OrderedDict([", &pairs, "])")
            }
        }
    }

    fn entries(
        &mut self,
        vm: &mut Interpreter,
        open: &str,
        entries: &[(Value, Value)],
        close: &str,
    ) -> Result<()> {
        self.out += open;
        for (position, (key, value)) in entries.iter().enumerate() {
            self.out += if position > 0 { ", " } else { "" };
            self.value(vm, key)?;
            self.out += ": ";
            self.value(vm, value)?;
        }
        self.out += close;
        Ok(())
    }
}
