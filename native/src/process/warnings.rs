//! Risks that can't be prevented. Each is queued once in a process, for a binding to say in its language's usual way.

use crate::process::fork::PerProcess;
use std::sync::{Mutex, PoisonError};

static QUEUE: PerProcess<Mutex<Vec<String>>> = PerProcess::new();

/// Queues a warning, the first time that this line is reached. It is worded as an error is.
macro_rules! warn_once {
    ($($message:tt)+) => {{
        static SAID: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
        if !SAID.swap(true, std::sync::atomic::Ordering::Relaxed) {
            $crate::process::warnings::push(format!($($message)+));
        }
    }};
}
pub(crate) use warn_once;

pub(crate) fn push(message: String) {
    QUEUE.get_or_make(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner).push(message);
}

/// The warnings that have not been said yet. Call it after each `IdSource::poll`, and after `ordinal_of`.
pub fn take() -> Vec<String> {
    let drain = |queue: &Mutex<_>| std::mem::take(&mut *queue.lock().unwrap_or_else(PoisonError::into_inner));
    QUEUE.get().map(drain).unwrap_or_default()
}

/// Says them on standard error, which is the way for a Rust program.
pub(crate) fn print() {
    use std::io::Write;
    // Unlike `eprintln!`, this doesn't panic when standard error is closed.
    take().iter().for_each(|warning| _ = writeln!(std::io::stderr(), "snowmint: warning: {warning}"));
}
