//! Loops over a table of lists, which keeps only the layers that are still needed.

use subproblem_syntax::{BinaryOp, BoolOp};

use super::body::{Body, can_inline};
use super::code::Code;
use super::keeping::Keeping;
use super::{Names, index, tuple};
use crate::equation::{Data, Head, Reading, Sym};
use crate::region::{Exits, Loop, Region, entry, simplified};

/// How the outermost axis is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layers {
    /// All of them.
    Whole,
    /// `previous` and `row`.
    Pair,
    /// This many, reused in turn.
    Ring(u64),
}

/// The plan of a dense table.
pub struct Dense<'a> {
    reading: &'a Reading<'a>,
    region: &'a Region,
    names: &'a Names<'a>,
    layers: Layers,
    /// For each loop, the value of its axis at index 0.
    origins: Vec<Sym>,
}

fn plus(sym: &Sym, by: i64) -> Sym {
    match sym.as_call() {
        Some((name @ ("min" | "max"), args @ [_, _, ..])) => {
            Sym::call(name, args.iter().map(|a| plus(a, by)))
        }
        _ => simplified(&Sym::binary(BinaryOp::Add, sym.clone(), Sym::int(by))),
    }
}

impl<'a> Dense<'a> {
    /// The plan, if every axis is an integer with bounds, or the length of a prefix or a suffix.
    pub fn new(
        reading: &'a Reading,
        region: &'a Region,
        names: &'a Names,
        is_full: bool,
    ) -> Option<Self> {
        // A base case outside the table is written out at each look-up, in terms of its arguments.
        let outside = reading
            .exits
            .iter()
            .zip(&reading.exit_values)
            .take(region.exits);
        let is_opaque = |part: &Sym| {
            part.head == Head::Each || matches!(part.head, Head::Text(_)) && !part.args.is_empty()
        };
        if outside
            .flat_map(|(test, value)| test.parts().chain(value.parts()))
            .any(is_opaque)
        {
            return None;
        }
        let origin = |each: &Loop| {
            each.ends()
                .filter(|_| each.axis.args.is_empty() || each.kept_end(reading).is_some())?;
            let is_fixed = |low: &&Sym| !low.parts().any(|part| reading.state.contains(part));
            let fixed = each.lower.iter().find(is_fixed).cloned();
            each.natural.then(|| Sym::int(0)).or(fixed)
        };
        let origins = region.loops.iter().map(origin).collect::<Option<_>>()?;
        let outer = region.loops.first()?;
        let last = if outer.rises {
            &outer.upper
        } else {
            &outer.lower
        };
        let is_plain = |(site, moves): (&crate::equation::Site, &Option<bool>)| {
            *moves == Some(true) || outer.axis.at(&site.args) == outer.axis
        };
        let layers = match region.window {
            _ if is_full || !last.contains(&entry(&outer.axis)) => Layers::Whole,
            Some(2)
                if region.loops.len() > 1
                    && reading.sites.iter().zip(&outer.moves).all(is_plain) =>
            {
                Layers::Pair
            }
            Some(window) => Layers::Ring(window),
            None => Layers::Whole,
        };
        Some(Self {
            reading,
            region,
            names,
            layers,
            origins,
        })
    }

    /// The parameters whose values in the outermost call decide what the table holds.
    fn limiting(&self) -> Vec<&Sym> {
        let ends = || {
            self.region
                .loops
                .iter()
                .flat_map(|each| each.lower.iter().chain(&each.upper))
        };
        let limits = |parameter: &&Sym| {
            let derived = self
                .reading
                .recurrence
                .derived
                .iter()
                .map(|(_, value)| value);
            ends()
                .chain(derived)
                .any(|end| end.contains(&entry(parameter)))
        };
        self.reading
            .full_state()
            .into_iter()
            .filter(limits)
            .collect()
    }

    /// Whether the table is the same for all the calls that a caller makes.
    pub fn serves_every_call(&self) -> bool {
        !self
            .limiting()
            .into_iter()
            .any(|parameter| self.reading.callers.varies(parameter))
    }

