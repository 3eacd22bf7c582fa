//! The one place where a layout, field values, options and a lease become a generator. Every native binding, the command
//! and the service wrap it.

use crate::issuer::{Issuer, TestClock};
use crate::{Lease, Status, events, process::fork, source::IdSource};
use snowmint_core::option::within_ms;
use snowmint_core::snowflake::issuing::{ManualIssuer, Options, Policy, SequenceStart, Space, State};
use snowmint_core::snowflake::{NamedValue, named_values};
use snowmint_core::{Error, Field, FieldValue, Layout, Micros, Quoted, Result, Time, error};
use std::{collections::HashSet, ffi::OsString, fmt, path::PathBuf, time::Duration};

/// Makes Snowflake IDs that are unique across every thread and process that shares a state folder, or a lease's
/// namespace. Generators that are built apart know of each other's IDs only if they keep state in the same place, so
/// never give the same field values to one with [`State::Process`], another folder or another namespace.
///
/// ```
/// use snowmint::IdGenerator;
///
/// let ids = IdGenerator::builder("standard").field("worker", 1).build()?;
/// let in_thread = std::thread::scope(|scope| scope.spawn(|| ids.next_id()).join().unwrap())?;
/// assert!(ids.next_id()? > in_thread);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone)]
pub struct IdGenerator {
    source: IdSource,
    layout: Layout,
    /// The field whose value comes from a lease.
    leased: Option<String>,
}

impl IdGenerator {
    /// Starts a generator for a [`Layout`], a preset's name or a spec.
    pub fn builder(layout: impl TryInto<Layout, Error: Into<Error>>) -> IdGeneratorBuilder {
        IdGeneratorBuilder {
            layout: layout.try_into().map_err(Into::into),
            fields: Vec::new(),
            leases: Vec::new(),
            options: Options::default(),
            borrow: None,
            clock: None,
            state_variable: None,
        }
    }

    /// A new ID, with bit 63 clear. It blocks while the tick is full, and at first use while state is opened or a worker
    /// is leased.
    #[inline]
    pub fn next_id(&self) -> Result<u64> {
        self.source.next_id()
    }

    /// `count` new IDs, at most 100,000,000, in increasing order.
    pub fn batch(&self, count: usize) -> Result<Vec<u64>> {
        self.source.batch(count)
    }

    /// As [`Self::next_id`], leaving the thread free while it waits. It needs a Tokio runtime with its timer on.
    #[cfg(feature = "async")]
    pub async fn next_id_async(&self) -> Result<u64> {
        self.source.next_id_async().await
    }

    /// As [`Self::batch`], leaving the thread free while it waits. It needs a Tokio runtime with its timer on.
    #[cfg(feature = "async")]
    pub async fn batch_async(&self, count: usize) -> Result<Vec<u64>> {
        self.source.batch_async(count).await
    }

    /// A generator with the same layout, options and state, and some field values changed.
    ///
    /// ```
    /// let ids = snowmint::IdGenerator::builder("instagram").field("shard", 0).build()?;
    /// let id = ids.with_fields([("shard", 42)])?.next_id()?;
    /// assert_eq!(ids.layout().decode(id)?.field("shard"), Some(42));
    /// # Ok::<(), snowmint::Error>(())
    /// ```
    pub fn with_fields(
        &self,
        fields: impl IntoIterator<Item = (impl AsRef<str>, impl Into<FieldValue>)>,
    ) -> Result<Self> {
        let bits = self.layout.changed_bits(self.source.bits(), self.leased.as_deref(), &named_values(fields))?;
        Ok(Self { source: self.source.with_bits(bits)?, layout: self.layout.clone(), leased: self.leased.clone() })
    }

    /// The layout of its IDs.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether an ID can be had now, for a readiness probe. It never blocks, and takes no ID. If state is not open yet, or
    /// no worker is held, it starts on that in the background.
    pub fn status(&self) -> Status {
        self.status_under(false)
    }

