//! Upper bounds on time and space, in the program's own names.

mod brute_force;
mod work;

use subproblem_syntax::{BinaryOp, ExprKind, Place, StmtKind, Target, TargetKind};

use super::census::{self, NODES, VALUES, collection};
use super::growth::Growth;
use super::theory::{Theory, counted};
use super::{Loop, Region};
use crate::equation::{Binding, Data, Head, Reading, Recurrence, Sym};
use crate::model::{Complexity, Cost};

/// Stands for the length of the longest item of a collection.
const WIDEST: &str = "widest";
/// Stands for the sum of the lengths of the items of a collection.
const EDGES: &str = "edges";
const UNCOUNTED_WHILE: &str = "the passes of a `while` loop were not counted";
/// A caller's number up to this is where the recursion starts. A larger one is the size of its input.
const GREATEST_START: u64 = 2;
/// The highest power that is multiplied out.
const HIGHEST_DEGREE: i64 = 8;

/// An expression with the caller's arguments in place of the outermost call's parameters.
pub fn in_callers_terms(reading: &Reading, sym: &Sym) -> Sym {
    let given = sym.rewrite(&mut |part| {
        let Head::Entry(slot) = part.head else {
            return None;
        };
        // The names of another recurrence are parts of its state, and no sizes.
        let recurrences = reading.program.recurrences;
        let mut sites = reading.callers.sites.iter();
        let outside = sites.find(|site| {
            let has_it = |other: &Recurrence| other.function.span.contains(site.span);
            !recurrences.iter().any(has_it)
        });
        let passed = outside.map(|site| {
            let greatest = |part: &Sym| {
                let mut loops = site.context.iter().filter_map(counted);
                loops
                    .find(|(variable, ..)| *variable == part)
                    .map(|(.., high)| high)
            };
            site.args[slot].rewrite(&mut { greatest })
        });
        let own = || Sym::name(&reading.recurrence.parameters()[slot].to_string());
        let is_size =
            |arg: &Sym| matches!(arg.head, Head::Int(n) if n.unsigned_abs() > GREATEST_START);
        Some(passed.filter(|arg| !is_size(arg)).unwrap_or_else(own))
    });
    simplified(&given)
}

/// Collects like terms.
pub fn simplified(sym: &Sym) -> Sym {
    if let Some((name @ ("min" | "max"), args)) = sym.as_call() {
        return Sym::call(name, args.iter().map(simplified));
    }
    let mut theory = Theory::default();
    let sum = theory.linear(sym);
    theory.expression(&sum)
}

/// The cost of a recurrence whose states lie in `region`.
pub fn complexity(reading: &Reading, region: &Result<Region, String>) -> Complexity {
    if reading
        .loops
        .iter()
        .flatten()
        .any(|clause| clause.head == Head::For && is_made_by_call(&clause.args[1]))
    {
        return Complexity {
            note: Some(
                "a loop goes through the result of a call, whose length was not counted".into(),
            ),
            ..Complexity::default()
        };
    }
    let windowed = region
        .as_ref()
        .ok()
        .filter(|region| region.window.is_some());
    let layers = windowed.and_then(|region| Some(&region.loops.first()?.axis));
    let fault = match region {
        Err(reason) => reason.clone(),
        Ok(region) => match region
            .loops
            .iter()
            .find(|each| each.ends().is_none() || moving_ends(reading, each).is_none())
        {
            Some(open) => format!("no bounds on `{}` were found", open.axis),
            None => return Sizes { reading, region }.complexity(layers),
        },
    };
    let is_readable = reading.indirect.is_none() && !reading.sites.is_empty();
    match is_readable.then(|| census::estimate(reading)).flatten() {
        Some(region) => Sizes {
            reading,
            region: &region,
        }
        .complexity(layers),
        None => Complexity {
            note: Some(fault),
            ..Complexity::default()
        },
    }
}

