//! What cases are sorted and filtered by, and which of them the last save changed.
//! It takes a pass over all their text, so it is read a few cases at a time.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{CaseRef, JoinedCase, Order};
use crate::idx::Idx;
use crate::load::Snapshot;
use crate::outcome::{Entry, Outcome};
use crate::package::{Case, Role, Side};
use crate::source::Span;
use crate::source::json::{Json, Kind};

/// What a result or a package calls a case's points.
const POINTS: [&str; 6] = ["score", "points", "weight", "分值", "分数", "权重"];
/// Metadata that puts cases in groups even when it is a number.
const GROUPS: [&str; 5] = ["subtask", "subtask_id", "group", "level", "difficulty"];

#[derive(Default)]
pub struct Traits {
    /// For each case that has been read.
    all: Vec<CaseTraits>,
    statuses: Names,
    tags: Names,
    /// For each tag.
    passes: Vec<Passes>,
    pub changes: StatusChanges,
    earlier: Option<Earlier>,
    /// An OI result's subtasks, in order, with their ids.
    subtasks: Vec<(Span, String)>,
}

#[derive(Default)]
struct CaseTraits {
    status: Option<Idx<String>>,
    milliseconds: Option<f32>,
    points: Option<f32>,
    tags: SmallVec<[Idx<String>; 2]>,
    /// The status before the last save, if it was another.
    was: Option<(Idx<String>, StatusChange)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Passes {
    pub cases: usize,
    /// Those that have passed or failed.
    pub judged: usize,
    pub passed: usize,
}

#[derive(Clone, Copy)]
pub enum StatusChange {
    NowPasses,
    NowFails,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct StatusChanges {
    pub passing: usize,
    pub failing: usize,
    pub other: usize,
}

/// Each name once, in the order that they were met.
#[derive(Default)]
struct Names {
    list: Vec<String>,
    places: HashMap<String, Idx<String>>,
}

/// The same solution's outcome before the last save.
struct Earlier {
    snapshot: Arc<Snapshot>,
    outcome: Idx<Outcome>,
    /// Filled only if the cases have moved.
    by_id: HashMap<(Option<Side>, Option<String>), Idx<Entry>>,
}

impl Traits {
    pub fn new(outcome: Option<&Outcome>, earlier: Option<Arc<Snapshot>>) -> Self {
        let earlier = earlier.and_then(|snapshot| {
            let name = &outcome?.name;
            let same = snapshot.outcomes.iter().position(|own| own.name == *name)?;
            Some(Earlier {
                snapshot,
                outcome: Idx::new(same),
                by_id: HashMap::default(),
            })
        });
        Self {
            earlier,
            subtasks: outcome.and_then(subtasks).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn cases_read(&self) -> usize {
        self.all.len()
    }

    /// Cases are read in their order.
    pub fn read(&mut self, case: CaseRef<'_>) {
        let mut own = CaseTraits::default();
        let fields = case.record().map(Case::fields).unwrap_or_default();
        for field in fields.iter().filter(|field| field.role == Role::Metadata) {
            self.read_field(&mut own, &field.name, field.value);
        }
        if let Some(entry) = case.entry() {
            self.read_entry(&mut own, entry);
            own.was = case.joined.entry.and_then(|at| self.change(entry, at));
        }
        self.passes.resize(self.tags.list.len(), Passes::default());
        for tag in &own.tags {
            self.passes[tag.get()].count(case.joined.passed);
        }
        self.all.push(own);
    }

    pub fn tags(&self) -> impl ExactSizeIterator<Item = (&str, Passes)> + Clone {
        let names = self.tags.list.iter().map(String::as_str);
        names.zip(self.passes.iter().copied())
    }

    pub fn with_tag(&self, tag: &str) -> impl Fn(Idx<JoinedCase>) -> bool + use<'_> {
        let tag = self.tags.places.get(tag).copied();
        move |case| {
            self.of(case)
                .zip(tag)
                .is_some_and(|(own, tag)| own.tags.contains(&tag))
        }
    }

    pub fn points(&self, case: Idx<JoinedCase>) -> Option<f32> {
        self.of(case)?.points
    }

    pub fn status_change(&self, case: Idx<JoinedCase>) -> Option<StatusChange> {
        Some(self.of(case)?.was?.1)
    }

    pub fn earlier_status(&self, case: Idx<JoinedCase>) -> Option<&str> {
        Some(&self.statuses.list[self.of(case)?.was?.0])
    }

    /// The lowest comes first: the slowest, the failures by their status, or the most points.
    pub fn rank(&self, case: Idx<JoinedCase>, passed: Option<bool>, order: Order) -> u32 {
        // The bits of floats that are not negative are in their order.
        let falling = |amount: f32| u32::MAX - 1 - amount.max(0.0).abs().to_bits();
        let rank = self.of(case).and_then(|own| match order {
            Order::Package => None,
            Order::Time => own.milliseconds.map(falling),
            Order::Points => own.points.map(falling),
            Order::Status => {
                let status = own.status.map_or(0, Idx::get) as u32;
                passed.map(|passed| u32::from(passed) << 31 | status)
            }
        });
        rank.unwrap_or(u32::MAX)
    }

    fn of(&self, case: Idx<JoinedCase>) -> Option<&CaseTraits> {
        self.all.get(case.get())
    }

    fn read_entry(&mut self, own: &mut CaseTraits, entry: &Entry) {
        own.status = entry.status().map(|status| self.statuses.place_of(&status));
        for member in entry.place.json().members() {
            match member.name().as_ref() {
                "time_ms" => own.milliseconds = number(member.value),
                name if name == "tags" || POINTS.contains(&name) || GROUPS.contains(&name) => {
                    self.read_field(own, name, member.value);
                }
                _ => {}
            }
        }
        let span = entry.place.span;
        let passed = self
            .subtasks
            .partition_point(|(subtask, _)| subtask.end < span.end);
        if let Some((_, id)) = self
            .subtasks
            .get(passed)
            .filter(|(own, _)| own.contains(span))
        {
            own.tags.push(self.tags.place_of(&format!("subtask {id}")));
        }
    }

    fn read_field(&mut self, own: &mut CaseTraits, name: &str, value: Json<'_>) {
        if POINTS.contains(&name) {
            own.points = number(value).or(own.points);
        }
        let is_word = |value: Json<'_>| {
            let text = value.text().to_lowercase();
            let is_side = Side::from_word(&text).is_some() || text.parse::<bool>().is_ok();
            value.is(Kind::String) && number(value).is_none() && !is_side
        };
        for value in value.items().chain(value.is_scalar().then_some(value)) {
            let tag = match name {
                _ if value.is_blank() => continue,
                "tags" | "tag" => self.tags.place_of(&value.text()),
                _ if GROUPS.contains(&name) || is_word(value) => {
                    let name = name.trim_end_matches("_id");
                    self.tags.place_of(&format!("{name} {}", value.text()))
                }
                _ => continue,
            };
            if !own.tags.contains(&tag) {
                own.tags.push(tag);
            }
        }
    }

