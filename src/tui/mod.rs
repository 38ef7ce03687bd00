//! The browser. Threads feed one channel in `session`; `update` turns each event into a new `state`
//! and effects; `views` only reads, and draws with `widgets`. `difference` compares a reply with its answer.

mod difference;
mod jobs;
mod keys;
mod session;
mod state;
mod terminal;
mod update;
mod views;
mod widgets;
mod worker;

pub use jobs::write_case;
pub use session::{Settings, browse};
pub use state::{App, Preferences};
pub use update::{Effect, Event};
pub use views::draw;
