//! A run of IDs in someone else's memory, which is read a little at a time and without the GIL.

use super::volatile::{Window, integer, load, unpadded_length};
use pyo3::buffer::PyUntypedBuffer;
use snowmint_core::columns::{Decoder, Plan};
use snowmint_core::snowflake::rounding::Head;
use snowmint_core::{Result, error};
use std::{marker::PhantomData, ptr};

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
        views: *const u8,
        buffers: *const *const u8,
        /// The size of each buffer, in 64 bits.
        sizes: *const u8,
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
        if buffer.dimensions() != 1 || buffer.suboffsets().is_some() || buffer.item_size() == 0 {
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
    pub fn check_type(&self, plan: &Plan) -> Result<()> {
        /// The shortest text of an ID that has a binary form, which is an ObjectId's.
        const SHORTEST_TEXT: usize = 24;

        let is_integer = plan.kind.is_integer();
        match (self.values, plan.kind.binary_size()) {
            _ if self.length == 0 => Ok(()),
            (Values::Floats { .. }, _) if is_integer && !plan.rounded => {
                Err(plan.refuse_floats(&"the IDs are floating-point numbers"))
            }
            (Values::OtherFloats, _) if is_integer => {
                Err(plan.refuse_floats(&"the IDs are floating-point numbers of other than 64 bits"))
            }
            (Values::Fixed { size, raw: true, .. }, _) if is_integer => Err(error!(
                InvalidId,
                "the IDs are binary, of {size} bytes each: pass integers or strings, or for UUIDs, ObjectIds and ULIDs \
                 call `snowmint.decode_many`"
            )),
            (Values::Fixed { size, raw: true, .. }, Some(wanted)) if size != wanted && size < SHORTEST_TEXT => {
                Err(error!(InvalidId, "the IDs have {size} bytes each, but this `kind` has {wanted}: check the kind"))
            }
            (Values::Fixed { size: size @ ..SHORTEST_TEXT, raw: true, .. }, None) => {
                Err(error!(InvalidId, "the IDs have {size} bytes each, but this `kind` is text: for UUIDs, name uuid"))
            }
            (Values::Integers { .. } | Values::OtherFloats, _) if !is_integer => Err(error!(
                InvalidId,
                "the IDs are numbers, but this `kind` is text or bytes: for Snowflake IDs, name their layout"
            )),
            _ => Ok(()),
        }
    }

    /// Gives every row to `decoder`, and shows each ID to `head`.
    pub fn decode(&self, decoder: &mut Decoder, head: &mut Head) -> Result<()> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been seen to have AVX2.
            return unsafe { self.decode_with_avx2(decoder, head) };
        }
        self.decode_inline(decoder, head)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn decode_with_avx2(&self, decoder: &mut Decoder, head: &mut Head) -> Result<()> {
        self.decode_inline(decoder, head)
    }

    #[inline(always)]
    fn decode_inline(&self, decoder: &mut Decoder, head: &mut Head) -> Result<()> {
        /// How many integers are copied at a time.
        const BLOCK: usize = 64;

        let mut window = Window::default();
        // SAFETY: each `index` is below `length`, so all that is read is what the chunk's maker vouched for.
        unsafe {
            match self.values {
                Values::Integers { start, stride: 8, size: 8, signed } if self.validity.0.is_null() => {
                    let mut block = [0; BLOCK];
                    for first in (0..self.length).step_by(BLOCK) {
                        let block = &mut block[..BLOCK.min(self.length - first)];
                        for (offset, id) in block.iter_mut().enumerate() {
                            *id = load(start.add((first + offset) * 8));
                        }
                        head.note(block);
                        decoder.push_words(block, signed)?;
                    }
                    Ok(())
                }
                Values::Integers { start, stride, size, signed } => self.each(decoder, head, |plan, index, row| {
                    let id = integer(start.offset(index as isize * stride), size, signed);
                    plan.check(row, plan.read_integer(id))
                }),
                Values::Floats { start, stride } => self.each(decoder, head, |plan, index, row| {
                    plan.check_rounded(row, load(start.offset(index as isize * stride)))
                }),
                Values::Fixed { start, stride, size, .. } => {
                    // What lies between rows that are apart may not be readable.
                    let end =
                        if stride == size as isize { start.wrapping_add(self.length * size) } else { ptr::null() };
                    self.each(decoder, head, |plan, index, row| {
                        let cell = start.wrapping_offset(index as isize * stride);
                        let binary = plan.kind.binary_size() == Some(size);
                        let length = if binary { size } else { unpadded_length(cell, size) };
                        plan.check_cell(row, window.row(cell, length, end), binary)
                    })
                }
                Values::Strings { offsets, wide, text, binary } => {
                    let size = if wide { 8 } else { 4 };
                    let offset = |index: usize| integer(offsets.add(index * size), size, true) as usize;
                    let end = text.wrapping_add(offset(self.length));
                    self.each(decoder, head, |plan, index, row| {
                        let start = offset(index);
                        let length = offset(index + 1).saturating_sub(start);
                        plan.check_cell(row, window.row(text.wrapping_add(start), length, end), binary)
                    })
                }
                Values::Views { views, buffers, sizes, binary } => self.each(decoder, head, |plan, index, row| {
                    let view = views.add(index * 16);
                    let word = |at| load::<u32>(view.add(at)) as usize;
                    let length = word(0);
                    let (start, end) = if length <= 12 {
                        (view.add(4), views.add(self.length * 16))
                    } else {
                        let buffer = word(8);
                        let (text, size) = (*buffers.add(buffer), load::<u64>(sizes.add(buffer * 8)));
                        (text.add(word(12)), text.add(size as usize))
                    };
                    plan.check_cell(row, window.row(start, length, end), binary)
                }),
                Values::Nulls => decoder.push_each(self.length, |_, _, _| Ok(None)),
                // `check_type` lets these through only if there are none.
                Values::OtherFloats => Ok(()),
            }
        }
    }

    /// Pushes every row, calling `check` for those that aren't null.
    #[inline(always)]
    fn each(
        &self,
        decoder: &mut Decoder,
        head: &mut Head,
        mut check: impl FnMut(&Plan, usize, usize) -> Result<Option<u64>>,
    ) -> Result<()> {
        let (bits, first) = self.validity;
        decoder.push_each(self.length, |plan, index, row| {
            // SAFETY: validity bits, if there are any, cover every row.
            let is_valid = bits.is_null()
                || unsafe { load::<u8>(bits.add((first + index) / 8)) } >> ((first + index) % 8) & 1 == 1;
            let word = if is_valid { check(plan, index, row)? } else { None };
            head.note(word.as_slice());
            Ok(word)
        })
    }
}
