//! The one place that reads the wall clock.

use snowmint_core::Time;

/// The time now. It may be earlier than the last answer.
#[cfg(unix)]
#[inline]
pub fn now() -> Time {
    // `SystemTime` would do, but its checked subtraction is a measurable part of making an ID.
    to_time(read(libc::CLOCK_REALTIME))
}

/// The time now. It may be earlier than the last answer.
#[cfg(not(unix))]
#[inline]
pub fn now() -> Time {
    Time::from_unix_us(std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64))
}

/// A time in the present second, which is all that an ObjectId holds. It is cheaper than [`now`].
#[inline]
pub fn this_second() -> Time {
    #[cfg(target_os = "linux")]
    {
        // The coarse clock is a few milliseconds behind, so it is not asked near a second's end.
        let time = read(libc::CLOCK_REALTIME_COARSE);
        if time.tv_nsec < 900_000_000 {
            return to_time(time);
        }
    }
    now()
}

/// A number that changes every few milliseconds, and when the clock is set. It is cheaper than [`now`].
#[cfg(target_os = "linux")]
#[allow(clippy::unnecessary_cast, reason = "the fields are narrower on 32-bit systems")]
pub(crate) fn coarse_step() -> i64 {
    let time = read(libc::CLOCK_REALTIME_COARSE);
    (time.tv_sec as i64) << 30 | time.tv_nsec as i64
}

/// A number that changes every millisecond, and when the clock is set.
#[cfg(not(target_os = "linux"))]
pub(crate) fn coarse_step() -> i64 {
    now().unix_ms()
}

#[cfg(unix)]
#[inline]
fn read(clock: libc::clockid_t) -> libc::timespec {
    let mut time = std::mem::MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the pointer is to a whole timespec, for which all zeros is a valid value too.
    unsafe {
        libc::clock_gettime(clock, time.as_mut_ptr());
        time.assume_init()
    }
}

#[cfg(unix)]
#[inline]
#[allow(clippy::unnecessary_cast, reason = "the fields are narrower on 32-bit systems")]
fn to_time(time: libc::timespec) -> Time {
    Time::from_unix_us(time.tv_sec as i64 * 1_000_000 + i64::from(time.tv_nsec as u32 / 1_000))
}
