//! The value and the best choice of every state that the roots reach.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_interpreter::{Error, Function, Interpreter, Result, Value};
use subproblem_syntax::Name;

use super::decision::{Knowledge, Refuted, Source, is_impossible};
use super::{Search, Tracer};
use crate::Cells;
use crate::guide::{Account, Guide, Signature};
use crate::model::StateId;

/// The rows between two looks at the limits.
const POLL: usize = 1 << 16;

/// The states of one recurrence, each after those that it calls.
#[derive(Default)]
pub struct Table {
    /// The recurrence's name.
    pub function: String,
    /// A column for each argument, but for `self`, a memo and data that every state shares.
    pub arguments: Vec<(String, Cells)>,
    /// The results.
    pub values: Cells,
    /// A column for each name in [`Choice::chosen`](crate::Choice::chosen).
    pub choices: Vec<(Name, Cells)>,
}

impl Table {
    #[inline]
    fn choose(&mut self, row: usize, name: &Name, value: &Value) {
        let known = self.choices.iter().position(|(own, _)| own == name);
        let at = known.unwrap_or_else(|| {
            self.choices.push((name.clone(), Cells::default()));
            self.choices.len() - 1
        });
        let column = &mut self.choices[at].1;
        column.pad(row);
        // A loop variable may be called `option` too.
        if column.rows() == row {
            column.push(value);
        }
    }
}

/// What compiled code has reported of one recurrence.
struct Accounts {
    /// One of them, whose columns are below.
    account: Account,
    slots: Vec<Cells>,
    values: Cells,
    variables: Vec<Cells>,
    /// For each row, a position in `signatures`.
    rows: Vec<u32>,
    signatures: Vec<Option<Signature>>,
    positions: FxHashMap<Option<Signature>, u32>,
}

impl Accounts {
    fn new(account: &Account) -> Self {
        Self {
            slots: vec![Cells::default(); account.slots.len()],
            values: Cells::default(),
            variables: vec![Cells::default(); account.variables.len()],
            rows: Vec::new(),
            signatures: Vec::new(),
            positions: FxHashMap::default(),
            account: account.clone(),
        }
    }

    fn push(&mut self, account: &Account) {
        (self.slots.iter_mut().zip(&account.slots)).for_each(|(cells, slot)| cells.push(slot));
        self.values.push(&account.value);
        for (cells, (_, value)) in self.variables.iter_mut().zip(&account.variables) {
            cells.push(value);
        }
        let position = self.positions.entry(account.signature).or_insert_with(|| {
            self.signatures.push(account.signature);
            self.signatures.len() as u32 - 1
        });
        self.rows.push(*position);
    }

    fn account(&self, row: usize) -> Account {
        let mut account = self.account.clone();
        account.slots = self.slots.iter().map(|cells| cells.value(row)).collect();
        for ((_, value), cells) in account.variables.iter_mut().zip(&self.variables) {
            *value = cells.value(row);
        }
        account.signature = self.signatures[self.rows[row] as usize];
        account.value = self.values.value(row);
        account
    }
}

impl Tracer {
    /// A table for each recurrence, unless some state can no longer be traced.
    pub fn tables(
        self: &Rc<Self>,
        vm: &mut Interpreter,
        guide: Option<&mut (dyn Guide + 'static)>,
    ) -> Result<Option<Vec<Table>>> {
        if self.recorder.borrow().roots_missed > 0 {
            let what = "the table of a driver that makes over 1,000,000 calls";
            return Err(Error::unsupported(what));
        }
        let mut search = Search::new(self, vm, 0);
        let accounts = guide.map(|guide| search.accounts(guide)).transpose()?;
        let tables = match accounts.flatten() {
            Some(all) => (all.into_iter().map(|one| search.named(one))).collect::<Result<_>>()?,
            None => search.traced_tables()?,
        };
        Ok(tables.map(|mut tables: Vec<Table>| {
            for table in &mut tables {
                let rows = table.values.rows();
                table.arguments.retain(|(_, cells)| !cells.is_shared_data());
                (table.choices.iter_mut()).for_each(|(_, cells)| cells.pad(rows));
            }
            tables
        }))
    }
}

impl Search<'_> {
    /// Compiled code's accounts, if it has them all and finds the roots as the run did.
    fn accounts(&mut self, guide: &mut dyn Guide) -> Result<Option<Vec<Accounts>>> {
        let recorder = self.tracer.recorder.borrow();
        let nodes = || recorder.roots.iter().map(|&root| recorder.node(root));
        let roots = nodes().map(|node| {
            (
                node.function.clone(),
                node.function.offered(&node.slots).into(),
            )
        });
        let roots: Vec<_> = roots.collect();
        let mut all: Vec<Accounts> = Vec::new();
        let values = guide.tabulate(&roots, &mut |account| {
            let is_own = |known: &Accounts| Rc::ptr_eq(&known.account.function, &account.function);
            let at = all.iter().position(is_own).unwrap_or_else(|| {
                all.push(Accounts::new(account));
                all.len() - 1
            });
            all[at].push(account);
        })?;
        let is_first = |known: &Accounts| Rc::ptr_eq(&known.account.function, &roots[0].0);
        all.sort_by_key(|known| !is_first(known));
        let agrees = values.is_some_and(|values| {
            (recorder.roots.iter().zip(&values))
                .all(|(&root, value)| recorder.has_value(self.vm, root, value))
        });
        Ok(agrees.then_some(all))
    }

