//! `explain --dot` and `--html`. What the page does in a browser is tested in `crates/explain/page`.

use std::fs;

use crate::shell::{Finished, Shell};

const ROD: &str = "\
def best(n):
    if n == 0:
        return 0
    return max([0, 1, 4][cut] + best(n - cut) for cut in range(1, n + 1))
";

fn explain(shell: &Shell, call: &str, flags: &[&str]) -> Finished {
    shell.run(&[&["explain", "a.py", call], flags].concat())
}

#[test]
fn edges_run_from_what_is_solved_first_and_carry_their_operations() {
    let shell = Shell::new().with("a.py", ROD);
    let finished = explain(&shell, "best(2)", &["--dot", "-"]);
    let dot = finished.text();
    assert!(dot.starts_with("digraph") && dot.ends_with('}'), "{dot}");
    for line in [
        r#"s0 [label="best(2)\nmax = 4", penwidth=3"#,
        r#"s2 [label="best(0)\nbase = 0""#,
        r#"s1 -> s0 [label="cut = 1\n+ 1"];"#,
        r#"s2 -> s0 [label="cut = 2\n+ 4", penwidth=3"#,
    ] {
        assert!(dot.contains(line), "no {line} in\n{dot}");
    }
    assert_eq!(dot.matches(" -> ").count(), 3);
}

#[test]
fn a_users_text_stays_text() {
    let source = "# </script><!-- /* script */\ndef f(s):\n    return 1 + f(s[1:]) if s else 0\n";
    let shell = Shell::new().with("a.py", source);
    let flags = ["--dot", "a.dot", "--html", "a.html"];
    explain(&shell, r#"f('"\\N&lt;</script>')"#, &flags).text();
    let dot = fs::read_to_string(shell.path("a.dot")).unwrap();
    assert!(dot.contains(r#"f('\"\\\\N&amp;lt;</script>')"#), "{dot}");
    let html = fs::read_to_string(shell.path("a.html")).unwrap();
    assert_eq!(html.matches("</script>").count(), 2);
    assert!(html.contains(r"# \u003c/script>\u003c!-- /* script */"));
}

#[test]
fn writes_files_beside_the_usual_output() {
    let shell = Shell::new().with("a.py", ROD);
    let finished = explain(&shell, "best(2)", &["--html", "a.html", "--json"]);
    assert_eq!(finished.json()["value"], 4);
    assert!(finished.stderr.contains("wrote a.html"));
    let html = fs::read_to_string(shell.path("a.html")).unwrap();
    assert!(html.starts_with("<!doctype html>") && !html.contains("\nimport "));
}

#[test]
fn refuses_places_that_make_no_sense() {
    let shell = Shell::new().with("a.py", ROD);
    let refuses = |flags: &[&str], part| explain(&shell, "best(2)", flags).fails(2, &[part]);
    refuses(&["--html", "a.py"], "names a Python file");
    refuses(&["--html", "a", "--dot", "a"], "the same place");
    refuses(&["--dot", "-", "--json"], "--json needs standard output");
    refuses(&["--dot", "a", "--bottom-up"], "cannot be used with");
    refuses(&["--html", "missing/a.html"], "missing/a.html");
    assert_eq!(fs::read_to_string(shell.path("a.py")).unwrap(), ROD);
}

#[test]
fn a_guarded_option_does_not_rename_its_choice() {
    let source = "def f(n):\n    return n == 0 or any(k <= n and f(n - k) for k in (2, 5))\n";
    let finished = explain(&Shell::new().with("a.py", source), "f(2)", &["--dot", "-"]);
    let dot = finished.text();
    assert!(dot.contains(r#"label="f(2)\nany = True""#), "{dot}");
}
