//! Tests, linters and benchmarks.

use crate::packages;
use crate::tools::{self, node_tool, python_tool};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// Installs these packages, and the servers and libraries that the tests need, and gives the Python that has them.
fn prepare_with(sh: &Shell, packages: &[&str], npm_projects: &[(&str, &str)]) -> Result<PathBuf> {
    // Each installer keeps one core busy at most, so on a new machine two at a time are quicker.
    std::thread::scope(|scope| {
        let other = sh.clone();
        scope.spawn(move || tools::system_packages(&other));
        tools::pip_install(sh, "tests/requirements.txt")?;
        npm_projects.iter().try_for_each(|(source, folder)| tools::npm_install(sh, source, folder))
    })?;
    packages::install(sh, packages)?;
    python_tool(sh, "python")
}

fn prepare(sh: &Shell) -> Result<PathBuf> {
    let npm_projects = [
        ("tests/packages", "target/installs"),
        ("tests/packages/bundlers", "target/bundlers"),
        ("tests/packages/runners", "target/runners"),
        ("tests/integrations/typescript", "target/applications"),
    ];
    prepare_with(sh, &packages::ALL, &npm_projects)
}

pub fn test(sh: &Shell, picks: &[&str]) -> Result<()> {
    let python = prepare(sh)?;
    crate::inspector::build(sh)?;
    cmd!(sh, "cargo build --release --locked --target-dir target --package snowmint-cli").run()?;
    if picks.is_empty() {
        // The bindings have no Rust tests: they are tested as built packages.
        // Examples use host state, which must not be the account's.
        sh.remove_path("target/examples-state")?;
        let _state = sh.push_env("SNOWMINT_STATE_DIR", sh.current_dir().join("target/examples-state"));
        cmd!(sh, "cargo test --locked --package snowmint-core --package snowmint --package snowmint-cli --package snowmint-stores").run()?;
    }
    let _folder = sh.push_dir("tests");
    if !picks.is_empty() {
        return Ok(cmd!(sh, "{python} -m pytest {picks...}").run()?);
    }
    // No more than a worker for each core: one test may run eight servers and their clients, on leases of a second.
    let together = cmd!(sh, "{python} -m pytest -m 'not alone' --numprocesses=logical --maxprocesses=4").run();
    let alone = cmd!(sh, "{python} -m pytest -m alone").run();
    Ok(together.and(alone)?)
}

pub fn bench(sh: &Shell, rows: &[&str]) -> Result<()> {
    let python = python_tool(sh, "python")?;
    tools::pip_install(sh, "tests/bench/requirements.txt")?;
    tools::npm_install(sh, "tests/bench", "target/bench")?;
    if !sh.path_exists("target/bench/python") {
        cmd!(sh, "{python} -m pip install -q --target target/bench/python -r tests/bench/requirements-apart.txt")
            .run()?;
    }
    for need in cmd!(sh, "{python} tests/bench/run.py --needs {rows...}").read()?.lines() {
        match need {
            "rust" => cmd!(sh, "cargo build --release --locked --target-dir target --package snowmint-bench").run()?,
            "system" => tools::system_packages(sh),
            package => packages::install(sh, &[package])?,
        }
    }
    Ok(cmd!(sh, "{python} tests/bench/run.py {rows...}").run()?)
}

pub fn fuzz(sh: &Shell, seconds: &str) -> Result<()> {
    // libFuzzer needs only these counters. Sanitizers need a nightly compiler, and the parsers have no unsafe code.
    let counters = ["level=4", "inline-8bit-counters", "pc-table", "trace-compares"];
    let flags = counters.map(|counter| format!(" -Cllvm-args=-sanitizer-coverage-{counter}")).concat();
    let optimised = ["--config=profile.dev.opt-level=1", "--config=profile.dev.package.csv-core.opt-level=3"];
    for source in sh.read_dir("fuzz/fuzz_targets")? {
        let name = source.file_stem().unwrap_or_default();
        let corpus = sh.create_dir(Path::new("target/fuzz/corpus").join(name))?;
        // Naming the target keeps the flags from build scripts.
        let build = ["--locked", "--package=snowmint-fuzz", "--target=host-tuple", "--target-dir=target/fuzz"];
        let limits = ["-timeout=5", "-len_control=10", "-artifact_prefix=target/fuzz/"];
        let run = cmd!(sh, "cargo run {build...} {optimised...} --bin {name} -- {corpus} {limits...}");
        let run = run.args([&format!("-max_total_time={seconds}"), "-dict=fuzz/words.dict"]);
        run.env("RUSTFLAGS", format!("-Cpasses=sancov-module{flags}")).run()?;
    }
    Ok(())
}

/// The tests whose engines are too large and too slow to run every day.
pub fn engines(sh: &Shell, picks: &[&str]) -> Result<()> {
    if sh.var_os("JAVA_HOME").is_none() && which::which("java").is_err() {
        let install = tools::debian_packages(sh, &["default-jre-headless"]);
        install.context("Spark needs Java 17 or later, on PATH or at JAVA_HOME")?;
    }
    let python = prepare_with(sh, &["python"], &[])?;
    tools::pip_install(sh, "tests/integrations/engines/requirements.txt")?;
    let _folder = sh.push_dir("tests/integrations/engines");
    Ok(cmd!(sh, "{python} -m pytest {picks...}").run()?)
}

