//! The browser. Threads feed one channel; [`App`] turns each event into effects; `draw` only reads.

mod app;
mod board;
mod browser;
mod cursor;
mod draw;
mod filter;
mod item;
mod keys;
mod layout;
mod session;
mod sheet;
mod shelf;
mod terminal;
mod theme;
mod worker;

pub use app::{App, Effect, Event};
pub use draw::draw;
pub use session::{Settings, browse};
