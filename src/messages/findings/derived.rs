//! The words of `leak/derived-value`.

use super::{Explain, Words};
use crate::audit::derived::{Difference, Naming};
use crate::messages::Lang;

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
        match (self.is_order, &self.swapped) {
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
        let moved = self.moved;
        let named = match self.naming {
            Naming::Id => lang.pick("named by its id", "按编号对应到用例"),
            Naming::Position => lang.pick("named by its position", "按位置对应到用例"),
            Naming::Likeliest => lang.pick("the case is a best guess", "具体用例为推测"),
        };
        Some(say!(
            lang,
            "it changed when {moved} cases of equal status traded contents; {named}",
            "{moved} 个状态相同的用例互换内容后，此处随之改变；{named}"
        ))
    }
}
