//! The cases of one outcome, with their values: from the package, or known only from calls.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::calls::{Callee, Calls};
use crate::audit::scene::Scene;
use crate::package::{Fingerprint, Role, Side, fingerprint};
use crate::source::json::Json;
use crate::text::skeleton::write_skeleton;

/// A value up to this size can be tied to its case by context.
const SHORT_BYTES: usize = 256;

pub struct Cast<'a> {
    /// The package's cases under their own indices, then the generated ones.
    pub subjects: Vec<Subject<'a>>,
    pub secrets: Vec<Secret<'a>>,
    /// By the print of each short value.
    tally: HashMap<u64, Holders>,
    /// The subjects on each side, in order.
    by_side: [Vec<usize>; 2],
    /// The fields whose values are classes that many cases share, with how many classes each has.
    label_fields: HashMap<Cow<'a, str>, usize>,
}

#[derive(Default)]
struct Holders {
    by_side: [u32; 2],
    is_hidden_answer: bool,
}

pub struct Subject<'a> {
    pub id: Option<&'a str>,
    pub side: Side,
    pub record: Option<usize>,
    pub entry: Option<usize>,
    pub passed: Option<bool>,
    secrets: Range<usize>,
}

pub struct Secret<'a> {
    pub subject: usize,
    pub field: Cow<'a, str>,
    pub role: Role,
    pub value: Json<'a>,
    pub provenance: Provenance,
    /// The hash of its skeleton, if it is short and has one.
    pub print: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    Package,
    Call,
    Reply,
}

pub fn print_of(skeleton: &[u8]) -> u64 {
    FixedState::default().hash_one(skeleton)
}

impl<'a> Cast<'a> {
    /// `best_replies` are the best solution's, by the fingerprint of the arguments.
    pub fn new(
        scene: Scene<'a>,
        calls: &Calls<'a>,
        best_replies: &HashMap<Fingerprint, Json<'a>>,
    ) -> Self {
        let entries = scene.outcome.entries();
        let subject = |id, side, record, entry: Option<usize>| Subject {
            id,
            side,
            record,
            entry,
            passed: entry.and_then(|entry| entries[entry].passed),
            secrets: 0..0,
        };
        let of_package = scene.cases().iter().enumerate();
        let mut subjects: Vec<_> = of_package
            .map(|(at, case)| {
                subject(
                    Some(case.id.as_str()),
                    case.side,
                    Some(at),
                    scene
                        .pairing
                        .entry_of(crate::idx::Idx::new(at))
                        .map(crate::idx::Idx::get),
                )
            })
            .collect();
        let cases = scene.cases().par_iter().enumerate().with_min_len(256);
        let mut secrets: Vec<_> = cases
            .flat_map_iter(|(at, case)| {
                case.secrets()
                    .map(move |f| Secret::new(at, f.name, f.role, f.value, Provenance::Package))
            })
            .collect();

        for call in &calls.all {
            if let Callee::Generated {
                subject: index,
                side,
                entry,
            } = call.callee
            {
                subjects.push(subject(
                    entry.and_then(|entry| entries[entry].id.as_deref()),
                    side,
                    None,
                    entry,
                ));
                secrets.push(Secret::new(
                    index,
                    "input".into(),
                    Role::Input,
                    call.args,
                    Provenance::Call,
                ));
                let answer = best_replies.get(&fingerprint([call.args]));
                secrets.extend(answer.map(|best| {
                    Secret::new(
                        index,
                        "answer".into(),
                        Role::Answer,
                        *best,
                        Provenance::Reply,
                    )
                }));
            }
        }
        let is_hidden = |subject: usize| subjects[subject].side == Side::Hidden;
        let replies = || {
            calls.all.iter().filter_map(|call| {
                Some((
                    call.callee.subject().filter(|at| is_hidden(*at)),
                    call.reply?,
                ))
            })
        };
        let shown: HashSet<_> = replies()
            .filter(|(hidden, _)| hidden.is_none())
            .map(|(_, reply)| reply.raw())
            .collect();
        let private = replies()
            .filter_map(|(hidden, reply)| Some((hidden?, reply)))
            .filter(|(_, reply)| !shown.contains(reply.raw()));
        secrets.extend(private.map(|(at, reply)| {
            Secret::new(at, "reply".into(), Role::Note, reply, Provenance::Reply)
        }));

        secrets.sort_by_key(|secret| secret.subject);
        for (index, secret) in secrets.iter().enumerate().rev() {
            let own = &mut subjects[secret.subject].secrets;
            *own = index..own.end.max(index + 1);
        }
        let by_side = (0..subjects.len())
            .partition::<Vec<_>, _>(|at| subjects[*at].side == Side::Visible)
            .into();
        let mut cast = Self {
            subjects,
            secrets,
            by_side,
            tally: HashMap::default(),
            label_fields: HashMap::default(),
        };
        cast.count();
        cast
    }

