//! The crate as a Rust program uses it.

use snowmint::{Code, IdGenerator, IdGeneratorBuilder, Layout, Lease, Segments, SequenceStart, State, Time};
use std::{collections::HashSet, thread, time::Duration};
use tempfile::TempDir;

fn standard() -> IdGeneratorBuilder {
    IdGenerator::builder("standard")
}

fn on_host(folder: &TempDir, worker: u64) -> IdGenerator {
    standard().field("worker", worker).state_dir(folder.path()).build().unwrap()
}

fn lease() -> Lease {
    Lease::builder("redis://user:hunter2@127.0.0.1:1").build().unwrap()
}

#[test]
fn clones_and_separate_generators_of_one_worker_never_repeat_across_threads() {
    let folder = TempDir::new().unwrap();
    let ids = on_host(&folder, 1);
    let generators = [ids.clone(), on_host(&folder, 1), on_host(&folder, 2).with_fields([("worker", 1)]).unwrap(), ids];
    let threads = generators.map(|ids| {
        thread::spawn(move || {
            [ids.batch(20_000).unwrap(), (0..20_000).map(|_| ids.next_id().unwrap()).collect()].concat()
        })
    });
    let made = threads.map(|thread| thread.join().unwrap());
    assert!(made.iter().all(|ids| ids.is_sorted()));
    assert_eq!(made.iter().flatten().collect::<HashSet<_>>().len(), 160_000);
    let layout: Layout = "standard".parse().unwrap();
    assert!(layout.decode_many(&made.concat()).unwrap()["worker"].iter().all(|worker| *worker == 1));
}

#[test]
fn a_bad_layout_field_or_option_is_refused_by_build() {
    let worker = || standard().field("worker", 1);
    let cases = [
        (IdGenerator::builder("standrad"), Code::InvalidLayout),
        (IdGenerator::builder("tiktok").field("opaque", 1), Code::InvalidLayout),
        (standard(), Code::InvalidField),
        (standard().field("worker", -1), Code::InvalidField),
        (standard().field("worker", 1024), Code::InvalidField),
        (standard().field("worker", "one"), Code::InvalidField),
        (worker().field("worker", 2), Code::InvalidField),
        (worker().field("sequence", 0), Code::InvalidField),
        (worker().lease("worker", lease()), Code::InvalidField),
        (standard().lease("wroker", lease()), Code::InvalidField),
        (standard().lease("worker", lease()).clock(|| Time::UNIX_EPOCH), Code::InvalidField),
        (IdGenerator::builder("twitter").lease("worker", lease()).lease("datacenter", lease()), Code::InvalidField),
        (standard().lease("worker", lease()).state(State::Host), Code::InvalidOption),
        (worker().borrow(Duration::MAX), Code::InvalidOption),
        (worker().state_dir("relative"), Code::InvalidOption),
        (worker().state(State::Process).state_dir(std::env::temp_dir()), Code::InvalidOption),
    ];
    for (builder, code) in cases {
        let shown = format!("{builder:?}");
        assert_eq!(builder.build().unwrap_err().code(), code, "{shown}");
    }
}

#[test]
fn bad_store_options_are_refused_by_build() {
    let (lease, segments) =
        (|| Lease::builder("redis://127.0.0.1:1"), |tag| Segments::builder("redis://127.0.0.1:1", tag));
    let (low, high) = (9, 3);
    let errors = [
        Lease::builder("http://127.0.0.1:1").build().err(),
        lease().namespace("two words").build().err(),
        lease().range(low..=high).build().err(),
        lease().ttl(Duration::from_millis(99)).build().err(),
        lease().timeout(Duration::ZERO).build().err(),
        segments("").build().err(),
        segments("order").stride(2).build().err(),
        segments("order").offset(3).stride(2).build().err(),
        segments("order").offset(0).stride(0).build().err(),
    ];
    assert_eq!(errors.map(|error| error.map(|error| error.code())), [Some(Code::InvalidOption); 9]);
}

#[test]
fn bits_outside_a_generators_own_fields_are_refused_even_to_a_binding() {
    let folder = TempDir::new().unwrap();
    let (fixed, leased) = (on_host(&folder, 1), standard().lease("worker", lease()).build().unwrap());
    fixed.next_id().unwrap();
    for bits in [1, 1 << 22, 1 << 63] {
        assert!(fixed.source().with_bits(bits).is_err() && fixed.source().try_claim_with(bits, 1).is_none());
    }
    assert!(leased.source().with_bits(1 << 12).is_err());
    assert_eq!(leased.with_fields([("worker", 1)]).unwrap_err().code(), Code::InvalidField);
}

#[test]
fn a_test_clock_gives_the_same_ids_again_and_never_waits() {
    let now: Time = "2026-06-01".parse().unwrap();
    let build =
        || standard().field("worker", 3).sequence_start(SequenceStart::Zero).clock(move || now).build().unwrap();
    let (first, second) = (build(), build());
    let id = first.layout().compose(now, [("worker", 3), ("sequence", 0)]).unwrap();
    assert_eq!((first.next_id(), second.batch(4_096).unwrap()[0]), (Ok(id), id));
    assert_eq!(second.next_id().unwrap_err().code(), Code::SequenceExhausted);
}

