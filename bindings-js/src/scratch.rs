//! The results of the calls that run once per ID.

use snowmint_core::Layout;

/// Memory that JavaScript reads through typed arrays, which is far cheaper than making values for it.
#[repr(C)]
pub struct Scratch {
    /// The ID that was read or issued. On the way in, a generator's field bits.
    pub id: u64,
    /// The time of the ID that was read; NaN if it was refused.
    pub unix_ms: f64,
    /// The values of its fields.
    pub fields: [f64; 64],
}

impl Scratch {
    /// Decodes `id`, if there is one and it belongs to `layout`.
    #[inline]
    pub fn read(&mut self, layout: &Layout, id: Option<u64>) {
        self.unix_ms = f64::NAN;
        if let Some((id, Ok(time))) = id.map(|id| (id, layout.time_of(id))) {
            (self.id, self.unix_ms) = (id, time.unix_ms() as f64);
            for (place, field) in self.fields.iter_mut().zip(layout.fields()) {
                *place = field.read(id) as i64 as f64;
            }
        }
    }
}
