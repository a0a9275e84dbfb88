//! Divisors, primes and remainders of 64-bit numbers.

use num_integer::gcd;

/// Miller-Rabin with these bases is exact below 2^64.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

#[inline]
pub(crate) fn multiply_mod(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

fn power_mod(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut power = 1 % modulus;
    while exponent > 0 {
        if exponent % 2 == 1 {
            power = multiply_mod(power, base, modulus);
        }
        base = multiply_mod(base, base, modulus);
        exponent /= 2;
    }
    power
}

/// Divides modulo `modulus`, with which `divisor` must share no factor.
pub(crate) fn divide_mod(dividend: u64, divisor: u64, modulus: u64) -> u64 {
    let (mut remainder, mut next_remainder) = (i128::from(modulus), i128::from(divisor));
    let (mut inverse, mut next_inverse) = (0, 1);
    while next_remainder != 0 {
        let quotient = remainder / next_remainder;
        (remainder, next_remainder) = (next_remainder, remainder % next_remainder);
        (inverse, next_inverse) = (next_inverse, inverse - quotient * next_inverse);
    }
    multiply_mod(dividend, inverse.rem_euclid(modulus.into()) as u64, modulus)
}

pub(crate) fn is_prime(n: u64) -> bool {
    if n < 2 || SMALL_PRIMES.iter().any(|&prime| n.is_multiple_of(prime)) {
        return SMALL_PRIMES.contains(&n);
    }
    let twos = (n - 1).trailing_zeros();
    SMALL_PRIMES.iter().all(|&base| {
        let start = power_mod(base, (n - 1) >> twos, n);
        let squares = std::iter::successors(Some(start), |&x| Some(multiply_mod(x, x, n)));
        start == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}

/// The prime factors of `n`, with repeats, smallest first.
pub(crate) fn prime_factors(n: u64) -> Vec<u64> {
    if n < 2 {
        return Vec::new();
    }
    if is_prime(n) {
        return vec![n];
    }
    let divisor = proper_divisor(n);
    let mut factors = [prime_factors(divisor), prime_factors(n / divisor)].concat();
    factors.sort_unstable();
    factors
}

/// Splits a composite number by Pollard's rho method.
fn proper_divisor(n: u64) -> u64 {
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return prime;
    }
    let mut increment = 0;
    loop {
        increment += 1;
        let next = |x: u64| ((u128::from(x).pow(2) + increment) % u128::from(n)) as u64;
        let (mut slow, mut fast, mut divisor) = (2, 2, 1);
        while divisor == 1 {
            (slow, fast) = (next(slow), next(next(fast)));
            divisor = gcd(slow.abs_diff(fast), n);
        }
        if divisor != n {
            return divisor;
        }
    }
}

/// The primes up to and including `limit`, by the sieve of Eratosthenes.
pub(crate) fn primes_up_to(limit: usize) -> impl Iterator<Item = usize> {
    let mut is_composite = vec![false; limit + 1];
    (2..=limit).filter(move |&n| {
        if is_composite[n] {
            return false;
        }
        for multiple in (n.saturating_mul(n)..=limit).step_by(n) {
            is_composite[multiple] = true;
        }
        true
    })
}
