//! Where slots live: in a file for the whole host, or in one process's memory.

mod file;
pub mod folder;
mod host;
mod label;
mod process;
mod records;

pub use host::HostState;
pub use process::ProcessState;
pub use records::{StateRecord, StateSummary};

use snowmint_core::{Error, error};
use std::{fmt::Display, path::Path};

fn unavailable(path: &Path, cause: impl Display) -> Error {
    error!(
        StateUnavailable,
        "can't keep the record of issued IDs in {}: {cause}. Point `state_dir` or SNOWMINT_STATE_DIR at a writable \
         local volume that every process with this worker shares, or lease the worker",
        path.display()
    )
}
