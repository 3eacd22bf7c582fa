//! What happens to a column of IDs when its generators move from one layout to another.

use super::issuing::Space;
use crate::{Layout, Micros, Result, Time, error};

/// How the new layout's IDs relate to those that the old one made up to the switch. Field values are taken at their
/// worst, so "can" means that some choice of workers would do it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Migration {
    /// Whether time and sequence lie and count alike. IDs then stay in order of time, and collide only if an old and a
    /// new generator run at once with the same field bits.
    pub same_space: bool,
    /// When new IDs can sort below old ones.
    pub sorts_below: Option<Period>,
    /// When new IDs can equal old ones.
    pub collides: Option<Period>,
    /// When an old generator that was left running could first make an ID as high as the first new one.
    pub stop_old_by: Option<Time>,
}

/// A stretch of the new layout's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// Its start.
    pub from: Time,
    /// Its end, or `None` if it lasts as long as the layout.
    pub until: Option<Time>,
}

/// The lowest and highest IDs that a layout can generate in each tick. Both rise with the tick.
struct Reach<'a>(&'a Layout);

impl Reach<'_> {
    fn tick_at(&self, time: Time) -> u64 {
        ((time.since(self.0.epoch()).0.max(0) / self.0.tick_micros().0) as u64).min(self.0.last_tick())
    }

    fn lowest(&self, tick: u64) -> u64 {
        tick << self.0.time_field().shift
    }

    fn highest(&self, tick: u64) -> u64 {
        let time = self.0.time_field();
        self.lowest(tick) | self.0.max_id() & !(time.max() << time.shift) & i64::MAX as u64
    }

    /// The first time, from `start` on, whose tick passes a test that later ticks pass too.
    fn first(&self, start: Time, passes: impl Fn(u64) -> bool) -> Option<Time> {
        let (mut low, mut high) = (self.tick_at(start), self.0.last_tick());
        if !passes(high) {
            return None;
        }
        while low < high {
            let middle = low.midpoint(high);
            if passes(middle) { high = middle } else { low = middle + 1 }
        }
        Some(start.max(self.0.epoch() + Micros(low as i64 * self.0.tick_micros().0)))
    }
}

impl Migration {
    /// `old` was in use from `since` until the `switch`, and `new` is from then on.
    pub fn new(old: &Layout, new: &Layout, since: Time, switch: Time) -> Result<Self> {
        Time::check_range(since, switch)?;
        let space = Space::of(new)?;
        if switch < new.epoch() || switch > new.expires_at() {
            let (first, last) = (new.epoch(), new.expires_at());
            return Err(error!(
                LayoutExpired,
                "the new layout runs from {first} to {last}, so it can't start at {switch}"
            ));
        }
        let same_space = Space::of(old) == Ok(space);
        let (old, new) = (Reach(old), Reach(new));
        if same_space {
            let is_time_first = new.0.fields()[0].name == "time" && old.0.fields()[0].name == "time";
            let sorts_below = (!is_time_first).then_some(Period { from: switch, until: None });
            return Ok(Self { same_space, sorts_below, collides: None, stop_old_by: None });
        }
        let (lowest_old, highest_old) = (old.lowest(old.tick_at(since)), old.highest(old.tick_at(switch)));
        let until = new.first(switch, |tick| new.lowest(tick) > highest_old);
        let period = |from: Time| until.is_none_or(|until| from < until).then_some(Period { from, until });
        let lowest_new = new.lowest(new.tick_at(switch));
        Ok(Self {
            same_space,
            sorts_below: period(switch),
            collides: new.first(switch, |tick| new.highest(tick) >= lowest_old).and_then(period),
            stop_old_by: old.first(switch, |tick| old.highest(tick) >= lowest_new),
        })
    }
}
