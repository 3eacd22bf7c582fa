//! Decoding a column gives what decoding each ID does.

#[allow(dead_code, reason = "only the layouts are needed here")]
mod random_layout;

use fastrand::Rng;
use random_layout::random_layout;
use snowmint_core::columns::{Decoder, Plan, decode_many};
use snowmint_core::{IdFormat, IdKind, formats::uuid::DecodedUuid};
use snowmint_core::{Layout, ObjectId, Ulid, Uuid};

#[test]
fn every_cell_equals_the_single_decode_and_every_bad_id_is_null() {
    let rng = &mut Rng::with_seed(1);
    let extremes = ["time:64;tick=1s;epoch=2020-01-01", "time:64;tick=1us;epoch=1900-01-01T00:00:00.000250Z"];
    let mut layouts: Vec<_> = Layout::preset_names().chain(extremes).map(|spec| Layout::parse(spec).unwrap()).collect();
    layouts.extend((0..100).map(|_| random_layout(rng)));
    for layout in layouts {
        let (rows, signed, clean) = (rng.usize(0..3_000), rng.bool(), rng.usize(0..3_000));
        let id = |row| rng.u64(..) >> rng.u32(0..40) & if row < clean { layout.max_id() >> 1 } else { u64::MAX };
        let ids: Vec<u64> = (0..rows).map(id).collect();

        let mut plan = Plan::new(IdKind::Snowflake(layout.clone()), "unix_ms");
        plan.forgiving = true;
        let mut outputs = vec![vec![-1i64; rows]; layout.fields().len()];
        let mut decoder = Decoder::new(&plan, outputs.iter_mut().map(Vec::as_mut_slice).collect(), rows);
        decoder.push_words(&ids, signed).unwrap();
        let validity = decoder.finish();

        for (row, id) in ids.into_iter().enumerate() {
            let time = layout.time_of(id).ok().filter(|_| !signed || id >> 63 == 0);
            let fields = layout.value_fields().map(|field| field.read(id) as i64);
            let expected = time.map(|time| [time.unix_ms()].into_iter().chain(fields).collect::<Vec<_>>());
            let is_valid = validity.get(row / 8).is_none_or(|bits| bits >> (row % 8) & 1 == 1);
            assert_eq!(is_valid.then(|| outputs.iter().map(|output| output[row]).collect()), expected, "{layout} {id}");
        }
    }
}

#[test]
fn every_format_gives_the_time_of_the_single_decode() {
    let rng = &mut Rng::with_seed(1);
    // Those that start as MySQL's swapped UUIDs do are refused in a column if their time is absurd.
    let is_unswapped = |bits: &u128| !(0x11b2..=0x1222).contains(&(bits >> 112));
    let uuids: Vec<_> = (0..2_000).map(|_| rng.u128(..)).filter(is_unswapped).map(Uuid::from_u128).collect();
    let times = |text: &dyn Fn(Uuid) -> String, format| decode_many(uuids.iter().copied().map(text), format).unwrap();
    let object_id = |id: Uuid| ObjectId::from_bytes(*id.as_bytes().first_chunk().unwrap());

    let of_uuids = times(&|id| id.to_string(), IdFormat::Uuid);
    let of_ulids = times(&|id| Ulid::from(id).to_string(), IdFormat::Ulid);
    let of_object_ids = times(&|id| object_id(id).to_string(), IdFormat::ObjectId);
    for (row, id) in uuids.iter().copied().enumerate() {
        let expected = [DecodedUuid::from(id).time, Some(Ulid::from(id).time()), Some(object_id(id).time())];
        assert_eq!([of_uuids[row], of_ulids[row], of_object_ids[row]], expected, "{id}");
    }
    let error = decode_many([uuids[0].to_string().as_str(), "sixteen letters!"], IdFormat::Uuid).unwrap_err();
    assert!(error.message().starts_with("at index 1: "), "{error}");
}
