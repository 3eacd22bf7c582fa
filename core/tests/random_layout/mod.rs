//! Random layouts for property tests.

use fastrand::Rng;
use snowmint_core::{Layout, snowflake::NamedValue};

/// A layout with a short sequence and up to three other fields, which stand anywhere.
pub fn random_layout(rng: &mut Rng) -> Layout {
    let (time, sequence) = (rng.u32(10..=36), rng.u32(1..=7));
    let mut fields = vec![format!("time:{time}"), format!("sequence:{sequence}")];
    let mut spare = 64 - time - sequence;
    for name in ["a", "b", "c"] {
        if spare > 0 && rng.bool() {
            let bits = if rng.u8(0..4) == 0 { spare } else { rng.u32(1..=spare) };
            spare -= bits;
            fields.insert(rng.usize(..=fields.len()), format!("{name}:{bits}(low=0|high={})", (1u64 << bits) - 1));
        }
    }
    let tick = rng.choice(["1us", "250us", "1ms", "10ms", "1s", "60s"]).unwrap();
    let epoch = rng.i64(-1_000_000_000_000..2_000_000_000_000);
    Layout::parse(&format!("{};tick={tick};epoch={epoch}ms", fields.join(","))).unwrap()
}

/// A value for each of the user's fields, with bit 63 clear.
pub fn random_values(rng: &mut Rng, layout: &Layout) -> Vec<NamedValue> {
    let limit = |field: &snowmint_core::Field| field.max().min(i64::MAX as u64 >> field.shift);
    layout.user_fields().map(|field| (field.name.clone(), rng.u64(..=limit(field)).into())).collect()
}
