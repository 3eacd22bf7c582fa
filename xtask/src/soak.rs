//! The runs of `tests/soak` that are too long for the everyday tests.

use crate::{earlier_release, packages, tools};
use anyhow::Result;
use std::path::PathBuf;
use xshell::{Shell, cmd};

/// Installs the two native packages and what the runs need, and gives the Python that has them.
fn prepare(sh: &Shell) -> Result<PathBuf> {
    tools::system_packages(sh)?;
    tools::pip_install(sh, "tests/requirements.txt")?;
    packages::install(sh, &["python", "node"])?;
    tools::python_tool(sh, "python")
}

pub fn soak(sh: &Shell, seconds: &str, seed: Option<&str>) -> Result<()> {
    let python = prepare(sh)?;
    let _folder = sh.push_dir("tests");
    Ok(cmd!(sh, "{python} -m soak.run {seconds} {seed...}").run()?)
}

pub fn mixed_fleet(sh: &Shell, commit: &str) -> Result<()> {
    let python = prepare(sh)?;
    let old_packages = earlier_release::install(sh, commit)?;
    let _folder = sh.push_dir("tests");
    Ok(cmd!(sh, "{python} -m soak.mixed_fleet {old_packages}").run()?)
}
