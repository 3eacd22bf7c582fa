//! Builds the three packages, and installs them for the tests.

use crate::bundling::{FOR_NODE, esbuild, finish};
use crate::old_glibc::{self, Link};
use crate::tools::{self, python_tool};
use anyhow::{Context, Result, bail};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

pub const ALL: [&str; 3] = ["python", "node", "wasm"];
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn build(sh: &Shell, package: &str) -> Result<()> {
    match package {
        "python" => wheel(sh, &python_tool(sh, "python")?, &sh.create_dir("dist")?),
        "node" => node(sh, old_glibc::link(sh)?),
        "wasm" => crate::wasm::build(sh),
        _ => bail!("there is no package {package}; there are {}", ALL.join(", ")),
    }
}

/// Builds packages, and writes every form of each to `dist/`.
pub fn dist(sh: &Shell, packages: &[&str]) -> Result<()> {
    let dist = sh.create_dir("dist")?;
    remove_files(sh, &dist, |name| name.ends_with(".tgz") && !name.ends_with(&format!("-{VERSION}.tgz")))?;
    for &package in packages {
        build(sh, package)?;
        if package == "python" {
            let maturin = python_tool(sh, "maturin")?;
            cmd!(sh, "{maturin} sdist --out dist").env("CARGO_TERM_QUIET", "true").run()?;
        } else {
            npm_pack(sh, format!("bindings-{package}"), &dist)?;
        }
        if package == "node" {
            crate::napi::pack_for_registry(sh)?;
        }
    }
    Ok(())
}

/// Writes packages to `dist/`, and installs them from there into `target/venv` and `target/node`.
pub fn install(sh: &Shell, packages: &[&str]) -> Result<()> {
    dist(sh, packages)?;
    for &package in packages {
        if package == "python" {
            let (python, wheel) = (python_tool(sh, "python")?, wheel_in(sh, "dist".as_ref())?);
            cmd!(sh, "{python} -m pip install --quiet --force-reinstall --no-deps {wheel}").run()?;
        } else {
            // npm would keep what it had installed from a tarball of the same name and version.
            tools::npm_install(sh, "tests", "target/node")?;
            let name = npm_name(package);
            npm_unpack(sh, "dist".as_ref(), name, format!("target/node/node_modules/{name}"))?;
        }
    }
    Ok(())
}

fn remove_files(sh: &Shell, folder: &Path, is_unwanted: impl Fn(&str) -> bool) -> Result<()> {
    let mut unwanted = sh.read_dir(folder)?.into_iter().filter(|file| is_unwanted(&file.to_string_lossy()));
    Ok(unwanted.try_for_each(|file| sh.remove_path(file))?)
}

/// Removes the wheels in `out`, and gives the start of a command that builds a new one there.
pub fn maturin<'a>(sh: &'a Shell, out: &Path) -> Result<Cmd<'a>> {
    remove_files(sh, &sh.create_dir(out)?, |name| name.ends_with(".whl"))?;
    let maturin = python_tool(sh, "maturin")?;
    Ok(cmd!(sh, "{maturin} build --locked --target-dir target --out {out}"))
}

/// Builds the wheel that is shipped for the interpreter `python`.
pub fn wheel(sh: &Shell, python: &Path, out: &Path) -> Result<()> {
    let Link { for_maturin, for_rustc, env } = old_glibc::link(sh)?;
    let build = maturin(sh, out)?.args(["--release", "--interpreter"]).arg(python);
    Ok(build.args(for_maturin).arg("--").args(for_rustc).envs(env).run()?)
}

pub fn wheel_in(sh: &Shell, folder: &Path) -> Result<PathBuf> {
    let is_wheel = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "whl");
    sh.read_dir(folder)?.into_iter().find(is_wheel).context("maturin wrote no wheel")
}

pub fn node(sh: &Shell, link: Link) -> Result<()> {
    let target = tools::cargo_target(sh);
    let nothing_undefined = (!link.for_rustc.is_empty()).then_some("-Clink-arg=-Wl,-z,defs");
    let build = cmd!(sh, "cargo rustc --release --locked --target-dir {target} --package snowmint-node --");
    build.args(link.for_rustc).args(nothing_undefined).envs(link.env).run()?;
    node_scripts(sh)?;
    copy_addon(sh, &format!("{target}/release"), "bindings-node/dist")
}

/// Writes all of `bindings-node/dist` but the addon.
pub fn node_scripts(sh: &Shell) -> Result<()> {
    let dist = "bindings-node/dist";
    sh.remove_path(dist)?;
    for entry in ["index", "cli"] {
        esbuild(sh, &format!("bindings-node/js/{entry}.ts"), &format!("{dist}/{entry}.js"), &FOR_NODE)?;
    }
    for file in ["browser.cjs", "location.mjs"] {
        sh.copy_file(format!("bindings-node/js/{file}"), dist)?;
    }
    crate::wasm::scripts(sh, &format!("{dist}/wasm"))?;
    finish(sh, "bindings-node")
}

/// Copies the addon from a folder of Cargo's to that of the scripts, under the name that they look for.
pub fn copy_addon(sh: &Shell, from: &str, to: &str) -> Result<()> {
    let library = format!("{from}/{DLL_PREFIX}snowmint_node{DLL_SUFFIX}");
    Ok(sh.copy_file(library, format!("{to}/snowmint.{}.node", node_system(sh)?))?)
}

/// What Node calls this system and its processor, such as `linux-x64`.
pub fn node_system(sh: &Shell) -> Result<String> {
    Ok(cmd!(sh, "node --print").arg("process.platform + '-' + process.arch").read()?)
}

pub fn npm_name(package: &str) -> &'static str {
    if package == "wasm" { "snowmint-wasm" } else { "snowmint" }
}

/// Adds the licences to the npm package in `folder`, and writes its tarball to `out`, which is an absolute path.
pub fn npm_pack(sh: &Shell, folder: impl AsRef<Path>, out: &Path) -> Result<()> {
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        sh.copy_file(licence, &folder)?;
    }
    // The wasm package has shorter notices of its own.
    if !folder.as_ref().ends_with("bindings-wasm") {
        sh.copy_file(crate::notices::FOR_ALL, &folder)?;
    }
    let (npm, _folder) = (tools::npm()?, sh.push_dir(folder));
    Ok(cmd!(sh, "{npm} pack --loglevel=error --pack-destination {out}").run()?)
}

/// Replaces `folder` with the contents of the package `name`, whose tarball is in `from`.
pub fn npm_unpack(sh: &Shell, from: &Path, name: &str, folder: impl AsRef<Path>) -> Result<()> {
    let folder = folder.as_ref();
    sh.remove_path(folder)?;
    sh.create_dir(folder)?;
    Ok(cmd!(sh, "tar -xzf {from}/{name}-{VERSION}.tgz -C {folder} --strip-components=1").run()?)
}