    fn count(&mut self) {
        let mut columns = HashMap::<_, (usize, usize)>::default();
        for secret in self.secrets.iter().filter(|secret| !secret.is_reply()) {
            let Some(print) = secret.print else { continue };
            let side = self.subjects[secret.subject].side;
            let holders = self.tally.entry(print).or_default();
            holders.by_side[side as usize] += 1;
            if side == Side::Hidden && secret.role != Role::Input {
                let is_new = !std::mem::replace(&mut holders.is_hidden_answer, true);
                let (distinct, all) = columns.entry(secret.field.clone()).or_default();
                (*distinct, *all) = (*distinct + usize::from(is_new), *all + 1);
            }
        }
        let are_labels = |(distinct, all): (usize, usize)| all >= 4 && distinct * 3 <= all * 2;
        self.label_fields = columns
            .into_iter()
            .filter(|(_, counts)| are_labels(*counts))
            .map(|(field, (distinct, _))| (field, distinct))
            .collect();
    }

    pub fn secrets_of(&self, subject: usize) -> impl Iterator<Item = (usize, &Secret<'a>)> {
        self.subjects[subject]
            .secrets
            .clone()
            .map(|index| (index, &self.secrets[index]))
    }

    pub fn hidden_secrets(&self) -> impl Iterator<Item = (usize, &Secret<'a>)> {
        self.secrets
            .iter()
            .enumerate()
            .filter(|(_, secret)| self.is_hidden(secret.subject))
    }

    pub fn is_hidden(&self, subject: usize) -> bool {
        self.subjects[subject].side == Side::Hidden
    }

    pub fn on(&self, side: Side) -> &[usize] {
        &self.by_side[side as usize]
    }

    pub fn hidden_count(&self) -> usize {
        self.on(Side::Hidden).len()
    }

    /// How many cases on a side have this short value.
    pub fn holders(&self, print: u64, side: Side) -> usize {
        self.tally
            .get(&print)
            .map_or(0, |holders| holders.by_side[side as usize] as usize)
    }

    /// A class, which says nothing until it is tied to a case.
    pub fn is_label(&self, secret: &Secret<'_>) -> bool {
        secret.role != Role::Input && secret.print.is_some() && self.classes(secret) > 0
    }

    /// How many classes the secret's field has; none if its values are no classes.
    pub fn classes(&self, secret: &Secret<'_>) -> usize {
        self.label_fields
            .get(&secret.field)
            .copied()
            .unwrap_or_default()
    }

    /// What it tells to learn that a case has this value, given `bits` for the value in the void.
    pub fn rarity(&self, secret: &Secret<'_>, bits: f32) -> f32 {
        let holders = secret
            .print
            .map_or(1, |print| self.holders(print, Side::Hidden))
            .max(1);
        let among_cases = (self.hidden_count() as f32 / holders as f32)
            .log2()
            .max(0.0);
        if holders > 1 || self.is_label(secret) {
            bits.min(among_cases)
        } else {
            bits
        }
    }
}

impl<'a> Secret<'a> {
    fn new(
        subject: usize,
        field: Cow<'a, str>,
        role: Role,
        value: Json<'a>,
        provenance: Provenance,
    ) -> Self {
        let mut skeleton = Vec::new();
        if value.span.len() <= SHORT_BYTES {
            write_skeleton(value.raw().as_bytes(), &mut skeleton);
        }
        Self {
            subject,
            field,
            role,
            value,
            provenance,
            print: (!skeleton.is_empty()).then(|| print_of(&skeleton)),
        }
    }

    /// What the solution under audit said, which counts only if it is telling by itself.
    pub fn is_reply(&self) -> bool {
        self.provenance == Provenance::Reply && self.role == Role::Note
    }
}
