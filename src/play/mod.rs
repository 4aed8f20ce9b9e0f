//! `vezir play`: a board in the browser. The rules and the clocks are here; the page only shows them.
//!
//! A request passes `server`, `routes` and `actions`, and changes the `board_game` that `app` holds.
//! `store` then saves it, and `view` describes it to the page. `opponent` is the engine's thread.

mod access;
mod actions;
mod adviser;
mod app;
mod board_game;
mod clock;
mod folder;
mod heartbeat;
mod illegal;
mod library;
mod new_game;
mod opponent;
mod phrase;
mod refusal;
mod review_file;
mod review_view;
mod routes;
mod saved;
mod server;
mod store;
mod study;
mod view;
mod wire;

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use access::Access;
use app::App;
use folder::Folder;

use crate::engine::Engine;
use crate::text::say;

/// Why the board cannot start.
#[derive(Debug, thiserror::Error)]
enum PlayError {
    #[error("port {0} is in use, perhaps by another `vezir play`; choose one with --port")]
    PortInUse(u16),
    #[error("cannot listen on port {0}: {1}")]
    Port(u16, io::Error),
    #[error("there is no home folder; name one for the games with --games")]
    NoHome,
    #[error("cannot keep games in {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("another `vezir play` is using {}; close it, or choose a folder with --games", .0.display())]
    FolderInUse(PathBuf),
}

/// Serves the board until the process ends. `folder` is where games are kept.
pub fn run(
    port: u16,
    opens_browser: bool,
    folder: Option<PathBuf>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => PlayError::PortInUse(port),
            _ => PlayError::Port(port, error),
        })?;
    let folder = Folder::open(folder)?;
    let access =
        Access::open(&folder).map_err(|error| PlayError::Folder(folder.path().into(), error))?;
    let address = format!("http://{}/", listener.local_addr()?);
    let greeting = format!(
        "The board is at {address}?key={}\nGames are saved in {}",
        access.key,
        folder.path().display()
    );

    let app = Arc::new(App::new(folder, Engine::new()?));
    let engine = Engine::new()?;
    let for_opponent = Arc::clone(&app);
    let runtime = server::start(&app)?;
    std::thread::Builder::new().spawn(move || opponent::run(&for_opponent, engine))?;
    let for_heartbeat = Arc::clone(&app);
    std::thread::Builder::new().spawn(move || for_heartbeat.watch_for_absences())?;
    say(greeting);
    if opens_browser {
        let link = format!("{address}?ticket={}", access.issue_ticket());
        if open::that_detached(link).is_err() {
            eprintln!("No browser could be started; open the address in yours.");
        }
    }
    Ok(server::serve(&runtime, listener, app, access)?)
}

/// Each line is the body of a request, and every game that results must open again.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let app = App::new(
        Folder::open(Some(folder.path().into())).unwrap(),
        Engine::new().unwrap(),
    );
    for body in bytes.split(|&byte| byte == b'\n') {
        app.lock().revision = 0;
        routes::route(
            &app,
            &hyper::Method::POST,
            &hyper::Uri::from_static("/api/action"),
            body,
        );
        let mut state = app.lock();
        let resumed = state.store.resume().unwrap();
        assert!(resumed.is_none_or(|board| board.game.positions() == state.board.game.positions()));
    }
}
