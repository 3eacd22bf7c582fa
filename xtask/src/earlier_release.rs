//! Builds the Python and Node packages of an earlier commit, and keeps them under `target/releases`.

use crate::tools::python_tool;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// The commit of the latest release.
pub const LATEST: &str = "d5b467a";

/// Gives a folder that has the commit's packages in `python` and `node_modules`. They are built only once.
pub fn install(sh: &Shell, commit: &str) -> Result<PathBuf> {
    let revision = format!("{commit}^{{commit}}");
    let hash = cmd!(sh, "git rev-parse --verify --quiet --end-of-options {revision}")
        .read()
        .with_context(|| format!("this clone has no commit {commit}"))?;
    let installed = sh.current_dir().join("target/releases").join(hash.as_str());
    if !installed.exists() {
        // The folder gets its name last, so that a build that was interrupted is never taken for a whole one.
        let draft = installed.with_extension("draft");
        sh.remove_path(&draft)?;
        let source = sh.create_dir(draft.join("source"))?;
        build(sh, &hash, &source)?;
        unpack(sh, &source.join("dist"), &draft)?;
        sh.remove_path(&source)?;
        std::fs::rename(&draft, &installed)?;
    }
    Ok(installed)
}

/// Builds in the folder `source`, by the commit's own recipe.
fn build(sh: &Shell, hash: &str, source: &Path) -> Result<()> {
    let (archive, compiled) = (source.join("source.tar"), sh.current_dir().join("target/release"));
    cmd!(sh, "git archive --output {archive} {hash}").run()?;
    let _folder = sh.push_dir(source);
    let target = sh.create_dir("target")?;
    let _target = sh.push_env("CARGO_TARGET_DIR", &target);
    cmd!(sh, "tar -xf {archive}").run()?;
    // Cargo tells dependencies apart by version, so those can be reused. It tells snowmint's own crates apart only by
    // file times, and could take this tree's for the commit's. So the build gets a copy, with those crates removed.
    if compiled.exists() {
        cmd!(sh, "cp -Rp {compiled} {target}").run()?;
        cmd!(sh, "cargo clean --release --locked --workspace").run()?;
    }
    Ok(cmd!(sh, "cargo xtask dist python node").run()?)
}

fn unpack(sh: &Shell, dist: &Path, folder: &Path) -> Result<()> {
    let files = sh.read_dir(dist)?;
    let packed = |extension: &str| {
        let file = files.iter().find(|file| file.extension().is_some_and(|found| found == extension));
        file.with_context(|| format!("the build wrote no .{extension} file"))
    };
    let (python, wheel, tarball) = (python_tool(sh, "python")?, packed("whl")?, packed("tgz")?);
    let (for_python, for_node) = (folder.join("python"), sh.create_dir(folder.join("node_modules/snowmint"))?);
    cmd!(sh, "{python} -m pip install --quiet --no-deps --target {for_python} {wheel}").run()?;
    Ok(cmd!(sh, "tar -xzf {tarball} -C {for_node} --strip-components=1").run()?)
}
