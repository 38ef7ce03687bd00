//! Reads each file of a package for what it is.

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::files::Files;
use super::formats::{Format, Storage};
use super::kinds;
use super::layout::{self, Use};
use super::named_files::NamedFiles;
use super::names::Name;
use super::public::{Audience, Published, missing_downloads};
use super::selection::Selection;
use super::sift::{self, Sifted};
use super::test_data::DataTable;
use super::{Flaw, MANIFEST, Manifest, Mode, PackageFile, Side, Unread};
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
        let listed = reading.add_oi_tests(files, manifest)?;
        let use_of = |file: &PackageFile| match listed.contains(&*file.name) {
            true => Use::Withheld,
            false => layout::use_of(tree, manifest, selection, file),
        };
        let uses: Vec<_> = (tree.files().iter())
            .map(|file| (file, use_of(file)))
            .collect();
        // These come first, since they decide which of the others are public.
        let is_first = |(_, usage): &(_, Use)| matches!(usage, Use::Statement | Use::Data(..));
        reading.add(files, uses.iter().copied().filter(is_first))?;

        let test_data: HashSet<_> = reading.tables.iter().map(|data| &*data.file).collect();
        let audience = Audience::new(files, selection, &reading.statement, test_data);
        let (public, mut private): (Vec<_>, Vec<_>) =
            (uses.into_iter()).partition(|(file, usage)| audience.gets(file, *usage));
        // The ids of a prediction problem often name files, which are the contestants' to read.
        if manifest.mode != Mode::Prediction {
            reading.attach_named_files(files, &mut private)?;
        }
        reading.add(files, private.into_iter().filter(|file| !is_first(file)))?;
        reading.publish(files, &public, selection)?;
        let downloads = missing_downloads(&reading.statement, tree, &reading.published, selection);
        reading.flaws.extend(downloads);
        reading.report_suspects();
        Ok(reading)
    }

    /// Gives the names of their files.
    fn add_oi_tests<'a>(
        &mut self,
        files: &Files<'a>,
        manifest: &Manifest,
    ) -> Result<HashSet<&'a str>> {
        let (tests, flaws) = kinds::oi_tests(files, manifest);
        let tables = tests.par_iter().map(|test| test.read(files));
        self.tables
            .extend(tables.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        self.flaws.extend(flaws);
        let listed = tests.iter().flat_map(|test| &test.files);
        Ok(listed.map(|file| file.name.as_str()).collect())
    }

    /// A file that a case names is part of that case, and nothing else.
    fn attach_named_files(
        &mut self,
        files: &Files<'_>,
        private: &mut Vec<(&PackageFile, Use)>,
    ) -> Result<()> {
        let is_free = |usage| {
            matches!(
                usage,
                Use::Data(..) | Use::Doubtful(..) | Use::Unread(_) | Use::Other
            )
        };
        let is_answer = |file: &PackageFile| Name::new(&file.name).has_extension("out ans");
        let free = (private.iter())
            .filter(|(file, usage)| file.is_file() && (is_free(*usage) || is_answer(file)));
        let mut named = NamedFiles::new(files, free.map(|(file, _)| *file));
        for data in &mut self.tables {
            named.attach_to(data)?;
        }
        let taken: HashSet<_> = named
            .taken
            .iter()
            .map(|name| files.tree.file_name(name))
            .collect();
        let is_taken = |name: &String| taken.contains(&files.tree.file_name(name));
        self.tables.retain(|data| match &data.part.storage {
            _ if taken.is_empty() => true,
            Storage::Files(names) => !names.iter().all(is_taken),
            _ => !is_taken(&data.file),
        });
        self.flaws
            .retain(|flaw| !taken.contains(&flaw.location.file));
        self.flaws.extend(named.flaws);
        private.retain(|(file, _)| taken.is_empty() || !is_taken(&file.name));
        Ok(())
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
        Use::Doubtful(None, Format::Binary(format))
            if !format.is_table() && file.size > MOST_SERVED_BYTES =>
        {
            let is_suggested = Name::new(&file.name).suggests_tests();
            Ok(if is_suggested {
                Yield::Unread(Unread::UnknownSide)
            } else {
                Yield::Nothing
            })
        }
        // A file that may be no test data at all doesn't stop the check.
        Use::Doubtful(side, format) => {
            let sift = |contents| Yield::Rows(sift::doubtful(&file.name, side, format, contents));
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
