//! macOS, as far as Linux can take it.

use super::cross::Cross;
use anyhow::Result;
use std::path::Path;
use xshell::Shell;

/// Type-checks every crate of the packages, and compiles their C. Linking needs the frameworks in Apple's SDK.
pub fn build(sh: &Shell, _folder: &Path) -> Result<()> {
    let crates = ["--package=snowmint-cli", "--package=snowmint-node", "--package=snowmint-python"];
    Cross::by_zig(sh, "aarch64-apple-darwin", "aarch64-macos")?.cargo("check", &crates)?;
    eprintln!("The packages pass `cargo check` for macOS. Nothing was linked or run.");
    Ok(())
}
