//! Gathers the secrets of a package, and those that the calls of one outcome add.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Column, ColumnId, Owner, OwnerId, Secret, SecretId, Secrets, owner_of_case};
use crate::audit::calls::MatchedCall;
use crate::audit::scene::Scene;
use crate::audit::search::What;
use crate::idx::{Idx, Indexed};
use crate::package::{Case, Field, Role, Side};
use crate::source::json::{Json, Kind};
use crate::text::digest::Digest;
use crate::text::number::is_number;
use crate::text::skeleton::write_skeleton;
use crate::text::value::{Fingerprint, fingerprint};

/// A value up to this size is small: cases may share it, and its context can tie it to one.
const SMALL_BYTES: usize = 256;
/// Each small field is tried at every word beside its case. Further ones must tell by themselves.
const MAX_SMALL_FIELDS: usize = 16;
/// Cases are read so many at a time, on all cores, to keep few of their fields in memory.
const BATCH: usize = 4096;

/// A secret before it has its place among the others.
struct Value<'a> {
    name: Cow<'a, str>,
    what: What,
    json: Json<'a>,
    digest: Option<Digest>,
}

/// The replies to each call about a hidden case that no visible call got too.
type Replies<'a> = HashMap<Idx<MatchedCall>, Json<'a>>;

#[derive(Default)]
struct Builder<'a> {
    secrets: Secrets<'a>,
    columns: HashMap<(Cow<'a, str>, What), ColumnId>,
    skeleton: Vec<u8>,
}

impl<'a> Secrets<'a> {
    pub fn on_file(cases: &'a [Case]) -> Self {
        let mut builder = Builder::default();
        builder.add_cases(cases, HashMap::default());
        builder.finish()
    }

    /// These secrets and those in an outcome's calls. None if the calls add nothing.
    pub fn with_calls(
        &self,
        scene: Scene<'a>,
        best_replies: &HashMap<Fingerprint, Json<'a>>,
    ) -> Option<Self> {
        let calls = scene.calls.all();
        let replies = self.secret_replies(calls);
        if replies.is_empty() && !calls.iter().any(MatchedCall::is_generated) {
            return None;
        }
        let reply_to = |call| Some(Value::new("reply", What::Reply, *replies.get(&call)?));
        let mut by_case = HashMap::<_, Vec<_>>::default();
        for (index, call) in calls.indexed() {
            if let Some((case, reply)) = call.case.zip(reply_to(index)) {
                by_case.entry(case).or_default().push(reply);
            }
        }
        let mut builder = Builder::default();
        builder.add_cases(scene.cases(), by_case);
        for (index, call) in calls.indexed().filter(|(_, call)| call.is_generated()) {
            let args = call.args.json();
            let best = best_replies.get(&fingerprint([args]));
            let values = [
                Some(Value::new("input", What::Input, args)),
                best.map(|best| Value::new("answer", What::Answer, *best)),
                reply_to(index),
            ];
            builder.add_generated(scene, index, values.into_iter().flatten());
        }
        Some(builder.finish())
    }

    fn secret_replies(&self, calls: &'a [MatchedCall]) -> Replies<'a> {
        let reply = |call: &'a MatchedCall| Some(call.reply.as_ref()?.json());
        let visible = calls.iter().filter(|call| !call.is_hidden());
        let shown: HashSet<_> = visible.filter_map(reply).map(Json::raw).collect();
        let hidden = calls.indexed().filter(|(_, call)| call.is_hidden());
        hidden
            .filter_map(|(index, call)| Some((index, reply(call)?)))
            .filter(|(_, reply)| !shown.contains(reply.raw()))
            .filter(|(index, reply)| !self.is_searched_already(calls[*index].case, *reply))
            .collect()
    }

    /// Whether a reply is a class, or only repeats its case's answer.
    fn is_searched_already(&self, case: Option<Idx<Case>>, reply: Json<'_>) -> bool {
        let holder = digest_of(reply).and_then(|digest| self.holders(digest).first_hidden);
        let mut own = case
            .into_iter()
            .flat_map(|case| self.of(owner_of_case(case)));
        holder.is_some_and(|holder| self.is_class(&self[holder]))
            || own.any(|(_, own)| own.what == What::Answer && own.value.raw() == reply.raw())
    }
}

impl<'a> Value<'a> {
    fn new(name: impl Into<Cow<'a, str>>, what: What, json: Json<'a>) -> Self {
        Self {
            name: name.into(),
            what,
            json,
            digest: digest_of(json),
        }
    }

    fn all_of(case: &'a Case) -> Vec<Self> {
        let value =
            |field: Field<'a>| Some(Self::new(field.name, What::of(field.role)?, field.value));
        let mut values: Vec<_> = case.secrets().filter_map(value).collect();
        let others = values.iter_mut().filter(|value| value.what != What::Answer);
        for value in others.skip(MAX_SMALL_FIELDS) {
            value.digest = None;
        }
        values
    }
}

impl<'a> Builder<'a> {
    fn add_cases(&mut self, cases: &'a [Case], mut replies: HashMap<Idx<Case>, Vec<Value<'a>>>) {
        self.secrets.owners.reserve(cases.len());
        self.secrets.feature_names = feature_names(cases);
        for batch in cases.chunks(BATCH) {
            let read = batch.par_iter().with_min_len(256).map(Value::all_of);
            for (case, values) in batch.iter().zip(read.collect::<Vec<_>>()) {
                let index = Idx::new(self.secrets.owners.len());
                let replies = replies.remove(&index).unwrap_or_default();
                let values = values.into_iter().chain(replies);
                self.add_owner(Some(&case.id), case.side, values).case = Some(index);
            }
        }
    }

