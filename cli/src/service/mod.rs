//! The HTTP service: starting it, and stopping it.

mod connections;
mod decoding;
mod health;
mod leaf;
mod metrics;
mod reply;
mod routes;
mod signals;
mod tags;
mod token;

pub use {tags::Tags, token::Token};

use crate::failure::{Blame, Failure, Outcome};
use crate::{decoder::Decoder, generator::GeneratorFlags, output::Output, zone::Zone};
use snowmint::internal::IdSource;
use snowmint_bindings::Value;
use snowmint_core::{Encoding, Layout, Quoted};
use std::{io, sync::Arc, time::Duration};
use tokio::{net::TcpListener, runtime::Builder};

/// The most IDs in one request, to make or to decode.
const MAX_BATCH: usize = 10_000;

pub struct Snowflakes {
    source: IdSource,
    layout: Layout,
    decoder: Arc<Decoder>,
}

impl Snowflakes {
    pub fn new(layout: Layout, flags: &GeneratorFlags) -> Outcome<Self> {
        let source = flags.snowflakes(&layout)?;
        let decoder = Arc::new(Decoder::Snowflake(layout.clone(), Encoding::Decimal));
        Ok(Self { source, layout, decoder })
    }
}

pub struct Service {
    snowflakes: Option<Snowflakes>,
    tags: Option<Tags>,
    token: Option<Token>,
    zone: Zone,
    health: health::Health,
    metrics: metrics::Metrics,
}

impl Service {
    pub fn new(snowflakes: Option<Snowflakes>, tags: Option<Tags>, token: Option<Token>, zone: Zone) -> Self {
        Self { snowflakes, tags, token, zone, health: Default::default(), metrics: Default::default() }
    }

    /// Serves until a signal says to stop.
    pub fn run(self, address: &str, output: &mut Output) -> Outcome {
        // One thread is enough: an ID costs far less than the system calls that carry it.
        let runtime = Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
        let service = Arc::new(self);
        let outcome = runtime.block_on(service.serve(address, output));
        // The requests are ended before the lease is closed, or one that is still waiting would take it again.
        runtime.shutdown_timeout(Duration::from_secs(1));
        if let Some(snowflakes) = &service.snowflakes {
            snowflakes.source.close();
        }
        outcome
    }

    async fn serve(self: &Arc<Self>, address: &str, output: &mut Output) -> Outcome {
        // Without a lease, a failure to make an ID is a mistake in the setup, so the service refuses to start.
        if let Some(snowflakes) = self.snowflakes.as_ref().filter(|snowflakes| snowflakes.source.lease().is_none()) {
            health::wait_until_ready(&snowflakes.source).await?;
        }
        let listener = TcpListener::bind(address).await.map_err(|cause| cannot_listen(address, cause))?;
        let stop = signals::stop_requested().map_err(cannot_start)?;
        let url = format!("http://{}", listener.local_addr().map_err(cannot_start)?);
        output.result(Value::map([("url", url.as_str().into())]), &format!("Listening on {url}"))?;
        output.flush()?;

        let reaching = async {
            // Takes the lease ahead of the first request. A store that is away may come back, so the service stays up.
            if let Err(error) = self.check_sources().await {
                let Failure { message, code, .. } = error.into();
                output.tell(&format!("snowmint: not healthy yet: {message} [{code}]\n"));
            }
            std::future::pending().await
        };
        tokio::select! {
            () = connections::serve(self, listener, stop) => Ok(()),
            () = reaching => Ok(()),
        }
    }
}

fn cannot_start(cause: io::Error) -> Failure {
    Failure::new(Blame::DataOrHost, "io_failed", format!("can't start the service: {cause}"))
}

fn cannot_listen(address: &str, cause: io::Error) -> Failure {
    let address = Quoted(address);
    match cause.kind() {
        io::ErrorKind::InvalidInput => {
            Failure::usage(format!("--bind is {address}, but must be HOST:PORT, as in 127.0.0.1:8080"))
        }
        _ => Failure::new(Blame::DataOrHost, "io_failed", format!("can't listen on {address}: {cause}; change --bind")),
    }
}
