//! The options that say how to read a spreadsheet.

use subproblem::catalogue::sheet::{BlankGroup, DecimalMark, Lines, Options};

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct SheetOptions {
    /// The sheet of an .xlsx or .ods workbook, by name or number
    #[arg(long, value_name = "NAME", requires = "path")]
    sheet: Option<String>,
    /// The heading of the column of names
    #[arg(long, value_name = "HEADING", requires = "path")]
    name_column: Option<String>,
    /// The heading of the column of weights; repeat it for several limits
    #[arg(long, value_name = "HEADING", requires = "path")]
    weight_column: Vec<String>,
    /// The heading of the column of values
    #[arg(long, value_name = "HEADING", requires = "path")]
    value_column: Option<String>,
    /// The heading of the column of quantities
    #[arg(long, value_name = "HEADING", requires = "path")]
    quantity_column: Option<String>,
    /// Choose one item from each group in this column, or with perGroup=at-most-one perhaps none
    #[arg(long, value_name = "HEADING", requires = "path")]
    group_column: Option<String>,
    /// The heading of the column of amounts, for subset-sum
    #[arg(long, value_name = "HEADING", requires = "path")]
    amount_column: Option<String>,
    /// The decimal mark, where the numbers leave it in doubt
    #[arg(long, value_name = "MARK", requires = "path")]
    decimal_mark: Option<Mark>,
    /// What a blank group means, where that is in doubt
    #[arg(long, value_name = "MEANING", requires = "group_column")]
    blank_group: Option<Blank>,
    /// Lines that are not items, such as 4,9 or 20-25
    #[arg(long, value_name = "LINES", requires = "path")]
    skip_rows: Option<Lines>,
    /// Lines that are items though they look like totals, or all
    #[arg(long, value_name = "LINES", requires = "path")]
    keep_rows: Option<Lines>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Mark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Blank {
    /// The group of the row above
    Above,
    /// No group
    None,
}

impl SheetOptions {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.sheet = self.sheet.clone();
        options.name_column = self.name_column.clone();
        options.weight_column = self.weight_column.clone();
        options.value_column = self.value_column.clone();
        options.quantity_column = self.quantity_column.clone();
        options.group_column = self.group_column.clone();
        options.amount_column = self.amount_column.clone();
        options.decimal_mark = self.decimal_mark.map(|mark| match mark {
            Mark::Point => DecimalMark::Point,
            Mark::Comma => DecimalMark::Comma,
        });
        options.blank_group = self.blank_group.map(|blank| match blank {
            Blank::Above => BlankGroup::Above,
            Blank::None => BlankGroup::None,
        });
        options.skip_rows = self.skip_rows.clone().unwrap_or_default();
        options.keep_rows = self.keep_rows.clone().unwrap_or_default();
        options
    }
}
