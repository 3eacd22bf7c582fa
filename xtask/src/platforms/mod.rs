//! Builds the packages for other systems, and runs the platform checks on each, in an emulator where need be.

mod cross;
mod linux;
mod musl;
mod windows;

use crate::tools::{self, python_tool};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

/// Builds and checks one platform, given a folder for its files.
type Check = fn(&Shell, &Path) -> Result<()>;

const PLATFORMS: [(&str, Check); 5] = [
    ("old-glibc", linux::old_glibc),
    ("windows", windows::under_wine),
    ("arm64", linux::arm64),
    ("musl", musl::check),
    ("macos", macos),
];
pub const CHECK: &str = "tests/packages/platforms/check.py";

pub fn check(sh: &Shell, names: &[&str]) -> Result<()> {
    let known = PLATFORMS.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no platform {name}; there are {}", known.join(", "));
    }
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")),
        "the emulators are set up for x64 Linux with glibc. To check this system, install the packages and run {CHECK}"
    );
    tools::system_packages(sh);
    tools::pip_install(sh, "tests/requirements.txt")?;
    let mut failed = Vec::new();
    for (name, check) in PLATFORMS.into_iter().filter(|(name, _)| names.is_empty() || names.contains(name)) {
        if let Err(cause) = check(sh, &sh.create_dir(format!("target/platforms/{name}"))?) {
            eprintln!("FAILED on {name}: {cause:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "failed on {}", failed.join(", "));
    Ok(())
}

/// Type-checks every crate of the packages, and compiles their C. Linking needs the frameworks in Apple's SDK.
fn macos(sh: &Shell, _folder: &Path) -> Result<()> {
    let crates = ["--package=snowmint-cli", "--package=snowmint-node", "--package=snowmint-python"];
    cross::Cross::by_zig(sh, "aarch64-apple-darwin", "aarch64-macos")?.cargo("check", &crates)?;
    eprintln!("The packages pass `cargo check` for macOS. Nothing was linked or run.");
    Ok(())
}

/// Starts a server for each store's driver. Add the command that runs the checks, which is then given their URLs.
fn with_stores<'a>(sh: &'a Shell, folder: &Path) -> Result<Cmd<'a>> {
    let (python, state) = (python_tool(sh, "python")?, folder.join("state"));
    sh.remove_path(&state)?;
    // Isolated, since PYTHONPATH and the like are meant for the other platform's Python.
    Ok(cmd!(sh, "{python} -I tests/packages/platforms/with_stores.py").env("SNOWMINT_STATE_DIR", state))
}

/// Installs conda-forge's packages for one of its platforms, and gives their folder.
fn from_conda(sh: &Shell, platform: &str, packages: &[&str]) -> Result<PathBuf> {
    let _glibc = sh.push_env("CONDA_OVERRIDE_GLIBC", crate::old_glibc::VERSION);
    tools::conda(sh, &format!("target/platforms/{platform}"), &[&["--platform", platform], packages].concat())
}
