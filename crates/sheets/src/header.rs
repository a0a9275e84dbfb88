//! Finding a sheet's header and its columns.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use crate::items::is_unlimited;
use crate::numerals::is_number;
use crate::remark::{listed, quoted};
use crate::table::Row;
use crate::{Options, Question, Remark, headings, units};

/// How many rows of titles may come before the header.
pub(crate) const MOST_TITLE_ROWS: usize = 100;

/// How many rows are looked at to tell a column of numbers from one of text.
const SAMPLE_ROWS: usize = 200;

/// Words in the heading of a column of amounts, and in that of a column of references.
const AMOUNT_WORDS: [&str; 6] = ["amount", "amt", "betrag", "montant", "importe", "bedrag"];
const REFERENCE_WORDS: [&str; 8] = ["#", "id", "no", "nr", "num", "number", "ref", "reference"];

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Weight,
    Value,
    Quantity,
    Group,
    Amount,
}

impl Role {
    /// The headings that need no option. An earlier one wins over a later one.
    fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Name => &["name", "names", "item name", "item", "items"],
            Self::Weight => &["weight", "weights"],
            Self::Value => &["value", "values", "profit", "profits"],
            Self::Quantity => &["quantity", "quantities", "qty"],
            Self::Group => &["group", "groups"],
            Self::Amount => &["amount", "amounts", "nums"],
        }
    }

    pub fn word(self) -> &'static str {
        self.headings()[0]
    }

    pub fn plural(self) -> &'static str {
        self.headings()[1]
    }

    /// Whether it is a number that every item has.
    fn is_measure(self) -> bool {
        matches!(self, Self::Weight | Self::Value | Self::Amount)
    }

    fn option(self) -> String {
        format!("{}-column", self.word())
    }
}

/// How like a header a row is: the more the better.
pub(crate) type Rank = (usize, usize, Reverse<usize>);

/// The columns that are wanted.
pub(crate) struct Search<'a> {
    pub question: Question,
    pub options: &'a Options,
    /// Each role, with the heading that the user chose for it.
    wanted: Vec<(Role, Option<&'a str>)>,
}

impl<'a> Search<'a> {
    pub fn new(question: Question, options: &'a Options) -> Result<Self, Remark> {
        let mut wanted = vec![(Role::Name, options.name_column.as_deref())];
        let mut knapsack: Vec<_> = (options.weight_column.iter())
            .map(|heading| (Role::Weight, Some(heading.as_str())))
            .collect();
        knapsack.extend(knapsack.is_empty().then_some((Role::Weight, None)));
        knapsack.push((Role::Value, options.value_column.as_deref()));
        knapsack.push((Role::Quantity, options.quantity_column.as_deref()));
        knapsack.extend(
            options
                .group_column
                .as_deref()
                .map(|heading| (Role::Group, Some(heading))),
        );
        let subset_sum = vec![(Role::Amount, options.amount_column.as_deref())];
        let (own, foreign) = match question {
            Question::Knapsack => (knapsack, subset_sum),
            Question::SubsetSum => (subset_sum, knapsack),
        };
        if let Some((role, _)) = foreign.iter().find(|(_, heading)| heading.is_some()) {
            let remark = Remark::new("this problem takes no").option(&role.option(), &[]);
            return Err(remark
                .text("; name its numbers with")
                .option(&own[0].0.option(), &[]));
        }
        wanted.extend(own);
        Ok(Self {
            question,
            options,
            wanted,
        })
    }

    /// Whether the user chose this heading for some role.
    fn is_taken(&self, cell: &str) -> bool {
        let mut chosen = self
            .wanted
            .iter()
            .filter_map(|(_, heading)| heading.map(fold));
        chosen.any(|heading| [fold(cell), without_brackets(cell)].contains(&heading))
    }

