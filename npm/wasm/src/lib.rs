//! The engine as a WebAssembly module, for `vezir.js`.
//!
//! The program serves UCI with two threads, one that reads and one that searches. Here they take turns.
//! `work` runs the session, and pauses now and then; during a pause JavaScript calls `read_input`,
//! which runs the dispatcher. The two borrow nothing from each other, so a pause may come anywhere.
//!
//! A module serves either UCI or the typed API, whose two halves are in `service`.
#![cfg(target_family = "wasm")]

mod describe;
mod request;
mod service;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use vezir::Engine;
use vezir::uci::{self, Dispatcher, Session};

mod host {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub safe fn print(text: *const u8, length: usize);
        /// In milliseconds.
        pub safe fn now() -> f64;
        /// From 0 up to 1.
        pub safe fn random() -> f64;
        /// Returns once the pending messages have been read, or once another has come.
        pub safe fn pause(until_message: bool);
    }
}

struct JavaScript;

impl vezir::Host for JavaScript {
    fn now(&self) -> Duration {
        Duration::from_micros((host::now() * 1e3) as u64)
    }

    fn random_seed(&self) -> u64 {
        host::random().to_bits()
    }

    fn take_turn(&self) {
        host::pause(false);
    }

    fn wait(&self) -> bool {
        host::pause(true);
        true
    }
}

/// Room for the local variables of every call in the deepest search.
const SAVED_STACK_WORDS: usize = 1 << 18;

/// The half that takes the input.
enum Receiver {
    Uci(Dispatcher),
    Typed,
}

/// The half that owns the engine.
enum Searcher {
    Uci(Box<Session>),
    Typed(Box<Engine>),
}

thread_local! {
    /// `None` once the input has ended.
    static RECEIVER: RefCell<Option<Receiver>> = const { RefCell::new(None) };
    static SEARCHER: RefCell<Option<Searcher>> = const { RefCell::new(None) };
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SAVED_STACK: Cell<*mut usize> = const { Cell::new(std::ptr::null_mut()) };
}

fn print(text: &str) {
    host::print(text.as_ptr(), text.len());
}

/// Makes the engine, for the typed API or for UCI, and says whether that worked.
#[unsafe(no_mangle)]
extern "C" fn start(typed: bool) -> bool {
    // A panic ends in a trap, which would not say what went wrong.
    std::panic::set_hook(Box::new(|panic| {
        print(&format!("info string error: {panic}").replace('\n', " "))
    }));
    vezir::set_host(&JavaScript);

    // Asyncify wants two addresses at the front: where its free room starts, and where it ends.
    let stack = vec![0; SAVED_STACK_WORDS].leak();
    let room = stack[2..].as_mut_ptr_range();
    stack[0] = room.start.expose_provenance();
    stack[1] = room.end.expose_provenance();
    SAVED_STACK.set(stack.as_mut_ptr());

    let Some((receiver, searcher)) = connect(typed) else {
        return false;
    };
    RECEIVER.set(Some(receiver));
    SEARCHER.set(Some(searcher));
    true
}

fn connect(typed: bool) -> Option<(Receiver, Searcher)> {
    if typed {
        let engine = Engine::new().ok()?;
        return Some((Receiver::Typed, Searcher::Typed(Box::new(engine))));
    }
    let (dispatcher, session) = uci::connect(print).ok()?;
    Some((Receiver::Uci(dispatcher), Searcher::Uci(Box::new(session))))
}

/// Where Asyncify keeps a paused search.
#[unsafe(no_mangle)]
extern "C" fn saved_stack() -> *mut usize {
    SAVED_STACK.get()
}

/// Where to write `length` bytes for `read_input`.
#[unsafe(no_mangle)]
extern "C" fn input_buffer(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.resize(length, 0);
        input.as_mut_ptr()
    })
}

/// Takes the line or lines in the buffer.
#[unsafe(no_mangle)]
extern "C" fn read_input() {
    let input = INPUT.take();
    for line in input.split(|&byte| byte == b'\n') {
        let has_quit = RECEIVER.with_borrow_mut(|receiver| match receiver {
            Some(Receiver::Uci(dispatcher)) => dispatcher.dispatch(line).is_break(),
            Some(Receiver::Typed) => {
                service::receive(&String::from_utf8_lossy(line));
                false
            }
            None => true,
        });
        if has_quit {
            return end_input();
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn end_input() {
    RECEIVER.set(None);
}

/// Carries out all that is queued, and says whether more can come.
#[unsafe(no_mangle)]
extern "C" fn work() -> bool {
    SEARCHER.with_borrow_mut(|searcher| match searcher {
        Some(Searcher::Uci(session)) => session.run_queued(),
        Some(Searcher::Typed(engine)) => service::run_queued(engine),
        None => {}
    });
    RECEIVER.with_borrow(Option::is_some)
}
