//! Does tasks on several threads, and hands on their results in the order of the tasks.

use std::io;
use std::thread::{self, Builder};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use crate::engine::stack;

/// How many tasks may be begun before the oldest is finished. It bounds the memory, and is wide
/// enough that one long game does not leave the other workers idle.
pub fn window(workers: usize) -> usize {
    32 * workers
}

/// Each of `states` gets a thread. `finish` runs on the calling thread.
pub fn map_in_order<T: Send, R: Send, S: Send>(
    tasks: impl Iterator<Item = T> + Send,
    states: Vec<S>,
    work: impl Fn(&mut S, T) -> R + Sync,
    finish: impl FnMut(R),
) -> io::Result<()> {
    // Each task has a channel for its one result. Those channels queue up in order, whoever fills them.
    let (queue, queued) = bounded::<Receiver<R>>(window(states.len()));
    let (offer, offered) = unbounded::<(T, Sender<R>)>();
    let work = &work;
    // The channels move in here, so that an early return closes them and lets every thread end.
    thread::scope(move |scope| {
        for mut state in states {
            let offered = offered.clone();
            let serve = move || {
                offered
                    .iter()
                    .try_for_each(|(task, result)| result.send(work(&mut state, task)).ok())
            };
            stack::spawn_scoped(scope, serve)?;
        }
        drop(offered);
        let hand_out = move |task| {
            let (result, awaited) = bounded(1);
            queue.send(awaited).ok()?;
            offer.send((task, result)).ok()
        };
        Builder::new().spawn_scoped(scope, move || {
            tasks.map(hand_out).all(|sent| sent.is_some())
        })?;
        // A result is missing only if its worker panicked, and the scope passes that panic on.
        queued
            .into_iter()
            .map_while(|awaited| awaited.recv().ok())
            .for_each(finish);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn results_keep_their_order_and_reading_stays_within_the_window() {
        let (release, released) = bounded(1);
        let read = AtomicUsize::new(0);
        let mut results = Vec::new();
        let tasks = (0..500).inspect(|_| _ = read.fetch_add(1, SeqCst));
        // The first task ends only after many later ones.
        let work = |(): &mut (), task| {
            match task {
                0 => released.recv().unwrap(),
                50 => release.send(()).unwrap(),
                _ => {}
            }
            task
        };
        let finish = |result| {
            assert!(read.load(SeqCst) <= results.len() + window(2) + 2);
            results.push(result);
        };
        map_in_order(tasks, vec![(); 2], work, finish).unwrap();
        assert!(results.into_iter().eq(0..500));
    }
}