    /// The cells that head a role's column, of which there should be one.
    fn find(&self, row: &Row, (role, chosen): (Role, Option<&str>)) -> Vec<usize> {
        let mut found = self.find_usual(row, (role, chosen));
        if chosen.is_some() || !matches!(role, Role::Weight | Role::Value) {
            return found;
        }
        let nouns: Vec<(usize, String)> = (row.cells.iter().enumerate())
            .filter(|(_, cell)| !self.is_taken(cell))
            .filter_map(|(column, cell)| Some((column, headings::noun(cell)?)))
            .collect();
        let with = |test: &dyn Fn(usize, &str) -> bool| -> Vec<usize> {
            let passing = nouns.iter().filter(|(column, noun)| test(*column, noun));
            passing.map(|&(column, _)| column).collect()
        };
        // Beside `Weight each`, a plain `Weight` may be that of all the copies.
        let usual = found
            .first()
            .and_then(|&column| headings::noun(row.cell(column)));
        found.extend(with(&|column, noun| {
            usual
                .as_ref()
                .map_or(role.headings().contains(&noun), |usual| usual == noun)
                && headings::is_qualified(row.cell(column))
        }));
        if !found.is_empty() {
            return found;
        }
        // A price is a weight beside a value, and a value beside a weight.
        let other = if role == Role::Weight {
            Role::Value
        } else {
            Role::Weight
        };
        let is_other =
            |noun: &str| other.headings().contains(&noun) || headings::is_synonym(other, noun);
        let has_other =
            !self.wanted.contains(&(other, None)) || nouns.iter().any(|(_, noun)| is_other(noun));
        with(&|_, noun| headings::is_synonym(role, noun) || (noun == "price" && has_other))
    }

    /// The cells with the heading that the user chose, or else with one of the role's own.
    fn find_usual(&self, row: &Row, (role, chosen): (Role, Option<&str>)) -> Vec<usize> {
        let headings = chosen.map_or_else(
            || {
                role.headings()
                    .iter()
                    .map(|&heading| heading.into())
                    .collect()
            },
            |heading| vec![fold(heading)],
        );
        let spellings = [fold, without_brackets, without_unit];
        for spelling in &spellings[usize::from(chosen.is_none())..] {
            let cells: Vec<String> = row.cells.iter().map(spelling).collect();
            for heading in &headings {
                let is_match = |&column: &usize| {
                    cells[column] == *heading
                        && (chosen.is_some() || !self.is_taken(row.cell(column)))
                };
                let found: Vec<usize> = (0..cells.len()).filter(is_match).collect();
                if !found.is_empty() {
                    return found;
                }
            }
        }
        Vec::new()
    }

    /// The row that looks most like the header, and its place.
    pub fn best_row(&self, rows: &[Row]) -> Option<(Rank, usize)> {
        let measures = || self.wanted.iter().filter(|(role, _)| role.is_measure());
        let rank = |row: &Row| {
            let found = measures()
                .filter(|&&wanted| !self.find(row, wanted).is_empty())
                .count();
            // Cut at the wrong delimiter, an item is one long word.
            let is_word = |cell: &&str| {
                cell.starts_with(char::is_alphabetic) && !cell.split([',', ';']).any(is_number)
            };
            let words = row.cells.iter().filter(is_word).count();
            let has_number = row.cells.iter().any(is_number);
            match self.question {
                Question::Knapsack if found == measures().count() => (found, 0, Reverse(row.line)),
                // `Amount,6159.92` may stand above the table, and an item may have many words.
                _ if has_number && found == 0 => (0, 0, Reverse(row.line)),
                _ if has_number => (found, 0, Reverse(row.line)),
                _ => (found, words, Reverse(row.line)),
            }
        };
        rows.iter().take(MOST_TITLE_ROWS).map(rank).zip(0..).max()
    }

