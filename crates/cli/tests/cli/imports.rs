//! Scripts that import the files beside them.

use std::fs;

use crate::shell::Shell;

const TOOLS: &str = "
from functools import cache
print('loading', __name__)
MOD, calls, _private = 1000, 0, 1
def sum(items): return 'not the builtin'
def count():
    global calls
    calls += 1
@cache
def fib(n): return n if n < 2 else (fib(n - 1) + fib(n - 2)) % MOD
memo = {}
def steps(n):
    if n in memo: return memo[n]
    memo[n] = n and steps(n - 1) + 1
    return memo[n]
if __name__ == '__main__': print('never')
";

fn beside_tools(script: &str) -> Shell {
    Shell::new().with("tools.py", TOOLS).with("p.py", script)
}

#[test]
fn a_module_runs_once_and_has_globals_of_its_own() {
    let shell = beside_tools(
        "import tools, tools as again
from tools import fib, count
MOD = 7
count(); again.count()
print(fib(9000), tools.calls, sum(k for k in (1, 2)), tools.sum([]), hasattr(tools, 'len'))
tools.MOD = 10; fib.cache_clear()
print(fib(9001), tools.steps(9000), len(tools.memo))",
    );
    for strategy in ["auto", "interpret", "table"] {
        assert_eq!(
            shell.run(&["run", "p.py", "--strategy", strategy]).text(),
            "loading tools\n0 2 3 not the builtin False\n1 9000 9001"
        );
    }
}

#[test]
fn a_recursion_sees_a_module_change() {
    let shell = beside_tools(
        "import tools
def outer(n): return tools.calls if n == 0 else outer(n - 1)
def inner(n):
    from tools import calls
    return calls if n == 0 else inner(n - 1)
for _ in range(2):
    tools.count(); print(outer(9000), inner(5))",
    );
    assert_eq!(
        shell.run(&["run", "p.py"]).text(),
        "loading tools\n1 1\n2 2"
    );
}

#[test]
fn imported_recurrences_compile() {
    for call in ["fib(9000)", "steps(9000)"] {
        let shell = beside_tools("from tools import fib, steps");
        let report = shell.run(&["run", "p.py", call, "--json"]).json();
        assert_ne!(report["functions"][0]["strategy"], "interpret", "{report}");
    }
}

#[test]
fn a_star_takes_the_public_names() {
    let shell = beside_tools("from tools import *");
    assert_eq!(
        shell.run(&["run", "p.py", "MOD"]).text(),
        "loading tools\n1000"
    );
    shell
        .run(&["run", "p.py", "_private"])
        .fails(1, &["NameError"]);
}

#[test]
fn faults_name_their_own_file() {
    let shell = Shell::new()
        .with("bad.py", "x = 1\n1 / 0")
        .with("round.py", "import round");
    let run = |script: &str| {
        fs::write(shell.path("p.py"), script).unwrap();
        shell.run(&["run", "p.py"])
    };
    run("import bad").fails(1, &["ZeroDivisionError", "bad.py:2:1"]);
    run("import round").fails(2, &["circular import", "round.py:1:"]);
    beside_tools("from tools import cuont")
        .run(&["run", "p.py"])
        .fails(1, &["ImportError", "`count`"]);
    beside_tools("from tools import *\nsum(k for k in [1])")
        .run(&["run", "p.py"])
        .fails(2, &["`sum`"]);
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let shell = Shell::new().with("secret.py", "print('read')");
    fs::create_dir_all(shell.path("inner/deeper")).unwrap();
    let shell = shell
        .with("inner/up.py", "import secret")
        .with("inner/down.py", "from deeper.low import x")
        .with("inner/deeper/low.py", "x = 1");
    shell
        .run(&["run", "inner/up.py"])
        .fails(2, &["the module `secret`"]);
    shell
        .run(&["run", "inner/down.py"])
        .fails(2, &["the module `deeper.low`"]);
    shell
        .pipe("import secret", &["run", "-"])
        .fails(2, &["the module `secret`"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(shell.path("secret.py"), shell.path("inner/secret.py")).unwrap();
        shell
            .run(&["run", "inner/up.py"])
            .fails(2, &["outside the script's folder"]);
    }
}

#[test]
fn a_module_is_named_in_its_own_case() {
    let shell = Shell::new()
        .with("Tools.py", "print('read')")
        .with("p.py", "import tools");
    shell
        .run(&["run", "p.py"])
        .fails(2, &["the module `tools`"]);
}
