//! Rows that sum or average others.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::support::{argument, notes, plain, read, refused};

/// A sheet of weights and values, with `/` between its rows.
fn gear(rows: &str) -> String {
    format!("Item,Weight,Value\n{}", rows.replace('/', "\n"))
}

#[test]
fn a_labelled_summary_is_skipped_wherever_it_stands() {
    for rows in [
        "Pot,2,10/Pan,3,20/Total,5,30/Average,2.5,15",
        "Total,5,30/Pot,2,10/Pan,3,20",
        "Pot,2,10/Total,5,30/Pan,3,20",
        "Pot,2,10/Pan,3,20/Summe,5,30",
        "Pot,2,10/Pan,3,20/合計,5,30",
        "Pot,2,10/Pan,3,20/** TOTAL WEIGHT (kg): **,5,",
        "Pot,2.3,10/Pan,3.3,20/,5.7,30",
        "Pot,2.3,10/Pan,3.3,20/Sum,6,30/Mean,3,15",
        "Pot,2,10/Subtotal,2,10/Pan,3,20/Subtotal,3,20/Grand Total,5,30",
        "KITCHEN,,/Pot,2,10/Pan,3,20/Kitchen total,5,30//Capacity,20,/Remaining,15,",
        "Pot,2,10/Total Kitchen,2,10/Pan,3,20/Total Hearth,3,20",
        "Pot,2,10/Pan,3,20/Average,#DIV0!,15",
    ] {
        let sheet = plain(gear(rows));
        assert!(
            sheet
                .as_ref()
                .is_ok_and(|sheet| notes(sheet).contains("of other rows")),
            "{rows}: {sheet:?}"
        );
        assert_eq!(argument(sheet, "names"), "Pot,Pan", "{rows}");
    }
    let extended = "Item,Weight,Value,Qty\nPot,2,10,2\nPan,3,20,3\nTotal,13,80,5";
    let pivot = "Kind,Item,Weight,Value\nA,Pot,2,10\nA Total,,2,10\nB,Pan,3,20\nGrand Total,,5,30";
    let monthly = "Date,Name,Amount\n1/3,Pot,1.10\n1/9,Pan,2.25\nJanuary,,3.35";
    for text in [extended, pivot, monthly] {
        assert_eq!(argument(plain(text), "names"), "Pot,Pan", "{text}");
    }
}

#[test]
fn a_row_that_may_be_an_item_is_refused_until_an_option_settles_it() {
    for (rows, lines) in [
        ("Pot,2,10/Pan,3,20/Kit,5,30", "4"),
        ("Pot,2,10/Pan,3,20/Bag,4,7/Total,5,30", "5"),
        (
            "Kitchen,5,30/Pot,2,10/Pan,3,20/Sleep,7,11/Bag,4,5/Mat,3,6",
            "2,5",
        ),
        ("Pot,2,10/Pan,3,20/Bag,4,6/Ø,3,12", "5"),
        ("Pot,2,10/Pan,3,20/Bag,4,6/Typical,3,12/All,9,36", "5,6"),
        ("Pot,2,10/Pan,3,20/Bag,4,6/Min,2,6/Max,4,20", "5,6"),
        ("Pot,21,10/Pan,32,20/Bag,43,6/Mat,14,41/About,110,80", "6"),
        ("Pot,2,10/Pan,3,20/Bag,4,7/Mat,1,3/,9,37", "6"),
        ("Pot,2,10/Pan,3,20/Budget,4,100", "4"),
        ("Pot,2,10/Pan,3,20/Bag,4,7/Median,3,10/Std Dev,1,6.8", "5,6"),
        ("Pot,2,10/Pan,3,20/Bag,4,7/Mat,6,1/Pack weight,15,4", "6"),
        ("Pot,2,10/Pan,3,20/Bag,4,7/Everything,10,38", "5"),
        ("Pot,2,10/Pan,3,20/Typisch,3,12.3/Bag,4,7", "4"),
        ("Pot,1,1/Pan,3,4/Cook,4,5/Bag,5,7/Mat,2,9/Sleep,7,16", "4,7"),
    ] {
        refused(
            plain(gear(rows)),
            &format!("--skip-rows {lines}, or what is one with --keep-rows {lines}"),
        );
        let count = |option: &str| {
            argument(read(gear(rows), json!({option: lines})), "names")
                .split(',')
                .count()
        };
        assert_eq!(count("keep_rows"), rows.split('/').count(), "{rows}");
        assert_eq!(
            count("skip_rows"),
            count("keep_rows") - lines.split(',').count(),
            "{rows}"
        );
    }
    let by_kind = "Item,Kind,Weight,Value\nPot,Cook,2,10\nBag,Bed,4,5\nPan,Cook,3,20\nMat,Bed,1,9\nCook,,5,30";
    refused(plain(by_kind), "6: `Cook` has the total");
}

