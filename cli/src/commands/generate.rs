//! `snowmint generate`

use crate::decoder::encoding_named;
use crate::failure::{Failure, Outcome};
use crate::flags::{input, kind_help};
use crate::generator::{GeneratorFlags, SEGMENTS, SNOWFLAKE};
use crate::output::Output;
use snowmint::internal::{Deadline, IdSource, Poll, mint};
use snowmint::{Encoding, Layout, Result};
use snowmint_bindings::{Value, formats, uuids};
use snowmint_core::{IdFormat, IdKind, Quoted, snowflake::IdText};
use std::fmt::{Display, Write};
use std::{ffi::OsString, thread};

/// The most IDs to claim at once. A claim that a closed pipe cuts short is wasted.
const LONGEST_RUN: u64 = 4_096;
/// A key holds 256 bits, in characters that no shell, YAML file or URL needs quoted.
const KEY_SIZE: usize = 43;
const KEY_ALPHABET: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const OTHERS: &str = "Other kinds";
/// What is made here, and is not in the table of kinds since nothing decodes it.
const UNREADABLE: &str = "nanoid, segment, key (a secret for public IDs)";
const NAMESPACE: &str = "With --lease: the namespace to lease from; IDs are unique within one [default: default]. With \
                         uuid3 and uuid5: dns, url, oid, x500 or a UUID; uuid3 with \"none\" is Java's nameUUIDFromBytes";

