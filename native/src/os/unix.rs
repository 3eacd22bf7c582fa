use nix::unistd::{User, geteuid};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// From the account database rather than $HOME, which cron, sudo and service managers each set their own way.
pub fn home() -> Option<PathBuf> {
    Some(User::from_uid(geteuid()).ok()??.dir).filter(|home| home.is_absolute())
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Device and inode. The mapping keeps the inode from being reused, so no descriptor need stay open.
pub struct FileIdentity(u64, u64);

impl FileIdentity {
    pub fn of(file: File) -> io::Result<Self> {
        file.metadata().map(|file| Self(file.dev(), file.ino()))
    }

    pub fn is_at(&self, path: &Path) -> bool {
        match fs::metadata(path) {
            Ok(file) => (file.dev(), file.ino()) == (self.0, self.1),
            // A worker that has dropped its privileges can't look, but still shares its parent's mapping.
            Err(cause) => cause.kind() == io::ErrorKind::PermissionDenied,
        }
    }
}
