//! The knapsack problem, with exact decimals, quantities, names, groups and several limits.

mod inventory;
mod limits;

use std::iter::zip;

use serde_json::{Value, json};
use subproblem_classics::knapsack::{Constraints, Packing, pack_within};

use super::parameter::Kind;
use super::{Answer, Arguments, Budget, Error, Parameter, Pattern, Problem};
use inventory::{Inventory, Quantity};
use limits::Limit;

pub(super) const KNAPSACK: Problem = Problem {
    name: "knapsack",
    pattern: Pattern::Maximize,
    parameters: &[
        Parameter::new("weights", Kind::Naturals),
        Parameter::new("values", Kind::Naturals),
        Parameter::new("capacity", Kind::Natural),
        Parameter::new("quantities", Kind::SolverOnly),
        Parameter::new("names", Kind::SolverOnly),
        Parameter::new("groups", Kind::SolverOnly),
        Parameter::new("perGroup", Kind::SolverOnly),
        Parameter::new("maxItems", Kind::SolverOnly),
    ],
    example: "weights=5,4,6,4 values=10,40,30,50 capacity=10",
    recurrence: include_str!("../../recurrences/knapsack.py"),
    solve: knapsack,
};

fn knapsack(arguments: &Arguments, budget: &Budget) -> Result<Answer, Error> {
    let inventory = Inventory::read(arguments)?;
    let constraints = inventory.constraints();
    let algorithm = if constraints == Constraints::default() {
        "expanding core"
    } else if inventory.limits.len() == 1 && inventory.max_items.is_none() {
        "expanding core of groups, with branch and bound"
    } else {
        "branch and bound"
    };
    let capacity = inventory.limits[0].capacity;
    let Some(packing) = pack_within(&inventory.items()?, capacity, &constraints, budget)? else {
        return Ok(Answer::new(json!(-1), algorithm, impossible(&inventory)));
    };
    let value = inventory.values.decimal(packing.value).json();
    let mut answer = Answer::new(value, algorithm, text(&inventory, &packing))
        .with_solution(solution(&inventory, &packing));
    answer.stopped = packing.stopped.map(Error::from);
    Ok(answer)
}

/// How much of a limit a packing uses.
fn load(limit: &Limit, packing: &Packing) -> u128 {
    let copies = zip(&packing.items, &packing.counts);
    copies
        .map(|(&item, count)| count * limit.weights.units[item])
        .sum()
}

fn solution(inventory: &Inventory, packing: &Packing) -> Value {
    let each_limit = |units: &dyn Fn(&Limit) -> u128| {
        let json = |limit: &Limit| limit.weights.decimal(units(limit)).json();
        match &inventory.limits[..] {
            [only] => json(only),
            several => several.iter().map(json).collect(),
        }
    };
    let mut solution = inventory.names.json(&packing.items);
    if inventory.quantities.is_some() {
        solution["counts"] = json!(packing.counts);
    }
    if inventory.groups.is_some() {
        let group = |&item: &usize| json!(inventory.group(item).map(|group| &group.0));
        solution["groups"] = packing.items.iter().map(group).collect();
    }
    solution["weight"] = each_limit(&|limit| load(limit, packing));
    solution["spare_capacity"] = each_limit(&|limit| limit.capacity - load(limit, packing));
    solution["optimal"] = packing.stopped.is_none().into();
    solution["upper_bound"] = inventory.values.decimal(packing.upper_bound).json();
    solution
}

fn text(inventory: &Inventory, packing: &Packing) -> String {
    let Inventory {
        limits,
        values,
        names,
        ..
    } = inventory;
    let value = values.decimal(packing.value);
    let headline = if packing.stopped.is_none() {
        format!("Greatest value: {value}")
    } else {
        let bound = values.decimal(packing.upper_bound);
        format!("Best value found: {value} (not proved optimal; upper bound {bound})")
    };
    let lines = zip(&packing.items, &packing.counts).map(|(&item, &count)| {
        let mut line = names.get(item);
        if let Some(group) = inventory.group(item) {
            line += &format!(" ({})", group.on_one_line());
        }
        if count > 1 {
            line += &format!(" x {count}");
        }
        line += ":";
        for Limit { label, weights, .. } in limits {
            line += &format!(" {label} {},", weights.decimal(count * weights.units[item]));
        }
        format!(
            "{line} value {}",
            values.decimal(count * values.units[item])
        )
    });
    let mut text = names.outline(headline, lines);
    for limit in limits {
        let used = load(limit, packing);
        let [used, capacity, spare] =
            [used, limit.capacity, limit.capacity - used].map(|units| limit.weights.decimal(units));
        text += &format!("\nTotal {}: {used} of {capacity}", limit.label);
        if limits.len() == 1 {
            text += &format!("\nSpare capacity: {spare}");
        }
    }
    if let Some(most) = inventory.max_items {
        text += &format!("\nItems: {} of {most}", packing.counts.iter().sum::<u128>());
    }
    text
}

/// Says that no packing has an item from each group and, if one thing alone is to blame, which.
fn impossible(inventory: &Inventory) -> String {
    let mut groups = inventory.members();
    let is_in_stock = |item: usize| {
        inventory
            .quantities
            .as_ref()
            .is_none_or(|all| all[item] != Quantity::Copies(0))
    };
    let sold_out = groups
        .iter()
        .find(|members| !members.iter().any(|&item| is_in_stock(item)));
    let sold_out = sold_out.and_then(|members| inventory.group(members[0]));
    let sold_out =
        sold_out.map(|group| format!("every item of {} has a quantity of 0", group.on_one_line()));
    groups
        .iter_mut()
        .for_each(|members| members.retain(|&item| is_in_stock(item)));
    let too_many = || {
        let most = inventory
            .max_items
            .filter(|&most| groups.len() as u64 > most)?;
        Some(format!(
            "there are {} groups, and at most {most} items",
            groups.len()
        ))
    };
    let too_heavy = |Limit {
                         label,
                         weights,
                         capacity,
                     }: &Limit| {
        let lightest = groups
            .iter()
            .filter_map(|members| members.iter().map(|&item| weights.units[item]).min());
        let least = lightest.fold(0, u128::saturating_add);
        let reason = || {
            format!(
                "the least total {label} is {}, and the capacity {}",
                weights.decimal(least),
                weights.decimal(*capacity)
            )
        };
        (least > *capacity).then(reason)
    };
    let reason = sold_out
        .or_else(too_many)
        .or_else(|| inventory.limits.iter().find_map(too_heavy));
    let reason = reason.unwrap_or_else(|| "each limit can be met, but not all at once".into());
    format!("No packing has one item from each group: {reason}")
}
