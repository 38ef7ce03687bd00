//! Scores guesses out of sample, and says how unlikely the score is for shuffled answers.

use foldhash::HashMap;
use itertools::Itertools;

use super::answers::{Answers, Class};
use super::bars;
use super::picture::{Group, Picture};
use super::shortcut::Shortcut;
use crate::idx::Idx;
use crate::source::Place;

/// The share of its money that each gambler in [`Guesses::bits`] stakes on every guess. The bold
/// one wins most from a shortcut that never fails, and the timid one outlives many failures.
const STAKES: [f64; 3] = [0.5, 0.85, 0.99];

/// What a shortcut says of each answer, knowing at most the answers before it.
pub struct Guesses {
    /// Each guess, if the shortcut has one, with the true class.
    turns: Vec<(Option<Idx<Class>>, Idx<Class>)>,
    pub hits: usize,
}

/// A shortcut with a lead over chance.
pub struct Attempt {
    pub shortcut: Shortcut,
    pub hits: usize,
    pub bits: f64,
    pub picture: Picture,
    /// What the shortcut looks at, if that is not the answers themselves.
    pub place: Option<Place>,
}

/// Counts the shortcuts that were tried, and keeps those with a lead.
pub struct Attempts<'a> {
    pub answers: &'a Answers<'a>,
    tried: usize,
    leading: Vec<Attempt>,
}

/// The commonest class of a group so far.
#[derive(Clone, Copy, Default)]
struct Leader {
    class: Option<Idx<Class>>,
    count: usize,
    runner_up: usize,
}

impl Guesses {
    /// From a shortcut that needs no learning.
    pub fn fixed(
        guesses: impl IntoIterator<Item = Option<Idx<Class>>>,
        truth: &[Idx<Class>],
    ) -> Self {
        let turns = guesses.into_iter().zip(truth.iter().copied()).collect_vec();
        let is_hit = |(guess, class): &&(_, _)| *guess == Some(*class);
        let hits = turns.iter().filter(is_hit).count();
        Self { turns, hits }
    }

    /// Guesses the commonest answer of a row's group. Its hits are counted with each row left out
    /// in turn, so a group of one has none.
    pub fn by_group(groups: impl IntoIterator<Item = Idx<Group>>, truth: &[Idx<Class>]) -> Self {
        let mut counts = HashMap::<_, usize>::default();
        let mut leaders = Vec::<Leader>::new();
        let mut turns = Vec::with_capacity(truth.len());
        for (group, &class) in groups.into_iter().zip(truth) {
            if leaders.len() <= group.get() {
                leaders.resize(group.get() + 1, Leader::default());
            }
            let leader = &mut leaders[group.get()];
            turns.push((leader.class, class));
            let count = counts.entry((group, class)).or_default();
            *count += 1;
            leader.update(class, *count);
        }
        let hits = leaders.iter().map(Leader::hits_left_out).sum();
        Self { turns, hits }
    }

    /// How much of the way the hits go from the commonest answer's to all.
    fn lead(&self) -> f64 {
        let commonest = self.counts().into_iter().max().unwrap_or_default();
        let room = (self.turns.len() - commonest).max(1);
        self.hits.saturating_sub(commonest) as f64 / room as f64
    }

    /// Whether these guesses at a sample show enough of a lead to try every row.
    pub fn is_promising(&self, needed_lead: f64) -> bool {
        self.lead() >= bars::SCREENED_SHARE * needed_lead
    }

