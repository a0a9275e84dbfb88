//! Solutions, their names, `--best`, `--count` and `--sample`, against brute force.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::shell::{Finished, Shell};

/// Bodies of `f(n)`: the least cost of paying `n` with `COINS`, where `c` costs `COST[n][c]`. Each
/// follows `if n == 0: return 0`. `OPEN` stands for the loop and `OPTION` for one option's cost.
const SPELLINGS: &[&str] = &[
    "return min((OPTION OPEN), default=inf)",
    "return min([OPTION OPEN] + [inf])",
    "return min(inf, inf, *[OPTION OPEN])",
    "return min((OPTION OPEN), key=lambda x: x, default=inf)",
    "return min(map(lambda c: OPTION, [c OPEN]), default=inf)",
    "return reduce(min, (OPTION OPEN), inf)",
    "return reduce(lambda a, b: a if a < b else b, [OPTION OPEN], inf)",
    "return reduce(lambda best, c: min(best, OPTION), [c OPEN], inf)",
    "costs = sorted(OPTION OPEN)\nreturn costs[0] if costs else inf",
    "costs = [OPTION OPEN]\ncosts.sort(reverse=True)\nreturn costs[-1] if costs else inf",
    "costs = {c: OPTION OPEN}\nreturn min(costs.values(), default=inf)",
    "costs = {c: OPTION OPEN}\nreturn costs[min(costs, key=costs.get)] if costs else inf",
    "costs = {c: OPTION OPEN}\nreturn min((x for _, x in costs.items()), default=inf)",
    "costs = []\nfor c in COINS:\n    if c <= n:\n        costs += [OPTION]\nreturn min(costs) if costs else inf",
    "costs = [OPTION OPEN]\nreturn min(filter(lambda x: x < inf, costs), default=inf)",
    "best = inf\nfor c in COINS:\n    if c > n:\n        continue\n    x = OPTION\n    if x >= best:\n        continue\n    best = x\nreturn best",
    "best = 10**9\nfor c in COINS:\n    if c <= n and not OPTION > best:\n        best = OPTION\nreturn best",
    "best = 99999\nfor c in COINS:\n    if c <= n:\n        best = min(best, OPTION)\nreturn best",
    "best = [inf]\nfor c in COINS:\n    if c <= n and OPTION < best[0]:\n        best[0] = OPTION\nreturn best[0]",
    "best = -1\nfor c in COINS:\n    if c <= n and f(n - c) != -1:\n        x = OPTION\n        if best == -1 or x < best:\n            best = x\nreturn best",
    "best = inf\nfor c in COINS:\n    if c <= n and f(n - c) >= 0:\n        best = min(best, OPTION)\nreturn -1 if best == inf else best",
    "best = None\nfor c in COINS:\n    if c > n or f(n - c) is None:\n        continue\n    x = OPTION\n    if best is not None and best <= x:\n        pass\n    else:\n        best = x\nreturn best",
    "best, at = inf, 0\nwhile at < len(COINS):\n    c = COINS[at]\n    if c <= n:\n        best = min(OPTION, best)\n    at += 1\nreturn best",
];

const PROBLEMS_EACH: usize = 5;

struct Problem {
    amount: usize,
    coins: Vec<usize>,
    costs: Vec<Vec<u64>>,
}

/// A cost, and the coins that have it.
type Payment = (u64, Vec<usize>);

impl Problem {
    fn random(seed: usize) -> Self {
        let mut state = seed as u64;
        let mut below = |limit: u64| {
            state = (state + 1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29);
            state % limit
        };
        let coins = [[1, 2, 3], [3, 2, 5], [2, 4, 6], [4, 1, 2]][below(4) as usize];
        let amount = 5 + below(5) as usize;
        let costs = (0..=amount).map(|_| (0..7).map(|c| below(2) + c / 2).collect());
        Self {
            amount,
            coins: coins.into(),
            costs: costs.collect(),
        }
    }

    fn payments(&self, amount: usize) -> Vec<Payment> {
        let mut all = Vec::from_iter((amount == 0).then_some((0, Vec::new())));
        for &coin in self.coins.iter().filter(|&&coin| coin <= amount) {
            for (cost, rest) in self.payments(amount - coin) {
                all.push((cost + self.costs[amount][coin], [vec![coin], rest].concat()));
            }
        }
        all.sort();
        all
    }

    fn source(&self, spelling: &str) -> String {
        let body = (spelling.replace("OPEN", "for c in COINS if c <= n"))
            .replace("OPTION", "f(n - c) + COST[n][c]")
            .replace('\n', "\n    ");
        format!(
            "from functools import cache, reduce\nfrom math import inf\nCOINS = {:?}\nCOST = {:?}\n\
             @cache\ndef f(n):\n    if n == 0:\n        return 0\n    {body}\n",
            self.coins, self.costs
        )
    }

