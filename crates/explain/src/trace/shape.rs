//! Turns the terms of one state into its rule, and into the ways in which it can be continued.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use subproblem_interpreter::{Value, deep};
use subproblem_syntax::{BinaryOp, SourceMap, Span};

use super::form::Form;
use super::naming::Label;
use super::term::{Kind, Tagged, Term, TermId, Terms};
use super::ways::{Gap, Ways, shunned_by};
use crate::equation::Binding;
use crate::model::{Alternative, Combine, Pattern, Piece, Rule, Template};

/// A value that is used in several places is written out each time, up to this many pieces.
const MOST_PIECES: usize = 1 << 20;

/// What a recurrence's source says of how it combines its calls.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub pattern: Option<Pattern>,
    /// Whether it seeks a max or a min.
    pub sense: Option<Combine>,
}

impl Manner {
    pub fn of(pattern: Option<Pattern>) -> Self {
        let sense = match pattern {
            Some(Pattern::Maximize) => Some(Combine::Max),
            Some(Pattern::Minimize) => Some(Combine::Min),
            _ => None,
        };
        Self { pattern, sense }
    }
}

/// What the terms of a sum are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sums {
    /// Parts of one whole, as costs are.
    Parts,
    /// Different ways, as in a count.
    Ways,
    /// Ways if several of them are calls, since the source does not say.
    Unknown,
}

/// A state's rule and what fills it in.
pub struct Shape {
    pub rule: Rule,
    pub numbers: Vec<Value>,
    /// Each option's value, and whether it won.
    pub outcomes: Vec<(Value, bool)>,
    pub ways: Ways,
    /// What to call a step that makes no choice.
    pub label: Label,
    pub gap: Option<Gap>,
}

/// A part of a formula that a solution goes through only once.
#[derive(PartialEq, Eq, Hash)]
pub enum Followed {
    Call(u32),
    Choice(Option<TermId>),
}

/// Reads the terms of one state.
pub struct Shaper<'a> {
    pub(super) terms: &'a Terms,
    sources: &'a SourceMap,
    pub(super) sums: Sums,
    sense: Option<Combine>,
    /// Whether the ways include the options that lose.
    pub(super) keeps_losers: bool,
    pub(super) is_driver: bool,
    /// What the ways so far are sure to follow.
    pub(super) followed: IndexSet<Followed, FxBuildHasher>,
    pub(super) gap: Option<Gap>,
    /// The fold whose operands are the options.
    choice: Option<&'a Term>,
    options: Vec<(&'a Tagged, Template)>,
    around: [Template; 2],
    numbers: Vec<Value>,
    pub(super) budget: usize,
}

pub type Modulus<'a> = Option<&'a Value>;

impl<'a> Shaper<'a> {
    pub fn new(
        terms: &'a Terms,
        sources: &'a SourceMap,
        manner: Manner,
        keeps_losers: bool,
    ) -> Self {
        Self {
            terms,
            sources,
            sums: match manner.pattern {
                None => Sums::Unknown,
                Some(Pattern::Count) => Sums::Ways,
                Some(_) => Sums::Parts,
            },
            sense: manner.sense,
            keeps_losers,
            is_driver: false,
            followed: IndexSet::default(),
            gap: None,
            choice: None,
            options: Vec::new(),
            around: Default::default(),
            numbers: Vec::new(),
            budget: MOST_PIECES,
        }
    }

    /// The ways in which the drivers got `result` from the roots.
    pub fn driver_ways(mut self, result: &'a Tagged) -> Ways {
        self.is_driver = true;
        self.budget = usize::MAX;
        if self.sums == Sums::Ways {
            self.sums = Sums::Unknown;
        }
        self.whole_ways(result, self.sums != Sums::Parts)
    }

