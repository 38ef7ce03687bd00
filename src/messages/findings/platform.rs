//! The words for what the platform refuses.

use super::{Explain, Words};
use crate::messages::Lang;
use crate::platform::{Refusal, Rejection};

impl Explain for Rejection {
    fn message(&self, words: &Words<'_>) -> String {
        let why = words.lang.rejection(*self);
        say!(
            words.lang,
            "the judge would reject this: {why}",
            "评测机不会接受此结果：{why}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "print ---RESULT--- and then one line of strict JSON, as result.accept does",
            "像 result.accept 那样，先输出 ---RESULT---，再输出一行严格的 JSON",
        )
    }
}

impl Explain for Refusal {
    fn message(&self, words: &Words<'_>) -> String {
        say!(
            words.lang,
            "problem.json is not a JSON object",
            "problem.json 不是 JSON 对象"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(lang, "mend problem.json", "请修正 problem.json")
    }
}

impl Lang {
    fn rejection(self, why: Rejection) -> &'static str {
        match why {
            Rejection::NoMarker => self.pick(
                "stdout has no ---RESULT--- line",
                "标准输出中没有 ---RESULT--- 行",
            ),
            Rejection::NoResultLine => self.pick(
                "no line of JSON with a `score` follows ---RESULT---",
                "---RESULT--- 之后没有带 `score` 的单行 JSON",
            ),
            Rejection::SeveralLines => self.pick(
                "the result is not alone on one line",
                "结果没有单独写在一行上",
            ),
            Rejection::NotJson => self.pick(
                "NaN, Infinity and lone surrogates are not JSON",
                "NaN、Infinity 和孤立代理项不是合法的 JSON",
            ),
            Rejection::TakenForFrame => self.pick(
                "a top-level `type` makes it a protocol frame",
                "顶层的 `type` 会让它被当作协议帧",
            ),
            Rejection::NoScore => self.pick("it has no `score`", "缺少 `score`"),
            Rejection::BadScore(_) => self.pick(
                "`score` is not a whole number from 0 to 10000",
                "`score` 不是 0 到 10000 之间的整数",
            ),
        }
    }
}
