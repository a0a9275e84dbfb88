//! The lists, sets and dicts that a compiled loop works on.
//!
//! An *object* is a run of cells, with an int key for each item if it is a map. Code knows it by an
//! int handle, so several variables and items may share it. Generated code reads, writes and
//! appends cells in place, through the object's [`Header`]; the rest is done here.
//!
//! Garbage is found by marking. Any int that may be a handle is taken for one, which can only keep
//! too much.

use crate::{AliasClass, Builtin, Format, Keys, Number, ScratchOp, Type};

/// What an object is counted as, besides its cells and keys.
const OBJECT_BYTES: usize = size_of::<Object>() + size_of::<Header>();
/// What a key is counted as: itself, and its share of the index.
const KEY_BYTES: usize = 3 * size_of::<i64>();
/// The least allocation between two collections. It is small, so that rows are reused while cached.
const NURSERY: usize = 1 << 18;
/// A dead object keeps a buffer of up to this size for the next one.
const KEPT_BUFFER: usize = 1 << 15;
const CACHE_LINE: usize = 64;
/// An allocator puts rows of one size a round distance apart, so the cells of a column would share a
/// few cache sets. Rows therefore start up to this many lines in, and up to one part in that many.
const MOST_STAGGER: usize = 32;
const STAGGER_SHARE: usize = 8;

/// Where generated code finds the cells of an object.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Header {
    /// The address of the first cell.
    pub start: usize,
    /// The number of items, at [`Format::size_index`]. The others are zero, so that code which
    /// checks a position stays in bounds even if it is wrong about the format.
    pub lengths: [u32; Format::SIZES],
    /// Likewise the number of cells.
    pub capacities: [u32; Format::SIZES],
}

struct Object {
    class: AliasClass,
    buffer: Vec<u8>,
    /// The bytes before the first cell: its stagger, and items that were removed from the front.
    front: usize,
    /// Boxed, since most objects are the rows of a table, and have none.
    keys: Option<Box<Keys>>,
    is_free: bool,
}

/// The objects of one run. The public fields are for generated code.
#[derive(Default)]
pub struct Heap {
    /// The address of the first [`Header`].
    pub table: usize,
    /// The number of headers.
    pub count: usize,
    /// The bytes that may be allocated before [`Heap::collect`] is due.
    pub allowance: i64,
    /// Set to 1 when a store fails because an int does not fit [`Format::Int32`].
    pub is_too_narrow: i64,
    headers: Vec<Header>,
    objects: Vec<Object>,
    free: Vec<usize>,
    /// The objects before this one are never garbage.
    pinned: usize,
    bytes: usize,
    limit: usize,
}

/// Runs `$work` with `$format` as a constant, so that a loop in it does not test the format.
macro_rules! specialised {
    ($format:ident => $work:expr) => {
        match $format {
            Format::Byte => {
                let $format = Format::Byte;
                $work
            }
            Format::Int32 => {
                let $format = Format::Int32;
                $work
            }
            Format::Int64 => {
                let $format = Format::Int64;
                $work
            }
            Format::Float => {
                let $format = Format::Float;
                $work
            }
            Format::Tagged => {
                let $format = Format::Tagged;
                $work
            }
        }
    };
}

