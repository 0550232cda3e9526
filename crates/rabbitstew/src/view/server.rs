//! Serves the viewer and its replays. No request names a path on disk: it names an entry of the catalogue.

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use report::viewer::{Contents, Replay, Viewer};
use serde::Deserialize;
use study::Occasion;

use crate::catalogue::{Catalogue, Entry};
use crate::say;

pub(super) struct Site {
    viewer: Viewer,
    paths: Vec<PathBuf>,
    catalogue: Mutex<Catalogue>,
}

impl Site {
    pub(super) fn new(viewer: Viewer, paths: Vec<PathBuf>, catalogue: Catalogue) -> Self {
        Self { viewer, paths, catalogue: Mutex::new(catalogue) }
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
        Html(self.viewer.page(&Contents { replays, shown: catalogue.shown.clone() })).into_response()
    }

    fn replay(&self, name: &str) -> Response {
        let entry = self.catalogue().entries.iter().find(|entry| entry.name == name).cloned();
        let Some(entry) = entry else { return StatusCode::NOT_FOUND.into_response() };
        match entry.open(Occasion::default()) {
            Ok(opened) => ([(header::CONTENT_TYPE, "application/json")], opened.for_viewer()).into_response(),
            Err(error) => {
                say(format_args!("error: {error}"));
                (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response()
            }
        }
    }
}

#[derive(Deserialize)]
struct Wanted {
    name: String,
}

/// Serves until the process ends.
pub(super) fn serve(listener: TcpListener, site: Site) -> io::Result<()> {
    let page = async |State(site): State<Arc<Site>>| off_thread(move || site.page()).await;
    let replay = async |State(site): State<Arc<Site>>, Query(wanted): Query<Wanted>| {
        off_thread(move || site.replay(&wanted.name)).await
    };
    let routes = Router::new().route("/", get(page)).route("/replay", get(replay));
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
