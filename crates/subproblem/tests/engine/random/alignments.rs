//! Random alignments of two sequences, filled by their differences, against the top-down memo.
//!
//! Most are translation invariant with few differences. The rest miss in one way each, and must
//! step aside.

use subproblem::{Options, Program, Strategy};
use subproblem_native::{BackEnd, Guard, Slicing, Tuning};

use super::dice::Dice;
use super::{answer, describe};

#[test]
fn differences_agree_with_the_memo() {
    let setting = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let first = setting("FUZZ_SEED").unwrap_or(0);
    for seed in first..first + setting("FUZZ_COUNT").unwrap_or(60) {
        let dice = Dice::new(seed);
        let program = Program::new("alignment.py", &alignment(&dice)).unwrap();
        let expected = answer(&program, Options::new().strategy(Strategy::Memo)).text;
        for slicing in [Slicing::Bits, Slicing::Bytes] {
            let tuning = Tuning {
                differences: Some(slicing),
                back_end: dice.pick(&[
                    BackEnd::Widest,
                    BackEnd::Portable,
                    BackEnd::Interpreter(64),
                ]),
                guard: Some(dice.pick(&[Guard::Below, Guard::Above])),
                checks_registers: true,
                small_tiles: dice.chance(50),
                ..Tuning::default()
            };
            let options = Options::new().strategy(Strategy::Table).tuning(tuning);
            let actual = answer(&program, options.threads(3)).text;
            let contender = format!("{tuning:?}");
            assert!(
                actual == expected,
                "{}",
                describe(seed, &program, &contender, &expected, &actual)
            );
        }
    }
}

/// How a program walks along one sequence.
struct Walk {
    root: String,
    /// The test for the border.
    at_end: String,
    /// The number of items left.
    left: String,
    item: String,
    next: String,
}

fn walk(dice: &Dice, index: &str, items: &str) -> Walk {
    let [root, at_end, left, item, next] = dice
        .pick(&[
            ["len(A)", "I == 0", "I", "A[I - 1]", "I - 1"],
            ["len(A) - 1", "I < 0", "(I + 1)", "A[I]", "I - 1"],
            ["0", "I == len(A)", "(len(A) - I)", "A[I]", "I + 1"],
            ["1", "I > len(A)", "(len(A) + 1 - I)", "A[-I]", "I + 1"],
        ])
        .map(|text| text.replace('I', index).replace('A', items));
    Walk {
        root,
        at_end,
        left,
        item,
        next,
    }
}

fn alignment(dice: &Dice) -> String {
    let mut lengths = dice.pick(&[[40, 40], [1300, 25], [300, 280], [20, 600]]);
    dice.shuffle(&mut lengths);
    let letters = dice.pick(&[1, 2, 4, 4, 26, 700]);
    let [a, b] = lengths.map(|most| {
        let lowest = dice.pick(&[0, 0, 0, 1]);
        dice.integers(dice.length(most), lowest, lowest + letters - 1)
    });
    let (i, j) = (walk(dice, "i", "a"), walk(dice, "j", "b"));
    let (best, sign, beats) = dice.pick(&[("min", 1, "<"), ("max", -1, ">")]);
    let dearest = dice.pick(&[1, 1, 1, 2, 3, 6, 25, 90]);
    let cost = |least: i64| sign * dice.between(least, dearest);
    let (down, across, unlike, like) = (cost(0), cost(0), cost(0), -cost(0));
    let (x, y) = (&i.item, &j.item);
    let same = dice.pick(&[
        format!("{x} == {y}"),
        format!("{y} == {x}"),
        format!("not {x} != {y}"),
        format!("{x} % 3 == {y} + 1"),
        format!("({x} == {y} or {y} == 0)"),
        format!("({x} == {y} and {} > 3)", i.left),
        format!("({x} == {y} or {x} + 1 == {y})"),
        dice.pick(&["i == j".into(), format!("{x} < {y}")]),
    ]);
    let diagonal = format!("f({}, {})", i.next, j.next);
    let skips = [
        format!("f({}, j) + {down}", i.next),
        format!("f(i, {}) + {across}", j.next),
    ];
    let [skip_row, skip_column] = &skips;
    let pair = dice.pick(&[
        format!("{diagonal} + ({like} if {same} else {unlike})"),
        format!("{diagonal} + {unlike} - ({same}) * {}", unlike - like),
        format!("({diagonal} + {like} if {same} else {diagonal} + {unlike})"),
    ]);
    let worst = format!(
        "{sign} * {}",
        dice.pick(&["float('inf')", "10**9", "10**18", "40"])
    );
    let edge = dice.pick(&[
        format!("{} * {down} + {} * {across}", i.left, j.left),
        format!("{} * {down} + {} * {across}", i.left, j.left),
        format!("{} * {down} + 7", i.left),
        format!("({} + {}) % 3", i.left, j.left),
        dice.pick(&["0", "-5", "10**9 - 9", "2**62"]).into(),
    ]);
    let borders = format!("if {} or {}:\n    return {edge}\n", i.at_end, j.at_end);
    let shortcut = format!("{borders}if {same}:\n    return {diagonal} + {like}\n");
    let body = match dice.between(0, 8) {
        0 => format!("{shortcut}return {best}({skip_row}, {skip_column})"),
        1 => format!("{shortcut}return {best}({skip_row}, {skip_column}, {diagonal} + {unlike})"),
        2 => format!("{borders}return {best}({pair}, {skip_row}, {skip_column})"),
        3 => format!("{borders}return {best}(k for k in [{skip_row}, {pair}, {skip_column}])"),
        4 => format!("{borders}p, q = {pair}, {skip_row}\nreturn p if p {beats}= q else q"),
        5 => format!(
            "{borders}r = {worst}\nfor k in ({skip_row}, {pair}, {skip_column}):\n    \
             if k {beats} r:\n        r = k\nreturn r"
        ),
        6 | 7 => format!(
            "if {0} and {1}:\n    return 0\nr = {worst}\n\
             if not {0}:\n    r = {best}(r, {skip_row})\n\
             if not {1}:\n    r = {best}(r, {skip_column})\n\
             if not {0} and not {1}:\n    r = {best}(r, {pair})\nreturn r",
            i.at_end, j.at_end
        ),
        _ => {
            let spoiler = dice.pick(&[
                "0".into(),
                format!("{diagonal} + {x}"),
                format!("{diagonal} // 2"),
            ]);
            format!("{borders}return {best}({pair}, {skip_row}, {skip_column}, {spoiler})")
        }
    };
    let body = body.replace('\n', "\n        ");
    let root = format!("f({}, {})", i.root, j.root);
    let inner = format!(
        "[f({}, {}) for i, j in [({}, {})]]",
        i.next, j.next, i.root, j.root
    );
    let result = dice.pick(&[
        root.clone(),
        root.clone(),
        format!("{root}, {root}, {inner}"),
    ]);
    format!(
        "from functools import cache\n\n\
         def solve():\n    a = {a}\n    b = {b}\n\n    \
         @cache\n    def f(i, j):\n        {body}\n\n    return {result}\n"
    )
}
