//! Telling the user of a risk that does not stop the call.

use std::{
    io::{self, Write},
    sync::Mutex,
};

/// Writes to standard error, unless this process has said the same before.
pub fn once(text: String) {
    static SAID: Mutex<Vec<String>> = Mutex::new(Vec::new());
    // A forked child may inherit the lock taken, so nobody waits for it.
    let Ok(mut said) = SAID.try_lock() else { return };
    if !said.contains(&text) {
        _ = io::stderr().write_all(format!("snowmint: warning: {text}\n").as_bytes());
        said.push(text);
    }
}
