//! Room on the stack. A search recurses up to 240 plies and can need a megabyte, which is all that
//! Windows gives a main thread, and an overflow ends the process. Nothing tells how much a caller has
//! left, so a search runs only on threads that were started here.

use std::cell::Cell;
use std::io;
use std::panic::resume_unwind;
use std::thread::{self, Builder, Scope, ScopedJoinHandle};

use crate::platform;

/// Enough for an unoptimised build too. It is only address space until it is used.
pub const STACK_BYTES: usize = 16 << 20;

thread_local! {
    static HAS_ROOM: Cell<bool> = const { Cell::new(false) };
}

/// Starts a thread on which searches run in place, and so cost no further thread each.
pub fn spawn_scoped<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, || {
            HAS_ROOM.set(true);
            work()
        })
}

/// Calls `work` once, with room for a search, and waits for it.
pub fn run<T: Send>(mut work: impl FnMut() -> T + Send) -> T {
    run_with_listener(|_| work(), &mut |()| {})
}

/// As [`run`], while `listener` hears on this thread whatever `work` tells. `work` waits for it each
/// time, just as for a plain call. `listener` must not panic, or an endless `work` would never return.
pub fn run_with_listener<T: Send, Message: Send>(
    mut work: impl FnMut(&mut dyn FnMut(Message)) -> T + Send,
    listener: &mut dyn FnMut(Message),
) -> T {
    // In WebAssembly the size of the one stack is set when the module is linked.
    if !platform::HAS_THREADS || HAS_ROOM.get() {
        return work(listener);
    }
    let elsewhere = thread::scope(|scope| {
        let (sender, messages) = crossbeam_channel::bounded(1);
        let (heard, acknowledgements) = crossbeam_channel::bounded(1);
        let work = &mut work;
        let tell = move |message| _ = sender.send(message).map(|()| acknowledgements.recv());
        let thread = spawn_scoped(scope, move || work(&mut { tell })).ok()?;
        for message in messages {
            listener(message);
            heard.send(()).ok();
        }
        Some(thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    // If the system has no thread to give, this stack is the best there is.
    elsewhere.unwrap_or_else(|| work(listener))
}
