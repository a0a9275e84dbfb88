//! `explain` on loop programs as contestants write them: scripts, plain variables and tracebacks.

use serde_json::{Value, json};

use crate::shell::{Finished, Shell};

fn explain(source: &str, words: &[&str]) -> Finished {
    let shell = Shell::new().with("p.py", source);
    shell.pipe(
        "4 2\n3 1 4 1\n",
        &[&["explain", "p.py", "--count"], words].concat(),
    )
}

fn report(source: &str, words: &[&str]) -> Value {
    explain(source, &[words, &["--json"]].concat()).json()
}

/// The text on one line.
fn text(source: &str, words: &[&str]) -> String {
    Vec::from_iter(explain(source, words).text().split_whitespace()).join(" ")
}

fn assert_says(source: &str, words: &[&str], sentences: &[&str]) {
    let text = text(source, words);
    for sentence in sentences {
        assert!(text.contains(sentence), "no `{sentence}` in: {text}");
    }
}

/// Ways to pick the greatest sum of items of which no two are neighbours.
const ROBBERS: [&str; 5] = [
    "a = b = 0\n    for x in xs:\n        a, b = b, max(a + x, b)\n    return b",
    "a = b = 0\n    for x in xs:\n        new = max(a + x, b)\n        a = b\n        b = new\n    return b",
    "a = b = 0\n    for x in xs:\n        old = b\n        if a + x > b:\n            b = a + x\n        a = old\n    return b",
    "take, skip = -10**9, 0\n    for x in xs:\n        take, skip = skip + x, max(take, skip)\n    return max(take, skip)",
    "a = b = i = 0\n    while i < len(xs):\n        a, b = b, max(a + xs[i], b)\n        i += 1\n    return b",
];

#[test]
fn counts_and_ranks_what_brute_force_does_for_plain_variables() {
    for items in [
        &[2, 7, 9, 3, 1][..],
        &[1, 1, 1, 1],
        &[3, 1, 2, 4, 2, 2],
        &[5],
    ] {
        let sum = |mask: usize| {
            (0..items.len())
                .map(|at| items[at] * (mask >> at & 1))
                .sum()
        };
        let masks = (0..1 << items.len()).filter(|mask| mask & mask >> 1 == 0);
        let mut sums: Vec<usize> = masks.map(sum).collect();
        sums.sort_by(|a, b| b.cmp(a));
        let ties = sums.iter().filter(|&&sum| sum == sums[0]).count();
        for body in ROBBERS {
            let source = format!("def f(xs):\n    {body}\n");
            let report = report(&source, &[&format!("f({items:?})"), "--best", "2"]);
            assert_eq!(report["solution_count"], ties, "{source}{items:?}");
            assert_eq!(
                report["solution_values"],
                json!(sums[..2]),
                "{source}{items:?}"
            );
        }
    }
}

#[test]
fn shows_plain_variables_as_a_table() {
    let source = "def f(n):\n    x, y, z = 0, 1, 1\n    for i in range(3, n + 1):\n        x, y, z = y, z, x + y + z\n    return z\n";
    let said = [
        "x starts as cell 0, y starts as cell 1 and z starts as cell 2",
        "x, y, z = y, z, x + y + z For example: z[6] = z[3] + z[4] + z[5]",
        "Time O(n)",
        "Solutions in all: 13",
    ];
    assert_says(source, &["f(6)"], &said);
    let run = "def f(xs):\n    best = here = xs[0]\n    for x in xs[1:]:\n        here = max(x, here + x)\n        best = max(best, here)\n    return best\n";
    let steps = report(run, &["f([-2, 4, -1, 2, -9])"])["solutions"][0].clone();
    let chosen = steps
        .as_array()
        .unwrap()
        .iter()
        .map(|step| &step["choice"]["x"]);
    assert_eq!(Vec::from_iter(chosen), [2, -1, 4]);
    assert_says(
        run,
        &["f([5, -1])"],
        &["the best value is one that comes from no state"],
    );
}

#[test]
fn takes_no_counter_or_total_for_a_table() {
    for body in [
        "while b:\n        a, b = b, a % b",
        "for i in range(b):\n        a += i",
        "for i in range(b):\n        a, b = b, a",
    ] {
        let source = format!("def f(a, b):\n    {body}\n    return a\n");
        assert_eq!(
            report(&source, &["f(12, 8)"])["functions"],
            json!([]),
            "{source}"
        );
    }
}

const FROG: &str = "\
n, k = map(int, input().split())
h = [int(word) for word in input().split()]
dp = [0] + [10**9] * (n - 1)
for i in range(1, n):
    for j in range(1, k + 1):
        if j > i:
            break
        dp[i] = min(dp[i], dp[i - j] + abs(h[i] - h[i - j]))
";

