//! Standard input and output, `sys`, and as much of `threading` as gets a script a deep stack.

use std::rc::Rc;

use crate::builtins::text::text;
use crate::builtins::{bytes, flag, given};
use crate::{
    Args, Builtin, Class, Error, ErrorKind, ExceptionKind, Instance, Interpreter, Module, Result,
    Value,
};

/// The name of the type of `sys.stdin`, which is an iterator over lines.
pub const STDIN: &str = "TextIOWrapper";

/// The name of the type of `sys.stdin.buffer`, which gives the same lines as bytes.
pub const STDIN_BUFFER: &str = "BufferedReader";

pub static STDIN_METHODS: &[Builtin] = table! {
    "readline"(1..=1) => |vm, args| as_read(&args[0], read_line(vm)?.unwrap_or_default()),
    "readlines"(1..=1) => |vm, args| vm.collect(&args[0]).map(Value::list),
    "read"(1..=1) => |vm, args| as_read(&args[0], read_all(vm)?),
    "close"(1..=1) => |_, _| Ok(Value::None),
};

pub(super) static SYS: Module = Module {
    name: "sys",
    functions: table! {
        "exit"(0..=1) => exit,
        "setrecursionlimit"(1..=1) => |_, args| args[0].to_index().map(|_| Value::None),
        "getrecursionlimit"(0..=0) => |_, _| Ok(Value::Int(1000)),
        "set_int_max_str_digits"(1..=1) => |_, args| args[0].to_index().map(|_| Value::None),
    },
    constants: &[
        ("maxsize", || i64::MAX.into()),
        ("stdin", stdin),
        ("stdout", || Value::Module(&STDOUT)),
        ("stderr", || Value::Module(&STDERR)),
        ("float_info", || Value::Module(&FLOAT_INFO)),
    ],
};

static FLOAT_INFO: Module = Module {
    name: "sys.float_info",
    functions: &[],
    constants: &[
        ("max", || f64::MAX.into()),
        ("min", || f64::MIN_POSITIVE.into()),
        ("epsilon", || f64::EPSILON.into()),
    ],
};

static STDOUT: Module = Module {
    name: "sys.stdout",
    functions: table! {
        "write"(1..=1) => |vm, args| write(vm.stdout(), &args[0]),
        "writelines"(1..=1) => write_lines,
        "flush"(0..=0) => |vm, _| Ok(vm.stdout().flush().map(|()| Value::None)?),
    },
    constants: &[],
};

static STDERR: Module = Module {
    name: "sys.stderr",
    functions: table! {
        "write"(1..=1) => |vm, args| write(vm.stderr(), &args[0]),
        "flush"(0..=0) => |vm, _| Ok(vm.stderr().flush().map(|()| Value::None)?),
    },
    constants: &[],
};

pub(super) static THREADING: Module = Module {
    name: "threading",
    functions: table! {
        "stack_size"(0..=1) => |_, _| Ok(Value::Int(0)),
        "Thread"(0..=0, "target", "args", "daemon", "name") => thread,
    },
    constants: &[],
};

fn stdin() -> Value {
    Value::iterator(STDIN, |vm| Ok(read_line(vm)?.map(Value::from)))
}

pub fn stdin_buffer() -> Value {
    Value::iterator(STDIN_BUFFER, |vm| {
        read_line(vm)?
            .map(|line| bytes(line.as_bytes()))
            .transpose()
    })
}

fn as_read(stream: &Value, content: String) -> Result<Value> {
    match stream.type_name() {
        STDIN_BUFFER => bytes(content.as_bytes()),
        _ => Ok(content.into()),
    }
}

