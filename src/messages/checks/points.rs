//! The evidence of the `points` check.

use super::Describe;
use crate::audit::checks::points::Tried;
use crate::messages::Lang;

impl Describe for Tried {
    fn describe(&self, lang: Lang) -> String {
        if !self.has_passed {
            return say!(
                lang,
                "no trial passed a hidden case; add a right solution to submissions/",
                "没有任何试验通过隐藏用例；请在 submissions/ 中添加正确的解法"
            );
        }
        let trials = lang.count(self.trials, "trial", "次试验");
        say!(
            lang,
            "tried for points without solving, in {trials}",
            "已用 {trials}尝试不解题而得分"
        )
    }
}
