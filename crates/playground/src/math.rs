//! Correctly rounded functions, in place of those that Rust links for WebAssembly.
//!
//! CPython uses the system's, which on most systems are almost always correctly rounded. Rust's are
//! often a bit off, even for `exp(1)`.

macro_rules! replace {
    ($($name:ident($($argument:ident),*) = $correct:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),*) -> f64 {
            pxfm::$correct($($argument),*)
        }
    )*};
}

replace! {
    acos(x) = f_acos;
    asin(x) = f_asin;
    atan(x) = f_atan;
    atan2(y, x) = f_atan2;
    cos(x) = f_cos;
    cosh(x) = f_cosh;
    exp(x) = f_exp;
    exp2(x) = f_exp2;
    log(x) = f_log;
    log2(x) = f_log2;
    pow(x, y) = f_pow;
    sin(x) = f_sin;
    tan(x) = f_tan;
}
