//! Flags as the libraries take them, so that checking a value and wording its error happen there.

use crate::failure::{Failure, Outcome};
use snowmint_bindings::{Input, Named};
use snowmint_core::kinds::{self, Row};
use snowmint_core::{FieldValue, Quoted};

/// The help for an argument that names a kind of ID, in a command that takes these formats.
pub fn kind_help(takes: fn(&Row) -> bool) -> String {
    format!("A preset, a spec, or one of: {}", kinds::names(takes))
}

pub fn input(flag: &Option<String>) -> Input<'_> {
    flag.as_deref().map_or(Input::Nothing, Input::from)
}

/// Options under the libraries' names for them.
pub fn named<'a, const N: usize>(flags: [(&str, &'a Option<String>); N]) -> Vec<Named<'a>> {
    flags.map(|(name, flag)| (name.into(), input(flag))).into()
}

/// The values of `--field NAME=VALUE`.
pub fn fields(flags: &[String]) -> Outcome<Vec<Named<'_>>> {
    let refuse =
        |flag| Failure::usage(format!("--field is {}, but must be NAME=VALUE, as in worker=1", FieldValue::from(flag)));
    let is_named = |(name, _): &(&str, &str)| !name.contains([':', '@']);
    let pairs = flags.iter().map(|flag| flag.split_once('=').filter(is_named).ok_or_else(|| refuse(flag)));
    pairs.map(|pair| pair.map(|(name, value)| (name.into(), value.into()))).collect()
}

pub fn check_given_once<'a>(mut fields: impl Iterator<Item = &'a str>) -> Outcome {
    let mut seen = std::collections::HashSet::new();
    match fields.find(|name| !seen.insert(*name)) {
        Some(name) => Err(Failure::usage(format!("the field {} is given twice: keep one", Quoted(name)))),
        None => Ok(()),
    }
}
