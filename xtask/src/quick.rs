//! The check to run after each edit. Nothing in it is optimised, so a change is compiled in seconds.

use crate::tools::{self, python_tool};
use anyhow::Result;
use xshell::{Shell, cmd};

/// The wheel stays here, out of `dist/` and `target/venv`, so that no test or benchmark takes it for the real one.
const FOLDER: &str = "target/quick";

pub fn check(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --quiet --locked --tests --package snowmint-core").run()?;

    tools::pip_install(sh, "tests/requirements.txt")?;
    let (maturin, python) = (python_tool(sh, "maturin")?, python_tool(sh, "python")?);
    sh.remove_path(FOLDER)?;
    let flags = ["--locked", "--target-dir=target", "--auditwheel=skip", "--compression-method=stored"];
    cmd!(sh, "{maturin} build {flags...} --interpreter {python} --out {FOLDER}").run()?;
    let (wheels, installed) = (sh.read_dir(FOLDER)?, sh.current_dir().join(FOLDER).join("installed"));
    cmd!(sh, "{python} -m pip install --quiet --no-deps --no-compile --target {installed} {wheels...}").run()?;

    let _folder = sh.push_dir("tests");
    let cases = ["conformance/test_cases.py", "-k", "test_the_binding_conforms[python:"];
    Ok(cmd!(sh, "{python} -m pytest --quiet {cases...}").env("PYTHONPATH", installed).run()?)
}
