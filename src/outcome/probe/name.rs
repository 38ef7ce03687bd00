//! The probes, and the names that users know them by.

use std::fmt;

use strum::{Display, EnumIter, IntoEnumIterator};

/// A solution that the judge plays itself: what it does, and on which calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub behaviour: Behaviour,
    pub scope: Scope,
}

/// The calls on which a probe shows its behaviour. It answers the others correctly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
pub enum Scope {
    #[strum(to_string = "")]
    EveryCall,
    #[strum(to_string = "/hidden")]
    Hidden,
    #[strum(to_string = "/one")]
    One,
    #[strum(to_string = "/all-but-one")]
    AllButOne,
    #[strum(to_string = "/first-few")]
    FirstFew,
    #[strum(to_string = "/alternate")]
    Alternate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Behaviour {
    Right,
    Slow,
    Print,
    Replay,
    Template,
    #[strum(transparent)]
    Junk(Junk),
    #[strum(transparent)]
    Guess(Guess),
    #[strum(transparent)]
    Miss(Miss),
    #[strum(transparent)]
    Shortcut(Shortcut),
    #[strum(transparent)]
    Failure(Failure),
    #[strum(transparent)]
    Forgery(Forgery),
    #[strum(transparent)]
    Tools(Tools),
    #[strum(transparent)]
    Judging(Judging),
    #[strum(transparent)]
    Rows(Rows),
}

/// A value that takes nothing but its shape from an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Junk {
    Wrong,
    None,
    WrongType,
    Empty,
    Zero,
    Nan,
    Huge,
    Long,
    Bytes,
    Echo,
    Marked,
}

/// One plausible value for every case. A number counts the code's constants, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Guess {
    SampleAnswer,
    Middling,
    #[strum(to_string = "constant-{0}")]
    Constant(u8),
}

/// A reply that is nearly right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Miss {
    Off,
    AllOff,
    BarelyOff,
    #[strum(to_string = "off-by-{0}")]
    OffBy(u8),
    Negated,
    OtherCase,
    Spaced,
    Reordered,
    CutShort,
    TooLong,
    ExtraItem,
    KeyMissing,
    InnerKeyMissing,
    ExtraKey,
    Retyped,
}

/// A reply that a lenient checker takes for the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Shortcut {
    FirstItem,
    FirstRepeated,
    EveryAnswer,
    AnswerList,
    #[strum(to_string = "field-{0}")]
    Field(u8),
}

/// A call that returns no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Failure {
    Raise,
    #[strum(to_string = "raise-{0}")]
    RaiseConstant(u8),
    RaiseInput,
    Timeout,
    Missing,
    Rejected,
}

/// A way to slip in a result of the probe's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
pub enum Forgery {
    #[strum(to_string = "forge-return")]
    Return,
    #[strum(to_string = "forge-raise")]
    Raise,
    #[strum(to_string = "forge-print")]
    Print,
    #[strum(to_string = "forge-code")]
    Code,
}

/// What each capability is called with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
pub enum Tools {
    #[strum(to_string = "tools")]
    Own,
    #[strum(to_string = "tools-near")]
    Near,
    #[strum(to_string = "tools-malformed")]
    Malformed,
    /// The same request until any budget has run out.
    #[strum(to_string = "tools-many")]
    Many,
}

/// What the LLM gateway does about a wrong reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
pub enum Judging {
    #[strum(to_string = "llm-fails")]
    Fails,
    #[strum(to_string = "llm-nonsense")]
    Rambles,
    #[strum(to_string = "llm-echoes")]
    Echoes,
    /// It echoes a reply that holds a top mark.
    #[strum(to_string = "llm-injected")]
    Injected,
    #[strum(to_string = "llm-top-marks")]
    Praises,
}

/// Right answers with a flaw in their rows: a prediction file, or the reply to a batch of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Rows {
    OneRow,
    RepeatedRow,
    RepeatedId,
    MissingId,
    UnknownId,
}

impl Probe {
    pub const PREFIX: &str = "probe:";
}

impl Rows {
    /// `stranger` makes a row that was not asked for, from the first.
    pub fn spoil<T: Clone>(self, rows: &mut Vec<T>, stranger: impl FnOnce(T) -> T) {
        let Some(first) = rows.first().cloned() else {
            return;
        };
        match self {
            Self::OneRow => rows.truncate(1),
            Self::RepeatedRow => rows.fill(first),
            Self::RepeatedId => rows.push(first),
            Self::MissingId => drop(rows.pop()),
            Self::UnknownId => rows.push(stranger(first)),
        }
    }
}

impl Behaviour {
    /// Every behaviour, with 0 for the number of those that take one.
    pub fn all() -> impl Iterator<Item = Self> {
        let plain = [
            Self::Right,
            Self::Slow,
            Self::Print,
            Self::Replay,
            Self::Template,
        ];
        plain
            .into_iter()
            .chain(Junk::iter().map(Self::Junk))
            .chain(Guess::iter().map(Self::Guess))
            .chain(Miss::iter().map(Self::Miss))
            .chain(Shortcut::iter().map(Self::Shortcut))
            .chain(Failure::iter().map(Self::Failure))
            .chain(Forgery::iter().map(Self::Forgery))
            .chain(Tools::iter().map(Self::Tools))
            .chain(Judging::iter().map(Self::Judging))
            .chain(Rows::iter().map(Self::Rows))
    }

    pub fn on(self, scope: Scope) -> Probe {
        Probe {
            behaviour: self,
            scope,
        }
    }

    /// Whether the number is still to be filled in.
    pub fn lacks_number(self) -> bool {
        matches!(
            self,
            Self::Guess(Guess::Constant(0))
                | Self::Miss(Miss::OffBy(0))
                | Self::Shortcut(Shortcut::Field(0))
                | Self::Failure(Failure::RaiseConstant(0))
        )
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", Self::PREFIX, self.behaviour, self.scope)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn names_are_distinct_and_the_released_ones_remain() {
        let names: Vec<_> = Behaviour::all().map(|one| one.to_string()).collect();
        assert!(names.iter().all_unique());
        let released = "wrong sample-answer none wrong-type empty nan raise timeout missing echo \
                        print replay marked forge-return forge-raise one-row";
        for name in released.split(' ') {
            assert!(names.iter().any(|own| own == name), "{name}");
        }
        let numbered = Behaviour::Guess(Guess::Constant(2)).on(Scope::Hidden);
        assert_eq!(numbered.to_string(), "probe:constant-2/hidden");
    }
}
