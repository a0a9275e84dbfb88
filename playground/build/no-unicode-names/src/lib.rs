//! The names of all characters would be a quarter of the playground's download, so it has none.
//! `subproblem-syntax` refuses `\N{…}` there, by name.

/// Knows no name.
pub fn character(_name: &str) -> Option<char> {
    None
}
