//! What an operator would want to hear of: leases, rollbacks, and a layout near its end.
//!
//! In a Rust program an event goes straight to `log`. A binding has it queued instead, since a lease's thread must never
//! wait for an interpreter.

use crate::process::fork::PerProcess;
use log::Level;
use snowmint_core::{Micros, Time};
use std::io::Write;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// If a binding stops taking events, later ones go to standard error.
const LONGEST_QUEUE: usize = 256;
const YEAR: Micros = Micros::from_ms(365 * 86_400_000);

static WAKE: OnceLock<fn()> = OnceLock::new();
static QUEUE: PerProcess<Mutex<Vec<Event>>> = PerProcess::new();

/// Something that has happened.
pub struct Event {
    /// For programs to match on, such as `lease_lost`. Names never change.
    pub name: &'static str,
    /// `Warn` and `Error` are trouble, or the end of it.
    pub level: Level,
    /// For people. It never holds a password.
    pub message: String,
}

impl Event {
    /// Writes it to standard error, if it is trouble. That is the default, for a program that listens in no other way.
    pub fn print(&self) {
        if self.level <= Level::Warn {
            _ = std::io::stderr().write_all(format!("snowmint: {} [{}]\n", self.message, self.name).as_bytes());
        }
    }
}

/// Queues events from now on. After each, `wake` is called on whichever thread met it, and must not block.
pub fn queue_for(wake: fn()) {
    WAKE.get_or_init(|| wake);
}

/// The events that have been queued, oldest first.
pub fn take() -> Vec<Event> {
    std::mem::take(&mut QUEUE.lock())
}

#[cold]
pub(crate) fn report(name: &'static str, level: Level, message: String) {
    let event = Event { name, level, message };
    if log::max_level() != log::LevelFilter::Off {
        return log::log!(target: "snowmint", level, "{} [{name}]", event.message);
    }
    match WAKE.get().filter(|_| QUEUE.lock().len() < LONGEST_QUEUE) {
        Some(wake) => {
            QUEUE.lock().push(event);
            wake();
        }
        None => event.print(),
    }
}

/// Reports a clock that is behind its `highest` reading, once until it has caught up or stepped back again.
#[cold]
#[inline(never)]
pub(crate) fn clock_is_behind(now: Time, highest: Time) {
    static FROM: AtomicI64 = AtomicI64::new(0);
    static UNTIL: AtomicI64 = AtomicI64::new(0);
    let (from, until) = (FROM.load(Relaxed), UNTIL.load(Relaxed));
    // FROM..UNTIL is the rollback that was last reported. It gets a second's margin, since another thread's reading may
    // be a little older than the one that was reported.
    let is_known = (from - 1_000_000..until).contains(&now.unix_us());
    if !is_known && FROM.compare_exchange(from, now.unix_us(), Relaxed, Relaxed).is_ok() {
        UNTIL.store(highest.unix_us(), Relaxed);
        let ms = highest.since(now).as_ms().max(1);
        let message =
            format!("the clock has stepped back by {ms} ms. No ID repeats, but IDs will be dated ahead of it");
        report("clock_rollback", Level::Warn, message);
    }
}

/// Reports a layout whose last tick, at `end`, is less than a year away. Each is reported once in a process.
pub(crate) fn check_end(end: Time, now: Time) {
    static REPORTED: PerProcess<Mutex<Vec<Time>>> = PerProcess::new();
    if !(now..now + YEAR).contains(&end) {
        return;
    }
    let mut reported = REPORTED.lock();
    if !reported.contains(&end) {
        reported.push(end);
        drop(reported);
        let message = format!("this layout makes its last ID at {end}: move to another before then");
        report("layout_expiring", Level::Warn, message);
    }
}
