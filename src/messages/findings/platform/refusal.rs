//! The words for a package that the platform refuses, or can't run.

use crate::messages::Lang;
use crate::messages::findings::{Explain, Words};
use crate::outcome::run::Hang;
use crate::package::ManifestFault;
use crate::platform::refusal::Wanted;
use crate::platform::{BadParameters, MAX_PARAMETERS, Refusal};

impl Explain for Refusal {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        match self {
            Self::UnreadableManifest(fault) => unreadable(*fault, lang),
            Self::MissingKey(key, _) => say!(
                lang,
                "problem.json has no `{key}`, so the platform would refuse it",
                "problem.json 缺少 `{key}`，平台会拒绝导入"
            ),
            Self::BadValue(key, _) => say!(
                lang,
                "the platform would refuse this value of `{key}`",
                "平台不接受 `{key}` 的这个取值"
            ),
            Self::UnknownKey(key) => say!(
                lang,
                "format 3 has no key `{key}` for this kind of problem, so the platform would refuse it",
                "格式 3 中这类题目没有 `{key}` 这个键，平台会拒绝导入"
            ),
            Self::TypeInFormat2 => {
                say!(lang, "format 2 forbids `type`", "格式 2 不允许出现 `type`")
            }
            Self::LlmWithPrediction => say!(
                lang,
                "the platform refuses `llm` in a prediction problem",
                "平台不允许预测题声明 `llm`"
            ),
            Self::LlmWithoutNetwork => say!(
                lang,
                "the platform refuses `llm` while the evaluator's network is turned off",
                "评测脚本的网络被关闭时，平台不允许声明 `llm`"
            ),
            Self::NoStatement => say!(
                lang,
                "there is neither a statement.md nor a `description`, so the platform would refuse it",
                "既没有 statement.md 也没有 `description`，平台会拒绝导入"
            ),
            Self::MissingTestFile(name) => say!(
                lang,
                "problem.json names the test file {name}, which the package lacks",
                "problem.json 指定了测试文件 {name}，但题目包中没有它"
            ),
            Self::SecondRunner => lang.hang(Hang::SecondRunner),
            Self::PastQuota(quota) => quota.message(words),
            Self::Backslashes => say!(
                lang,
                "names in this zip have backslashes, so the platform would refuse it",
                "zip 中的文件名含有反斜杠，平台会拒绝导入"
            ),
            Self::MissingFile(name) => say!(
                lang,
                "the package has no {name}, which the platform needs",
                "题目包中没有平台需要的 {name}"
            ),
            Self::LeftOut(name) => say!(
                lang,
                "the platform needs {name}, which packing leaves out",
                "平台需要 {name}，但打包时它会被略去"
            ),
            Self::ImportLeftOut(name) => say!(
                lang,
                "the evaluator imports {name}, which packing leaves out",
                "评测脚本导入了 {name}，但打包时它会被略去"
            ),
            Self::MissingLibrary(name) => say!(
                lang,
                "the evaluator imports `{name}`, which neither the package nor the default image has",
                "评测脚本导入了 `{name}`，但题目包和默认镜像中都没有它"
            ),
            Self::FutureImport => say!(
                lang,
                "the parameters are pasted before the template, so this `__future__` import can't compile",
                "参数会被粘贴到模板之前，因此这条 `__future__` 导入无法通过编译"
            ),
            Self::NoArtifactEntry => say!(
                lang,
                "this artifact has no submission.py at its root, so the platform would refuse it",
                "该产物的根目录下没有 submission.py，平台不会接受"
            ),
            Self::BadParameters(fault) => bad_parameters(*fault, lang),
        }
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::UnreadableManifest(ManifestFault::NotUtf8) => {
                say!(lang, "save it as UTF-8", "请另存为 UTF-8 编码")
            }
            Self::UnreadableManifest(_) => say!(
                lang,
                "write one object in strict JSON, with no comments and no trailing commas",
                "请写成一个严格的 JSON 对象，不要有注释或多余的逗号"
            ),
            Self::MissingKey(key, wanted) | Self::BadValue(key, wanted) => {
                let wanted = describe(*wanted, lang);
                say!(lang, "set `{key}` to {wanted}", "请把 `{key}` 设为{wanted}")
            }
            Self::UnknownKey(_) => say!(
                lang,
                "correct its spelling, or remove it",
                "请检查拼写，或删除这个键"
            ),
            Self::TypeInFormat2 => say!(
                lang,
                "remove it: the kind follows from `is_objective` and `judge_type`",
                "请删除它：题型由 `is_objective` 和 `judge_type` 决定"
            ),
            Self::LlmWithPrediction => say!(
                lang,
                "remove `llm`, or choose another `submission_mode`",
                "请删除 `llm`，或改用其他 `submission_mode`"
            ),
            Self::LlmWithoutNetwork => say!(
                lang,
                "remove this setting: `llm` turns the network on",
                "请删除这项设置：`llm` 会自动开启网络"
            ),
            Self::NoStatement => say!(
                lang,
                "write the problem in statement.md, at the package's root and in just that letter case",
                "请把题面写在题目包根目录下的 statement.md 中，文件名大小写须完全一致"
            ),
            Self::MissingTestFile(_) => say!(
                lang,
                "add the file, or correct its path; letter case counts",
                "请添加该文件或修正路径，大小写须完全一致"
            ),
            Self::SecondRunner => lang.hang_help(Hang::SecondRunner),
            Self::PastQuota(quota) => quota.help(lang),
            Self::Backslashes => say!(
                lang,
                "make the zip with the platform's pack command, or with a tool that writes `/`",
                "请改用平台的 pack 命令，或以 `/` 分隔路径的工具来打包"
            ),
            Self::MissingFile(name) => say!(
                lang,
                "add {name} at the package's root, in just that letter case",
                "请在题目包根目录下添加 {name}，大小写须完全一致"
            ),
            Self::LeftOut(_) | Self::ImportLeftOut(_) => say!(
                lang,
                "give it a name that doesn't start with `submission`, outside submissions/",
                "请换一个不以 `submission` 开头的文件名，并放在 submissions/ 之外"
            ),
            Self::MissingLibrary(_) => say!(
                lang,
                "use Python 3.12's standard library, or name an image that has it in `runtime_config.evaluator.image`",
                "请改用 Python 3.12 标准库，或在 `runtime_config.evaluator.image` 中指定带有该库的镜像"
            ),
            Self::FutureImport => say!(lang, "remove it from the template", "请从模板中删除它"),
            Self::NoArtifactEntry => say!(
                lang,
                "put submission.py at the top of the zip or folder, not in a folder inside it",
                "请把 submission.py 放在 zip 或文件夹的最外层"
            ),
            Self::BadParameters(_) => say!(
                lang,
                "send one JSON object of at most {MAX_PARAMETERS} keys, with names such as `top_k`",
                "请提交一个 JSON 对象：最多 {MAX_PARAMETERS} 个键，键名形如 `top_k`"
            ),
        }
    }
}

