//! How long an engine may think, and its clock during a game.

use std::str::FromStr;
use std::time::Duration;

use vezir::chess::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeControl {
    /// `moves` moves in `base`, again and again; or with `None`, the whole game.
    Clock {
        moves: Option<u32>,
        base: Duration,
        increment: Duration,
    },
    MoveTime(Duration),
    Nodes(u64),
    Depth(u64),
}

#[derive(Debug, thiserror::Error)]
#[error("expected seconds such as 2+0.02 or 40/60, or nodes=N, depth=N or movetime=MS")]
pub struct NotATimeControl;

impl FromStr for TimeControl {
    type Err = NotATimeControl;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text).ok_or(NotATimeControl)
    }
}

impl TimeControl {
    fn read(text: &str) -> Option<Self> {
        if let Some((kind, number)) = text.split_once('=') {
            let number: u64 = number.parse().ok().filter(|&number| number > 0)?;
            return match kind {
                "nodes" => Some(Self::Nodes(number)),
                "depth" => Some(Self::Depth(number)),
                "movetime" => Some(Self::MoveTime(Duration::from_millis(number.min(1 << 40)))),
                _ => None,
            };
        }
        let (moves, text) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
            None => (None, text),
        };
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|&seconds| seconds < 1e9)?;
            Duration::try_from_secs_f64(seconds).ok()
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        Some(Self::Clock {
            moves,
            base: seconds(base).filter(|base| !base.is_zero())?,
            increment: seconds(increment)?,
        })
    }

    /// The value of PGN's `TimeControl` tag.
    pub fn tag(self) -> String {
        let Self::Clock {
            moves,
            base,
            increment,
        } = self
        else {
            return "-".into();
        };
        let moves = moves.map_or(String::new(), |moves| format!("{moves}/"));
        format!("{moves}{}+{}", base.as_secs_f64(), increment.as_secs_f64())
    }
}

pub struct MatchClock {
    limit: TimeControl,
    left: Duration,
    moves_made: u32,
}

impl MatchClock {
    pub fn new(limit: TimeControl) -> Self {
        let left = if let TimeControl::Clock { base, .. } = limit {
            base
        } else {
            Duration::ZERO
        };
        Self {
            limit,
            left,
            moves_made: 0,
        }
    }

    /// What the next move may take, if it is timed.
    pub fn allowance(&self) -> Option<Duration> {
        match self.limit {
            TimeControl::Clock { .. } => Some(self.left),
            TimeControl::MoveTime(time) => Some(time),
            TimeControl::Nodes(_) | TimeControl::Depth(_) => None,
        }
    }

    pub fn spend(&mut self, time: Duration) {
        self.moves_made += 1;
        if let TimeControl::Clock {
            moves,
            base,
            increment,
        } = self.limit
        {
            self.left = self.left.saturating_sub(time) + increment;
            if moves.is_some_and(|moves| self.moves_made.is_multiple_of(moves)) {
                self.left += base;
            }
        }
    }

    /// The arguments of `go` for `side`, from White's timer and Black's.
    pub fn go_arguments(timers: &[Self; 2], side: Color) -> String {
        let own = &timers[side.index()];
        match own.limit {
            TimeControl::Nodes(nodes) => format!("nodes {nodes}"),
            TimeControl::Depth(depth) => format!("depth {depth}"),
            TimeControl::MoveTime(time) => format!("movetime {}", time.as_millis()),
            TimeControl::Clock { moves, .. } => {
                let mut fields = Vec::new();
                for (timer, letter) in timers.iter().zip(["w", "b"]) {
                    if let TimeControl::Clock { increment, .. } = timer.limit {
                        fields.push(format!("{letter}time {}", timer.left.as_millis()));
                        fields.push(format!("{letter}inc {}", increment.as_millis()));
                    }
                }
                if let Some(moves) = moves {
                    fields.push(format!("movestogo {}", moves - own.moves_made % moves));
                }
                fields.join(" ")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_ends_with_more_time() {
        let mut timers = ["2/1.5+0.1", "3"].map(|text| MatchClock::new(text.parse().unwrap()));
        timers[0].spend(Duration::from_millis(400));
        assert_eq!(
            MatchClock::go_arguments(&timers, Color::White),
            "wtime 1200 winc 100 btime 3000 binc 0 movestogo 1"
        );
        timers[0].spend(Duration::from_millis(200));
        assert_eq!(timers[0].allowance(), Some(Duration::from_millis(2600)));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "", "0", "-1+1", "1+nan", "0/5", "nodes=0", "plies=3", "1e300",
        ] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