    fn change(&mut self, entry: &Entry, at: Idx<Entry>) -> Option<(Idx<String>, StatusChange)> {
        let before = self.earlier.as_mut()?.namesake(entry, at)?;
        let status = before
            .status()
            .filter(|status| Some(status) != entry.status().as_ref())?;
        let (count, change) = match (before.passed, entry.passed) {
            (Some(false) | None, Some(true)) => {
                (&mut self.changes.passing, StatusChange::NowPasses)
            }
            (Some(true), Some(false)) => (&mut self.changes.failing, StatusChange::NowFails),
            _ => (&mut self.changes.other, StatusChange::Other),
        };
        *count += 1;
        Some((self.statuses.place_of(&status), change))
    }
}

impl Passes {
    pub fn count(&mut self, passed: Option<bool>) {
        self.cases += 1;
        self.judged += usize::from(passed.is_some());
        self.passed += usize::from(passed == Some(true));
    }
}

impl Names {
    fn place_of(&mut self, name: &str) -> Idx<String> {
        if let Some(place) = self.places.get(name) {
            return *place;
        }
        let place = Idx::new(self.list.len());
        self.list.push(name.to_owned());
        self.places.insert(name.to_owned(), place);
        place
    }
}

impl Earlier {
    fn namesake(&mut self, entry: &Entry, at: Idx<Entry>) -> Option<&Entry> {
        let entries = self.snapshot.outcomes[self.outcome].entries();
        let in_place = entries.get(at.get());
        if in_place.is_some_and(|old| old.side == entry.side && old.id == entry.id) {
            return in_place;
        }
        let key = |entry: &Entry| (entry.side, entry.id.clone());
        if self.by_id.is_empty() {
            self.by_id
                .extend(entries.iter().map(key).zip((0..).map(Idx::new)));
        }
        Some(&entries[*self.by_id.get(&key(entry))?])
    }
}

/// A table's numbers are text.
fn number(value: Json<'_>) -> Option<f32> {
    value.raw_content().parse().ok()
}

fn subtasks(outcome: &Outcome) -> Option<Vec<(Span, String)>> {
    let result = outcome.result.as_ref()?;
    result.entries.first().filter(|entry| entry.grouped)?;
    let all = result.details.as_ref()?.json().get("oi")?.get("subtasks")?;
    let named = |(subtask, number): (Json<'_>, usize)| {
        let id = subtask.get("id").map(|id| id.text().into_owned());
        (subtask.span, id.unwrap_or_else(|| number.to_string()))
    };
    Some(all.items().zip(1..).map(named).collect())
}
