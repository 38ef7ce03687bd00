//! The evidence of the `derived` check.

use super::Describe;
use crate::audit::checks::derived::Measured;
use crate::messages::Lang;
use crate::outcome::probe::Method;

impl Describe for Measured {
    fn describe(&self, lang: Lang) -> String {
        let how = match self.method {
            Some(Method::Overwriting) => lang.pick("overwriting hidden cases", "改写隐藏用例"),
            Some(Method::Comparing) => lang.pick(
                "comparing the hidden cases, which can't be rewritten,",
                "比较各隐藏用例（它们无法改写）",
            ),
            None => {
                return say!(
                    lang,
                    "a planted leak was not found",
                    "未能找到预先植入的泄题"
                );
            }
        };
        let (reached, all) = (self.reached_lines, self.lines);
        let forced = match self.forced_branches {
            0 => String::new(),
            1 => say!(
                lang,
                ", and 1 untaken branch was forced",
                "，并强制执行了 1 个未走到的分支"
            ),
            count => say!(
                lang,
                ", and {count} untaken branches were forced",
                "，并强制执行了 {count} 个未走到的分支"
            ),
        };
        say!(
            lang,
            "{how} found a planted leak; {reached} of the {all} lines that produce output ran{forced}",
            "通过{how}找到了预先植入的泄题；产生输出的 {all} 行代码中执行了 {reached} 行{forced}"
        )
    }
}
