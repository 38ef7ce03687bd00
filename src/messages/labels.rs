//! Fixed words of the screen.

phrases! {
    Label, label;

    Cases: "Cases", "用例";
    Findings: "Findings", "诊断";
    Output: "Output", "输出";
    Contestant: "Contestant", "选手视角";
    Source: "Source", "源码";
    Runs: "Runs", "运行";
    Package: "Package", "评测包";
    Packages: "Packages", "评测包";
    Result: "Result", "结果";
    NoResult: "No result", "没有结果";
    Cause: "Cause", "起因";
    Verdict: "Verdict", "结论";
    Practice: "Practice", "练习";
    Contest: "Contest", "竞赛";
    Keys: "Keys", "按键";

    Visible: "Visible", "可见用例";
    Hidden: "Hidden", "隐藏用例";
    Unmarked: "Unmarked", "未标记";
    Resources: "Resources", "二进制资源";
    CaseColumn: "case", "用例";
    StatusColumn: "status", "状态";
    TimeColumn: "time", "用时";
    TimeAndLimitColumn: "time/limit", "用时/时限";
    WantedColumn: "wanted", "预期";
    Expected: "expected", "期望";
    Actual: "actual", "实际";
    Predicted: "predicted", "预测";
    Score: "score", "得分";
    NoScore: "no score", "无得分";
    Found: "text", "原文";
    Evidence: "evidence", "依据";
    AsIs: "as is", "原样";
    Swapped: "swapped", "互换后";
    NothingThere: "(nothing)", "（无）";
    Answers: "answers", "答案";
    NotFilled: "(empty)", "（空）";
    Unreached: "unrun", "未执行";
    GetsOutput: "also gets the raw output", "还能看到原始输出";
    GetsNoOutput: "gets no output", "看不到输出";
    OnlyLeaks: "leaks only", "仅泄题";
    OnlyFailures: "failures only", "仅未通过";

    NoLeaks: "no leaks", "无泄题";
    Watching: "watching", "监视中";
    Reloaded: "reloaded", "已重载";
    Loading: "loading…", "加载中…";
    Running: "running…", "运行中…";
    Checking: "checking…", "检查中…";
    Masked: "masked", "已遮挡";
    LastGood: "showing the last good view", "仍显示上一次正常的内容";
    LastGoodCases: "there is no result; the cases are from the last good run", "这次没有结果；用例来自上一次正常的运行";
    WaitingForFiles: "The folder is empty; waiting for its files.", "目录还是空的，正在等待文件写入。";

    Copied: "copied", "已复制";
    CopiedException: "copied an [[accept]] entry: paste it into caselens.toml and give a reason", "已复制 [[accept]] 条目：请粘贴到 caselens.toml 并写明理由";
    NothingToCopy: "there is nothing to copy here", "这里没有可复制的内容";
    NoCauseSelected: "select a cause first; 2 lists them", "请先选中一个起因；按 2 可查看全部";
    NothingToEdit: "this is in no file that an editor can open", "它不在编辑器能打开的文件里";
    NothingToRun: "there is no evaluate.py to run", "没有可运行的 evaluate.py";
    NothingMatches: "nothing matches; Esc clears the filters", "没有匹配项；按 Esc 清除筛选";
    NoCases: "no cases", "没有用例";
    NoFindings: "no findings", "没有诊断";
    NoLeakToShow: "there is no leak to go to", "没有可跳转的泄题";
    NoOutput: "no result yet; pass one, or press R to run", "还没有结果；请传入结果，或按 R 运行";
    NoCode: "there is no evaluator's code to show", "没有可显示的评测脚本";
    RunForLines: "R runs it, to mark the leaking lines", "按 R 运行后可标出泄题的行";
    NotInPackage: "not in the package", "不在评测包中";
    WholeFile: "the result scores the file as a whole", "结果是对整个文件评分的";
    NotInResult: "not in the result", "不在结果中";

    ConfirmTitle: "Run the code?", "运行代码？";
    ConfirmPackage: "This runs evaluate.py and the solutions, now and after each save.", "现在及以后每次保存时，都会运行 evaluate.py 和各个解法。";
    ConfirmBank: "This runs every package's evaluate.py and solutions, now and on saves.", "现在及以后保存时，都会运行各评测包的 evaluate.py 和解法。";
    ConfirmSandbox: "They run in a sandbox, on a copy of the package.", "代码在沙箱中运行，用的是评测包的副本。";
    ConfirmUnconfined: "With --no-sandbox, they can do all that you can.", "已指定 --no-sandbox，代码将拥有你的全部权限。";
    ConfirmKeys: "y run and probe   o only run   n cancel", "y 运行并探测   o 只运行   n 取消";

    HintOpen: "open", "打开";
    HintLeak: "next leak", "下一处泄题";
    HintEdit: "edit", "编辑";
    HintProbe: "probe", "探测";
    HintRun: "run", "运行";
    HintBank: "list", "返回列表";
    HintException: "copy exception", "复制例外";

    KeyMove: "move", "移动";
    KeyPage: "page up, down", "上下翻页";
    KeyEnds: "first, last", "到开头、结尾";
    KeyAcross: "pane, or case in Runs", "切换窗格或运行中的用例";
    KeyAcrossPanes: "list, causes", "切换列表与起因";
    KeyFocus: "next pane", "下一个窗格";
    KeyViews: "views", "切换视图";
    KeyOpen: "go to the line, case or run", "跳到代码行、用例或运行";
    KeyOpenPackage: "open the package", "打开评测包";
    KeyLeak: "next, previous leak", "下一处、上一处泄题";
    KeyOtherEnd: "from a leak to its data", "在泄露处与原数据间跳转";
    KeySwitch: "previous, next run", "上一次、下一次运行";
    KeySearch: "search", "搜索";
    KeyClear: "clear filters, or go back", "清除筛选或返回";
    KeyLeaks: "filter: leaks", "筛选：泄题";
    KeyFailures: "filter: failures", "筛选：未通过";
    KeySide: "filter: visible, hidden", "筛选：可见、隐藏";
    KeyVersion: "platform: spec, latest", "平台版本：spec、latest";
    KeyRerun: "reload, or run again", "重新加载或运行";
    KeyProbe: "turn on running and probing", "开启运行和探测";
    KeyEdit: "edit at the selection", "在编辑器中打开";
    KeyCopy: "copy the value or cause", "复制值或起因";
    KeyException: "copy its [[accept]] entry", "复制 [[accept]] 条目";
    KeyMask: "mask hidden data", "遮挡隐藏数据";
    KeyHelp: "help", "帮助";
    KeyQuit: "quit", "退出";
}
