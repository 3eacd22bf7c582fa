//! One module for each subcommand.

mod bounds;
mod codec;
mod completions;
mod decode;
mod explain;
mod generate;
mod identify;
mod infer;
mod layouts;
mod lease;
mod migration;
mod partitions;
mod segments;
mod serve;
mod sql;
mod state;

use crate::{failure::Outcome, output::Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make IDs
    Generate(Box<generate::Generate>),
    /// Read the time and fields of IDs whose layout you know, or of a CSV column or JSON records
    Decode(decode::Decode),
    /// Say what an ID, a link or a timestamp could be
    Identify(identify::Identify),
    /// Work out a layout from a table of IDs and creation times
    Infer(infer::Infer),
    /// List the preset layouts
    Layouts,
    /// Show the bits of a kind of ID, and a layout's capacity and last date
    Explain(explain::Explain),
    /// Turn a range of times into a range of IDs
    Bounds(bounds::Bounds),
    /// Print SQL that reads IDs and, on PostgreSQL, makes them
    Sql(sql::Sql),
    /// Print SQL that partitions a table by the time in its IDs
    Partitions(partitions::Partitions),
    /// Turn a table's keys into public IDs, or back
    #[command(subcommand)]
    Codec(codec::Action),
    /// Show this host's record of issued IDs, or reset it
    State(state::State),
    /// Make a namespace of leased workers, or look at one
    #[command(subcommand)]
    Lease(lease::Action),
    /// Add a tag for plain increasing integers, or advance one
    #[command(subcommand)]
    Segments(segments::Action),
    /// Hand out IDs over HTTP
    Serve(Box<serve::Serve>),
    /// Write a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Outcome {
        match self {
            Self::Generate(command) => command.run(output),
            Self::Decode(command) => command.run(output),
            Self::Identify(command) => command.run(output),
            Self::Infer(command) => command.run(output),
            Self::Layouts => layouts::run(output),
            Self::Explain(command) => command.run(output),
            Self::Bounds(command) => command.run(output),
            Self::Sql(command) => command.run(output),
            Self::Partitions(command) => command.run(output),
            Self::Codec(command) => command.run(output),
            Self::State(command) => command.run(output),
            Self::Lease(command) => command.run(output),
            Self::Segments(command) => command.run(output),
            Self::Serve(command) => command.run(output),
            Self::Completions(command) => command.run(output),
        }
    }
}
