//! Functions with nothing between V8 and the work. A napi class method costs more than a whole ID does in pure
//! JavaScript, and a napi closure allocates on every call.

use napi::bindgen_prelude::*;
use napi::{check_status, sys};
use snowmint_core::Encoding;
use snowmint_js::Scratch;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ffi::c_void, ptr};

/// What a function returns to give `undefined`.
pub const UNDEFINED: sys::napi_value = ptr::null_mut();

/// A call in progress. Its handles are valid until the function returns.
pub struct Call {
    env: sys::napi_env,
    argument: sys::napi_value,
}

impl Call {
    /// The argument, if it is an ID as short decimal text or as a bigint.
    #[inline]
    pub fn id_argument(&self) -> Option<u64> {
        let (mut text, mut length, mut id, mut lossless) = ([0u8; 32], 0, 0, false);
        // SAFETY: the handles are valid, and each pointer is to a local of the size that the call is told or expects.
        unsafe {
            let buffer = text.as_mut_ptr().cast();
            if sys::napi_get_value_string_utf8(self.env, self.argument, buffer, text.len(), &mut length)
                == sys::Status::napi_ok
            {
                // Longer text may have been cut to fit.
                return Encoding::Decimal
                    .parse(str::from_utf8(text.get(..length).filter(|_| length <= 20)?).ok()?)
                    .ok();
            }
            sys::napi_get_value_bigint_uint64(self.env, self.argument, &mut id, &mut lossless);
        }
        lossless.then_some(id)
    }

    /// A JavaScript string of ASCII text.
    #[inline]
    pub fn ascii(&self, text: &str) -> sys::napi_value {
        let mut value = UNDEFINED;
        // SAFETY: the environment is valid, and the pointer and length are those of `text`.
        unsafe { sys::napi_create_string_latin1(self.env, text.as_ptr().cast(), text.len() as isize, &mut value) };
        value
    }

    /// `true`.
    #[inline]
    pub fn yes(&self) -> sys::napi_value {
        let mut value = UNDEFINED;
        // SAFETY: the environment is valid.
        unsafe { sys::napi_get_boolean(self.env, true, &mut value) };
        value
    }
}

struct Closure<F> {
    body: F,
    scratch: *mut Scratch,
}

/// Makes a JavaScript function of one argument that runs `body`.
pub fn function<'env, F>(env: &'env Env, mut scratch: ArrayBuffer<'_>, body: F) -> Result<Unknown<'env>>
where
    F: Fn(&Call, &mut Scratch) -> sys::napi_value + 'static,
{
    // SAFETY: no JavaScript runs while this borrow lasts.
    let memory = unsafe { scratch.as_mut() };
    let pointer = memory.as_mut_ptr().cast::<Scratch>();
    if memory.len() != size_of::<Scratch>() || !pointer.is_aligned() {
        return Err(Error::from_reason("the scratch buffer has the wrong size"));
    }
    let data = Box::into_raw(Box::new(Closure { body, scratch: pointer })).cast();
    let (raw, mut function) = (env.raw(), UNDEFINED);
    // SAFETY: `data` is the type that both callbacks expect, and is freed only once the function is gone. The function
    // holds the buffer as a property, so that outlives it; the package never detaches or exposes the buffer.
    unsafe {
        check_status!(sys::napi_create_function(raw, ptr::null(), 0, Some(run::<F>), data, &mut function))?;
        check_status!(sys::napi_add_finalizer(raw, function, data, Some(free::<F>), ptr::null_mut(), ptr::null_mut()))?;
        check_status!(sys::napi_set_named_property(raw, function, c"scratch".as_ptr(), scratch.raw()))?;
        Ok(Unknown::from_raw_unchecked(raw, function))
    }
}

unsafe extern "C" fn run<F>(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value
where
    F: Fn(&Call, &mut Scratch) -> sys::napi_value,
{
    let (mut count, mut argument, mut data) = (1, UNDEFINED, ptr::null_mut());
    // SAFETY: `data` is the closure that `function` registered. Its scratch is alive, any bytes are a valid `Scratch`,
    // and the only thread that uses it is in this call, which runs no JavaScript.
    let (body, scratch) = unsafe {
        sys::napi_get_cb_info(env, info, &mut count, &mut argument, ptr::null_mut(), &mut data);
        let Some(closure) = data.cast::<Closure<F>>().as_ref() else { return UNDEFINED };
        (&closure.body, &mut *closure.scratch)
    };
    catch_unwind(AssertUnwindSafe(|| body(&Call { env, argument }, scratch))).unwrap_or_else(|_| {
        // SAFETY: the environment is valid, and the message ends in a NUL.
        unsafe { sys::napi_throw_error(env, ptr::null(), c"snowmint panicked; this is a bug".as_ptr()) };
        UNDEFINED
    })
}

unsafe extern "C" fn free<F>(_env: sys::napi_env, data: *mut c_void, _hint: *mut c_void) {
    // SAFETY: `function` boxed this, and Node finalizes it once.
    drop(unsafe { Box::from_raw(data.cast::<Closure<F>>()) });
}