    /// The payments that a run lists. Each step's choice must be the coin that leads to the next.
    fn listed(&self, report: &Value) -> Vec<Payment> {
        let payment = |steps: &Value| {
            let (mut cost, mut coins) = (0, Vec::new());
            for pair in steps.as_array().unwrap().windows(2) {
                let [from, to] = [0, 1].map(|at| pair[at]["args"][0].as_u64().unwrap() as usize);
                let choice = &pair[0]["choice"];
                let by_index = || Some(self.coins[choice["at"].as_u64()? as usize]);
                let named = choice["c"].as_u64().map(|c| c as usize).or_else(by_index);
                assert_eq!(named, Some(from - to), "{steps}");
                cost += self.costs[from][from - to];
                coins.push(from - to);
            }
            assert_eq!(coins.iter().sum::<usize>(), self.amount, "{steps}");
            (cost, coins)
        };
        let solutions = report["solutions"].as_array().unwrap();
        solutions.iter().map(payment).collect()
    }
}

fn run(source: &str, call: &str, flags: &str) -> Finished {
    let words = ["run", "p.py", call].into_iter().chain(flags.split(' '));
    Shell::new()
        .with("p.py", source)
        .run(&Vec::from_iter(words))
}

fn choices(source: &str, call: &str, flags: &str) -> Value {
    let report = run(source, call, &format!("--json {flags}")).json();
    let of_steps = |steps: &Value| -> Value {
        let steps = steps.as_array().unwrap().iter();
        steps.map(|step| step["choice"].clone()).collect()
    };
    let solutions = report["solutions"].as_array().unwrap();
    solutions.iter().map(of_steps).collect()
}

#[test]
fn every_spelling_lists_counts_and_ranks_what_brute_force_does() {
    for (index, spelling) in SPELLINGS.iter().enumerate() {
        for problem in (0..PROBLEMS_EACH).map(|at| Problem::random(index * PROBLEMS_EACH + at)) {
            let (source, call) = (problem.source(spelling), format!("f({})", problem.amount));
            println!("{source}{call}");
            let all = problem.payments(problem.amount);
            let optimal: Vec<_> = all.iter().filter(|p| p.0 == all[0].0).cloned().collect();

            let report = run(&source, &call, "--json --solutions 999 --count").json();
            let mut listed = problem.listed(&report);
            listed.sort();
            assert_eq!(listed, optimal);
            assert_eq!(report["solution_count"], optimal.len());

            let finished = run(&source, &call, "--json --best 999");
            let mut ranked = problem.listed(&finished.json());
            let costs = |payments: &[Payment]| json!(Vec::from_iter(payments.iter().map(|p| p.0)));
            assert_eq!(costs(&ranked), costs(&all));
            assert_eq!(finished.json()["solution_values"], costs(&all));
            ranked.sort();
            assert_eq!(ranked, all);
        }
    }
}

const PACKING: &str = "\
def pack(w, v, i, room):
    if i == len(w):
        return 0
    skip = pack(w, v, i + 1, room)
    take = 0
    if w[i] <= room:
        take = v[i] + pack(w, v, i + 1, room - w[i])
    return max(take, skip)
";

#[test]
fn names_options_and_takes_no_placeholder_for_one() {
    let compared = PACKING.replace(
        "return max(take, skip)",
        "if take >= skip:\n        return take\n    return skip",
    );
    let [take, skip] = ["take", "skip"].map(|name| json!({"option": name}));
    for source in [PACKING, &compared] {
        let call = "pack([1, 2, 3], [10, 20, 30], 0, 3)";
        assert_eq!(
            choices(source, call, "--solutions 9"),
            json!([[take, take, skip, {}], [skip, skip, take, {}]])
        );
        let values = &run(source, call, "--json --best 9").json()["solution_values"];
        assert_eq!(*values, json!([30, 30, 20, 10, 0]));
    }
    let by_key = "def f(i):\n    if i > 1:\n        return 0\n    \
                  return min({'walk': 2 + f(i + 1), 'jump': 3 + f(i + 2)}.values())\n";
    let expected = json!([[{"option": "jump"}, {}]]);
    assert_eq!(choices(by_key, "f(0)", "--solutions 9"), expected);
    let unnamed = "def f(i):\n    return 0 if i > 1 else min(2 + f(i + 1), 3 + f(i + 2))\n";
    let expected = json!([[{"option": "3 + f(i + 2)"}, {}]]);
    assert_eq!(choices(unnamed, "f(0)", "--solutions 9"), expected);
}

