//! Splits the Node package as a registry would hold it: the JavaScript in one package, each addon in its own.
//!
//! The tarball in `dist/` holds its addon instead, so that it installs while none of these is published.

use crate::packages::{VERSION, node_system, npm_pack, npm_unpack};
use crate::tools;
use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const STAGE: &str = "target/registry";

/// Writes `snowmint` and this machine's platform package to `dist/registry`, from the tarball in `dist/`.
pub fn pack_for_registry(sh: &Shell) -> Result<()> {
    let (npm, out) = (tools::npm()?, sh.create_dir("dist/registry")?);
    let system = node_system(sh)?;
    let (os, cpu) = system.split_once('-').context("Node named no platform")?;
    let (platform, libc) = match os {
        "linux" if cfg!(target_env = "musl") => (format!("{system}-musl"), r#""libc": ["musl"],"#),
        "linux" => (format!("{system}-gnu"), r#""libc": ["glibc"],"#),
        // npm takes a new name with `win32` in it for spam.
        "win32" => (format!("windows-{cpu}"), ""),
        _ => (system.clone(), ""),
    };
    let addon = format!("snowmint.{system}.node");

    sh.remove_path(STAGE)?;
    let (main, binary) = (format!("{STAGE}/main"), sh.create_dir(format!("{STAGE}/binary"))?);
    npm_unpack(sh, "dist".as_ref(), "snowmint", &main)?;
    std::fs::rename(sh.current_dir().join(&main).join("dist").join(&addon), binary.join(&addon))?;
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
    // `npm ci` refuses an optional dependency that no registry has, so only a release names other machines' packages.
    let platforms = sh.var("RELEASE_PLATFORMS").unwrap_or(platform);
    let dependencies = platforms.split(' ').map(|name| format!("optionalDependencies.snowmint-{name}={VERSION}"));
    cmd!(sh, "{npm} --prefix {main} pkg set {dependencies...}").quiet().run()?;
    npm_pack(sh, main, &out)?;
    npm_pack(sh, binary, &out)
}
