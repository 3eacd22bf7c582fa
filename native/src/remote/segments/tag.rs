//! A tag as it was just read, and the rule for when it stops.
//!
//! Segments hold no time, so no wait makes up for lost claims. A record beside the row has the incarnation in which the
//! last claim was made. If the store may have lost writes since then, the tag stops until someone raises it.

use super::dating::Dating;
use crate::remote::record::{VERSION, Words, or_empty};
use crate::remote::{JobError, halts::Cause};
use snowmint_core::{Code, Error, Quoted, Time, error};
use snowmint_stores::{Advance, Incarnation, SegmentRow, Store};
use std::{fmt, ops::Range};

/// How often one step starts over because others changed the same row.
pub const TRIES: usize = 1_000;

/// What is kept beside a tag's row. `docs/architecture.md` describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagRecord {
    incarnation: String,
    safe_successor: String,
    stopped: Option<Cause>,
    /// While it is stopped, the highest end of a range, or first number of a period, that a client has reported.
    reached: i64,
    /// The `Dating` of the last claim that had one.
    dated: Option<String>,
    /// When its last stop was ended.
    reopened: Option<Time>,
}

/// What a client knows from its last claim, which the store may have forgotten.
#[derive(Clone)]
pub struct LastClaim {
    pub end: i64,
    record: TagRecord,
}

/// A tag at one moment.
pub struct Tag {
    name: String,
    /// Its row in Leaf's table, or the like.
    pub row: SegmentRow,
    incarnation: Incarnation,
    found: Option<String>,
    /// The record as it must be.
    record: TagRecord,
}

impl Tag {
    pub(in crate::remote) fn read(
        store: &mut dyn Store,
        name: &str,
        last: Option<&LastClaim>,
    ) -> Result<Self, JobError> {
        let Some((row, found)) = store.read_segment(name)? else {
            let fix = "check it, or add it with \"snowmint segments create\"";
            return Err(JobError::Refused(error!(InvalidOption, "the store has no tag {}: {fix}", Quoted(name))));
        };
        let incarnation = store.incarnation()?;
        let mut record = match &found {
            Some(text) => TagRecord::parse(text)?,
            None => last.map(|last| last.record.clone()).unwrap_or_default(),
        };
        if record.stopped.is_none() && record.may_be_lost_in(&incarnation) {
            record.stopped = Some(Cause::NewIncarnation);
        }
        if let Some(last) = last.filter(|last| row.max_id < last.end) {
            record.stopped.get_or_insert(Cause::MaxIdWentBack);
            record.reached = record.reached.max(last.end);
        }
        if record.stopped.is_none() && !incarnation.name.is_empty() {
            record = TagRecord { dated: record.dated, reopened: record.reopened, ..TagRecord::of(&incarnation) };
        }
        Ok(Self { name: name.into(), row, incarnation, found, record })
    }

    /// Notes what a client that is about to claim knows. The store may have lost the very claim that lifted the row to a new
    /// period, and then skipping numbers of the old one protects nothing.
    pub(super) fn about_to_claim(mut self, dating: Option<&Dating>, now: Time) -> Result<Self, JobError> {
        let Some(dating) = dating else {
            let Some(dated) = &self.record.dated else { return Ok(self) };
            // Its numbers would look dated, but keep an old date, and its ranges could reach into the next.
            return Err(JobError::Refused(error!(
                InvalidOption,
                "the tag {} has dated numbers ({dated}): give that `period`, `digits` and `zone`, or use another tag",
                Quoted(&self.name)
            )));
        };
        let first = dating.first_at(now);
        self.record.dated = Some(dating.to_string());
        // An advance within this period has left the row below it, so it went by other options than this client's.
        if self.record.reopened.is_some_and(|time| dating.first_at(time) >= first) && self.row.max_id < first as i64 {
            self.record.stopped.get_or_insert(Cause::NewIncarnation);
        }
        if self.record.stopped.is_some() {
            self.record.reached = self.record.reached.max(first as i64);
        }
        Ok(self)
    }

    /// Why it gives no ranges, if it doesn't.
    pub fn stopped(&self) -> Option<Cause> {
        self.record.stopped
    }

    /// What to tell whoever needs a range, if it has stopped.
    pub fn refusal(&self) -> Option<Error> {
        let (tag, cause, known) = (Quoted(&self.name), self.stopped()?, self.highest_known());
        // A shell would act on these, even between double quotes.
        let argument = if self.name.contains(['$', '`', '!']) { "TAG".into() } else { tag.to_string() };
        Some(error!(
            StoreUnavailable,
            "the tag {tag} has stopped, since {cause}. Integers from {known} on may have been handed out too. Once no \
             former primary takes writes, choose an N that is surely more than that many, with the ranges that \
             processes hold, and run: snowmint segments advance URL {argument} --by N"
        ))
    }

    fn highest_known(&self) -> i64 {
        self.row.max_id.max(self.record.reached)
    }

    /// The integers from the lowest that is not known to have been handed out: to the end of the period, if it is dated.
    fn left(&self) -> Result<Range<i64>, Error> {
        let Some(dating) = &self.record.dated else { return Ok(self.highest_known()..i64::MAX) };
        let left = dating.parse::<Dating>()?.left(&self.name, self.highest_known() as u64, crate::clock::now())?;
        Ok(left.start as i64..left.end as i64)
    }