    /// The state of an account. Compiled code has no hand-made memo, so that is a root's.
    fn state_in(&mut self, account: &Account) -> Result<StateId> {
        let (recorder, mut slots) = (self.tracer.recorder.borrow(), account.slots.clone());
        let mut roots = recorder
            .roots
            .iter()
            .take(1)
            .map(|&root| recorder.node(root));
        if let Some(root) = roots.find(|root| Rc::ptr_eq(&root.function, &account.function))
            && let Some(memo) = recorder.recurrences[root.recurrence as usize].memo
        {
            slots[memo] = root.slots[memo].clone();
        }
        drop(recorder);
        self.state_of(&account.function, slots, &account.value)
    }

    fn named(&mut self, accounts: Accounts) -> Result<Option<Table>> {
        let first = self.state_in(&accounts.account(0))?;
        let mut known = vec![Knowledge::default(); accounts.signatures.len()];
        let choices = loop {
            match self.choices(&accounts, &mut known)? {
                Ok(Some(table)) => break table.choices,
                Ok(None) => return Ok(None),
                Err(Refuted) => {}
            }
        };
        let recorder = self.tracer.recorder.borrow();
        let heading = &recorder.headings[recorder.node(first).recurrence as usize];
        let slots = accounts.slots.into_iter().enumerate();
        let shown =
            slots.filter_map(|(at, cells)| (!heading.hidden.contains(&at)).then_some(cells));
        Ok(Some(Table {
            function: heading.name.clone(),
            arguments: heading.parameters.iter().cloned().zip(shown).collect(),
            values: accounts.values,
            choices,
        }))
    }

    /// A table with only the choices.
    fn choices(
        &mut self,
        accounts: &Accounts,
        known: &mut [Knowledge],
    ) -> Result<std::result::Result<Option<Table>, Refuted>> {
        let mut table = Table::default();
        for (row, &signature) in accounts.rows.iter().enumerate() {
            if row % POLL == 0 {
                self.vm.poll()?;
            }
            if is_impossible(&accounts.values.value(row)) {
                continue;
            }
            let knowledge = &mut known[signature as usize];
            if let Some(lesson) = knowledge.next() {
                for (name, source) in &lesson.parts {
                    match source {
                        Source::Variable(at) => {
                            table.choose(row, name, &accounts.variables[*at].value(row))
                        }
                        Source::Title(title) => table.choose(row, name, title),
                    }
                }
                continue;
            }
            let account = accounts.account(row);
            let state = self.state_in(&account)?;
            let Some(decision) = self.decide(state)? else {
                return Ok(Ok(None));
            };
            if let Err(refuted) = self.learn(knowledge, &account, &decision) {
                return Ok(Err(refuted));
            }
            (decision.chosen.iter()).for_each(|(name, value)| table.choose(row, name, value));
        }
        Ok(Ok(Some(table)))
    }

    /// The tables, by tracing every state. A program's own tables are given whole.
    fn traced_tables(&mut self) -> Result<Option<Vec<Table>>> {
        let recorder = || self.tracer.recorder.borrow();
        let roots = match recorder().tables.is_empty() {
            true => recorder().roots.clone(),
            false => (0..recorder().nodes.len() as StateId).collect(),
        };
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None)).collect();
        let (mut tables, mut seen) = (Vec::<Table>::new(), FxHashSet::default());
        let mut positions: FxHashMap<(u32, *const Function), usize> = FxHashMap::default();
        while let Some((state, chosen)) = pending.pop() {
            if chosen.is_none() && !seen.insert(state) {
                continue;
            }
            let chosen = match chosen {
                Some(chosen) => Ok(chosen),
                None => Err(self.decide(state)?),
            };
            let recorder = self.tracer.recorder.borrow();
            let node = recorder.node(state);
            let heading = &recorder.headings[node.recurrence as usize];
            let key = (node.recurrence, Rc::as_ptr(&node.function));
            let position = *positions.entry(key).or_insert_with(|| {
                let names = heading.parameters.iter().cloned();
                tables.push(Table {
                    function: heading.name.clone(),
                    arguments: names.map(|name| (name, Cells::default())).collect(),
                    ..Table::default()
                });
                tables.len() - 1
            });
            let chosen: Vec<(Name, Value)> = match chosen {
                Ok(chosen) => chosen,
                Err(None) => return Ok(None),
                Err(Some(decision)) => {
                    pending.push((state, Some(decision.chosen)));
                    let callees = node.calls.as_deref().unwrap_or_default().iter().rev();
                    pending.extend(
                        callees
                            .filter(|it| !seen.contains(*it))
                            .map(|&it| (it, None)),
                    );
                    continue;
                }
            };
            let table = &mut tables[position];
            for (name, value) in chosen.iter().filter(|_| !is_impossible(&node.value)) {
                table.choose(table.values.rows(), name, value);
            }
            for ((_, cells), value) in table.arguments.iter_mut().zip(recorder.arguments(node)) {
                cells.push(value);
            }
            table.values.push(&node.value);
        }
        Ok(Some(tables))
    }
}
