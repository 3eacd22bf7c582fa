//! `Backfill`.

use crate::errors::Result;
use crate::inputs::{field_values, input};
use crate::layout::Layout;
use pyo3::prelude::*;
use snowmint_bindings::layouts;

/// Gives IDs for rows from the past. They differ from those of every run that shares the state folder.
#[pyclass(frozen, module = "snowmint")]
pub struct Backfill(snowmint::Backfill);

#[pymethods]
impl Backfill {
    #[new]
    #[pyo3(signature = (layout, fields = None))]
    fn new(layout: &Bound<'_, PyAny>, fields: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        let layout = Layout::from_argument(layout)?;
        let layout = &layout.get().inner;
        Ok(Self(snowmint::Backfill::new(layout, layouts::field_values(&field_values(fields)?))?))
    }

    /// An ID with this time or, if its tick is full, one less than a second later.
    fn next(&self, time: &Bound<'_, PyAny>) -> Result<u64> {
        Ok(self.0.next_id(input(time)?.time()?)?)
    }
}
