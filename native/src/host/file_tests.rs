use super::*;
use crate::host::slot::Claim;
use snowmint_core::snowflake::issuing::{Policy, Rule, Slot};
use snowmint_core::{Code, Layout};
use std::{cell::RefCell, fs};

/// A host whose clock, boot and disk the test controls.
struct Host {
    folder: tempfile::TempDir,
    rule: Rule,
    /// What would be in the file if the power failed now.
    synced: RefCell<Vec<u8>>,
}

fn at(ms: i64) -> Time {
    Time::from_unix_us(ms * 1_000)
}

impl Host {
    fn new() -> Self {
        let rule = Rule::new(&Layout::parse("classic").unwrap(), Policy::default()).unwrap();
        let host = Self { folder: tempfile::tempdir().unwrap(), rule, synced: RefCell::default() };
        host.open(Some("first boot"), 1_000).unwrap();
        host.synced.replace(fs::read(host.path()).unwrap());
        host
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join(file_name(self.rule.space()))
    }

    fn open(&self, boot: Option<&str>, now_ms: i64) -> Result<StateFile> {
        StateFile::open(self.folder.path(), self.rule.space(), boot, || at(now_ms))
    }

    /// One ID for machine 1, letting the clock run on from `now_ms` if it must.
    fn issue(&self, file: &StateFile, now_ms: i64) -> Result<u64> {
        let (contents, bits, mut now) = (file.table.contents(), 1 << 12, at(now_ms));
        let slot = &contents.slots[self.rule.space().slot_index(bits)];
        loop {
            let or_fresh = |slot: Slot| if slot.word == 0 { self.rule.fresh_slot(at(1_000)) } else { slot };
            match slot.claim(&self.rule, (or_fresh, &contents.ceiling), || now, bits, 1)? {
                Claim::Issued(run) => return Ok(run.first),
                Claim::Full(wait) => now = now + wait,
                Claim::AtCeiling(tick) => file.raise_ceiling_with(tick, now, || {
                    self.synced.borrow_mut()[..4096].copy_from_slice(&fs::read(self.path())?[..4096]);
                    Ok(())
                })?,
            }
        }
    }

    /// Issues for ten seconds, loses power, and gives the last ID.
    fn issue_then_lose_power(&self) -> u64 {
        let file = self.open(Some("first boot"), 1_000).unwrap();
        let last = (1_000..=11_000).step_by(250).map(|ms| self.issue(&file, ms).unwrap()).last().unwrap();
        drop(file);
        fs::write(self.path(), &*self.synced.borrow()).unwrap();
        last
    }
}

#[test]
fn ids_after_power_loss_are_above_all_earlier_ones_though_the_clock_is_behind() {
    for boot in [Some("second boot"), None] {
        for now_ms in [5_000, 10_000, 10_900, 11_000] {
            let host = Host::new();
            let last = host.issue_then_lose_power();
            let file = host.open(boot, now_ms).unwrap();
            assert!(host.issue(&file, now_ms).unwrap() > last, "{boot:?} at {now_ms}");
        }
    }
}

#[test]
fn a_clock_far_behind_after_power_loss_is_an_error_and_not_a_long_wait() {
    let host = Host::new();
    host.issue(&host.open(Some("first boot"), 1_000).unwrap(), 30_000_000).unwrap();
    fs::write(host.path(), &*host.synced.borrow()).unwrap();
    let file = host.open(Some("second boot"), 2_000).unwrap();
    assert_eq!(host.issue(&file, 2_000).unwrap_err().code(), Code::ClockMovedBackwards);
}

#[test]
fn a_restart_in_the_same_boot_goes_on_in_the_same_tick() {
    let host = Host::new();
    let before = host.issue(&host.open(Some("first boot"), 2_000).unwrap(), 2_000).unwrap();
    let after = host.issue(&host.open(Some("first boot"), 2_000).unwrap(), 2_000).unwrap();
    assert_eq!(after, before + 1);
}

#[test]
fn a_ceiling_that_failed_to_sync_is_not_published() {
    let host = Host::new();
    let file = host.open(Some("first boot"), 2_000).unwrap();
    let failure = file.raise_ceiling_with(Tick(2_000), at(2_000), || Err(io::ErrorKind::StorageFull.into()));
    assert_eq!(failure.unwrap_err().code(), Code::StateUnavailable);
    assert_eq!(file.table.contents().ceiling.get(), 0);
}

