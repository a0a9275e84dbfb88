//! The memo of one function.
//!
//! It follows the states that it is given. While they fill their box it is a dense table. When
//! they don't, it is an open-addressed hash table of packed keys, or of whole keys if the box has
//! more states than a word can number.

use memmap2::MmapMut;
use subproblem_limits::{Charge, Halt};

use super::region::{self, Axis, MAX_KEYS};
use super::word::EMPTY;

/// A dense table may have this many cells for each state. A hashed state takes about six words.
const CELLS_PER_STATE: u64 = 16;
/// A dense table may always have this many cells.
const FREE_CELLS: u64 = 1 << 13;
const MIN_SLOTS: u64 = 256;
const HUGE_PAGE: usize = 2 << 20;
/// The multiplier of the hash function: 2^64 divided by the golden ratio.
pub const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;

/// What generated code reads to find a solved state without a call.
#[repr(C)]
pub struct Probe {
    /// The table. A hashed slot is the packed key plus one, then the result.
    pub words: *mut u64,
    /// Takes a hash to a slot. Zero in a dense table.
    pub shift: u64,
    /// The number of slots, less one.
    pub mask: u64,
    /// Whether it is hashed, and too large for the nearer caches.
    pub is_slow: u64,
    /// Changes whenever the cells move.
    pub generation: u64,
    /// The box. It is empty if keys are not packed.
    pub axes: [Axis; MAX_KEYS],
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Dense,
    Packed,
    /// A slot is a hash, the result, and the keys.
    Wide,
}

/// The cells of one function's states.
pub struct Cells {
    pub probe: Probe,
    layout: Layout,
    storage: MmapMut,
    _charge: Charge,
    /// The least and the greatest value of each key.
    seen: Vec<(i64, i64)>,
    /// The states that are active or solved.
    len: u64,
    /// The slots with a key. An abandoned state keeps its slot.
    occupied: u64,
}

impl Cells {
    /// An empty memo for states of `keys` keys.
    pub fn new(keys: usize) -> Result<Self, Halt> {
        Self::allocate(Layout::Dense, &[], 1, vec![(i64::MAX, i64::MIN); keys])
    }

