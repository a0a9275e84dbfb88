//! Claims about a recurrence's data, such as "every coin is positive", that this run's data bears
//! out. Whatever relies on one states it.

use subproblem_syntax::CompareOp;

use super::linear::Formula;
use super::theory::Theory;
use crate::equation::{Data, Head, Reading, Site, Sym};

/// Where in the data a number comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    root: Sym,
    /// The subscripts from the root. `None` is any item.
    path: Vec<Option<i64>>,
    /// Whether the number is the length of what is there.
    length: bool,
    /// Whether the root is a dict that is used as a list would be.
    is_dict: bool,
}

/// What a number is compared with.
#[derive(Clone, Debug, PartialEq)]
enum Limit {
    Value(Sym),
    /// Its own index, in a flat list.
    Index,
}

/// A claim about every number from one source.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    source: Source,
    op: CompareOp,
    limit: Limit,
}

impl Source {
    fn of(reading: &Reading, sym: &Sym, context: &[Sym]) -> Option<Self> {
        if let Some(("len", [items])) = sym.as_call() {
            let source = Self::of(reading, items, context).filter(|s| !s.path.is_empty())?;
            return Some(Self {
                length: true,
                ..source
            });
        }
        match sym.head {
            Head::Index => {
                let mut source = Self::of(reading, &sym.args[0], context)?;
                source.is_dict |= source.path.is_empty()
                    && matches!(reading.data(&source.root), Some(Data::Mapping(_, true)));
                match sym.args[1].head {
                    Head::Slice => Some(source),
                    Head::Int(index @ 0..) => Some(source.then(Some(index))),
                    _ => Some(source.then(None)),
                }
            }
            Head::Local(..) => {
                let binds =
                    |clause: &&Sym| clause.head == Head::For && clause.args[0].contains(sym);
                let clause = context.iter().find(binds)?;
                Self::of_item(reading, sym, &clause.args[0], &clause.args[1], context)
            }
            _ => reading.data(sym).map(|_| Self {
                root: sym.clone(),
                path: Vec::new(),
                length: false,
                is_dict: false,
            }),
        }
    }

    /// The source of `variable` in `for target in items`.
    fn of_item(
        reading: &Reading,
        variable: &Sym,
        target: &Sym,
        items: &Sym,
        context: &[Sym],
    ) -> Option<Self> {
        let position = target.args.iter().position(|part| part.contains(variable));
        let inner =
            |at: usize, items| Self::of_item(reading, variable, &target.args[at], items, context);
        match (items.as_call(), position) {
            (Some(("zip", columns)), Some(at)) => inner(at, columns.get(at)?),
            (Some(("enumerate", [items, ..])), Some(1)) => inner(1, items),
            (Some(("sorted" | "reversed" | "set", [items])), _) => {
                Self::of_item(reading, variable, target, items, context)
            }
            (_, None) => Some(Self::of(reading, items, context)?.then(None)),
            (_, Some(at)) => {
                let is_plain = target.args[at] == *variable && !target.has(|h| *h == Head::Starred);
                let item = Self::of(reading, items, context)
                    .filter(|_| is_plain)?
                    .then(None);
                Some(item.then(Some(at as i64)))
            }
        }
    }

    fn then(mut self, index: Option<i64>) -> Self {
        self.path.push(index);
        self
    }

    /// The numbers in this run.
    fn values(&self, reading: &Reading) -> Option<Vec<i64>> {
        let mut level = vec![reading.data(&self.root)?];
        for index in &self.path {
            let mut next = Vec::new();
            for data in level {
                match index {
                    Some(index) => next.push(data.items()?.get(*index as usize)?),
                    None if self.is_dict => next.extend(data.values()?),
                    None => next.extend(data.items()?),
                }
            }
            level = next;
        }
        let number = if self.length { Data::length } else { Data::int };
        level.into_iter().map(number).collect()
    }
}

impl Assumption {
    /// The claims worth trying, the boldest first. `ceilings` are likely upper bounds of states.
    pub fn candidates(reading: &Reading, ceilings: &[Sym]) -> Vec<Self> {
        let mut sources = Vec::new();
        for site in &reading.sites {
            for (_, source) in numbers(reading, site) {
                sources.extend((!sources.contains(&source)).then_some(source));
            }
        }
        // The loosest ceiling would admit cells beyond the base cases, so it is given up first.
        let mut ceilings = ceilings.to_vec();
        ceilings.sort_by_key(|ceiling| std::cmp::Reverse(reading.evaluate(ceiling, &[])));
        let mut claims = vec![(CompareOp::Ge, Limit::Value(Sym::int(2)))];
        claims.extend(
            ceilings
                .iter()
                .map(|c| (CompareOp::Le, Limit::Value(c.clone()))),
        );
        claims.extend([(CompareOp::Gt, Limit::Index), (CompareOp::Lt, Limit::Index)]);
        claims.extend([1, 0].map(|least| (CompareOp::Ge, Limit::Value(Sym::int(least)))));
        let values: Vec<_> = sources
            .iter()
            .map(|source| source.values(reading))
            .collect();
        let mut found = Vec::new();
        for (op, limit) in claims {
            for (source, values) in sources.iter().zip(&values) {
                // Only a number that is passed as it is can be meant as a state, with its bounds.
                let is_about_states = op != CompareOp::Ge;
                let lacks_evidence = matches!(op, CompareOp::Lt | CompareOp::Le)
                    && values.as_ref().is_none_or(Vec::is_empty);
                if lacks_evidence || is_about_states && !is_passed(reading, source) {
                    continue;
                }
                let (source, limit) = (source.clone(), limit.clone());
                let claim = Self { source, op, limit };
                found.extend(claim.holds(reading, values.as_deref()).map(|()| claim));
            }
        }
        found
    }

