//! The wasm module for the formats that are only ever text.

use snowmint_js::subjects::text_ids;
use snowmint_wasm::instance::Instance;

snowmint_wasm::module!(text_ids::find::<Instance>);
