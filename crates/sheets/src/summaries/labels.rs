//! What the words in a row say about whether it is an item.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::header::fold;
use crate::items::Body;
use crate::table::{Kind, Row};
use crate::units;

type Words = LazyLock<HashSet<&'static str>>;

static TOTALS: Words = LazyLock::new(|| {
    words(
        "total totals subtotal subtotals grandtotal totale totali totaal totalt totales totaux totais \
         subtotale subtotaal summe summen gesamt gesamtsumme zwischensumme insgesamt gesamtbetrag \
         endsumme gesamtergebnis übertrag razem ogółem celkem összesen yhteensä toplam итого всего итог \
         разом σύνολο المجموع الإجمالي कुल 合计 合計 总计 總計 総計 小计 小計 합계 총계 소계",
    )
});

/// Words for a total or an average that are also found in the names of things.
static OTHER_SUMMARIES: Words = LazyLock::new(|| {
    words(
        "sum sums tot ttl σ ς ∑ somme suma soma somma som summa ergebnis jumlah tổng сумма 計 \
         average averages avg mean durchschnitt mittelwert moyenne promedio media média gemiddelde \
         średnia среднее 平均 평균",
    )
});

/// Words for other figures that are kept below a table.
static FOOTERS: Words = LazyLock::new(|| {
    words(
        "min max minimum maximum median count std dev stdev stddev deviation variance capacity \
         limit budget target remaining remainder left spare difference balance saldo carried \
         brought tax vat",
    )
});

/// Words that add nothing to one of those.
static FILLERS: Words = LazyLock::new(|| {
    words(
        "grand sub sous overall net gross running final general général generale geral gran parziale \
         weight weights value values amount amounts cost price points item items rows invoices all of \
         for per the and in incl excl due outstanding opening closing forward standard page ht ttc",
    )
});

fn words(list: &'static str) -> HashSet<&'static str> {
    list.split_whitespace().collect()
}

/// From the surest sign of a summary to the surest sign of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// A number is a formula over its own column.
    Formula,
    /// `Total`, `Grand total:`, `Average weight`.
    Summary,
    /// `Kitchen total`.
    EndsInTotal,
    /// `Median`, `Budget` or `Closing balance`, above all the items or below them.
    Footer,
    /// `Total Recall`, `Dim sum`, or a total's word in a column that is not the name.
    Mentions,
    /// No name, where most rows have one.
    Missing,
    Plain,
    /// `INV-1003`, where most rows are named so, or `Invoice` on one of several invoices.
    Serial,
    /// The user says that it is an item.
    Kept,
}

fn split(folded: &str) -> impl Iterator<Item = &str> + Clone {
    folded
        .split(|c: char| !c.is_alphabetic() && c != '∑')
        .filter(|word| !word.is_empty())
}

fn is_summary_word(word: &str) -> bool {
    TOTALS.contains(word) || OTHER_SUMMARIES.contains(word)
}

/// A name without its words for a summary: `Kitchen total` is `kitchen`.
pub(super) fn subject(name: &str) -> String {
    let folded = fold(name);
    let words = folded
        .split([' ', ':'])
        .filter(|word| !word.is_empty() && !is_summary_word(word));
    words.collect::<Vec<_>>().join(" ")
}

fn mentions_total(text: &str) -> bool {
    split(&text.to_lowercase()).any(|word| TOTALS.contains(word) || word == "sum")
}

fn of_text(text: &str) -> Label {
    let folded = text.to_lowercase();
    let words = split(&folded);
    if !words
        .clone()
        .any(|word| is_summary_word(word) || FOOTERS.contains(word))
    {
        return Label::Plain;
    }
    let is_idle =
        |word: &str| FILLERS.contains(word) || (units::is_known(word) && !FOOTERS.contains(word));
    let mut telling = words.filter(|word| !is_idle(word));
    if telling.clone().all(is_summary_word) {
        Label::Summary
    } else if telling
        .clone()
        .last()
        .is_some_and(|word| TOTALS.contains(word) || word == "average")
        || ["subtotal", "total for", "total of"]
            .iter()
            .any(|start| folded.starts_with(start))
    {
        Label::EndsInTotal
    } else if telling.clone().any(is_summary_word) {
        Label::Mentions
    } else if telling.all(|word| FOOTERS.contains(word)) {
        Label::Footer
    } else {
        Label::Plain
    }
}

