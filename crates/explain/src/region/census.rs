//! How many values each argument takes, for a recurrence whose region has no proved bounds.
//!
//! This gives a cost and never a program, so it may rely on what a reader would: that data is not
//! negative, and that an index stays within its list. An argument that fits no rule is given a name,
//! `values(x)`, and the run says how many it had.

use subproblem_syntax::{BinaryOp, BoolOp, CompareOp};

use super::theory::{Theory, counted, is_flag};
use super::{Loop, Region, entry, simplified};
use crate::equation::{Data, Head, Reading, Site, Sym};

/// Stands for the number of values that an argument takes.
pub const VALUES: &str = "values";
/// Stands for the number of nodes that can be reached from one.
pub const NODES: &str = "nodes";

struct Census<'a> {
    reading: &'a Reading<'a>,
    /// The parameters that are settled, each with about its greatest value.
    sizes: Vec<(&'a Sym, Sym)>,
}

/// A box that is about as large as the set of states, unless nothing is known of any argument.
pub fn estimate(reading: &Reading) -> Option<Region> {
    let mut census = Census {
        reading,
        sizes: Vec::new(),
    };
    // One size may rest on another, as a running total's does on the depth.
    for _ in &reading.state {
        for parameter in &reading.state {
            let size = census
                .size(parameter)
                .is_none()
                .then(|| census.derive(parameter));
            census
                .sizes
                .extend(size.flatten().map(|size| (parameter, size)));
        }
    }
    let each = |parameter: &Sym| Loop {
        axis: parameter.clone(),
        lower: vec![Sym::int(0)],
        upper: vec![
            (census.size(parameter))
                .unwrap_or_else(|| Sym::call(VALUES, [Sym::text(parameter.to_string())])),
        ],
        rises: true,
        forced: false,
        natural: true,
        moves: census.moves(parameter),
    };
    (!census.sizes.is_empty()).then(|| Region {
        loops: reading.state.iter().map(each).collect(),
        ..Region::default()
    })
}

fn sum(terms: impl IntoIterator<Item = Option<Sym>>) -> Option<Sym> {
    let add = |total, term: Option<Sym>| Some(Sym::binary(BinaryOp::Add, total, term?));
    terms.into_iter().try_fold(Sym::int(1), add)
}

fn length(items: &Sym) -> Sym {
    Sym::call("len", [items.clone()])
}

