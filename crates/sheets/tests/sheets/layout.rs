//! Headers, encodings, groups, and the file of chosen rows.

use serde_json::json;

use crate::support::{argument, notes, plain, read, refused};

#[test]
fn the_amounts_are_found_with_or_without_their_usual_heading() {
    for (text, names) in [
        ("10\n20.5", "line 1,line 2"),
        (
            "Statement\nAmount:,30.5\n\nDate,Ref,Amount,Batch\n1/2,A,10,10\n2/2,B,20.5,30.5",
            "A,B",
        ),
        (
            "Rechnung;Datum;Betrag\nA;01.02.2025;10\nB;02.02.2025;20,5",
            "A,B",
        ),
        ("Invoice No,Customer,Total\n7,Al,10\n8,Bo,20.5", "7,8"),
        (
            "| Payee | Invoice amount | Days |\n|---|--:|--|\n| A | 10 | 3 |\n| B | 20.5 | 4 |",
            "A,B",
        ),
    ] {
        assert_eq!(argument(plain(text), "nums"), "10,20.5", "{text}");
        assert_eq!(argument(plain(text), "names"), names, "{text}");
    }
    refused(
        plain("Debit,Credit\n20,\n,5"),
        "name one of `Debit`, `Credit` with --amount-column",
    );
    refused(plain("INV1,100\nINV2,200"), "add a header");
    refused(
        read("Amount\n1", json!({"value_column": "Amount"})),
        "takes no --value-column",
    );
}

#[test]
fn a_row_that_is_cut_in_the_wrong_places_is_refused() {
    let header = "Name,Weight,Value,Notes\n";
    for (rows, message) in [
        (
            "A,1,500,10,\nB,200,1,\nC,300,2,",
            "2: this row has 5 cells, but most have 4",
        ),
        (
            "A,1,500,10\nB,200,1\nC,300,2",
            "2: this row has 4 cells, but most have 3",
        ),
        (
            "A,1,5,\nB;200;1;x",
            "3: `B;200;1;x` is not divided into cells",
        ),
    ] {
        refused(plain(header.to_owned() + rows), message);
    }
}

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let file = b"Item;Weight;Value\r\nCaf\xe9;2;10 \x80\r\n";
    refused(plain(file), "2: this is not UTF-8 text");
    assert!(
        plain(file)
            .unwrap_err()
            .with_keywords()
            .contains("encoding=\"windows-1252\"")
    );
    assert_eq!(
        argument(read(file, json!({"encoding": "cp1252"})), "names"),
        "Café"
    );
    refused(
        read(file, json!({"encoding": "klingon"})),
        "no encoding called `klingon`",
    );
}

#[test]
fn a_blank_group_is_asked_about_where_it_may_mean_the_one_above() {
    let groups = |cells: &str, blank: Option<&str>| {
        let rows: String = cells
            .split(',')
            .map(|cell| format!("\n{cell},1,1"))
            .collect();
        read(
            format!("Slot,Weight,Value{rows}"),
            json!({"group_column": "slot", "blank_group": blank}),
        )
    };
    assert_eq!(
        argument(groups("Head,HEAD ,,Body,-", None), "groups"),
        "Head,Head,null,Body,null"
    );
    assert_eq!(
        argument(groups("Tête,te\u{302}te.,Ｔête", None), "groups"),
        "Tête,Tête,Tête"
    );
    let slips = groups("PG,PG,PG,PG,PG,SG,SG,SG,SG,PG/SG,PG/SG,GS", None).unwrap();
    assert!(notes(&slips).contains("a group of its own: `GS`, `PG/SG`"));
    refused(groups("Head,,Body,", None), "3: this row's group is blank");
    assert_eq!(
        argument(groups("Head,,Body,", Some("above")), "groups"),
        "Head,Head,Body,Body"
    );
    assert_eq!(
        argument(groups("Head,,Body,", Some("none")), "groups"),
        "Head,null,Body,null"
    );
}

#[test]
fn picks_keep_every_column_and_run_no_formula() {
    let ledger = "Ref,Amount,=Note\n=1+1,-5.50,\"a, \"\"b\"\"\"\nskip,,\n@x,+7,-2+3\n\t-cmd,9";
    let sheet = plain(ledger).unwrap();
    assert_eq!(
        sheet.picks(&json!({"items": [0, 1, 2]})),
        "Ref,Amount,'=Note\n'=1+1,-5.50,\"a, \"\"b\"\"\"\n'@x,+7,'-2+3\n'-cmd,9,\n"
    );
    let matches = json!({"matches": [{"items": [2]}, {"items": [2]}]});
    assert_eq!(
        sheet.picks(&matches),
        "Ref,Amount,'=Note,Match\n'-cmd,9,,1\n'-cmd,9,,2\n"
    );
    assert_eq!(sheet.picks(&json!(null)), "Ref,Amount,'=Note\n");

    let sheet = plain("Name;Weight;Value;Qty\nCafé;1,5;2;9").unwrap();
    let picks = sheet.picks(&json!({"items": [0], "counts": [4]}));
    assert_eq!(
        picks,
        "\u{feff}Name;Weight;Value;Qty;Chosen\nCafé;1,5;2;9;4\n"
    );
}

#[test]
fn picks_name_a_group_that_was_taken_from_above() {
    let text = "Part,Weight,Value\nCPU,18,70\n,32,91\nGPU,30,65\n,55,99";
    let picks = |blank: &str| {
        let options = json!({"group_column": "Part", "blank_group": blank, "keep_rows": "all"});
        read(text, options)
            .unwrap()
            .picks(&json!({"items": [0, 3]}))
    };
    assert_eq!(picks("above"), "Part,Weight,Value\nCPU,18,70\nGPU,55,99\n");
    assert_eq!(picks("none"), "Part,Weight,Value\nCPU,18,70\n,55,99\n");
}

#[test]
fn an_item_of_negative_value_is_skipped_unless_a_group_may_need_it() {
    let text = "Item,Weight,Value\nPot,2,($50)\nPan,3,$20";
    assert!(notes(&plain(text).unwrap()).contains("line 2, which has a negative value"));
    assert_eq!(argument(plain(text), "names"), "Pan");
    refused(
        read(text, json!({"group_column": "Item"})),
        "2: the value `($50)` is negative",
    );
    refused(
        plain("Weight,Value\n-1,-2"),
        "2: the weight `-1` is negative",
    );
}
