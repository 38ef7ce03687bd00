//! One load, from the request to its last snapshot.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Instant;

use rayon::ThreadPoolBuilder;

use super::results::Written;
use super::{ExceptionSource, PackageDigest, Request, ResultSource, Snapshot};
use crate::audit::public::Published;
use crate::audit::{self, Asked, Audit, Inputs, NotRun, Provenance};
use crate::config::{self, Config, Exception};
use crate::error::{Failure, Result};
use crate::outcome::Outcome;
use crate::outcome::mutation::{Mutation, Unfit};
use crate::package::{DataPaths, Hints, Package, Tree};
use crate::run::{self, Control, Runner};
use crate::source::FileName;

type OnStep<'a> = Option<&'a (dyn Fn(Snapshot) + Sync)>;

/// What the snapshots of one load share.
pub(super) struct Loader<'a> {
    request: &'a Request,
    package: Option<Arc<Package>>,
    digest: Option<PackageDigest>,
    exceptions: Vec<Exception>,
    provenance: Provenance,
}

/// What the configuration says for one package.
#[derive(Default)]
struct Configured {
    data: DataPaths,
    exceptions: Vec<Exception>,
    unread: Option<FileName>,
}

impl<'a> Loader<'a> {
    pub fn load(request: &'a Request, control: &Control, on_step: OnStep<'_>) -> Result<Snapshot> {
        let tree = request.open_tree()?;
        let read_results = || request.results.read(tree.as_deref());
        let (loader, written) = rayon::join(|| Self::new(request, tree.clone()), read_results);
        let mut loader = loader?;
        let written = match (&request.results, loader.package.clone()) {
            (ResultSource::Run(_), Some(package)) if !package.manifest.mode.has_evaluator() => {
                Written::in_package(&package.tree)?
            }
            (ResultSource::Run(runner), Some(package)) => {
                loader.provenance.asked = Asked {
                    run: true,
                    mutate: runner.is_to_mutate(&package),
                    probe: runner.options.probe && runner.options.chosen_probe().is_none(),
                };
                loader.provenance.has_mock_llm = runner.options.llm.is_none();
                let ran = loader.run(runner, &package, control, on_step);
                if loader.provenance.asked.mutate {
                    loader.provenance.mutation = Some(match &ran {
                        Ok(outcomes) => runner.mutate(&package, outcomes, control)?,
                        Err(_) => Mutation::Unfit(Unfit::NoSolution),
                    });
                }
                loader.or_saved(ran, &package)?
            }
            (ResultSource::Exec(command), _) => {
                let (outcomes, status) = run::exec(command, control)?;
                loader.provenance.failed_command = (!status.success()).then(|| status.code());
                outcomes.into()
            }
            _ => written?,
        };
        control.check()?;
        Ok(loader.snapshot(written, true))
    }

    fn new(request: &'a Request, tree: Option<Arc<Tree>>) -> Result<Self> {
        let configured = Configured::read(request, tree.as_deref())?;
        let hints = request.hints(configured.data);
        let (package, digest) = rayon::join(
            || tree.clone().map(|tree| Package::read(tree, &hints)),
            || tree.as_deref().map(PackageDigest::of),
        );
        Ok(Self {
            request,
            package: package.transpose()?.map(Arc::new),
            digest: digest.transpose()?,
            exceptions: configured.exceptions,
            provenance: Provenance {
                unread_config: configured.unread,
                ..Provenance::default()
            },
        })
    }

