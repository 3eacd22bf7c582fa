//! Compiles for another system, with the release profile and every store.

use crate::tools::{self, python_tool};
use crate::{old_glibc, packages};
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

pub struct Cross<'a> {
    sh: &'a Shell,
    target: &'static str,
    env: Vec<(String, OsString)>,
}

impl<'a> Cross<'a> {
    /// With the C compiler and linker that Cargo expects for the target.
    pub fn new(sh: &'a Shell, target: &'static str) -> Result<Self> {
        tools::rust_target(sh, target)?;
        Ok(Self { sh, target, env: Vec::new() })
    }

    /// With Zig as both. It has a name of its own for each target.
    pub fn by_zig(sh: &'a Shell, target: &'static str, zig_target: &str) -> Result<Self> {
        // They are found on PATH because Cargo compiles everything again when a linker's path changes.
        let mut path = old_glibc::zig_programs(sh)?.into_os_string();
        path.extend([":".into(), sh.var_os("PATH").unwrap_or_default()]);
        let name = target.replace('-', "_");
        Ok(Self::new(sh, target)?
            .env("PATH", path)
            .env("ZIG_TARGET", zig_target)
            .env(format!("CARGO_TARGET_{}_LINKER", name.to_uppercase()), "zig-cc")
            .env(format!("CC_{name}"), "zig-cc")
            .env(format!("AR_{name}"), "zig-ar"))
    }

    pub fn env(mut self, name: impl Into<String>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn cargo(&self, action: &str, arguments: &[&str]) -> Result<()> {
        let target = self.target;
        let cargo = cmd!(self.sh, "cargo {action} --release --locked --target-dir target --target {target}");
        Ok(cargo.args(arguments).envs(self.env.clone()).run()?)
    }

    /// Builds the wheel, which must suit the platform `tag`, and gives the folder that it is installed in.
    pub fn install_wheel(&self, folder: &Path, tag: &str) -> Result<PathBuf> {
        let (sh, target, out, installed) = (self.sh, self.target, folder.join("wheel"), folder.join("site-packages"));
        let build = packages::maturin(sh, &out)?.args(["--release", "--target", target]).envs(self.env.clone());
        build.args(tag.starts_with("manylinux").then(old_glibc::compatibility)).run()?;
        let (python, wheel) = (python_tool(sh, "python")?, packages::wheel_in(sh, &out)?);
        sh.remove_path(&installed)?;
        cmd!(sh, "{python} -m pip install --quiet --no-deps --platform {tag} --target {installed} {wheel}").run()?;
        Ok(installed)
    }

    /// Builds the npm package for what Node calls `platform`, and gives the `node_modules` that holds it.
    pub fn install_npm_package(&self, folder: &Path, library: &str, platform: &str) -> Result<PathBuf> {
        let (sh, modules) = (self.sh, folder.join("node_modules"));
        self.cargo("build", &["--package=snowmint-node"])?;
        let (addon, package) = (format!("target/{}/release/{library}", self.target), modules.join("snowmint"));
        packages::node_scripts(sh)?;
        packages::npm_pack(sh, "bindings-node", folder)?;
        packages::npm_unpack(sh, folder, "snowmint", &package)?;
        sh.copy_file(addon, package.join(format!("dist/snowmint.{platform}.node")))?;
        Ok(modules)
    }
}
