//! The evidence of the checks that read the package: `files`, `platform` and `public`.

use super::Describe;
use crate::audit::checks::files::Read;
use crate::audit::checks::platform::Judged;
use crate::audit::checks::public::Compared;
use crate::messages::Lang;

/// With fewer hidden cases, any pattern in the answers may be chance.
const FEWEST_TO_GUESS: usize = 10;

impl Describe for Read {
    fn describe(&self, lang: Lang) -> String {
        let Self {
            visible,
            hidden,
            public_files,
            binary,
        } = self;
        let cases = [
            lang.count(*visible, "visible case", "个可见用例"),
            lang.count(*hidden, "hidden case", "个隐藏用例"),
        ];
        let files = lang.any(*public_files, "public file", "个公开文件");
        let read = lang.and(cases.into_iter().chain(files));
        match lang.few_of(binary).as_str() {
            "" => say!(lang, "read {read}", "已读取 {read}"),
            names => say!(
                lang,
                "read {read}; binary files were not searched: {names}",
                "已读取 {read}；未搜索二进制文件：{names}"
            ),
        }
    }
}

impl Describe for Judged {
    fn describe(&self, lang: Lang) -> String {
        let results = lang.count(self.results, "result", "个结果");
        match (self.has_manifest, self.results) {
            (true, 0) => say!(
                lang,
                "held the package to the platform's rules; there was no result",
                "已按平台规则核对评测包；没有结果可核对"
            ),
            (true, _) => say!(
                lang,
                "held the package and {results} to the platform's rules",
                "已按平台规则核对评测包和 {results}"
            ),
            (false, 0) => say!(
                lang,
                "there is no problem.json, and nothing that an evaluator wrote",
                "没有 problem.json，也没有评测脚本写出的结果"
            ),
            (false, _) => say!(
                lang,
                "held {results} to the platform's rules; there is no problem.json",
                "已按平台规则核对 {results}；没有 problem.json"
            ),
        }
    }
}

impl Describe for Compared {
    fn describe(&self, lang: Lang) -> String {
        if self.hidden == 0 {
            return say!(
                lang,
                "the hidden cases are made in code, so none is on file to compare",
                "隐藏用例由代码生成，没有可供比对的文件"
            );
        }
        let hidden = lang.count(self.hidden, "hidden case", "个隐藏用例");
        let public = [
            (self.has_statement).then(|| say!(lang, "the statement", "题面")),
            lang.any(self.visible, "visible case", "个可见用例"),
            lang.any(self.files, "public file", "个公开文件"),
        ];
        let public = lang.and(public.into_iter().flatten());
        let gap = if self.has_statement { "" } else { " " };
        let clauses = [
            (!public.is_empty()).then(|| {
                say!(
                    lang,
                    "looked for {hidden} in {public}",
                    "已在{gap}{public}中查找 {hidden}"
                )
            }),
            (!self.has_statement).then(|| say!(lang, "there is no statement", "没有题面")),
            self.lacks_inputs.then(|| {
                say!(
                    lang,
                    "their inputs aren't here, so copies were not looked for; name the test table with --public",
                    "没有它们的输入，因此未查找副本；请用 --public 指定测试表"
                )
            }),
            Some(if self.hidden < FEWEST_TO_GUESS {
                say!(
                    lang,
                    "there are too few cases to try guessing",
                    "用例太少，未尝试猜测答案"
                )
            } else {
                say!(lang, "tried to guess the answers", "已尝试猜测答案")
            }),
        ];
        lang.clauses(clauses.into_iter().flatten())
    }
}
