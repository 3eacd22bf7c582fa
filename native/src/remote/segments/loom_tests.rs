//! The range buffer in every interleaving of two callers and the loading thread.

#[allow(clippy::duplicate_mod, dead_code, reason = "this is the same source, on loom's atomics")]
#[path = "range_buffer.rs"]
mod range_buffer;

mod sync {
    pub use loom::sync::{Mutex, MutexGuard, atomic::AtomicU64};
}

use loom::{sync::Arc, thread};
use range_buffer::RangeBuffer;

fn take(buffer: &RangeBuffer, wants: &[usize]) -> Vec<u64> {
    wants.iter().filter_map(|want| buffer.take(*want, 0, || {})).flat_map(|run| run.ids()).collect()
}

#[test]
fn racing_callers_get_each_integer_of_two_ranges_once_and_in_order() {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(2);
    model.check(|| {
        let buffer = Arc::new(RangeBuffer::new(1));
        buffer.add(10..12);
        let first = take(&buffer, &[1]);
        let [for_loader, for_caller] = [buffer.clone(), buffer.clone()];
        let loader = thread::spawn(move || for_loader.add(50..53));
        let caller = thread::spawn(move || take(&for_caller, &[2, 1]));
        let runs = [first, take(&buffer, &[1, 2]), caller.join().unwrap()];
        loader.join().unwrap();
        assert!(runs.iter().all(|run| run.is_sorted()));
        let mut all = [runs.concat(), take(&buffer, &[9, 9])].concat();
        all.sort_unstable();
        assert_eq!(all, [10, 11, 50, 51, 52]);
    });
}
