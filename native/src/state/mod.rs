//! Where slots live: in a file for the whole host, or in one process's memory.

mod creation;
mod file;
pub mod folder;
mod handover;
mod host;
mod label;
mod process;
mod records;

pub use host::{HostState, finish_syncs};
pub use process::ProcessState;
pub use records::{StateRecord, StateSummary};

use snowmint_core::{Error, error};
use std::{fmt::Display, io, path::Path};

/// As [`unavailable`]. A refusal is hard to mend without knowing whose the file is.
fn failed(path: &Path, cause: io::Error) -> Error {
    match (cause.kind() == io::ErrorKind::PermissionDenied).then(|| crate::os::describe_access(path)).flatten() {
        Some(access) => unavailable(path, format_args!("{cause}; {access}")),
        None => unavailable(path, cause),
    }
}

fn unavailable(path: &Path, cause: impl Display) -> Error {
    error!(
        StateUnavailable,
        "can't keep the record of issued IDs in {}: {cause}. Point `state_dir` or SNOWMINT_STATE_DIR at a writable \
         local volume that every process with this worker shares, or lease the worker",
        path.display()
    )
}
