//! A folder with a file for each case is a table: its paths and what its files hold are the columns.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;

use super::Entry;
use super::coding::{self, Purpose};
use crate::audit::public::hidden::{Hidden, Secret, Sighting};
use crate::audit::public::{Way, bars};
use crate::package::{PublicFile, Record, Value};
use crate::source::{Derived, FileName, Span, json};
use crate::text::value::id_key;

/// A label is short, and a file that has one gives it near its start.
const LONGEST_VALUE: usize = 64;
const LINES_READ: usize = 40;
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// Cuts the stem of a file's name into the id of its case and the rest.
type Cut = fn(&str) -> Option<(&str, &str)>;

const CUTS: [Cut; 3] = [
    |stem| stem.rsplit_once(SEPARATORS),
    |stem| stem.split_once(SEPARATORS).map(|(rest, id)| (id, rest)),
    |stem| Some((stem, "")),
];

/// A public file with its case, and what else its name says.
type Owned<'a> = (&'a PublicFile, &'a Secret<'a>, &'a str);

pub fn find(hidden: &Hidden<'_>) -> Vec<Sighting> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for file in &hidden.package.public {
        let extension = file.name.rsplit('.').next();
        folders
            .entry((file.part(), extension))
            .or_default()
            .push(file);
    }
    folders.retain(|_, files| files.len() > bars::NAMED_COLUMN_ROWS);
    if folders.is_empty() {
        return Vec::new();
    }
    let owners = owners(hidden);
    let in_folder = |files: Vec<&PublicFile>| {
        let by_cut = CUTS.map(|cut| {
            let owned = files.iter().filter_map(|file| {
                let (id, rest) = cut(stem(&file.name))?;
                Some((*file, *owners.get(id_key(id))?, rest))
            });
            owned.collect_vec()
        });
        let cases = |files: &Vec<Owned<'_>>| files.iter().unique_by(|it| it.1.index).count();
        in_files(
            hidden,
            &by_cut.into_iter().max_by_key(cases).unwrap_or_default(),
        )
    };
    folders.into_values().flat_map(in_folder).collect()
}

/// The cases by the stem of their ids, and of the files that their public rows name.
fn owners<'a>(hidden: &'a Hidden<'a>) -> HashMap<String, &'a Secret<'a>> {
    let mut owners = HashMap::default();
    for secret in &hidden.cases {
        let cells = secret
            .case
            .public_row()
            .into_iter()
            .flat_map(|row| row.cells());
        let paths = cells.map(|cell| cell.text()).filter(|text| is_path(text));
        for name in paths.chain([secret.case.id.as_str().into()]) {
            owners.insert(id_key(stem(&name)).to_owned(), secret);
        }
    }
    owners
}

fn in_files(hidden: &Hidden<'_>, files: &[Owned<'_>]) -> Vec<Sighting> {
    let Some(folder) = common_folder(files) else {
        return Vec::new();
    };
    // The values are copied into one text, so that a whole folder is one cause.
    let mut text = Derived::new(folder);
    let mut columns = BTreeMap::<_, Vec<_>>::new();
    for (file, secret, rest) in files {
        let mut add = |is_in_path: bool, name: &str, value: &str| {
            if (1..=LONGEST_VALUE).contains(&value.len()) {
                let start = text.offset();
                text.push(&json::quote(value));
                let span = Span::new(start, text.offset());
                text.push("\n");
                let column = columns.entry((is_in_path, name.to_owned())).or_default();
                column.push((*secret, span));
            }
        };
        add(true, "", rest);
        for (height, folder) in file.name.rsplit('/').enumerate().skip(1) {
            add(true, &height.to_string(), folder);
        }
        contents(file, &mut |name, value| add(false, name, value));
    }
    let text = text.finish();
    let tried_bits = (columns.len() as f32).log2();
    let mut sightings = Vec::new();
    for ((is_in_path, _), cells) in columns {
        let entries = cells.into_iter().filter_map(|(secret, span)| {
            let shown = Value::Json(text.json(span));
            Some(Entry {
                secret,
                answer: secret.answer?,
                shown,
            })
        });
        let entries = entries.collect_vec();
        if let Some(decoded) = coding::decode(hidden, &entries, Purpose::Feature)
            && decoded.bits - tried_bits >= bars::COLUMN_BITS
        {
            let way = if is_in_path { Way::Path } else { Way::OwnFile };
            sightings.extend(
                decoded
                    .exposed
                    .iter()
                    .map(|it| it.sighting(way, decoded.bits)),
            );
        }
    }
    sightings
}

/// Visits the named values of a file: those of JSON or of a row, `<name>cat`, `name: cat`, or else
/// the first word of each line.
fn contents(file: &PublicFile, visit: &mut dyn FnMut(&str, &str)) {
    let mut walk = |name: &str, value: Value<'_>| {
        value.walk(name, bars::LIST_ITEMS, &mut |path, part| {
            visit(path, &part.text())
        });
    };
    if let Ok(document) = json::parse(&file.text) {
        return walk("", Value::Json(document.root.json()));
    }
    if let Some(row) = file.tables.first().and_then(|table| table.rows().next()) {
        let fields = Record::Row(row).values();
        return fields
            .iter()
            .for_each(|field| walk(&field.name, field.value));
    }
    let lines = file.text.text().split(['\n', '<']).take(LINES_READ);
    let named = lines
        .enumerate()
        .map(|(number, line)| match line.split_once([':', '=', '>']) {
            Some((name, value)) => (name.trim().to_owned(), value.trim()),
            None => (
                number.to_string(),
                line.split_whitespace().next().unwrap_or_default(),
            ),
        });
    for (name, value) in named.unique_by(|(name, _)| name.clone()) {
        visit(&name, value);
    }
}

fn common_folder(files: &[Owned<'_>]) -> Option<FileName> {
    let (first, ..) = files.first()?;
    let steps = first.name.split('/').collect_vec();
    let shared = |(file, ..): &Owned<'_>| {
        file.name
            .split('/')
            .zip(&steps)
            .take_while(|(a, b)| a == *b)
            .count()
    };
    let depth = steps.len() - files.iter().map(shared).min()?;
    Some(match &first.text.source.file {
        FileName::Zipped { zip, entry } => {
            match entry.rmatch_indices('/').nth(depth.checked_sub(1)?) {
                Some((slash, _)) => FileName::Zipped {
                    zip: zip.clone(),
                    entry: entry[..slash].to_owned(),
                },
                None => zip.into(),
            }
        }
        file => {
            let folder = file.path()?.ancestors().nth(depth)?;
            FileName::Disk(if folder.as_os_str().is_empty() {
                ".".into()
            } else {
                folder.into()
            })
        }
    })
}

fn is_path(text: &str) -> bool {
    let extension = text.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|it| it.len() <= 4 && it.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.rsplit_once('.')
        .filter(|_| is_path(file))
        .map_or(file, |(stem, _)| stem)
}
