//! The evidence of the `points` check.

use itertools::Itertools;

use super::Describe;
use crate::audit::checks::points::Tried;
use crate::messages::Lang;

impl Describe for Tried {
    fn describe(&self, lang: Lang) -> String {
        let probes = lang.count(self.probes, "probe", "种探测");
        let tried = say!(lang, "tried {probes}", "已尝试 {probes}");
        let constant = (self.constant).map(|it| {
            say!(
                lang,
                "the best constant scores {it}",
                "固定答案最多得 {it} 分"
            )
        });
        let sample = (self.sample_submission).map(|it| {
            say!(
                lang,
                "the sample submission scores {it}",
                "示例提交得 {it} 分"
            )
        });
        [tried]
            .into_iter()
            .chain(constant)
            .chain(sample)
            .join(lang.pick("; ", "；"))
    }
}
