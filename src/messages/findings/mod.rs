//! What a finding says. No message quotes data; keys that are data show as `*` unless revealed.

mod crash;
mod derived;
mod guessable;
mod help;
mod package;
mod platform;
mod public;
mod quality;
mod result;
mod run;
mod search;
mod solution;
mod words;

use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use words::Words;

use super::Lang;
use crate::audit::{Cause, Fact, Finding, Reach, Severity};
use crate::package::Side;
use crate::platform::MAX_VALUE_UNITS;
use crate::source::json::Kind;

/// A sentence can't hold more, and a table's row may have hundreds.
const NAMED_FIELDS: usize = 4;

/// A fact with enough in it to need words of its own.
trait Explain {
    fn message(&self, words: &Words<'_>) -> String;

    fn help(&self, lang: Lang) -> String;

    /// One line on how this was found, and how sure it is.
    fn evidence(&self, _lang: Lang) -> Option<String> {
        None
    }
}

impl Lang {
    pub fn evidence(self, finding: &Finding) -> Option<String> {
        match &finding.fact {
            Fact::HiddenValue(evidence) => evidence.evidence(self),
            Fact::PublicFile(overlap) => overlap.evidence(self),
            Fact::DerivedValue(difference) => difference.evidence(self),
            Fact::Guessable(guess) => guess.evidence(self),
            _ => None,
        }
    }

    pub fn message(self, finding: &Finding, reveal: bool) -> String {
        closed_up(&self.sentence(&Words::of_finding(self, finding, reveal)))
    }

    /// What a cause's first finding says, but of all its cases and fields.
    pub fn cause_message(self, cause: &Cause, findings: &[Finding], reveal: bool) -> String {
        let fields = cause
            .fields
            .iter()
            .take(NAMED_FIELDS)
            .join(self.pick(", ", "、"));
        let mut words = Words::of_finding(self, &findings[cause.lead], reveal);
        if cause.cases.len() > 1 {
            words = words.of_many(cause.cases.len());
        }
        if cause.fields.len() > 1 {
            words.field = &fields;
        }
        closed_up(&self.sentence(&words))
    }

