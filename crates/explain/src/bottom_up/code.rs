//! Lines of Python, indented and wrapped.

use subproblem_syntax::BinaryOp;

use crate::equation::{Binding, Head, Sym};

const WIDTH: usize = 96;
const STEP: &str = "    ";

/// Python text under construction.
pub struct Code {
    text: String,
    indent: String,
}

impl Code {
    pub fn new(indent: &str) -> Self {
        Self {
            text: String::new(),
            indent: indent.to_owned(),
        }
    }

    pub fn finish(self) -> String {
        self.text.trim_end().to_owned()
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", self.indent, line.as_ref());
    }

    /// An empty line, unless there is one already or a block has just begun.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") && !self.text.ends_with(":\n") {
            self.text.push('\n');
        }
    }

    /// A line that ends in a colon, which starts a block.
    pub fn open(&mut self, header: impl AsRef<str>) {
        self.line(format!("{}:", header.as_ref()));
        self.indent += STEP;
    }

    pub fn close(&mut self) {
        if self.text.ends_with(":\n") {
            self.line("pass");
        }
        self.indent.truncate(self.indent.len() - STEP.len());
    }

    /// A line that ends in an expression, which is wrapped if it is long.
    pub fn ending_in(&mut self, start: &str, value: &Sym) {
        if value.head == Head::Each {
            return self.line(format!("{start}({value})"));
        }
        let room = WIDTH.saturating_sub(self.indent.len());
        for line in layout(start, value, room) {
            self.line(line);
        }
    }
}

fn layout(start: &str, value: &Sym, room: usize) -> Vec<String> {
    let whole = format!("{start}{value}");
    if whole.chars().count() <= room {
        return vec![whole];
    }
    let inner = room.saturating_sub(STEP.len());
    let bracket = |open: String, lines: Vec<String>, close: &str| {
        let lines = lines.into_iter().map(|line| format!("{STEP}{line}"));
        [open]
            .into_iter()
            .chain(lines)
            .chain([close.to_owned()])
            .collect()
    };
    match (&value.head, &value.args[..]) {
        (Head::Call, [callee, each]) if each.head == Head::Each => {
            let lines = each.args.iter().map(Sym::to_string).collect();
            bracket(format!("{start}{callee}("), lines, ")")
        }
        (Head::Call, [callee, args @ ..]) if args.iter().all(|arg| arg.head != Head::Each) => {
            let argument = |arg| {
                let mut lines = layout("", arg, inner);
                lines.last_mut().into_iter().for_each(|last| last.push(','));
                lines
            };
            bracket(
                format!("{start}{callee}("),
                args.iter().flat_map(argument).collect(),
                ")",
            )
        }
        (Head::Binary(op), [left, right]) => {
            let [_, left_least, right_least] = Binding::of(*op);
            let (before, after) = (left.within(left_least), right.within(right_least));
            if right.head == Head::Call && before.len() < after.len() / 2 {
                layout(&format!("{start}{before} {} ", op.symbol()), right, room)
            } else if *op == BinaryOp::Add {
                bracket(format!("{start}("), terms(value), ")")
            } else if left.head == Head::Call {
                let mut lines = layout(start, left, room.saturating_sub(after.len() + 4));
                lines
                    .last_mut()
                    .into_iter()
                    .for_each(|last| *last += &format!(" {} {after}", op.symbol()));
                lines
            } else {
                bracket(
                    format!("{start}("),
                    terms(left),
                    &format!(") {} {after}", op.symbol()),
                )
            }
        }
        (Head::Bool(op), [first, rest @ ..]) => {
            let rest = rest
                .iter()
                .map(|arg| format!("{} {}", op.symbol(), arg.within(Binding::Not)));
            let lines = [first.within(Binding::Not)]
                .into_iter()
                .chain(rest)
                .collect();
            bracket(format!("{start}("), lines, ")")
        }
        _ => vec![whole],
    }
}

/// A sum, one term a line.
fn terms(sum: &Sym) -> Vec<String> {
    if sum.head != Head::Binary(BinaryOp::Add) {
        return vec![sum.within(Binding::Sum)];
    }
    let mut lines = terms(&sum.args[0]);
    lines.push(format!("+ {}", sum.args[1].within(Binding::Product)));
    lines
}