fn unreadable(fault: ManifestFault, lang: Lang) -> String {
    let why = match fault {
        ManifestFault::NotUtf8 => lang.pick("it is not UTF-8", "它不是 UTF-8 编码"),
        ManifestFault::Syntax(syntax) => lang.syntax(syntax),
        ManifestFault::Nonstandard => lang.pick("this value is not JSON", "这个值不是合法的 JSON"),
        ManifestFault::NotAnObject => lang.pick("it is not an object", "它不是 JSON 对象"),
    };
    say!(
        lang,
        "the platform can't read problem.json: {why}",
        "平台无法读取 problem.json：{why}"
    )
}

fn bad_parameters(fault: BadParameters, lang: Lang) -> String {
    let why = match fault {
        BadParameters::NotAnObject => {
            lang.pick("they are no JSON object", "它不是合法的 JSON 对象")
        }
        BadParameters::TooMany => lang.pick("there are too many", "参数过多"),
        BadParameters::BadName => lang.pick(
            "this name is not an identifier that starts with a letter",
            "这个参数名不是以字母开头的标识符",
        ),
    };
    say!(
        lang,
        "the platform would refuse these parameters: {why}",
        "平台不会接受这份参数：{why}"
    )
}

fn describe(wanted: Wanted, lang: Lang) -> String {
    match wanted {
        Wanted::Text => say!(lang, "a string", "字符串"),
        Wanted::FilledText => say!(lang, "a string that is not blank", "非空字符串"),
        Wanted::Flag => say!(lang, "true or false", "布尔值"),
        Wanted::Positive => say!(lang, "a positive number", "正数"),
        Wanted::List => say!(lang, "a list", "列表"),
        Wanted::Labels => say!(
            lang,
            "a list of strings that are not blank",
            "由非空字符串组成的列表"
        ),
        Wanted::Object => say!(lang, "an object", "对象"),
        Wanted::BareName => say!(lang, "a file's name, with no folder", "不含目录的文件名"),
        Wanted::OneOf(choices) => {
            let choices = choices.join(lang.pick(" or ", " 或 "));
            say!(lang, "{choices}", " {choices}")
        }
    }
}
