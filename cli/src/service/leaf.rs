//! `/decodeSnowflakeId`, in the form that Meituan Leaf answers it.

use super::reply::{JSON, Refusal, Reply, reply};
use crate::zone::Zone;
use hyper::StatusCode;
use percent_encoding::percent_decode;
use serde_json::json;
use snowmint_core::{Encoding, Layout, Result, Time};

/// The ID is the parameter `snowflakeId`, in the query or in a form.
pub fn decode(query: &str, form: &[u8], layout: &Layout, zone: &Zone) -> Result<Reply, Refusal> {
    let mut parameters = [query.as_bytes(), form].into_iter().flat_map(|text| text.split(|byte| *byte == b'&'));
    let id = parameters.find_map(|parameter| parameter.strip_prefix(b"snowflakeId=")).ok_or_else(|| {
        let message = "the ID is missing: add it as in ?snowflakeId=175928847299117063";
        Refusal::new(StatusCode::BAD_REQUEST, "invalid_option", message)
    })?;
    // Leaf answers a bad ID with the status 200, and its clients look for this key.
    let answer = describe(&percent_decode(id).decode_utf8_lossy(), layout, zone)
        .unwrap_or_else(|error| json!({"errorMsg": error.message()}));
    Ok(reply(JSON, answer.to_string()))
}

fn describe(text: &str, layout: &Layout, zone: &Zone) -> Result<serde_json::Value> {
    let id = Encoding::Decimal.parse(text)?;
    let unix_ms = layout.time_of(id)?.unix_ms();
    // Leaf's worker is every bit but time and sequence, which a layout may divide into several fields.
    let worker = layout.user_fields().fold(0, |high, field| high << field.bits | field.read(id));
    let sequence = layout.sequence_field().map_or(0, |field| field.read(id));
    Ok(json!({
        "timestamp": format!("{unix_ms}({})", local_time(unix_ms, zone)),
        "workerId": worker.to_string(),
        "sequenceId": sequence.to_string(),
    }))
}

/// As in "2019-09-06 09:35:00.834": RFC 3339 with a space for the T, and without the offset.
fn local_time(unix_ms: i64, zone: &Zone) -> String {
    let rfc_3339 = zone.show(Time::from_unix_us(unix_ms * 1_000)).to_string();
    let (date, rest) = rfc_3339.split_once('T').unwrap_or_default();
    let (clock, _offset) = rest.split_once(['Z', '+', '-']).unwrap_or_default();
    format!("{date} {clock}")
}
