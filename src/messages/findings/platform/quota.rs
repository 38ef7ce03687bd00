//! The words for what is past one of the platform's caps.

use crate::messages::Lang;
use crate::messages::findings::{Explain, Words};
use crate::platform::refusal::Quota;

impl Explain for Quota {
    fn message(&self, words: &Words<'_>) -> String {
        let lang = words.lang;
        let what = match self {
            Self::Template => lang.pick("the template", "模板"),
            Self::UiPage => lang.pick("the page", "页面"),
            Self::Entries => lang.pick("the number of entries in the upload", "上传包的条目数"),
            Self::Entry => lang.pick("this file", "该文件"),
            Self::Unpacked => lang.pick("the unpacked upload", "上传包解压后的大小"),
            Self::Zip => lang.pick("the zip", "压缩包"),
            Self::Submission(_) => lang.pick("this submission", "该提交"),
        };
        let most = amount(*self);
        say!(
            lang,
            "{what} is past the cap of {most}",
            "{what}超过了 {most} 的上限"
        )
    }

    fn help(&self, lang: Lang) -> String {
        match self {
            Self::Template | Self::UiPage => say!(
                lang,
                "move the data or images in it to files of their own",
                "请把其中内嵌的数据或图片移到单独的文件中"
            ),
            Self::Entries => say!(
                lang,
                "put many cases in one file, such as hidden.jsonl",
                "请把多个用例合并到一个文件中，例如 hidden.jsonl"
            ),
            Self::Entry => say!(lang, "split it, or compress it", "请拆分或压缩该文件"),
            Self::Unpacked | Self::Zip => say!(
                lang,
                "leave out what the evaluator doesn't read, and publish large datasets by a link",
                "请去掉评测脚本用不到的文件，大型数据集改用链接发布"
            ),
            Self::Submission(_) => say!(
                lang,
                "raise `artifact_max_size_mb` in problem.json",
                "请调大 problem.json 中的 `artifact_max_size_mb`"
            ),
        }
    }
}

fn amount(quota: Quota) -> String {
    let most = quota.most();
    match quota {
        Quota::Entries => most.to_string(),
        Quota::Template | Quota::UiPage => format!("{} KiB", most >> 10),
        Quota::Entry | Quota::Unpacked | Quota::Zip | Quota::Submission(_) => {
            format!("{} MiB", most >> 20)
        }
    }
}
