//! A worker from a StatefulSet pod's name.

use crate::process::warnings::warn_once;
use snowmint_core::{Input, Result, error};

/// The number that ends `name`, or else this host's name, as in `web-3`.
pub fn host_ordinal(name: &Input) -> Result<u64> {
    let host = gethostname::gethostname();
    let name = if *name == Input::Nothing { &Input::Text(host.to_string_lossy()) } else { name };
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let ordinal = || {
        let (set, ordinal) = name.text()?.split('.').next()?.rsplit_once('-')?;
        // A Deployment's pods end in five random characters, at times all digits, and nodes are often named for an
        // address. Neither number is unique.
        let is_address = set.rsplit('-').take(2).filter(|part| is_number(part)).count() == 2;
        (is_number(ordinal) && ordinal.len() < 5 && !is_address).then_some(ordinal)
    };
    let Some((digits, Ok(ordinal))) = ordinal().map(|digits| (digits, digits.parse())) else {
        return Err(error!(InvalidField, "{name} is not a StatefulSet pod's name, such as web-3: use a lease instead"));
    };
    if digits.len() > 1 && digits.starts_with('0') {
        warn_once!(
            "{name} is taken as ordinal {ordinal}, but is no StatefulSet pod's name, since an ordinal has no leading \
             zero. Any other host whose name ends in that number will repeat its IDs: if there can be one, use a lease"
        );
    }
    Ok(ordinal)
}
