//! Redis. A namespace or a tag is one hash, so that eviction takes all of it or none, and one node of a cluster has it.

mod connect;
mod incarnation;
mod primary;
mod sentinels;

use crate::{Address, Advance, Failure, Incarnation, Result, SegmentRow, Snapshot, Store};
use connect::failure;
use primary::Primary;
use redis::{Cmd, FromRedisValue, RedisResult, ToRedisArgs, Value, cmd, from_redis_value};
use snowmint_core::{Time, Unit};
use std::{collections::BTreeMap, time::Duration};

/// A compare-and-set. Its arguments are a field, the new value and the old one, which is left out if the field must be
/// absent. Values are compared as strings, since Lua's numbers lose digits.
const SWAP: &str = "if redis.call('HGET', KEYS[1], ARGV[1]) ~= (ARGV[3] or false) then return 0 end \
                    redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) return 1";
const CREATE_SEGMENT: &str = "if redis.call('HGET', KEYS[1], 'max_id') then return 0 end \
                              redis.call('HSET', KEYS[1], 'max_id', ARGV[1], 'step', ARGV[2]) return 1";

pub struct Redis {
    primary: Primary,
    is_durable: bool,
    /// What came with the last answer.
    incarnation: Result<Incarnation>,
}

impl Redis {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        let primary = Primary::connect(address, timeout)?;
        Ok(Self { primary, is_durable: address.is_durable(), incarnation: Ok(Incarnation::default()) })
    }

    /// Runs a command on a tag, and finds the incarnation in the same trip.
    fn on_tag<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<T> {
        if self.is_durable {
            self.incarnation = Ok(Incarnation::default());
            return self.primary.ask(command, []).map(|(answer, [])| answer);
        }
        let (answer, [info, settings]) = self.primary.ask(command, [&cmd("INFO"), &incarnation::ask_settings()])?;
        self.note(info, parsed(settings).ok());
        Ok(answer)
    }

    fn note(&mut self, info: RedisResult<Value>, settings: Option<BTreeMap<String, String>>) {
        self.incarnation = incarnation::Info::new(info).and_then(|info| {
            if info.is_cluster() {
                self.primary.find_cluster_nodes();
            }
            info.incarnation(settings, self.primary.has_sentinels(), self.is_durable)
        });
    }

    /// Runs a script that says whether it wrote.
    fn write(&mut self, script: &Cmd) -> Result<bool> {
        let (has_written, []) = self.primary.ask(script, [])?;
        self.confirmed(has_written)
    }

    fn confirmed(&mut self, has_written: bool) -> Result<bool> {
        if has_written {
            self.primary.confirm()?;
        }
        Ok(has_written)
    }
}

fn parsed<T: FromRedisValue>(answer: RedisResult<Value>) -> Result<T> {
    answer.and_then(|value| Ok(from_redis_value(value)?)).map_err(failure)
}

fn swap<T: ToRedisArgs>(key: String, field: &str, old: Option<T>, new: T) -> Cmd {
    cmd("EVAL").arg(SWAP).arg(1).arg(key).arg(field).arg(new).arg(old).clone()
}

fn lease_key(namespace: &str) -> String {
    format!("snowmint:lease:{namespace}")
}

fn segment_key(tag: &str) -> String {
    format!("snowmint:segment:{tag}")
}

impl Store for Redis {
    fn incarnation(&mut self) -> Result<Incarnation> {
        self.incarnation.clone()
    }

    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        let mut command = cmd(if keys.is_empty() { "HGETALL" } else { "HMGET" });
        // INFO is sent after the read, so that a new server's records are never paired with the old one's incarnation.
        let (answer, [info, time]) =
            self.primary.ask(command.arg(lease_key(namespace)).arg(keys), [&cmd("INFO"), &cmd("TIME")])?;
        self.note(info, None);
        let records: BTreeMap<String, String> = if keys.is_empty() {
            parsed(Ok(answer))?
        } else {
            let values: Vec<Option<String>> = parsed(Ok(answer))?;
            keys.iter().zip(values).filter_map(|(key, value)| Some((key.to_string(), value?))).collect()
        };
        let (seconds, micros): (i64, i64) = parsed(time)?;
        let now = Unit::Seconds.micros(seconds).and_then(|whole| whole.checked_add(micros));
        let now = now.ok_or_else(|| Failure::lasting("the server's clock is out of range"))?;
        Ok(Snapshot { now: Time::from_unix_us(now), records })
    }

    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.write(&swap(lease_key(namespace), key, old, new))
    }

    fn read_segment(&mut self, tag: &str) -> Result<Option<(SegmentRow, Option<String>)>> {
        let (max_id, step, record): (Option<String>, Option<String>, Option<String>) =
            self.on_tag(cmd("HMGET").arg(segment_key(tag)).arg(&["max_id", "step", "record"]))?;
        // A former primary that is cut off would go on saying that the tag has stopped.
        self.primary.confirm()?;
        if max_id.is_none() {
            return Ok(None);
        }
        // A swap compares text, so a number that is spelt like "007" could never be advanced.
        let integer = |text: Option<String>, name| {
            text.and_then(|text| text.parse().ok().filter(|integer: &i64| integer.to_string() == text))
                .ok_or_else(|| Failure::lasting(format!("the tag's {name} is not a plain 64-bit integer")))
        };
        Ok(Some((SegmentRow { max_id: integer(max_id, "max_id")?, step: integer(step, "step")? }, record)))
    }

    fn swap_segment_record(&mut self, tag: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.write(&swap(segment_key(tag), "record", old, new))
    }

    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance> {
        let has_written = self.on_tag(&swap(segment_key(tag), "max_id", Some(old), new))?;
        Ok(if self.confirmed(has_written)? { Advance::Won } else { Advance::Lost })
    }

    fn create_segment(&mut self, tag: &str, row: SegmentRow) -> Result<bool> {
        self.write(cmd("EVAL").arg(CREATE_SEGMENT).arg(1).arg(segment_key(tag)).arg(row.max_id).arg(row.step))
    }
}
