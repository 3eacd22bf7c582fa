//! Prints IDs of worker 1, and then why a lease fails in a build with no store.

use snowmint::{IdGenerator, Lease};

fn main() -> snowmint::Result<()> {
    let ids = IdGenerator::builder("standard").field("worker", 1).build()?;
    let mut request = String::new();
    while std::io::stdin().read_line(&mut request).is_ok_and(|length| length > 0) {
        let made: snowmint::Result<Vec<u64>> = (0..50_000).map(|_| ids.next_id()).collect();
        println!("{:?}", made?);
    }
    let lease = Lease::builder("redis://127.0.0.1:1").build()?;
    println!("{}", IdGenerator::builder("standard").lease("worker", lease).build()?.next_id().unwrap_err());
    Ok(())
}
