//! Tells that a loop of calls from Python can't have changed an array between two of them.
//!
//! A *stretch* is some of a frame's code that control can't leave and come back to: the loops around
//! a call, or the one call that a comprehension feeds. It is *harmless* if all that it names is plain
//! data, a builtin that changes none, or a function that the engine has found pure. Then it can make
//! nothing else either. So two calls from one run of a harmless stretch see the same arrays, unless
//! another thread or a signal's handler has changed them.

use std::ops::RangeInclusive;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyCode, PyDict, PyFloat, PyInt, PyList, PyRange, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

const BUILTINS: [&str; 18] = [
    "abs",
    "all",
    "any",
    "bool",
    "enumerate",
    "float",
    "int",
    "len",
    "list",
    "max",
    "min",
    "print",
    "range",
    "reversed",
    "round",
    "sorted",
    "sum",
    "zip",
];
/// The attributes that change no array, whether of a list, an array or `math`.
const ATTRIBUTES: [&str; 8] = [
    "append", "index", "inf", "shape", "size", "exp", "log", "sqrt",
];
/// The flags of code that can be suspended: a generator, a coroutine or an asynchronous generator.
const SUSPENDS: u32 = 0x20 | 0x80 | 0x200;
/// How far into lists the search for what is not plain goes.
const DEEPEST: usize = 4;

/// One run of a stretch.
pub struct Run {
    /// It is kept alive, so that no other frame has its address.
    anchor: Py<PyAny>,
    offsets: RangeInclusive<usize>,
    pub is_harmless: bool,
}

/// The frame that is calling the package.
pub struct Caller<'py> {
    /// The function's own frame, and where it is.
    frame: Bound<'py, PyAny>,
    offset: usize,
    /// The outermost comprehension within that, if one is running.
    comprehension: Option<Bound<'py, PyAny>>,
}

struct Instruction<'py> {
    name: String,
    offset: usize,
    argument: Bound<'py, PyAny>,
    shown: String,
    /// The line and the column where its source starts, and those where it ends.
    span: Option<[(usize, usize); 2]>,
    target: Option<usize>,
}

/// What a stretch may use.
pub struct Trusted<'a, 'py> {
    /// The pure functions, as keys.
    pub functions: &'a Bound<'py, PyDict>,
    /// The arrays that must not change.
    pub arrays: Vec<Bound<'py, PyAny>>,
}

impl Run {
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.anchor)
    }

    pub fn includes(&self, caller: &Caller<'_>) -> bool {
        let is_anchor = |frame: &Bound<'_, PyAny>| frame.is(&self.anchor);
        self.offsets.contains(&caller.offset)
            && (is_anchor(&caller.frame) || caller.comprehension.iter().any(is_anchor))
    }
}

impl<'py> Caller<'py> {
    pub fn find(py: Python<'py>) -> PyResult<Self> {
        let mut frame = py
            .import(intern!(py, "sys"))?
            .call_method0(intern!(py, "_getframe"))?;
        let mut comprehension = None;
        loop {
            let (code, back) = (
                frame.getattr(intern!(py, "f_code"))?,
                frame.getattr(intern!(py, "f_back"))?,
            );
            let module = frame
                .getattr(intern!(py, "f_globals"))?
                .get_item(intern!(py, "__name__"))
                .ok();
            let is_ours = module.is_some_and(|name| {
                name.extract()
                    .is_ok_and(|name: &str| name.starts_with("subproblem._"))
            });
            let name = code.getattr(intern!(py, "co_name"))?;
            let name: &str = name.extract()?;
            if back.is_none() || !(is_ours || name.starts_with('<') && is_made_by(&code, &back)?) {
                let offset = frame.getattr(intern!(py, "f_lasti"))?.extract()?;
                return Ok(Self {
                    frame,
                    offset,
                    comprehension,
                });
            }
            if !is_ours {
                comprehension = (name != "<lambda>").then_some(frame);
            }
            frame = back;
        }
    }

