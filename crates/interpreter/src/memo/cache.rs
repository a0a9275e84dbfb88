//! `functools.cache` and `lru_cache`, with Python's rules for keys and eviction.

use std::borrow::Cow;
use std::cell::RefCell;
use std::mem::discriminant;
use std::rc::Rc;

use super::snapshot::Snapshot;
use super::store::{KEYWORDS, Slot};
use super::{Kind, Lookup, Recurrence, Ticket};
use crate::builtins::record_class;
use crate::life::Event;
use crate::ops::Found;
use crate::value::mix;
use crate::value::tracked::Moment;
use crate::{Args, Builtin, Error, Function, Interpreter, Result, Table, Value, width};

const DEFAULT_LIMIT: i64 = 128;

pub(crate) struct Cache {
    /// The `maxsize`.
    pub(super) limit: Option<usize>,
    typed: bool,
    /// Whether it stands for the dict of a decorator of the program's, which has a dict's keys.
    is_home_made: bool,
    /// The entries of a bounded cache, least recently used first.
    pub(super) recent: RefCell<Table<Value>>,
    /// The mutable entries that it has returned since an undecorated recursion began to depend on it.
    pub(super) returned: RefCell<Option<Snapshot>>,
    pub(super) wrapped: Rc<Function>,
}

/// The arguments of a call as one list.
pub(super) fn flatten(args: Args<'_>) -> Cow<'_, [Value]> {
    if args.keywords.is_empty() {
        return Cow::Borrowed(args.positional);
    }
    let mut key = args.to_vec();
    key.push(Value::Builtin(&KEYWORDS));
    for (name, value) in args.keywords {
        key.extend([Value::from(&**name), value.clone()]);
    }
    Cow::Owned(key)
}

#[inline]
fn hash(key: &[Value]) -> Result<u64> {
    key.iter()
        .try_fold(0, |hash, it| Ok(mix(hash, it.key_hash()?)))
}

/// Python uses a lone `int` or `str` as the key itself, so it equals no other lone argument.
fn is_own_key(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Big(_) | Value::Str(_))
}

impl Cache {
    #[inline]
    fn sameness(&self, length: usize) -> impl Fn(&Value, &Value) -> bool {
        move |a, b| {
            let types_agree = || {
                discriminant(a) == discriminant(b)
                    || !self.typed
                        && (length > 1 || self.is_home_made || is_own_key(a) == is_own_key(b))
            };
            a.same_key(b) && types_agree()
        }
    }

    fn bounded_key(&self, args: Args<'_>) -> Value {
        let key = flatten(args);
        let types = key.iter().filter(|_| self.typed);
        match &*key {
            [only] if is_own_key(only) => only.clone(),
            _ => Value::tuple((key.iter().cloned()).chain(types.map(|it| it.type_name().into()))),
        }
    }

    /// An unbounded cache's entry for a call, or the error of an unhashable argument.
    pub(super) fn held(&self, it: &Recurrence, args: Args<'_>) -> Result<Option<Value>> {
        let (key, memo) = (flatten(args), &mut it.state.borrow_mut().memo);
        let entry = memo.find(hash(&key)?, &key, self.sameness(key.len()));
        Ok(entry.and_then(|entry| match memo.slot(entry) {
            Slot::Done(value) => Some(value.clone()),
            _ => None,
        }))
    }

    #[inline]
    fn note_returned(&self, entry: &Value) {
        if entry.address().is_some()
            && let Some(returned) = &mut *self.returned.borrow_mut()
        {
            returned.include(entry);
        }
    }

    #[inline]
    pub(super) fn store(
        &self,
        it: &Recurrence,
        args: Args<'_>,
        ticket: Ticket,
        value: &Value,
    ) -> Result<()> {
        self.note_returned(value);
        let mut state = it.state.borrow_mut();
        if state.fill(ticket, Slot::Done(value.clone())) {
            return Ok(());
        }
        if ticket.generation != state.life.generation() {
            // It was cleared during the call, so nothing is known of the data under this entry.
            state.born = Some(Moment::default());
        }
        let Some(limit) = self.limit else {
            let key = flatten(args);
            let entry = (state.memo).entry(hash(&key)?, &key, self.sameness(key.len()));
            *state.memo.slot(entry) = Slot::Done(value.clone());
            return Ok(());
        };
        let (key, mut recent) = (self.bounded_key(args), self.recent.borrow_mut());
        if limit > 0 && !recent.contains(&key)? {
            if recent.len() == limit {
                recent.pop_first();
            }
            recent.insert(key, value.clone())?;
        }
        Ok(())
    }

