//! The wasm module for public IDs, and for decoding UUIDs and ULIDs, which it nearly has the code for already.

use snowmint_js::subjects::{codecs, decoders};

snowmint_wasm::module!(codecs::find, decoders::find);
