//! The classics: each tuned solver against its Python recurrence, and the reading of arguments.

use std::time::Duration;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use subproblem::catalogue::{self, Arguments, Budget, Error};
use subproblem::{Options, Program};

const CASES_PER_PROBLEM: usize = 25;

struct Dice(SmallRng);

impl Dice {
    fn roll(&mut self, least: i64, most: i64) -> i64 {
        self.0.random_range(least..=most)
    }

    fn list(&mut self, length: i64, least: i64, most: i64) -> Vec<i64> {
        (0..length).map(|_| self.roll(least, most)).collect()
    }

    fn grid(&mut self, rows: i64, columns: i64, least: i64, most: i64) -> Vec<Vec<i64>> {
        (0..rows).map(|_| self.list(columns, least, most)).collect()
    }

    fn instance(&mut self, problem: &str) -> Value {
        let (size, side, other) = (self.roll(0, 9), self.roll(1, 7), self.roll(1, 7));
        let n = self.roll(0, 70);
        let modulus = [None, Some(1), Some(12), Some(1_000_000_007)][self.roll(0, 3) as usize];
        match problem {
            "knapsack" => {
                json!({"weights": self.list(size, 0, 30), "values": self.list(size, 0, 30), "capacity": n})
            }
            "rod-cutting" => json!({"prices": self.list(side, 0, 30), "length": n}),
            "longest-increasing-subsequence" => json!({"nums": self.list(n, -20, 20)}),
            "coin-change" => json!({"coins": self.list(size / 2, 1, 20), "amount": n}),
            "dungeon-game" => json!({"dungeon": self.grid(side, other, -20, 12)}),
            "two-keys-keyboard" => json!({"n": self.roll(1, 999)}),
            "triangle" => {
                json!({"triangle": (1..=side).map(|length| self.list(length, -9, 9)).collect::<Value>()})
            }
            "minimum-falling-path-sum" => json!({"matrix": self.grid(side, other, -9, 9)}),
            "minimum-cost-for-tickets" => {
                json!({"days": self.list(n, 0, 99), "costs": [size, 5 * side, 20 * other]})
            }
            "minimum-refueling-stops" => {
                json!({"target": n, "startFuel": 3 * side, "stations": self.grid(size, 2, 0, 30)})
            }
            "grid-traveler" => json!({"m": size, "n": n, "modulus": modulus}),
            "unique-paths-ii" => {
                let row = |_| (0..other).map(|_| self.roll(0, 9) / 9).collect::<Value>();
                json!({"obstacleGrid": (0..side).map(row).collect::<Value>(), "modulus": modulus})
            }
            "knight-dialer" => {
                let keypad = ["123/456/789/*0#", "ab.d/efgh/i kl"][size as usize % 2];
                json!({"n": n + 1, "modulus": modulus, "keypad": keypad})
            }
            "count-vowels-permutation" => json!({"n": n + 1, "modulus": modulus}),
            "ways-to-stay" => json!({"steps": n, "arrLen": side * other, "modulus": modulus}),
            "knight-probability" => {
                json!({"n": side, "k": size, "row": n % side, "column": other % side})
            }
            "soup-servings" => json!({"n": self.roll(0, 900)}),
            "partition-equal-subset-sum" => json!({"nums": self.list(size, 0, 12)}),
            "subset-sum" => json!({"nums": self.list(size, -9, 30), "target": n - 9}),
            _ => panic!("{problem} needs random instances"),
        }
    }
}

fn check(arguments: &Arguments) {
    let problem = arguments.problem();
    let program = Program::new(problem.name(), problem.recurrence()).unwrap();
    let options = Options::new().time_limit(Duration::from_secs(20));
    let outcome = program.run(&arguments.call().unwrap(), &options).unwrap();
    let recurrence = serde_json::to_value(outcome.value).unwrap();
    let solver = arguments.solve(&Budget::default()).unwrap().value;
    if solver.is_f64() {
        let (a, b) = (solver.as_f64().unwrap(), recurrence.as_f64().unwrap());
        assert!((a - b).abs() <= 1e-12 * b, "{a} is not {b}: {arguments:?}");
    } else {
        assert_eq!(solver, recurrence, "{arguments:?}");
    }
}

fn written(problem: &str, text: &str) -> Result<Arguments, Error> {
    catalogue::find(problem)?.arguments(catalogue::parse(text)?)
}