    fn look_up_bounded(&self, args: Args<'_>) -> Result<Option<Value>> {
        let mut recent = self.recent.borrow_mut();
        if self.limit == Some(0) {
            return Ok(None);
        }
        let Some((key, value)) = recent.remove(&self.bounded_key(args))? else {
            return Ok(None);
        };
        recent.insert(key, value.clone())?;
        Ok(Some(value))
    }
}

impl Interpreter {
    #[inline]
    pub(super) fn look_up_cached(
        &mut self,
        function: &Rc<Function>,
        it: &Recurrence,
        cache: &Cache,
        args: Args<'_>,
    ) -> Result<Lookup> {
        let mut state = it.state.borrow_mut();
        state.born.get_or_insert_with(Moment::now);
        if cache.limit.is_some() {
            return Ok(cache
                .look_up_bounded(args)?
                .map_or(state.unrecorded(), Lookup::Hit));
        }
        let key = flatten(args);
        let entry = (state.memo).entry(hash(&key)?, &key, cache.sameness(key.len()));
        let since = match state.memo.slot(entry) {
            Slot::Done(value) => {
                cache.note_returned(value);
                return Ok(Lookup::Hit(value.clone()));
            }
            Slot::Vacant => return Ok(state.start(entry)),
            Slot::Running(since) => *since,
        };
        // A replay stands for earlier calls, which had ended before this state began to run.
        if self.recurrences.replaying {
            state.counts_lost = true;
            return Ok(state.start(entry));
        }
        drop(state);
        // An impure function may well end after it meets a running state, as with a visited set.
        if self.tally(it).credit >= 0 && self.world.changed() < since {
            let snapshot = self.snapshot(function, it, key.to_vec());
            if snapshot.changed < since && !snapshot.is_opaque {
                return Err(self.start_cycle(function, args, entry));
            }
        }
        Ok(it.state.borrow_mut().start(entry))
    }
}

/// Adds to the advice on an unhashable argument which one it is.
#[cold]
pub(super) fn naming_argument(error: Error, function: &Function, args: Args<'_>) -> Error {
    let (written, slots) = (function.written(), function.bind(args).unwrap_or_default());
    let mut arguments = written.locals.iter().zip(&slots);
    let culprit = arguments.find(|(_, value)| value.key_hash().is_err());
    let (Some((name, _)), Some(advice)) = (culprit, error.hint()) else {
        return error;
    };
    let advice = format!(
        "the cache of `{}` uses the argument `{name}` as a key, but {advice}",
        written.name
    );
    error.advising(advice)
}

/// `functools.cache`
pub(crate) fn cache(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    decorate(&args[0], None, false)
}

/// `functools.lru_cache`
pub(crate) fn lru_cache(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    static DECORATOR: Builtin = Builtin::new("lru_cache", 3..=3, |_, args| {
        let limit = args[0].as_int().map(width::count);
        decorate(&args[2], limit, args[1].is(&true.into()))
    });
    let typed = args
        .either(1, "typed")
        .map_or(Ok(false), |it| vm.truth(it))?;
    let limit = match args.either(0, "maxsize") {
        None => Value::Int(DEFAULT_LIMIT),
        Some(limit @ (Value::None | Value::Int(_) | Value::Bool(_) | Value::Big(_))) => {
            limit.clone()
        }
        Some(function) => return decorate(function, Some(DEFAULT_LIMIT as usize), typed),
    };
    let decorator = Value::method(limit, Value::Builtin(&DECORATOR));
    Ok(Value::method(typed.into(), decorator))
}

/// What a decorator of the program's makes of a function, if it is proven to be just a cache.
pub(crate) fn home_made_cache(wrapped: &Rc<Function>) -> Function {
    wrapped.with(Recurrence::new(Kind::Cache(Cache {
        limit: None,
        typed: false,
        is_home_made: true,
        recent: RefCell::default(),
        returned: RefCell::default(),
        wrapped: Rc::clone(wrapped),
    })))
}