#[test]
fn a_batch_over_the_limit_is_refused_before_it_is_allocated() {
    let ids = on_host(&TempDir::new().unwrap(), 1);
    assert_eq!((ids.batch(0), ids.batch(usize::MAX).unwrap_err().code()), (Ok(Vec::new()), Code::InvalidOption));
}

#[test]
fn nothing_shows_a_password() {
    let url = "redis://user:hunter2@127.0.0.1:1";
    let shown = [
        format!("{:?} {:?} {}", Lease::builder(url), lease(), lease()),
        format!("{:?} {:?}", Segments::builder(url, "order"), Segments::builder(url, "order").build()),
        format!("{:?} {:?}", standard().lease("worker", lease()), standard().lease("worker", lease()).build()),
    ];
    assert!(shown.iter().all(|text| !text.contains("hunter2")), "{shown:?}");
}

#[cfg(feature = "async")]
#[tokio::test]
async fn async_calls_leave_the_thread_free_while_they_wait() {
    let folder = TempDir::new().unwrap();
    let ids = IdGenerator::builder("js53").field("worker", 1).state_dir(folder.path()).build().unwrap();
    let other_task = tokio::spawn(async {});
    let batch = ids.batch_async(1_000).await.unwrap();
    assert!(other_task.is_finished());
    let later = tokio::spawn(async move { ids.next_id_async().await }).await.unwrap().unwrap();
    assert!(batch.is_sorted_by(|a, b| a < b) && batch.len() == 1_000 && later > batch[999]);
}

#[cfg(feature = "sqlite")]
#[test]
fn leases_get_different_workers_and_segments_count_up() {
    let folder = TempDir::new().unwrap();
    let url = format!("sqlite://{}", folder.path().join("ids.db").display());
    let lease = || Lease::builder(&url).range(5..=6).build().unwrap();
    lease().init(true).unwrap();
    let generators = [lease(), lease()].map(|lease| standard().lease("worker", lease).build().unwrap());
    let worker = |ids: &IdGenerator| ids.layout().decode(ids.next_id().unwrap()).unwrap().field("worker").unwrap();
    assert_eq!(generators.iter().map(worker).collect::<HashSet<_>>(), [5, 6].into());
    generators.iter().for_each(IdGenerator::close);

    let orders = Segments::builder(&url, "order").build().unwrap();
    orders.create(100, 2).unwrap();
    assert_eq!((orders.next_id(), orders.clone().batch(4)), (Ok(100), Ok(vec![101, 102, 103, 104])));
}

#[test]
fn a_url_as_a_fields_value_is_a_lease_whose_password_is_not_shown() {
    let builder = standard().field("worker", "redis://:secret@127.0.0.1?namespace=shop");
    assert!(!format!("{builder:?}").contains("secret"));
    let shown = format!("{:?}", builder.build().unwrap());
    assert!(shown.contains("leased") && !shown.contains("secret"));
}

#[test]
fn a_generator_that_is_refused_leaves_its_lease_free() {
    let lease = lease();
    let lacking_a_datacenter = IdGenerator::builder("twitter").lease("worker", lease.clone()).build();
    assert_eq!(lacking_a_datacenter.unwrap_err().code(), Code::InvalidField);
    assert!(standard().lease("worker", lease).build().is_ok());
}

#[test]
fn settings_may_be_owned_text_and_borrowed_maps() {
    let (spec, worker) = (String::from("standard"), String::from("7"));
    let ids = IdGenerator::builder(&spec).field("worker", &worker).clock(|| "2026-06-01".parse().unwrap());
    let ids = ids.build().unwrap().with_fields(&std::collections::HashMap::from([("worker", 8)])).unwrap();
    assert_eq!(ids.layout().decode(ids.next_id().unwrap()).unwrap().field("worker"), Some(8));
    assert!(snowmint::Backfill::new(spec, [("worker", 1)]).is_ok());
}

#[test]
fn less_than_a_millisecond_can_be_borrowed() {
    let layout = IdGenerator::builder("time:50,sequence:1;tick=100us;epoch=2026-01-01");
    let ids = layout.borrow(Duration::from_micros(900)).clock(|| "2026-06-01".parse().unwrap()).build().unwrap();
    assert_eq!(ids.batch(20).unwrap().len(), 20);
    assert_eq!(ids.next_id().unwrap_err().code(), Code::SequenceExhausted);
}

#[test]
fn a_layout_in_its_last_year_is_logged_once() {
    struct Kept(std::sync::Mutex<Vec<String>>);
    impl log::Log for Kept {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(format!("{} {} {}", record.target(), record.level(), record.args()));
        }
        fn flush(&self) {}
    }
    static KEPT: Kept = Kept(std::sync::Mutex::new(Vec::new()));
    log::set_logger(&KEPT).unwrap();
    log::set_max_level(log::LevelFilter::Info);

    let spec = format!("time:20,sequence:12;tick=1s;epoch={}s", Time::from(std::time::SystemTime::now()).unix_s());
    for _ in 0..2 {
        IdGenerator::builder(&spec).build().unwrap();
    }
    let is_it = |line: &&String| line.starts_with("snowmint WARN") && line.ends_with("[layout_expiring]");
    assert_eq!(KEPT.0.lock().unwrap().iter().filter(is_it).count(), 1);
}
