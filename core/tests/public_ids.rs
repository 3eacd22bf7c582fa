//! Seeded tests of keyed codecs.

use snowmint::IdCodec;

const KEYS: [&str; 2] = ["the-newer-key-of-this-test-0123456789", "the-older-key-of-this-test-0123456789"];

#[test]
fn every_change_of_one_character_is_refused() {
    let (codec, mut random) = (IdCodec::with_keys("ord", &KEYS).unwrap(), fastrand::Rng::with_seed(1));
    let characters: Vec<String> = ('\0'..='\u{7f}').chain(['é', 'İ', '\u{feff}']).map(String::from).collect();
    for id in [0, 1, u64::MAX, random.u64(..), random.u64(..)] {
        let text = codec.encode(id);
        assert_eq!(codec.decode(&text), Ok(id));
        for place in 0..=text.len() {
            let (before, after) = text.split_at(place);
            let rest = after.get(1..).unwrap_or_default();
            let put_in =
                characters.iter().flat_map(|new| [[before, new, rest].concat(), [before, new, after].concat()]);
            for changed in put_in.chain([[before, rest].concat()]).filter(|changed| *changed != text) {
                assert!(codec.decode(&changed).is_err(), "{changed:?}");
            }
        }
    }
}

#[test]
fn consecutive_ids_give_texts_in_no_order() {
    let codec = IdCodec::new("ord", KEYS[0]).unwrap();
    let texts: Vec<String> = (0..10_000).map(|id| codec.encode(id)).collect();
    let rises = texts.windows(2).filter(|pair| pair[0] < pair[1]).count();
    assert!((4_800..5_200).contains(&rises), "{rises}");
}

#[test]
fn debugging_shows_no_key() {
    let shown = format!("{:?}", IdCodec::with_keys("ord", &KEYS).unwrap());
    assert_eq!(shown, r#"IdCodec(Codec { prefix: "ord", keys: 2 })"#);
}
