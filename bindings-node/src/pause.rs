//! A wait that goes on while a test has faked the timers.

use napi::bindgen_prelude::*;
use napi_derive::napi;
use std::{thread, time::Duration};

/// Sleeps on libuv's thread pool.
#[napi(catch_unwind)]
pub fn pause(ms: f64) -> AsyncTask<Pause> {
    AsyncTask::new(Pause(Duration::from_secs_f64(ms / 1_000.0)))
}

/// The task of [`pause`].
pub struct Pause(Duration);

impl Task for Pause {
    type Output = ();
    type JsValue = ();

    fn compute(&mut self) -> Result<()> {
        thread::sleep(self.0);
        Ok(())
    }

    fn resolve(&mut self, _env: Env, (): ()) -> Result<()> {
        Ok(())
    }
}