    /// The shape of a state that returned `result` at `span`.
    pub fn shape(mut self, result: &'a Tagged, span: Span) -> Shape {
        let choice = self.find_choice(result);
        self.choice = choice.and_then(|fold| self.terms.get(fold));
        let mut formula = Template::default();
        self.write(&mut formula, result, Binding::Clauses, None);
        let combine = match self.choice.map(|term| &term.kind) {
            Some(Kind::Fold(combine)) => *combine,
            _ if self.terms.calls.is_empty() => Combine::Base,
            _ => Combine::Only,
        };
        if combine == Combine::Only {
            self.options.push((result, formula.clone()));
        } else if combine != Combine::Base {
            let [before, fold] = std::mem::take(&mut self.around);
            self.around = [before, after(&formula, &fold)];
        }
        let (operands, formulas): (Vec<_>, Vec<_>) = self.options.iter().cloned().unzip();
        let winners = match choice {
            Some(fold) => self.terms.winners(combine, &operands, &fold.value),
            None => vec![true],
        };
        let values = operands.iter().map(|option| option.value.clone());
        let mut outcomes: Vec<_> = values.zip(winners).collect();
        let mut options = Vec::new();
        for (at, formula) in formulas.into_iter().enumerate() {
            let label = self.label(&operands, at);
            options.push(self.alternative(operands[at], &label, formula, span));
        }
        // A value that is given because no call would do uses none of them.
        let is_decided = self.terms.kind(result) == Some(&Kind::Because);
        let is_refusal = is_decided && !may_be_option(&result.value);
        let used = if is_refusal {
            &Template::default()
        } else {
            &formula
        };
        for (call, dropped) in self.dropped(used) {
            let label = self.terms.passes.label(&dropped.origin, false);
            let formula = Template(vec![Piece::Call(call)]);
            options.push(Alternative {
                is_used: false,
                ..self.alternative(dropped, &label, formula, span)
            });
            outcomes.push((dropped.value.clone(), false));
            if may_be_option(&dropped.value) {
                self.gap = Some(Gap::Dropped(self.place_of(dropped, span)));
            }
        }
        self.budget = MOST_PIECES;
        let ways = self.whole_ways(result, self.sums != Sums::Parts);
        let rule = Rule {
            line: self.sources.locate(span).line as u32,
            combine,
            formula,
            options,
            operations: match is_decided {
                true => Vec::new(),
                false => self.operations(),
            },
            around: self.around,
        };
        Shape {
            rule,
            numbers: self.numbers,
            outcomes,
            ways,
            label: match combine {
                Combine::Base => Label::default(),
                _ => self.terms.passes.label(&result.origin, false),
            },
            gap: self.gap,
        }
    }

    /// What the operand at a position is called.
    pub(super) fn label(&self, operands: &[&Tagged], at: usize) -> Label {
        let origin = &operands[at].origin;
        let is_sibling =
            |other: Option<&&Tagged>| other.is_some_and(|o| o.origin.pass == origin.pass);
        let has_siblings = [at.wrapping_sub(1), at + 1].map(|at| is_sibling(operands.get(at)));
        self.terms
            .passes
            .label(origin, has_siblings.contains(&true))
    }

    fn place_of(&self, option: &Tagged, otherwise: Span) -> Span {
        let own = self.terms.get(option).map(|term| term.span);
        own.filter(|own| own.end > 0).unwrap_or(otherwise)
    }

    fn alternative(
        &mut self,
        option: &Tagged,
        label: &Label,
        formula: Template,
        span: Span,
    ) -> Alternative {
        let mut name = Template::default();
        let separator = |name: &Template| if name.0.is_empty() { "" } else { ", " };
        for (variable, value) in &label.variables {
            name.push_text(&format!("{}{variable} = ", separator(&name)));
            name.0.push(Piece::Number(self.numbers.len() as u32));
            self.numbers.push(value.clone());
        }
        if let Some(title) = label.title(self.sources) {
            name.push_text(separator(&name));
            name.push_text(&title);
        }
        Alternative {
            line: self.sources.locate(self.place_of(option, span)).line as u32,
            formula,
            name,
            is_named: label.is_named(),
            is_used: true,
        }
    }

    /// The calls of states that a formula does not mention.
    fn dropped(&self, formula: &Template) -> Vec<(u32, &'a Tagged)> {
        let state = |call: u32| self.terms.calls[call as usize];
        let mut seen: FxHashSet<_> = formula.calls().map(state).collect();
        let results = (0..).zip(&self.terms.results);
        results
            .filter(|(call, _)| seen.insert(state(*call)))
            .collect()
    }

