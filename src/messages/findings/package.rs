//! The words for test data that was not read whole.

use super::{Explain, Words};
use crate::messages::Lang;
use crate::package::{Malformed, Unread};

impl Explain for Malformed {
    fn message(&self, words: &Words<'_>) -> String {
        let why = words.lang.malformed(*self);
        say!(
            words.lang,
            "this test data was not read: {why}",
            "这条测试数据未能读取：{why}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "mend it; until then it is not searched for",
            "请修正它；在此之前不会搜索这条数据"
        )
    }
}

impl Explain for Unread {
    fn message(&self, words: &Words<'_>) -> String {
        let (file, why) = (
            words.finding.location().file.short(),
            words.lang.unread(*self),
        );
        say!(
            words.lang,
            "{file} was not read: {why}",
            "未读取 {file}：{why}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        let (english, chinese) = match self {
            Self::UnknownSide => (
                "name it with --hidden or --visible if it is test data, or with --public if contestants get it",
                "如果它是测试数据，请用 --hidden 或 --visible 指定；如果会发给选手，请用 --public 指定",
            ),
            Self::FeedsCalls => (
                "name it with --hidden, or under [data] in caselens.toml",
                "请用 --hidden 指定它，或写入 caselens.toml 的 [data]",
            ),
            Self::UnknownFormat => (
                "if it is test data, save it as JSONL or CSV, under a name that starts with hidden or visible",
                "如果它是测试数据，请另存为 JSONL 或 CSV，文件名以 hidden 或 visible 开头",
            ),
            Self::PublicFormat => (
                "export it as text or CSV, and check that copy with --public",
                "请导出为文本或 CSV，再用 --public 检查导出的文件",
            ),
            Self::LeadsOutside => (
                "put the file itself into the package",
                "请把文件本身放进评测包",
            ),
            Self::NotUnicode => ("save it as UTF-8", "请另存为 UTF-8"),
        };
        lang.pick(english, chinese).into()
    }
}

impl Lang {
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
            Malformed::Database => say!(
                self,
                "it is not a readable SQLite database",
                "不是可读的 SQLite 数据库"
            ),
            Malformed::UnclearSide => {
                say!(
                    self,
                    "some rows are marked neither hidden nor visible",
                    "有些行既未标记为隐藏，也未标记为可见"
                )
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
            Unread::PublicFormat => self.pick(
                "contestants get it, but caselens can't look inside it",
                "选手能拿到它，但 caselens 无法读取其内容",
            ),
            Unread::FeedsCalls => self.pick(
                "the evaluator takes hidden inputs from it, but nothing marks it as test data",
                "评测脚本从中读取隐藏输入，但它没有被标记为测试数据",
            ),
            Unread::NotUnicode => self.pick("it is not UTF-8", "它不是 UTF-8 编码"),
        }
    }
}
