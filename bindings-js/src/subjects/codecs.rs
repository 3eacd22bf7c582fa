//! `IdCodec`. Each call brings a codec's settings, so wasm keeps nothing that would have to be freed.

use crate::Arguments;
use snowmint_bindings::{Input, Value, codecs};
use snowmint_core::Result;
use snowmint_core::formats::codec::Codec;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "codecKind" => codec(arguments.rest(0))?.kind().as_str().into(),
        "encodePublicId" => {
            let codec = codec(arguments.rest(1))?;
            Value::Text(codec.encode(codecs::id(&codec, arguments.at(0))?))
        }
        "decodePublicId" => {
            let codec = codec(arguments.rest(1))?;
            codecs::describe(&codec, codecs::decode(&codec, arguments.at(0))?)
        }
        _ => return Ok(None),
    }))
}

/// Makes the codec that `CodecSettings` in `js/calls.ts` describes.
pub fn codec(settings: &[Input]) -> Result<Codec> {
    let settings = Arguments(settings);
    let keys = (*settings.at(2) == Input::Flag(true)).then(|| settings.rest(3));
    codecs::codec(settings.at(0), settings.at(1), keys)
}
