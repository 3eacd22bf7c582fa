//! The named layouts. A name's meaning never changes. `docs/layouts.md` gives each one's source.

/// A layout with a name.
#[derive(Debug)]
pub struct Preset {
    /// Its name, then its aliases.
    pub names: &'static [&'static str],
    /// What the name stands for.
    pub spec: &'static str,
}

const fn preset(names: &'static [&'static str], spec: &'static str) -> Preset {
    Preset { names, spec }
}

/// Every preset.
pub static PRESETS: &[Preset] = &[
    preset(&["standard"], "time:41,worker:10,sequence:12;tick=1ms;epoch=2026-01-01T00:00:00Z"),
    preset(&["js53"], "time:41,worker:5,sequence:7;tick=1ms;epoch=2026-01-01T00:00:00Z"),
    preset(&["classic"], "time:41,machine:10,sequence:12;tick=1ms;epoch=1970-01-01T00:00:00Z"),
    preset(&["business"], "time:38,machine:5,business:8,sequence:12;tick=1s;epoch=1970-01-01T00:00:00Z"),
    preset(
        &["twitter", "mybatis-plus", "hutool"],
        "time:41,datacenter:5,worker:5,sequence:12;tick=1ms;epoch=1288834974657ms",
    ),
    preset(&["discord"], "time:42,worker:5,process:5,sequence:12;tick=1ms;epoch=1420070400000ms"),
    preset(&["instagram"], "time:41,shard:13,sequence:10;tick=1ms;epoch=1314220021721ms"),
    preset(&["mastodon"], "time:48,sequence:16;tick=1ms;epoch=0ms"),
    preset(&["sonyflake"], "time:39,sequence:8,machine:16;tick=10ms;epoch=1409529600000ms"),
    preset(&["sonyflake-v2"], "time:39,sequence:8,machine:16;tick=10ms;epoch=1735689600000ms"),
    preset(&["baidu"], "time:28,worker:22,sequence:13;tick=1s;epoch=1463673600000ms"),
    preset(&["leaf"], "time:41,worker:10,sequence:12;tick=1ms;epoch=1288834974657ms"),
    preset(&["seata"], "worker:10,time:41,sequence:12;tick=1ms;epoch=1588435200000ms"),
    preset(&["yitter"], "time:51,worker:6,sequence:6;tick=1ms;epoch=1582136402000ms"),
    preset(&["tsid"], "time:42,node:10,sequence:12;tick=1ms;epoch=1577836800000ms"),
    preset(&["flake-idgen"], "time:42,datacenter:5,worker:5,sequence:12;tick=1ms;epoch=0ms"),
    preset(&["tiktok"], "time:32,opaque:32;tick=1s;epoch=0ms"),
    preset(&["atproto-tid"], "time:53,clock_id:10;tick=1us;epoch=0ms"),
];
