//! Turns a package's TypeScript into the files that it ships.

use crate::tools::node_tool;
use anyhow::Result;
use xshell::{Shell, cmd};

/// A package's `"sideEffects": false` is true of its built files, and not of the sources that start it.
pub const ESBUILD_FLAGS: [&str; 4] = ["--bundle", "--target=es2022", "--ignore-annotations", "--log-level=warning"];
/// `location.mjs` ships as it is, for an application's bundler to read.
pub const FOR_NODE: [&str; 3] = ["--platform=node", "--packages=external", "--external:./location.mjs"];

/// Writes what both packages have beside their `index.js`: an ES module that shares its one instance, the `testing` entry,
/// and the declarations.
pub fn finish(sh: &Shell, package: &str) -> Result<()> {
    let testing = format!("{package}/js/testing.ts");
    esbuild(sh, &testing, &format!("{package}/dist/testing.js"), &FOR_NODE)?;
    esbuild(sh, &testing, &format!("{package}/dist/testing.mjs"), &["--format=esm"])?;
    sh.write_file(format!("{package}/dist/node.mjs"), "export * from \"./index.js\";\n")?;
    let tsc = node_tool(sh, "tsc")?;
    cmd!(sh, "{tsc} --project {package}").run()?;
    for name in ["index.d.ts", "index.d.mts", "node.d.mts", "testing.d.ts", "testing.d.mts"] {
        let entry = if name.starts_with("testing") { "testing" } else { "index" };
        sh.write_file(
            format!("{package}/dist/{name}"),
            format!("export * from \"./types/{package}/js/{entry}.js\";\n"),
        )?;
    }
    Ok(())
}

pub fn esbuild(sh: &Shell, entry: &str, output: &str, flags: &[&str]) -> Result<()> {
    let esbuild = node_tool(sh, "esbuild")?;
    Ok(cmd!(sh, "{esbuild} {entry} --outfile={output} {ESBUILD_FLAGS...} {flags...}").run()?)
}
