//! The answers as a column of a public table.

use itertools::Itertools;

use super::packages::*;

fn leaks_with_sample(data: &Prediction, cell: impl FnMut(&Row) -> String) -> usize {
    let folder = data.write();
    folder.write("sample.csv", data.table("guess", cell));
    leak_count(&folder)
}

fn rent(row: &Row) -> f64 {
    row.label.parse().unwrap()
}

#[test]
fn a_label_column_is_found_under_any_name_and_a_telling_measurement_is_not() {
    let data = Prediction::fruit();
    assert_eq!(leak_count(&data.write()), 0);
    for name in ["label", "checked"] {
        let report = data.with_column(name, |row| row.label.clone()).check(&[]);
        let leaks = report.of("leak/public-file");
        assert_eq!(leaks.len(), 40, "{name}");
        assert_eq!(leaks[0]["field"], "label");
        assert_eq!(leaks[0]["line"], 2);
        assert!(!report.0.to_string().contains("ripe"));
    }
}

#[test]
fn classes_are_found_in_any_coding() {
    let data = Prediction::fruit();
    let code = |row: &Row| if row.is_ripe() { "7" } else { "-2" }.to_owned();
    assert_eq!(leak_count(&data.with_column("bin", code)), 40);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut probability = |row: &Row, noise: f64| {
        let sure = f64::from(u8::from(row.is_ripe()));
        (sure - noise * rng.f64()).abs().to_string()
    };
    assert_eq!(leaks_with_sample(&data, |row| probability(row, 0.4)), 40);
    assert_eq!(leaks_with_sample(&data, |row| probability(row, 0.9)), 0);
}

#[test]
fn quantities_are_found_rounded_or_on_another_scale_and_an_estimate_is_not() {
    let data = Prediction::rents();
    let leaks = |cell: fn(&Row) -> String| leaks_with_sample(&data, cell);
    assert_eq!(leaks(|row| format!("{:.0}", rent(row))), 40);
    assert_eq!(leaks(|row| format!("{:.1}", rent(row) / 1000.0)), 40);
    assert_eq!(leaks(|row| (-rent(row).ln()).to_string()), 40);
    assert_eq!(leaks(|row| row.features[0].clone()), 0);
}

#[test]
fn a_few_true_rows_among_placeholders_name_only_their_cases() {
    let data = Prediction::rents();
    let mut rows = 0..;
    let first_three = |row: &Row| match rows.next() {
        Some(0..3) => row.label.clone(),
        _ => "0".into(),
    };
    let folder = data.write();
    folder.write("sample.csv", data.table("label", first_three));
    assert_eq!(leaked(&folder), "t1 t2 t3");
}

#[test]
fn a_corrected_label_hides_nothing_and_a_baseline_is_no_leak() {
    let data = Prediction::fruit();
    let leaks_with_errors = |every: usize| {
        let mut rows = 1..;
        leaks_with_sample(&data, |row| {
            let is_wrong = rows.next().unwrap() % every == 0;
            if row.is_ripe() == is_wrong {
                "green"
            } else {
                "ripe"
            }
            .into()
        })
    };
    assert_eq!(leaks_with_errors(40), 39);
    assert_eq!(leaks_with_errors(5), 0);

    // It is always right where it gives the rarer answer.
    let cautious = |row: &Row| {
        let is_sure = row.features[0].parse::<f64>().unwrap() > 24.0;
        if is_sure { "ripe" } else { "green" }.to_owned()
    };
    assert_eq!(leaks_with_sample(&data, cautious), 0);
}

#[test]
fn rows_are_matched_by_a_renamed_id_or_by_position() {
    let data = Prediction::fruit();
    let folder = data.write();
    let by_id = data.table("label", |row| row.label.clone());
    let reversed = by_id
        .lines()
        .skip(1)
        .collect_vec()
        .into_iter()
        .rev()
        .join("\n");
    folder.write("sample.csv", format!("crate,verdict\n{reversed}"));
    assert_eq!(leak_count(&folder), 40);

    let mut labels = data.test.iter().map(|row| &row.label).collect_vec();
    folder.write(
        "sample.csv",
        format!("label\n{}", labels.iter().format("\n")),
    );
    assert_eq!(leak_count(&folder), 40);
    labels.rotate_left(1);
    folder.write(
        "sample.csv",
        format!("label\n{}", labels.iter().format("\n")),
    );
    assert_eq!(leak_count(&folder), 0);
}

#[test]
fn a_tiny_answer_key_is_found_by_its_name() {
    let mut data = Prediction::fruit();
    data.test.truncate(4);
    for (row, label) in data.test.iter_mut().zip(["a", "b", "b", "a"]) {
        row.label = label.into();
    }
    let copy = |row: &Row| row.label.clone();
    assert_eq!(leak_count(&data.with_column("label", copy)), 4);
    assert_eq!(leak_count(&data.with_column("shelf", copy)), 0);
}

#[test]
fn a_training_set_with_the_same_ids_and_the_same_order_is_about_other_cases() {
    let mut data = Prediction::fruit();
    let labels = data.test.iter().map(|row| row.label.clone()).collect_vec();
    let folder = data.write();
    data.test = data.train[..40].to_vec();
    let mut labels = labels.into_iter();
    let cells = |row: &Row| format!("{},{}", row.cells(), labels.next().unwrap());
    folder.write("train.csv", data.table("x0,x1,x2,x3,label", cells));
    assert_eq!(leak_count(&folder), 0);
}
