//! The classes that decode and issue Snowflake IDs. In the library, every module would export them.

mod issuer;
mod reader;

use snowmint_core::Error;
use wasm_bindgen::prelude::*;

/// A core error on its way to the JavaScript side, which recodes it.
pub struct Failure(Error);

type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        JsError::new(&snowmint_js::thrown(&error)).into()
    }
}
