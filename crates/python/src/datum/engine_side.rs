//! Data into the engine, and back out of it.

use std::collections::HashMap;
use std::rc::Rc;

use dashu_int::IBig;
use subproblem_interpreter::{
    self as vm, DictKind, Interpreter, List, Members, NumPyTypes, PackedRow, Table, Value,
};

use super::{Array, DEEPEST, Datum};

/// The global that lists the twins. No program can spell it.
const TWINS: &str = "<twins>";

pub fn global(vm: &mut Interpreter, name: &str) -> vm::Result<Value> {
    let missing = || vm::Error::unsupported(format!("the name `{name}`"));
    vm.global(name).ok_or_else(missing)
}

fn twins(vm: &mut Interpreter) -> Rc<List> {
    if let Some(Value::List(twins)) = vm.global(TWINS) {
        return twins;
    }
    let twins = Rc::<List>::default();
    vm.set_global(TWINS, Value::List(Rc::clone(&twins)));
    twins
}

/// Makes the engine's values from CPython's data.
pub struct Import<'a> {
    pub vm: &'a mut Interpreter,
    twins: Rc<List>,
    types: NumPyTypes,
}

impl<'a> Import<'a> {
    pub fn new(vm: &'a mut Interpreter, types: NumPyTypes) -> Self {
        Self {
            twins: twins(vm),
            vm,
            types,
        }
    }

    pub fn value(&mut self, datum: &Datum) -> vm::Result<Value> {
        Ok(match datum {
            Datum::None => Value::None,
            Datum::Bool(truth) => (*truth).into(),
            Datum::Int(number) => (*number).into(),
            Datum::Big(number) => IBig::clone(number).into(),
            Datum::Float(number) => (*number).into(),
            Datum::Str(text) => (**text).into(),
            Datum::Range(range) => (**range).into(),
            Datum::Tuple(items) => Value::tuple(self.values(items)?),
            Datum::Record(record) => {
                let (class, fields) = (global(self.vm, &record.0)?, self.values(&record.1)?);
                self.vm.call(&class, &fields)?
            }
            Datum::List(items) => Value::list(self.values(items)?),
            Datum::Ints(numbers) => Value::list(numbers.iter().copied().map(Value::Int).collect()),
            Datum::Floats(numbers) => {
                Value::list(numbers.iter().copied().map(Value::Float).collect())
            }
            Datum::Set(items) => Value::Set(self.members(items)?.shared()),
            Datum::FrozenSet(items) => Value::FrozenSet(self.members(items)?.shared()),
            Datum::Dict(entries) => Value::dict(self.table(entries)?),
            Datum::Counter(entries) => Value::dict_of_kind(self.table(entries)?, DictKind::Counter),
            Datum::NumPy(dtype, number) if self.types.keeps(*dtype) => {
                Value::numpy_number(*dtype, self.value(number)?)
            }
            Datum::NumPy(_, number) => self.value(number)?,
            Datum::Pandas(role, inner) => Value::pandas(*role, self.value(inner)?),
            Datum::Array(array) => {
                let whole = 0..(*array.bytes).as_ref().len();
                array.rows(&array.shape, whole, self.types, &mut HashMap::new())
            }
            Datum::Global(name) => global(self.vm, name)?,
            Datum::NewTwin(content) => {
                let value = self.value(content)?;
                self.twins.borrow_mut().push(value.clone());
                value
            }
            Datum::Twin(number) => self.twins.borrow()[*number].clone(),
        })
    }

    pub fn values(&mut self, items: &[Datum]) -> vm::Result<Vec<Value>> {
        items.iter().map(|item| self.value(item)).collect()
    }

    /// The members in their order. If adding them one by one gives it, sets made from these will have
    /// CPython's order too.
    fn members(&mut self, items: &[Datum]) -> vm::Result<Members> {
        let items = self.values(items)?;
        let rebuilt = Members::of(items.clone())?;
        if rebuilt.keys().zip(&items).all(|(own, item)| own.is(item)) {
            return Ok(rebuilt);
        }
        let mut table = Table::default();
        for item in items {
            table.insert(item, ())?;
        }
        Ok(table.into())
    }

    fn table(&mut self, entries: &[(Datum, Datum)]) -> vm::Result<Table<Value>> {
        let mut table = Table::default();
        for (key, value) in entries {
            table.insert(self.value(key)?, self.value(value)?)?;
        }
        Ok(table)
    }
}

/// The most numbers of an array that are remembered, so that equal ones can be one object.
const MOST_SHARED: usize = 1 << 16;

/// An array with more numbers stays packed for the interpreter too, and explanations don't show them.
const MOST_LISTED: usize = 1 << 20;

