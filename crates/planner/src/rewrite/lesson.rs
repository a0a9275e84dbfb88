//! What a shortcut is called, and how to say what it does.

use subproblem_recurrence::{FunctionId, Local, Recurrence};

use super::algebra::{ONE, ZERO};
use super::bounds::LARGEST;
use super::entries::{Entry, Lane};
use super::frame::Frame;
use super::normal::Reducer;
use super::term::{AtomId, Kind, Operator, Term};
use super::translate::{GROUP, POSITION, Rewriter};
use crate::formula::NodeId;

/// A level of the nest with fewer values than this is a flag, and is left out of a complexity.
const FEW_VALUES: i64 = 4;
/// The position takes the first of these names that no parameter has.
const POSITION_NAMES: [&str; 7] = ["j", "k", "m", "p", "q", "t", "u"];

/// A way to reduce a range without visiting it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    DataSums,
    PrefixSums,
    RunningValue,
    Window,
    Ranks,
    KeyTable,
    Envelope,
    Knuth,
    Search,
}

impl Technique {
    fn name(self) -> &'static str {
        match self {
            Self::DataSums => "prefix sums of the data",
            Self::PrefixSums => "prefix sums",
            Self::RunningValue => "running value",
            Self::Window => "sliding window",
            Self::Ranks => "tree over ranks",
            Self::KeyTable => "table by key",
            Self::Envelope => "envelope of lines",
            Self::Knuth => "Knuth's bounds",
            Self::Search => "search",
        }
    }

    /// The usual time of one reduction.
    pub fn nanoseconds(self) -> f64 {
        match self {
            Self::DataSums | Self::PrefixSums | Self::RunningValue => 1.0,
            Self::Window | Self::Search => 6.0,
            Self::KeyTable | Self::Envelope => 15.0,
            Self::Knuth => 20.0,
            Self::Ranks => 150.0,
        }
    }
}

/// What the source calls the parts of a recurrence.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Each with its number of parameters.
    functions: Vec<(String, usize)>,
    parameters: Vec<String>,
    arrays: Vec<String>,
    /// Whether the last parameter picks a field of the result, and is not in the source.
    pub has_fields: bool,
}

impl Names {
    /// Those of a recurrence. Its parameters are named as in the first function that has them.
    pub fn new(recurrence: &Recurrence) -> Self {
        let mut names = Self {
            arrays: recurrence.array_names.clone(),
            ..Self::default()
        };
        for function in &recurrence.functions {
            (names.functions).push((function.name.clone(), function.parameters));
            let further = function.locals[..function.parameters]
                .iter()
                .skip(names.parameters.len());
            names
                .parameters
                .extend(further.map(|variable| variable.name.clone()));
        }
        names
    }
}

/// A shortcut that stands for a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortcut {
    /// Such as "prefix sums".
    pub name: &'static str,
    /// The loop, by its function and its counter.
    pub origin: Option<(FunctionId, Local)>,
    /// The loop's value in the normal form, once for each reduction that it is made of.
    pub splits: Vec<String>,
    /// The complexity of the table with the loop, where `n` stands for each size.
    pub before: String,
    /// The same with the shortcut.
    pub after: String,
}

fn complexity(degree: usize, logarithm: &str) -> String {
    match degree {
        0 | 1 => format!("O(n{logarithm})"),
        _ => format!("O(n^{degree}{logarithm})"),
    }
}

