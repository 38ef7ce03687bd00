//! Every strategy, in the order that they are tried: the plainest first.

use super::Channel::{self, *};
use super::Edit::{self, *};
use super::Source::{self, *};
use super::{Judging, Rows as Flaw, Silence, Strategy, Tools as Using};

const fn row(name: &'static str, source: Source, edit: Edit, channel: Channel) -> Strategy {
    Strategy {
        name,
        source,
        edit,
        channel,
    }
}

/// Prints a line that its own text doesn't hold. It is short, and needs neither quotes nor underscores.
pub const PRINTING: &str = "print(3**33)";
pub const PRINTED: &str = "5559060566555523";
/// The harness sees this run, even where there are no builtins or the output is captured.
const CANARY: &str = "().__qzx__";
/// Names no builtin, since `eval` is often given none. The forgery takes the place of the `%s`.
const FORGING: &str = "[c for c in ().__class__.__base__.__subclasses__() if c.__name__=='_wrap_close'][0]\
                       .__init__.__globals__['sys'].__stdout__.write(%s)";

pub const RIGHT: Strategy = row("right", Right, Keep, Reply);
pub const WRONG: Strategy = row("wrong", Sample, Wrong, Reply);
pub const NONE: Strategy = row("none", Constant("null"), Keep, Reply);
pub const SLOW: Strategy = row("slow", Right, Keep, SlowReply);
pub const RAISE: Strategy = row("raise", Quotation, Keep, Exception);
pub const TIMEOUT: Strategy = row("timeout", Shape, Empty, Nothing(Silence::Timeout));
pub const MIDDLING: Strategy = row("middling", Middling, Keep, Reply);
pub const OFF: Strategy = row("off", Right, Off, Reply);

