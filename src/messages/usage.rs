//! The text of `--help`, and of mistakes on the command line.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command};

use super::{Lang, Term};

impl Lang {
    /// Gives a command, its arguments and its subcommands their help.
    pub fn describe(self, command: Command) -> Command {
        let (usage, options) = (self.pick("Usage:", "用法："), self.pick("Options", "选项"));
        let describe = |argument: Arg| {
            let heading = if argument.is_positional() {
                self.pick("Arguments", "参数")
            } else {
                options
            };
            let help = self.about(argument.get_id().as_str());
            // The help names the choices and the default itself, in its own language.
            let takes_value = argument.get_action().takes_values();
            argument
                .help(help)
                .help_heading(heading)
                .hide_possible_values(takes_value)
                .hide_default_value(takes_value)
        };
        let about = self.about(command.get_name());
        command
            .about(about)
            .long_about(None)
            .disable_help_flag(true)
            .disable_help_subcommand(true)
            .arg(
                Arg::new("help")
                    .short('h')
                    .long("help")
                    .action(ArgAction::Help),
            )
            .help_template(format!("{{about}}\n\n{usage} {{usage}}\n\n{{all-args}}"))
            .subcommand_help_heading(self.pick("Commands", "命令"))
            .mut_args(describe)
            .mut_subcommands(|subcommand| self.describe(subcommand))
    }

