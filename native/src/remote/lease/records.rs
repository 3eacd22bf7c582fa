//! What a lease store holds: one record for each namespace, and one for each worker that was ever granted.
//! `docs/architecture.md` describes them.

use super::view::MIN_SPAN;
use crate::remote::record::{VERSION, Words, or_empty};
use crate::remote::{JobError, halts::Cause};
use snowmint_core::{Code, Micros, Time};
use std::fmt;

/// The key of a namespace's own record. A worker's key is its number.
pub const NAMESPACE_KEY: &str = "namespace";

/// What holds for a whole namespace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamespaceRecord {
    /// By the store's clock, nothing is granted before this; in ID time, every grant starts after it.
    pub opens: Time,
    /// Why `opens` was set, if that is on record.
    pub cause: Option<Cause>,
    /// The store's incarnation that `opens` allows for, or empty if no client has seen one.
    pub incarnation: String,
    /// Whether no client has ever used it that could go on renewing at a former primary.
    pub is_fenced: bool,
    /// No ceiling is further than this past the store's clock. It is set by the first client, as is `space`.
    pub span: Option<Micros>,
    /// The ID space and the place of the leased field.
    pub space: Option<String>,
}

/// The last word on one worker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkerRecord {
    /// No ID of this worker has this time or a later one.
    pub ceiling: Time,
    /// By the store's clock, when the worker is free for others; `None` once it has been released.
    pub until: Option<Time>,
    /// The last holder: its host, its process, a token for this one grant, and one for its last renewal.
    pub holder: String,
}

fn time(text: &str) -> Option<Time> {
    text.parse().ok().map(Time::from_unix_us)
}

impl NamespaceRecord {
    /// The store may have forgotten that the span was this long before, so its last pause grows to match.
    pub fn set_span(&mut self, span: Micros) {
        let growth = span.0 - self.span.unwrap_or(MIN_SPAN).0;
        (self.opens, self.span) = (self.opens + Micros(growth.max(0)), Some(span));
    }

    pub fn parse(text: &str) -> Result<Self, JobError> {
        Words::parse(text, Code::LeaseUnavailable, |words| {
            Some(Self {
                opens: time(words.get("opens")?)?,
                cause: words.get("cause").and_then(Cause::named),
                incarnation: words.get("incarnation")?.into(),
                is_fenced: words.get("fenced") == Some("true"),
                span: words.optional("span", |us| us.parse().ok().map(Micros))?,
                space: words.optional("space", |space| Some(space.into()))?,
            })
        })
    }
}

impl fmt::Display for NamespaceRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (span, space) = (or_empty(self.span.map(|span| span.0)), or_empty(self.space.as_ref()));
        write!(
            f,
            "{VERSION} opens={} incarnation={} span={span} space={space}",
            self.opens.unix_us(),
            self.incarnation
        )?;
        self.cause.map_or(Ok(()), |cause| write!(f, " cause={}", cause.name()))?;
        f.write_str(if self.is_fenced { " fenced=true" } else { "" })
    }
}

impl WorkerRecord {
    pub(crate) fn parse(text: &str) -> Result<Self, JobError> {
        Words::parse(text, Code::LeaseUnavailable, |words| {
            Some(Self {
                ceiling: time(words.get("ceiling")?)?,
                until: words.optional("until", time)?,
                holder: words.get("holder")?.into(),
            })
        })
    }

    /// Whether the holder still has it, when the store's clock reads `now`.
    pub fn is_held(&self, now: Time) -> bool {
        self.until.is_some_and(|until| until > now)
    }
}

impl fmt::Display for WorkerRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let until = or_empty(self.until.map(Time::unix_us));
        write!(f, "{VERSION} ceiling={} until={until} holder={}", self.ceiling.unix_us(), self.holder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_records_are_read_and_written_unchanged() {
        let lines: Vec<&str> = include_str!("../../../fixtures/lease-v1.txt").lines().collect();
        let namespace_record = NamespaceRecord::parse(lines[0]).unwrap();
        assert_eq!(
            (namespace_record.opens.unix_ms(), namespace_record.span),
            (1_798_192_810_000, Some(Micros::from_ms(10_000)))
        );
        let held = WorkerRecord::parse(lines[2]).unwrap();
        assert_eq!((held.ceiling.unix_ms(), held.is_held(namespace_record.opens)), (1_798_192_830_001, true));
        assert!(lines[..2].iter().all(|line| NamespaceRecord::parse(line).unwrap().to_string() == *line));
        assert!(lines[2..].iter().all(|line| WorkerRecord::parse(line).unwrap().to_string() == *line));
    }

    #[test]
    fn so_is_one_that_has_the_optional_words() {
        let line = include_str!("../../../fixtures/lease-v1-optional.txt").trim_end();
        let namespace_record = NamespaceRecord::parse(line).unwrap();
        assert_eq!((namespace_record.cause, namespace_record.to_string()), (Some(Cause::NewIncarnation), line.into()));
    }

    #[test]
    fn a_damaged_or_later_record_is_refused() {
        for text in ["", "v2 ceiling=1 until= holder=a", "v1 ceiling=x until= holder=a", "v1 ceiling=1 holder=a"] {
            assert!(matches!(WorkerRecord::parse(text), Err(JobError::Refused(_))), "{text}");
        }
    }
}
