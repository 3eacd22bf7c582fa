//! The run of `tests/stores/soak` that is too long for the everyday tests.

use crate::{packages, tools};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn soak(sh: &Shell, seconds: &str, seed: Option<&str>) -> Result<()> {
    tools::system_packages(sh)?;
    tools::pip_install(sh, "tests/requirements.txt")?;
    packages::install(sh, &["python", "node"])?;
    let python = tools::python_tool(sh, "python")?;
    let _folder = sh.push_dir("tests");
    Ok(cmd!(sh, "{python} -m stores.soak.run {seconds} {seed...}").run()?)
}
