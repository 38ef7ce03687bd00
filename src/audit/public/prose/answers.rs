//! Hidden answers in running text, without their inputs.

use itertools::Itertools;

use super::Concordance;
use super::nearby::Spot;
use crate::audit::public::hidden::{Answer, Hidden, Secret, Sighting};
use crate::audit::public::record::Value;
use crate::audit::public::value::{self, normal_form};
use crate::audit::public::{Way, bars};
use crate::package::{Case, Field, Side};
use crate::source::{Place, Span};
use crate::text::skeleton::skeleton;
use crate::text::{Form, spelling};

/// Where a line may have the answer, seen from its id.
type Slot = for<'a> fn(Spot<'a>, &[u8]) -> Option<Spot<'a>>;

pub fn find(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    let mut sightings = beside_ids(hidden, prose);
    sightings.extend(listed(hidden, prose).unwrap_or_default());
    sightings.extend(alone(hidden, prose));
    sightings
}

/// A table of ids and answers, however it is drawn.
fn beside_ids(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    let named = (hidden.answered())
        .map(|(secret, answer)| {
            (
                secret,
                answer,
                prose.occurrences(&skeleton(&secret.case.id)),
            )
        })
        .filter(|(_, _, ids)| !ids.is_empty())
        .collect_vec();
    let slots: [Slot; 2] = [|id, it| id.next_value(it), |id, it| id.last_value(it)];
    let mut sightings = Vec::new();
    for slot in slots {
        let answer_at = |(_, answer, ids): &(_, Answer<'_>, Vec<Spot<'_>>)| {
            let answer = normal_form(answer.value);
            ids.iter().find_map(|id| Some(slot(*id, &answer)?.place()))
        };
        let places = named.iter().map(answer_at).collect_vec();
        let guesses = named.iter().zip(&places);
        let guesses = guesses.map(|((_, answer, _), place)| (*answer, place.is_some()));
        let guesses = guesses.collect_vec();
        // Each place where an id occurs is another try.
        let tries: f32 = named
            .iter()
            .map(|(.., ids)| (ids.len() as f32).log2())
            .sum();
        // A sample submission has one answer throughout.
        let is_varied = !guesses.iter().map(|(answer, _)| answer.class).all_equal();
        let together = hidden.agreement(&guesses, Hidden::answer_bits);
        let together = together.map_or(0.0, |bits| bits - tries);
        for ((secret, answer, _), place) in named.iter().zip(places) {
            let own = hidden.answer_bits(*answer);
            let is_table = is_varied && together >= bars::COLUMN_BITS;
            if is_table
                || own + value::bits(&skeleton(&secret.case.id)) >= bars::TELLING_BITS
                    && own >= bars::COLUMN_BITS
            {
                let bits = together.max(own);
                sightings
                    .extend(place.map(|at| sighting(secret, *answer, at, Way::BesideId, bits)));
            }
        }
    }
    sightings
}

/// An answer key: nothing but the answers, in the order of the cases.
fn listed(hidden: &Hidden<'_>, prose: &Concordance) -> Option<Vec<Sighting>> {
    let first = hidden.answered().take(bars::LISTED_ANSWERS).collect_vec();
    let list = first
        .iter()
        .flat_map(|(_, it)| normal_form(it.value))
        .collect_vec();
    let by_class = first.iter().map(|(_, answer)| hidden.class_bits(*answer));
    let bits = value::bits(&list).min(by_class.sum());
    if bits < bars::LISTED_BITS {
        return None;
    }
    let mut spot = *prose.occurrences(&list).first()?;
    spot.span.end = spot.span.start;
    let next = |(secret, answer): (&Secret<'_>, Answer<'_>)| {
        let words = normal_form(answer.value);
        let start = spot.span.end;
        spot.span = Span::new(start, start + words.len());
        let goes_on = !words.is_empty() && spot.corpus.text.get(spot.span.range()) == Some(&words);
        goes_on.then(|| sighting(secret, answer, spot.place(), Way::Listed, bits))
    };
    Some(hidden.answered().map_while(next).collect())
}

/// Answers that tell so much that they need nothing to tie them to their cases.
fn alone(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    // Where answers recur they are labels, which a statement lists.
    if 4 * hidden.class_count() < 3 * hidden.cases.len() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (secret, answer) in hidden.answered() {
        if hidden.cases_with(answer) > 1 || !prose.may_hold(&answer.value.written()) {
            continue;
        }
        let words = normal_form(answer.value);
        let is_wordy = words.iter().any(|byte| !b"0123456789.- ".contains(byte));
        let mut spots = prose.occurrences(&words).into_iter();
        if value::bits(&words) >= bars::TELLING_BITS
            && let Some(spot) = spots.find(|spot| is_wordy || spot.stands_alone())
        {
            found.push((secret, answer, spot, words));
        }
    }
    if found.is_empty() {
        return Vec::new();
    }
    let is_most = found.len() >= 3 && 2 * found.len() >= hidden.cases.len();
    let visible = hidden.package.cases_on(Side::Visible).collect_vec();
    let shown = visible.iter().filter_map(|case| case.answer());
    let shown: foldhash::HashSet<_> = shown.map(|it| normal_form(Value::Json(it.value))).collect();
    let catalogues = catalogues(&visible, prose);
    let mut sightings = Vec::new();
    for (secret, answer, spot, words) in found {
        let bits = value::bits(&words);
        // A statement spells out its error messages, and one case tests each.
        let may_be_message =
            !words.iter().any(u8::is_ascii_digit) && bits < bars::UNMISTAKABLE_BITS;
        let is_in_catalogue = catalogues.iter().any(|text| text.contains(spot.text()));
        if (is_most || !may_be_message)
            && !is_in_catalogue
            && !shown.contains(&words)
            && !is_in_a_sample(&shown, &words)
        {
            sightings.push(sighting(secret, answer, spot.place(), Way::Answer, bits));
        }
    }
    sightings
}

fn is_in_a_sample(answers: &foldhash::HashSet<Vec<u8>>, words: &[u8]) -> bool {
    let mut answers = answers.iter().take(bars::SAMPLED_ROWS);
    answers.any(|answer| memchr::memmem::find(answer, words).is_some())
}

/// The texts that have the visible answers more often than their inputs. Such a text is where
/// answers are to be looked up, as a handbook or a list of replies is.
fn catalogues<'a>(visible: &[&Case], prose: &'a Concordance) -> Vec<&'a Place> {
    let texts_with = |field: Option<Field<'_>>| {
        let words = field.map(|field| normal_form(Value::Json(field.value)));
        let spots = prose.occurrences(&words.unwrap_or_default());
        spots.into_iter().map(Spot::text).collect_vec()
    };
    let mut catalogues = Vec::<&Place>::new();
    for case in visible.iter().take(bars::SAMPLED_ROWS) {
        let with_answer = texts_with(case.answer());
        let with_input = texts_with(case.inputs().min_by_key(|input| input.value.span.len()));
        for text in &with_answer {
            let times = |texts: &[&Place]| texts.iter().filter(|it| it.contains(text)).count();
            if times(&with_answer) > times(&with_input) && times(&catalogues) == 0 {
                catalogues.push(text);
            }
        }
    }
    catalogues
}

fn sighting(
    secret: &Secret<'_>,
    answer: Answer<'_>,
    place: Place,
    way: Way,
    bits: f32,
) -> Sighting {
    let form = match way {
        Way::Answer => spelling::form(&place, answer.value.to_json().json()),
        _ => Form::Context,
    };
    Sighting {
        case: secret.index,
        place,
        form,
        way,
        bits,
    }
}
