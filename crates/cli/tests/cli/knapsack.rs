//! `subproblem solve knapsack`: decimals, quantities, limits and files.

use serde_json::{Value, json};

use crate::shell::{Finished, Shell};

fn solve(words: &str) -> Finished {
    pipe("", words)
}

fn pipe(input: &str, words: &str) -> Finished {
    let arguments: Vec<&str> = ["solve", "knapsack"]
        .into_iter()
        .chain(words.split(' '))
        .collect();
    Shell::new().pipe(input, &arguments)
}

fn sheet(text: &str, words: &str) -> Finished {
    pipe(text, &format!("--input - --json {words}"))
}

#[test]
fn decimals_are_exact() {
    let answer = solve("weights=0.1,0.2,0.3 values=0.1,0.2,0.25 capacity=0.3 --json").json();
    assert_eq!(answer["value"].to_string(), "0.3");
    assert_eq!(answer["solution"]["items"], json!([0, 1]));
    assert_eq!(answer["solution"]["spare_capacity"], 0);

    let answer =
        solve("weights=0.30000000000000004,1e3 values=1,2.50 capacity=1000.3 --json").json();
    assert_eq!(answer["value"].to_string(), "2.5");
    assert_eq!(answer["solution"]["spare_capacity"].to_string(), "0.3");
}

#[test]
fn totals_may_pass_64_bits() {
    let answer = solve("weights=1,1,1 values=2**64,2**64,1 capacity=2 --json").json();
    assert_eq!(answer["value"].to_string(), (1_u128 << 65).to_string());
}

#[test]
fn quantities_are_for_each_item_or_for_all() {
    let solution = |quantities| {
        let words = format!("weights=5,3 values=11,5 capacity=20 quantities={quantities} --json");
        let answer = solve(&words).json();
        (
            answer["value"].clone(),
            answer["solution"]["counts"].clone(),
        )
    };
    assert_eq!(solution("2,unlimited"), (json!(37), json!([2, 3])));
    assert_eq!(solution("unlimited"), (json!(44), json!([4])));
    assert_eq!(solution("2"), (json!(32), json!([2, 2])));
}

#[test]
fn bad_arguments_are_named() {
    let cases = [
        ("weights=1,-2 values=1,2", "`weights[1]` must be 0 or more"),
        ("weights=1,x values=1,2", "`weights[1]` must be a number"),
        (
            "weights=1,2 values=1",
            "`values` must be as long as `weights` (2)",
        ),
        (
            "weights=1,2 values=1,1e40",
            "`values[1]` must be a number of at most 36 digits",
        ),
        (
            "weights=1e-30,1e20 values=1,2",
            "`weights[1]` is 100000000000000000000, which",
        ),
        (
            "weights=1,2 values=1,2 quantities=1,0.5",
            "`quantities[1]` must be a whole number",
        ),
        ("weights=1,2 values=1,2 names=a", "`names` must be as long"),
        (
            "weights=0 values=1 names=air quantities=unlimited",
            "air is unlimited and weighs nothing",
        ),
    ];
    for (words, message) in cases {
        solve(&format!("{words} capacity=3")).fails(2, &[message]);
    }
}

#[test]
fn a_limit_gives_the_best_packing_and_a_bound() {
    let next = |weight: &u64| {
        Some(
            weight
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1),
        )
    };
    let weights: Vec<u64> = std::iter::successors(Some(7), next)
        .map(|it| it >> 6)
        .take(70)
        .collect();
    let capacity = weights.iter().sum::<u64>() / 2;
    let input = json!({"weights": weights, "values": weights, "capacity": capacity}).to_string();
    for (limit, cause) in [
        ("--memory-limit 1M", "memory"),
        ("--time-limit 0.05", "time limit"),
    ] {
        let finished = sheet(&input, limit);
        finished.fails(3, &[cause]);
        let answer: Value = serde_json::from_str(&finished.stdout).unwrap();
        let items = answer["solution"]["items"].as_array().unwrap().iter();
        let weight: u64 = items
            .map(|item| weights[item.as_u64().unwrap() as usize])
            .sum();
        assert!(weight < capacity);
        assert_eq!(answer["value"], weight);
        assert_eq!(answer["solution"]["optimal"], false);
        assert_eq!(answer["solution"]["upper_bound"], capacity);
    }
    assert!(
        pipe(&input, "--input - --memory-limit 1M")
            .stdout
            .contains("not proved optimal")
    );
}

#[test]
fn a_spreadsheet_reads_alike_however_it_is_saved() {
    let spellings = [
        "name,weight,value\nTent,2.5 kg,1200\nRope,1kg,30\nPan,3,40",
        "\u{feff}VALUE;Name;Weight (kg)\r\n1.200;Tent;2,5\r\n30;Rope;1\r\n40;Pan;3\r\n",
        "Trip, by weight\n\nitem\tweight\tprofit\nTent\t2.5\t$1,200\n\t\t\nRope\t1\t$30\nPan\t3\t$40",
        "sep=;\r;name;weight;value;\r;Tent;2,50;1 200,00 €;\r;Rope;1;30;\r;Pan;3;40;\r",
        "name,weight,value\nTent,\"2,5\",12E+2\nKitchen,,\nRope,1,30\nPan,3,40\nTotal,\"6,5\",1270",
        "name,weight,value,qty\nTent,2.5,1200,\nRope,1,30,1.0\nPan,3,40,0\n,3.5,1230,",
    ];
    for text in spellings {
        let answer = sheet(text, "capacity=4.5").json();
        assert_eq!(answer["value"], 1230, "{text}");
        assert_eq!(answer["solution"]["names"], json!(["Tent", "Rope"]));
        assert_eq!(answer["solution"]["spare_capacity"], 1);
    }
}

