//! What to do about a check that could not be made.

use super::Lang;
use crate::config;
use crate::error::{ConfigFault, Error, Failure};

impl Lang {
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
            Failure::EmptyFolder => (
                "start a problem with `noj-cli problem init`, check the path, or try --demo",
                "请用 `noj-cli problem init` 新建题目、检查路径，或试试 --demo",
            ),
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
            Failure::Config(ConfigFault::BlankReason) => (
                "write why this is deliberate; every report shows it",
                "请写明有意如此的原因；每份报告都会列出它",
            ),
            Failure::Config(_) => (
                "an [[accept]] has `rule` and `reason`, and may have `package`, `case`, `file`, or a `cause` with its `reaches` and `cases`; [data] has the lists `visible`, `hidden` and `public`",
                "每条 [[accept]] 须有 `rule` 和 `reason`，可有 `package`、`case`、`file`，或 `cause` 及其 `reaches` 和 `cases`；[data] 中是 `visible`、`hidden` 和 `public` 三个列表",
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
            Failure::SandboxForbidden => (
                "run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`, which lasts until a restart; or else pass --no-sandbox if you trust the package",
                "请运行 `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`（重启后失效）；如果信任该评测包，也可以加上 --no-sandbox",
            ),
            Failure::NoPython => (
                "install Python, or name one with --python",
                "请安装 Python，或用 --python 指定",
            ),
            Failure::NotAnSdk => (
                "pass the sdk folder of a checkout of the judge",
                "请传入评测机源码中的 sdk 目录",
            ),
            Failure::NoEvaluator => (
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
}