#[test]
fn the_successor_of_a_deleted_file_starts_above_its_ids() {
    let host = Host::new();
    let lost = host.open(Some("first boot"), 9_000).unwrap();
    let last = host.issue(&lost, 9_000).unwrap();
    fs::remove_file(host.path()).unwrap();
    let successor = host.open(Some("first boot"), 8_000).unwrap();
    assert!(!lost.is_at_its_path() && successor.is_at_its_path());
    successor.succeed(&lost, at(8_000)).unwrap();
    assert_eq!(host.issue(&successor, 8_000).unwrap(), last + 1);
    assert!(host.issue(&host.open(Some("second boot"), 8_000).unwrap(), 8_000).unwrap() > last);
}

#[test]
fn a_confirmation_covers_only_the_next_few_milliseconds_of_the_clock() {
    let host = Host::new();
    let file = host.open(Some("first boot"), 2_000).unwrap();
    assert!(!file.was_confirmed_for(at(2_000)) && file.confirm(at(2_000)));
    assert_eq!([1_999, 2_000, 2_009, 2_010].map(|ms| file.was_confirmed_for(at(ms))), [false, true, true, false]);
}

#[test]
fn a_ceiling_is_raised_while_two_seconds_of_it_are_left() {
    let host = Host::new();
    let file = host.open(Some("first boot"), 2_000).unwrap();
    host.issue(&file, 2_000).unwrap();
    assert_eq!([2_999, 3_001].map(|ms| file.is_near_ceiling(Tick(ms as u64), at(ms))), [false, true]);
}

#[test]
fn damage_is_refused_by_name_and_left_as_it_is() {
    let host = Host::new();
    let whole = fs::read(host.path()).unwrap();
    let flipped = |offset: usize| {
        let mut bytes = whole.clone();
        bytes[offset] ^= 0x40;
        bytes
    };
    let cut = [0, 7, 4096, whole.len() - 1].map(|length| whole[..length].to_vec());
    for bytes in (0..HEADER_SIZE + 8).step_by(5).chain([4096 + 5]).map(flipped).chain(cut) {
        fs::write(host.path(), &bytes).unwrap();
        let error = host.open(Some("first boot"), 2_000).err().unwrap();
        assert_eq!(error.code(), Code::StateUnavailable);
        assert!(error.message().contains(host.path().to_str().unwrap()));
        assert!(fs::read(host.path()).unwrap() == bytes);
    }
}

/// The fixture lists the words that aren't zero in a file where machine 1 of `classic` issued one ID at second 2.
#[test]
fn a_version_1_file_opens_and_goes_on() {
    let mut bytes = vec![0; 2_101_248];
    for line in include_str!("../../fixtures/state-v1.txt").lines().filter(|line| !line.starts_with('#')) {
        let (offset, word) = line.split_once(' ').unwrap();
        let word = u64::from_str_radix(word, 16).unwrap();
        bytes[offset.parse().unwrap()..][..8].copy_from_slice(&word.to_le_bytes());
    }
    let host = Host::new();
    fs::write(host.folder.path().join("time22-seq0x12-tick1000-epoch0.state"), bytes).unwrap();
    let next = host.issue(&host.open(Some("first boot"), 1_500).unwrap(), 1_500).unwrap();
    assert_eq!(next, 2_000 << 22 | 1 << 12 | 8);
    let after_reboot = host.issue(&host.open(Some("second boot"), 1_500).unwrap(), 1_500).unwrap();
    assert_eq!(after_reboot, 5_001 << 22 | 1 << 12);
}

#[test]
fn a_reset_brings_back_state_that_a_wrong_clock_left_ahead_and_survives_a_reboot() {
    let host = Host::new();
    let file = host.open(Some("first boot"), 2_000).unwrap();
    host.issue(&file, 90_000_000).unwrap();
    assert_eq!(host.issue(&file, 5_000).unwrap_err().code(), Code::ClockMovedBackwards);
    file.reset(|| at(5_000)).unwrap();
    assert_eq!(host.issue(&file, 5_000).unwrap() >> 22, 5_001);
    assert_eq!(host.issue(&host.open(Some("second boot"), 20_000).unwrap(), 20_000).unwrap() >> 22, 20_000);
}
