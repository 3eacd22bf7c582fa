//! The wasm module for public IDs.

use snowmint_js::subjects::codecs;

snowmint_wasm::module!(codecs::find);
