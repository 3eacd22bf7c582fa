//! `snowmint codec`

use crate::failure::{Failure, Outcome};
use crate::flags::input;
use crate::{csv, decoder::Decoder, doubts::Doubts, output::Output, reader::Reader, rounding::RoundingFlag, source};
use snowmint_bindings::{Input, Value, codecs};
use snowmint_core::formats::codec::Codec;
use std::{env, path::PathBuf};

const VARIABLE: &str = "SNOWMINT_KEY";

#[derive(clap::Subcommand)]
pub enum Action {
    /// Turn a table's keys into public IDs
    Encode {
        #[command(flatten)]
        given: Conversion,
        #[command(flatten)]
        rounding: RoundingFlag,
    },
    /// Turn public IDs into a table's keys
    Decode(Conversion),
}

#[derive(clap::Args)]
pub struct Conversion {
    /// With none, they are read from standard input, one a line
    #[arg(value_name = "ID", allow_negative_numbers = true)]
    ids: Vec<String>,
    /// What the public IDs start with, before the underscore
    #[arg(long)]
    prefix: String,
    /// What the table's keys are: int or uuid [default: int]
    #[arg(long)]
    kind: Option<String>,
    /// The name of the environment variable that holds the secret key; repeat it for older keys [default: SNOWMINT_KEY]
    #[arg(long, value_name = "NAME")]
    key_env: Vec<String>,
    /// Use no secret key, as IdCodec.plain does
    #[arg(long, conflicts_with = "key_env")]
    plain: bool,
    /// Write this file to standard output with public_id or raw_id added; "-" is standard input
    #[arg(long, value_name = "FILE", requires = "column", conflicts_with = "ids")]
    csv: Option<PathBuf>,
    /// The CSV column that holds the IDs
    #[arg(long, value_name = "NAME", requires = "csv", conflicts_with = "ids")]
    column: Option<String>,
    /// Name the added column this instead
    #[arg(long, value_name = "NAME", requires = "csv", conflicts_with = "ids")]
    new_column: Option<String>,
}

impl Action {
    pub fn run(self, output: &mut Output) -> Outcome {
        let (decoder, given, rounding) = match self {
            Self::Encode { given, rounding } => (Decoder::ToPublic(given.codec()?), given, rounding),
            Self::Decode(given) => (Decoder::FromPublic(given.codec()?), given, RoundingFlag::default()),
        };
        let reader = Reader::new(decoder, false)?;
        Doubts::watch(&reader.decoder, &rounding, output, |doubts, output| match given.csv.zip(given.column) {
            Some((path, column)) => {
                let names = given.new_column.map_or_else(|| reader.decoder.columns(), |name| vec![name]);
                let added = csv::Added { names: &names, renamed_by: "--new-column" };
                csv::decode(&path, &column, added, &reader, doubts, output)
            }
            None => convert_each(&given.ids, &reader, doubts, output),
        })
    }
}

impl Conversion {
    fn codec(&self) -> Outcome<Codec> {
        let names = if self.key_env.is_empty() { &[VARIABLE.into()][..] } else { &self.key_env };
        let keys = (!self.plain).then(|| names.iter().map(|name| key_in(name)).collect::<Outcome<Vec<_>>>());
        Ok(codecs::codec(&self.prefix.as_str().into(), &input(&self.kind), keys.transpose()?.as_deref())?)
    }
}

fn key_in(variable: &str) -> Outcome<Input<'static>> {
    env::var(variable).map(|key| Input::Text(key.into())).map_err(|_| {
        // A name that is long enough to be a key may be the key itself.
        let shown = if variable.chars().count() < 32 { variable } else { "the variable that --key-env names" };
        Failure::usage(format!("the secret key is read from the environment, and {shown} is not set: set it"))
    })
}

/// Writes one result a line. A bad ID gives an empty one, so that results still line up with the input.
fn convert_each(ids: &[String], reader: &Reader, doubts: &mut Doubts, output: &mut Output) -> Outcome {
    let (mut cells, mut text) = (Vec::new(), String::new());
    source::each_item(ids, output, |item, line, output| {
        text.clear();
        let read = reader.read(csv::unwrapped(item), &mut cells);
        if let Ok(id) = read {
            doubts.check(id, &cells, || None)?;
        }
        match read {
            Ok(id) if output.json => return output.value(&reader.describe(id)?),
            Ok(_) => reader.decoder.write_cell(&cells[0], &output.zone, &mut text),
            Err(failure) => {
                let code = failure.code;
                output.report(&source::located(failure, line));
                if output.json {
                    return output.value(&Value::map([("error", code.into())]));
                }
            }
        }
        output.line(&text)
    })
}
