//! Why a loop gets no shortcut.

/// The condition of a shortcut that did not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Obstacle {
    #[error("floats would round differently in another order")]
    Floats,
    #[error("it takes a square root")]
    SquareRoot,
    #[error("a number needs more than 62 bits")]
    TooWide,
    #[error("the loop does more than take a least, a greatest or a sum")]
    NotAReduction,
    #[error("the loop holds another that is not a sum of the data")]
    Nested,
    #[error("{0} depends on both the state and the loop's variable, and does not split")]
    Unsplit(String),
    #[error("the term multiplies the state and the loop's variable in more than one way")]
    NotALine,
    #[error("the loop compares more than one key, and the data is not sorted by the others")]
    SeveralKeys,
    #[error("the loop compares a key that is not plain data, or has a stride too")]
    UnfitKey,
    #[error("the term is a line, and its condition is on data that is not sorted")]
    KeyedLine,
    #[error("the loop has too many cases")]
    TooManyCases,
    #[error("too few states share each term of the loop")]
    Unshared,
    #[error("the costs don't satisfy the quadrangle inequality, which Knuth's bounds need")]
    NotMonge,
    #[error("a term that the loop may skip fails, or a number needs more than 62 bits")]
    Unsettled,
    #[error("its tables would not fit in memory")]
    Memory,
}
