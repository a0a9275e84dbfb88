//! Reading text files, and arguments from `--input` and `NAME=VALUE`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

/// The size of the largest file that is read, in bytes.
const SIZE_LIMIT: u64 = 64 << 20;

static TIME_LIMIT: OnceLock<Duration> = OnceLock::new();
/// The microseconds spent on reading that no run has been charged with yet.
static WAITED: AtomicU64 = AtomicU64::new(0);

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("the time limit of {} s was reached while waiting for {name}", limit.as_secs_f64())]
    TimeLimit { name: String, limit: Duration },
    #[error("cannot read {name}: {source}")]
    Unreadable { name: String, source: io::Error },
    #[error("{name} is over the input size limit of {} MB", SIZE_LIMIT >> 20)]
    TooLarge { name: String },
    #[error("{name}:{line}: this is not UTF-8 text; save the file as UTF-8")]
    Encoding { name: String, line: usize },
    #[error("{name} must hold a JSON object of arguments, such as {{\"n\": 10}}: {source}")]
    Json {
        name: String,
        source: serde_json::Error,
    },
    #[error("{name} is not valid JSON: {source}")]
    Malformed {
        name: String,
        source: serde_json::Error,
    },
    #[error("{name} is nested deeper than the limit of 127 levels")]
    TooDeep { name: String },
    #[error("expected NAME=VALUE, but found `{0}`")]
    NotAssignment(String),
    #[error("the value of `{name}` is not JSON, such as [1, 2] or [\"a\", \"b\"]: {source}")]
    Value {
        name: String,
        source: serde_json::Error,
    },
}

/// What messages call a path, of which `-` is standard input.
pub fn name_of(path: &Path) -> String {
    if path == "-" {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// Reads a file, or standard input for `-`.
pub fn read_file(path: &Path) -> Result<Vec<u8>, InputError> {
    let name = name_of(path);
    match in_time(path)? {
        Ok(bytes) if bytes.len() as u64 > SIZE_LIMIT => Err(InputError::TooLarge { name }),
        Ok(bytes) => Ok(bytes),
        Err(source) => Err(InputError::Unreadable { name, source }),
    }
}

/// Reads a file's text. It is UTF-8, unless a byte-order mark says UTF-16.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    decode(&read_file(path)?, path).map(Cow::into_owned)
}

fn decode<'b>(bytes: &'b [u8], path: &Path) -> Result<Cow<'b, str>, InputError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let before = text
            .chars()
            .take_while(|&c| c != char::REPLACEMENT_CHARACTER);
        let (name, line) = (name_of(path), 1 + before.filter(|&c| c == '\n').count());
        return Err(InputError::Encoding { name, line });
    }
    Ok(text)
}

/// Makes reading give up once it has taken this long.
pub fn limit_waiting(limit: Duration) {
    TIME_LIMIT.get_or_init(|| limit);
}

/// The time that reading has taken since this was last asked, if there is a limit to it.
pub fn take_time_waited() -> Duration {
    Duration::from_micros(WAITED.swap(0, Relaxed))
}

/// Reads on another thread, since nothing cuts short a read from a pipe or a terminal.
fn in_time(path: &Path) -> Result<io::Result<Vec<u8>>, InputError> {
    let Some(&limit) = TIME_LIMIT.get().filter(|_| path == "-" || !path.is_file()) else {
        return Ok(read_bytes(path));
    };
    let (sender, receiver) = mpsc::channel();
    let (owned, started) = (path.to_owned(), Instant::now());
    if let Err(error) = thread::Builder::new().spawn(move || sender.send(read_bytes(&owned))) {
        return Ok(Err(error));
    }
    let left = limit.saturating_sub(Duration::from_micros(WAITED.load(Relaxed)));
    let read = receiver.recv_timeout(left);
    WAITED.fetch_add(started.elapsed().as_micros() as u64, Relaxed);
    read.map_err(|_| InputError::TimeLimit {
        name: name_of(path),
        limit,
    })
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    reader.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A `NAME=VALUE` word.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    /// VALUE as it was typed.
    pub text: String,
}

impl FromStr for Assignment {
    type Err = InputError;

    fn from_str(word: &str) -> Result<Self, InputError> {
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        match word.split_once('=') {
            Some((name, text)) if is_name(name.trim()) && !text.starts_with('=') => Ok(Self {
                name: name.trim().to_owned(),
                text: text.to_owned(),
            }),
            _ => Err(InputError::NotAssignment(word.to_owned())),
        }
    }
}

impl Assignment {
    /// VALUE as JSON. A bare word is a string, since the shell has eaten its quotes.
    pub fn value<V: DeserializeOwned>(&self) -> Result<V, InputError> {
        let json = match self.text.trim() {
            "True" => "true",
            "False" => "false",
            "None" => "null",
            other => other,
        };
        let parsed = match serde_json::from_str(json) {
            Err(_) if !json.starts_with(['[', '{', '"']) => {
                serde_json::from_value(self.text.as_str().into())
            }
            parsed => parsed,
        };
        parsed.map_err(|source| InputError::Value {
            name: self.name.clone(),
            source,
        })
    }
}

/// The arguments in the JSON object at `input`, overridden by `assignments`.
pub fn arguments<V: DeserializeOwned>(
    input: Option<&Path>,
    assignments: &[Assignment],
) -> Result<BTreeMap<String, V>, InputError> {
    let mut arguments = match input {
        Some(path) => read_object(path)?,
        None => BTreeMap::new(),
    };
    for assignment in assignments {
        arguments.insert(assignment.name.clone(), assignment.value()?);
    }
    Ok(arguments)
}

fn read_object<V: DeserializeOwned>(path: &Path) -> Result<BTreeMap<String, V>, InputError> {
    let bytes = read_file(path)?;
    let text = decode(&bytes, path)?;
    serde_json::from_str(&text).map_err(|source| {
        // `V` may put off reading its text, and then finds a later fault first.
        let plain = serde_json::from_str::<BTreeMap<String, serde_json::Value>>(&text);
        let source = plain.err().unwrap_or(source);
        let name = name_of(path);
        // In serde_json's words this would read as the fault of the user's recursion.
        if source.to_string().starts_with("recursion limit") {
            return InputError::TooDeep { name };
        }
        if source.is_data() {
            InputError::Json { name, source }
        } else {
            InputError::Malformed { name, source }
        }
    })
}
