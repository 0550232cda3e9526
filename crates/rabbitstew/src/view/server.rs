//! Serves the viewer, its replays, and a results folder's live report. A request names an entry of the catalogue, and
//! never a path on disk.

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
use crate::input::ChangeArguments;
use crate::say;
use crate::serving::{json, off_thread};

struct ViewState {
    viewer: Viewer,
    paths: Vec<PathBuf>,
    changes: ChangeArguments,
    catalogue: Mutex<Catalogue>,
    live: Option<Live>,
    /// The gallery, which takes the place of the catalogue if there are no paths.
    gallery: Option<Gallery>,
}

impl ViewState {
    fn catalogue(&self) -> MutexGuard<'_, Catalogue> {
        self.catalogue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The viewer's page. The folders are searched again, so that a reload shows what a running study has added. With
    /// `arms`, robots have the colours of their arms, as the report's player needs.
    fn page(&self, arms: bool) -> Response {
        let mut catalogue = self.catalogue();
        if let Ok(fresh) = Catalogue::of(&self.paths, &self.changes) {
            *catalogue = fresh;
        }
        let (names, shown): (Vec<&str>, _) = match &self.gallery {
            Some(gallery) => (gallery.names().collect(), Vec::new()),
            None => (catalogue.entries.iter().map(|it| it.name.as_str()).collect(), catalogue.shown.clone()),
        };
        let link = |name: &str| {
            let url = format!("replay?name={}&arms={arms}", utf8_percent_encode(name, NON_ALPHANUMERIC));
            Replay::linked(name.to_owned(), url)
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

    fn replay(&self, ReplayQuery { name, arms }: &ReplayQuery) -> Response {
        if let Some(gallery) = &self.gallery {
            return gallery.log(name).map_or(StatusCode::NOT_FOUND.into_response(), json);
        }
        let entry = self.catalogue().entries.iter().find(|entry| entry.name == *name).cloned();
        let Some(entry) = entry else { return StatusCode::NOT_FOUND.into_response() };
        let log = entry.open(TrialSelector::default()).map(|opened| opened.for_viewer());
        let log = log.inspect_err(|error| say(format_args!("error: {error}")));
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
struct ReplayQuery {
    name: String,
    /// Whether robots are to have the colours of their arms.
    #[serde(default)]
    arms: bool,
}

pub(super) fn routes(
    viewer: Viewer,
    paths: Vec<PathBuf>,
    changes: ChangeArguments,
    catalogue: Catalogue,
    live: Option<Live>,
) -> Router {
    let gallery = paths.is_empty().then(Gallery::built_in);
    let state = ViewState { viewer, paths, changes, catalogue: Mutex::new(catalogue), live, gallery };
    let report = |state: &ViewState| state.if_live(|_| Html(report::live_page(state.viewer)).into_response());
    let plain = |answer: fn(&ViewState) -> Response| {
        get(async move |State(state): State<Arc<ViewState>>| off_thread(move || answer(&state)).await)
    };
    let steer = async |State(state): State<Arc<ViewState>>, request: Bytes| {
        off_thread(move || state.if_live(|live| json(live.steer(&request)))).await
    };
    let replay = async |State(state): State<Arc<ViewState>>, Query(query): Query<ReplayQuery>| {
        off_thread(move || state.replay(&query)).await
    };
    Router::new()
        .route("/", plain(|state| state.page(false)))
        .route("/player", plain(|state| state.page(true)))
        .route("/replay", get(replay))
        .route("/report", plain(report))
        .route("/report.json", plain(|state| state.if_live(|live| json(live.report()))))
        .route("/status", plain(|state| state.if_live(|live| json(Ok(live.status().to_string())))))
        .route("/steering", post(steer))
        .with_state(Arc::new(state))
}
