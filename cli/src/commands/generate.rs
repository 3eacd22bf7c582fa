//! `snowmint generate`

use crate::decoder::{encoding_named, layout_or};
use crate::failure::{Failure, Outcome};
use crate::flags::input;
use crate::generator::{GeneratorFlags, SEGMENTS, SNOWFLAKE};
use crate::output::Output;
use snowmint::internal::{Deadline, IdSource, Poll, mint};
use snowmint::{Encoding, Layout, Result, Uuid};
use snowmint_bindings::{Value, formats, uuids};
use snowmint_core::{Quoted, snowflake::IdText};
use std::{ffi::OsString, thread};

/// The most IDs to claim at once. A claim that a closed pipe cuts short is wasted.
const LONGEST_RUN: u64 = 4_096;
/// A key holds 256 bits, in characters that no shell, YAML file or URL needs quoted.
const KEY_SIZE: usize = 43;
const KEY_ALPHABET: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const OTHERS: &str = "Other kinds";
const NAMESPACE: &str = "IDs are unique within one namespace [default: default]. With uuid3 and uuid5: dns, url, oid, \
                         x500 or a UUID; uuid3 with \"none\" is Java's nameUUIDFromBytes";

#[derive(clap::Args)]
#[command(mut_arg("namespace", |flag| flag.help(NAMESPACE)))]
pub struct Generate {
    /// A layout (a preset or a spec), "snowflake" with --layout, "segment", "objectid", "uuid1" to "uuid8", "ulid",
    /// "typeid", "nanoid", or "key" for public IDs
    kind: String,
    /// How many to make
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    count: u64,

    /// The layout, when KIND is "snowflake"
    #[arg(long, help_heading = SNOWFLAKE)]
    layout: Option<String>,
    /// decimal, hex, crockford32, base62 or base32-sortable [default: decimal]
    #[arg(long, help_heading = SNOWFLAKE)]
    encoding: Option<String>,
    #[command(flatten)]
    flags: GeneratorFlags,
    /// The tag, when KIND is "segment"
    #[arg(long, help_heading = SEGMENTS)]
    tag: Option<String>,

    /// uuid1, uuid2, uuid6: 12 hex digits [default: random]
    #[arg(long, help_heading = OTHERS)]
    node: Option<String>,
    /// uuid2: person, group, org or a number
    #[arg(long, help_heading = OTHERS)]
    domain: Option<String>,
    /// uuid2: the user or group ID
    #[arg(long, value_name = "NUMBER", help_heading = OTHERS)]
    local_id: Option<String>,
    /// uuid3, uuid5: the name to hash, within --namespace
    #[arg(long, help_heading = OTHERS)]
    name: Option<OsString>,
    /// uuid7, ulid: the time to put in it [default: now]
    #[arg(long, help_heading = OTHERS)]
    time: Option<String>,
    /// uuid8: 32 hex digits
    #[arg(long, value_name = "HEX", help_heading = OTHERS)]
    data: Option<String>,
    /// objectid: the older form, with a machine and a process in it
    #[arg(long, help_heading = OTHERS)]
    legacy: bool,
    /// typeid: what comes before the underscore
    #[arg(long, help_heading = OTHERS)]
    prefix: Option<String>,
    /// nanoid: how many characters [default: 21]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = OTHERS)]
    size: Option<String>,
    /// nanoid: the characters to draw from [default: letters, digits, _ and -]
    #[arg(long, value_name = "CHARACTERS", allow_hyphen_values = true, help_heading = OTHERS)]
    alphabet: Option<String>,
}

impl Generate {
    pub fn run(self, output: &mut Output) -> Outcome {
        let node = || uuids::node(&input(&self.node));
        match self.kind.to_ascii_lowercase().as_str() {
            "objectid" => {
                self.check_flags(&[], &["legacy"])?;
                let make = if self.legacy { snowmint::legacy_object_id } else { snowmint::object_id };
                (0..self.count).try_for_each(|_| write_id(snowmint_core::text::ascii(&make()?.to_ascii()), output))
            }
            "uuid" => Err(Failure::usage("say which version: uuid4 is random, and uuid7 sorts by time")),
            "uuid1" => self.uuids(&[], &["node"], output, || snowmint::uuid1(node()?)),
            "uuid2" => self.uuids(&["domain", "local-id"], &["node"], output, || {
                snowmint::uuid2(uuids::domain(&input(&self.domain))?, uuids::local_id(&input(&self.local_id))?, node()?)
            }),
            "uuid3" => self.one_uuid(&["namespace", "name"], output, || {
                let namespace = self.flags.namespace.clone().filter(|namespace| namespace != "none");
                Ok(snowmint::uuid3(input(&namespace).optional(uuids::namespace)?, self.name()))
            }),
            "uuid4" => self.uuids(&[], &[], output, snowmint::uuid4),
            "uuid5" => self.one_uuid(&["namespace", "name"], output, || {
                Ok(snowmint::uuid5(uuids::namespace(&input(&self.flags.namespace))?, self.name()))
            }),
            "uuid6" => self.uuids(&[], &["node"], output, || snowmint::uuid6(node()?)),
            "uuid7" => {
                let time = self.time.as_deref().map(|time| output.zone.read(time)).transpose()?;
                self.uuids(&[], &["time"], output, || time.map_or_else(snowmint::uuid7, snowmint::uuid7_at))
            }
            "uuid8" => self.one_uuid(&["data"], output, || uuids::data(&input(&self.data)).map(snowmint::uuid8)),
            "ulid" => {
                let time = self.time.as_deref().map(|time| output.zone.read(time)).transpose()?;
                self.texts(&["time"], output, || time.map_or_else(snowmint::ulid, snowmint::ulid_at))
            }
            "typeid" => {
                self.texts(&["prefix"], output, || snowmint::typeid(self.prefix.as_deref().unwrap_or_default()))
            }
            "nanoid" => {
                let (size, alphabet) = formats::nanoid_shape(&input(&self.size), &input(&self.alphabet))?;
                self.texts(&["size", "alphabet"], output, || mint(|minter| minter.nanoid(size, &alphabet)))
            }
            "key" => self.texts(&[], output, || snowmint::nanoid_of(KEY_SIZE, Some(KEY_ALPHABET))),
            "segment" => {
                self.check_flags(&["tag"], &GeneratorFlags::FOR_SEGMENTS)?;
                let source = self.flags.segment_store()?.source(self.tag.as_deref().unwrap_or_default())?;
                self.issue(&source, Encoding::Decimal, output)
            }
            "snowflake" => {
                self.snowflakes(&["layout"], output, || Ok(Layout::parse(self.layout.as_deref().unwrap_or_default())?))
            }
            _ => self.snowflakes(&[], output, || {
                layout_or(&self.kind, "segment, objectid, uuid1 to uuid8, ulid, typeid, nanoid and key")
            }),
        }
    }

