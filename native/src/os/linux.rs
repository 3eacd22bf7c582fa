use nix::sys::statfs::{BTRFS_SUPER_MAGIC, fstatfs, statfs};
use rustix::fs::{IFlags, ioctl_setflags};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, io};

pub fn account_state_folder() -> io::Result<PathBuf> {
    Ok(super::unix::home()?.join(".local/state"))
}

pub fn boot_id() -> Option<String> {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").ok().filter(|id| !id.trim().is_empty())
}

fn filesystem_type(folder: &Path) -> io::Result<u32> {
    Ok(statfs(folder)?.filesystem_type().0 as u32)
}

/// The name of the folder's filesystem, if its other users may have a page cache of their own.
pub fn remote_filesystem(folder: &Path) -> io::Result<Option<&'static str>> {
    Ok(Some(match filesystem_type(folder)? {
        0x0000_6969 => "NFS, a network filesystem",
        0x0000_517b | 0xfe53_4d42 | 0xff53_4d42 => "SMB, a network filesystem",
        0x0102_1997 => "9P, a network filesystem that gVisor uses for volumes and WSL for Windows drives",
        0x00c3_6400 => "Ceph, a network filesystem",
        0x5346_414f | 0x6b41_4653 => "AFS, a network filesystem",
        0x7375_7245 => "Coda, a network filesystem",
        0x0bd0_0bd0 => "Lustre, a network filesystem",
        0x1983_0326 => "BeeGFS, a network filesystem",
        0xaad7_aaea => "PanFS, a network filesystem",
        0x0131_11a8 => "IBRIX, a network filesystem",
        0xbeef_dead => "StorNext, a cluster filesystem",
        0x4750_4653 => "GPFS, a cluster filesystem",
        0x0116_1970 => "GFS2, a cluster filesystem",
        0x7461_636f => "OCFS2, a cluster filesystem",
        0x6163_6673 => "ACFS, a cluster filesystem",
        0x786f_4256 => "vboxsf, a folder that VirtualBox shares",
        0xbacb_acbc => "vmhgfs, a folder that VMware shares",
        0x7c7c_6673 => "prl_fs, a folder that Parallels shares",
        0x6573_5546 => "a FUSE filesystem, such as sshfs, s3fs or virtiofs",
        _ => return Ok(None),
    }))
}

/// Whether the folder is on a container's writable layer or in its memory, or anywhere in a pod, whose volumes are as a
/// rule its own too.
pub fn is_private_to_container(folder: &Path) -> bool {
    const OVERLAY: u32 = 0x794c_7630;
    const AUFS: u32 = 0x6175_6673;
    const TMPFS: u32 = 0x0102_1994;
    // Other storage drivers give a container an ordinary filesystem for its root.
    let in_container = ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists());
    let device = |path: &Path| path.metadata().ok().map(|found| found.dev());
    matches!(filesystem_type(folder), Ok(OVERLAY | AUFS))
        || in_container && (matches!(filesystem_type(folder), Ok(TMPFS)) || device(folder) == device(Path::new("/")))
        || env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}

/// Has btrfs rewrite the file's blocks in place, as `chattr +C` does. It works only on an empty file.
pub fn disable_copy_on_write(file: &File) {
    if fstatfs(file).is_ok_and(|found| found.filesystem_type() == BTRFS_SUPER_MAGIC) {
        _ = ioctl_setflags(file, IFlags::NOCOW);
    }
}

/// On Linux, `msync` has flushed the drive's cache already.
pub fn flush_drive_cache(_file: &super::FileIdentity, _path: &Path) -> io::Result<()> {
    Ok(())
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
