//! `subproblem completions`.

use crate::shell::Shell;

#[test]
fn each_shell_is_told_the_commands_and_their_options() {
    for name in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let finished = Shell::new().run(&["completions", name]);
        for word in ["explain", "memory-limit"] {
            assert!(finished.text().contains(word), "no {word} for {name}");
        }
    }
}

#[test]
fn an_unknown_shell_is_refused() {
    let finished = Shell::new().run(&["completions", "cmd"]);
    finished.fails(2, &["cmd", "bash"]);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_problems_and_values() {
    let shell = Shell::new();
    let script = shell.run(&["completions", "bash"]).stdout;
    let shell = shell.with("script", script);
    let ask = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _subproblem "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in [
        ("subproblem ex", "explain"),
        ("subproblem solve coin", "coin-change"),
        ("subproblem show knight-d", "knight-dialer"),
        ("subproblem run a.py --strategy t", "table"),
    ] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", ask]).arg(shell.path("script"));
        let output = bash.args(typed.split(' ')).output().unwrap();
        assert_eq!(crate::shell::Finished::from(output).text(), offered);
    }
}
