//! The words of `run/evaluator-crash`.

use super::{Explain, Words};
use crate::audit::rules::crash::{Crash, Trigger};
use crate::messages::Lang;
use crate::outcome::run::Cap;

impl Explain for Crash {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        let how = match self {
            Self::Stopped(cap) => {
                let cap = lang.passed_cap(*cap);
                say!(lang, "it was stopped for {cap}", "{cap}，已被终止")
            }
            Self::Hang(hang) => lang.hang(*hang),
            Self::Syntax => say!(lang, "its code has a syntax error", "代码有语法错误"),
            Self::MissingModule(Some(name)) => say!(
                lang,
                "the module {name} is not installed",
                "没有安装模块 {name}"
            ),
            Self::MissingModule(None) => say!(
                lang,
                "a module that it needs is not installed",
                "没有安装它所需的模块"
            ),
            Self::PackedAway(file) => say!(
                lang,
                "it imports {file}, which packing leaves out",
                "它导入的 {file} 不会被打包"
            ),
            Self::Exception { class, .. } => {
                say!(lang, "it crashed with {class}", "因 {class} 而崩溃")
            }
            Self::Exit(Some(code)) => {
                say!(lang, "it exited with code {code}", "以退出码 {code} 结束")
            }
            Self::Exit(None) => say!(lang, "it was killed by a signal", "被信号终止"),
        };
        say!(
            lang,
            "the evaluator gave no result: {how}",
            "评测脚本没有给出结果：{how}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::Stopped(cap) => lang.cap_help(*cap),
            Self::Hang(hang) => lang.hang_help(*hang),
            Self::Syntax => say!(
                lang,
                "fix the syntax at this line; the platform runs Python 3.12",
                "请修正这一行的语法；平台使用 Python 3.12"
            ),
            Self::MissingModule(_) => say!(
                lang,
                "pass --python with an interpreter or virtual environment that has it, \
                 and check that the evaluator's image has it too",
                "用 --python 指定装有该模块的解释器或虚拟环境，并确认评测镜像中也有它"
            ),
            Self::PackedAway(_) => say!(
                lang,
                "rename the file: packing drops names that start with `submission`",
                "请给该文件改名：打包时会丢弃以 `submission` 开头的文件"
            ),
            Self::Exception { trigger, .. } => lang.trigger_help(*trigger),
            Self::Exit(Some(_)) => say!(
                lang,
                "end every path with result.accept or result.wrong_answer",
                "每条执行路径最后都要调用 result.accept 或 result.wrong_answer"
            ),
            Self::Exit(None) => say!(
                lang,
                "look for a fault in a native library; faulthandler.enable() shows where it is",
                "请排查原生库中的错误；faulthandler.enable() 可以显示出错位置"
            ),
        }
    }
}

impl Lang {
    /// What a process did to be stopped. In English it follows "stopped for".
    pub fn passed_cap(self, cap: Cap) -> String {
        match cap {
            Cap::StartUp(limit) => say!(
                self,
                "writing nothing within the start-up time limit of {limit:?}",
                "启动后 {limit:?} 内没有任何输出"
            ),
            Cap::Time(limit) => say!(
                self,
                "passing its time limit of {limit:?}",
                "超出 {limit:?} 的时间限制"
            ),
            Cap::Memory { megabytes } => say!(
                self,
                "passing its memory limit of {megabytes} MB",
                "超出 {megabytes} MB 的内存限制"
            ),
            Cap::Processes => {
                let count = Cap::PROCESSES;
                say!(
                    self,
                    "passing the limit of {count} processes and threads",
                    "进程和线程总数超过 {count} 个"
                )
            }
            Cap::Disk => {
                let size = Cap::DISK_BYTES >> 30;
                say!(
                    self,
                    "passing the disk limit of {size} GiB",
                    "写入磁盘的数据超过 {size} GiB"
                )
            }
            Cap::Output => say!(self, "a flood of output", "输出过多"),
            Cap::LlmCalls => {
                let count = Cap::LLM_CALLS;
                say!(
                    self,
                    "passing the limit of {count} calls to the --llm command",
                    "调用 --llm 命令超过 {count} 次"
                )
            }
            Cap::LlmTime => {
                let limit = Cap::LLM_TIME;
                say!(
                    self,
                    "waiting over {limit:?} for the --llm command",
                    "等待 --llm 命令超过 {limit:?}"
                )
            }
        }
    }

    fn cap_help(self, cap: Cap) -> String {
        match cap {
            Cap::StartUp(_) => say!(
                self,
                "do less before the first call or print, and don't wait for stdin",
                "减少首次调用或输出之前的工作，也不要等待标准输入"
            ),
            Cap::Time(_) => say!(
                self,
                "raise runtime_config.evaluator.time_limit_ms, or shorten the calls' timeouts: \
                 time spent waiting for the solution or a model counts too",
                "调大 runtime_config.evaluator.time_limit_ms，或缩短每次调用的超时：\
                 等待解法或模型的时间也计算在内"
            ),
            Cap::Memory { .. } => say!(
                self,
                "raise runtime_config.evaluator.memory_limit_mb, or hold less data at once",
                "调大 runtime_config.evaluator.memory_limit_mb，或减少同时载入的数据"
            ),
            Cap::Processes => say!(
                self,
                "use a pool of fixed size, and wait for each process or thread to end",
                "使用固定大小的进程池或线程池，并等待每个进程或线程结束"
            ),
            Cap::Disk => say!(
                self,
                "write less, or delete each temporary file when its case is done",
                "减少写入，或在每个用例结束后删除临时文件"
            ),
            Cap::Output => say!(
                self,
                "print less, and cut each reply short before you print it",
                "减少输出，打印返回值之前先截断"
            ),
            Cap::LlmCalls => say!(
                self,
                "ask the model less often, and set llm.max_calls in problem.json",
                "减少对模型的调用，并在 problem.json 中设置 llm.max_calls"
            ),
            Cap::LlmTime => say!(
                self,
                "make the command read its input to the end, print one reply and exit",
                "让该命令读完标准输入，输出一条回答后立即退出"
            ),
        }
    }

    fn trigger_help(self, trigger: Trigger) -> String {
        match trigger {
            Trigger::MissingFile => say!(
                self,
                "check the path: a run starts in /workspace with the files that packing keeps, \
                 less problem.json and statement.md",
                "请检查路径：评测在 /workspace 中运行，其中只有打包后保留的文件，\
                 且不含 problem.json 和 statement.md"
            ),
            Trigger::Solution => say!(
                self,
                "catch exceptions around each call, and mark that case as failed",
                "在每次调用外捕获异常，并把该用例记为未通过"
            ),
            Trigger::Gateway => say!(
                self,
                "catch LLMError, and give that case no points",
                "捕获 LLMError，该用例不给分"
            ),
            Trigger::Reply => say!(
                self,
                "check and compare each reply inside the try block",
                "在 try 块内检查和比较每个返回值"
            ),
            Trigger::Nothing => say!(
                self,
                "it fails before it looks at any submission, so mend the code that loads and prepares the data",
                "它在处理任何提交之前就已出错，请修正读取和准备数据的代码"
            ),
        }
    }
}
