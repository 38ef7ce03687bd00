//! Words beside a value that say what it is. Everything here reads skeletons.

use std::sync::LazyLock;

use super::cast::Secret;
use crate::package::Role;
use crate::text::skeleton::skeleton;

/// What it tells that a word announces a value.
pub const BITS: f32 = 8.0;

struct Phrases(Vec<Vec<u8>>);

impl Phrases {
    fn new(list: &str) -> Self {
        Self(list.split(',').map(skeleton).collect())
    }

    /// What is left of `text` before the longest phrase that ends it.
    fn strip<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        self.0
            .iter()
            .filter_map(|phrase| strip_words(text, phrase))
            .min_by_key(|rest| rest.len())
    }
}

static ANSWER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "expected,expect,expects,exp,expected output,expected value,want,wanted,should be,should return,answer,answers,\
         ans,gold,label,labels,truth,y true,target,reference,answer key,expected result,correct output,correct value,\
         correct result,期望,期望输出,期望值,期望结果,预期,预期输出,预期值,预期结果,正确输出,正确值,正确结果,答案,应为,\
         应该是,应输出,应返回,标签",
    )
});
static REPLY: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "got,actual,output,returned,reply,pred,predicted,prediction,your answer,实际,输出,返回,得到,预测,你的答案",
    )
});
/// These announce an answer, but also head a legend or a table of scores.
static CLASS: LazyLock<Phrases> = LazyLock::new(|| Phrases::new("label,labels,target,标签"));
static INPUT: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("input,inputs,args,stdin,failed on,输入,参数"));
/// These make a cue be about the contestant's answer.
static CONTESTANTS: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("wrong,your,invalid,bad,predicted,no,你的,错误,预测"));
static LINKS: LazyLock<Phrases> = LazyLock::new(|| Phrases::new("is,was,are,为,是"));
static OR: LazyLock<Phrases> = LazyLock::new(|| Phrases::new("or,或,或者"));
static ID: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("case,test,id,hidden,sample,question,row,例,题,点,第,号"));
static UNITS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "ms,s,sec,seconds,kb,mb,bytes,char,chars,character,characters,item,items,value,values,element,elements,\
         argument,arguments,field,fields,key,keys,word,words,digit,digits,column,columns,\
         line,lines,row,rows,token,tokens,point,points,pts,\
         毫秒,秒,分,个,行,项,条,字",
    )
});

/// Whether the text before a value names it as this secret's field.
pub fn announces(before: &[u8], secret: &Secret<'_>) -> bool {
    let before = LINKS.strip(before).unwrap_or(before);
    let by_role = match secret.role {
        Role::Answer => ANSWER.strip(before),
        Role::Input => INPUT.strip(before),
        _ => None,
    };
    // As a field's name, `output` means the answer; in a report it means the reply.
    let by_name =
        || strip_words(before, &skeleton(&secret.field)).filter(|_| secret.role == Role::Input);
    by_role
        .or_else(by_name)
        .is_some_and(|rest| CONTESTANTS.strip(rest).is_none())
}

/// Whether the text before a value names it as the solution's reply, which on a passed case is the answer.
pub fn announces_reply(before: &[u8]) -> bool {
    REPLY.strip(LINKS.strip(before).unwrap_or(before)).is_some()
}

pub fn announces_class(before: &[u8]) -> bool {
    CLASS.strip(before).is_some()
}

pub fn announces_id(before: &[u8]) -> bool {
    ID.strip(before).is_some()
}

/// Whether the text after a number shows it to be a measure of something else.
pub fn is_unit(after: &[u8]) -> bool {
    UNITS.0.iter().any(|unit| after.starts_with(unit))
}

/// Whether the text around a value makes it one choice of several.
pub fn is_choice(before: &[u8], after: &[u8]) -> bool {
    OR.strip(before).is_some() || OR.0.iter().any(|or| after.starts_with(or))
}

/// Whether a value is of the kind that could just say "passed" or "failed".
pub fn is_flag(value: &[u8]) -> bool {
    matches!(
        value,
        b"true " | b"false " | b"0 " | b"1 " | b"yes " | b"no " | b"y " | b"n "
    )
}

fn strip_words<'a>(text: &'a [u8], words: &[u8]) -> Option<&'a [u8]> {
    text.strip_suffix(words)
        .filter(|rest| !words.is_empty() && rest.last().is_none_or(u8::is_ascii_whitespace))
}
