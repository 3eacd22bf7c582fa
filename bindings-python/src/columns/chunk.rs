//! A run of IDs in someone else's memory, which is read in place and without the GIL.

use pyo3::buffer::PyUntypedBuffer;
use snowmint_core::Result;
use snowmint_core::snowflake::columns::{Decoder, Plan, floats};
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
    /// Arrow's strings: each runs from its offset into `text` to the next one's. `wide` offsets have 64 bits, not 32.
    Strings {
        offsets: *const u8,
        wide: bool,
        text: *const u8,
    },
    /// Arrow's string views: a length, then the text if it fits, else a prefix, a buffer's index and an offset into it.
    Views {
        views: *const [u32; 4],
        buffers: *const *const u8,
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

    /// The buffer's IDs, if it is one dimension of native integers.
    pub fn of_buffer(buffer: &'a PyUntypedBuffer) -> Result<Option<Self>> {
        let kind = match buffer.format().to_bytes() {
            [.., b'e' | b'f' | b'd' | b'g'] if buffer.item_count() > 0 => {
                return Err(floats(&"the IDs are floating-point numbers"));
            }
            [kind] | [b'@' | b'=', kind] => *kind,
            _ => return Ok(None),
        };
        let (size, signed) = (buffer.item_size(), kind.is_ascii_lowercase());
        let is_plain = buffer.dimensions() == 1 && buffer.suboffsets().is_none() && matches!(size, 1 | 2 | 4 | 8);
        Ok((is_plain && b"bhilqn".contains(&kind.to_ascii_lowercase())).then(|| {
            let values = Values::Integers { start: buffer.buf_ptr().cast(), stride: buffer.strides()[0], size, signed };
            // SAFETY: the exporter keeps this memory in place until the buffer is released.
            unsafe { Self::new(buffer.item_count(), values, (ptr::null(), 0)) }
        }))
    }

    pub fn decode(&self, decoder: &mut Decoder<i64>) -> Result<()> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been seen to have AVX2.
            return unsafe { self.decode_with_avx2(decoder) };
        }
        self.decode_inline(decoder)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn decode_with_avx2(&self, decoder: &mut Decoder<i64>) -> Result<()> {
        self.decode_inline(decoder)
    }

    #[inline(always)]
    fn decode_inline(&self, decoder: &mut Decoder<i64>) -> Result<()> {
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
                    plan.check_integer(row, integer(start.offset(index as isize * stride), size, signed))
                }),
                Values::Strings { offsets, wide, text } => self.each(decoder, |plan, index, row| {
                    let size = if wide { 8 } else { 4 };
                    let [start, end] =
                        [index, index + 1].map(|at| integer(offsets.add(at * size), size, true) as usize);
                    plan.check_text(
                        row,
                        if end > start { slice::from_raw_parts(text.add(start), end - start) } else { &[] },
                    )
                }),
                Values::Views { views, buffers } => self.each(decoder, |plan, index, row| {
                    let [length, _, buffer, offset] = views.add(index).read_unaligned().map(|word| word as usize);
                    let start = if length <= 12 {
                        views.add(index).cast::<u8>().add(4)
                    } else {
                        (*buffers.add(buffer)).add(offset)
                    };
                    plan.check_text(row, slice::from_raw_parts(start, length))
                }),
                Values::Nulls => decoder.push_each(self.length, |_, _, _| Ok(None)),
            }
        }
    }

    /// Pushes every row, calling `check` for those that aren't null.
    #[inline(always)]
    fn each(
        &self,
        decoder: &mut Decoder<i64>,
        check: impl Fn(&Plan, usize, usize) -> Result<Option<u64>>,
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
