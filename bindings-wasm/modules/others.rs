//! The wasm module for what has no size limit of its own: ObjectIds, the top-level `decodeMany`, timestamps and
//! `identify`.

use snowmint_js::subjects::{columns, identify, object_ids, timestamps};
use snowmint_wasm::instance::Instance;

snowmint_wasm::module!(object_ids::find::<Instance>, columns::of_any_kind, timestamps::find, identify::find);
