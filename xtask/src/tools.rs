//! Finds tools, installing each on first need.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const VENV: &str = "target/venv";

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
    "zookeeper",
];

/// The servers that Debian lacks, from conda-forge.
const CONDA_PACKAGES: &[&str] = &["mysql-client", "mysql-server", "valkey-server"];

/// Runs `install` unless it last succeeded for the same `wanted`, which it notes in the file `stamp`.
pub fn once(sh: &Shell, stamp: impl AsRef<Path>, wanted: String, install: impl FnOnce() -> Result<()>) -> Result<()> {
    if !sh.read_file(&stamp).is_ok_and(|installed| installed == wanted) {
        install()?;
        sh.write_file(stamp, wanted)?;
    }
    Ok(())
}

pub fn in_venv(sh: &Shell, venv: impl AsRef<Path>, name: &str) -> PathBuf {
    let program = if cfg!(windows) { format!("Scripts/{name}.exe") } else { format!("bin/{name}") };
    sh.current_dir().join(venv).join(program)
}

/// Installs a requirements file into `target/venv`.
pub fn pip_install(sh: &Shell, requirements: &str) -> Result<()> {
    if !sh.path_exists(format!("{VENV}/pyvenv.cfg")) {
        // On Windows, `python3` is the Store's stub, or a link through which venv fails.
        let (usual, other) = if cfg!(windows) { ("python", "python3") } else { ("python3", "python") };
        let python = which::which(usual).or(which::which(other)).context("install Python 3.11 or later")?;
        cmd!(sh, "{python} -m venv {VENV}").run()?;
    }
    let (python, stamp) = (in_venv(sh, VENV, "python"), format!("{VENV}/{}", requirements.replace('/', "-")));
    let install = cmd!(sh, "{python} -m pip install --quiet -r {requirements}");
    once(sh, stamp, sh.read_file(requirements)?, || Ok(install.run()?))
}

/// The path of Python or of a build tool from PyPI.
pub fn python_tool(sh: &Shell, name: &str) -> Result<PathBuf> {
    pip_install(sh, "xtask/tools/requirements.txt")?;
    Ok(in_venv(sh, VENV, name))
}

pub fn npm() -> Result<PathBuf> {
    which::which("npm").context("install Node 20 or later")
}

/// Installs the locked npm packages of the folder `source` under `folder`.
pub fn npm_install(sh: &Shell, source: &str, folder: &str) -> Result<()> {
    let files = [format!("{source}/package.json"), format!("{source}/package-lock.json")];
    once(sh, format!("{folder}/node_modules/.installed"), sh.read_file(&files[0])? + &sh.read_file(&files[1])?, || {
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

/// npm builds a git dependency in a new clone each time, so only this variable can save compiling everything again.
pub fn cargo_target(sh: &Shell) -> String {
    sh.var("CARGO_TARGET_DIR").unwrap_or("target".into())
}

pub fn rust_target(sh: &Shell, target: &str) -> Result<()> {
    if !Path::new(&cmd!(sh, "rustc --print target-libdir --target {target}").read()?).exists() {
        let install = cmd!(sh, "rustup target add {target}");
        install.run().with_context(|| format!("Rust's standard library for {target} could not be installed"))?;
    }
    Ok(())
}

/// Installs the servers and programs that the tests need. Without one its own tests skip, or fail in CI.
pub fn system_packages(sh: &Shell) {
    let from_debian = debian_packages(sh, SYSTEM_PACKAGES);
    let from_conda = conda(sh, "target/conda", CONDA_PACKAGES).map(drop);
    for cause in [from_debian, from_conda].into_iter().filter_map(Result::err) {
        eprintln!("Tests that need a missing program will be skipped: {cause:#}");
    }
}

/// Installs conda-forge's packages in `folder`, and gives its path. `wanted` may hold micromamba's options too.
pub fn conda(sh: &Shell, folder: &str, wanted: &[&str]) -> Result<PathBuf> {
    let folder = sh.current_dir().join(folder);
    once(sh, folder.join(".installed"), wanted.join(" "), || {
        sh.remove_path(&folder)?;
        let create = cmd!(sh, "micromamba create --quiet --yes --override-channels --channel=conda-forge");
        create
            .arg("--prefix")
            .arg(&folder)
            .args(wanted)
            .run()
            .context("micromamba must be on PATH, and reach conda-forge")
    })?;
    Ok(folder)
}

/// Installs what is missing when running as root on Debian, and else fails with the command that would.
pub fn debian_packages(sh: &Shell, packages: &[&str]) -> Result<()> {
    let status = |package: &str| cmd!(sh, "dpkg-query --status {package}").ignore_stderr().read().unwrap_or_default();
    let missing: Vec<&str> = packages.iter().copied().filter(|name| !status(name).contains("ok installed")).collect();
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(
        which::which("apt-get").is_ok() && cmd!(sh, "id -u").read()? == "0",
        "on Debian, this installs what is missing:\n  sudo apt-get install --no-install-recommends {}",
        missing.join(" ")
    );
    let _quiet = sh.push_env("DEBIAN_FRONTEND", "noninteractive");
    cmd!(sh, "apt-get update -qq").run()?;
    Ok(cmd!(sh, "apt-get install -qq --yes --no-install-recommends {missing...}").run()?)
}
