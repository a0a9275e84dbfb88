//! Recognises the many spellings of a max, a min, a sum or an `or`.

use subproblem_syntax::{BinaryOp, BoolOp, CompareOp};

use super::sym::{Head, Sym};

/// The keyword that marks a max or a min whose variable holds this value until there is an option.
/// The value may be followed by the remarks below.
const PLACEHOLDER: &str = "placeholder";
/// The options are compared by their lengths.
const BY_LENGTH: &str = "len";
/// The program takes any negative value for the placeholder.
const BY_SIGN: &str = "sign";

/// A way of gathering options into one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Max,
    Min,
    Sum,
    Any,
    All,
}

impl Fold {
    fn builtin(self) -> &'static str {
        match self {
            Self::Max => "max",
            Self::Min => "min",
            Self::Sum => "sum",
            Self::Any => "any",
            Self::All => "all",
        }
    }

    /// The fold at the top of an expression, and its operands.
    pub fn of(sym: &Sym) -> Option<(Self, Vec<&Sym>)> {
        let fold = match (&sym.head, sym.as_call()) {
            (Head::Binary(BinaryOp::Add), _) if sym.args.iter().any(Sym::is_display) => {
                return None;
            }
            (Head::Binary(BinaryOp::Add), _) => Self::Sum,
            (Head::Bool(BoolOp::Or) | Head::Binary(BinaryOp::BitOr), _) => Self::Any,
            (Head::Bool(BoolOp::And) | Head::Binary(BinaryOp::BitAnd), _) => Self::All,
            (_, Some((name, _))) => [Self::Max, Self::Min, Self::Sum, Self::Any, Self::All]
                .into_iter()
                .find(|fold| fold.builtin() == name)?,
            _ => return None,
        };
        let direct = sym.as_call().map_or(&sym.args[..], |(_, args)| args);
        let flatten = |operand| match Self::of(operand) {
            Some((inner, operands))
                if inner == fold
                    && !takes_collection(operand)
                    && placeholder(operand).is_none_or(|own| placeholder(sym) == Some(own)) =>
            {
                operands
            }
            _ => vec![operand],
        };
        if direct
            .iter()
            .any(|arg| arg.head == Head::Keyword("key".into()))
        {
            return None;
        }
        Some((fold, direct.iter().flat_map(flatten).collect()))
    }

    /// The fold of these operands, some of which may be generators.
    fn gather(self, operands: Vec<Sym>) -> Sym {
        let (neutral, head) = match self {
            Self::Max | Self::Min => return Sym::call(self.builtin(), operands),
            Self::Sum => (Sym::int(0), Head::Binary(BinaryOp::Add)),
            Self::Any => (Sym::text("False"), Head::Bool(BoolOp::Or)),
            Self::All => (Sym::text("True"), Head::Bool(BoolOp::And)),
        };
        let close = |operand: Sym| match operand.has_loop() {
            true => Sym::call(self.builtin(), [operand]),
            false => operand,
        };
        let operands = operands.into_iter().filter(|o| *o != neutral).map(close);
        let gathered = operands.reduce(|left, right| Sym::new(head.clone(), [left, right]));
        gathered.unwrap_or(neutral)
    }
}

impl Sym {
    /// Whether this is a generator with a `for`.
    pub fn has_loop(&self) -> bool {
        self.head == Head::Each && self.args.iter().any(|clause| clause.head == Head::For)
    }

    /// Whether this is a list or a tuple that is written out.
    pub fn is_display(&self) -> bool {
        matches!(self.head, Head::List | Head::Tuple)
    }

    fn is_placeholder(&self) -> bool {
        matches!(&self.head, Head::Keyword(name) if &**name == PLACEHOLDER)
    }

    /// This operand, under one more clause on the outside.
    fn under(&self, clause: &Sym) -> Sym {
        let mut args = match self.head {
            _ if self.is_placeholder() => return self.clone(),
            Head::Each => self.args.clone(),
            _ => vec![self.clone()],
        };
        args.insert(1, clause.clone());
        Sym::new(Head::Each, args)
    }
}

/// Whether a fold's argument holds its operands and is not itself one, as in `sum(row)`.
fn takes_collection(fold: &Sym) -> bool {
    match fold.as_call() {
        Some(("max" | "min", [items])) => !matches!(items.head, Head::Each | Head::List),
        Some(("sum" | "any" | "all", [items, ..])) => items.head != Head::Each,
        _ => false,
    }
}