#[derive(clap::Args)]
#[command(mut_arg("namespace", |flag| flag.help(NAMESPACE)))]
pub struct Generate {
    #[arg(required_unless_present = "layout", help = kind_help(|row| row.format != IdFormat::Uuid) + ", " + UNREADABLE)]
    kind: Option<String>,
    /// Another way to give KIND
    #[arg(long, value_name = "KIND")]
    layout: Option<String>,
    /// How many to make
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    count: u64,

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
    /// What the IDs start with, before the underscore, if their kind has a prefix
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
        let name = self.kind_name();
        match (name.to_ascii_lowercase().as_str(), &self.layout) {
            ("snowflake", Some(layout)) => self.snowflakes(&Layout::parse(layout)?, output),
            ("snowflake", None) => Err(Failure::usage("snowflake needs --layout")),
            (_, Some(_)) if self.kind.is_some() => {
                Err(Failure::usage(format!("--layout has no use with {}: drop one", Quoted(name))))
            }
            ("nanoid", _) => {
                let (size, alphabet) = formats::nanoid_shape(&input(&self.size), &input(&self.alphabet))?;
                self.each(&[], &["size", "alphabet"], output, || {
                    Ok(String::from(snowmint_core::text::ascii(&mint(|minter| minter.nanoid(size, &alphabet))?)))
                })
            }
            ("key", _) => self.each(&[], &[], output, || snowmint::nanoid_of(KEY_SIZE, Some(KEY_ALPHABET))),
            ("segment", _) => {
                self.check_flags(&["tag"], &GeneratorFlags::FOR_SEGMENTS)?;
                let source = self.flags.segment_store(&output.zone)?.source(self.tag.as_deref().unwrap_or_default())?;
                self.issue(&source, Encoding::Decimal, output)
            }
            _ => match name.parse() {
                Ok(IdKind::Snowflake(layout)) => self.snowflakes(&layout, output),
                Ok(IdKind::Fixed(row)) => self.fixed(row.format, output),
                Err(error) if name.contains(':') => Err(error.into()),
                Err(error) => Err(Failure::from(error).followed_by(&format!("KIND may also be one of: {UNREADABLE}"))),
            },
        }
    }

    fn kind_name(&self) -> &str {
        self.kind.as_deref().or(self.layout.as_deref()).unwrap_or_default()
    }

    fn fixed(&self, format: IdFormat, output: &mut Output) -> Outcome {
        let node = || uuids::node(&input(&self.node));
        let takes_time = matches!(format, IdFormat::Uuid7 | IdFormat::Ulid);
        let time = self.time.as_deref().filter(|_| takes_time).map(|time| output.zone.read(time)).transpose()?;
        let name = self.name.as_deref().unwrap_or_default().as_encoded_bytes();
        match format {
            IdFormat::Uuid => Err(Failure::usage("say which version: uuid4 is random, and uuid7 sorts by time")),
            IdFormat::Uuid3 | IdFormat::Uuid5 | IdFormat::Uuid8 if self.count > 1 => {
                Err(Failure::usage(format!("{} gives the same UUID for the same arguments: drop -n", self.kind_name())))
            }
            IdFormat::Uuid1 => self.each(&[], &["node"], output, || snowmint::uuid1(node()?)),
            IdFormat::Uuid2 => self.each(&["domain", "local-id"], &["node"], output, || {
                snowmint::uuid2(uuids::domain(&input(&self.domain))?, uuids::local_id(&input(&self.local_id))?, node()?)
            }),
            IdFormat::Uuid3 => self.each(&["namespace", "name"], &[], output, || {
                let namespace = self.flags.namespace.clone().filter(|namespace| namespace != "none");
                Ok(snowmint::uuid3(input(&namespace).optional(uuids::namespace)?, name))
            }),
            IdFormat::Uuid4 => self.each(&[], &[], output, snowmint::uuid4),
            IdFormat::Uuid5 => self.each(&["namespace", "name"], &[], output, || {
                Ok(snowmint::uuid5(uuids::namespace(&input(&self.flags.namespace))?, name))
            }),
            IdFormat::Uuid6 => self.each(&[], &["node"], output, || snowmint::uuid6(node()?)),
            IdFormat::Uuid7 => {
                self.each(&[], &["time"], output, || time.map_or_else(snowmint::uuid7, snowmint::uuid7_at))
            }
            IdFormat::Uuid8 => {
                self.each(&["data"], &[], output, || uuids::data(&input(&self.data)).map(snowmint::uuid8))
            }
            IdFormat::ObjectId if self.legacy => self.each(&[], &["legacy"], output, snowmint::legacy_object_id),
            IdFormat::ObjectId => self.each(&[], &[], output, snowmint::object_id),
            IdFormat::Ulid => self.each(&[], &["time"], output, || time.map_or_else(snowmint::ulid, snowmint::ulid_at)),
            IdFormat::TypeId => {
                self.each(&[], &["prefix"], output, || snowmint::typeid(self.prefix.as_deref().unwrap_or_default()))
            }
            _ => Err(Failure::usage(format!("snowmint reads {} IDs, but doesn't make them", self.kind_name()))),
        }
    }

    /// Refuses a missing flag, and one that the kind has no use for, since its user would believe that it had worked.
    fn check_flags(&self, required: &[&str], optional: &[&str]) -> Outcome {
        let flags = [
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
        let kind = Quoted(self.kind_name());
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

    /// Checks the flags, and writes the IDs that `make` gives.
    fn each<T: Display>(
        &self,
        required: &[&str],
        optional: &[&str],
        output: &mut Output,
        make: impl Fn() -> Result<T>,
    ) -> Outcome {
        self.check_flags(required, optional)?;
        let mut text = String::new();
        (0..self.count).try_for_each(|_| {
            text.clear();
            write!(text, "{}", make()?).expect("a string takes any text");
            write_id(&text, output)
        })
    }

    fn snowflakes(&self, layout: &Layout, output: &mut Output) -> Outcome {
        self.check_flags(&[], &[&self.flags.for_snowflakes()[..], &["encoding"]].concat())?;
        let (encoding, source) = (encoding_named(self.encoding.as_deref())?, self.flags.snowflakes(layout)?);
        let outcome = self.issue(&source, encoding, output);
        source.close();
        outcome
    }

    fn issue(&self, source: &IdSource, encoding: Encoding, output: &mut Output) -> Outcome {
        let (mut left, mut text, mut deadline) = (self.count, IdText::default(), Deadline::default());
        while left > 0 {
            match source.poll(left.min(LONGEST_RUN) as usize, &mut deadline)? {
                Poll::Ready(run) => {
                    // The command may run for days, so each run of IDs gets a whole timeout of its own.
                    deadline = Deadline::default();
                    run.ids().try_for_each(|id| write_id(encoding.format_into(id, &mut text), output))?;
                    left -= run.count as u64;
                }
                Poll::Blocked(_, pause) => {
                    // The wait may be as long as a day, so the IDs so far are written first.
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
