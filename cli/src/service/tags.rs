//! The segment tags in use. Clients choose the names, and each tag costs a thread and a connection, so a name is kept
//! only once the store has given IDs for it. Until then it is *on trial*, and only a few tags can be at once.

use super::reply::Refusal;
use crate::{failure::Outcome, generator::SegmentStore};
use hyper::StatusCode;
use snowmint::internal::{Deadline, IdSource};
use snowmint_core::{Code, Result};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

const MAX_LIVE: usize = 256;
const MAX_TRIALS: usize = 16;
/// A trial keeps its place for this long. A refused tag's thread takes up to 200 ms to end, and such threads must not pile up.
const SHORTEST_TRIAL: Duration = Duration::from_millis(250);
const QUEUE_TIME: Duration = Duration::from_secs(5);
/// The health check asks for this tag, which should not exist. The store's refusal shows that it answers.
const PROBE: &str = "snowmint health check";

pub struct Tags {
    store: SegmentStore,
    probe: IdSource,
    known: Mutex<Known>,
    trial_places: Arc<Semaphore>,
}

#[derive(Default)]
struct Known {
    /// With when each was last used.
    live: HashMap<String, (IdSource, Instant)>,
    /// Requests for one name share a trial, so a busy client with a wrong tag takes one place.
    on_trial: HashMap<String, Weak<Trial>>,
}

/// A tag that has been asked for, but has given no ID yet.
struct Trial {
    source: IdSource,
    _place: OwnedSemaphorePermit,
}

impl Tags {
    pub fn new(store: SegmentStore) -> Outcome<Self> {
        let (probe, trial_places) = (store.source(PROBE)?, Arc::new(Semaphore::new(MAX_TRIALS)));
        Ok(Self { store, probe, known: Mutex::default(), trial_places })
    }

    /// Gives `count` new IDs of `tag`, in order.
    pub async fn take(&self, tag: &str, count: usize) -> Result<Vec<u64>, Refusal> {
        let live = self.known().live_source(tag);
        let source = match live {
            Some(source) => source,
            None => self.admit(tag).await?,
        };
        source.batch_async(count).await.map_err(not_found_if_unknown)
    }

    /// Ends once some tag has IDs in hand, or the store answers.
    pub async fn check(&self) -> Result<()> {
        if self.known().live.values().any(|(source, _)| source.try_claim(0).is_some()) {
            return Ok(());
        }
        wait_for_integers(&self.probe)
            .await
            .or_else(|error| if error.code() == Code::InvalidOption { Ok(()) } else { Err(error) })
    }

    pub fn live_count(&self) -> usize {
        self.known().live.len()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn admit(&self, tag: &str) -> Result<IdSource, Refusal> {
        let under_way = self.known().trial(tag);
        let trial = match under_way {
            Some(trial) => trial,
            None => self.start_trial(tag).await?,
        };
        wait_for_integers(&trial.source).await.map_err(not_found_if_unknown)?;
        Ok(self.known().keep(tag, &trial.source))
    }

    async fn start_trial(&self, tag: &str) -> Result<Arc<Trial>, Refusal> {
        let new = self.store.source(tag)?;
        let Ok(Ok(place)) = timeout(QUEUE_TIME, self.trial_places.clone().acquire_owned()).await else {
            let message = "too many new tags are being looked up at once: try again";
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "too_many_tags", message));
        };
        // Another request for this tag may have been ahead in the queue.
        let mut known = self.known();
        if let Some(trial) = known.trial(tag) {
            return Ok(trial);
        }
        let trial = Arc::new(Trial { source: known.live_source(tag).unwrap_or(new), _place: place });
        known.on_trial.retain(|_, trial| trial.strong_count() > 0);
        known.on_trial.insert(tag.into(), Arc::downgrade(&trial));
        let held = trial.clone();
        tokio::spawn(async move {
            sleep(SHORTEST_TRIAL).await;
            drop(held);
        });
        Ok(trial)
    }
}

impl Known {
    fn live_source(&mut self, tag: &str) -> Option<IdSource> {
        let (source, used) = self.live.get_mut(tag)?;
        *used = Instant::now();
        Some(source.clone())
    }

    fn trial(&self, tag: &str) -> Option<Arc<Trial>> {
        self.on_trial.get(tag)?.upgrade()
    }

    /// Makes the tag live. If there is no room, the least recently used tag goes, and the rest of its range is skipped.
    fn keep(&mut self, tag: &str, source: &IdSource) -> IdSource {
        self.live_source(tag).unwrap_or_else(|| {
            if self.live.len() >= MAX_LIVE {
                let stalest = self.live.iter().min_by_key(|(_, (_, used))| *used).map(|(tag, _)| tag.clone());
                stalest.and_then(|tag| self.live.remove(&tag));
            }
            self.live.insert(tag.into(), (source.clone(), Instant::now()));
            source.clone()
        })
    }
}

/// Ends once the tag has an integer in hand. It uses none up.
async fn wait_for_integers(source: &IdSource) -> Result<()> {
    source.claim_async(0, &mut Deadline::default()).await.map(drop)
}

/// Every other option was checked when the service started, so `invalid_option` now means that the tag does not exist.
fn not_found_if_unknown(error: snowmint_core::Error) -> Refusal {
    match error.code() {
        Code::InvalidOption => Refusal::new(StatusCode::NOT_FOUND, "unknown_tag", error.message()),
        _ => error.into(),
    }
}