/// The time of a function that fills its `tables` in loops of its own. Unless it `fills_by_while`,
/// a `while` loop whose passes can't be counted is left out.
pub fn cost_of_loops(reading: &Reading, tables: &[&str], fills_by_while: bool) -> Complexity {
    let sizes = Sizes {
        reading,
        region: &Region::default(),
    };
    // One pass over a table costs no more than making it did.
    let is_paid_for = |clauses: &[Sym]| {
        let mut loops = clauses.iter().filter(|clause| clause.head != Head::Filter);
        let items = loops.next().and_then(|only| only.args.get(1));
        let is_table = |items: &Sym| {
            let first = match items.as_call() {
                Some(("zip" | "enumerate" | "reversed", [first, ..])) => first,
                _ => items,
            };
            tables.contains(&collection(first).to_string().as_str())
        };
        loops.next().is_none() && items.is_some_and(is_table)
    };
    let loops = reading.loops.iter().filter(|clauses| !is_paid_for(clauses));
    let passes: Vec<Option<Growth>> = loops.map(|clauses| sizes.passes(clauses)).collect();
    let is_whole = !passes.contains(&None);
    let time = Growth::sum(passes.into_iter().flatten()).big_o();
    let time = time.filter(|_| is_whole || !fills_by_while);
    let mut notes = glossary(time.as_deref().as_slice());
    notes.extend((!is_whole).then(|| UNCOUNTED_WHILE.to_owned()));
    Complexity {
        note: (!notes.is_empty()).then(|| notes.join("; ")),
        bottom_up: Cost { time, space: None },
        ..Complexity::default()
    }
}

/// What the names mean that some costs use.
fn glossary(costs: &[&str]) -> Vec<String> {
    let terms = [
        (WIDEST, "the length of the longest item of x"),
        (EDGES, "the sum of the lengths of the items of x"),
        (NODES, "the number of nodes from x down"),
        (
            VALUES,
            "the number of values that x takes, for which no formula was found",
        ),
    ];
    let is_used =
        |(name, _): &(&str, &str)| costs.iter().any(|cost| cost.contains(&format!("{name}(")));
    let used = terms.into_iter().filter(is_used);
    used.map(|(name, meaning)| format!("{name}(x) is {meaning}"))
        .collect()
}

/// How many numbers it takes to tell apart the values of an axis's parameter: one for an integer or a
/// suffix, and two for a substring.
fn moving_ends(reading: &Reading, each: &Loop) -> Option<usize> {
    if each.axis.as_call().is_none() || each.kept_end(reading).is_some() {
        return Some(1);
    }
    let own = each.parameter();
    let is_part = |arg: &Sym| match &arg.args[..] {
        [whole, ends] if arg.head == Head::Index => {
            whole == own && ends.head == Head::Slice && ends.args.len() == 2
        }
        _ => arg == own,
    };
    (reading
        .sites
        .iter()
        .all(|site| is_part(&site.args[own.slot()])))
    .then_some(2)
}

struct Sizes<'a> {
    reading: &'a Reading<'a>,
    region: &'a Region,
}

