//! The layouts in which researchers publish instances. In each, profit comes before weight.

use std::iter::Peekable;

use serde_json::{Number, Value};
use subproblem::catalogue::Values;
use subproblem::catalogue::sheet::Remark;

/// Its name, if its file can hold many, and its arguments.
type Instance = (Option<String>, Values);

/// The name of the format that a text is in, if it is in one.
pub fn recognise(text: &str) -> Option<&'static str> {
    type Reader = fn(&str) -> Result<Vec<Instance>, Remark>;
    let readers: [(_, Reader); 4] = [
        ("plain", plain),
        ("kplib", kplib),
        ("jooken", jooken),
        ("pisinger-csv", pisinger),
    ];
    let found = readers.into_iter().find(|(_, read)| read(text).is_ok());
    found.map(|(name, _)| name)
}

/// `n capacity`, then the items, then perhaps a known solution.
pub fn plain(text: &str) -> Result<Vec<Instance>, Remark> {
    let mut lines = lines(text);
    let first = lines.expect("n capacity")?;
    let count = first.count(0)?;
    let items = lines.items(count, "profit weight")?;
    lines.0.next_if(|line| {
        line.fields.len() == count && line.fields.iter().all(|&field| matches!(field, "0" | "1"))
    });
    lines.end(count)?;
    Ok(vec![items.into_instance(first.number(1)?)])
}

/// `n`, `capacity`, then the items.
pub fn kplib(text: &str) -> Result<Vec<Instance>, Remark> {
    let mut lines = lines(text);
    let count = lines.expect("n")?.count(0)?;
    let capacity = lines.expect("capacity")?.number(0)?;
    let items = lines.items(count, "profit weight")?;
    lines.end(count)?;
    Ok(vec![items.into_instance(capacity)])
}

/// `n`, then the numbered items, then `capacity`.
pub fn jooken(text: &str) -> Result<Vec<Instance>, Remark> {
    let mut lines = lines(text);
    let count = lines.expect("n")?.count(0)?;
    let items = lines.items(count, "id profit weight")?;
    let capacity = lines.expect("capacity")?.number(0)?;
    lines.end(count)?;
    Ok(vec![items.into_instance(capacity)])
}

/// Any number of named instances, each with its known solution, which is not read.
pub fn pisinger(text: &str) -> Result<Vec<Instance>, Remark> {
    let mut lines = lines(text);
    let mut instances = Vec::new();
    while instances.is_empty() || lines.0.peek().is_some() {
        let name = lines.expect("name")?.fields[0];
        let count = lines.labelled("n", "n N")?.count(1)?;
        let capacity = lines.labelled("c", "c CAPACITY")?.number(1)?;
        for label in ["z", "time"] {
            lines.0.next_if(|line| line.fields[0] == label);
        }
        let items = lines.items(count, "index profit weight chosen")?;
        lines.0.next_if(|line| line.fields[0].starts_with("---"));
        instances.push((Some(name.to_owned()), items.into_instance(capacity).1));
    }
    Ok(instances)
}

struct Line<'a> {
    number: usize,
    fields: Vec<&'a str>,
}

impl Line<'_> {
    fn count(&self, field: usize) -> Result<usize, Remark> {
        let text = self.fields[field];
        let fault = || Remark::at(self.number, format!("`{text}` is not a number of items"));
        text.parse().map_err(|_| fault())
    }

    fn number(&self, field: usize) -> Result<Value, Remark> {
        let text = self.fields[field];
        match text.parse::<Number>() {
            Ok(number) if !text.starts_with('-') => Ok(number.into()),
            _ => Err(Remark::at(
                self.number,
                format!("`{text}` is not a number of at least 0"),
            )),
        }
    }

    fn unlike(&self, layout: &str) -> Remark {
        let shown = self.fields[..self.fields.len().min(5)].join(" ");
        let more = if self.fields.len() > 5 { " ..." } else { "" };
        let message = format!("expected `{layout}`, but found `{shown}{more}`; is --format right?");
        Remark::at(self.number, message)
    }
}

/// The lines that are not blank.
struct Lines<I: Iterator>(Peekable<I>);

fn lines(text: &str) -> Lines<impl Iterator<Item = Line<'_>>> {
    let lines = std::iter::zip(1.., text.lines()).map(|(number, line)| {
        let fields = line.split(|c: char| c == ',' || c.is_whitespace());
        let fields = fields.filter(|field| !field.is_empty()).collect();
        Line { number, fields }
    });
    Lines(lines.filter(|line| !line.fields.is_empty()).peekable())
}

impl<'a, I: Iterator<Item = Line<'a>>> Lines<I> {
    /// The next line, which must have a field for each word of `layout`.
    fn expect(&mut self, layout: &str) -> Result<Line<'a>, Remark> {
        match self.0.next() {
            Some(line) if line.fields.len() == layout.split(' ').count() => Ok(line),
            Some(line) => Err(line.unlike(layout)),
            None => Err(Remark::new(format!(
                "the file ends where a line `{layout}` should be"
            ))),
        }
    }

    fn labelled(&mut self, label: &str, layout: &str) -> Result<Line<'a>, Remark> {
        let line = self.expect(layout)?;
        if line.fields[0] == label {
            Ok(line)
        } else {
            Err(line.unlike(layout))
        }
    }

    fn items(&mut self, count: usize, layout: &str) -> Result<Items, Remark> {
        let profit = usize::from(!layout.starts_with("profit"));
        let mut items = Items::default();
        for read in 0..count {
            if self.0.peek().is_none() {
                return Err(Remark::new(format!(
                    "the file ends after {read} of its {count} items"
                )));
            }
            let line = self.expect(layout)?;
            items.values.push(line.number(profit)?);
            items.weights.push(line.number(profit + 1)?);
        }
        Ok(items)
    }

    fn end(mut self, count: usize) -> Result<(), Remark> {
        match self.0.next() {
            Some(line) => {
                let message =
                    format!("the file should end here, since it says it has {count} items");
                Err(Remark::at(line.number, message))
            }
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct Items {
    weights: Vec<Value>,
    values: Vec<Value>,
}

impl Items {
    fn into_instance(self, capacity: Value) -> Instance {
        let values = [
            ("weights", self.weights.into()),
            ("values", self.values.into()),
            ("capacity", capacity),
        ];
        (
            None,
            values
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        )
    }
}
