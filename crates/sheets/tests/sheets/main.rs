//! Sheets as people keep them: each is read rightly, or refused with its cause.

mod headings;
mod layout;
mod numbers;
mod summaries;
mod support;
mod workbooks;
