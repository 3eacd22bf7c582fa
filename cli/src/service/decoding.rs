//! Reading IDs that clients send.

use super::MAX_BATCH;
use super::reply::{JSON, Refusal, Reply, reply};
use crate::{decoder::Decoder, failure::Failure, json::Json, rounding::Rounding, zone::Zone};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Incoming};
use snowmint_bindings::{Input, Value};
use snowmint_core::{Error, MAX_SAFE_INTEGER, Quoted, Result, error, text::trim};
use std::{sync::Arc, time::Duration};
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

const MAX_BODY_BYTES: usize = 512 * 1_024;
const BODY_TIME: Duration = Duration::from_secs(10);
/// Decoding a full batch takes megabytes, and long enough to hold up other requests. So batches are decoded on another
/// thread, one at a time.
static TURN: Semaphore = Semaphore::const_new(1);

pub fn one(id: &str, decoder: &Decoder, zone: &Zone) -> Result<Reply, Refusal> {
    Ok(reply(JSON, text_of(&decoder.describe(id)?, zone)))
}

pub async fn many(body: Incoming, decoder: Arc<Decoder>, zone: Zone) -> Result<Reply, Refusal> {
    let body = read(body).await?;
    let turn = TURN.acquire().await;
    let decoding = spawn_blocking(move || {
        let _turn = turn;
        let mut results = Vec::new();
        let (ids, allow_rounded) = request_in(&body)?;
        let mut rounding = Rounding::new(!allow_rounded, r#"add "allow_rounded": true to the body"#);
        let refuse = |failure: Failure| Refusal::new(StatusCode::BAD_REQUEST, failure.code, failure.message);
        for (index, id) in ids.iter().enumerate() {
            let located = |error: Error| Error::new(error.code(), format_args!("ids[{index}]: {error}"));
            results.push(describe(id, &decoder).map_err(located)?);
            rounding.check(trim(&id.as_str().map_or_else(|| id.to_string(), String::from))).map_err(refuse)?;
        }
        rounding.finish().map_err(refuse)?;
        Ok(reply(JSON, text_of(&Value::map([("results", Value::List(results))]), &zone)))
    });
    decoding.await.unwrap_or_else(|cause| std::panic::resume_unwind(cause.into_panic()))
}

pub async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        let message = format!("the body is over the limit of {MAX_BODY_BYTES} bytes: send fewer IDs at a time");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(BODY_TIME, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(cause)) => Err(malformed(&format!("can't be read ({cause})"))),
        Err(_) => {
            let message = format!("the body did not arrive within {} s", BODY_TIME.as_secs());
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "too_slow", message))
        }
    }
}

/// The body's `ids` and `allow_rounded`.
fn request_in(body: &[u8]) -> Result<(Vec<serde_json::Value>, bool), Refusal> {
    let mut json: serde_json::Value =
        serde_json::from_slice(body).map_err(|cause| malformed(&format!("is not JSON ({cause})")))?;
    let mut allow_rounded = false;
    for (name, value) in json.as_object().into_iter().flatten() {
        match (name.as_str(), value.as_bool()) {
            ("ids", _) => {}
            ("allow_rounded", Some(flag)) => allow_rounded = flag,
            _ => {
                let known = r#"it takes "ids", and "allow_rounded" as true or false"#;
                return Err(error!(InvalidOption, "the body's {} can't be used: {known}", Quoted(name)).into());
            }
        }
    }
    match json.get_mut("ids").map(serde_json::Value::take) {
        Some(serde_json::Value::Array(ids)) if ids.len() <= MAX_BATCH => Ok((ids, allow_rounded)),
        Some(serde_json::Value::Array(ids)) => {
            let message =
                format!("the body has {} IDs, over the limit of {MAX_BATCH}: send fewer at a time", ids.len());
            Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message))
        }
        _ => Err(malformed("has no list of IDs")),
    }
}

fn malformed(flaw: &str) -> Refusal {
    let message = format!("the body {flaw}: send {{\"ids\": [\"175928847299117063\"]}}");
    Refusal::new(StatusCode::BAD_REQUEST, "invalid_input", message)
}

fn describe(id: &serde_json::Value, decoder: &Decoder) -> Result<Value> {
    if let Some(text) = id.as_str() {
        return decoder.describe(text);
    }
    let number = id.as_f64().ok_or_else(|| error!(InvalidId, "it is not an ID: send decimal digits in a string"))?;
    if number > MAX_SAFE_INTEGER as f64 {
        let fix = "send the original as a string";
        return Err(error!(UnsafeNumber, "{id} is a JSON number above 2^53 - 1, so it may have been rounded: {fix}"));
    }
    decoder.describe(&Input::from_js_number(number, || id.to_string()).id()?.to_string())
}

fn text_of(value: &Value, zone: &Zone) -> Vec<u8> {
    serde_json::to_vec(&Json(value, zone)).expect("every key is text, and a vector takes any bytes")
}
