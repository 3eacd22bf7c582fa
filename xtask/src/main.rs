//! `cargo xtask`: builds, tests and benchmarks snowmint, installing what it needs under `target/`.

mod bundling;
mod checks;
mod free_threaded;
mod inspector;
mod mutants;
mod napi;
mod notices;
mod old_glibc;
mod packages;
mod platforms;
mod rehearsal;
mod tools;
mod unoptimised;
mod version;
mod wasm;

use anyhow::{Context, Result, bail};
use xshell::Shell;

const USAGE: &str = "usage: cargo xtask COMMAND
  demo                     make IDs in Python and Node and decode them with wasm, building only what that needs
  quick                    run the core's Rust tests, and the conformance set on an unoptimised wheel
  test [PYTEST ARGUMENTS]  run every test, or only those that the arguments pick (paths are from tests/)
  engines [ARGUMENTS]      run the slow tests on Spark, Dask and ClickHouse; the arguments go to pytest
  libraries [ARGUMENTS]    run the slow tests on Prisma, Strawberry and other libraries; the arguments go to pytest
  runtimes [ARGUMENTS]     run the slow tests on Next.js, other Pythons and Nodes, and installs from source
  free-threaded [PYTHON]   build and test a wheel for free-threaded CPython: that one, or 3.14t from conda-forge
  lint                     run the formatters' checks, the linters and the type checkers
  format                   run the formatters
  notices                  write the licence notices that the packages carry, after a change of dependencies
  bench [WORD...]          time the built packages beside their peers, in the workloads with those words
  fuzz SECONDS             run each fuzz target for that long
  mutants [ARGUMENTS]      break the code that keeps IDs unique, and see tests fail; the arguments go to cargo-mutants
  simulate COUNT [SEED]    run that many schedules of the simulation of leases and segments, from that seed on
  soak SECONDS [SEED]      put the built packages through random faults, and check every ID and call
  platforms [NAME...]      build for other systems and check them here: old-glibc, windows, arm64, musl, macos
  inspect                  build the inspector page and open it
  dist [PACKAGE...]        write the wheel, the sdist, the npm tarballs and the inspector to dist/, or only some
  rehearse [built]         build a release, or take the one in dist/, publish it on loopback and install it from there
  version X.Y.Z            set the version of every package, and in the manual
  build PART               build one of python, node, wasm and inspector
  install [PACKAGE...]     build packages and install them where the tests look for them";

fn main() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask has no parent folder")?);
    forget_cargo_run();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo"] => unoptimised::demo(&sh),
        ["quick"] => unoptimised::quick(&sh),
        ["test", ref picks @ ..] => checks::test(&sh, picks),
        ["engines", ref picks @ ..] => checks::engines(&sh, picks),
        ["libraries", ref picks @ ..] => checks::libraries(&sh, picks),
        ["runtimes", ref picks @ ..] => checks::runtimes(&sh, picks),
        ["free-threaded"] => free_threaded::build_and_test(&sh, None),
        ["free-threaded", python] => free_threaded::build_and_test(&sh, Some(python)),
        ["lint"] => checks::lint(&sh),
        ["format"] => checks::format(&sh),
        ["notices"] => notices::write(&sh),
        ["bench", ref rows @ ..] => checks::bench(&sh, rows),
        ["fuzz", seconds] => checks::fuzz(&sh, seconds),
        ["mutants", ref options @ ..] => mutants::check(&sh, options),
        ["simulate", count] => checks::simulate(&sh, count, "0"),
        ["simulate", count, first_seed] => checks::simulate(&sh, count, first_seed),
        ["soak", seconds] => checks::soak(&sh, seconds, None),
        ["soak", seconds, seed] => checks::soak(&sh, seconds, Some(seed)),
        ["dist"] => dist(&sh),
        ["dist", ref names @ ..] => packages::dist(&sh, names),
        ["platforms", ref names @ ..] => platforms::check(&sh, names),
        ["rehearse"] => rehearsal::build(&sh).and_then(|()| rehearsal::run(&sh)),
        ["rehearse", "built"] => rehearsal::run(&sh),
        ["version", new] => version::set(&sh, new),
        ["inspect"] => inspector::open(&sh),
        ["build", "inspector"] => inspector::build(&sh),
        // An install from git runs this, for a machine that may have neither Python nor Zig.
        ["build", "node"] => packages::node(&sh, old_glibc::Link::default()),
        ["build", package] => packages::build(&sh, package),
        ["install"] => packages::install(&sh, &packages::ALL),
        ["install", ref names @ ..] => packages::install(&sh, names),
        _ => bail!(USAGE),
    }
}

/// Build scripts watch the variables that `cargo run` set for this program, and would rerun whenever they differ.
fn forget_cargo_run() {
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            // SAFETY: no other thread has started yet.
            unsafe { std::env::remove_var(name) };
        }
    }
}

fn dist(sh: &Shell) -> Result<()> {
    sh.remove_path("dist")?;
    packages::dist(sh, &packages::ALL)?;
    inspector::build(sh)
}
