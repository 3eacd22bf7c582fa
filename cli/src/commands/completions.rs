//! `snowmint completions`

use crate::{failure::Outcome, output::Output};
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will load it
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, output: &mut Output) -> Outcome {
        // The generator panics if a write fails, as one to a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "snowmint", &mut script);
        output.bytes(&script)
    }
}
