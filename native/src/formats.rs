//! The formats that need no generator: the core's, with this process's clock and randomness.

use crate::clock::now;
use crate::process::minting::{legacy_origin, mint};
use snowmint_core::formats::nanoid::{Alphabet, SIZES, USUAL_SIZE};
use snowmint_core::formats::uuid::{self, NameHasher};
use snowmint_core::identify::Reading;
use snowmint_core::{Minter, ObjectId, Result, Time, TypeId, Ulid, Uuid, option::within, text::ascii};
use std::ops::Range;

/// A version 1 UUID: a time and a node. The node is random unless given, so that no MAC address leaks.
pub fn uuid1(node: Option<[u8; 6]>) -> Result<Uuid> {
    mint(|minter| minter.uuid1(now(), node))
}

/// A version 2 UUID, DCE Security. Domain 0 is a person, 1 a group and 2 an organisation. After 64 in 7 minutes for the
/// same arguments, it fails with `SequenceExhausted`.
pub fn uuid2(domain: u8, local_id: u32, node: Option<[u8; 6]>) -> Result<Uuid> {
    mint(|minter| minter.uuid2(now(), domain, local_id, node))
}

/// A version 3 UUID: the MD5 of a name. With no namespace, it equals Java's `UUID.nameUUIDFromBytes`.
pub fn uuid3(namespace: Option<Uuid>, name: impl AsRef<[u8]>) -> Uuid {
    NameHasher::v3(namespace).finish(name.as_ref())
}

/// A version 4 UUID: 122 bits of cryptographic randomness.
#[inline]
pub fn uuid4() -> Result<Uuid> {
    mint(Minter::uuid4)
}

/// A version 5 UUID: the SHA-1 of a name.
///
/// ```
/// let id = snowmint::uuid5(snowmint::Uuid::NAMESPACE_DNS, "www.example.com");
/// assert_eq!(id.to_string(), "2ed6657d-e927-568b-95e1-2665a8aea6a2");
/// # Ok::<(), snowmint::Error>(())
/// ```
pub fn uuid5(namespace: Uuid, name: impl AsRef<[u8]>) -> Uuid {
    NameHasher::v5(namespace).finish(name.as_ref())
}

/// A version 6 UUID: as [`uuid1`], in an order that sorts by time.
pub fn uuid6(node: Option<[u8; 6]>) -> Result<Uuid> {
    mint(|minter| minter.uuid6(now(), node))
}

/// A version 7 UUID: milliseconds, then random bits. Each is above all that this process made before.
///
/// ```
/// assert!(snowmint::uuid7()? < snowmint::uuid7()?);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[inline]
pub fn uuid7() -> Result<Uuid> {
    mint(|minter| minter.uuid7(now()))
}

/// A version 7 UUID with exactly this time, for a row from the past.
pub fn uuid7_at(time: Time) -> Result<Uuid> {
    mint(|minter| minter.uuid7_at(time))
}

/// The range that holds the version 7 UUIDs whose time is in `start..end`.
pub fn uuid7_bounds(start: Time, end: Time) -> Result<Range<Uuid>> {
    uuid::v7_bounds(start, end)
}

/// A version 8 UUID: these bytes, with six bits overwritten by the version and the variant.
pub fn uuid8(data: [u8; 16]) -> Uuid {
    uuid::v8(data)
}

/// A new MongoDB ObjectId.
#[inline]
pub fn object_id() -> Result<ObjectId> {
    mint(|minter| minter.object_id(now(), None))
}

/// A new ObjectId in the older form, with the machine and the process in place of the random bytes.
pub fn legacy_object_id() -> Result<ObjectId> {
    let origin = legacy_origin();
    mint(|minter| minter.object_id(now(), Some(origin)))
}

/// A ULID. Each is above all that this process made before.
///
/// ```
/// assert!(snowmint::ulid()? < snowmint::ulid()?);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[inline]
pub fn ulid() -> Result<Ulid> {
    mint(|minter| minter.ulid(now()))
}

/// A ULID with exactly this time, for a row from the past.
pub fn ulid_at(time: Time) -> Result<Ulid> {
    mint(|minter| minter.ulid_at(time))
}

/// A TypeID: this prefix, and a new version 7 UUID.
pub fn typeid(prefix: &str) -> Result<TypeId> {
    TypeId::new(prefix, uuid7()?)
}

/// A Nano ID: 21 random letters, digits, `_` and `-`.
pub fn nanoid() -> Result<String> {
    nanoid_of(USUAL_SIZE, None)
}

/// A Nano ID of 1 to 1,024 characters, from the usual alphabet or from one of 2 to 256 different characters.
///
/// ```
/// assert_eq!(snowmint::nanoid_of(8, Some("0123456789"))?.len(), 8);
/// # Ok::<(), snowmint::Error>(())
/// ```
pub fn nanoid_of(size: usize, alphabet: Option<&str>) -> Result<String> {
    within("size", size as u64, SIZES)?;
    let alphabet = alphabet.map(Alphabet::new).transpose()?.unwrap_or_default();
    Ok(ascii(&mint(|minter| minter.nanoid(size, &alphabet))?).into())
}

/// What a pasted ID, timestamp or link could be, best reading first. The list is empty if nothing fits.
pub fn identify(text: &str) -> Result<Vec<Reading>> {
    snowmint_core::identify::identify(text, now())
}
