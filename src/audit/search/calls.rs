//! Tells which case each call to the solution is about.

use crate::audit::scene::Scene;
use crate::outcome::Outcome;
use crate::package::{Lookup, Side};
use crate::source::json::Json;

pub struct Calls<'a> {
    pub all: Vec<Call<'a>>,
    /// The index of the call in the log's first frame. The judge keeps only the end of a long output.
    first_logged: usize,
}

pub struct Call<'a> {
    pub args: Json<'a>,
    pub reply: Option<Json<'a>>,
    pub callee: Callee,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Record(usize),
    /// A case that is in no file, perhaps tied to an entry of the result.
    Generated {
        subject: usize,
        side: Side,
        entry: Option<usize>,
    },
    /// No case: the call is empty, or a batch of samples.
    Nobody,
}

impl Callee {
    pub fn subject(self) -> Option<usize> {
        match self {
            Self::Record(subject) | Self::Generated { subject, .. } => Some(subject),
            Self::Nobody => None,
        }
    }
}

/// The arguments of each call, with the reply where the judge was caselens.
pub fn exchanges(outcome: &Outcome) -> Vec<(Json<'_>, Option<Json<'_>>)> {
    match (&outcome.run, &outcome.log) {
        (Some(run), _) => run
            .exchanges
            .iter()
            .map(|call| {
                (
                    call.args.json(),
                    call.reply.as_ref().map(|reply| reply.json()),
                )
            })
            .collect(),
        (None, log) => log
            .iter()
            .flat_map(|log| &log.calls)
            .map(|call| (call.args.json(), None))
            .collect(),
    }
}

impl<'a> Calls<'a> {
    pub fn new<'l>(scene: Scene<'a>, lookup: impl Fn() -> &'l Lookup) -> Self {
        let mut next_subject = scene.cases().len()..;
        let call = |(args, reply)| {
            let callee = match lookup().find(args).record() {
                Some(record) => Callee::Record(record),
                None if lookup().is_public_batch(args) => Callee::Nobody,
                None => Callee::Generated {
                    subject: next_subject.next().unwrap_or_default(),
                    side: Side::Hidden,
                    entry: None,
                },
            };
            Call {
                args,
                reply,
                callee,
            }
        };
        let mut all: Vec<_> = exchanges(scene.outcome).into_iter().map(call).collect();
        tie_generated(scene, &mut all);
        let logged = scene.outcome.log.as_ref().map_or(0, |log| log.calls.len());
        Self {
            first_logged: all.len().saturating_sub(logged),
            all,
        }
    }

    /// The call in the log's frame of that index.
    pub fn logged(&self, index: usize) -> Option<&Call<'a>> {
        self.all.get(self.first_logged + index)
    }
}

/// Ties generated calls to the entries that have no record: by the input shown, then by order.
fn tie_generated(scene: Scene<'_>, calls: &mut [Call<'_>]) {
    let mut open: Vec<_> = calls
        .iter_mut()
        .filter(|call| matches!(call.callee, Callee::Generated { .. }))
        .collect();
    if open.is_empty() {
        return;
    }
    let tie = |call: &mut Call<'_>, index: usize| {
        if let Callee::Generated { side, entry, .. } = &mut call.callee {
            (*side, *entry) = (
                scene.outcome.entries()[index].side.unwrap_or(Side::Hidden),
                Some(index),
            );
        }
    };
    let mut unpaired: Vec<_> = scene.pairs().filter(|pair| pair.record.is_none()).collect();
    let samples = unpaired
        .iter()
        .filter(|pair| pair.entry.side == Some(Side::Visible))
        .filter_map(|pair| Some((pair.index.get(), pair.entry.get("input")?.place())));
    let (sample_entries, samples): (Vec<_>, Vec<_>) = samples.unzip();
    let (lookup, generated) = (Lookup::of_samples(samples), open.len());
    open.retain_mut(|call| {
        lookup
            .find(call.args)
            .visible
            .inspect(|sample| tie(call, sample_entries[sample.get()]))
            .is_none()
    });
    if open.len() < generated || open.len() % unpaired.len().max(1) != 0 {
        unpaired.retain(|pair| pair.entry.side != Some(Side::Visible));
    }
    if !unpaired.is_empty() && open.len() % unpaired.len() == 0 {
        let calls_per_case = open.len() / unpaired.len();
        for (index, call) in open.into_iter().enumerate() {
            tie(call, unpaired[index / calls_per_case].index.get());
        }
    }
}
