//! A run of IDs in someone else's memory, which is read in place and without the GIL.

use pyo3::buffer::PyUntypedBuffer;
use snowmint_core::snowflake::columns::{Decoder, IdKind, Plan};
use snowmint_core::{Result, error};
use std::{marker::PhantomData, ptr, slice};

/// How the IDs are laid out. Every pointer is to the chunk's first row.
#[derive(Clone, Copy)]
pub enum Values {
    /// Native-endian integers of `size` bytes, `stride` bytes apart.
    Integers {
        start: *const u8,
        stride: isize,
        size: usize,
        signed: bool,
    },
    /// Native-endian 64-bit floats.
    Floats {
        start: *const u8,
        stride: isize,
    },
    /// Floats of another width, which are never read.
    OtherFloats,
    /// Rows of `size` bytes: an ID in binary if that is its size, or else text with zeros after it. NumPy's `S` type is
    /// meant for either, and a `raw` type for binary.
    Fixed {
        start: *const u8,
        stride: isize,
        size: usize,
        raw: bool,
    },
    /// Arrow's strings or `binary` values: each runs from its offset into `text` to the next one's.
    /// `wide` offsets have 64 bits, not 32.
    Strings {
        offsets: *const u8,
        wide: bool,
        text: *const u8,
        binary: bool,
    },
    /// Arrow's string views: a length, then the text if it fits, else a prefix, a buffer's index and an offset into it.
    Views {
        views: *const [u32; 4],
        buffers: *const *const u8,
        binary: bool,
    },
    Nulls,
}

/// Whoever makes one vouches that its pointers cover `length` rows for as long as `'a` lasts.
pub struct Chunk<'a> {
    pub length: usize,
    values: Values,
    /// Arrow's validity bits, and the index of the first row's. The pointer is null if every row is valid.
    validity: (*const u8, usize),
    owner: PhantomData<&'a ()>,
}

// SAFETY: a chunk only reads.
unsafe impl Sync for Chunk<'_> {}

impl<'a> Chunk<'a> {
    /// The caller must uphold what the type says.
    pub unsafe fn new(length: usize, values: Values, validity: (*const u8, usize)) -> Self {
        Self { length, values, validity, owner: PhantomData }
    }

    pub fn of_other_floats(length: usize) -> Self {
        // SAFETY: there is no pointer to read.
        unsafe { Self::new(length, Values::OtherFloats, (ptr::null(), 0)) }
    }

    /// The buffer's IDs, if it is one dimension of native numbers or of bytes.
    pub fn of_buffer(buffer: &'a PyUntypedBuffer) -> Option<Self> {
        if buffer.dimensions() != 1 || buffer.suboffsets().is_some() {
            return None;
        }
        let (start, stride, size) = (buffer.buf_ptr().cast_const().cast(), buffer.strides()[0], buffer.item_size());
        let values = match buffer.format().to_bytes() {
            [b'd'] | [b'@' | b'=', b'd'] if size == 8 => Values::Floats { start, stride },
            [.., b'e' | b'f' | b'g'] | [b'Z', b'd'] => Values::OtherFloats,
            [count @ .., kind @ (b's' | b'x')] if count.iter().all(u8::is_ascii_digit) => {
                Values::Fixed { start, stride, size, raw: *kind == b'x' }
            }
            [kind] | [b'@' | b'=', kind] if b"bhilqnBHILQN".contains(kind) && matches!(size, 1 | 2 | 4 | 8) => {
                Values::Integers { start, stride, size, signed: kind.is_ascii_lowercase() }
            }
            _ => return None,
        };
        // SAFETY: the exporter keeps this memory in place until the buffer is released.
        Some(unsafe { Self::new(buffer.item_count(), values, (ptr::null(), 0)) })
    }

    /// Refuses a type that can't hold these IDs, even if the plan is forgiving: every row would be a null.
    pub fn check_type<K: IdKind>(&self, plan: &Plan<K>) -> Result<()> {
        /// The shortest text of an ID that has a binary form, which is an ObjectId's.
        const SHORTEST_TEXT: usize = 24;

        match (self.values, plan.kind.binary_size()) {
            _ if self.length == 0 => Ok(()),
            (Values::Floats { .. }, None) if plan.rounded => Ok(()),
            (Values::Floats { .. }, None) => Err(plan.refuse_floats(&"the IDs are floating-point numbers")),
            (Values::OtherFloats, None) => {
                Err(plan.refuse_floats(&"the IDs are floating-point numbers of other than 64 bits"))
            }
            (Values::Fixed { size, raw: true, .. }, None) => Err(error!(
                InvalidId,
                "the IDs are binary, of {size} bytes each: pass integers or strings, or for UUIDs, ObjectIds and ULIDs \
                 call `snowmint.decode_many`"
            )),
            (Values::Fixed { size, raw: true, .. }, Some(wanted)) if size != wanted && size < SHORTEST_TEXT => {
                Err(error!(InvalidId, "the IDs have {size} bytes each, but this `kind` has {wanted}: check the kind"))
            }
            (Values::Integers { .. } | Values::OtherFloats, Some(_)) => Err(error!(
                InvalidId,
                "the IDs are numbers, but this `kind` is text or bytes: for Snowflake IDs, call `Layout.decode_many`"
            )),
            _ => Ok(()),
        }
    }

