//! What a finding says. No message quotes data; keys that are data show as `*` unless revealed.

use super::Lang;
use crate::audit::{Fact, Finding, Form, Severity};
use crate::outcome::Ending;
use crate::package::{Malformed, Side, Unread};
use crate::platform::{MAX_VALUE_UNITS, Rejection};
use crate::source::FileName;
use crate::source::json::Kind;

impl Lang {
    pub fn message(self, finding: &Finding, reveal: bool) -> String {
        let id = finding.case_id.as_deref();
        let case = id.map_or_else(|| say!(self, "a case", "有一个用例"), |id| say!(self, "case {id}", "用例 {id} "));
        let hidden = id.map_or_else(
            || say!(self, "a hidden case", "某个隐藏用例"),
            |id| say!(self, "hidden case {id}", "隐藏用例 {id} "),
        );
        let field = finding.field.as_deref().unwrap_or("*");
        let path =
            finding.pointer.as_ref().map(|pointer| if reveal { pointer.revealed().dotted() } else { pointer.dotted() });
        let at = path.filter(|path| !path.is_empty()).unwrap_or_else(|| self.pick("the output", "评测输出").to_owned());
        match &finding.fact {
            Fact::MarkedVisible => say!(
                self,
                "{hidden} is not marked `hidden: true`, so it is shown as a visible case",
                "{hidden}没有标记为 `hidden: true`，会被当作可见用例展示"
            ),
            Fact::HiddenField => say!(self, "{hidden} carries {field}", "{hidden}带有 {field}"),
            Fact::PublicFile => {
                let file = finding.location().file.short();
                say!(
                    self,
                    "{hidden} is also in {file}, which contestants can read",
                    "{hidden}也出现在选手可读的 {file} 中"
                )
            }
            Fact::HiddenValue => self.hidden_value(finding, &hidden, field, &at),

            Fact::MissingHidden => say!(
                self,
                "{case} has no `hidden`, so contestants get no details at all",
                "{case}缺少 `hidden`，竞赛中选手将完全看不到用例详情"
            ),
            Fact::HiddenNotBoolean(kind) => {
                let kind = self.kind(*kind);
                say!(self, "`hidden` of {case} is {kind}, not true or false", "{case}的 `hidden` 是{kind}，不是布尔值")
            }
            Fact::VisibilityConflict => say!(
                self,
                "`visibility` of {case} is not the \"visible\" or \"hidden\" that matches its `hidden`",
                "{case}的 `visibility` 不是与 `hidden` 一致的 \"visible\" 或 \"hidden\""
            ),
            Fact::MissingField(name) => {
                say!(self, "{case} has no `{name}`, so the result page skips it", "{case}缺少 `{name}`，结果页会跳过它")
            }
            Fact::WrongType { wanted, found } => {
                let (wanted, found) = (self.kind(*wanted), self.kind(*found));
                say!(self, "{at} is {found}, not {wanted}", "{at} 是{found}，应为{wanted}")
            }
            Fact::EmptyHiddenField => say!(self, "{hidden} has an empty {field}", "{hidden}带有空的 {field}"),
            Fact::HiddenExtraField => {
                say!(self, "{hidden} has the extra field {field}", "{hidden}带有多余字段 {field}")
            }
            Fact::DuplicateResultId => say!(self, "{case} is in the result more than once", "{case}在结果中重复出现"),
            Fact::DuplicateKey => {
                say!(self, "{at} is written twice; the last one counts", "{at} 重复出现，以最后一个为准")
            }
            Fact::TopLevelStatus => say!(self, "the result has a top-level `status`", "结果带有顶层 `status`"),
            Fact::LegacyFormat => say!(self, "{at} is in the legacy format", "{at} 使用了历史格式"),
            Fact::NoCases => say!(self, "the result lists no cases", "结果没有列出任何用例"),
            Fact::NoDebugInfo => say!(
                self,
                "visible {case} is wrong but lacks its expected or actual output",
                "可见{case}答案错误，却没有给出期望输出或实际输出"
            ),
            Fact::UnknownStatus => {
                say!(self, "the platform has no name for the status of {case}", "{case}的状态不是平台认识的状态")
            }

            Fact::ResultRejected(why) => {
                let why = self.rejection(*why);
                say!(self, "the judge would reject this: {why}", "评测机不会接受此结果：{why}")
            }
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
            Fact::DroppedField => say!(self, "the platform does not store the key {field}", "平台不会保存键 {field}"),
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

            Fact::MalformedCase(why) => {
                let why = self.malformed(*why);
                say!(self, "this test data was not read: {why}", "这条测试数据未能读取：{why}")
            }
            Fact::DuplicatePackageId => {
                say!(self, "{case} is in the package more than once", "{case}在评测包中重复出现")
            }
            Fact::MissingId => {
                say!(self, "these cases have no id, so they are numbered from 1", "这些用例没有 id，因此从 1 开始编号")
            }
            Fact::UnreadData(why) => {
                let (file, why) = (finding.location().file.short(), self.unread(*why));
                say!(self, "{file} was not read: {why}", "未读取 {file}：{why}")
            }
            Fact::NoHiddenData => say!(
                self,
                "no hidden data was found, so no values were searched for",
                "没有找到隐藏数据，因此无法搜索泄露的内容"
            ),
            Fact::NoResult => {
                say!(self, "there is no result, so only the package was checked", "没有评测结果，只检查了评测包")
            }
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
                say!(self, "{case} is in the package but not in the result", "{case}在评测包中，但不在结果中")
            }
            Fact::NotInPackage => {
                say!(self, "{case} is in the result but not in the package", "{case}在结果中，但不在评测包中")
            }
            Fact::MarkedHidden => say!(self, "visible {case} is marked hidden", "可见{case}被标记为隐藏"),
            Fact::SamplesNotTested => {
                say!(self, "the statement shows none of the visible cases", "题面没有展示任何可见用例")
            }

            Fact::EvaluatorCrash { ending, exception } => {
                let how = self.ending(*ending, exception.as_deref());
                say!(self, "the evaluator gave no result: {how}", "评测脚本没有给出结果：{how}")
            }
            Fact::ForgedResult => say!(
                self,
                "a solution can make the evaluator print a result of its choosing",
                "选手程序可以让评测脚本打印出它伪造的结果"
            ),
            Fact::UnexpectedScore { wanted: (comparison, wanted), points } => match points {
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
            Fact::JunkScored { points } => say!(
                self,
                "a worthless submission scores {points} of 100",
                "毫无意义的提交得到了 {points} 分（满分 100）"
            ),
            Fact::VisibleScored { gain } => say!(
                self,
                "the visible cases are worth {gain:.2} points, and the statement doesn't say so",
                "可见用例值 {gain:.2} 分，但题面没有说明样例也计分"
            ),
        }
    }

