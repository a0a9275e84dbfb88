//! Under a `MeteredAllocator`, the memory limit counts a run's own memory, and no other.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};

use subproblem::{Call, ErrorKind, Options, Program, Strategy};

const LIMIT: usize = 32 << 20;

/// Standard input that ends when it is told to.
struct Gate(mpsc::Receiver<()>);

impl Read for Gate {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        let _ = self.0.recv();
        Ok(0)
    }
}

#[test]
fn another_thread_may_take_more_than_the_limit() {
    let (opener, gate) = mpsc::channel();
    let (ballast, opener) = (Mutex::new(Vec::new()), Mutex::new(Some(opener)));
    // The observer is on the calling thread. It is called again only if the run is within its limit.
    let options = (Options::new().memory_limit(LIMIT).stdin(Gate(gate))).on_progress(move |_| {
        let mut ballast = ballast.lock().unwrap();
        match ballast.len() {
            ..4 => ballast.push(vec![1_u8; LIMIT]),
            _ => drop(opener.lock().unwrap().take()),
        }
        ControlFlow::Continue(())
    });
    let program = Program::new("waits.py", "import sys\nprint(len(sys.stdin.read()))").unwrap();
    let outcome = program.run(&Call::script(), &options).unwrap();
    assert_eq!(outcome.printed, "0\n");
}

#[test]
fn the_heap_the_stack_and_the_memos_of_the_run_all_count() {
    // No one of these memos passes the limit, so none of them stops the run itself.
    let memo =
        "def f(i, j):\n    return (f(i - 1, j) + f(i, j - 1)) % 9 if i and j else 1\nf(500, 500)\n";
    let memos: String = (0..40)
        .map(|k| memo.replace("f(", &format!("f{k}(")))
        .collect();
    let heap = "rows = [str(k) * 10**5 for k in range(2000)]";
    let stack = "def f(n):\n    print(end='')\n    f(n)\nf(0)";
    for source in [&memos, heap, stack] {
        let options = Options::new().memory_limit(LIMIT).strategy(Strategy::Memo);
        let program = Program::new("grows.py", source).unwrap();
        let error = program.run(&Call::script(), &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::MemoryLimit, "{source}");
    }
}
