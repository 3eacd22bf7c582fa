//! The signals that stop the service.

use std::io;

/// Catches SIGTERM and SIGINT from now on. The future ends at the first.
#[cfg(unix)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Tokio also calls the handler that was there before its own, and Node's would end the process. So those are removed
    // first. That must not be repeated, since it would remove Tokio's, which is installed only once.
    static FORGET_HANDLERS: std::sync::Once = std::sync::Once::new();
    FORGET_HANDLERS.call_once(|| {
        for number in [libc::SIGTERM, libc::SIGINT] {
            // SAFETY: the default action runs no code of this process's.
            unsafe { libc::signal(number, libc::SIG_DFL) };
        }
    });
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Catches Ctrl-C from now on. The future ends at the first.
#[cfg(windows)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
