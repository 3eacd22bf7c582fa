//! The wasm module for Snowflake IDs.

use snowmint_js::subjects::{columns, generators, layouts};

snowmint_wasm::module!(layouts::find, generators::find, columns::of_layouts, snowmint_wasm::issuing::find);
