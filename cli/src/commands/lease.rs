//! `snowmint lease`

use crate::{failure::Outcome, flags::named, output::Output, store_url};
use snowmint::Lease;
use snowmint::internal::{Listing, WorkerRecord};
use snowmint_bindings::{Value, stores};
use snowmint_core::Time;

const WARNING: &str = "\
Run this once, by hand, and never at every start. A missing namespace may have been wiped, so it grants nothing until
every lease that it forgot has run out. This switches that wait off: after a wipe, two holders could share a worker.";

#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a namespace that grants workers at once; run it once, by hand
    #[command(after_help = WARNING)]
    Init {
        #[command(flatten)]
        place: Place,
        /// The longest lease that the namespace grants; this also changes one that exists [default: its first holder's]
        #[arg(long, value_name = "MS", allow_negative_numbers = true)]
        ttl_ms: Option<String>,
    },
    /// Show every worker that a namespace has granted
    List(Place),
}

#[derive(clap::Args)]
pub struct Place {
    /// redis://, rediss://, postgres://, mysql://, zk://, zks:// or sqlite:/// [default: SNOWMINT_STORE_URL]
    url: Option<String>,
    /// IDs are unique within one namespace [default: default]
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
            Self::Init { place, ttl_ms } => {
                let lease = place.lease(&ttl_ms)?;
                let (created, namespace) = (lease.init()?, lease.settings().namespace);
                if output.json {
                    return output
                        .value(&Value::map([("namespace", namespace.into()), ("created", Value::Flag(created))]));
                }
                output.line(&match (created, lease.has_ttl()) {
                    (true, _) => format!("Made the namespace {namespace}."),
                    (false, false) => format!("The namespace {namespace} exists already, and was left as it is."),
                    (false, true) => format!("The namespace {namespace} exists already. Its longest lease was set."),
                })
            }
            Self::List(place) => {
                let lease = place.lease(&None)?;
                list(lease.settings().namespace, &lease.list()?, output)
            }
        }
    }
}

fn status(record: &WorkerRecord, now: Time) -> &'static str {
    match record.until {
        None => "released",
        Some(until) if until > now => "held",
        Some(_) => "expired",
    }
}

fn list(namespace: &str, Listing { now, opens, workers }: &Listing, output: &mut Output) -> Outcome {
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
    let held = workers.values().filter(|record| status(record, *now) == "held").count();
    let summary = match opens {
        None => format!("The namespace {namespace} does not exist."),
        Some(opens) if opens > now => format!("The namespace {namespace} grants nothing until {}.", shown(*opens)),
        Some(_) => format!("The namespace {namespace} is open. Workers held: {held}."),
    };
    let mut rows = vec![["worker", "status", "until", "ceiling", "holder"].map(String::from)];
    rows.extend(workers.iter().map(|(worker, record)| {
        let until = record.until.map_or("-".into(), shown);
        [worker.to_string(), status(record, *now).into(), until, shown(record.ceiling), record.holder.clone()]
    }));
    output.line(&summary)?;
    if workers.is_empty() { Ok(()) } else { output.table(&rows) }
}