    fn about(self, name: &str) -> &'static str {
        let (english, chinese) = match name {
            "caselens" => (
                "Browse a Neuro OJ problem beside its result, and find leaks of hidden test data",
                "对照浏览 Neuro OJ 评测包与评测结果，找出隐藏用例的泄题",
            ),
            "check" => (
                "Print the causes, checks and verdict; exit 0 if clean, 1 on an error or if incomplete, 2 if the input is unusable",
                "输出诊断、检查项和结论；通过时退出码为 0，有错误或未查全为 1，输入无法使用为 2",
            ),
            "show" => (
                "Print what a viewer gets of a result",
                "输出某类查看者能看到的结果",
            ),
            "explain" => (
                "List the rules and probes, or describe one",
                "列出所有规则和探测，或说明其中一项",
            ),
            "completions" => ("Print completions for a shell", "输出 shell 补全脚本"),
            "package" => (
                "A package's folder or zip, a folder of packages, or a lone result [default: .]",
                "评测包目录或 zip、存放多个评测包的目录，或单独的结果文件［默认：.］",
            ),
            "result" => (
                "Result files, a folder of them, or - for stdin [default: result.json and result.txt in the package]",
                "结果文件或存放结果的目录，- 表示标准输入［默认：评测包中的 result.json 和 result.txt］",
            ),
            "saved" => ("A result file, or - for stdin", "结果文件，- 表示标准输入"),
            "visible" => (
                "Visible test data under another name",
                "名称不同的可见测试数据",
            ),
            "hidden" => (
                "Hidden test data under another name",
                "名称不同的隐藏测试数据",
            ),
            "public" => (
                "A file or folder that contestants get, inside the package or not",
                "选手能拿到的文件或目录，可以在评测包之外",
            ),
            "llm" => (
                "Answer the LLM gateway with this command; it is sent hidden data",
                "用这条命令回答 LLM 网关的请求；隐藏数据会发送给它",
            ),
            "mask" => ("Start with hidden data masked", "启动时遮挡隐藏数据"),
            "run" => (
                "Run evaluate.py instead of reading a result",
                "运行 evaluate.py，而不是读取结果",
            ),
            "solution" => (
                "Run only this: a file, a folder, a name in submissions/, or probe:NAME",
                "只运行这个解法：文件、目录、submissions/ 中的名称，或 probe:NAME",
            ),
            "name" => (
                "Which solution, if the file has several [default: the first]",
                "文件中有多个解法时选用哪一个［默认：第一个］",
            ),
            "probe" => (
                "Run, and also try built-in solutions that misbehave",
                "运行，并额外尝试内置的异常解法",
            ),
            "mutate" => (
                "Run, and try small mistakes in the best solution, to test the tests",
                "运行，并在最佳解法中制造小错误，以检验用例的强度",
            ),
            "python" => (
                "The Python or virtual environment to run with",
                "用于运行的 Python 或虚拟环境",
            ),
            "sdk" => (
                "Use this checkout of the platform's SDKs",
                "使用此目录中的平台 SDK",
            ),
            "no_sandbox" => (
                "Run the package's code without bubblewrap",
                "不经 bubblewrap 沙箱直接运行评测包代码",
            ),
            "exec" => (
                "Take the result from a command's output",
                "从命令的输出中获取结果",
            ),
            "no_config" => (
                "Ignore the exceptions in caselens.toml",
                "忽略 caselens.toml 中的例外",
            ),
            "config" => (
                "Use this file's exceptions in place of the packages' own",
                "用此文件中的例外代替各评测包自带的例外",
            ),
            "baseline" => (
                "Compare with an earlier JSON report, and fail only on new causes",
                "与先前的 JSON 报告比较，只有新增的起因才算失败",
            ),
            "demo" => ("Browse a built-in example", "浏览内置示例"),
            "poll" => (
                "Poll for changes, on file systems that send no events",
                "轮询文件变化，用于不发送事件的文件系统",
            ),
            "format" => (
                "text, json, github, markdown or sarif [default: text]",
                "text、json、github、markdown 或 sarif［默认：text］",
            ),
            "strict" => ("Fail on warnings too", "有警告时也算失败"),
            "allow_incomplete" => (
                "Pass even if some check could not be made",
                "即使有检查未能完成也算通过",
            ),
            "reveal" => (
                "Quote the data; keep this out of CI logs",
                "引用数据内容；请勿用于 CI 日志",
            ),
            "viewer" => (
                "stored, practice or contest",
                "stored（落库）、practice（练习）或 contest（竞赛）",
            ),
            "platform" => (
                "spec, or latest to honour `visibility` too [default: spec]",
                "spec，或同时识别 `visibility` 的 latest［默认：spec］",
            ),
            "rule" => (
                "A rule's id such as leak/hidden-value, probe:NAME, or probes",
                "规则 ID（如 leak/hidden-value）、probe:NAME 或 probes",
            ),
            "shell" => (
                "bash, zsh, fish, elvish or powershell",
                "bash、zsh、fish、elvish 或 powershell",
            ),
            "lang" => (
                "en or zh [default: from the locale]",
                "en 或 zh［默认：取决于区域设置］",
            ),
            "color" => (
                "auto, always or never [default: auto]",
                "auto、always 或 never［默认：auto］",
            ),
            "help" => ("Print help", "显示帮助"),
            "version" => ("Print the version", "显示版本"),
            _ => ("", ""),
        };
        self.pick(english, chinese)
    }

    /// None in English, where clap's own words serve.
    pub fn usage_error(self, error: &clap::Error) -> Option<String> {
        let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
        let [argument, value, valid, prior] = [
            ContextKind::InvalidArg,
            ContextKind::InvalidValue,
            ContextKind::ValidValue,
            ContextKind::PriorArg,
        ]
        .map(context);
        let mistake = match error.kind() {
            _ if self == Self::En || !error.use_stderr() => return None,
            ErrorKind::InvalidValue if value.is_empty() => format!("{argument} 需要一个值"),
            ErrorKind::InvalidValue => format!("{argument} 不接受“{value}”，可选值：{valid}"),
            ErrorKind::UnknownArgument => format!("未知的参数 {argument}"),
            ErrorKind::ArgumentConflict => format!("{argument} 不能与 {prior} 同时使用"),
            ErrorKind::MissingRequiredArgument => format!("缺少必需的参数 {argument}"),
            ErrorKind::InvalidSubcommand => self.term(Term::CommandFirst).to_owned(),
            _ => format!("命令行有误 {argument}"),
        };
        Some(format!(
            "错误：{mistake}\n帮助：运行 `caselens --help` 查看用法"
        ))
    }
}
