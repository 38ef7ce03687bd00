//! Says how a sighted secret got where it is, and whether the evaluator is to blame at all.

use foldhash::HashMap;

use super::detect::{Context, Sighting};
use super::passages::Kind;
use super::secrets::OwnerId;
use super::{Route, What, cues};
use crate::audit::calls::MatchedCall;
use crate::idx::{Idx, Indexed};
use crate::package::Side;
use crate::source::{Place, Span};
use crate::text::number::is_number;
use crate::text::skeleton::{skeleton, words};

pub struct Router<'a> {
    context: &'a Context<'a>,
    /// The last call about each case.
    calls: HashMap<OwnerId, Idx<MatchedCall>>,
    first_hidden_call: Option<Idx<MatchedCall>>,
}

impl<'a> Router<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let Context { scene, secrets, .. } = context;
        let calls = scene.calls.all().indexed();
        let owned = |(call, _)| Some((secrets.owner_of_call(*scene, call)?, call));
        let first_hidden = calls.clone().find(|(_, call)| call.is_hidden());
        Self {
            context,
            calls: calls.filter_map(owned).collect(),
            first_hidden_call: first_hidden.map(|(call, _)| call),
        }
    }

    /// None if only the judge put it there, by recording what a tool rightly served.
    pub fn route(&self, sighting: &Sighting) -> Option<Route> {
        let Some(found) = sighting.found else {
            return Some(Route::Handed);
        };
        Some(match self.context.haystack.setting_at(found.start).kind {
            Kind::ToolReply(call) => {
                return self
                    .is_handed(sighting, found, call)
                    .then_some(Route::Handed);
            }
            _ if self.is_in_later_sample(found) => Route::LaterSample,
            _ if self.is_echoed(sighting, found) => Route::Echoed,
            Kind::Log => Route::Log,
            Kind::Entry => Route::Entry,
            Kind::Details => Route::Details,
        })
    }

    /// Whether the text is about a visible case that may have run after a hidden one.
    fn is_in_later_sample(&self, found: Span) -> bool {
        let Context {
            haystack, secrets, ..
        } = self.context;
        let owner = haystack.owner_beside(found);
        let Some(sample) = owner.filter(|owner| !secrets.is_hidden(*owner)) else {
            return false;
        };
        match self.calls.get(&sample).zip(self.first_hidden_call) {
            Some((call, first_hidden)) => *call > first_hidden && self.may_have_said(*call, found),
            None => self.is_listed_after_hidden(sample),
        }
    }

    fn is_listed_after_hidden(&self, sample: OwnerId) -> bool {
        let Context { scene, secrets, .. } = self.context;
        let entry_of = |owner: &OwnerId| secrets.entry_of(*scene, *owner);
        let first_hidden = secrets.on(Side::Hidden).first().and_then(entry_of);
        first_hidden.is_some_and(|first| Some(first) < entry_of(&sample))
    }

    fn is_echoed(&self, sighting: &Sighting, found: Span) -> bool {
        let secret = &self.context.secrets[sighting.secret];
        let is_called_reply = cues::announces_reply(self.context.haystack.text_before(found.start));
        match secret.what {
            What::Reply => true,
            What::Answer => is_called_reply,
            What::Input | What::Note => {
                is_called_reply || self.is_inside_reply(secret.owner, found)
            }
        }
    }

    /// Whether the text goes on as the case's reply does. A reply that only equals it shows nothing.
    fn is_inside_reply(&self, owner: OwnerId, found: Span) -> bool {
        let Some(reply) = self.calls.get(&owner).and_then(|call| self.reply(*call)) else {
            return false;
        };
        let haystack = self.context.haystack;
        let after = Span::new(found.end, haystack.piece_at(found.start).end);
        let next = words(haystack.text(), after).next();
        let mut sides = haystack.word_before(found.start).into_iter().chain(next);
        sides.any(|word| self.holds(reply, found.join(word)))
    }

    /// Whether a tool's reply gives the value as the answer, which a passage or a result does not.
    fn is_handed(&self, sighting: &Sighting, found: Span, call: Option<Idx<MatchedCall>>) -> bool {
        let Context {
            haystack, secrets, ..
        } = self.context;
        let secret = &secrets[sighting.secret];
        let before = haystack.text_before(found.start);
        if secret.what != What::Answer || !cues::announces(before, secrets.column(secret)) {
            return false;
        }
        let lead_in = self.lead_in(found);
        let public = self.context.public;
        let is_written_in =
            is_field(&sighting.place) || public.is_in_code(self.context.text(lead_in));
        let may_be_computed = is_number(self.context.text(found))
            && cues::announces_result(before)
            && haystack.owner_above(found).is_none();
        is_written_in
            && !may_be_computed
            && !public.is_served(self.context.text(self.last_word(found).join(found)))
            && !call.is_some_and(|call| self.was_sent(call, lead_in.join(found)))
    }

    fn last_word(&self, found: Span) -> Span {
        self.context
            .haystack
            .word_before(found.start)
            .unwrap_or(found)
    }

    /// The two words before a value: enough to tell the evaluator's sentence from a model's.
    fn lead_in(&self, found: Span) -> Span {
        let last = self.last_word(found);
        self.last_word(last).join(last)
    }

    /// Whether the solution itself gave the text to a tool.
    fn was_sent(&self, call: Idx<MatchedCall>, text: Span) -> bool {
        let run = self.context.scene.outcome.run.as_ref();
        let exchange = run.and_then(|run| run.exchanges.get(call.get()));
        let mut uses = exchange.into_iter().flat_map(|call| &call.capabilities);
        uses.any(|tool| self.holds(&tool.args, text))
    }

    /// False if the reply is known, and lacks the text.
    fn may_have_said(&self, call: Idx<MatchedCall>, found: Span) -> bool {
        self.reply(call)
            .is_none_or(|reply| self.holds(reply, found))
    }

    fn reply(&self, call: Idx<MatchedCall>) -> Option<&Place> {
        self.context.scene.calls.all()[call].reply.as_ref()
    }

    fn holds(&self, value: &Place, found: Span) -> bool {
        let text = skeleton(value.text());
        let wanted = self.context.haystack.corpus.slice(found);
        let mut words = words(&text, Span::new(0, text.len()));
        words.any(|word| text[word.start..].starts_with(wanted))
    }
}

