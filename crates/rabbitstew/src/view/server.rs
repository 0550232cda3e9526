//! Serves the viewer, its replays, and a results folder's live report. No request names a path on disk: it names an entry of the catalogue.

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use report::viewer::{Contents, Replay, Viewer};
use serde::Deserialize;
use study::{Error, Occasion};

use super::live::Live;
use crate::catalogue::{Catalogue, Entry};
use crate::say;

pub(super) struct Site {
    viewer: Viewer,
    paths: Vec<PathBuf>,
    catalogue: Mutex<Catalogue>,
    live: Option<Live>,
}

impl Site {
    pub(super) fn new(viewer: Viewer, paths: Vec<PathBuf>, catalogue: Catalogue, live: Option<Live>) -> Self {
        Self { viewer, paths, catalogue: Mutex::new(catalogue), live }
    }

    fn catalogue(&self) -> MutexGuard<'_, Catalogue> {
        self.catalogue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks through the folders again, so that a reload shows what a running study has added.
    fn page(&self) -> Response {
        let mut catalogue = self.catalogue();
        if let Ok(fresh) = Catalogue::of(&self.paths) {
            *catalogue = fresh;
        }
        let link = |Entry { name, .. }: &Entry| {
            Replay::linked(
                name.clone(),
                format!("replay?name={}", utf8_percent_encode(name, NON_ALPHANUMERIC)),
            )
        };
        let replays = catalogue.entries.iter().map(link).collect();
        Html(self.viewer.page(&Contents {
            replays,
            shown: catalogue.shown.clone(),
            report: self.live.is_some(),
        }))
        .into_response()
    }

    fn replay(&self, name: &str) -> Response {
        let entry = self.catalogue().entries.iter().find(|entry| entry.name == name).cloned();
        let Some(entry) = entry else { return StatusCode::NOT_FOUND.into_response() };
        let opened = entry.open(Occasion::default()).inspect_err(|error| say(format_args!("error: {error}")));
        json(opened.map(|opened| opened.for_viewer()))
    }

    fn if_live(&self, answer: impl FnOnce(&Live) -> Response) -> Response {
        self.live.as_ref().map_or(StatusCode::NOT_FOUND.into_response(), answer)
    }

    fn steer(&self, headers: &HeaderMap, wish: &[u8]) -> Response {
        let token = headers.get(header::AUTHORIZATION).and_then(|it| it.as_bytes().strip_prefix(b"Bearer "));
        self.if_live(|live| match token.is_some_and(|token| live.accepts(token)) {
            true => json(live.steer(wish).map(|()| live.status().to_string())),
            false => (StatusCode::FORBIDDEN, "To steer, open the address that `rabbitstew view` printed.")
                .into_response(),
        })
    }
}

fn json(answer: Result<String, Error>) -> Response {
    match answer {
        Ok(text) => ([(header::CONTENT_TYPE, "application/json")], text).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    }
}

#[derive(Deserialize)]
struct Wanted {
    name: String,
}

/// Serves until the process ends.
pub(super) fn serve(listener: TcpListener, site: Site) -> io::Result<()> {
    let plain = |answer: fn(&Site) -> Response| {
        get(async move |State(site): State<Arc<Site>>| off_thread(move || answer(&site)).await)
    };
    let steer = async |State(site): State<Arc<Site>>, headers: HeaderMap, wish: Bytes| {
        off_thread(move || site.steer(&headers, &wish)).await
    };
    let replay = async |State(site): State<Arc<Site>>, Query(wanted): Query<Wanted>| {
        off_thread(move || site.replay(&wanted.name)).await
    };
    let routes = Router::new()
        .route("/", plain(Site::page))
        .route("/replay", get(replay))
        .route(
            "/report",
            plain(|site| site.if_live(|_| Html(report::live_page(site.viewer)).into_response())),
        )
        .route("/report.json", plain(|site| site.if_live(|live| json(live.report()))))
        .route("/status", plain(|site| site.if_live(|live| json(Ok(live.status().to_string())))))
        .route("/steering", post(steer));
    let routes = routes.layer(middleware::from_fn(guard)).with_state(Arc::new(site));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

/// Reading a large log must not hold up other requests.
async fn off_thread(work: impl FnOnce() -> Response + Send + 'static) -> Response {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// A site that points its own name at 127.0.0.1 could otherwise read the replays through the user's browser.
async fn guard(request: Request, next: Next) -> Response {
    let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
    if !matches!(hosts[..], [host] if host.to_str().is_ok_and(is_loopback)) {
        return (StatusCode::FORBIDDEN, "This viewer answers only as 127.0.0.1 or localhost.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Any port will do, since an SSH tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
