//! Writes one record back, with what its ID says added.

use super::object::{Object, id_in, unquoted};
use super::{RENAME, path::Path, walk::Walk, window::Window};
use crate::csv::{NULLS, unwrapped};
use crate::failure::{Failure, Outcome, listed};
use crate::{doubts::Doubts, json::Json, output::Output, reader::Reader, source::TextFile};
use snowmint_bindings::Value;
use snowmint_core::{Quoted, error};

pub struct Records<'a> {
    path: &'a Path,
    /// The keys to add.
    names: &'a [String],
    reader: &'a Reader,
    doubts: &'a mut Doubts,
    cells: Vec<Value>,
    pub count: u64,
    /// Whether the array that the path names has been seen.
    pub has_array: bool,
    /// Whether any record had something at the path, if only null.
    has_id: bool,
    /// The first record's keys, for the message if no record has the path.
    first_keys: Option<String>,
}

impl<'a> Records<'a> {
    pub fn new(path: &'a Path, names: &'a [String], reader: &'a Reader, doubts: &'a mut Doubts) -> Self {
        let (cells, first_keys) = Default::default();
        Self { path, names, reader, doubts, cells, count: 0, has_array: false, has_id: false, first_keys }
    }

    pub fn write(&mut self, record: &[u8], line: u64, output: &mut Output) -> Outcome {
        self.count += 1;
        self.cells.clear();
        let count = self.count;
        // Where many records share a line, a message needs the record's number too.
        let place = || if count == line { format!("line {line}") } else { format!("line {line}, record {count}") };
        let text = String::from_utf8_lossy(record);

        if self.path.to_id.is_empty() {
            self.has_id = true;
            self.read(Ok(&text), place, output)?;
            return emit(&self.extended(&[b"{\"id\":", record, b"}"].concat(), output), output);
        }
        let Some(object) = Object::parse(&text) else {
            if text != "null" {
                let fix = match text.starts_with('[') {
                    true => "export each row as an object, which can take the added members",
                    false => "for an array of IDs alone, end --path with []",
                };
                output.report(&Failure::input(format!("{} is not an object: {fix}", Quoted(&text))).at(place()));
            }
            return emit(record, output);
        };
        if let Some((key, _)) = object.0.iter().find(|(key, _)| self.names.iter().any(|name| name == key)) {
            let failure =
                Failure::input(format!("there is already a member named {}: {RENAME}", Quoted(key))).at(place());
            // A clash in the first record is most likely in all of them, so it stops the file.
            if count == 1 {
                return Err(failure);
            }
            output.report(&failure);
            return emit(record, output);
        }
        self.first_keys.get_or_insert_with(|| keys_of(&object));
        let found = self.find(&object).transpose();
        self.has_id |= found.is_some();
        found.map(|json| self.read(json, place, output)).transpose()?;
        emit(&self.extended(record, output), output)
    }

    /// Writes all of `file` back, but for a byte order mark, which many JSON readers refuse.
    pub fn write_file(mut self, file: TextFile, output: &mut Output) -> Outcome {
        let Path { shown: path, to_records, .. } = self.path;
        Walk { window: Window::new(file.text, file.name), records: &mut self, output }.file(to_records)?;
        // One record may lack the ID, but if all do then the path is mistaken.
        match self.first_keys {
            Some(keys) if !self.has_id => Err(Failure::input(format!(
                "no record has anything at --path {path}; the first has {keys}. Name an array of records with [], as \
                 in messages[].id"
            ))),
            None if !self.has_array && !to_records.is_empty() => {
                Err(Failure::input(format!("there is no array where --path {path} has []: check the keys before it")))
            }
            _ => Ok(()),
        }
    }

    fn find<'j>(&self, object: &Object<'j>) -> Outcome<Option<&'j str>> {
        let found = object.find(&self.path.to_id)?;
        // Twitter gives each ID as the number `id` and as the string `id_str`. If the number is the string's value as a
        // float and no longer equals it, some program has rounded it.
        if let Some(number) = found.filter(|json| is_number(json))
            && let Some((last, parents)) = self.path.to_id.split_last()
            && let Ok(Some(twin)) = object.find(&[parents, &[format!("{last}_str")]].concat())
            && let (twin, Ok(rounded)) = (unquoted(twin), number.parse::<f64>())
            && twin != number
            && twin.parse() == Ok(rounded)
        {
            let (number, twin) = (Quoted(number), Quoted(&twin));
            return Err(error!(UnsafeNumber, "{number} is {twin} after rounding: end --path with {last}_str").into());
        }
        Ok(found)
    }

    /// Fills the cells from the value that was `found`. A bad ID is reported, and the file goes on. It stops only
    /// if `doubts` finds that its IDs have been rounded.
    fn read(&mut self, found: Outcome<&str>, place: impl Fn() -> String, output: &mut Output) -> Outcome {
        let failure = match found.and_then(id_in) {
            Ok(text) if NULLS.contains(&unwrapped(&text)) => return Ok(()),
            Ok(text) => match self.reader.read(unwrapped(&text), &mut self.cells) {
                Ok(id) => return self.doubts.check(id, &self.cells, || Some(place())),
                Err(failure) => failure,
            },
            Err(failure) => failure,
        };
        output.report(&failure.at(place()));
        Ok(())
    }

    /// A copy of `object` with the cells added as members. They are indented like its first member.
    fn extended(&self, object: &[u8], output: &Output) -> Vec<u8> {
        let inside = &object[1..object.len() - 1];
        let indent = &inside[..inside.len() - inside.trim_ascii_start().len()];
        let (members, close) = object.split_at(1 + inside.trim_ascii_end().len());
        let mut extended = members.to_vec();
        for (index, name) in self.names.iter().enumerate() {
            extended.extend((extended.len() > 1).then_some(b','));
            extended.extend(indent);
            serde_json::to_writer(&mut extended, name).expect("a vector takes any bytes");
            extended.extend(if indent.is_empty() { &b":"[..] } else { b": " });
            let cell = Json(self.cells.get(index).unwrap_or(&Value::Nothing), &output.zone);
            serde_json::to_writer(&mut extended, &cell).expect("a vector takes any bytes");
        }
        extended.extend(close);
        extended
    }
}

/// With `--json` a record takes one line. A line break in JSON is never inside a string, so it can be dropped.
fn emit(record: &[u8], output: &mut Output) -> Outcome {
    if !output.json {
        return output.bytes(record);
    }
    record.split(|byte| matches!(byte, b'\r' | b'\n')).try_for_each(|line| output.bytes(line.trim_ascii()))?;
    output.bytes(b"\n")
}

fn is_number(json: &str) -> bool {
    json.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

fn keys_of(object: &Object) -> String {
    let keys: Vec<_> = object.0.iter().map(|(key, _)| key).collect();
    if keys.is_empty() { "no keys".into() } else { listed(&keys) }
}