/// The value of a variable that is `then` if `test` holds and `otherwise` if not. `clause` makes
/// the clause that says so for an operand that only one of them has.
pub fn merge(test: &Sym, then: Sym, otherwise: Sym, clause: Head) -> Sym {
    if then == otherwise {
        return then;
    }
    let clause = |condition: Sym| Sym::new(clause.clone(), [condition]);
    let folded = (then.recurs() || otherwise.recurs() || test.recurs()).then(|| {
        improvement(test, &then, &otherwise)
            .or_else(|| extension(&clause(test.clone()), &then, &otherwise))
            .or_else(|| extension(&clause(test.negated()), &otherwise, &then))
    });
    let plain = || Sym::new(Head::If, [test.clone(), then.clone(), otherwise.clone()]);
    folded.flatten().unwrap_or_else(plain)
}

/// `if new > old: old = new` and `if found: old = True`.
pub fn improvement(test: &Sym, new: &Sym, old: &Sym) -> Option<Sym> {
    if *new == Sym::text("True") && test.recurs() {
        return Some(Fold::Any.gather(vec![old.clone(), test.clone()]));
    }
    let mut conditions = test.operands(&Head::Bool(BoolOp::And));
    let (position, (fold, is_by_length)) =
        conditions.iter().enumerate().find_map(|(at, condition)| {
            let mut ways = condition.operands(&Head::Bool(BoolOp::Or)).into_iter();
            Some((at, ways.find_map(|way| preference(way, new, old))?))
        })?;
    let (mut start, mut remarks) = (None, Vec::from_iter(is_by_length.then_some(BY_LENGTH)));
    for way in conditions
        .remove(position)
        .operands(&Head::Bool(BoolOp::Or))
    {
        if *way == Sym::compare(old.clone(), CompareOp::Lt, Sym::int(0)) {
            start = Some(Sym::int(-1));
            remarks.push(BY_SIGN);
        } else if preference(way, new, old) != Some((fold, is_by_length)) && !is_tie(way, new, old)
        {
            start = Some(compared_with(way, old)?.clone());
        }
    }
    if start
        .as_ref()
        .map_or(is_by_length, |start| !may_hold(old, start))
    {
        return None;
    }
    let marker = start.map(|start| {
        let args = [start]
            .into_iter()
            .chain(remarks.into_iter().map(Sym::text));
        Sym::new(Head::Keyword(PLACEHOLDER.into()), args.collect::<Vec<_>>())
    });
    let add = |option: Sym, condition: &Sym| option.under(&Sym::filter(condition.clone()));
    let option = conditions.into_iter().rev().fold(new.clone(), add);
    let operands = [old.clone(), option].into_iter().chain(marker);
    Some(Sym::call(fold.builtin(), operands))
}

/// The other side of `old == other` or `old is other`.
fn compared_with<'s>(test: &'s Sym, old: &Sym) -> Option<&'s Sym> {
    let (Head::Compare(ops), [left, right]) = (&test.head, &test.args[..]) else {
        return None;
    };
    let mut sides = [(left, right), (right, left)].into_iter();
    let (_, other) = sides.find(|(own, _)| *own == old)?;
    matches!(ops[0], CompareOp::Eq | CompareOp::Is).then_some(other)
}

fn is_tie(test: &Sym, new: &Sym, old: &Sym) -> bool {
    let mut conditions = test.operands(&Head::Bool(BoolOp::And)).into_iter();
    conditions.any(|condition| compared_with(condition, old) == Some(new))
}

/// The value that a max or a min has until there is an option, as in `best == -1 or x < best`.
fn placeholder(fold: &Sym) -> Option<&Sym> {
    let marker = fold.args.iter().find(|arg| arg.is_placeholder())?;
    marker.args.first()
}

fn has_remark(fold: &Sym, remark: &str) -> bool {
    (fold.args.iter()).any(|arg| arg.is_placeholder() && arg.args[1..].contains(&Sym::text(remark)))
}

/// Whether a max or a min is one only as long as its options are not negative.
pub fn needs_no_negatives(fold: &Sym) -> bool {
    has_remark(fold, BY_SIGN)
}

/// Whether a variable's value is a placeholder only for want of options, and not as a call's result.
fn may_hold(value: &Sym, start: &Sym) -> bool {
    value == start || matches!(value.head, Head::Local(..)) || placeholder(value) == Some(start)
}