#[test]
fn items_that_only_resemble_summaries_are_kept() {
    for rows in [
        "Alien,117,85/Total Recall,113,75/Mean Girls,97,71/Heat,170,83/Dim sum,124,64/Max,111,68",
        "Laptop,1,1/Phone,3,4/Camera,4,5/Watch,5,7",
        "Item 1,2,10/Item 2,3,20/Item 3,5,30",
        "Sock,1,2/Other sock,1,2/Spare sock,1,2/Last sock,1,2",
        "Pot,2,10/Budget,4,100/Pan,3,20",
    ] {
        assert_eq!(
            argument(plain(gear(rows)), "names").split(',').count(),
            rows.split('/').count(),
            "{rows}"
        );
    }
}

#[test]
fn a_rating_is_no_summary() {
    let text = "Item,Weight,Value,Condition\nPot,2,10,Good\nPan,3,20,Average\nBag,4,19,Average";
    assert_eq!(argument(plain(text), "names"), "Pot,Pan,Bag");
}

/// Sections of items that show one decimal place of more, each with an optional summary.
#[test]
fn no_summary_of_a_random_sheet_is_an_item_and_few_items_are_doubted() {
    let mut dice = SmallRng::seed_from_u64(5);
    let mut false_alarms = 0;
    for round in 0..1000 {
        let label = ["Subtotal", "Zusammen", "", "Total of these", "Σ"][round % 5];
        let (is_on_top, has_grand_total, columns) =
            (round / 5 % 2 == 1, round / 10 % 2 == 1, 1 + round / 20 % 2);
        let line = |name: &str, numbers: &[f64]| {
            let cells: Vec<String> = numbers
                .iter()
                .map(|number| format!("{number:.1}"))
                .collect();
            format!("{name},{}\n", cells.join(","))
        };
        let header = ["Name,Amount\n", "Name,Weight,Value\n"][columns - 1];
        let (mut bare, mut text, mut grand_total) =
            (header.to_owned(), header.to_owned(), vec![0.0; columns]);
        for _ in 0..dice.random_range(1..5) {
            let (mut section, mut total) = (String::new(), vec![0.0; columns]);
            for _ in 0..dice.random_range(2..9) {
                let numbers: Vec<f64> = (0..columns)
                    .map(|_| dice.random_range(10.0..900.0))
                    .collect();
                for (column, number) in numbers.iter().enumerate() {
                    total[column] += number;
                    grand_total[column] += number;
                }
                section += &line("thing", &numbers);
            }
            bare += &section;
            text += &if is_on_top {
                line(label, &total) + &section
            } else {
                section + &line(label, &total)
            };
        }
        if has_grand_total {
            text += &line(label, &grand_total);
        }
        let summaries = (1..)
            .zip(text.lines())
            .skip(1)
            .filter(|(_, line)| !line.starts_with("thing"));
        let summaries: Vec<String> = summaries
            .map(|(number, _): (usize, _)| number.to_string())
            .collect();
        match plain(&text) {
            Ok(sheet) => assert!(
                argument(Ok(sheet), "names")
                    .split(',')
                    .all(|name| name == "thing"),
                "{text}"
            ),
            Err(remark) if label == "Zusammen" => {
                let message = remark.to_string();
                let listed: Vec<&str> = message.rsplit(' ').next().unwrap().split(',').collect();
                assert!(
                    summaries.iter().all(|line| listed.contains(&line.as_str())),
                    "{text}{message}"
                );
            }
            Err(_) => false_alarms += 1,
        }
        false_alarms += usize::from(plain(&bare).is_err());
    }
    assert!(
        false_alarms <= 15,
        "{false_alarms} sheets of 2000 were refused for nothing"
    );
}

#[test]
fn a_name_that_items_share_is_no_summary() {
    for text in [
        "Type,Number,Amount\nInvoice,11,100.00\nInvoice,12,200.00\nInvoice,13,300.00\nInvoice,14,75.00\nCredit Note,15,25.00",
        "Type,Amount\nInvoice,100.00\nInvoice,200.00\nInvoice,300.00\nInvoice,75.00\nCredit Note,25.00",
    ] {
        assert_eq!(
            argument(plain(text), "nums").split(',').count(),
            5,
            "{text}"
        );
    }
    let unnumbered = "Type,Number,Amount\nInvoice,11,100.00\nInvoice,12,250.00\nInvoice,,350.00";
    refused(plain(unnumbered), "4: `Invoice` has the total");
}
