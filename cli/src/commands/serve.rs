//! `snowmint serve`

use crate::failure::{Failure, Outcome};
use crate::generator::{GeneratorFlags, SNOWFLAKE};
use crate::output::Output;
use crate::service::{Service, Snowflakes, Tags, Token};
use snowmint_core::Layout;

#[derive(clap::Args)]
pub struct Serve {
    /// HOST:PORT to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    bind: String,
    /// Require "Authorization: Bearer TOKEN" on all but /health [default: SNOWMINT_TOKEN]
    #[arg(long, allow_hyphen_values = true)]
    token: Option<String>,
    /// A preset or a spec
    #[arg(long, help_heading = SNOWFLAKE)]
    layout: Option<String>,
    #[command(flatten)]
    flags: GeneratorFlags,
}

impl Serve {
    pub fn run(self, output: &mut Output) -> Outcome {
        self.check_flags()?;
        crate::logger::show(log::LevelFilter::Info);
        let snowflakes = self.layout.as_deref().map(|layout| Snowflakes::new(Layout::parse(layout)?, &self.flags));
        let tags = self.flags.has_segments().then(|| Tags::new(self.flags.segment_store(&output.zone)?));
        let token = Token::or_variable(self.token)?;
        Service::new(snowflakes.transpose()?, tags.transpose()?, token, output.zone.clone()).run(&self.bind, output)
    }

    fn check_flags(&self) -> Outcome {
        let mut usable = if self.layout.is_some() { self.flags.for_snowflakes() } else { Vec::new() };
        usable.extend(self.flags.has_segments().then_some(GeneratorFlags::FOR_SEGMENTS).into_iter().flatten());
        if usable.is_empty() {
            return Err(Failure::usage("there is nothing to serve: give --layout, --segments or both")
                .followed_by("For example: snowmint serve --layout standard --field worker=1"));
        }
        let Some((flag, _)) = self.flags.given().into_iter().find(|(flag, given)| *given && !usable.contains(flag))
        else {
            return Ok(());
        };
        let missing = match flag {
            "offset" | "stride" | "period" | "digits" | "zone" => "--segments",
            _ if self.layout.is_none() => "--layout",
            _ => "--lease",
        };
        Err(Failure::usage(format!("--{flag} has no use without {missing}: drop it")))
    }
}
