//! A UCI engine in a process of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError};
use vezir::text::Lines;

use super::INTERRUPTED;
use super::limit::TimeControl;

/// How to start one side of the match.
pub struct Contestant {
    pub program: PathBuf,
    pub options: Vec<(String, String)>,
    pub limit: TimeControl,
}

/// Why an engine gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    Crash,
    Stall,
    /// The match was interrupted, which is not the engine's fault.
    Interrupted,
}

/// How long `uciok` and `readyok` may take.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct EngineProcess {
    pub name: String,
    process: Child,
    /// Each line with the time that it arrived.
    output: Receiver<(Instant, String)>,
}

impl EngineProcess {
    pub fn start(contestant: &Contestant) -> Result<Self> {
        let program = contestant.program.display();
        let mut command = Command::new(&contestant.program);
        // In a group of its own, the engine does not get the terminal's Ctrl-C and seem to crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {program}"))?;
        let lines = Lines::new(process.stdout.take().expect("it is piped"));
        let (sender, output) = crossbeam_channel::bounded(4096);
        std::thread::spawn(move || {
            lines
                .flatten()
                .try_for_each(|line| sender.send((Instant::now(), line)))
        });

        let mut player = Self {
            name: program.to_string(),
            process,
            output,
        };
        let offered = player
            .greet()
            .map_err(|silence| anyhow!("{program} did not answer 'uci': {silence:?}"))?;
        for (option, value) in &contestant.options {
            ensure!(
                offered.contains(&option.to_lowercase()),
                "{program} has no option '{option}'"
            );
            player.send(&format!("setoption name {option} value {value}"));
        }
        // An engine that refuses a value would go on to play with another.
        let mut refusals = Vec::new();
        player.send("isready");
        let ready = player.wait_for("readyok", Instant::now() + PATIENCE, |line| {
            if let Some(cause) = line.strip_prefix("info string error: ") {
                refusals.push(cause.to_owned());
            }
        });
        ready.map_err(|silence| anyhow!("{program} did not answer 'isready': {silence:?}"))?;
        match refusals.first() {
            Some(cause) => Err(anyhow!("{program}: {cause}")),
            None => Ok(player),
        }
    }

    /// Learns the engine's name, and returns the names of its options in lower case.
    fn greet(&mut self) -> Result<Vec<String>, Silence> {
        let mut name = self.name.clone();
        let mut options = Vec::new();
        self.send("uci");
        self.wait_for("uciok", Instant::now() + PATIENCE, |line| {
            if let Some(own) = line.strip_prefix("id name ") {
                name = own.to_owned();
            } else if let Some(rest) = line.strip_prefix("option name ")
                && let Some((option, _)) = rest.split_once(" type ")
            {
                options.push(option.to_lowercase());
            }
        })?;
        self.name = name;
        Ok(options)
    }

    /// A dead engine shows at the next wait.
    pub fn send(&mut self, line: &str) {
        if let Some(input) = &mut self.process.stdin {
            input.write_all(format!("{line}\n").as_bytes()).ok();
        }
    }

    pub fn new_game(&mut self) -> Result<(), Silence> {
        self.send("ucinewgame\nisready");
        self.wait_for("readyok", Instant::now() + PATIENCE, |_| {})
            .map(drop)
    }

    /// The next line that starts with `word`, and when it came. Those before it go to `other`.
    pub fn wait_for(
        &mut self,
        word: &str,
        deadline: Instant,
        mut other: impl FnMut(&str),
    ) -> Result<(Instant, String), Silence> {
        while !INTERRUPTED.load(Relaxed) {
            match self.output.recv_timeout(Duration::from_millis(50)) {
                Ok((time, line)) if line.split_whitespace().next() == Some(word) => {
                    return Ok((time, line));
                }
                Ok((time, line)) if time <= deadline => other(&line),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Crash),
                _ if Instant::now() > deadline => return Err(Silence::Stall),
                _ => {}
            }
        }
        Err(Silence::Interrupted)
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.send("stop\nquit");
        self.process.stdin = None;
        // The output ends when the engine does.
        let deadline = Instant::now() + Duration::from_millis(500);
        while Instant::now() < deadline && self.output.recv_deadline(deadline).is_ok() {}
        // A script that starts the engine has children too.
        #[cfg(unix)]
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::KILL,
        )
        .ok();
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
