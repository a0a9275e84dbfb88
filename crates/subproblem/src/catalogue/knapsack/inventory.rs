//! A knapsack's arguments, checked and scaled to whole numbers.

use std::collections::HashMap;
use std::fmt::Display;

use serde_json::Value;
use subproblem_classics::knapsack::{Constraints, Item};

use super::limits::Limit;
use crate::catalogue::decimal::Column;
use crate::catalogue::error::excerpt;
use crate::catalogue::items::{Name, Names, check_length, read_list};
use crate::catalogue::parameter::Read;
use crate::catalogue::{Arguments, Error, names, number};

pub(super) struct Inventory {
    /// At least one.
    pub limits: Vec<Limit>,
    pub values: Column,
    pub quantities: Option<Vec<Quantity>>,
    pub names: Names,
    /// The group of each item that has one.
    pub groups: Option<Vec<Option<Name>>>,
    pub per_group: PerGroup,
    pub max_items: Option<u64>,
}

impl Inventory {
    pub fn read(arguments: &Arguments) -> Result<Self, Error> {
        let values = Column::read(arguments.get("values").unwrap_or(&Value::Null), "values", 0)?;
        let limits = Limit::read_all(arguments, values.units.len())?;
        let items = ("weights", limits[0].weights.units.len());
        check_length("values", values.units.len(), items)?;
        let groups: Option<Vec<Group>> = read_list(arguments, "groups", items, false)?;
        let per_group: Option<PerGroup> = arguments.read("perGroup")?;
        if per_group.is_some() && groups.is_none() {
            return Err(Error::invalid(
                "perGroup",
                "needs `groups`, or a column of groups in a sheet",
            ));
        }
        let max_items = arguments.read("maxItems")?;
        Ok(Self {
            limits,
            values,
            quantities: read_list(arguments, "quantities", items, true)?,
            names: Names::read(arguments, items)?,
            groups: groups.map(|groups| groups.into_iter().map(|group| group.0).collect()),
            per_group: per_group.unwrap_or(PerGroup::One),
            max_items,
        })
    }

    pub fn group(&self, index: usize) -> Option<&Name> {
        self.groups.as_ref()?[index].as_ref()
    }

    pub fn items(&self) -> Result<Vec<Item>, Error> {
        let is_free = |index: usize| {
            self.limits
                .iter()
                .all(|limit| limit.weights.units[index] == 0)
                && self.max_items.is_none()
                && self.group(index).is_none()
        };
        let item = |(index, (&weight, &value))| {
            let item = Item::new(weight, value);
            match self
                .quantities
                .as_ref()
                .map(|all: &Vec<Quantity>| all[index])
            {
                None => Ok(item),
                Some(Quantity::Copies(copies)) => Ok(item.with_quantity(copies)),
                Some(Quantity::Unlimited) if value > 0 && is_free(index) => {
                    let name = excerpt(self.names.get(index));
                    let reason =
                        format!("makes the value infinite: {name} is unlimited and weighs nothing");
                    Err(Error::invalid("quantities", reason))
                }
                Some(Quantity::Unlimited) => Ok(item.unlimited()),
            }
        };
        let pairs = std::iter::zip(&self.limits[0].weights.units, &self.values.units);
        pairs.enumerate().map(item).collect()
    }

    /// The items of each group, in the order in which the groups first appear.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let (mut members, mut places) = (Vec::new(), HashMap::new());
        for (index, group) in self.groups.iter().flatten().enumerate() {
            if let Some(Name(group)) = group {
                let place = *places.entry(group).or_insert(members.len());
                members.resize(members.len().max(place + 1), Vec::new());
                members[place].push(index);
            }
        }
        members
    }

    /// All but the first limit.
    pub fn constraints(&self) -> Constraints {
        let mut constraints = Constraints::default();
        for limit in &self.limits[1..] {
            constraints = constraints.limit(limit.weights.units.iter().copied(), limit.capacity);
        }
        if let Some(most) = self.max_items {
            constraints = constraints.limit(self.values.units.iter().map(|_| 1), most.into());
        }
        let add = |constraints: Constraints, members| match self.per_group {
            PerGroup::One => constraints.one_of(members),
            PerGroup::AtMostOne => constraints.at_most_one_of(members),
        };
        self.members().into_iter().fold(constraints, add)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    Copies(u64),
    Unlimited,
}

impl Read for Quantity {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        match value.as_str().map(str::to_lowercase).as_deref() {
            Some("unlimited" | "inf") => Ok(Self::Unlimited),
            Some(text) if number::evaluate(text).is_none() => {
                let reason = format!(
                    "must be a whole number or `unlimited`, but is {}",
                    excerpt(value)
                );
                Err(Error::invalid(place, reason))
            }
            _ => u64::read(value, place).map(Self::Copies),
        }
    }
}

/// Null or empty text for none. The word `none` may well be a group.
#[derive(Clone)]
struct Group(Option<Name>);

impl Read for Group {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        let name = (!value.is_null() && value != "").then(|| Name::read(value, place));
        name.transpose().map(Self)
    }
}

#[derive(Clone, Copy)]
pub(super) enum PerGroup {
    One,
    AtMostOne,
}

impl Read for PerGroup {
    fn read(value: &Value, place: &dyn Display) -> Result<Self, Error> {
        let is = |word| value.as_str().is_some_and(|text| names::same(text, word));
        if is("one") || is("exactly-one") || value == 1 {
            Ok(Self::One)
        } else if is("at-most-one") {
            Ok(Self::AtMostOne)
        } else {
            Err(Error::invalid(
                place,
                format!("must be `one` or `at-most-one`, but is {}", excerpt(value)),
            ))
        }
    }
}