#[test]
fn states_a_scripts_cost_in_its_names_and_finds_what_it_prints() {
    let endings = [
        "print(dp[-1])",
        "print(dp.pop())",
        "import sys\nsys.stdout.write(str(dp[-1]) + '\\n')",
        "print(f'cost: {min(dp[3:]):>3}')",
        "print(dp[1])\nprint('cost', dp[3])\nprint('done')",
        "if dp[3] > 5:\n    print('No')\nelse:\n    print('Yes')",
    ];
    for ending in endings {
        let source = format!("{FROG}{ending}\n");
        let said = [
            "Time O(n·k)",
            "if j <= i",
            "The answer is built from 4 cells",
            "Solution 1 (3 steps) line 8 dp[3] = dp[1] = 2",
        ];
        assert_says(&source, &[], &said);
    }
}

#[test]
fn explains_the_last_cell_if_the_answer_is_a_walk_back() {
    let walk = "i, route = n - 1, ''\nwhile i > 0:\n    route += str(h[i])\n    if dp[i] == dp[i - 1] + abs(h[i] - h[i - 1]):\n        i = i - 1\n    else:\n        i = i - 2\nprint(route)\n";
    let said = [
        "Transitions line 8:",
        "dp[3] is built from 4 cells",
        "the solutions are those of dp[3]",
        "Time O(n·k)",
    ];
    assert_says(&format!("{FROG}{walk}"), &[], &said);
}

#[test]
fn keeps_the_fillings_of_a_table_apart() {
    let source = "def f(n):\n    t = [1] * (n + 1)\n    for i in range(2, n + 1):\n        t[i] = t[i - 1] + t[i - 2]\n    return t[n]\nprint(f(3))\nprint(f(5))\n";
    for (words, state, count) in [
        (&[][..], json!(["i"]), 8),
        (&["f(4)"], json!(["i"]), 5),
        (&["f(2) + f(4)"], json!(["run", "i"]), 7),
    ] {
        let report = report(source, words);
        assert_eq!(report["functions"][0]["state"], state);
        assert_eq!(report["solution_count"], count);
    }
}

#[test]
fn names_only_the_items_that_a_rolling_row_takes() {
    let source = "def f(coins, n):\n    ways = [1] + [0] * n\n    for coin in coins:\n        for x in range(coin, n + 1):\n            ways[x] += ways[x - coin]\n    return ways[n]\n";
    let report = report(source, &["f([1, 2, 5], 5)", "--solutions", "9"]);
    let coins = |way: &Value| -> Vec<u64> {
        let steps = way.as_array().unwrap().iter();
        steps
            .filter_map(|step| step["choice"]["coin"].as_u64())
            .collect()
    };
    let ways: Vec<_> = report["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(coins)
        .collect();
    assert_eq!(
        ways,
        [&[1, 1, 1, 1, 1][..], &[2, 1, 1, 1], &[2, 2, 1], &[5]]
    );
}

#[test]
fn follows_a_cell_past_a_continue_and_chooses_a_squared_value_once() {
    let reach = "def f(n):\n    ok = [True] + [False] * (n + 3)\n    for i in range(n):\n        if not ok[i]:\n            continue\n        ok[i + 3] = True\n    return ok[n]\n";
    assert_says(
        reach,
        &["f(6)"],
        &["ok[6] = ok[3] = True", "ok[3] = ok[0] = True"],
    );
    let squared = "def f(n):\n    t = [1] * n\n    for i in range(2, n):\n        t[i] = max(t[i - 2], 0) + 1\n    side = max(t)\n    return side * side\n";
    assert_eq!(report(squared, &["f(4)"])["solution_count"], 2);
}

#[test]
fn prefers_a_table_to_a_recursion_that_only_serves_it() {
    let helper = "def gcd(a, b):\n    return gcd(b, a % b) if b else a\ndef f(a):\n    dp = [1] * len(a)\n    for i in range(len(a)):\n        for j in range(i):\n            if gcd(a[i], a[j]) > 1:\n                dp[i] = max(dp[i], dp[j] + 1)\n    return max(dp)\n";
    let tree = "kids, dp = [[1, 2], [], [3], []], [[0, 1] for _ in range(4)]\ndef visit(u):\n    for v in kids[u]:\n        visit(v)\n        dp[u][0] += max(dp[v])\n        dp[u][1] += dp[v][0]\ndef f(a):\n    visit(0)\n    return max(dp[0])\n";
    for (source, count) in [(helper, 1), (tree, 3)] {
        let report = report(source, &["f([2, 4, 3, 6])"]);
        assert_eq!(report["functions"][0]["name"], "dp");
        assert_eq!(report["solution_count"], count);
    }
    assert_eq!(
        report(helper, &["gcd(4, 6)"])["functions"][0]["name"],
        "gcd"
    );
}
