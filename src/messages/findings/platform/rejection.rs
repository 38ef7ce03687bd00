//! The words for a result that the judge rejects.

use crate::messages::Lang;
use crate::messages::findings::{Explain, Words};
use crate::platform::{BadScore, Rejection};

impl Explain for Rejection {
    fn message(&self, words: &Words<'_>) -> String {
        let why = reason(*self, words.lang);
        say!(
            words.lang,
            "the judge would reject this: {why}",
            "评测机不会接受此结果：{why}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::NoMarker | Self::NoResultLine | Self::NoScore => say!(
                lang,
                "print ---RESULT--- and then one line of strict JSON with a `score`, as result.accept does",
                "像 result.accept 那样，先输出 ---RESULT---，再输出一行带 `score` 的严格 JSON",
            ),
            Self::SeveralLines => say!(
                lang,
                "print the result with no `indent`, on a line of its own",
                "输出结果时不要使用 `indent`，并让它单独占一行",
            ),
            Self::NotJson => say!(
                lang,
                "turn such a value into null or plain text before it goes into the result",
                "先把这类值转成 null 或普通文本，再写入结果",
            ),
            Self::TakenForFrame => say!(lang, "remove the top-level `type`", "请去掉顶层的 `type`"),
            Self::BadScore(BadScore::OutOfRange(_)) => say!(
                lang,
                "keep the points from 0 to 100: result.accept multiplies them by 100 itself",
                "请把分数限制在 0 到 100 之间：result.accept 会自动乘以 100",
            ),
            Self::BadScore(BadScore::Fraction(_) | BadScore::NotANumber) => say!(
                lang,
                "write round(points * 100), or let result.accept(points) do it",
                "请写入 round(分数 * 100)，或直接调用 result.accept(分数)",
            ),
        }
    }
}

fn reason(rejection: Rejection, lang: Lang) -> String {
    match rejection {
        Rejection::NoMarker => say!(
            lang,
            "stdout has no ---RESULT--- line",
            "标准输出中没有 ---RESULT--- 行",
        ),
        Rejection::NoResultLine => say!(
            lang,
            "no line of JSON with a `score` follows ---RESULT---",
            "---RESULT--- 之后没有带 `score` 的单行 JSON",
        ),
        Rejection::SeveralLines => say!(
            lang,
            "the result is not alone on one line",
            "结果没有单独写在一行上",
        ),
        Rejection::NotJson => say!(
            lang,
            "NaN, Infinity and lone surrogates are not JSON",
            "NaN、Infinity 和孤立代理项不是合法的 JSON",
        ),
        Rejection::TakenForFrame => say!(
            lang,
            "a top-level `type` makes it a protocol frame",
            "顶层的 `type` 会让它被当作协议帧",
        ),
        Rejection::NoScore => say!(lang, "it has no `score`", "缺少 `score`"),
        Rejection::BadScore(BadScore::NotANumber) => {
            say!(lang, "`score` is not a number", "`score` 不是数字")
        }
        Rejection::BadScore(BadScore::OutOfRange(score)) => say!(
            lang,
            "`score` is {score}, and must be from 0 to 10000",
            "`score` 为 {score}，而它必须在 0 到 10000 之间",
        ),
        Rejection::BadScore(BadScore::Fraction(score)) => say!(
            lang,
            "`score` is {score}, and must be a whole number",
            "`score` 为 {score}，而它必须是整数",
        ),
    }
}
