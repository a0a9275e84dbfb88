//! What to ask of a program.

use std::sync::Arc;

#[cfg(not(target_family = "wasm"))]
use crate::embedding::Setup;
use crate::value::argument::Argument;
use crate::{JsonArgument, Value};

/// What to do once a program's top level has run.
///
/// ```
/// use subproblem::Call;
///
/// let written_out = Call::expression("fewest([1, 5, 10], amount=27)");
/// let with_values = Call::function("fewest").argument([1, 5, 10]).keyword("amount", 27);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Call {
    pub(crate) expression: Option<String>,
    /// If there are any, even none, the expression's value is called with them.
    pub(crate) arguments: Option<Arguments>,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) setup: Option<Setup>,
}

/// The values are shared so that handing a call to a worker copies no large input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub positional: Vec<Arc<Value>>,
    pub keywords: Vec<(String, Arc<Argument>)>,
}

impl Call {
    /// Nothing: the program runs as `__main__`, for the sake of what it prints.
    pub fn script() -> Self {
        Self {
            expression: None,
            arguments: None,
            #[cfg(not(target_family = "wasm"))]
            setup: None,
        }
    }

    /// Evaluates a Python expression among the program's globals.
    pub fn expression(text: impl Into<String>) -> Self {
        Self {
            expression: Some(text.into()),
            ..Self::script()
        }
    }

    /// Calls what a Python expression names, such as `solve` or `Solution().rob`.
    pub fn function(callable: impl Into<String>) -> Self {
        Self {
            arguments: Some(Arguments::default()),
            ..Self::expression(callable)
        }
    }

    /// Adds a positional argument for the function.
    pub fn argument(mut self, value: impl Into<Value>) -> Self {
        let arguments = self.arguments.get_or_insert_default();
        arguments.positional.push(Arc::new(value.into()));
        self
    }

    /// Adds a keyword argument for the function, in place of any earlier one of that name.
    pub fn keyword(self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.keyword_from_json(name, JsonArgument(Argument::Any(value.into())))
    }

    /// As [`Call::keyword`], in the form that suits a large input.
    pub fn keyword_from_json(mut self, name: impl Into<String>, value: JsonArgument) -> Self {
        let name = name.into();
        let keywords = &mut self.arguments.get_or_insert_default().keywords;
        keywords.retain(|(earlier, _)| *earlier != name);
        keywords.push((name, Arc::new(value.0)));
        self
    }
}
