//! Finds the folder for state files. There is one answer or an error: processes that fell back differently would collide.

use super::unavailable;
use crate::os;
use snowmint_core::{Quoted, Result, error};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

const RELATIVE: &str = "the path must be absolute, or each working directory would keep a record of its own";

/// Reads `state_dir`.
pub fn from_option(text: &str) -> Result<PathBuf> {
    match Path::new(text).is_absolute() {
        true => Ok(text.into()),
        false => Err(error!(InvalidOption, "`state_dir` is {}, but {RELATIVE}", Quoted(text))),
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
    let base = chosen.map(Path::to_owned).or_else(os::account_state_folder);
    let base = base.ok_or_else(|| unavailable(Path::new("the home folder"), "this account has none"))?;
    Ok(base.join("snowmint"))
}

/// Makes the subfolder if need be, and checks that it is fit for shared memory.
pub fn prepare(folder: PathBuf) -> Result<PathBuf> {
    let missing = folder.ancestors().take_while(|path| !path.exists()).count();
    let fail = |cause| unavailable(&folder, cause);
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map_err(fail)?;
    // A folder that power loss takes away takes the ceilings with it.
    folder.ancestors().skip(1).take(missing).try_for_each(os::sync_folder).map_err(fail)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(&folder).map_err(fail)?) & 0o002 != 0 {
        return Err(unavailable(&folder, "any user could change it (chmod o-w)"));
    }
    if os::is_remote(&folder).map_err(fail)? {
        return Err(unavailable(&folder, "it is on a network or FUSE filesystem, where mapped memory isn't shared"));
    }
    Ok(folder)
}
