//! The words for a solution that failed. None of them quotes data.

use itertools::Itertools;

use super::{Explain, Words};
use crate::audit::rules::solution::{CapabilityFault, Failed, Trouble};
use crate::messages::Lang;
use crate::outcome::run::{Cap, Exception, Fault, Reason};

/// A sentence can't hold more.
const NAMED_CASES: usize = 3;

impl Explain for Failed {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        let solution = &self.solution;
        let why = match &self.trouble {
            Trouble::Call(fault) => lang.fault(fault),
            Trouble::Capability(fault) => capability_fault(*fault, lang),
        };
        let calls = lang.count(self.calls, "call", "次");
        let function = (self.function.as_ref()).map_or_else(
            || lang.pick("", "调用").to_owned(),
            |name| say!(lang, " of `{name}`", "调用 `{name}` "),
        );
        let cases = on_cases(&self.cases, lang);
        say!(
            lang,
            "the solution {solution} failed {calls}{function}{cases}: {why}",
            "{cases}{function}时，解法 {solution} 失败了 {calls}：{why}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match &self.trouble {
            Trouble::Call(fault) => lang.fault_help(fault),
            Trouble::Capability(fault) => capability_help(*fault, lang),
        }
    }
}

impl Lang {
    /// Why a call brought no value, as a clause.
    pub fn fault(self, fault: &Fault) -> String {
        match fault {
            Fault::UnsendableArgument(kind) => say!(
                self,
                "an argument holds a value of type {kind}, which can't be sent",
                "参数中有 {kind} 类型的值，无法发送"
            ),
            Fault::ArgumentsTooLarge(limit) => {
                let kibibytes = limit >> 10;
                say!(
                    self,
                    "the arguments are past the frame limit of {kibibytes} KiB, so they were not sent",
                    "参数超过单帧 {kibibytes} KiB 的上限，没有发送"
                )
            }
            Fault::UnsendableReply(kind) => say!(
                self,
                "the return value holds a value of type {kind}, which can't be sent, so the call times out",
                "返回值中有 {kind} 类型的值，无法发送，调用因此超时"
            ),
            Fault::ReplyNotFinite => say!(
                self,
                "the return value holds NaN or an infinity, which the judge can't read, so the call times out",
                "返回值中有 NaN 或无穷大，评测机无法读取，调用因此超时"
            ),
            Fault::ReplyTooLarge => say!(
                self,
                "the return value is past the frame limit",
                "返回值超过单帧的大小上限"
            ),
            Fault::NoFunction => say!(
                self,
                "no function of that name is registered",
                "没有注册这个名字的函数"
            ),
            Fault::OnlyImported => say!(
                self,
                "the function is not registered, since it is only imported",
                "该函数只是导入的，没有注册"
            ),
            Fault::NotPlainFunction => say!(
                self,
                "the function is not registered, since it is wrapped, or is no plain function",
                "该函数经过包装或不是普通函数，没有注册"
            ),
            Fault::Ended => say!(self, "its process has exited", "其进程已经退出"),
            Fault::Stopped(cap) => {
                let cap = self.passed_cap(*cap);
                say!(self, "it was stopped for {cap}", "{cap}，已被终止")
            }
            Fault::TimedOut(after) => {
                let ms = after.as_millis();
                say!(self, "no reply came within {ms} ms", "{ms} ms 内没有返回")
            }
            Fault::NotLoaded(exception) => {
                let why = raised(exception, self);
                say!(self, "it did not load: {why}", "未能加载：{why}")
            }
            Fault::Raised(exception) => raised(exception, self),
        }
    }

