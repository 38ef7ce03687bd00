//! Why a check could not be made, and what to do.

use std::io::{self, ErrorKind};

use super::{Label, Lang};
use crate::config;
use crate::error::{Cause, ConfigFault, Error, Limit};
use crate::source::json::Syntax;
use crate::source::{Location, printable};

impl Lang {
    /// The file, the place and the cause. A command's stderr may hold data, so it needs `reveal`.
    pub fn error(self, error: &Error, reveal: bool) -> String {
        let location = error.file.clone().map(|file| Location { file, start: error.position, end: None });
        let mut text = location.map(|location| format!("{location}: ")).unwrap_or_default() + &self.cause(&error.cause);
        if let (Cause::CommandSilent { stderr, .. }, true) = (&error.cause, reveal) {
            text.extend(stderr.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!(": {line}")));
        }
        printable::printable(&text).into_owned()
    }

    fn cause(self, cause: &Cause) -> String {
        match cause {
            Cause::Io(error) => self.io(error),
            Cause::NotAFile => say!(self, "not a regular file", "不是普通文件"),
            Cause::Empty => say!(self, "the file is empty", "文件是空的"),
            Cause::NotUnicode => say!(self, "the text is not UTF-8", "文本不是 UTF-8 编码"),
            Cause::Json(syntax) => {
                let why = self.syntax(*syntax);
                say!(self, "not valid JSON: {why}", "不是合法的 JSON：{why}")
            }
            Cause::Past(limit) => self.limit(*limit),
            Cause::LinkLoop => say!(self, "links lead round in a loop", "链接形成了循环"),
            Cause::BrokenZip => say!(self, "the zip is cut short or damaged", "zip 不完整或已损坏"),
            Cause::EncryptedZip => say!(self, "the zip is encrypted", "zip 已加密"),
            Cause::SeveralInZip => say!(self, "the zip holds several packages", "zip 中有多个评测包"),
            Cause::NoPackage => say!(
                self,
                "no package here: no problem.json, evaluate.py or test data",
                "这里没有评测包：找不到 problem.json、evaluate.py 或测试数据"
            ),
            Cause::ResultForBank => say!(
                self,
                "this folder holds several packages, and one result can't be theirs",
                "此目录中有多个评测包，不能共用一个结果"
            ),
            Cause::ResultAndRun => {
                say!(self, "a result was given together with a flag that makes one", "既给了结果文件，又要求生成结果")
            }
            Cause::NoResultInEnvelope => say!(self, "this report holds no result", "这份报告中没有评测结果"),
            Cause::BadGlob(glob) => say!(self, "`{glob}` is not a valid glob", "`{glob}` 不是合法的通配模式"),
            Cause::GlobMatchesNothing(glob) => say!(self, "`{glob}` matches no file", "`{glob}` 没有匹配到任何文件"),
            Cause::Config(ConfigFault::Toml(why)) => say!(self, "{why}", "配置有误：{why}"),
            Cause::Config(ConfigFault::Version(Some(version))) => {
                say!(self, "unknown version {version}", "未知的版本 {version}")
            }
            Cause::Config(ConfigFault::Version(None)) => say!(self, "`version` is missing", "缺少 `version`"),
            Cause::Config(ConfigFault::BlankReason) => {
                say!(self, "this exception has no `reason`", "这条例外没有写 `reason`")
            }
            Cause::UnknownRule(rule) => say!(self, "unknown rule `{rule}`", "未知的规则 `{rule}`"),
            Cause::UnknownSolution(name) => say!(self, "there is no solution `{name}`", "没有名为 `{name}` 的解答"),
            Cause::NoTerminal => say!(self, "the browser needs a terminal", "浏览界面需要终端"),
            Cause::NoSandbox => {
                say!(self, "there is no sandbox to run the package's code in", "没有可用于运行评测包代码的沙箱")
            }
            Cause::SandboxFailed(why) => say!(self, "the sandbox could not start: {why}", "沙箱无法启动：{why}"),
            Cause::NoPython => say!(self, "found no Python 3.10 or later", "找不到 Python 3.10 或更高版本"),
            Cause::NotAnSdk => say!(
                self,
                "noj_evaluator_sdk and noj_solution_sdk are not both in this folder",
                "此目录中没有同时找到 noj_evaluator_sdk 和 noj_solution_sdk"
            ),
            Cause::NoEvaluator => say!(self, "there is no evaluate.py to run", "没有可运行的 evaluate.py"),
            Cause::JudgedWithoutEvaluator => self.label(Label::NoEvaluatorToRun).to_owned(),
            Cause::NoSolution => say!(self, "there is no solution to run", "没有可运行的解答"),
            Cause::BadExpectation => say!(self, "not an expected score", "不是合法的期望分数"),
            Cause::CommandSilent { code, .. } => {
                let code = code.unwrap_or(-1);
                say!(
                    self,
                    "the command printed nothing and exited with code {code}",
                    "命令没有任何输出，退出码为 {code}"
                )
            }
            Cause::Watch(why) => say!(self, "can't watch for changes: {why}", "无法监视文件变化：{why}"),
            Cause::Cancelled => say!(self, "interrupted", "已中断"),
        }
    }

    pub fn remedy(self, error: &Error) -> &'static str {
        let (english, chinese) = match &error.cause {
            Cause::Io(_) => ("check the path and its permissions", "请检查路径及其权限"),
            Cause::NotAFile | Cause::LinkLoop => {
                ("put an ordinary file in its place, or remove it", "请换成普通文件，或删除它")
            }
            Cause::Empty => {
                ("save the evaluator's output there, or use --run", "请把评测脚本的输出保存到其中，或使用 --run")
            }
            Cause::NotUnicode => ("save it as UTF-8", "请另存为 UTF-8"),
            Cause::Json(_) => ("mend the file, or save it again whole", "请修正文件，或重新完整保存"),
            Cause::Past(_) => (
                "make it smaller or flatter; caselens does not read past its limits",
                "请缩小或简化它；caselens 不会读取超出限制的内容",
            ),
            Cause::BrokenZip => ("make or download the zip again", "请重新打包或下载"),
            Cause::EncryptedZip | Cause::SeveralInZip => ("unpack it and pass the folder", "请先解压，再传入目录"),
            Cause::NoPackage => (
                "pass a package's folder or zip, name its data with --hidden, or try --demo",
                "请传入评测包目录或 zip，用 --hidden 指定数据，或试试 --demo",
            ),
            Cause::ResultForBank => {
                ("name one package, or save a result.txt in each", "请指定一个评测包，或在每个评测包中保存 result.txt")
            }
            Cause::ResultAndRun => ("leave out either the result or the flag", "请去掉结果文件或该选项"),
            Cause::NoResultInEnvelope => {
                ("save it again once the submission has been judged", "请在评测完成后重新保存")
            }
            Cause::BadGlob(_) | Cause::GlobMatchesNothing(_) => (
                "quote the glob and write it from the package's root, as in 'data/test*.csv'",
                "请给通配模式加引号，并从评测包根目录写起，如 'data/test*.csv'",
            ),
            Cause::Config(ConfigFault::Version(_)) => (
                "this caselens reads `version = 1`; --no-config ignores the file",
                "此版本的 caselens 只读取 `version = 1`；--no-config 可忽略该文件",
            ),
            Cause::Config(_) => (
                "each [[accept]] has `rule` and `reason`, and may have `case` and `file`",
                "每条 [[accept]] 须有 `rule` 和 `reason`，可有 `case` 和 `file`",
            ),
            Cause::UnknownRule(_) => ("`caselens explain` lists the rules", "`caselens explain` 会列出所有规则"),
            Cause::UnknownSolution(_) => {
                ("name a file, or an entry of submissions/", "请指定一个文件，或 submissions/ 中的条目")
            }
            Cause::NoTerminal => ("use `caselens check` in scripts and pipes", "在脚本和管道中请使用 `caselens check`"),
            Cause::NoSandbox => (
                "install bubblewrap (Linux), or pass --no-sandbox if you trust the package",
                "请安装 bubblewrap（Linux）；如果信任该评测包，也可以加上 --no-sandbox",
            ),
            Cause::SandboxFailed(_) => (
                "bubblewrap needs user namespaces; pass --no-sandbox if you trust the package",
                "bubblewrap 需要用户命名空间；如果信任该评测包，可以加上 --no-sandbox",
            ),
            Cause::NoPython => ("install Python, or name one with --python", "请安装 Python，或用 --python 指定"),
            Cause::NotAnSdk => ("pass the sdk folder of a checkout of the judge", "请传入评测机源码中的 sdk 目录"),
            Cause::NoEvaluator | Cause::JudgedWithoutEvaluator => {
                ("check it with a saved result instead", "请改用已保存的结果来检查")
            }
            Cause::NoSolution => (
                "pass --solution FILE, add one to submissions/, or use --probe",
                "请传入 --solution FILE、在 submissions/ 中添加解答，或使用 --probe",
            ),
            Cause::BadExpectation => (
                "map each name to a number from 0 to 100, or to text such as \">= 90\"",
                "每个名称应对应 0 到 100 的数字，或 \">= 90\" 这样的文本",
            ),
            Cause::CommandSilent { .. } => (
                "run the command by itself to see why; it must print a result on stdout",
                "请单独运行该命令查看原因；它必须把结果输出到标准输出",
            ),
            Cause::Watch(_) => ("try --poll", "请试试 --poll"),
            Cause::Cancelled => ("nothing was checked", "没有完成任何检查"),
        };
        const _: () = assert!(config::VERSION == 1, "the remedy for an unknown version names the version");
        self.pick(english, chinese)
    }

    fn io(self, error: &io::Error) -> String {
        match error.kind() {
            ErrorKind::NotFound => say!(self, "no such file or folder", "文件或目录不存在"),
            ErrorKind::PermissionDenied => say!(self, "permission denied", "没有权限"),
            _ => say!(self, "{error}", "读写失败：{error}"),
        }
    }

    fn limit(self, limit: Limit) -> String {
        let (file, package, entries, depth) =
            (Limit::FILE_BYTES >> 20, Limit::PACKAGE_BYTES >> 30, Limit::ENTRIES / 1000, Limit::NESTING);
        match limit {
            Limit::FileSize => say!(self, "over the limit of {file} MiB for a file", "超过单个文件 {file} MiB 的限制"),
            Limit::PackageSize => {
                say!(self, "over the limit of {package} GiB for a package", "超过评测包 {package} GiB 的限制")
            }
            Limit::Entries => say!(
                self,
                "over the limit of {entries},000 entries in a package",
                "超过评测包 {entries},000 个条目的限制"
            ),
            Limit::Nesting => say!(self, "nested past the limit of {depth} levels", "嵌套超过 {depth} 层的限制"),
            Limit::YamlExpansion => {
                say!(self, "YAML aliases expand past the size limit", "YAML 别名展开后超过大小限制")
            }
        }
    }

    pub(super) fn syntax(self, syntax: Syntax) -> &'static str {
        match syntax {
            Syntax::CutShort => self.pick("it ends too early", "内容提前结束"),
            Syntax::ExpectedValue => self.pick("a value is expected here", "此处应为一个值"),
            Syntax::ExpectedKey => self.pick("a key in double quotes is expected here", "此处应为带双引号的键"),
            Syntax::ExpectedColon => self.pick("a colon is expected here", "此处应为冒号"),
            Syntax::ExpectedComma => self.pick("a comma or a closing bracket is expected here", "此处应为逗号或右括号"),
            Syntax::BadEscape => self.pick("this escape is not valid", "转义不合法"),
            Syntax::RawControl => {
                self.pick("a string holds a raw line break or control character", "字符串中有未转义的换行或控制字符")
            }
            Syntax::TrailingText => self.pick("more text follows the value", "值之后还有多余内容"),
            Syntax::TooDeep => self.pick("it is nested too deep", "嵌套过深"),
        }
    }
}
