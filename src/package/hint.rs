//! What a column's name suggests, and whether a name or an id is really data.

use std::sync::LazyLock;

use foldhash::HashMap;

/// What a name suggests, before the values and the other columns are considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    Id,
    /// An id if it tells a table's rows apart: `image_id` may be one, or a feature.
    MaybeId,
    /// An id, unless it is all the input there is.
    Title,
    Metadata,
    /// Metadata if it is one of a few values: `points` may be a mark or a list of coordinates.
    Amount,
    /// Metadata, unless it is all the answer there is.
    Category,
    /// All that the solution is given.
    WholeInput,
    /// What the solution is given, perhaps among other things.
    Input,
    /// An input, unless another is named as one.
    Prose,
    Answer,
    /// The answer unless another is named as one: `target` may be the label or a sum to reach.
    Outcome,
    /// What a reply is marked by: the answer, or a note beside it.
    Rubric,
    Note,
    Unknown,
}

/// The names for each hint. Of two answers or two ids, the one listed first is the main one.
const NAMES: [(Hint, &str); 13] = [
    (
        Hint::Id,
        "id case_id caseid test_id sample_id question_id qid uid task_id ids 编号 序号",
    ),
    (
        Hint::MaybeId,
        "index idx row unnamed:_0 __index_level_0__ filename file_name",
    ),
    (Hint::Title, "name case case_name"),
    (
        Hint::Metadata,
        "tags tag hidden is_hidden visible visibility public split usage difficulty subtask 难度",
    ),
    (
        Hint::Amount,
        "score max_score points point marks weight timeout timeout_ms time_limit time_limit_ms \
         memory_limit memory_limit_mb 分值 分数 权重",
    ),
    (
        Hint::Category,
        "category group topic level kind type 分类 类别",
    ),
    (Hint::WholeInput, "input inputs in stdin 输入"),
    (
        Hint::Input,
        "args kwargs text question prompt query context passage options choices instruction \
         问题 题目 文本 选项",
    ),
    (Hint::Prose, "message description comment 描述"),
    (
        Hint::Answer,
        "expected expected_output expect answer answers ans label labels gold ground_truth y_true \
         want output outputs out stdout 答案 标准答案 参考答案 期望 期望输出 输出 标签 reference solution",
    ),
    (
        Hint::Outcome,
        "target targets y class result value prediction pred response reply completion truth total state \
         states intent sentiment summary translation tgt 结果 目标",
    ),
    (Hint::Rubric, "keywords key_points aliases rubric 关键词"),
    (
        Hint::Note,
        "note notes explanation hint rationale reason source tolerance 说明 备注 解析 来源",
    ),
];

const OUTCOME_SUFFIXES: [&str; 3] = ["_answer", "_solution", "_label"];
const FILE_SUFFIXES: [&str; 2] = ["_file", "_path"];
const ANSWER_PREFIXES: [&str; 4] = ["expected_", "gold_", "reference_", "correct_"];

/// Longer than any name that people give a column, in characters.
const LONGEST_NAME: usize = 48;
const MOST_WORDS_IN_NAME: usize = 4;
const MOST_IDEOGRAPHS_IN_NAME: usize = 8;

impl Hint {
    pub fn of(name: &str) -> Self {
        let plain = plain(name);
        if let Some((hint, _)) = listed(&plain) {
            hint
        } else if ANSWER_PREFIXES.iter().any(|start| plain.starts_with(start)) {
            Self::Answer
        } else if OUTCOME_SUFFIXES.iter().any(|end| plain.ends_with(end)) {
            Self::Outcome
        } else if let Some(content) = FILE_SUFFIXES.iter().find_map(|end| plain.strip_suffix(end)) {
            listed(content).map_or(Self::Unknown, |(hint, _)| hint)
        } else if plain.ends_with("_id") || name.ends_with("Id") || name.ends_with("ID") {
            Self::MaybeId
        } else {
            Self::Unknown
        }
    }

    /// Whether the name tells a record or a header from data. Weaker names are everyday words too.
    pub fn is_familiar(self) -> bool {
        !matches!(self, Self::Unknown | Self::MaybeId | Self::Outcome)
    }

    pub fn is_input(self) -> bool {
        matches!(self, Self::WholeInput | Self::Input)
    }
}

/// Sorts names with one hint, the most usual first, whatever order a file has them in.
pub(super) fn precedence(name: &str) -> impl Ord + '_ {
    let position = listed(&plain(name)).map_or(usize::MAX, |(_, position)| position);
    (position, name)
}

/// Whether text is a phrase or a formula, such as a question, and so no name.
pub fn is_phrase(text: &str) -> bool {
    text.chars().count() > LONGEST_NAME
        || text.split_whitespace().count() > MOST_WORDS_IN_NAME
        || ideographs(text) > MOST_IDEOGRAPHS_IN_NAME
        || text.contains(['?', '!', ',', '=', '\n', '？', '！', '，', '。'])
}

/// Whether text may be a phrase: it has more words than most names have.
pub(super) fn is_wordy(text: &str) -> bool {
    is_phrase(text)
        || text.split_whitespace().count() * 2 > MOST_WORDS_IN_NAME
        || ideographs(text) * 2 > MOST_IDEOGRAPHS_IN_NAME
}

/// Whether text is made up to tell things apart: `17`, `h-03`, `9f3a.png`, `用例 4`.
pub(super) fn is_serial(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_token = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-./#".contains(c));
    let word = text.trim_end_matches(is_digit).trim_end();
    let is_numbered_word = word.chars().all(char::is_alphabetic) && !is_phrase(word);
    text.contains(is_digit) && (is_token || is_numbered_word)
}

fn ideographs(text: &str) -> usize {
    let is_ideograph = |c: &char| ('\u{3040}'..='\u{9fff}').contains(c);
    text.chars().filter(is_ideograph).count()
}

fn plain(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace([' ', '-'], "_")
}

fn listed(plain: &str) -> Option<(Hint, usize)> {
    static LISTED: LazyLock<HashMap<&str, (Hint, usize)>> = LazyLock::new(|| {
        let entries = NAMES.into_iter().flat_map(|(hint, names)| {
            let names = names.split(' ').enumerate();
            names.map(move |(position, name)| (name, (hint, position)))
        });
        entries.collect()
    });
    LISTED.get(plain).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_spelling() {
        assert_eq!(Hint::of("Case ID"), Hint::Id);
        assert_eq!(Hint::of("expected-door"), Hint::Answer);
        assert_eq!(Hint::of("PassengerId"), Hint::MaybeId);
        assert_eq!(Hint::of("humid"), Hint::Unknown);
    }

    #[test]
    fn a_question_is_a_phrase_and_a_long_heading_is_not() {
        for phrase in [
            "Why?",
            "name the tallest known tree",
            "世界上最高的树是哪一种",
        ] {
            assert!(is_phrase(phrase), "{phrase}");
        }
        assert!(is_phrase(&"ACGT".repeat(13)));
        for name in ["petal length (in cm)", "每月平均用电量"] {
            assert!(!is_phrase(name), "{name}");
        }
    }

    #[test]
    fn serials_have_a_number_and_no_meaning() {
        for serial in ["17", "h-03", "9f3a.png", "用例 4", "case 12"] {
            assert!(is_serial(serial), "{serial}");
        }
        for data in ["Peru", "3+4", "1加2", "round 2.5 up"] {
            assert!(!is_serial(data), "{data}");
        }
    }
}
