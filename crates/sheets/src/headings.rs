//! The headings that people write in place of `weight`, `value`, `quantity` and `name`.

use crate::header::{Role, without_brackets, without_unit};

const WEIGHTS: &str =
    "cost costs salary hours hrs duration effort mass wt gewicht kosten poids peso";
const VALUES: &str =
    "benefit benefits npv points pts score utility usefulness worth wert nutzen valeur valor";

/// An earlier one wins, as it is the more likely to be a part of a later one.
const NAMES: &str = "task feature product produkt article artikel player cargo title initiative \
                     activity project projekt";

/// Words that leave a heading's meaning as it is, as in `Unit cost` and `Weight each`.
const QUALIFIERS: &str = "unit each ea per item piece est estimated expected proj projected";

/// Words for how many there are to choose from, and the words that go with them.
const STOCK: &str = "stock available availability avail hand inventory copies bestand lagerbestand";
const STOCK_QUALIFIERS: &str = "in on qty quantity units items number no of level current max";

/// Words for what is left to pay, and words that make such a heading one of time.
const BALANCES: &str = "balance bal outstanding due unpaid owed owing remaining open saldo offen";
const TIMES: &str = "date day days month months year";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

fn words(heading: &str) -> impl Iterator<Item = &str> + Clone {
    heading
        .split([' ', '.', '-', '/', '#'])
        .filter(|word| !word.is_empty())
}

/// The only word of a heading that is no unit and no qualifier: `cost` of `Unit cost ($)`.
pub(crate) fn noun(heading: &str) -> Option<String> {
    // `Pts` is a unit in `Score pts`, and the noun in `Proj Pts`.
    [without_brackets, without_unit].iter().find_map(|spell| {
        let heading = spell(heading);
        let mut nouns = words(&heading).filter(|word| !has(QUALIFIERS, word));
        let noun = nouns.next()?;
        nouns.next().is_none().then(|| noun.to_owned())
    })
}

/// Whether a heading is that of one copy, or of an estimate.
pub(crate) fn is_qualified(heading: &str) -> bool {
    words(&without_brackets(heading)).any(|word| has(QUALIFIERS, word))
}

/// Whether a [`noun`] is another word for a weight or a value.
pub(crate) fn is_synonym(role: Role, noun: &str) -> bool {
    match role {
        Role::Weight => has(WEIGHTS, noun),
        Role::Value => has(VALUES, noun),
        _ => false,
    }
}

/// How well a heading such as `Product` or `Task name` suits the names: the less the better.
pub(crate) fn name_rank(heading: &str) -> Option<usize> {
    let heading = without_brackets(heading);
    let noun = heading.trim_end_matches(" name").trim_end_matches('s');
    NAMES.split(' ').position(|own| own == noun)
}

/// `In stock`, `Qty available`, `On hand`.
pub(crate) fn is_stock(heading: &str) -> bool {
    let heading = without_brackets(heading);
    let mut telling = words(&heading).filter(|word| !has(STOCK_QUALIFIERS, word));
    telling.clone().next().is_some() && telling.all(|word| has(STOCK, word))
}

/// `Balance` or `Amount due`, and not `Days outstanding`.
pub(crate) fn is_balance(heading: &str) -> bool {
    let heading = without_brackets(heading);
    let mentions = |list| words(&heading).any(|word| has(list, word));
    mentions(BALANCES) && !mentions(TIMES)
}