    /// The header, and the place of the first row below it.
    pub fn header(&self, rows: &[Row]) -> Result<(Header, usize), Remark> {
        let ((found, words, _), place) = self
            .best_row(rows)
            .ok_or_else(|| Remark::new("the file is empty"))?;
        let is_list = |row: &Row| row.cells.len() == 1 && is_number(row.cell(0));
        if self.question == Question::SubsetSum
            && self.options.amount_column.is_none()
            && is_list(&rows[0])
        {
            let row = Row {
                cells: vec![Role::Amount.word()].into(),
                ..Row::default()
            };
            return Ok((
                Header {
                    row,
                    columns: vec![(Role::Amount, 0)],
                    guessed: Vec::new(),
                },
                0,
            ));
        }
        let (least_words, headings) = match self.question {
            Question::Knapsack => (2, "the headings `weight` and `value`"),
            Question::SubsetSum => (1, "the heading `amount`"),
        };
        if found == 0 && words < least_words {
            return Err(Remark::new(format!(
                "no row has {headings}, between commas, semicolons or tabs; add a header"
            )));
        }
        let mut header = Header {
            row: rows[place].clone(),
            columns: Vec::new(),
            guessed: Vec::new(),
        };
        for &wanted in &self.wanted {
            self.add_column(&mut header, wanted, &rows[place + 1..])?;
        }
        Ok((header, place + 1))
    }

    /// Adds the columns that may have a role, though their headings alone do not show it.
    fn add_candidates(&self, found: &mut Vec<usize>, header: &Header, role: Role, below: &[Row]) {
        let heading = |column: usize| header.row.cell(column);
        let free = header
            .unused()
            .filter(|&column| !self.is_taken(heading(column)));
        match role {
            Role::Name if found.is_empty() && self.question == Question::Knapsack => {
                let ranked =
                    free.filter_map(|column| Some((headings::name_rank(heading(column))?, column)));
                found.extend(ranked.min().map(|(_, column)| column));
            }
            // `Stock` may also head the names of shares, and `Available` dates.
            Role::Quantity => found.extend(free.filter(|&column| {
                headings::is_stock(heading(column))
                    && is_mostly(below, column, |cell| is_number(cell) || is_unlimited(cell))
            })),
            Role::Amount => {
                if found.is_empty() {
                    found.extend(header.guess_amounts(below));
                }
                if let [amounts] = found[..] {
                    found.extend(free.filter(|&column| {
                        column != amounts
                            && headings::is_balance(heading(column))
                            && is_mostly(below, column, is_number)
                    }));
                }
            }
            _ => {}
        }
    }

    fn add_column(
        &self,
        header: &mut Header,
        (role, chosen): (Role, Option<&str>),
        below: &[Row],
    ) -> Result<(), Remark> {
        let (row, word) = (&header.row, role.word());
        let mut found = self.find(row, (role, chosen));
        if chosen.is_none() {
            self.add_candidates(&mut found, header, role, below);
        }
        let message = match found[..] {
            [column] if header.columns.contains(&(role, column)) => {
                format!(
                    "the column {} is named twice with",
                    quoted(row.cell(column))
                )
            }
            [column] => {
                if role != Role::Name && self.find_usual(row, (role, chosen)).is_empty() {
                    header.guessed.push((role, column));
                }
                header.columns.push((role, column));
                return Ok(());
            }
            [] if chosen.is_none() && !role.is_measure() => return Ok(()),
            [] => {
                let headings = listed(row.cells.iter().filter(|cell| !cell.is_empty()).map(quoted));
                format!(
                    "no column is headed {}; name one of {headings} with",
                    quoted(chosen.unwrap_or(word))
                )
            }
            [first, second, ..] => format!(
                "columns {} ({}) and {} ({}) could both be the {word}; rename one, or choose with",
                first + 1,
                quoted(row.cell(first)),
                second + 1,
                quoted(row.cell(second)),
            ),
        };
        Err(Remark::at(row.line, message).option(&role.option(), &[]))
    }
}

/// Whether most of the first cells of a column that are not empty pass a test.
pub(crate) fn is_mostly(rows: &[Row], column: usize, test: impl Fn(&str) -> bool) -> bool {
    let cells = rows.iter().take(SAMPLE_ROWS).map(|row| row.cell(column));
    let cells = cells.filter(|cell| !cell.is_empty());
    2 * cells.clone().filter(|cell| test(cell)).count() > cells.count()
}