    /// As `status`, for a binding that may be following a test's clock.
    #[doc(hidden)]
    pub fn status_under(&self, follows_clock: bool) -> Status {
        let (status, worker_bits) = self.source.status(follows_clock);
        let value = |field: &Field| match self.leased.as_ref() == Some(&field.name) {
            true => worker_bits.map(|bits| field.read(bits)),
            false => Some(field.read(self.source.bits())),
        };
        Status { fields: self.layout.user_fields().map(|field| (field.name.clone(), value(field))).collect(), ..status }
    }

    /// Gives a leased worker back, and waits up to two seconds for the store. Later use takes a worker again.
    pub fn close(&self) {
        self.source.close();
    }

    /// Each of the user's fields with its value, which is `None` for a leased one.
    #[doc(hidden)]
    pub fn field_values(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        self.layout.user_fields().map(|field| {
            let is_fixed = self.leased.as_ref() != Some(&field.name);
            (field.name.as_str(), is_fixed.then(|| field.read(self.source.bits())))
        })
    }

    /// What a binding takes IDs from, in its own language's way of waiting.
    #[doc(hidden)]
    #[inline]
    pub fn source(&self) -> &IdSource {
        &self.source
    }
}

impl fmt::Debug for IdGenerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("IdGenerator");
        shown.field("layout", &self.layout);
        for (name, value) in self.field_values() {
            shown.field(name, value.as_ref().map_or(&"leased", |value| value as &dyn fmt::Debug));
        }
        shown.finish_non_exhaustive()
    }
}

/// The field values and options of an [`IdGenerator`]. Nothing is checked until [`Self::build`].
///
/// ```
/// use snowmint::{IdGenerator, SequenceStart};
/// use std::time::Duration;
///
/// let ids = IdGenerator::builder("twitter")
///     .field("datacenter", 3)
///     .field("worker", "7")
///     .borrow(Duration::from_millis(50))
///     .sequence_start(SequenceStart::Zero)
///     .build()?;
/// assert_eq!(ids.batch(10_000)?.len(), 10_000);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[must_use]
pub struct IdGeneratorBuilder {
    layout: Result<Layout>,
    fields: Vec<NamedValue>,
    leases: Vec<(String, Lease)>,
    options: Options,
    borrow: Option<Duration>,
    clock: Option<TestClock>,
    state_variable: Option<OsString>,
}

impl IdGeneratorBuilder {
    /// Sets a field to an integer, its digits or a label. A store's URL makes it a [`Lease`], so one setting can serve a
    /// laptop and a fleet. Every field but time and sequence needs this or a lease.
    pub fn field(mut self, name: &str, value: impl Into<FieldValue>) -> Self {
        self.fields.push((name.into(), value.into()));
        self
    }

    /// Takes one field's value from a lease, in place of host state.
    pub fn lease(mut self, name: &str, lease: Lease) -> Self {
        self.leases.push((name.into(), lease));
        self
    }

    /// How far the clock may step back before calls fail with `ClockMovedBackwards`. The default is 10 seconds.
    #[doc(alias = "max_rollback_ms")]
    pub fn max_rollback(mut self, limit: Duration) -> Self {
        self.options.policy.max_rollback = Micros::from_duration(limit);
        self
    }

    /// How far ahead of the clock to take ticks, rather than wait, when the sequence is used up. It is at most a day, and
    /// by default zero.
    #[doc(alias = "borrow_ms")]
    pub fn borrow(self, limit: Duration) -> Self {
        Self { borrow: Some(limit), ..self }
    }

    /// Where the sequence of a new tick starts.
    pub fn sequence_start(mut self, start: SequenceStart) -> Self {
        self.options.policy.sequence_start = start;
        self
    }

    /// Where the record of issued IDs is kept.
    pub fn state(mut self, state: State) -> Self {
        self.options.state = Some(state);
        self
    }

