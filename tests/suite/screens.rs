//! Whole screens, drawn without a terminal.

use std::path::Path;
use std::sync::Arc;

use caselens::load::Request;
use caselens::messages::Lang;
use caselens::run::Control;
use caselens::target::Target;
use caselens::tui::{App, Effect, Event, draw};
use crossterm::event::{
    Event as Input, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::support::*;

struct Screen {
    app: App,
    request: Request,
}

impl Screen {
    fn open(package: &Path, lang: Lang, width: u16, height: u16) -> Self {
        let request = Request {
            package: Some(package.into()),
            ..Request::default()
        };
        let mut screen = Self {
            app: App::new(
                Target::One(request.clone()),
                lang,
                Rect::new(0, 0, width, height),
            )
            .0,
            request,
        };
        screen.reload();
        screen
    }

    fn demo(lang: Lang, width: u16, height: u16) -> Self {
        Self::open(Path::new("assets/demo"), lang, width, height)
    }

    fn reload(&mut self) -> &mut Self {
        // A checkout's file times are arbitrary.
        let snapshot =
            self.request
                .load(&Control::default())
                .map(|snapshot| caselens::load::Snapshot {
                    is_stale: false,
                    ..snapshot
                });
        self.app
            .update(Event::Loaded(snapshot.map(Arc::new), "14:02:11".into()));
        self
    }

    fn press(&mut self, key: char) -> Vec<Effect> {
        let code = [
            ('\n', KeyCode::Enter),
            ('\t', KeyCode::Tab),
            ('\x1b', KeyCode::Esc),
        ]
        .into_iter()
        .find(|(own, _)| *own == key);
        self.app.update(Event::Input(Input::Key(
            code.map_or(KeyCode::Char(key), |(_, code)| code).into(),
        )))
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().for_each(|key| _ = self.press(key));
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.app.update(Event::Input(Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })));
        self
    }

    fn buffer(&self) -> Buffer {
        let mut terminal =
            Terminal::new(TestBackend::new(self.app.area.width, self.app.area.height)).unwrap();
        terminal
            .draw(|frame| draw(&self.app, frame))
            .unwrap()
            .buffer
            .clone()
    }

    fn text(&self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            cells
                .iter()
                .fold((String::new(), 0), |(line, skip), cell| match skip {
                    0 => (
                        line + cell.symbol(),
                        cell.symbol().width().saturating_sub(1),
                    ),
                    _ => (line, skip - 1),
                })
        };
        buffer
            .content
            .chunks(buffer.area.width.max(1).into())
            .map(|cells| line(cells).0.trim_end().to_owned() + "\n")
            .collect()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(
            self.text().contains(text),
            "no {text:?} in\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.text().contains(text), "{text:?} in\n{}", self.text());
        self
    }
}

#[test]
fn each_view_at_80_by_24() {
    let mut screen = Screen::demo(Lang::En, 80, 24);
    insta::assert_snapshot!(
        ["", "kkk", "2", "3", "4", "?"]
            .map(|keys| screen.keys(keys).text())
            .join("\n")
    );
}

#[test]
fn each_view_wide_and_in_chinese() {
    let mut screen = Screen::demo(Lang::Zh, 130, 24);
    insta::assert_snapshot!(
        ["j", "2j", "4", "?"]
            .map(|keys| screen.keys(keys).text())
            .join("\n")
    );
}

#[test]
fn no_size_or_key_makes_it_panic() {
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
        let mut screen = Screen::demo(Lang::Zh, width, height);
        for _ in 0..300 {
            screen.press(
                rng.choice(
                    "jkgG hl\t\n\x1b1234nNoLfv/s[]Pmye?汉"
                        .chars()
                        .collect::<Vec<_>>(),
                )
                .unwrap(),
            );
            screen.mouse(
                rng.choice([
                    MouseEventKind::ScrollDown,
                    MouseEventKind::Down(MouseButton::Left),
                    MouseEventKind::Moved,
                ])
                .unwrap(),
                rng.u16(..=width),
                rng.u16(..=height),
            );
            assert_eq!(screen.buffer().area, Rect::new(0, 0, width, height));
        }
    }
}

