//! The clock sequences that version 2 has used, in a digital search tree: the way down to a key is given by its bits,
//! so no path is longer than a key and nothing needs balancing. A `BTreeMap` is too large for the wasm module.

use super::Node;

#[derive(Default)]
pub struct Used(Vec<Entry>);

struct Entry {
    key: u128,
    sequences: (u8, u8),
    /// Indexes of entries. The root is nobody's child, so 0 stands for none.
    children: [usize; 2],
}

impl Used {
    /// The first clock sequence for these arguments, which is `first` if they are new, and how many have been used.
    pub fn entry(&mut self, local_id: u32, domain: u8, node: Node, first: u8) -> &mut (u8, u8) {
        let [a, b, c, d, e, f] = node;
        let key = u128::from(u64::from_be_bytes([0, a, b, c, d, e, f, domain])) << 32 | u128::from(local_id);
        let (mut index, mut path, end) = (0, key, self.0.len());
        while let Some(entry) = self.0.get_mut(index).filter(|entry| entry.key != key) {
            let child = &mut entry.children[path as usize & 1];
            if *child == 0 {
                *child = end;
            }
            (index, path) = (*child, path >> 1);
        }
        if index == end {
            self.0.push(Entry { key, sequences: (first, 0), children: [0; 2] });
        }
        &mut self.0[index].sequences
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[test]
    fn it_remembers_what_a_map_does() {
        let (mut used, mut map, mut random) = (super::Used::default(), BTreeMap::new(), fastrand::Rng::with_seed(1));
        for _ in 0..100_000 {
            let (local_id, domain, first) = (random.u32(..8) << random.u32(..30), random.u8(..3), random.u8(..));
            let node = [(); 6].map(|()| random.u8(..2));
            let ours = used.entry(local_id, domain, node, first);
            let theirs = map.entry((local_id, domain, node)).or_insert((first, 0));
            assert_eq!(ours, theirs);
            (ours.1, theirs.1) = (ours.1 + 1, theirs.1 + 1);
        }
    }
}