    pub fn decode<K: IdKind>(&self, decoder: &mut Decoder<i64, K>) -> Result<()> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been seen to have AVX2.
            return unsafe { self.decode_with_avx2(decoder) };
        }
        self.decode_inline(decoder)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn decode_with_avx2<K: IdKind>(&self, decoder: &mut Decoder<i64, K>) -> Result<()> {
        self.decode_inline(decoder)
    }

    #[inline(always)]
    fn decode_inline<K: IdKind>(&self, decoder: &mut Decoder<i64, K>) -> Result<()> {
        // SAFETY: each `index` is below `length`, so all that is read is what the chunk's maker vouched for.
        unsafe {
            match self.values {
                _ if self.length == 0 => Ok(()),
                Values::Integers { start, stride: 8, size: 8, signed }
                    if self.validity.0.is_null() && start.addr() % 8 == 0 =>
                {
                    decoder.push_words(slice::from_raw_parts(start.cast(), self.length), signed)
                }
                Values::Integers { start, stride, size, signed } => self.each(decoder, |plan, index, row| {
                    plan.check(
                        row,
                        plan.kind.read_integer(integer(start.offset(index as isize * stride), size, signed)),
                    )
                }),
                Values::Floats { start, stride } => self.each(decoder, |plan, index, row| {
                    plan.check_rounded(row, start.offset(index as isize * stride).cast::<f64>().read_unaligned())
                }),
                Values::Fixed { start, stride, size, .. } => self.each(decoder, |plan, index, row| {
                    let cell = bytes(start.wrapping_offset(index as isize * stride), size);
                    let binary = plan.kind.binary_size() == Some(size);
                    check_bytes(plan, row, if binary { cell } else { unpadded(cell) }, binary)
                }),
                Values::Strings { offsets, wide, text, binary } => self.each(decoder, |plan, index, row| {
                    let size = if wide { 8 } else { 4 };
                    let [start, end] =
                        [index, index + 1].map(|at| integer(offsets.add(at * size), size, true) as usize);
                    check_bytes(plan, row, bytes(text.wrapping_add(start), end.saturating_sub(start)), binary)
                }),
                Values::Views { views, buffers, binary } => self.each(decoder, |plan, index, row| {
                    let [length, _, buffer, offset] = views.add(index).read_unaligned().map(|word| word as usize);
                    let start = if length <= 12 {
                        views.add(index).cast::<u8>().add(4)
                    } else {
                        (*buffers.add(buffer)).add(offset)
                    };
                    check_bytes(plan, row, slice::from_raw_parts(start, length), binary)
                }),
                Values::Nulls => decoder.push_each(self.length, |_, _, _| Ok(None)),
                Values::OtherFloats => unreachable!("`check_type` refuses these"),
            }
        }
    }

    /// Pushes every row, calling `check` for those that aren't null.
    #[inline(always)]
    fn each<K: IdKind>(
        &self,
        decoder: &mut Decoder<i64, K>,
        check: impl Fn(&Plan<K>, usize, usize) -> Result<Option<u64>>,
    ) -> Result<()> {
        let (bits, first) = self.validity;
        decoder.push_each(self.length, |plan, index, row| {
            // SAFETY: validity bits, if there are any, cover every row.
            let is_valid =
                bits.is_null() || unsafe { *bits.add((first + index) / 8) } >> ((first + index) % 8) & 1 == 1;
            if is_valid { check(plan, index, row) } else { Ok(None) }
        })
    }
}

#[inline(always)]
fn check_bytes<K: IdKind>(plan: &Plan<K>, row: usize, cell: &[u8], binary: bool) -> Result<Option<u64>> {
    plan.check(row, if binary { plan.kind.read_bytes(cell) } else { plan.kind.read_text(cell) })
}

#[inline(always)]
fn unpadded(cell: &[u8]) -> &[u8] {
    &cell[..cell.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)]
}

/// Unless `length` is 0, `at` must point to that many readable bytes.
#[inline(always)]
unsafe fn bytes<'a>(at: *const u8, length: usize) -> &'a [u8] {
    // SAFETY: by this function's contract.
    if length == 0 { &[] } else { unsafe { slice::from_raw_parts(at, length) } }
}

/// `at` must point to `size` readable bytes: 1, 2, 4 or 8.
#[inline(always)]
unsafe fn integer(at: *const u8, size: usize, signed: bool) -> i128 {
    // SAFETY: by this function's contract.
    let word = unsafe {
        match size {
            1 => u64::from(*at),
            2 => at.cast::<u16>().read_unaligned().into(),
            4 => at.cast::<u32>().read_unaligned().into(),
            _ => at.cast::<u64>().read_unaligned(),
        }
    };
    let spare = 64 - 8 * size;
    if signed { ((word << spare).cast_signed() >> spare).into() } else { word.into() }
}
