//! The published public IDs, ULIDs and TypeIDs, through the Rust API.

use serde_json::Value;
use snowmint::{Code, IdCodec, Result, TypeId, Ulid, Uuid, UuidCodec};
use snowmint_core::Minter;
use std::cell::Cell;

/// The rows under `key` in a file of ../shared/vectors, which is not part of the repository.
fn rows(file: &str, key: &str) -> Vec<Value> {
    let Ok(text) = std::fs::read_to_string(format!("../../shared/vectors/{file}")) else {
        // The test harness would swallow `eprintln!`.
        let notice = format!("SKIPPED {key}: needs ../shared/vectors/{file}\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        return Vec::new();
    };
    serde_json::from_str::<Value>(&text).unwrap()[key].as_array().unwrap().clone()
}

fn texts<'a, const N: usize>(row: &'a Value, keys: [&str; N]) -> [&'a str; N] {
    keys.map(|key| row[key].as_str().unwrap())
}

#[test]
fn every_public_id_is_encoded_and_decoded() -> Result<()> {
    for row in rows("codec.json", "rows") {
        let [key, kind, prefix, id, keyed, plain] = texts(&row, ["key", "kind", "prefix", "id", "keyed", "plain"]);
        if kind == "int" {
            let id: u64 = id.parse().unwrap();
            for (codec, text) in [(IdCodec::new(prefix, key)?, keyed), (IdCodec::plain(prefix)?, plain)] {
                assert_eq!((codec.encode(id).as_str(), codec.decode(text)?), (text, id));
            }
        } else {
            let id: Uuid = id.parse().unwrap();
            for (codec, text) in [(UuidCodec::new(prefix, key)?, keyed), (UuidCodec::plain(prefix)?, plain)] {
                assert_eq!((codec.encode(id).as_str(), codec.decode(text)?), (text, id));
            }
        }
    }
    Ok(())
}

#[test]
fn every_ulid_is_read_or_refused() -> Result<()> {
    for row in rows("ulid.json", "valid") {
        let [text, uuid] = texts(&row, ["ulid", "uuid"]);
        let id: Ulid = text.parse()?;
        assert_eq!((id.to_string(), Uuid::from(id).to_string()), (text.to_uppercase(), uuid.into()));
        assert_eq!(Some(id.time().unix_ms()), row["unix_ms"].as_i64());
    }
    for row in rows("ulid.json", "invalid") {
        assert_eq!(texts(&row, ["ulid"])[0].parse::<Ulid>().unwrap_err().code(), Code::InvalidId);
    }
    Ok(())
}

#[test]
fn with_a_random_jump_of_zero_the_next_ulid_of_a_millisecond_is_one_higher_or_an_error() -> Result<()> {
    thread_local!(static RANDOM: Cell<u128> = const { Cell::new(0) });
    let fill = |bytes: &mut [u8]| {
        bytes.copy_from_slice(&RANDOM.take().to_le_bytes()[..bytes.len()]);
        Ok(())
    };
    for row in rows("ulid.json", "monotonic") {
        let previous: Ulid = texts(&row, ["previous"])[0].parse()?;
        for make in [Minter::ulid, Minter::ulid_at] {
            RANDOM.set(Uuid::from(previous).as_u128() << 48);
            let mut minter = Minter::new(fill);
            assert_eq!(make(&mut minter, previous.time())?, previous);
            let next = make(&mut minter, previous.time()).map(|id| id.to_string()).map_err(|error| error.code());
            assert_eq!(next, row["next_in_same_ms"].as_str().map(String::from).ok_or(Code::SequenceExhausted));
        }
    }
    Ok(())
}

#[test]
fn every_typeid_is_read_and_made_again_or_refused() -> Result<()> {
    for row in rows("typeid.json", "valid") {
        let [text, prefix, uuid] = texts(&row, ["typeid", "prefix", "uuid"]);
        let id = TypeId::new(prefix, uuid.parse().unwrap())?;
        assert_eq!((id.to_string().as_str(), text.parse()), (text, Ok(id)));
    }
    for row in rows("typeid.json", "invalid") {
        assert_eq!(texts(&row, ["typeid"])[0].parse::<TypeId>().unwrap_err().code(), Code::InvalidId);
    }
    Ok(())
}
