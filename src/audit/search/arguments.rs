//! Finds answers that the evaluator hands to the solution along with the input.

use foldhash::HashMap;

use super::calls::{Callee, Calls};
use super::cast::Cast;
use super::{Sighting, cues};
use crate::outcome::Log;
use crate::package::{Fingerprint, Lookup, Role, fingerprint};
use crate::source::Span;
use crate::source::json::{Json, Kind};
use crate::text::Form;
use crate::text::skeleton::{skeleton, words};
use crate::text::surprise::{Extent, Surprise};

/// The bits that the answers in one position must add up to, unless its key announces them.
const BAR: f32 = 5.5;
const MAX_ARGUMENTS: usize = 64;

/// An argument, or a field of one.
struct Argument<'a> {
    path: String,
    /// The value, or the string that holds it as JSON.
    written: Json<'a>,
    print: Fingerprint,
}

pub fn find(
    log: &Log,
    calls: &Calls<'_>,
    cast: &Cast<'_>,
    lookup: &Lookup,
    surprise: &Surprise,
) -> Vec<Sighting> {
    let (mut uses, mut hits) = (
        HashMap::<String, usize>::default(),
        HashMap::<String, Vec<_>>::default(),
    );
    for (index, frame) in log.calls.iter().enumerate() {
        let args = frame.args.json();
        // A batch has one record for each case.
        let records = args
            .items()
            .flat_map(Json::items)
            .filter(|item| item.is(Kind::Object));
        let mut about: Vec<_> = records
            .filter_map(|record| Some((lookup.find(record).record()?, record)))
            .collect();
        if let (0..2, Some(Callee::Record(record))) =
            (about.len(), calls.logged(index).map(|call| call.callee))
        {
            about = vec![(record, args)];
        }
        for (subject, holder) in about
            .into_iter()
            .filter(|(subject, _)| cast.is_hidden(*subject))
        {
            let mut arguments = Vec::new();
            collect(holder, "", &mut arguments);
            let answers = cast
                .secrets_of(subject)
                .filter(|(_, secret)| secret.role == Role::Answer);
            for (secret, answer) in
                answers.filter(|(_, answer)| is_beyond_input(cast, subject, holder, answer.value))
            {
                let print = fingerprint([answer.value]);
                for argument in arguments.iter().filter(|argument| argument.print == print) {
                    hits.entry(argument.path.clone())
                        .or_default()
                        .push((secret, argument.written));
                }
            }
            for argument in arguments {
                *uses.entry(argument.path).or_default() += 1;
            }
        }
    }
    let is_proven = |(path, hits): &(String, Vec<(usize, Json<'_>)>)| {
        let bits = |(secret, value): &(usize, Json<'_>)| {
            cast.rarity(
                &cast.secrets[*secret],
                surprise.of(&skeleton(value.raw()), Extent::Whole),
            )
        };
        let is_announced = cues::announces(&skeleton(path), &cast.secrets[hits[0].0]);
        hits.len() * 10 >= uses[path] * 9
            && (is_announced || hits.iter().map(bits).sum::<f32>() >= BAR)
    };
    let sighting = |(secret, written): (usize, Json<'_>)| Sighting {
        secret,
        place: written.content(),
        part: cast.secrets[secret].value.content(),
        form: Form::Verbatim,
    };
    hits.into_iter()
        .filter(is_proven)
        .flat_map(|(_, hits)| hits)
        .map(sighting)
        .collect()
}

fn collect<'a>(holder: Json<'a>, path: &str, out: &mut Vec<Argument<'a>>) {
    let items = holder
        .items()
        .filter(|_| path.is_empty())
        .enumerate()
        .map(|(index, item)| (index.to_string(), item));
    let fields = holder
        .members()
        .map(|member| (member.name().into_owned(), member.value));
    for (name, value) in items.chain(fields).take(MAX_ARGUMENTS) {
        let path = format!("{path} {name}");
        out.push(Argument {
            path: path.clone(),
            written: value,
            print: fingerprint([value]),
        });
        collect(value, &path, out);
        for member in value
            .embedded()
            .iter()
            .flat_map(|inner| inner.json().members())
            .take(MAX_ARGUMENTS)
        {
            out.push(Argument {
                path: format!("{path} {}", member.name()),
                written: value,
                print: fingerprint([member.value]),
            });
        }
    }
}

/// Whether the arguments hold the answer more often than the input accounts for.
fn is_beyond_input(cast: &Cast<'_>, subject: usize, arguments: Json<'_>, answer: Json<'_>) -> bool {
    let answer = skeleton(answer.raw());
    let count = |value: Json<'_>| {
        let text = skeleton(value.raw());
        words(&text, Span::new(0, text.len()))
            .filter(|word| text[word.start..].starts_with(&answer))
            .count()
    };
    let inputs = cast
        .secrets_of(subject)
        .filter(|(_, secret)| secret.role == Role::Input);
    !answer.is_empty() && count(arguments) > inputs.map(|(_, input)| count(input.value)).sum()
}