    fn add_generated(
        &mut self,
        scene: Scene<'a>,
        index: Idx<MatchedCall>,
        values: impl Iterator<Item = Value<'a>>,
    ) {
        let call = &scene.calls.all()[index];
        let owner = Idx::new(self.secrets.owners.len());
        let entry = call.entry.map(|entry| &scene.outcome.entries()[entry]);
        let id = entry.and_then(|entry| entry.id.as_deref());
        let side = Side::hidden_if(call.is_hidden());
        self.add_owner(id, side, values).entry = call.entry;
        self.secrets.generated_by_call.insert(index, owner);
        if let Some(entry) = call.entry {
            let by_entry = &mut self.secrets.generated_by_entry;
            by_entry.entry(entry).or_insert(owner);
        }
    }

    fn add_owner(
        &mut self,
        id: Option<&'a str>,
        side: Side,
        values: impl Iterator<Item = Value<'a>>,
    ) -> &mut Owner<'a> {
        let owner: OwnerId = Idx::new(self.secrets.owners.len());
        let first = self.secrets.all.len() as u32;
        for value in values {
            self.add_secret(owner, side, value);
        }
        write_skeleton(id.unwrap_or_default().as_bytes(), &mut self.skeleton);
        let namesakes = self.secrets.ids.entry(&self.skeleton);
        let (namesake, on_side) = match side {
            Side::Visible => (&mut namesakes.visible, &mut self.secrets.visible),
            Side::Hidden => (&mut namesakes.hidden, &mut self.secrets.hidden),
        };
        namesake.get_or_insert(owner);
        on_side.push(owner);
        self.secrets.owners.push(Owner {
            id,
            side,
            case: None,
            entry: None,
            secrets: first..self.secrets.all.len() as u32,
            tokens: OnceLock::new(),
        });
        &mut self.secrets.owners[owner.get()]
    }

    fn add_secret(&mut self, owner: OwnerId, side: Side, value: Value<'a>) {
        let id = Idx::new(self.secrets.all.len());
        let column = self.column(value.name, value.what);
        if let Some(digest) = value.digest
            && value.what != What::Reply
        {
            self.count_holder(id, side, value.json, digest);
            self.secrets.columns[column.get()].push(side, id, digest);
        }
        self.secrets.hidden_secrets += usize::from(side == Side::Hidden);
        self.secrets.all.push(Secret {
            owner,
            column,
            what: value.what,
            value: value.json,
            digest: value.digest,
        });
    }

    fn count_holder(&mut self, id: SecretId, side: Side, value: Json<'_>, digest: Digest) {
        let small = &mut self.secrets.small;
        let holders = if let Some(holders) = small.get_mut(digest) {
            holders
        } else {
            write_skeleton(value.raw().as_bytes(), &mut self.skeleton);
            small.entry(&self.skeleton)
        };
        match side {
            Side::Visible => holders.visible += 1,
            Side::Hidden => {
                holders.hidden += 1;
                holders.first_hidden.get_or_insert(id);
            }
        }
    }

    fn column(&mut self, name: Cow<'a, str>, what: What) -> ColumnId {
        let columns = &mut self.secrets.columns;
        let entry = self.columns.entry((name, what));
        *entry.or_insert_with_key(|(name, _)| {
            columns.push(Column::new(name.clone(), what));
            Idx::new(columns.len() - 1)
        })
    }

    fn finish(self) -> Secrets<'a> {
        let mut secrets = self.secrets;
        let mut columns = std::mem::take(&mut secrets.columns);
        for column in &mut columns {
            column.settle(&secrets);
        }
        Secrets { columns, ..secrets }
    }
}

fn digest_of(value: Json<'_>) -> Option<Digest> {
    if value.span.len() > SMALL_BYTES {
        return None;
    }
    let mut skeleton = Vec::with_capacity(2 * value.span.len());
    write_skeleton(value.raw().as_bytes(), &mut skeleton);
    (!skeleton.is_empty()).then(|| Digest::of(&skeleton))
}

fn feature_names(cases: &[Case]) -> HashSet<&str> {
    let firsts = cases
        .iter()
        .dedup_by(|a, b| std::ptr::eq(a.row().table(), b.row().table()));
    let is_list = |case: &&Case| case.inputs().all(|input| input.value.is(Kind::Array));
    let columns = firsts
        .filter(is_list)
        .map(|case| case.row().table().columns());
    let wide = columns.filter(|columns| columns.len() > MAX_SMALL_FIELDS);
    let features = wide.flatten().filter(|column| column.role == Role::Input);
    // A number may as well be a value.
    let named = features.filter(|column| !is_number(column.name.as_bytes()));
    named.map(|column| column.name.as_str()).collect()
}
