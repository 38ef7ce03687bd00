//! The words of `leak/public-file` and `package/overlap`.

use super::{Explain, Words};
use crate::audit::public::{Coding, FewCopies, Likeness, Overlap, Problems, Way};
use crate::messages::Lang;

/// With fewer bits than this a match is reported for what it is, and not for being rare.
const TELLING_BITS: f32 = 7.0;

impl Explain for Overlap {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        let file = words.finding.location().file.short();
        let mut hidden = words.hidden.clone();
        let mut public = say!(
            lang,
            "{file}, which contestants can read",
            "选手可读的 {file} "
        );
        if let Some(Problems { hiding, publishing }) = &self.problems {
            hidden = say!(lang, "{hidden} of {hiding}", "题目 {hiding} 的 {hidden}");
            public = say!(
                lang,
                "{file}, which {publishing} makes public",
                "题目 {publishing} 公开的 {file} "
            );
        }
        let is = words.verb("is", "are");
        let answer = words.verb("answer", "answers");
        let has_copy = words.verb("has a close copy", "have close copies");
        match self.way {
            Way::Row(Likeness::Exact) | Way::Quotation => say!(
                lang,
                "{hidden} {is} also in {public}",
                "{hidden}也出现在{public}中"
            ),
            Way::Row(_) => say!(
                lang,
                "{hidden} {has_copy} in {public}",
                "{hidden}在{public}中有近似的副本"
            ),
            Way::Column(_) => say!(
                lang,
                "the {answer} to {hidden} {is} in a column of {public}",
                "{hidden}的答案就在{public}的某一列中"
            ),
            Way::Path => say!(
                lang,
                "the {answer} to {hidden} {is} in the paths under {public}",
                "{hidden}的答案就在{public}下的文件路径中"
            ),
            Way::Explanation => say!(
                lang,
                "the explanation of {hidden} is in {public}",
                "{hidden}的解析出现在{public}中"
            ),
            Way::OwnFile | Way::BesideId | Way::Listed | Way::Answer => say!(
                lang,
                "the {answer} to {hidden} {is} in {public}",
                "{hidden}的答案出现在{public}中"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        let help = match self.way {
            _ if self.problems.is_some() => lang.pick(
                "give this problem hidden cases that no other problem publishes",
                "为本题换用其他题目没有公开过的隐藏用例",
            ),
            Way::Column(_) => lang.pick(
                "drop the column, or fill it with one placeholder",
                "删除这一列，或全部填成同一个占位值",
            ),
            Way::Row(_) => lang.pick(
                "keep each case on one side only: remove duplicates, then split",
                "每个用例只放在一侧：先去重，再划分",
            ),
            Way::Quotation => lang.pick(
                "replace the hidden case, or publish another example",
                "更换这个隐藏用例，或改用其他样例",
            ),
            Way::Path => lang.pick(
                "put the test files into one folder, under names that say nothing",
                "把测试文件放进同一个文件夹，并换用不含任何信息的文件名",
            ),
            Way::OwnFile | Way::BesideId | Way::Listed | Way::Answer | Way::Explanation => lang
                .pick(
                    "take the answers out, or keep the file from contestants",
                    "删去这些答案，或不要向选手公开该文件",
                ),
        };
        help.to_owned()
    }

    fn evidence(&self, lang: Lang) -> Option<String> {
        let how = lang.way(self.way);
        if self.bits < TELLING_BITS {
            return Some(how.to_owned());
        }
        Some(say!(
            lang,
            "{how}, which is too close to be chance",
            "{how}，不可能是巧合"
        ))
    }
}

impl Lang {
    fn way(self, way: Way) -> &'static str {
        let (english, chinese) = match way {
            Way::Column(Coding::Plain) => ("the column equals the answers", "该列与答案相同"),
            Way::Column(Coding::Renamed) => (
                "each value of the column stands for one answer",
                "该列的每个取值对应一个答案",
            ),
            Way::Column(Coding::Ranked) => (
                "the column ranks the cases as the answers do",
                "按该列排序与按答案排序一致",
            ),
            Way::Row(Likeness::Exact) => ("the same input", "输入完全相同"),
            Way::Row(Likeness::Respaced) => (
                "the same input, with other spaces or line breaks",
                "输入相同，只是空白或换行不同",
            ),
            Way::Row(Likeness::Respelled) => (
                "the same words, with other punctuation or letter case",
                "文字相同，只是标点或大小写不同",
            ),
            Way::Row(Likeness::Rounded) => (
                "the same numbers, rounded otherwise",
                "数值相同，只是保留的位数不同",
            ),
            Way::Row(Likeness::Padded) => (
                "the same text, but for a few added words",
                "文字相同，只是多了几个词",
            ),
            Way::Path => (
                "each case's file has its answer in its path",
                "每个用例的文件路径都带有它的答案",
            ),
            Way::OwnFile => (
                "the file that is named for each case holds its answer",
                "以用例命名的文件中含有它的答案",
            ),
            Way::Explanation => ("the text quotes the explanation", "文中引用了它的解析"),
            Way::Quotation => ("the text quotes the input", "文中引用了它的输入"),
            Way::BesideId => ("the answer follows the case's id", "答案紧跟在用例 ID 之后"),
            Way::Listed => (
                "the answers are listed in the order of the cases",
                "答案按用例的顺序依次列出",
            ),
            Way::Answer => ("no other case has this answer", "只有这个用例是这个答案"),
        };
        self.pick(english, chinese)
    }
}

impl Explain for FewCopies {
    fn message(&self, words: &Words<'_>) -> String {
        let Self { copies, cases } = self;
        let file = words.finding.location().file.short();
        let has = if *copies == 1 { "has" } else { "have" };
        say!(
            words.lang,
            "{copies} of {cases} hidden cases {has} a copy in {file}, as real data often does",
            "{cases} 个隐藏用例中有 {copies} 个在 {file} 中有副本，真实数据常有这种情况"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "remove duplicates before splitting, or accept this in caselens.toml",
            "先去重再划分，或在 caselens.toml 中接受此诊断"
        )
    }
}
