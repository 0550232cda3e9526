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

use self::browser::{RedirectFile, has_display};
use self::guard::{Token, guard};
pub(crate) use self::tabs::Trials;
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

/// A port that has been taken.
pub(crate) struct Server<'a> {
    arguments: &'a Arguments,
    listener: TcpListener,
    token: Token,
    /// Its address, with the token and a last slash.
    pub home: String,
}

impl Arguments {
    /// Serves a page that runs trials at its own pace, until the process ends.
    pub(crate) fn serve_trials(&self, contents: &Contents, trials: impl Trials) -> Result<String, Error> {
        let page = Viewer::get().map_err(|why| Error::Failed(why.into()))?.page(contents);
        let server = self.bind()?;
        let address = server.home.clone();
        server.serve(address, None, tabs::routes(page, trials))
    }

    pub(crate) fn bind(&self) -> Result<Server<'_>, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port.unwrap_or(0)))
            .map_err(|it| self.failed(&it))?;
        let (socket, token) = (listener.local_addr().map_err(|it| self.failed(&it))?, Token::draw()?);
        Ok(Server { arguments: self, listener, home: format!("http://{socket}/{}/", token.0), token })
    }

    fn failed(&self, error: &std::io::Error) -> Error {
        Error::Failed(format!("cannot serve on port {}: {}", self.port.unwrap_or(0), error))
    }
}

impl Server<'_> {
    /// Prints an address and any remark, opens the address, and serves the routes under `home` until the process ends.
    pub(crate) fn serve(
        self,
        address: String,
        remark: Option<String>,
        routes: Router,
    ) -> Result<String, Error> {
        let name = &Token::draw()?.0[..8];
        let is_opened = !self.arguments.no_open && has_display();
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
                "Open that address in a browser; to do so for you takes a file in your home folder ({}). Ctrl-C ends the viewer.",
                error
            )),
        }
        let root = format!("/{}/", self.token.0);
        let routes = Router::new()
            .route(root.trim_end_matches('/'), get(Redirect::temporary(&root)))
            .nest(&root, routes)
            .layer(middleware::from_fn_with_state(self.token, guard));
        listen(self.listener, routes).map_err(|it| self.arguments.failed(&it))?;
        Ok(String::new())
    }
}

fn listen(listener: TcpListener, routes: Router) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

pub(crate) fn json(answer: Result<String, Error>) -> Response {
    match answer {
        Ok(text) => ([(header::CONTENT_TYPE, "application/json")], text).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    }
}

/// Reading a large log must not hold up other requests.
pub(crate) async fn off_thread(work: impl FnOnce() -> Response + Send + 'static) -> Response {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