    fn sentence(self, words: &Words<'_>) -> String {
        let [is, has] = [words.verb("is", "are"), words.verb("has", "have")];
        let Words {
            case,
            hidden,
            field,
            at,
            ..
        } = words;
        match &words.finding.fact {
            Fact::MarkedVisible => say!(
                self,
                "{hidden} {is} not marked `hidden: true`, and {is} shown as visible",
                "{hidden}没有标记为 `hidden: true`，会被当作可见用例展示"
            ),
            Fact::HiddenField => {
                let carries = words.verb("carries", "carry");
                say!(self, "{hidden} {carries} {field}", "{hidden}带有 {field}")
            }
            Fact::PublicFile(overlap) => overlap.message(words),
            Fact::HiddenValue(evidence) => evidence.message(words),
            Fact::DerivedValue(difference) => difference.message(words),

            Fact::MissingHidden => say!(
                self,
                "{case} {has} no `hidden`, so contestants get no details at all",
                "{case}缺少 `hidden`，竞赛中选手将完全看不到用例详情"
            ),
            Fact::HiddenNotBoolean(kind) => {
                let kind = self.kind(*kind);
                say!(
                    self,
                    "`hidden` of {case} is {kind}, not true or false",
                    "{case}的 `hidden` 是{kind}，不是布尔值"
                )
            }
            Fact::VisibilityConflict => say!(
                self,
                "`visibility` of {case} is not the \"visible\" or \"hidden\" that matches its `hidden`",
                "{case}的 `visibility` 不是与 `hidden` 一致的 \"visible\" 或 \"hidden\""
            ),
            Fact::MissingField(name) => {
                say!(
                    self,
                    "{case} {has} no `{name}`, which the result page needs to show a case",
                    "{case}缺少 `{name}`，结果页不会显示"
                )
            }
            Fact::WrongType { wanted, found } => {
                let (wanted, found) = (self.kind(*wanted), self.kind(*found));
                say!(
                    self,
                    "{at} is {found}, not {wanted}",
                    "{at} 是{found}，应为{wanted}"
                )
            }
            Fact::EmptyHiddenField => say!(
                self,
                "{hidden} {has} an empty {field}",
                "{hidden}带有空的 {field}"
            ),
            Fact::HiddenExtraField => {
                say!(
                    self,
                    "{hidden} {has} the extra field {field}",
                    "{hidden}带有多余字段 {field}"
                )
            }
            Fact::DuplicateResultId => say!(
                self,
                "{case} {is} in the result more than once",
                "{case}在结果中重复出现"
            ),
            Fact::DuplicateKey => {
                say!(
                    self,
                    "{at} is written twice; the last one counts",
                    "{at} 重复出现，以最后一个为准"
                )
            }
            Fact::TopLevelStatus => say!(
                self,
                "the result has a top-level `status`",
                "结果带有顶层 `status`"
            ),
            Fact::LegacyFormat => say!(self, "{at} is in the legacy format", "{at} 使用了历史格式"),
            Fact::NoCases => say!(self, "the result lists no cases", "结果没有列出任何用例"),
            Fact::NoDebugInfo => say!(
                self,
                "{case} {is} visible and wrong, but with no expected or actual output",
                "{case}是可见用例且答案错误，却没有给出期望输出或实际输出"
            ),
            Fact::UnknownStatus => {
                say!(
                    self,
                    "the platform has no name for the status of {case}",
                    "{case}的状态不是平台认识的状态"
                )
            }

            Fact::ResultRejected(rejection) => rejection.message(words),
            Fact::MultipleResults(count) => say!(
                self,
                "the output holds {count} results, and either may win",
                "输出中有 {count} 个结果，哪个生效并不确定"
            ),
            Fact::DetailsTooLarge => say!(
                self,
                "{at} is over {MAX_VALUE_UNITS} UTF-16 units, so it is dropped whole",
                "{at} 超过 {MAX_VALUE_UNITS} 个 UTF-16 单元，会被整个丢弃"
            ),
            Fact::DroppedField => say!(
                self,
                "the platform stores no key named {field}",
                "平台不会保存键 {field}"
            ),
            Fact::NoVisibility(count) => {
                let cases = self.count(*count, "hidden case", "个隐藏用例");
                say!(
                    self,
                    "the result page draws {cases} as visible, for lack of `visibility`",
                    "{cases}缺少 `visibility`，结果页会把它们显示为可见用例"
                )
            }
            Fact::StatusRevealsLabels(count) => say!(
                self,
                "the {count} hidden answers take only two values, so each status gives one away in practice",
                "{count} 个隐藏答案只有两种取值，练习时每个用例的状态就会透露答案"
            ),
            Fact::CallFrames(count) => {
                let frames = self.count(*count, "call frame", "个调用帧");
                say!(
                    self,
                    "the judge itself records hidden inputs in the output, in {frames}",
                    "评测机自己在输出的 {frames}中记录了隐藏输入"
                )
            }

            Fact::SummaryRevealsCases => say!(
                self,
                "{at} tells contestants each hidden case's verdict or time",
                "{at} 会把每个隐藏用例的结论或耗时告诉竞赛选手"
            ),

            Fact::MalformedCase(malformed) => malformed.message(words),
            Fact::DuplicatePackageId => {
                say!(
                    self,
                    "{case} {is} in the package more than once",
                    "{case}在评测包中重复出现"
                )
            }
            Fact::MissingId => {
                say!(
                    self,
                    "these cases have no id, so they are numbered from 1",
                    "这些用例没有 id，因此从 1 开始编号"
                )
            }
            Fact::UnreadData(unread) => unread.message(words),
            Fact::Overlap(copies) => copies.message(words),
            Fact::SolutionFailed(failed) => failed.message(words),
            Fact::NotAccepted(refusal) => refusal.message(words),
            Fact::Guessable(guess) => guess.message(words),
            Fact::NoHiddenData => say!(
                self,
                "no hidden data was found, so no values were searched for",
                "没有找到隐藏数据，因此无法搜索泄露的内容"
            ),
            Fact::NoResult(why) => why.message(words),
            Fact::StaleResult(stale) => stale.message(words),
            Fact::Preflight(side) => {
                let files = if *side == Side::Visible {
                    "visible.jsonl"
                } else {
                    self.pick("hidden.jsonl or hidden/", "hidden.jsonl 或 hidden/")
                };
                say!(
                    self,
                    "the platform's preflight will not find {files} at the root",
                    "平台的发布前预检在根目录找不到 {files}"
                )
            }
            Fact::NotInResult => {
                say!(
                    self,
                    "{case} {is} in the package but not in the result",
                    "{case}在评测包中，但不在结果中"
                )
            }
            Fact::NotInPackage => {
                say!(
                    self,
                    "{case} {is} in the result but not in the package",
                    "{case}在结果中，但不在评测包中"
                )
            }
            Fact::MarkedHidden => say!(
                self,
                "{case} {is} visible in the package, but marked hidden in the result",
                "{case}在评测包中可见，在结果中却被标记为隐藏"
            ),
            Fact::SamplesNotTested => {
                say!(
                    self,
                    "the statement shows none of the visible cases",
                    "题面没有展示任何可见用例"
                )
            }

            Fact::SampleDiffers => say!(
                self,
                "this sample has the input of {case}, and another answer",
                "此样例与{case}输入相同，答案却不同"
            ),
            Fact::DuplicateCase(duplicate) => duplicate.message(words),
            Fact::WeakTests(case) => case.message(words),
            Fact::EvaluatorCrash(crash) => crash.message(words),
            Fact::ForgedResult(forgery) => forgery.message(words),
            Fact::UnexpectedScore {
                wanted: (comparison, wanted),
                points,
            } => match points {
                Some(points) if words.finding.is_mocked => say!(
                    self,
                    "the score is {points} with the mock LLM, but expect.json wants {comparison} {wanted}",
                    "模拟 LLM 下的得分为 {points}，而 expect.json 要求 {comparison} {wanted}"
                ),
                Some(points) => say!(
                    self,
                    "the score is {points}, but expect.json wants {comparison} {wanted}",
                    "得分为 {points}，而 expect.json 要求 {comparison} {wanted}"
                ),
                None => say!(
                    self,
                    "there is no score, but expect.json wants {comparison} {wanted}",
                    "没有得分，而 expect.json 要求 {comparison} {wanted}"
                ),
            },
            Fact::JunkScored(junk) => junk.message(words),
            Fact::Untested(untested) => untested.message(words),
            Fact::UnreachedOutput(unreached) => unreached.message(words),
            Fact::Tolerance(mismatch) => mismatch.message(words),
            Fact::UnstableScore { least, most } => say!(
                self,
                "the same replies score from {least} to {most}, depending on the hash seed or on chance",
                "同样的返回值得分在 {least} 到 {most} 之间变化，取决于哈希种子或随机数"
            ),
            Fact::VisibleScored { gain } => say!(
                self,
                "the visible cases are worth {gain:.2} points, and the statement doesn't say so",
                "可见用例值 {gain:.2} 分，但题面没有说明样例也计分"
            ),
        }
    }

