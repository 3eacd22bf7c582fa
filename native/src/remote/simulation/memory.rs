//! A store that does as it is told, on a clock that the test sets.

use snowmint_core::Time;
use snowmint_stores::{Advance, Failure, Incarnation, Result, SegmentRow, Snapshot, Store};
use std::collections::BTreeMap;

/// It has one namespace and one tag, whatever their names.
#[derive(Clone, Default)]
pub struct Memory {
    pub now_ms: i64,
    pub incarnation: Incarnation,
    pub records: BTreeMap<String, String>,
    pub row: Option<SegmentRow>,
    pub tag_record: Option<String>,
    /// The highest `max_id` that its column holds, if that is narrow.
    pub highest_max_id: Option<i64>,
    pub loses_answers: bool,
    /// What happens between a client's read and the next write, such as another client's turn.
    pub before_write: Option<fn(&mut Self)>,
}

pub fn lost<T>() -> Result<T> {
    Err(Failure { cause: "lost".into(), lasting: false })
}

impl Memory {
    pub fn named(incarnation: &str) -> Self {
        Self { incarnation: Incarnation { name: incarnation.into(), ..Incarnation::default() }, ..Self::default() }
    }

    pub fn now(&self) -> Time {
        Time::from_unix_us(self.now_ms * 1_000)
    }

    fn begin_write(&mut self) {
        self.before_write.take().inspect(|event| event(self));
    }
}

impl Store for Memory {
    fn incarnation(&mut self) -> Result<Incarnation> {
        Ok(self.incarnation.clone())
    }

    fn read(&mut self, _: &str, keys: &[&str]) -> Result<Snapshot> {
        let records = match keys {
            [] => self.records.clone(),
            _ => keys.iter().filter_map(|key| Some((key.to_string(), self.records.get(*key)?.clone()))).collect(),
        };
        Ok(Snapshot { now: self.now(), records })
    }

    fn swap(&mut self, _: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.begin_write();
        let matches = self.records.get(key).map(String::as_str) == old;
        if matches {
            self.records.insert(key.into(), new.into());
        }
        if self.loses_answers { lost() } else { Ok(matches) }
    }

    fn read_segment(&mut self, _: &str) -> Result<Option<(SegmentRow, Option<String>)>> {
        Ok(self.row.map(|row| (row, self.tag_record.clone())))
    }

    fn swap_segment_record(&mut self, _: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.begin_write();
        let matches = self.tag_record.as_deref() == old;
        if matches {
            self.tag_record = Some(new.into());
        }
        Ok(matches)
    }

    fn advance_segment(&mut self, _: &str, old: i64, new: i64) -> Result<Advance> {
        self.begin_write();
        let Some(row) = self.row.as_mut().filter(|row| row.max_id == old) else { return Ok(Advance::Lost) };
        if new > self.highest_max_id.unwrap_or(i64::MAX) {
            return Ok(Advance::TooLarge);
        }
        row.max_id = new;
        Ok(Advance::Won)
    }

    fn create_segment(&mut self, _: &str, row: SegmentRow) -> Result<bool> {
        Ok(self.row.is_none() && self.row.replace(row).is_none())
    }
}
