use known_folders::{KnownFolder, get_known_folder_path};
use same_file::Handle;
use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs::File, io};

/// Not under AppData, of which a packaged program such as the Store's Python gets a private copy.
pub fn account_state_folder() -> io::Result<PathBuf> {
    let home = get_known_folder_path(KnownFolder::Profile).ok_or_else(|| io::Error::other("this account has none"))?;
    Ok(home.join(r".local\state"))
}

/// Windows counts its boots.
pub fn boot_id() -> Option<String> {
    let key = r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
    Some(windows_registry::LOCAL_MACHINE.open(key).ok()?.get_u32("BootId").ok()?.to_string())
}

/// A mapped network drive resolves to a UNC path too.
pub fn remote_filesystem(folder: &Path) -> io::Result<Option<&'static str>> {
    let folder = folder.canonicalize()?;
    let Some(Component::Prefix(prefix)) = folder.components().next() else { return Ok(None) };
    Ok(matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)).then_some("a network share"))
}

pub fn is_private_to_container(_folder: &Path) -> bool {
    false
}

/// Windows has no such setting.
pub fn disable_copy_on_write(_file: &File) {}

/// On Windows, flushing the mapping has flushed the drive's cache already.
pub fn flush_drive_cache(_file: &FileIdentity, _path: &Path) -> io::Result<()> {
    Ok(())
}

/// The new folder inherits its parent's permissions.
pub fn create_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir(path)
}

pub fn describe_access(_path: &Path) -> Option<String> {
    None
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
