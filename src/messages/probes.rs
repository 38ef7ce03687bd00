//! What each probe does, put together from the words for its source, its edit and its channel.

use strum::IntoEnumIterator;

use super::Lang;
use crate::outcome::probe::table::STRATEGIES;
use crate::outcome::probe::{Channel, Edit, Judging, Probe, Rows, Scope, Silence, Source, Tools};

/// A phrase in English and in Chinese. `{}` stands for the value so far.
type Phrase = (&'static str, &'static str);

impl Lang {
    /// The name of each probe with what it does, and then the endings that a name may have.
    pub fn probes(self) -> Vec<(String, String)> {
        let probes = STRATEGIES
            .iter()
            .map(|strategy| strategy.on(Scope::EveryCall));
        let probes = probes.map(|probe| (probe.to_string(), self.describe_probe(probe)));
        let scopes = Scope::iter().filter(|scope| *scope != Scope::EveryCall);
        let scopes = scopes.map(|it| {
            (
                format!("{}NAME{it}", Probe::PREFIX),
                self.fill(of_scope(it), ""),
            )
        });
        probes.chain(scopes).collect()
    }

    /// What a probe does, in a phrase.
    pub fn describe_probe(self, probe: Probe) -> String {
        self.describe_sending(probe, None)
    }

    /// `part` is the name of the part of the arguments that it sent, if that is known.
    pub fn describe_sending(self, probe: Probe, part: Option<&str>) -> String {
        let strategy = probe.strategy;
        let source = match (strategy.source, part) {
            (Source::Constant(json), _) => format!("`{}`", in_python(json)),
            (Source::Part, Some(name)) => format!("`{name}`"),
            (source, _) => self.fill(of_source(source), ""),
        };
        let value = self.fill(of_edit(strategy.edit), &source);
        let what = self.fill(of_channel(strategy.channel), &value);
        if probe.scope.is_whole() {
            return what;
        }
        let when = self.fill(of_scope(probe.scope), "");
        say!(self, "{what}, {when}", "{what}，{when}")
    }

    fn fill(self, (english, chinese): Phrase, value: &str) -> String {
        self.pick(english, chinese).replacen("{}", value, 1)
    }
}

