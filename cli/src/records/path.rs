//! `--path`: where the records are in a file, and where the ID is in a record.

use crate::failure::{Failure, Outcome};
use snowmint_core::Quoted;

/// Following a path recurses once for each step, so this bounds the stack.
const MAX_STEPS: usize = 64;

#[derive(PartialEq)]
pub enum Step {
    Key(String),
    /// `[]`: every item of an array.
    Each,
}

impl Step {
    /// Whether it is `[]` or an index.
    pub fn enters_array(&self) -> bool {
        !matches!(self, Self::Key(key) if key.parse::<usize>().is_err())
    }
}

pub struct Path {
    /// As the user wrote it, quoted for a message.
    pub shown: String,
    /// The steps up to the last `[]`.
    pub to_records: Vec<Step>,
    /// The keys after it. With none, each item is itself an ID.
    pub to_id: Vec<String>,
}

impl Path {
    pub fn parse(text: &str) -> Outcome<Self> {
        let shown = Quoted(text).to_string();
        let mut to_records = steps(text).filter(|steps| (1..=MAX_STEPS).contains(&steps.len())).ok_or_else(|| {
            Failure::usage(format!(
                "--path {shown} is not a path of 1 to {MAX_STEPS} steps: write one like author.id or \
                 messages[].author.id, with a backslash before a dot or a bracket that is part of a key"
            ))
        })?;
        let last_array = to_records.iter().rposition(|step| *step == Step::Each).map_or(0, |index| index + 1);
        let key = |step| if let Step::Key(key) = step { Some(key) } else { None };
        let to_id = to_records.drain(last_array..).filter_map(key).collect();
        Ok(Self { shown, to_records, to_id })
    }
}

/// The steps that are left after a member with this key, if the path goes through it. The key `a.b` takes two steps.
pub fn after_key<'a>(steps: &'a [Step], key: &str) -> Option<&'a [Step]> {
    let (Step::Key(first), rest) = steps.split_first()? else { return None };
    match key.strip_prefix(first.as_str())? {
        "" => Some(rest),
        more => after_key(rest, more.strip_prefix('.')?),
    }
}

fn steps(text: &str) -> Option<Vec<Step>> {
    // JSONPath's leading `$` and jq's leading dot are allowed.
    let text = text.strip_prefix('$').filter(|rest| rest.starts_with(['.', '['])).unwrap_or(text);
    let mut rest = text.strip_prefix('.').unwrap_or(text);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if let Some(bracketed) = rest.strip_prefix('[') {
            let (inside, after) = bracketed.split_once(']')?;
            steps.push(match inside {
                "" | "*" => Step::Each,
                index => Step::Key(index.parse::<usize>().ok()?.to_string()),
            });
            rest = after;
        } else {
            let (mut key, mut characters) = (String::new(), rest.chars());
            while !characters.as_str().is_empty() && !characters.as_str().starts_with(['.', '[']) {
                key.push(characters.next().filter(|c| *c != '\\').or_else(|| characters.next())?);
            }
            steps.push(Step::Key(Some(key).filter(|key| !key.is_empty())?));
            rest = characters.as_str();
        }
        rest = rest.strip_prefix('.').filter(|rest| !rest.is_empty()).unwrap_or(rest);
    }
    Some(steps)
}
