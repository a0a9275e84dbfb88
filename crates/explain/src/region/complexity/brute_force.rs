//! Upper bounds for the plain recursion, with no memo.

use subproblem_syntax::BinaryOp;

use super::super::Loop;
use super::super::growth::Growth;
use super::super::theory::{Theory, counted};
use super::Sizes;
use crate::equation::{Head, Site, Sym};

/// Whether a call's one loop passes a different value of the axis each time. The tree of calls
/// then has a node for each subset of the values at most.
fn scans(site: &Site, axis: &Sym) -> bool {
    let loops: Vec<&Sym> = site
        .context
        .iter()
        .filter(|c| c.head == Head::For)
        .collect();
    let mut theory = Theory::default();
    let arg = theory.linear(&axis.at(&site.args));
    let variable = loops.first().and_then(|only| counted(only));
    loops.len() == 1 && variable.is_some_and(|(it, ..)| arg.coefficient(theory.atom(it)) != 0)
}

/// Whether two calls are `f(i, k)` and `f(k, j)` in one loop, so that each longer interval triples
/// the tree.
fn splits(left: &Site, right: &Site) -> bool {
    let moved = |site: &Site| -> Vec<usize> {
        let slots = site.args.iter().enumerate();
        slots
            .filter(|(slot, arg)| {
                arg.slot() != *slot && scans(site, &Sym::leaf(Head::Param(*slot, "".into())))
            })
            .map(|(slot, _)| slot)
            .collect()
    };
    let (first, second) = (moved(left), moved(right));
    left.context == right.context && first.len() == 1 && second.len() == 1 && first != second
}

impl Sizes<'_> {
    /// The longest chain of calls: the extents of enough axes that every call moves along one.
    pub(super) fn depth(&self) -> Option<Growth> {
        let loops = self.region.loops.iter();
        let monotone: Vec<&Loop> = loops.filter(|each| !each.moves.contains(&None)).collect();
        let steps = |each: &&Loop| self.bits(each).unwrap_or_else(|| self.extent(each));
        let always = monotone
            .iter()
            .filter(|each| !each.moves.contains(&Some(false)));
        if let Some(each) = always.clone().next() {
            return Some(steps(each));
        }
        let moves = |site: usize| monotone.iter().any(|each| each.moves[site] == Some(true));
        match (0..self.reading.sites.len()).all(moves) {
            true => Some(Growth::sum(monotone.iter().map(steps))),
            false => self
                .region
                .bounded
                .then(|| Growth::product(self.region.loops.iter().map(|each| self.extent(each)))),
        }
    }

    /// The number of bits in an axis on which every call divides, or sets or clears a bit.
    fn bits(&self, each: &Loop) -> Option<Growth> {
        let all = |ops: &[BinaryOp]| {
            self.reading.sites.iter().all(|site| {
                let arg = each.axis.at(&site.args);
                arg == each.axis
                    || ops
                        .iter()
                        .any(|op| arg.head == Head::Binary(*op) && arg.args[0] == each.axis)
            })
        };
        let extent = self.extent(each);
        let exponent = extent.to_string().strip_prefix("2^").map(str::to_owned);
        all(&[
            BinaryOp::FloorDiv,
            BinaryOp::Shr,
            BinaryOp::BitOr,
            BinaryOp::BitXor,
        ])
        .then(|| Growth::factor(exponent.unwrap_or_else(|| format!("log({extent})"))))
    }

    /// The size of the tree of calls.
    pub(super) fn brute_force(&self, depth: &Growth, work: &Growth) -> Option<Growth> {
        let (fixed, varying) = self.branching()?;
        let outer = self.region.loops.first()?;
        if varying.is_constant() {
            // A constant number of passes is the base of the power, so it must be known.
            let mut clauses = self.reading.sites.iter().flat_map(|site| &site.context);
            if clauses.any(|it| counted(it).is_some() && self.fixed_passes(it).is_none()) {
                return None;
            }
            let roots = match self.reading.callers.sites.first() {
                Some(site) => self.passes(&site.context)?,
                None => Growth::constant(),
            };
            let tree = match fixed {
                0 | 1 => depth.clone(),
                _ => Growth::power(&fixed.to_string(), depth),
            };
            return Some(roots.times(&tree).times(work));
        }
        Some(match (&self.reading.sites[..], self.region.loops.len()) {
            ([site], 1) if scans(site, &outer.axis) => Growth::power("2", depth),
            ([left, right], 1)
                if left.context == right.context
                    && scans(left, &outer.axis)
                    && scans(right, &outer.axis) =>
            {
                Growth::power("3", depth)
            }
            ([left, right], 2) if splits(left, right) => Growth::power("3", depth),
            ([_], _) if varying == *depth && self.bits(outer).is_some() => {
                Growth::factor(format!("{}!", depth.operand()))
            }
            (sites, _) => {
                let sites = if sites.len() > 1 {
                    format!("{}·", sites.len())
                } else {
                    String::new()
                };
                let base = if sites.is_empty() {
                    varying.operand()
                } else {
                    format!("({sites}{varying})")
                };
                Growth::power(&base, depth)
            }
        })
    }

    /// The most calls that one state makes: a number, and a part that grows.
    fn branching(&self) -> Option<(usize, Growth)> {
        let sites = &self.reading.sites;
        let calls = |site: &Site| -> usize {
            let loops = site
                .context
                .iter()
                .filter(|clause| clause.head == Head::For);
            loops
                .filter_map(|clause| self.fixed_passes(clause))
                .fold(1, usize::saturating_mul)
        };
        let excludes = |a: &Site, b: &Site| {
            let differ = a.context.iter().zip(&b.context).find(|(a, b)| a != b);
            differ.is_some_and(|(a, b)| {
                a.head == Head::Filter && *b == Sym::filter(a.args[0].negated())
            })
        };
        // The most calls on any one way through the branches that ends with each site.
        let mut most: Vec<usize> = Vec::new();
        for (at, site) in sites.iter().enumerate() {
            let before = (0..at).filter(|&earlier| !excludes(&sites[earlier], site));
            most.push(
                calls(site).saturating_add(before.map(|earlier| most[earlier]).max().unwrap_or(0)),
            );
        }
        let varying: Option<Vec<Growth>> = sites
            .iter()
            .map(|site| self.passes(&site.context))
            .collect();
        Some((most.into_iter().max()?, Growth::sum(varying?.into_iter())))
    }
}
