//! Seeded property tests of layouts and encodings.

mod random_layout;

use fastrand::Rng;
use random_layout::{random_layout, random_values};
use snowmint_core::{Encoding, Layout, Micros};

#[test]
fn the_canonical_spec_parses_to_the_same_layout() {
    let rng = &mut Rng::with_seed(1);
    let presets = Layout::preset_names().map(|name| Layout::parse(name).unwrap());
    for layout in presets.chain((0..1_000).map(|_| random_layout(rng))) {
        assert_eq!(Layout::parse(&layout.to_string()), Ok(layout));
    }
}

#[test]
fn a_composed_id_decodes_to_its_parts_and_lies_within_the_right_bounds() {
    for seed in 0..2_000 {
        let rng = &mut Rng::with_seed(seed);
        let layout = random_layout(rng);
        let time = layout.epoch() + Micros(rng.i64(0..=layout.expires_at().since(layout.epoch()).0));
        let mut values = random_values(rng, &layout);
        values.push(("sequence".into(), rng.u64(..=layout.sequence_field().unwrap().max()).into()));
        let id = layout.compose(time, values.clone()).unwrap();

        let decoded = layout.time_of(id).unwrap();
        assert!(decoded <= time && time < decoded + layout.tick_micros(), "seed {seed}");
        assert!(layout.value_fields().all(|field| values.contains(&(field.name.clone(), field.read(id).into()))));

        let near = |rng: &mut Rng| decoded + Micros(rng.i64(-4..=4) * layout.tick_micros().0 / 2);
        let (a, b) = (near(rng), near(rng));
        match layout.bounds(a.min(b), a.max(b)) {
            Ok(range) => assert_eq!(range.contains(&id.into()), (a.min(b)..a.max(b)).contains(&decoded)),
            Err(_) => assert_ne!(layout.fields()[0].name, "time"),
        }
    }
}

#[test]
fn encodings_round_trip_and_all_but_decimal_sort_as_the_numbers_do() {
    let rng = &mut Rng::with_seed(2);
    let mut ids: Vec<u64> = (0..2_000).map(|_| rng.u64(..) >> rng.u32(0..64)).chain([0, u64::MAX]).collect();
    ids.sort_unstable();
    for (name, encoding) in Encoding::ALL {
        let texts: Vec<String> = ids.iter().map(|id| encoding.format(*id)).collect();
        assert!(texts.iter().zip(&ids).all(|(text, id)| encoding.parse(text) == Ok(*id)), "{name}");
        assert_eq!(texts.is_sorted(), encoding != Encoding::Decimal, "{name}");
    }
}
