//! The flags that `generate` and `serve` share, and the sources of IDs that they describe.

use crate::failure::{Failure, Outcome};
use crate::flags::{input, named};
use crate::{store_url, zone::Zone};
use snowmint::internal::IdSource;
use snowmint::{Code, IdGenerator, Layout, Lease, Result};
use snowmint_bindings::{Input, Named, generators, stores};
use snowmint_core::Quoted;

pub const SNOWFLAKE: &str = "Snowflake IDs";
pub const SEGMENTS: &str = "Segments";
const LEASES: &str = "Leases";

#[derive(clap::Args)]
pub struct GeneratorFlags {
    /// A field's value, its label, or a store's URL to lease it from; every field but time and sequence needs this, --lease or --ordinal
    #[arg(long, value_name = "NAME=VALUE", help_heading = SNOWFLAKE)]
    field: Vec<String>,
    /// Give this field the number that ends the host's name, as in a StatefulSet's web-3
    #[arg(long, value_name = "FIELD", help_heading = SNOWFLAKE)]
    ordinal: Option<String>,
    /// How far the clock may step back before that is an error [default: 10000]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, help_heading = SNOWFLAKE)]
    max_rollback_ms: Option<String>,
    /// How far ahead of the clock to run rather than wait [default: 0]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, help_heading = SNOWFLAKE)]
    borrow_ms: Option<String>,
    /// Where a new tick's sequence starts: random or zero [default: random]
    #[arg(long, value_name = "START", help_heading = SNOWFLAKE)]
    sequence_start: Option<String>,
    /// host, or process if nothing else uses these field values [default: host]
    #[arg(long, help_heading = SNOWFLAKE)]
    state: Option<String>,
    /// Keep host state under this absolute path [default: SNOWMINT_STATE_DIR, or the account's]
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath, help_heading = SNOWFLAKE)]
    state_dir: Option<String>,

    /// Lease this field's value from a store; without =URL, from the one in SNOWMINT_STORE_URL
    #[arg(long, value_name = "FIELD[=URL]", help_heading = LEASES)]
    lease: Option<String>,
    /// The namespace to lease from; IDs are unique within one [default: default]
    #[arg(long, value_name = "NAME", help_heading = LEASES)]
    pub namespace: Option<String>,
    /// The lowest and highest value to lease, such as 32-1023 [default: all]
    #[arg(long, value_name = "LOW-HIGH", help_heading = LEASES)]
    range: Option<String>,
    /// How long a lease lasts without the store [default: 10000]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, help_heading = LEASES)]
    ttl_ms: Option<String>,
    /// How long to wait for a lease or a segment [default: 15000]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, help_heading = LEASES)]
    timeout_ms: Option<String>,

    /// The store that holds the tags; without URL, the one in SNOWMINT_STORE_URL
    #[arg(long, value_name = "URL", help_heading = SEGMENTS)]
    segments: Option<Option<String>>,
    /// Take only integers that leave this remainder when divided by --stride
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = SEGMENTS)]
    offset: Option<String>,
    /// How many databases serve each tag
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = SEGMENTS)]
    stride: Option<String>,
    /// Give dated numbers, such as 20261230000001, for every tag; the count starts again each day, month or year
    #[arg(long, help_heading = SEGMENTS)]
    period: Option<String>,
    /// How many digits follow the date [default: 6]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = SEGMENTS)]
    digits: Option<String>,
    /// Whose date it is: an IANA name, or an offset such as +08:00 [default: UTC]
    #[arg(long, allow_hyphen_values = true, help_heading = SEGMENTS)]
    zone: Option<String>,
}

impl GeneratorFlags {
    pub const FOR_LEASES: [&str; 4] = ["namespace", "range", "ttl-ms", "timeout-ms"];
    pub const FOR_SEGMENTS: [&str; 7] = ["segments", "offset", "stride", "period", "digits", "zone", "timeout-ms"];