    /// Gamblers bet on each guess, at the odds of drawing it from the answers that are left. If the
    /// answers are shuffled the game is fair, so they multiply their money by `2^bits` at most once
    /// in `2^bits` games. This holds for any number of cases and any mix of classes.
    fn bits(&self) -> f64 {
        let mut left = self.counts();
        let mut winnings = [0.0_f64; STAKES.len()];
        for (turn, &(guess, class)) in self.turns.iter().enumerate() {
            if let Some(guess) = guess
                && let Some(&alike @ 1..) = left.get(guess.get())
            {
                let odds = (self.turns.len() - turn) as f64 / alike as f64;
                let payout = if guess == class { odds } else { 0.0 };
                for (bits, stake) in winnings.iter_mut().zip(STAKES) {
                    *bits += (1.0 - stake + stake * payout).log2();
                }
            }
            left[class.get()] -= 1;
        }
        let best = winnings.into_iter().fold(f64::MIN, f64::max);
        let pooled: f64 = winnings.iter().map(|bits| (bits - best).exp2()).sum();
        best + (pooled / STAKES.len() as f64).log2()
    }

    fn counts(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        for (_, class) in &self.turns {
            counts.resize(counts.len().max(class.get() + 1), 0);
            counts[class.get()] += 1;
        }
        counts
    }
}

impl Leader {
    fn update(&mut self, class: Idx<Class>, count: usize) {
        if self.class == Some(class) {
            self.count = count;
        } else if count > self.count {
            self.runner_up = self.count;
            self.class = Some(class);
            self.count = count;
        } else {
            self.runner_up = self.runner_up.max(count);
        }
    }

    /// The leader's rows are right if it still leads without one of them.
    fn hits_left_out(&self) -> usize {
        if self.count > self.runner_up + 1 {
            self.count
        } else {
            0
        }
    }
}

impl<'a> Attempts<'a> {
    pub fn new(answers: &'a Answers<'a>) -> Self {
        Self {
            answers,
            tried: 0,
            leading: Vec::new(),
        }
    }

    /// Counts a shortcut, and keeps it if it has the lead that it needs.
    pub fn add(
        &mut self,
        shortcut: Shortcut,
        guesses: &Guesses,
        needed_lead: f64,
        place: Option<Place>,
        picture: impl FnOnce() -> Picture,
    ) {
        self.tried += 1;
        if guesses.lead() >= needed_lead {
            self.leading.push(Attempt {
                shortcut,
                hits: guesses.hits,
                bits: guesses.bits(),
                picture: picture(),
                place,
            });
        }
    }

    /// Counts shortcuts that were given up after a look at some of the cases.
    pub fn add_screened(&mut self, count: usize) {
        self.tried += count;
    }

    pub fn tried(&self) -> usize {
        self.tried
    }

    /// Of those with the same hits, the first tried comes first, which is the simplest.
    pub fn best_first(self) -> impl Iterator<Item = Attempt> {
        self.leading
            .into_iter()
            .sorted_by_key(|attempt| std::cmp::Reverse(attempt.hits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers<T>(digits: &str) -> Vec<Idx<T>> {
        let digits = digits.bytes();
        digits
            .map(|digit| Idx::new((digit - b'0').into()))
            .collect()
    }

    #[test]
    fn a_row_is_guessed_without_its_own_answer() {
        let hits = |groups, truth| Guesses::by_group(numbers(groups), &numbers(truth)).hits;
        assert_eq!(hits("012345", "010101"), 0);
        assert_eq!(hits("001122", "001100"), 6);
        assert_eq!(hits("000011", "000101"), 3);
    }

    #[test]
    fn the_lead_is_measured_from_the_commonest_answer() {
        let truth = numbers("0000000011");
        let lead = |guesses| Guesses::fixed(numbers(guesses).into_iter().map(Some), &truth).lead();
        assert_eq!(lead("0000000000"), 0.0);
        assert_eq!(lead("0000000001"), 0.5);
        assert_eq!(lead("0000000011"), 1.0);
    }

    #[test]
    fn shuffled_answers_win_no_more_often_than_the_bits_say() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut truth = numbers("000000000011111122");
        let mut wins = 0;
        for _ in 0..4000 {
            rng.shuffle(&mut truth);
            let groups = (0..).map(|row| Idx::new(row % 3));
            wins += usize::from(Guesses::by_group(groups, &truth).bits() >= 3.0);
        }
        assert!((1..4000 / 8).contains(&wins), "{wins}");
    }
}
