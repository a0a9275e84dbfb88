//! Switches for tests, which force each rewrite on inputs too small to be worth it, and check it.

use crate::kernel::WIDEST_VECTOR;

/// What a kernel's vectors run along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vectorised {
    /// Nothing: one cell at a time.
    Not,
    /// The cells of a row.
    Cells,
    /// The rounds of a reduction.
    Rounds,
}

/// What runs a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackEnd {
    /// Machine code with the widest vectors that the processor has.
    #[default]
    Widest,
    /// Machine code with 128-bit vectors, through Cranelift.
    Portable,
    /// An interpreter with vectors of this many bytes, which panics on any access outside a buffer.
    Interpreter(usize),
}

/// The end of a buffer's padding that touches a guard page. A buffer is seldom a whole number of
/// pages, so only one end can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// The low end.
    Below,
    /// The high end.
    Above,
}

/// The size of a lane that holds differences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slicing {
    /// A bit of each of several planes.
    Bits,
    /// A byte.
    Bytes,
}

/// The default leaves every choice to the cost model. No setting changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tuning {
    /// What runs kernels.
    pub back_end: BackEnd,
    /// Put guard pages round a table's buffers.
    pub guard: Option<Guard>,
    /// Run regalloc2's checker on each kernel, and panic if it objects.
    pub checks_registers: bool,
    /// Write each IR to standard error as it is made.
    pub prints: bool,
    /// Prefer this kind of loop, in the narrowest lanes, whatever it costs.
    pub vectorised: Option<Vectorised>,
    /// Try no lane narrower than this many bytes. Only zero allows bits.
    pub least_lane: usize,
    /// Cut even small tables into tiles, share them between threads, and keep only checkpoints.
    pub small_tiles: bool,
    /// With a preferred kind of loop, fill layers in place wherever that is sound, or else nowhere.
    pub in_place: bool,
    /// With small tiles, keep the cells of any number of roots, in place of checkpoints.
    pub harvests: bool,
    /// Fill a grid of any size by its differences where that can be done, and prefer these lanes.
    pub differences: Option<Slicing>,
    /// Jump over any number of layers.
    pub jump: bool,
    /// Fill a table of exact integers even where machine words would do.
    pub exact: bool,
    /// Take every shortcut that is sound, however short its loop.
    pub shortcuts: bool,
}

impl Tuning {
    /// Settings that between them force every rewrite on every back end, with all checks on.
    pub fn sweep() -> Vec<Self> {
        use BackEnd::{Interpreter, Portable, Widest};
        use Vectorised::{Cells, Not, Rounds};
        let forced = |vectorised, back_end, least_lane, small_tiles| Self {
            back_end,
            guard: Some(if small_tiles {
                Guard::Below
            } else {
                Guard::Above
            }),
            checks_registers: true,
            vectorised: Some(vectorised),
            least_lane,
            small_tiles,
            ..Self::default()
        };
        let in_place = |tuning| Self {
            in_place: true,
            ..tuning
        };
        let harvesting = |tuning| Self {
            harvests: true,
            ..tuning
        };
        vec![
            forced(Cells, Widest, 0, false),
            in_place(forced(Cells, Portable, 0, true)),
            forced(Cells, Interpreter(WIDEST_VECTOR), 0, false),
            harvesting(forced(Cells, Widest, 1, true)),
            in_place(forced(Cells, Interpreter(32), 1, true)),
            harvesting(in_place(forced(Cells, Widest, 4, true))),
            in_place(forced(Cells, Widest, 8, false)),
            forced(Cells, Portable, 8, false),
            forced(Rounds, Widest, 0, true),
            in_place(forced(Cells, Interpreter(WIDEST_VECTOR), 4, false)),
            forced(Rounds, Interpreter(WIDEST_VECTOR), 0, true),
            forced(Rounds, Portable, 4, true),
            forced(Rounds, Widest, 8, false),
            harvesting(forced(Not, Widest, 0, true)),
            forced(Not, Interpreter(32), 0, true),
            Self {
                shortcuts: true,
                ..Self::default()
            },
            Self {
                differences: Some(Slicing::Bits),
                ..forced(Cells, Portable, 4, false)
            },
            Self {
                differences: Some(Slicing::Bytes),
                jump: true,
                exact: true,
                ..Self::default()
            },
        ]
    }

    /// Writes an IR under a heading, if that was asked for.
    pub fn print(self, heading: &str, ir: &dyn std::fmt::Display) {
        if self.prints {
            eprintln!("== {heading}\n{ir}");
        }
    }
}
