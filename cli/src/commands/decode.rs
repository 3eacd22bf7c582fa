//! `snowmint decode`

use crate::failure::{Failure, Outcome};
use crate::output::{Output, printable};
use crate::{csv, decoder::Decoder, source};
use snowmint_bindings::Value;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Decode {
    /// With none, they are read from standard input, one a line
    #[arg(value_name = "ID", allow_negative_numbers = true)]
    ids: Vec<String>,
    /// A preset, a spec, "objectid", "uuid", "ulid" or "typeid"; if you don't know it, try "snowmint identify"
    #[arg(long)]
    layout: String,
    /// decimal, hex, crockford32, base62 or base32-sortable [default: decimal]
    #[arg(long)]
    encoding: Option<String>,
    /// Read ObjectIds in the older form, with a machine and a process
    #[arg(long)]
    legacy: bool,
    /// Write this file to standard output with unix_ms, time and the fields added; "-" is standard input
    #[arg(long, value_name = "FILE", requires = "column", conflicts_with = "ids")]
    csv: Option<PathBuf>,
    /// The CSV column that holds the IDs
    #[arg(long, value_name = "NAME", requires = "csv", conflicts_with = "ids")]
    column: Option<String>,
    /// Put this before the names of the added columns
    #[arg(long, value_name = "TEXT", requires = "csv", conflicts_with = "ids")]
    prefix: Option<String>,
}

impl Decode {
    pub fn run(self, output: &mut Output) -> Outcome {
        let decoder = Decoder::new(&self.layout, self.encoding.as_deref(), self.legacy)?;
        match self.csv.zip(self.column) {
            Some((path, column)) => {
                let prefix = self.prefix.unwrap_or_default();
                let names: Vec<_> = decoder.columns().iter().map(|name| format!("{prefix}{name}")).collect();
                csv::decode(
                    &path,
                    &column,
                    csv::Added { names: &names, renamed_by: "--prefix, as in --prefix id_" },
                    &decoder,
                    output,
                )
            }
            None => decode_each(&self.ids, &decoder, output),
        }
    }
}

fn decode_each(ids: &[String], decoder: &Decoder, output: &mut Output) -> Outcome {
    let (columns, mut cells, mut text) = (decoder.columns(), Vec::new(), String::new());
    source::each_item(ids, output, |item, line, output| {
        let id = csv::unwrapped(item);
        let decoded =
            if output.json { decoder.describe(id).map(Some) } else { decoder.cells(id, &mut cells).map(|()| None) };
        match decoded {
            Ok(Some(value)) => output.value(&value),
            Ok(None) => {
                id.clone_into(&mut text);
                for (name, cell) in columns.iter().zip(&cells).filter(|(_, cell)| **cell != Value::Nothing) {
                    text.extend(["  ", name, "="]);
                    decoder.write_cell(cell, &output.zone, &mut text);
                }
                output.line(&text)
            }
            // A bad ID keeps its place, so that results still line up with the input.
            Err(error) => {
                let failure = Failure::from(error);
                let code = failure.code;
                // A store's URL in the wrong place must not bring its password into the output.
                let item = if item.contains("://") { "URL" } else { item };
                output.report(&source::located(failure, line));
                match output.json {
                    true => output.value(&Value::map([("input", item.into()), ("error", code.into())])),
                    false => output.line(&format!("{}  error={code}", printable(item, &[]))),
                }
            }
        }
    })
}
