//! The wasm module for UUIDs.

use snowmint_js::subjects::uuids;
use snowmint_wasm::instance::Instance;

snowmint_wasm::module!(uuids::find::<Instance>);
