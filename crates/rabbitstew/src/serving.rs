//! What the local servers share: a port of this computer alone, a token, and a browser.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use report::viewer::{Contents, Viewer};
use study::Error;
use study::files::reason;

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
    /// Its address, with the last slash.
    pub home: String,
}

/// A path, and what a request that is posted to it does to some state.
pub(crate) type Route<S> = (&'static str, fn(&mut S, &[u8]) -> Result<String, Error>);

impl Arguments {
    /// Serves the page of a command, which controls some state, until the process ends.
    pub(crate) fn control<S: Send + 'static>(
        &self,
        contents: &Contents,
        command: &'static str,
        state: S,
        routes: &[Route<S>],
    ) -> Result<String, Error> {
        let page = Viewer::get().map_err(|why| Error::Failed(why.into()))?.page(contents);
        let (server, shared) = (self.bind()?, Arc::new((Token::draw()?, Mutex::new(state))));
        let mut router = Router::new().route("/", get(Html(page)));
        for &(path, answer) in routes {
            let shared = shared.clone();
            let handler = async move |headers: HeaderMap, wish: Bytes| {
                if !shared.0.is_in(&headers) {
                    let refusal =
                        format!("To {command}, open the address that `rabbitstew {command}` printed.");
                    return (StatusCode::FORBIDDEN, refusal).into_response();
                }
                off_thread(move || {
                    json(answer(&mut shared.1.lock().unwrap_or_else(PoisonError::into_inner), &wish))
                })
                .await
            };
            router = router.route(path, post(handler));
        }
        let address = format!("{}#token={}", server.home, shared.0.0);
        server.serve(address, None, router)
    }

    pub(crate) fn bind(&self) -> Result<Server<'_>, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port.unwrap_or(0)))
            .map_err(|it| self.failed(&it))?;
        let home = format!("http://{}/", listener.local_addr().map_err(|it| self.failed(&it))?);
        Ok(Server { arguments: self, listener, home })
    }

    fn failed(&self, error: &std::io::Error) -> Error {
        Error::Failed(format!("cannot serve on port {}: {}", self.port.unwrap_or(0), reason(error)))
    }
}

impl Server<'_> {
    /// Prints an address and any remark, opens the address, and serves until the process ends.
    pub(crate) fn serve(
        self,
        address: String,
        remark: Option<String>,
        routes: Router,
    ) -> Result<String, Error> {
        // Nothing is being written, so there is nothing to finish.
        ctrlc::set_handler(|| std::process::exit(0)).ok();
        print(&format!("{address}\n"))?;
        remark.into_iter().for_each(say);
        if !self.arguments.no_open && has_display() {
            say("Opening that address in your browser. Ctrl-C ends the viewer.");
            std::thread::spawn(move || {
                webbrowser::open(&address).inspect_err(|_| say("warning: found no browser"))
            });
        } else {
            say("Open that address in a browser. Ctrl-C ends the viewer.");
        }
        listen(self.listener, routes.layer(middleware::from_fn(guard)))
            .map_err(|it| self.arguments.failed(&it))?;
        Ok(String::new())
    }
}

fn listen(listener: TcpListener, routes: Router) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

/// Without one, the system would start a text browser in this terminal.
fn has_display() -> bool {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_desktop = cfg!(any(windows, target_os = "macos")) && !is_set(&"SSH_CONNECTION");
    is_desktop || ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(is_set)
}

/// Whoever changes anything must show it. It is in the address that the user is given, and in no page, so neither
/// another site nor another user of this computer can get it.
pub(crate) struct Token(pub String);

impl Token {
    pub(crate) fn draw() -> Result<Self, Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::Failed(format!("cannot draw a token: {error}")))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// Takes as long wherever they differ.
    pub(crate) fn is_in(&self, headers: &HeaderMap) -> bool {
        let shown = headers.get(header::AUTHORIZATION).and_then(|it| it.as_bytes().strip_prefix(b"Bearer "));
        shown.is_some_and(|it| {
            it.len() == self.0.len()
                && it.iter().zip(self.0.bytes()).fold(0, |gap, (a, b)| gap | (a ^ b)) == 0
        })
    }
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
