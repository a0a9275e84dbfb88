//! The way from a kernel to the functions of floats that no instruction computes.

use subproblem_recurrence::Elementary;

/// The bytes in each vector of a request: those of the widest machine code.
pub const REQUESTED_VECTOR: usize = 32;
const LANES: usize = REQUESTED_VECTOR / size_of::<f64>();

/// What a kernel passes on its stack: a vector for each operand, and then the mask.
#[repr(C)]
pub struct Request {
    /// The results replace the first.
    operands: [[f64; LANES]; Elementary::MOST_OPERANDS],
    mask: [u64; LANES],
}

/// Computes the lanes whose mask is set. A scalar fills all lanes alike, and is computed once.
pub extern "C" fn apply(request: &mut Request, function: Elementary) {
    let Request {
        operands: [xs, ys, zs],
        mask,
    } = request;
    let mut last = None;
    for lane in 0..LANES {
        if mask[lane] != 0 {
            let bits = (xs[lane].to_bits(), ys[lane].to_bits(), zs[lane].to_bits());
            xs[lane] = match last {
                Some((same, result)) if same == bits => result,
                _ => function.at([xs[lane], ys[lane], zs[lane]]),
            };
            last = Some((bits, xs[lane]));
        }
    }
}
