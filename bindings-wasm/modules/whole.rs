//! The wasm module with everything, for the builds that no bundler will trim and the pages that need more than the others have.

use snowmint_wasm::{instance::Instance, issuing};

snowmint_wasm::module!(snowmint_js::subjects::all::<Instance>, issuing::find);
