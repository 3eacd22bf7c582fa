//! The wasm module with everything, for the builds that no bundler will trim. It is smaller than the others together.

use snowmint_wasm::{instance::Instance, issuing};

snowmint_wasm::module!(snowmint_js::subjects::all::<Instance>, issuing::find);