/// What the names of a series share: `INV-` of `INV-1003`, and nothing of a lone letter.
fn stem(name: &str) -> Option<String> {
    let is_letter = name.len() == 1 && name.starts_with(|c: char| c.is_ascii_alphabetic());
    let stem = name.replace(|c: char| is_letter || c.is_ascii_digit(), "");
    (stem.len() < name.len()).then_some(stem + if is_letter { "a" } else { "0" })
}

fn is_greatest(body: &Body, index: usize) -> bool {
    body.measures.iter().all(|column| {
        let number = |index| column.read(body.rows, index, body.mark)?.as_f64();
        number(index).is_none_or(|own| {
            (0..body.rows.len())
                .filter_map(number)
                .all(|other| other <= own)
        })
    })
}

/// The label of each row, given the column of names.
pub(super) fn all(body: &Body, names: Option<usize>) -> Vec<Label> {
    let rows = body.rows;
    let name = |index: usize| names.map_or("", |column| rows[index].cell(column));
    let stems: Vec<Option<String>> = (0..rows.len()).map(|index| stem(name(index))).collect();
    let mut counts = HashMap::new();
    stems
        .iter()
        .flatten()
        .for_each(|stem| *counts.entry(stem).or_insert(0) += 1);
    let are_named = 2
        * (0..rows.len())
            .filter(|&index| !name(index).is_empty())
            .count()
        >= rows.len();
    let mut filled: Vec<usize> = rows.iter().map(Row::filled).collect();
    filled.sort_unstable();

    let is_serial = |index: usize| {
        let follows = |other: usize| {
            name(other)
                .as_bytes()
                .first()
                .map(|letter| letter.wrapping_add(1))
        };
        let is_next_letter = || {
            let mut pairs = [index.checked_sub(1), Some(index)]
                .into_iter()
                .flatten()
                .filter(|at| at + 1 < rows.len());
            pairs.any(|at| follows(at) == name(at + 1).bytes().next())
        };
        stems[index]
            .as_ref()
            .is_some_and(|stem| 2 * counts[stem] > rows.len() && (stem != "a" || is_next_letter()))
            && rows[index].filled() >= filled[rows.len() / 2]
    };
    let mut namesakes = HashMap::new();
    (0..rows.len()).for_each(|index| *namesakes.entry(name(index)).or_insert(0) += 1);
    let references = body.header.references();
    // Subtotals share a name too, but they have no reference and are not most of the rows. Other
    // words in the row may be its real name.
    let shares_name = |index: usize| {
        let (row, count) = (&rows[index], namesakes[name(index)]);
        let has_reference =
            references.is_some_and(|column| row.cell(column).contains(char::is_numeric));
        let texts = row
            .cells
            .iter()
            .filter(|cell| cell.contains(char::is_alphabetic));
        count > 1
            && name(index).contains(char::is_alphabetic)
            && row.filled() >= filled[rows.len() / 2]
            && (has_reference || (2 * count > rows.len() && texts.count() == 1))
    };
    let label = |(index, row): (usize, &Row)| {
        if body
            .measures
            .iter()
            .any(|column| row.kind(column.place) == Kind::Summary)
        {
            return Label::Formula;
        }
        let is_other = |&column: &usize| {
            Some(column) != names && body.measures.iter().all(|own| own.place != column)
        };
        let others = (0..row.cells.len())
            .filter(is_other)
            .map(|column| of_text(row.cell(column)));
        match (of_text(name(index)), others.min().unwrap_or(Label::Plain)) {
            (Label::Plain, other) if name(index).is_empty() && other < Label::Plain => other,
            (Label::Plain, _) if name(index).is_empty() && are_named => Label::Missing,
            // `Average` is also a rating.
            (Label::Plain, Label::Summary | Label::EndsInTotal)
                if row.cells.iter().any(mentions_total) =>
            {
                Label::Mentions
            }
            (Label::Plain, _) if is_serial(index) || shares_name(index) => Label::Serial,
            (own, _) => own,
        }
    };
    let mut labels: Vec<Label> = rows.iter().enumerate().map(label).collect();
    // Among the items, such a name is an item's. So is `Max`, if it is alone and not the greatest.
    let is_item = |label: &Label| *label > Label::Footer;
    let first = labels.iter().position(is_item).unwrap_or(0);
    let last = labels.iter().rposition(is_item).unwrap_or(labels.len());
    for index in 0..labels.len() {
        let is_alone =
            (index == 0 && first == 1) || (index == last + 1 && index + 1 == labels.len());
        let is_person = is_alone && name(index) == "Max" && !is_greatest(body, index);
        if labels[index] == Label::Footer && ((first..=last).contains(&index) || is_person) {
            labels[index] = Label::Plain;
        }
    }
    labels
}