/// Text without differences of letter case, spacing or Unicode form.
pub(crate) fn fold(text: &str) -> String {
    let text: String = text.nfkc().collect();
    let words: Vec<&str> = text
        .split(|c: char| c == '_' || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").to_lowercase()
}

/// `Weight (kg)` is `weight`.
pub(crate) fn without_brackets(heading: &str) -> String {
    let name = heading.split(['(', '[', '（']).next().unwrap_or_default();
    fold(name.trim_matches(['#', '*', ':', ' ', '"']))
}

/// `Weight in kg` and `weight_g` are `weight` too.
pub(crate) fn without_unit(heading: &str) -> String {
    let name = without_brackets(heading);
    match name.rsplit_once([' ', '/']) {
        Some((rest, unit)) if units::is_known(unit) => rest
            .trim_end_matches(" in")
            .trim_end_matches([',', '/', ' '])
            .into(),
        _ => name,
    }
}

#[derive(Debug)]
pub(crate) struct Header {
    pub row: Row,
    columns: Vec<(Role, usize)>,
    /// The columns of numbers that have none of their roles' own headings.
    pub guessed: Vec<(Role, usize)>,
}

impl Header {
    pub fn column(&self, role: Role) -> Option<usize> {
        let found = self.columns.iter().find(|(own, _)| *own == role);
        found.map(|&(_, column)| column)
    }

    /// The weights and then the value, or else the amount.
    pub fn measures(&self) -> impl Iterator<Item = (Role, usize)> + Clone {
        self.columns
            .iter()
            .copied()
            .filter(|(role, _)| role.is_measure())
    }

    /// The columns that have a heading and no role.
    pub fn unused(&self) -> impl Iterator<Item = usize> {
        let is_used = |column| self.columns.iter().any(|&(_, used)| used == column);
        (0..self.row.cells.len())
            .filter(move |&column| !self.row.cell(column).is_empty() && !is_used(column))
    }

    fn mentions(&self, column: usize, words: &[&str]) -> bool {
        let heading = fold(self.row.cell(column));
        heading
            .split([' ', '.', '-', '(', ':'])
            .any(|word| words.contains(&word))
    }

    /// The only column of numbers that is called an amount, or else the only one of any but labels.
    fn guess_amounts(&self, rows: &[Row]) -> Option<usize> {
        let mut columns: Vec<usize> = self
            .unused()
            .filter(|&column| is_mostly(rows, column, is_number))
            .collect();
        if columns
            .iter()
            .any(|&column| self.mentions(column, &AMOUNT_WORDS))
        {
            columns.retain(|&column| self.mentions(column, &AMOUNT_WORDS));
        } else if columns.len() > 1 {
            columns.retain(|&column| !self.mentions(column, &REFERENCE_WORDS));
        }
        columns.pop().filter(|_| columns.is_empty())
    }

    /// The column of invoice numbers or the like.
    pub fn references(&self) -> Option<usize> {
        self.unused()
            .find(|&column| self.mentions(column, &REFERENCE_WORDS))
    }

    /// The column to call the items by: their names, their references or their labels.
    pub fn callings(&self, rows: &[Row]) -> Option<usize> {
        let references = self
            .references()
            .filter(|_| self.column(Role::Amount).is_some());
        self.column(Role::Name)
            .or(references)
            .or_else(|| self.labels(rows))
    }

    /// The column of names or, failing that, the first unused one of words, or of anything.
    pub fn labels(&self, rows: &[Row]) -> Option<usize> {
        let is_text = |cell: &str| cell.contains(char::is_alphabetic) && !is_number(cell);
        (self.column(Role::Name))
            .or_else(|| {
                self.unused()
                    .find(|&column| is_mostly(rows, column, is_text))
            })
            .or_else(|| self.unused().next())
    }
}
