//! Whole screens, drawn without a terminal.

mod bank;
mod calls;
mod differences;
mod lists;
mod navigation;
mod picture;
mod reloading;
mod runs;
mod screen;
mod views;

use caselens::messages::Lang;
use crossterm::event::{MouseButton, MouseEventKind};
use ratatui::layout::Rect;

use screen::Screen;

#[test]
fn each_view_at_80_by_24() {
    let mut screen = Screen::demo(Lang::En, 80, 24);
    let keys = ["", "kkk", "2", "3", "4", "5", "6", "?", "R"];
    insta::assert_snapshot!(screen.after_each(&keys));
}

#[test]
fn each_view_wide_and_in_chinese() {
    let mut screen = Screen::demo(Lang::Zh, 130, 24);
    insta::assert_snapshot!(screen.after_each(&["", "2j", "4", "6", "?"]));
}

#[test]
fn no_size_key_or_click_makes_it_panic() {
    let keys = Vec::from_iter("jkgG hl\t\n\x1b123456nNdDoLfvtSzY/s[]Pmyae?汉".chars());
    let clicks = [
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
        MouseEventKind::Down(MouseButton::Left),
    ];
    let bank = crate::bank::bank();
    let mut rng = fastrand::Rng::with_seed(3);
    for (width, height) in [
        (0, 0),
        (1, 1),
        (7, 3),
        (20, 8),
        (40, 12),
        (79, 23),
        (300, 5),
    ] {
        let screens = [
            Screen::demo(Lang::Zh, width, height),
            Screen::sized(&[bank.path()], Lang::En, width, height),
        ];
        for mut screen in screens {
            for _ in 0..150 {
                screen.press(*rng.choice(&keys).unwrap());
                screen.mouse(
                    rng.choice(clicks).unwrap(),
                    rng.u16(..=width),
                    rng.u16(..=height),
                );
                assert_eq!(screen.buffer().area, Rect::new(0, 0, width, height));
            }
        }
    }
}
