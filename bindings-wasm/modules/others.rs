//! The wasm module for what has no size limit of its own: ObjectIds, timestamps and `identify`.

use snowmint_js::subjects::{dates, identify, object_ids, timestamps};
use snowmint_wasm::Instance;

snowmint_wasm::module!(&[object_ids::call::<Instance>, timestamps::call, identify::call, dates::call]);
