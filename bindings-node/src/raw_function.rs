//! JavaScript functions that work on the wire. They are written against Node-API itself, since a closure of napi's
//! allocates on every call, and a class's method costs more than a whole ID does in pure JavaScript.

use napi::bindgen_prelude::*;
use napi::{check_status, sys};
use snowmint_js::Wire;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ffi::c_void, ptr::null_mut};

/// What a function runs. It is given the wire, how many units of text were copied there from the function's argument, and
/// a way to return text.
pub trait Body: FnMut(&mut Wire, usize, &mut Reply) + 'static {}
impl<F: FnMut(&mut Wire, usize, &mut Reply) + 'static> Body for F {}

/// A function's result, which is `undefined` unless it is set.
pub struct Reply {
    env: sys::napi_env,
    value: sys::napi_value,
}

impl Reply {
    /// `text` is UTF-8.
    #[inline(always)]
    pub fn set(&mut self, text: &[u8]) {
        // V8 copies Latin-1 without looking at it.
        let create = if text.is_ascii() { sys::napi_create_string_latin1 } else { sys::napi_create_string_utf8 };
        // SAFETY: the environment is that of the call in progress, and the pointer and the length are those of `text`.
        unsafe { create(self.env, text.as_ptr().cast(), text.len() as isize, &mut self.value) };
    }
}

/// Makes a function that takes a string or nothing, and runs `body` on the wire that is in `memory`.
pub fn new<'env, F: Body>(env: &'env Env, memory: ArrayBuffer<'_>, body: F) -> Result<Unknown<'env>> {
    let (raw, mut function, mut wire, mut size) = (env.raw(), null_mut(), null_mut(), 0);
    // SAFETY: the handles are valid. `data` is the type that both callbacks expect, and is freed only once the function is
    // gone. The function holds the buffer as a property, so that outlives it; the package never detaches or exposes it.
    unsafe {
        check_status!(sys::napi_get_arraybuffer_info(raw, memory.raw(), &mut wire, &mut size))?;
        let wire = wire.cast::<Wire>();
        if size != size_of::<Wire>() || !wire.is_aligned() {
            return Err(Error::from_reason(
                "snowmint's addon is of another version than its JavaScript: install it again",
            ));
        }
        let data = Box::into_raw(Box::new((body, wire))).cast();
        check_status!(sys::napi_create_function(raw, std::ptr::null(), 0, Some(run::<F>), data, &mut function))?;
        check_status!(sys::napi_add_finalizer(raw, function, data, Some(free::<F>), null_mut(), null_mut()))?;
        check_status!(sys::napi_set_named_property(raw, function, c"wire".as_ptr(), memory.raw()))?;
        Ok(Unknown::from_raw_unchecked(raw, function))
    }
}

unsafe extern "C" fn run<F: Body>(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value {
    let (mut data, mut count, mut argument, mut length) = (null_mut(), 1, null_mut(), 0);
    // SAFETY: `data` is what `new` registered. Its wire is alive, any bytes are a valid `Wire`, and the only thread that
    // uses either is in this call, which runs no JavaScript. The text is cut to the room that there is for it.
    let (body, wire) = unsafe {
        sys::napi_get_cb_info(env, info, &mut count, &mut argument, null_mut(), &mut data);
        let Some((body, wire)) = data.cast::<(F, *mut Wire)>().as_mut() else { return null_mut() };
        let wire = &mut **wire;
        if count > 0 {
            sys::napi_get_value_string_utf16(env, argument, wire.units.as_mut_ptr(), wire.units.len(), &mut length);
        }
        (body, wire)
    };
    let mut reply = Reply { env, value: null_mut() };
    if catch_unwind(AssertUnwindSafe(|| body(wire, length, &mut reply))).is_err() {
        // SAFETY: the environment is valid, and the message ends in a NUL.
        unsafe { sys::napi_throw_error(env, std::ptr::null(), c"snowmint panicked; this is a bug".as_ptr()) };
    }
    reply.value
}

unsafe extern "C" fn free<F>(_env: sys::napi_env, data: *mut c_void, _hint: *mut c_void) {
    // SAFETY: `new` boxed this, and Node finalizes it once.
    let data = unsafe { Box::from_raw(data.cast::<(F, *mut Wire)>()) };
    // A finalizer has no caller to throw to, and the panic's message has been printed.
    _ = catch_unwind(AssertUnwindSafe(|| drop(data)));
}
