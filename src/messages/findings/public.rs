//! The words of `leak/public-file`.

use super::{Explain, Words};
use crate::audit::public::Overlap;
use crate::messages::Lang;

impl Explain for Overlap {
    fn message(&self, words: &Words<'_>) -> String {
        let (hidden, is) = (&words.hidden, words.verb("is", "are"));
        let file = words.finding.location().file.short();
        say!(
            words.lang,
            "{hidden} {is} also in {file}, which contestants can read",
            "{hidden}也出现在选手可读的 {file} 中"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "replace the hidden case, or publish another example",
            "更换这个隐藏用例，或改用其他样例"
        )
    }
}
