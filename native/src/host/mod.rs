//! What the processes of one host share: slots, the state file that holds them, and its folder.

pub mod backfills;
mod creation;
mod file;
pub mod folder;
mod handover;
mod header;
mod ordinal;
mod records;
pub mod slot;
mod state;
pub mod table;

pub use ordinal::host_ordinal;
pub use records::{StateRecord, StateSummary};
pub use state::{HostState, finish_syncs};

use snowmint_core::{Error, error};
use std::{fmt::Display, io, path::Path};

/// As [`unavailable`], unless another folder would be no help. If permission was denied, it adds the file's owner and
/// mode, which the user needs to mend that.
fn failed(path: &Path, cause: io::Error) -> Error {
    #[cfg(unix)]
    if crate::os::lacks_descriptors(&cause) {
        return error!(
            StateUnavailable,
            "can't open the record of issued IDs in {}: {cause}. Close some files or sockets, or raise the limit with \
             ulimit -n; the next call tries again",
            path.display()
        );
    }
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
