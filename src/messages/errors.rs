//! Why a check could not be made, and what to do.

use std::io::{self, ErrorKind};

use super::{Lang, Term};
use crate::config;
use crate::error::{ConfigFault, Error, Failure, Limit};
use crate::source::json::Syntax;
use crate::source::{Location, printable};

impl Lang {
    /// The file, the place and the cause. A command's stderr may hold data, so it needs `reveal`.
    pub fn error(self, error: &Error, reveal: bool) -> String {
        let location = error.file.clone().map(|file| Location {
            file,
            start: error.position,
            end: None,
        });
        let mut text = location
            .map(|location| format!("{location}: "))
            .unwrap_or_default()
            + &self.failure(&error.failure);
        if let (Failure::CommandSilent { stderr, .. } | Failure::LlmFailed { stderr, .. }, true) =
            (&error.failure, reveal)
        {
            text.extend(
                stderr
                    .lines()
                    .rfind(|line| !line.trim().is_empty())
                    .map(|line| format!(": {line}")),
            );
        }
        printable::printable(&text).into_owned()
    }

    fn failure(self, failure: &Failure) -> String {
        match failure {
            Failure::Io(error) => self.io(error),
            Failure::NotAFile => say!(self, "not a regular file", "不是普通文件"),
            Failure::Empty => say!(self, "the file is empty", "文件是空的"),
            Failure::NotUnicode => say!(self, "the text is not UTF-8", "文本不是 UTF-8 编码"),
            Failure::Json(syntax) => {
                let why = self.syntax(*syntax);
                say!(self, "not valid JSON: {why}", "不是合法的 JSON：{why}")
            }
            Failure::Past(limit) => self.limit(*limit),
            Failure::LinkLoop => say!(self, "links lead round in a loop", "链接形成了循环"),
            Failure::BrokenGzip => say!(
                self,
                "the gzip file is cut short or damaged",
                "gzip 文件不完整或已损坏"
            ),
            Failure::OutsidePackage(path) => say!(
                self,
                "`{path}` leads out of the package",
                "`{path}` 指向评测包之外"
            ),
            Failure::LlmFailed {
                code: Some(code), ..
            } => say!(
                self,
                "the --llm command exited with code {code}",
                "--llm 命令以退出码 {code} 结束"
            ),
            Failure::LlmFailed { code: None, .. } => say!(
                self,
                "the --llm command was stopped before it replied",
                "--llm 命令在回答之前被终止"
            ),
            Failure::BrokenZip => say!(
                self,
                "the zip is cut short or damaged",
                "zip 不完整或已损坏"
            ),
            Failure::EncryptedZip => say!(self, "the zip is encrypted", "zip 已加密"),
            Failure::SeveralInZip => {
                say!(self, "the zip holds several packages", "zip 中有多个评测包")
            }
            Failure::NoPackage => say!(
                self,
                "no package here: no problem.json, evaluate.py or test data",
                "这里没有评测包：找不到 problem.json、evaluate.py 或测试数据"
            ),
            Failure::EmptyFolder => say!(self, "the folder has no files yet", "目录中还没有文件"),
            Failure::PackageAsResult => say!(
                self,
                "this is a package, where a result was expected",
                "这是评测包，而此处应为结果"
            ),
            Failure::NotAReport => say!(
                self,
                "not a JSON report of schema 1",
                "不是 schema 1 的 JSON 报告"
            ),
            Failure::ResultForBank => say!(
                self,
                "this folder holds several packages, and one result can't be theirs",
                "此目录中有多个评测包，不能共用一个结果"
            ),
            Failure::ResultAndRun => {
                say!(
                    self,
                    "a result was given together with a flag that makes one",
                    "既给了结果文件，又要求生成结果"
                )
            }
            Failure::NoResultInEnvelope => say!(
                self,
                "this report holds no result",
                "这份报告中没有评测结果"
            ),
            Failure::BadGlob(glob) => say!(
                self,
                "`{glob}` is not a valid glob",
                "`{glob}` 不是合法的通配模式"
            ),
            Failure::GlobMatchesNothing(glob) => say!(
                self,
                "`{glob}` matches no file",
                "`{glob}` 没有匹配到任何文件"
            ),
            Failure::Config(ConfigFault::Toml(why)) => say!(self, "{why}", "配置有误：{why}"),
            Failure::Config(ConfigFault::Version(Some(version))) => {
                say!(self, "unknown version {version}", "未知的版本 {version}")
            }
            Failure::Config(ConfigFault::Version(None)) => {
                say!(self, "`version` is missing", "缺少 `version`")
            }
            Failure::Config(ConfigFault::BlankReason) => {
                say!(
                    self,
                    "this exception has no `reason`",
                    "这条例外没有写 `reason`"
                )
            }
            Failure::UnknownRule(rule) => {
                say!(self, "unknown rule `{rule}`", "未知的规则 `{rule}`")
            }
            Failure::UnknownSolution(name) => say!(
                self,
                "there is no solution `{name}`",
                "没有名为 `{name}` 的解法"
            ),
            Failure::NoTerminal => say!(self, "the browser needs a terminal", "浏览界面需要终端"),
            Failure::NoSandbox => {
                say!(
                    self,
                    "there is no sandbox to run the package's code in",
                    "没有可用于运行评测包代码的沙箱"
                )
            }
            Failure::SandboxFailed(why) => say!(
                self,
                "the sandbox could not start: {why}",
                "沙箱无法启动：{why}"
            ),
            Failure::NoPython => say!(
                self,
                "found no Python 3.10 or later",
                "找不到 Python 3.10 或更高版本"
            ),
            Failure::NotAnSdk => say!(
                self,
                "noj_evaluator_sdk and noj_solution_sdk are not both in this folder",
                "此目录中没有同时找到 noj_evaluator_sdk 和 noj_solution_sdk"
            ),
            Failure::NoEvaluator => say!(
                self,
                "there is no evaluate.py to run",
                "没有可运行的 evaluate.py"
            ),
            Failure::JudgedWithoutEvaluator => self.term(Term::NoEvaluatorToRun).to_owned(),
            Failure::NoSolution => say!(self, "there is no solution to run", "没有可运行的解法"),
            Failure::BadParameters => say!(
                self,
                "the platform would refuse these parameters",
                "平台不会接受这些参数"
            ),
            Failure::NoArtifactEntry => say!(
                self,
                "this artifact has no submission.py at its root",
                "该产物的根目录下没有 submission.py"
            ),
            Failure::BadExpectation => say!(self, "not an expected score", "不是合法的期望分数"),
            Failure::CommandSilent { code, .. } => {
                let code = code.unwrap_or(-1);
                say!(
                    self,
                    "the command printed nothing and exited with code {code}",
                    "命令没有任何输出，退出码为 {code}"
                )
            }
            Failure::Watch(why) => say!(
                self,
                "can't watch for changes: {why}",
                "无法监视文件变化：{why}"
            ),
            Failure::Cancelled => say!(self, "interrupted", "已中断"),
        }
    }

