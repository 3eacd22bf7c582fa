//! Builds the `snowmint-wasm` package.

mod constants;
mod split;

use crate::bundling::{ESBUILD_FLAGS, bundle, esbuild};
use crate::tools::{self, WASM_TARGET, node_tool};
use anyhow::{Result, ensure};
use std::cmp::Reverse;
use xshell::{Shell, cmd};

const GLUE: &str = "bindings-wasm/glue";
const DIST: &str = "bindings-wasm/dist";
const INDEX: &str = "bindings-wasm/js/index.ts";

pub fn build(sh: &Shell) -> Result<()> {
    glue(sh)?;
    bundle(sh, "bindings-wasm")?;
    esbuild(sh, INDEX, &format!("{DIST}/index.mjs"), &["--format=esm"])?;
    esbuild(sh, INDEX, &format!("{DIST}/snowmint.js"), &["--format=iife", "--global-name=snowmint", "--minify"])?;
    // workerd compiles no bytes at run time, and takes .wasm files as modules instead.
    let as_modules = ["--format=esm", "--resolve-extensions=.wasm", "--loader:.wasm=copy", "--asset-names=[name]"];
    esbuild(sh, INDEX, &format!("{DIST}/workerd/index.mjs"), &as_modules)?;
    for_bundlers(sh)
}

/// Keeps each wasm module in one file with the exports that need it, since bundlers drop unused files whole.
fn for_bundlers(sh: &Shell) -> Result<()> {
    let esbuild = node_tool(sh, "esbuild")?;
    let flags = ["--splitting", "--format=esm", "--out-extension:.js=.mjs"];
    let entries = ["bindings-wasm/js/snowflakes.ts", "bindings-wasm/js/others.ts"];
    cmd!(sh, "{esbuild} {entries...} --outdir={DIST}/bundlers {ESBUILD_FLAGS...} {flags...}").run()?;
    Ok(sh.write_file(format!("{DIST}/bundlers/index.mjs"), sh.read_file(INDEX)?.replace(".js", ".mjs"))?)
}

/// Compiles the two wasm modules, and writes them to `bindings-wasm/glue` with their JavaScript glue.
pub fn glue(sh: &Shell) -> Result<()> {
    tools::wasm_target(sh)?;
    let flags = ["--profile=wasm", "--locked", "--target-dir=target", "--package=snowmint-wasm"];
    cmd!(sh, "cargo rustc {flags...} --target {WASM_TARGET} -- -C link-arg=--emit-relocs").run()?;
    let root = sh.current_dir();
    let linked = root.join(format!("target/{WASM_TARGET}/wasm/snowmint_wasm.wasm"));
    sh.remove_path(GLUE)?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(&linked)
        .out_name("snowmint")
        .web(true)?
        .typescript(true)
        // Else Vite sees a URL in the glue, and ships a second copy of the module.
        .omit_default_module_path(true)
        .generate(root.join(GLUE))?;
    let constants = constants::divide(&sh.read_binary_file(linked)?)?;
    let (snowflakes, others) = split::split(&sh.read_binary_file(format!("{GLUE}/snowmint_bg.wasm"))?, &constants)?;
    let wasm_opt = node_tool(sh, "wasm-opt")?;
    for (name, bytes) in [("snowflakes", shorten_imports(sh, &snowflakes)?), ("others", others)] {
        let module = format!("{GLUE}/{name}.wasm");
        sh.write_file(&module, bytes)?;
        let passes = ["-Oz", "--flatten", "--rereloop", "-Oz", "-Oz"];
        // The lowest kilobyte is the far end of the stack.
        cmd!(sh, "{wasm_opt} {passes...} --low-memory-unused --strip-debug --strip-producers {module} -o {module}")
            .run()?;
        sh.write_file(format!("{GLUE}/{name}.ts"), inline(&sh.read_binary_file(&module)?))?;
    }
    Ok(())
}

/// The name of each import ends in a hash, which gzip can't shrink and which both the module and the glue hold.
fn shorten_imports(sh: &Shell, module: &[u8]) -> Result<Vec<u8>> {
    let path = format!("{GLUE}/snowmint.js");
    let (mut module, mut glue) = (walrus::Module::from_buffer(module)?, sh.read_file(&path)?);
    for (index, import) in module.imports.iter_mut().enumerate() {
        let key = format!(" {}:", std::mem::replace(&mut import.name, format!("i{index}")));
        ensure!(glue.contains(&key), "the glue has no{key}");
        glue = glue.replace(&key, &format!(" {}:", import.name));
    }
    sh.write_file(path, glue)?;
    Ok(module.emit_wasm())
}

/// A script that holds a module's bytes, for `compile` in `bindings-wasm/js/inlined.ts`.
///
/// Base64 spells a run of bytes in three ways, by where it starts, which hides repeats from gzip and costs 30%. Here a
/// byte always has one spelling, which costs 1%: a common byte is one digit, and the last two digits prefix the rest.
fn inline(bytes: &[u8]) -> String {
    // These need no escape in any JavaScript string, nor in HTML, whatever the page's character set.
    let digits: Vec<char> = (' '..='~').filter(|digit| !"\"'`\\$<".contains(*digit)).collect();
    let base = digits.len() - 2;
    let mut order: Vec<u8> = (0..=u8::MAX).collect();
    order.sort_by_cached_key(|byte| Reverse(bytes.iter().filter(|other| *other == byte).count()));
    order[base..].sort();
    let mut spellings = vec![String::new(); order.len()];
    for (rank, byte) in order.iter().enumerate() {
        let prefix = (rank >= base).then(|| digits[base + rank / base - 1]);
        spellings[usize::from(*byte)] = prefix.into_iter().chain([digits[rank % base]]).collect();
    }
    let text: String = bytes.iter().map(|byte| spellings[usize::from(*byte)].as_str()).collect();
    let arguments = format!("\"{}\", {:?}, \"{text}\"", String::from_iter(digits), &order[..base]);
    format!("import {{ compile }} from \"../js/inlined.js\";\nexport default compile({arguments});\n")
}
