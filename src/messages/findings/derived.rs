//! The words of `leak/derived-value` and `run/unreached-output`.

use super::{Explain, Words};
use crate::audit::rules::run::Unreached;
use crate::messages::Lang;
use crate::outcome::probe::{Difference, Proof};

impl Explain for Difference {
    fn message(&self, words: &Words<'_>) -> String {
        let Words { at, hidden, .. } = words;
        if self.is_order {
            return say!(
                words.lang,
                "the order of the cases in {at} depends on the contents of {hidden}",
                "{at} 中用例的顺序取决于 {hidden}的内容"
            );
        }
        say!(
            words.lang,
            "{at} shows something computed from {hidden}",
            "{at} 中有由 {hidden}算出的内容"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match (self.is_order, &self.other) {
            (true, _) => say!(
                lang,
                "list the hidden cases in the order of their ids",
                "按编号顺序列出隐藏用例"
            ),
            (false, None) => say!(
                lang,
                "single out no hidden case, other than by its status",
                "除评测状态外，不要单独指出某个隐藏用例"
            ),
            (false, Some(_)) => say!(
                lang,
                "show only the status and points of a hidden case, and totals over many",
                "隐藏用例只显示状态和得分，其余只给出汇总数据"
            ),
        }
    }

    fn evidence(&self, lang: Lang) -> Option<String> {
        Some(match &self.proof {
            Proof::Overwritten { case, donor } => say!(
                lang,
                "it changed, each time, when case {case} alone was overwritten with a copy of case {donor}",
                "只把用例 {case} 改写成用例 {donor} 的副本，此处每次都随之改变"
            ),
            Proof::Reordered => say!(
                lang,
                "it changed when the cases of one batch traded places, which no total does",
                "调换同一批用例的顺序后此处就变了，而汇总值不会如此"
            ),
            Proof::Reseeded => say!(
                lang,
                "it repeats from run to run, and changed when the cases were made from other seeds",
                "此处每次运行都相同，而用其他随机种子生成用例后就变了"
            ),
            Proof::Compared => say!(
                lang,
                "it repeats from run to run, and differs between cases that fared alike",
                "此处每次运行都相同，却在状态相同的用例之间各不相同"
            ),
        })
    }
}

impl Explain for Unreached {
    fn message(&self, words: &Words<'_>) -> String {
        match self {
            Self::WouldLeak => say!(
                words.lang,
                "no run reached this line, but a reply could, and it then shows a hidden case",
                "没有运行执行到这一行，但某些返回值可能触发它，届时会泄露隐藏用例"
            ),
            Self::Unknown => say!(
                words.lang,
                "no run reached this line, so what it prints is not known",
                "没有运行执行到这一行，因此不知道它会输出什么"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::WouldLeak => say!(
                lang,
                "write this only when the case is visible",
                "只在用例可见时输出这些内容"
            ),
            Self::Unknown => say!(
                lang,
                "read this line yourself, or add a solution to submissions/ that reaches it",
                "请人工检查这一行，或在 submissions/ 中添加能执行到它的解法"
            ),
        }
    }
}