impl Sizes<'_> {
    /// A table keeps only a fixed number of the values of the axis `layers`.
    fn complexity(&self, layers: Option<&Sym>) -> Complexity {
        let loops = &self.region.loops;
        let extents = || loops.iter().map(|each| self.extent(each));
        // There are as many substrings of each length as there are lengths.
        let substrings = (loops.iter()).filter(|each| moving_ends(self.reading, each) == Some(2));
        let starts = Growth::product(substrings.map(|each| self.extent(each)));
        let states = Growth::product(extents()).times(&starts);
        let depth = self.depth();
        // A result that grows by an item in each call is as long as the chain of calls.
        let result = match self.reading.copies.is_empty() {
            true => Growth::constant(),
            false => depth.clone().unwrap_or_else(|| states.clone()),
        };
        let passes = self
            .reading
            .loops
            .iter()
            .map(|clauses| self.passes(clauses));
        let copies =
            (self.reading.copies.iter()).map(|clauses| Some(self.passes(clauses)?.times(&result)));
        let work: Option<Vec<Growth>> = passes.chain(copies).collect();
        let work = work.map(|work| Growth::sum(work.into_iter()));
        let time = work
            .as_ref()
            .and_then(|work| self.by_edges(states.times(work)).big_o());
        let in_layer = loops.iter().filter(|each| Some(&each.axis) != layers);
        let kept = Growth::product(in_layer.map(|each| self.extent(each))).times(&starts);
        let slices = loops.iter().filter(|each| each.axis.as_call().is_some());
        let key = Growth::sum(slices.map(|each| self.extent(each)));
        let brute_force = depth.as_ref().zip(work.as_ref());
        let brute_force = brute_force.and_then(|(depth, work)| self.brute_force(depth, work));
        let memo = states.times(&key.plus(&result)).big_o();
        let mut notes = Vec::new();
        if work.is_none() {
            notes.push(UNCOUNTED_WHILE.to_owned());
        }
        notes.extend(glossary(&Vec::from_iter(
            time.iter().chain(&memo).map(String::as_str),
        )));
        if !self.region.bounded {
            notes.push(
                "these sizes are read from the indexes and conditions, and are not proved"
                    .to_owned(),
            );
        }
        if !result.is_constant() || !key.is_constant() {
            notes.push(
                "copying a list or a string takes a step and a place for each item".to_owned(),
            );
        }
        if self.region.scattered {
            notes.push("the calls skip most values, so these bounds are far from tight".to_owned());
        }
        for &used in &self.reading.uses {
            let name = &self.reading.program.recurrences[used].function.name;
            notes.push(format!("a call of `{name}` counts as one step"));
        }
        Complexity {
            brute_force: Cost {
                time: brute_force.and_then(|time| time.big_o()),
                space: depth.and_then(|depth| depth.times(&key).big_o()),
            },
            memoized: Cost {
                time: time.clone(),
                space: memo,
            },
            bottom_up: Cost {
                time,
                space: kept.times(&result).plus(&key).big_o(),
            },
            note: (!notes.is_empty()).then(|| notes.join("; ")),
        }
    }

    /// If each state goes through its own row of a list, all of them together go through it once.
    fn by_edges(&self, mut time: Growth) -> Growth {
        let lists = self
            .reading
            .loops
            .iter()
            .flatten()
            .filter(|clause| clause.head == Head::For);
        for row in lists
            .map(|clause| &clause.args[1])
            .filter(|row| row.head == Head::Index)
        {
            let Some(each) = self
                .region
                .loops
                .iter()
                .find(|each| each.axis == row.args[1])
            else {
                continue;
            };
            let [widest, edges] = [WIDEST, EDGES].map(|name| format!("{name}({})", row.args[0]));
            time = time.merging([&self.extent(each).to_string(), &widest], &edges);
        }
        time
    }

    /// How many values a loop's axis takes in one pass of the outer loops.
    fn extent(&self, each: &Loop) -> Growth {
        let pairs = each
            .upper
            .iter()
            .flat_map(|high| each.lower.iter().map(move |low| (high, low)));
        let span = |(high, low): (&Sym, &Sym)| {
            self.greatest(&Sym::binary(BinaryOp::Sub, high.clone(), low.clone()))
        };
        Growth::least(pairs.map(span).collect())
    }

    /// The greatest value that an expression in the state can have.
    fn greatest(&self, sym: &Sym) -> Growth {
        let mut theory = Theory::default();
        let mut sum = theory.linear(sym);
        for each in self.region.loops.iter().rev() {
            let atom = theory.atom(&each.axis);
            let factor = sum.coefficient(atom);
            if let Some([low, high]) = each.ends() {
                let end = theory.linear(if factor > 0 { &high } else { &low });
                sum = sum.plus(factor, &end.minus(&super::Linear::atom(atom)));
            }
        }
        let within = |term: &Sym| match term.as_call() {
            Some(("min", args @ [_, _, ..])) => {
                Growth::least(args.iter().map(|a| self.greatest(a)).collect())
            }
            _ if self.reading.is_constant(term) => self.size(term),
            _ if self.region.loops.iter().any(|each| each.axis == *term) => self.size(term),
            _ if term.head == Head::If => self
                .greatest(&term.args[1])
                .plus(&self.greatest(&term.args[2])),
            _ if matches!(self.reading.data(collection(term)), Some(Data::Text(_))) => {
                Growth::constant()
            }
            _ if term.head == Head::Index => Growth::factor(format!("max({})", collection(term))),
            _ if matches!(term.head, Head::Local(..) | Head::Param(..)) => {
                Growth::factor(term.to_string())
            }
            Some(("len", [items])) if items.head != Head::Index => Growth::factor(term.to_string()),
            Some(("len", [items])) => self.length(items),
            _ if let Some(square) = term.as_square_root() => self.greatest(square).root(),
            _ if let (Head::Binary(BinaryOp::Pow), [base, power]) =
                (&term.head, &term.args[..]) =>
            {
                match power.head {
                    Head::Int(times @ ..=HIGHEST_DEGREE) => {
                        Growth::product((0..times).map(|_| self.greatest(base)))
                    }
                    Head::Int(_) | Head::Text(_) => Growth::factor(term.within(Binding::Atom)),
                    _ => Growth::power(&base.within(Binding::Atom), &self.greatest(power)),
                }
            }
            // The name of a function or of its module is no size, but the object of a method is.
            _ if let (Head::Call, [callee, args @ ..]) = (&term.head, &term.args[..]) => {
                let objects = callee
                    .args
                    .iter()
                    .filter(|it| !self.reading.is_constant(it));
                Growth::sum(objects.chain(args).map(|arg| self.greatest(arg)))
            }
            _ if term.head == Head::Binary(BinaryOp::Mul) => {
                Growth::product(term.args.iter().map(|arg| self.greatest(arg)))
            }
            _ => Growth::sum(term.args.iter().map(|arg| self.greatest(arg))),
        };
        let rising = sum.terms.iter().filter(|term| term.1 > 0);
        Growth::sum(rising.map(|term| within(theory.sym(term.0))))
    }

    /// The growth of an expression that is the same in every state.
    fn size(&self, sym: &Sym) -> Growth {
        let is_literal = |part: &Sym| match part.as_call() {
            Some(("len", [items])) => {
                self.literal_length(items).is_some() && !self.spans_axis(items)
            }
            _ => false,
        };
        let sym = in_callers_terms(self.reading, sym);
        Growth::of(&sym.rewrite(&mut |part| is_literal(part).then(|| Sym::int(1))))
    }

    /// Whether the states run along a list, which is then the input even if it is written out.
    fn spans_axis(&self, items: &Sym) -> bool {
        let bounds = self.region.loops.iter().flat_map(|each| &each.upper);
        matches!(self.reading.data(collection(items)), Some(Data::Items(_)))
            && bounds
                .into_iter()
                .any(|bound| in_callers_terms(self.reading, bound).contains(items))
    }

    /// The greatest length of a collection that is written out in the source.
    fn literal_length(&self, items: &Sym) -> Option<usize> {
        if matches!(items.head, Head::Tuple | Head::List) {
            return (!items.args.iter().any(Sym::has_loop)).then_some(items.args.len());
        }
        if let Some(("pairwise" | "zip" | "enumerate", [first, ..])) = items.as_call() {
            return self.literal_length(first);
        }
        if let Head::Text(text) = &items.head {
            return text
                .strip_prefix(['"', '\''])
                .map(|rest| rest.chars().count() - 1);
        }
        let is_row = items.head == Head::Index && items.args[1].head != Head::Slice;
        let whole = if is_row { &items.args[0] } else { items };
        let bodies = [self.reading.program.file]
            .into_iter()
            .chain(self.reading.callers.parent);
        let is_literal = bodies.flat_map(|function| &function.body).any(|stmt| {
            let StmtKind::Assign(targets, value) = &stmt.kind else {
                return false;
            };
            let names = |target: &Target| match &target.kind {
                TargetKind::Name(variable) => {
                    Sym::name(&variable.name) == *whole && !self.is_shadowed(variable.place, whole)
                }
                _ => false,
            };
            // A flat list, such as `coins = [1, 2, 5]`, is sample data unless it is named as a constant.
            let is_fixed = match &value.kind {
                ExprKind::List(items) => {
                    !whole.to_string().contains(char::is_lowercase)
                        || items
                            .iter()
                            .all(|item| matches!(item.kind, ExprKind::List(_) | ExprKind::Tuple(_)))
                }
                kind => matches!(kind, ExprKind::Tuple(_) | ExprKind::Dict(_)),
            };
            is_fixed && targets.iter().any(names)
        });
        let data = self.reading.data(whole).filter(|_| is_literal)?;
        let length = |data: &Data| data.length().map(|length| length as usize);
        match is_row {
            true => data.values()?.iter().map(length).max()?,
            false => length(data),
        }
    }

    fn is_shadowed(&self, place: Place, name: &Sym) -> bool {
        let captures = &self.reading.recurrence.function.captures;
        matches!(place, Place::Global(_)) && captures.iter().any(|c| Sym::name(&c.name) == *name)
    }
}

/// Whether a collection is the result of a call, whose length the source does not show.
fn is_made_by_call(items: &Sym) -> bool {
    match items.head {
        Head::Recur(_) => true,
        Head::Each | Head::List | Head::Tuple | Head::Dict => false,
        _ => items.args.iter().any(is_made_by_call),
    }
}
