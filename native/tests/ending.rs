//! A Rust program gives its lease back as it ends, though nothing drops or closes it.

#![cfg(all(unix, feature = "sqlite"))]

use snowmint::{IdGenerator, Lease};
use std::{env, process::Command, sync::LazyLock};
use tempfile::TempDir;

const URL: &str = "SNOWMINT_TEST_STORE";
const NAME: &str = "a_lease_in_a_static_and_one_from_a_url_are_given_back_at_the_end";

/// What the test does when it runs itself as a child.
fn take_two_workers(url: &str) {
    static IDS: LazyLock<IdGenerator> = LazyLock::new(|| {
        let lease = Lease::builder(&env::var(URL).unwrap()).build().unwrap();
        IdGenerator::builder("standard").lease("worker", lease).build().unwrap()
    });
    IDS.next_id().unwrap();
    IdGenerator::builder("standard").field("worker", url).build().unwrap().next_id().unwrap();
}

#[test]
fn a_lease_in_a_static_and_one_from_a_url_are_given_back_at_the_end() {
    if let Ok(url) = env::var(URL) {
        return take_two_workers(&url);
    }
    let folder = TempDir::new().unwrap();
    let url = format!("sqlite://{}/ids.db", folder.path().display());
    let child = Command::new(env::current_exe().unwrap()).arg(NAME).env(URL, &url).output().unwrap();
    assert!(child.status.success(), "{child:?}");
    let workers = Lease::builder(&url).build().unwrap().list().unwrap().workers;
    assert_eq!(workers.values().map(|record| record.until).collect::<Vec<_>>(), [None, None]);
}
