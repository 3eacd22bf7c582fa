//! `IdCodec`.

use crate::call::Function;
use snowmint_bindings::{Input, codecs};
use snowmint_core::formats::{codec::Codec, prefix::MAX_TEXT};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "newCodec" => |call| {
            let keys = (call.at(2) == Input::Flag(true)).then(|| call.argument(3).list());
            let codec = codecs::codec(&call.at(0), &call.at(1), keys.as_deref())?;
            let kind = codec.kind();
            call.keep(codec)?;
            call.give_text(kind.as_str())
        },
        "encodePublicId" => |call| {
            let codec: &Codec = call.argument(0).kept()?;
            call.give_text(codec.write(codecs::id(codec, &call.at(1))?, &mut [0; MAX_TEXT]))
        },
        "decodePublicId" => |call| {
            let codec = call.argument(0).kept()?;
            call.give(codecs::describe(codec, codecs::decode(codec, &call.at(1))?))
        },
        "isPublicId" => |call| call.give_flag(codecs::is_valid(call.argument(0).kept()?, &call.at(1))),
        _ => return None,
    })
}
