//! Reads and writes the spec string.

use super::{Field, Layout, PRESETS};
use crate::text::{contains, digits, list, trim};
use crate::{Error, Micros, Quoted, Result, Time, Unit, error};
use std::{fmt, str::FromStr};

/// A longer spec is refused unread.
const MAX_SPEC: usize = 16_384;
const EXAMPLE: &str = "time:41,worker:10,sequence:12;tick=1ms;epoch=2026-01-01";

impl Layout {
    /// Every name that [`Layout::parse`] knows, aliases included.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().flat_map(|preset| preset.names).copied()
    }

    /// The error for a value that is neither a preset's name nor a spec.
    #[doc(hidden)]
    pub fn refuse(value: &dyn fmt::Display) -> Error {
        let presets = list(Self::preset_names());
        error!(InvalidLayout, "{value} is not a layout: pass a spec like {EXAMPLE}, or a preset: {presets}")
    }

    /// Reads a preset's name or a spec.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_SPEC {
            return Err(error!(
                InvalidLayout,
                "{} is too long for a layout: the limit is {MAX_SPEC} bytes",
                Quoted(text)
            ));
        }
        let text = trim(text);
        let preset = PRESETS.iter().find(|preset| preset.names.iter().any(|name| name.eq_ignore_ascii_case(text)));
        let spec = preset.map_or(text, |preset| preset.spec);
        if !spec.contains(':') {
            return Err(Self::refuse(&Quoted(text)));
        }
        // A line break may stand beside a separator. Anywhere else, it is quoted as a replacement character.
        Self::parse_spec(spec).map_err(|error| match contains(error.message(), "\u{fffd}") && contains(spec, "\n") {
            true => error!(InvalidLayout, "the layout has a line break: write it like {EXAMPLE}"),
            false => error,
        })
    }

    fn parse_spec(spec: &str) -> Result<Self> {
        let (fields, settings) = spec.split_once(';').unwrap_or((spec, ""));
        let fields = parse_fields(fields)?;
        let (mut tick, mut epoch) = (None, None);
        for setting in settings.split(';').map(trim).filter(|setting| !setting.is_empty()) {
            match pair(setting, '=') {
                Some(("tick", value)) if tick.is_none() => tick = Some(parse_tick(value)?),
                Some(("epoch", value)) if epoch.is_none() => epoch = Some(parse_epoch(value)?),
                _ => {
                    let setting = Quoted(setting);
                    return Err(error!(InvalidLayout, "{setting} is out of place: give tick= and epoch=, once each"));
                }
            }
        }
        let missing = |setting| error!(InvalidLayout, "the layout has no {setting}: write it like {EXAMPLE}");
        Self::new(fields, tick.ok_or_else(|| missing("tick"))?, epoch.ok_or_else(|| missing("epoch"))?)
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl TryFrom<&String> for Layout {
    type Error = Error;

    fn try_from(text: &String) -> Result<Self> {
        Self::parse(text)
    }
}

impl TryFrom<String> for Layout {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}

impl TryFrom<&str> for Layout {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl From<&Layout> for Layout {
    fn from(layout: &Layout) -> Self {
        layout.clone()
    }
}

fn pair(text: &str, separator: char) -> Option<(&str, &str)> {
    text.split_once(separator).map(|(left, right)| (trim(left), trim(right)))
}

fn parse_fields(text: &str) -> Result<Vec<Field>> {
    let mut fields: Vec<Field> = Vec::new();
    let mut total = 0;
    for text in text.split(',') {
        let field = parse_field(trim(text))?;
        if fields.iter().any(|other| other.name == field.name) {
            return Err(error!(InvalidLayout, "two fields are named {}: rename one", field.name));
        }
        total += field.bits;
        fields.push(field);
    }
    if total > 64 {
        return Err(error!(InvalidLayout, "the fields add up to {total} bits, but an ID has 64 at most"));
    }
    for field in &mut fields {
        total -= field.bits;
        field.shift = total;
    }
    Ok(fields)
}

fn parse_field(text: &str) -> Result<Field> {
    let refuse = |cause: &str| error!(InvalidLayout, "the field {} {cause}", Quoted(text));
    let (head, labels) = match text.strip_suffix(')').and_then(|text| pair(text, '(')) {
        Some((head, labels)) => (head, Some(labels)),
        None => (text, None),
    };
    let (name, bits) = pair(head, ':')
        .and_then(|(name, bits)| Some((name, digits(bits)?)))
        .ok_or_else(|| refuse("must look like worker:10 or kind:2(order=1|refund=2)"))?;
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return Err(refuse("needs a name of ASCII letters, digits and _, starting with a letter"));
    }
    if name == "unix_ms" || name == "unixMs" {
        return Err(refuse("needs another name: decoded columns use that one for the time"));
    }
    // A field's value must fit a JavaScript number.
    if bits == 0 || bits > if name == "time" { 64 } else { 53 } {
        return Err(refuse("must have 1 to 53 bits (time may have up to 64)"));
    }
    let mut field = Field { name: name.into(), bits: bits as u32, shift: 0, labels: Vec::new() };
    if labels.is_some() && (name == "time" || name == "sequence") {
        return Err(refuse("can't have labels"));
    }
    for text in labels.into_iter().flat_map(|labels| labels.split('|')) {
        add_label(&mut field, trim(text))?;
    }
    Ok(field)
}

fn add_label(field: &mut Field, text: &str) -> Result<()> {
    let refuse = |cause: &str| error!(InvalidLayout, "the label {} {cause}", Quoted(text));
    let is_letter = |c: char| c.is_ascii_alphabetic() || !(c.is_ascii() || c.is_whitespace() || c.is_control());
    let (label, value) = pair(text, '=')
        .and_then(|(label, value)| Some((label, digits(value)?)))
        .ok_or_else(|| refuse("must look like order=1"))?;
    if !label.starts_with(is_letter) || !label.chars().all(|c| is_letter(c) || matches!(c, '0'..='9' | '_' | '-' | '.'))
    {
        return Err(refuse("needs a name of letters, digits, _, - and ., starting with a letter"));
    }
    if value > field.max() {
        return Err(refuse("has a value too large for its field's bits"));
    }
    if field.labels.iter().any(|other| other.0 == label || other.1 == value) {
        return Err(refuse("repeats another label's name or value"));
    }
    let place = field.labels.partition_point(|other| other.1 < value);
    field.labels.insert(place, (label.into(), value));
    Ok(())
}

fn parse_tick(text: &str) -> Result<Micros> {
    Unit::split(text)
        .filter(|(_, unit)| *unit != Unit::Nanoseconds)
        .and_then(|(count, unit)| unit.micros(count))
        .filter(|us| (1..=86_400_000_000).contains(us))
        .map(Micros)
        .ok_or_else(|| {
            let text = Quoted(text);
            error!(
                InvalidLayout,
                "the tick {text} must be a whole number with its unit (s, ms or us), from 1us to 86400s"
            )
        })
}

fn parse_epoch(text: &str) -> Result<Time> {
    // These are such as 2026 and 20260101. With a unit added, they would fall in the 1970s.
    if (4..=8).contains(&text.len()) && digits(text).is_some() {
        return Err(error!(InvalidLayout, "the epoch {text} is not a time: write it like 2026-01-01"));
    }
    let epoch = Time::parse(text).map_err(|cause| error!(InvalidLayout, "the epoch {cause}"))?;
    epoch
        .in_calendar()
        .map_err(|_| error!(InvalidLayout, "the epoch {} is outside the years 1 to 9999: check its unit", Quoted(text)))
}

/// Writes the canonical spec. Equal layouts have equal specs.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, field) in self.fields.iter().enumerate() {
            write!(f, "{}{}:{}", if index == 0 { "" } else { "," }, field.name, field.bits)?;
            for (index, (label, value)) in field.labels.iter().enumerate() {
                write!(f, "{}{label}={value}", if index == 0 { "(" } else { "|" })?;
            }
            f.write_str(if field.labels.is_empty() { "" } else { ")" })?;
        }
        write!(f, ";tick={};epoch={}", self.tick, self.epoch)
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Layout(\"{self}\")")
    }
}
