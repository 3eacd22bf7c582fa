//! Builds the three packages, and installs them for the tests.

use crate::bundling::{FOR_NODE, bundle, esbuild};
use crate::old_glibc::{self, Link};
use crate::tools::{self, python_tool};
use anyhow::{Context, Result, bail};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use xshell::{Shell, cmd};

pub const ALL: [&str; 3] = ["python", "node", "wasm"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn build(sh: &Shell, package: &str) -> Result<()> {
    match package {
        "python" => wheel(sh),
        "node" => node(sh, old_glibc::link(sh)?),
        "wasm" => crate::wasm::build(sh),
        _ => bail!("there is no package {package}; there are {}", ALL.join(", ")),
    }
}

pub fn dist(sh: &Shell) -> Result<()> {
    sh.remove_path("dist")?;
    build_and_pack(sh, &ALL)?;
    crate::inspector::build(sh)
}

pub fn build_and_pack(sh: &Shell, packages: &[&str]) -> Result<()> {
    for package in packages {
        build(sh, package)?;
        pack(sh, package)?;
        pack_for_publishing(sh, package)?;
    }
    Ok(())
}

/// Installs packages, and writes their other files to `dist/` too, since the tests try those as well.
pub fn install(sh: &Shell, packages: &[&str]) -> Result<()> {
    build_and_install(sh, packages)?;
    packages.iter().try_for_each(|package| pack_for_publishing(sh, package))
}

/// Installs packages from `dist/` into `target/venv` and `target/node`.
pub fn build_and_install(sh: &Shell, packages: &[&str]) -> Result<()> {
    for &package in packages {
        build(sh, package)?;
        let packed = pack(sh, package)?;
        if package == "python" {
            let python = python_tool(sh, "python")?;
            cmd!(sh, "{python} -m pip install --quiet --force-reinstall --no-deps {packed}").run()?;
        } else {
            // npm would keep what it had installed from a tarball of the same name and version.
            tools::npm_install(sh, "tests", "target/node")?;
            let folder = format!("target/node/node_modules/{}", npm_name(package));
            sh.remove_path(&folder)?;
            sh.create_dir(&folder)?;
            cmd!(sh, "tar -xzf {packed} -C {folder} --strip-components=1").run()?;
        }
    }
    Ok(())
}

fn npm_name(package: &str) -> &'static str {
    if package == "wasm" { "snowmint-wasm" } else { "snowmint" }
}

/// Puts a built package in `dist/`, and gives the file to install.
fn pack(sh: &Shell, package: &str) -> Result<PathBuf> {
    let dist = sh.create_dir("dist")?;
    if package == "python" {
        return wheels(sh)?.pop().context("maturin wrote no wheel");
    }
    let is_outdated = |name: &str| name.ends_with(".tgz") && !name.ends_with(&format!("-{VERSION}.tgz"));
    let mut outdated = sh.read_dir(&dist)?.into_iter().filter(|file| is_outdated(&file.to_string_lossy()));
    outdated.try_for_each(|file| sh.remove_path(file))?;
    let (npm, folder) = (tools::npm()?, format!("bindings-{package}"));
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        sh.copy_file(licence, &folder)?;
    }
    let _folder = sh.push_dir(folder);
    cmd!(sh, "{npm} pack --loglevel=error --pack-destination {dist}").run()?;
    Ok(dist.join(format!("{}-{VERSION}.tgz", npm_name(package))))
}

/// Writes the forms of a built package that only a registry needs: the sdist, and the npm packages by platform.
fn pack_for_publishing(sh: &Shell, package: &str) -> Result<()> {
    match package {
        "python" => {
            let maturin = python_tool(sh, "maturin")?;
            Ok(cmd!(sh, "{maturin} sdist --out dist").env("CARGO_TERM_QUIET", "true").run()?)
        }
        "node" => crate::napi::pack_for_registry(sh),
        _ => Ok(()),
    }
}

fn wheels(sh: &Shell) -> Result<Vec<PathBuf>> {
    let files = sh.read_dir(sh.create_dir("dist")?)?;
    Ok(files.into_iter().filter(|file| file.extension().is_some_and(|extension| extension == "whl")).collect())
}

fn wheel(sh: &Shell) -> Result<()> {
    wheels(sh)?.iter().try_for_each(|old| sh.remove_path(old))?;
    let (maturin, python) = (python_tool(sh, "maturin")?, python_tool(sh, "python")?);
    let Link { for_maturin, for_rustc, env } = old_glibc::link(sh)?;
    let build = cmd!(sh, "{maturin} build --release --locked --target-dir target --interpreter {python} --out dist");
    Ok(build.args(for_maturin).arg("--").args(for_rustc).envs(env).run()?)
}

pub fn node(sh: &Shell, link: Link) -> Result<()> {
    // npm builds a git dependency in a new clone each time, so only this variable can save compiling everything again.
    let target = sh.var("CARGO_TARGET_DIR").unwrap_or("target".into());
    let nothing_undefined = (!link.for_rustc.is_empty()).then_some("-Clink-arg=-Wl,-z,defs");
    let build = cmd!(sh, "cargo rustc --release --locked --target-dir {target} --package snowmint-node --");
    build.args(link.for_rustc).args(nothing_undefined).envs(link.env).run()?;
    node_scripts(sh)?;
    let platform = cmd!(sh, "node --print").arg("process.platform + '-' + process.arch").read()?;
    let library = format!("{target}/release/{DLL_PREFIX}snowmint_node{DLL_SUFFIX}");
    Ok(sh.copy_file(library, format!("bindings-node/dist/snowmint.{platform}.node"))?)
}

/// Writes all of `bindings-node/dist` but the addon.
pub fn node_scripts(sh: &Shell) -> Result<()> {
    bundle(sh, "bindings-node", &[])?;
    esbuild(sh, "bindings-node/js/cli.ts", "bindings-node/dist/cli.js", &FOR_NODE)
}
