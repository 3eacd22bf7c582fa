//! Builds the `snowmint-wasm` package, and the scripts of it that `snowmint` has for pages and edge runtimes.

use crate::bundling::{ESBUILD_FLAGS, FOR_NODE, esbuild, finish};
use crate::tools::{self, node_tool};
use anyhow::Result;
use std::{cmp::Reverse, path::PathBuf};
use xshell::{Shell, cmd};

const TARGET: &str = "wasm32-unknown-unknown";
const GLUE: &str = "bindings-wasm/glue";
const DIST: &str = "bindings-wasm/dist";
const ENTRIES: &str = "bindings-wasm/js/entries";
const INDEX: &str = "bindings-wasm/js/index.ts";

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path(DIST)?;
    scripts(sh, DIST)?;
    esbuild(sh, INDEX, &format!("{DIST}/index.mjs"), &["--format=esm"])?;
    esbuild(sh, INDEX, &format!("{DIST}/snowmint.js"), &["--format=iife", "--global-name=snowmint", "--minify"])?;
    // Only a bundled app needs `tables`. Every other build has it already, and finds an empty file.
    for empty in ["tables.js", "tables.d.ts"] {
        sh.write_file(format!("{DIST}/{empty}"), "")?;
    }
    finish(sh, "bindings-wasm")
}

/// Writes a build for each export condition to the folder `out`.
pub fn scripts(sh: &Shell, out: &str) -> Result<()> {
    all_glue(sh)?;
    esbuild(sh, INDEX, &format!("{out}/index.js"), &FOR_NODE)?;

    // Edge runtimes compile no bytes while they run, and take .wasm files as modules instead.
    let as_modules = ["--format=esm", "--resolve-extensions=.wasm", "--loader:.wasm=copy", "--asset-names=[name]"];
    let workerd = format!("{out}/edge/workerd.mjs");
    esbuild(sh, INDEX, &workerd, &as_modules)?;
    let edge_light = sh.read_file(workerd)?.replace(".wasm\";", ".wasm?module\";");
    // Next.js compiles the module in another realm, so the glue's test would take it for bytes.
    sh.write_file(
        format!("{out}/edge/edge-light.mjs"),
        edge_light.replace("module instanceof WebAssembly.Module", "true"),
    )?;

    // Each wasm module stays in one file with the exports that need it, since bundlers drop unused files whole.
    let (esbuild, entries) = (node_tool(sh, "esbuild")?, sh.read_dir(ENTRIES)?);
    let flags = ["--splitting", "--format=esm", "--out-extension:.js=.mjs"];
    cmd!(sh, "{esbuild} {entries...} --outdir={out}/bundlers {ESBUILD_FLAGS...} {flags...}").run()?;
    let exporting = names(sh, ENTRIES, "ts")?.into_iter().filter(|name| name != "tables");
    let index: String = exporting.map(|name| format!("export * from \"./{name}.mjs\";\n")).collect();
    Ok(sh.write_file(format!("{out}/bundlers/index.mjs"), index)?)
}

pub fn all_glue(sh: &Shell) -> Result<()> {
    glue(sh, &names(sh, "bindings-wasm/modules", "rs")?)
}

/// Compiles wasm modules, and writes each to `bindings-wasm/glue` with its JavaScript glue.
pub fn glue(sh: &Shell, modules: &[String]) -> Result<()> {
    tools::rust_target(sh, TARGET)?;
    let target = tools::cargo_target(sh);
    let build =
        cmd!(sh, "cargo build --profile wasm --locked --target-dir {target} --target {TARGET} -p snowmint-wasm");
    // Unrolled, the ciphers would add a tenth to the module of public IDs.
    let build = build.env("RUSTFLAGS", r#"--cfg=sha2_backend_soft="compact" --cfg=aes_backend_soft="compact""#);
    build.args(modules.iter().map(|name| format!("--example={name}"))).run()?;
    modules.iter().filter(|name| !is_bound(sh, name).unwrap_or(false)).try_for_each(|name| bind(sh, name))
}

fn compiled(sh: &Shell, name: &str) -> String {
    format!("{}/{TARGET}/wasm/examples/{name}.wasm", tools::cargo_target(sh))
}

/// Whether the last file that `bind` writes is newer than all that it depends on. wasm-opt takes seconds for each module.
fn is_bound(sh: &Shell, name: &str) -> Result<bool> {
    let modified = |path: PathBuf| sh.current_dir().join(path).metadata()?.modified();
    let bound = modified(format!("{GLUE}/{name}_module.ts").into())?;
    let inputs = [compiled(sh, name).into(), "xtask/tools/package-lock.json".into(), std::env::current_exe()?];
    Ok(inputs.into_iter().all(|input| modified(input).is_ok_and(|input| input < bound)))
}

/// The names of a folder's files that have this extension, without it.
fn names(sh: &Shell, folder: &str, extension: &str) -> Result<Vec<String>> {
    let files = sh.read_dir(folder)?.into_iter().filter(|file| file.extension().is_some_and(|its| its == extension));
    Ok(files.filter_map(|file| Some(file.file_stem()?.to_str()?.into())).collect())
}

/// Writes `NAME_module.ts`, which exports the glue's functions and the compiled module. It gets that from `NAME_bg.wasm`
/// in the builds for edge runtimes, and in the others from the script `NAME_bg.ts`.
fn bind(sh: &Shell, name: &str) -> Result<()> {
    let root = sh.current_dir();
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(root.join(compiled(sh, name)))
        .web(true)?
        .typescript(true)
        // Else Vite sees a URL in the glue, and ships a second copy of the module.
        .omit_default_module_path(true)
        .generate(root.join(GLUE))?;
    let (wasm_opt, module) = (node_tool(sh, "wasm-opt")?, format!("{GLUE}/{name}_bg.wasm"));
    let passes = ["-Oz", "--flatten", "--rereloop", "-Os", "-Oz"];
    let strips = ["--strip-debug", "--strip-producers", "--strip-target-features"];
    // The lowest kilobyte is the far end of the stack.
    cmd!(sh, "{wasm_opt} {passes...} --low-memory-unused {strips...} {module} -o {module}").run()?;
    sh.write_file(format!("{GLUE}/{name}_bg.ts"), inline(&sh.read_binary_file(&module)?))?;
    let names = "afterRestore, initSync, run, wireAddress";
    let imports = format!("import {{ {names} }} from \"./{name}.js\";\nimport compiled from \"./{name}_bg\";\n");
    let exports = format!("{imports}export const glue = {{ {names}, compiled }};\n");
    Ok(sh.write_file(format!("{GLUE}/{name}_module.ts"), exports)?)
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
    order[..base].sort();
    order[base..].sort();
    let mut spellings = vec![String::new(); order.len()];
    for (rank, byte) in order.iter().enumerate() {
        let prefix = (rank >= base).then(|| digits[base + rank / base - 1]);
        spellings[usize::from(*byte)] = prefix.into_iter().chain([digits[rank % base]]).collect();
    }
    let text: String = bytes.iter().map(|byte| spellings[usize::from(*byte)].as_str()).collect();
    let common: String = (0..=u8::MAX).map(|byte| if order[..base].contains(&byte) { '1' } else { '0' }).collect();
    let arguments = format!("\"{}\", \"{common}\", \"{text}\"", String::from_iter(digits));
    format!("import {{ compile }} from \"../js/inlined.js\";\nexport default () => compile({arguments});\n")
}