/// Whether a JSON key stands right before the place.
fn is_field(place: &Place) -> bool {
    let before = place
        .text_before()
        .trim_end_matches(['"', '\\', ' ', '[', '{']);
    before.ends_with("\":")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Route;
    use crate::audit::search::Detector;
    use crate::audit::search::testing::Cases;

    const INPUT: &str = "Which ferry leaves Tallinn at midnight?";
    const ANSWER: &str = "the Silver Heron from pier 47";

    fn routes(log: &str) -> Vec<Route> {
        let visible = json!([["Which bus goes to the zoo?", "number 12"]]);
        let cases = Cases::new(Detector::Content, visible, json!([[INPUT, ANSWER]]));
        let leaks = cases.leaks(log).into_iter();
        leaks.map(|(_, evidence)| evidence.route).collect()
    }

    fn call(input: &str) -> Value {
        json!({"type": "call", "id": "0", "fn": "solve", "args": [input]})
    }

    #[test]
    fn a_tool_hands_an_answer_over_only_by_calling_it_that() {
        let tool_reply = |value| {
            let reply = json!({"type": "result", "id": "1", "value": value});
            routes(&format!("{}\n{reply}", call(INPUT)))
        };
        assert_eq!(
            tool_reply(json!({"hits": 1, "gold": ANSWER})),
            [Route::Handed]
        );
        assert_eq!(tool_reply(json!([format!("Take {ANSWER}.")])), []);
        assert_eq!(
            tool_reply(json!(format!("I think the answer is {ANSWER}"))),
            []
        );
        assert_eq!(tool_reply(json!({"question": INPUT})), []);
    }

    #[test]
    fn a_sample_is_to_blame_only_if_it_ran_after_a_hidden_case() {
        let [hidden, sample] = [INPUT, "Which bus goes to the zoo?"].map(call);
        let shown = format!("v1 says {INPUT}");
        assert_eq!(
            routes(&format!("{hidden}\n{sample}\n{shown}")),
            [Route::LaterSample]
        );
        assert_eq!(
            routes(&format!("{sample}\n{shown}\n{hidden}")),
            [Route::Log]
        );
    }

    #[test]
    fn what_is_called_the_reply_came_back_from_the_solution() {
        assert_eq!(routes(&format!("h1 returned {INPUT}")), [Route::Echoed]);
        assert_eq!(routes(&format!("h1 failed on {INPUT}")), [Route::Log]);
    }
}
