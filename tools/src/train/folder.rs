//! A run's folder: where it starts or resumes, and what it saves.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vezir::network::Network;

use super::args::TrainArgs;
use super::checkpoint::{Checkpoint, RunProgress};
use super::student::Student;
use crate::files;
use crate::identity::Identity;

const LOG_HEADER: &str = "samples,training loss,held-out loss,held-out error\n";

/// The three files of a run. Each is replaced whole, so a kill at any moment loses only the steps since the
/// last save.
pub struct RunFolder {
    checkpoint: PathBuf,
    network: PathBuf,
    log: PathBuf,
    /// Held while the run lasts, so that a second process cannot write over its files.
    _lock: File,
}

impl RunFolder {
    /// The folder, and the state to go on from. Nothing in it is changed.
    pub fn open(args: &TrainArgs) -> Result<(Self, Checkpoint)> {
        let [checkpoint, network, log, lock] =
            ["checkpoint", "network.nnue", "loss.csv", "lock"].map(|name| args.out.join(name));
        for output in [&checkpoint, &network, &log] {
            files::ensure_apart(output, args.inputs())?;
        }
        let identity = args.identity()?;
        let name = args.out.display();
        fs::create_dir_all(&args.out).with_context(|| format!("cannot create {name}"))?;
        let lock = File::options()
            .write(true)
            .truncate(false)
            .create(true)
            .open(&lock)
            .with_context(|| files::cannot_write(&lock))?;
        lock.try_lock()
            .with_context(|| format!("{name} is in use by another run"))?;

        let folder = Self {
            checkpoint,
            network,
            log,
            _lock: lock,
        };
        let mut state = if folder.checkpoint.exists() {
            folder
                .resume(args, &identity)
                .with_context(|| format!("cannot resume the run in {name}"))?
        } else {
            ensure!(
                !folder.network.exists(),
                "{name} holds another run's network, and no checkpoint; to go on from it, give it as --from with another --out"
            );
            start(args)?
        };
        state.progress.identity = Some(identity);
        Ok((folder, state))
    }

    /// Going on under other settings would give a network that no command describes.
    fn resume(&self, args: &TrainArgs, identity: &Identity) -> Result<Checkpoint> {
        let mut state = load_checkpoint(&self.checkpoint)?;
        if let Some(saved) = &state.progress.identity {
            identity.check(saved).context("it is another run")?;
        } else {
            ensure!(
                args.from.is_none() && args.shape.resolve(None)? == state.student.shape,
                "its checkpoint is of format 1, which does not say how it began; leave out --from and the shape's flags"
            );
            let log = fs::read_to_string(&self.log).unwrap_or_default();
            state.progress.log = log.lines().skip(1).map(|row| format!("{row}\n")).collect();
        }
        Ok(state)
    }

    /// The checkpoint goes first, since the other two files can be made from it again.
    pub fn save(&self, state: &mut Checkpoint) -> Result<()> {
        state.save(&self.checkpoint)?;
        self.publish(state)
    }

    /// Writes the network and the log.
    pub fn publish(&self, state: &mut Checkpoint) -> Result<()> {
        files::replace(&self.network, &state.student.export()?.to_bytes())?;
        files::replace(
            &self.log,
            [LOG_HEADER, &state.progress.log].concat().as_bytes(),
        )
    }
}

fn is_network(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("nnue")
}

fn load_checkpoint(path: &Path) -> Result<Checkpoint> {
    Checkpoint::load(path).with_context(|| files::cannot_read(path))
}

/// The state of a new run. One from a checkpoint keeps the optimiser's running means, unless it adds
/// features.
fn start(args: &TrainArgs) -> Result<Checkpoint> {
    let mut progress = RunProgress {
        step: args.schedule.first_step(),
        ..RunProgress::default()
    };
    ensure!(
        progress.step < args.schedule.last_step(),
        "the schedule leaves nothing to train"
    );
    let import = |network: Network| {
        anyhow::Ok(Student::import(
            &network,
            args.shape.resolve(Some(network.shape()))?,
        )?)
    };
    let student = match &args.from {
        None => Student::random(args.shape.resolve(None)?, args.seed)?,
        Some(path) if is_network(path) => {
            import(Network::open(path).with_context(|| files::cannot_read(path))?)?
        }
        Some(path) => {
            let Checkpoint {
                mut student,
                progress: before,
            } = load_checkpoint(path)?;
            // The log goes on counting samples where the other run stopped.
            progress.earlier_steps =
                (before.earlier_steps + before.step).saturating_sub(progress.step);
            if args.shape.resolve(Some(student.shape))? == student.shape {
                student
            } else {
                import(student.export()?)?
            }
        }
    };
    Ok(Checkpoint { student, progress })
}
