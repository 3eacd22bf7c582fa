//! The native half of the Python package. `python/snowmint/_snowmint.pyi` holds its types and documentation.

mod convert;
mod generator;
mod layout;

use pyo3::prelude::*;

#[pymodule]
mod _snowmint {
    use super::*;

    #[pymodule_export]
    use {
        generator::IdGenerator,
        layout::{Decoded, Layout, format_id, parse_id},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        snowmint_native::fork::generation();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