#[test]
fn keys_go_from_leak_to_leak_and_from_a_leak_to_its_data() {
    let mut screen = Screen::demo(Lang::En, 80, 24);
    screen
        .shows("> ✗ h003")
        .keys("n")
        .shows("> ✓ h005")
        .keys("o")
        .shows("Output  statement.md")
        .shows(">LEAK");
    screen
        .keys("o")
        .shows("hidden.jsonl:5")
        .keys("N")
        .shows("> ✗ h003")
        .keys("2\n")
        .shows("> ✓ h005");
    screen.keys("3\n").shows("> ✗ h003");
}

#[test]
fn filters_and_search_narrow_the_list() {
    let mut screen = Screen::demo(Lang::En, 80, 24);
    screen
        .keys("L")
        .shows("Hidden 2")
        .lacks("v001")
        .keys("Lf")
        .shows("Visible 1")
        .shows("Hidden 1")
        .keys("v")
        .lacks("Hidden");
    screen
        .keys("\x1b/发布\n")
        .shows("> ✓ h004")
        .lacks("h003")
        .keys("/x\n")
        .shows("nothing matches")
        .keys("\x1b")
        .shows("Hidden 6");
}

#[test]
fn the_mouse_selects_and_switches_views() {
    let click = MouseEventKind::Down(MouseButton::Left);
    let mut screen = Screen::demo(Lang::En, 80, 24);
    screen
        .mouse(click, 5, 3)
        .shows("> ✓ v001")
        .mouse(MouseEventKind::ScrollDown, 5, 3)
        .shows("> ✗ v002")
        .mouse(click, 12, 23)
        .shows("Findings 4");
}

#[test]
fn masking_hides_hidden_data_in_every_view() {
    let mut screen = Screen::demo(Lang::En, 160, 50);
    screen.shows("Brûlée").keys("m");
    for keys in ["", "j", "j", "2", "j", "j", "j", "3", "4"] {
        ["Brûlée", "brulee", "春季", "Winter", "Leading"]
            .iter()
            .for_each(|secret| _ = screen.keys(keys).lacks(secret));
    }
}

#[test]
fn the_selection_is_copied_and_edited() {
    let mut screen = Screen::demo(Lang::En, 80, 24);
    assert!(
        matches!(&screen.keys("\t").press('y')[..], [Effect::Copy(text)] if text == "Crème Brûlée & Tea")
    );
    assert!(
        matches!(&screen.keys("2").press('y')[..], [Effect::Copy(text)] if text.contains("[leak/public-file]"))
    );
    assert!(
        matches!(&screen.press('e')[..], [Effect::Edit(file, 9)] if file.ends_with("statement.md"))
    );
}

#[test]
fn odd_values_are_drawn_as_they_are() {
    let folder = Folder::package();
    let long = (1..=200)
        .map(|line| format!("line {line}\n"))
        .collect::<String>();
    let case = json!({"case_id": "x\u{1b}[2J", "status": "Accepted", "big": 0, "input": long});
    folder.write(
        "result.json",
        json!({"cases": [case]})
            .to_string()
            .replace(":0", ":123456789012345678901234567"),
    );
    let mut screen = Screen::open(folder.path(), Lang::En, 80, 24);
    screen
        .shows("not in the")
        .keys("G")
        .shows("Unmarked 1")
        .shows("x␛[2J")
        .shows("123456789012345678901234567")
        .lacks("line 200");
    screen
        .keys("\t\tG")
        .shows("line 200")
        .keys("4")
        .shows("No details at all: a case has no");
}

#[test]
fn a_reload_keeps_the_place_and_a_broken_one_keeps_the_view() {
    let folder = Folder::package();
    folder.write("result.json", result_with_summary(SECRET_INPUT).to_string());
    let mut screen = Screen::open(folder.path(), Lang::En, 80, 24);
    screen.keys("vvj").shows("LEAK");
    folder.write("result.json", "{\"score\": 1, \"det");
    screen
        .reload()
        .shows("result.json:1:18: not valid JSON")
        .shows("LEAK");
    folder.write(
        "result.json",
        "Traceback\n--- STDERR ---\nSyntaxError: oops",
    );
    screen
        .reload()
        .shows("SyntaxError: oops")
        .shows("> ✓ h2")
        .lacks("fixed");
    folder.write("result.json", clean_result().to_string());
    screen
        .reload()
        .shows("0 new, 1 fixed")
        .shows("> ✓ h2")
        .lacks("v1")
        .lacks("LEAK");
}

