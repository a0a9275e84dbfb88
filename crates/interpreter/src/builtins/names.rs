//! Finding a builtin by its name, and what to say when there is none.

use super::container::{deque, dict, list, sequence, set};
use super::{functions, iterators, modules, number, special, text, types};
use crate::{Builtin, DictKind, Error, ExceptionKind, Result, Value};

static GLOBALS: [&[Builtin]; 3] = [functions::FUNCTIONS, types::TYPES, iterators::FUNCTIONS];

/// CPython's builtins that the subset lacks.
const REFUSED_BUILTINS: &str = "__builtins__ __debug__ __doc__ __file__ __import__ aiter anext \
    breakpoint bytearray bytes compile delattr dir eval exec globals help locals \
    memoryview setattr vars NotImplemented Ellipsis SystemExit GeneratorExit IOError \
    ModuleNotFoundError FileNotFoundError FloatingPointError TimeoutError UnicodeError \
    UnicodeDecodeError SyntaxError SystemError Warning";

/// Members of modules that the subset lacks, and that templates or LeetCode import by name.
const REFUSED_IMPORTS: &str = "BytesIO Decimal GeneratorType IOBase LifoQueue PriorityQueue Queue \
    SortedDict SortedList SortedSet StringIO argv array attrgetter choice field getcontext \
    getrandbits mean median methodcaller Path perf_counter pprint randint random randrange re sample \
    shuffle time iconcat imatmul indexOf length_hint matmul singledispatchmethod";

pub(super) fn find(tables: &[&'static [Builtin]], name: &str) -> Option<&'static Builtin> {
    tables
        .iter()
        .find_map(|table| table.iter().find(|builtin| builtin.name == name))
}

/// The value of a name that the program never assigned: a builtin or an implicit import.
pub fn lookup(name: &str) -> Option<Value> {
    find(&GLOBALS, name)
        .map(Value::Builtin)
        .or_else(|| modules::implicit(name))
}

/// The import that CPython needs for a name which needs none here. `bisect` is the module if it
/// `has_attribute`, and otherwise the function.
pub fn implicit_import(name: &str, has_attribute: bool) -> Option<String> {
    let value = modules::implicit(name).filter(|_| find(&GLOBALS, name).is_none())?;
    if matches!(value, Value::Module(_)) || has_attribute && modules::namesake(name).is_some() {
        return Some(format!("import {name}"));
    }
    let module = modules::all().find(|module| module.member(name).is_some())?;
    Some(format!("from {} import {name}", module.name))
}

/// Every name that needs no definition, for suggestions.
pub fn names() -> impl Iterator<Item = &'static str> {
    let builtins = GLOBALS.into_iter().flatten().map(|builtin| builtin.name);
    builtins
        .chain(["True", "False", "None"])
        .chain(modules::implicit_names())
}

/// A name that only this builtin has, such as `pow`, `math.pow` or `str.count`.
pub fn qualified_name(builtin: &'static Builtin) -> String {
    let holds = |table: &[Builtin]| table.as_ptr_range().contains(&std::ptr::from_ref(builtin));
    let module = modules::all().find(|module| holds(module.functions));
    let class = || types::all().find(|class| methods_of(class.name).iter().any(|it| holds(it)));
    match module
        .map(|module| module.name)
        .or_else(|| Some(class()?.name))
    {
        Some(owner) => format!("{owner}.{}", builtin.name),
        None => builtin.name.to_owned(),
    }
}

/// Whether a global of this name is refused when it is read. Importing it can then be skipped.
pub(crate) fn is_refused(name: &str) -> bool {
    lists(REFUSED_BUILTINS, name) || lists(REFUSED_IMPORTS, name) || modules::lacks_implicit(name)
}

/// The keyword arguments that CPython's builtin of this name takes, and ours does not.
pub(crate) fn refused_keywords(builtin: &str) -> &'static str {
    match builtin {
        "bisect" | "bisect_left" | "bisect_right" => "a x",
        "insort" | "insort_left" | "insort_right" => "a x",
        "cast" => "typ val",
        "cmp_to_key" => "mycmp",
        "compress" => "data selectors",
        "copy" | "deepcopy" => "x memo",
        "dataclass" => "init repr eq unsafe_hash match_args kw_only weakref_slot",
        "exit" | "quit" => "code",
        "Fraction" => "numerator denominator",
        "fromkeys" => "iterable value",
        "isclose" => "a b",
        "mean" | "fmean" | "median" => "data weights",
        "move_to_end" | "pop" | "setdefault" => "key default",
        "namedtuple" => "typename field_names rename module",
        "nlargest" | "nsmallest" => "n iterable",
        "property" => "fget fset fdel doc",
        "repeat" => "object",
        "str" => "object encoding errors",
        "Thread" => "group kwargs",
        "wraps" => "wrapped assigned updated",
        _ => "",
    }
}

/// Whether a name is among some that are separated by spaces.
pub(crate) fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// The error for a global that has no value: a refusal if CPython knows the name.
pub fn unknown_name(name: &str) -> Error {
    if is_refused(name) {
        return Error::only_in_cpython(format!("`{name}`"));
    }
    Error::raise(
        ExceptionKind::NameError,
        format!("name '{name}' is not defined"),
    )
}

