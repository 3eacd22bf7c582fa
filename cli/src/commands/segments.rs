//! `snowmint segments`

use crate::failure::{Failure, Outcome};
use crate::{output::Output, store_url};
use snowmint::Segments;
use snowmint_bindings::{Input, Value, stores};
use snowmint_core::Quoted;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Add a tag's row, and the table if there is none; a tag that exists is refused
    #[command(override_usage = "snowmint segments create [OPTIONS] --start <N> --step <N> [URL] <TAG>")]
    Create {
        #[command(flatten)]
        place: Place,
        /// The first ID; make it higher than any in use
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        start: String,
        /// The fewest IDs that a process claims at once; it skips those that it has not used when it ends
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        step: String,
    },
    /// Raise a tag past the IDs that its store may have forgotten, and end its stop; it is never lowered
    #[command(override_usage = "snowmint segments advance [OPTIONS] <--to <N>|--by <N>> [URL] <TAG>")]
    #[command(group = clap::ArgGroup::new("amount").required(true))]
    Advance {
        #[command(flatten)]
        place: Place,
        /// The next ID; make it higher than any in use, and than the ranges that running processes hold
        #[arg(long, value_name = "N", allow_negative_numbers = true, group = "amount")]
        to: Option<String>,
        /// How many IDs to skip; make it more than the store can have forgotten
        #[arg(long, value_name = "N", allow_negative_numbers = true, group = "amount")]
        by: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Place {
    /// redis://, rediss://, redis+sentinel://, postgres://, mysql:// or sqlite:/// [default: SNOWMINT_STORE_URL]
    url: Option<String>,
    /// The name of the series, such as "order"
    tag: Option<String>,
}

impl Place {
    /// A lone argument is the tag. clap's `allow_missing_positional` fails after `--`, and with a flag between the two.
    fn url_and_tag(&self) -> Outcome<(String, &str)> {
        match (self.url.as_deref(), self.tag.as_deref()) {
            (url, Some(tag)) => Ok((store_url::or_variable(url)?, tag)),
            (Some(tag), None) if !tag.contains("://") => Ok((store_url::or_variable(None)?, tag)),
            _ => Err(Failure::usage("TAG is missing: name the series, such as order, after any URL")),
        }
    }
}

impl Action {
    pub fn run(self, output: &mut Output) -> Outcome {
        let (Self::Create { place, .. } | Self::Advance { place, .. }) = &self;
        let (url, tag) = place.url_and_tag()?;
        let segments = stores::segments(&url.as_str().into(), &tag.into(), &[])?;
        let tag = segments.settings().tag;
        let number = |name, text: &str, range| Input::from(text).within(name, range);
        match &self {
            Self::Create { start, step, .. } => {
                let (start, step) = (number("start", start, Segments::STARTS)?, number("step", step, Segments::STEPS)?);
                segments.create(start, step)?;
                let value = [("tag", tag.into()), ("start", Value::Big(start.into())), ("step", Value::field(step))];
                output.result(Value::map(value), &format!("Made the tag {}. Its first ID is {start}.", Quoted(tag)))
            }
            Self::Advance { to, by, .. } => {
                let [to, by] = [("to", to), ("by", by)]
                    .map(|(name, text)| text.as_deref().map(|text| number(name, text, Segments::STARTS)).transpose());
                let (to, by) = (to?, by?.unwrap_or_default());
                let max_id = segments.advance(|tag| to.map_or_else(|| tag.skipping(by), |to| Ok(to as i64)))?;
                let value = Value::map([("tag", tag.into()), ("max_id", Value::Text(max_id.to_string()))]);
                output.result(value, &format!("The tag {} is open. Its next range starts at {max_id}.", Quoted(tag)))
            }
        }
    }
}
