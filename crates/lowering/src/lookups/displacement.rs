//! Sparse keys in two arrays, by row displacement, so that a table's vectors can look them up.
//!
//! A key's slot in the box round all the keys is cut into a *line* and a *place* in that line. The
//! lines are laid over each other, each at an offset where its keys meet no others.

/// The arrays may have this many elements for each key, or [`FREE_ELEMENTS`] each.
const ELEMENTS_PER_KEY: i64 = 32;
const FREE_ELEMENTS: i64 = 1 << 16;
/// A side beyond [`LONG_SIDE`] may have only this many, or interning the keys takes far less memory.
const LONG_SIDE_PER_KEY: i64 = 4;
const LONG_SIDE: i64 = 1 << 21;
/// The step between the offsets that are tried for a line grows by one after this many.
const TRIES_AT_A_STEP: usize = 4;

/// The key at position `p`, of `n`, has the entry `line × n + p` at `offsets[line] + place`. No other
/// entry of any line is among the `n` from `line × n`, and an empty one is -1.
pub struct Displaced {
    pub offsets: Vec<i64>,
    pub entries: Vec<i64>,
}

fn most_elements(keys: usize) -> i64 {
    FREE_ELEMENTS.max(keys as i64 * ELEMENTS_PER_KEY)
}

/// The most lines, and the most places in a line, for this many keys.
pub fn longest_side(keys: usize) -> i64 {
    most_elements(keys).min(LONG_SIDE.max(keys as i64 * LONG_SIDE_PER_KEY))
}

/// Packs distinct slots, of `lines` lines of `width` places, unless that takes too much room.
pub fn displace(slots: &[i64], lines: i64, width: i64) -> Option<Displaced> {
    let (count, most) = (slots.len() as i64, most_elements(slots.len()));
    let sides_fit = lines.max(width) <= longest_side(slots.len());
    (sides_fit && lines.checked_mul(count).is_some()).then_some(())?;
    let keys = slots.iter().zip(0..);
    let mut keys: Vec<_> = keys
        .map(|(slot, at)| (slot / width, (slot % width) as usize, at))
        .collect();
    keys.sort_unstable();
    let (mut offsets, mut entries) = (vec![0; lines as usize], vec![-1; width as usize]);
    let mut offset = 0;
    for line in keys.chunk_by(|a, b| a.0 == b.0) {
        for tries in 0.. {
            let is_free = |place: usize| entries.get(offset + place).is_none_or(|&entry| entry < 0);
            if line.iter().all(|&(_, place, _)| is_free(place)) {
                break;
            }
            offset += 1 + tries / TRIES_AT_A_STEP;
        }
        (offset as i64 <= most).then_some(())?;
        entries.resize(offset + width as usize, -1);
        for &(line, place, position) in line {
            offsets[line as usize] = offset as i64;
            entries[offset + place] = line * count + position;
        }
    }
    Some(Displaced { offsets, entries })
}

#[cfg(test)]
mod tests {
    use super::displace;

    #[test]
    fn many_keys_in_a_vast_box_are_left_to_interning() {
        let diagonal = |width: i64| (0..200_000).map(|at| at * (width + 1)).collect::<Vec<_>>();
        assert!(displace(&diagonal(1 << 18), 1 << 18, 1 << 18).is_some());
        assert!(displace(&diagonal(1 << 22), 1 << 22, 1 << 22).is_none());
    }
}
