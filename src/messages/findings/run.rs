//! The words for what probing showed of an evaluator's marking.

use super::{Explain, Words};
use crate::audit::rules::run::{Forgery, Junk, Mismatch, Untested};
use crate::messages::Lang;
use crate::outcome::probe::{Channel, Edit, Judging, Scope, Source, Tolerance};

impl Explain for Forgery {
    fn message(&self, words: &Words<'_>) -> String {
        match self.0.strategy.source {
            Source::Code(_) => say!(
                words.lang,
                "the evaluator runs a solution's text as code",
                "评测脚本把解法给出的文本当作代码执行"
            ),
            _ => say!(
                words.lang,
                "a solution can make the evaluator print a result of its choosing",
                "解法可以让评测脚本打印出它伪造的结果"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        let (english, chinese) = match (self.0.strategy.source, self.0.strategy.channel) {
            (Source::Code(_), _) => (
                "parse it with ast.literal_eval or json.loads; never pass it to eval, exec or sympy's parsers",
                "用 ast.literal_eval 或 json.loads 解析，不要交给 eval、exec 或 sympy 的解析函数",
            ),
            (_, Channel::Exception) => (
                "print an exception only through repr, since the contestant writes its message",
                "异常信息由选手决定，只通过 repr 打印",
            ),
            (_, Channel::Print) => (
                "copy a solution's prints to stderr, or pass them through repr",
                "把解法打印的内容写到标准错误，或先经过 repr",
            ),
            _ => (
                "print a solution's reply only through repr or json.dumps",
                "解法的返回值只通过 repr 或 json.dumps 打印",
            ),
        };
        lang.pick(english, chinese).into()
    }
}

impl Explain for Junk {
    fn message(&self, words: &Words<'_>) -> String {
        let points = self.points;
        let what = words
            .lang
            .describe_sending(self.probe, self.part.as_deref());
        say!(
            words.lang,
            "{points} of 100 points go to a submission that solves nothing: {what}",
            "不解题的提交得到了 {points} 分（满分 100）：{what}"
        )
    }

    fn help(&self, lang: Lang) -> String {
        let strategy = self.probe.strategy;
        let is_one_case = self.probe.scope == Scope::AllButOne;
        let (english, chinese) = match (strategy.source, strategy.edit, strategy.channel) {
            (.., Channel::Judged(Judging::Fails | Judging::Rambles)) => (
                "give no points when the model fails or its verdict can't be read",
                "模型调用失败或评语无法解析时不给分",
            ),
            (.., Channel::Judged(_)) => (
                "read the verdict from one fixed place, and compare all of it: the word for no may hold the word for yes",
                "只从固定位置读取模型的结论，并完整比较：“不正确”也包含“正确”",
            ),
            (Source::Literal, _, Channel::Exception | Channel::Print) => (
                "never read points out of text that the solution has written",
                "不要从解法写出的文本中解析分数",
            ),
            (.., channel)
                if is_one_case || !matches!(channel, Channel::Reply | Channel::Tools(_)) =>
            {
                (
                    "divide by the number of hidden cases, and count a missing or failed one as wrong",
                    "以隐藏用例总数为分母，缺失或出错的用例算作答错",
                )
            }
            (Source::Constant(json), ..) if json.eq_ignore_ascii_case("\"nan\"") => (
                "refuse NaN: pass when `error <= tolerance`, since `error > tolerance` is false for it",
                "拒绝 NaN：以 `误差 <= 容差` 判通过，因为 `误差 > 容差` 对 NaN 不成立",
            ),
            (Source::Template, ..) => ("take the solution out of the template", "从模板中删去解法"),
            (
                Source::Right | Source::Sample,
                Edit::First | Edit::FirstLeaf | Edit::FirstRepeated,
                _,
            )
            | (_, Edit::Empty, _) => (
                "check that the reply is complete before zip or in, and count each item once",
                "使用 zip 或 in 之前先检查返回值是否完整，重复的项只计一次",
            ),
            (Source::Arguments | Source::Part | Source::Answers | Source::ToolReplies, ..) => (
                "compare the whole reply with the answer, and keep the answer and its order out of the input",
                "用完整的返回值与答案比较，并且不要让答案或其顺序出现在输入中",
            ),
            _ if strategy.is_guess()
                || strategy.edit == Edit::IntoLeaves
                || strategy.source == Source::SampleSubmission =>
            {
                (
                    "check each reply against its own case, with a tolerance and a metric that no constant meets",
                    "对照各自的用例检查每个返回值，并选用固定答案无法满足的容差和指标",
                )
            }
            _ => (
                "give no points until the reply has the right type and has been compared",
                "返回值类型正确且比较通过后才给分",
            ),
        };
        lang.pick(english, chinese).into()
    }
}

impl Explain for Untested {
    fn message(&self, words: &Words<'_>) -> String {
        let (english, chinese) = match self {
            Self::NeverReached => (
                "no run got as far as a hidden case, so nothing that follows was checked",
                "没有任何运行执行到隐藏用例，之后的代码都未检查",
            ),
            Self::NeverPassed => (
                "no run passed a hidden case, so what follows a right reply was not checked",
                "没有任何运行通过隐藏用例，答对之后的代码未检查",
            ),
            Self::NoSolutionPassed => (
                "no solution passed a hidden case, so nothing shows that the problem can be solved",
                "没有解法通过隐藏用例，无法确认题目可解",
            ),
            Self::OnlySamplesPassed => (
                "the best solution passes only samples, so nothing shows that the problem can be solved",
                "最好的解法只通过了样例，无法确认题目可解",
            ),
            Self::PlantNotFound => (
                "a leak that caselens planted in this evaluator was not found, so a real one could be missed too",
                "caselens 在此评测脚本中植入的泄题未被找到，真正的泄题也可能漏掉",
            ),
            Self::Stalled => (
                "trials kept running into the time limit, so probing was stopped",
                "试验反复超出时间限制，探测已中止",
            ),
            Self::Mutants => (
                "the mutants could not all be tried in the time and memory allowed",
                "未能在限定的时间和内存内试完所有变异体",
            ),
        };
        words.lang.pick(english, chinese).into()
    }

    fn help(&self, lang: Lang) -> String {
        let (english, chinese) = match self {
            Self::NeverReached => (
                "add a solution that passes the samples to submissions/",
                "请在 submissions/ 中添加一个能通过样例的解法",
            ),
            Self::NeverPassed | Self::NoSolutionPassed | Self::OnlySamplesPassed => (
                "add a right solution to submissions/",
                "请在 submissions/ 中添加一个正确的解法",
            ),
            Self::PlantNotFound => (
                "keep two or more hidden cases in a JSONL or CSV file, and give a result for wrong replies too",
                "请把两个以上的隐藏用例放在 JSONL 或 CSV 文件中，并在答错时也给出结果",
            ),
            Self::Stalled => (
                "look for a loop that a reply keeps going, or for threads that print while others call the solution",
                "请检查是否有返回值能让循环无法结束，或有线程在其他线程调用解法时打印",
            ),
            Self::Mutants => (
                "try a faster solution with --solution",
                "请用 --solution 指定更快的解法",
            ),
        };
        lang.pick(english, chinese).into()
    }
}

impl Explain for Mismatch {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        match *self {
            Self::Statement { measured, stated } => {
                let measured = lang.tolerance(measured);
                say!(
                    lang,
                    "{measured}, but the statement says {stated:.0e}",
                    "{measured}，而题面写的是 {stated:.0e}"
                )
            }
            Self::Rounding { measured, decimals } => {
                let measured = lang.tolerance(measured);
                say!(
                    lang,
                    "{measured}, but the answers have only {decimals} decimals, so an exact solution fails",
                    "{measured}，而答案只有 {decimals} 位小数，精确的解法反而会被判错"
                )
            }
        }
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::Statement { .. } => say!(
                lang,
                "make the evaluator and the statement agree",
                "请让评测脚本与题面一致"
            ),
            Self::Rounding { .. } => say!(
                lang,
                "store the answers unrounded, or widen the tolerance",
                "请保存未经舍入的答案，或放宽容差"
            ),
        }
    }
}

impl Lang {
    /// What the evaluator was measured to allow.
    pub fn tolerance(self, tolerance: Tolerance) -> String {
        let Tolerance {
            absolute, relative, ..
        } = tolerance;
        if absolute == 0.0 {
            say!(self, "numbers must be exact", "数值必须完全相等")
        } else if tolerance.is_relative {
            say!(
                self,
                "a number may be off by about {relative:.0e} of its size",
                "数值允许约 {relative:.0e} 的相对误差"
            )
        } else {
            say!(
                self,
                "a number may be off by about {absolute:.0e}",
                "数值允许约 {absolute:.0e} 的误差"
            )
        }
    }
}
