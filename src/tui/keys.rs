//! The keys, declared once. The hints and the help are made from this table.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::state::View;
use super::widgets::Motion;
use crate::messages::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    /// To another column of a grid, or else to another pane.
    Across(Direction),
    Focus(Direction),
    Show(View),
    Open,
    Leak(Direction),
    Difference(Direction),
    OtherEnd,
    Zoom,
    Sort,
    Tags,
    Search,
    FilterLeaks,
    FilterFailures,
    FilterSide,
    Back,
    Switch(Direction),
    Version,
    Rerun,
    Probe,
    Mutate,
    Edit,
    Copy,
    CopyPath,
    CopyException,
    Mask,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Previous,
    Next,
}

pub struct Binding {
    pub shown: &'static str,
    pub label: Label,
    /// What it does in a bank's list, if anything.
    pub in_bank: Option<Label>,
    keys: &'static [(KeyCode, Action)],
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = {
    use Action::*;
    use Direction::{Next, Previous};
    use KeyCode::{BackTab, Char, Down, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
    use Label as L;
    use Motion::{End, Pages, Rows, Start};
    &[
        anywhere("↑↓ k j", L::KeyMove, &[
            (Up, Move(Rows(-1))), (Char('k'), Move(Rows(-1))),
            (Down, Move(Rows(1))), (Char('j'), Move(Rows(1))),
        ]),
        anywhere("PgUp PgDn", L::KeyPage, &[
            (PageUp, Move(Pages(-1))), (PageDown, Move(Pages(1))), (Char(' '), Move(Pages(1))),
        ]),
        anywhere("g G", L::KeyEnds, &[
            (Home, Move(Start)), (Char('g'), Move(Start)),
            (KeyCode::End, Move(End)), (Char('G'), Move(End)),
        ]),
        anywhere("←→ h l", L::KeyAcross, &[
            (Left, Across(Previous)), (Char('h'), Across(Previous)),
            (Right, Across(Next)), (Char('l'), Across(Next)),
        ]).but_in_bank(L::KeyAcrossPanes),
        anywhere("Tab", L::KeyFocus, &[(Tab, Focus(Next)), (BackTab, Focus(Previous))]),
        in_package("1-6", L::KeyViews, &[
            (Char('1'), Show(View::Cases)), (Char('2'), Show(View::Findings)),
            (Char('3'), Show(View::Output)), (Char('4'), Show(View::Contestant)),
            (Char('5'), Show(View::Source)), (Char('6'), Show(View::Runs)),
            (Char('s'), Show(View::Runs)),
        ]),
        anywhere("Enter", L::KeyOpen, &[(Enter, Open)]).but_in_bank(L::KeyOpenPackage),
        anywhere("n N", L::KeyLeak, &[
            (Char('n'), Leak(Next)), (Char('N'), Leak(Previous)), (Char('p'), Leak(Previous)),
        ]),
        in_package("d D", L::KeyDifference, &[
            (Char('d'), Difference(Next)), (Char('D'), Difference(Previous)),
        ]),
        in_package("o", L::KeyOtherEnd, &[(Char('o'), OtherEnd)]),
        in_package("[ ]", L::KeySwitch, &[
            (Char('['), Switch(Previous)), (Char(']'), Switch(Next)),
        ]),
        anywhere("z", L::KeyZoom, &[(Char('z'), Zoom)]),
        anywhere("/", L::KeySearch, &[(Char('/'), Search)]),
        anywhere("Esc", L::KeyClear, &[(Esc, Back)]),
        anywhere("L", L::KeyLeaks, &[(Char('L'), FilterLeaks)]),
        in_package("f", L::KeyFailures, &[(Char('f'), FilterFailures)]),
        in_package("v", L::KeySide, &[(Char('v'), FilterSide)]),
        in_package("t", L::KeyTags, &[(Char('t'), Tags)]),
        in_package("S", L::KeySort, &[(Char('S'), Sort)]),
        in_package("P", L::KeyVersion, &[(Char('P'), Version)]),
        anywhere("r", L::KeyRerun, &[(Char('r'), Rerun)]),
        anywhere("R", L::KeyProbe, &[(Char('R'), Probe)]),
        in_package("M", L::KeyMutate, &[(Char('M'), Mutate)]),
        anywhere("e", L::KeyEdit, &[(Char('e'), Edit)]),
        anywhere("y", L::KeyCopy, &[(Char('y'), Copy)]),
        in_package("Y", L::KeyCopyPath, &[(Char('Y'), CopyPath)]),
        anywhere("a", L::KeyException, &[(Char('a'), CopyException)]),
        anywhere("m", L::KeyMask, &[(Char('m'), Mask)]),
        anywhere("?", L::KeyHelp, &[(Char('?'), Help)]),
        anywhere("q", L::KeyQuit, &[(Char('q'), Quit)]),
    ]
};

const fn anywhere(
    shown: &'static str,
    label: Label,
    keys: &'static [(KeyCode, Action)],
) -> Binding {
    in_package(shown, label, keys).but_in_bank(label)
}

const fn in_package(
    shown: &'static str,
    label: Label,
    keys: &'static [(KeyCode, Action)],
) -> Binding {
    Binding {
        shown,
        label,
        in_bank: None,
        keys,
    }
}

impl Binding {
    const fn but_in_bank(self, label: Label) -> Self {
        Self {
            in_bank: Some(label),
            ..self
        }
    }
}

impl Action {
    pub fn of(key: KeyEvent) -> Option<Self> {
        // The control keys of vim and of the shell are other names for plain keys.
        let code = match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('d' | 'f'), true) => KeyCode::PageDown,
            (KeyCode::Char('u' | 'b'), true) => KeyCode::PageUp,
            (_, true) => return None,
            (code, false) => code,
        };
        let (_, action) = all_keys().find(|(own, _)| *own == code)?;
        Some(action)
    }

    /// The name of the first key that does this.
    pub fn key(self) -> String {
        let key = all_keys().find(|(_, own)| *own == self);
        key.map(|(code, _)| code.to_string()).unwrap_or_default()
    }
}

impl Direction {
    pub fn step(self) -> isize {
        match self {
            Self::Previous => -1,
            Self::Next => 1,
        }
    }

    /// Every position of a list, starting beside `here` and coming round to it.
    pub fn round(self, here: usize, length: usize) -> impl Iterator<Item = usize> {
        (1..=length).map(move |steps| match self {
            Self::Previous => (here + length - steps) % length,
            Self::Next => (here + steps) % length,
        })
    }

    /// Whether `there` is reached from `here` without going round.
    pub fn leads(self, here: usize, there: usize) -> bool {
        match self {
            Self::Previous => there < here,
            Self::Next => there > here,
        }
    }
}

pub fn is_interrupt(key: KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
}

fn all_keys() -> impl Iterator<Item = (KeyCode, Action)> {
    BINDINGS.iter().flat_map(|binding| binding.keys).copied()
}
