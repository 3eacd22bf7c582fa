//! The tests of `tests/integrations/engines`, whose engines are too large and too slow for the everyday tests.

use crate::{packages, tools};
use anyhow::{Result, bail};
use xshell::{Shell, cmd};

/// Debian's name for a Java that Spark runs on.
const JAVA_PACKAGE: &str = "default-jre-headless";

pub fn test(sh: &Shell, picks: &[&str]) -> Result<()> {
    java(sh)?;
    tools::system_packages(sh)?;
    tools::pip_install(sh, "tests/requirements.txt")?;
    tools::pip_install(sh, "tests/integrations/engines/requirements.txt")?;
    packages::install(sh, &["python"])?;
    let python = tools::python_tool(sh, "python")?;
    let _folder = sh.push_dir("tests/integrations/engines");
    Ok(cmd!(sh, "{python} -m pytest {picks...}").run()?)
}

/// Installs Java when running as root on Debian, and else says how to.
fn java(sh: &Shell) -> Result<()> {
    if sh.var_os("JAVA_HOME").is_some() || which::which("java").is_ok() {
        return Ok(());
    }
    if which::which("apt-get").is_err() || cmd!(sh, "id -u").read()? != "0" {
        let line = format!("sudo apt-get install --no-install-recommends {JAVA_PACKAGE}");
        bail!("Spark needs Java 17 or later, on PATH or at JAVA_HOME. On Debian, this installs it:\n  {line}");
    }
    let _quiet = sh.push_env("DEBIAN_FRONTEND", "noninteractive");
    cmd!(sh, "apt-get update -qq").run()?;
    Ok(cmd!(sh, "apt-get install -qq --yes --no-install-recommends {JAVA_PACKAGE}").run()?)
}
