//! The memory of a column of results.

use memmap2::MmapMut;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// From this many cells on, a column gets pages of its own.
const MAPPED_FROM: usize = 1 << 19;
/// Linux aligns a mapping to huge pages only if it is a whole number of them.
const HUGE_PAGE: usize = 2 << 20;

/// A column's memory. Most of the time for a large one goes on page faults, so it asks for huge pages, as NumPy does.
pub enum Cells {
    Heap(Vec<i64>),
    /// A mapping, and how many cells are at its start.
    Mapped(MmapMut, usize),
}

impl Cells {
    pub fn zeroed(length: usize) -> PyResult<Self> {
        if length < MAPPED_FROM {
            return Ok(Self::Heap(vec![0; length]));
        }
        let map = MmapMut::map_anon(
            length.checked_mul(8).and_then(|size| size.checked_next_multiple_of(HUGE_PAGE)).unwrap_or(usize::MAX),
        )
        .map_err(|cause| PyMemoryError::new_err(cause.to_string()))?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map, length))
    }

    pub fn as_slice(&self) -> &[i64] {
        match self {
            Self::Heap(cells) => cells,
            Self::Mapped(map, length) => &bytemuck::cast_slice(map)[..*length],
        }
    }

    pub fn as_mut_slice(&mut self) -> &mut [i64] {
        match self {
            Self::Heap(cells) => cells,
            Self::Mapped(map, length) => &mut bytemuck::cast_slice_mut(map)[..*length],
        }
    }
}