    fn allocate(
        layout: Layout,
        axes: &[Axis],
        slots: u64,
        seen: Vec<(i64, i64)>,
    ) -> Result<Self, Halt> {
        let bytes = slots as usize * layout.width(seen.len()) * size_of::<u64>();
        let mut storage = MmapMut::map_anon(bytes).map_err(|_| Halt::Memory)?;
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGE {
            // Only advice: without huge pages the table is slower, but the same.
            let _ = storage.advise(memmap2::Advice::HugePage);
        }
        let mut probe = Probe {
            words: storage.as_mut_ptr().cast(),
            shift: match layout {
                Layout::Dense => 0,
                _ => (64 - slots.ilog2()).into(),
            },
            mask: slots - 1,
            is_slow: (layout == Layout::Packed && bytes >= HUGE_PAGE).into(),
            generation: 0,
            axes: Default::default(),
        };
        probe.axes[..axes.len()].copy_from_slice(axes);
        Ok(Self {
            probe,
            layout,
            storage,
            _charge: Charge::new(bytes),
            seen,
            len: 0,
            occupied: 0,
        })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn keys(&self) -> usize {
        self.seen.len()
    }

    pub fn is_dense(&self) -> bool {
        self.layout == Layout::Dense
    }

    pub fn bytes(&self) -> usize {
        self.storage.len()
    }

    /// The cell of a state, unless the table must [`Cells::grow`] to hold it.
    #[inline]
    pub fn cell(&mut self, keys: &[i64]) -> Option<&mut u64> {
        let index = match self.layout {
            Layout::Dense => region::pack(self.axes(), keys)? as usize,
            Layout::Packed => self.slot(region::pack(self.axes(), keys)? + 1, &[])?,
            Layout::Wide => {
                let mix = |hash: u64, &key: &i64| scramble(hash.rotate_left(23) ^ key as u64);
                self.slot(keys.iter().fold(0, mix) | 1, keys)?
            }
        };
        Some(&mut self.words()[index])
    }

    /// Counts a state whose cell is no longer empty.
    #[inline]
    pub fn add(&mut self, keys: &[i64]) {
        self.len += 1;
        self.see(keys);
    }

    /// Empties the cell of an active state.
    pub fn remove(&mut self, keys: &[i64]) {
        if let Some(cell) = self.cell(keys) {
            *cell = EMPTY;
            self.len -= 1;
        }
    }

    /// Moves to a table of at most `room` bytes that has a cell for one more state.
    #[cold]
    pub fn grow(&mut self, keys: &[i64], room: usize) -> Result<(), Halt> {
        self.see(keys);
        let (layout, axes, slots) = self.next_layout(keys, room);
        if slots as usize * layout.width(keys.len()) * size_of::<u64>() > room {
            return Err(Halt::Memory);
        }
        let mut next = Self::allocate(layout, &axes, slots, self.seen.clone())?;
        next.len = self.len;
        next.probe.generation = self.probe.generation + 1;
        let moved = match (self.layout, layout) {
            (Layout::Dense, Layout::Dense) => self.copy_rows_into(&mut next),
            _ => self.move_into(&mut next),
        };
        moved.ok_or(Halt::Memory)?;
        *self = next;
        Ok(())
    }

    fn next_layout(&self, keys: &[i64], room: usize) -> (Layout, Vec<Axis>, u64) {
        let was_dense = self.is_dense();
        let no_box = [Axis::default(); MAX_KEYS];
        let snug = region::snug(&self.seen, if was_dense { self.axes() } else { &no_box });
        // Becoming dense is harder than staying dense, so that a memo does not go back and forth.
        let allowed = (self.len * CELLS_PER_STATE).max(FREE_CELLS) >> u8::from(!was_dense);
        let allowed = allowed.min((room / size_of::<u64>()) as u64);
        if let Some(volume) = region::volume(&snug).filter(|&volume| volume <= allowed) {
            return (Layout::Dense, snug, volume);
        }
        let slots = (self.len * 2).next_power_of_two().max(MIN_SLOTS);
        if self.layout == Layout::Packed && region::pack(self.axes(), keys).is_some() {
            return (Layout::Packed, self.axes().to_vec(), slots);
        }
        match region::roomy(&self.seen) {
            Some(axes) => (Layout::Packed, axes, slots),
            None => (Layout::Wide, Vec::new(), slots),
        }
    }

    /// Fills a dense table whose box contains this one's.
    fn copy_rows_into(&mut self, next: &mut Self) -> Option<()> {
        let axes = self.axes().to_vec();
        let width = axes.last().map_or(0, |axis| axis.extent as usize);
        let mut keys = vec![0; axes.len()];
        for (index, row) in self.words().chunks(width.max(1)).enumerate() {
            // Writing an empty row would touch pages that may never be needed.
            if row.iter().any(|&word| word != EMPTY) {
                region::unpack(&axes, (index * width) as u64, &mut keys);
                let start = region::pack(next.axes(), &keys)? as usize;
                next.words()
                    .get_mut(start..start + width)?
                    .copy_from_slice(row);
            }
        }
        Some(())
    }

    fn move_into(&mut self, next: &mut Self) -> Option<()> {
        let (layout, axes) = (self.layout, self.axes().to_vec());
        let same_keys = (layout, next.layout) == (Layout::Packed, Layout::Packed)
            && (axes.iter().zip(next.axes())).all(|(a, b)| (a.low, a.extent) == (b.low, b.extent));
        let mut keys = vec![0; axes.len()];
        let slots = self.words().chunks_exact(layout.width(keys.len()));
        for (index, slot) in slots.enumerate() {
            let word = slot[usize::from(layout != Layout::Dense)];
            if word == EMPTY {
                continue;
            }
            if same_keys {
                let index = next.slot(slot[0], &[])?;
                next.words()[index] = word;
                continue;
            }
            match layout {
                Layout::Dense => region::unpack(&axes, index as u64, &mut keys),
                Layout::Packed => region::unpack(&axes, slot[0] - 1, &mut keys),
                Layout::Wide => (keys.iter_mut().zip(&slot[2..])).for_each(|(k, &w)| *k = w as i64),
            }
            *next.cell(&keys)? = word;
        }
        Some(())
    }

    /// The index of the result in the slot for `mark` and `keys`, unless the table is too full.
    #[inline]
    fn slot(&mut self, mark: u64, keys: &[i64]) -> Option<usize> {
        let Probe { shift, mask, .. } = self.probe;
        let is_full = self.occupied * 8 > mask * 5;
        let width = 2 + keys.len();
        let mut position = scramble(mark) >> shift;
        loop {
            let start = position as usize * width;
            let slot = &mut self.words()[start..start + width];
            if slot[0] == mark && slot[2..].iter().zip(keys).all(|(&a, &b)| a == b as u64) {
                return Some(start + 1);
            }
            if slot[0] == 0 {
                if is_full {
                    return None;
                }
                slot[0] = mark;
                (slot[2..].iter_mut().zip(keys)).for_each(|(word, &key)| *word = key as u64);
                self.occupied += 1;
                return Some(start + 1);
            }
            position = (position + 1) & mask;
        }
    }

    #[inline]
    fn see(&mut self, keys: &[i64]) {
        for ((low, high), &key) in self.seen.iter_mut().zip(keys) {
            (*low, *high) = (key.min(*low), key.max(*high));
        }
    }

    #[inline]
    fn axes(&self) -> &[Axis] {
        &self.probe.axes[..self.seen.len()]
    }

    #[inline]
    fn words(&mut self) -> &mut [u64] {
        let length = self.storage.len() / size_of::<u64>();
        // SAFETY: this is the whole of `storage`, which is page-aligned, initialised and owned.
        unsafe { std::slice::from_raw_parts_mut(self.probe.words, length) }
    }
}

impl Layout {
    /// The words in a slot.
    fn width(self, keys: usize) -> usize {
        match self {
            Self::Dense => 1,
            Self::Packed => 2,
            Self::Wide => 2 + keys,
        }
    }
}

/// The hash function, whose high bits are good. Generated code has a copy.
#[inline]
fn scramble(key: u64) -> u64 {
    let product = key.wrapping_mul(SCRAMBLE);
    (product ^ (product >> 32)).wrapping_mul(SCRAMBLE)
}
