//! What the wasm modules of the `snowmint-wasm` package have in common. Each is a file in `modules/`.

mod arguments;
mod minting;
mod results;

pub use arguments::take_arguments;
pub use minting::{Instance, now};

use snowmint_js::Subject;

/// The standard allocator is several times as large.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Makes a crate a wasm module, which exports the functions of these [`Subject`]s as `call`.
#[macro_export]
macro_rules! module {
    ($subjects:expr) => {
        /// See `snowmint_wasm::call`.
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn call(name: &str) -> Option<bool> {
            $crate::call($subjects, name)
        }
    };
}

/// Runs the function `name` on the arguments that were passed, and pushes its result or its error's message. Says
/// whether it succeeded, or gives `None` if it is another module's.
pub fn call(subjects: &[Subject], name: &str) -> Option<bool> {
    let result = snowmint_js::call(subjects, name, &take_arguments()).transpose()?;
    match &result {
        Ok(value) => results::push_value(value),
        Err(error) => results::push_text(&snowmint_js::thrown(error)),
    }
    Some(result.is_ok())
}
