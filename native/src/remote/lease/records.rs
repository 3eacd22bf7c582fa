//! What a lease store holds: one record for each namespace, and one for each worker that was ever granted.
//! Both are a version and words like `name=value`. `docs/across-hosts.md` describes them.

use crate::remote::JobError;
use snowmint_core::{Micros, Quoted, Time, error};
use std::fmt;

/// The key of a namespace's own record. A worker's key is its number.
pub const NAMESPACE_KEY: &str = "namespace";
const VERSION: &str = "v1";

/// What holds for a whole namespace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamespaceRecord {
    /// By the store's clock, nothing is granted before this; in ID time, every grant starts after it.
    pub opens: Time,
    /// The store's incarnation when `opens` was set.
    pub incarnation: String,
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

/// A record that can't be read is never taken for one that isn't there.
fn parse<T>(text: &str, build: impl FnOnce(&dyn Fn(&str) -> Option<String>) -> Option<T>) -> Result<T, JobError> {
    let words = text.strip_prefix(VERSION).and_then(|rest| rest.strip_prefix(' ')).unwrap_or_default();
    let value =
        |name: &str| words.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('=')).map(Into::into);
    build(&value).ok_or_else(|| {
        let text = Quoted(text);
        JobError::Refused(error!(LeaseUnavailable, "the lease record {text} is damaged, or from a later snowmint"))
    })
}

fn time(text: String) -> Option<Time> {
    text.parse().ok().map(Time::from_unix_us)
}

/// An empty value is `None`.
fn optional<T>(text: String, read: impl FnOnce(String) -> Option<T>) -> Option<Option<T>> {
    if text.is_empty() { Some(None) } else { read(text).map(Some) }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl NamespaceRecord {
    pub fn parse(text: &str) -> Result<Self, JobError> {
        parse(text, |value| {
            Some(Self {
                opens: time(value("opens")?)?,
                incarnation: value("incarnation")?,
                span: optional(value("span")?, |us| us.parse().ok().map(Micros))?,
                space: optional(value("space")?, Some)?,
            })
        })
    }
}

impl fmt::Display for NamespaceRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (span, space) = (or_empty(self.span.map(|span| span.0)), or_empty(self.space.as_ref()));
        write!(f, "{VERSION} opens={} incarnation={} span={span} space={space}", self.opens.unix_us(), self.incarnation)
    }
}

impl WorkerRecord {
    pub(crate) fn parse(text: &str) -> Result<Self, JobError> {
        parse(text, |value| {
            Some(Self {
                ceiling: time(value("ceiling")?)?,
                until: optional(value("until")?, time)?,
                holder: value("holder")?,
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
    fn a_damaged_or_later_record_is_refused() {
        for text in ["", "v2 ceiling=1 until= holder=a", "v1 ceiling=x until= holder=a", "v1 ceiling=1 holder=a"] {
            assert!(matches!(WorkerRecord::parse(text), Err(JobError::Refused(_))), "{text}");
        }
    }
}