    /// The run of the stretch that this call is made from.
    pub fn run(&self, trusted: &Trusted<'_, 'py>) -> PyResult<Run> {
        let code = self.frame.getattr("f_code")?;
        let all = instructions(&code)?;
        let current = all.iter().rfind(|it| it.offset <= self.offset);
        let is_call = current.is_some_and(|it| it.name.contains("CALL"));
        let comprehension = self.comprehension.as_ref().filter(|_| is_call);
        let (mut first, mut last) = (current.map_or(0, |it| it.offset), self.offset);
        let mut loops: Vec<_> = (all.iter().filter(|_| comprehension.is_none()))
            .filter_map(|it| Some((it.target.filter(|&target| target <= it.offset)?, it.offset)))
            .collect();
        while let Some(at) = loops
            .iter()
            .position(|&(start, end)| start <= last && first <= end)
        {
            let (start, end) = loops.swap_remove(at);
            (first, last) = (first.min(start), last.max(end));
        }
        // What a loop goes through, or a call is given, was named earlier in the same source.
        let offsets = first..=last;
        // Since 3.14, the loop that `all` or `any` becomes has only that name for its source.
        let running = (self.comprehension.as_ref())
            .map(|frame| frame.getattr("f_code"))
            .transpose()?;
        let spans = all
            .iter()
            .filter(|it| {
                offsets.contains(&it.offset) || running.iter().any(|code| it.argument.is(code))
            })
            .filter_map(|it| it.span);
        let span = spans.reduce(|all, own| [all[0].min(own[0]), all[1].max(own[1])]);
        let is_within = |it: &Instruction| {
            let is_inside = it
                .span
                .zip(span)
                .is_some_and(|(own, all)| all[0] <= own[0] && own[1] <= all[1]);
            is_inside || offsets.contains(&it.offset)
        };
        let stretch = all.into_iter().filter(is_within).collect();
        let may_pause = code.getattr("co_flags")?.extract::<u32>()? & SUSPENDS != 0;
        Ok(Run {
            is_harmless: !may_pause && span.is_some() && self.is_harmless(stretch, trusted)?,
            anchor: comprehension.unwrap_or(&self.frame).clone().unbind(),
            offsets,
        })
    }

