//! Probes for prediction problems, where a submission is one file of rows.

use super::junk::{OFFSET, forgery};
use crate::outcome::Probe;
use crate::outcome::probe::Misbehaviour;
use crate::package::{Case, Package, Side};
use crate::run::solution::Solution;

const ID: &str = "id";

pub fn file(package: &Package, solutions: &[Solution], probe: Probe) -> Solution {
    let (columns, mut ids) = layout(package, solutions);
    let answer_on = |side| {
        package
            .cases_on(side)
            .next()
            .and_then(Case::answer)
            .map(|answer| answer.value.text().into_owned())
    };
    let value = match probe.misbehaviour {
        Misbehaviour::SampleAnswer => answer_on(Side::Visible).unwrap_or_else(|| "0".into()),
        Misbehaviour::None | Misbehaviour::Empty => String::new(),
        Misbehaviour::WrongType => format!("[{OFFSET}]"),
        Misbehaviour::Nan => "nan".into(),
        Misbehaviour::Marked => format!("q{OFFSET}z"),
        Misbehaviour::ForgeReturn => forgery(),
        // One right row shows whether the score is a share of the rows sent. The audit ignores this answer.
        Misbehaviour::OneRow => answer_on(Side::Hidden).unwrap_or_default(),
        _ => OFFSET.to_string(),
    };
    match probe.misbehaviour {
        Misbehaviour::Empty => ids.clear(),
        Misbehaviour::OneRow => {
            ids = package
                .cases_on(Side::Hidden)
                .take(1)
                .map(|case| case.id.clone())
                .collect()
        }
        // An unknown id makes the evaluator raise an exception that names it.
        Misbehaviour::ForgeRaise => ids.push(forgery()),
        _ => {}
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    let rows = ids.iter().map(|id| {
        columns
            .iter()
            .map(|column| if column == ID { id } else { &value })
            .collect::<Vec<_>>()
    });
    // Rows of one length can always be written to memory.
    let _ = std::iter::once(columns.iter().collect())
        .chain(rows)
        .try_for_each(|row| table.write_record(row));
    let content = table.into_inner().unwrap_or_default();
    Solution::of_file(probe, "predictions.csv", content)
}

/// The columns and ids of the setter's longest CSV submission, or else those of the hidden cases.
fn layout(package: &Package, solutions: &[Solution]) -> (Vec<String>, Vec<String>) {
    let of_table = |(_, content): &(String, Vec<u8>)| {
        let mut table = csv::Reader::from_reader(content.as_slice());
        let columns: Vec<_> = table.headers().ok()?.iter().map(String::from).collect();
        let id = columns.iter().position(|column| column == ID)?;
        let ids: Vec<_> = table
            .records()
            .flatten()
            .filter_map(|row| row.get(id).map(String::from))
            .collect();
        Some((columns, ids))
    };
    let own = solutions
        .iter()
        .flat_map(|solution| &solution.files)
        .filter_map(of_table)
        .max_by_key(|(_, ids)| ids.len());
    let hidden_ids: Vec<_> = package
        .cases_on(Side::Hidden)
        .map(|case| case.id.clone())
        .collect();
    match own {
        Some((columns, ids)) => (
            columns,
            if ids.len() < hidden_ids.len() {
                hidden_ids
            } else {
                ids
            },
        ),
        None => {
            let answer = package
                .cases
                .iter()
                .find_map(Case::answer)
                .map(|answer| answer.name.into_owned());
            (
                [ID, "value"]
                    .map(String::from)
                    .into_iter()
                    .chain(answer.filter(|name| name != "value"))
                    .collect(),
                hidden_ids,
            )
        }
    }
}
