//! Upper bounds on time and space, in the program's own names.

mod brute_force;

use subproblem_syntax::{BinaryOp, ExprKind, Place, StmtKind, Target, TargetKind};

use super::growth::Growth;
use super::theory::{Theory, counted};
use super::{Loop, Region};
use crate::equation::{Data, Head, Reading, Site, Sym};
use crate::model::{Complexity, Cost};

/// Stands for the length of the longest item of a collection.
const WIDEST: &str = "widest";

/// An expression with the caller's arguments in place of the outermost call's parameters.
pub fn in_callers_terms(reading: &Reading, sym: &Sym) -> Sym {
    let given = sym.rewrite(&mut |part| {
        let Head::Entry(slot) = part.head else {
            return None;
        };
        let passed = reading.callers.sites.first().map(|site| {
            let greatest = |part: &Sym| {
                let mut loops = site.context.iter().filter_map(counted);
                loops
                    .find(|(variable, ..)| *variable == part)
                    .map(|(.., high)| high)
            };
            site.args[slot].rewrite(&mut { greatest })
        });
        let own = || Sym::name(&reading.recurrence.parameters()[slot].to_string());
        Some(passed.unwrap_or_else(own))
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
    let failure = |note: String| Complexity {
        note: Some(note),
        ..Complexity::default()
    };
    let region = match region {
        Ok(region) => region,
        Err(reason) => return failure(reason.clone()),
    };
    if let Some(open) = region.loops.iter().find(|each| each.ends().is_none()) {
        return failure(format!("no bounds on `{}` were found", open.axis));
    }
    if let Some(open) = region
        .loops
        .iter()
        .find(|each| !is_countable(reading, each))
    {
        return failure(format!(
            "the values that `{}` can take were not counted",
            open.axis
        ));
    }
    Sizes { reading, region }.complexity()
}

/// Whether an axis tells the values of its parameter apart, as a length does for suffixes.
fn is_countable(reading: &Reading, each: &Loop) -> bool {
    let Some(("len", [parameter])) = each.axis.as_call() else {
        return true;
    };
    let keeps_end = |site: &Site, end: usize| {
        let arg = &site.args[parameter.slot()];
        let is_slice = arg.head == Head::Index && arg.args[0] == *parameter;
        arg == parameter || is_slice && arg.args[1].args.get(end) == Some(&Sym::text(""))
    };
    [0, 1]
        .iter()
        .any(|&end| reading.sites.iter().all(|site| keeps_end(site, end)))
}

struct Sizes<'a> {
    reading: &'a Reading<'a>,
    region: &'a Region,
}

impl Sizes<'_> {
    fn complexity(&self) -> Complexity {
        let loops = &self.region.loops;
        let extents = || loops.iter().map(|each| self.extent(each));
        let states = Growth::product(extents());
        let work = self
            .reading
            .loops
            .iter()
            .map(|clauses| self.passes(clauses));
        let work: Option<Vec<Growth>> = work.collect();
        let work = work.map(|work| Growth::sum(work.into_iter()));
        let time = work.as_ref().and_then(|work| states.times(work).big_o());
        let kept = match self.region.window {
            Some(_) if !self.region.scattered => Growth::product(extents().skip(1)),
            _ => states.clone(),
        };
        let depth = self.depth();
        let brute_force = depth.as_ref().zip(work.as_ref());
        let brute_force = brute_force.and_then(|(depth, work)| self.brute_force(depth, work));
        let mut notes = Vec::new();
        if work.is_none() {
            notes.push("the passes of a `while` loop were not counted".to_owned());
        }
        if time
            .as_ref()
            .is_some_and(|time| time.contains(&format!("{WIDEST}(")))
        {
            notes.push(format!(
                "{WIDEST}(x) is the length of the longest item of x"
            ));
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
                space: depth.and_then(|depth| depth.big_o()),
            },
            memoized: Cost {
                time: time.clone(),
                space: states.big_o(),
            },
            bottom_up: Cost {
                time,
                space: kept.big_o(),
            },
            note: (!notes.is_empty()).then(|| notes.join("; ")),
        }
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
            _ if term.head == Head::Index => Growth::factor(format!("max({})", collection(term))),
            _ if matches!(term.head, Head::Local(..) | Head::Param(..)) => {
                Growth::factor(term.to_string())
            }
            Some(("len", [items])) if items.head != Head::Index => Growth::factor(term.to_string()),
            Some(("len", [items])) => self.length(items),
            Some((_, args)) => Growth::sum(args.iter().map(|arg| self.greatest(arg))),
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
            Some(("len", [items])) => self.literal_length(items).is_some(),
            _ => false,
        };
        let sym = in_callers_terms(self.reading, sym);
        Growth::of(&sym.rewrite(&mut |part| is_literal(part).then(|| Sym::int(1))))
    }

    /// The greatest length of a collection that is written out in the source.
    fn literal_length(&self, items: &Sym) -> Option<usize> {
        if matches!(items.head, Head::Tuple | Head::List) {
            return (!items.args.iter().any(Sym::has_loop)).then_some(items.args.len());
        }
        let is_row = items.head == Head::Index;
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
            let is_display = matches!(
                value.kind,
                ExprKind::List(_) | ExprKind::Tuple(_) | ExprKind::Dict(_)
            );
            is_display && targets.iter().any(names)
        });
        let data = self.reading.data(whole).filter(|_| is_literal)?;
        let length = |data: &Data| data.length().map(|length| length as usize);
        match is_row {
            true => data.items()?.iter().map(length).max()?,
            false => length(data),
        }
    }

    fn is_shadowed(&self, place: Place, name: &Sym) -> bool {
        let captures = &self.reading.recurrence.function.captures;
        matches!(place, Place::Global(_)) && captures.iter().any(|c| Sym::name(&c.name) == *name)
    }

    /// How many passes a `for` clause makes, if the source fixes that.
    fn fixed_passes(&self, clause: &Sym) -> Option<usize> {
        let Some((_, low, high)) = counted(clause) else {
            return self.literal_length(clause.args.get(1)?);
        };
        match simplified(&Sym::binary(BinaryOp::Sub, high, low)).head {
            Head::Int(span) => usize::try_from(span + 1).ok(),
            _ => None,
        }
    }

    /// How often the inside of some clauses runs.
    fn passes(&self, clauses: &[Sym]) -> Option<Growth> {
        let mut total = Growth::constant();
        for (depth, clause) in clauses.iter().enumerate() {
            match clause.head {
                Head::While => return None,
                Head::For if self.fixed_passes(clause).is_none() => {
                    total = total.times(&self.clause_passes(clause, &clauses[..depth]));
                }
                _ => {}
            }
        }
        Some(total)
    }

    fn clause_passes(&self, clause: &Sym, outer: &[Sym]) -> Growth {
        let Some((_, low, high)) = counted(clause) else {
            return self.length(&clause.args[1]);
        };
        let mut span = Sym::binary(BinaryOp::Sub, high, low);
        for (variable, low, high) in outer.iter().rev().filter_map(counted) {
            let mut theory = Theory::default();
            let rises = theory.linear(&span).coefficient(theory.atom(variable)) >= 0;
            let end = if rises { high } else { low };
            span = span.rewrite(&mut |part| (part == variable).then(|| end.clone()));
        }
        self.greatest(&span)
    }

    fn length(&self, items: &Sym) -> Growth {
        match (&items.head, items.as_call()) {
            (_, Some(("zip" | "sorted" | "reversed" | "set" | "enumerate", [first, ..]))) => {
                self.length(first)
            }
            (Head::Index, _) if items.args[1].head == Head::Slice => self.length(&items.args[0]),
            (Head::Index, _) if !self.reading.is_constant(items) => {
                Growth::factor(format!("{WIDEST}({})", items.args[0]))
            }
            // A list that the body builds has been paid for by the loops that built it.
            (Head::List | Head::Local(..), _) => Growth::constant(),
            (Head::Index, _) => self.size(&Sym::call("len", [items.clone()])),
            _ => self.greatest(&Sym::call("len", [items.clone()])),
        }
    }
}

/// What an expression such as `grid[r][c]` takes an item of.
fn collection(item: &Sym) -> &Sym {
    match item.head {
        Head::Index => collection(&item.args[0]),
        _ => item,
    }
}
