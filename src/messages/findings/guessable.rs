//! The words of `package/guessable`.

use super::{Explain, Words};
use crate::audit::guessable::Guess;
use crate::messages::Lang;

impl Explain for Guess {
    fn message(&self, words: &Words<'_>) -> String {
        say!(
            words.lang,
            "the hidden answers can be guessed",
            "隐藏答案不解题也能猜出"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "shuffle and balance the hidden cases",
            "请打乱并均衡隐藏用例"
        )
    }
}
