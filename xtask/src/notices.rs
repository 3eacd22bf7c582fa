//! Collects the licence notices of everything that the packages link.
//!
//! The two files are checked in, since pip builds from git without xtask. They name no versions, so that most updates of
//! `Cargo.lock` leave them as they are.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use walkdir::WalkDir;
use xshell::{Shell, cmd};

/// For the wheel and for `snowmint` on npm, which holds the wasm modules too.
pub const FOR_ALL: &str = "LICENSE-THIRD-PARTY";
pub const FOR_WASM: &str = "bindings-wasm/LICENSE-THIRD-PARTY";
/// The notices that no crate's licence files give.
const EXTRA: &str = "xtask/extra-notices.txt";

const NATIVE_TARGETS: [&str; 7] = [
    "--target=aarch64-apple-darwin",
    "--target=aarch64-unknown-linux-gnu",
    "--target=aarch64-unknown-linux-musl",
    "--target=x86_64-apple-darwin",
    "--target=x86_64-pc-windows-msvc",
    "--target=x86_64-unknown-linux-gnu",
    "--target=x86_64-unknown-linux-musl",
];
const LICENCE_FILES: [&str; 6] = ["COPYING", "COPYRIGHT", "LICENCE", "LICENSE", "NOTICE", "UNLICENSE"];
const INTRODUCTION: &str = "\
snowmint is licensed under MIT or Apache-2.0, at your choice. Its compiled code includes Rust's standard library (std) and
the crates below, though not every build has all of them. Their notices follow this list, each under the names that it
applies to.
";

pub fn write(sh: &Shell) -> Result<()> {
    files(sh)?.into_iter().try_for_each(|(file, text)| Ok(sh.write_file(file, text)?))
}

pub fn check(sh: &Shell) -> Result<()> {
    for (file, text) in files(sh)? {
        ensure!(sh.read_file(file)? == text, "{file} is out of date: run `cargo xtask notices`, and commit it");
    }
    Ok(())
}

fn files(sh: &Shell) -> Result<[(&'static str, String); 2]> {
    let metadata: Value = serde_json::from_str(&cmd!(sh, "cargo metadata --locked --format-version=1").read()?)?;
    let packages = metadata["packages"].as_array().context("cargo metadata listed no packages")?;
    let wasm = linked(sh, &["--package=snowmint-wasm"], &["--target=wasm32-unknown-unknown"])?;
    let native = linked(sh, &["--package=snowmint-node", "--package=snowmint-python"], &NATIVE_TARGETS)?;
    Ok([(FOR_ALL, render(sh, packages, &(&native | &wasm))?), (FOR_WASM, render(sh, packages, &wasm)?)])
}

/// The name and version of each crate. `cargo metadata` would add those that only the tests' features turn on.
fn linked(sh: &Shell, roots: &[&str], targets: &[&str]) -> Result<BTreeSet<(String, String)>> {
    let tree = cmd!(sh, "cargo tree --locked --edges=normal,no-proc-macro --prefix=none {roots...} {targets...}");
    let name_and_version = |line: &str| {
        let (name, rest) = line.split_once(" v")?;
        Some((name.into(), rest.split(' ').next()?.into()))
    };
    Ok(tree.read()?.lines().filter_map(name_and_version).collect())
}

fn render(sh: &Shell, packages: &[Value], linked: &BTreeSet<(String, String)>) -> Result<String> {
    let extra = sh.read_file(EXTRA)?;
    let mut list = BTreeSet::new();
    let mut notices: Vec<_> = extra_texts(&extra, "std").into_iter().map(|text| ("std", text)).collect();
    for (name, version) in linked {
        let package = packages.iter().find(|package| package["name"] == *name && package["version"] == *version);
        let package = package.with_context(|| format!("cargo metadata doesn't list {name} {version}"))?;
        // Only the workspace's own crates have no source.
        if package["source"].is_null() {
            continue;
        }
        let folder = package["manifest_path"].as_str().and_then(|manifest| Path::new(manifest).parent());
        let texts = [own_texts(sh, folder.context("a crate has no folder")?)?, extra_texts(&extra, name)].concat();
        ensure!(!texts.is_empty(), "{name} {version} has no licence file: add its notice to {EXTRA}");
        list.insert(format!("{name}: {}\n", package["license"].as_str().unwrap_or("see its notices")));
        notices.extend(texts.into_iter().map(|text| (name.as_str(), text)));
    }
    Ok(format!("{INTRODUCTION}\n{}{}", String::from_iter(list), each_once(&notices)))
}

/// Subfolders count too, since that is where a crate keeps the licences of the code and data that it bundles.
fn own_texts(sh: &Shell, folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_licence = LICENCE_FILES.iter().any(|start| name.starts_with(start)) && !name.ends_with(".RS");
        if is_licence && entry.file_type().is_file() {
            texts.push(sh.read_file(entry.path())?);
        }
    }
    Ok(texts)
}

fn extra_texts(extra: &str, name: &str) -> Vec<String> {
    let sections = extra.split("\n## ").skip(1).filter_map(|section| section.split_once('\n'));
    sections.filter(|(names, _)| names.split(' ').any(|its| its == name)).map(|(_, text)| text.into()).collect()
}

/// Gives texts that differ only in white space once, under all of their crates' names.
fn each_once(notices: &[(&str, String)]) -> String {
    let mut by_words = BTreeMap::new();
    for (name, text) in notices {
        let words: Vec<&str> = text.split_whitespace().collect();
        by_words.entry(words).or_insert((BTreeSet::new(), text)).0.insert(*name);
    }
    let rule = "=".repeat(80);
    let section = |(names, text): (BTreeSet<&str>, &String)| {
        let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
        let (names, text) = (Vec::from_iter(names).join(", "), lines.join("\n"));
        format!("\n{rule}\nApplies to: {names}\n\n{}\n", text.trim_matches('\n'))
    };
    let sorted: BTreeSet<String> = by_words.into_values().map(section).collect();
    String::from_iter(sorted)
}
