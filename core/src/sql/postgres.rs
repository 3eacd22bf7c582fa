//! What only PostgreSQL gets: an installation that is all or nothing, and a generator.

use super::Dialect;
use crate::snowflake::issuing::{Policy, Space};
use crate::{Layout, Result};
use sha2::{Digest, Sha256};

/// What the `count` sequence holds beyond the `base`. Every word is below it.
const MARK: u64 = 1 << 62;

pub fn literal(text: &str) -> String {
    Dialect::PostgreSql.literal(text)
}

/// One statement that runs `body`, quoted by a tag that no name in it can end.
pub fn block(body: &str) -> String {
    let mut tag = String::from("$snowmint");
    while body.contains(&tag) {
        tag.push('_');
    }
    format!("DO {tag}$\n{body}{tag}$;")
}

/// Wraps `statements` in one, which refuses to change what the installed functions mean. Indexes and partitions may
/// rest on them, and a generator of another layout could repeat the first one's IDs. `names` are those of the functions
/// that read IDs, with time's first.
pub fn install(names: &[String], time_signature: &str, meaning: &str, statements: &str) -> String {
    let names: Vec<_> = names.iter().map(|name| literal(name)).collect();
    let functions =
        "FROM pg_proc JOIN pg_namespace ON pg_namespace.oid = pronamespace WHERE nspname = current_schema()";
    block(&format!(
        include_str!("postgres_install.sql"),
        functions = functions,
        definitions = format_args!(
            "ARRAY(SELECT pg_get_functiondef(pg_proc.oid) {functions} AND proname IN ({}))",
            names.join(", ")
        ),
        time_name = names[0],
        time_signature = time_signature,
        meaning = meaning,
        statements = statements
    ))
}

/// Drops the function of this `signature` from the current schema, if it is there.
pub fn drop_function(signature: &str) -> String {
    let function = format!("to_regprocedure(format('%I.%s', current_schema(), {}))", literal(signature));
    format!("IF {function} IS NOT NULL THEN\n  DROP FUNCTION {signature};\nEND IF;")
}

/// Defines the function `next`, which gives IDs with these field `bits`.
pub fn generator(layout: &Layout, bits: u64, next: &str) -> Result<String> {
    let space = Space::of(layout)?;
    // Generators that could make the same ID share their sequences, whatever they are called. Databases hold these
    // names, so they must never change.
    let digest = Sha256::digest(format!("{space}-bits{bits}"));
    let state: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let Space { time_shift, sequence_shift, sequence_bits, .. } = space;
    let last_sequence = (1u64 << sequence_bits) - 1;
    let sequence = match sequence_shift {
        0 => format!("word & {last_sequence}"),
        _ => format!("(word & {last_sequence}) << {sequence_shift}"),
    };
    let clock_us = "(date_part('epoch', clock_timestamp()) * 1000000)::bigint";
    Ok(format!(
        include_str!("postgres_generator.sql"),
        next = literal(next),
        base = format_args!("snowmint_{state}_base"),
        count = format_args!("snowmint_{state}_count"),
        full_range = format_args!("AS bigint MINVALUE 0 MAXVALUE {}", i64::MAX),
        mark = MARK,
        id = format_args!("(word >> {sequence_bits} << {time_shift}) | ({sequence}) | {bits}"),
        elapsed_us = format_args!("{clock_us} + {}", -space.epoch.unix_us()),
        tick_us = space.tick.0,
        last_tick = layout.last_tick().min((MARK - 1) >> sequence_bits),
        last_sequence = last_sequence,
        sequence_bits = sequence_bits,
        start_range = (1u64 << sequence_bits) / 4,
        max_wait_us = Policy::default().max_rollback.0 + space.tick.0,
    )
    .trim_end()
    .into())
}