    /// What to do about it.
    pub fn fault_help(self, fault: &Fault) -> String {
        let (english, chinese) = match fault {
            Fault::UnsendableArgument(_) => (
                "pass only None, bools, numbers, text, bytes, lists and dicts with text keys: use list() or .tolist()",
                "只能传 None、布尔值、数字、文本、字节、列表和以文本为键的字典：请用 list() 或 .tolist() 转换",
            ),
            Fault::ArgumentsTooLarge(_) => (
                "make the case smaller, or hand it over in several calls",
                "请缩小用例，或分成多次调用传入",
            ),
            Fault::UnsendableReply(_) => (
                "return plain values: use .tolist() for an array, .item() for a number and sorted() for a set",
                "请返回普通的值：数组用 .tolist()，数字用 .item()，集合用 sorted()",
            ),
            Fault::ReplyNotFinite => ("return None or text in its place", "请改为返回 None 或文本"),
            Fault::ReplyTooLarge => (
                "return at most 1 MiB a call",
                "每次调用的返回值不要超过 1 MiB",
            ),
            Fault::NoFunction => (
                "define it at the top level of the solution, under the name that the evaluator calls",
                "请在解法的顶层定义它，名字须与评测脚本调用的一致",
            ),
            Fault::OnlyImported | Fault::NotPlainFunction => (
                "pass it to noj_solution_sdk.register, or define a plain function that calls it",
                "请把它传给 noj_solution_sdk.register，或另外定义一个普通函数来调用它",
            ),
            Fault::Ended => (
                "return a value instead of exiting, and look for a crash in a native library",
                "请返回结果而不要退出进程，并排查原生库是否崩溃",
            ),
            Fault::Stopped(Cap::Memory { .. }) => (
                "use less memory, or raise runtime_config.solution.memory_limit_mb",
                "请减少内存用量，或调大 runtime_config.solution.memory_limit_mb",
            ),
            Fault::Stopped(_) => (
                "keep the solution within that limit",
                "请让解法不超出该限制",
            ),
            Fault::TimedOut(_) => (
                "make it faster, or raise the call's timeout_ms or runtime_config.solution.call_timeout_ms",
                "请提高速度，或调大该调用的 timeout_ms 或 runtime_config.solution.call_timeout_ms",
            ),
            Fault::NotLoaded(exception) | Fault::Raised(exception) => match exception.reason {
                Some(Reason::MissingLibrary { .. }) => (
                    "install it there or pass --python, and check that the solution's image has it too",
                    "请在该环境中安装它，或用 --python 另行指定，并确认解法镜像中也有它",
                ),
                Some(Reason::SolutionThread) => (
                    "set signal handlers while the file loads, and make connections and event loops inside the function",
                    "请在加载文件时设置信号处理函数，在函数内部创建数据库连接和事件循环",
                ),
                Some(Reason::CapabilityThread) => {
                    return capability_help(CapabilityFault::Thread, self);
                }
                None => (
                    "mend the solution, or say in submissions/expect.json that it loses points; the browser shows the traceback",
                    "请修正解法，或在 submissions/expect.json 中写明它会失分；浏览界面中可以查看报错堆栈",
                ),
            },
        };
        self.pick(english, chinese).to_owned()
    }
}

fn raised(exception: &Exception, lang: Lang) -> String {
    match (&exception.reason, &exception.class) {
        (Some(Reason::MissingLibrary { name, python }), _) => {
            let python = python.display();
            match name {
                Some(name) => say!(
                    lang,
                    "the module {name} is not installed in {python}",
                    "{python} 中没有安装模块 {name}"
                ),
                None => say!(
                    lang,
                    "a module that it needs is not installed in {python}",
                    "{python} 中没有安装它所需的模块"
                ),
            }
        }
        (Some(Reason::SolutionThread), _) => say!(
            lang,
            "it needs the main thread, and the platform calls it on another",
            "它需要在主线程上运行，而平台在另一个线程上调用它"
        ),
        (Some(Reason::CapabilityThread), _) => capability_fault(CapabilityFault::Thread, lang),
        (None, Some(class)) => say!(lang, "it raised {class}", "抛出了 {class}"),
        (None, None) => say!(lang, "it raised an exception", "抛出了异常"),
    }
}

fn capability_fault(fault: CapabilityFault, lang: Lang) -> String {
    match fault {
        CapabilityFault::Thread => say!(
            lang,
            "a capability's handler needs the main thread, and the platform runs it on another",
            "某个能力的处理函数需要在主线程上运行，而平台在另一个线程上运行它"
        ),
        CapabilityFault::Refused => say!(
            lang,
            "a capability that it used is not registered, or returned what can't be sent",
            "它使用的某个能力没有注册，或返回了无法发送的值"
        ),
        CapabilityFault::TimedOut => say!(
            lang,
            "a capability that it used did not answer in time",
            "它使用的某个能力没有按时返回"
        ),
    }
}

fn capability_help(fault: CapabilityFault, lang: Lang) -> String {
    match fault {
        CapabilityFault::Thread => say!(
            lang,
            "make what the handler uses inside it, or open SQLite with check_same_thread=False",
            "请在处理函数内部创建它用到的对象，或用 check_same_thread=False 打开 SQLite"
        ),
        CapabilityFault::Refused => say!(
            lang,
            "register it before the call, and return lists, not tuples, of at most 1 MiB",
            "请在调用之前注册它；返回列表而不是元组，且不超过 1 MiB"
        ),
        CapabilityFault::TimedOut => say!(
            lang,
            "make the handler faster, or register it with a longer timeout_ms",
            "请提高处理函数的速度，或注册时调大 timeout_ms"
        ),
    }
}

fn on_cases(ids: &[String], lang: Lang) -> String {
    let named = ids.iter().take(NAMED_CASES).join(lang.pick(", ", "、"));
    match (ids.len(), ids.len().saturating_sub(NAMED_CASES)) {
        (0, _) => String::new(),
        (_, 0) => say!(lang, ", on {named}", "在用例 {named} 上"),
        (all, more) => say!(
            lang,
            ", on {named} and {more} more",
            "在 {named} 等 {all} 个用例上"
        ),
    }
}
