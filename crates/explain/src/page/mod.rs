//! The interactive page: one HTML file that needs no server and no network.
//!
//! Its markup, style and script are the files under `page/`. This module joins them around the
//! data of one explanation, whose types `page/script/data.js` declares.

mod excerpt;
mod layout;
mod packing;
mod summary;

use serde::Serialize;

use crate::model::{Explanation, Graph, Warning};
use crate::text::{self, shortened};
use layout::Layout;
use packing::Packed;
use summary::Summary;

/// The most data that a page holds in full. With the rest, the file stays under 5 MB.
const MOST_BYTES: usize = 4_850_000;
/// More states than this can't fit in [`MOST_BYTES`], or can't be drawn quickly.
pub(crate) const MOST_STATES: usize = 150_000;

macro_rules! files {
    ($folder:literal, $extension:literal: $($name:literal)*) => {
        [$(include_str!(concat!("../../page/", $folder, "/", $name, ".", $extension))),*]
    };
}

const MARKUP: &str = include_str!("../../page/page.html");
const STYLES: &[&str] = &files!("style", "css": "theme" "layout" "text" "pictures");
/// The modules share one scope once they are joined. Each comes after those that it imports.
const MODULES: &[&str] = &files!("script", "js":
    "dom" "labels" "data" "graph" "calls" "timeline" "session" "formula" "summary" "source" "inspector" "written"
    "diagram" "tree" "dependencies" "grid" "geometry" "shading" "paint" "table" "quiz" "controls"
    "main"
);

#[derive(Serialize)]
struct Data<'a> {
    file: &'a str,
    source: &'a str,
    call: String,
    value: String,
    warnings: &'a [Warning],
    functions: Vec<Summary<'a>>,
    graph: Packed<'a>,
    layout: Option<Layout>,
    /// The rows of each solution, as the text has them.
    written: Vec<Vec<Vec<String>>>,
    nothing_ran: &'static str,
}

/// The page for an explanation.
pub fn html(explanation: &Explanation) -> String {
    let graph = &explanation.graph;
    let json = (graph.states.len() <= MOST_STATES)
        .then(|| data(explanation, graph))
        .filter(|json| json.len() <= MOST_BYTES)
        .unwrap_or_else(|| data(explanation, &excerpt::excerpt(graph)));
    let script: String = MODULES.iter().map(|text| without_imports(text)).collect();
    // The data goes in last, so that nothing in a user's text is taken for a marker.
    MARKUP
        .replacen("/* style */", &STYLES.concat(), 1)
        .replacen("/* script */", &script, 1)
        .replacen("\"data goes here\"", &json, 1)
}

/// JSON in which nothing can end the `script` element that holds it.
fn data(explanation: &Explanation, graph: &Graph) -> String {
    let data = Data {
        file: &explanation.file,
        source: &explanation.source,
        call: shortened(&explanation.call, 200),
        value: shortened(&explanation.value.to_string(), 200),
        warnings: &explanation.warnings,
        functions: summary::summaries(explanation),
        graph: packing::pack(graph),
        layout: layout::layout(graph),
        written: (explanation
            .graph
            .solutions
            .iter()
            .take(graph.solutions.len()))
        .map(|solution| text::rows(&explanation.graph, solution))
        .collect(),
        nothing_ran: text::NOTHING_RAN,
    };
    serde_json::to_string(&data)
        .expect("the data has no map, so it always serialises")
        .replace('<', "\\u003c")
}

fn without_imports(module: &str) -> String {
    let mut in_import = false;
    let is_kept = |line: &&str| {
        let is_import = in_import || line.starts_with("import ");
        in_import = is_import && !line.trim_end().ends_with(';');
        !is_import
    };
    module.split_inclusive('\n').filter(is_kept).collect()
}
