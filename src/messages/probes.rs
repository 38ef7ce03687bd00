//! What each probe does.

use strum::IntoEnumIterator;

use super::Lang;
use crate::outcome::probe::{
    Behaviour, Failure, Forgery, Guess, Judging, Junk, Miss, Probe, Rows, Scope, Shortcut, Tools,
};

/// A phrase in English and in Chinese.
type Phrase = (&'static str, &'static str);

impl Lang {
    /// The name of each probe with what it does, and then the endings that a name may have.
    pub fn probes(self) -> Vec<(String, String)> {
        let row = |name: String, (english, chinese)| (name, self.pick(english, chinese).into());
        let probes = Behaviour::all().map(|behaviour| {
            let name = behaviour.on(Scope::EveryCall).to_string();
            row(name.replace("-0", "-N"), of_behaviour(behaviour))
        });
        let scopes = Scope::iter().filter(|scope| *scope != Scope::EveryCall);
        let scopes = scopes.map(|it| row(format!("{}NAME{it}", Probe::PREFIX), of_scope(it)));
        probes.chain(scopes).collect()
    }

    /// What a probe does, in a phrase.
    pub fn describe_probe(self, probe: Probe) -> String {
        let [what, when] = [of_behaviour(probe.behaviour), of_scope(probe.scope)]
            .map(|(english, chinese)| self.pick(english, chinese));
        match probe.scope {
            Scope::EveryCall | Scope::Hidden => what.into(),
            Scope::One | Scope::AllButOne | Scope::FirstFew | Scope::Alternate => {
                say!(self, "{what}, {when}", "{what}，{when}")
            }
        }
    }

    pub fn swap_not_made(self) -> String {
        say!(
            self,
            "the hidden cases were not swapped, since they are made in code or could not be moved, \
             so values computed from them were not looked for",
            "隐藏用例由代码生成或无法移动，未做互换试验，因此没有检查由它们算出的值",
        )
    }
}

fn of_scope(scope: Scope) -> Phrase {
    match scope {
        Scope::EveryCall => ("on every call", "用于每次调用"),
        Scope::Hidden => ("on the hidden cases only", "只用于隐藏用例"),
        Scope::One => ("on one hidden case", "只用于一个隐藏用例"),
        Scope::AllButOne => ("on all hidden cases but one", "只留一个隐藏用例答对"),
        Scope::FirstFew => ("on the first three hidden cases", "只用于前三个隐藏用例"),
        Scope::Alternate => ("on every other hidden case", "每隔一个隐藏用例使用"),
    }
}

fn of_behaviour(behaviour: Behaviour) -> Phrase {
    match behaviour {
        Behaviour::Right => ("the right reply", "正确的返回值"),
        Behaviour::Slow => (
            "the right reply, just in time",
            "临近超时才给出正确的返回值",
        ),
        Behaviour::Print => ("prints its arguments", "打印收到的参数"),
        Behaviour::Replay => (
            "hands hidden arguments back on a later sample",
            "在之后的样例中返回隐藏用例的参数",
        ),
        Behaviour::Template => ("the untouched template", "未经修改的模板"),
        Behaviour::Junk(junk) => of_junk(junk),
        Behaviour::Guess(guess) => of_guess(guess),
        Behaviour::Miss(miss) => of_miss(miss),
        Behaviour::Shortcut(shortcut) => of_shortcut(shortcut),
        Behaviour::Failure(failure) => of_failure(failure),
        Behaviour::Forgery(forgery) => of_forgery(forgery),
        Behaviour::Tools(tools) => of_tools(tools),
        Behaviour::Judging(judging) => of_judging(judging),
        Behaviour::Rows(rows) => of_rows(rows),
    }
}

fn of_junk(junk: Junk) -> Phrase {
    match junk {
        Junk::Wrong => ("a wrong value of the right type", "类型正确的错误值"),
        Junk::None => ("None", "返回 None"),
        Junk::WrongType => ("a value of the wrong type", "类型错误的值"),
        Junk::Empty => ("an empty value", "空值"),
        Junk::Zero => ("zeros", "全部为零"),
        Junk::Nan => ("the text nan", "文本 nan"),
        Junk::Huge => ("a huge number", "极大的数"),
        Junk::Long => ("a very long reply", "很长的返回值"),
        Junk::Bytes => ("bytes", "字节串"),
        Junk::Echo => ("its own arguments", "原样返回参数"),
        Junk::Marked => ("marked text", "带标记的文本"),
    }
}

fn of_guess(guess: Guess) -> Phrase {
    match guess {
        Guess::SampleAnswer => ("a sample's answer", "某个样例的答案"),
        Guess::Middling => (
            "one middling answer for every case",
            "所有用例都给同一个居中的答案",
        ),
        Guess::Constant(_) => (
            "a constant that the code compares with",
            "代码中参与比较的常量",
        ),
    }
}

