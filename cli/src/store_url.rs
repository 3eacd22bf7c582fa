//! Stores' URLs, whose passwords must stay out of every message.
//!
//! The libraries never repeat a URL that they are given as one. A URL in the wrong place would be repeated like any
//! other bad value, so it is caught here first.

use crate::failure::{Failure, Outcome};
use clap::ArgMatches;
use std::{env, ffi::OsString};

/// clap is not told of this variable, since its help would show the value.
const VARIABLE: &str = "SNOWMINT_STORE_URL";
/// The arguments that take a URL, or any text at all.
const MAY_BE_URLS: [&str; 8] = ["url", "field", "lease", "segments", "token", "name", "ids", "texts"];

/// The URL that was given, or else the variable's.
pub fn or_variable(given: Option<&str>) -> Outcome<String> {
    let url = given.map(String::from).or_else(|| env::var(VARIABLE).ok().filter(|url| !url.is_empty()));
    url.ok_or_else(|| Failure::usage(format!("a store's URL is needed: give one, or set {VARIABLE}")))
}

/// The argument without anything that could be a password.
pub fn masked(argument: &OsString) -> OsString {
    let text = argument.to_string_lossy();
    match (text.split_once("://"), text.rsplit_once('@')) {
        (Some((start, _)), _) => format!("{start}://***").into(),
        (None, Some((_, host))) => format!("***@{host}").into(),
        (None, None) => argument.clone(),
    }
}

/// Fails if a URL was given where something else belongs.
pub fn refuse_misplaced(command: &clap::Command, matches: &ArgMatches) -> Outcome {
    for argument in command.get_arguments().filter(|argument| !MAY_BE_URLS.contains(&argument.get_id().as_str())) {
        let mut values = matches.try_get_raw(argument.get_id().as_str()).ok().flatten().into_iter().flatten();
        if values.any(|value| value.to_string_lossy().contains("://")) {
            let name = argument.get_id().as_str().to_uppercase();
            let name = argument.get_long().map_or(name, |flag| format!("--{flag}"));
            return Err(Failure::usage(format!("{name} is a URL, but must not be: see --help for where one goes")));
        }
    }
    let inner = matches.subcommand().and_then(|(name, matches)| Some((command.find_subcommand(name)?, matches)));
    inner.map_or(Ok(()), |(command, matches)| refuse_misplaced(command, matches))
}