    /// The outermost fold that chooses between calls or, failing that, between a call and a number.
    fn find_choice(&self, mut value: &'a Tagged) -> Option<&'a Tagged> {
        let (mut lesser, mut modulus, mut sums_choose) = (None, None, self.sums != Sums::Parts);
        while let Some(term) = self.terms.get(value) {
            let operands = self.operands(value, modulus);
            let mut tagged = operands.iter().filter(|operand| operand.term.is_some());
            let (Some(first), several) = (tagged.next(), tagged.next().is_some()) else {
                break;
            };
            match term.kind {
                Kind::Fold(Combine::Sum) if !sums_choose || !self.has_ways(&operands) => {}
                Kind::Because | Kind::Tuple | Kind::List => break,
                Kind::Fold(combine) if !several && self.is_contrary(combine) => {}
                Kind::Fold(_) if several => return Some(value),
                // `condition and call` only guards an option of the choice around it.
                Kind::Fold(Combine::All) if lesser.is_some() => sums_choose = false,
                Kind::Fold(_) => (lesser, sums_choose) = (Some(value), false),
                _ => {}
            }
            if several {
                break;
            }
            (value, modulus) = (first, modulus_of(term));
        }
        lesser
    }

    pub(super) fn operands(&self, value: &'a Tagged, modulus: Modulus) -> Vec<&'a Tagged> {
        match self.terms.get(value) {
            Some(term) if matches!(term.kind, Kind::Fold(_)) => {
                self.terms.flattened(term, &value.value, modulus)
            }
            term => term.iter().flat_map(|term| &term.operands).collect(),
        }
    }

    /// Whether a fold is a max in a recurrence that seeks a min, or the reverse.
    fn is_contrary(&self, combine: Combine) -> bool {
        matches!(combine, Combine::Max | Combine::Min) && self.sense.is_some_and(|s| s != combine)
    }

    pub(super) fn has_ways(&self, operands: &[&Tagged]) -> bool {
        self.sums == Sums::Ways
            || operands
                .iter()
                .filter(|operand| operand.term.is_some())
                .count()
                > 1
    }

    pub(super) fn is_choice(&self, term: &Term) -> bool {
        self.choice.is_some_and(|choice| std::ptr::eq(choice, term))
    }

    fn write(
        &mut self,
        out: &mut Template,
        value: &'a Tagged,
        least: Binding,
        modulus: Modulus<'a>,
    ) {
        self.budget = self.budget.saturating_sub(1);
        let Some(term) = self.terms.get(value).filter(|_| self.budget > 0) else {
            let is_negative = value.value.as_int().is_some_and(i64::is_negative);
            let brackets = if is_negative && least >= Binding::Product {
                ["(", ")"]
            } else {
                ["", ""]
            };
            out.push_text(brackets[0]);
            out.0.push(Piece::Number(self.numbers.len() as u32));
            out.push_text(brackets[1]);
            return self.numbers.push(value.value.clone());
        };
        let operands = self.operands(value, modulus);
        if let Kind::Keyed(_) = term.kind {
            return self.write(out, operands[0], least, None);
        }
        let key = operands.iter().find_map(|o| self.terms.key_name(o));
        let mut form = Form::of(&term.kind, operands.len());
        if operands.len() == 1 && form.open.is_empty() {
            (form.binding, form.operands) = (Binding::Atom, [least; 2]);
        }
        let bracketed = form.binding < least;
        if bracketed {
            out.push_text("(");
        }
        let is_choice = self.is_choice(term) && self.options.is_empty();
        if is_choice {
            self.around[0] = out.clone();
        }
        if let Kind::Call(index) = term.kind {
            out.0.push(Piece::Call(index));
        }
        out.push_text(&form.open);
        for (at, operand) in operands.into_iter().enumerate() {
            out.push_text(if at == 0 { "" } else { &form.separator });
            let least = form.operands[at.min(1)];
            if is_choice {
                let mut option = Template::default();
                deep(|| self.write(&mut option, operand, least, None));
                out.append(&option);
                self.options.push((operand, option));
            } else {
                deep(|| self.write(out, operand, least, modulus_of(term)));
            }
        }
        if let Some(key) = key.filter(|_| matches!(term.kind, Kind::Fold(_))) {
            out.push_text(&format!(", key={key}"));
        }
        out.push_text(form.close);
        if is_choice {
            self.around[1] = out.clone();
        }
        if bracketed {
            out.push_text(")");
        }
    }

    /// For each call, its option with the call left out: `4 + ‹call›` gives `+ 4`.
    fn operations(&self) -> Vec<Template> {
        let mut operations = vec![Template::default(); self.terms.calls.len()];
        for (_, option) in self
            .options
            .iter()
            .filter(|(_, option)| option.0.len() <= 16)
        {
            for (at, piece) in option.0.iter().enumerate() {
                if let Piece::Call(index) = piece {
                    operations[*index as usize] = operation(&option.0[..at], &option.0[at + 1..]);
                }
            }
        }
        operations
    }

    /// Whether a max or a min only limits a value, and is no choice of the solution's.
    pub(super) fn is_clamp(&self, term: &'a Term, operands: &[&Tagged]) -> bool {
        let Kind::Fold(combine @ (Combine::Max | Combine::Min)) = term.kind else {
            return false;
        };
        let tagged = operands.iter().filter(|operand| operand.term.is_some());
        let is_around_choice = || self.choice.is_some() && self.encloses_choice(term);
        !self.is_choice(term)
            && tagged.count() == 1
            && (self.is_contrary(combine) || is_around_choice())
    }

    fn encloses_choice(&self, mut term: &'a Term) -> bool {
        while !self.is_choice(term) {
            match term
                .operands
                .iter()
                .find_map(|operand| self.terms.get(operand))
            {
                Some(inner) => term = inner,
                None => return false,
            }
        }
        true
    }
}

pub fn modulus_of(term: &Term) -> Modulus<'_> {
    (term.kind == Kind::Binary(BinaryOp::Mod)).then(|| &term.operands[1].value)
}

/// Whether a result is more than an answer to a question, or a way of saying "impossible".
fn may_be_option(value: &Value) -> bool {
    !matches!(value, Value::None | Value::Bool(_) | Value::Int(-1))
        && shunned_by(value, true).is_none()
}

/// What `whole` has after its beginning `start`.
fn after(whole: &Template, start: &Template) -> Template {
    let mut rest = Template::default();
    let last = start.0.len().saturating_sub(1);
    if let (Some(Piece::Text(part)), Some(Piece::Text(text))) = (start.0.last(), whole.0.get(last))
    {
        rest.push_text(&text[part.len()..]);
    }
    rest.0.extend_from_slice(&whole.0[start.0.len()..]);
    rest
}

fn operation(before: &[Piece], after: &[Piece]) -> Template {
    let text = |piece: Option<&Piece>| match piece {
        Some(Piece::Text(text)) => text.to_string(),
        _ => String::new(),
    };
    let is_sum = |pieces: &[Piece]| {
        pieces
            .iter()
            .all(|piece| !matches!(piece, Piece::Text(text) if !matches!(&**text, " + " | " - ")))
    };
    let mut out = Template::default();
    let (left, right) = (text(before.last()), text(after.first()));
    let commutes =
        left == " + " && is_sum(after) || left == " * " && before.len() == 2 && after.is_empty();
    if commutes && !matches!(before[0], Piece::Text(_)) {
        out.push_text(left.trim_start());
        out.append(&Template(before[..before.len() - 1].to_vec()));
        out.append(&Template(after.to_vec()));
    } else if before.is_empty() && !after.is_empty() {
        out.push_text(right.trim_start());
        out.append(&Template(after[1..].to_vec()));
    } else if !before.is_empty() {
        out.append(&Template(before.to_vec()));
        out.push_text("□");
        out.append(&Template(after.to_vec()));
    }
    out
}
