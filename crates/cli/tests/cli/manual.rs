//! Runs the `console` examples in the documentation. In their output, `...` stands for anything.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::shell::{Shell, repository};

const PAGES: [&str; 10] = [
    "README.md",
    "docs/classics.md",
    "docs/command-line.md",
    "docs/explain.md",
    "docs/guide.md",
    "docs/knapsack.md",
    "docs/pictures.md",
    "docs/spreadsheets.md",
    "docs/subset-sum.md",
    "docs/tables.md",
];

#[test]
fn examples_print_what_the_pages_say() {
    for page in PAGES {
        let text = fs::read_to_string(repository().join(page)).unwrap();
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split_once("\n```").unwrap().0);
        let examples: Vec<_> = blocks
            .flat_map(|block| block.split("\n$ ").skip(1))
            .collect();
        assert!(!examples.is_empty(), "{page} has no examples");
        let shell = Shell::new();
        symlink(repository().join("examples"), shell.path("examples")).unwrap();
        for example in examples {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let actual = output_of(command, &shell);
            assert!(
                fits(expected.trim_end(), actual.trim_end()),
                "{page}: `{command}` printed\n{actual}"
            );
        }
    }
}

#[test]
fn the_front_page_shows_the_shipped_example() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let shown = readme
        .split_once("```python\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    assert!(
        fs::read_to_string(repository().join("examples/paths.py"))
            .unwrap()
            .contains(shown)
    );
}

/// Both streams of a shell command, in which `subproblem` is the binary under test.
fn output_of(command: &str, shell: &Shell) -> String {
    let command = command.replace("cargo run --release --", "subproblem");
    let script = format!("exec 2>&1; subproblem() {{ \"$BINARY\" \"$@\"; }}; {command}");
    let mut sh = Command::new("sh");
    sh.args(["-c", &script])
        .env("BINARY", crate::shell::binary());
    String::from_utf8(sh.current_dir(shell.path("")).output().unwrap().stdout).unwrap()
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((literal, rest)) = pattern.split_once("...") else {
        return pattern == text;
    };
    text.strip_prefix(literal).is_some_and(|text| {
        (0..=text.len())
            .filter_map(|start| text.get(start..))
            .any(|tail| fits(rest, tail))
    })
}
