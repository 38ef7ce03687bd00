//! The words of `package/guessable`.

use super::{Explain, Words};
use crate::audit::guessable::{Guess, Key, Luck, Shortcut};
use crate::messages::Lang;

impl Explain for Guess {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        let shortcut = lang.shortcut(&self.shortcut);
        let Self {
            hits,
            cases,
            chance,
            ..
        } = self;
        say!(
            lang,
            "the hidden answers can be guessed: {shortcut} gets {hits} of {cases}; chance is {chance}",
            "隐藏答案不解题也能猜出：{shortcut}，{cases} 个能猜中 {hits} 个；凭运气只有 {chance} 个"
        )
    }

    fn help(&self, lang: Lang) -> String {
        let help = match (&self.shortcut, self.shortcut.key()) {
            (Shortcut::Lookup(_), _) => lang.pick(
                "split the data by that value, so that none is on both sides",
                "按该值分组划分数据，使同一个值不会同时出现在两侧",
            ),
            (_, Some(Key::Row)) => lang.pick(
                "shuffle the hidden cases, and number them afterwards",
                "先打乱隐藏用例的顺序，再重新编号",
            ),
            (_, Some(Key::Id)) => lang.pick(
                "shuffle the hidden cases, then give them new ids that say nothing",
                "打乱隐藏用例后，换用不含任何信息的新 ID",
            ),
            (_, Some(Key::Field(_))) => lang.pick(
                "keep the field from contestants; if it is the task, accept this in caselens.toml",
                "不要把该字段提供给选手；如果它本就是题目的一部分，请在 caselens.toml 中接受此诊断",
            ),
            (Shortcut::Constant, None) => lang.pick(
                "add cases with other answers, or score so that a constant earns little, as macro F1 does",
                "补充其他答案的用例，或改用宏平均 F1 等固定答案得不了高分的指标",
            ),
            (Shortcut::SameOption, None) => {
                lang.pick("shuffle each case's options", "打乱每个用例的选项顺序")
            }
            (_, None) => lang.pick(
                "make the wrong options as long as the right one",
                "让错误选项与正确选项的长度相当",
            ),
        };
        help.to_owned()
    }

    fn evidence(&self, lang: Lang) -> Option<String> {
        let Some(Luck { rules_tried, .. }) = self.luck else {
            let percent = 100 * self.hits / self.cases;
            return Some(say!(
                lang,
                "the commonest answer is {percent}% of all",
                "最常见的答案占 {percent}%"
            ));
        };
        let rules = lang.count(rules_tried, "rule", "条规则");
        Some(say!(
            lang,
            "each case was guessed without its own answer; with {rules} tried, that is too many for luck",
            "猜每个用例时都没有用到它自己的答案；共试了 {rules}，这不可能只是运气"
        ))
    }
}

impl Lang {
    fn shortcut(self, shortcut: &Shortcut) -> String {
        let key = shortcut.key().map(|key| self.guess_key(key));
        let key = key.unwrap_or_default();
        let text = match shortcut {
            Shortcut::Constant => say!(self, "one constant answer", "始终给同一个答案"),
            Shortcut::SameOption => say!(self, "the option in one place", "始终选同一位置的选项"),
            Shortcut::Remainder(_, round) => {
                say!(self, "{key} mod {round}", "按{key}除以 {round} 的余数")
            }
            Shortcut::Neighbour(Key::Row) => {
                say!(self, "the answer of the row before", "照抄上一行的答案")
            }
            Shortcut::Neighbour(_) => say!(
                self,
                "the answer before, in order of {key},",
                "按{key}排序后照抄前一个答案"
            ),
            Shortcut::Sorted(_) => say!(
                self,
                "they are sorted by {key}, so telling which quarter of them each is in",
                "答案按{key}排列，据此猜它落在哪个四分位"
            ),
            Shortcut::LongestOption => say!(self, "the longest option", "始终选最长的选项"),
            Shortcut::ShortestOption => say!(self, "the shortest option", "始终选最短的选项"),
            Shortcut::Category(Key::Id) => say!(self, "the id's letters", "只看 ID 中的字母"),
            Shortcut::Category(_) => say!(self, "the category of {key}", "只看{key}的取值"),
            Shortcut::Lookup(Key::Id) => say!(
                self,
                "looking up the first part of the id in the public rows",
                "按 ID 的前半部分到公开数据中查答案"
            ),
            Shortcut::Lookup(_) => say!(
                self,
                "looking up {key} in the public rows",
                "按{key}到公开数据中查答案"
            ),
            Shortcut::Filled(_) => say!(self, "whether {key} is filled in", "只看{key}是否有值"),
            Shortcut::Repeats(_) => say!(self, "copying from {key}", "照抄{key}"),
        };
        text.trim_end().to_owned()
    }

    fn guess_key(self, key: &Key) -> String {
        match key {
            Key::Row => say!(self, "row number", "行号"),
            Key::Id => say!(self, "the id", " ID "),
            Key::Field(path) => say!(self, "`{path}`", " `{path}` "),
        }
    }
}
