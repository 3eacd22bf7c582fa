//! Responses. Every header is fixed text, so nothing that a client sends can get into one.

use http_body_util::Full;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Response, StatusCode, body::Bytes};

pub type Reply = Response<Full<Bytes>>;

pub const TEXT: &str = "text/plain; charset=utf-8";
pub const JSON: &str = "application/json";

pub fn reply(content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()));
    let headers = reply.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    // A cache that served a reply again would hand out a duplicate ID.
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    reply
}

/// Why a request got no answer.
pub struct Refusal {
    status: StatusCode,
    pub code: &'static str,
    message: String,
    header: Option<(HeaderName, &'static str)>,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), header: None }
    }

    pub fn with_header(self, name: HeaderName, value: &'static str) -> Self {
        Self { header: Some((name, value)), ..self }
    }

    pub fn into_reply(self) -> Reply {
        let mut reply = reply(JSON, serde_json::json!({"code": self.code, "message": self.message}).to_string());
        *reply.status_mut() = self.status;
        reply.headers_mut().extend(self.header.map(|(name, value)| (name, HeaderValue::from_static(value))));
        reply
    }
}

impl From<snowmint_core::Error> for Refusal {
    fn from(error: snowmint_core::Error) -> Self {
        let status =
            if error.code().blames_input() { StatusCode::BAD_REQUEST } else { StatusCode::SERVICE_UNAVAILABLE };
        Self::new(status, error.code().as_str(), error.message())
    }
}
