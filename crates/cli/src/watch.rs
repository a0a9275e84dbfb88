//! A running program's side of the terminal: its streams, Ctrl-C and the progress line.

use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, HumanDuration, ProgressBar};
use subproblem::{Options, Progress};

use crate::{input, output};

/// How long the terminal must have been still before progress is shown.
const PATIENCE: Duration = Duration::from_secs(1);

/// A run that is predicted to take longer than this says so at its start.
const LONG_RUN: Duration = Duration::from_secs(60);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);
static SCREEN: Mutex<Screen> = Mutex::new(Screen {
    progress: None,
    last_used: None,
    line_is_taken: false,
});

struct Screen {
    progress: Option<ProgressBar>,
    /// When the program last read from the terminal or wrote to it.
    last_used: Option<Instant>,
    /// Whether the cursor's line holds a prompt, or what the user is typing.
    line_is_taken: bool,
}

impl Screen {
    fn lock() -> MutexGuard<'static, Self> {
        SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn clear_progress(&mut self) {
        if let Some(progress) = self.progress.take() {
            progress.finish_and_clear();
        }
    }

    fn give_to_program(&mut self, line_is_taken: bool) {
        self.clear_progress();
        self.last_used = Some(Instant::now());
        self.line_is_taken = line_is_taken;
    }
}

/// Connects a program to this process's streams, and runs `work` under Ctrl-C and the progress
/// line. With `json`, what the program prints goes to standard error.
pub fn run<T>(options: Options, json: bool, work: impl FnOnce(&Options) -> T) -> T {
    let options = if json {
        options.stdout(writer(io::stderr()))
    } else {
        options.stdout(writer(io::stdout()))
    };
    let keyboard = Keyboard {
        is_terminal: io::stdin().is_terminal(),
    };
    let options = options
        .time_spent(input::take_time_waited())
        .stdin(keyboard)
        .stderr(ProgramOutput::new(io::stderr()));
    let result = work(&options.on_progress(|progress| {
        warn_if_long(progress.forecast);
        tick(progress.elapsed, || describe(progress))
    }));
    finish();
    result
}

fn warn_if_long(forecast: Duration) {
    static WARNING: Once = Once::new();
    if forecast > LONG_RUN {
        WARNING.call_once(|| {
            finish();
            output::note(format_args!(
                "note: no shortcut applies, and this table is predicted to take about {} on one thread",
                HumanDuration(forecast)
            ));
        });
    }
}

/// Shows `status` on a terminal once a run has become long, and breaks after Ctrl-C.
pub fn tick(elapsed: Duration, status: impl FnOnce() -> String) -> ControlFlow<()> {
    // The handler costs a thread, which a short run is spared. Until then, Ctrl-C just kills.
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| drop(ctrlc::set_handler(on_interrupt)));
    if INTERRUPTED.load(Relaxed) {
        return ControlFlow::Break(());
    }
    if elapsed >= PATIENCE && io::stderr().is_terminal() {
        let mut screen = Screen::lock();
        if !screen.line_is_taken
            && screen
                .last_used
                .is_none_or(|used| used.elapsed() >= PATIENCE)
        {
            screen
                .progress
                .get_or_insert_with(ProgressBar::new_spinner)
                .set_message(status());
        }
    }
    ControlFlow::Continue(())
}

/// Removes the progress line.
pub fn finish() {
    Screen::lock().clear_progress();
}

/// Whether a program has written to a reader, such as `head`, that wanted no more.
pub fn pipe_is_closed() -> bool {
    PIPE_CLOSED.load(Relaxed)
}

/// A second Ctrl-C ends the process even if nothing is calling [`tick`].
fn on_interrupt() {
    if INTERRUPTED.swap(true, Relaxed) {
        std::process::exit(crate::failure::Status::Interrupted as i32);
    }
}

fn describe(progress: &Progress) -> String {
    let seconds = progress.elapsed.as_secs();
    let memory = HumanBytes(progress.memory as u64);
    match progress.states {
        0 => format!("{seconds} s, {memory}; Ctrl-C stops"),
        states => format!(
            "{seconds} s, {} states, {memory}; Ctrl-C stops",
            HumanCount(states)
        ),
    }
}

/// As in Python, output is buffered unless somebody is watching it.
fn writer<W: Write + IsTerminal>(stream: W) -> BufWriter<ProgramOutput<W>> {
    let capacity = if stream.is_terminal() { 0 } else { 1 << 16 };
    BufWriter::with_capacity(capacity, ProgramOutput::new(stream))
}

/// Passes a program's output on: byte for byte to a file or a pipe, and as safe text to a terminal.
struct ProgramOutput<W> {
    stream: W,
    is_terminal: bool,
}

impl<W: IsTerminal> ProgramOutput<W> {
    fn new(stream: W) -> Self {
        let is_terminal = stream.is_terminal();
        Self {
            stream,
            is_terminal,
        }
    }
}

impl<W: Write> Write for ProgramOutput<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal || bytes.is_empty() {
            return self.stream.write(bytes).inspect_err(note_closed_pipe);
        }
        Screen::lock().give_to_program(!bytes.ends_with(b"\n"));
        self.stream
            .write_all(output::safe(&String::from_utf8_lossy(bytes)).as_bytes())?;
        self.stream.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush().inspect_err(note_closed_pipe)
    }
}

fn note_closed_pipe(error: &io::Error) {
    PIPE_CLOSED.fetch_or(error.kind() == io::ErrorKind::BrokenPipe, Relaxed);
}

/// Standard input, which keeps the progress line away while the user types.
struct Keyboard {
    is_terminal: bool,
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return io::stdin().read(buffer);
        }
        Screen::lock().give_to_program(true);
        let count = io::stdin().read(buffer);
        Screen::lock().give_to_program(false);
        count
    }
}