#[test]
fn compares_lists_by_their_length() {
    let bodies = [
        "return min(([*f(n - c), c] for c in (1, 3, 4) if c <= n), key=len)",
        "return reduce(lambda a, b: a if len(a) <= len(b) else b, [f(n - c) + [c] for c in (1, 3, 4) if c <= n])",
        "return min((f(n - c) + [c] for c in (1, 3, 4) if c <= n), key=len)",
        "best = None\n    for c in (1, 3, 4):\n        if c <= n:\n            rest = f(n - c)\n            \
         if best is None or len(rest) + 1 < len(best):\n                best = rest + [c]\n    return best",
    ];
    for body in bodies {
        let source = format!(
            "from functools import reduce\ndef f(n):\n    if n == 0:\n        return []\n    {body}\n"
        );
        assert_eq!(
            choices(&source, "f(7)", "--solutions 9"),
            json!([[{"c": 3}, {"c": 4}, {}], [{"c": 4}, {"c": 3}, {}]])
        );
        let values = &run(&source, "f(4)", "--json --best 3").json()["solution_values"];
        assert_eq!(*values, json!([[4], [3, 1], [1, 3]]));
    }
}

#[test]
fn follows_a_bottleneck_to_its_end_and_each_item_of_a_pair() {
    let split = "\
a = [9, 1, 2]
def f(i, k):
    if k == 1:
        return sum(a[i:])
    return min(max(sum(a[i:j]), f(j, k - 1)) for j in range(i + 1, len(a) - k + 2))
";
    let expected = json!([[{"j": 1}, {"j": 2}, {}]]);
    assert_eq!(choices(split, "f(0, 3)", "--solutions 9"), expected);
    let pairs = "\
a = [2, 1, 1, 2]
def f(i):
    if i == len(a):
        return 0, 0
    taken, left = f(i + 1)
    return a[i] + left, max(taken, left)
";
    assert_eq!(
        run(pairs, "max(f(0))", "--json --count").json()["solution_count"],
        1
    );
}

const PATHS: &str = "def f(r, c):\n    return 1 if r * c == 0 else f(r - 1, c) + f(r, c - 1)\n";

#[test]
fn counts_without_listing() {
    let report = run(PATHS, "f(60, 60)", "--json --count").json();
    assert_eq!(report["solution_count"], report["value"]);
    assert_eq!(report["solutions"], json!([]));
    let trees =
        "def f(n):\n    return 1 if n == 0 else sum(f(k) * f(n - 1 - k) for k in range(n))\n";
    let report = run(trees, "f(7)", "--json --count --solutions 999").json();
    assert_eq!(report["solution_count"], 429);
    assert_eq!(report["solutions"].as_array().unwrap().len(), 429);
}

#[test]
fn draws_uniformly_or_by_weight() {
    let tally = |source: &str, call: &str| {
        let mut tally = BTreeMap::new();
        for drawn in choices(source, call, "--sample 3000 --seed 7")
            .as_array()
            .unwrap()
        {
            *tally.entry(drawn.to_string()).or_insert(0) += 1;
        }
        Vec::from_iter(tally.into_values())
    };
    let uniform = tally(PATHS, "f(2, 3)");
    assert_eq!(uniform.len(), 10);
    assert!(
        uniform.iter().all(|n| (230..370).contains(n)),
        "{uniform:?}"
    );
    let coin = "def f(n):\n    return 1.0 if n <= 0 else 0.9 * f(n - 1) + 0.1 * f(n - 2)\n";
    let weighted = tally(coin, "f(1)");
    assert!((230..370).contains(&weighted[0]), "{weighted:?}");
    let drawn = |seed| choices(PATHS, "f(9, 9)", &format!("--sample 2 --seed {seed}"));
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1), drawn(2));
}

#[test]
fn says_what_it_cannot_rank_or_follow() {
    run(PATHS, "f(2, 2)", "--best 2").fails(2, &["no max or min"]);
    let game = "def f(n):\n    return 0 if n < 1 else max(1 - f(n - 1), 2 - f(n - 2))\n";
    run(game, "f(5)", "--best 2").fails(2, &["need not give a better option"]);
    let heap = "import heapq\ndef f(n):\n    if n < 1:\n        return 0\n    \
                return heapq.nsmallest(1, [1 + f(n - 1), 3 + f(n - 2)])[0]\n";
    let finished = run(heap, "f(3)", "--solutions 1");
    assert!(
        finished
            .text()
            .contains("How line 5 uses the results of its calls could not be followed")
    );
}