    /// Each flag, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 18] {
        [
            ("field", !self.field.is_empty()),
            ("ordinal", self.ordinal.is_some()),
            ("max-rollback-ms", self.max_rollback_ms.is_some()),
            ("borrow-ms", self.borrow_ms.is_some()),
            ("sequence-start", self.sequence_start.is_some()),
            ("state", self.state.is_some()),
            ("state-dir", self.state_dir.is_some()),
            ("lease", self.lease.is_some()),
            ("namespace", self.namespace.is_some()),
            ("range", self.range.is_some()),
            ("ttl-ms", self.ttl_ms.is_some()),
            ("timeout-ms", self.timeout_ms.is_some()),
            ("segments", self.segments.is_some()),
            ("offset", self.offset.is_some()),
            ("stride", self.stride.is_some()),
            ("period", self.period.is_some()),
            ("digits", self.digits.is_some()),
            ("zone", self.zone.is_some()),
        ]
    }

    /// The flags that have a use with Snowflake IDs.
    pub fn for_snowflakes(&self) -> Vec<&'static str> {
        let mut flags =
            vec!["field", "ordinal", "max-rollback-ms", "borrow-ms", "sequence-start", "state", "state-dir", "lease"];
        flags.extend(self.lease.is_some().then_some(Self::FOR_LEASES).into_iter().flatten());
        flags
    }

    pub fn has_segments(&self) -> bool {
        self.segments.is_some()
    }

    /// The source of the generator that the flags describe.
    pub fn snowflakes(&self, layout: &Layout) -> Outcome<IdSource> {
        let lease = self.lease.as_deref().map(|flag| self.lease(flag)).transpose()?;
        let fields = self.fields(lease.as_ref().map(|(name, _)| *name))?;
        let is_one_missing = fields.len() + usize::from(lease.is_some()) < layout.user_fields().count();
        let generator = self.build(layout, &fields, lease).map_err(|error| {
            let flags: Vec<_> = layout.user_fields().map(|field| format!("--field {}=VALUE", field.name)).collect();
            let advice = format!("This layout needs: {}", flags.join(" "));
            let needs_advice = is_one_missing && error.code() == Code::InvalidField;
            Failure::from(error).followed_by(if needs_advice { &advice } else { "" })
        })?;
        Ok(generator.source().clone())
    }

    fn build(&self, layout: &Layout, fields: &[Named], lease: Option<(&str, Lease)>) -> Result<IdGenerator> {
        let options = named([
            ("max_rollback_ms", &self.max_rollback_ms),
            ("borrow_ms", &self.borrow_ms),
            ("sequence_start", &self.sequence_start),
            ("state", &self.state),
            ("state_dir", &self.state_dir),
        ]);
        let builder = generators::builder(layout, fields, &options)?;
        match lease {
            Some((name, lease)) => builder.lease(name, lease).build(),
            None => builder.build(),
        }
    }

    pub fn segment_store(&self, tz: &Zone) -> Outcome<SegmentStore> {
        if self.period.is_some() && self.zone.is_none() && tz.is_given() {
            return Err(Failure::usage("--tz does not date numbers: give --zone"));
        }
        let url = store_url::or_variable(self.segments.as_ref().and_then(Option::as_deref))?;
        let options = [
            ("offset", &self.offset),
            ("stride", &self.stride),
            ("period", &self.period),
            ("digits", &self.digits),
            ("zone", &self.zone),
            ("timeout_ms", &self.timeout_ms),
        ];
        let options = options.map(|(name, flag)| (name.into(), input(flag).into_owned()));
        Ok(SegmentStore { url, options })
    }

    fn lease<'a>(&self, flag: &'a str) -> Outcome<(&'a str, Lease)> {
        let (name, url) = flag.split_once('=').map_or((flag, None), |(name, url)| (name, Some(url)));
        // A name goes into messages, and this one may be the start of a URL.
        if name.contains([':', '@', '/']) {
            return Err(Failure::usage("--lease must start with the field's name, as in worker=redis://host"));
        }
        let mut options =
            named([("namespace", &self.namespace), ("ttl_ms", &self.ttl_ms), ("timeout_ms", &self.timeout_ms)]);
        options.extend(self.range.as_deref().map(range).transpose()?.map(|range| ("range".into(), range)));
        Ok((name, stores::lease(&store_url::or_variable(url)?.as_str().into(), &options)?))
    }

    /// The values of --field and --ordinal.
    fn fields(&self, leased: Option<&str>) -> Outcome<Vec<Named<'_>>> {
        let mut values = crate::flags::fields(&self.field)?;
        if let Some(name) = &self.ordinal {
            values.push((name.clone(), stores::host_ordinal(&Input::Nothing)?.into()));
        }
        crate::flags::check_given_once(values.iter().map(|(name, _)| name.as_str()).chain(leased))?;
        Ok(values)
    }
}

fn range(flag: &str) -> Outcome<Input<'static>> {
    let ends = flag.split_once('-').and_then(|(low, high)| Input::from(low).whole().zip(Input::from(high).whole()));
    let (low, high) = ends
        .filter(|(low, high)| low <= high)
        .ok_or_else(|| Failure::usage(format!("--range is {}, but must be LOW-HIGH, as in 32-1023", Quoted(flag))))?;
    Ok(Input::Pair(Box::new([low.into(), high.into()])))
}

/// All that segments need but a tag.
pub struct SegmentStore {
    url: String,
    options: [Named<'static>; 6],
}

impl SegmentStore {
    /// Checks the settings and the tag. It does no I/O.
    pub fn source(&self, tag: &str) -> Result<IdSource> {
        let segments = stores::segments(&self.url.as_str().into(), &tag.into(), &self.options)?;
        Ok(segments.source().clone())
    }
}