    fn is_harmless(
        &self,
        mut pending: Vec<Instruction<'py>>,
        trusted: &Trusted<'_, 'py>,
    ) -> PyResult<bool> {
        let scopes = ["f_locals", "f_globals", "f_builtins"].map(|name| self.frame.getattr(name));
        let scopes = scopes.into_iter().collect::<PyResult<Vec<_>>>()?;
        let (mut arrays, mut writes) = (Vec::new(), false);
        while let Some(Instruction {
            name,
            argument,
            shown,
            ..
        }) = pending.pop()
        {
            let has = |part| name.contains(part);
            writes |= name == "STORE_SUBSCR"
                || name == "STORE_SLICE"
                || name == "BINARY_OP" && shown.ends_with('=');
            let is_allowed = if argument.is_instance_of::<PyCode>() {
                pending.extend(instructions(&argument)?);
                true
            } else if name.ends_with("_ATTR") || name.ends_with("_METHOD") {
                has("LOAD")
                    && argument
                        .extract()
                        .is_ok_and(|name: &str| ATTRIBUTES.contains(&name))
            } else if has("LOAD")
                && ["FAST", "DEREF", "CLOSURE", "GLOBAL", "NAME"]
                    .into_iter()
                    .any(has)
            {
                let names = argument
                    .cast::<PyTuple>()
                    .map_or(vec![argument.clone()], |pair| pair.iter().collect());
                // An inner scope's global may have the name of one of the frame's locals.
                let values = names.iter().flat_map(|name| {
                    scopes
                        .iter()
                        .filter_map(move |scope| scope.get_item(name).ok())
                });
                let values: Vec<_> = values.collect();
                values.iter().try_fold(true, |all, value| {
                    PyResult::Ok(all && trusted.allows(value, &mut arrays, 0)?)
                })?
            } else {
                !has("IMPORT") && !has("BUILD_CLASS")
            };
            if !is_allowed {
                return Ok(false);
            }
        }
        let numpy = self.frame.py().import("numpy")?;
        for array in arrays.iter().filter(|_| writes) {
            for watched in &trusted.arrays {
                if numpy
                    .call_method1("may_share_memory", (array, watched))?
                    .is_truthy()?
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl<'py> Trusted<'_, 'py> {
    /// Whether using a value runs none of the program's impure code. Its arrays are noted.
    fn allows(
        &self,
        value: &Bound<'py, PyAny>,
        arrays: &mut Vec<Bound<'py, PyAny>>,
        depth: usize,
    ) -> PyResult<bool> {
        let py = value.py();
        if value.is_exact_instance_of::<PyInt>()
            || value.is_exact_instance_of::<PyFloat>()
            || value.is_exact_instance_of::<PyBool>()
            || value.is_exact_instance_of::<PyString>()
            || value.is_exact_instance_of::<PyRange>()
            || value.is_none()
        {
            return Ok(true);
        }
        let items = match value.cast_exact::<PyDict>() {
            Ok(dict) => Some(dict.items().into_any()),
            _ if value.is_exact_instance_of::<PyList>()
                || value.is_exact_instance_of::<PyTuple>() =>
            {
                Some(value.clone())
            }
            _ => None,
        };
        if let Some(items) = items {
            for item in items.try_iter()? {
                if depth == DEEPEST || !self.allows(&item?, arrays, depth + 1)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let numpy = py.import("numpy")?;
        if value.get_type().is(numpy.getattr("ndarray")?) {
            arrays.push(value.clone());
            return Ok(!value.getattr("dtype")?.getattr("hasobject")?.is_truthy()?);
        }
        let is_builtin = || -> PyResult<bool> {
            let own = value.getattr("__name__")?;
            let is_native = value.is_instance_of::<pyo3::types::PyCFunction>()
                || value.is_instance_of::<pyo3::types::PyType>();
            Ok(is_native
                && value.getattr("__module__")?.eq("builtins")?
                && BUILTINS.contains(&own.extract()?))
        };
        Ok(self
            .functions
            .iter()
            .any(|(function, _)| function.is(value))
            || value.get_type().module()? == "numpy"
                && value.is_instance(&numpy.getattr("number")?)?
            || value.is(py.import("math")?)
            || (value.get_type().module()? == "builtins" && is_builtin().unwrap_or(false)))
    }
}

/// Whether a comprehension or a lambda is written in the code that a frame runs.
fn is_made_by(code: &Bound<'_, PyAny>, frame: &Bound<'_, PyAny>) -> PyResult<bool> {
    let py = code.py();
    let constants = frame
        .getattr(intern!(py, "f_code"))?
        .getattr(intern!(py, "co_consts"))?;
    Ok(constants
        .cast::<PyTuple>()?
        .iter()
        .any(|constant| constant.is(code)))
}

fn instructions<'py>(code: &Bound<'py, PyAny>) -> PyResult<Vec<Instruction<'py>>> {
    let all = code
        .py()
        .import("dis")?
        .call_method1("get_instructions", (code,))?;
    let read = |instruction: PyResult<Bound<'py, PyAny>>| {
        let instruction = instruction?;
        let (name, argument): (String, _) = (
            instruction.getattr("opname")?.extract()?,
            instruction.getattr("argval")?,
        );
        let positions = instruction.getattr("positions")?;
        let part = |end| positions.getattr(end).ok()?.extract().ok();
        Ok(Instruction {
            target: argument.extract().ok().filter(|_| name.contains("JUMP")),
            offset: instruction.getattr("offset")?.extract()?,
            shown: instruction.getattr("argrepr")?.extract()?,
            span: (part("lineno").zip(part("end_lineno"))).map(|(first, last)| {
                [
                    (first, part("col_offset").unwrap_or(0)),
                    (last, part("end_col_offset").unwrap_or(usize::MAX)),
                ]
            }),
            name,
            argument,
        })
    };
    all.try_iter()?.map(read).collect()
}
