use nix::{mount::MntFlags, sys::statfs::statfs};
use std::io;
use std::path::{Path, PathBuf};
use sysctl::{Ctl, Sysctl};

pub fn account_state_folder() -> Option<PathBuf> {
    Some(super::unix::home()?.join("Library/Application Support"))
}

pub fn boot_id() -> Option<String> {
    Ctl::new("kern.bootsessionuuid").ok()?.value_string().ok()
}

pub fn is_remote(folder: &Path) -> io::Result<bool> {
    Ok(!statfs(folder)?.flags().contains(MntFlags::MNT_LOCAL))
}

pub fn started_as_worker() -> bool {
    false
}
