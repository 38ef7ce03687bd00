//! The page of each rule, from `assets/docs/rules`.

use include_dir::{Dir, include_dir};

use super::Lang;
use crate::audit::Rule;

static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/docs/rules");

pub struct Page {
    pub what: &'static str,
    pub why: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
}

impl Lang {
    /// A page has two paragraphs in each language, then two blocks of code. What it lacks is empty.
    pub fn page(self, rule: Rule) -> Page {
        let text = PAGES
            .get_file(format!("{}.md", rule.id()))
            .and_then(|file| file.contents_utf8())
            .unwrap_or_default();
        let mut paragraphs = text
            .split("\n\n")
            .skip(if self == Self::En { 1 } else { 3 });
        let mut code = text
            .split("```python\n")
            .skip(1)
            .filter_map(|block| block.split("```").next());
        let [what, why, bad, good] = [
            paragraphs.next(),
            paragraphs.next(),
            code.next(),
            code.next(),
        ]
        .map(Option::unwrap_or_default);
        Page {
            what,
            why,
            bad,
            good,
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn every_rule_has_a_whole_page_in_both_languages() {
        let is_chinese = |text: &str| text.contains('。');
        for rule in Rule::iter() {
            let (english, chinese) = (Lang::En.page(rule), Lang::Zh.page(rule));
            assert!(
                english.what.ends_with('.') && english.why.ends_with('.'),
                "{rule}"
            );
            assert!(
                is_chinese(chinese.what) && is_chinese(chinese.why),
                "{rule}"
            );
            assert!(
                !english.bad.is_empty() && !english.good.is_empty() && english.bad != english.good,
                "{rule}"
            );
        }
        assert_eq!(
            PAGES
                .dirs()
                .map(|family| family.files().count())
                .sum::<usize>(),
            Rule::iter().count()
        );
    }
}
