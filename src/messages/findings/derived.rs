//! The words of `leak/derived-value`.

use super::{Explain, Words};
use crate::audit::derived::Difference;
use crate::messages::Lang;

impl Explain for Difference {
    fn message(&self, words: &Words<'_>) -> String {
        let Words { at, hidden, .. } = words;
        say!(
            words.lang,
            "{at} is computed from {hidden}",
            "{at} 由{hidden}计算而来"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "report only totals of the hidden cases",
            "隐藏用例只报告汇总数据"
        )
    }
}
