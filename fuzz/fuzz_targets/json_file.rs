//! JSON is read alike in pieces of any size. What `serde_json` accepts comes out whole, with only a member added.
#![no_main]

use serde_json::Value;
use snowmint_cli::in_memory;

const PATHS: [&str; 5] = ["id", "a[].id", "a.id", "a[0].b[].id", "a[]"];

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (read_size, path, file) = (usize::from(input.0 % 16) + 1, PATHS[usize::from(input.1) % PATHS.len()], input.2);
    let written = in_memory::json(file, path, 1 << 16);
    assert_eq!(in_memory::json(file, path, read_size), written);
    // Other bytes may be a byte order mark, which is dropped.
    if !written.has_stopped && file.is_ascii() {
        let mut output = written.output.iter();
        assert!(file.iter().all(|byte| output.any(|kept| kept == byte)), "a byte was lost");
    }
    let Ok(before) = values(file) else { return };
    let is_records = matches!(before.first(), Some(Value::Array(_) | Value::Object(_)));
    if !is_records || written.messages.contains("already a member") || before.iter().any(has_added) {
        return;
    }
    let after = values(&written.output).unwrap();
    assert_eq!(after.iter().map(|value| without_added(value, path)).collect::<Vec<_>>(), before);
    if written.messages.is_empty() && path == "id" {
        let records =
            after.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        for record in records.filter(|record| !record.is_null()) {
            assert!(record.get("ms").is_some_and(|ms| !record["id"].is_u64() || *ms == record["id"]), "{record}");
        }
    }
});

fn values(file: &[u8]) -> serde_json::Result<Vec<Value>> {
    serde_json::Deserializer::from_slice(file).into_iter().collect()
}

fn has_added(value: &Value) -> bool {
    without_added(value, "") != *value
}

fn without_added(value: &Value, path: &str) -> Value {
    match value {
        // A bare ID has become an object.
        Value::Object(members) if members.contains_key("ms") && path.ends_with("[]") => members["id"].clone(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| *key != "ms");
            kept.map(|(key, value)| (key.clone(), without_added(value, path))).collect()
        }
        Value::Array(items) => items.iter().map(|item| without_added(item, path)).collect(),
        other => other.clone(),
    }
}
