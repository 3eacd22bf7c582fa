//! Times `next_id()` beside other generators that threads can share, as `programs/measure.py` times Python. Each line
//! that it prints has a name, a tab, and the median nanoseconds of a call.

use ferroid::generator::AtomicSnowflakeGenerator;
use ferroid::{id::SnowflakeTwitterId, time::TimeSource};
use snowmint::IdGenerator;
use std::hint::{black_box, spin_loop};
use std::time::{Duration, Instant, UNIX_EPOCH};

/// They fit in one tick. Over several, a 12-bit sequence holds every generator to 244 ns a call.
const BURST: u32 = 2_000;

/// ferroid's own clock is a number that a thread of its own counts up. This one is read for each ID, as the others' are.
struct SystemClock;

impl TimeSource<u64> for SystemClock {
    #[inline]
    fn current_millis(&self) -> u64 {
        UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
    }
}

/// One burst, from the start of a millisecond, in nanoseconds a call.
fn burst<T>(mut call: impl FnMut() -> T) -> f64 {
    let last = SystemClock.current_millis();
    while SystemClock.current_millis() == last {}
    let start = Instant::now();
    (0..BURST).for_each(|_| _ = black_box(call()));
    start.elapsed().as_nanos() as f64 / f64::from(BURST)
}

fn main() -> snowmint::Result<()> {
    let ours = IdGenerator::builder("standard").field("worker", 1).build()?;
    let ferroid = AtomicSnowflakeGenerator::<SnowflakeTwitterId, _>::new(1, SystemClock);
    let snowflaked = snowflaked::sync::Generator::new(1);
    let snowid = snowid::SnowID::new(1).expect("1 is a valid node");
    ours.next_id()?;

    // The sides take turns, so that noise falls on all alike.
    let (mut rounds, start) = (Vec::new(), Instant::now());
    while start.elapsed() < Duration::from_secs(2) {
        rounds.push([
            ("snowmint", burst(|| ours.next_id().expect("the first call succeeded"))),
            ("ferroid", burst(|| ferroid.next_id(|_| spin_loop()))),
            ("snowflaked", burst(|| snowflaked.generate::<u64>())),
            ("snowid", burst(|| snowid.generate())),
        ]);
    }
    for (side, (name, _)) in rounds[0].iter().enumerate() {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[side].1).collect();
        times.sort_by(f64::total_cmp);
        println!("{name}\t{}", times[times.len() / 2]);
    }
    Ok(())
}
