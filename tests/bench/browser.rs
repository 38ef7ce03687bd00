//! How long the browser takes to draw.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use caselens::load::Request;
use caselens::messages::Lang;
use caselens::run::Control;
use caselens::target::Target;
use caselens::tui::{App, Event, draw};
use crossterm::event::{Event as Input, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use crate::measure::*;
use crate::workload::{Shape, Workload};

pub fn run(folder: &Path) -> Result {
    let large = Workload::write(&folder.join("large"), LARGE, Shape::ThreeLeaks)?;
    for (what, keys) in [
        ("moving", "jjjkG g"),
        ("next leak", "n"),
        ("filter", "ffLL"),
        ("switching views", "2341"),
        ("typing a search", "/kqzw\n"),
    ] {
        let (frame, settled) = slowest_key(&large, keys)?;
        row(
            &format!("slowest key, {what}"),
            format!("{frame:.1} ms, complete in {settled:.1} ms"),
        );
    }

    Ok(())
}

/// The slowest of these keys to be drawn, and to finish the work that it starts, each by its median.
fn slowest_key(workload: &Workload, keys: &str) -> Result<(f64, f64)> {
    let request = Request {
        package: Some(workload.package.clone()),
        ..Request::default()
    };
    let snapshot = Arc::new(
        request
            .load(&Control::default())
            .map_err(|error| format!("{error:?}"))?,
    );
    let mut terminal = Terminal::new(TestBackend::new(160, 50))?;
    let mut times = vec![(Vec::new(), Vec::new()); keys.len()];
    for _ in 0..5 {
        let (mut app, _) = App::new(
            Target::One(request.clone()),
            Lang::En,
            terminal.get_frame().area(),
        );
        app.update(Event::Loaded(Ok(snapshot.clone()), String::new()));
        for (key, (drawn, complete)) in keys.chars().zip(&mut times) {
            let started = Instant::now();
            app.update(Event::Input(Input::Key(
                if key == '\n' {
                    KeyCode::Enter
                } else {
                    KeyCode::Char(key)
                }
                .into(),
            )));
            terminal.draw(|frame| draw(&app, frame))?;
            drawn.push(started.elapsed().as_secs_f64() * 1e3);
            while app.has_unfinished_work() {
                app.update(Event::Idle);
                terminal.draw(|frame| draw(&app, frame))?;
            }
            complete.push(started.elapsed().as_secs_f64() * 1e3);
        }
    }
    let medians = times
        .into_iter()
        .map(|(drawn, complete)| (median(drawn), median(complete)));
    Ok(medians.fold((0.0, 0.0), |slowest, key| {
        (key.0.max(slowest.0), key.1.max(slowest.1))
    }))
}
