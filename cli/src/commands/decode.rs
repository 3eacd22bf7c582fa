//! `snowmint decode`

use crate::output::{Output, printable};
use crate::{csv, decoder::Decoder, doubts::Doubts, reader::Reader, records, rounding::RoundingFlag, source};
use crate::{failure::Outcome, flags::kind_help};
use snowmint_bindings::Value;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("file").args(["csv", "json_file"]))]
pub struct Decode {
    /// With none, they are read from standard input, one a line
    #[arg(value_name = "ID", allow_negative_numbers = true)]
    ids: Vec<String>,
    #[arg(long, help = kind_help(|_| true) + r#". If you don't know it, try "snowmint identify""#)]
    layout: String,
    /// decimal, hex, crockford32, base62 or base32-sortable [default: decimal]
    #[arg(long)]
    encoding: Option<String>,
    /// Read ObjectIds in the older form, with a machine and a process
    #[arg(long)]
    legacy: bool,
    /// Read a negative ID as one that overflowed a signed 64-bit column
    #[arg(long)]
    signed: bool,
    #[command(flatten)]
    rounding: RoundingFlag,
    /// Write this file to standard output with unix_ms, time and the fields added; "-" is standard input
    #[arg(long, value_name = "FILE", requires = "column", conflicts_with = "ids")]
    csv: Option<PathBuf>,
    /// The CSV column that holds the IDs
    #[arg(long, value_name = "NAME", requires = "csv", conflicts_with_all = ["ids", "json_file"])]
    column: Option<String>,
    /// Like --csv, for JSON Lines or a JSON array; with --json, only the records are written, one a line
    #[arg(long, value_name = "FILE", requires = "path", conflicts_with = "ids")]
    json_file: Option<PathBuf>,
    /// Where each JSON record has its ID, such as author.id, or messages[].id for records in a nested array
    #[arg(long, requires = "json_file", conflicts_with_all = ["ids", "csv"])]
    path: Option<String>,
    /// Put this before the names of the added columns or members
    #[arg(long, value_name = "TEXT", requires = "file", conflicts_with = "ids")]
    prefix: Option<String>,
}

impl Decode {
    pub fn run(self, output: &mut Output) -> Outcome {
        let decoder = Decoder::new(&self.layout, self.encoding.as_deref(), self.legacy)?;
        decoder.check_columns()?;
        let (reader, prefix) = (Reader::new(decoder, self.signed)?, self.prefix.unwrap_or_default());
        let names: Vec<_> = reader.decoder.columns().iter().map(|name| format!("{prefix}{name}")).collect();
        Doubts::watch(&reader.decoder, &self.rounding, output, |doubts, output| {
            if let Some((file, column)) = self.csv.zip(self.column) {
                let added = csv::Added { names: &names, renamed_by: "--prefix, as in --prefix id_" };
                csv::decode(&file, &column, added, &reader, doubts, output)
            } else if let Some((file, path)) = self.json_file.zip(self.path) {
                records::decode(&file, &path, &names, &reader, doubts, output)
            } else {
                decode_each(&self.ids, &reader, doubts, output)
            }
        })
    }
}

fn decode_each(ids: &[String], reader: &Reader, doubts: &mut Doubts, output: &mut Output) -> Outcome {
    let (columns, mut cells, mut text) = (reader.decoder.columns(), Vec::new(), String::new());
    source::each_item(ids, output, |item, line, output| {
        let read = reader.read(csv::unwrapped(item), &mut cells);
        if let Ok(id) = read {
            doubts.check(id, &cells, || line.map(|line| format!("line {line}")))?;
        }
        match read {
            Ok(id) if output.json => output.value(&reader.describe(id)?),
            Ok(id) => {
                id.clone_into(&mut text);
                for (name, cell) in columns.iter().zip(&cells).filter(|(_, cell)| **cell != Value::Nothing) {
                    text.extend(["  ", name, "="]);
                    reader.decoder.write_cell(cell, &output.zone, &mut text);
                }
                output.line(&text)
            }
            // A bad ID keeps its place, so that results still line up with the input.
            Err(failure) => {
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
