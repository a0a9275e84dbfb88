//! The ways to read one number from a Series or a DataFrame.

use subproblem_interpreter::{Pandas, Value};
use subproblem_recurrence::Type;

use crate::lowerer::{Lower, Lowerer};
use crate::refusal::Cause;
use crate::term::{Kind, Term};

impl Lowerer<'_> {
    /// `object[index]`
    pub fn pandas_subscript(&mut self, object: &Value, index: Term) -> Lower<Term> {
        let refused = |this: &mut Self| this.refuse(Cause::Operands("a subscript of pandas's"));
        let (role, inner) = object.as_pandas().ok_or_else(|| refused(self))?;
        match (role, &index) {
            (Pandas::Frame { .. }, Term::Known(Value::Str(name))) => {
                let column = object.pandas_column(name.as_str());
                column.map(Term::Known).ok_or_else(|| refused(self))
            }
            (Pandas::Cells, _) if self.kind(&index) == Some(Kind::Tuple) => {
                let [label, name] = &self.unpack(index, 2)?[..] else {
                    return Err(self.fault());
                };
                let column = self.pandas_subscript(inner, name.clone())?.constant();
                self.pandas_subscript(&column.unwrap_or_default(), label.clone())
            }
            (Pandas::Positions, Term::Number(_)) => {
                self.array_subscript(Term::of_value(inner), index)
            }
            (Pandas::Labels | Pandas::Series { is_numbered: true }, Term::Number(label)) => {
                let label = self.steady(label.clone());
                self.fault_if(label.clone().narrow(Type::INT).below(0))?;
                self.array_subscript(Term::of_value(inner), label.into())
            }
            _ => Err(refused(self)),
        }
    }
}
