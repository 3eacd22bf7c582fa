//! Blocking calls on the async drivers.

use crate::{Failure, Result};
use std::{thread, time::Duration};
use tokio::runtime::{Builder, Handle};

/// One connection's runtime. It runs only during a call, on the caller's thread, so a fork has no thread to lose.
pub struct Runtime(Option<tokio::runtime::Runtime>);

impl Runtime {
    pub fn new() -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().thread_keep_alive(Duration::from_millis(100)).build();
        Ok(Self(Some(runtime.map_err(|error| Failure::passing(format!("could not set up I/O: {error}")))?)))
    }

    pub fn within<T: Send>(&self, timeout: Duration, call: impl Future<Output = T> + Send) -> Result<T> {
        let runtime = self.0.as_ref().ok_or_else(|| Failure::passing("the connection is closed"))?;
        let run =
            || runtime.block_on(async { tokio::time::timeout(timeout, call).await.map_err(|_| Failure::timed_out()) });
        if Handle::try_current().is_err() {
            return run();
        }
        // Tokio panics if one runtime is entered from a task of another.
        thread::scope(|scope| {
            let thread = thread::Builder::new().spawn_scoped(scope, run).map_err(Failure::passing)?;
            thread.join().map_err(|_| Failure::passing("the driver stopped during a call"))?
        })
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        // A plain drop would wait for a name lookup that hangs.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
