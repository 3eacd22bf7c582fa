//! SQLite. The file is open only during a statement, and a fork waits for that to end, because SQLite's mutexes and its
//! record of file locks are wrong in a child.

use crate::{
    Failure, Incarnation,
    sql::{Argument, Database, Fault, NO_FACTS, Outcome, Row},
};
use rusqlite::{
    Connection, ErrorCode, OpenFlags, Params, ffi, params_from_iter,
    types::{Value, ValueRef},
};
use std::{
    path::PathBuf,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    thread,
    time::{Duration, Instant, UNIX_EPOCH},
};

static IN_USE: AtomicBool = AtomicBool::new(false);
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// The process-wide right to call SQLite. It is made of atomics, which a fork handler may release and a mutex is not.
struct Turn;

impl Turn {
    fn try_take() -> Option<Self> {
        #[cfg(unix)]
        hold_up_forks();
        let turn = (!IN_USE.swap(true, SeqCst)).then(|| Self)?;
        // A fork announces itself and then looks, as this does, so one of the two sees the other.
        (FORKS.load(SeqCst) == 0).then_some(turn)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        IN_USE.store(false, SeqCst);
    }
}

#[cfg(unix)]
fn hold_up_forks() {
    extern "C" fn prepare() {
        FORKS.fetch_add(1, SeqCst);
        while IN_USE.load(SeqCst) {
            thread::sleep(Duration::from_micros(100));
        }
    }
    extern "C" fn parent() {
        FORKS.fetch_sub(1, SeqCst);
    }
    extern "C" fn child() {
        FORKS.store(0, SeqCst);
        IN_USE.store(false, SeqCst);
    }
    // A `Once` could itself be inherited half done. Registering twice in a race does no harm.
    static REGISTERED: AtomicBool = AtomicBool::new(false);
    if !REGISTERED.load(SeqCst) {
        // SAFETY: the handlers only use atomics and sleep, which is allowed around a fork.
        REGISTERED.store(unsafe { libc::pthread_atfork(Some(prepare), Some(parent), Some(child)) } == 0, SeqCst);
    }
}

pub struct Sqlite {
    path: PathBuf,
    timeout: Duration,
    /// When the file was made, as seen before the last read or after the last write.
    made: String,
}

impl Sqlite {
    pub fn new(path: &str, timeout: Duration) -> Self {
        Self { path: path.into(), timeout, made: String::new() }
    }

    /// Notes when the file was made, which changes if a backup is put in its place. On Windows it does not, so there the
    /// time is left out.
    fn note_file(&mut self) {
        let made = self.path.metadata().and_then(|file| file.created()).ok().filter(|_| cfg!(unix));
        let made = made.and_then(|made| made.duration_since(UNIX_EPOCH).ok());
        self.made = made.map(|made| made.as_micros().to_string()).unwrap_or_default();
    }

    fn open(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        // SQLite's own waiting would hold up forks and other threads.
        connection.busy_timeout(Duration::ZERO)?;
        // Only EXTRA syncs the journal's removal, which is the commit. On macOS only `fullfsync` reaches the disk.
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
        Ok(connection)
    }

    fn run<T>(&self, statement: impl Fn(&Connection) -> rusqlite::Result<T>) -> Outcome<T> {
        let start = Instant::now();
        let mut longest_pause_us = 500;
        loop {
            if let Some(_turn) = Turn::try_take() {
                match self.open().and_then(|connection| statement(&connection)) {
                    Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
                    outcome => return outcome.map_err(fault),
                }
            }
            let Some(left) = self.timeout.checked_sub(start.elapsed()) else {
                return Err(Failure::passing("the file stayed locked; give snowmint a file of its own").into());
            };
            // At random, or processes that collided once would go on colliding.
            thread::sleep(left.min(Duration::from_micros(fastrand::u64(100..longest_pause_us))));
            longest_pause_us = (longest_pause_us * 2).min(16_000);
        }
    }
}

fn fault(error: rusqlite::Error) -> Fault {
    use ErrorCode::*;
    // SQLite has no code for this.
    if error.to_string().starts_with("no such table") {
        return Fault::NoTable;
    }
    let moved = error.sqlite_error().is_some_and(|error| error.extended_code.get() == ffi::SQLITE_READONLY_DBMOVED);
    Fault::Failed(match error.sqlite_error_code() {
        _ if moved => Failure::passing("the file was moved or deleted while in use"),
        Some(CannotOpen | PermissionDenied | ReadOnly) => {
            Failure::lasting(error).advise("the path is absolute, and its folder must exist and be writable")
        }
        Some(SystemIoFailure | DiskFull | OutOfMemory | DatabaseLocked | FileLockingProtocolFailed | SchemaChanged) => {
            Failure::passing(error)
        }
        _ => Failure::lasting(error),
    })
}

fn values<'a>(arguments: &'a [Argument]) -> impl Params + 'a {
    params_from_iter(arguments.iter().map(|argument| match *argument {
        Argument::Text(text) => Value::Text(text.into()),
        Argument::Integer(integer) => Value::Integer(integer),
    }))
}

impl Database for Sqlite {
    const CLOCK: &str = "CAST(round(unixepoch('subsec') * 1000) AS integer) * 1000";

    fn query(&mut self, statement: &str, arguments: &[Argument]) -> Outcome<Vec<Row>> {
        let text = |value: ValueRef| match value {
            ValueRef::Integer(integer) => Some(integer.to_string()),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            ValueRef::Null | ValueRef::Real(_) => None,
        };
        self.note_file();
        self.run(|connection| {
            let mut statement = connection.prepare(statement)?;
            let columns = statement.column_count();
            statement
                .query_map(values(arguments), |row| (0..columns).map(|at| row.get_ref(at).map(text)).collect())?
                .collect()
        })
    }

    fn execute(&mut self, statement: &str, arguments: &[Argument], _: &str) -> Outcome<Option<Row>> {
        let rows = self.run(|connection| connection.execute(statement, values(arguments)))?;
        self.note_file();
        Ok((rows > 0).then(|| vec![Some(String::new())]))
    }

    fn facts(_: Option<&str>) -> String {
        NO_FACTS.into()
    }

    fn incarnation(&self, _: &str) -> Option<Incarnation> {
        Some(Incarnation { name: self.made.clone(), ..Incarnation::default() })
    }
}
