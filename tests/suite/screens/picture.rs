//! The README's picture is drawn here, so it can't drift from the real screen.

use std::fmt::Write;
use std::{env, fs};

use caselens::messages::Lang;
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use super::Screen;
use crate::support::needs_sandbox;

const FILE: &str = "assets/docs/screen.svg";
const CELL_WIDTH: usize = 9;
const CELL_HEIGHT: usize = 19;
const BASELINE: usize = 14;
const PAPER: &str = "#1b1e24";
const FONT: &str = r#"font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="15""#;

#[test]
fn the_picture_in_the_readme_is_current() {
    needs_sandbox!();
    let svg = svg(&Screen::demo(Lang::En, 136, 25).keys("Ry2gj").buffer());
    if env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        fs::write(FILE, &svg).unwrap();
    }
    let is_current = fs::read_to_string(FILE).unwrap() == svg;
    assert!(is_current, "run `INSTA_UPDATE=always cargo test picture`");
}

fn svg(buffer: &Buffer) -> String {
    let columns = usize::from(buffer.area.width);
    let width = CELL_WIDTH * columns;
    let height = CELL_HEIGHT * usize::from(buffer.area.height);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" {FONT}>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"{PAPER}\"/>\n"
    );
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let mut column = 0;
        for run in cells.chunk_by(|a, b| a.style() == b.style()) {
            write_run(&mut svg, run, CELL_WIDTH * column, CELL_HEIGHT * row).unwrap();
            column += run.len();
        }
    }
    svg + "</svg>\n"
}

/// Cells of one style.
fn write_run(svg: &mut String, cells: &[Cell], x: usize, y: usize) -> std::fmt::Result {
    let length = CELL_WIDTH * cells.len();
    let has = |modifier| cells[0].modifier.contains(modifier);
    let mut ink = ink(&cells[0]);
    if has(Modifier::REVERSED) {
        writeln!(
            svg,
            r#"<rect x="{x}" y="{y}" width="{length}" height="{CELL_HEIGHT}" fill="{ink}"/>"#
        )?;
        ink = PAPER;
    }
    let text = String::from_iter(cells.iter().map(Cell::symbol));
    if text.trim().is_empty() {
        return Ok(());
    }
    let y = y + BASELINE;
    write!(
        svg,
        r#"<text x="{x}" y="{y}" textLength="{length}" fill="{ink}""#
    )?;
    if has(Modifier::BOLD) {
        write!(svg, r#" font-weight="bold""#)?;
    }
    if has(Modifier::UNDERLINED) {
        write!(svg, r#" text-decoration="underline""#)?;
    }
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    writeln!(svg, ">{}</text>", text.replace(' ', "\u{a0}"))
}

fn ink(cell: &Cell) -> &'static str {
    match cell.fg {
        Color::Red => "#f2777a",
        Color::Green => "#99cc99",
        Color::Yellow => "#ffcc66",
        Color::Blue => "#6699cc",
        Color::Magenta => "#cc99cc",
        Color::Cyan => "#66cccc",
        _ if cell.modifier.contains(Modifier::DIM) => "#8a919e",
        _ => "#d8dee9",
    }
}
