//! A call's arguments. A layout is passed as its spec, and an object as its names and values in turn.

use snowmint_bindings::{Input, Named, generators};
use snowmint_core::snowflake::issuing::Options;
use snowmint_core::{Quoted, Result, error};

/// The arguments of one call.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub(crate) &'a [Input<'a>]);

impl<'a> Arguments<'a> {
    /// One argument, which is empty if it was left out.
    pub fn at(self, index: usize) -> &'a Input<'a> {
        self.0.get(index).unwrap_or(&Input::Nothing)
    }

    /// The arguments from `start` on.
    pub fn rest(self, start: usize) -> &'a [Input<'a>] {
        self.0.get(start..).unwrap_or_default()
    }

    /// The value of a function's only option, from the object that begins at `start`.
    pub fn only_option(self, start: usize, only: &str) -> Result<&'a Input<'a>> {
        self.rest(start).chunks_exact(2).try_fold(&Input::Nothing, |_, pair| match name_of(&pair[0]) {
            name if name == only => Ok(&pair[1]),
            name => Err(error!(InvalidOption, "{} is not an option; the only one is `{only}`", Quoted(&name))),
        })
    }

    /// The values of a function's two options, from the object that begins at `start`.
    pub fn options(self, start: usize, [first, second]: [&str; 2]) -> Result<[&'a Input<'a>; 2]> {
        let mut values = [&Input::Nothing; 2];
        for pair in self.rest(start).chunks_exact(2) {
            let name = name_of(&pair[0]);
            if name != first && name != second {
                let name = Quoted(&name);
                return Err(error!(InvalidOption, "{name} is not an option; those are `{first}` and `{second}`"));
            }
            let place = usize::from(name == second);
            match (values[place], &pair[1]) {
                (_, Input::Nothing) => {}
                (Input::Nothing, given) => values[place] = given,
                _ => return Err(error!(InvalidOption, "`{name}` is given twice: keep one")),
            }
        }
        Ok(values)
    }
}

fn name_of(key: &Input) -> String {
    if let Input::Text(name) = key { String::from(&**name) } else { format!("{key}") }
}

/// Pairs up an object's names and values.
pub fn named<'a>(flat: &[Input<'a>]) -> Vec<Named<'a>> {
    flat.chunks_exact(2).map(|pair| (name_of(&pair[0]), pair[1].clone())).collect()
}

/// The options of more than one word, as JavaScript and the core spell them.
const RESPELT: [(&str, &str); 6] = [
    ("maxRollbackMs", "max_rollback_ms"),
    ("borrowMs", "borrow_ms"),
    ("sequenceStart", "sequence_start"),
    ("stateDir", "state_dir"),
    ("ttlMs", "ttl_ms"),
    ("timeoutMs", "timeout_ms"),
];

/// Reads an object of options, and respells their names as the core has them.
pub fn named_options<'a>(flat: &[Input<'a>]) -> Result<Vec<Named<'a>>> {
    let mut options = named(flat);
    for (name, _) in &mut options {
        match RESPELT.iter().find(|(ours, cores)| name == ours || name == cores) {
            Some((ours, cores)) if name == ours => *name = (*cores).into(),
            Some((ours, _)) => return Err(error!(InvalidOption, "{name} is not an option: write {ours}")),
            None => {}
        }
    }
    Ok(options)
}

/// Reads a generator's options.
pub fn options(flat: &[Input]) -> Result<Options> {
    generators::options(&named_options(flat)?)
}
