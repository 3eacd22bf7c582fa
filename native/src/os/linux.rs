use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn account_state_folder() -> Option<PathBuf> {
    Some(super::unix::home()?.join(".local/state"))
}

pub fn boot_id() -> Option<String> {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").ok().filter(|id| !id.trim().is_empty())
}

pub fn is_remote(folder: &Path) -> io::Result<bool> {
    const REMOTE: [u32; 15] = [
        0x0000_6969, // NFS
        0x0000_517b, // SMB
        0xfe53_4d42, // SMB2
        0xff53_4d42, // CIFS
        0x0102_1997, // 9P
        0x00c3_6400, // Ceph
        0x5346_414f, // OpenAFS
        0x6b41_4653, // kAFS
        0x7375_7245, // Coda
        0x0bd0_0bd0, // Lustre
        0x4750_4653, // GPFS
        0x0116_1970, // GFS2
        0x7461_636f, // OCFS2
        0x786f_4256, // VirtualBox shared folders
        0x6573_5546, // FUSE: sshfs, s3fs, virtiofs and others
    ];
    Ok(REMOTE.contains(&(nix::sys::statfs::statfs(folder)?.filesystem_type().0 as u32)))
}

/// Catches a child that loaded this library only after the fork, as gunicorn's workers do without preloading, and a
/// Node cluster worker that loaded it only in a thread.
pub fn started_as_worker() -> bool {
    const PF_FORKNOEXEC: u64 = 0x40;
    let flags = || {
        let stat = fs::read_to_string("/proc/self/stat").ok()?;
        stat.rsplit_once(')')?.1.split_whitespace().nth(6)?.parse::<u64>().ok()
    };
    let first_environment = fs::read("/proc/self/environ").unwrap_or_default();
    flags().is_some_and(|flags| flags & PF_FORKNOEXEC != 0)
        || first_environment.split(|byte| *byte == 0).any(|variable| variable.starts_with(b"NODE_UNIQUE_ID="))
}
