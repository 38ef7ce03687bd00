//! How unlikely a skeleton is to turn up by chance, in bits.
//!
//! The rates are rough and lean low: a digit is worth more than a letter of a word, and what
//! repeats, counts up or belongs to the evaluator's own wording is worth little.

use foldhash::HashSet;

use super::number::{decimal_places, is_next_in_series, is_number};
use super::skeleton::skeleton;
use crate::source::Place;

/// Counting stops here, far above any threshold.
pub const CERTAIN: f32 = 160.0;

/// One of ten.
const DIGIT: f32 = 3.3;
/// Grids and bracket strings use about four symbols.
const SYMBOL: f32 = 2.0;
/// Going on as before is likelier than not.
const REPEAT: f32 = 0.8;
/// After this many repeats, more of them tell less and less.
const FULL_REPEATS: usize = 4;
/// A word that reports use anyway, or a letter of another alphabet.
const FAMILIAR_WORD: f32 = 3.5;
const CHINESE_CHARACTER: f32 = 7.0;
/// The letters that a word of a natural language rarely exceeds. Each further one is random.
const LONG_WORD: usize = 12;
const FURTHER_LETTER: f32 = 1.8;
/// A score is a ratio of counts up to about this.
const MAX_DIVISOR: u8 = 100;
/// With fewer places than this, every decimal is near some such ratio.
const RATIO_PLACES: usize = 4;

/// What a letter is worth, and the most that a word is.
struct Rate {
    letter: f32,
    word: f32,
}

/// A word by itself, which the evaluator's code is known not to have.
const LONE_WORD: Rate = Rate {
    letter: 3.5,
    word: 24.0,
};
/// A word among others, from a vocabulary of some thousands.
const RUNNING_WORD: Rate = Rate {
    letter: 2.2,
    word: 13.0,
};

/// Words that reports and tracebacks use whatever the evaluator says.
const COMMON: &str = "a an and are as at be but by for from has have in is it its no not of on or so that the this to was \
    with you your yes ok all any one two none accepted wrong wronganswer answer pass passed fail failed error errors \
    runtime runtimeerror timeout time limit exceeded correct invalid valid empty case cases test tests sample hidden \
    visible status score total summary details result results input output expected actual got value values id name \
    type level info debug warning stats start done finished count accuracy mean file line module traceback most \
    recent call last main object list str int float dict string number index range key function argument \
    evaluate evaluator solve solution \
    的 了 是 不 在 有 和 为 个 用 例 样 测 试 评 通 过 失 败 错 误 正 确 答 案 隐 藏 可 见 输 入 出 期 望 得 分 总 数 结 果";

pub struct Surprise {
    familiar: HashSet<Vec<u8>>,
    /// With the evaluator's code at hand, an unfamiliar word can hardly be its own.
    knows_code: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// A value by itself.
    Whole,
    /// Part of a text, where each word makes the next more likely.
    Part,
}

impl Surprise {
    pub fn new(code: &[Place]) -> Self {
        let texts = code.iter().map(Place::text).chain([COMMON]).map(skeleton);
        let mut familiar = HashSet::default();
        for text in texts {
            familiar.extend(text.split(|byte| *byte == b' ').map(<[u8]>::to_vec));
        }
        Self {
            familiar,
            knows_code: !code.is_empty(),
        }
    }

    pub fn of(&self, skeleton: &[u8], extent: Extent) -> f32 {
        let mut bits = 0.0;
        let mut predictable = 0;
        let mut previous: [&[u8]; 2] = [&[], &[]];
        for word in skeleton
            .split(|byte| *byte == b' ')
            .filter(|word| !word.is_empty())
        {
            predictable = if word == previous[1] || is_next_in_series(previous, word) {
                predictable + 1
            } else {
                0
            };
            bits += if predictable == 0 {
                self.of_word(word, extent)
            } else {
                fading(predictable)
            };
            previous = [previous[1], word];
            if bits >= CERTAIN {
                break;
            }
        }
        bits
    }

    fn of_word(&self, word: &[u8], extent: Extent) -> f32 {
        match word {
            b"0" | b"1" | b"-1" => DIGIT / 2.0,
            b"true" | b"false" | b"null" | b"[]" | b"{}" => 1.0,
            [symbol] if symbol.is_ascii_punctuation() => SYMBOL,
            _ if is_number(word) => {
                of_characters(word, DIGIT).min(of_ratio(word).unwrap_or(CERTAIN))
            }
            _ if self.familiar.contains(word) => FAMILIAR_WORD,
            [0x80..=0xE2, ..] => FAMILIAR_WORD,
            [0xE3..=0xFF, ..] => CHINESE_CHARACTER,
            _ if word.iter().any(u8::is_ascii_digit) => of_characters(word, DIGIT),
            _ => {
                let is_lone = extent == Extent::Whole && self.knows_code;
                let rate = if is_lone { LONE_WORD } else { RUNNING_WORD };
                let (natural, rest) = word.split_at(word.len().min(LONG_WORD));
                of_characters(natural, rate.letter).min(rate.word)
                    + of_characters(rest, FURTHER_LETTER)
            }
        }
    }
}

fn of_characters(word: &[u8], rate: f32) -> f32 {
    let word = word.strip_prefix(b"0.").unwrap_or(word);
    let of_run = |run: &[u8]| {
        let repeats = (1..run.len()).take(FULL_REPEATS * FULL_REPEATS);
        rate + repeats.map(fading).sum::<f32>()
    };
    word.chunk_by(|a, b| a == b)
        .filter(|run| run[0].is_ascii_alphanumeric())
        .take(CERTAIN as usize)
        .map(of_run)
        .sum()
}

/// A rate or a mean takes as many bits as the counts behind it, however many digits are printed.
fn of_ratio(word: &[u8]) -> Option<f32> {
    let places = decimal_places(word).filter(|places| *places >= RATIO_PLACES)?;
    let number = str::from_utf8(word).ok()?.parse::<f64>().ok()?.abs();
    let tolerance = 0.1_f64.powi(places.try_into().ok()?);
    let fits = |divisor: &f64| (number - (number * divisor).round() / divisor).abs() <= tolerance;
    let divisor = (2..=MAX_DIVISOR).map(f64::from).find(fits)?;
    Some((divisor * divisor * number.max(1.0)).log2() as f32)
}

/// The cost of going on as before, for the `count`th time in a row.
fn fading(count: usize) -> f32 {
    let share = FULL_REPEATS as f32 / count.max(FULL_REPEATS) as f32;
    REPEAT * share * share
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn what_is_predictable_is_cheap() {
        let surprise = Surprise::new(&[Source::unnamed("print('walrus')").whole()]);
        let bits = |text| surprise.of(&skeleton(text), Extent::Whole);
        assert!(bits("48 17 93 25") > 24.0);
        assert!(bits("pebble") > 3.0 * bits("walrus"));
        for cheap in [
            "10 20 30",
            "1 2 3 4 5 6 7 8",
            "1000000",
            "0.8571428571428571",
            "71.4286",
            &"=".repeat(500),
            "wrong answer",
            "隐藏用例",
        ] {
            assert!(bits(cheap) < 16.0, "{cheap}");
        }
    }
}
