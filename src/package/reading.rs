//! Reads each file of a package for what it is.

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::files::Files;
use super::layout::{self, Use};
use super::names::Name;
use super::public::{Audience, Published};
use super::selection::Selection;
use super::sift::{self, Sifted};
use super::test_data::DataTable;
use super::{Flaw, MANIFEST, Manifest, PackageFile, Side, Unread};
use crate::error::{Failure, Result};
use crate::source::{FileName, Place};

/// A larger file is a model or a corpus, which would cost each check more than it could tell.
const MOST_SERVED_BYTES: u64 = 8 << 20;

/// What a package's files hold, before the roles of any columns are settled.
#[derive(Default)]
pub(super) struct Reading {
    pub statement: Vec<Place>,
    pub template: Option<Place>,
    pub page: Option<Place>,
    pub code: Vec<Place>,
    pub served: Vec<Place>,
    pub tables: Vec<DataTable>,
    pub published: Published,
    pub flaws: Vec<Flaw>,
    /// Files of rows that don't look like cases, but are the best guess if nothing is hidden.
    suspects: Vec<FileName>,
}

/// What one file gave.
enum Yield {
    Nothing,
    Rows(Sifted),
    Text(Place),
    Unread(Unread),
}

impl Reading {
    pub fn new(files: &Files<'_>, manifest: &Manifest, selection: &Selection) -> Result<Self> {
        let tree = files.tree;
        let mut reading = Self {
            statement: manifest.public_text.clone(),
            ..Self::default()
        };
        if manifest.is_unread() {
            reading.report(Unread::NotUnicode, tree.file_name(MANIFEST));
        }
        let uses: Vec<_> = (tree.files().iter())
            .map(|file| (file, layout::use_of(tree, manifest, selection, file)))
            .collect();
        // These come first, since they decide which of the others are public.
        let is_first = |(_, usage): &(_, Use)| matches!(usage, Use::Statement | Use::Data(..));
        reading.add(files, uses.iter().copied().filter(is_first))?;

        let test_data: HashSet<_> = reading.tables.iter().map(|data| &*data.file).collect();
        let audience = Audience::new(files, selection, &reading.statement, test_data);
        let (public, private): (Vec<_>, Vec<_>) =
            (uses.into_iter()).partition(|(file, usage)| audience.gets(file, *usage));
        reading.add(files, private.into_iter().filter(|file| !is_first(file)))?;
        reading.publish(files, &public, selection)?;
        reading.report_suspects();
        Ok(reading)
    }

    fn add<'a>(
        &mut self,
        files: &Files<'_>,
        uses: impl Iterator<Item = (&'a PackageFile, Use)>,
    ) -> Result<()> {
        let uses = uses.collect_vec();
        let yields: Vec<_> = (uses.par_iter())
            .map(|(file, usage)| read(files, file, *usage))
            .collect();
        for ((file, usage), yielded) in uses.into_iter().zip(yields) {
            match yielded? {
                Yield::Nothing => {}
                Yield::Rows(sifted) => self.add_rows(sifted),
                Yield::Text(text) => self.add_text(usage, text),
                Yield::Unread(why) => self.report(why, files.tree.file_name(&file.name)),
            }
        }
        Ok(())
    }

    fn add_text(&mut self, usage: Use, text: Place) {
        match usage {
            Use::Statement => self.statement.push(text),
            Use::Template => self.template = Some(text),
            Use::Page => self.page = Some(text),
            Use::Code => self.code.push(text),
            Use::Other => self.served.push(text),
            Use::Withheld | Use::Data(..) | Use::Doubtful(..) | Use::Unread(_) => {}
        }
    }

    fn add_rows(&mut self, sifted: Sifted) {
        self.tables.extend(sifted.tables);
        self.flaws.extend(sifted.flaws);
        self.served.extend(sifted.served);
        self.suspects.extend(sifted.suspect);
    }

    fn publish(
        &mut self,
        files: &Files<'_>,
        own: &[(&PackageFile, Use)],
        selection: &Selection,
    ) -> Result<()> {
        let own = (own.par_iter()).map(|(file, _)| Published::in_package(files, file));
        let others = (selection.elsewhere.par_iter()).map(|path| Published::at(path));
        let each: Vec<_> = own.chain(others).collect();
        self.published = (each.into_iter()).fold_ok(Published::default(), Published::and)?;
        self.flaws.append(&mut self.published.flaws);
        Ok(())
    }

    fn report_suspects(&mut self) {
        if self.tables.iter().all(|data| data.side != Side::Hidden) {
            for file in std::mem::take(&mut self.suspects) {
                self.report(Unread::UnknownSide, file);
            }
        }
    }

    fn report(&mut self, why: Unread, file: FileName) {
        self.flaws.push(Flaw::unread(why, file));
    }
}

fn read(files: &Files<'_>, file: &PackageFile, usage: Use) -> Result<Yield> {
    let text = || files.text(file).map(|text| Yield::Text(text.whole()));
    let not_unicode = Yield::Unread(Unread::NotUnicode);
    match usage {
        Use::Data(side, format) => {
            let contents = files.contents(file, format)?;
            Ok(Yield::Rows(sift::certain(&file.name, side, contents)))
        }
        // A file that may be no test data at all doesn't stop the check.
        Use::Doubtful(side, format) => {
            let sift = |contents| Yield::Rows(sift::doubtful(&file.name, side, contents));
            let read = if_not_unicode(files.contents(file, format).map(sift), not_unicode);
            Ok(read.unwrap_or(Yield::Unread(Unread::UnknownFormat)))
        }
        Use::Statement | Use::Template | Use::Page => if_not_unicode(text(), not_unicode),
        Use::Code => if_not_unicode(text(), Yield::Nothing),
        Use::Other if file.size <= MOST_SERVED_BYTES && !Name::new(&file.name).is_binary() => {
            Ok(text().unwrap_or(Yield::Nothing))
        }
        Use::Other | Use::Withheld => Ok(Yield::Nothing),
        Use::Unread(why) => Ok(Yield::Unread(why)),
    }
}

fn if_not_unicode(read: Result<Yield>, instead: Yield) -> Result<Yield> {
    match read {
        Err(error) if matches!(error.failure, Failure::NotUnicode) => Ok(instead),
        other => other,
    }
}
