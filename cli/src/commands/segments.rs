//! `snowmint segments`

use crate::{failure::Outcome, output::Output, store_url};
use snowmint::Segments;
use snowmint_bindings::{Input, Value, stores};
use snowmint_core::Quoted;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Add a tag's row, and the table if there is none; a tag that exists is refused
    #[command(allow_missing_positional = true)]
    Create {
        /// redis://, rediss://, postgres://, mysql:// or sqlite:/// [default: SNOWMINT_STORE_URL]
        url: Option<String>,
        /// The name of the series, such as "order"
        tag: String,
        /// The first ID; make it higher than any in use
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        start: String,
        /// The fewest IDs that a process claims at once; it skips those that it has not used when it ends
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        step: String,
    },
}

impl Action {
    pub fn run(self, output: &mut Output) -> Outcome {
        let Self::Create { url, tag, start, step } = self;
        let url = store_url::or_variable(url.as_deref())?;
        let [url, tag, start, step] = [&url, &tag, &start, &step].map(|text| Input::from(text.as_str()));
        let segments = stores::segments(&url, &tag, &[])?;
        let (start, step) = (start.within("start", Segments::STARTS)?, step.within("step", Segments::STEPS)?);
        segments.create(start, step)?;
        if let Some(warning) = segments.durability_warning() {
            output.tell(&format!("snowmint: warning: {warning}\n"));
        }
        let tag = tag.text().unwrap_or_default();
        if output.json {
            let (start, step) = (("start", Value::Big(start.into())), ("step", Value::field(step)));
            return output.value(&Value::map([("tag", tag.into()), start, step]));
        }
        output.line(&format!("Made the tag {}. Its first ID is {start}.", Quoted(tag)))
    }
}
