//! The functions that JavaScript calls, one file to a subject. `rust("name")` in `js/` finds each by its name.
//!
//! The Node package has them all. Each file in `bindings-wasm/modules/` lists those of one wasm module, and the linker
//! drops the rest. Issuing Snowflake IDs is a subject of each binding's own.

pub mod bounds;
pub mod codecs;
pub mod columns;
pub mod decoders;
pub mod generators;
pub mod identify;
pub mod layouts;
pub mod object_ids;
pub mod tables;
pub mod text_ids;
pub mod timestamps;
pub mod typeids;
pub mod uuid_versions;
pub mod uuids;

use crate::call::{Function, Platform};

/// Every subject here, as one.
pub fn all<P: Platform>(name: &str) -> Option<Function> {
    let subjects = [
        bounds::find,
        codecs::find,
        columns::of_any_kind,
        columns::of_layouts,
        decoders::find,
        generators::find,
        identify::find,
        layouts::find,
        object_ids::find::<P>,
        tables::find,
        text_ids::find::<P>,
        timestamps::find,
        typeids::find::<P>,
        uuid_versions::find::<P>,
        uuids::find::<P>,
    ];
    subjects.iter().find_map(|subject| subject(name))
}
