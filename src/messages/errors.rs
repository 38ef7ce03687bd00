//! Why a check could not be made.

use std::io::{self, ErrorKind};

use super::Lang;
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
            Failure::Config(ConfigFault::Version(version)) => {
                say!(self, "unknown version {version}", "未知的版本 {version}")
            }
            Failure::Config(ConfigFault::NoRule) => say!(
                self,
                "this exception has neither `rule` nor `cause`",
                "这条例外既没有 `rule` 也没有 `cause`"
            ),
            Failure::Config(ConfigFault::NoCause) => say!(
                self,
                "`reaches` and `cases` need a `cause`",
                "`reaches` 和 `cases` 必须与 `cause` 一起使用"
            ),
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
            Failure::SandboxForbidden => say!(
                self,
                "AppArmor denies the sandbox its user namespaces",
                "AppArmor 不允许沙箱创建用户命名空间"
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
