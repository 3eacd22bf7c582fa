//! From a request to its reply.

use super::reply::{JSON, Refusal, Reply, TEXT, reply};
use super::{MAX_BATCH, Service, Snowflakes, Tags, decoding, leaf, metrics};
use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode, header, http::request::Parts};
use percent_encoding::percent_decode_str;
use snowmint_bindings::Input;
use snowmint_core::{Quoted, error, text::trim};
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::{borrow::Cow, convert::Infallible};

/// What a client might take for an option of any route.
const LIKELY_OPTIONS: [&str; 4] = ["count", "encoding", "layout", "tz"];

/// Text in a route is still percent-encoded.
#[derive(Clone, Copy)]
enum Route<'a> {
    Get(Series<'a>),
    Batch(Series<'a>),
    DecodeOne(&'a str),
    DecodeMany,
    DecodeAsLeaf,
    Health,
    Metrics,
    Unknown,
}

#[derive(Clone, Copy)]
enum Series<'a> {
    Snowflake,
    Segment(&'a str),
}

impl<'a> Route<'a> {
    fn of(path: &'a str) -> Self {
        let (start, last) = path.rsplit_once('/').unwrap_or_default();
        match (start, last) {
            (_, "") if start.is_empty() || start.ends_with('/') => Self::Unknown,
            (_, "") => Some(Self::of(start)).filter(|route| route.is_from_leaf()).unwrap_or(Self::Unknown),
            // The path's last part is a key, which Leaf ignores too.
            ("/api/snowflake/get", _) => Self::Get(Series::Snowflake),
            ("/api/segment/get", tag) => Self::Get(Series::Segment(tag)),
            ("/api/snowflake", "batch") => Self::Batch(Series::Snowflake),
            ("/api/segment/batch", tag) => Self::Batch(Series::Segment(tag)),
            ("/api/snowflake/decode", id) => Self::DecodeOne(id),
            ("/api/snowflake", "decode") => Self::DecodeMany,
            ("", "decodeSnowflakeId") => Self::DecodeAsLeaf,
            ("", "health") => Self::Health,
            ("", "metrics") => Self::Metrics,
            _ => Self::Unknown,
        }
    }

    /// Leaf's routes are Spring mappings, which take a trailing slash and any of the usual methods.
    fn is_from_leaf(self) -> bool {
        matches!(self, Self::Get(_) | Self::DecodeAsLeaf)
    }

    fn label(self) -> &'static str {
        match self {
            Self::Get(Series::Snowflake) => "snowflake_get",
            Self::Get(Series::Segment(_)) => "segment_get",
            Self::Batch(Series::Snowflake) => "snowflake_batch",
            Self::Batch(Series::Segment(_)) => "segment_batch",
            Self::DecodeOne(_) | Self::DecodeMany | Self::DecodeAsLeaf => "snowflake_decode",
            Self::Health => "health",
            Self::Metrics => "metrics",
            Self::Unknown => "unknown",
        }
    }

    fn check_method(self, method: &Method) -> Result<(), Refusal> {
        let allowed = match (self, method) {
            (Self::Unknown, _) | (Self::DecodeMany, &Method::POST) => return Ok(()),
            (Self::DecodeMany, _) => "POST",
            (_, &Method::GET | &Method::HEAD) => return Ok(()),
            _ if !self.is_from_leaf() => "GET, HEAD",
            (_, &Method::POST | &Method::PUT | &Method::PATCH | &Method::DELETE) => return Ok(()),
            _ => "GET, HEAD, POST, PUT, PATCH, DELETE",
        };
        let message = format!("this route takes only {allowed}");
        Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", message)
            .with_header(header::ALLOW, allowed))
    }

    /// Refuses a parameter that would have no effect. Leaf's clients, probes and scrapers may add some of their own,
    /// such as one to get past a cache, so on their routes only a likely option is refused.
    fn check_query(self, query: &str) -> snowmint_core::Result<()> {
        let (own, is_strict) = match self {
            Self::Unknown => return Ok(()),
            Self::Batch(_) => (Some("count"), true),
            Self::DecodeOne(_) | Self::DecodeMany => (None, true),
            Self::DecodeAsLeaf => (Some("snowflakeId"), false),
            Self::Get(_) | Self::Health | Self::Metrics => (None, false),
        };
        let mut is_given = false;
        for name in query.split('&').filter_map(|pair| pair.split('=').next()).filter(|name| !name.is_empty()) {
            if own == Some(name) {
                if std::mem::replace(&mut is_given, true) {
                    return Err(error!(InvalidOption, "the parameter {name} is given twice: keep one"));
                }
            } else if is_strict || LIKELY_OPTIONS.contains(&name) {
                return Err(error!(InvalidOption, "the parameter {} has no use on this route: drop it", Quoted(name)));
            }
        }
        Ok(())
    }
}