#[test]
fn options_name_columns_and_the_decimal_mark() {
    let text = "Project;Value;Cost;Return\nA;x;1.500;3\nB;x;2;1";
    let columns = "--name-column project --weight-column COST --value-column Return";
    for (mark, names) in [("point", json!(["A", "B"])), ("comma", json!(["B"]))] {
        let finished = sheet(text, &format!("capacity=4 {columns} --decimal-mark {mark}"));
        assert_eq!(finished.json()["solution"]["names"], names);
        assert!(finished.stderr.contains("columns not used: `Value`"));
    }
}

#[test]
fn a_faulty_spreadsheet_is_refused_with_its_line() {
    let cases = [
        ("weight;value\n\n1,250;3", ":3: `1,250` could be a decimal"),
        (
            "weight;value\n1.5;3\n2,5;3",
            ":3: `2,5` has a decimal comma",
        ),
        ("weight,value\n1,5,3", ":2: this row has 3 cells"),
        (
            "weight,value\r\n1,2\r\n\r\nabout 3,4",
            ":4: the weight `about 3` is not a number",
        ),
        ("weight,value\n-1,2", ":2: the weight `-1` is negative"),
        ("weight,value\n1,", ":2: this row has no value"),
        ("weight,value\n1,$2\n1,€2", ":3: this value is in €"),
        (
            "weight,value\n1 kg,2\n900 g,2",
            ":3: this weight is in g, but line 2 has kg",
        ),
        ("weight,value,qty\n1,2,1.5", ":2: the quantity `1.5`"),
        (
            "weight,Weight,value\n1,2,3",
            ":1: columns 1 (`weight`) and 2 (`Weight`)",
        ),
        (
            "Title\nname,size,value\nA,1,2",
            ":2: no column is headed `weight`; name one of `name`, `size`",
        ),
        (
            "weight,value,name\n1,2,\"A\n3,4,B",
            ":2: the quote before `A`",
        ),
        ("2 5\n1 2\n3 4", "--format plain"),
        ("1\n5\n1 2", "--format kplib"),
        ("1\n0 1 2\n5", "--format jooken"),
        ("a\nn 1\nc 5\n1,2,3,0", "--format pisinger-csv"),
        ("", "the file is empty"),
    ];
    for (text, message) in cases {
        sheet(text, "capacity=9").fails(2, &[message]);
    }
    sheet("weight,value\n1,2", "--format csv").fails(2, &["missing `capacity`"]);
}

#[test]
fn published_layouts_are_read() {
    let files = [
        ("plain", "3 6\r\n5 4\r\n3 3\r\n3.0 3"),
        ("plain-with-solution", "3 6\n5 4\n3 3\n3 3\n0 1 1\n"),
        ("kplib", "\n3\n6\n\n5 4\n3 3\n3 3\n"),
        ("jooken", "3\n0 5 4\n1 3 3\n2 3 3\n6\n"),
    ];
    for (format, text) in files {
        let answer = sheet(text, &format!("--format {format}")).json();
        assert_eq!(
            (&answer["value"], &answer["solution"]["items"]),
            (&json!(6), &json!([1, 2]))
        );
    }
    sheet(files[2].1, "--format plain").fails(2, &[":2: expected `n capacity`"]);
    sheet("3 6\n5 4\n", "--format plain").fails(2, &["ends after 1 of its 3 items"]);
    sheet("1 6\n5 4\n3 3", "--format plain").fails(2, &[":3: the file should end here"]);
}

#[test]
fn many_instances_give_one_line_each() {
    // The stated optima are wrong, since they must not be read.
    let instance = |name, capacity| {
        format!("{name}\nn 2\nc {capacity}\nz 0\ntime 0.00\n1,5,4,0\n2,3,3,0\n-----\n\n")
    };
    let text = instance("first", 3) + &instance("second", 7);
    let finished = pipe(&text, "--input - --format pisinger-csv");
    assert_eq!(
        finished.text(),
        "first\tGreatest value: 3\nsecond\tGreatest value: 8"
    );
    let finished = sheet(&text, "--format pisinger-csv");
    let last: Value = serde_json::from_str(finished.text().lines().nth(1).unwrap()).unwrap();
    assert_eq!(
        (&last["instance"], &last["value"]),
        (&json!("second"), &json!(8))
    );
}

#[test]
fn other_problems_take_no_format() {
    let arguments = ["solve", "triangle", "--input", "-", "--format", "csv"];
    Shell::new().run(&arguments).fails(2, &["only knapsack"]);
}