    fn hidden_value(self, finding: &Finding, hidden: &str, field: &str, at: &str) -> String {
        let is_on_file = finding.secrets().iter().all(|secret| secret.source.file != FileName::Output);
        let what = match field {
            "reply" if !is_on_file => say!(self, "the solution's reply to {hidden}", "选手程序对{hidden}的回复"),
            _ => say!(self, "the {field} of {hidden}", "{hidden}的 {field} "),
        };
        let how = match finding.exposure.as_ref().and_then(|exposure| exposure.form) {
            None | Some(Form::Verbatim) => "",
            Some(Form::Escaped) => self.pick(", escaped", "（经过转义）"),
            Some(Form::Reformatted) => self.pick(", reformatted", "（格式不同）"),
            Some(Form::Base64) => self.pick(", in base64", "（base64 编码）"),
            Some(Form::Hex) => self.pick(", in hex", "（十六进制编码）"),
            Some(Form::Percent) => self.pick(", percent-encoded", "（百分号编码）"),
            Some(Form::Partial) => self.pick(", in part", "（部分内容）"),
            Some(Form::Context) => self.pick(", where its position ties it to the case", "（位置表明它属于该用例）"),
        };
        let at = if at.is_ascii() && self == Self::Zh { format!(" {at} ") } else { at.to_owned() };
        say!(self, "{what} appears in {at}{how}", "{what}出现在{at}中{how}")
    }

