//! The `snowmint` command as a program of its own.

fn main() -> std::process::ExitCode {
    snowmint_cli::run(std::env::args_os().skip(1).collect()).into()
}
