use nix::unistd::{Uid, User, geteuid};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most state files whose descriptors are kept open. They are never closed, and a test suite may use a folder per test.
const MOST_DESCRIPTORS: usize = 16;
static KEPT: AtomicUsize = AtomicUsize::new(0);

const STICKY: u32 = 0o1000;
const GROUP_WRITE: u32 = 0o020;

/// From the account database rather than $HOME, which cron, sudo and service managers each set their own way.
pub fn home() -> io::Result<PathBuf> {
    match User::from_uid(geteuid()).map_err(io::Error::from) {
        Ok(Some(user)) if user.dir.is_absolute() => Ok(user.dir),
        Err(cause) if lacks_descriptors(&cause) => Err(cause),
        _ => Err(io::Error::other("this account has none")),
    }
}

/// Whether the process or the system has too many open files.
pub fn lacks_descriptors(cause: &io::Error) -> bool {
    // `tempfile` adds a path to its errors, which hides their number and keeps their words.
    let words = [libc::EMFILE, libc::ENFILE].map(|number| io::Error::from_raw_os_error(number).to_string());
    words.iter().any(|words| cause.to_string().starts_with(words))
}

/// Makes a private folder.
pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).create(path)?;
    // The parent's owner could have put a link in its place by now.
    let new = File::options().read(true).custom_flags(libc::O_DIRECTORY | libc::O_NOFOLLOW).open(path)?;
    let parent = path.parent().unwrap_or(path);
    // An application may have its folder by way of a group, as on a volume with Kubernetes' fsGroup.
    if geteuid().is_root() && parent.metadata()?.mode() & (STICKY | GROUP_WRITE) == GROUP_WRITE {
        new.set_permissions(Permissions::from_mode(0o2770))?;
    }
    give_to_owner(&new, parent)
}

/// Opens a new file to those who may use its folder, which may have been opened up to a group.
pub fn share_with_folder(new: &File, folder: &Path) -> io::Result<()> {
    new.set_permissions(Permissions::from_mode(folder.metadata()?.mode() & 0o660))?;
    give_to_owner(new, folder)
}

/// What root makes in an application's folder must not lock the application out.
fn give_to_owner(new: &File, folder: &Path) -> io::Result<()> {
    let folder = folder.metadata()?;
    if geteuid().is_root() {
        // A container's root may lack this right, and can use the state all the same.
        _ = fchown(new, Some(folder.uid()), Some(folder.gid()));
    }
    Ok(())
}

/// The owner and mode of `path`, or of the nearest folder above it that can be seen.
pub fn describe_access(path: &Path) -> Option<String> {
    let name = |uid: Uid| User::from_uid(uid).ok().flatten().map_or_else(|| format!("user {uid}"), |user| user.name);
    let (path, found) = path.ancestors().find_map(|path| Some((path.display(), path.metadata().ok()?)))?;
    let (owner, mode) = (name(found.uid().into()), found.mode() & 0o7777);
    Some(format!("{path} has the owner {owner} and the mode {mode:04o}, and this process runs as {}", name(geteuid())))
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// A file's device and inode, and a descriptor for when its path is of no use.
pub struct FileIdentity {
    inode: (u64, u64),
    file: Option<File>,
}

impl FileIdentity {
    pub fn of(file: File) -> io::Result<Self> {
        let found = file.metadata()?;
        let is_kept = KEPT.fetch_update(Relaxed, Relaxed, |kept| (kept < MOST_DESCRIPTORS).then_some(kept + 1)).is_ok();
        Ok(Self { inode: (found.dev(), found.ino()), file: is_kept.then_some(file) })
    }

    fn is(&self, found: &fs::Metadata) -> bool {
        (found.dev(), found.ino()) == self.inode
    }

    /// The open file, if it was kept and the program has not closed its descriptor, as one that becomes a daemon does.
    pub fn file(&self) -> Option<&File> {
        self.file.as_ref().filter(|file| file.metadata().is_ok_and(|found| self.is(&found)))
    }

    pub fn is_at(&self, path: &Path) -> bool {
        match fs::metadata(path) {
            Ok(found) => self.is(&found),
            // A worker that has dropped its privileges can't look, but still shares its parent's mapping.
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                self.file().is_none_or(|file| file.metadata().is_ok_and(|found| found.nlink() > 0))
            }
            Err(_) => false,
        }
    }
}

impl Drop for FileIdentity {
    fn drop(&mut self) {
        KEPT.fetch_sub(usize::from(self.file.is_some()), Relaxed);
    }
}