    fn first_name(&self, parameter: &Sym) -> String {
        let bounds = |side: fn(&Loop) -> &Vec<Sym>| {
            let own = self
                .region
                .loops
                .iter()
                .filter(|each| each.axis == *parameter);
            own.flat_map(side).any(|end| *end == entry(parameter))
        };
        let prefix = match (bounds(|each| &each.lower), bounds(|each| &each.upper)) {
            (true, false) => "min",
            (false, true) => "max",
            _ => "start",
        };
        self.names.fresh(&format!("{prefix}_{parameter}"))
    }

    /// An expression with names for the arguments of the outermost call.
    fn named(&self, sym: &Sym) -> Sym {
        let parameters = self.reading.recurrence.parameters();
        sym.rewrite(&mut |part| match part.head {
            Head::Entry(slot) => Some(Sym::name(&self.first_name(&parameters[slot]))),
            _ => None,
        })
    }

    fn offset(&self, depth: usize, value: &Sym) -> Sym {
        match &self.origins[depth] {
            Sym {
                head: Head::Int(0), ..
            } => value.clone(),
            origin => self.named(&simplified(&Sym::binary(
                BinaryOp::Sub,
                value.clone(),
                origin.clone(),
            ))),
        }
    }

    /// The cell of the state with these arguments, in `store`.
    fn cell(&self, store: &Sym, args: &[Sym]) -> Sym {
        let mut cell = store.clone();
        for (depth, each) in self.region.loops.iter().enumerate() {
            let value = &each.axis.at(args);
            cell = match (depth, self.layers) {
                (0, Layers::Pair) => cell,
                (0, Layers::Ring(size)) => index(
                    cell,
                    Sym::binary(BinaryOp::Mod, value.clone(), Sym::int(size as i64)),
                ),
                _ => index(cell, self.offset(depth, value)),
            };
        }
        cell
    }

    /// The value of a state, which may be one of these base cases outside the table.
    fn read(&self, store: &Sym, args: &[Sym], exits: &Exits) -> Sym {
        let cases = exits.iter().zip(&self.reading.exit_values).rev();
        cases.fold(
            self.cell(store, args),
            |otherwise, (test, value)| match test {
                Some(test) => Sym::new(Head::If, [test.at(args), value.at(args), otherwise]),
                None => otherwise,
            },
        )
    }

    fn store(&self) -> Sym {
        Sym::name(&self.names.fresh(if self.layers == Layers::Pair {
            "layer"
        } else {
            "table"
        }))
    }

    /// Nested lists for the loops from `depth` inwards.
    fn allocation(&self, depth: usize) -> String {
        let Some(each) = self.region.loops.get(depth) else {
            return "None".to_owned();
        };
        let inner = &self.region.loops[depth + 1..];
        let high = self.named(&each.ends().map_or(Sym::int(0), |[_, high]| high));
        let size = plus(&self.offset(depth, &high), 1);
        if inner.is_empty() {
            return Sym::binary(BinaryOp::Mul, Sym::text("[None]"), size).to_string();
        }
        let rows = self.allocation(depth + 1);
        if inner
            .iter()
            .flat_map(|inner| &inner.upper)
            .any(|end| end.contains(&each.axis))
        {
            let origin = self.named(&self.origins[depth]);
            format!("[{rows} for {} in {}]", each.axis, rising(origin, &high))
        } else {
            format!("[{rows} for _ in range({size})]")
        }
    }

    /// Opens a loop between two ends.
    fn open_loop(&self, code: &mut Code, each: &Loop, ends: [Sym; 2]) {
        let Some(end) = each.kept_end(self.reading) else {
            return code.open(self.header(each, &each.axis, ends));
        };
        let (parameter, whole) = (each.parameter(), self.named(&entry(each.parameter())));
        let size = Sym::name(&self.names.fresh(&format!("{parameter}_length")));
        code.open(self.header(each, &size, ends));
        code.line(match end {
            0 => format!("{parameter} = {whole}[:{size}]"),
            _ => format!("{parameter} = {whole}[len({whole}) - {size}:]"),
        });
    }

