//! The life of a cache. The command's caches and the Python package's both live by it.
//!
//! Python's cache keeps an entry after the data under it changes, so later answers depend on exactly
//! which states were reached. Compiled code fills no cache, and a table computes other states. So a
//! compiled run leaves a *debt* with every cache that it reaches: a log of the calls that it
//! answered, and the data as it was. To *pay* it is to replay the log on that data.
//!
//! **The invariant.** A cache's entries, with those that paying its debts would add, are the entries
//! that CPython's would hold. While a debt is intact, none of them is stale.
//!
//! A *clean* cache has no entries, a *materialised* one has all of CPython's, and a *compiled* one has
//! debts; `ARCHITECTURE.md` draws them. Clearing a cache is a change of data for those that call it.
//!
//! Debts are paid one at a time, in any order, since the entries are the union of those that each
//! call reaches. That fails under a bound, and where one of several caches gets equal keys of unlike
//! types. Such a run is *ordered*: it is the only one in debt to its caches, and nothing else touches
//! them until it has paid.

/// The debts of one cache, oldest first.
pub struct Life<Debt> {
    debts: Vec<Debt>,
    generation: u64,
}

/// What is about to happen to a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The compiled code of one of its debts is asked for a state.
    Ask,
    /// Its function is run as written, on keys whose types its debts have allowed for.
    Run,
    /// New code that reaches it is compiled.
    Compile {
        /// Whether that code's run is ordered.
        is_ordered: bool,
    },
    /// Its entries are needed: the program reads them, or brings a key that no debt allowed for.
    Read,
    /// It is cleared.
    Clear,
}

/// How a debt stands at an event.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// Whether its data is unchanged, and none of its caches has been cleared.
    pub is_intact: bool,
    /// Whether its run is ordered.
    pub is_ordered: bool,
    /// Whether it is still owed to another cache too.
    pub is_shared: bool,
}

impl Event {
    /// Whether a debt must be paid before this happens.
    pub fn calls_in(self, debt: Standing) -> bool {
        match self {
            Self::Ask => !debt.is_intact,
            Self::Run => !debt.is_intact || debt.is_ordered,
            Self::Compile { is_ordered } => !debt.is_intact || debt.is_ordered || is_ordered,
            Self::Read => true,
            // A replay starts a cleared cache empty, which would send other calls to the rest.
            Self::Clear => debt.is_ordered && debt.is_shared,
        }
    }
}

/// A cache, as the program that holds it sees it.
pub trait Creditor {
    /// A compiled run's log and data.
    type Debt: Clone;
    /// What may go wrong in a replay.
    type Error;

    /// Lends its life. The loan ends before anything else here is called.
    fn with_life<T>(&mut self, act: impl FnOnce(&mut Life<Self::Debt>) -> T) -> T;

    /// How a debt stands, unless it has been paid or has no bearing on the call at hand.
    fn standing(&mut self, debt: &Self::Debt) -> Result<Option<Standing>, Self::Error>;

    /// Replays a debt for every cache that is still in the generation that it was owed to, and
    /// strikes it off their lives.
    fn pay(&mut self, debt: &Self::Debt) -> Result<(), Self::Error>;

    /// Pays what an event calls in. Gives the debts that bear on it and still stand.
    fn meet(&mut self, event: Event) -> Result<Vec<Self::Debt>, Self::Error> {
        let mut standing = Vec::new();
        for debt in self.with_life(|life| life.debts.clone()) {
            match self.standing(&debt)? {
                Some(state) if event.calls_in(state) => self.pay(&debt)?,
                Some(_) => standing.push(debt),
                None => {}
            }
        }
        Ok(standing)
    }
}

impl<Debt> Default for Life<Debt> {
    fn default() -> Self {
        Self {
            debts: Vec::new(),
            generation: 0,
        }
    }
}

impl<Debt> Life<Debt> {
    /// Its debts.
    pub fn debts(&self) -> &[Debt] {
        &self.debts
    }

    /// How many times the cache has been cleared.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Takes on a debt, after [`Event::Compile`].
    pub fn owe(&mut self, debt: Debt) {
        self.debts.push(debt);
    }

    /// Removes the debts that pass a test, and gives them to be dropped after the loan.
    pub fn strike(&mut self, mut is_paid: impl FnMut(&Debt) -> bool) -> Vec<Debt> {
        self.debts.extract_if(.., |debt| is_paid(debt)).collect()
    }

    /// Starts the next generation, after [`Event::Clear`], and gives the debts that this cancels.
    pub fn clear(&mut self) -> Vec<Debt> {
        self.generation += 1;
        std::mem::take(&mut self.debts)
    }
}
