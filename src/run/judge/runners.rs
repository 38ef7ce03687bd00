//! What went wrong inside the evaluator's SDK, and so is in no frame. `runners.py` tells of it.

use std::cell::OnceCell;

use serde::Deserialize;

use super::frame;
use crate::outcome::run::{Fault, Hang, Origin, Unsent};
use crate::package::{Lookup, Package};

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunnerEvent {
    Hang {
        hang: Hang,
        file: String,
        line: usize,
    },
    Unsent {
        function: String,
        /// The nearest JSON to the arguments.
        args: String,
        fault: Fault,
    },
}

pub struct Runners<'a> {
    package: &'a Package,
    lookup: OnceCell<Lookup>,
    pub unsent: Vec<Unsent>,
    pub hang: Option<(Hang, Option<Origin>)>,
}

impl<'a> Runners<'a> {
    pub fn new(package: &'a Package) -> Self {
        Self {
            package,
            lookup: OnceCell::new(),
            unsent: Vec::new(),
            hang: None,
        }
    }

    pub fn notice(&mut self, event: RunnerEvent) {
        let Package { tree, cases, .. } = self.package;
        match event {
            RunnerEvent::Hang { hang, file, line } => {
                let file = tree.find(&file).map(|file| tree.file_name(&file.name));
                let origin = file.map(|file| Origin { file, line });
                self.hang.get_or_insert((hang, origin));
            }
            RunnerEvent::Unsent {
                function,
                args,
                fault,
            } => {
                let case = frame::parse(&args).and_then(|(args, _)| {
                    let lookup = self.lookup.get_or_init(|| Lookup::new(cases));
                    lookup.find(args.json()).case()
                });
                self.unsent.push(Unsent {
                    function,
                    case,
                    fault,
                });
            }
        }
    }
}
