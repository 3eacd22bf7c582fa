//! Links the Linux packages so that they load on an older glibc than this machine's.
//!
//! The linker picks the version of each of glibc's functions, so only the last step is Zig's, which has every version's
//! list. The dependencies are compiled as for any other build, and an install from source needs no Zig. Their C is
//! compiled with this machine's headers, which keep every structure's layout but may rename a function. Such a name
//! would be left undefined, so the addon's link refuses that, and the wheel has the same C.

use crate::tools;
use anyhow::Result;
use std::env::consts::ARCH;
use std::path::PathBuf;
use xshell::{Shell, cmd};

/// That of RHEL 8 and Debian 10, and the oldest that Node 20 runs on.
pub const VERSION: &str = "2.28";

/// What to add to a build that ends in `cargo rustc`. The default leaves the link to this machine's linker.
#[derive(Default)]
pub struct Link {
    pub for_maturin: Option<String>,
    pub for_rustc: Vec<String>,
    pub env: Vec<(&'static str, String)>,
}

/// The link for packages that go to other machines.
pub fn link(sh: &Shell) -> Result<Link> {
    if !cfg!(all(target_os = "linux", target_env = "gnu", any(target_arch = "x86_64", target_arch = "aarch64"))) {
        return Ok(Link::default());
    }
    let linker = zig_programs(sh)?.join("zig-cc");
    // Zig would link an unwinder of its own. glibc ends a thread with libgcc's, and a frame can't be read by both.
    let unwinder = cmd!(sh, "cc -print-file-name=libgcc_s.so.1").read()?;
    Ok(Link {
        for_maturin: Some(compatibility()),
        for_rustc: vec![format!("-Clinker={}", linker.display()), format!("-Clink-arg={unwinder}")],
        env: vec![("ZIG_TARGET", format!("{ARCH}-linux-gnu.{VERSION}"))],
    })
}

/// Makes maturin tag a wheel for that glibc, and fail if it needs a later one.
pub fn compatibility() -> String {
    format!("--compatibility=manylinux_{}", VERSION.replace('.', "_"))
}

/// Installs Zig, and gives the folder of the scripts that run it.
pub fn zig_programs(sh: &Shell) -> Result<PathBuf> {
    tools::pip_install(sh, "xtask/zig/requirements.txt")?;
    Ok(sh.current_dir().join("xtask/zig"))
}
