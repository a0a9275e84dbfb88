//! What the tests share.

use serde_json::Value;
use subproblem_sheets::{Options, Question, Remark, Sheet};

/// Reads a subset sum if the file has no weights, with options given as JSON.
pub fn read(file: impl AsRef<[u8]>, options: Value) -> Result<Sheet, Remark> {
    let text = String::from_utf8_lossy(file.as_ref()).to_lowercase();
    let is_knapsack = text.contains("weight") || subproblem_sheets::is_workbook(file.as_ref());
    let question = if is_knapsack {
        Question::Knapsack
    } else {
        Question::SubsetSum
    };
    let options: Options = serde_json::from_value(options).unwrap();
    Sheet::read(file.as_ref(), question, &options)
}

pub fn plain(file: impl AsRef<[u8]>) -> Result<Sheet, Remark> {
    read(file, serde_json::json!({}))
}

/// An argument as JSON, without its quotes and outer brackets.
#[track_caller]
pub fn argument(sheet: Result<Sheet, Remark>, name: &str) -> String {
    let json = sheet.unwrap().arguments()[name]
        .to_string()
        .replace('"', "");
    json[1..json.len() - 1].to_owned()
}

/// Asserts that a refusal, with its line in front, has some text.
#[track_caller]
pub fn refused<T: std::fmt::Debug>(outcome: Result<T, Remark>, text: &str) {
    let remark = outcome.unwrap_err();
    let message = format!("{}: {remark}", remark.line().unwrap_or(0));
    assert!(message.contains(text), "no {text:?} in {message:?}");
}

pub fn notes(sheet: &Sheet) -> String {
    sheet
        .notes()
        .iter()
        .map(|note| format!("{note}\n"))
        .collect()
}
