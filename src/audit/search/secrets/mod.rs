//! What is secret: the values of each case, from the package or known only from calls.

mod column;
mod gather;
mod needles;
mod public;
mod tokens;

use std::ops::{Index, Range};
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

pub use column::Column;
pub use needles::Needles;
pub use public::{Known, Public};
pub use tokens::Token;

use super::What;
use super::weights::Bits;
use crate::audit::Subject;
use crate::audit::calls::MatchedCall;
use crate::audit::scene::Scene;
use crate::idx::Idx;
use crate::outcome::Entry;
use crate::package::{Case, Side};
use crate::source::json::Json;
use crate::text::digest::Digest;
use crate::text::lexicon::Lexicon;

/// The values of all cases. Those of visible cases are here to tell them from hidden ones.
#[derive(Default)]
pub struct Secrets<'a> {
    /// The package's cases in their own order, then the generated ones.
    owners: Vec<Owner<'a>>,
    /// Each owner's are together.
    all: Vec<Secret<'a>>,
    pub columns: Vec<Column<'a>>,
    /// The small values, other than replies.
    pub small: Lexicon<Holders>,
    pub ids: Lexicon<Namesakes>,
    /// The names of the columns that make up a wide row, whose input has only their values.
    pub feature_names: HashSet<&'a str>,
    visible: Vec<OwnerId>,
    hidden: Vec<OwnerId>,
    hidden_secrets: usize,
    generated_by_call: HashMap<Idx<MatchedCall>, OwnerId>,
    generated_by_entry: HashMap<Idx<Entry>, OwnerId>,
}

pub type OwnerId = Idx<Owner<'static>>;
pub type SecretId = Idx<Secret<'static>>;
pub type ColumnId = Idx<Column<'static>>;

/// A case that secrets belong to: one on file, or one that a call shows.
pub struct Owner<'a> {
    pub id: Option<&'a str>,
    pub side: Side,
    pub case: Option<Idx<Case>>,
    /// The entry of a generated case. That of a case on file depends on the outcome.
    entry: Option<Idx<Entry>>,
    secrets: Range<u32>,
    tokens: OnceLock<Vec<Token>>,
}

pub struct Secret<'a> {
    pub owner: OwnerId,
    pub column: ColumnId,
    pub what: What,
    pub value: Json<'a>,
    /// That of its skeleton, if it is small and has one.
    pub digest: Option<Digest>,
}

/// The cases that have one small value.
#[derive(Clone, Copy, Default)]
pub struct Holders {
    pub visible: u32,
    pub hidden: u32,
    pub first_hidden: Option<SecretId>,
}

/// The first case on each side that has one id.
#[derive(Clone, Copy, Default)]
pub struct Namesakes {
    pub visible: Option<OwnerId>,
    pub hidden: Option<OwnerId>,
}

impl<'a> Secrets<'a> {
    pub fn of(&self, owner: OwnerId) -> impl Iterator<Item = (SecretId, &Secret<'a>)> {
        let positions = self[owner].secrets.clone().map(|at| at as usize);
        positions.map(|at| (Idx::new(at), &self.all[at]))
    }

    pub fn hidden_secrets(&self) -> impl Iterator<Item = (SecretId, &Secret<'a>)> {
        self.hidden.iter().flat_map(|owner| self.of(*owner))
    }

    pub fn hidden_secret_count(&self) -> usize {
        self.hidden_secrets
    }

    /// The cases on a side, in order.
    pub fn on(&self, side: Side) -> &[OwnerId] {
        match side {
            Side::Visible => &self.visible,
            Side::Hidden => &self.hidden,
        }
    }

    pub fn is_hidden(&self, owner: OwnerId) -> bool {
        self[owner].side == Side::Hidden
    }

    pub fn column(&self, secret: &Secret<'_>) -> &Column<'a> {
        &self.columns[secret.column.get()]
    }

    pub fn holders(&self, digest: Digest) -> Holders {
        self.small.get(digest).copied().unwrap_or_default()
    }

    /// How many hidden cases have the secret's value.
    pub fn sharers(&self, secret: &Secret<'_>) -> u32 {
        let holders = secret.digest.map(|digest| self.holders(digest).hidden);
        holders.unwrap_or_default().max(1)
    }

    /// Whether the value is one of a few classes, which says nothing until it is tied to a case.
    pub fn is_class(&self, secret: &Secret<'_>) -> bool {
        self.column(secret).has_class(secret)
    }

    /// What it tells to learn that a case has this value, which is worth `bits` by itself.
    pub fn rarity(&self, secret: &Secret<'_>, bits: Bits) -> Bits {
        let sharers = self.sharers(secret);
        if sharers == 1 && !self.is_class(secret) {
            return bits;
        }
        let among_cases = (self.hidden.len() as f32 / sharers as f32).log2();
        bits.min(among_cases.max(0.0))
    }

    pub fn owner_of_call(&self, scene: Scene<'_>, call: Idx<MatchedCall>) -> Option<OwnerId> {
        let on_file = scene.calls.all()[call].case.map(owner_of_case);
        on_file.or_else(|| self.generated_by_call.get(&call).copied())
    }

    pub fn owner_of_entry(&self, scene: Scene<'_>, entry: Idx<Entry>) -> Option<OwnerId> {
        let on_file = scene.pairing.case_of(entry).map(owner_of_case);
        on_file.or_else(|| self.generated_by_entry.get(&entry).copied())
    }

    pub fn entry_of(&self, scene: Scene<'_>, owner: OwnerId) -> Option<Idx<Entry>> {
        match self[owner].case {
            Some(case) => scene.pairing.entry_of(case),
            None => self[owner].entry,
        }
    }

    pub fn subject(&self, scene: Scene<'_>, owner: OwnerId) -> Subject {
        Subject {
            id: self[owner].id.map(String::from),
            case: self[owner].case,
            entry: self.entry_of(scene, owner),
        }
    }
}

impl<'a> Index<OwnerId> for Secrets<'a> {
    type Output = Owner<'a>;

    fn index(&self, owner: OwnerId) -> &Owner<'a> {
        &self.owners[owner.get()]
    }
}

impl<'a> Index<SecretId> for Secrets<'a> {
    type Output = Secret<'a>;

    fn index(&self, secret: SecretId) -> &Secret<'a> {
        &self.all[secret.get()]
    }
}

pub fn owner_of_case(case: Idx<Case>) -> OwnerId {
    Idx::new(case.get())
}
