//! The words of `run/evaluator-crash`.

use super::{Explain, Words};
use crate::audit::rules::crash::Crash;
use crate::messages::Lang;
use crate::outcome::run::{Cap, Ending};

impl Explain for Crash {
    fn message(&self, words: &Words<'_>) -> String {
        let how = words.lang.ending(self.ending, self.exception.as_deref());
        say!(
            words.lang,
            "the evaluator gave no result: {how}",
            "评测脚本没有给出结果：{how}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "check and compare each reply inside the try block; the browser shows the traceback",
            "在 try 块内检查和比较每个回复；浏览界面中可以查看报错堆栈",
        )
    }
}

impl Lang {
    fn ending(self, ending: Ending, exception: Option<&str>) -> String {
        match (ending, exception) {
            (Ending::Stopped(Cap::Memory { .. }), _) => {
                say!(self, "it went past its memory limit", "超出了内存限制")
            }
            (Ending::Stopped(Cap::Time(limit)), _) => {
                say!(
                    self,
                    "it was stopped at its time limit of {limit:?}",
                    "超出 {limit:?} 的时间限制，已被终止"
                )
            }
            (Ending::Stopped(_), _) => say!(
                self,
                "it was stopped for a flood of output",
                "输出过多，已被终止"
            ),
            (_, Some(exception)) => {
                say!(self, "it crashed with {exception}", "因 {exception} 而崩溃")
            }
            (Ending::Exited(Some(code)), None) => {
                say!(self, "it exited with code {code}", "以退出码 {code} 结束")
            }
            (Ending::Exited(None) | Ending::PassedOn, None) => {
                say!(self, "it was killed by a signal", "被信号终止")
            }
        }
    }
}
