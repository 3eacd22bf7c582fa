//! The workspace's version is the only one that is set. npm, Cargo's dependencies and the manual each need a copy.

use crate::packages::VERSION;
use anyhow::Result;
use xshell::{Shell, cmd};

/// Each place where a version is snowmint's own. `{}` stands for it.
const SPELLINGS: [&str; 5] =
    ["\nversion = \"{}\"", "version = \"={}\"", "\"version\": \"{}\"", "snowmint-{}.t", "snowmint-wasm-{}.t"];

pub fn set(sh: &Shell, new: &str) -> Result<()> {
    let manifests = ["Cargo.toml", "package.json", "bindings-node/package.json", "bindings-wasm/package.json"];
    for file in cmd!(sh, "git ls-files {manifests...} *.md").read()?.lines() {
        let respell = |text: String, form: &&str| text.replace(&form.replace("{}", VERSION), &form.replace("{}", new));
        sh.write_file(file, SPELLINGS.iter().fold(sh.read_file(file)?, respell))?;
    }
    Ok(cmd!(sh, "cargo update --workspace").run()?)
}
