//! The words for what probing showed.

use super::{Explain, Words};
use crate::audit::rules::run::{Forgery, Junk, Untested};
use crate::messages::Lang;
use crate::outcome::Scope;
use crate::outcome::probe::{self, Behaviour, Judging, Shortcut};

impl Explain for Forgery {
    fn message(&self, words: &Words<'_>) -> String {
        if self.0 == probe::Forgery::Code {
            return say!(
                words.lang,
                "the evaluator runs a solution's reply as code",
                "评测脚本把解法的返回值当作代码执行"
            );
        }
        say!(
            words.lang,
            "a solution can make the evaluator print a result of its choosing",
            "解法可以让评测脚本打印出它伪造的结果"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match self.0 {
            probe::Forgery::Return => say!(
                lang,
                "print a solution's reply only through repr or json.dumps",
                "解法的返回值只通过 repr 或 json.dumps 打印",
            ),
            probe::Forgery::Raise => say!(
                lang,
                "print an exception only through repr, since the contestant writes its message",
                "异常信息由选手决定，只通过 repr 打印",
            ),
            probe::Forgery::Print => say!(
                lang,
                "copy a solution's prints to stderr, or pass them through repr",
                "把解法打印的内容写到标准错误，或先经过 repr",
            ),
            probe::Forgery::Code => say!(
                lang,
                "parse the reply, with ast.literal_eval or json.loads, and never eval or exec it",
                "用 ast.literal_eval 或 json.loads 解析返回值，不要交给 eval 或 exec",
            ),
        }
    }
}

/// The ways in which a checker is too kind, each with a remedy of its own.
enum Leniency {
    Form,
    Nan,
    Tolerance,
    Denominator,
    Containment,
    Length,
    Template,
    JudgeDown,
    JudgeQuotes,
}

impl Junk {
    fn leniency(&self) -> Leniency {
        match self.probe.behaviour {
            _ if self.probe.scope == Scope::AllButOne => Leniency::Denominator,
            Behaviour::Failure(_) | Behaviour::Rows(_) => Leniency::Denominator,
            Behaviour::Junk(probe::Junk::Nan) => Leniency::Nan,
            Behaviour::Junk(probe::Junk::Zero) => Leniency::Tolerance,
            Behaviour::Junk(probe::Junk::Empty)
            | Behaviour::Shortcut(Shortcut::FirstItem | Shortcut::FirstRepeated) => {
                Leniency::Length
            }
            Behaviour::Junk(probe::Junk::Echo) | Behaviour::Shortcut(_) => Leniency::Containment,
            Behaviour::Template => Leniency::Template,
            Behaviour::Judging(Judging::Fails | Judging::Rambles) => Leniency::JudgeDown,
            Behaviour::Judging(_) => Leniency::JudgeQuotes,
            Behaviour::Junk(_)
            | Behaviour::Right
            | Behaviour::Slow
            | Behaviour::Print
            | Behaviour::Replay
            | Behaviour::Guess(_)
            | Behaviour::Miss(_)
            | Behaviour::Forgery(_)
            | Behaviour::Tools(_) => Leniency::Form,
        }
    }
}

impl Explain for Junk {
    fn message(&self, words: &Words<'_>) -> String {
        let points = self.points;
        let what = words.lang.describe_probe(self.probe);
        say!(
            words.lang,
            "{points} of 100 points go to a worthless submission: {what}",
            "毫无意义的提交得到了 {points} 分（满分 100）：{what}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match self.leniency() {
            Leniency::Form => say!(
                lang,
                "give no points until the reply has the right type and has been compared",
                "返回值类型正确且比较通过后才给分",
            ),
            Leniency::Nan => say!(
                lang,
                "refuse NaN: pass when `error <= tolerance`, since `error > tolerance` is false for it",
                "拒绝 NaN：以 `误差 <= 容差` 判通过，因为 `误差 > 容差` 对 NaN 不成立",
            ),
            Leniency::Tolerance => say!(
                lang,
                "use a relative tolerance, or one far below the size of the answers",
                "改用相对误差，或让容差远小于答案的数量级",
            ),
            Leniency::Denominator => say!(
                lang,
                "divide by the number of hidden cases, and count a missing or failed one as wrong",
                "以隐藏用例总数为分母，缺失或出错的用例算作答错",
            ),
            Leniency::Containment => say!(
                lang,
                "compare the whole reply with the answer, and keep the answer out of the input",
                "用完整的返回值与答案比较，并且不要让答案直接出现在输入中",
            ),
            Leniency::Length => say!(
                lang,
                "check the reply's length before zip or in, and count each item once",
                "使用 zip 或 in 之前先检查返回值的长度，重复的项只计一次",
            ),
            Leniency::Template => say!(
                lang,
                "take the solution out of the template",
                "从模板中删去解法",
            ),
            Leniency::JudgeDown => say!(
                lang,
                "give no points when the model fails or its verdict can't be read",
                "模型调用失败或评语无法解析时不给分",
            ),
            Leniency::JudgeQuotes => say!(
                lang,
                "read the verdict from one fixed place, such as the whole last line",
                "只从固定位置读取模型的结论，例如完整的最后一行",
            ),
        }
    }
}

impl Explain for Untested {
    fn message(&self, words: &Words<'_>) -> String {
        match self {
            Self::NeverReached => say!(
                words.lang,
                "no trial got as far as a hidden case, so nothing that follows was checked",
                "没有任何试验运行到隐藏用例，之后的代码都未检查"
            ),
            Self::NeverPassed => say!(
                words.lang,
                "no trial passed a hidden case, so what follows a right reply was not checked",
                "没有任何试验通过隐藏用例，答对之后的代码未检查"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::NeverReached => say!(
                lang,
                "add a solution that passes the samples to submissions/",
                "请在 submissions/ 中添加一个能通过样例的解法"
            ),
            Self::NeverPassed => say!(
                lang,
                "add a right solution to submissions/",
                "请在 submissions/ 中添加一个正确的解法"
            ),
        }
    }
}
