//! The words for what probing showed.

use super::{Explain, Words};
use crate::audit::rules::run::{Forgery, Junk, Untested};
use crate::messages::Lang;

impl Explain for Forgery {
    fn message(&self, words: &Words<'_>) -> String {
        say!(
            words.lang,
            "a solution can make the evaluator print a result of its choosing",
            "选手程序可以让评测脚本打印出它伪造的结果"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "print a solution's replies and errors only through repr or json.dumps",
            "选手程序的回复和错误只通过 repr 或 json.dumps 打印",
        )
    }
}

impl Explain for Junk {
    fn message(&self, words: &Words<'_>) -> String {
        let points = self.points;
        say!(
            words.lang,
            "a worthless submission scores {points} of 100",
            "毫无意义的提交得到了 {points} 分（满分 100）"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "check a reply's type, refuse NaN, and divide by the number of hidden cases",
            "检查回复的类型，拒绝 NaN，并以隐藏用例总数为分母",
        )
    }
}

impl Explain for Untested {
    fn message(&self, words: &Words<'_>) -> String {
        say!(
            words.lang,
            "no trial passed a hidden case",
            "没有任何试验通过隐藏用例"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "add a right solution to submissions/",
            "请在 submissions/ 中添加一个正确的解法"
        )
    }
}
