//! Fills a grid by the differences between neighbouring cells, a bit or a byte for each.
//!
//! This serves alignments, such as edit distance and the common subsequence, but knows none of them.
//! It is derived from the formula, after Bergeron and Hamel (2002), in three steps:
//!
//! 1. [`cell`] shows that inside the grid a cell reads only its three neighbours and a few tests of
//!    the data, and that adding t to all three adds t to the cell.
//! 2. So the differences that leave a cell follow from those that enter it. [`transducer`] starts
//!    from the differences on the real border, and adds each that a cell can make of them, until
//!    there are no more. **By induction, every difference in the grid is in that closed set.**
//! 3. [`circuit`] turns a small transducer into gates, so that each bit of a vector is a cell. A
//!    larger one evaluates the cell in 8-bit lanes (Suzuki and Kasahara, 2018).
//!
//! [`stripes`] lays the lanes out, and [`emit`] writes their kernel. Only the root's value comes out:
//! the sum of the differences down the last column.

mod cell;
mod circuit;
mod emit;
mod stripes;
mod transducer;

use rustc_hash::FxHashMap;
use subproblem_recurrence::Array;

use self::cell::{Axis, CellFunction, SENTINEL, Test};
use self::circuit::Circuit;
use self::stripes::{Field, Stripes};
use self::transducer::Transducer;
use crate::kernel::Kernel;
use crate::{Formula, Outline, Slicing, Tuning, exact};

/// The time to evaluate a cell of the border and to lay out its data, in nanoseconds.
const BORDER_CELL: f64 = 100.0;
/// The time to derive and compile the kernel.
const DERIVATION: f64 = 5e5;
/// The time of an instruction on one vector.
const INSTRUCTION: f64 = 0.1;
/// The longest side, which bounds the time and the memory that the borders take unchecked.
const LONGEST_SIDE: usize = 1 << 21;

/// A grid whose root can be found from differences.
pub struct Differences {
    transducer: Transducer,
    /// `None` if each lane is a byte.
    circuit: Option<Circuit>,
    stripes: Stripes,
    /// The last cell of the top border.
    top_right: i64,
    /// The kernel. Its one buffer is [`Argument::Cells`](crate::kernel::Argument::Cells), its
    /// layers are the bands of rows, and its second coordinate counts the steps along a band.
    pub kernel: Kernel,
    /// The number of cells in the grid.
    pub cells: f64,
    /// The predicted time of the kernel.
    pub nanoseconds: f64,
}

/// What [`Differences`] may use, and must beat.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    /// The size of a vector.
    pub vector_bytes: usize,
    /// The threads that may share the bands.
    pub threads: usize,
    /// The predicted time of an ordinary table, in nanoseconds.
    pub rival: f64,
    /// Switches for tests.
    pub tuning: Tuning,
}

impl Differences {
    /// Derives the kernel for the root of an outline, if there is one and it beats a table.
    pub fn new(
        formula: &Formula,
        arrays: &[Array],
        outline: &Outline,
        root: &[i64],
        means: Means,
    ) -> Option<Self> {
        let [rows, columns] = axes(outline, root)?;
        let rival = match means.tuning.differences {
            Some(_) => f64::INFINITY,
            None => means.rival,
        };
        let preparation = DERIVATION + BORDER_CELL * (rows.length + columns.length) as f64;
        (2.0 * preparation < rival).then_some(())?;

        let function = CellFunction::new(formula, arrays, [rows, columns])?;
        let [left, top] = [rows, columns].map(|axis| {
            let mut state = [0; 2];
            (state[rows.parameter], state[columns.parameter]) = (rows.origin, columns.origin);
            exact::chain(
                formula,
                arrays,
                (0..=axis.length).map(|position| {
                    state[axis.parameter] = axis.at(position);
                    state
                }),
            )
        });
        let (left, top) = (left?, top?);
        let (down, across) = (steps(&left)?, steps(&top)?);
        let transducer = Transducer::new(&function, &across, &down)?;
        // No value on any path from the corner comes near a constant that was taken for infinity.
        let drift = (left.len() + top.len()) as i64 * transducer.largest;
        (top[0].checked_abs()? < SENTINEL - drift).then_some(())?;

        let tests = function.tests.iter().map(|test| codes(&function, test));
        let tests: Vec<[Vec<u32>; 2]> = tests.collect::<Option<_>>()?;
        let circuit = choose_slicing(&function, &transducer, &tests, means.tuning)?;
        let stripes = stripes(
            &transducer,
            circuit.as_ref(),
            [&across, &down],
            tests,
            means,
        );
        let operations = circuit
            .as_ref()
            .map_or(function.operations(), Circuit::operations);
        let nanoseconds = stripes.instructions(operations) * INSTRUCTION;
        (preparation + nanoseconds < rival).then(|| Self {
            kernel: emit::emit(&function, circuit.as_ref(), &stripes),
            cells: left.len() as f64 * top.len() as f64,
            top_right: top[columns.length],
            transducer,
            circuit,
            stripes,
            nanoseconds,
        })
    }

    /// The size of the kernel's buffer.
    pub fn bytes(&self) -> usize {
        self.stripes.bytes()
    }

    /// The number of bands of rows.
    pub fn bands(&self) -> i64 {
        self.stripes.bands as i64
    }

    /// The number of steps along each band.
    pub fn steps(&self) -> i64 {
        self.stripes.steps() as i64
    }

    /// The steps by which a band must stay behind the one above it.
    pub fn skew(&self) -> i64 {
        self.stripes.lanes() as i64
    }