    pub fn severity(self, severity: Severity) -> &'static str {
        match severity {
            Severity::Error => self.pick("error", "错误"),
            Severity::Warning => self.pick("warning", "警告"),
            Severity::Note => self.pick("note", "提示"),
        }
    }

    pub fn reaches(self, contest: bool) -> &'static str {
        if contest { self.pick("practice, contest", "练习、竞赛") } else { self.pick("practice", "练习") }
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

    fn rejection(self, why: Rejection) -> &'static str {
        match why {
            Rejection::NoMarker => self.pick("stdout has no ---RESULT--- line", "标准输出中没有 ---RESULT--- 行"),
            Rejection::NoResultLine => self.pick(
                "no line of JSON with a `score` follows ---RESULT---",
                "---RESULT--- 之后没有带 `score` 的单行 JSON",
            ),
            Rejection::SeveralLines => self.pick("the result is not alone on one line", "结果没有单独写在一行上"),
            Rejection::NotJson => {
                self.pick("NaN, Infinity and lone surrogates are not JSON", "NaN、Infinity 和孤立代理项不是合法的 JSON")
            }
            Rejection::TakenForFrame => {
                self.pick("a top-level `type` makes it a protocol frame", "顶层的 `type` 会让它被当作协议帧")
            }
            Rejection::NoScore => self.pick("it has no `score`", "缺少 `score`"),
            Rejection::BadScore => {
                self.pick("`score` is not a whole number from 0 to 10000", "`score` 不是 0 到 10000 之间的整数")
            }
        }
    }

    fn malformed(self, why: Malformed) -> String {
        match why {
            Malformed::Json(syntax) => self.syntax(syntax).into(),
            Malformed::Yaml => say!(self, "it is not valid YAML", "不是合法的 YAML"),
            Malformed::Cells { expected, found } => say!(
                self,
                "the row has {found} cells and the header {expected}",
                "该行有 {found} 列，而表头有 {expected} 列"
            ),
            Malformed::OpenQuote => say!(self, "a quote is never closed", "引号没有闭合"),
            Malformed::Database => say!(self, "it is not a readable SQLite database", "不是可读的 SQLite 数据库"),
            Malformed::UnclearSide => {
                say!(self, "some rows are marked neither hidden nor visible", "有些行既未标记为隐藏，也未标记为可见")
            }
        }
    }

    fn unread(self, why: Unread) -> &'static str {
        match why {
            Unread::UnknownSide => self.pick(
                "it looks like test data, but nothing says whether it is hidden",
                "它像是测试数据，但看不出是否隐藏",
            ),
            Unread::UnknownFormat => self.pick(
                "it looks like test data, in a format that caselens can't read",
                "它像是测试数据，但 caselens 不支持这种格式",
            ),
            Unread::LeadsOutside => self.pick("it leads out of the package", "它指向评测包之外"),
            Unread::NotUnicode => self.pick("it is not UTF-8; save it as UTF-8", "它不是 UTF-8 编码，请另存为 UTF-8"),
        }
    }

    fn ending(self, ending: Ending, exception: Option<&str>) -> String {
        match (ending, exception) {
            (Ending::OutOfMemory, _) => say!(self, "it went past its memory limit", "超出了内存限制"),
            (Ending::OutOfTime(limit), _) => {
                say!(self, "it was stopped at its time limit of {limit:?}", "超出 {limit:?} 的时间限制，已被终止")
            }
            (Ending::Flooded, _) => say!(self, "it was stopped for a flood of output", "输出过多，已被终止"),
            (_, Some(exception)) => say!(self, "it crashed with {exception}", "因 {exception} 而崩溃"),
            (Ending::Exited(Some(code)), None) => say!(self, "it exited with code {code}", "以退出码 {code} 结束"),
            (Ending::Exited(None) | Ending::PassedOn, None) => say!(self, "it was killed by a signal", "被信号终止"),
        }
    }
}
