//! A release, published to registries on loopback. `tests/packages/rehearsal/` has the steps.

use crate::{free_threaded, tools};
use anyhow::Result;
use xshell::{Shell, cmd};

/// Builds and tries what the release workflow does on this platform.
pub fn build(sh: &Shell) -> Result<()> {
    crate::dist(sh)?;
    let state = sh.create_temp_dir()?;
    cmd!(sh, ".github/try-packages.sh").env("SNOWMINT_STATE_DIR", state.path()).run()?;
    free_threaded::build_and_test(sh, None)
}

/// Rehearses with the files in `dist/`.
pub fn run(sh: &Shell) -> Result<()> {
    for requirements in [".github/requirements.txt", "tests/packages/rehearsal/requirements.txt"] {
        tools::pip_install(sh, requirements)?;
    }
    tools::npm_install(sh, "tests/packages", "target/installs")?;
    tools::npm_install(sh, "tests/packages/rehearsal", "target/rehearsal")?;
    let python = tools::in_venv(sh, "target/venv", "python");
    let _folder = sh.push_dir("tests");
    Ok(cmd!(sh, "{python} -m packages.rehearsal.run").run()?)
}
