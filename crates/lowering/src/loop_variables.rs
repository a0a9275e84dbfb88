//! Copies each loop variable into locals of its own, for code that is to report its choices.

use subproblem_interpreter::Value;
use subproblem_recurrence::provenance::LoopVariable;
use subproblem_recurrence::{FunctionId, Number, Sequences};
use subproblem_syntax::{Expr, ExprKind, Name, Node, Target, TargetKind};

use crate::Interface;
use crate::facts::Meeting;
use crate::lowerer::{Lower, Lowerer};
use crate::scalar::Scalar;
use crate::shape::Shape;
use crate::term::{Kind, Term, value_of};

/// A loop variable of the program's.
pub struct Noted {
    name: Name,
    shape: Shape,
    pub place: LoopVariable,
}

impl Lowerer<'_> {
    /// Notes the variables of a `for` loop's target, or of a `while` loop's test, as a round starts.
    pub fn note_loop_variables(&mut self, heading: Node) -> Lower<()> {
        if self.store.loop_variables.is_none() || self.frame.is_prelude() {
            return Ok(());
        }
        let mut variables = Vec::new();
        heading.walk(&mut |node| {
            if let Node::Expr(Expr {
                kind: ExprKind::Name(variable),
                ..
            })
            | Node::Target(Target {
                kind: TargetKind::Name(variable),
                ..
            }) = node
                && !variables.contains(variable)
            {
                variables.push(variable.clone());
            }
            !matches!(node, Node::Function(_))
        });
        for variable in variables {
            let (term, mut words) = (self.peek_variable(&variable)?, Vec::new());
            let Some(shape) = term.and_then(|term| flatten(&term, &mut words)) else {
                continue;
            };
            words.resize(words.len().max(1), 0.into());
            let copy = |word: Scalar| {
                let local = self.local("", word.of);
                self.set(local, word);
                local
            };
            let place = LoopVariable {
                words: words.into_iter().map(copy).collect(),
                function: FunctionId(self.function),
            };
            let name = variable.name;
            (self.store.loop_variables.get_or_insert_default()).push(Noted { name, shape, place });
        }
        Ok(())
    }
}

/// The shape of a term whose words are at hand, which are appended.
fn flatten(term: &Term, words: &mut Vec<Scalar>) -> Option<Shape> {
    let (shape, word) = match term {
        Term::Known(value) => return Some(Shape::Known(value.clone())),
        Term::Number(number) => (Shape::Number(number.of), number),
        Term::Char(code) => (Shape::Char, code),
        Term::Entry(column, position) => (Shape::Entry(*column), position),
        Term::Sequence(tuple) if tuple.kind == Kind::Tuple => {
            let fields = term.fields()?.iter().map(|field| flatten(field, words));
            return Some(Shape::Fields(Kind::Tuple, fields.collect::<Option<_>>()?));
        }
        _ => return None,
    };
    words.push(word.clone());
    Some(shape)
}

/// Reads the words of one value.
#[derive(Clone)]
pub struct Decoder {
    shape: Shape,
    /// How many words it takes.
    pub words: usize,
}

impl Decoder {
    fn new(shape: Shape) -> Self {
        let words = shape.words().len();
        Self { shape, words }
    }

    /// Whether its words mean the same to any code that is lowered for the same calls.
    pub fn is_portable(&self) -> bool {
        matches!(self.shape, Shape::Number(_) | Shape::Char | Shape::Known(_))
    }
}

impl Interface {
    /// The loop variables that [`lower_with_loop_variables`](crate::lower_with_loop_variables) found.
    pub fn loop_variables(&self) -> impl Iterator<Item = (&Name, Decoder, &LoopVariable)> {
        let noted = self.store.loop_variables.iter().flatten();
        noted.map(|noted| (&noted.name, Decoder::new(noted.shape.clone()), &noted.place))
    }

    /// What reads each parameter of a function, and its result.
    pub fn decoders(&self, function: usize) -> (Vec<Decoder>, Decoder) {
        let parameters = self.facts.parameters(function).into_iter();
        let result = self.facts.shape(Meeting::Result { function });
        (parameters.map(Decoder::new).collect(), Decoder::new(result))
    }

    /// The value that some words start with. NumPy's numbers come as Python's.
    #[inline]
    pub fn value(&self, decoder: &Decoder, words: &[Number], all: &Sequences) -> Option<Value> {
        match decoder.shape {
            Shape::Number(_) => words.first().copied().map(value_of),
            _ => self.store.data.decode(words, &decoder.shape, all),
        }
    }

    /// Appends the words of an argument, unless the code was not made for it.
    pub fn encode(
        &mut self,
        (decoder, value): (&Decoder, &Value),
        sequences: &mut Sequences,
        words: &mut Vec<Number>,
    ) -> Option<()> {
        let value = match (value, &decoder.shape) {
            (&Value::Bool(flag), &Shape::Number(of))
                if !Number::Bool(flag).type_of().within(of) =>
            {
                &Value::Int(flag.into())
            }
            _ => value,
        };
        (self.store.data).encode(value, &decoder.shape, sequences, words)
    }
}