impl Service {
    pub(super) async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Reply, Infallible> {
        let (head, body) = request.into_parts();
        let route = Route::of(head.uri.path());
        let outcome = self.follow(route, &head, body).await;
        self.metrics.count_request(route.label(), outcome.as_ref().map_or_else(|refusal| refusal.code, |_| "ok"));
        Ok(outcome.unwrap_or_else(Refusal::into_reply))
    }

    async fn follow(&self, route: Route<'_>, head: &Parts, body: Incoming) -> Result<Reply, Refusal> {
        if !matches!(route, Route::Health) && self.token.as_ref().is_some_and(|token| !token.is_in(&head.headers)) {
            let message = "the token is missing or wrong: send the header \"Authorization: Bearer TOKEN\"";
            let refusal = Refusal::new(StatusCode::UNAUTHORIZED, "unauthorized", message);
            return Err(refusal.with_header(header::WWW_AUTHENTICATE, "Bearer"));
        }
        route.check_method(&head.method)?;
        let query = head.uri.query().unwrap_or_default();
        route.check_query(query)?;
        match route {
            Route::Get(series) => {
                // The body means nothing, but one that is left unread would end the connection.
                decoding::read(body).await?;
                Ok(reply(TEXT, self.take(series, 1).await?.concat()))
            }
            Route::Batch(series) => {
                let ids = self.take(series, count_in(query)?).await?;
                Ok(reply(JSON, serde_json::json!({"ids": ids}).to_string()))
            }
            Route::DecodeOne(id) => decoding::one(&unescaped(id)?, &self.snowflakes()?.decoder, &self.zone),
            Route::DecodeMany => decoding::many(body, self.snowflakes()?.decoder.clone(), self.zone.clone()).await,
            Route::DecodeAsLeaf => {
                leaf::decode(query, &decoding::read(body).await?, &self.snowflakes()?.layout, &self.zone)
            }
            Route::Health => self.check_health().await,
            Route::Metrics => {
                let leased = self.snowflakes.as_ref().filter(|snowflakes| snowflakes.source.lease().is_some());
                let lease_left = leased.and_then(|snowflakes| snowflakes.source.status(false).0.valid_for);
                let live_tags = self.tags.as_ref().map_or(0, Tags::live_count);
                Ok(reply(metrics::CONTENT_TYPE, self.metrics.text(live_tags, lease_left)))
            }
            Route::Unknown => {
                let fix = "for one ID, try /api/snowflake/get/KEY or /api/segment/get/TAG";
                Err(not_found(&format!("there is no route {}: {fix}", Quoted(head.uri.path()))))
            }
        }
    }

    /// New IDs, in decimal.
    async fn take(&self, series: Series<'_>, count: usize) -> Result<Vec<String>, Refusal> {
        let (ids, counter) = match series {
            Series::Snowflake => (self.snowflakes()?.source.batch_async(count).await?, &self.metrics.snowflake_ids),
            Series::Segment(tag) => {
                let tags =
                    self.tags.as_ref().ok_or_else(|| not_found("this service was started without --segments"))?;
                // The library trims a tag. Unless that is done here too, "order" and "order " would each get a source
                // for the same tag, and hand out its IDs out of order.
                (tags.take(trim(&unescaped(tag)?), count).await?, &self.metrics.segment_ids)
            }
        };
        counter.fetch_add(count as u64, Relaxed);
        Ok(ids.iter().map(u64::to_string).collect())
    }

    fn snowflakes(&self) -> Result<&Snowflakes, Refusal> {
        self.snowflakes.as_ref().ok_or_else(|| not_found("this service was started without --layout"))
    }
}

fn not_found(message: &str) -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "not_found", message)
}

fn unescaped(text: &str) -> Result<Cow<'_, str>, Refusal> {
    let message = "the path has a % escape that is not UTF-8 text";
    percent_decode_str(text).decode_utf8().map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "invalid_input", message))
}

fn count_in(query: &str) -> snowmint_core::Result<usize> {
    let count = query.split('&').find_map(|pair| pair.strip_prefix("count="));
    let count = count.ok_or_else(|| error!(InvalidOption, "a batch needs a count, as in ?count=100"))?;
    Ok(Input::from(count).within("count", 1..=MAX_BATCH as u64)? as usize)
}
