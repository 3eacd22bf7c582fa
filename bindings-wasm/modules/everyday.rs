//! The wasm module for what most pages need: layouts, and making the usual UUIDs, ULIDs and Nano IDs.

use snowmint_js::subjects::{columns, layouts, text_ids, uuids};
use snowmint_wasm::instance::Instance;

snowmint_wasm::module!(layouts::find, columns::of_layouts, uuids::find::<Instance>, text_ids::find::<Instance>);
