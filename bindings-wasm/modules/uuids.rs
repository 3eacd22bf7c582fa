//! The wasm module for UUIDs.

use snowmint_js::subjects::uuids;
use snowmint_wasm::Instance;

snowmint_wasm::module!(&[uuids::call::<Instance>]);