    /// An absolute path for host state, instead of `SNOWMINT_STATE_DIR` or the account's state folder.
    pub fn state_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.state_dir = Some(folder.into());
        self
    }

    /// For tests: the time comes from `clock`. The generator then has private state and never waits, so the same readings
    /// give the same IDs.
    pub fn clock(self, clock: impl Fn() -> Time + Send + Sync + 'static) -> Self {
        Self { clock: Some(Some(Box::new(clock))), ..self }
    }

    /// As `clock`, for a binding that calls its language's function itself and passes the time to `IdSource::claim_at`.
    #[doc(hidden)]
    pub fn callers_clock(self) -> Self {
        Self { clock: Some(None), ..self }
    }

    /// Sets every option that `Options` holds, as a binding has parsed them.
    #[doc(hidden)]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Takes SNOWMINT_STATE_DIR to be `value`. In a Node worker thread, the variables are not those of the process.
    #[doc(hidden)]
    pub fn state_variable(self, value: OsString) -> Self {
        Self { state_variable: Some(value), ..self }
    }

    /// Checks the fields and the options, and touches nothing: state is opened, or a lease taken, at first use.
    pub fn build(self) -> Result<IdGenerator> {
        let Self { layout, mut fields, mut leases, mut options, borrow, clock, state_variable } = self;
        let layout = layout?;
        if let Some(borrow) = borrow {
            within_ms("borrow_ms", borrow, Policy::BORROW_MS)?;
            options.policy.borrow = Micros::from_duration(borrow);
        }
        options.check()?;
        fork::generation();

        refuse_repeats(&fields)?;
        for (name, value) in fields.extract_if(.., |(_, value)| value.url().is_some()) {
            let lease =
                Lease::shared(value.url().unwrap_or_default(), &Space::of(&layout)?, layout.user_field(&name)?)?;
            leases.push((name, lease));
        }
        let lease = sole_lease(leases, &fields)?;
        let leased = lease.as_ref().map(|(name, _)| name.clone());
        fields.extend(leased.clone().map(|name| (name, 0.into())));
        let issuer = match (clock, lease) {
            (Some(_), Some((name, _))) => {
                return Err(error!(
                    InvalidField,
                    "{} can't be leased beside a test's `clock`: give it a value",
                    Quoted(&name)
                ));
            }
            (Some(clock), None) => Issuer::Manual(ManualIssuer::new(&layout, options.policy)?, clock),
            (None, Some((_, lease))) => Issuer::leased(&layout, &options, lease)?,
            (None, None) => Issuer::local(&layout, &options, state_variable)?,
        };
        let bits = layout.generator_bits(None, &fields)?;
        // This comes last, so that a generator that is refused leaves its lease free for another.
        if let (Issuer::Leased(rule, lease), Some(name)) = (&issuer, &leased) {
            lease.bind(rule.space(), layout.user_field(name)?)?;
        }
        if !matches!(issuer, Issuer::Manual(..)) {
            events::check_end(layout.expires_at(), crate::clock::now());
        }
        let own_fields = layout.user_fields().filter(|field| leased.as_ref() != Some(&field.name));
        let settable = own_fields.fold(0, |bits, field| bits | field.max() << field.shift) & i64::MAX as u64;
        Ok(IdGenerator { source: IdSource::new(issuer, bits, settable), layout, leased })
    }
}

fn refuse_repeats(fields: &[NamedValue]) -> Result<()> {
    let mut names = HashSet::new();
    match fields.iter().find(|(name, _)| !names.insert(name)) {
        Some((name, _)) => Err(error!(InvalidField, "{} is given twice: keep one", Quoted(name))),
        None => Ok(()),
    }
}

/// The lease, if there is one. It must be the only source of its field's value.
fn sole_lease(mut leases: Vec<(String, Lease)>, fields: &[NamedValue]) -> Result<Option<(String, Lease)>> {
    match leases.pop() {
        Some((name, _)) if !leases.is_empty() => Err(error!(
            InvalidField,
            "{} has a second lease, but a generator takes one: give it a value",
            Quoted(&name)
        )),
        Some((name, _)) if fields.iter().any(|(other, _)| *other == name) => {
            Err(error!(InvalidField, "{} has both a value and a lease: keep one", Quoted(&name)))
        }
        lease => Ok(lease),
    }
}

impl fmt::Debug for IdGeneratorBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("IdGeneratorBuilder");
        shown.field("layout", &self.layout).field("fields", &self.fields).field("leases", &self.leases);
        shown.finish_non_exhaustive()
    }
}
