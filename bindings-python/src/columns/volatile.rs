//! Reads memory that another thread may be writing, as it may a NumPy array's, or an Arrow column's that was made from one.
//!
//! Rust assumes that what a reference points to doesn't change, so no reference to such memory is ever made. It is copied
//! by volatile reads, which the compiler may not repeat, and only the copy is checked and used. A row that changes
//! meanwhile is then some other ID, or a bad one.

/// The longest row that is copied. The core refuses this length, so it stands for any longer one.
const MAX_COPY: usize = snowmint_bindings::MAX_LENGTH + 1;
/// How many bytes are copied at a time. More would be wasted on rows that are out of order, as string views may be.
const WINDOW: usize = 256;

/// A volatile read must be aligned for its type, and this type has no alignment.
#[repr(C, packed)]
struct Unaligned<T>(T);

/// `at` must point to enough readable bytes for a `T`, which must be a number.
#[inline(always)]
pub unsafe fn load<T: Copy>(at: *const u8) -> T {
    // SAFETY: by this function's contract, and since any bytes are a valid number.
    unsafe { at.cast::<Unaligned<T>>().read_volatile().0 }
}

/// `at` must point to `size` readable bytes: 1, 2, 4 or 8.
#[inline(always)]
pub unsafe fn integer(at: *const u8, size: usize, signed: bool) -> i128 {
    // SAFETY: by this function's contract.
    let word: u64 = unsafe {
        match size {
            1 => load::<u8>(at).into(),
            2 => load::<u16>(at).into(),
            4 => load::<u32>(at).into(),
            _ => load(at),
        }
    };
    let spare = 64 - 8 * size;
    if signed { ((word << spare).cast_signed() >> spare).into() } else { word.into() }
}

/// The length of `size` bytes without the zeros at their end. `at` must point to that many readable bytes.
#[inline(always)]
pub unsafe fn unpadded_length(at: *const u8, size: usize) -> usize {
    // SAFETY: by this function's contract.
    (0..size).rfind(|index| unsafe { load::<u8>(at.add(*index)) } != 0).map_or(0, |last| last + 1)
}

/// A copy of a row, and of the few that follow it. Copying each row alone would take longer than parsing it.
#[derive(Default)]
pub struct Window {
    /// The address that the copy was made from.
    from: usize,
    copy: Vec<u8>,
}

impl Window {
    /// A copy of the `length` bytes at `at`. Those must be readable, and so must any others between `at` and `end`.
    #[inline(always)]
    pub unsafe fn row(&mut self, at: *const u8, length: usize, end: *const u8) -> &[u8] {
        let (length, mut offset) = (length.min(MAX_COPY), at.addr().wrapping_sub(self.from));
        if offset.saturating_add(length) > self.copy.len() {
            // SAFETY: by this function's contract.
            unsafe { self.fill(at, end.addr().saturating_sub(at.addr()).min(WINDOW).max(length)) };
            offset = 0;
        }
        &self.copy[offset..offset + length]
    }

    /// `at` must point to `length` readable bytes.
    unsafe fn fill(&mut self, at: *const u8, length: usize) {
        self.from = at.addr();
        self.copy.resize(length, 0);
        let (words, rest) = self.copy.as_chunks_mut::<8>();
        for (index, word) in words.iter_mut().enumerate() {
            // SAFETY: the word ends at or before `length`.
            *word = unsafe { load::<u64>(at.add(index * 8)) }.to_ne_bytes();
        }
        for (index, byte) in rest.iter_mut().enumerate() {
            // SAFETY: the byte is before `length`.
            *byte = unsafe { load(at.add(words.len() * 8 + index)) };
        }
    }
}
