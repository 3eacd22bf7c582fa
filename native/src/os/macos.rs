use nix::{mount::MntFlags, sys::statfs::statfs};
use std::path::{Path, PathBuf};
use std::{fs::File, io};
use sysctl::{Ctl, Sysctl};

pub fn account_state_folder() -> io::Result<PathBuf> {
    Ok(super::unix::home()?.join("Library/Application Support"))
}

pub fn boot_id() -> Option<String> {
    Ctl::new("kern.bootsessionuuid").ok()?.value_string().ok()
}

pub fn remote_filesystem(folder: &Path) -> io::Result<Option<&'static str>> {
    Ok((!statfs(folder)?.flags().contains(MntFlags::MNT_LOCAL)).then_some("a network or FUSE filesystem"))
}

pub fn is_private_to_container(_folder: &Path) -> bool {
    false
}

/// macOS has no such setting.
pub fn disable_copy_on_write(_file: &File) {}

/// `msync` leaves its pages in the drive's cache. `sync_all` is `F_FULLFSYNC` here, which empties that.
pub fn flush_drive_cache(file: &super::FileIdentity, path: &Path) -> io::Result<()> {
    file.file().map_or_else(|| File::open(path)?.sync_all(), File::sync_all)
}

/// Catches a child that loaded this library only after the fork, as gunicorn's workers do without preloading.
pub fn started_as_worker() -> bool {
    const PROC_FLAG_EXEC: u32 = 0x4000;
    let mut info = std::mem::MaybeUninit::<libc::proc_bsdinfo>::zeroed();
    let (pid, size) = (std::process::id() as i32, size_of_val(&info) as i32);
    // SAFETY: the pointer and the size are those of the struct that this flavour fills.
    let filled = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTBSDINFO, 0, info.as_mut_ptr().cast(), size) };
    // SAFETY: the struct holds only integers, so zeros are valid too.
    filled == size && unsafe { info.assume_init() }.pbi_flags & PROC_FLAG_EXEC == 0
}
