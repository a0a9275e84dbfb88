//! Workbooks, written here as the least that the formats allow.

use std::io::{Cursor, Write};

use serde_json::json;
use subproblem_sheets::{Options, Question, Sheet};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{argument, notes, plain, read, refused};

const GEAR: &str = "Item|Weight|Value/Tent|2.125|90/Stove|0.30000000000000004|35";

fn archive(parts: Vec<(String, String)>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, text) in parts {
        let options = if text.len() > 1 << 20 {
            SimpleFileOptions::default().compression_level(Some(1))
        } else {
            stored
        };
        archive.start_file(name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Sheets by name, with `/` between rows and `|` between cells. `=A1>7` is a formula and its result.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{TYPES}/{kind}" Target="{target}"/>"#)
    };
    let cell = |cell: &str| match cell.strip_prefix('=').and_then(|rest| rest.split_once('>')) {
        Some((formula, "")) => format!("<c><f>{formula}</f></c>"),
        Some((formula, result)) => format!("<c><f>{formula}</f><v>{result}</v></c>"),
        None if cell.starts_with('<') => cell.replace('\\', "/"),
        None if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        None => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    let (mut parts, mut links, mut names) = (Vec::new(), String::new(), String::new());
    for (name, rows) in sheets {
        let row = |row: &str| {
            format!(
                "<row>{}</row>",
                row.split('|').map(cell).collect::<String>()
            )
        };
        let rows: String = rows.split('/').map(row).collect();
        parts.push((
            format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        names += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
    }
    let root = link("book", "officeDocument", "xl/workbook.xml");
    parts.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{links}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{names}</sheets></workbook>"#),
        ),
    ]);
    archive(parts)
}

/// The gear, and then a last row with these attributes, of one cell with those.
fn ods(row: &str, cell: &str) -> Vec<u8> {
    let write = |cell: &str| match cell.parse::<f64>() {
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{cell}"/>"#),
        Err(_) => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>"#
        ),
    };
    let rows = GEAR
        .split('/')
        .map(|row| row.split('|').map(write).collect::<String>());
    let rows: String = rows
        .map(|cells| format!("<table:table-row>{cells}</table:table-row>"))
        .collect();
    let last = format!(
        "<table:table-row {row}><table:table-cell/><table:table-cell {cell}/></table:table-row>"
    );
    archive(vec![
        (
            "mimetype".into(),
            "application/vnd.oasis.opendocument.spreadsheet".into(),
        ),
        (
            "META-INF/manifest.xml".into(),
            "<manifest:manifest/>".into(),
        ),
        (
            "content.xml".into(),
            format!(r#"<table:table table:name="Gear">{rows}{last}</table:table>"#),
        ),
    ])
}

#[test]
fn numbers_are_what_the_cells_hold_to_fifteen_digits() {
    let padding = ods(
        r#"table:number-rows-repeated="1048000""#,
        r#"table:number-columns-repeated="16000""#,
    );
    let stray = xlsx(&[("Gear", &format!(r#"{GEAR}/<c r="XFD1048576"><v>1<\v><\c>"#))]);
    for file in [xlsx(&[("Gear", GEAR)]), padding, stray] {
        assert_eq!(
            argument(read(&file, json!({"decimal_mark": "comma"})), "weights"),
            "2.125,0.3"
        );
    }
}

#[test]
fn formulas_show_the_summaries_and_need_their_results() {
    let with = |row: &str| plain(xlsx(&[("Gear", &format!("{GEAR}/{row}"))]));
    assert_eq!(
        argument(with("Odd|=SUM($B$2:B2)>99|1"), "names"),
        "Tent,Stove"
    );
    assert_eq!(
        argument(with("Odd|=SUM(B2:B3)>|=SUM(C2:C3)>"), "names"),
        "Tent,Stove"
    );
    assert_eq!(
        argument(with("Kit|=SUM(E4:G4)>99|=C2*2>180"), "values"),
        "90,35,180"
    );
    refused(
        with("Two|=B2*2>|5"),
        "4: the file lacks the result of `=B2*2`",
    );
    refused(with("Two|=B2*2>0|=C2*2>0"), "4: the file lacks the result");
    let total = ods(
        "",
        r#"table:formula="of:=SUM([.B2:.B3])" office:value="99""#,
    );
    assert_eq!(argument(plain(total), "names"), "Tent,Stove");
}

#[test]
fn a_sheet_is_chosen_only_if_no_other_could_be_meant() {
    let file = xlsx(&[("Notes", "Read|me"), ("Gear", GEAR)]);
    assert!(notes(&plain(&file).unwrap()).contains("read the sheet `Gear`"));
    let file = xlsx(&[("Winter", "Item|Weight|Value/Ski|4|5"), ("Gear", GEAR)]);
    refused(plain(&file), "`Winter`, `Gear`; choose one with --sheet");
    for sheet in ["gear", "2"] {
        assert_eq!(
            argument(read(&file, json!({"sheet": sheet})), "names"),
            "Tent,Stove"
        );
    }
    refused(
        read(&file, json!({"sheet": "Summer"})),
        "there is no sheet `Summer`",
    );
    refused(
        read("Amount\n1", json!({"sheet": "1"})),
        "this is no workbook",
    );
}

#[test]
fn a_bloated_or_damaged_workbook_is_refused() {
    let repeated = ods(
        r#"table:number-rows-repeated="1000000""#,
        r#"table:number-columns-repeated="90" office:value="1""#,
    );
    refused(plain(repeated), "over the limit of 2000000 cells");
    let far: String = (4..200)
        .map(|row| format!(r#"/<c r="XFD{row}"><v>1<\v><\c>"#))
        .collect();
    refused(
        plain(xlsx(&[("Gear", &(GEAR.to_owned() + &far))])),
        "over the limit of 2000000 cells",
    );
    refused(
        plain(archive(vec![("blank.xml".into(), " ".repeat(65 << 20))])),
        "over the limit of 64 MB unpacked",
    );
    refused(
        plain(&xlsx(&[("Gear", GEAR)])[..500]),
        "cannot be read as an .xlsx or .ods workbook",
    );
    refused(
        plain(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
        "old .xls workbook",
    );
}

#[test]
fn the_note_on_hidden_decimals_says_what_to_do() {
    let file = xlsx(&[("Bills", "Ref|Amount/A|119.988/B|237.6")]);
    let mut sheet = Sheet::read(&file, Question::SubsetSum, &Options::default()).unwrap();
    sheet.read_limit("357.59").unwrap();
    assert!(notes(&sheet).contains("line 2 holds 119.988"));
    assert!(notes(&sheet).contains("use ROUND(..., 2)"));
}
