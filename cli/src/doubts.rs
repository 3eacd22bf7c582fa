//! Notices IDs that decode, but probably not to the truth.

use crate::rounding::{Rounding, RoundingFlag, blame_data};
use crate::{decoder::Decoder, failure::Outcome, output::Output};
use snowmint::internal::now;
use snowmint_bindings::Value;
use snowmint_core::{Time, exports::Swaps};

const DAY_MS: i64 = 86_400_000;

/// Every small number decodes to its layout's first day.
pub fn is_on_first_day(time: Time, epoch: Time) -> bool {
    time.since(epoch).as_ms() < DAY_MS
}

/// Refuses rounded IDs and swapped UUIDs, and counts those from the layout's first day and from the future.
pub struct Doubts {
    rounding: Rounding,
    /// A codec has none, since it takes a key's bytes in any order.
    swaps: Option<Swaps>,
    epoch: Option<Time>,
    now: Time,
    early: u64,
    future: u64,
    first: Option<String>,
}

impl Doubts {
    /// Runs `work`, and then warns once of what it noted, even if it failed.
    pub fn watch(
        decoder: &Decoder,
        flag: &RoundingFlag,
        output: &mut Output,
        work: impl FnOnce(&mut Self, &mut Output) -> Outcome,
    ) -> Outcome {
        let epoch = if let Decoder::Snowflake(layout, _) = decoder { Some(layout.epoch()) } else { None };
        let rounding = flag.check_for(decoder.reads_decimal())?;
        let swaps = matches!(decoder, Decoder::Fixed(_)).then(Swaps::default);
        let mut doubts = Self { rounding, swaps, epoch, now: now(), early: 0, future: 0, first: None };
        let outcome = work(&mut doubts, output).and_then(|()| doubts.finish());
        if let Some(warning) = doubts.warning() {
            output.warn(&warning);
        }
        outcome
    }

    /// Looks at an ID, and at the time among its `cells`. `place` says where the ID is, if it is in a file.
    pub fn check(&mut self, id: &str, cells: &[Value], place: impl FnOnce() -> Option<String>) -> Outcome {
        self.rounding.check(id)?;
        self.swaps.as_mut().map_or(Ok(()), |swaps| swaps.check(id.as_bytes())).map_err(blame_data)?;
        let Some(&Value::Time(time)) = cells.get(1) else { return Ok(()) };
        if self.epoch.is_some_and(|epoch| is_on_first_day(time, epoch)) {
            self.early += 1;
        } else if self.is_future(time) {
            self.future += 1;
        } else {
            return Ok(());
        }
        self.first.get_or_insert_with(|| place().map_or_else(|| id.into(), |place| format!("{id}, on {place}")));
        Ok(())
    }

    fn finish(&self) -> Outcome {
        self.rounding.finish()?;
        self.swaps.as_ref().map_or(Ok(()), Swaps::finish).map_err(blame_data)
    }

    /// Allows a day for clocks that differ.
    fn is_future(&mut self, time: Time) -> bool {
        let is_after = |now: Time| time.unix_ms() > now.unix_ms() + DAY_MS;
        // Input may flow for days, as after `tail -f`, so the clock is read again before an ID is doubted.
        if is_after(self.now) {
            self.now = now();
        }
        is_after(self.now)
    }

    fn warning(&self) -> Option<String> {
        let counts = [(self.early, "on the layout's first day"), (self.future, "in the future")];
        let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, when)| match count {
            1 => format!("1 ID is dated {when}"),
            _ => format!("{count} IDs are dated {when}"),
        });
        let (counts, first) = (counts.collect::<Vec<_>>().join(" and "), self.first.as_ref()?);
        Some(format!(
            "{counts} (the first is {first}). An older key, or an ID of another layout, gives a time that means \
             nothing: check with \"snowmint identify\""
        ))
    }
}
