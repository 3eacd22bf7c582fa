//! The wasm module for Snowflake IDs.

mod fast_paths;

use snowmint_js::subjects::{columns, dates, generators, layouts};

snowmint_wasm::module!(&[layouts::call, generators::call, columns::call, dates::call]);
