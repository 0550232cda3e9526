//! Serves the viewer, its replays, and a results folder's live report. No request names a path on disk: it names an entry of the catalogue.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use config::TrialSelector;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use report::viewer::{Contents, Replay, Viewer};
use serde::Deserialize;

use super::gallery::Gallery;
use super::live::Live;
use crate::catalogue::Catalogue;
use crate::say;
use crate::serving::{json, off_thread};

pub(super) struct Site {
    viewer: Viewer,
    paths: Vec<PathBuf>,
    catalogue: Mutex<Catalogue>,
    live: Option<Live>,
    /// It takes the place of the catalogue if there are no paths.
    gallery: Option<Gallery>,
}

impl Site {
    pub(super) fn new(viewer: Viewer, paths: Vec<PathBuf>, catalogue: Catalogue, live: Option<Live>) -> Self {
        let gallery = paths.is_empty().then(Gallery::built_in);
        Self { viewer, paths, catalogue: Mutex::new(catalogue), live, gallery }
    }

    fn catalogue(&self) -> MutexGuard<'_, Catalogue> {
        self.catalogue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks through the folders again, so that a reload shows what a running study has added. The report's player
    /// has robots in the colours of their `arms`.
    fn page(&self, arms: bool) -> Response {
        let mut catalogue = self.catalogue();
        if let Ok(fresh) = Catalogue::of(&self.paths) {
            *catalogue = fresh;
        }
        let (names, shown): (Vec<&str>, _) = match &self.gallery {
            Some(gallery) => (gallery.names().collect(), Vec::new()),
            None => {
                (catalogue.entries.iter().map(|entry| entry.name.as_str()).collect(), catalogue.shown.clone())
            }
        };
        let link = |name: &str| {
            Replay::linked(
                name.to_owned(),
                format!("replay?name={}&arms={arms}", utf8_percent_encode(name, NON_ALPHANUMERIC)),
            )
        };
        Html(self.viewer.page(&Contents {
            replays: names.into_iter().map(link).collect(),
            shown,
            report: self.live.is_some(),
            gallery: self.gallery.as_ref().map(|gallery| gallery.page.clone()),
            ..Contents::default()
        }))
        .into_response()
    }

    fn replay(&self, Wanted { name, arms }: &Wanted) -> Response {
        if let Some(gallery) = &self.gallery {
            return gallery.log(name).map_or(StatusCode::NOT_FOUND.into_response(), json);
        }
        let entry = self.catalogue().entries.iter().find(|entry| entry.name == *name).cloned();
        let Some(entry) = entry else { return StatusCode::NOT_FOUND.into_response() };
        let opened =
            entry.open(TrialSelector::default()).inspect_err(|error| say(format_args!("error: {error}")));
        let log = opened.map(|opened| opened.for_viewer());
        json(match self.live.as_ref().filter(|_| *arms) {
            Some(live) => log.and_then(|log| live.in_arm_colours(name, log)),
            None => log,
        })
    }

    fn if_live(&self, answer: impl FnOnce(&Live) -> Response) -> Response {
        self.live.as_ref().map_or(StatusCode::NOT_FOUND.into_response(), answer)
    }
}

#[derive(Deserialize)]
struct Wanted {
    name: String,
    /// Whether robots are to have the colours of their arms.
    #[serde(default)]
    arms: bool,
}

pub(super) fn routes(site: Site) -> Router {
    let plain = |answer: fn(&Site) -> Response| {
        get(async move |State(site): State<Arc<Site>>| off_thread(move || answer(&site)).await)
    };
    let steer = async |State(site): State<Arc<Site>>, request: Bytes| {
        off_thread(move || site.if_live(|live| json(live.steer(&request)))).await
    };
    let replay = async |State(site): State<Arc<Site>>, Query(wanted): Query<Wanted>| {
        off_thread(move || site.replay(&wanted)).await
    };
    Router::new()
        .route("/", plain(|site| site.page(false)))
        .route("/player", plain(|site| site.page(true)))
        .route("/replay", get(replay))
        .route(
            "/report",
            plain(|site| site.if_live(|_| Html(report::live_page(site.viewer)).into_response())),
        )
        .route("/report.json", plain(|site| site.if_live(|live| json(live.report()))))
        .route("/status", plain(|site| site.if_live(|live| json(Ok(live.status().to_string())))))
        .route("/steering", post(steer))
        .with_state(Arc::new(site))
}