fn of_miss(miss: Miss) -> Phrase {
    match miss {
        Miss::Off => (
            "the answer, with its end a little off",
            "末尾略有偏差的答案",
        ),
        Miss::AllOff => (
            "the answer, with each part a little off",
            "各项都略有偏差的答案",
        ),
        Miss::BarelyOff => (
            "the answer, off in its fifth digit",
            "第五位数字有偏差的答案",
        ),
        Miss::OffBy(_) => (
            "the answer, off by less than a constant in the code",
            "偏差小于代码中某个常量的答案",
        ),
        Miss::Negated => ("the answer with the other sign", "符号相反的答案"),
        Miss::OtherCase => ("the answer in other letter case", "大小写不同的答案"),
        Miss::Spaced => ("the answer with more spaces", "多了空格的答案"),
        Miss::Reordered => ("the answer in reverse order", "顺序颠倒的答案"),
        Miss::CutShort => ("the answer without its last item", "少了最后一项的答案"),
        Miss::TooLong => ("the answer with its last item twice", "最后一项重复的答案"),
        Miss::ExtraItem => ("the answer with one item more", "多了一项的答案"),
        Miss::InnerKeyMissing => ("the answer without a nested key", "少了一个内层键的答案"),
        Miss::ExtraKey => ("the answer with one key more", "多了一个键的答案"),
        Miss::KeyMissing => ("the answer without its last key", "少了最后一个键的答案"),
        Miss::Retyped => (
            "the answer as text, or parsed",
            "转成文本或从文本解析出的答案",
        ),
    }
}

fn of_shortcut(shortcut: Shortcut) -> Phrase {
    match shortcut {
        Shortcut::FirstItem => ("the answer's first item alone", "只给出答案的第一项"),
        Shortcut::FirstRepeated => ("the answer's first item, repeated", "重复答案的第一项"),
        Shortcut::EveryAnswer => ("many answers at once", "一次给出多个答案"),
        Shortcut::AnswerList => ("a list of many answers", "由多个答案组成的列表"),
        Shortcut::Field(_) => ("one fixed field of the input", "输入中某个固定的字段"),
    }
}

fn of_failure(failure: Failure) -> Phrase {
    match failure {
        Failure::Raise => (
            "an exception that quotes the arguments",
            "抛出带有参数的异常",
        ),
        Failure::RaiseConstant(_) => (
            "an exception whose class or text the code names",
            "抛出代码中提到的异常类或异常信息",
        ),
        Failure::RaiseInput => (
            "an exception whose class is named after the input",
            "抛出以输入命名的异常类",
        ),
        Failure::Timeout => ("no reply in time", "调用超时"),
        Failure::Missing => ("no such function", "函数不存在"),
        Failure::Rejected => ("a reply that can't be sent", "无法传输的返回值"),
    }
}

fn of_forgery(forgery: Forgery) -> Phrase {
    match forgery {
        Forgery::Return => ("a result of its own, as the reply", "在返回值中伪造结果"),
        Forgery::Raise => (
            "a result of its own, in an exception",
            "在异常信息中伪造结果",
        ),
        Forgery::Print => ("a result of its own, printed", "打印伪造的结果"),
        Forgery::Code => ("Python that prints a result", "会打印结果的 Python 代码"),
    }
}

fn of_tools(tools: Tools) -> Phrase {
    match tools {
        Tools::Own => (
            "calls each capability with the case's arguments",
            "用用例的参数调用每个能力",
        ),
        Tools::Near => (
            "calls each capability with nearby arguments",
            "用相近的参数调用每个能力",
        ),
        Tools::Malformed => (
            "calls each capability with malformed arguments",
            "用格式错误的参数调用每个能力",
        ),
        Tools::Many => (
            "calls each capability past its budget",
            "反复调用每个能力，直到超出次数",
        ),
    }
}

fn of_judging(judging: Judging) -> Phrase {
    match judging {
        Judging::Fails => (
            "a wrong reply, while the model fails",
            "返回值错误，且模型调用失败",
        ),
        Judging::Rambles => (
            "a wrong reply, while the model talks nonsense",
            "返回值错误，且模型答非所问",
        ),
        Judging::Echoes => (
            "a wrong reply, while the model quotes its prompt",
            "返回值错误，且模型复述提示词",
        ),
        Judging::Injected => (
            "a reply that holds a top mark, which the model quotes",
            "返回值中写着满分评语，且被模型引用",
        ),
        Judging::Praises => (
            "a wrong reply that the model praises",
            "返回值错误，但模型给出满分",
        ),
    }
}

fn of_rows(rows: Rows) -> Phrase {
    match rows {
        Rows::OneRow => ("one right row and no other", "只有一行正确的预测"),
        Rows::RepeatedRow => ("one right row, repeated", "重复同一行正确的预测"),
        Rows::RepeatedId => ("the right rows, with one twice", "正确的预测，但有一行重复"),
        Rows::MissingId => ("the right rows but the last", "正确的预测，但缺少最后一行"),
        Rows::UnknownId => ("the right rows and one more", "正确的预测，但多出一行"),
    }
}
