//! What an ordinary role can see of the writes that a server may have lost.

use super::schema::literal;
use crate::Incarnation;

/// An expression for the values that [`parse`] reads.
pub fn facts(table: Option<&str>) -> String {
    let values = [
        "(SELECT system_identifier FROM pg_control_system())",
        // A table that is loaded from a dump gets a new file. A view or a partitioned table has none.
        &table.map_or("NULL".into(), |table| {
            format!("coalesce(pg_relation_filenode(to_regclass({})), 0)", literal(table))
        }),
        // A promotion or a recovery to a point in time starts a timeline.
        &unless_aurora("left(pg_walfile_name(pg_current_wal_lsn()), 8)", "'0'"),
        // Neon has timelines of its own, and syncs in its storage, with `fsync` off.
        "current_setting('neon.timeline_id', true)",
        "current_setting('fsync')",
        "extract(epoch FROM pg_postmaster_start_time())",
        // Whether it has streamed as a standby since then.
        &unless_aurora("pg_last_wal_receive_lsn() IS NOT NULL", "false"),
        // Whether it has a synchronous standby, and no other that could be promoted instead.
        "CASE WHEN current_setting('synchronous_standby_names') <> '' THEN (SELECT count(*) <= 1 FROM pg_stat_get_wal_senders()) END",
    ];
    format!("concat({})", values.join(", '|', "))
}

/// Aurora refuses questions about its log. Its failovers keep the same storage, and so lose nothing.
fn unless_aurora(value: &str, instead: &str) -> String {
    format!("CASE WHEN to_regproc('aurora_version') IS NULL THEN {value} ELSE {instead} END")
}

pub fn parse(facts: &str) -> Option<Incarnation> {
    let facts: [&str; 8] = facts.split('|').collect::<Vec<_>>().try_into().ok()?;
    let [system, file, timeline, neon, fsync, started, was_standby, has_synchronous_standby] = facts;
    let (timeline, syncs) = (i64::from_str_radix(timeline, 16).ok()?, fsync == "on" || !neon.is_empty());
    let on_timeline = |timeline| format!("{system}.{file}.{timeline}{neon}");
    let standby_of = |is_so: bool, timeline| is_so.then(|| format!("standby-of-{}", on_timeline(timeline)));
    Some(Incarnation {
        name: match (file, syncs) {
            ("", _) => String::new(),
            (_, true) => on_timeline(timeline),
            (_, false) => format!("{}.{started}", on_timeline(timeline)),
        },
        origins: standby_of(was_standby == "t", timeline - 1).into_iter().collect(),
        safe_successor: standby_of(has_synchronous_standby == "t" && syncs, timeline).unwrap_or_default(),
        unsynced: (!syncs).then_some("fsync = on"),
        ..Incarnation::default()
    })
}