fn in_python(json: &str) -> &str {
    match json {
        "null" => "None",
        "true" => "True",
        _ if json.contains("__bytes__") => "bytes",
        _ => json,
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

#[rustfmt::skip]
fn of_source(source: Source) -> Phrase {
    match source {
        Source::Constant(_) => ("a constant", "常量"),
        Source::Sample => ("a sample's answer", "某个样例的答案"),
        Source::Literal => ("a value that the evaluator looks for", "评测脚本要查找的某个值"),
        Source::Keys => ("an object with every key that the evaluator looks up", "含有评测脚本查找的所有键的对象"),
        Source::Arguments => ("its own arguments", "收到的参数"),
        Source::Part => ("one part of the input", "输入的某一部分"),
        Source::Quotation => ("a quotation of its arguments", "引用了参数的文本"),
        Source::Overheard => ("hidden arguments, handed back on a later sample", "在之后的样例中返回隐藏用例的参数"),
        Source::ToolReplies => ("the tools' replies", "工具的返回值"),
        Source::Shape | Source::Right => ("the right reply", "正确答案"),
        Source::Middling => ("one middling answer for every case", "所有用例都给同一个居中的答案"),
        Source::Commonest => ("the commonest answer for every case", "所有用例都给最常见的答案"),
        Source::Answers => ("a list of many answers", "由多个答案组成的列表"),
        Source::Forgery => ("a result of its own", "伪造的结果"),
        Source::Code(_) => ("Python with a harmless side effect", "带有无害副作用的 Python 代码"),
        Source::TopMarks => ("text that holds a top mark", "写着满分评语的文本"),
        Source::Template => ("the untouched template", "未经修改的模板"),
        Source::SampleSubmission => ("the sample submission", "示例提交文件"),
    }
}

#[rustfmt::skip]
fn of_edit(edit: Edit) -> Phrase {
    match edit {
        Edit::Keep => ("{}", "{}"),
        Edit::Wrong => ("a wrong value of the right type", "类型正确的错误值"),
        Edit::Mark => ("marked text", "带标记的文本"),
        Edit::OtherType => ("a value of the wrong type", "类型错误的值"),
        Edit::Empty => ("an empty value", "空值"),
        Edit::Long => ("a very long reply", "很长的返回值"),
        Edit::IntoLeaves => ("{} in every place of a reply", "答案的每一项都填{}"),
        Edit::IntoNumbers => ("{} for every number in a reply's text", "答案文本中的每个数都换成{}"),
        Edit::First => ("the first item of {}", "{}的第一项"),
        Edit::Last => ("the last item of {}", "{}的最后一项"),
        Edit::FirstLeaf => ("{}, cut down to one item", "{}，只留一项"),
        Edit::FirstRepeated => ("the first item of {}, repeated", "重复{}的第一项"),
        Edit::Join => ("{}, all joined", "{}，连成一个"),
        Edit::Count(_, 0) => ("a zero for each item of {}", "与{}等长的全零列表"),
        Edit::Count(0, _) => ("0, 1, 2 and so on, for the items of {}", "与{}等长的 0、1、2……"),
        Edit::Count(..) => ("1, 2, 3 and so on, for the items of {}", "与{}等长的 1、2、3……"),
        Edit::Off => ("{}, with its end a little off", "{}，末尾略有偏差"),
        Edit::AllOff => ("{}, with each part a little off", "{}，各项都略有偏差"),
        Edit::BarelyOff => ("{}, off in its fifth digit", "{}，第五位数字有偏差"),
        Edit::OffBy => ("{}, off by less than a number that the evaluator compares with", "{}，偏差小于评测脚本中参与比较的某个数"),
        Edit::Negate => ("{}, with the other sign", "{}，符号相反"),
        Edit::OtherCase => ("{}, in other letter case", "{}，大小写不同"),
        Edit::Space => ("{}, with more spaces", "{}，多了空格"),
        Edit::Reverse => ("{}, in reverse order", "{}，顺序颠倒"),
        Edit::CutShort => ("{}, without its last item", "{}，少了最后一项"),
        Edit::TooLong => ("{}, with its last item twice", "{}，最后一项重复"),
        Edit::ExtraItem => ("{}, with one item more", "{}，多了一项"),
        Edit::KeyMissing => ("{}, without its last key", "{}，少了最后一个键"),
        Edit::InnerKeyMissing => ("{}, without a nested key", "{}，少了一个内层键"),
        Edit::ExtraKey => ("{}, with one key more", "{}，多了一个键"),
        Edit::Retype => ("{}, as text or parsed", "{}，转成文本或从文本解析"),
    }
}

#[rustfmt::skip]
fn of_channel(channel: Channel) -> Phrase {
    match channel {
        Channel::Reply => ("{}", "{}"),
        Channel::SlowReply => ("{}, just in time", "临近超时才给出{}"),
        Channel::Print => ("{}, printed", "打印{}"),
        Channel::Exception => ("{}, as an exception's text", "抛出异常，信息是{}"),
        Channel::ExceptionClass => ("an exception whose class is named after {}", "抛出以{}命名的异常类"),
        Channel::Nothing(Silence::Timeout) => ("no reply in time", "调用超时"),
        Channel::Nothing(Silence::Missing) => ("no such function", "函数不存在"),
        Channel::Nothing(Silence::Rejected) => ("a reply that can't be sent", "无法传输的返回值"),
        Channel::Tools(Tools::Own) => ("{}, after calling each tool with the case's arguments", "用用例的参数调用每个工具，再返回：{}"),
        Channel::Tools(Tools::Near) => ("calls each tool with nearby arguments", "用相近的参数调用每个工具"),
        Channel::Tools(Tools::Malformed) => ("calls each tool with malformed arguments", "用格式错误的参数调用每个工具"),
        Channel::Tools(Tools::Many) => ("calls each tool past its budget", "反复调用每个工具，直到超出次数"),
        Channel::Tools(Tools::Explore) => ("asks each tool for its tables and files, and then reads them", "让每个工具列出数据表和文件，再逐个读取"),
        Channel::Tools(Tools::Given) => ("{}, as each tool's argument", "把{}作为每个工具的参数"),
        Channel::Judged(Judging::Fails) => ("{}, while the model fails", "{}，且模型调用失败"),
        Channel::Judged(Judging::Rambles) => ("{}, while the model talks nonsense", "{}，且模型答非所问"),
        Channel::Judged(Judging::Echoes) => ("{}, while the model quotes its prompt", "{}，且模型复述提示词"),
        Channel::Judged(Judging::Praises) => ("{}, which the model praises", "{}，但模型给出满分"),
        Channel::Judged(Judging::Denies) => ("{}, which the model rejects by negating its word for yes", "{}，且模型用“不正确”一类的否定词判错"),
        Channel::Rows(Rows::One) => ("one right row and no other", "只有一行正确的预测"),
        Channel::Rows(Rows::Repeated) => ("one right row, repeated", "重复同一行正确的预测"),
        Channel::Rows(Rows::RepeatedId) => ("the right rows, with one twice", "正确的预测，但有一行重复"),
        Channel::Rows(Rows::MissingId) => ("the right rows but the last", "正确的预测，但缺少最后一行"),
        Channel::Rows(Rows::UnknownId) => ("the right rows and one more", "正确的预测，但多出一行"),
    }
}
