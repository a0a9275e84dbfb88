//! Programs and inputs that would never end, or never fit.

use crate::shell::{Finished, Shell};

fn run(source: &str, options: &[&str]) -> Finished {
    Shell::new()
        .with("p.py", source)
        .run(&[&["run", "p.py"], options].concat())
}

#[test]
fn a_missing_base_case_reaches_the_memory_limit() {
    for strategy in ["auto", "interpret", "memo", "table"] {
        let options = ["f(5)", "--memory-limit", "64M", "--strategy", strategy];
        run("def f(n): return f(n - 1) + 1", &options).fails(3, &["memory limit of 64 MB"]);
    }
}

#[test]
fn an_endless_loop_reaches_the_time_limit_and_keeps_its_output() {
    let finished = run("print('started')\nwhile True: pass", &["--time-limit", "1"]);
    finished.fails(3, &["time limit of 1 s"]);
    assert_eq!(finished.stdout, "started\n");
}

#[test]
fn waiting_for_input_counts_as_time() {
    let shell = Shell::new().with("p.py", "input()");
    let mut child = shell
        .command(&["run", "p.py", "--time-limit", "0.1"])
        .spawn()
        .unwrap();
    let _held_open = child.stdin.take();
    Finished::from(child.wait_with_output().unwrap()).fails(3, &["time limit"]);
}

#[test]
fn waiting_for_arguments_or_a_source_counts_as_time() {
    let shell = Shell::new().with("p.py", "def f(n): return n");
    for words in [
        "run p.py f --input -",
        "run -",
        "test -",
        "solve coin-change --input -",
    ] {
        let arguments: Vec<_> = words.split(' ').chain(["--time-limit", "0.1"]).collect();
        let mut child = shell.command(&arguments).spawn().unwrap();
        let _held_open = child.stdin.take();
        Finished::from(child.wait_with_output().unwrap())
            .fails(3, &["time limit of 0.1 s", "standard input"]);
    }
}

#[test]
fn a_huge_list_of_solutions_reaches_the_memory_limit() {
    let source = "def f(text, n): return 1 if n == 0 else f(text, n - 1) + f(text, n - 1)";
    let options = [
        "f('x' * 900, 30)",
        "--solutions",
        "1000000000",
        "--memory-limit",
        "16M",
    ];
    run(source, &options).fails(3, &["memory limit of 16 MB"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_address_space_is_named() {
    let under_cap = |megabytes: usize, source: &str, strategy: &str| {
        let shell = Shell::new().with("p.py", source);
        let script = format!("ulimit -v {}; exec \"$@\"", megabytes << 10);
        let output = std::process::Command::new("sh")
            .args(["-c", &script, "sh", &crate::shell::binary(), "run"])
            .arg(shell.path("p.py"))
            .args(["--strategy", strategy])
            .output();
        Finished::from(output.unwrap())
    };
    let finite = "def f(n): return n and f(n - 1) + 1\nprint(f(9000))";
    for strategy in ["interpret", "memo", "table"] {
        assert_eq!(under_cap(500, finite, strategy).text(), "9000");
        under_cap(100, finite, strategy).fails(3, &["address-space limit of 100 MB"]);
    }
    for (source, strategy) in [
        ("def f(n): return f(n - 1) + 1\nf(5)", "interpret"),
        ("def f(n): return f(n - 1) + 1\nf(5)", "memo"),
        ("[0] * 10**8", "auto"),
        ("rows = []\nwhile True: rows.append('x' * 10**7)", "auto"),
    ] {
        under_cap(400, source, strategy).fails(3, &["address-space limit of 400 MB"]);
    }
}

#[test]
fn a_huge_value_is_refused_before_it_is_made() {
    for source in [
        "[0] * 10**11",
        "7 ** 10**11",
        "'ab' * 10**11",
        "1 << 10**12",
        "list(range(10**11))",
    ] {
        run(source, &[]).fails(3, &["memory limit of 2048 MB", "p.py:1:1"]);
    }
}

#[test]
fn steady_growth_reaches_the_memory_limit() {
    let source = "rows = []\nwhile True: rows.append('x' * 10**5 + str(len(rows)))";
    run(source, &["--memory-limit", "32M"]).fails(3, &["memory limit of 32 MB"]);
}

#[test]
fn deep_nesting_is_refused_briefly() {
    let brackets = format!("x = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    for source in [brackets, format!("x = {}1", "-".repeat(100_000))] {
        let finished = run(&source, &[]);
        finished.fails(2, &["nesting", "p.py:1:"]);
        assert!(finished.stderr.len() < 1_000);
    }
}

#[test]
fn deeply_nested_input_is_refused() {
    let shell = Shell::new()
        .with("p.py", "")
        .with("in.json", format!(r#"{{"x": {}"#, "[".repeat(100_000)));
    shell
        .run(&["run", "p.py", "len", "--input", "in.json"])
        .fails(2, &["in.json", "nested"]);
}

#[test]
fn oversized_files_are_refused() {
    run(&"x = 1\n".repeat(200_000), &[]).fails(2, &["limit of 1 MB"]);
    let shell = Shell::new().with("p.py", "");
    std::fs::File::create(shell.path("in.json"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    shell
        .run(&["run", "p.py", "len", "--input", "in.json"])
        .fails(2, &["in.json", "limit of 64 MB"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_run() {
    use std::io::Read;
    use std::os::unix::process::ExitStatusExt;

    let shell = Shell::new().with(
        "p.py",
        "sum(range(10**5))\nprint('ready', flush=True)\nwhile True: pass",
    );
    let mut child = shell.command(&["run", "p.py"]).spawn().unwrap();
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 6])
        .unwrap();
    let kill = format!("kill -INT {}", child.id());
    std::process::Command::new("sh")
        .args(["-c", &kill])
        .status()
        .unwrap();
    // In a run's first milliseconds the signal has no handler. A shell shows 130 either way.
    let status = child.wait().unwrap();
    assert_eq!(
        status.code().or(status.signal().map(|signal| 128 + signal)),
        Some(130)
    );
}
