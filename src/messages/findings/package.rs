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
        say!(
            lang,
            "if it is test data, name it with --hidden or --visible, in a supported format",
            "如果它是测试数据，请用 --hidden 或 --visible 指定，并使用支持的格式",
        )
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
            Unread::NotUnicode => self.pick(
                "it is not UTF-8; save it as UTF-8",
                "它不是 UTF-8 编码，请另存为 UTF-8",
            ),
        }
    }
}
