//! `snowmint lease`

use crate::{failure::Outcome, flags::named, output::Output, store_url};
use snowmint::Lease;
use snowmint::internal::{Listing, Pause, Tag, WorkerRecord};
use snowmint_bindings::{Value, stores};
use snowmint_core::{Quoted, Time, text::trim};
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a namespace, as its first lease would, and wait until it grants workers
    Init {
        #[command(flatten)]
        place: Place,
        /// The clients' ttl_ms, if that is above 10000; this also changes a namespace that exists
        #[arg(long, value_name = "MS", allow_negative_numbers = true)]
        ttl_ms: Option<String>,
        /// For test suites: open a missing namespace at once, though after a wipe two holders could then share a worker
        #[arg(long)]
        assume_new: bool,
    },
    /// Show whether a namespace has paused or a tag has stopped, and why
    Status {
        #[command(flatten)]
        place: Place,
        /// A tag of segments to show too; repeat it for several
        #[arg(long, value_name = "TAG")]
        tag: Vec<String>,
    },
    /// Show every worker that a namespace has granted
    List(Place),
}

#[derive(clap::Args)]
pub struct Place {
    /// redis://, rediss://, redis+sentinel://, postgres://, mysql://, zk://, zks:// or sqlite:/// [default: SNOWMINT_STORE_URL]
    url: Option<String>,
    /// The lease namespace: a name in the store for the clients whose workers must differ [default: default]
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
}

impl Place {
    fn lease(&self, ttl_ms: &Option<String>) -> Outcome<Lease> {
        let url = store_url::or_variable(self.url.as_deref())?;
        Ok(stores::lease(&url.as_str().into(), &named([("namespace", &self.namespace), ("ttl_ms", ttl_ms)]))?)
    }
}

impl Action {
    pub fn run(self, output: &mut Output) -> Outcome {
        match self {
            Self::Init { place, ttl_ms, assume_new } => init(&place.lease(&ttl_ms)?, assume_new, output),
            Self::Status { place, tag } => {
                let lease = place.lease(&None)?;
                show_namespace(lease.settings().namespace, &lease.list()?, output)?;
                tag.iter().map(|tag| trim(tag)).try_for_each(|tag| show_tag(tag, &lease.read_tag(tag)?, output))
            }
            Self::List(place) => {
                let lease = place.lease(&None)?;
                list(lease.settings().namespace, &lease.list()?, output)
            }
        }
    }
}

fn init(lease: &Lease, assume_new: bool, output: &mut Output) -> Outcome {
    let (created, namespace) = (lease.init(assume_new)?, lease.settings().namespace);
    while let Some(Pause { rest, cause }) = lease.list()?.pause {
        let ms = rest.as_ms() + 1;
        output.tell(&format!("snowmint: waiting {ms} ms for the namespace {namespace} to open, since {cause}\n"));
        std::thread::sleep(Duration::from_millis(ms as u64));
        lease.init(false)?;
    }
    let text = match (created, lease.has_ttl()) {
        (true, _) => format!("Made the namespace {namespace}."),
        (false, false) => format!("The namespace {namespace} exists already."),
        (false, true) => format!("The namespace {namespace} exists already. Its longest lease was set."),
    };
    output.result(Value::map([("namespace", namespace.into()), ("created", Value::Flag(created))]), &text)
}

fn show_namespace(namespace: &str, listing: &Listing, output: &mut Output) -> Outcome {
    let Listing { now, exists, pause, until, workers } = listing;
    let held = workers.values().filter(|record| record.is_held(*now)).count() as u64;
    let (state, summary) = match (pause, until.map(|until| output.zone.show(until))) {
        (Some(Pause { cause, .. }), Some(until)) => {
            ("paused", format!("grants nothing until {until}, since {cause}. Workers held: {held}"))
        }
        (Some(Pause { rest, cause }), None) => {
            let start = "its next use or \"snowmint lease init\"";
            ("paused", format!("grants nothing for {} ms from {start}, since {cause}", rest.as_ms()))
        }
        _ if *exists => ("open", format!("is open. Workers held: {held}")),
        _ => ("missing", "does not exist".into()),
    };
    let value = Value::map([
        ("namespace", namespace.into()),
        ("state", state.into()),
        ("cause", pause.map(|pause| Value::from(pause.cause.name())).into()),
        ("until", until.map(Value::Time).into()),
        ("held", Value::field(held)),
    ]);
    output.result(value, &format!("The namespace {namespace} {summary}."))
}

fn show_tag(name: &str, tag: &Tag, output: &mut Output) -> Outcome {
    let (state, text) = match tag.refusal() {
        Some(refusal) => ("stopped", refusal.message().replacen("the", "The", 1)),
        None => ("open", format!("The tag {} is open. Its next range starts at {}.", Quoted(name), tag.row.max_id)),
    };
    let cause = tag.stopped().map(|cause| Value::from(cause.name())).into();
    let max_id = Value::Text(tag.row.max_id.to_string());
    output.result(
        Value::map([("tag", name.into()), ("state", state.into()), ("cause", cause), ("max_id", max_id)]),
        &text,
    )
}

fn status(record: &WorkerRecord, now: Time) -> &'static str {
    match record.until {
        None => "released",
        Some(until) if until > now => "held",
        Some(_) => "expired",
    }
}

fn list(namespace: &str, listing: &Listing, output: &mut Output) -> Outcome {
    let Listing { now, workers, .. } = listing;
    if output.json {
        return workers.iter().try_for_each(|(worker, record)| {
            output.value(&Value::map([
                ("worker", Value::field(*worker)),
                ("status", status(record, *now).into()),
                ("until", record.until.map(Value::Time).into()),
                ("ceiling", Value::Time(record.ceiling)),
                ("holder", record.holder.as_str().into()),
            ]))
        });
    }
    let shown = |time| output.zone.show(time).to_string();
    let mut rows = vec![["worker", "status", "until", "ceiling", "holder"].map(String::from)];
    rows.extend(workers.iter().map(|(worker, record)| {
        let until = record.until.map_or("-".into(), shown);
        [worker.to_string(), status(record, *now).into(), until, shown(record.ceiling), record.holder.clone()]
    }));
    show_namespace(namespace, listing, output)?;
    if workers.is_empty() { Ok(()) } else { output.table(&rows) }
}
