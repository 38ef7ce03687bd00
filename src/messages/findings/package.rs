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
        let lang = words.lang;
        let named = words.finding.place().map_or("", |place| place.text());
        match self {
            Self::MissingDownload => {
                let name = named.rsplit('/').next().unwrap_or(named);
                return say!(
                    lang,
                    "{file} links to {name}, {why}",
                    "{file} 链接了 {name}，{why}"
                );
            }
            Self::MissingFile | Self::Unjoined => {
                return say!(lang, "{file}: {why}", "{file}：{why}");
            }
            _ => {}
        }
        say!(lang, "{file} was not read: {why}", "未读取 {file}：{why}")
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
            Self::Objects => (
                "save plain lists, dicts or numpy arrays, or a table as CSV or Parquet",
                "请只保存普通的列表、字典或 numpy 数组；表格请存为 CSV 或 Parquet",
            ),
            Self::TooLong => ("split it into smaller files", "请拆分成较小的文件"),
            Self::MissingDownload => (
                "put it into the package, or download it and name it with --public",
                "请把它放进评测包，或下载后用 --public 指定",
            ),
            Self::MissingFile => (
                "add the file, or mend its name",
                "请补上该文件，或改正文件名",
            ),
            Self::NamedByCase => (
                "make sure that the evaluator shows nothing of such files, then accept this in caselens.toml",
                "请确认评测脚本不会输出这类文件的内容，然后在 caselens.toml 中接受此诊断",
            ),
            Self::Unjoined => (
                "give both tables the same ids, or the same rows in the same order",
                "请让两张表使用相同的 ID，或让各行的数量和顺序一致",
            ),
            Self::Config => ("mend it or remove it", "请修正或删除它"),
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
            Malformed::Binary => say!(
                self,
                "it is damaged, or not in the format that its name says",
                "文件已损坏，或与扩展名所示的格式不符"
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
            Unread::Objects => self.pick(
                "it holds more than plain data and arrays, and caselens never runs a pickle",
                "其中不只是普通数据和数组，而 caselens 从不执行 pickle",
            ),
            Unread::TooLong => self.pick(
                "written out as text, it is over 256 MiB",
                "转换为文本后超过 256 MiB",
            ),
            Unread::MissingDownload => self.pick(
                "which isn't here to be searched",
                "但找不到该文件，无法搜索",
            ),
            Unread::MissingFile => self.pick(
                "a case names a file that isn't there",
                "用例引用了不存在的文件",
            ),
            Unread::NamedByCase => self.pick(
                "hidden cases name such files, and caselens can't look inside them",
                "隐藏用例引用了这类文件，但 caselens 无法读取其内容",
            ),
            Unread::Unjoined => self.pick(
                "its rows could not be matched with the hidden answers, so the two were not compared",
                "它的行与隐藏答案对应不上，因此没有比对",
            ),
            Unread::Config => self.pick(
                "its TOML is broken, so any [data] in it was not used",
                "TOML 有误，其中的 [data] 未生效",
            ),
        }
    }
}
