//! Fixed words of the reports and the screen.

use super::Lang;

macro_rules! labels {
    ($($name:ident: $english:literal, $chinese:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Label {
            $($name),*
        }

        impl Lang {
            pub fn label(self, label: Label) -> &'static str {
                match label {
                    $(Label::$name => self.pick($english, $chinese)),*
                }
            }
        }
    };
}

labels! {
    Help: "help", "帮助";
    CommandFirst: "put the command before its paths and flags", "请把命令写在路径和选项之前";
    Reaches: "reaches", "可见于";
    ShownBy: "shown by", "来自";
    Reason: "reason", "理由";
    Accepted: "accepted", "已接受";
    Stale: "the result is stale: evaluate.py is newer", "结果已过期：evaluate.py 比它更新";
    NoEvaluatorToRun: "OI and objective problems have no evaluator to run", "OI 题和客观题没有可运行的评测脚本";
    NoPackageGiven: "no package was given, so only the result's own fields and calls were checked", "没有给出评测包，只检查了结果自身的字段和调用";
    BrokenManifest: "problem.json is not a JSON object, so the platform's defaults were used", "problem.json 不是 JSON 对象，已改用平台默认值";
    ExplainHint: "`caselens explain RULE` says more; --reveal quotes the data", "`caselens explain RULE` 有详细说明；--reveal 会引用数据";
    PackageColumn: "package", "评测包";
    LeaksColumn: "leaks", "泄题";
    ErrorsColumn: "errors", "错误";
    WarningsColumn: "warnings", "警告";
    Unreadable: "could not be checked", "无法检查";
    NotRun: "no result", "无结果";
    BadExample: "Bad", "反例";
    GoodExample: "Good", "正例";

    Cases: "Cases", "用例";
    Findings: "Findings", "问题";
    Output: "Output", "输出";
    Contestant: "Contestant", "选手视角";
    Package: "Package", "评测包";
    Result: "Result", "结果";
    Visible: "Visible", "可见用例";
    Hidden: "Hidden", "隐藏用例";
    Unmarked: "Unmarked", "未标记";
    Resources: "Resources", "二进制资源";
    Solutions: "Solutions", "解答";
    Keys: "Keys", "按键";
    Details: "Details", "详情";
    Traceback: "Traceback", "回溯";
    Running: "running…", "运行中…";
    Written: "Evaluator wrote", "评测脚本写出";
    Practice: "Practice", "练习";
    Contest: "Contest", "竞赛";
    Diff: "diff", "差异";
    Expected: "expected", "期望";
    Actual: "actual", "实际";
    Score: "score", "得分";
    NoScore: "no score", "无得分";
    NoLeaks: "no leaks", "无泄题";
    Watching: "watching", "监视中";
    Reloaded: "reloaded", "已重载";
    Loading: "loading…", "加载中…";
    Masked: "masked", "已遮挡";
    Copied: "copied", "已复制";
    NothingToEdit: "this is in no file that an editor can open", "它不在编辑器能打开的文件里";
    NothingMatches: "nothing matches; Esc clears the filters", "没有匹配项；按 Esc 清除筛选";
    NoCasesFound: "no cases", "没有用例";
    NoFindings: "no findings", "没有问题";
    NoLeakToShow: "there is no leak", "没有泄题";
    NoOutput: "there is no output; pass a result or use --run", "没有输出；请传入结果或使用 --run";
    NotInPackage: "not in the package", "不在评测包中";
    NotInResult: "not in the result", "不在结果中";
    LastGood: "showing the last good view", "显示的是上一次正常的内容";
    LastGoodCases: "the cases are from the last good run", "用例来自上一次正常的运行";
    GetsOutput: "also gets the raw, unfiltered output", "还能看到未经过滤的原始输出";
    NoOutputInContest: "gets no output", "看不到输出";
    OnlyLeaks: "leaks only", "仅泄题";
    OnlyFailures: "failures only", "仅未通过";

    KeyMove: "move", "移动";
    KeyPage: "page up, down", "上下翻页";
    KeyEnds: "first, last", "到开头、结尾";
    KeyFocus: "previous, next pane", "切换窗格";
    KeyViews: "views", "切换视图";
    KeyOpen: "go to the case or place", "跳到用例或位置";
    KeyOpenPackage: "open", "打开";
    KeyNextLeak: "next leak", "下一处泄题";
    KeyPreviousLeak: "previous leak", "上一处泄题";
    KeyOtherEnd: "from a leak to its data, and back", "在泄露处与原数据间跳转";
    KeySearch: "search", "搜索";
    KeyLeaks: "filter: leaks", "筛选：泄题";
    KeyFailures: "filter: failures", "筛选：未通过";
    KeySide: "filter: visible, hidden", "筛选：可见、隐藏";
    KeyClear: "clear filters, or go back", "清除筛选或返回";
    KeySolutions: "solutions", "解答";
    KeySwitch: "previous, next solution", "上一个、下一个解答";
    KeyVersion: "platform: spec, latest", "平台版本：spec、latest";
    KeyRun: "run", "运行";
    KeyEdit: "edit at the finding", "在编辑器中打开";
    KeyLeakShort: "leak", "泄题";
    KeyEditShort: "edit", "编辑";
    KeyBank: "list", "返回列表";
    KeyCopy: "copy the value or finding", "复制值或问题";
    KeyMask: "mask hidden data", "遮挡隐藏数据";
    KeyHelp: "help", "帮助";
    KeyQuit: "quit", "退出";
}
