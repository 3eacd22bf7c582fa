//! The core's check for rounded IDs, on the text of an input.

use crate::failure::{Blame, Failure, Outcome};
use snowmint_core::{exports, snowflake::rounding};

#[derive(clap::Args, Default)]
pub struct RoundingFlag {
    /// Take decimal IDs as they are, even if they look rounded by JavaScript or a spreadsheet
    #[arg(long)]
    allow_rounded: bool,
}

impl RoundingFlag {
    /// The check for one input. Only decimal IDs show that they were rounded.
    pub fn check_for(&self, is_decimal: bool) -> Outcome<Rounding> {
        if self.allow_rounded && !is_decimal {
            return Err(Failure::usage("--allow-rounded is only for integer IDs in decimal: drop it"));
        }
        Ok(Rounding::new(is_decimal && !self.allow_rounded, "pass --allow-rounded"))
    }
}

pub struct Rounding(Option<rounding::Rounding>);

impl Rounding {
    pub fn new(is_on: bool, way_out: &'static str) -> Self {
        Self(is_on.then(|| rounding::Rounding::new(way_out)))
    }

    /// Takes the input's next ID. A negative one was rounded with its sign on.
    pub fn check(&mut self, id: &str) -> Outcome {
        let Some(rounding) = &mut self.0 else { return Ok(()) };
        exports::number(id.trim_start_matches('-')).map_or(Ok(()), |id| rounding.check(id)).map_err(blame_data)
    }

    /// For the end of the input.
    pub fn finish(&self) -> Outcome {
        self.0.as_ref().map_or(Ok(()), rounding::Rounding::finish).map_err(blame_data)
    }
}

/// For a check that refuses a whole input.
pub fn blame_data(error: snowmint_core::Error) -> Failure {
    Failure { blame: Blame::DataOrHost, ..error.into() }
}
