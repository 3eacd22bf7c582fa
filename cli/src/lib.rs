//! The `snowmint` command. It also runs inside Python and Node, so it never exits the process.

mod commands;
mod csv;
mod decoder;
mod doubts;
mod failure;
mod flags;
mod generator;
#[doc(hidden)]
pub mod in_memory;
mod json;
mod logger;
mod output;
mod reader;
mod records;
mod rounding;
mod service;
mod source;
mod stdio;
mod store_url;
mod zone;

use clap::{CommandFactory, FromArgMatches, Parser, error::ErrorKind};
use failure::{Failure, Outcome};
use output::Output;
use std::ffi::OsString;
use zone::Zone;

/// Makes and reads Snowflake IDs, UUIDs, ULIDs, public IDs and more
#[derive(Parser)]
#[command(name = "snowmint", bin_name = "snowmint", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Write JSON, one object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Show times in this zone, and read those that have none in it: an IANA name, an offset such as +08:00, or "local" [default: UTC]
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
    logger::show(log::LevelFilter::Warn);
    let mut output = Output::new();
    let outcome = parse_and_run(arguments, &mut output);
    output.finish(outcome)
}

fn parse_and_run(arguments: Vec<OsString>, output: &mut Output) -> Outcome {
    let mut command = Cli::command().no_binary_name(true);
    let matches = match command.try_get_matches_from_mut(&arguments) {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => return output.line(help.to_string().trim_end()),
        Err(help) if help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return Err(Failure::usage("a command is needed").followed_by(help.to_string().trim_end()));
        }
        Err(mistake) => {
            // Clap repeats what it refuses, so the message comes from arguments that hold no password.
            let masked = command.try_get_matches_from(arguments.iter().map(store_url::masked)).err();
            return Err(masked.unwrap_or_else(|| clap::Error::new(mistake.kind())).into());
        }
    };
    store_url::refuse_misplaced(&command, &matches)?;
    let cli = Cli::from_arg_matches(&matches)?;
    output.json = cli.json;
    output.zone = cli.tz.as_deref().map(Zone::parse).transpose()?.unwrap_or_default();
    cli.command.run(output)
}