/// The next line, which ends in `\n` however it was saved, unless it is the last.
fn read_line(vm: &mut Interpreter) -> Result<Option<String>> {
    let mut line = Vec::new();
    while !matches!(line.last(), Some(b'\n' | b'\r')) {
        let input = vm.stdin();
        let available = input.fill_buf()?;
        let end = available
            .iter()
            .position(|byte| matches!(byte, b'\n' | b'\r'));
        let taken = end.map_or(available.len(), |end| end + 1);
        if taken == 0 {
            break;
        }
        line.extend_from_slice(&available[..taken]);
        input.consume(taken);
        vm.reserve(line.len(), 4)?;
    }
    if let Some(last @ b'\r') = line.last_mut() {
        *last = b'\n';
        let is_pair = vm.stdin().fill_buf()?.starts_with(b"\n");
        vm.stdin().consume(is_pair.into());
    }
    let mut line = String::from_utf8(line)
        .map_err(|_| Error::unsupported("standard input that is not UTF-8"))?;
    if line.starts_with('\u{feff}') {
        line.remove(0);
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

fn read_all(vm: &mut Interpreter) -> Result<String> {
    let mut all = String::new();
    while let Some(line) = read_line(vm)? {
        vm.reserve(all.len() + line.len(), 2)?;
        all += &line;
    }
    Ok(all)
}

pub fn input(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    if let Some(prompt) = args.first() {
        let prompt = vm.str(prompt)?;
        vm.stdout().write_all(prompt.as_bytes())?;
        vm.stdout().flush()?;
    }
    let line = read_line(vm)?
        .ok_or_else(|| Error::raise(ExceptionKind::EOFError, "EOF when reading a line"))?;
    Ok(line.strip_suffix('\n').unwrap_or(&line).into())
}

/// `open(0)` is standard input. No file can be opened.
pub fn open(_: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    match args.positional {
        [Value::Int(0)] => Ok(stdin()),
        _ => Err(Error::without_files("`open`")),
    }
}

fn write(output: &mut dyn std::io::Write, value: &Value) -> Result<Value> {
    output.write_all(text(value)?.as_bytes())?;
    Ok(value.length().unwrap_or(0).into())
}

fn write_lines(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    crate::builtins::for_each(vm, &args[0], |vm, line| write(vm.stdout(), &line).map(drop))?;
    Ok(Value::None)
}

pub fn print(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let option = |name, default| match given(args.keyword(name)) {
        None => Ok(default),
        Some(value) => value.as_str().ok_or_else(|| {
            Error::type_error(format!(
                "{name} must be None or a string, not {}",
                value.type_name()
            ))
        }),
    };
    let (separator, end) = (option("sep", " ")?, option("end", "\n")?);
    let output = match given(args.keyword("file")) {
        None => Interpreter::stdout,
        Some(Value::Module(file)) if file.name == STDOUT.name => Interpreter::stdout,
        Some(Value::Module(file)) if file.name == STDERR.name => Interpreter::stderr,
        Some(_) => return Err(Error::unsupported("printing to a file")),
    };
    for (position, value) in args.iter().enumerate() {
        output(vm).write_all(if position > 0 {
            separator.as_bytes()
        } else {
            b""
        })?;
        let shown = vm.str(value)?;
        output(vm).write_all(shown.as_bytes())?;
    }
    output(vm).write_all(end.as_bytes())?;
    if flag(vm, args.keyword("flush"))? {
        output(vm).flush()?;
    }
    Ok(Value::None)
}

pub fn exit(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let status = match given(args.first()).map(|value| (value, value.as_int())) {
        None => 0,
        Some((_, Some(status))) => status as i32,
        Some((message, None)) => {
            let message = vm.str(message)?;
            writeln!(vm.stderr(), "{message}")?;
            1
        }
    };
    Err(ErrorKind::Exit(status).into())
}

/// A thread that runs to its end when it is started, which is one of the ways that it could run.
fn thread(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    const LACKS: &str =
        "daemon getName ident isDaemon is_alive name native_id run setDaemon setName";
    static METHODS: &[Builtin] = table! {
        "start"(1..=1) => start,
        "join"(1..=2) => |_, _| Ok(Value::None),
    };
    let target = given(args.keyword("target"))
        .ok_or_else(|| Error::unsupported("a thread with no target"))?;
    let mut call = vec![target.clone()];
    call.extend(
        args.keyword("args")
            .map_or(Ok(Vec::new()), |arguments| vm.collect(arguments))?,
    );
    let (call, class) = (
        Value::tuple(call),
        Class::new("Thread".into(), None).lacking(LACKS),
    );
    for method in METHODS {
        class.attributes.borrow_mut().set(
            &method.name.into(),
            Value::method(call.clone(), method.into()),
        );
    }
    Ok(Value::Instance(Rc::new(Instance::new(Rc::new(class)))))
}

fn start(vm: &mut Interpreter, args: Args<'_>) -> Result<Value> {
    let call = vm.collect(&args[0])?;
    vm.call(&call[0], &call[1..]).map(|_| Value::None)
}
