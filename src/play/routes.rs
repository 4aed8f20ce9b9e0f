//! Which request gets which answer. `docs/board.md` lists the routes.

use hyper::header::{ALLOW, CONTENT_DISPOSITION, HeaderName};
use hyper::{Method, StatusCode, Uri};
use serde::Serialize;

use super::app::App;
use super::view::StateView;
use super::{actions, library, saved};

/// Every answer is text and fits in memory, so nothing is streamed.
pub struct Reply {
    pub status: StatusCode,
    pub media_type: &'static str,
    /// One beyond those that every reply has.
    pub header: Option<(HeaderName, String)>,
    pub body: String,
}

impl Reply {
    /// A line of text, for whoever called a route by hand.
    pub fn plain(status: StatusCode, text: impl ToString) -> Self {
        Self {
            status,
            ..Self::of("text/plain", text.to_string() + "\n")
        }
    }

    pub fn with(self, name: HeaderName, value: impl Into<String>) -> Self {
        Self {
            header: Some((name, value.into())),
            ..self
        }
    }

    fn of(media_type: &'static str, body: String) -> Self {
        Self {
            status: StatusCode::OK,
            media_type,
            header: None,
            body,
        }
    }

    fn json(value: &impl Serialize) -> Self {
        Self::of(
            "application/json",
            serde_json::to_string(value).expect("every map has strings for keys"),
        )
    }
}

macro_rules! page_files {
    ($($media_type:literal: $($name:literal),*;)*) => {
        [$($((concat!("/", $name), $media_type, include_str!(concat!("page/", $name)))),*),*]
    };
}

/// The page is built into the program. A path is only ever looked up here, never on the disk.
const FILES: &[(&str, &str, &str)] = &page_files! {
    "text/html": "index.html";
    "text/css": "style.css";
    "image/svg+xml": "icon.svg", "pieces.svg";
    "text/javascript": "api.js", "board.js", "clicks.js", "coach.js", "controls.js", "dom.js", "focus.js",
        "games.js", "language.js", "main.js", "model.js", "new-game.js", "panel.js", "reasons.js", "review.js",
        "status.js", "study.js", "words.js";
};

/// A value from the address's query.
pub fn parameter(uri: &Uri, name: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(uri.query()?.as_bytes());
    pairs
        .find(|(known, _)| known == name)
        .map(|(_, value)| value.into())
}

/// May block, for the state's lock, the disk or a search.
pub fn route(app: &App, method: &Method, uri: &Uri, body: &[u8]) -> Reply {
    // The server leaves out the body for HEAD.
    let only = |allowed: &[&str], reply: &dyn Fn() -> Reply| {
        if allowed.contains(&method.as_str()) {
            return reply();
        }
        let list = allowed.join(", ");
        let text = format!("this takes only {list}");
        Reply::plain(StatusCode::METHOD_NOT_ALLOWED, text).with(ALLOW, list)
    };
    let get = |reply: &dyn Fn() -> Reply| only(&["GET", "HEAD"], reply);
    match uri.path() {
        "/api/action" => only(&["POST"], &|| act(app, body)),
        "/api/state" => get(&|| Reply::json(&StateView::of(&app.lock()))),
        "/api/games" => get(&|| list(app, uri)),
        "/api/game.pgn" => get(&|| download(app)),
        path => match page_file(path) {
            Some((media_type, text)) => get(&|| Reply::of(media_type, text.into())),
            None => Reply::plain(StatusCode::NOT_FOUND, "there is no such page"),
        },
    }
}

/// The media type and the text.
fn page_file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "/index.html" } else { path };
    let &(_, media_type, text) = FILES.iter().find(|(name, ..)| *name == wanted)?;
    Some((media_type, text))
}

fn act(app: &App, body: &[u8]) -> Reply {
    match serde_json::from_slice(body) {
        Ok(request) => Reply::json(&actions::perform(app, request)),
        Err(error) => Reply::plain(
            StatusCode::BAD_REQUEST,
            format!("this is not an action: {error}"),
        ),
    }
}

fn list(app: &App, uri: &Uri) -> Reply {
    match parameter(uri, "before")
        .map(|number| number.parse())
        .transpose()
    {
        Ok(before) => Reply::json(&library::list(&app.lock().store, before)),
        Err(_) => Reply::plain(
            StatusCode::BAD_REQUEST,
            "before= takes the number of a game",
        ),
    }
}

/// The name is percent-encoded (RFC 8187), since a player's name may be in any script.
fn download(app: &App) -> Reply {
    let state = app.lock();
    let name: String =
        form_urlencoded::byte_serialize(library::download_name(&state).as_bytes()).collect();
    let reply = Reply::of("application/x-chess-pgn", saved::to_pgn(&state.board));
    reply.with(
        CONTENT_DISPOSITION,
        format!("attachment; filename*=UTF-8''{name}"),
    )
}