    fn holds(&self, reading: &Reading, values: Option<&[i64]>) -> Option<()> {
        let limit = match &self.limit {
            Limit::Value(limit) => Some(reading.evaluate(limit, &[])?),
            Limit::Index if self.source.path == [None] && !self.source.is_dict => None,
            Limit::Index => return None,
        };
        let obeys = |(index, value): (usize, &i64)| {
            let order = value.cmp(&limit.unwrap_or(index as i64));
            match self.op {
                CompareOp::Ge => order.is_ge(),
                CompareOp::Le => order.is_le(),
                CompareOp::Gt => order.is_gt(),
                _ => order.is_lt(),
            }
        };
        values?.iter().enumerate().all(obeys).then_some(())
    }

    /// What the claim says about the numbers that one call uses.
    pub fn at(&self, reading: &Reading, site: &Site, theory: &mut Theory) -> Formula {
        let mut facts = Vec::new();
        for (number, _) in numbers(reading, site)
            .into_iter()
            .filter(|n| n.1 == self.source)
        {
            let claim = |limit: &Sym| Sym::compare(number.clone(), self.op, limit.clone());
            match (&self.limit, &number.args[..]) {
                (Limit::Value(limit), _) => facts.push(theory.truth(&claim(limit))),
                (Limit::Index, [list, index]) if *list == self.source.root => {
                    let counts_from_start = Formula::NonNegative(theory.linear(index));
                    let claim = vec![theory.truth(&claim(index))];
                    facts.push(Formula::implies(vec![counts_from_start], claim));
                }
                _ => {}
            }
        }
        Formula::All(facts)
    }

    /// The claims as Python conditions, one for each source. `fresh` makes an unused name.
    pub fn conditions(claims: &[Self], fresh: &dyn Fn(&str) -> String) -> Vec<String> {
        let mut conditions = Vec::new();
        for (at, claim) in claims.iter().enumerate() {
            if claims[..at]
                .iter()
                .all(|earlier| earlier.source != claim.source)
            {
                let same: Vec<&Self> = claims.iter().filter(|c| c.source == claim.source).collect();
                conditions.push(condition(&claim.source, &same, fresh));
            }
        }
        conditions
    }
}

fn condition(source: &Source, claims: &[&Assumption], fresh: &dyn Fn(&str) -> String) -> String {
    let position = fresh("at");
    let indexed = claims.iter().any(|claim| claim.limit == Limit::Index);
    let (mut number, mut clauses) = (source.root.to_string(), String::new());
    let keys = source
        .is_dict
        .then(|| format!("set({number}) == set(range(len({number}))) and "));
    if source.is_dict {
        number += ".values()";
    }
    for (depth, index) in source.path.iter().enumerate() {
        if let Some(index) = index {
            number = format!("{number}[{index}]");
            continue;
        }
        let is_last = depth + 1 == source.path.len();
        let item = fresh(&if is_last {
            "x".to_owned()
        } else {
            "x".to_owned() + &"s".repeat(depth + 1)
        });
        clauses += &match indexed {
            true => format!(" for {position}, {item} in enumerate({number})"),
            false => format!(" for {item} in {number}"),
        };
        number = item;
    }
    if source.length {
        number = format!("len({number})");
    }
    let test = |claim: &&Assumption| match &claim.limit {
        Limit::Value(limit) => format!("{number} {} {limit}", claim.op.symbol()),
        Limit::Index => format!("{number} {} {position}", claim.op.symbol()),
    };
    let tests = claims
        .iter()
        .rev()
        .map(test)
        .collect::<Vec<_>>()
        .join(" and ");
    match clauses.is_empty() {
        true => tests,
        false => format!("{}all({tests}{clauses})", keys.unwrap_or_default()),
    }
}

fn is_passed(reading: &Reading, source: &Source) -> bool {
    reading.sites.iter().any(|site| {
        let numbers = numbers(reading, site);
        numbers
            .iter()
            .any(|(number, own)| own == source && site.args.contains(number))
    })
}

/// The parts of a call's arguments that come from the data.
fn numbers<'s>(reading: &Reading, site: &'s Site) -> Vec<(&'s Sym, Source)> {
    let args = reading
        .state
        .iter()
        .map(|parameter| &site.args[parameter.slot()]);
    let with_source = |part| Some((part, Source::of(reading, part, &site.context)?));
    args.flat_map(Sym::parts).filter_map(with_source).collect()
}
