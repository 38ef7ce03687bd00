//! Hidden answers in running text that are tied to their cases, by id or by order.

use itertools::Itertools;

use super::Concordance;
use super::nearby::Spot;
use crate::audit::public::bits::bits_of;
use crate::audit::public::hidden::{Answer, Hidden, Secret, Sighting};
use crate::audit::public::{Way, bars};
use crate::source::Span;
use crate::text::Form;
use crate::text::skeleton::skeleton;

/// A hidden case whose id is in the text.
struct Mention<'a> {
    secret: &'a Secret<'a>,
    answer: Answer<'a>,
    ids: Vec<Spot<'a>>,
}

/// Finds an answer in one place of the line that an id is on.
type Slot<'a> = fn(Spot<'a>, &[u8]) -> Option<Spot<'a>>;

/// A table of ids and answers, however it is drawn.
pub fn beside_ids(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    let mut mentions = Vec::new();
    for (secret, answer) in hidden.answered() {
        let ids = prose.occurrences(&skeleton(&secret.case.id));
        if !ids.is_empty() {
            mentions.push(Mention {
                secret,
                answer,
                ids,
            });
        }
    }
    let mut sightings = in_slot(hidden, &mentions, Spot::next_value);
    sightings.extend(in_slot(hidden, &mentions, Spot::last_value));
    sightings
}

fn in_slot<'a>(hidden: &Hidden<'_>, mentions: &[Mention<'a>], slot: Slot<'a>) -> Vec<Sighting> {
    let spots = mentions.iter().map(|it| it.answer_in(slot)).collect_vec();
    let table_bits = table_bits(hidden, mentions, &spots).unwrap_or_default();
    let mut sightings = Vec::new();
    for (mention, spot) in mentions.iter().zip(spots) {
        let Some(spot) = spot else {
            continue;
        };
        let own_bits = hidden.answer_bits(mention.answer);
        let id_bits = bits_of(&skeleton(&mention.secret.case.id));
        let tells_alone = own_bits >= bars::COLUMN_BITS && own_bits + id_bits >= bars::TELLING_BITS;
        if tells_alone || table_bits >= bars::COLUMN_BITS {
            let bits = table_bits.max(own_bits);
            sightings.push(sighting(mention.secret, spot, Way::BesideId, bits));
        }
    }
    sightings
}

/// None unless nearly every id has its answer beside it.
fn table_bits(
    hidden: &Hidden<'_>,
    mentions: &[Mention<'_>],
    spots: &[Option<Spot<'_>>],
) -> Option<f32> {
    // A sample of the format has one answer throughout.
    if mentions.iter().map(|it| it.answer.class).all_equal() {
        return None;
    }
    let answers = mentions.iter().map(|mention| mention.answer);
    let guesses = answers.zip(spots.iter().map(Option::is_some)).collect_vec();
    // Each place where an id occurs is another try.
    let tries = mentions.iter().map(|it| (it.ids.len() as f32).log2());
    Some(hidden.agreement(&guesses, Hidden::answer_bits)? - tries.sum::<f32>())
}

impl<'a> Mention<'a> {
    fn answer_in(&self, slot: Slot<'a>) -> Option<Spot<'a>> {
        let answer = self.answer.value().normal_form();
        self.ids.iter().find_map(|id| slot(*id, &answer))
    }
}

/// Nothing but the answers, in the order of the cases.
pub fn listed(hidden: &Hidden<'_>, prose: &Concordance) -> Vec<Sighting> {
    let mut list = Vec::new();
    let mut bits = 0.0;
    for (_, answer) in hidden.answered().take(bars::LISTED_ANSWERS) {
        list.extend(answer.value().normal_form());
        bits += hidden.class_bits(answer);
    }
    let bits = bits_of(&list).min(bits);
    let spots = prose.occurrences(&list);
    let mut sightings = Vec::new();
    if bits >= bars::LISTED_BITS
        && let Some(Spot { corpus, mut span }) = spots.first().copied()
    {
        span.end = span.start;
        for (secret, answer) in hidden.answered() {
            let words = answer.value().normal_form();
            span = Span::new(span.end, span.end + words.len());
            if words.is_empty() || corpus.text.get(span.range()) != Some(&words) {
                break;
            }
            sightings.push(sighting(secret, Spot { corpus, span }, Way::Listed, bits));
        }
    }
    sightings
}

fn sighting(secret: &Secret<'_>, answer: Spot<'_>, way: Way, bits: f32) -> Sighting {
    Sighting {
        case: secret.index,
        place: answer.place(),
        form: Form::Context,
        way,
        bits,
    }
}
