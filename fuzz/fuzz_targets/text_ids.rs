//! A ULID, a TypeID or a public ID is read only from the text that it is written as.
#![no_main]

use snowmint_core::formats::codec::{Codec, Kind};
use snowmint_core::formats::nanoid::Alphabet;
use snowmint_core::{TypeId, Ulid, text::trim};
use std::sync::LazyLock;

static CODECS: LazyLock<Vec<Codec>> = LazyLock::new(|| {
    let both =
        |kind| [Codec::plain("ord", kind), Codec::keyed("ord", kind, &["a-key-for-fuzzing-0123456789-0123456789"])];
    [Kind::Int, Kind::Uuid].into_iter().flat_map(both).map(Result::unwrap).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(id) = text.parse::<Ulid>() {
        assert_eq!(id.to_string(), trim(text).to_ascii_uppercase());
    }
    if let Ok(id) = text.parse::<TypeId>() {
        assert_eq!(id.to_string(), text);
    }
    for codec in CODECS.iter() {
        if let Ok(id) = codec.decode(text) {
            assert_eq!(codec.encode(id), text);
        }
    }
    if let Ok(codec) = Codec::plain(text, Kind::Int) {
        assert_eq!(codec.decode(&codec.encode(7)), Ok(7));
    }
    _ = Alphabet::new(text);
});
