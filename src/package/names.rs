//! What the words of a file's path say about it.

use super::Side;

const TEST_WORDS: &str = "hidden visible case cases answer answers label labels gold golden truth \
                          secret private question questions expected holdout heldout eval dev val \
                          validation exam quiz";
const TEST_FRAGMENTS: [&str; 4] = ["测试", "用例", "答案", "隐藏"];
const ANSWER_WORDS: &str =
    "answer answers label labels expected output outputs gold truth target targets y";
/// What an evaluator works with, whatever else the name says: `answer_prompt.txt` is a prompt.
const EQUIPMENT_WORDS: &str = "prompt template rubric vocab vocabulary dict dictionary lexicon map \
                               mapping names schema config settings readme license";
/// What describes the cases that it lies among.
const SETTINGS_STEMS: &str = "config conf settings meta metadata info init manifest subtask subtasks \
                              testdata test_group problem limits score scores points weight weights";
const SETTINGS: &str = "toml ini cfg conf properties";
/// The parts that a dataset is split into.
const SPLITS: &str = "train training test testing val valid validation dev hidden visible";
/// What is no test data unless another word says so, as in `test_prompts.jsonl`.
const SUPPORT_WORDS: &str = "train training submission prompts templates merges tokenizer stopwords \
                             kb knowledge faq corpus docs documents catalog catalogue tool tools \
                             examples fewshot shots requirements model weights";
const SUPPORT_FRAGMENTS: [&str; 5] = ["训练", "提示词", "词表", "词典", "知识库"];

const MEDIA: &str = "png jpg jpeg gif bmp webp svg ico wav mp3 ogg flac mp4 webm ttf woff woff2";
const BINARY: &str = "bin dat npy npz pkl pickle pt pth onnx safetensors h5 parquet arrow feather \
                      xls xlsx xlsm doc docx pdf zip tar tgz xz bz2 zst 7z rar";

/// A path from the package's root, in lower case and without a final `.gz`.
pub(super) struct Name(String);

impl Name {
    pub fn new(path: &str) -> Self {
        Self(without_gz(path).to_lowercase())
    }

    pub fn path(&self) -> &str {
        &self.0
    }

    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn file(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, file)| file)
    }

    /// The file's name up to its first dot.
    pub fn stem(&self) -> &str {
        self.file().split('.').next().unwrap_or_default()
    }

    pub fn extension(&self) -> &str {
        let parts = self.file().rsplit_once('.');
        parts.map_or("", |(_, extension)| extension)
    }

    pub fn has_extension(&self, listed: &str) -> bool {
        is_among(self.extension(), listed)
    }

    /// The side that the file's own name starts with.
    pub fn side(&self) -> Option<Side> {
        (Side::BOTH.into_iter()).find(|side| self.file().starts_with(side.word()))
    }

    /// The side that a later word of the name gives, as in `test_hidden.csv`.
    pub fn inner_side(&self) -> Option<Side> {
        let is_negated = words(self.stem()).any(|word| is_among(word, "not non"));
        if is_negated || self.is_equipment() {
            return None;
        }
        words(self.stem()).find_map(Side::from_word)
    }

    pub fn folder_side(&self) -> Option<Side> {
        self.folder().rsplit('/').find_map(Side::from_word)
    }

    /// The part of a dataset that it is named as, such as `train`.
    pub fn split(&self) -> Option<&str> {
        words(&self.0).filter(|word| is_split(word)).last()
    }

    pub fn is_settings(&self) -> bool {
        self.has_extension(SETTINGS) || is_among(self.stem(), SETTINGS_STEMS)
    }

    pub fn is_submission(&self) -> bool {
        ["submi", "提交"]
            .iter()
            .any(|part| self.file().contains(part))
    }

    pub fn suggests_answers(&self) -> bool {
        let is_answer_word = |word| is_among(word, ANSWER_WORDS);
        words(self.stem()).any(is_answer_word) || self.stem().contains("答案")
    }

    pub fn suggests_tests(&self) -> bool {
        suggests_tests(&self.0)
    }

    pub fn is_in_test_folder(&self) -> bool {
        suggests_tests(self.folder())
    }

    /// Whether it is named as a prompt, a vocabulary, training data or what a tool serves.
    pub fn is_support(&self) -> bool {
        let is_for_tests = words(&self.0)
            .any(|word| word.starts_with("test") || is_among(word, "hidden secret private"));
        let has_support_word = words(&self.0).any(|word| is_among(word, SUPPORT_WORDS))
            || SUPPORT_FRAGMENTS.iter().any(|part| self.0.contains(part));
        self.is_equipment() || (has_support_word && !is_for_tests)
    }

    pub fn is_media(&self) -> bool {
        self.has_extension(MEDIA)
    }

    pub fn is_binary(&self) -> bool {
        self.is_media() || self.has_extension(BINARY)
    }

    pub fn is_equipment(&self) -> bool {
        let last = words(self.stem()).last();
        last.is_some_and(|word| is_among(word, EQUIPMENT_WORDS))
    }
}

pub(super) fn is_split(word: &str) -> bool {
    SPLITS
        .split(' ')
        .any(|split| split.eq_ignore_ascii_case(word))
}

/// The side that a table's or a sheet's name gives.
pub(super) fn side_of_table(title: &str) -> Option<Side> {
    let title = title.to_lowercase();
    let is_negated = words(&title).any(|word| is_among(word, "not non"));
    let starts = |start: &str| words(&title).any(|word| word.starts_with(start));
    let is_hidden = if starts("hidden")
        || starts("invisible")
        || title.contains("隐藏")
        || title.contains("不可见")
    {
        true
    } else {
        (starts("visible") || title.contains("可见")).then_some(false)?
    };
    Some(Side::hidden_if(is_hidden != is_negated))
}

pub(super) fn without_gz(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((rest, extension)) if extension.eq_ignore_ascii_case("gz") => rest,
        _ => path,
    }
}

fn suggests_tests(path: &str) -> bool {
    words(path).any(|word| word.starts_with("test") || is_among(word, TEST_WORDS))
        || TEST_FRAGMENTS.iter().any(|part| path.contains(part))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !word.is_empty())
}

fn is_among(word: &str, listed: &str) -> bool {
    listed.split(' ').any(|other| other == word)
}
