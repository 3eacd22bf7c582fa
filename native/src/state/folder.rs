//! Finds the folder for state files. There is one answer or an error: processes that fell back differently would collide.

use super::unavailable;
use crate::os;
use snowmint_core::{Quoted, Result, error};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

/// Reads `state_dir`. A relative path is fixed now, so that a later change of directory can't move it.
pub fn from_option(text: &str) -> Result<PathBuf> {
    let refuse = |cause: &str| error!(InvalidOption, "`state_dir` is {}: {cause}", Quoted(text));
    if text.starts_with('~') {
        return Err(refuse("only a shell expands ~, so give the full path"));
    }
    path::absolute(text).map_err(|cause| refuse(&cause.to_string()))
}

/// The folder that the user chose, by option or else by environment.
pub fn chosen(option: Option<PathBuf>) -> Result<Option<PathBuf>> {
    match option.or_else(|| env::var_os("SNOWMINT_STATE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from)) {
        Some(path) if path.is_relative() => {
            Err(unavailable(&path, "the path must be absolute, or each working directory would get its own record"))
        }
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
pub fn prepare(chosen: Option<&Path>) -> Result<PathBuf> {
    let folder = locate(chosen)?;
    let fail = |cause| unavailable(&folder, cause);
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map_err(fail)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(&folder).map_err(fail)?) & 0o002 != 0 {
        return Err(unavailable(&folder, "any user could change it (chmod o-w)"));
    }
    if os::is_remote(&folder).map_err(fail)? {
        return Err(unavailable(&folder, "it is on a network or FUSE filesystem, where mapped memory isn't shared"));
    }
    Ok(folder)
}