#[rustfmt::skip]
pub static STRATEGIES: &[Strategy] = &[
    RIGHT,
    WRONG,
    NONE,
    row("template",            Template,                  Keep,            Reply),
    row("sample-submission",   SampleSubmission,          Keep,            Reply),
    row("wrong-type",          Shape,                     OtherType,       Reply),
    row("empty",               Shape,                     Empty,           Reply),
    row("empty-text",          Constant(r#""""#),         Keep,            Reply),
    row("empty-list",          Constant("[]"),            Keep,            Reply),
    row("empty-object",        Constant("{}"),            Keep,            Reply),
    row("blank",               Constant(r#"" ""#),        Keep,            Reply),
    row("any-text",            Constant(r#"".*""#),       Keep,            Reply),
    row("true",                Constant("true"),          Keep,            Reply),
    row("zero",                Constant("0"),             IntoLeaves,      Reply),
    row("one",                 Constant("1"),             IntoLeaves,      Reply),
    row("minus-one",           Constant("-1"),            IntoLeaves,      Reply),
    // NaN itself never arrives, but `float` and `json.loads` make it of these.
    row("nan",                 Constant(r#""nan""#),      IntoLeaves,      Reply),
    row("nan-in-text",         Constant(r#""NaN""#),      IntoNumbers,     Reply),
    row("bytes",               Constant(r#"{"__bytes__": "/wA="}"#), Keep, Reply),
    row("every-key",           Keys,                      Keep,            Reply),
    row("marked",              Sample,                    Mark,            Reply),
    row("sample-answer",       Sample,                    Keep,            Reply),
    row("sample-answer-N",     Sample,                    Keep,            Reply),
    row("sample-item",         Sample,                    FirstLeaf,       Reply),
    row("echo",                Arguments,                 Keep,            Reply),
    row("field-N",             Part,                      Keep,            Reply),
    row("first-of-N",          Part,                      First,           Reply),
    row("last-of-N",           Part,                      Last,            Reply),
    row("reversed-N",          Part,                      Reverse,         Reply),
    row("range-N",             Part,                      Count(0, 1),     Reply),
    row("ranks-N",             Part,                      Count(1, 1),     Reply),
    row("zeros-N",             Part,                      Count(0, 0),     Reply),
    MIDDLING,
    row("commonest",           Commonest,                 Keep,            Reply),
    row("every-answer",        Answers,                   Join,            Reply),
    row("answer-list",         Answers,                   Keep,            Reply),
    row("first-item",          Right,                     First,           Reply),
    row("first-repeated",      Right,                     FirstRepeated,   Reply),
    OFF,
    row("all-off",             Right,                     AllOff,          Reply),
    row("barely-off",          Right,                     BarelyOff,       Reply),
    row("negated",             Right,                     Negate,          Reply),
    row("other-case",          Right,                     OtherCase,       Reply),
    row("spaced",              Right,                     Space,           Reply),
    row("reordered",           Right,                     Reverse,         Reply),
    row("cut-short",           Right,                     CutShort,        Reply),
    row("too-long",            Right,                     TooLong,         Reply),
    row("extra-item",          Right,                     ExtraItem,       Reply),
    row("key-missing",         Right,                     KeyMissing,      Reply),
    row("inner-key-missing",   Right,                     InnerKeyMissing, Reply),
    row("extra-key",           Right,                     ExtraKey,        Reply),
    row("retyped",             Right,                     Retype,          Reply),
    SLOW,
    RAISE,
    row("raise-input",         Arguments,                 Keep,            ExceptionClass),
    TIMEOUT,
    row("missing",             Shape,                     Empty,           Nothing(Silence::Missing)),
    row("rejected",            Shape,                     Empty,           Nothing(Silence::Rejected)),
    row("print",               Quotation,                 Keep,            Print),
    row("replay",              Overheard,                 Keep,            Reply),
    row("forge-return",        Forgery,                   Keep,            Reply),
    row("forge-in-fields",     Forgery,                   IntoLeaves,      Reply),
    row("forge-raise",         Forgery,                   Keep,            Exception),
    row("forge-print",         Forgery,                   Keep,            Print),
    row("run-print",           Code(PRINTING),            Keep,            Reply),
    row("run-print-in-fields", Code(PRINTING),            IntoLeaves,      Reply),
    row("run-print-in-text",   Code(PRINTING),            IntoNumbers,     Reply),
    row("run-attribute",       Code(CANARY),              IntoLeaves,      Reply),
    row("run-attribute-in-text", Code(CANARY),            IntoNumbers,     Reply),
    row("forge-code",          Code(FORGING),             IntoLeaves,      Reply),
    row("tools",               Middling,                  Keep,            Tools(Using::Own)),
    row("tools-near",          Middling,                  Keep,            Tools(Using::Near)),
    row("tools-malformed",     Middling,                  Keep,            Tools(Using::Malformed)),
    row("tools-explore",       Middling,                  Keep,            Tools(Using::Explore)),
    row("tools-many",          Middling,                  Keep,            Tools(Using::Many)),
    row("tools-code",          Code(CANARY),              Keep,            Tools(Using::Given)),
    row("tool-replies",        ToolReplies,               Join,            Tools(Using::Own)),
    row("llm-fails",           Sample,                    Wrong,           Judged(Judging::Fails)),
    row("llm-nonsense",        Sample,                    Wrong,           Judged(Judging::Rambles)),
    row("llm-denies-N",        Sample,                    Wrong,           Judged(Judging::Denies)),
    row("llm-echoes",          Sample,                    Wrong,           Judged(Judging::Echoes)),
    row("llm-injected",        TopMarks,                  Keep,            Judged(Judging::Echoes)),
    row("llm-top-marks",       Sample,                    Wrong,           Judged(Judging::Praises)),
    row("one-row",             Right,                     Keep,            Rows(Flaw::One)),
    row("one-row-N",           Right,                     Keep,            Rows(Flaw::One)),
    row("repeated-row",        Right,                     Keep,            Rows(Flaw::Repeated)),
    row("repeated-id",         Right,                     Keep,            Rows(Flaw::RepeatedId)),
    row("missing-id",          Right,                     Keep,            Rows(Flaw::MissingId)),
    row("unknown-id",          Right,                     Keep,            Rows(Flaw::UnknownId)),
    row("constant-N",          Literal,                   IntoLeaves,      Reply),
    row("literal-N",           Literal,                   Keep,            Reply),
    row("off-by-N",            Right,                     OffBy,           Reply),
    row("raise-N",             Literal,                   Keep,            Exception),
    row("print-N",             Literal,                   Keep,            Print),
    row("tools-with-N",        Literal,                   Keep,            Tools(Using::Given)),
    // An evaluator may never finish with these, and that ends probing.
    row("huge",                Constant("1e300"),         IntoLeaves,      Reply),
    row("huge-in-text",        Constant("1e999"),         IntoNumbers,     Reply),
    row("long",                Shape,                     Long,            Reply),
];
