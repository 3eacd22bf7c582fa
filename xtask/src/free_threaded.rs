//! The wheel for free-threaded CPython, which can't load the abi3 one. Each version of it needs a wheel of its own.

use crate::{packages, platforms::CHECK, tools};
use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const FOLDER: &str = "target/free-threaded";

/// Builds the wheel for `python`, or else for conda-forge's, and puts it in `dist/free-threaded` if it passes its tests.
pub fn build_and_test(sh: &Shell, python: Option<&str>) -> Result<()> {
    let python = match python {
        Some(python) => python.into(),
        None => tools::conda(sh, &format!("{FOLDER}/conda"), &["python-freethreading=3.14"])
            .context("install micromamba, or name a free-threaded CPython: cargo xtask free-threaded python3.14t")?
            .join(if cfg!(windows) { "python.exe" } else { "bin/python" }),
    };
    let question = "import sysconfig; print(sysconfig.get_config_var('Py_GIL_DISABLED'))";
    ensure!(
        cmd!(sh, "{python} -c {question}").read()? == "1",
        "{} has a GIL: name a free-threaded CPython, such as python3.14t",
        python.display()
    );
    let (out, venv) = (sh.create_dir(format!("{FOLDER}/wheel"))?, format!("{FOLDER}/venv"));
    packages::wheel(sh, &python, &out)?;
    let wheel = packages::wheel_in(sh, &out)?;

    // It gets the tests of threads, and the checks that every platform's packages get.
    cmd!(sh, "{python} -m venv --clear {venv}").run()?;
    let (python, state) = (tools::in_venv(sh, venv, "python"), sh.create_temp_dir()?);
    cmd!(sh, "{python} -m pip install --quiet -r tests/packages/free_threaded/requirements.txt {wheel}").run()?;
    cmd!(sh, "{python} -m pytest tests/packages/free_threaded").run()?;
    cmd!(sh, "{python} {CHECK} --without-node").env("SNOWMINT_STATE_DIR", state.path()).run()?;
    Ok(sh.copy_file(wheel, sh.create_dir("dist/free-threaded")?)?)
}
