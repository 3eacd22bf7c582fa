//! The wheel for free-threaded CPython, which can't load the abi3 one. Each version of it needs a wheel of its own.

use crate::old_glibc::{self, Link};
use crate::tools::python_tool;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const FOLDER: &str = "target/free-threaded";
const CONDA_PACKAGE: &str = "python-freethreading=3.14";

/// Builds the wheel for `python`, or else for conda-forge's, and puts it in `dist/free-threaded` if it passes its tests.
pub fn build_and_test(sh: &Shell, python: Option<&str>) -> Result<()> {
    let folder = sh.create_dir(FOLDER)?;
    let python = python.map_or_else(|| from_conda(sh, &folder), |python| Ok(python.into()))?;
    let question = "import sysconfig; print(sysconfig.get_config_var('Py_GIL_DISABLED'))";
    ensure!(
        cmd!(sh, "{python} -c {question}").read()? == "1",
        "{} has a GIL: name a free-threaded CPython, such as python3.14t",
        python.display()
    );

    let wheel = build(sh, &python, &folder.join("wheel"))?;
    test(sh, &python, &wheel, &folder.join("venv"))?;
    Ok(sh.copy_file(wheel, sh.create_dir("dist/free-threaded")?)?)
}

fn from_conda(sh: &Shell, folder: &Path) -> Result<PathBuf> {
    let prefix = folder.join("conda");
    let python = prefix.join(if cfg!(windows) { "python.exe" } else { "bin/python" });
    if !python.exists() {
        cmd!(sh, "micromamba create --quiet -y -p {prefix} --override-channels -c conda-forge {CONDA_PACKAGE}")
            .run()
            .context("install micromamba, or name a free-threaded CPython: cargo xtask free-threaded python3.14t")?;
    }
    Ok(python)
}

fn build(sh: &Shell, python: &Path, out: &Path) -> Result<PathBuf> {
    sh.remove_path(out)?;
    let (maturin, Link { for_maturin, for_rustc, env }) = (python_tool(sh, "maturin")?, old_glibc::link(sh)?);
    let build = cmd!(sh, "{maturin} build --release --locked --target-dir target --interpreter {python} --out {out}");
    build.args(for_maturin).arg("--").args(for_rustc).envs(env).run()?;
    sh.read_dir(out)?.pop().context("maturin wrote no wheel")
}

/// Runs the tests of threads, and the checks that every platform's packages get.
fn test(sh: &Shell, python: &Path, wheel: &Path, venv: &Path) -> Result<()> {
    cmd!(sh, "{python} -m venv --clear {venv}").run()?;
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    cmd!(sh, "{python} -m pip install --quiet -r tests/packages/free_threaded/requirements.txt {wheel}").run()?;
    cmd!(sh, "{python} -m pytest tests/packages/free_threaded").run()?;
    let state = sh.create_temp_dir()?;
    Ok(cmd!(sh, "{python} tests/packages/platforms/check.py --without-node")
        .env("SNOWMINT_STATE_DIR", state.path())
        .run()?)
}
