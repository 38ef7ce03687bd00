//! The keys, declared once. The hints and the help are made from this table.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::messages::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Focus(isize),
    Show(View),
    Open,
    Leak(isize),
    OtherEnd,
    Search,
    FilterLeaks,
    FilterFailures,
    FilterSide,
    Back,
    Solutions,
    Switch(isize),
    Version,
    Run,
    Edit,
    Copy,
    Mask,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Rows(isize),
    Pages(isize),
    Start,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Cases,
    Findings,
    Output,
    Contestant,
}

pub const VIEWS: [(View, Label); 4] = [
    (View::Cases, Label::Cases),
    (View::Findings, Label::Findings),
    (View::Output, Label::Output),
    (View::Contestant, Label::Contestant),
];

pub struct Binding {
    pub shown: &'static str,
    pub label: Label,
    keys: &'static [(KeyCode, Action)],
}

pub const BINDINGS: &[Binding] = {
    use Action as A;
    use KeyCode::{
        BackTab, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
    };
    const fn bind(
        shown: &'static str,
        label: Label,
        keys: &'static [(KeyCode, Action)],
    ) -> Binding {
        Binding { shown, label, keys }
    }
    const UP: Action = A::Move(Motion::Rows(-1));
    const DOWN: Action = A::Move(Motion::Rows(1));
    const PAGE_UP: Action = A::Move(Motion::Pages(-1));
    const PAGE_DOWN: Action = A::Move(Motion::Pages(1));
    const FIRST: Action = A::Move(Motion::Start);
    const LAST: Action = A::Move(Motion::End);
    const BACK: Action = A::Focus(-1);
    const ON: Action = A::Focus(1);
    &[
        bind(
            "↑↓ k j",
            Label::KeyMove,
            &[(Up, UP), (Down, DOWN), (Char('k'), UP), (Char('j'), DOWN)],
        ),
        bind(
            "PgUp PgDn",
            Label::KeyPage,
            &[
                (PageUp, PAGE_UP),
                (PageDown, PAGE_DOWN),
                (Char(' '), PAGE_DOWN),
            ],
        ),
        bind(
            "g G",
            Label::KeyEnds,
            &[
                (Home, FIRST),
                (End, LAST),
                (Char('g'), FIRST),
                (Char('G'), LAST),
            ],
        ),
        bind(
            "←→ h l Tab",
            Label::KeyFocus,
            &[
                (Left, BACK),
                (Right, ON),
                (Char('h'), BACK),
                (Char('l'), ON),
                (BackTab, BACK),
                (Tab, ON),
            ],
        ),
        bind(
            "1 2 3 4",
            Label::KeyViews,
            &[
                (Char('1'), A::Show(View::Cases)),
                (Char('2'), A::Show(View::Findings)),
                (Char('3'), A::Show(View::Output)),
                (Char('4'), A::Show(View::Contestant)),
            ],
        ),
        bind("Enter", Label::KeyOpen, &[(Enter, A::Open)]),
        bind("n", Label::KeyNextLeak, &[(Char('n'), A::Leak(1))]),
        bind(
            "N",
            Label::KeyPreviousLeak,
            &[(Char('N'), A::Leak(-1)), (Char('p'), A::Leak(-1))],
        ),
        bind("o", Label::KeyOtherEnd, &[(Char('o'), A::OtherEnd)]),
        bind("/", Label::KeySearch, &[(Char('/'), A::Search)]),
        bind("L", Label::KeyLeaks, &[(Char('L'), A::FilterLeaks)]),
        bind("f", Label::KeyFailures, &[(Char('f'), A::FilterFailures)]),
        bind("v", Label::KeySide, &[(Char('v'), A::FilterSide)]),
        bind("Esc", Label::KeyClear, &[(Esc, A::Back)]),
        bind("s", Label::KeySolutions, &[(Char('s'), A::Solutions)]),
        bind(
            "[ ]",
            Label::KeySwitch,
            &[(Char('['), A::Switch(-1)), (Char(']'), A::Switch(1))],
        ),
        bind("P", Label::KeyVersion, &[(Char('P'), A::Version)]),
        bind("r", Label::KeyRun, &[(Char('r'), A::Run)]),
        bind("e", Label::KeyEdit, &[(Char('e'), A::Edit)]),
        bind("y", Label::KeyCopy, &[(Char('y'), A::Copy)]),
        bind("m", Label::KeyMask, &[(Char('m'), A::Mask)]),
        bind("?", Label::KeyHelp, &[(Char('?'), A::Help)]),
        bind("q", Label::KeyQuit, &[(Char('q'), A::Quit)]),
    ]
};

pub fn action(key: KeyEvent) -> Option<Action> {
    // The control keys of vim and of the shell are other names for plain keys.
    let code = match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c'), true) => KeyCode::Char('q'),
        (KeyCode::Char('d' | 'f'), true) => KeyCode::PageDown,
        (KeyCode::Char('u' | 'b'), true) => KeyCode::PageUp,
        (_, true) => return None,
        (code, false) => code,
    };
    BINDINGS
        .iter()
        .flat_map(|binding| binding.keys)
        .find(|(bound, _)| *bound == code)
        .map(|(_, action)| *action)
}

pub fn is_interrupt(key: KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
}

pub fn binding(action: Action) -> Option<&'static Binding> {
    BINDINGS
        .iter()
        .find(|binding| binding.keys.iter().any(|(_, bound)| *bound == action))
}
