//! Finds tools, installing each on first need.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The Debian packages that the tests need.
const SYSTEM_PACKAGES: &[&str] = &[
    "btrfs-progs",
    "chromium",
    "curl",
    "firefox-esr",
    "fonts-dejavu-core",
    "libfaketime",
    "mariadb-server",
    "openssl",
    "pgbouncer",
    "postgresql",
    "procps",
    "redis-server",
    "wrk",
    "zookeeper",
];

/// The servers that Debian lacks, from conda-forge.
const CONDA_PACKAGES: &[&str] = &["mysql-client", "mysql-server", "valkey-server"];

/// Runs `install` unless it last succeeded with the same `inputs`.
fn once(sh: &Shell, stamp: &str, inputs: &[&str], install: impl FnOnce() -> Result<()>) -> Result<()> {
    let wanted = inputs.iter().map(|input| sh.read_file(input)).collect::<Result<String, _>>()?;
    if sh.read_file(stamp).ok().as_ref() != Some(&wanted) {
        install()?;
        sh.write_file(stamp, wanted)?;
    }
    Ok(())
}

fn in_venv(sh: &Shell, name: &str) -> PathBuf {
    let program = if cfg!(windows) { format!("Scripts/{name}.exe") } else { format!("bin/{name}") };
    sh.current_dir().join("target/venv").join(program)
}

/// Installs a requirements file into `target/venv`.
pub fn pip_install(sh: &Shell, requirements: &str) -> Result<()> {
    if !sh.path_exists("target/venv/pyvenv.cfg") {
        let python = which::which("python3").or(which::which("python")).context("install Python 3.11 or later")?;
        cmd!(sh, "{python} -m venv target/venv").run()?;
    }
    let (python, stamp) = (in_venv(sh, "python"), format!("target/venv/{}", requirements.replace('/', "-")));
    once(sh, &stamp, &[requirements], || Ok(cmd!(sh, "{python} -m pip install --quiet -r {requirements}").run()?))
}

/// The path of Python or of a build tool from PyPI.
pub fn python_tool(sh: &Shell, name: &str) -> Result<PathBuf> {
    pip_install(sh, "xtask/tools/requirements.txt")?;
    Ok(in_venv(sh, name))
}

pub fn npm() -> Result<PathBuf> {
    which::which("npm").context("install Node 20 or later")
}

/// Installs the locked npm packages of the folder `source` under `folder`.
pub fn npm_install(sh: &Shell, source: &str, folder: &str) -> Result<()> {
    let files = [format!("{source}/package.json"), format!("{source}/package-lock.json")];
    once(sh, &format!("{folder}/node_modules/.installed"), &[&files[0], &files[1]], || {
        sh.create_dir(folder)?;
        files.iter().try_for_each(|file| sh.copy_file(file, folder))?;
        let (npm, _folder) = (npm()?, sh.push_dir(folder));
        Ok(cmd!(sh, "{npm} ci --ignore-scripts --no-audit --no-fund --global=false --loglevel=error").run()?)
    })
}

/// The path of a build tool from npm.
pub fn node_tool(sh: &Shell, name: &str) -> Result<PathBuf> {
    npm_install(sh, "xtask/tools", "target/tools")?;
    Ok(which::which_in(name, Some(sh.current_dir().join("target/tools/node_modules/.bin")), ".")?)
}

pub fn wasm_target(sh: &Shell) -> Result<()> {
    rust_target(sh, WASM_TARGET)
}

pub fn rust_target(sh: &Shell, target: &str) -> Result<()> {
    if !Path::new(&cmd!(sh, "rustc --print target-libdir --target {target}").read()?).exists() {
        let install = cmd!(sh, "rustup target add {target}");
        install.run().with_context(|| format!("install Rust's standard library for {target}"))?;
    }
    Ok(())
}

/// Checks the code that differs by system. The stores are left out: their C needs each system's own compiler.
pub fn check_other_systems(sh: &Shell) -> Result<()> {
    for target in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-unknown-linux-musl"] {
        if rust_target(sh, target).is_err() {
            eprintln!("SKIPPED the check for {target}: Rust's standard library for it could not be installed");
            continue;
        }
        let crates = ["--package=snowmint", "--package=snowmint-cli", "--no-default-features"];
        cmd!(sh, "cargo check --locked {crates...} --target {target}").run()?;
    }
    Ok(())
}

/// Installs the servers and programs that the tests need, or says how to.
pub fn system_packages(sh: &Shell) -> Result<()> {
    if let Some(line) = debian_packages(sh, SYSTEM_PACKAGES)? {
        eprintln!("Tests that need a missing program will be skipped. On Debian, this installs them:\n  {line}");
    }
    conda_packages(sh);
    Ok(())
}

/// Installs into `target/conda`. Without these packages their own tests skip, or fail in CI, and the others still run.
fn conda_packages(sh: &Shell) {
    let (folder, wanted) = (sh.current_dir().join("target/conda"), CONDA_PACKAGES.join(" "));
    let stamp = folder.join(".installed");
    if sh.read_file(&stamp).is_ok_and(|installed| installed == wanted) {
        return;
    }
    let install = cmd!(sh, "micromamba create --quiet -y -p {folder} -c conda-forge {CONDA_PACKAGES...}");
    if let Err(cause) = install.run().and_then(|()| sh.write_file(&stamp, wanted)) {
        eprintln!("Tests on MySQL and Valkey will be skipped, since micromamba did not install them: {cause}");
    }
}

/// Installs when running as root on Debian, and else gives the command that would install what is missing.
pub fn debian_packages(sh: &Shell, packages: &[&str]) -> Result<Option<String>> {
    let installed = |package: &str| {
        cmd!(sh, "dpkg-query --status {package}")
            .ignore_stderr()
            .read()
            .is_ok_and(|status| status.contains("ok installed"))
    };
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !installed(package)).collect();
    if missing.is_empty() {
        return Ok(None);
    }
    if which::which("apt-get").is_err() || cmd!(sh, "id -u").read()? != "0" {
        return Ok(Some(format!("sudo apt-get install --no-install-recommends {}", missing.join(" "))));
    }
    let _quiet = sh.push_env("DEBIAN_FRONTEND", "noninteractive");
    cmd!(sh, "apt-get update -qq").run()?;
    cmd!(sh, "apt-get install -qq --yes --no-install-recommends {missing...}").run()?;
    Ok(None)
}
