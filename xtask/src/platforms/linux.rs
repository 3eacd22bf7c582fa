//! Linux with an older glibc than this machine's, and on another processor.

use super::{CHECK, cross::Cross, from_conda, with_stores};
use crate::old_glibc::VERSION;
use crate::{packages, tools};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const BUN: &str = "1.5.0";

/// Runs the very packages of `dist/` on the oldest glibc that they are for, by way of its dynamic linker.
pub fn old_glibc(sh: &Shell, folder: &Path) -> Result<()> {
    let conda = from_conda(sh, "linux-64", &["python=3.11", "nodejs=20", &format!("sysroot_linux-64={VERSION}")])?;
    packages::install(sh, &["python", "node"])?;
    let python = tools::python_tool(sh, "python")?;
    let site = cmd!(sh, "{python} -c").arg("import site; print(site.getsitepackages()[0])").read()?;
    let (glibc, programs) = (conda.join("x86_64-conda-linux-gnu/sysroot/lib64"), conda.join("bin"));
    let libraries = format!("{}:{}", glibc.display(), conda.join("lib").display());
    let linker = glibc.join("ld-linux-x86-64.so.2");
    let question = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'))";
    let loaded = cmd!(sh, "{linker} --library-path {libraries} {programs}/python -c {question}").read()?;
    ensure!(loaded == format!("glibc {VERSION}"), "{} loaded {loaded}", linker.display());
    let launcher = format!("'{}' --library-path '{libraries}'", linker.display());
    Ok(with_stores(sh, folder)?
        .arg(programs.join("python"))
        .args([CHECK, "--launcher", &launcher, "--node"])
        .arg(programs.join("node"))
        .env("PYTHONPATH", site)
        .env("NODE_PATH", sh.current_dir().join("target/node/node_modules"))
        .run()?)
}

pub fn arm64(sh: &Shell, folder: &Path) -> Result<()> {
    tools::debian_packages(sh, &["libc6-arm64-cross", "libgcc-s1-arm64-cross", "qemu-user-static"])?;
    let conda = from_conda(sh, "linux-aarch64", &["python=3.11"])?;
    let cross = Cross::by_zig(sh, "aarch64-unknown-linux-gnu", &format!("aarch64-linux-gnu.{VERSION}"))?;
    let modules = cross.install_npm_package(folder, "libsnowmint_node.so", "linux-arm64")?;
    let site = cross.install_wheel(folder, &format!("manylinux_{}_aarch64", VERSION.replace('.', "_")))?;
    let emulator = "qemu-aarch64-static";
    Ok(with_stores(sh, folder)?
        .arg(emulator)
        .arg(conda.join("bin/python"))
        .args([CHECK, "--launcher", emulator, "--node"])
        .arg(bun_for_arm64(sh, folder)?)
        .env("BUN_OPTIONS", "--no-install")
        .env("NODE_PATH", modules)
        .env("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu")
        .env("PYTHONPATH", site)
        .run()?)
}

/// Bun loads the addon in Node's place, since its makers publish an arm64 build that needs no other package.
fn bun_for_arm64(sh: &Shell, folder: &Path) -> Result<PathBuf> {
    let folder = sh.create_dir(folder.join(format!("bun-{BUN}")))?;
    let bun = folder.join("package/bin/bun");
    if !bun.exists() {
        let (npm, _folder) = (tools::npm()?, sh.push_dir(&folder));
        let tarball = cmd!(sh, "{npm} pack --silent @oven/bun-linux-aarch64@{BUN}").read()?;
        cmd!(sh, "tar -xzf {tarball}").run()?;
    }
    Ok(bun)
}
