//! What the local servers share: a port of this computer alone, a token, and a browser.

mod browser;
mod guard;
mod tabs;

use std::net::{Ipv4Addr, TcpListener};

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Router, middleware};
use config::Error;
use report::viewer::{Contents, Viewer};
use serde::de::DeserializeOwned;

use self::browser::{RedirectFile, has_display};
use self::guard::{Token, guard};
pub(crate) use self::tabs::{Trials, check_seconds};
use crate::{print, say};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Arguments {
    /// Serve on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    /// Serves a page that runs trials at its own pace, until the process ends.
    pub(crate) fn serve_trials(&self, contents: &Contents, trials: impl Trials) -> Result<String, Error> {
        self.serve(tabs::routes(Viewer::get()?.page(contents), trials), |home| (home, None))
    }

    /// Serves some routes until the process ends. `announce` takes their root address, which has the token and a last
    /// slash, and gives the address to print and open, and any remark.
    pub(crate) fn serve(
        &self,
        routes: Router,
        announce: impl FnOnce(String) -> (String, Option<String>),
    ) -> Result<String, Error> {
        let port = self.port.unwrap_or(0);
        let failed = |error| Error::Failed(format!("cannot serve on port {port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let (socket, token) = (listener.local_addr().map_err(failed)?, Token::draw()?);
        let root = format!("/{}/", token.0);
        let (address, remark) = announce(format!("http://{socket}{root}"));

        let name = &Token::draw()?.0[..8];
        let is_opened = !self.no_open && has_display();
        let redirect = is_opened.then(|| RedirectFile::write(name, &address)).transpose();
        let to_remove = redirect.as_ref().ok().cloned().flatten();
        let end = move || {
            to_remove.iter().for_each(RedirectFile::remove);
            std::process::exit(0)
        };
        ctrlc::set_handler(end).ok();
        print(&format!("{address}\n"))?;
        remark.into_iter().for_each(say);
        match redirect {
            Ok(Some(file)) => {
                say("Opening that address in your browser. Ctrl-C ends the viewer.");
                std::thread::spawn(move || file.open());
            }
            Ok(None) => say("Open that address in a browser. Ctrl-C ends the viewer."),
            Err(error) => say(format_args!(
                "Open that address in a browser; to do so for you takes a file in your home folder ({error}). Ctrl-C ends the viewer."
            )),
        }
        let routes = Router::new()
            .route(root.trim_end_matches('/'), get(Redirect::temporary(&root)))
            .nest(&root, routes)
            .layer(middleware::from_fn_with_state(token, guard));
        listen(listener, routes).map_err(failed)?;
        Ok(String::new())
    }
}

fn listen(listener: TcpListener, routes: Router) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

/// Reads the JSON body of a request.
pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| Error::Input(error.to_string()))
}

pub(crate) fn json(answer: Result<String, Error>) -> Response {
    match answer {
        Ok(text) => ([(header::CONTENT_TYPE, "application/json")], text).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    }
}

/// Answers on another thread, since reading a large log must not hold up other requests.
pub(crate) async fn off_thread(work: impl FnOnce() -> Response + Send + 'static) -> Response {
    let response = tokio::task::spawn_blocking(work).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
