//! The search for hidden data. `assets/docs/leak-search.md` explains the method.
//!
//! One question decides every match: how unlikely is it by chance, given what is public?
//!
//! [`secrets`] says what to look for, [`passages`] where to look, and [`detect`] has each way of
//! finding it. [`weights`] holds the bars that a match must clear, and [`route`] says how it got there.

mod cues;
mod detect;
mod evidence;
mod passages;
mod route;
mod secrets;
#[cfg(test)]
mod testing;
mod weights;

use foldhash::HashMap;

pub use evidence::{Detector, Evidence, Route, What};

use detect::{Context, Sighting};
use passages::{Haystack, hidden_frames};
use route::Router;
use secrets::{Known, Needles, Public, Secrets};

use super::scene::Scene;
use super::{Fact, Observation};
use crate::outcome::{Outcome, Run};
use crate::package::Package;
use crate::platform;
use crate::source::json::Json;
use crate::text::value::Fingerprint;

/// What the searches through all outcomes of one package share.
pub struct Search<'a> {
    public: Public<'a>,
    on_file: Secrets<'a>,
    /// None if it is cheaper to sieve the secrets for each outcome.
    needles: Option<Needles>,
    /// They stand in for the answers of generated cases.
    best_replies: HashMap<Fingerprint, Json<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(package: Option<&'a Package>, outcomes: &'a [Outcome]) -> Self {
        // With no outcome there is nothing to search.
        let package = if outcomes.is_empty() { None } else { package };
        let cases = package.map_or(&[][..], |package| &package.cases);
        let (public, on_file) = rayon::join(|| Public::new(package), || Secrets::on_file(cases));
        let best_run = platform::best_solution(outcomes).and_then(|best| best.run.as_ref());
        Self {
            needles: Needles::shared(&on_file, outcomes.len()),
            best_replies: best_run.map(Run::replies).unwrap_or_default(),
            public,
            on_file,
        }
    }

    pub fn in_outcome(&self, scene: Scene<'_>) -> Vec<Observation> {
        let with_calls = self.on_file.with_calls(scene, &self.best_replies);
        let secrets = with_calls.as_ref().unwrap_or(&self.on_file);
        let haystack = Haystack::new(passages::pick(scene, secrets), secrets);
        let known = Known::new(&haystack.corpus, &self.public, scene.calls);
        let own_needles;
        let needles = match (&self.needles, &with_calls) {
            (Some(shared), None) => shared,
            _ => {
                own_needles = Needles::for_text(secrets, &haystack.corpus, &known.public);
                &own_needles
            }
        };
        let context = Context::new(scene, secrets, needles, &self.public, &haystack, &known);

        let router = Router::new(&context);
        let mut seen = Vec::new();
        let mut recorded: Vec<_> = hidden_frames(scene)
            .map(|(_, call)| call.frame.clone())
            .collect();
        for sighting in detect::all(&context) {
            match router.route(&sighting) {
                Some(route) => seen.push(observation(&context, sighting, route)),
                None if recorded.is_empty() => recorded.push(sighting.place),
                None => {}
            }
        }
        if let Some(first) = recorded.first() {
            seen.push(Fact::CallFrames(recorded.len()).at(first.clone()));
        }
        seen
    }
}

fn observation(context: &Context<'_>, sighting: Sighting, route: Route) -> Observation {
    let secret = &context.secrets[sighting.secret];
    let evidence = Evidence {
        detector: sighting.detector,
        bits: Some(sighting.bits),
        what: secret.what,
        route,
    };
    Fact::HiddenValue(evidence)
        .at(sighting.place)
        .on_field(&context.secrets.column(secret).name)
        .exposing(Some(sighting.form), [sighting.part])
        .about(context.secrets.subject(context.scene, secret.owner))
}