impl Census<'_> {
    fn size(&self, parameter: &Sym) -> Option<Sym> {
        let known = self.sizes.iter().find(|(own, _)| *own == parameter);
        known.map(|(_, size)| size.clone())
    }

    /// The calls that change a parameter, each with its new value.
    fn changes(&self, parameter: &Sym) -> Vec<(&Site, &Sym)> {
        let sites = self.reading.sites.iter();
        let args = sites.map(|site| (site, &site.args[parameter.slot()]));
        args.filter(|(_, arg)| *arg != parameter).collect()
    }

    fn derive(&self, parameter: &Sym) -> Option<Sym> {
        let changes = self.changes(parameter);
        let is_child = |(site, arg): &(&Site, &Sym)| {
            let source = self.collection_of(arg, site).unwrap_or(arg);
            matches!(source.head, Head::Attribute(_)) && source.args[0] == *parameter
        };
        // The parent of a node in a tree follows from the node.
        let is_parent = |(_, arg): &(&Site, &Sym)| {
            self.reading.state.contains(arg)
                && changes.iter().all(|(site, _)| {
                    let avoids = |part: &Sym| {
                        part.head == Head::Compare(vec![CompareOp::Ne])
                            && part.args.contains(parameter)
                            && part.args.contains(&site.args[arg.slot()])
                    };
                    site.context.iter().flat_map(Sym::parts).any(avoids)
                })
        };
        if changes.iter().all(is_parent) {
            return Some(Sym::int(1));
        }
        if changes.iter().all(is_child) {
            return Some(Sym::call(NODES, [entry(parameter)]));
        }
        (self.by_subscript(parameter))
            .or_else(|| {
                sum(changes
                    .iter()
                    .map(|(site, arg)| self.set_anew(parameter, arg, site)))
            })
            .or_else(|| self.by_guard(parameter))
            .or_else(|| self.by_steps(parameter))
    }

    /// The length of a list that every call indexes by the parameter, or by its new value.
    fn by_subscript(&self, parameter: &Sym) -> Option<Sym> {
        let indexed = |site: &Site, index: &Sym| {
            let mut parts = site.context.iter().chain(&site.args).flat_map(Sym::parts);
            parts.find_map(|part| {
                let list = part
                    .args
                    .first()
                    .filter(|_| part.head == Head::Index && part.args[1] == *index)?;
                let row = list.rewrite(&mut |part| {
                    (self.reading.state.contains(part) || matches!(part.head, Head::Local(..)))
                        .then(|| Sym::int(0))
                });
                let is_data = self.reading.is_constant(collection(list)) && !list.recurs();
                is_data.then(|| {
                    length(&if list.head == Head::Index {
                        Sym::new(Head::Index, [row.args[0].clone(), Sym::int(0)])
                    } else {
                        row
                    })
                })
            })
        };
        let changes = self.changes(parameter);
        let own = sum(changes.iter().map(|(site, _)| indexed(site, parameter)));
        own.or_else(|| sum(changes.iter().map(|(site, arg)| indexed(site, arg))))
    }

    /// How many values an argument has that does not build on the parameter's.
    fn set_anew(&self, parameter: &Sym, arg: &Sym, site: &Site) -> Option<Sym> {
        let parts = |parts: &[Sym]| {
            sum(parts
                .iter()
                .map(|part| self.set_anew(parameter, part, site)))
        };
        let is_scanned = self.reading.loops.iter().flatten().any(|clause| {
            clause.head == Head::For && counted(clause).is_some() && clause.contains(parameter)
        });
        match (&arg.head, arg.as_call()) {
            _ if arg == parameter || self.reading.is_constant(arg) => Some(Sym::int(1)),
            (Head::If, _) => parts(&arg.args[1..]),
            (Head::Bool(_), _) => parts(&arg.args),
            (Head::Binary(BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::BitAnd), _)
                if arg.contains(parameter) =>
            {
                let bits = |part: &Sym| match part.contains(parameter) {
                    true => self.set_anew(parameter, part, site),
                    false => self.magnitude(part, site),
                };
                sum(arg.args.iter().map(bits))
            }
            (Head::Binary(BinaryOp::Shl), _) if arg.args[0] == Sym::int(1) => {
                self.magnitude(arg, site)
            }
            (_, Some(("max", args @ [_, _, ..]))) => parts(args),
            (_, Some(("gcd", args))) => sum(args
                .iter()
                .filter(|a| *a != parameter)
                .map(|a| self.magnitude(a, site))),
            (Head::Index, _)
                if !is_scanned
                    && self.reading.is_constant(collection(arg))
                    && arg.args[1].head != Head::Slice =>
            {
                let (whole, is_grid) = (collection(arg), arg.args[0].head == Head::Index);
                let row = Sym::new(Head::Index, [whole.clone(), Sym::int(0)]);
                Some(match is_grid {
                    true => Sym::binary(BinaryOp::Mul, length(whole), length(&row)),
                    false => length(whole),
                })
            }
            _ => self.magnitude(arg, site),
        }
    }

    /// The collection whose items a loop variable takes.
    fn collection_of<'s>(&self, variable: &Sym, site: &'s Site) -> Option<&'s Sym> {
        let binds = |clause: &&Sym| clause.head == Head::For && clause.args[0].contains(variable);
        let clause = site.context.iter().find(binds);
        clause
            .filter(|_| matches!(variable.head, Head::Local(..)))
            .map(|clause| &clause.args[1])
    }

    /// About the greatest that an expression can be.
    fn magnitude(&self, sym: &Sym, site: &Site) -> Option<Sym> {
        let of = |part: &Sym| self.magnitude(part, site);
        let all = |parts: &[Sym]| sum(parts.iter().map(of));
        let greatest = |items: &Sym| {
            let whole = collection(items);
            let is_text = matches!(self.reading.data(whole), Some(Data::Text(_)));
            self.reading
                .is_constant(whole)
                .then(|| match is_text || whole.is_display() {
                    true => Sym::int(1),
                    false => Sym::call("max", [whole.clone()]),
                })
        };
        match (&sym.head, sym.as_call()) {
            _ if is_flag(sym) => Some(Sym::int(1)),
            (Head::Int(number), _) => Some(Sym::int(number.saturating_abs())),
            (Head::Unary(_), _) => all(&sym.args),
            (_, Some(("ord", _))) => Some(Sym::int(1)),
            _ if self.reading.is_constant(sym) => Some(sym.clone()),
            (Head::Param(..), _) => self.size(sym),
            (Head::Local(..), _) => {
                let mut ranges = site.context.iter().filter_map(counted);
                match ranges.find(|(variable, ..)| *variable == sym) {
                    Some((.., high)) => of(&high),
                    None => greatest(self.collection_of(sym, site)?),
                }
            }
            (Head::Index, _) if sym.args[1].head != Head::Slice => greatest(sym),
            (Head::If, _) => all(&sym.args[1..]),
            (Head::Binary(BinaryOp::Mod), _) => of(&sym.args[1]),
            (Head::Binary(BinaryOp::FloorDiv | BinaryOp::Shr), _) => of(&sym.args[0]),
            (Head::Binary(BinaryOp::BitAnd), _) => sym.args.iter().rev().find_map(of),
            (Head::Binary(op @ (BinaryOp::Mul | BinaryOp::Shl)), _) => {
                Some(Sym::binary(*op, of(&sym.args[0])?, of(&sym.args[1])?))
            }
            (Head::Binary(BinaryOp::Pow | BinaryOp::Div), _) => None,
            (Head::Binary(_) | Head::Bool(_), _) => all(&sym.args),
            (_, Some(("min", args @ [_, _, ..]))) => args.iter().rev().find_map(of),
            (_, Some(("max" | "abs" | "int", args))) => all(args),
            (_, Some(("bisect" | "bisect_left" | "bisect_right", [items, ..]))) => {
                self.reading.is_constant(items).then(|| length(items))
            }
            _ => None,
        }
    }

    /// Whether no call subtracts from a parameter, and whether none adds to it.
    fn directions(&self, parameter: &Sym) -> [bool; 2] {
        [1, -1].map(|sign| {
            self.changes(parameter).iter().all(|(_, arg)| {
                let mut theory = Theory::default();
                let step = theory
                    .linear(arg)
                    .minus(&theory.linear(parameter))
                    .times(sign);
                let is_shift = !step.terms.iter().any(|term| {
                    theory.sym(term.0).contains(parameter) && theory.sym(term.0).head != Head::Index
                });
                let is_steady = step.terms.iter().all(|term| term.1 > 0)
                    && (step.constant >= 0 || !step.terms.is_empty());
                let is_divided =
                    matches!(arg.head, Head::Binary(BinaryOp::FloorDiv | BinaryOp::Shr))
                        && arg.args[0] == *parameter;
                // A new value that owes nothing to the old is an index that has been looked up.
                is_shift && is_steady
                    || sign == 1 && self.is_position(arg)
                    || sign == -1 && is_divided
            })
        })
    }

    /// For each call, whether it moves a parameter, if that is settled and goes by fixed steps one way.
    fn moves(&self, parameter: &Sym) -> Vec<Option<bool>> {
        let step =
            |arg: &Sym| simplified(&Sym::binary(BinaryOp::Sub, arg.clone(), parameter.clone()));
        let is_steady = self.size(parameter).is_some()
            && self.directions(parameter).contains(&true)
            && (self.changes(parameter).iter())
                .all(|(_, arg)| matches!(step(arg).head, Head::Int(_)));
        let moves =
            |site: &Site| is_steady.then(|| step(&site.args[parameter.slot()]) != Sym::int(0));
        self.reading.sites.iter().map(moves).collect()
    }

    fn is_position(&self, arg: &Sym) -> bool {
        matches!(arg.head, Head::Local(..) | Head::Index)
            || arg
                .as_call()
                .is_some_and(|(name, _)| name.starts_with("bisect"))
    }

    /// The limit that every call's conditions put on a parameter that moves only towards it.
    fn by_guard(&self, parameter: &Sym) -> Option<Sym> {
        let [rises, falls] = self.directions(parameter);
        let limit = |(site, arg): &(&Site, &Sym)| {
            let filters = site
                .context
                .iter()
                .filter(|clause| clause.head != Head::For);
            let mut facts = Vec::new();
            filters.for_each(|clause| conjuncts(&clause.args[0], &mut facts));
            facts.into_iter().find_map(|(low, op, high)| {
                let mut theory = Theory::default();
                let room = theory.linear(&high).minus(&theory.linear(&low));
                let own = theory.atom(parameter);
                let factor = room.coefficient(own);
                let rest = room.plus(-factor, &super::Linear::atom(own));
                let is_stop = op == CompareOp::Ne && factor != 0 && arg.contains(parameter);
                if falls && (factor > 0 || is_stop) {
                    return Some(entry(parameter));
                }
                let (rest, is_own) = match factor {
                    0 if low == **arg => (theory.linear(&high), op != CompareOp::Ne),
                    _ => (rest.times(-factor.signum()), factor < 0 || is_stop),
                };
                let mut rising = rest.clone();
                rising.terms.retain(|term| term.1 > 0);
                (rises && is_own).then(|| self.magnitude(&theory.expression(&rising), site))?
            })
        };
        sum(self.changes(parameter).iter().map(limit))
    }

    /// The longest chain of calls, if each call moves some settled parameter that never turns back.
    fn depth(&self) -> Option<Vec<&(&Sym, Sym)>> {
        let is_monotone = |(parameter, _): &&(&Sym, Sym)| {
            let is_mask = self
                .changes(parameter)
                .iter()
                .all(|(_, arg)| arg.head == Head::Binary(BinaryOp::BitOr));
            is_mask || self.directions(parameter).contains(&true)
        };
        let monotone: Vec<_> = self.sizes.iter().filter(is_monotone).collect();
        let moves = |site: &Site, parameter: &Sym| site.args[parameter.slot()] != *parameter;
        let sites = &self.reading.sites;
        let always = monotone
            .iter()
            .find(|(own, _)| sites.iter().all(|site| moves(site, own)));
        let together = sites
            .iter()
            .all(|site| monotone.iter().any(|(own, _)| moves(site, own)));
        always
            .map(|one| vec![*one])
            .or(together.then_some(monotone.clone()))
    }

    /// How far a running total can get in the longest chain of calls.
    fn by_steps(&self, parameter: &Sym) -> Option<Sym> {
        let movers = self.depth()?;
        let steps = |(own, size): &&(&Sym, Sym)| {
            let is_mask = self
                .changes(own)
                .iter()
                .all(|(_, arg)| arg.head == Head::Binary(BinaryOp::BitOr));
            let shifts = size
                .parts()
                .filter(|part| part.head == Head::Binary(BinaryOp::Shl));
            match is_mask {
                true => sum(shifts.map(|shift| Some(shift.args[1].clone()))),
                false => Some(size.clone()),
            }
        };
        let depth = sum(movers.iter().map(steps))?;
        let reach = |(site, arg): &(&Site, &Sym)| {
            let arg = match arg.as_call() {
                Some(("abs", [inner])) => inner,
                _ => arg,
            };
            let without = arg.rewrite(&mut |part| (part == parameter).then(|| Sym::int(0)));
            let mut theory = Theory::default();
            let factor = theory.linear(arg).coefficient(theory.atom(parameter));
            (factor.abs() == 1 || !arg.contains(parameter)).then_some(())?;
            let step = simplified(&without);
            let item = step.parts().find(|part| {
                part.head == Head::Index
                    && matches!(&movers[..], [(own, _)] if part.args[1] == **own)
            });
            match item.filter(|item| step.parts().count() <= item.parts().count() + 1) {
                Some(item) if matches!(self.reading.data(&item.args[0]), Some(Data::Items(_))) => {
                    Some(Sym::call("sum", [item.args[0].clone()]))
                }
                _ => Some(Sym::binary(
                    BinaryOp::Mul,
                    depth.clone(),
                    self.magnitude(&step, site)?,
                )),
            }
        };
        sum(self.changes(parameter).iter().map(reach))
    }
}

/// What an expression such as `grid[r][c]` takes an item of.
pub fn collection(item: &Sym) -> &Sym {
    match item.head {
        Head::Index => collection(&item.args[0]),
        _ => item,
    }
}

/// The comparisons that hold if a condition does, each as `low < high`, `low <= high` or `a != b`.
pub fn conjuncts(condition: &Sym, found: &mut Vec<(Sym, CompareOp, Sym)>) {
    match (&condition.head, condition.negated()) {
        (Head::Bool(BoolOp::And), _) => condition.args.iter().for_each(|c| conjuncts(c, found)),
        (Head::Unary(_), inner) if inner.head == Head::Bool(BoolOp::Or) => {
            inner
                .args
                .iter()
                .for_each(|c| conjuncts(&c.negated(), found));
        }
        (Head::Compare(ops), _) => {
            for (&op, pair) in ops.iter().zip(condition.args.windows(2)) {
                let [left, right] = [pair[0].clone(), pair[1].clone()];
                match op {
                    CompareOp::Lt | CompareOp::Le | CompareOp::Ne => found.push((left, op, right)),
                    CompareOp::Gt => found.push((right, CompareOp::Lt, left)),
                    CompareOp::Ge => found.push((right, CompareOp::Le, left)),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}