/// A max or a min that has a placeholder, with that as its default and not as an option.
pub fn with_default(sym: &Sym) -> Option<Sym> {
    let (start, (fold, operands)) = (placeholder(sym)?, Fold::of(sym)?);
    let options = (operands.into_iter()).filter(|o| *o != start && !o.is_placeholder());
    let default = Sym::new(Head::Keyword("default".into()), [start.clone()]);
    let key = has_remark(sym, BY_LENGTH)
        .then(|| Sym::new(Head::Keyword("key".into()), [Sym::name("len")]));
    Some(Sym::call(
        fold.builtin(),
        options.cloned().chain(key).chain([default]),
    ))
}

/// The fold for which a test prefers `new` to `old`, and whether it compares their lengths.
fn preference(test: &Sym, new: &Sym, old: &Sym) -> Option<(Fold, bool)> {
    let (Head::Compare(ops), [left, right]) = (&test.head, &test.args[..]) else {
        return None;
    };
    let left_is_greater = match ops[0] {
        CompareOp::Gt | CompareOp::Ge => true,
        CompareOp::Lt | CompareOp::Le => false,
        _ => return None,
    };
    let (left, right, is_by_length) = match (left.as_call(), right.as_call()) {
        (Some(("len", [a])), Some(("len", [b]))) if a == old || b == old => (a, b, true),
        _ => (left, right, false),
    };
    let new_is_left = (left, right) == (new, old);
    let fold = match new_is_left == left_is_greater {
        true => Fold::Max,
        false => Fold::Min,
    };
    (new_is_left || (left, right) == (old, new)).then_some((fold, is_by_length))
}

/// If `longer` folds more operands into `shorter`, the fold in which those are under `clause`.
fn extension(clause: &Sym, longer: &Sym, shorter: &Sym) -> Option<Sym> {
    if longer.head == Head::Binary(BinaryOp::Mod) {
        let inner = extension(clause, &longer.args[0], shorter)?;
        return Some(Sym::binary(BinaryOp::Mod, inner, longer.args[1].clone()));
    }
    if longer.head == Head::List && shorter.head == Head::List {
        let added = longer.args.strip_prefix(&shorter.args[..])?;
        let added = added.iter().map(|item| item.under(clause));
        let items: Vec<Sym> = shorter.args.iter().cloned().chain(added).collect();
        return Some(Sym::new(Head::List, items));
    }
    let (fold, mut added) = Fold::of(longer)?;
    let kept = match Fold::of(shorter) {
        Some((same, operands)) if same == fold => operands,
        _ => vec![shorter],
    };
    for operand in &kept {
        added.remove(added.iter().position(|other| other == operand)?);
    }
    let added = added.into_iter().map(|operand| operand.under(clause));
    Some(fold.gather(kept.into_iter().cloned().chain(added).collect()))
}

/// The value after a loop, of a variable that starts as `initial` and that each pass turns from
/// `carried` into `updated`.
pub fn accumulate(clause: &Sym, initial: &Sym, carried: &Sym, updated: &Sym) -> Option<Sym> {
    let folded = extension(clause, updated, carried)?;
    if placeholder(&folded).is_some_and(|start| !may_hold(initial, start)) {
        return None;
    }
    let mentions = folded.parts().filter(|part| *part == carried).count();
    if carried.head == Head::List {
        return Some(folded);
    }
    let started = folded.rewrite(&mut |part| (part == carried).then(|| initial.clone()));
    (mentions == 1).then(|| tidy(&started))
}

/// Flattens nested folds, and drops operands that change nothing.
pub fn tidy(sym: &Sym) -> Sym {
    sym.rewrite(&mut |part| {
        let (fold, operands) = Fold::of(part).filter(|_| part.recurs())?;
        if takes_collection(part) && part.args[1].head != Head::List {
            return None;
        }
        let spelled_out = matches!(part.head, Head::Binary(BinaryOp::BitOr | BinaryOp::BitAnd));
        let unpack = |operand: &Sym| match operand.head {
            Head::List if part.head == Head::Call => operand.args.iter().map(tidy).collect(),
            _ => vec![tidy(operand)],
        };
        (!spelled_out).then(|| fold.gather(operands.into_iter().flat_map(unpack).collect()))
    })
}
