//! What the passes learn. Facts only grow, and the first pass that adds none is the result.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use subproblem_interpreter::{Function, PackedRow};
use subproblem_recurrence::{Array, ArrayId, Sequences};
use subproblem_syntax::Span;

use crate::Ending;
use crate::data::{ColumnId, Data};
use crate::lookups::{DefaultDicts, Index};
use crate::loops::{Classes, Outer};
use crate::refusal::Cause;
use crate::shape::Shape;
use crate::variables::{Definition, Slot, Web};

/// A step of lowering that is the same in every pass: a place in the source, in one inlined copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub usize);

/// A place where values meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meeting {
    Parameter { function: usize, slot: usize },
    Result { function: usize },
    Web(usize),
    Items(Site),
    Keys(Site),
}

#[derive(Default)]
pub struct Facts {
    /// Whether this pass has learnt anything.
    pub has_grown: bool,
    /// The memoised functions, in the order of the IR.
    pub functions: Vec<Rc<Function>>,
    /// The parameters of the first function that are constants.
    pub pinned: Vec<usize>,
    /// The parameters, by function and slot, whose bools are passed as ints.
    pub coerced: Vec<(usize, usize)>,
    /// Whether a frozen list is ever kept as its items, which loses its identity.
    pub copies_frozen_list: bool,
    /// Whether a call of a memoised function uses a keyword or a default.
    pub has_other_spellings: bool,
    pub ending: Ending,
    /// Whether the code has a fault that [`Ending::None`] would replace.
    pub has_open_end: bool,
    /// The source of each counted loop, by its function and its counter.
    pub loop_spans: FxHashMap<(usize, subproblem_recurrence::Local), Span>,
    pub default_dicts: DefaultDicts,
    pub helpers: crate::helpers::Helpers,
    pub shapes: FxHashMap<Meeting, Shape>,
    pub sites: FxHashMap<(Option<Site>, Span, usize), Site>,
    pub webs: Vec<Web>,
    pub web_of: FxHashMap<Definition, usize>,
    /// For each loop, the assignments that reach the start of its next round.
    pub carried: FxHashMap<Site, Vec<(Slot, Definition)>>,
    /// The sites that need their general form: lists that change, and extremes of non-numbers.
    pub general: FxHashSet<Site>,
    /// Those of them that are choices among other things than numbers, and so change nothing.
    pub general_choices: FxHashSet<Site>,
    /// For a loop, the variables that outlive it.
    pub outer: Outer,
    /// For a loop, which containers may be the same.
    pub classes: Classes,
    pub set_histories: FxHashMap<Site, crate::sets::SetHistory>,
    /// The sites of the dicts and sets, made within a call, that may lose a key.
    pub losing_keys: FxHashSet<Site>,
    /// The nodes of the program that have been lowered.
    pub reached: FxHashSet<Span>,
    pub result_types: crate::numpy::ResultTypes,
}

/// The frozen data in the forms that the code reads.
#[derive(Default)]
pub struct Store {
    pub data: Data,
    pub arrays: Vec<Array>,
    /// For each of them, the row that it reads in place, if it does.
    pub packed: Vec<Option<PackedRow>>,
    pub array_of: FxHashMap<ColumnId, ArrayId>,
    pub indexes: Vec<Index>,
    /// For a column of strings, that of their handles, if they are all short.
    pub word_handles: FxHashMap<ColumnId, Option<ColumnId>>,
    pub sequences: Sequences,
    pub origins: subproblem_recurrence::Origins,
    /// Those of this pass, if they are wanted.
    pub loop_variables: Option<Vec<crate::loop_variables::Noted>>,
}

impl Facts {
    pub fn shape(&self, meeting: Meeting) -> Shape {
        self.shapes
            .get(&self.shared(meeting))
            .cloned()
            .unwrap_or_default()
    }

    /// As [`Facts::shape`], with no copy.
    pub fn shape_at(&self, meeting: Meeting) -> &Shape {
        self.shapes
            .get(&self.shared(meeting))
            .unwrap_or(&Shape::Never)
    }

    /// The containers of an alias class have their items in common, and their keys.
    fn shared(&self, meeting: Meeting) -> Meeting {
        match meeting {
            Meeting::Items(site) => Meeting::Items(self.classes.leader(site)),
            Meeting::Keys(site) => Meeting::Keys(self.classes.leader(site)),
            _ => meeting,
        }
    }

    /// Makes room for values of `shape`, and gives the shape of the place.
    pub fn widen(
        &mut self,
        meeting: Meeting,
        shape: &Shape,
        data: &mut Data,
    ) -> Result<Shape, Cause> {
        let old = self.shapes.entry(self.shared(meeting)).or_default();
        let new = data.join(old, shape)?;
        self.has_grown |= new != *old;
        *old = new.clone();
        Ok(new)
    }

    pub fn generalise(&mut self, site: Site) {
        self.has_grown |= self.general.insert(site);
    }

    /// The position of a memoised function, which is added if it is new.
    pub fn function(&mut self, function: &Rc<Function>) -> usize {
        let mut known = self.functions.iter();
        known
            .position(|it| Rc::ptr_eq(it, function))
            .unwrap_or_else(|| {
                self.has_grown = true;
                self.functions.push(Rc::clone(function));
                self.functions.len() - 1
            })
    }
}