    fn header(&self, each: &Loop, variable: &Sym, ends: [Sym; 2]) -> String {
        let [low, high] = ends.map(|end| self.named(&end));
        let is_flag = matches!(
            self.reading.recurrence.data.get(&each.axis.to_string()),
            Some(Data::Flag(_))
        );
        let values = match each.rises {
            true if is_flag && (&low, &high) == (&Sym::int(0), &Sym::int(1)) => {
                "(False, True)".to_owned()
            }
            true => rising(low, &high),
            false => format!("range({high}, {}, -1)", plus(&low, -1)),
        };
        match is_flag && values.starts_with("range") {
            true => format!("for {variable} in map(bool, {values})"),
            false => format!("for {variable} in {values}"),
        }
    }

    /// Prints the function, and before it any variable that it needs.
    pub fn print(&self, code: &mut Code, keeping: Option<&Keeping>) {
        let (reading, names) = (self.reading, self.names);
        let parameters = reading.recurrence.parameters();
        let kept = keeping.map(|keeping| keeping.open_function(code, names));
        if kept.is_none() {
            names.definition.open(code, None);
        }
        let unused = |_: usize, _: &[Sym]| Sym::text("None");
        let outside = &reading.recurrence.function.body[..self.region.exits];
        Body::returning(reading, &unused).print(code, outside, &[]);
        names.assert_demands(code, self.region);
        let Some((keeping, kept)) = keeping.zip(kept) else {
            let first: Vec<Sym> = parameters.iter().map(|p| self.named(&entry(p))).collect();
            self.print_fill(code, &reading.full_state());
            code.ending_in("return ", &self.cell(&self.store(), &first));
            return code.close();
        };
        let limiting = self.limiting();
        let fill = format!(
            "{}({})",
            names.fresh("fill"),
            super::list(limiting.iter().copied())
        );
        code.gap();
        code.open(format!("def {fill}"));
        self.print_fill(code, &limiting);
        code.line(format!("return {}", self.store()));
        code.close();
        code.gap();
        let key = tuple(
            limiting
                .into_iter()
                .cloned()
                .chain(keeping.key_data(reading))
                .collect(),
        );
        let key = if key.args.is_empty() && key.head == Head::Tuple {
            Sym::text("\"all\"")
        } else {
            key
        };
        let table = index(kept.clone(), key.clone());
        code.open(format!("if {key} not in {kept}"));
        code.line(format!("{table} = {fill}"));
        code.close();
        code.ending_in("return ", &self.cell(&table, &parameters));
        code.close();
    }

    /// The loops reuse the parameters' names, so the arguments need others.
    fn save(&self, code: &mut Code, parameters: &[&Sym]) {
        if !parameters.is_empty() {
            let names: Vec<String> = parameters.iter().map(|p| self.first_name(p)).collect();
            code.line(format!(
                "{} = {}",
                names.join(", "),
                super::list(parameters.iter().copied())
            ));
        }
    }

