//! The wasm module for ULIDs, TypeIDs and Nano IDs.

use snowmint_js::subjects::text_ids;
use snowmint_wasm::Instance;

snowmint_wasm::module!(&[text_ids::call::<Instance>]);