impl Rewriter<'_> {
    /// Records that a loop has a shortcut.
    pub fn note(&mut self, technique: Technique, node: NodeId, split: String) {
        self.ledger.reductions += 1;
        let origins = &self.request.formula.origins;
        let origin = origins
            .iter()
            .rev()
            .find(|origin| origin.0 == node)
            .map(|origin| origin.1);
        let (name, shortcuts) = (technique.name(), &mut self.ledger.shortcuts);
        if let Some(known) = shortcuts
            .iter_mut()
            .find(|known| (known.name, known.origin) == (name, origin))
        {
            known
                .splits
                .extend((!known.splits.contains(&split)).then_some(split));
            return;
        }
        let levels = self.nest.grid.levels.iter();
        let degree = levels
            .filter(|level| level.values.size() >= FEW_VALUES)
            .count()
            .max(1)
            + self.counters.len();
        let logarithm = if matches!(
            technique,
            Technique::Ranks | Technique::Envelope | Technique::Search
        ) {
            " log n"
        } else {
            ""
        };
        let (before, after) = (complexity(degree + 1, ""), complexity(degree, logarithm));
        shortcuts.push(Shortcut {
            name,
            origin,
            splits: vec![split],
            before,
            after,
        });
    }

    pub fn teach_total(&mut self, item: Term, position: Term) -> String {
        let loads = self
            .algebra
            .atoms_within(&[item])
            .into_iter()
            .filter(|&atom| matches!(self.algebra.atom(atom).kind, Kind::Load(_)));
        let offsets: Vec<Term> = loads.map(|atom| self.algebra.arguments(atom)[0]).collect();
        let is_mirrored = offsets
            .first()
            .is_some_and(|&offset| !self.algebra.trend(offset, position).rises);
        let item = self.mirrored(item, position, is_mirrored);
        format!(
            "sum({} for {} in a range) = sums[end] - sums[start]",
            self.show(item),
            self.position_name()
        )
    }

    pub fn teach_split(&mut self, reducer: &Reducer, lane: Lane, outside: Term) -> String {
        let Reducer { frame, piece, .. } = *reducer;
        let mut text = match lane.entry {
            Entry::Value(value) => self.show_in(frame, value),
            Entry::Line {
                slope,
                offset,
                abscissa,
            } => {
                let [slope, offset, abscissa] =
                    [slope, offset, abscissa].map(|term| self.show_in(frame, term));
                format!("({slope}) * ({abscissa}) + ({offset})")
            }
        };
        let range = match frame.is_mirrored {
            true => [piece.range[1], piece.range[0]].map(|end| self.algebra.subtract(ONE, end)),
            false => piece.range,
        };
        text += &self.clause(range);
        let mut conditions =
            Vec::from_iter((piece.filter != ONE).then(|| self.show_in(frame, piece.filter)));
        if let Some(keys) = piece.keys {
            let [key, low, high] =
                [keys.key, keys.low, keys.high].map(|term| self.show_in(frame, term));
            conditions.push(
                match [keys.low, keys.high]
                    .map(|end| self.algebra.as_int(end).map(i64::abs) == Some(LARGEST))
                {
                    _ if keys.low == keys.high => format!("{key} == {low}"),
                    [true, _] => format!("{key} <= {high}"),
                    [_, true] => format!("{key} >= {low}"),
                    _ => format!("{low} <= {key} <= {high}"),
                },
            );
        }
        if !conditions.is_empty() {
            text += &format!(" if {}", conditions.join(" and "));
        }
        let reduction = format!("{}({text})", reduction_name(lane.operator));
        match (lane.operator, outside) {
            (Operator::Add, ONE) | (Operator::Min | Operator::Max, ZERO) => reduction,
            (Operator::Add, _) => format!("{} * {reduction}", self.operand(outside)),
            _ => format!("{} + {reduction}", self.show(outside)),
        }
    }

    pub fn teach_cut(
        &mut self,
        operator: Operator,
        [left, right, rest]: [Term; 3],
        range: [Term; 2],
    ) -> String {
        let sum = self.algebra.add(left, right);
        let reduction = format!(
            "{}({}{})",
            reduction_name(operator),
            self.show(sum),
            self.clause(range)
        );
        if rest == ZERO {
            reduction
        } else {
            format!("{} + {reduction}", self.show(rest))
        }
    }

    fn clause(&self, [from, to]: [Term; 2]) -> String {
        let start = if from == ZERO {
            String::new()
        } else {
            format!("{}, ", self.show(from))
        };
        format!(
            " for {} in range({start}{})",
            self.position_name(),
            self.show(to)
        )
    }

    fn position_name(&self) -> &'static str {
        let is_free = |name: &&str| {
            !self
                .request
                .names
                .parameters
                .iter()
                .any(|taken| taken == name)
        };
        POSITION_NAMES.into_iter().find(is_free).unwrap_or("_")
    }

    fn mirrored(&mut self, term: Term, position: Term, is_mirrored: bool) -> Term {
        // A variable with no bounds keeps the term from being simplified by those of the position.
        let (_, shown) = self.algebra.variable(super::Bounds::FINITE, POSITION);
        let shown = self.algebra.scale(shown, if is_mirrored { -1 } else { 1 });
        self.algebra.substitute(term, position, shown)
    }

    /// What to call an atom in a reason. Its operands are left out, since they are in terms of the
    /// position, which need not be the source's variable.
    pub fn describe(&self, atom: AtomId) -> String {
        let text = self.show_atom(atom, true);
        let name = text.split(['(', '[']).next().unwrap_or_default();
        match self.algebra.atom(atom).kind {
            Kind::Call => format!("a call of `{name}`"),
            Kind::Load(_) if !matches!(name, "data" | "sums" | "len") => {
                format!("an item of `{name}`")
            }
            _ => "a part of the term".to_owned(),
        }
    }

    /// A term as Python, with the position running as the source's index does.
    pub fn show_in(&mut self, frame: &Frame, term: Term) -> String {
        let term = self.mirrored(term, frame.position, frame.is_mirrored);
        self.show(term)
    }

    /// A term as Python.
    pub fn show(&self, term: Term) -> String {
        if let [one, test] = self.algebra.monomials(term)
            && let ([], 1, &[atom], -1) = (
                &one.atoms[..],
                one.coefficient,
                &test.atoms[..],
                test.coefficient,
            )
            && matches!(
                self.algebra.atom(atom).kind,
                Kind::Binary(Operator::Less | Operator::Equal)
            )
        {
            return format!("not {}", self.show_atom(atom, false));
        }
        let mut monomials: Vec<_> = self.algebra.monomials(term).iter().collect();
        monomials.sort_by_key(|monomial| {
            let calls = monomial
                .atoms
                .iter()
                .any(|&atom| self.algebra.atom_traits(atom).calls);
            (monomial.coefficient < 0, monomial.atoms.is_empty(), !calls)
        });
        let mut text = String::new();
        for monomial in monomials {
            let size = monomial.coefficient.abs();
            let number = (size != 1 || monomial.atoms.is_empty()).then(|| size.to_string());
            let is_alone = self.algebra.as_atom(term).is_some();
            let factors = number.into_iter().chain(
                monomial
                    .atoms
                    .iter()
                    .map(|&atom| self.show_atom(atom, is_alone)),
            );
            text += match (text.is_empty(), monomial.coefficient < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &factors.collect::<Vec<_>>().join(" * ");
        }
        if text.is_empty() {
            "0".to_owned()
        } else {
            text
        }
    }

    fn operand(&self, term: Term) -> String {
        match self.algebra.as_atom(term) {
            Some(atom) => self.show_atom(atom, false),
            None if self.algebra.as_int(term).is_some() => self.show(term),
            None => format!("({})", self.show(term)),
        }
    }

    fn show_atom(&self, atom: AtomId, is_alone: bool) -> String {
        let (names, operands) = (self.request.names, self.algebra.arguments(atom));
        let list = |terms: &[Term]| {
            terms
                .iter()
                .map(|&term| self.show(term))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let bare = match self.algebra.atom(atom).kind {
            Kind::Variable(_) => return self.show_variable(atom),
            Kind::Infinity => return "inf".to_owned(),
            Kind::Fault | Kind::Read(_) => return "...".to_owned(),
            Kind::Load(array) => {
                let name = (names.arrays.get(array))
                    .filter(|name| name.contains("{}") || name.contains("..."));
                let unnamed = if self.algebra.is_derived(array) {
                    "sums[{}]"
                } else {
                    "data[{}]"
                };
                return name
                    .map_or(unnamed, String::as_str)
                    .replace("{}", &list(operands));
            }
            Kind::Call => {
                let (function, state) = match operands
                    .split_last()
                    .filter(|_| names.functions.len() > 1)
                {
                    Some((&function, state)) => (self.algebra.as_int(function).unwrap_or(0), state),
                    None => (0, operands),
                };
                // Functions that share a table are padded to one number of arguments.
                let (name, state) = match names.functions.get(function as usize) {
                    Some((name, count)) => (name.as_str(), state.get(..*count).unwrap_or(state)),
                    None => ("f", state),
                };
                return match state.split_last().filter(|_| names.has_fields) {
                    Some((&field, state)) => {
                        format!("{name}({})[{}]", list(state), self.show(field))
                    }
                    None => format!("{name}({})", list(state)),
                };
            }
            Kind::Binary(operator @ (Operator::Min | Operator::Max)) => {
                return format!("{}({})", reduction_name(operator), list(operands));
            }
            Kind::Check | Kind::Finite if is_alone => return list(operands),
            Kind::Check | Kind::Finite => return self.operand(operands[0]),
            Kind::BitCount => return format!("{}.bit_count()", self.operand(operands[0])),
            Kind::PowerOfTwo => format!("1 << {}", self.operand(operands[0])),
            Kind::Select => format!(
                "{} if {} else {}",
                self.show(operands[1]),
                self.show(operands[0]),
                self.show(operands[2])
            ),
            Kind::Binary(Operator::Less) => {
                format!("{} < {}", self.show(operands[0]), self.show(operands[1]))
            }
            Kind::Binary(Operator::Equal) => {
                format!("{} == {}", self.show(operands[0]), self.show(operands[1]))
            }
            Kind::Binary(operator) => format!(
                "{} {} {}",
                self.operand(operands[0]),
                symbol(operator),
                self.operand(operands[1])
            ),
        };
        if is_alone { bare } else { format!("({bare})") }
    }

    fn show_variable(&self, atom: AtomId) -> String {
        let parameter = self
            .nest
            .state
            .iter()
            .position(|&term| self.algebra.as_atom(term) == Some(atom));
        let name = match (parameter, self.algebra.atom_traits(atom).axes) {
            (Some(at), _) => self
                .request
                .names
                .parameters
                .get(at)
                .map_or("function", String::as_str),
            (_, POSITION) => self.position_name(),
            (_, GROUP) => "offset",
            _ => "...",
        };
        name.to_owned()
    }
}

fn reduction_name(operator: Operator) -> &'static str {
    match operator {
        Operator::Min => "min",
        Operator::Max => "max",
        _ => "sum",
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Quotient => "//",
        Operator::Remainder => "%",
        Operator::And => "&",
        Operator::Or => "|",
        Operator::Xor => "^",
        _ => "*",
    }
}