    /// Writes the borders and the data into a buffer of zeros.
    pub fn prepare(&self, buffer: &mut [u8]) {
        self.stripes.prepare(buffer);
    }

    /// The root's value, once the kernel has taken every step of every band.
    pub fn root(&self, buffer: &[u8]) -> i64 {
        let [_, down] = difference_codes(&self.transducer, self.circuit.as_ref());
        let differences: FxHashMap<u32, i64> = down.into_iter().map(|(a, b)| (b, a)).collect();
        let column = self.stripes.last_column(buffer);
        self.top_right + column.map(|code| differences[&code]).sum::<i64>()
    }
}

impl std::fmt::Display for Differences {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [across, down] = &self.transducer.differences;
        writeln!(formatter, "differences across: {across:?}")?;
        writeln!(formatter, "differences down: {down:?}")?;
        match &self.circuit {
            Some(circuit) => writeln!(formatter, "cells: bits, in {} gates", circuit.operations())?,
            None => writeln!(formatter, "cells: bytes")?,
        }
        writeln!(formatter, "bands: {}", self.stripes.bands)
    }
}

/// The rows and the columns, if the region has two dimensions and the root is at a corner of it.
fn axes(outline: &Outline, root: &[i64]) -> Option<[Axis; 2]> {
    let axis = |parameter: usize| {
        let (side, end) = (
            outline.survey.bounds[parameter],
            i128::from(root[parameter]),
        );
        let (origin, step) = match end {
            _ if end == side.high => (side.low, 1),
            _ if end == side.low => (side.high, -1),
            _ => return None,
        };
        let length = usize::try_from(side.high - side.low).ok()?;
        (1..=LONGEST_SIDE).contains(&length).then_some(Axis {
            parameter,
            origin: origin as i64,
            step,
            length,
        })
    };
    (root.len() == 2).then_some(())?;
    let mut axes = [axis(0)?, axis(1)?];
    // The lanes share out the rows, so the longer side keeps more of them busy.
    axes.sort_by_key(|axis| std::cmp::Reverse(axis.length));
    Some(axes)
}

fn steps(border: &[i64]) -> Option<Vec<i64>> {
    let pairs = border.windows(2);
    pairs.map(|pair| pair[1].checked_sub(pair[0])).collect()
}

/// A small code for each row and each column, such that a test holds where the two are equal.
fn codes(function: &CellFunction, test: &Test) -> Option<[Vec<u32>; 2]> {
    let [rows, columns] = function.sides(test)?;
    let mut known: FxHashMap<i64, Option<u32>> = rows.iter().map(|&value| (value, None)).collect();
    let mut shared = 0;
    for value in &columns {
        if let Some(code @ None) = known.get_mut(value) {
            (*code, shared) = (Some(shared), shared + 1);
        }
    }
    // All the values that only one side has can share a code.
    let only_in_columns = shared + u32::from(known.values().any(Option::is_none));
    let code =
        |value: &i64| (known.get(value)).map_or(only_in_columns, |code| code.unwrap_or(shared));
    Some([rows, columns].map(|side| side.iter().map(code).collect()))
}

/// The bits that a test's codes need.
fn code_bits(sides: &[Vec<u32>; 2]) -> usize {
    let largest = sides
        .iter()
        .flatten()
        .fold(1, |largest, &code| code.max(largest));
    largest.ilog2() as usize + 1
}

/// The circuit to use, or none where bytes are quicker. `None` if neither can be had.
fn choose_slicing(
    function: &CellFunction,
    transducer: &Transducer,
    tests: &[[Vec<u32>; 2]],
    tuning: Tuning,
) -> Option<Option<Circuit>> {
    let has_bytes = transducer.largest <= i8::MAX.into() && function.suits_bytes();
    // Each plane of a test is compared and combined.
    let testing = |lane_bits: usize| -> usize {
        let planes = tests.iter().map(|test| code_bits(test).div_ceil(lane_bits));
        2 * planes.sum::<usize>()
    };
    let circuit = Circuit::new(transducer).filter(|circuit| match tuning.differences {
        _ if !has_bytes => true,
        Some(slicing) => slicing == Slicing::Bits,
        None => circuit.operations() + testing(1) < 8 * (function.operations() + testing(8)),
    });
    (circuit.is_some() || has_bytes).then_some(circuit)
}

/// The code of each difference across, and of each down.
fn difference_codes(
    transducer: &Transducer,
    circuit: Option<&Circuit>,
) -> [FxHashMap<i64, u32>; 2] {
    [0, 1].map(|direction| {
        let code = |(rank, &difference): (usize, &i64)| match circuit {
            Some(circuit) => (difference, circuit.code(direction, rank)),
            None => (difference, (difference as u8).into()),
        };
        transducer.differences[direction]
            .iter()
            .enumerate()
            .map(code)
            .collect()
    })
}

fn stripes(
    transducer: &Transducer,
    circuit: Option<&Circuit>,
    borders: [&[i64]; 2],
    tests: Vec<[Vec<u32>; 2]>,
    means: Means,
) -> Stripes {
    let lane_bits = if circuit.is_some() { 1 } else { 8 };
    let codes = difference_codes(transducer, circuit);
    let borders = [0, 1].map(|direction| Field {
        codes: (borders[direction].iter().map(|step| codes[direction][step])).collect(),
        planes: circuit.map_or(1, |circuit| circuit.planes[direction]),
    });
    let tests = tests.into_iter().map(|sides| {
        let planes = code_bits(&sides).div_ceil(lane_bits);
        sides.map(|codes| Field { codes, planes })
    });
    Stripes::new(borders, tests.collect(), lane_bits, means)
}
