//! Columns under the headings that people write.

use serde_json::{Value, json};
use subproblem_sheets::{Question, Remark, Sheet};

use crate::support::{argument, notes, plain, read, refused};

fn knapsack(text: &str, options: Value) -> Result<Sheet, Remark> {
    let options = serde_json::from_value(options).unwrap();
    Sheet::read(text.as_bytes(), Question::Knapsack, &options)
}

#[test]
fn ordinary_headings_need_no_option() {
    for header in [
        "Product,Unit cost,Unit profit",
        "Item,Weight each (kg),Value each",
        "Project name,Cost,Benefit",
        "Initiative,Cost in USD,NPV",
        "Tasks,Est. hours,Points",
        "Player,Salary,Proj Pts",
        "Projekt,Kosten,Nutzen",
        "Item,Weight,Price",
        "Item,Price,Score",
    ] {
        let sheet = || knapsack(&format!("{header}\nPot,2,10\nPan,3,25"), json!({}));
        assert_eq!(argument(sheet(), "names"), "Pot,Pan", "{header}");
        assert_eq!(argument(sheet(), "weights"), "2,3", "{header}");
        assert_eq!(argument(sheet(), "values"), "10,25", "{header}");
        assert!(notes(&sheet().unwrap()).contains("took the "), "{header}");
    }
    let text = "Project,Task,Cost,Weight each,Total weight,Value\nA,Dig,7,2,6,5";
    assert_eq!(argument(plain(text), "weights"), "2");
    assert_eq!(argument(plain(text), "names"), "Dig");
}

#[test]
fn rival_headings_are_refused() {
    for (header, option) in [
        ("Cost,Hours,Benefit", "--weight-column"),
        ("Weight,Weight each,Value", "--weight-column"),
        ("Price,Colour,Size", "--weight-column"),
        ("Cost,NPV,Score", "--value-column"),
        ("Weight,Price,Score", "--value-column"),
        ("Weight,Value,Qty,In stock", "--quantity-column"),
        ("Weight,Value,Stock,Available", "--quantity-column"),
    ] {
        let row = vec!["1"; header.split(',').count()].join(",");
        refused(knapsack(&format!("{header}\n{row}"), json!({})), option);
    }
    let chosen = knapsack("Cost,Hours,NPV\n1,2,3", json!({"weight_column": ["hours"]}));
    assert_eq!(argument(chosen, "weights"), "2");
}

#[test]
fn stock_is_a_quantity() {
    for heading in ["In stock", "Stock", "Available", "On hand", "Qty on-hand"] {
        let text = format!("Item,Weight,Value,{heading}\nMug,4,3,3\nHat,2,9,0");
        assert_eq!(argument(plain(text), "quantities"), "3,0", "{heading}");
    }
    let shares = plain("Stock,Weight,Value\nACME,4,3\nINIT,2,9").unwrap();
    assert!(!shares.arguments().contains_key("quantities"));

    let flags = "Item,Weight,Value,In stock\nMug,4,3,Yes\nHat,2,9,No";
    refused(plain(flags), "3: `In stock` is `No`");
    let settled = read(flags, json!({"skip_rows": "3"}));
    assert_eq!(argument(settled, "names"), "Mug");
}

#[test]
fn a_balance_beside_an_amount_is_refused() {
    for header in [
        "Invoice Amount,Paid,Balance Due",
        "Amount,Paid,Outstanding",
        "Amount,Paid,Amount due",
        "Amount,Paid,Balance",
    ] {
        let text = format!("{header}\n500,200,300");
        refused(plain(&text), "--amount-column");
        let chosen = read(&text, json!({"amount_column": header.rsplit(',').next()}));
        assert_eq!(argument(chosen, "nums"), "300", "{header}");
    }
    let aged = "Amount,Due,Days outstanding\n500,2026-01-03,30";
    assert_eq!(argument(plain(aged), "nums"), "500");
}