#[test]
fn a_final_newline_does_not_part_a_value_from_its_badge() {
    let folder = Folder::package();
    folder.rows(
        "hidden.jsonl",
        [json!({"id": "h1", "input": format!("{SECRET_INPUT}\n")})],
    );
    folder.write("result.json", result_with_summary(SECRET_INPUT).to_string());
    Screen::open(folder.path(), Lang::En, 160, 24).shows(&format!("{SECRET_INPUT}␊ LEAK"));
}

#[test]
fn the_solutions_of_a_test_report_can_be_switched() {
    let folder = Folder::package();
    let solution = |name, score, summary| json!({"name": name, "score": score, "details": result_with_summary(summary)["details"]});
    folder.write(
        "result.json",
        json!({"solutions": [solution("good", 100, ""), solution("bad", 50, SECRET_INPUT)]})
            .to_string(),
    );
    let mut screen = Screen::open(folder.path(), Lang::En, 80, 24);
    screen
        .shows("bad score 50.00")
        .keys("s")
        .shows("100.00")
        .keys("k\n")
        .shows("good score")
        .lacks("LEAK")
        .keys("n")
        .shows("bad score")
        .shows("LEAK");
}

/// The README's picture is this snapshot, so it can't drift from the real screen.
#[test]
fn the_picture_in_the_readme_is_current() {
    const CELL: (usize, usize) = (9, 19);
    let buffer = Screen::demo(Lang::En, 120, 21).buffer();
    let (width, height) = (
        CELL.0 * usize::from(buffer.area.width),
        CELL.1 * usize::from(buffer.area.height),
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\" font-size=\"15\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#1b1e24\"/>\n"
    );
    for (row, cells) in buffer.content.chunks(buffer.area.width.into()).enumerate() {
        let mut column = 0;
        for run in cells.chunk_by(|a, b| a.style() == b.style()) {
            let (x, y, length, has) = (
                CELL.0 * column,
                CELL.1 * row,
                CELL.0 * run.len(),
                |modifier| run[0].modifier.contains(modifier),
            );
            let text = run
                .iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .replace('&', "&amp;")
                .replace('<', "&lt;");
            let mut ink = match run[0].fg {
                Color::Red => "#f2777a",
                Color::Green => "#99cc99",
                Color::Yellow => "#ffcc66",
                Color::Cyan => "#66cccc",
                _ if has(Modifier::DIM) => "#8a919e",
                _ => "#d8dee9",
            };
            if has(Modifier::REVERSED) {
                svg += &format!(
                    "<rect x=\"{x}\" y=\"{y}\" width=\"{length}\" height=\"{}\" fill=\"{ink}\"/>\n",
                    CELL.1
                );
                ink = "#1b1e24";
            }
            let looks = [
                (Modifier::BOLD, " font-weight=\"bold\""),
                (Modifier::UNDERLINED, " text-decoration=\"underline\""),
            ];
            let looks: String = looks
                .into_iter()
                .filter(|(modifier, _)| has(*modifier))
                .map(|(_, look)| look)
                .collect();
            if !text.trim().is_empty() {
                svg += &format!(
                    "<text x=\"{x}\" y=\"{}\" textLength=\"{length}\" fill=\"{ink}\"{looks}>{}</text>\n",
                    y + 14,
                    text.replace(' ', "\u{a0}")
                );
            }
            column += run.len();
        }
    }
    svg += "</svg>\n";
    if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        std::fs::write("assets/docs/screen.svg", &svg).unwrap();
    }
    assert!(
        std::fs::read_to_string("assets/docs/screen.svg").unwrap() == svg,
        "run `INSTA_UPDATE=always cargo test picture`"
    );
}

#[test]
fn a_search_that_hides_the_selection_selects_its_first_match() {
    Screen::demo(Lang::En, 80, 24)
        .keys("G/v00\n")
        .shows("Findings for v001");
}

#[test]
fn a_search_through_many_cases_goes_on_between_keys() {
    let folder = Folder::new();
    let input = |n| if n % 10_000 == 0 { "walrus" } else { "wasp" };
    folder.rows(
        "hidden.jsonl",
        (1..=40_000).map(|n| json!({"id": format!("h{n}"), "input": input(n)})),
    );
    let mut screen = Screen::open(folder.path(), Lang::En, 80, 24);
    assert!(screen.keys("G/wal\n").app.has_unfinished_work());
    while screen.app.has_unfinished_work() {
        screen.app.update(Event::Idle);
    }
    screen
        .shows("Hidden 4 ")
        .shows("h10000")
        .shows("h20000")
        .shows("h30000")
        .shows("hidden.jsonl:40000");
}