fn decorate(callable: &Value, limit: Option<usize>, typed: bool) -> Result<Value> {
    match callable {
        Value::Function(wrapped) if wrapped.cache().is_none() => {
            let recurrence = Recurrence::new(Kind::Cache(Cache {
                limit,
                typed,
                is_home_made: false,
                recent: RefCell::default(),
                returned: RefCell::default(),
                wrapped: Rc::clone(wrapped),
            }));
            Ok(Value::Function(Rc::new(wrapped.with(recurrence))))
        }
        Value::Method(method) => {
            let callable = decorate(&method.callable, limit, typed)?;
            Ok(Value::method(method.receiver.clone(), callable))
        }
        Value::Function(_) | Value::Builtin(_) | Value::Class(_) | Value::Instance(_) => Err(
            Error::unsupported("caching anything but a plain function of the program"),
        ),
        _ => Err(Error::type_error("the first argument must be callable")),
    }
}

impl Function {
    pub(crate) fn cache(&self) -> Option<(&Recurrence, &Cache)> {
        let recurrence = self.recurrence.as_deref()?;
        match &recurrence.kind {
            Kind::Cache(cache) => Some((recurrence, cache)),
            _ => None,
        }
    }

    /// How many times this function, and the one that it wraps, capture a variable.
    pub(crate) fn captures_of(&self, variable: &crate::function::Binding) -> usize {
        let own = self.captured.iter().filter(|it| Rc::ptr_eq(it, variable));
        let wrapped = self.cache().map(|(_, cache)| &cache.wrapped);
        let wrapped = wrapped.filter(|wrapped| Rc::strong_count(wrapped) == 1);
        own.count() + wrapped.map_or(0, |wrapped| wrapped.captures_of(variable))
    }
}

/// The attributes that caching gives a function.
pub(crate) fn cache_attribute(function: &Rc<Function>, name: &str) -> Option<Found> {
    static CLEAR: Builtin = Builtin::new("cache_clear", 1..=1, cache_clear);
    static INFO: Builtin = Builtin::new("cache_info", 1..=1, cache_info);
    static PARAMETERS: Builtin = Builtin::new("cache_parameters", 1..=1, cache_parameters);
    let (_, cache) = function.cache().filter(|(_, cache)| !cache.is_home_made)?;
    let method = match name {
        "cache_clear" => &CLEAR,
        "cache_info" => &INFO,
        "cache_parameters" => &PARAMETERS,
        "__wrapped__" => return Some(Found::Plain(Value::Function(Rc::clone(&cache.wrapped)))),
        _ => return None,
    };
    let receiver = Value::Function(Rc::clone(function));
    Some(Found::Bound(method.into(), receiver))
}

fn cached(value: &Value) -> Result<(&Rc<Function>, &Recurrence, &Cache)> {
    let found = match value {
        Value::Function(function) => function.cache().map(|(it, cache)| (function, it, cache)),
        _ => None,
    };
    found.ok_or_else(|| Error::type_error("the function has no cache"))
}

fn cache_clear(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (function, it, cache) = cached(&args[0])?;
    vm.clear(function, it)?;
    cache.recent.take();
    cache.returned.take();
    Ok(Value::None)
}

fn cache_info(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (function, it, cache) = cached(&args[0])?;
    // The counts are no data that a snapshot watches, so reading them is treated as input.
    vm.world.borrow_mut();
    vm.meet(function, it, Event::Read)?;
    let mut state = it.state.borrow_mut();
    if state.counts_lost {
        let construct = "`cache_info` of a cache whose hits were skipped for speed";
        let advice = "`--strategy interpret` skips none, if the callers have `@cache` too";
        return Err(Error::unsupported(construct).advising(advice));
    }
    let entries = 0..state.memo.len() as u32;
    let done = entries.filter(|&entry| matches!(state.memo.slot(entry), Slot::Done(_)));
    let size = done.count() + cache.recent.borrow().len();
    thread_local! {
        static CLASS: Value = record_class("CacheInfo", &["hits", "misses", "maxsize", "currsize"]);
    }
    let (hits, misses) = (state.hits as i64, state.misses as i64);
    drop(state);
    let limit = cache.limit.map_or(Value::None, Value::from);
    vm.call(
        &CLASS.with(Value::clone),
        &[hits.into(), misses.into(), limit, size.into()],
    )
}

fn cache_parameters(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let (_, _, cache) = cached(&args[0])?;
    let mut parameters = Table::default();
    parameters.insert(
        "maxsize".into(),
        cache.limit.map_or(Value::None, Value::from),
    )?;
    parameters.insert("typed".into(), cache.typed.into())?;
    Ok(Value::dict(parameters))
}
