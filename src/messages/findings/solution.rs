//! The words for a solution that failed.

use super::{Explain, Words};
use crate::audit::rules::solution::Failed;
use crate::messages::Lang;

impl Explain for Failed {
    fn message(&self, _: &Words<'_>) -> String {
        match *self {}
    }

    fn help(&self, _: Lang) -> String {
        match *self {}
    }
}
