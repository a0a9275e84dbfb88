//! Which amounts add up to a total, with exact decimals, negative amounts and names.

use std::fmt::Display;

use serde_json::{Value, json};
use subproblem_classics::subset_sum::{self, Matches, Nearest};

use super::decimal::{Decimal, Signed};
use super::items::Names;
use super::parameter::Kind;
use super::{Answer, Arguments, Budget, Error, Parameter, Pattern, Problem};

pub(super) const SUBSET_SUM: Problem = Problem {
    name: "subset-sum",
    pattern: Pattern::Feasibility,
    parameters: &[
        Parameter::new("nums", Kind::Integers),
        Parameter::new("target", Kind::Integer),
        Parameter::new("names", Kind::SolverOnly),
        Parameter::new("solutions", Kind::SolverOnly),
    ],
    example: "nums=3,34,4,12,5,2 target=9",
    recurrence: include_str!("../../recurrences/subset_sum.py"),
    solve,
};

const ALGORITHM: &str = "exact search of a core, then bit sets or meeting in the middle";

fn solve(arguments: &Arguments, budget: &Budget) -> Result<Answer, Error> {
    let ledger = Ledger::read(arguments)?;
    let limit = arguments.read::<Option<u64>>("solutions")?.unwrap_or(1);
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    let found = subset_sum::solve(&ledger.nums, ledger.target, limit, budget)?;
    let mut answer = if found.matches.is_empty() {
        ledger.miss(&found)
    } else {
        ledger.hit(&found)
    };
    answer.stopped = found.stopped.map(Error::from);
    Ok(answer)
}

/// The amounts, in units of the last decimal place that any uses.
struct Ledger {
    nums: Vec<i128>,
    target: i128,
    places: u32,
    names: Names,
}

impl Ledger {
    fn read(arguments: &Arguments) -> Result<Self, Error> {
        let nums: Vec<Signed> = arguments.read("nums")?;
        let target: Signed = arguments.read("target")?;
        let places = nums
            .iter()
            .map(|num| num.size.places)
            .fold(target.size.places, u32::max);
        let scale =
            |(index, num): (usize, &Signed)| num.units_at(places, format_args!("nums[{index}]"));
        Ok(Self {
            names: Names::read(arguments, ("nums", nums.len()))?,
            nums: nums
                .iter()
                .enumerate()
                .map(scale)
                .collect::<Result<_, _>>()?,
            target: target.units_at(places, "target")?,
            places,
        })
    }

    fn amount(&self, units: i128) -> Signed {
        let size = Decimal {
            units: units.unsigned_abs(),
            places: self.places,
        };
        Signed {
            is_negative: units < 0,
            size,
        }
    }

    fn outline(&self, headline: impl Display, items: &[usize]) -> String {
        let line = |&item: &usize| {
            format!(
                "{}: {:#}",
                self.names.get(item),
                self.amount(self.nums[item])
            )
        };
        match items {
            [] => format!("{headline}\n  (no amounts)"),
            _ => self
                .names
                .outline(headline.to_string(), items.iter().map(line)),
        }
    }

    fn hit(
        &self,
        Matches {
            matches, has_more, ..
        }: &Matches,
    ) -> Answer {
        let (count, target) = (matches.len(), self.amount(self.target));
        let verdict = match (has_more, count) {
            (Some(false), 1) => "in only one way".into(),
            (Some(false), _) => format!("in exactly {count} ways"),
            (Some(true), 1) => "in more than one way".into(),
            (Some(true), _) => format!("in more than {count} ways"),
            (None, 1) => "in at least one way".into(),
            (None, _) => format!("in at least {count} ways"),
        };
        let mut text = format!("Yes: {target:#} can be made {verdict}");
        match &matches[..] {
            [only] => text = self.outline(text, only),
            _ => (1..).zip(matches).for_each(|(number, items)| {
                text += &self.outline(format_args!("\nMatch {number}:"), items)
            }),
        }
        if (*has_more, count) == (Some(true), 1) {
            text += "\nTo list up to K matches, add solutions=K";
        }
        let mut solution = self.names.json(&matches[0]);
        solution["unique"] = json!(if count > 1 {
            Some(false)
        } else {
            has_more.map(|more| !more)
        });
        solution["matches"] = matches.iter().map(|items| self.names.json(items)).collect();
        solution["more_matches"] = json!(has_more);
        Answer::new(json!(true), ALGORITHM, text).with_solution(solution)
    }

    fn miss(&self, found: &Matches) -> Answer {
        let mut text = format!("No: no amounts add up to {:#}", self.amount(self.target));
        let mut solution = json!({});
        for (side, nearest) in [("below", &found.below), ("above", &found.above)] {
            let mut entry = Value::Null;
            if let Some(Nearest { total, indexes, .. }) = nearest {
                let total = self.amount(*total);
                text += &self.outline(format_args!("\nNearest total {side}: {total:#}"), indexes);
                entry = self.names.json(indexes);
                entry["total"] = total.json();
            }
            solution[format!("nearest_{side}")] = entry;
        }
        Answer::new(json!(false), ALGORITHM, text).with_solution(solution)
    }
}
