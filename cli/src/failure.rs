//! Why a command stopped, or skipped an item, and how that is worded.

use clap::CommandFactory;
use snowmint_core::{Code, Error, Quoted};
use std::{fmt::Display, io};

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub blame: Blame,
    pub code: &'static str,
    pub message: String,
    /// Lines to show after the message.
    pub advice: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The reader of the output has had enough, as `head` does.
    Nobody,
    DataOrHost,
    Usage,
}

impl Failure {
    pub fn new(blame: Blame, code: &'static str, message: impl Into<String>) -> Self {
        Self { blame, code, message: message.into(), advice: String::new() }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Blame::Usage, Code::InvalidOption.as_str(), message)
    }

    /// For input whose lines, rows or columns can't be told apart.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Blame::DataOrHost, "invalid_input", message)
    }

    pub fn reading(name: impl Display, cause: io::Error) -> Self {
        Self::new(Blame::DataOrHost, "io_failed", format!("can't read {name}: {cause}"))
    }

    pub fn writing(cause: io::Error) -> Self {
        let blame = if cause.kind() == io::ErrorKind::BrokenPipe { Blame::Nobody } else { Blame::DataOrHost };
        Self::new(blame, "io_failed", format!("can't write the output: {cause}"))
    }

    pub fn at_line(self, line: u64) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub fn followed_by(self, advice: &str) -> Self {
        Self { advice: advice.into(), ..self }
    }
}

impl From<Error> for Failure {
    /// A bad ID is reported without stopping the command. So bad input that does stop it was in an option, and gets the
    /// exit status of a usage error.
    fn from(error: Error) -> Self {
        let blame = if error.code().blames_input() { Blame::Usage } else { Blame::DataOrHost };
        Self::new(blame, error.code().as_str(), respell(error.message()))
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let (message, advice) = text.split_once("\n\n").unwrap_or((&text, ""));
        let lines: Vec<_> = message.trim_start_matches("error: ").lines().map(str::trim).collect();
        Self::usage(lines.join(" ")).followed_by(advice.trim_end())
    }
}

/// Turns `` `state_dir` `` into `--state-dir`, for each API name that has a flag.
pub fn respell(message: &str) -> String {
    if !message.contains('`') {
        return message.into();
    }
    let command = crate::Cli::command();
    let commands = command.get_subcommands().flat_map(|command| command.get_subcommands().chain([command]));
    let flags = commands.flat_map(clap::Command::get_arguments).filter_map(clap::Arg::get_long);
    flags.fold(message.into(), |message: String, flag| {
        message.replace(&format!("`{}`", flag.replace('-', "_")), &format!("--{flag}"))
    })
}

/// Names for a message: quoted, and no more than twenty.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(20).map(|name| Quoted(name.as_ref()).to_string()).collect();
    shown.join(", ") + if names.len() > shown.len() { ", …" } else { "" }
}
