//! `run/tolerance`: the error that the evaluator allows is not the one that the statement or the data calls for.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::audit::Fact;
use crate::outcome::probe::{Conclusion, Tolerance};
use crate::package::Package;

/// Ten times, less what measuring in steps may lose.
const FAR_OFF: f64 = 9.0;
const OF_ERROR: [&str; 8] = [
    "tolerance",
    "within",
    "error",
    "differ",
    "accura",
    "误差",
    "精度",
    "容差",
];
const OF_ROUNDING: [&str; 6] = ["round", "decimal", "保留", "小数", "四舍五入", "精确到"];
const OF_SHARE: [&str; 3] = ["relative", "相对", "%"];

/// `1e-6`, `10^{-6}`, `10**-6`, `0.001` or `1%`.
static FIGURE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let power = r"(?:([0-9.]+) ?(?:\\times|×|\*) ?)?10 ?(?:\^|\*\*) ?[{(]?[-−]([0-9]+)";
    Regex::new(&format!(
        r"{power}|([0-9]+(?:\.[0-9]+)?e-[0-9]+|0\.0[0-9]+)(?:[^%0-9]|$)|([0-9.]+) ?%"
    ))
    .ok()
});

#[derive(Clone, Copy, Debug)]
pub enum Mismatch {
    Statement { measured: Tolerance, stated: f64 },
    Rounding { measured: Tolerance, decimals: u8 },
}

pub fn check(package: &Package, conclusion: &Conclusion) -> Option<Fact> {
    let statement = package
        .statement
        .iter()
        .map(|it| it.text().to_lowercase())
        .join("\n");
    mismatch(conclusion.tolerance?, &statement).map(Fact::Tolerance)
}

fn mismatch(measured: Tolerance, statement: &str) -> Option<Mismatch> {
    let says = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let sentences = statement
        .split(['\n', '。', '；', ';'])
        .flat_map(|it| it.split(". "));
    let promises = sentences.filter(|it| says(it, &OF_ERROR));
    let stated = promises
        .flat_map(|it| figures(it).map(|figure| (figure, says(it, &OF_SHARE))))
        .collect_vec();
    let agrees = |(figure, may_be_share): &(f64, bool)| {
        let is_near = |allowed: f64| allowed < figure * FAR_OFF && *figure < allowed * FAR_OFF;
        is_near(measured.absolute)
            || ((*may_be_share || measured.is_relative) && is_near(measured.relative))
    };
    if let Some(&(figure, _)) = stated.first().filter(|_| !stated.iter().any(agrees)) {
        return Some(Mismatch::Statement {
            measured,
            stated: figure,
        });
    }
    let decimals = measured
        .decimals
        .filter(|_| !says(statement, &OF_ROUNDING))?;
    let is_approximate = measured.absolute > 0.0 || !stated.is_empty();
    let rounding = 0.5 * 0.1_f64.powi(decimals.into());
    (is_approximate && measured.absolute * 2.0 < rounding)
        .then_some(Mismatch::Rounding { measured, decimals })
}

fn figures(sentence: &str) -> impl Iterator<Item = f64> {
    FIGURE
        .iter()
        .flat_map(|it| it.captures_iter(sentence))
        .filter_map(|found| {
            let number = |group| found.get(group)?.as_str().parse::<f64>().ok();
            let power = number(2).map(|power| number(1).unwrap_or(1.0) * 0.1_f64.powf(power));
            // A large percentage is a share of the points, or of the cases.
            power
                .or(number(3))
                .or(number(4).map(|it| it / 100.0).filter(|it| *it < 0.1))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(absolute: f64, decimals: Option<u8>, statement: &str) -> Option<Mismatch> {
        let relative = absolute / 1000.0;
        mismatch(
            Tolerance {
                absolute,
                relative,
                is_relative: false,
                decimals,
            },
            statement,
        )
    }

    #[test]
    fn a_figure_is_read_in_each_spelling() {
        for statement in [
            "to within 1e-6.",
            "误差不超过 $10^{-6}$",
            "an error of 0.000001",
            "tolerance: 2 × 10^-6",
        ] {
            assert!(of(1e-6, None, statement).is_none(), "{statement}");
            assert!(
                matches!(of(1e-3, None, statement), Some(Mismatch::Statement { .. })),
                "{statement}"
            );
        }
    }

    #[test]
    fn ten_times_is_too_far_and_a_share_or_another_number_is_not() {
        assert!(of(1e-5, None, "within 1e-6").is_some());
        assert!(of(5e-6, None, "within 1e-6").is_none());
        assert!(of(1e-3, None, "a relative error of 1e-6").is_none());
        assert!(of(1e-3, None, "the learning rate is 1e-6").is_none());
    }

    #[test]
    fn rounded_answers_need_a_tolerance_as_wide_or_a_statement_that_says_to_round() {
        assert!(matches!(
            of(1e-6, Some(4), ""),
            Some(Mismatch::Rounding { .. })
        ));
        assert!(of(1e-4, Some(4), "").is_none());
        assert!(of(1e-6, Some(4), "结果保留四位小数").is_none());
    }
}
