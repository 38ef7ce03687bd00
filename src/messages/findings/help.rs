//! One line of help for each rule.

use super::Explain;
use crate::audit::{Fact, Finding};
use crate::messages::Lang;

impl Lang {
    pub fn help(self, finding: &Finding) -> String {
        let (english, chinese) = match &finding.fact {
            Fact::MarkedVisible => (
                "set `hidden` to True for every case from the hidden data",
                "对所有来自隐藏数据的用例，把 `hidden` 设为 True",
            ),
            Fact::HiddenField => (
                "write input and outputs only when the case is visible",
                "只为可见用例写入输入和输出",
            ),
            Fact::PublicFile(overlap) => return overlap.help(self),
            Fact::HiddenValue(evidence) => return evidence.help(self),
            Fact::MissingHidden => (
                "write `hidden: True` or `hidden: False` on every case",
                "给每个用例都写上 `hidden: True` 或 `hidden: False`",
            ),
            Fact::HiddenNotBoolean(_) => (
                "convert it: only the boolean true hides a case",
                "请转换为布尔值：只有 true 才会隐藏用例",
            ),
            Fact::VisibilityConflict => (
                "derive `visibility` from `hidden`",
                "由 `hidden` 推导 `visibility`",
            ),
            Fact::MissingField(_) => (
                "give every case a `case_id` and a `status`",
                "给每个用例都写上 `case_id` 和 `status`",
            ),
            Fact::WrongType { .. } => (
                "details is an object, cases a list of objects, and times are numbers",
                "details 是对象，cases 是对象列表，耗时和内存是数字",
            ),
            Fact::EmptyHiddenField => ("leave the key out of hidden cases", "隐藏用例不要写这个键"),
            Fact::HiddenExtraField => (
                "keep to case_id, status, hidden, visibility, time_ms and memory_kb",
                "只保留 case_id、status、hidden、visibility、time_ms 和 memory_kb",
            ),
            Fact::DuplicateResultId => (
                "report each case once, under its own id",
                "每个用例只报告一次，并使用各自的 ID",
            ),
            Fact::DuplicateKey => (
                "build the result as a dict and print it with json.dumps",
                "用字典构造结果，再用 json.dumps 输出",
            ),
            Fact::TopLevelStatus => (
                "write only `score` and `details`",
                "只输出 `score` 和 `details`",
            ),
            Fact::LegacyFormat => (
                "use one flat `cases` list with case_id, status and hidden",
                "改用扁平的 `cases` 列表，并带上 case_id、status 和 hidden",
            ),
            Fact::NoCases => (
                "list the cases in `details.cases`; without them a contest shows no details",
                "在 `details.cases` 中列出用例，否则竞赛中不会显示任何详情",
            ),
            Fact::NoDebugInfo => (
                "add expected_output and actual_output to visible cases",
                "给可见用例加上 expected_output 和 actual_output",
            ),
            Fact::UnknownStatus => (
                "use Accepted, WrongAnswer, RuntimeError or TimeLimitExceeded",
                "请使用 Accepted、WrongAnswer、RuntimeError 或 TimeLimitExceeded",
            ),
            Fact::ResultRejected(rejection) => return rejection.help(self),
            Fact::MultipleResults(_) => (
                "write the result once, and never print a solution's text raw",
                "结果只输出一次，并且不要原样打印解法给出的文本",
            ),
            Fact::DetailsTooLarge => (
                "shorten outputs, or list fewer cases",
                "缩短输出，或减少列出的用例",
            ),
            Fact::DroppedField => (
                "put what contestants should read in `details.summary`",
                "把要给选手看的内容放进 `details.summary`",
            ),
            Fact::NoVisibility(_) => (
                "add `visibility: \"hidden\"` beside `hidden: true`",
                "在 `hidden: true` 旁加上 `visibility: \"hidden\"`",
            ),
            Fact::StatusRevealsLabels(_) => (
                "report hidden cases as one total, or keep the problem out of practice",
                "隐藏用例只报告总数，或不要开放练习",
            ),
            Fact::CallFrames(_) => (
                "no evaluator can prevent this; keep a contest's problems out of practice",
                "评测脚本无法避免这一点；请勿将竞赛题开放练习",
            ),
            Fact::MalformedCase(malformed) => return malformed.help(self),
            Fact::DuplicatePackageId => ("give each case its own id", "给每个用例不同的 id"),
            Fact::MissingId => (
                "add an `id` to each case, and report it as `case_id`",
                "给每个用例加上 `id`，并作为 `case_id` 报告",
            ),
            Fact::UnreadData(unread) => return unread.help(self),
            Fact::NoHiddenData => (
                "name the data with --hidden, or use --run if the evaluator generates it",
                "用 --hidden 指定数据；如果数据由评测脚本生成，请使用 --run",
            ),
            Fact::NoResult(why) => return why.help(self),
            Fact::StaleResult(stale) => return stale.help(self),
            Fact::Preflight(_) => (
                "keep visible.jsonl, and hidden.jsonl or hidden/, at the package's root",
                "把 visible.jsonl 以及 hidden.jsonl 或 hidden/ 放在评测包根目录",
            ),
            Fact::NotInResult | Fact::NotInPackage => (
                "use each case's `id` as its `case_id`, and check that the result is fresh",
                "用用例的 `id` 作为 `case_id`，并确认结果是最新的",
            ),
            Fact::MarkedHidden => (
                "set `hidden` to False, so that contestants can debug with it",
                "把 `hidden` 设为 False，方便选手调试",
            ),
            Fact::SamplesNotTested => (
                "put the statement's samples in the visible data",
                "把题面中的样例放进可见数据",
            ),
            Fact::SampleDiffers => (
                "work the answer out again, and mend the statement or the data",
                "请重新计算答案，并修正题面或数据",
            ),
            Fact::DuplicateCase(duplicate) => return duplicate.help(self),
            Fact::WeakTests(case) => return case.help(self),
            Fact::EvaluatorCrash(crash) => return crash.help(self),
            Fact::ForgedResult(forgery) => return forgery.help(self),
            Fact::UnexpectedScore { .. } => (
                "mend the evaluator or the solution, or update submissions/expect.json",
                "修正评测脚本或解法，或更新 submissions/expect.json",
            ),
            Fact::JunkScored(junk) => return junk.help(self),
            Fact::VisibleScored { .. } => (
                "score hidden cases only, or write \"samples count\" in the statement",
                "只按隐藏用例计分，或在题面写明“样例也计分”",
            ),
            Fact::DerivedValue(difference) => return difference.help(self),
            Fact::Overlap(copies) => return copies.help(self),
            Fact::SolutionFailed(failed) => return failed.help(self),
            Fact::NotAccepted(refusal) => return refusal.help(self),
            Fact::Guessable(guess) => return guess.help(self),
            Fact::Untested(untested) => return untested.help(self),
            Fact::SummaryRevealsCases => (
                "keep each hidden case's verdict and time in `cases`, and only totals elsewhere",
                "隐藏用例各自的结论和耗时只写在 `cases` 中，其他位置只写汇总",
            ),
            Fact::UnreachedOutput(unreached) => return unreached.help(self),
            Fact::Tolerance(mismatch) => return mismatch.help(self),
            Fact::UnstableScore { .. } => (
                "sort a set before comparing its order, and seed every random generator",
                "比较顺序之前先把集合排序，并给每个随机数生成器设置种子",
            ),
        };
        self.pick(english, chinese).to_owned()
    }
}
