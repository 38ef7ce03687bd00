//! How a run ends.

use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// A signal leaves no code.
    Exited(Option<i32>),
    /// The platform would give a verdict: it let a call timeout or a missing function through, or it hung.
    PassedOn,
    Stopped(Cap),
}

/// A mistake after which a call waits for a reply that never reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hang {
    /// Each runner has a thread that reads the replies, and drops those that are another's.
    SecondRunner,
    /// The call's frame went where `sys.stdout` was redirected to.
    RedirectedCall,
    /// A capability's handler runs on that very thread.
    CallInHandler,
    /// That thread does not follow a fork.
    CallInChild,
}

/// A bound on what a run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cap {
    /// The time until the first output.
    StartUp(Duration),
    Time(Duration),
    Memory {
        megabytes: u64,
    },
    Processes,
    Disk,
    Output,
    LlmCalls,
    LlmTime,
}

impl Cap {
    /// Threads count too, as in the platform's containers.
    pub const PROCESSES: usize = 256;
    /// What may be written, beyond the files that a process is given.
    pub const DISK_BYTES: u64 = 1 << 30;
    /// What may be written to one stream.
    pub const OUTPUT_BYTES: u64 = 256 << 20;
    /// How often one run may start the `--llm` command, which may cost money.
    pub const LLM_CALLS: usize = 500;
    /// How long that command may take for one reply.
    pub const LLM_TIME: Duration = Duration::from_secs(120);
}

/// An exception that the evaluator did not catch. Its message may quote data, so that is left out.
#[derive(Clone)]
pub struct Uncaught {
    pub class: String,
    pub mishap: Mishap,
}

/// What an exception stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mishap {
    Syntax,
    MissingModule(String),
    MissingFile,
    /// The system refused memory, or room for a file, before any measurement showed the need.
    NoMemory,
    NoRoom,
    /// A call timed out, or found no function.
    NoReply,
    /// The solution raised an exception, or sent a value that can't be passed on.
    BadReply,
    Gateway,
    Other,
}