impl Heap {
    /// An empty heap whose operations fault rather than take more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            ..Self::default()
        }
    }

    /// Roughly the memory in use.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Keeps all the objects so far for as long as the heap lives.
    pub fn pin(&mut self) {
        self.pinned = self.objects.len();
        self.allowance = self.next_allowance(self.bytes);
    }

    /// The handle of a new, empty object. Handles count up from zero until the first collection.
    pub fn create(&mut self, class: AliasClass) -> Option<usize> {
        let Some(handle) = self.free.pop() else {
            self.charge(OBJECT_BYTES)?;
            self.objects.push(Object {
                class,
                buffer: Vec::new(),
                front: 0,
                keys: None,
                is_free: false,
            });
            self.headers.push(Header::default());
            (self.table, self.count) = (self.headers.as_mut_ptr() as usize, self.headers.len());
            return Some(self.count - 1);
        };
        let object = &mut self.objects[handle];
        (object.class, object.is_free) = (class, false);
        self.allowance -= (OBJECT_BYTES + object.buffer.len()) as i64;
        self.publish(handle, 0);
        Some(handle)
    }

    /// The number of items in an object.
    pub fn length(&self, handle: usize) -> usize {
        self.headers[handle].lengths[self.objects[handle].class.format.size_index()] as usize
    }

    /// The address of an object's first cell and its number of items, if it has this format.
    #[inline]
    pub fn run_of(&self, handle: usize, format: Format) -> Option<(usize, usize)> {
        let header = self.headers.get(handle)?;
        let length = header.lengths[format.size_index()] as usize;
        (self.objects[handle].class.format == format).then_some((header.start, length))
    }

    /// Makes items of the next `count` cells of an object, which must have been reserved.
    pub fn lengthen(&mut self, handle: usize, count: usize) {
        self.publish(handle, self.length(handle) + count);
    }

    /// Appends `count` items, unless one is missing or does not fit the object's class.
    pub fn extend(
        &mut self,
        handle: usize,
        count: usize,
        items: impl Iterator<Item = Option<Number>>,
    ) -> Option<()> {
        let AliasClass { holds, format, .. } = self.objects[handle].class;
        let (cells, mut is_too_narrow) = (self.append_cells(handle, count)?, false);
        let stored = specialised!(format => {
            (cells.chunks_exact_mut(format.bytes()).zip(items)).try_for_each(|(cell, item)| {
                let item = item.filter(|item| item.type_of().within(holds))?;
                let stored = format.encode(holds, item, cell);
                is_too_narrow = stored.is_none() && format == Format::Int32;
                stored
            })
        });
        self.is_too_narrow |= i64::from(is_too_narrow);
        stored
    }

    /// Appends what `convert` makes of each item of an object to `output`.
    pub fn read<T>(&self, handle: usize, output: &mut Vec<T>, convert: impl Fn(Number) -> T) {
        let AliasClass { holds, format, .. } = self.objects[handle].class;
        specialised!(format => {
            let cells = self.cells(handle).chunks_exact(format.bytes());
            output.extend(cells.map(|cell| convert(format.decode(holds, cell))));
        });
    }

    /// Whether any item of an object is a NaN.
    pub fn has_nan(&self, handle: usize) -> bool {
        let AliasClass { holds, format, .. } = self.objects[handle].class;
        Type::FLOAT.within(holds)
            && specialised!(format => {
                let mut cells = self.cells(handle).chunks_exact(format.bytes());
                cells.any(|cell| matches!(format.decode(holds, cell), Number::Float(x) if x.is_nan()))
            })
    }

    /// The keys of a map, in the order of its items.
    pub fn keys(&self, handle: usize) -> impl Iterator<Item = i64> {
        self.objects[handle].keys().iter().copied()
    }

    /// The position of a key in a map.
    #[inline]
    pub fn find(&self, handle: usize, key: i64) -> Option<usize> {
        self.objects.get(handle)?.keys.as_ref()?.find(key)
    }

    /// The key at a position in a map.
    #[inline]
    pub fn key(&self, handle: usize, position: usize) -> Option<i64> {
        self.objects.get(handle)?.keys().get(position).copied()
    }

    /// The position of a key in a map, which is added if it is new. Its item is left to the caller.
    #[inline]
    pub fn enter(&mut self, handle: usize, key: i64) -> Option<usize> {
        let keys = self.objects.get_mut(handle)?.keys.get_or_insert_default();
        let count = keys.as_slice().len();
        let position = keys.enter(key)?;
        if position == count {
            self.bytes += KEY_BYTES;
            self.allowance -= KEY_BYTES as i64;
        }
        Some(position)
    }

    /// Makes room for `more` items.
    pub fn reserve(&mut self, handle: usize, more: usize) -> Option<()> {
        let object = self.objects.get(handle)?;
        let (length, size) = (self.length(handle), object.class.format.bytes());
        let needed = length.checked_add(more)?;
        if needed > (object.buffer.len() - object.front) / size {
            let capacity = u32::try_from(needed.max(2 * length).max(4)).ok()? as usize;
            let (old_bytes, bytes) = (object.buffer.len(), capacity.checked_mul(size)?);
            let staggers = (bytes / (STAGGER_SHARE * CACHE_LINE)).clamp(1, MOST_STAGGER);
            let front = handle % staggers * CACHE_LINE;
            self.charge(front + bytes)?;
            let mut buffer = vec![0; front + bytes];
            buffer[front..][..length * size].copy_from_slice(self.cells(handle));
            self.bytes -= old_bytes;
            (self.objects[handle].buffer, self.objects[handle].front) = (buffer, front);
            self.publish(handle, length);
        }
        Some(())
    }

    /// The result of an operation that generated code does not do itself, unless it faults.
    pub fn apply(&mut self, builtin: Builtin, operands: &[Number]) -> Option<Number> {
        let index = |at: usize| usize::try_from(operands.get(at)?.integer()?).ok();
        if let Builtin::New(class) = builtin {
            return self.create(class).map(|handle| Number::Int(handle as i64));
        }
        let handle = index(0).filter(|&handle| handle < self.count)?;
        match builtin {
            Builtin::Repeat(_) => {
                let (count, item) = (index(1)?, operands.get(2).copied());
                self.repeat(handle, count, item?)?;
            }
            Builtin::Copy(_) => self.copy(handle, index(1)?, index(2)?, index(3)?)?,
            Builtin::Object(_, ScratchOp::Remove) => self.remove(handle, index(1)?)?,
            Builtin::Object(_, ScratchOp::Clear) if self.objects[handle].keys.is_none() => {
                self.publish(handle, 0);
            }
            Builtin::Object(_, op @ (ScratchOp::Sort | ScratchOp::Reverse)) => {
                let mut items = Vec::new();
                self.read(handle, &mut items, |item| item);
                match op {
                    ScratchOp::Sort => items.sort_by_key(|item| item.bits()),
                    _ => items.reverse(),
                }
                self.publish(handle, 0);
                self.extend(handle, items.len(), items.into_iter().map(Some))?;
            }
            _ => return None,
        }
        Some(Number::Int(0))
    }

    /// Frees the objects that neither `roots` nor the pinned ones lead to.
    pub fn collect(&mut self, roots: &[i64]) {
        let mut is_marked = vec![false; self.count];
        let mut pending: Vec<i64> = (0..self.pinned as i64)
            .chain(roots.iter().copied())
            .collect();
        let mut live_bytes = 0;
        while let Some(word) = pending.pop() {
            let handle = usize::try_from(word).unwrap_or(usize::MAX);
            if is_marked.get(handle) == Some(&false) && !self.objects[handle].is_free {
                is_marked[handle] = true;
                live_bytes += OBJECT_BYTES + self.objects[handle].bytes();
                if self.objects[handle].class.has_handles {
                    self.read(handle, &mut pending, Number::bits);
                }
            }
        }
        for (handle, object) in self.objects.iter_mut().enumerate().skip(self.pinned) {
            if !is_marked[handle] && !object.is_free {
                self.bytes -= object.bytes();
                if object.buffer.len() > KEPT_BUFFER {
                    object.buffer = Vec::new();
                }
                (object.keys, object.front, object.is_free) = (None, 0, true);
                self.bytes += object.bytes();
                self.headers[handle] = Header::default();
                self.free.push(handle);
            }
        }
        self.allowance = self.next_allowance(live_bytes + self.count);
    }

    /// As much again as is alive, so that collecting takes a constant time for each byte.
    fn next_allowance(&self, live_bytes: usize) -> i64 {
        let room = self.limit.saturating_sub(self.bytes);
        live_bytes.min(room / 2).max(NURSERY) as i64
    }

    fn charge(&mut self, bytes: usize) -> Option<()> {
        self.bytes = self
            .bytes
            .checked_add(bytes)
            .filter(|&all| all <= self.limit)?;
        self.allowance -= bytes as i64;
        Some(())
    }

    /// Brings an object's header up to date.
    fn publish(&mut self, handle: usize, length: usize) {
        let (object, mut header) = (&mut self.objects[handle], Header::default());
        let (cells, format) = (&mut object.buffer[object.front..], object.class.format);
        header.start = cells.as_mut_ptr() as usize;
        header.lengths[format.size_index()] = length as u32;
        header.capacities[format.size_index()] = (cells.len() / format.bytes()) as u32;
        self.headers[handle] = header;
    }

    fn cells(&self, handle: usize) -> &[u8] {
        let object = &self.objects[handle];
        &object.buffer[object.front..][..self.length(handle) * object.class.format.bytes()]
    }

    /// Lengthens an object, and gives the new cells.
    fn append_cells(&mut self, handle: usize, count: usize) -> Option<&mut [u8]> {
        self.reserve(handle, count)?;
        let length = self.length(handle);
        self.publish(handle, length + count);
        let object = &mut self.objects[handle];
        let size = object.class.format.bytes();
        Some(&mut object.buffer[object.front + length * size..][..count * size])
    }

    fn repeat(&mut self, handle: usize, count: usize, item: Number) -> Option<()> {
        if count > 0 {
            self.reserve(handle, count)?;
            self.extend(handle, 1, std::iter::once(Some(item)))?;
            let (first, size) = (
                self.length(handle) - 1,
                self.objects[handle].class.format.bytes(),
            );
            self.lengthen(handle, count - 1);
            let object = &mut self.objects[handle];
            let cells = &mut object.buffer[object.front + first * size..][..count * size];
            let mut filled = size;
            while filled < cells.len() {
                let more = filled.min(cells.len() - filled);
                cells.copy_within(..more, filled);
                filled += more;
            }
        }
        Some(())
    }

    fn copy(&mut self, handle: usize, source: usize, first: usize, count: usize) -> Option<()> {
        let format = self.objects[handle].class.format;
        let fits = source != handle
            && self.objects.get(source)?.class.format == format
            && (count == 0 || first.checked_add(count)? <= self.length(source));
        if fits && count > 0 {
            let (size, length) = (format.bytes(), self.length(handle));
            self.append_cells(handle, count)?;
            let [target, source] = self.objects.get_disjoint_mut([handle, source]).ok()?;
            target.buffer[target.front + length * size..][..count * size]
                .copy_from_slice(&source.buffer[source.front + first * size..][..count * size]);
        }
        fits.then_some(())
    }

    fn remove(&mut self, handle: usize, position: usize) -> Option<()> {
        let length = self.length(handle);
        let object = &mut self.objects[handle];
        if position >= length || object.keys.is_some() {
            return None;
        }
        let size = object.class.format.bytes();
        match position {
            0 if length > 1 => object.front += size,
            _ => object.buffer[object.front..]
                .copy_within((position + 1) * size..length * size, position * size),
        }
        self.publish(handle, length - 1);
        Some(())
    }
}

impl Object {
    #[inline]
    fn keys(&self) -> &[i64] {
        self.keys.as_ref().map_or(&[], |keys| keys.as_slice())
    }

    fn bytes(&self) -> usize {
        self.buffer.len() + self.keys().len() * KEY_BYTES
    }
}
