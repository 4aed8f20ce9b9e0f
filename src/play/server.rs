//! HTTP, for this machine's own browser and nobody else.
//!
//! Two kinds of stranger can reach a port on 127.0.0.1. A web page from elsewhere is known by its `Host` or
//! `Origin`, and another account on the machine by not having the key. One thread serves all connections;
//! whatever may block goes to a pool.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::runtime::Runtime;
#[cfg(unix)]
use tokio::signal::unix::SignalKind;
use tokio::time::timeout;

use super::access::Access;
use super::app::App;
use super::routes::{Reply, parameter, route};

const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_HEAD_BYTES: usize = 64 << 10;
/// The sender is on this machine, so a body that takes longer is not coming.
const BODY_TIMEOUT: Duration = Duration::from_secs(5);
/// How long `/api/state?after=` waits for a change.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

struct Server {
    app: Arc<App>,
    access: Access,
    port: u16,
}

/// Makes the server's runtime. From here on, Ctrl-C or a request to terminate saves the game before the
/// program ends. A hang-up is left alone, so that `nohup` works.
pub fn start(app: &Arc<App>) -> io::Result<Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let _inside = runtime.enter();
    #[cfg(unix)]
    let signals =
        [SignalKind::interrupt(), SignalKind::terminate()].map(tokio::signal::unix::signal);
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    for signal in signals {
        let mut signal = signal?;
        let app = Arc::clone(app);
        runtime.spawn(async move { signal.recv().await.inspect(|()| app.exit()) });
    }
    Ok(runtime)
}

/// Returns only if it cannot begin.
pub fn serve(
    runtime: &Runtime,
    listener: std::net::TcpListener,
    app: Arc<App>,
    access: Access,
) -> io::Result<()> {
    let server = Arc::new(Server {
        app,
        access,
        port: listener.local_addr()?.port(),
    });
    listener.set_nonblocking(true)?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, most likely; some connection will close.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let server = Arc::clone(&server);
            let service = service_fn(move |request| Arc::clone(&server).respond(request));
            let mut builder = http1::Builder::new();
            // With a timer, hyper closes a connection whose head does not arrive.
            builder
                .timer(TokioTimer::new())
                .max_buf_size(MAX_HEAD_BYTES);
            tokio::spawn(builder.serve_connection(TokioIo::new(stream), service));
        }
    })
}

impl Server {
    async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<String>, Infallible> {
        let reply = self.answer(request).await.unwrap_or_else(|refusal| refusal);
        let mut response = Response::builder()
            .status(reply.status)
            .header(
                header::CONTENT_TYPE,
                format!("{}; charset=utf-8", reply.media_type),
            )
            .header(
                header::CONTENT_SECURITY_POLICY,
                "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
            )
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            // The page's address holds the key.
            .header(header::REFERRER_POLICY, "same-origin")
            .header(header::CACHE_CONTROL, "no-store");
        if let Some((name, value)) = reply.header {
            response = response.header(name, value);
        }
        Ok(response.body(reply.body).expect("the headers are valid"))
    }

    /// `Err` is a reply too; it lets each check end the request with `?`.
    async fn answer(&self, request: Request<Incoming>) -> Result<Reply, Reply> {
        let (head, body) = request.into_parts();
        self.admit(&head)?;
        if let Some(key) =
            parameter(&head.uri, "ticket").and_then(|ticket| self.access.redeem(&ticket))
        {
            return Ok(Reply::plain(StatusCode::SEE_OTHER, "")
                .with(header::LOCATION, format!("/?key={key}")));
        }
        let body = read(body).await?;
        let after = parameter(&head.uri, "after").and_then(|version| version.parse::<u64>().ok());
        if let Some(seen) = after.filter(|_| head.uri.path() == "/api/state") {
            // If the client hangs up, this future is dropped, and nothing is left waiting.
            let mut versions = self.app.versions.subscribe();
            timeout(LONGEST_WAIT, versions.wait_for(|&version| version != seen))
                .await
                .ok();
        }
        let app = Arc::clone(&self.app);
        let reply =
            tokio::task::spawn_blocking(move || route(&app, &head.method, &head.uri, &body)).await;
        reply.map_err(|error| Reply::plain(StatusCode::INTERNAL_SERVER_ERROR, error))
    }

    /// The page's own files hold no secret, and without them nobody could be told about the key.
    fn admit(&self, head: &Parts) -> Result<(), Reply> {
        if !is_own(&head.headers, self.port) {
            return Err(Reply::plain(
                StatusCode::FORBIDDEN,
                "the request has a foreign Host or Origin",
            ));
        }
        let bearer = || {
            let (scheme, token) = head
                .headers
                .get(header::AUTHORIZATION)?
                .to_str()
                .ok()?
                .split_once(' ')?;
            scheme
                .eq_ignore_ascii_case("bearer")
                .then(|| token.trim().to_string())
        };
        let has_key = [parameter(&head.uri, "key"), bearer()]
            .iter()
            .flatten()
            .any(|key| self.access.admits(key));
        if has_key || !head.uri.path().starts_with("/api/") {
            return Ok(());
        }
        let advice = "this needs the key, as ?key= or a bearer token; \
            it is in the address that `vezir play` printed, and in the file access-key in the games folder";
        Err(Reply::plain(StatusCode::UNAUTHORIZED, advice).with(header::WWW_AUTHENTICATE, "Bearer"))
    }
}

/// A declared length is refused before any of it is read. A chunked body is cut off at the limit.
async fn read(body: Incoming) -> Result<Bytes, Reply> {
    let too_large = || {
        Reply::plain(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("a request may hold {} MB", MAX_BODY_BYTES >> 20),
        )
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Reply::plain(StatusCode::BAD_REQUEST, error)),
        Err(_) => Err(Reply::plain(
            StatusCode::REQUEST_TIMEOUT,
            "the request's body did not end",
        )),
    }
}

/// A page from elsewhere can reach this port too. Its requests carry its `Origin`, or, if it has
/// pointed its own name at this machine, its `Host`.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let own = |authority: &str| {
        let (name, given) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    let all = |name, prefix| {
        headers.get_all(name).iter().all(|value| {
            value
                .to_str()
                .ok()
                .and_then(|text| text.strip_prefix(prefix))
                .is_some_and(own)
        })
    };
    headers.contains_key(HOST) && all(HOST, "") && all(ORIGIN, "http://")
}
