//! Finds answers that the evaluator hands to the solution along with the input.
//!
//! As in a log, the answer then has a fixed slot: an argument, a field of one, or the place after a
//! certain word of a prompt. A list of all the classes, or a passage that holds the answer, has none.

use foldhash::{HashMap, HashSet};

use super::{Context, Sighting};
use crate::audit::calls::records;
use crate::audit::search::passages::hidden_frames;
use crate::audit::search::secrets::{OwnerId, SecretId, owner_of_case};
use crate::audit::search::weights::{self, Bits, Tally};
use crate::audit::search::{Detector, What, cues};
use crate::source::json::{Json, Kind};
use crate::source::{Place, Span};
use crate::text::Form;
use crate::text::corpus::Corpus;
use crate::text::digest::Digest;
use crate::text::skeleton::{skeleton, words};
use crate::text::surprise::Extent;
use crate::text::value::fingerprint;

/// How many arguments, or fields of one, have slots of their own.
const MAX_FIELDS: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Slot {
    /// The position of an argument, and the keys that lead into it.
    Field(String),
    AfterWord(Digest),
}

/// The arguments of a call, or one record of a batch, with the hidden case that they are about.
struct Given<'a> {
    owner: OwnerId,
    value: Json<'a>,
}

struct Hit {
    secret: SecretId,
    place: Place,
    is_announced: bool,
}

#[derive(Default)]
struct Ledger {
    uses: HashMap<Slot, usize>,
    hits: HashMap<Slot, Vec<Hit>>,
}

pub fn find(context: &Context<'_>, _earlier: &[Sighting]) -> Vec<Sighting> {
    let given = given(context);
    let surplus: Vec<_> = given.iter().map(|one| surplus(context, one)).collect();
    if surplus.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let mut ledger = Ledger::default();
    for (given, answers) in given.iter().zip(&surplus) {
        ledger.read_fields(context, given.value, "", answers);
        ledger.read_words(context, given.value, answers);
    }
    let cases = given.iter().map(|one| one.owner).collect::<HashSet<_>>();
    let mut sightings = Vec::new();
    for (slot, hits) in &ledger.hits {
        let uses = match slot {
            // Some word stands before the answer in any passage, but not in every case's.
            Slot::AfterWord(_) if !hits[0].is_announced => {
                ledger.uses[slot].max(cases.len().max(2))
            }
            Slot::AfterWord(_) | Slot::Field(_) => ledger.uses[slot],
        };
        if let Some(bits) = weigh(context, hits, uses).filter(|bits| *bits >= weights::HANDED_BAR) {
            sightings.extend(hits.iter().map(|hit| sighting(context, hit, bits)));
        }
    }
    sightings
}

fn given<'a>(context: &Context<'a>) -> Vec<Given<'a>> {
    let Context { scene, secrets, .. } = *context;
    let mut given = Vec::new();
    for (call, frame) in hidden_frames(scene) {
        let args = frame.args.json();
        let batch = &scene.calls.all()[call].batch;
        if batch.is_empty() {
            let owner = secrets.owner_of_call(scene, call);
            given.extend(owner.map(|owner| Given { owner, value: args }));
            continue;
        }
        for (record, case) in records(args).zip(batch) {
            let owner = case.map(owner_of_case);
            let hidden = owner.filter(|owner| secrets.is_hidden(*owner));
            given.extend(hidden.map(|owner| Given {
                owner,
                value: record,
            }));
        }
    }
    given
}

/// The answers on file that are in the arguments more often than the case's inputs account for.
fn surplus(context: &Context<'_>, given: &Given<'_>) -> Vec<SecretId> {
    let secrets = context.secrets;
    let Some(case) = secrets[given.owner].case else {
        return Vec::new();
    };
    let own = || secrets.of(given.owner).map(|(_, own)| own);
    if own().any(|own| own.what == What::Input && is_only_argument(given.value, own.value)) {
        return Vec::new();
    }
    let text = skeleton(given.value.raw());
    let is_surplus = |answer: Json<'_>| {
        let answer = skeleton(answer.raw());
        let inputs = context.scene.cases()[case].inputs();
        let in_inputs = inputs.map(|input| count(&skeleton(input.value.raw()), &answer));
        let given = count(&text, &answer);
        given > 0 && given > in_inputs.sum()
    };
    let answers = secrets
        .of(given.owner)
        .filter(|(_, own)| own.what == What::Answer);
    let surplus = answers.filter(|(_, answer)| is_surplus(answer.value));
    surplus.map(|(id, _)| id).collect()
}

fn is_only_argument(args: Json<'_>, input: Json<'_>) -> bool {
    args.is(Kind::Array) && args.items().all(|item| item.raw() == input.raw())
}

/// How often the words of `wanted` are in `text`.
fn count(text: &[u8], wanted: &[u8]) -> usize {
    let starts = words(text, Span::new(0, text.len())).map(|word| word.start);
    let found = starts.filter(|start| !wanted.is_empty() && text[*start..].starts_with(wanted));
    found.count()
}

