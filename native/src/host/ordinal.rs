//! A worker from a StatefulSet pod's name.

use snowmint_core::{Quoted, Result, error, text::trim};

/// The number that ends a StatefulSet pod's name, for use as a worker. The default name is this host's.
///
/// ```
/// assert_eq!(snowmint::host_ordinal(Some("web-3"))?, 3);
/// # Ok::<(), snowmint::Error>(())
/// ```
pub fn host_ordinal(name: Option<&str>) -> Result<u64> {
    let host = gethostname::gethostname();
    let host = host.to_string_lossy();
    let name = Quoted(name.unwrap_or(&host));
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let ordinal = || {
        let (set, ordinal) = trim(name.0).split('.').next()?.rsplit_once('-')?;
        // A Deployment's pods end in five random characters, at times all digits, and nodes are often named for an
        // address. Neither number is unique.
        let is_address = set.rsplit('-').take(2).filter(|part| is_number(part)).count() == 2;
        (is_number(ordinal) && ordinal.len() < 5 && !is_address).then_some(ordinal)
    };
    let Some((digits, Ok(ordinal))) = ordinal().map(|digits| (digits, digits.parse())) else {
        return Err(error!(InvalidField, "{name} is not a StatefulSet pod's name, such as web-3: use a lease instead"));
    };
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(error!(
            InvalidField,
            "{name} is not a StatefulSet pod's name, since an ordinal has no leading zero, so another host's name may \
             end in the same number. Use a lease or, if no other host has this worker, pass {ordinal} itself"
        ));
    }
    Ok(ordinal)
}
