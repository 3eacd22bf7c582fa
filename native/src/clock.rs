//! The one place that reads the wall clock.

use snowmint_core::Time;

/// The time now. It may be earlier than the last answer.
#[cfg(unix)]
#[inline]
#[allow(clippy::unnecessary_cast, reason = "the fields are narrower on 32-bit systems")]
pub fn now() -> Time {
    // `SystemTime` would do, but its checked subtraction is a measurable part of making an ID.
    let mut time = std::mem::MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the pointer is to a whole timespec, for which all zeros is a valid value too.
    let time = unsafe {
        libc::clock_gettime(libc::CLOCK_REALTIME, time.as_mut_ptr());
        time.assume_init()
    };
    Time::from_unix_us(time.tv_sec as i64 * 1_000_000 + i64::from(time.tv_nsec as u32 / 1_000))
}

/// The time now. It may be earlier than the last answer.
#[cfg(not(unix))]
#[inline]
pub fn now() -> Time {
    Time::from_unix_us(std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64))
}
