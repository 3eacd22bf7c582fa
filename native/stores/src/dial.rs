//! A time limit on connecting, for the blocking drivers.

use crate::{Failure, Result};
use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

/// Runs `connect` on a short-lived thread, since a socket's timeouts cover neither the name lookup nor the sum of a
/// handshake's steps. A connection that arrives late is dropped unused.
pub fn within<T: Send + 'static>(timeout: Duration, connect: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .name("snowmint-dial".into())
        .spawn(move || _ = sender.send(connect()))
        .map_err(|error| Failure::passing(format!("could not start a thread to connect: {error}")))?;
    receiver.recv_timeout(timeout).map_err(|error| match error {
        RecvTimeoutError::Timeout => Failure::timed_out(),
        RecvTimeoutError::Disconnected => Failure::passing("the driver stopped while connecting"),
    })?
}
