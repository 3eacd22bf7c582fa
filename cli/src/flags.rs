//! Flags as the libraries take them, so that checking a value and wording its error happen there.

use snowmint_bindings::{Input, Named};

pub fn input(flag: &Option<String>) -> Input<'_> {
    flag.as_deref().map_or(Input::Nothing, Input::from)
}

/// Options under the libraries' names for them.
pub fn named<'a, const N: usize>(flags: [(&str, &'a Option<String>); N]) -> Vec<Named<'a>> {
    flags.map(|(name, flag)| (name.into(), input(flag))).into()
}
