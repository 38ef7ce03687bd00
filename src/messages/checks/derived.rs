//! The evidence of the `derived` check.

use super::Describe;
use crate::audit::checks::derived::Swapped;
use crate::messages::Lang;

impl Describe for Swapped {
    fn describe(&self, lang: Lang) -> String {
        if !self.was_swapped {
            return lang.swap_not_made();
        }
        let (reached, all) = (self.reached_lines, self.lines);
        say!(
            lang,
            "swapped the hidden cases and compared the output; ran {reached} of the {all} lines that produce it",
            "已互换隐藏用例并比对输出；产生输出的 {all} 行代码中执行了 {reached} 行"
        )
    }
}
