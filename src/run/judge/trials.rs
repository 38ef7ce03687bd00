//! Runs that are cheap and that repeat: a player or a solution, against the package with some files changed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Instant, SystemTime};

use super::evaluator::{Evaluator, Setup, Timing};
use super::note::{Note, NoteReader, Piece};
use super::relay::Solver;
use super::session::{START_UP, Session, TICK};
use super::{Conditions, Judge, Player};
use crate::error::Result;
use crate::outcome::Outcome;
use crate::run::sandbox::{Busy, Pipe};
use crate::run::solution::Solution;

const SECONDS_A_DAY: u64 = 24 * 60 * 60;

/// Use it from threads that outlive it, such as rayon's: a sandbox ends with the thread that started it.
pub struct Trials<'a> {
    judge: &'a Judge<'a>,
    timing: Timing,
    /// One is started for each trial that finds none here.
    idle: Mutex<Vec<Server>>,
    first_start: Once,
    can_serve: AtomicBool,
}

enum Server {
    Starting(Evaluator),
    Ready(Evaluator),
}

impl<'a> Trials<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        // Today's date, at a time that is the same from one check to the next.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let epoch = now.as_secs() / SECONDS_A_DAY * SECONDS_A_DAY;
        Self {
            judge,
            timing: Timing::Repeating { epoch },
            idle: Mutex::default(),
            first_start: Once::new(),
            can_serve: Evaluator::can_serve(judge).into(),
        }
    }

    /// Each change replaces or adds a file, by its name in the package.
    pub fn play(
        &self,
        player: &mut dyn Player,
        changes: &[(String, Vec<u8>)],
        conditions: &Conditions,
    ) -> Result<Outcome> {
        self.run(Setup::new(changes), conditions, |_| {
            Ok(Solver::Player(player))
        })
    }

    /// The solution's own process is fresh and keeps real time. The gateway echoes.
    pub fn submit(&self, solution: &Solution, changes: &[(String, Vec<u8>)]) -> Result<Outcome> {
        self.submit_under(solution, changes, &Conditions::default())
    }

    pub fn submit_under(
        &self,
        solution: &Solution,
        changes: &[(String, Vec<u8>)],
        conditions: &Conditions,
    ) -> Result<Outcome> {
        let setup = self.judge.setup_for(solution, changes);
        let solver = |evaluator: &Evaluator| self.judge.solver_for(solution, evaluator);
        Ok(self
            .judge
            .credited(self.run(setup, conditions, solver)?, solution))
    }

    fn run<'p>(
        &self,
        setup: Setup<'_>,
        conditions: &Conditions,
        solver: impl FnOnce(&Evaluator) -> Result<Solver<'p>>,
    ) -> Result<Outcome> {
        let busy = Busy::start()?;
        let setup = &setup.under(conditions);
        // A fork has its server's hashes.
        let server = if conditions.hash_seed == 0 {
            self.ready_server(&busy)?
        } else {
            None
        };
        let mut evaluator = match server {
            Some(mut server) => server.request(self.judge, setup).map(|()| server)?,
            None => Evaluator::start(self.judge, self.timing, setup)?,
        };
        let solver = solver(&evaluator)?;
        let outcome = Session::new(self.judge, &mut evaluator, solver, None).play(&busy)?;
        if evaluator.is_server {
            self.idle().push(Server::Ready(evaluator));
        }
        Ok(outcome)
    }

    fn ready_server(&self, busy: &Busy) -> Result<Option<Evaluator>> {
        if !self.can_serve.load(Ordering::Relaxed) {
            return Ok(None);
        }
        self.first_start.call_once(|| self.start_pair());
        let idle = self.idle().pop();
        let server = match idle {
            Some(Server::Ready(server)) => return Ok(Some(server)),
            Some(Server::Starting(server)) => server,
            None => Evaluator::start_server(self.judge, self.timing)?,
        };
        let server = self.once_ready(server, busy)?;
        if server.is_none() {
            self.can_serve.store(false, Ordering::Relaxed);
        }
        Ok(server)
    }

    /// The first trial often runs alone. A second server imports its libraries meanwhile.
    fn start_pair(&self) {
        let count = rayon::current_num_threads().min(2);
        let servers = (0..count).flat_map(|_| Evaluator::start_server(self.judge, self.timing));
        let servers: Vec<_> = servers.map(Server::Starting).collect();
        self.idle().extend(servers);
    }

    /// Gives nothing if the server can't fork. What the libraries print as they load is dropped.
    fn once_ready(&self, mut server: Evaluator, busy: &Busy) -> Result<Option<Evaluator>> {
        let started_at = Instant::now();
        let mut stdout = NoteReader::default();
        let mut stderr = NoteReader::default();
        let mut ready_pipes = 0;
        while ready_pipes < 2 {
            busy.check()?;
            self.judge.control.check()?;
            if started_at.elapsed() > START_UP || server.container.passed_cap().is_some() {
                return Ok(None);
            }
            let pieces = match server.inbox().next_within(TICK) {
                Some(chunk) if chunk.bytes.is_empty() => return Ok(None),
                Some(chunk) if chunk.pipe == Pipe::Stdout => stdout.read(&chunk.bytes),
                Some(chunk) => stderr.read(&chunk.bytes),
                None => continue,
            };
            ready_pipes += usize::from(pieces.contains(&Piece::Note(Note::Ready)));
        }
        Ok(Some(server))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Server>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
