//! One line of help for each rule.

use super::Lang;
use crate::audit::Rule;

impl Lang {
    pub fn advice(self, rule: Rule) -> &'static str {
        let (english, chinese) = match rule {
            Rule::MarkedVisible => (
                "set `hidden` to True for every case from the hidden data",
                "对所有来自隐藏数据的用例，把 `hidden` 设为 True",
            ),
            Rule::HiddenField => {
                ("write input and outputs only when the case is visible", "只为可见用例写入输入和输出")
            }
            Rule::PublicFile => {
                ("replace the hidden case, or publish another example", "更换这个隐藏用例，或改用其他样例")
            }
            Rule::HiddenValue => {
                ("report only the case id and status for hidden cases", "隐藏用例只报告用例 ID 和状态")
            }
            Rule::MissingHidden => (
                "write `hidden: True` or `hidden: False` on every case",
                "给每个用例都写上 `hidden: True` 或 `hidden: False`",
            ),
            Rule::HiddenNotBoolean => {
                ("convert it: only the boolean true hides a case", "请转换为布尔值：只有 true 才会隐藏用例")
            }
            Rule::VisibilityConflict => ("derive `visibility` from `hidden`", "由 `hidden` 推导 `visibility`"),
            Rule::MissingField => {
                ("give every case a `case_id` and a `status`", "给每个用例都写上 `case_id` 和 `status`")
            }
            Rule::WrongType => (
                "details is an object, cases a list of objects, and times are numbers",
                "details 是对象，cases 是对象列表，耗时和内存是数字",
            ),
            Rule::EmptyHiddenField => ("leave the key out of hidden cases", "隐藏用例不要写这个键"),
            Rule::HiddenExtraField => (
                "keep to case_id, status, hidden, visibility, time_ms and memory_kb",
                "只保留 case_id、status、hidden、visibility、time_ms 和 memory_kb",
            ),
            Rule::DuplicateResultId => {
                ("report each case once, under its own id", "每个用例只报告一次，并使用各自的 ID")
            }
            Rule::DuplicateKey => {
                ("build the result as a dict and print it with json.dumps", "用字典构造结果，再用 json.dumps 输出")
            }
            Rule::TopLevelStatus => ("write only `score` and `details`", "只输出 `score` 和 `details`"),
            Rule::LegacyFormat => (
                "use one flat `cases` list with case_id, status and hidden",
                "改用扁平的 `cases` 列表，并带上 case_id、status 和 hidden",
            ),
            Rule::NoCases => (
                "list the cases in `details.cases`; without them a contest shows no details",
                "在 `details.cases` 中列出用例，否则竞赛中不会显示任何详情",
            ),
            Rule::NoDebugInfo => (
                "add expected_output and actual_output to visible cases",
                "给可见用例加上 expected_output 和 actual_output",
            ),
            Rule::UnknownStatus => (
                "use Accepted, WrongAnswer, RuntimeError or TimeLimitExceeded",
                "请使用 Accepted、WrongAnswer、RuntimeError 或 TimeLimitExceeded",
            ),
            Rule::ResultRejected => (
                "print ---RESULT--- and then one line of strict JSON, as result.accept does",
                "像 result.accept 那样，先输出 ---RESULT---，再输出一行严格的 JSON",
            ),
            Rule::MultipleResults => (
                "write the result once, and never print a solution's text raw",
                "结果只输出一次，并且不要原样打印选手程序的文本",
            ),
            Rule::DetailsTooLarge => ("shorten outputs, or list fewer cases", "缩短输出，或减少列出的用例"),
            Rule::DroppedField => {
                ("put what contestants should read in `details.summary`", "把要给选手看的内容放进 `details.summary`")
            }
            Rule::NoVisibility => (
                "add `visibility: \"hidden\"` beside `hidden: true`",
                "在 `hidden: true` 旁加上 `visibility: \"hidden\"`",
            ),
            Rule::StatusRevealsLabels => (
                "report hidden cases as one total, or keep the problem out of practice",
                "隐藏用例只报告总数，或不要开放练习",
            ),
            Rule::CallFrames => (
                "no evaluator can prevent this; keep a contest's problems out of practice",
                "评测脚本无法避免这一点；请勿将竞赛题开放练习",
            ),
            Rule::MalformedCase => ("mend it; until then it is not searched for", "请修正它；在此之前不会搜索这条数据"),
            Rule::DuplicatePackageId => ("give each case its own id", "给每个用例不同的 id"),
            Rule::MissingId => {
                ("add an `id` to each case, and report it as `case_id`", "给每个用例加上 `id`，并作为 `case_id` 报告")
            }
            Rule::UnreadData => (
                "if it is test data, name it with --hidden or --visible, in a supported format",
                "如果它是测试数据，请用 --hidden 或 --visible 指定，并使用支持的格式",
            ),
            Rule::NoHiddenData => (
                "name the data with --hidden, or use --run if the evaluator generates it",
                "用 --hidden 指定数据；如果数据由评测脚本生成，请使用 --run",
            ),
            Rule::NoResult => (
                "pass a result, save one as result.txt in the package, or use --run",
                "传入结果文件、把它保存为评测包中的 result.txt，或使用 --run",
            ),
            Rule::Preflight => (
                "keep visible.jsonl, and hidden.jsonl or hidden/, at the package's root",
                "把 visible.jsonl 以及 hidden.jsonl 或 hidden/ 放在评测包根目录",
            ),
            Rule::NotInResult | Rule::NotInPackage => (
                "use each case's `id` as its `case_id`, and check that the result is fresh",
                "用用例的 `id` 作为 `case_id`，并确认结果是最新的",
            ),
            Rule::MarkedHidden => {
                ("set `hidden` to False, so that contestants can debug with it", "把 `hidden` 设为 False，方便选手调试")
            }
            Rule::SamplesNotTested => ("put the statement's samples in the visible data", "把题面中的样例放进可见数据"),
            Rule::EvaluatorCrash => (
                "check and compare each reply inside the try block; the browser shows the traceback",
                "在 try 块内检查和比较每个回复；浏览界面中可以查看回溯",
            ),
            Rule::ForgedResult => (
                "print a solution's replies and errors only through repr or json.dumps",
                "选手程序的回复和错误只通过 repr 或 json.dumps 打印",
            ),
            Rule::UnexpectedScore => (
                "mend the evaluator or the solution, or update submissions/expect.json",
                "修正评测脚本或解答，或更新 submissions/expect.json",
            ),
            Rule::JunkScored => (
                "check a reply's type, refuse NaN, and divide by the number of hidden cases",
                "检查回复的类型，拒绝 NaN，并以隐藏用例总数为分母",
            ),
            Rule::VisibleScored => (
                "score hidden cases only, or write \"samples count\" in the statement",
                "只按隐藏用例计分，或在题面写明“样例也计分”",
            ),
        };
        self.pick(english, chinese)
    }
}
