//! UUIDs by RFC 9562: reading all of them, and making those that need no clock and no randomness.

use crate::{Input, Micros, Result, Time, Value, error};
use md5::{Digest, Md5};
use sha1::Sha1;
use uuid::{Builder, Uuid, Variant};

/// The 100 ns steps from the Gregorian reform, where versions 1, 2 and 6 count from, to 1970.
pub(crate) const GREGORIAN_OFFSET: i64 = 0x01b2_1dd2_1381_4000;

/// The standard namespaces, by the names that stand for them.
pub const NAMESPACES: [(&str, Uuid); 4] = [
    ("dns", Uuid::NAMESPACE_DNS),
    ("url", Uuid::NAMESPACE_URL),
    ("oid", Uuid::NAMESPACE_OID),
    ("x500", Uuid::NAMESPACE_X500),
];

/// Reads 16 bytes, or text in either case: hyphenated, plain, in braces, or as a URN.
#[inline]
pub fn parse(value: &Input) -> Result<Uuid> {
    let uuid = match value {
        Input::Bytes(bytes) => Uuid::from_slice(bytes).ok(),
        _ => value.text().and_then(|text| {
            let is_urn = text.get(..9).is_some_and(|start| start.eq_ignore_ascii_case("urn:uuid:"));
            Uuid::try_parse(if is_urn { &text[9..] } else { text }).ok()
        }),
    };
    uuid.ok_or_else(|| {
        error!(InvalidId, "{value} is not a UUID: pass 32 hex digits, grouped 8-4-4-4-12 or not, or 16 bytes")
    })
}

/// The usual form: hyphenated, in lower case.
pub fn text(uuid: Uuid) -> String {
    uuid.hyphenated().encode_lower(&mut [0; 36]).into()
}

#[inline]
fn namespace(value: &Input) -> Result<Uuid> {
    match NAMESPACES.iter().find(|(name, _)| value.text() == Some(name)) {
        Some((_, namespace)) => Ok(*namespace),
        None => parse(value).map_err(|_| {
            error!(InvalidId, "the namespace is {value}, but must be a UUID or one of: dns, url, oid, x500")
        }),
    }
}

/// A name is hashed exactly as given, text as UTF-8.
#[inline]
fn name_bytes<'a>(name: &'a Input) -> Result<&'a [u8]> {
    match name {
        Input::Text(text) => Ok(text.as_bytes()),
        Input::Bytes(bytes) => Ok(bytes),
        _ => Err(error!(InvalidField, "the name is {name}, but must be text or bytes")),
    }
}

/// Makes a version 3 or 5 UUID from a name that comes in pieces, so that a long one is never copied whole.
pub struct NameHasher(Algorithm);

enum Algorithm {
    Md5(Md5),
    Sha1(Sha1),
}

impl NameHasher {
    /// Starts a version 3 UUID. With no namespace, it is what Java's `UUID.nameUUIDFromBytes` gives.
    #[inline]
    pub fn v3(space: &Input) -> Result<Self> {
        let hash = if *space == Input::Nothing { Md5::new() } else { Md5::new_with_prefix(namespace(space)?) };
        Ok(Self(Algorithm::Md5(hash)))
    }

    /// Starts a version 5 UUID.
    #[inline]
    pub fn v5(space: &Input) -> Result<Self> {
        Ok(Self(Algorithm::Sha1(Sha1::new_with_prefix(namespace(space)?))))
    }

    /// Adds the next piece of the name.
    #[inline]
    pub fn update(&mut self, piece: &Input) -> Result<()> {
        match &mut self.0 {
            Algorithm::Md5(hash) => hash.update(name_bytes(piece)?),
            Algorithm::Sha1(hash) => hash.update(name_bytes(piece)?),
        }
        Ok(())
    }

    /// The UUID of all the pieces together.
    #[inline]
    pub fn finish(self) -> Uuid {
        match self.0 {
            Algorithm::Md5(hash) => Builder::from_md5_bytes(hash.finalize().into()).into_uuid(),
            Algorithm::Sha1(hash) => {
                let digest = hash.finalize();
                Builder::from_sha1_bytes(std::array::from_fn(|index| digest[index])).into_uuid()
            }
        }
    }
}

