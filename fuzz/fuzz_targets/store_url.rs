//! A URL's parts survive percent-encoding, and its password is never shown, whether it was encoded or not.
#![no_main]

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use snowmint_stores::Address;

const SCHEMES: [&str; 8] = ["postgres", "mysql", "redis", "rediss", "redis+sentinel", "unix", "zk", "sqlite"];
/// It stands for each `$` in a password, so that any piece of one can be recognised.
const SECRET: &str = "hunter2";

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (scheme, text) = (SCHEMES[usize::from(input.0) % SCHEMES.len()], input.1);
    let mut parts = text.splitn(3, '\n');
    let [password, user, rest] = std::array::from_fn(|_| parts.next().unwrap_or(""));
    _ = format!("{:?}", Address::parse(&format!("{scheme}://{text}")));
    check_parts(user, password, rest);
    if !rest.contains(['2', '%']) {
        check_secrecy(scheme, &password.replace('$', SECRET), rest);
    }
});

fn check_parts(user: &str, password: &str, database: &str) {
    let encoded = [user, password, database].map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string());
    let [encoded_user, encoded_password, encoded_database] = &encoded;
    let is_plain = |part: &str| !part.is_empty() && !part.contains(|c: char| c.is_control() || ":/=&;".contains(c));
    if !is_plain(user) || !is_plain(database) || password.is_empty() || password.contains('\0') {
        return;
    }
    for url in [
        format!("postgres://{encoded_user}:{encoded_password}@db:1/{encoded_database}"),
        format!("postgres://db:1?user={encoded_user}&password={encoded_password}&dbname={encoded_database}"),
    ] {
        let address = Address::parse(&url).unwrap();
        assert_eq!(address.to_string(), format!("postgres://{user}:***@db:1/{database}"));
        assert_eq!(address.password.as_deref(), Some(password));
    }
}

fn check_secrecy(scheme: &str, password: &str, rest: &str) {
    let is_shown = |parsed: &snowmint_core::Result<Address>| format!("{parsed:?}").contains(SECRET);
    assert!(!is_shown(&Address::parse(&format!("{scheme}://me:{password}@db/0{rest}"))));
    for name in ["password", "sentinel_password"] {
        let parsed = Address::parse(&format!("{scheme}://db/0?{name}={password}&{rest}"));
        // In a URL that is accepted, whatever follows an `&` was a parameter of its own.
        assert!(!is_shown(&parsed) || parsed.is_ok() && password.contains('&'), "{parsed:?}");
    }
}
