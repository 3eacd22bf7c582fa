//! Passes the library's events to JavaScript.

use napi::bindgen_prelude::*;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode::NonBlocking};
use napi_derive::napi;
use snowmint::internal;
use std::sync::{Mutex, PoisonError};

/// It is weak, so it keeps no event loop alive.
type Listener = ThreadsafeFunction<(), (), (), Status, false, true>;

/// One for each thread that has made a generator. The first of them to run takes the events.
static LISTENERS: Mutex<Vec<Listener>> = Mutex::new(Vec::new());

/// Has `listener` called on this thread's event loop when there are events to take.
#[napi(catch_unwind)]
pub fn on_events(listener: ThreadsafeFunction<(), (), (), Status, false, true>) {
    let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
    listeners.retain(|listener| !listener.aborted());
    listeners.push(listener);
    internal::queue_events_for(wake);
}

fn wake() {
    for listener in LISTENERS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        listener.call((), NonBlocking);
    }
}

/// The name, the level and the message of each event that has not been taken yet.
#[napi(catch_unwind)]
pub fn take_events() -> Vec<(String, String, String)> {
    let events = internal::take_events().into_iter();
    events.map(|event| (event.name.into(), event.level.as_str().to_lowercase(), event.message)).collect()
}
