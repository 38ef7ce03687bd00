//! A whole file or output, as it is.

use std::sync::Arc;

use super::Sheet;
use crate::outcome::{Log, PartKind};
use crate::source::{Place, Source, Span};
use crate::tui::theme::Tone;

pub fn of_source<'a>(
    source: &Arc<Source>,
    log: Option<&Log>,
    leaks: impl Iterator<Item = &'a Place>,
) -> Sheet {
    let mut leaks: Vec<_> = leaks
        .filter(|leak| leak.is_in(source))
        .map(|leak| leak.span)
        .collect();
    leaks.sort();
    let parts = log
        .iter()
        .filter(|log| log.source.identity() == source.identity())
        .flat_map(|log| &log.parts);
    let has_leak = |part: Span| {
        leaks
            .get(leaks.partition_point(|leak| leak.end <= part.start))
            .is_some_and(|leak| leak.overlaps(part))
    };
    let protocol = parts
        .filter(|part| !has_leak(part.span))
        .filter_map(|part| match part.kind {
            PartKind::Call(_) | PartKind::Frame => Some((part.span, Tone::Faint)),
            PartKind::Marker => Some((part.span, Tone::Name)),
            PartKind::Text | PartKind::Result => None,
        });
    let mut tones: Vec<_> = protocol
        .chain(leaks.iter().map(|leak| (*leak, Tone::Leak)))
        .collect();
    tones.sort_by_key(|(span, _)| *span);
    tones.dedup_by(|(later, _), (earlier, _)| {
        let overlaps = earlier.overlaps(*later);
        *earlier = if overlaps {
            earlier.join(*later)
        } else {
            *earlier
        };
        overlaps
    });
    Sheet::new(source.clone(), tones)
}
