//! A formula as text. Node 3 is named `n3`, and a constant is written where it is used.

use std::fmt::{Display, Formatter, Result};

use super::{Block, Formula, Loop, Node, NodeId, Op, Step};

impl Display for Formula {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        writeln!(formatter, "cell({}):", self.names(0..self.parameters))?;
        self.print_block(formatter, &self.body, 1)?;
        writeln!(formatter, "    return {}", self.name(self.body.results[0]))
    }
}

impl Formula {
    fn name(&self, node: NodeId) -> String {
        match self.nodes[node] {
            Node::Int(value) => value.to_string(),
            Node::Float(bits) => format!("{:?}", f64::from_bits(bits)),
            _ => format!("n{node}"),
        }
    }

    fn names(&self, nodes: impl IntoIterator<Item = NodeId>) -> String {
        let names: Vec<String> = nodes.into_iter().map(|node| self.name(node)).collect();
        names.join(", ")
    }

    fn definition(&self, node: NodeId) -> String {
        let operands = self.names(self.nodes[node].operands());
        match self.nodes[node] {
            Node::Binary(op, a, b) => match symbol(op) {
                Some(symbol) => format!("{} {symbol} {}", self.name(a), self.name(b)),
                None => format!("{op:?}({operands})"),
            },
            Node::Unary(op, _) => format!("{op:?}({operands})"),
            Node::Apply(function, _) => format!("{function:?}({operands})"),
            Node::Load(array, _) => format!("array{}[{operands}]", array.0),
            Node::Call(_) => format!("cell({operands})"),
            Node::Int(_) | Node::Float(_) | Node::Bound => self.name(node),
        }
    }

    fn print_block(&self, formatter: &mut Formatter<'_>, block: &Block, depth: usize) -> Result {
        let margin = "    ".repeat(depth);
        for step in &block.steps {
            match step {
                Step::Let(node) => {
                    writeln!(formatter, "{margin}n{node} = {}", self.definition(*node))?;
                }
                Step::Require(node, true) => writeln!(formatter, "{margin}require n{node}")?,
                Step::Require(node, false) => writeln!(formatter, "{margin}require not n{node}")?,
                Step::Fault => writeln!(formatter, "{margin}fault")?,
                Step::Branch(branch) => {
                    let headings = ["else".to_owned(), format!("if n{}", branch.condition)];
                    for (heading, arm) in headings.iter().zip(&branch.arms).rev() {
                        writeln!(formatter, "{margin}{heading}:")?;
                        self.print_block(formatter, arm, depth + 1)?;
                        self.print_moves(formatter, &branch.merges, &arm.results, depth + 1)?;
                    }
                }
                Step::Loop(repeat) => self.print_loop(formatter, repeat, depth)?,
            }
        }
        Ok(())
    }

    fn print_loop(&self, formatter: &mut Formatter<'_>, repeat: &Loop, depth: usize) -> Result {
        let carries = repeat.carries.iter();
        let (initial, (current, last)): (Vec<_>, (Vec<_>, Vec<_>)) = carries
            .map(|carry| (carry.initial, (carry.current, carry.last)))
            .unzip();
        self.print_moves(formatter, &current, &initial, depth)?;
        let (margin, count) = ("    ".repeat(depth), self.name(repeat.count));
        let until = repeat
            .stop
            .map(|stop| format!(", until n{}", current[stop]));
        let (counter, until) = (repeat.counter, until.unwrap_or_default());
        writeln!(formatter, "{margin}for n{counter} below {count}{until}:")?;
        self.print_block(formatter, &repeat.body, depth + 1)?;
        self.print_moves(formatter, &current, &repeat.body.results, depth + 1)?;
        self.print_moves(formatter, &last, &current, depth)
    }

    fn print_moves(
        &self,
        formatter: &mut Formatter<'_>,
        targets: &[NodeId],
        sources: &[NodeId],
        depth: usize,
    ) -> Result {
        if targets.is_empty() {
            return Ok(());
        }
        let [targets, sources] = [targets, sources].map(|nodes| self.names(nodes.iter().copied()));
        writeln!(formatter, "{}{targets} = {sources}", "    ".repeat(depth))
    }
}

fn symbol(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "+",
        Op::Subtract => "-",
        Op::Multiply => "*",
        Op::Divide => "/",
        Op::FloorDivide => "//",
        Op::Remainder => "%",
        Op::ShiftLeft => "<<",
        Op::ShiftRight => ">>",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        Op::Less => "<",
        Op::LessOrEqual => "<=",
        Op::Equal => "==",
        Op::SetBit | Op::ClearBit | Op::Min | Op::Max => return None,
    })
}
