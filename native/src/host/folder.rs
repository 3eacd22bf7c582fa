//! Finds the folder for state files. There is one answer or an error: processes that fell back differently would collide.

use super::{failed, unavailable};
use crate::os;
use snowmint_core::{Quoted, Result, error};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

const RELATIVE: &str = "the path must be absolute, or each working directory would keep a record of its own";

/// Reads `state_dir`.
pub fn from_option(path: &Path) -> Result<PathBuf> {
    match path.is_absolute() {
        true => Ok(path.into()),
        false => Err(error!(InvalidOption, "`state_dir` is {}, but {RELATIVE}", Quoted(&path.to_string_lossy()))),
    }
}

/// The folder that the user chose, by option or else by environment. A caller may know the `variable` better than the
/// process does, and passes an empty one for "not set".
pub fn chosen(option: Option<PathBuf>, variable: Option<OsString>) -> Result<Option<PathBuf>> {
    let variable = || variable.or_else(|| env::var_os("SNOWMINT_STATE_DIR")).filter(|path| !path.is_empty());
    match option.or_else(|| variable().map(PathBuf::from)) {
        Some(path) if path.is_relative() => Err(unavailable(&path, RELATIVE)),
        folder => Ok(folder),
    }
}

/// Our subfolder of the chosen folder, or of the account's.
pub fn locate(chosen: Option<&Path>) -> Result<PathBuf> {
    let base = chosen.map_or_else(os::account_state_folder, |chosen| Ok(chosen.into()));
    Ok(base.map_err(|cause| failed(Path::new("the home folder"), cause))?.join("snowmint"))
}

/// Makes the subfolder if need be, and checks that it is fit for shared memory.
pub fn prepare(folder: &Path) -> Result<()> {
    let fail = |cause| failed(folder, cause);
    let missing: Vec<&Path> = folder.ancestors().take_while(|path| !path.exists()).collect();
    for new in missing.into_iter().rev() {
        match os::create_folder(new) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(fail(cause)),
            // The new folder's name is synced, or a power loss could remove it with the ceilings inside.
            _ => new.parent().map_or(Ok(()), os::sync_folder).map_err(fail)?,
        }
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&folder.metadata().map_err(fail)?) & 0o002 != 0 {
        return Err(unavailable(folder, "any user could change it (chmod o-w)"));
    }
    match os::remote_filesystem(folder).map_err(fail)? {
        Some(name) => Err(unavailable(folder, format_args!("it is on {name}, where mapped memory isn't shared"))),
        None => Ok(()),
    }
}

/// As [`locate`], for a caller that will record IDs there. Whoever chose a folder has said that it is the right one. The
/// account's is refused in a container, where each replica would have its own, and `advice` then says what to do.
pub fn for_recording(chosen: Option<&Path>, advice: &str) -> Result<PathBuf> {
    let folder = locate(chosen)?;
    if chosen.is_none() && folder.ancestors().find(|path| path.exists()).is_some_and(os::is_private_to_container) {
        return Err(error!(
            StateUnavailable,
            "the record of issued IDs would be in {}, inside this container, so another container with the same worker \
             would repeat them. {advice}, any folder will do: export SNOWMINT_STATE_DIR=/var/tmp",
            folder.display()
        ));
    }
    Ok(folder)
}
