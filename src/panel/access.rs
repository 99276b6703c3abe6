//! Keeps other sites and other users of the machine out.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

/// 122 random bits.
#[derive(Clone)]
pub(super) struct Token(String);

impl Token {
    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub(super) async fn require_token(State(token): State<Token>, request: Request, next: Next) -> Response {
    let given = text(request.headers(), header::AUTHORIZATION).strip_prefix("Bearer ").unwrap_or_default();
    // Between digests, the time that a comparison takes tells nothing.
    if Sha256::digest(given) == Sha256::digest(token.as_str()) {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "Open the whole link that `moth panel` printed. Each run has a new one.").into_response()
}

pub(super) async fn only_own_page(request: Request, next: Next) -> Response {
    let mut response = if is_own_page(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "The panel answers only its own page, at 127.0.0.1 or localhost.").into_response()
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any port will do, since an SSH tunnel or an editor may forward another.
fn is_own_page(headers: &HeaderMap) -> bool {
    let host = text(headers, header::HOST);
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost"].iter().any(|own| own.eq_ignore_ascii_case(name))
        && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