    /// The `max_id` that skips `count` integers. For dated numbers, it must stay within the period.
    pub fn skipping(&self, count: u64) -> Result<i64, Error> {
        let Range { start, end } = self.left()?;
        start.checked_add_unsigned(count).filter(|goal| *goal <= end).ok_or_else(|| {
            let (tag, most) = (Quoted(&self.name), end.abs_diff(start));
            let limit = if self.record.dated.is_some() { "the period ends" } else { "2^63 - 1" };
            error!(
                InvalidOption,
                "the max_id of {tag} can't be that high: from {start}, {most} are left before {limit}"
            )
        })
    }

    /// Writes the record unless it is so already. False means that another client has changed it.
    pub(super) fn save(&self, store: &mut dyn Store) -> Result<bool, JobError> {
        let (old, new) = (self.found.as_deref(), self.record.to_string());
        let is_saved = old.map_or(self.record == TagRecord::default(), |old| old == new);
        Ok(is_saved || store.swap_segment_record(&self.name, old, &new)?)
    }

    /// Raises `max_id`. The row of another incarnation may have the same `max_id` again, so a win there does not count.
    pub(super) fn raise(&self, store: &mut dyn Store, max_id: i64) -> Result<Advance, JobError> {
        match store.advance_segment(&self.name, self.row.max_id, max_id)? {
            Advance::Won if store.incarnation()?.name != self.incarnation.name => Ok(Advance::Lost),
            outcome => Ok(outcome),
        }
    }

    /// Puts it in service in the present incarnation. False means that another client has changed its record.
    pub(in crate::remote) fn open(mut self, store: &mut dyn Store) -> Result<bool, JobError> {
        self.record = TagRecord::of(&self.incarnation);
        self.save(store)
    }

    /// As `open`, for a tag that has been in use.
    fn reopen(mut self, store: &mut dyn Store) -> Result<bool, JobError> {
        let reopened = self.stopped().map(|_| crate::clock::now()).or(self.record.reopened);
        self.record = TagRecord { dated: self.record.dated, reopened, ..TagRecord::of(&self.incarnation) };
        self.save(store)
    }

    pub(super) fn claimed_to(self, end: i64) -> LastClaim {
        LastClaim { end, record: self.record }
    }
}

/// Sets a tag's `max_id` to `goal`, or to the highest that it is known to have had, and puts the tag back in service.
/// Gives the new `max_id`.
pub fn advance(store: &mut dyn Store, name: &str, goal: impl Fn(&Tag) -> Result<i64, Error>) -> Result<i64, JobError> {
    let too_large = || JobError::Refused(error!(InvalidOption, "the max_id of {} can't be that high", Quoted(name)));
    let (mut incarnation, mut reached) = (None, None);
    for _ in 0..TRIES {
        let tag = Tag::read(store, name, None)?;
        if *incarnation.get_or_insert(tag.incarnation.name.clone()) != tag.incarnation.name {
            return Err(JobError::Retry("the store has just failed over or restarted: run the command again".into()));
        }
        let known = tag.left().map_or(tag.highest_known(), |left| left.start);
        let goal = reached.map_or_else(|| goal(&tag), Ok).map_err(JobError::Refused)?;
        // A number from a script, or from the last failover, must not open the tag within the claims that were lost.
        if goal <= known && reached != Some(known) && tag.stopped().is_some() {
            let name = Quoted(name);
            return Err(JobError::Refused(error!(
                InvalidOption,
                "the tag {name} has reached {known} already, so it stays stopped: raise it past that"
            )));
        }
        let max_id = goal.max(known);
        match tag.raise(store, max_id)? {
            Advance::Won => reached = Some(max_id),
            Advance::Lost => continue,
            Advance::TooLarge => return Err(too_large()),
        }
        if tag.reopen(store)? {
            return Ok(max_id);
        }
    }
    Err(contended(name))
}

pub fn contended(name: &str) -> JobError {
    JobError::Retry(format!("other clients kept changing the row of {}: raise its step", Quoted(name)))
}

impl TagRecord {
    fn of(incarnation: &Incarnation) -> Self {
        let Incarnation { name, safe_successor, .. } = incarnation.clone();
        Self { incarnation: name, safe_successor, ..Self::default() }
    }

    /// A tag with no incarnation on record takes the present one, and a client that sees none sees no change.
    fn may_be_lost_in(&self, present: &Incarnation) -> bool {
        let has_changed = !self.incarnation.is_empty() && !present.name.is_empty() && self.incarnation != present.name;
        has_changed && !present.origins.contains(&self.safe_successor)
    }

    fn parse(text: &str) -> Result<Self, JobError> {
        Words::parse(text, Code::StoreUnavailable, |words| {
            Some(Self {
                incarnation: words.get("incarnation")?.into(),
                safe_successor: words.get("successor")?.into(),
                stopped: words.optional("stopped", Cause::named)?,
                reached: words.get("reached")?.parse().ok()?,
                dated: words.get("dated").map(String::from),
                reopened: words.get("reopened").map(Time::parse).transpose().ok()?,
            })
        })
    }
}

impl fmt::Display for TagRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { incarnation, safe_successor, stopped, reached, dated, reopened } = self;
        let stopped = or_empty(stopped.map(Cause::name));
        write!(
            f,
            "{VERSION} incarnation={incarnation} successor={safe_successor} stopped={stopped} reached={reached}"
        )?;
        dated.iter().try_for_each(|dated| write!(f, " dated={dated}"))?;
        reopened.iter().try_for_each(|time| write!(f, " reopened={time}"))
    }
}

#[cfg(test)]
#[path = "tag_tests.rs"]
mod tests;
