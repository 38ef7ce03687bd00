//! The data that a statement links to, and that is not there to be searched.

use std::sync::LazyLock;

use foldhash::HashSet;
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::Published;
use crate::package::formats::Format;
use crate::package::names::Name;
use crate::package::selection::Selection;
use crate::package::{Flaw, FlawKind, Side, Tree, Unread};
use crate::source::{Place, Span};

const ARCHIVES: &str = "zip tar tgz xz bz2 zst 7z rar";
/// Data in a format that is not read as a table.
const OTHER_DATA: &str = "txt in out ans xls h5 arrow feather";

/// The target of a link in Markdown or HTML, or a bare URL.
static LINK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r#"(?:\]\( *<?|\]: +<?|href=\\?["']|https?://)([^\x00-\x20()<>"'`\\?#，。；、（）]+)"#,
    )
    .ok()
});

pub fn missing_downloads(
    statement: &[Place],
    tree: &Tree,
    published: &Published,
    selection: &Selection,
) -> Vec<Flaw> {
    let mut missing = statement.iter().flat_map(links).collect::<Vec<_>>();
    if missing.is_empty() {
        return Vec::new();
    }
    let public = published.files.iter().map(|(_, it)| &it.text.file);
    let reported = published.flaws.iter().map(|flaw| &flaw.location.file);
    let mut known: HashSet<_> = public
        .chain(reported)
        .map(|file| Name::new(&file.short()).file().to_owned())
        .collect();
    // Visible data is public too.
    let own = tree.files().iter().map(|file| Name::new(&file.name));
    let own = own.filter(|name| name.side().or(name.folder_side()) == Some(Side::Visible));
    known.extend(own.map(|name| name.file().to_owned()));
    missing.retain(|(name, _)| {
        // What the user names may be that archive, unpacked.
        let may_be_given = name.has_extension(ARCHIVES) && selection.names_public_files();
        !may_be_given && tree.find(name.path()).is_none() && known.insert(name.file().to_owned())
    });
    let flaw = |(_, place)| Flaw::at(FlawKind::Unread(Unread::MissingDownload), place);
    missing.into_iter().map(flaw).collect()
}

/// The links to data.
fn links(text: &Place) -> impl Iterator<Item = (Name, Place)> {
    // Most statements have none, and need no pattern to be compiled.
    let may_link = ["](", "]:", "href=", "://"]
        .iter()
        .any(|sign| text.text().contains(sign));
    let pattern = may_link.then(|| LINK.as_ref()).flatten();
    let targets = pattern
        .into_iter()
        .flat_map(|link| link.captures_iter(text.text()));
    targets.filter_map(|link| {
        let target = link.get(1)?;
        let path = target.as_str().trim_end_matches(['.', ',', ';']);
        let name = Name::new(
            percent_decode_str(path)
                .decode_utf8_lossy()
                .trim_start_matches("./"),
        );
        let is_data = Format::of_table(name.extension()).is_some()
            || name.has_extension(ARCHIVES)
            || name.has_extension(OTHER_DATA);
        // A host alone may end as a file's name does.
        let is_host = link
            .get(0)?
            .as_str()
            .split_once("://")
            .is_some_and(|(_, url)| !url.contains('/'));
        let span = Span::new(target.start(), target.start() + path.len());
        (is_data && !is_host && !name.is_equipment()).then(|| (name, text.part(span)))
    })
}
