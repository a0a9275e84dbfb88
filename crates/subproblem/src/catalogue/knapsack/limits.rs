//! A knapsack's weights and capacities, for one limit or several.

use serde_json::Value;

use crate::catalogue::decimal::{Column, Decimal};
use crate::catalogue::error::excerpt;
use crate::catalogue::items::{Name, check_length};
use crate::catalogue::parameter::Read;
use crate::catalogue::{Arguments, Error};

pub(super) struct Limit {
    /// What the text calls it.
    pub label: String,
    pub weights: Column,
    /// In the units of the weights.
    pub capacity: u128,
}

impl Limit {
    /// Reads the limits on so many items. Their weights are a list; or a row for each item; or,
    /// where the lengths rule that out, a row for each limit; or an object with a list for each.
    pub fn read_all(arguments: &Arguments, count: usize) -> Result<Vec<Self>, Error> {
        let [weights, capacity] =
            ["weights", "capacity"].map(|name| arguments.get(name).unwrap_or(&Value::Null));
        match weights {
            Value::Object(lists) if !lists.is_empty() => {
                let capacities = match capacity.as_object() {
                    Some(named)
                        if named.len() == lists.len()
                            && lists.keys().all(|label| named.contains_key(label)) =>
                    {
                        lists.keys().map(|label| &named[label]).collect()
                    }
                    _ => capacities(capacity, lists.len())?,
                };
                let limit = |((label, list), capacity): ((&String, &Value), &Value)| {
                    let place = format!("weights[{}]", excerpt(label));
                    let limit =
                        Self::new(Name(label.clone()).on_one_line(), list, &place, capacity)?;
                    check_length(place, limit.weights.units.len(), ("values", count))
                        .map(|()| limit)
                };
                lists.iter().zip(capacities).map(limit).collect()
            }
            Value::Array(rows) if rows.first().map_or(capacity.is_array(), Value::is_array) => {
                let width = rows
                    .first()
                    .unwrap_or(capacity)
                    .as_array()
                    .map_or(0, Vec::len);
                // Read once as they stand, so that an error gives the place that the user wrote.
                let numbers = Vec::<Vec<Decimal>>::read(weights, &"weights")?;
                for (index, row) in numbers.iter().enumerate() {
                    check_length(
                        format_args!("weights[{index}]"),
                        row.len(),
                        ("weights[0]", width),
                    )?;
                }
                let is_by_limit = width == count
                    && capacity
                        .as_array()
                        .is_some_and(|all| all.len() == rows.len() && all.len() != width);
                let column = |limit: usize| rows.iter().map(|row| row[limit].clone()).collect();
                let lists: Vec<Value> = if is_by_limit {
                    rows.clone()
                } else {
                    (0..width).map(column).collect()
                };
                let limit = |(number, (list, capacity)): (usize, (&Value, &Value))| {
                    Self::new(format!("weight[{number}]"), list, "weights", capacity)
                };
                lists
                    .iter()
                    .zip(capacities(capacity, lists.len())?)
                    .enumerate()
                    .map(limit)
                    .collect()
            }
            _ => Ok(vec![Self::new(
                "weight".into(),
                weights,
                "weights",
                capacities(capacity, 1)?[0],
            )?]),
        }
    }

    fn new(label: String, weights: &Value, place: &str, capacity: &Value) -> Result<Self, Error> {
        let capacity = Decimal::read(capacity, &"capacity")?;
        let weights = Column::read(weights, place, capacity.places)?;
        let capacity = weights.units_of(capacity, "capacity")?;
        Ok(Self {
            label,
            weights,
            capacity,
        })
    }
}

/// The capacity of each of so many limits.
fn capacities(capacity: &Value, limits: usize) -> Result<Vec<&Value>, Error> {
    let all: Vec<&Value> = match capacity {
        Value::Array(all) => all.iter().collect(),
        one => vec![one],
    };
    let wanted = match limits {
        0 => {
            return Err(Error::invalid(
                "weights",
                "must have a number for each item",
            ));
        }
        _ if all.len() == limits => return Ok(all),
        1 => "a number, with no commas in it, since each item has one weight".into(),
        _ => format!("a list of {limits} numbers, since each item has {limits} weights"),
    };
    Err(Error::invalid(
        "capacity",
        format!("must be {wanted}, but is {}", excerpt(capacity)),
    ))
}
