//! Mutation tests. `.cargo/mutants.toml` names the files, and gives the reason for each mutant that may survive.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Each package, the test target that must catch its mutants, and which of that target's tests to run.
const SUITES: [(&str, &str, &[&str]); 2] = [
    ("snowmint", "--lib", &["remote::", "--skip=slots", "--skip=a_thousand_clients", "--skip=each_flaw"]),
    ("snowmint-core", "--test=issuing", &[]),
];
/// Exit codes of cargo-mutants. A mutant that makes the tests hang is caught, but its code hides that of a survivor.
const SURVIVED: i32 = 2;
const TIMED_OUT: i32 = 3;

pub fn check(sh: &Shell, options: &[&str]) -> Result<()> {
    let tool = "target/cargo-tools/bin/cargo-mutants";
    if !sh.path_exists(tool) {
        cmd!(sh, "cargo install cargo-mutants --locked --version ^27.1 --debug --root target/cargo-tools").run()?;
    }
    // Each of some hundreds of mutants is built and tested, so both must be quick.
    let _quick = [sh.push_env("CARGO_PROFILE_DEV_DEBUG", "false"), sh.push_env("SCHEDULES", "20")];
    let mut survivors = String::new();
    for (package, target, tests) in SUITES {
        let output = sh.create_dir(format!("target/mutants/{package}"))?;
        let suite = [format!("--package={package}"), format!("--cargo-arg={target}")];
        let run = cmd!(sh, "{tool} mutants --in-place {suite...} --output {output} {options...} -- -- {tests...}");
        let status = std::process::Command::from(run).status()?;
        ensure!(matches!(status.code(), Some(0 | SURVIVED | TIMED_OUT)), "cargo-mutants failed: {status}");
        if !status.success() {
            survivors += &sh.read_file(output.join("mutants.out/missed.txt"))?;
        }
    }
    ensure!(survivors.is_empty(), "give each of these a test, or a reason in .cargo/mutants.toml:\n{survivors}");
    Ok(())
}
