//! Where solutions start: the drivers' calls, less those whose answer says that there is no way.

use std::rc::Rc;

use subproblem_interpreter::{Result, Value, deep};

use super::{Opened, Search};
use crate::model::{Combine, Pattern, StateId};
use crate::trace::naming::Label;
use crate::trace::recorder::Detail;
use crate::trace::ways::{Choice, Standing, Way, Ways};

impl Search<'_> {
    /// The drivers' ways without those that lead to a state that says "there is no way".
    pub(super) fn drivers(&mut self) -> Result<Option<Opened>> {
        let (ways, calls) = {
            let mut recorder = self.tracer.recorder.borrow_mut();
            let calls: Rc<[StateId]> = recorder.roots.as_slice().into();
            let Some(&first) = calls.first() else {
                return Ok(None);
            };
            let recurrence = recorder.node(first).recurrence;
            self.sense = recorder.manner(self.vm, recurrence).sense;
            let is_chance = |root: &StateId| match *recorder.node(*root).value.plain() {
                Value::Float(chance) => (0.0..=1.0 + 1e-9).contains(&chance),
                ref other => matches!(other.as_int(), Some(0 | 1)),
            };
            let is_float =
                |root: &StateId| matches!(recorder.node(*root).value.plain(), Value::Float(_));
            self.is_weighted = calls.iter().all(is_chance) && calls.iter().any(is_float);
            (recorder.root_ways.clone(), calls)
        };
        let ways = self.attainable(&ways, &calls)?;
        let detail = ways.map(|ways| Rc::new(Detail::of_drivers(ways)));
        Ok(detail.map(|detail| Opened { detail, calls }))
    }

    /// A copy of some ways without the roots that have no solution, unless no root is left.
    fn attainable(&mut self, ways: &Ways, roots: &[StateId]) -> Result<Option<Ways>> {
        let mut is_reached = false;
        let copy = match ways {
            Ways::Call(call) => {
                is_reached = self.has_way(roots[*call as usize])?;
                Ways::Call(*call)
            }
            Ways::Item(at, inner) => {
                let inner = self.attainable(inner, roots)?;
                return Ok(inner.map(|inner| Ways::Item(*at, Box::new(inner))));
            }
            Ways::All(operation, value, parts) => {
                let mut kept = Vec::new();
                for part in parts {
                    let copy = deep(|| self.attainable(part, roots))?;
                    is_reached |= copy.is_some();
                    kept.push(copy.unwrap_or_else(|| match part {
                        Ways::End(value) => Ways::End(value.clone()),
                        _ => Ways::Again,
                    }));
                }
                Ways::All(*operation, value.clone(), kept)
            }
            Ways::One(choice) => {
                let mut kept = Vec::new();
                for way in &choice.ways {
                    self.found.has_plain_winner |= matches!(
                        (choice.combine, way.standing, &way.ways),
                        (Combine::Max | Combine::Min, Standing::Won, Ways::End(_))
                    );
                    if let Some(ways) = deep(|| self.attainable(&way.ways, roots))? {
                        is_reached |= way.standing != Standing::Lost;
                        let (label, value) = (Label::default(), way.value.clone());
                        kept.push(Way {
                            label,
                            value,
                            ways,
                            ..*way
                        });
                    }
                }
                Ways::One(Choice {
                    ways: kept,
                    ..*choice
                })
            }
            _ => return Ok(None),
        };
        Ok(is_reached.then_some(copy))
    }

    fn has_way(&mut self, root: StateId) -> Result<bool> {
        let (value, pattern) = {
            let mut recorder = self.tracer.recorder.borrow_mut();
            let recurrence = recorder.node(root).recurrence;
            (
                recorder.node(root).value.plain().clone(),
                recorder.manner(self.vm, recurrence).pattern,
            )
        };
        match value {
            Value::None | Value::Bool(false) => Ok(false),
            Value::Float(number) if number.is_infinite() => Ok(false),
            _ if pattern == Some(Pattern::Count) => self.is_alive(root),
            Value::Int(..0) => {
                let opened = self.open(root)?;
                Ok(!opened.is_some_and(|root| matches!(root.detail.ways, Ways::Refusal)))
            }
            _ => Ok(true),
        }
    }
}