    /// A flag that did nothing would leave its user believing that it had.
    fn check_flags(&self, required: &[&str], optional: &[&str]) -> Outcome {
        let flags = [
            ("layout", self.layout.is_some()),
            ("encoding", self.encoding.is_some()),
            ("tag", self.tag.is_some()),
            ("node", self.node.is_some()),
            ("domain", self.domain.is_some()),
            ("local-id", self.local_id.is_some()),
            ("name", self.name.is_some()),
            ("time", self.time.is_some()),
            ("data", self.data.is_some()),
            ("legacy", self.legacy),
            ("prefix", self.prefix.is_some()),
            ("size", self.size.is_some()),
            ("alphabet", self.alphabet.is_some()),
        ];
        let kind = Quoted(&self.kind);
        flags.into_iter().chain(self.flags.given()).try_for_each(|(flag, given)| {
            match (given, required.contains(&flag)) {
                (false, true) => Err(Failure::usage(format!("{kind} needs --{flag}"))),
                (true, false) if !optional.contains(&flag) => {
                    let needs_lease = optional.contains(&"lease") && GeneratorFlags::FOR_LEASES.contains(&flag);
                    let unless = if needs_lease { " and no --lease" } else { "" };
                    Err(Failure::usage(format!("--{flag} has no use with {kind}{unless}: drop it")))
                }
                _ => Ok(()),
            }
        })
    }

    fn name(&self) -> &[u8] {
        self.name.as_deref().unwrap_or_default().as_encoded_bytes()
    }

    fn uuids(
        &self,
        required: &[&str],
        optional: &[&str],
        output: &mut Output,
        make: impl Fn() -> Result<Uuid>,
    ) -> Outcome {
        self.check_flags(required, optional)?;
        (0..self.count).try_for_each(|_| write_id(make()?.hyphenated().encode_lower(&mut [0; 36]), output))
    }

    fn texts<T: ToString>(&self, optional: &[&str], output: &mut Output, make: impl Fn() -> Result<T>) -> Outcome {
        self.check_flags(&[], optional)?;
        (0..self.count).try_for_each(|_| write_id(&make()?.to_string(), output))
    }

    fn one_uuid(&self, required: &[&str], output: &mut Output, make: impl Fn() -> Result<Uuid>) -> Outcome {
        if self.count > 1 {
            let kind = &self.kind;
            return Err(Failure::usage(format!("{kind} gives the same UUID for the same arguments: drop -n")));
        }
        self.uuids(required, &[], output, make)
    }

    fn snowflakes(&self, required: &[&str], output: &mut Output, layout: impl Fn() -> Outcome<Layout>) -> Outcome {
        self.check_flags(required, &[&self.flags.for_snowflakes()[..], &["encoding"]].concat())?;
        let (layout, encoding) = (layout()?, encoding_named(self.encoding.as_deref())?);
        let source = self.flags.snowflakes(&layout)?;
        let outcome = self.issue(&source, encoding, output);
        source.close();
        outcome
    }

    fn issue(&self, source: &IdSource, encoding: Encoding, output: &mut Output) -> Outcome {
        let (mut left, mut text, mut deadline) = (self.count, IdText::default(), Deadline::default());
        while left > 0 {
            match source.poll(left.min(LONGEST_RUN) as usize, &mut deadline)? {
                Poll::Ready(run) => {
                    // The command may run for days, so each run is a call of its own.
                    deadline = Deadline::default();
                    run.ids().try_for_each(|id| write_id(encoding.format_into(id, &mut text), output))?;
                    left -= run.count as u64;
                }
                Poll::Blocked(_, pause) => {
                    // A tick may be a day long.
                    output.flush()?;
                    thread::sleep(pause);
                }
            }
        }
        Ok(())
    }
}

fn write_id(id: &str, output: &mut Output) -> Outcome {
    if output.json { output.value(&Value::map([("id", id.into())])) } else { output.line(id) }
}
