use known_folders::{KnownFolder, get_known_folder_path};
use same_file::Handle;
use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs::File, io};

pub fn account_state_folder() -> Option<PathBuf> {
    get_known_folder_path(KnownFolder::LocalAppData)
}

/// Windows counts its boots.
pub fn boot_id() -> Option<String> {
    let key = r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
    Some(windows_registry::LOCAL_MACHINE.open(key).ok()?.get_u32("BootId").ok()?.to_string())
}

/// A mapped network drive resolves to a UNC path too.
pub fn is_remote(folder: &Path) -> io::Result<bool> {
    let folder = folder.canonicalize()?;
    let Some(Component::Prefix(prefix)) = folder.components().next() else { return Ok(false) };
    Ok(matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)))
}

pub fn started_as_worker() -> bool {
    false
}

/// NTFS logs a file's name with its other metadata, which the first ceiling's flush commits.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub struct FileIdentity(Handle);

impl FileIdentity {
    pub fn of(file: File) -> io::Result<Self> {
        Handle::from_file(file).map(Self)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        Handle::from_path(path).is_ok_and(|file| file == self.0)
    }
}
