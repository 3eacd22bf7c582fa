//! The wasm module for what has no size limit of its own: ObjectIds, the top-level `decodeMany`, timestamps and
//! `identify`.

use snowmint_js::subjects::{dates, format_columns, identify, object_ids, timestamps};
use snowmint_wasm::Instance;

snowmint_wasm::module!(&[
    object_ids::call::<Instance>,
    format_columns::call,
    timestamps::call,
    identify::call,
    dates::call
]);