impl Array {
    /// Compiled code reads the numbers where they lie. The interpreter gets lists, whose typed
    /// numbers are `shared`.
    fn rows(
        &self,
        shape: &[usize],
        part: std::ops::Range<usize>,
        types: NumPyTypes,
        shared: &mut HashMap<u64, Value>,
    ) -> Value {
        let dtype = self.dtype;
        if let [count, inner @ ..] = shape
            && !inner.is_empty()
        {
            let size = part.len() / count.max(&1);
            let starts = (0..*count).map(|index| part.start + index * size);
            let rows = starts.map(|start| self.rows(inner, start..start + size, types, shared));
            return Value::array(dtype, rows.collect());
        }
        let bytes = self.bytes.clone();
        let is_typed = types == NumPyTypes::Floats && types.keeps(dtype);
        let row = PackedRow {
            dtype,
            bytes,
            part,
            is_typed,
        };
        let typed = |item| match item {
            Value::Float(number) if types.keeps(dtype) => {
                if shared.len() > MOST_SHARED {
                    shared.clear();
                }
                let make = || Value::numpy_number(dtype, item);
                shared.entry(number.to_bits()).or_insert_with(make).clone()
            }
            _ => item,
        };
        match types {
            NumPyTypes::All => row.into(),
            _ if self.shape.iter().product::<usize>() > MOST_LISTED => row.into(),
            _ => Value::array(dtype, row.items().map(typed).collect()),
        }
    }
}

/// Makes data from the engine's values.
#[derive(Default)]
pub struct Export {
    /// The number of each twin, by its address. Without it, only immutable values may leave.
    numbers: Option<HashMap<usize, usize>>,
    twins: Vec<Value>,
}

impl Export {
    /// One that takes lists and dicts too, and knows those that came from CPython.
    pub fn with_twins(vm: &mut Interpreter) -> Self {
        let twins = twins(vm).borrow().clone();
        let numbered = twins.iter().enumerate();
        let numbers = numbered.filter_map(|(number, twin)| Some((twin.address()?, number)));
        Self {
            numbers: Some(numbers.collect()),
            twins,
        }
    }

    pub fn datum(&mut self, value: &Value) -> vm::Result<Datum> {
        self.nested(value, 0)
    }

    /// What each list, dict and set that came from CPython holds now, with its number.
    pub fn contents(&mut self, count: usize) -> vm::Result<Vec<(usize, Datum)>> {
        let imported = self.twins[..count].to_vec();
        let twins = imported.into_iter().enumerate();
        let is_mutable =
            |twin: &Value| matches!(twin, Value::List(_) | Value::Dict(_) | Value::Set(_));
        let twins = twins.filter(|(_, twin)| is_mutable(twin));
        (twins.map(|(number, twin)| Ok((number, self.content(&twin, 0)?)))).collect()
    }

    pub fn twin_count(&self) -> usize {
        self.twins.len()
    }

    fn nested(&mut self, value: &Value, depth: usize) -> vm::Result<Datum> {
        let numbers = self.numbers.as_ref();
        if let Some(&number) = (numbers.zip(value.address())).and_then(|(all, at)| all.get(&at)) {
            return Ok(Datum::Twin(number));
        }
        if depth > DEEPEST {
            return Err(vm::Error::unsupported("so deeply nested a result"));
        }
        let is_plain_dict =
            matches!(value, Value::Dict(dict) if matches!(dict.borrow().kind, DictKind::Plain));
        Ok(match value {
            Value::None => Datum::None,
            Value::Bool(truth) => Datum::Bool(*truth),
            Value::Int(number) => Datum::Int(*number),
            Value::Big(number) => Datum::Big(Box::new(IBig::clone(number))),
            Value::Float(number) => Datum::Float(*number),
            Value::Str(text) => Datum::Str(text.as_str().into()),
            Value::Tuple(items) => Datum::Tuple(self.items(items.iter(), depth)?),
            _ if let Some((dtype, number)) = value.as_numpy_number() => {
                Datum::NumPy(dtype, self.datum(number)?.into())
            }
            _ if numbers.is_some() && (is_plain_dict || matches!(value, Value::List(_))) => {
                let content = self.content(value, depth)?;
                let entry = value.address().map(|address| (address, self.twins.len()));
                self.numbers.get_or_insert_default().extend(entry);
                self.twins.push(value.clone());
                Datum::NewTwin(content.into())
            }
            _ => {
                let kind = value.type_name();
                return Err(vm::Error::unsupported(format!("returning a {kind}")));
            }
        })
    }

    fn content(&mut self, container: &Value, depth: usize) -> vm::Result<Datum> {
        Ok(match container {
            Value::List(items) => Datum::List(self.items(items.borrow().iter(), depth)?),
            Value::Set(items) => Datum::Set(self.items(items.borrow().keys(), depth)?),
            Value::Dict(dict) => {
                let mut entries = Vec::new();
                for (key, value) in dict.borrow().table.iter() {
                    entries.push((self.nested(key, depth + 1)?, self.nested(value, depth + 1)?));
                }
                Datum::Dict(entries)
            }
            _ => Datum::None,
        })
    }

    fn items<'a>(
        &mut self,
        items: impl Iterator<Item = &'a Value>,
        depth: usize,
    ) -> vm::Result<Vec<Datum>> {
        items.map(|item| self.nested(item, depth + 1)).collect()
    }
}
