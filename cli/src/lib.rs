//! The `snowmint` command. It also runs inside Python and Node, so it never exits the process.

mod commands;
mod csv;
mod decoder;
mod failure;
mod json;
mod output;
mod source;
mod stdio;
mod zone;

use clap::{Parser, error::ErrorKind};
use failure::{Failure, Outcome};
use output::Output;
use std::ffi::OsString;
use zone::Zone;

/// Makes and reads Snowflake IDs, UUIDs and ObjectIds
#[derive(Parser)]
#[command(name = "snowmint", bin_name = "snowmint", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Write JSON, one object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Show times in this zone: an IANA name, an offset such as +08:00, or "local" [default: UTC]
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true, display_order = 100)]
    tz: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  snowmint identify 175928847299117063
  snowmint generate standard --field worker=1 -n 3
  snowmint decode --layout discord --csv messages.csv --column id";

/// Runs the command with these arguments, the program's name not among them, and gives its exit status.
pub fn run(arguments: Vec<OsString>) -> u8 {
    let mut output = Output::new();
    let outcome = parse_and_run(arguments, &mut output);
    output.finish(outcome)
}

fn parse_and_run(arguments: Vec<OsString>, output: &mut Output) -> Outcome {
    let cli = match Cli::try_parse_from([OsString::from("snowmint")].into_iter().chain(arguments)) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => return output.line(help.to_string().trim_end()),
        Err(help) if help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return Err(Failure::usage("a command is needed").followed_by(help.to_string().trim_end()));
        }
        Err(mistake) => return Err(mistake.into()),
    };
    output.json = cli.json;
    output.zone = cli.tz.as_deref().map(Zone::parse).transpose()?.unwrap_or_default();
    cli.command.run(output)
}
