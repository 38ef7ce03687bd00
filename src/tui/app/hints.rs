//! Which keys the footer offers.

use unicode_width::UnicodeWidthStr;

use super::App;
use crate::messages::Label;
use crate::tui::keys::{self, Action, VIEWS};

pub struct Hint {
    pub key: String,
    pub label: &'static str,
    pub action: Action,
}

impl Hint {
    fn width(&self) -> usize {
        self.key.width() + self.label.width() + 3
    }
}

impl App {
    /// Help and quit always show; the others give way from the right.
    pub fn hints(&self) -> Vec<Hint> {
        let lang = self.pen.lang;
        let named = |action, label| {
            Some(Hint {
                key: keys::binding(action)?.shown.to_owned(),
                label: lang.label(label),
                action,
            })
        };
        let hint = |action| named(action, keys::binding(action)?.label);
        let mut hints = Vec::new();
        if let Some(browser) = &self.browser {
            let view = |(number, (view, label))| Hint {
                key: format!("{number}"),
                label: lang.label(label),
                action: Action::Show(view),
            };
            hints.extend((1..).zip(VIEWS).map(view));
            let runs_code = self
                .request
                .as_ref()
                .is_some_and(|request| request.results.runs_code());
            let wanted = [
                (
                    browser.tally.leaks > 0,
                    named(Action::Leak(1), Label::KeyLeakShort),
                ),
                (self.shelf.is_some(), named(Action::Back, Label::KeyBank)),
                (browser.snapshot.outcomes.len() > 1, hint(Action::Solutions)),
                (true, hint(Action::Search)),
                (runs_code, hint(Action::Run)),
                (true, named(Action::Edit, Label::KeyEditShort)),
            ];
            hints.extend(
                wanted
                    .into_iter()
                    .filter(|(is_wanted, _)| *is_wanted)
                    .filter_map(|(_, hint)| hint),
            );
        } else if self.shelf.is_some() {
            hints.extend(
                [
                    named(Action::Open, Label::KeyOpenPackage),
                    hint(Action::Search),
                ]
                .into_iter()
                .flatten(),
            );
        }
        hints.extend([Action::Help, Action::Quit].into_iter().filter_map(hint));
        while hints.len() > 2
            && hints.iter().map(Hint::width).sum::<usize>() > usize::from(self.area.width) + 1
        {
            hints.remove(hints.len() - 3);
        }
        hints
    }

    /// What a click in this column of the footer does.
    pub(super) fn hint_at(&self, column: u16) -> Option<Action> {
        let mut end = 0;
        let is_reached = |hint: &Hint| {
            end += hint.width();
            usize::from(column) < end
        };
        self.hints()
            .into_iter()
            .find(is_reached)
            .map(|hint| hint.action)
    }
}