    fn print_fill(&self, code: &mut Code, saved: &[&Sym]) {
        self.names.assert_data(code, self.region);
        self.save(code, saved);
        let (store, previous) = (self.store(), self.names.fresh("previous"));
        let outer = &self.region.loops[0];
        let look_up = |site: usize, args: &[Sym]| {
            let exits = &self.region.borders.of_calls[site];
            match (self.layers, outer.moves[site]) {
                (Layers::Pair, Some(true)) => self.read(&Sym::name(&previous), args, exits),
                _ => self.read(&store, args, exits),
            }
        };
        let body = &self.reading.recurrence.function.body;
        let compute =
            (!can_inline(self.reading, body)).then(|| self.names.print_compute(code, &look_up));
        let axis = &outer.axis;
        code.line(match self.layers {
            Layers::Whole => format!("{store} = {}", self.allocation(0)),
            Layers::Pair => format!("{store} = None  # Only two layers of {axis} are ever needed."),
            Layers::Ring(size) => {
                format!(
                    "{store} = [None] * {size}  # Only the last {size} values of {axis} are needed."
                )
            }
        });
        let (outers, inner) = self.region.loops.split_at(self.region.loops.len() - 1);
        for (depth, each) in outers.iter().enumerate() {
            self.open_loop(code, each, ends(each));
            match self.layers {
                _ if depth > 0 => {}
                Layers::Whole => {}
                Layers::Pair => code.line(format!(
                    "{previous}, {store} = {store}, {}",
                    self.allocation(1)
                )),
                Layers::Ring(size) => {
                    code.line(format!("{store}[{axis} % {size}] = {}", self.allocation(1)))
                }
            }
        }
        let cell = self.cell(&store, &self.reading.recurrence.parameters());
        match compute {
            Some(call) => self.print_cells(code, ends(&inner[0]), |code| {
                code.line(format!("{cell} = {call}"))
            }),
            None => self.print_row(
                code,
                &inner[0],
                &Body::storing(self.reading, &look_up, &cell),
            ),
        }
        outers.iter().for_each(|_| code.close());
    }

    /// Prints a part of the innermost loop.
    fn print_cells(&self, code: &mut Code, ends: [Sym; 2], inside: impl FnOnce(&mut Code)) {
        self.open_loop(code, &self.region.loops[self.region.loops.len() - 1], ends);
        self.print_derived(code);
        inside(code);
        code.close();
    }

    fn print_derived(&self, code: &mut Code) {
        for (parameter, value) in &self.reading.recurrence.derived {
            code.line(format!("{parameter} = {}", self.named(value)));
        }
    }

    /// Prints the innermost loop, with the base cases before it where they can be.
    fn print_row(&self, code: &mut Code, inner: &Loop, printer: &Body) {
        let (borders, body) = (&self.region.borders, &self.reading.recurrence.function.body);
        let mut rest = ends(inner);
        if let Some(last) = borders.rows.iter().rposition(Option::is_some) {
            let tests = borders
                .rows
                .iter()
                .flatten()
                .flat_map(|test| test.operands(&Head::Bool(BoolOp::Or)));
            code.open(format!(
                "if {}",
                Sym::join(BoolOp::Or, tests.cloned().collect())
            ));
            self.print_cells(code, ends(inner), |code| {
                printer.print_border(code, body, &borders.inside[..=last])
            });
            code.line("continue");
            code.close();
        }
        if let Some(start) = &borders.start {
            let (near, far) = if inner.rises { (0, 1) } else { (1, 0) };
            let is_number = matches!(
                self.reading.recurrence.data.get(&inner.axis.to_string()),
                Some(Data::Int(_))
            );
            if start.is_one_cell && is_number {
                code.line(format!("{} = {}", inner.axis, self.named(&start.last)));
                self.print_derived(code);
                printer.print_border(code, body, &start.exits);
            } else {
                let mut border = ends(inner);
                border[far] = Sym::call(
                    ["min", "max"][near],
                    [start.last.clone(), border[far].clone()],
                );
                self.print_cells(code, border, |code| {
                    printer.print_border(code, body, &start.exits)
                });
            }
            rest[near] = plus(&start.last, if inner.rises { 1 } else { -1 });
        }
        self.print_cells(code, rest, |code| {
            printer.print(code, body, &borders.interior)
        });
    }
}

fn ends(each: &Loop) -> [Sym; 2] {
    each.ends().unwrap_or([Sym::int(0), Sym::int(0)])
}

fn rising(low: Sym, high: &Sym) -> String {
    match low.head {
        Head::Int(0) => format!("range({})", plus(high, 1)),
        _ => format!("range({low}, {})", plus(high, 1)),
    }
}