fn value(problem: &str, text: &str) -> String {
    let answer = written(problem, text).unwrap().solve(&Budget::default());
    answer.unwrap().value.to_string()
}

#[test]
fn each_solver_agrees_with_its_recurrence() {
    let mut dice = Dice(SmallRng::seed_from_u64(3));
    for problem in catalogue::problems() {
        check(&written(problem.name(), problem.example()).unwrap());
        for _ in 0..CASES_PER_PROBLEM {
            let values = serde_json::from_value(dice.instance(problem.name())).unwrap();
            check(&problem.arguments(values).unwrap());
        }
    }
}

#[test]
fn each_recurrence_explains_itself() {
    for problem in catalogue::problems() {
        let pattern = format!("Pattern: {}", problem.pattern());
        for part in [&pattern, "State: ", "Tuned solver: ", ">>> "] {
            assert!(
                problem.recurrence().contains(part),
                "{} lacks {part}",
                problem.name()
            );
        }
    }
}

#[test]
fn arguments_come_in_many_spellings() {
    for text in [
        "coins=[1,2,5] amount=1100",
        "coins=1,2,5 amount=1.1e3",
        "coins = [1, 2, 5], amount = 1_100",
        "Input: coins = (1, 2, 5,); Amount = 10**3 + 100;",
        "amount=11*10^2,coins=1,2,'5'",
        "coins=5\r\namount=1100\r\n",
    ] {
        assert_eq!(value("Coin_Change", text), "220", "{text}");
    }
    for keypad in [
        "123/456/789/*0#",
        "123,456,789,*0#",
        "[[1,2,3],[4,5,6],[7,8,9],[None,0,-1]]",
    ] {
        assert_eq!(
            value("knight-dialer", &format!("n=3 keypad={keypad}")),
            "46"
        );
    }
    assert_eq!(value("knight-dialer", "n=30 modulus=none"), "230986743808");
    assert_eq!(
        value("grid-traveler", "m=2 n=2**64-1"),
        u64::MAX.to_string()
    );
}

#[test]
fn both_ways_of_answering_name_a_bad_argument() {
    let deep = format!("nums={}", "[".repeat(100_000));
    for (problem, text, expected) in [
        ("coin-change", "coins=1", "missing `amount`"),
        ("coin-change", "coins=1 amout=2", "did you mean `amount`?"),
        (
            "coin-change",
            "coins=1,-2 amount=3",
            "`coins[1]` must be 0 or more, but is -2",
        ),
        (
            "coin-change",
            "coins=0 amount=3",
            "`coins` must each be at least 1",
        ),
        (
            "coin-change",
            "coins=1 amount=1,000",
            "`amount` must be one number",
        ),
        (
            "coin-change",
            "coins=1 amount=2.5",
            "`amount` must be a whole number",
        ),
        (
            "coin-change",
            "coins=1 amount=2**64",
            "`amount` must be at most",
        ),
        (
            "coin-change",
            "coins=1 amount=9**9999999999",
            "`amount` must be at most",
        ),
        (
            "coin-change",
            "coins=[1,2 amount=3",
            "`coins` lacks a closing `]`",
        ),
        (
            "coin-change",
            "coins=1,,2 amount=3",
            "`coins` needs a value",
        ),
        ("coin-change", "coins= amount=3", "`coins` has no value"),
        ("coin-change", "1,2 3", "expected NAME=VALUE"),
        (
            "ways-to-stay",
            "steps=1 arrLen=1 arr_len=2",
            "`arrLen` is given twice",
        ),
        (
            "ways-to-stay",
            "steps=1 arr_len=0",
            "`arrLen` must be at least 1",
        ),
        (
            "unique-paths-ii",
            "obstacleGrid=[[0,0],[0]]",
            "`obstacleGrid` is ragged",
        ),
        (
            "unique-paths-ii",
            "obstacleGrid=[[0,2]]",
            "`obstacleGrid[0][1]` must be 0 or 1",
        ),
        (
            "minimum-cost-for-tickets",
            "days=1 costs=1,2",
            "`costs` must be a list of 3",
        ),
        ("longest-increasing-subsequence", &deep, "nested too deeply"),
    ] {
        let arguments = written(problem, text);
        let solved = arguments
            .clone()
            .and_then(|arguments| arguments.solve(&Budget::default()));
        let called = arguments.and_then(|arguments| arguments.call());
        for error in [solved.unwrap_err(), called.unwrap_err()] {
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
