//! What the wasm modules of the `snowmint-wasm` package have in common. Each is a file in `modules/`.

mod connection;
pub mod instance;
pub mod issuing;

pub use connection::run;

/// The standard allocator is several times as large.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Makes a crate a wasm module that has the functions of these `Subject`s.
#[macro_export]
macro_rules! module {
    ($($subject:expr),*) => {
        /// Runs the call that is on the wire.
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn run(text_length: usize) {
            $crate::run(text_length, &[$($subject),*]);
        }
    };
}