/// Version 3, of a whole name. The namespace may be left out, as for [`NameHasher::v3`].
pub fn v3(space: &Input, name: &Input) -> Result<Uuid> {
    let mut hasher = NameHasher::v3(space)?;
    hasher.update(name)?;
    Ok(hasher.finish())
}

/// Version 5, of a whole name.
#[inline]
pub fn v5(space: &Input, name: &Input) -> Result<Uuid> {
    let mut hasher = NameHasher::v5(space)?;
    hasher.update(name)?;
    Ok(hasher.finish())
}

/// Version 8: the caller's 16 bytes, with six of their bits overwritten by the version and the variant.
pub fn v8(data: &Input) -> Result<Uuid> {
    let data =
        parse(data).map_err(|_| error!(InvalidField, "the data is {data}, but must be 16 bytes or 32 hex digits"))?;
    Ok(Builder::from_custom_bytes(data.into_bytes()).into_uuid())
}

/// `low <= id < high` holds for the version 7 UUIDs whose time is in `start..end`. Both are valid version 7 UUIDs.
pub fn v7_bounds(start: Time, end: Time) -> Result<(Uuid, Uuid)> {
    Time::check_range(start, end)?;
    let first_from = |time: Time| match time.steps_since(Time::UNIX_EPOCH, Micros(1_000)) {
        ms if ms >> 48 == 0 => Builder::from_unix_timestamp_millis(ms, &[0; 10]).into_uuid(),
        _ => Builder::from_unix_timestamp_millis(u64::MAX >> 16, &[0xff; 10]).into_uuid(),
    };
    Ok((first_from(start), first_from(end)))
}

/// What can be read from a UUID.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// Only the variant of RFC 9562 has versions; the nil and max UUIDs are outside it.
    pub version: Option<u8>,
    /// `ncs`, `rfc9562`, `microsoft` or `future`.
    pub variant: &'static str,
    /// For versions 1, 2, 6 and 7. Version 2's is up to 429.5 seconds early.
    pub time: Option<Time>,
    /// Those of `node`, `clock_seq`, `domain` and `local_id` that its version has.
    pub fields: Vec<(&'static str, u64)>,
}

/// Takes a UUID apart.
pub fn decode(uuid: Uuid) -> Parts {
    let variant = match uuid.get_variant() {
        Variant::NCS => "ncs",
        Variant::RFC4122 => "rfc9562",
        Variant::Microsoft => "microsoft",
        _ => "future",
    };
    let version = (uuid.get_variant() == Variant::RFC4122).then(|| uuid.get_version_num() as u8);
    let (high, low) = uuid.as_u64_pair();
    let (node, clock_seq) = (("node", low & (u64::MAX >> 16)), low >> 48 & 0x3fff);
    let upper_steps = (high & 0xfff) << 48 | (high >> 16 & 0xffff) << 32;
    let gregorian = |steps: u64| Some(Time::from_unix_us((steps as i64 - GREGORIAN_OFFSET).div_euclid(10)));
    let (time, fields) = match version {
        Some(1) => (gregorian(upper_steps | high >> 32), vec![node, ("clock_seq", clock_seq)]),
        Some(2) => (
            gregorian(upper_steps),
            vec![node, ("clock_seq", clock_seq >> 8), ("domain", clock_seq & 0xff), ("local_id", high >> 32)],
        ),
        Some(6) => (gregorian(high >> 16 << 12 | high & 0xfff), vec![node, ("clock_seq", clock_seq)]),
        Some(7) => (Some(Time::from_unix_us((high >> 16) as i64 * 1_000)), Vec::new()),
        _ => (None, Vec::new()),
    };
    Parts { version, variant, time, fields }
}

/// What `decode_uuid` returns.
pub fn describe(uuid: Uuid) -> Value {
    let Parts { version, variant, time, fields } = decode(uuid);
    let head =
        [("id", Value::Text(text(uuid))), ("version", version.map(Value::field).into()), ("variant", variant.into())];
    let field = |name| (name, fields.iter().find(|field| field.0 == name).map(|field| Value::field(field.1)).into());
    Value::map(head.into_iter().chain(Value::when(time)).chain(["node", "clock_seq", "domain", "local_id"].map(field)))
}
