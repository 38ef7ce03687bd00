//! Every bar that an overlap must clear, with its reason. Bits say how unlikely a thing is by
//! chance: each one halves the odds.

// Text

/// No author writes this much by accident, so it is a hidden input even inside another text.
pub const UNMISTAKABLE_BITS: f32 = 100.0;
/// About six words that are not the commonest. They are a quotation even with no marks around them.
pub const SENTENCE_BITS: f32 = 56.0;
/// About four words or five numbers. They are a case if they stand alone, or the answer follows.
pub const TELLING_BITS: f32 = 36.0;
/// Two digits. Less stands alone in any statement, whatever follows.
pub const SAMPLE_BITS: f32 = 6.0;
/// Room for "Output", "the answer is" or a sentence of explanation between the parts of a sample.
pub const WORDS_BETWEEN: usize = 12;
/// Room for a name such as "answer" or "的答案是" before a value.
pub const WORDS_OF_NAME: usize = 4;
/// A text that occurs more often than this is boilerplate, and more tries would show nothing new.
pub const OCCURRENCES: usize = 256;

// Answers beside ids, in a table or in text

/// A column is the answers if it goes this far from the commonest answer's share to all. A few
/// corrected labels don't hide it, and a baseline's predictions don't reach it.
pub const COLUMN_LEAD: f32 = 0.9;
/// A value that tells more than this is a baseline's prediction, which may be right for a whole
/// class by luck. The 0 of a column that marks one class of three has a lead of a quarter.
pub const PLACEHOLDER_LEAD: f32 = 0.4;
/// One sound table in thousands agrees this well by chance.
pub const COLUMN_BITS: f32 = 12.0;
/// With no ids to tie them, a run of answers has every place in the text to occur in.
pub const LISTED_BITS: f32 = 20.0;
/// So many answers in a row show a list, however long the rest is.
pub const LISTED_ANSWERS: usize = 64;
/// With fewer distinct answers than this for each case, they are labels, which a statement lists.
pub const DISTINCT_SHARE: f32 = 0.6;
/// So many long answers, if they are half of all, are more than a statement's error messages.
pub const SHEET_ANSWERS: usize = 3;
/// An answer that no other case has may still be one word from a short list.
pub const LABEL_BITS: f32 = 13.0;
/// A column that has the answer's own name and every answer needs only this many rows.
pub const NAMED_COLUMN_ROWS: usize = 3;
/// A quantity that is known to the tenth of its range is known well enough to win.
pub const RANKS: usize = 10;
/// Longer lists are the task's data, so only these many first items and the last are tried.
pub const LIST_ITEMS: usize = 4;
/// Features are first compared in this many rows, which is plenty to see that one is no answer.
pub const SCREENED_ROWS: usize = 512;

// Rows

/// How often a lone match may be a coincidence, if the columns are independent.
pub const FALSE_COPIES: f32 = 0.02;
/// Matches vouch for each other up to this many, which leaves a tenth of them in doubt at most.
pub const VOUCHING_MATCHES: usize = 5;
/// Columns are not independent. But a row this much rarer than one pair in all is a copy anyway.
pub const MARGIN_BITS: f32 = 24.0;
/// Where rows repeat on one side by chance, a copy must be this much rarer than all of those.
pub const RARER_THAN_REPEATS_BITS: f32 = 8.0;
/// Matches between the sides are chance until they outnumber what the repeats predict this much.
pub const MATCHES_PER_REPEAT: f32 = 4.0;
/// So many matches are no accident, if they are far more than the rows of one side have among them.
pub const MANY_COPIES: usize = 5;
/// Real data repeats itself: up to one hidden row in this many may have a copy in the training rows.
pub const CASES_PER_OVERLAP: usize = 100;
/// One case in this many may be there twice by a slip. More show that few cases are possible.
pub const ROWS_PER_SLIP: usize = 20;
/// A case this short may be there to test one space or sign.
pub const SHORT_WORDS: f32 = 5.0;
/// "Thank you very much" and 质量很好，物流很快 are written afresh by many people.
pub const PHRASE_WORDS: f32 = 6.5;
/// A phrase that is once on each side may be a coincidence. Once this many other rows are known to be
/// copies, it is taken for a copy too.
pub const COPIES_BESIDE_PHRASE: usize = 2;
/// A greeting or a verdict is shorter, and is a common phrase however many copies there are.
pub const COPIED_PHRASE_WORDS: f32 = 4.0;
/// Twice may be a slip or a copy. A short text that so many rows have is a common phrase.
pub const COMMON_PHRASE_USES: usize = 3;
/// A text up to this long that recurs is a form's default, or some other common sentence.
pub const COMMON_PHRASE_WORDS: f32 = 20.0;
/// A phrase is a common one only among longer texts. Where all are short, as names are, it is a row.
pub const PHRASE_SHARE: f32 = 0.67;
/// How much of a word one Chinese character is.
pub const CHARACTER_WORDS: f32 = 0.67;
/// A tag or a greeting: this many words, or one in this many of a long text.
pub const ADDED_WORDS: usize = 6;
/// Each added word gives a text many more near neighbours to match by chance.
pub const ADDED_WORD_BITS: f32 = 4.0;
/// The public rows that are tried for one key. More that share it are no copies of each other.
pub const ROWS_PER_KEY: usize = 16;
/// How many rows of each side show what is common, and what the columns are.
pub const SAMPLED_ROWS: usize = 1024;

// Banks

/// Authors of different problems reach for the same small cases. What two problems share must tell
/// this much to have been copied.
pub const BANK_BITS: f32 = 40.0;
/// Beside other copies, a case need only be more than the usual `0 0` or `100 200`.
pub const BANK_BITS_AMONG_COPIES: f32 = 20.0;
/// Fewer such cases don't show that a file was copied.
pub const COPIED_FILE_CASES: usize = 3;
/// A row that more problems publish is boilerplate, and naming these is enough if it is a leak.
pub const TABLES_PER_KEY: usize = 2;
