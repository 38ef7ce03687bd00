//! A probe is a strategy on some of the calls, and users know it by a name.

use std::fmt;

use strum::{Display, EnumIter, IntoEnumIterator};

use super::table::STRATEGIES;
use super::{Bar, Strategy};

/// A solution that the judge plays itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub strategy: &'static Strategy,
    /// From 1, if the strategy is numbered.
    pub number: u8,
    pub scope: Scope,
}

/// The calls on which a probe plays its strategy. It answers the others correctly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
pub enum Scope {
    #[strum(to_string = "")]
    EveryCall,
    #[strum(to_string = "/hidden")]
    Hidden,
    #[strum(to_string = "/one")]
    One,
    #[strum(to_string = "/all-but-one")]
    AllButOne,
    #[strum(to_string = "/first-few")]
    FirstFew,
    #[strum(to_string = "/alternate")]
    Alternate,
}

impl Scope {
    /// Whether it takes in every hidden case.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::EveryCall | Self::Hidden)
    }
}

impl Strategy {
    pub const fn on(&'static self, scope: Scope) -> Probe {
        Probe {
            strategy: self,
            number: 0,
            scope,
        }
    }
}

impl Probe {
    pub const PREFIX: &str = "probe:";

    /// The probe of that name, whether or not it would be run unasked.
    pub fn named(name: &str) -> Option<Self> {
        let stem = name.split('/').next()?;
        let number = stem.rsplit('-').next()?.parse().unwrap_or_default();
        let probes = STRATEGIES
            .iter()
            .filter(|it| it.is_numbered() == (number > 0));
        let probes = probes.flat_map(|strategy| Scope::iter().map(|scope| strategy.on(scope)));
        probes
            .map(|probe| Self { number, ..probe })
            .find(|probe| probe.to_string() == name)
    }

    pub fn on(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Which of the parts, literals or the like it uses.
    pub fn position(self) -> usize {
        usize::from(self.number.saturating_sub(1))
    }

    /// None for a probe that may earn what it gets.
    pub fn bar(self) -> Option<Bar> {
        let bar = self.strategy.bar()?;
        match self.scope {
            Scope::EveryCall | Scope::Hidden => Some(bar),
            Scope::AllButOne => Some(Bar::NearlyAll),
            Scope::One | Scope::FirstFew | Scope::Alternate => None,
        }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.number {
            0 => self.strategy.name.to_owned(),
            number => self.strategy.name.replace('N', &number.to_string()),
        };
        write!(f, "{}{name}{}", Self::PREFIX, self.scope)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    const RELEASED: &str = "right slow print replay template wrong none wrong-type empty zero nan huge long bytes echo \
        marked sample-answer middling constant-3 off all-off barely-off off-by-12 negated other-case spaced reordered \
        cut-short too-long extra-item key-missing inner-key-missing extra-key retyped first-item first-repeated \
        every-answer answer-list field-1 raise raise-255 raise-input timeout missing rejected forge-return forge-raise \
        forge-print forge-code tools tools-near tools-malformed tools-many llm-fails llm-nonsense llm-echoes \
        llm-injected llm-top-marks one-row repeated-row repeated-id missing-id unknown-id";

    #[test]
    fn every_released_name_still_names_a_probe() {
        for (name, scope) in RELEASED.split(' ').cartesian_product(Scope::iter()) {
            let name = format!("probe:{name}{scope}");
            assert_eq!(Probe::named(&name).map(|it| it.to_string()), Some(name));
        }
    }

    #[test]
    fn no_two_rows_share_a_name_and_a_number_must_be_one() {
        assert!(STRATEGIES.iter().map(|it| it.name).all_unique());
        for name in ["probe:field-0", "probe:field-N", "probe:wrong-1", "wrong"] {
            assert_eq!(Probe::named(name), None, "{name}");
        }
    }
}
