//! The files of one process, laid out as it sees them in the sandbox.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::TempFolder;
use crate::error::{InFile, Result};

/// Even an empty file takes this much room.
pub const BLOCK_BYTES: u64 = 4096;

pub struct Files {
    folder: TempFolder,
    /// The room that the judge's own writing has taken.
    given_bytes: u64,
}

/// The process can write to the first two. The last is inside `Judge`.
#[derive(Clone, Copy)]
pub enum Area {
    Workspace,
    Scratch,
    Judge,
    /// What a server copies to the workspace for each trial.
    Package,
}

impl Area {
    pub fn name(self) -> &'static str {
        match self {
            Self::Workspace => "workspace",
            Self::Scratch => "tmp",
            Self::Judge => "judge",
            Self::Package => "judge/package",
        }
    }
}

impl Files {
    pub fn new() -> io::Result<Self> {
        let folder = TempFolder::new()?;
        for area in [Area::Workspace, Area::Scratch, Area::Judge] {
            fs::create_dir(folder.path().join(area.name()))?;
        }
        Ok(Self {
            folder,
            given_bytes: 0,
        })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, area: Area) -> PathBuf {
        self.root().join(area.name())
    }

    pub fn given_bytes(&self) -> u64 {
        self.given_bytes
    }

    /// `name` comes from a [`Tree`](crate::package::Tree) or from caselens, so it stays inside the area.
    pub fn write(&mut self, area: Area, name: &str, content: &[u8]) -> Result<()> {
        let path = self.path(area).join(name);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).in_file(folder)?;
        }
        self.given_bytes += content.len() as u64 + BLOCK_BYTES;
        fs::write(&path, content).in_file(&path)
    }

    /// An empty file to which the judge appends while the process reads.
    pub fn create_feed(&self, name: &str) -> Result<File> {
        let path = self.path(Area::Judge).join(name);
        let mut options = File::options();
        options.append(true).create(true).open(&path).in_file(&path)
    }
}
