//! Admits only the requests of whoever has the address that was printed.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use config::Error;

/// The secret with which every path begins. Any user of this computer can reach a port of 127.0.0.1, and a cookie
/// would be sent to all its ports. A page's requests are relative, so they carry the token without knowing of it.
#[derive(Clone)]
pub(super) struct Token(pub String);

impl Token {
    pub(super) fn draw() -> Result<Self, Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|why| Error::Failed(format!("cannot draw a token: {why}")))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// Whether the token is the first segment of a path. The comparison takes as long wherever the two differ.
    fn begins(&self, path: &str) -> bool {
        let shown = path.split('/').nth(1).unwrap_or_default();
        shown.len() == self.0.len()
            && shown.bytes().zip(self.0.bytes()).fold(0, |gap, (a, b)| gap | (a ^ b)) == 0
    }
}

/// Refuses a request without the token, and one from a site that has pointed its own name at 127.0.0.1.
pub(super) async fn guard(State(token): State<Token>, request: Request, next: Next) -> Response {
    let refusal = |why: &'static str| (StatusCode::FORBIDDEN, why).into_response();
    let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
    let mut response = if !matches!(hosts[..], [host] if host.to_str().is_ok_and(is_loopback)) {
        refusal("This viewer answers only as 127.0.0.1 or localhost.\n")
    } else if !token.begins(request.uri().path()) {
        refusal("Open the whole address that `rabbitstew` printed. It has a new token each time.\n")
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A log may name meshes on other hosts, which must not learn the address.
        (header::REFERRER_POLICY, "no-referrer"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Whether a `Host` header names this computer. Any port will do, since an SSH tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
