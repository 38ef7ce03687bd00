//! The words of `leak/hidden-value`.

use super::{Explain, Words};
use crate::audit::search::{Detector, Evidence, Route, What};
use crate::messages::Lang;
use crate::text::Form;

impl Explain for Evidence {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        let what = what(self.what, words);
        if self.route == Route::Handed {
            let is = words.verb("is", "are");
            return say!(
                lang,
                "{what} {is} handed to the solution",
                "{what}被交给了解法"
            );
        }
        let exposure = words.finding.exposure.as_ref();
        let form = exposure.and_then(|exposure| exposure.form);
        let how = form.map_or("", |form| lang.form(form));
        let appears = words.verb("appears", "appear");
        let at = &words.at;
        say!(
            lang,
            "{what} {appears} in {at}{how}",
            "{what}出现在 {at} 中{how}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match self.route {
            Route::Handed => say!(
                lang,
                "give the solution only the input; keep the answer out of arguments, prompts, and tools' replies and errors",
                "只把输入交给解法；参数、提示词、工具的返回值和报错中都不要带上答案"
            ),
            Route::Echoed => say!(
                lang,
                "don't show a hidden case's reply or error text, since a solution can put its input there",
                "不要展示隐藏用例的返回值或报错内容，因为解法可以把输入写进去"
            ),
            Route::LaterSample => say!(
                lang,
                "run the visible cases first, since a solution can save a hidden input and return it for a later sample",
                "先运行可见用例，因为解法可以记下隐藏输入，再作为后面样例的返回值带出来"
            ),
            Route::Log => say!(
                lang,
                "print this only for visible cases; in practice a submitter reads stdout and stderr",
                "只对可见用例打印这些内容；练习时提交者能看到标准输出和标准错误"
            ),
            Route::Entry => say!(
                lang,
                "give a hidden case's entry only its id, status, time and memory",
                "隐藏用例的条目只保留 ID、状态、耗时和内存"
            ),
            Route::Details => say!(
                lang,
                "put only totals here, such as how many cases passed, and no case's data",
                "这里只写通过数量之类的汇总，不要写任何用例的数据"
            ),
        }
    }

    fn evidence(&self, lang: Lang) -> Option<String> {
        let how = lang.detector(self.detector);
        Some(match self.bits {
            Some(_) => say!(
                lang,
                "{how}, which is too close to be chance",
                "{how}，不可能是巧合"
            ),
            None => how.to_owned(),
        })
    }
}

fn what(what: What, words: &Words<'_>) -> String {
    let Words {
        lang,
        hidden,
        field,
        ..
    } = words;
    let s = words.verb("", "s");
    match what {
        What::Input => say!(lang, "the input{s} of {hidden}", "{hidden}的输入"),
        What::Answer => say!(lang, "the answer{s} to {hidden}", "{hidden}的答案"),
        What::Note => say!(
            lang,
            "the `{field}` field{s} of {hidden}",
            "{hidden}的 `{field}` 字段"
        ),
        What::Reply => {
            let reply = words.verb("reply", "replies");
            say!(
                lang,
                "the solution's {reply} to {hidden}",
                "解法对 {hidden}的返回值"
            )
        }
    }
}

impl Lang {
    fn form(self, form: Form) -> &'static str {
        match form {
            Form::Verbatim | Form::Context => "",
            Form::Escaped => self.pick(", escaped", "（经过转义）"),
            Form::Reformatted => self.pick(", reformatted", "（格式不同）"),
            Form::Base64 => self.pick(", in base64", "（base64 编码）"),
            Form::Hex => self.pick(", in hex", "（十六进制编码）"),
            Form::Percent => self.pick(", percent-encoded", "（百分号编码）"),
            Form::Partial => self.pick(", in part", "（部分内容）"),
        }
    }

    fn detector(self, detector: Detector) -> &'static str {
        match detector {
            Detector::Content => self.pick(
                "the text matches, and is not public",
                "文本相符，且不是公开内容",
            ),
            Detector::Slot => self.pick(
                "its place in the text about its case ties it to the case",
                "它在该用例相关文本中的位置表明它属于该用例",
            ),
            Detector::Order => self.pick(
                "it is in a list that follows the order of the cases",
                "它所在的列表与用例顺序一致",
            ),
            Detector::Neighbours => self.pick(
                "a word that names it, or another value of its case, stands next to it",
                "旁边有指明它的词，或同一用例的其他值",
            ),
            Detector::SameWording => self.pick(
                "it is printed in the same words as a longer leak",
                "它与另一处更长的泄露使用相同的措辞",
            ),
            Detector::Arguments => self.pick(
                "the calls hold each case's answer in one place, beyond the input",
                "各次调用都在输入之外的同一位置带有答案",
            ),
            Detector::Goal => self.pick(
                "winning runs end up at it, the statement never names it, and the best solution does without it",
                "获胜的对局都以它为终点，而题面没有提到它，最佳解法也没有用到它",
            ),
            Detector::Swap => self.pick(
                "it followed when the answers alone were moved",
                "只调换答案后，此处随之改变",
            ),
        }
    }
}
