//! The store interface on SQLite, which also covers the statements that the SQL stores share.
#![cfg(feature = "sqlite")]

use snowmint_stores::{Address, Advance, SegmentRow, Store};
use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant, SystemTime},
};

fn connect(folder: &Path, timeout_ms: u64) -> Box<dyn Store> {
    let address = Address::parse(&format!("sqlite:///{}", folder.join("ids.db").display())).unwrap();
    address.connect(Duration::from_millis(timeout_ms)).unwrap()
}

#[test]
fn a_swap_needs_the_exact_old_value() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = connect(folder.path(), 5_000);
    assert!(!store.swap("shop", "1", Some("a"), "b").unwrap());
    assert!(store.swap("shop", "1", None, "a").unwrap());
    for old in [None, Some("A"), Some("a "), Some("")] {
        assert!(!store.swap("shop", "1", old, "b").unwrap());
    }
    assert!(store.swap("shop", "1", Some("a"), "b").unwrap());
    assert_eq!(store.read("shop", &["1"]).unwrap().records["1"], "b");
}

#[test]
fn a_read_gives_the_clock_and_only_the_records_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = connect(folder.path(), 5_000);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    assert!((store.read("shop", &[]).unwrap().now.unix_ms() - now).abs() < 5_000);
    for (namespace, key) in [("shop", "1"), ("shop", "2"), ("other", "3")] {
        assert!(store.swap(namespace, key, None, "a").unwrap());
    }
    let mut keys = |keys: &[&str]| store.read("shop", keys).unwrap().records.into_keys().collect::<Vec<_>>();
    assert_eq!(keys(&[]), ["1", "2"]);
    assert_eq!(keys(&["2", "3"]), ["2"]);
    assert_eq!(keys(&["2"; 300]), ["2"]);
    assert!(keys(&["3"]).is_empty());
}

#[test]
fn a_deleted_file_reads_as_empty_and_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = connect(folder.path(), 5_000);
    assert!(store.swap("shop", "1", None, "a").unwrap());
    std::fs::remove_file(folder.path().join("ids.db")).unwrap();
    assert!(store.read("shop", &[]).unwrap().records.is_empty());
    assert!(store.swap("shop", "1", None, "b").unwrap());
}

#[test]
fn a_segment_keeps_every_digit() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = connect(folder.path(), 5_000);
    let row = SegmentRow { max_id: i64::MAX - 2, step: 1 };
    assert_eq!(store.read_segment("order").unwrap(), None);
    assert!(store.create_segment("order", SegmentRow { step: 1 << 31, ..row }).unwrap_err().lasting);
    assert!(store.create_segment("order", row).unwrap());
    assert!(!store.create_segment("order", SegmentRow { max_id: 1, step: 1 }).unwrap());
    assert_eq!(store.advance_segment("order", i64::MAX - 1, i64::MAX).unwrap(), Advance::Lost);
    assert_eq!(store.advance_segment("order", i64::MAX - 2, i64::MAX).unwrap(), Advance::Won);
    assert_eq!(store.read_segment("order").unwrap(), Some((SegmentRow { max_id: i64::MAX, step: 1 }, None)));
}

#[test]
fn one_of_many_racing_creators_wins() {
    let folder = tempfile::tempdir().unwrap();
    let race = || connect(folder.path(), 20_000).swap("shop", "1", None, "a").unwrap();
    let wins = thread::scope(|scope| [(); 8].map(|()| scope.spawn(race)).map(|racer| racer.join().unwrap()));
    assert_eq!(wins.iter().filter(|&&won| won).count(), 1);
}

#[test]
fn a_locked_file_is_a_passing_failure_and_a_missing_folder_a_lasting_one() {
    let folder = tempfile::tempdir().unwrap();
    assert!(connect(&folder.path().join("missing"), 5_000).read("shop", &[]).unwrap_err().lasting);
    let _no_forks = FORKS.lock().unwrap();
    let other = rusqlite::Connection::open(folder.path().join("ids.db")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let start = Instant::now();
    assert!(!connect(folder.path(), 100).swap("shop", "1", None, "a").unwrap_err().lasting);
    assert!(start.elapsed() < Duration::from_secs(3));
}

/// Keeps the test that calls SQLite directly apart from the one that forks.
static FORKS: std::sync::Mutex<()> = std::sync::Mutex::new(());

#[cfg(unix)]
#[test]
fn a_child_forked_during_a_write_can_write() {
    let _forks = FORKS.lock().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let write = |key: String| connect(folder.path(), 20_000).swap("shop", &key, None, "a") == Ok(true);
    let done = AtomicBool::new(false);
    let statuses: Vec<_> = thread::scope(|scope| {
        scope.spawn(|| {
            for round in (0..).take_while(|_| !done.load(Relaxed)) {
                assert!(write(format!("parent{round}")));
                thread::sleep(Duration::from_millis(1));
            }
        });
        let fork = |round| {
            let mut status = -1;
            // SAFETY: the child uses only the allocator and the store, which are ready for a fork, and never returns.
            unsafe {
                match libc::fork() {
                    0 => libc::_exit(!write(format!("child{round}")) as i32),
                    child => libc::waitpid(child, &mut status, 0),
                };
            }
            status
        };
        let statuses = (0..20).map(fork).collect();
        done.store(true, Relaxed);
        statuses
    });
    assert_eq!(statuses, [0; 20]);
}
