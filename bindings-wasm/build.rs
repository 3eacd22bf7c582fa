//! Halves the stack. Constants lie after it, and an address under 1 MiB takes a byte less in the code.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-examples=-zstack-size={}", 512 * 1024);
    }
}