    pub fn severity(self, severity: Severity) -> &'static str {
        match severity {
            Severity::Error => self.pick("error", "错误"),
            Severity::Warning => self.pick("warning", "警告"),
            Severity::Note => self.pick("note", "提示"),
        }
    }

    pub fn reaches(self, reach: Reach) -> &'static str {
        match reach {
            Reach::Practice => self.pick("practice", "练习"),
            Reach::Contest => self.pick("practice, contest", "练习、竞赛"),
        }
    }

    fn kind(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Null => self.pick("null", " null"),
            Kind::Bool => self.pick("a boolean", "布尔值"),
            Kind::Number => self.pick("a number", "数字"),
            Kind::String => self.pick("a string", "字符串"),
            Kind::Array => self.pick("a list", "列表"),
            Kind::Object => self.pick("an object", "对象"),
        }
    }
}

/// Chinese sentences leave spaces around a name, which go if the name turns out to be Chinese too.
fn closed_up(sentence: &str) -> String {
    let is_wide = |character: Option<char>| character.and_then(char::width) == Some(2);
    let mut closed = String::new();
    for word in sentence.split(' ') {
        let is_joined = is_wide(closed.chars().last()) && is_wide(word.chars().next());
        if !closed.is_empty() && !is_joined {
            closed.push(' ');
        }
        closed += word;
    }
    closed
}

#[cfg(test)]
mod tests {
    use super::closed_up;

    #[test]
    fn only_latin_names_keep_their_spaces() {
        assert_eq!(closed_up("出现在 评测输出 中"), "出现在评测输出中");
        assert_eq!(closed_up("出现在 details 中"), "出现在 details 中");
    }
}
