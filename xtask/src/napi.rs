//! Splits the Node package as a registry would hold it: the JavaScript in one package, each addon in its own.
//!
//! The tarball in `dist/` holds its addon instead, so that it installs while none of these is published.

use crate::tools;
use anyhow::{Context, Result};
use std::path::Path;
use xshell::{Shell, cmd};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const STAGE: &str = "target/registry";

/// What the release workflow builds, named as `bindings-node/js/addon.ts` asks for them.
const PLATFORMS: [&str; 7] = [
    "darwin-arm64",
    "darwin-x64",
    "linux-arm64-gnu",
    "linux-arm64-musl",
    "linux-x64-gnu",
    "linux-x64-musl",
    "win32-x64-msvc",
];

/// Writes `snowmint` and this machine's platform package to `dist/registry`, from what was built in `bindings-node`.
pub fn pack_for_registry(sh: &Shell) -> Result<()> {
    let (npm, out) = (tools::npm()?, sh.create_dir("dist/registry")?);
    let system = cmd!(sh, "node --print").arg("process.platform + '-' + process.arch").read()?;
    let (os, cpu) = system.split_once('-').context("Node named no platform")?;
    let (suffix, libc) = match os {
        "linux" if cfg!(target_env = "musl") => ("-musl", r#""libc": ["musl"],"#),
        "linux" => ("-gnu", r#""libc": ["glibc"],"#),
        "win32" => ("-msvc", ""),
        _ => ("", ""),
    };
    let (platform, addon) = (format!("{system}{suffix}"), format!("snowmint.{system}.node"));

    sh.remove_path(STAGE)?;
    let (main, binary) = (sh.create_dir(format!("{STAGE}/main"))?, sh.create_dir(format!("{STAGE}/binary"))?);
    copy_folder(sh, "bindings-node/dist".as_ref(), &main.join("dist"))?;
    std::fs::rename(main.join("dist").join(&addon), binary.join(&addon))?;
    for file in ["bindings-node/package.json", "bindings-node/README.md"] {
        sh.copy_file(file, &main)?;
    }
    let licence = env!("CARGO_PKG_LICENSE");
    let manifest = format!(
        r#"{{
  "name": "snowmint-{platform}",
  "version": "{VERSION}",
  "description": "The addon that snowmint loads on {platform}",
  "license": "{licence}",
  "os": ["{os}"], "cpu": ["{cpu}"], {libc}
  "main": "{addon}"
}}
"#
    );
    sh.write_file(binary.join("package.json"), manifest)?;
    let dependencies = PLATFORMS.map(|platform| format!("optionalDependencies.snowmint-{platform}={VERSION}"));
    cmd!(sh, "{npm} --prefix {main} pkg set {dependencies...}").quiet().run()?;
    for folder in [main, binary] {
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            sh.copy_file(licence, &folder)?;
        }
        cmd!(sh, "{npm} pack {folder} --loglevel=error --pack-destination {out}").run()?;
    }
    Ok(())
}

pub fn copy_folder(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    sh.create_dir(to)?;
    for entry in sh.read_dir(from)? {
        let copy = to.join(entry.file_name().context("a folder's entry has no name")?);
        if entry.is_dir() { copy_folder(sh, &entry, &copy)? } else { sh.copy_file(entry, copy)? }
    }
    Ok(())
}