/// The tests of the Python and TypeScript libraries that are too large to install every day.
pub fn libraries(sh: &Shell, picks: &[&str]) -> Result<()> {
    let folder = "tests/integrations/typescript/libraries";
    let python = prepare_with(sh, &["python", "node"], &[(folder, "target/libraries")])?;
    tools::conda(sh, "target/mongodb", &["mongodb"])?;
    tools::pip_install(sh, "tests/integrations/libraries/requirements.txt")?;
    // Graphene and Strawberry need different releases of graphql-core.
    let graphene = "tests/integrations/libraries/requirements-graphene.txt";
    sh.remove_path("target/graphene")?;
    cmd!(sh, "{python} -m pip install --quiet --no-deps --target target/graphene -r {graphene}").run()?;
    let _folder = sh.push_dir("tests");
    let folders = ["--override-ini=testpaths=integrations/libraries integrations/typescript/libraries"];
    Ok(cmd!(sh, "{python} -m pytest {folders...} {picks...}").run()?)
}

/// The tests that build a Next.js application, compile the packages again, or install another Python or Node.
pub fn runtimes(sh: &Shell, picks: &[&str]) -> Result<()> {
    let npm_projects =
        [("tests/packages/runtimes", "target/runtimes"), ("tests/packages/rehearsal", "target/rehearsal")];
    let python = prepare_with(sh, &["python", "node"], &npm_projects)?;
    let _folder = sh.push_dir("tests/packages/runtimes");
    Ok(cmd!(sh, "{python} -m pytest {picks...}").run()?)
}

pub fn soak(sh: &Shell, seconds: &str, seed: Option<&str>) -> Result<()> {
    let python = prepare_with(sh, &["python", "node"], &[])?;
    let _folder = sh.push_dir("tests");
    Ok(cmd!(sh, "{python} -m stores.soak.run {seconds} {seed...}").run()?)
}

pub fn simulate(sh: &Shell, count: &str, first_seed: &str) -> Result<()> {
    // The release profile would build the dependencies again, and drop the checks for overflow.
    let optimised =
        ["snowmint", "snowmint-core"].map(|name| format!("--config=profile.dev.package.{name}.opt-level=2"));
    let test = ["--exact", "remote::simulation::no_schedule_repeats_an_id", "--nocapture"];
    let command = cmd!(sh, "cargo test --locked {optimised...} --package snowmint --lib -- {test...}");
    Ok(command.env("SCHEDULES", count).env("FIRST_SEED", first_seed).run()?)
}

fn scripts(sh: &Shell) -> Result<Vec<String>> {
    let files = cmd!(sh, "git ls-files --cached --others --exclude-standard *.ts *.mts *.js *.mjs *.cjs").read()?;
    Ok(files.lines().filter(|file| sh.path_exists(file)).map(String::from).collect())
}

pub fn format(sh: &Shell) -> Result<()> {
    let (ruff, oxfmt) = (python_tool(sh, "ruff")?, node_tool(sh, "oxfmt")?);
    cmd!(sh, "cargo fmt --all").run()?;
    cmd!(sh, "{ruff} format .").run()?;
    Ok(cmd!(sh, "{oxfmt}").args(scripts(sh)?).quiet().run()?)
}

pub fn lint(sh: &Shell) -> Result<()> {
    let (ruff, mypy) = (python_tool(sh, "ruff")?, python_tool(sh, "mypy")?);
    let (oxfmt, oxlint, tsc) = (node_tool(sh, "oxfmt")?, node_tool(sh, "oxlint")?, node_tool(sh, "tsc")?);
    cmd!(sh, "cargo fmt --all --check").run()?;
    let deny = tools::conda(sh, "target/cargo-deny", &["cargo-deny=0.19"])?.join("bin/cargo-deny");
    cmd!(sh, "{deny} --locked check licenses").run()?;
    crate::notices::check(sh)?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    // These systems have code of their own. The stores are left out: their C needs each system's own compiler.
    for target in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-unknown-linux-musl"] {
        let crates = ["--package=snowmint", "--package=snowmint-cli", "--no-default-features"];
        match tools::rust_target(sh, target) {
            Ok(()) => cmd!(sh, "cargo check --locked {crates...} --target {target}").run()?,
            Err(cause) => eprintln!("SKIPPED the check for {target}: {cause}"),
        }
    }
    cmd!(sh, "{ruff} format --check .").run()?;
    cmd!(sh, "{ruff} check .").run()?;
    tools::pip_install(sh, "tests/requirements.txt")?;
    cmd!(sh, "{mypy}").run()?;
    cmd!(sh, "{oxfmt} --check").args(scripts(sh)?).quiet().run()?;
    cmd!(sh, "{oxlint} --deny-warnings").args(scripts(sh)?).quiet().run()?;
    crate::wasm::all_glue(sh)?;
    for package in ["bindings-node", "bindings-wasm"] {
        cmd!(sh, "{tsc} --project {package} --outDir target/tsc").run()?;
    }
    cmd!(sh, "{tsc} --project bindings-wasm/inspector").run()?;
    Ok(())
}
