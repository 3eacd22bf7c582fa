//! The versions that hash a name: 3 and 5.

use md5::{Digest, Md5};
use sha1::Sha1;
use uuid::{Builder, Uuid};

/// Makes a version 3 or 5 UUID from a name that comes in pieces, so that a long one is never copied whole.
pub struct NameHasher(Algorithm);

enum Algorithm {
    Md5(Md5),
    Sha1(Sha1),
}

impl NameHasher {
    /// Starts a version 3 UUID. With no namespace, it is what Java's `UUID.nameUUIDFromBytes` gives.
    #[inline]
    pub fn v3(namespace: Option<Uuid>) -> Self {
        Self(Algorithm::Md5(namespace.map_or_else(Md5::new, Md5::new_with_prefix)))
    }

    /// Starts a version 5 UUID.
    #[inline]
    pub fn v5(namespace: Uuid) -> Self {
        Self(Algorithm::Sha1(Sha1::new_with_prefix(namespace)))
    }

    /// Adds the next piece of the name.
    #[inline]
    pub fn update(&mut self, piece: &[u8]) {
        match &mut self.0 {
            Algorithm::Md5(hash) => hash.update(piece),
            Algorithm::Sha1(hash) => hash.update(piece),
        }
    }

    /// The UUID of all the pieces together, of which this is the last.
    #[inline]
    pub fn finish(mut self, last_piece: &[u8]) -> Uuid {
        self.update(last_piece);
        match self.0 {
            Algorithm::Md5(hash) => Builder::from_md5_bytes(hash.finalize().into()).into_uuid(),
            Algorithm::Sha1(hash) => {
                let digest = hash.finalize();
                Builder::from_sha1_bytes(std::array::from_fn(|index| digest[index])).into_uuid()
            }
        }
    }
}
