//! One field across all cases, and whether its values are classes.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::{Secret, SecretId, Secrets};
use crate::audit::search::What;
use crate::package::Side;
use crate::text::digest::Digest;
use crate::text::skeleton::skeleton;

/// Fewer answers than this repeat by accident.
const MIN_LABELLED: usize = 4;
/// The name of a class is a few words at most, in bytes of skeleton.
const LONGEST_CLASS: usize = 64;

pub struct Column<'a> {
    pub name: Cow<'a, str>,
    pub name_skeleton: Vec<u8>,
    pub what: What,
    /// The small values of hidden cases, in order.
    pub hidden: Vec<(SecretId, Digest)>,
    /// Those of visible cases, where a hidden case has the value too.
    pub samples: Vec<Digest>,
    /// Empty unless many cases share their values.
    classes: HashSet<Digest>,
}

impl<'a> Column<'a> {
    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    pub fn is_class(&self, digest: Digest) -> bool {
        self.classes.contains(&digest)
    }

    pub(super) fn new(name: Cow<'a, str>, what: What) -> Self {
        Self {
            name_skeleton: skeleton(&name),
            name,
            what,
            hidden: Vec::new(),
            samples: Vec::new(),
            classes: HashSet::default(),
        }
    }

    pub(super) fn has_class(&self, secret: &Secret<'_>) -> bool {
        secret.digest.is_some_and(|digest| self.is_class(digest))
    }

    pub(super) fn push(&mut self, side: Side, secret: SecretId, digest: Digest) {
        match side {
            Side::Visible => self.samples.push(digest),
            Side::Hidden => self.hidden.push((secret, digest)),
        }
    }

    /// Draws the conclusions that need all the values.
    pub(super) fn settle(&mut self, secrets: &Secrets<'_>) {
        self.samples
            .retain(|digest| secrets.holders(*digest).hidden > 0);
        if self.what == What::Input || self.hidden.len() < MIN_LABELLED {
            return;
        }
        let mut distinct = HashMap::default();
        for (secret, digest) in &self.hidden {
            distinct.entry(*digest).or_insert(*secret);
        }
        if 3 * distinct.len() > 2 * self.hidden.len() {
            return;
        }
        // A value that is much longer than those that repeat is an answer of its own.
        let length = |secret: &SecretId| skeleton(secrets[*secret].value.raw()).len();
        let is_repeated = |secret: &&SecretId| secrets.sharers(&secrets[**secret]) > 1;
        let longest = distinct.values().filter(is_repeated).map(length).max();
        let most = LONGEST_CLASS.min(2 * longest.unwrap_or_default());
        distinct.retain(|_, secret| length(secret) <= most);
        self.classes = distinct.into_keys().collect();
    }
}
