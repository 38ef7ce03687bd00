//! Keeps users' text from acting as Markdown or HTML.

use crate::source::printable::printable;

/// Text that reads as it is written: no emphasis, tag, link, mention or formula.
pub fn plain(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // GitHub finds mentions and addresses after it has taken escapes out.
            '@' => escaped += "@&#8288;",
            _ if is_markup(character, before, after) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn is_markup(character: char, before: &str, after: &str) -> bool {
    match character {
        '\\' | '`' | '*' | '~' | '#' | '$' | '|' => true,
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        // Brackets are text until one of these makes a link of them.
        '(' | '[' => before.ends_with(']'),
        ':' => before.ends_with(']') || after.starts_with("//"),
        '.' => before.ends_with("www"),
        '-' | '+' => before.is_empty(),
        _ => false,
    }
}

/// A code span, whose fence is longer than any run of backticks in it.
pub fn code(text: &str) -> String {
    let text = printable(text);
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    let fence = "`".repeat(longest + 1);
    let space = if longest > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{space}{text}{space}{fence}")
}

/// One of our messages, whose own `code` stays code. If a name in it has backticks, all of it is plain.
pub fn sentence(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return plain(text);
    }
    let parts = text.split('`').enumerate();
    parts
        .map(|(index, part)| {
            if index % 2 == 0 {
                plain(part)
            } else {
                code(part)
            }
        })
        .collect()
}

/// In a table, a bar ends the cell even inside a code span.
pub fn in_cell(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_defused_and_names_stay_readable() {
        assert_eq!(plain("keeps_accents.py"), "keeps_accents.py");
        assert_eq!(
            plain("<b>_x_ [a](http://b)\n# y"),
            r"&lt;b&gt;\_x\_ [a]\(http\://b)␊\# y"
        );
        assert_eq!(code("a``b"), "``` a``b ```");
        assert_eq!(sentence("`<a>` is <a>"), "`<a>` is &lt;a&gt;");
        assert_eq!(sentence("`hidden` of `<a>"), r"\`hidden\` of \`&lt;a&gt;");
    }
}
