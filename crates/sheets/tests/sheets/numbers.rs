//! Decimal marks, signs and units, in cells and in a capacity or target.

use serde_json::json;

use crate::support::{argument, notes, plain, read, refused};

#[test]
fn amounts_are_read_as_accountants_write_them() {
    for (cells, nums) in [
        (
            "$1,200.50;($80.00);-$5;$-6;−7;8-;$ -",
            "1200.50,-80.00,-5,-6,-7,-8",
        ),
        (
            "1.200,50 €;12,- €;80,00- €;1 000;1’000",
            "1200.50,12,-80.00,1000,1000",
        ),
        ("$30,000;$19,000;$7", "30000,19000,7"),
        (
            "Rs. 1,20,000;Rs.5;１２．５;.5;+2E+2",
            "120000,5,12.5,0.5,2e+2",
        ),
    ] {
        let text = format!("Amount\n{}", cells.replace(';', "\n"));
        let read = argument(read(text, json!({"keep_rows": "all"})), "nums");
        assert_eq!(read.to_lowercase(), nums);
    }
}

#[test]
fn an_accountants_dash_is_zero() {
    assert_eq!(
        argument(
            plain("Name,Weight,Value\nA, $ -  , \"3\"\nB,- $,4"),
            "weights"
        ),
        "0,0"
    );
}

#[test]
fn a_number_that_could_be_misread_is_refused() {
    for (text, message) in [
        (
            "Name,Weight,Value\nA,1.500 €,10.000 €\nB,900 €,1.000 €",
            "2: `1.500 €` could be a decimal",
        ),
        (
            "Name,Weight,Value\nA,1.500,7\nB,900,1",
            "2: `1.500` could be a decimal",
        ),
        (
            "Name,Weight,Value\nA,0.5,1.500 €\nB,2,900 €",
            "2: `1.500 €` could be a decimal",
        ),
        (
            "Item,Weight (kg),Value\nA,500 g,12\nB,2,9",
            "2: this weight is in g, but its heading has kg",
        ),
        (
            "Item,weight_lbs,Value\nA,2 lb,1\nB,2 KG,9",
            "3: this weight is in KG",
        ),
        (
            "Item,Weight (stone),Value\nA,2 kg,1",
            "its heading has stone",
        ),
        ("Item,Weight,Value\n,kg,\nA,2 g,1", "3: this weight is in g"),
        ("Item,Weight,Value ($)\nA,2,€1", "this value is in €"),
        (
            "Item,Weight,Unit,Value\nA,32,ounce,1\nB,410,gram,1",
            "3: this weight is in gram",
        ),
        (
            "Item,Weight,Value\nA,500g,1\nB,2,1",
            "2: the weight `500g` is not a number like `2`",
        ),
        (
            "Item,Weight,Value\nA,1.2M,1\nB,25,1",
            "`1.2M` is not a number like",
        ),
        ("Item,Weight,Value\nA,2 lb 4 oz,1", "is not a number"),
        ("Item,Weight,Value\nA,1 1/2,1", "is not a number"),
        ("Item,Weight,Value\nA,2-3,1", "is not a number"),
        ("Item,Weight,Value,Qty\nA,2,1,3k", "the quantity `3k`"),
        ("Ref,Amount\nA,30\nB,10 CR", "`10 CR` is not a number like"),
        (
            "Ref,Amount,Currency\nA,13,USD\nB,7,ZAR",
            "3: this amount is in ZAR",
        ),
    ] {
        refused(plain(text), message);
    }
}

const COMMAS: &str = "Name;Weight (kg);Value\nA;1.500,5;10";
const POINTS: &str = "Name,Amount\nA,$1.25";
const WHOLE: &str = "Name,Weight,Value\nA,1500,10";
const MILLIONS: &str = "Name,Weight,Value\nA,£12.5m,10";

#[test]
fn a_limit_is_read_as_the_sheets_numbers_are() {
    for (text, limit, expected) in [
        (COMMAS, "4.000", "4000"),
        (COMMAS, "3,75 Kilos", "3.75"),
        (COMMAS, "3.75", "3.75"),
        (POINTS, "6,159.92", "6159.92"),
        (POINTS, "USD 6,159", "6159"),
        (POINTS, "($20.10)", "-20.10"),
        (WHOLE, "50,000", "50000"),
        (WHOLE, "2.125", "2.125"),
        (WHOLE, "[20]", "20"),
        (WHOLE, "10**3", "\"10**3\""),
        (MILLIONS, "100m", "100"),
    ] {
        assert_eq!(
            plain(text).unwrap().read_limit(limit).unwrap().to_string(),
            expected
        );
    }
    for (text, limit, message) in [
        (COMMAS, "3 lb", "is in lb, but its column has kg"),
        (POINTS, "€5", "is in €, but its column has $"),
        (POINTS, "lots", "is not a number"),
        (
            WHOLE,
            "4.000",
            "--decimal-mark point or --decimal-mark comma",
        ),
        (WHOLE, "50k", "has `k`"),
        (WHOLE, "[600,400]", "--weight-column"),
        (MILLIONS, "100000000", "lacks the `m`"),
    ] {
        refused(plain(text).unwrap().read_limit(limit), message);
    }
    let mut sheet = plain(COMMAS).unwrap();
    assert_eq!(sheet.read_limit("4,000").unwrap().as_f64(), Some(4.0));
    assert!(notes(&sheet).contains("read the capacity `4,000` as 4"));
}

#[test]
fn several_limits_are_a_list() {
    let options = json!({"weight_column": ["weight", "volume"]});
    let mut sheet = read("Weight;Volume (m³);Value\n1,5;2 m3;3", options).unwrap();
    assert_eq!(
        sheet.arguments()["weights"],
        json!({"Weight": [1.5], "Volume (m³)": [2]})
    );
    for list in [
        "[1200,3.5]",
        "1200,3.5",
        "[1.200; 3,5]",
        "(1.200, 3,5 m³)",
        "[\"1.200\",\"3,5\"]",
    ] {
        assert_eq!(
            sheet.read_limit(list).unwrap(),
            json!([1200, 3.5]),
            "{list}"
        );
    }
    for list in ["600", "[1,200,3,5]"] {
        refused(sheet.read_limit(list), "must be 2 numbers");
    }
}
