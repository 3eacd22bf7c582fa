//! A state file with any words changed is refused, or read without a panic; and the rule copes with any slot in it.
#![no_main]

use snowmint::{IdGenerator, internal::StateRecord};
use snowmint_core::snowflake::issuing::{Policy, Rule, Slot, Step};
use snowmint_core::{Layout, Time};
use std::os::unix::fs::FileExt;
use std::{fs, sync::LazyLock};

/// The header and the first slots.
const HEAD: usize = 4_224;

/// A real file, and how it began.
static FILE: LazyLock<(tempfile::TempDir, StateRecord, Vec<u8>)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    IdGenerator::builder("classic").field("machine", 0).state_dir(folder.path()).build().unwrap().next_id().unwrap();
    let record = StateRecord::list(Some(folder.path())).unwrap().1.remove(0);
    let head = fs::read(&record.path).unwrap()[..HEAD].to_vec();
    (folder, record, head)
});

libfuzzer_sys::fuzz_target!(|input: (bool, i64, Vec<(u8, u64)>)| {
    let ((mend_checksum, now, changes), (_, record, head)) = (input, &*FILE);
    let mut head = head.clone();
    for (place, word) in changes {
        let offset = usize::from(place % 32) * 8 + if place % 32 < 20 { 0 } else { 4_096 - 160 };
        head[offset..offset + 8].copy_from_slice(&word.to_le_bytes());
    }
    if mend_checksum {
        let fnv = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        let checksum = head[..120].iter().fold(0xcbf2_9ce4_8422_2325, fnv);
        head[120..128].copy_from_slice(&checksum.to_le_bytes());
    }
    fs::File::options().write(true).open(&record.path).unwrap().write_all_at(&head, 0).unwrap();
    if let Ok(summary) = record.summary() {
        assert!(record.is_for(&summary.space));
    }

    let word = |offset: usize| u64::from_le_bytes(*head[offset..].first_chunk().unwrap());
    let slot = Slot { word: word(4_096), seen: word(4_104), pace: word(4_112) };
    let rule = Rule::new(&Layout::parse("classic").unwrap(), Policy::default()).unwrap();
    if let Ok(Step::Issue(next, run)) = rule.step(slot, Time::from_unix_us(now), || 0, 0, 1) {
        assert!(next.word > slot.word && run.first >> 63 == 0);
    }
});