impl Ledger {
    fn read_fields(
        &mut self,
        context: &Context<'_>,
        holder: Json<'_>,
        path: &str,
        answers: &[SecretId],
    ) {
        let mut fields = Vec::new();
        if path.is_empty() {
            fields.extend(
                holder
                    .items()
                    .enumerate()
                    .map(|(at, item)| (at.to_string(), item)),
            );
        }
        fields.extend(
            holder
                .members()
                .map(|member| (member.name().into_owned(), member.value)),
        );
        for (name, value) in fields.into_iter().take(MAX_FIELDS) {
            let path = format!("{path} {name}");
            self.read_fields(context, value, &path, answers);
            let is_here =
                |id: &&SecretId| fingerprint([context.secrets[**id].value]) == fingerprint([value]);
            let hit = answers.iter().find(is_here).map(|&secret| Hit {
                secret,
                place: value.content(),
                is_announced: announces(context, &skeleton(&path), secret),
            });
            self.book(Slot::Field(path), hit);
        }
    }

    fn read_words(&mut self, context: &Context<'_>, value: Json<'_>, answers: &[SecretId]) {
        let corpus = Corpus::from_iter([value.place()]);
        let spelled = |id: &SecretId| (*id, skeleton(context.secrets[*id].value.raw()));
        let answers: Vec<_> = answers.iter().map(spelled).collect();
        for word in corpus.pieces().flat_map(|piece| words(&corpus.text, piece)) {
            let (before, rest) = corpus.text.split_at(word.end);
            let found = answers.iter().find(|(_, answer)| rest.starts_with(answer));
            let hit = found.map(|(secret, answer)| Hit {
                secret: *secret,
                place: corpus.source_of(Span::new(word.end, word.end + answer.len())),
                is_announced: announces(context, before, *secret),
            });
            self.book(Slot::AfterWord(Digest::of(corpus.slice(word))), hit);
        }
    }

    fn book(&mut self, slot: Slot, hit: Option<Hit>) {
        if let Some(hit) = hit {
            self.hits.entry(slot.clone()).or_default().push(hit);
        }
        *self.uses.entry(slot).or_default() += 1;
    }
}

fn announces(context: &Context<'_>, before: &[u8], secret: SecretId) -> bool {
    cues::announces(before, context.secrets.column(&context.secrets[secret]))
}

fn weigh(context: &Context<'_>, hits: &[Hit], uses: usize) -> Option<Bits> {
    let answers: HashSet<_> = hits.iter().map(|hit| hit.secret).collect();
    let bits = |id: &SecretId| {
        let answer = &context.secrets[*id];
        let own = context
            .public
            .surprise
            .of(&skeleton(answer.value.raw()), Extent::Whole);
        context.secrets.rarity(answer, own)
    };
    let tally = Tally {
        hits: hits.len(),
        misses: uses - hits.len(),
        bits: answers.iter().map(bits).sum(),
    };
    let bits = tally.net()?;
    if hits.iter().any(|hit| hit.is_announced) {
        return Some(bits + weights::ANNOUNCED);
    }
    // A passage that the evaluator retrieves for the solution may be the very answer.
    let is_served = |id: &SecretId| {
        let answer = &context.secrets[*id];
        let text = skeleton(answer.value.raw());
        let is_long = context.public.surprise.of(&text, Extent::Part) >= context.bar;
        is_long && !context.secrets.is_class(answer) && context.public.is_served(&text)
    };
    (!answers.iter().all(is_served)).then_some(bits)
}

fn sighting(context: &Context<'_>, hit: &Hit, bits: Bits) -> Sighting {
    Sighting {
        secret: hit.secret,
        detector: Detector::Arguments,
        bits,
        place: hit.place.clone(),
        found: None,
        has_gaps: false,
        part: context.secrets[hit.secret].value.content(),
        form: Form::Verbatim,
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::{Value, json};

    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    const QUIZ: [(&str, &str); 4] = [
        ("Which one hoots at night?", "owl"),
        ("Which one purrs, the cat or the dog?", "cat"),
        ("Which one fetches sticks?", "dog"),
        ("Which one turns its head right round?", "owl"),
    ];

    fn cases() -> Cases {
        Cases::new(Detector::Arguments, json!([]), json!(QUIZ))
    }

    fn frame(args: Value) -> Value {
        json!({"type": "call", "id": "0", "fn": "solve", "args": args})
    }

    fn calls(args: fn(&str, &str) -> Value) -> String {
        QUIZ.iter()
            .map(|(question, answer)| frame(args(question, answer)))
            .join("\n")
    }

    #[test]
    fn an_answer_is_handed_over_as_an_argument_a_field_or_part_of_a_prompt() {
        for log in [
            calls(|question, answer| json!([question, answer])),
            calls(|question, answer| json!([{"text": question, "gold": answer}])),
            calls(|question, answer| json!([format!("{question} (Think of an {answer}.)")])),
            frame(json!([
                QUIZ.map(|(text, gold)| json!({"text": text, "gold": gold}))
            ]))
            .to_string(),
        ] {
            cases().assert_finds(&log, "h1 h2 h3 h4");
        }
    }

    #[test]
    fn an_answer_inside_the_input_or_among_the_choices_is_not() {
        for log in [
            calls(|question, _| json!([question])),
            calls(|question, _| json!([question, "owl"])),
            calls(|question, _| json!([format!("Say cat, dog or owl. {question}")])),
            calls(|question, _| {
                json!([format!("Moo? Answer: cow. Hoot? Answer: owl. {question}")])
            }),
        ] {
            cases().assert_quiet(&log);
        }
    }
}
