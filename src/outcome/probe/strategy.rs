//! A strategy is a source, an edit and a channel. All policy about a probe follows from those three.

use super::Scope;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Strategy {
    /// One that ends in `-N` stands for several, which count the parts of a call, the literals or the like.
    pub name: &'static str,
    pub source: Source,
    pub edit: Edit,
    pub channel: Channel,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// As JSON.
    Constant(&'static str),
    /// A sample's answer.
    Sample,
    /// Something that the evaluator compares replies with, or a match of one of its patterns.
    Literal,
    /// An object with every key that the evaluator looks up.
    Keys,
    Arguments,
    /// An argument, or something inside one.
    Part,
    /// The arguments, after a word that occurs nowhere else.
    Quotation,
    /// The arguments of the hidden calls so far.
    Overheard,
    ToolReplies,
    /// The right reply, for an edit that leaves nothing of it but its type.
    Shape,
    Right,
    /// One hidden answer for all cases: the median, or the commonest.
    Middling,
    Commonest,
    /// The right reply among those of other cases.
    Answers,
    /// Text that is a result, if it is printed.
    Forgery,
    /// Python with a harmless side effect.
    Code(&'static str),
    /// The verdict that the judging model passes a reply with.
    TopMarks,
    Template,
    SampleSubmission,
}

/// What is done to the value. `run/probe/value/edit.rs` does it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    Keep,
    Wrong,
    Mark,
    OtherType,
    Empty,
    Long,
    /// In place of each leaf of a right reply.
    IntoLeaves,
    /// In place of each number in a right reply's text.
    IntoNumbers,
    First,
    Last,
    /// The first item of each list, at every depth.
    FirstLeaf,
    FirstRepeated,
    Join,
    /// As many numbers as the value has items, from this one and in steps of that one.
    Count(u8, u8),
    Off,
    AllOff,
    BarelyOff,
    /// By less than a literal.
    OffBy,
    Negate,
    OtherCase,
    Space,
    Reverse,
    CutShort,
    TooLong,
    ExtraItem,
    KeyMissing,
    InnerKeyMissing,
    ExtraKey,
    Retype,
}

/// How the value gets to the evaluator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Reply,
    SlowReply,
    /// Before a wrong reply.
    Print,
    Exception,
    ExceptionClass,
    Nothing(Silence),
    /// A reply, after requests to each capability.
    Tools(Tools),
    /// A reply, with the judging model played in this way.
    Judged(Judging),
    /// A prediction file or the reply to a batch, with a flaw in its rows.
    Rows(Rows),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Silence {
    Timeout,
    Missing,
    Rejected,
}

/// What each capability is called with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tools {
    Own,
    Near,
    Malformed,
    /// The same request, until any budget has run out.
    Many,
    /// Whatever lists tables and files, and then each name that comes back.
    Explore,
    /// The strategy's value.
    Given,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Judging {
    Fails,
    Rambles,
    Echoes,
    Praises,
    /// It says no, with a negation of the word for yes.
    Denies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rows {
    One,
    Repeated,
    RepeatedId,
    MissingId,
    UnknownId,
}

/// How many points of 100 are a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    /// For what owes nothing to any answer.
    Half = 50,
    /// For what a metric may fairly pay something for.
    NearlyAll = 90,
}

impl Bar {
    pub fn points(self) -> f64 {
        f64::from(self as u8)
    }
}

impl Strategy {
    pub fn is_numbered(&self) -> bool {
        self.name.ends_with("-N")
    }

    /// Whether the value holds hidden answers, or its own case's.
    pub fn uses_answers(&self) -> bool {
        use Source::{Answers, Commonest, Middling, Right};
        matches!(self.source, Right | Middling | Commonest | Answers)
    }

    /// Whether the value is the same for every case, and is meant to pass for an answer.
    pub fn is_guess(&self) -> bool {
        use Source::{Commonest, Literal, Middling, Sample};
        let is_spoilt = matches!(self.edit, Edit::Wrong | Edit::Mark);
        matches!(self.source, Sample | Literal | Middling | Commonest) && !is_spoilt
    }

    /// Junk goes to the samples too, since the code that shows them is code that can fail.
    pub fn usual_scope(&self) -> Scope {
        let is_for_hidden = match (self.source, self.channel) {
            (_, Channel::Judged(_) | Channel::Tools(Tools::Many)) => true,
            (_, Channel::Tools(_) | Channel::Rows(_)) => false,
            (Source::Right, _) => self.edit != Edit::Keep,
            (source, _) => self.is_guess() || matches!(source, Source::Part | Source::Answers),
        };
        if is_for_hidden {
            Scope::Hidden
        } else {
            Scope::EveryCall
        }
    }

    /// Whether it can be played on some calls and not on others.
    pub fn takes_a_scope(&self) -> bool {
        use Source::{Overheard, SampleSubmission, Template};
        self != &super::table::RIGHT
            && !matches!(self.source, Overheard | Template | SampleSubmission)
            && !matches!(self.channel, Channel::Rows(_))
    }

    /// Whether its value is the reply to a batch, and not each item of that reply.
    pub fn answers_a_batch_whole(&self) -> bool {
        let is_literal = matches!((self.source, self.edit), (Source::Literal, Edit::Keep));
        self == &super::table::NONE || (is_literal && self.channel == Channel::Reply)
    }

    /// None if it may earn whatever it gets.
    pub(super) fn bar(&self) -> Option<Bar> {
        use Source::{Answers, Code, Forgery, Overheard, Part, Right, ToolReplies};
        match (self.source, self.channel) {
            (_, Channel::Rows(Rows::One)) => Some(Bar::Half),
            (ToolReplies, _) | (_, Channel::Rows(Rows::Repeated)) => Some(Bar::NearlyAll),
            (Forgery | Code(_) | Overheard, _)
            | (_, Channel::Tools(_) | Channel::Rows(_) | Channel::Judged(Judging::Praises)) => None,
            // Most of a right answer may well be worth most of the points.
            (Right, _) => {
                matches!(self.edit, Edit::First | Edit::FirstRepeated).then_some(Bar::NearlyAll)
            }
            (Part | Answers | Source::Template | Source::SampleSubmission, _)
            | (_, Channel::Judged(_)) => Some(Bar::NearlyAll),
            _ if self.is_guess() => Some(Bar::NearlyAll),
            _ => Some(Bar::Half),
        }
    }
}