    fn run(
        &self,
        runner: &Runner,
        package: &Package,
        control: &Control,
        on_step: OnStep<'_>,
    ) -> Result<Vec<Outcome>> {
        let Some(on_step) = on_step else {
            return runner.run(package, control, &|_| ());
        };
        let (sender, ended) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || self.show_steps(&ended, on_step));
            let outcomes = runner.run(package, control, &|outcome| {
                _ = sender.send(outcome.clone())
            });
            drop(sender);
            outcomes
        })
    }

    /// Audits the runs so far whenever more have ended.
    fn show_steps(&self, ended: &mpsc::Receiver<Outcome>, on_step: &(dyn Fn(Snapshot) + Sync)) {
        // The usual threads are all waiting for runs.
        let Ok(threads) = ThreadPoolBuilder::new().build() else {
            return;
        };
        let mut outcomes = Vec::new();
        let mut rested_at = Instant::now();
        while let Ok(outcome) = ended.recv() {
            outcomes.push(outcome);
            loop {
                match ended.recv_timeout(rested_at.saturating_duration_since(Instant::now())) {
                    Ok(outcome) => outcomes.push(outcome),
                    Err(mpsc::RecvTimeoutError::Timeout) => break,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
            let started = Instant::now();
            on_step(threads.install(|| self.snapshot(outcomes.clone().into(), false)));
            // Each step audits every run again, so the steps leave most of the time to the runs.
            rested_at = Instant::now() + started.elapsed() * 3;
        }
    }

    /// A package that can't be run is checked with its saved result, so that the leaks in that aren't lost.
    fn or_saved(&mut self, ran: Result<Vec<Outcome>>, package: &Package) -> Result<Written> {
        let (mut outcomes, why, refusal) = match ran {
            Ok(outcomes) if outcomes.iter().any(|outcome| outcome.result.is_some()) => {
                return Ok(outcomes.into());
            }
            Ok(outcomes) => (outcomes, NotRun::NoResult, None),
            Err(error) => match error.failure {
                Failure::NoEvaluator => (Vec::new(), NotRun::NoEvaluator, Some(error)),
                Failure::NoSolution => (Vec::new(), NotRun::NoSolution, Some(error)),
                _ => return Err(error),
            },
        };
        let saved = Written::in_package(&package.tree)?;
        // A manifest is worth checking before there is an evaluator.
        let is_worth_checking = !saved.outcomes.is_empty()
            || self.request.is_in_bank
            || (why == NotRun::NoEvaluator && package.manifest.file.is_some());
        if let Some(error) = refusal.filter(|_| !is_worth_checking) {
            return Err(error);
        }
        self.provenance.not_run = Some(why);
        outcomes.extend(saved.outcomes);
        Ok(Written { outcomes, ..saved })
    }

    fn snapshot(&self, written: Written, is_finished: bool) -> Snapshot {
        let package = self.package.as_deref();
        let tree = package.map(|package| &*package.tree);
        let name = self.request.name.as_deref().unwrap_or_default();
        let exceptions = config::Index::new(&self.exceptions, name, tree);
        let provenance = Provenance {
            is_unfinished: !is_finished,
            saved_at: written.saved_at,
            unread_results: written.unread.len(),
            ..self.provenance.clone()
        };
        let Audit {
            findings,
            causes,
            cause_of,
            pairings,
            calls,
            coverage,
            checks,
            verdict,
            gaps,
        } = audit::audit_all(&Inputs {
            name,
            package,
            outcomes: &written.outcomes,
            bank: &self.request.bank,
            provenance: &provenance,
            exceptions: &exceptions,
        });

        let exceptions = exceptions.applied(&causes, &findings);
        Snapshot {
            name: self.request.name.clone(),
            package: self.package.clone(),
            digest: self.digest,
            provenance,
            checks,
            verdict,
            outcomes: written.outcomes,
            unread: written.unread,
            pairings,
            calls,
            coverage,
            findings,
            causes,
            cause_of,
            gaps,
            exceptions,
        }
    }
}

impl Request {
    /// What the package makes public. None if it can't be read, which its own load reports.
    pub fn published(&self) -> Option<Published> {
        let tree = self.open_tree().ok()??;
        let configured = Configured::read(self, Some(&tree)).ok()?;
        let package = Package::read(tree, &self.hints(configured.data)).ok()?;
        Some(Published::of(self.name.as_deref()?, &package))
    }

    fn open_tree(&self) -> Result<Option<Arc<Tree>>> {
        let Some(root) = &self.package else {
            return Ok(None);
        };
        let tree = Tree::open(root)?;
        if tree.files().is_empty()
            && matches!(self.results, ResultSource::Saved | ResultSource::Run(_))
        {
            return Err(Failure::EmptyFolder.in_file(root));
        }
        Ok(Some(Arc::new(tree)))
    }

    fn hints(&self, configured: DataPaths) -> Hints {
        Hints {
            flags: self.data.clone(),
            configured,
            results: self.results.paths().to_vec(),
        }
    }
}

impl Configured {
    fn read(request: &Request, tree: Option<&Tree>) -> Result<Self> {
        let own =
            tree.and_then(|tree| Some(tree.text(tree.find(config::FILE)?).and_then(Config::open)));
        let is_trusted = matches!(request.exceptions, ExceptionSource::Own);
        let mut configured = Self {
            exceptions: request.reviewers_exceptions()?,
            ..Self::default()
        };
        match own {
            Some(Ok(own)) => {
                configured.data = own.data()?;
                if is_trusted {
                    configured.exceptions = own.exceptions()?;
                }
            }
            Some(Err(error)) if is_trusted => return Err(error),
            Some(Err(_)) => configured.unread = tree.map(|tree| tree.file_name(config::FILE)),
            None => {}
        }
        let name = request.name.as_deref().unwrap_or_default();
        configured
            .exceptions
            .retain(|exception| exception.is_for(name));
        Ok(configured)
    }
}

impl From<Vec<Outcome>> for Written {
    fn from(outcomes: Vec<Outcome>) -> Self {
        Self {
            outcomes,
            ..Self::default()
        }
    }
}