/// The tables of methods of the type of this name.
fn methods_of(class: &str) -> [&'static [Builtin]; 2] {
    match class {
        "list" => [list::METHODS, sequence::METHODS],
        "str" => [text::search::METHODS, text::transform::METHODS],
        "bytes" => [text::bytes::METHODS, &[]],
        "dict" | "defaultdict" => [dict::METHODS, &[]],
        "Counter" => [modules::counter::METHODS, dict::METHODS],
        "OrderedDict" => [dict::ORDERED_METHODS, dict::METHODS],
        "set" => [set::CHANGES, set::QUERIES],
        "frozenset" => [set::QUERIES, &[]],
        "deque" => [deque::METHODS, sequence::METHODS],
        "tuple" | "range" => [sequence::METHODS, &[]],
        "int" | "bool" => [number::methods::INT, &[]],
        "float" => [number::methods::FLOAT, &[]],
        "complex" => [number::complex::METHODS, &[]],
        modules::system::STDIN | modules::system::STDIN_BUFFER => {
            [modules::system::STDIN_METHODS, &[]]
        }
        _ => [&[], &[]],
    }
}

/// The method of a built-in value. It is called with `receiver` as its first argument.
pub fn method(receiver: &Value, name: &str) -> Option<&'static Builtin> {
    if name.starts_with('_') {
        return special::method(receiver, name);
    }
    find(&methods_of(receiver.type_name()), name)
}

/// Any other attribute of a built-in value or type, such as `dict.fromkeys`, `str.upper` or
/// `deque.maxlen`; or the refusal or `AttributeError` for a value of any kind that lacks it.
pub fn attribute(receiver: &Value, name: &str) -> Result<Value> {
    if let Value::Module(module) = receiver {
        return module
            .member(name)
            .ok_or_else(|| modules::missing_member(module, name));
    }
    data_attribute(receiver, name).ok_or_else(|| missing(receiver, name))
}

fn data_attribute(receiver: &Value, name: &str) -> Option<Value> {
    Some(match (receiver, name) {
        (Value::Builtin(builtin), "__name__") => builtin.name.into(),
        (Value::Builtin(class), _) => match (class.name, name) {
            ("dict" | "OrderedDict", "fromkeys") => {
                Value::method(receiver.clone(), (&dict::FROM_KEYS).into())
            }
            ("chain", "from_iterable") => (&modules::itertools::FROM_ITERABLE).into(),
            ("str", "maketrans") => (&text::transform::MAKE_TRANSLATION).into(),
            _ => match modules::namesake(class.name) {
                Some(module) => module.member(name)?,
                None if name.starts_with('_') => {
                    find(&special::methods_of(class.name), name)?.into()
                }
                None => find(&methods_of(class.name), name)?.into(),
            },
        },
        (_, "__class__") => types::type_of(receiver).ok()?,
        (Value::Str(_), "maketrans") => (&text::transform::MAKE_TRANSLATION).into(),
        (Value::Int(_) | Value::Big(_) | Value::Float(_), "real") => receiver.clone(),
        (Value::Int(_) | Value::Big(_), "imag") => Value::Int(0),
        (Value::Float(_), "imag") => Value::Float(0.0),
        (Value::Complex(number), "real") => number.real.into(),
        (Value::Complex(number), "imag") => number.imag.into(),
        (Value::Int(_) | Value::Big(_), "numerator") => receiver.clone(),
        (Value::Int(_) | Value::Big(_), "denominator") => Value::Int(1),
        (Value::Iterator(lazy), "buffer") if lazy.name == modules::system::STDIN => {
            modules::system::stdin_buffer()
        }
        (Value::Range(range), "start") => range.start.into(),
        (Value::Range(range), "stop") => range.stop.into(),
        (Value::Range(range), "step") => range.step.into(),
        (Value::Slice(slice), "start") => slice.start.clone(),
        (Value::Slice(slice), "stop") => slice.stop.clone(),
        (Value::Slice(slice), "step") => slice.step.clone(),
        (Value::Deque(deque), "maxlen") => deque.borrow().limit.map_or(Value::None, Value::from),
        (Value::Dict(dict), "default_factory") => match &dict.borrow().kind {
            DictKind::Default(factory) => factory.clone(),
            _ => return None,
        },
        _ => return None,
    })
}

/// The attributes that CPython's type of this name has beyond ours; none if there are too many.
fn refused_attributes(class: &str) -> Option<&'static str> {
    Some(match class {
        "NoneType" | "list" | "tuple" | "set" | "frozenset" => "",
        "complex" => "imag real",
        "deque" => "maxlen",
        "range" => "start step stop",
        "dict" | "OrderedDict" => "fromkeys",
        "defaultdict" => "default_factory fromkeys",
        "Counter" => "_keep_positive fromkeys",
        "str" => "casefold format_map isidentifier",
        "int" | "bool" => "conjugate denominator from_bytes imag numerator real to_bytes",
        "float" => "conjugate fromhex hex imag real",
        "dict_keys" | "dict_values" | "dict_items" => "isdisjoint mapping",
        _ => return None,
    })
}

fn missing(receiver: &Value, name: &str) -> Error {
    let (class, owner) = match receiver {
        Value::Builtin(class) => (class.name, format!("type object '{}'", class.name)),
        _ => (
            receiver.type_name(),
            format!("'{}' object", receiver.type_name()),
        ),
    };
    let is_refused =
        |known| lists(known, name) || name == "mro" && matches!(receiver, Value::Builtin(_));
    let error = if name.starts_with("__") || refused_attributes(class).is_none_or(is_refused) {
        Error::only_in_cpython(format!("`{class}.{name}`"))
    } else {
        Error::attribute_error(format!("{owner} has no attribute '{name}'"))
    };
    error.suggesting(
        name,
        methods_of(class)
            .into_iter()
            .flatten()
            .map(|method| method.name),
    )
}
