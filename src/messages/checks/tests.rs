//! The evidence of the `tests` check.

use super::Describe;
use crate::audit::checks::tests::Tested;
use crate::messages::Lang;

impl Describe for Tested {
    fn describe(&self, lang: Lang) -> String {
        say!(lang, "the tests were not examined", "未检查测试本身")
    }
}
