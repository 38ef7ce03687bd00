//! The words of `leak/hidden-value`.

use super::{Explain, Words};
use crate::audit::Finding;
use crate::audit::search::Evidence;
use crate::messages::Lang;
use crate::source::FileName;
use crate::text::Form;

impl Explain for Evidence {
    fn message(&self, words: &Words<'_>) -> String {
        words
            .lang
            .hidden_value(words.finding, &words.hidden, words.field, &words.at)
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "report only the case id and status for hidden cases",
            "隐藏用例只报告用例 ID 和状态"
        )
    }
}

impl Lang {
    fn hidden_value(self, finding: &Finding, hidden: &str, field: &str, at: &str) -> String {
        let is_on_file = finding
            .secrets()
            .iter()
            .all(|secret| secret.source.file != FileName::Output);
        let what = match field {
            "reply" if !is_on_file => say!(
                self,
                "the solution's reply to {hidden}",
                "选手程序对{hidden}的回复"
            ),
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
            Some(Form::Context) => self.pick(
                ", where its position ties it to the case",
                "（位置表明它属于该用例）",
            ),
        };
        let at = if at.is_ascii() && self == Self::Zh {
            format!(" {at} ")
        } else {
            at.to_owned()
        };
        say!(
            self,
            "{what} appears in {at}{how}",
            "{what}出现在{at}中{how}"
        )
    }
}
