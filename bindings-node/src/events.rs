//! Passes the library's events to JavaScript.

use napi::bindgen_prelude::*;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode::NonBlocking};
use napi_derive::napi;
use snowmint::internal::{self, Event};
use snowmint_core::Value;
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

pub fn find(name: &str) -> Option<snowmint_js::Function> {
    Some(match name {
        // The name, the level and the message of each event that has not been taken yet.
        "takeEvents" => |call| {
            let describe =
                |Event { name, level, message }| Value::list([name, &level.as_str().to_lowercase(), &message]);
            call.give(Value::list(internal::take_events().into_iter().map(describe)))
        },
        _ => return None,
    })
}