    pub fn remedy(self, error: &Error) -> &'static str {
        let (english, chinese) = match &error.failure {
            Failure::Io(_) => ("check the path and its permissions", "请检查路径及其权限"),
            Failure::NotAFile | Failure::LinkLoop => (
                "put an ordinary file in its place, or remove it",
                "请换成普通文件，或删除它",
            ),
            Failure::Empty => (
                "save the evaluator's output there, or use --run",
                "请把评测脚本的输出保存到其中，或使用 --run",
            ),
            Failure::NotUnicode => ("save it as UTF-8", "请另存为 UTF-8"),
            Failure::Json(_) => (
                "mend the file, or save it again whole",
                "请修正文件，或重新完整保存",
            ),
            Failure::Past(_) => (
                "make it smaller or flatter; caselens does not read past its limits",
                "请缩小或简化它；caselens 不会读取超出限制的内容",
            ),
            Failure::BrokenGzip => ("compress or download the file again", "请重新压缩或下载"),
            Failure::OutsidePackage(_) => (
                "paths under [data] stay inside the package; name other files with --public",
                "[data] 中的路径必须在评测包内；其他文件请用 --public 指定",
            ),
            Failure::LlmFailed { .. } => (
                "the command gets a request as JSON on stdin, and prints the reply's text",
                "该命令从标准输入读取 JSON 请求，并把回答的文本输出到标准输出",
            ),
            Failure::BrokenZip => ("make or download the zip again", "请重新打包或下载"),
            Failure::EncryptedZip | Failure::SeveralInZip => {
                ("unpack it and pass the folder", "请先解压，再传入目录")
            }
            Failure::NoPackage => (
                "pass a package's folder or zip, name its data with --hidden, or try --demo",
                "请传入评测包目录或 zip，用 --hidden 指定数据，或试试 --demo",
            ),
            Failure::ResultForBank => (
                "name one package, or save a result.txt in each",
                "请指定一个评测包，或在每个评测包中保存 result.txt",
            ),
            Failure::EmptyFolder => ("check the path, or try --demo", "请检查路径，或试试 --demo"),
            Failure::PackageAsResult => (
                "to check several packages, pass the folder that holds them",
                "要检查多个评测包，请传入它们所在的目录",
            ),
            Failure::NotAReport => (
                "make one with `caselens check --format json`",
                "请用 `caselens check --format json` 生成",
            ),
            Failure::ResultAndRun => (
                "leave out either the result or the flag",
                "请去掉结果文件或该选项",
            ),
            Failure::NoResultInEnvelope => (
                "save it again once the submission has been judged",
                "请在评测完成后重新保存",
            ),
            Failure::BadGlob(_) | Failure::GlobMatchesNothing(_) => (
                "quote the glob and write it from the package's root, as in 'data/test*.csv'",
                "请给通配模式加引号，并从评测包根目录写起，如 'data/test*.csv'",
            ),
            Failure::Config(ConfigFault::Version(_)) => (
                "this caselens reads `version = 1`; --no-config ignores the file",
                "此版本的 caselens 只读取 `version = 1`；--no-config 可忽略该文件",
            ),
            Failure::Config(_) => (
                "an [[accept]] has `rule` and `reason`, and may have `package`, `case` and `file`; [data] has the lists `visible`, `hidden` and `public`",
                "每条 [[accept]] 须有 `rule` 和 `reason`，可有 `package`、`case` 和 `file`；[data] 中是 `visible`、`hidden` 和 `public` 三个列表",
            ),
            Failure::UnknownRule(_) => (
                "`caselens explain` lists the rules",
                "`caselens explain` 会列出所有规则",
            ),
            Failure::UnknownSolution(_) => (
                "name a file, or an entry of submissions/",
                "请指定一个文件，或 submissions/ 中的条目",
            ),
            Failure::NoTerminal => (
                "use `caselens check` in scripts and pipes",
                "在脚本和管道中请使用 `caselens check`",
            ),
            Failure::NoSandbox => (
                "install bubblewrap (Linux), or pass --no-sandbox if you trust the package",
                "请安装 bubblewrap（Linux）；如果信任该评测包，也可以加上 --no-sandbox",
            ),
            Failure::SandboxFailed(_) => (
                "bubblewrap needs user namespaces; pass --no-sandbox if you trust the package",
                "bubblewrap 需要用户命名空间；如果信任该评测包，可以加上 --no-sandbox",
            ),
            Failure::NoPython => (
                "install Python, or name one with --python",
                "请安装 Python，或用 --python 指定",
            ),
            Failure::NotAnSdk => (
                "pass the sdk folder of a checkout of the judge",
                "请传入评测机源码中的 sdk 目录",
            ),
            Failure::NoEvaluator | Failure::JudgedWithoutEvaluator => (
                "check it with a saved result instead",
                "请改用已保存的结果来检查",
            ),
            Failure::NoSolution => (
                "pass --solution FILE, add one to submissions/, or use --probe",
                "请传入 --solution FILE、在 submissions/ 中添加解法，或使用 --probe",
            ),
            Failure::BadParameters => (
                "send one JSON object of at most 100 keys, each an identifier that starts with a letter",
                "请提交一个 JSON 对象：最多 100 个键，键名须是以字母开头的标识符",
            ),
            Failure::NoArtifactEntry => (
                "put submission.py at the top of the zip or folder, not in a folder inside it",
                "请把 submission.py 放在 zip 或文件夹的最外层",
            ),
            Failure::BadExpectation => (
                "map each name to a number from 0 to 100, or to text such as \">= 90\"",
                "每个名称应对应 0 到 100 的数字，或 \">= 90\" 这样的文本",
            ),
            Failure::CommandSilent { .. } => (
                "run the command by itself to see why; it must print a result on stdout",
                "请单独运行该命令查看原因；它必须把结果输出到标准输出",
            ),
            Failure::Watch(_) => ("try --poll", "请试试 --poll"),
            Failure::Cancelled => ("nothing was checked", "没有完成任何检查"),
        };
        const _: () = assert!(
            config::VERSION == 1,
            "the remedy for an unknown version names the version"
        );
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
        let (file, package, entries, depth) = (
            Limit::FILE_BYTES >> 20,
            Limit::PACKAGE_BYTES >> 30,
            Limit::ENTRIES / 1000,
            Limit::NESTING,
        );
        match limit {
            Limit::FileSize => say!(
                self,
                "over the limit of {file} MiB for a file",
                "超过单个文件 {file} MiB 的限制"
            ),
            Limit::PackageSize => {
                say!(
                    self,
                    "over the limit of {package} GiB for a package",
                    "超过评测包 {package} GiB 的限制"
                )
            }
            Limit::Entries => say!(
                self,
                "over the limit of {entries},000 entries in a package",
                "超过评测包 {entries},000 个条目的限制"
            ),
            Limit::Nesting => say!(
                self,
                "nested past the limit of {depth} levels",
                "嵌套超过 {depth} 层的限制"
            ),
            Limit::YamlExpansion => {
                say!(
                    self,
                    "YAML aliases expand past the size limit",
                    "YAML 别名展开后超过大小限制"
                )
            }
        }
    }

    pub(super) fn syntax(self, syntax: Syntax) -> &'static str {
        match syntax {
            Syntax::CutShort => self.pick("it ends too early", "内容提前结束"),
            Syntax::ExpectedValue => self.pick("a value is expected here", "此处应为一个值"),
            Syntax::ExpectedKey => self.pick(
                "a key in double quotes is expected here",
                "此处应为带双引号的键",
            ),
            Syntax::ExpectedColon => self.pick("a colon is expected here", "此处应为冒号"),
            Syntax::ExpectedComma => self.pick(
                "a comma or a closing bracket is expected here",
                "此处应为逗号或右括号",
            ),
            Syntax::BadEscape => self.pick("this escape is not valid", "转义不合法"),
            Syntax::RawControl => self.pick(
                "a string holds a raw line break or control character",
                "字符串中有未转义的换行或控制字符",
            ),
            Syntax::TrailingText => self.pick("more text follows the value", "值之后还有多余内容"),
            Syntax::TooDeep => self.pick("it is nested too deep", "嵌套过深"),
        }
    }
}
