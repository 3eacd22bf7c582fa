//! The wasm module with everything, for the builds that no bundler will trim. It is smaller than the others together.

mod fast_paths;

snowmint_wasm::module!(snowmint_js::subjects::all::<snowmint_wasm::Instance>());
