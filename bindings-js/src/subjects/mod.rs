//! The functions that JavaScript calls by name, one file to a subject.
//!
//! The Node package has them [`all`]. Each file in `bindings-wasm/modules/` lists those of one wasm module, and the linker
//! drops the rest.

pub mod codecs;
pub mod columns;
pub mod dates;
pub mod generators;
pub mod identify;
pub mod layouts;
pub mod object_ids;
pub mod tables;
pub mod text_ids;
pub mod timestamps;
pub mod uuids;

use crate::{Platform, Subject};

/// Every subject.
pub fn all<P: Platform>() -> &'static [Subject] {
    &[
        uuids::call::<P>,
        object_ids::call::<P>,
        text_ids::call::<P>,
        codecs::call,
        layouts::call,
        generators::call,
        columns::call,
        timestamps::call,
        identify::call,
        tables::call,
        dates::call,
    ]
}
