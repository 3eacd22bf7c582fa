//! The wasm module for `Layout.sql` and `Layout.infer`, which few pages need.

use snowmint_js::subjects::tables;

snowmint_wasm::module!(tables::find);
