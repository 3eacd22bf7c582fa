//! The commands that must answer soon. They compile no native code with optimisation, and leave out the bindings'
//! default features. What they build stays out of `dist/`, `target/venv` and `target/node`, so that no user, test or
//! benchmark takes it for a real package.

use crate::bundling::{FOR_NODE, esbuild};
use crate::tools::{self, python_tool};
use crate::{packages, wasm};
use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

const FLAGS: [&str; 1] = ["--no-default-features"];

pub fn demo(sh: &Shell) -> Result<()> {
    let folder = "target/demo";
    let python = python_with_snowmint(sh, folder)?;
    cmd!(sh, "cargo build --locked --target-dir target --package snowmint-node {FLAGS...}").run()?;
    wasm::glue(sh, &["whole".into()])?;
    for package in ["node", "wasm"] {
        let script = format!("{folder}/node_modules/{}/index.js", packages::npm_name(package));
        esbuild(sh, &format!("bindings-{package}/js/index.ts"), &script, &FOR_NODE)?;
    }
    packages::copy_addon(sh, "target/debug", &format!("{folder}/node_modules/snowmint"))?;
    // Without a manifest of its own, the script would take the repository's for the package `snowmint`.
    sh.write_file(format!("{folder}/package.json"), "{}")?;
    sh.copy_file("xtask/demo/decode.mjs", folder)?;

    let state = [("SNOWMINT_STATE_DIR", sh.current_dir().join(folder).join("state"))];
    let from_python = python.arg("xtask/demo/generate.py").envs(state.clone()).quiet().read()?;
    Ok(cmd!(sh, "node {folder}/decode.mjs").args(from_python.split_whitespace()).envs(state).quiet().run()?)
}

/// The check to run after each edit.
pub fn quick(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --quiet --locked --tests --package snowmint-core").run()?;
    tools::pip_install(sh, "tests/requirements.txt")?;
    let cases = ["tests/conformance/test_cases.py", "-k", "test_the_binding_conforms[python:"];
    Ok(python_with_snowmint(sh, "target/quick")?.args(["-m", "pytest", "--quiet"]).args(cases).run()?)
}

/// Builds a wheel, installs it under `folder`, and gives a Python that imports it from there.
fn python_with_snowmint<'a>(sh: &'a Shell, folder: &str) -> Result<Cmd<'a>> {
    let (python, out) = (python_tool(sh, "python")?, sh.create_temp_dir()?);
    let build = packages::maturin(sh, out.path())?.arg("--interpreter").arg(&python);
    build.args(FLAGS).args(["--auditwheel=skip", "--compression-method=stored"]).run()?;
    let (wheel, installed) = (packages::wheel_in(sh, out.path())?, sh.current_dir().join(folder).join("python"));
    sh.remove_path(&installed)?;
    cmd!(sh, "{python} -m pip install --quiet --no-deps --no-compile --target {installed} {wheel}").run()?;
    Ok(sh.cmd(python).env("PYTHONPATH", installed))
}
