//! Functions with nothing between V8 and the work. A napi class method costs more than a whole ID does in pure
//! JavaScript, and a napi closure allocates on every call.

use napi::bindgen_prelude::*;
use napi::{check_status, sys};
use snowmint_core::snowflake::decimal;
use snowmint_js::Scratch;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ffi::c_void, ptr};

/// What a function returns to give `undefined`.
pub const UNDEFINED: sys::napi_value = ptr::null_mut();

/// A call in progress. Its handles are valid until the function returns.
pub struct Call {
    env: sys::napi_env,
    arguments: [sys::napi_value; 2],
}

impl Call {
    /// The first argument, if it is an ID as short decimal text or as a bigint.
    #[inline]
    pub fn id_argument(&self) -> Option<u64> {
        self.ascii_argument(&mut [0; 24]).map_or_else(|| self.bigint_argument(), decimal::parse)
    }

    /// The first argument, if it is text that fits in `buffer`. A character beyond Latin-1 becomes 0xff, so that it can't
    /// pass for ASCII. For V8 this is a plain copy, unlike [`Self::text_argument`].
    #[inline]
    pub fn ascii_argument<'a, const N: usize>(&self, buffer: &'a mut [u8; N]) -> Option<&'a [u8]> {
        let (mut units, mut length) = ([0u16; N], 0);
        // SAFETY: the handles are valid, and the pointer and size are those of `units`.
        let status = unsafe {
            sys::napi_get_value_string_utf16(self.env, self.arguments[0], units.as_mut_ptr(), N, &mut length)
        };
        *buffer = units.map(|unit| unit.min(0xff) as u8);
        // Text that fills all but the place of the NUL may have been cut.
        buffer.get(..length).filter(|_| status == sys::Status::napi_ok && length + 1 < N)
    }

    /// The first argument, if it is a bigint that 64 unsigned bits hold.
    #[inline]
    pub fn bigint_argument(&self) -> Option<u64> {
        let (mut integer, mut lossless) = (0, false);
        // SAFETY: the handles are valid, and the pointers are to locals of the types that the call expects.
        unsafe { sys::napi_get_value_bigint_uint64(self.env, self.arguments[0], &mut integer, &mut lossless) };
        lossless.then_some(integer)
    }

    /// An argument, if it is text that surely fit in `buffer` whole and unchanged.
    #[inline]
    pub fn text_argument<'a>(&self, index: usize, buffer: &'a mut [u8]) -> Option<&'a str> {
        let (start, mut length) = (buffer.as_mut_ptr().cast(), 0);
        // SAFETY: the handles are valid, and the pointer and size are those of `buffer`.
        let status = unsafe {
            sys::napi_get_value_string_utf8(self.env, self.arguments[index], start, buffer.len(), &mut length)
        };
        // There must be room left for one more character and the NUL. A lone surrogate would have become U+FFFD.
        let is_whole = status == sys::Status::napi_ok && length + 5 <= buffer.len();
        str::from_utf8(buffer.get(..length).filter(|_| is_whole)?)
            .ok()
            .filter(|text| text.is_ascii() || !text.contains('\u{fffd}'))
    }

    /// A JavaScript string of ASCII text.
    #[inline]
    pub fn ascii(&self, text: impl AsRef<[u8]>) -> sys::napi_value {
        let (text, mut value) = (text.as_ref(), UNDEFINED);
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

/// Makes a JavaScript function of up to two arguments that runs `body`.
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
    let (mut count, mut arguments, mut data) = (2, [UNDEFINED; 2], ptr::null_mut());
    // SAFETY: `data` is the closure that `function` registered. Its scratch is alive, any bytes are a valid `Scratch`,
    // and the only thread that uses it is in this call, which runs no JavaScript.
    let (body, scratch) = unsafe {
        sys::napi_get_cb_info(env, info, &mut count, arguments.as_mut_ptr(), ptr::null_mut(), &mut data);
        let Some(closure) = data.cast::<Closure<F>>().as_ref() else { return UNDEFINED };
        (&closure.body, &mut *closure.scratch)
    };
    catching_panics(env, || body(&Call { env, arguments }, scratch))
}

#[inline(always)]
fn catching_panics(env: sys::napi_env, body: impl FnOnce() -> sys::napi_value) -> sys::napi_value {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| {
        // SAFETY: the environment is valid, and the message ends in a NUL.
        unsafe { sys::napi_throw_error(env, ptr::null(), c"snowmint panicked; this is a bug".as_ptr()) };
        UNDEFINED
    })
}

unsafe extern "C" fn free<F>(_env: sys::napi_env, data: *mut c_void, _hint: *mut c_void) {
    // SAFETY: `function` boxed this, and Node finalizes it once.
    let closure = unsafe { Box::from_raw(data.cast::<Closure<F>>()) };
    // A finalizer has no caller to throw to, and the panic's message has been printed.
    _ = catch_unwind(AssertUnwindSafe(|| drop(closure)));
}

/// Makes a JavaScript function that gives the ASCII text of `$make`, or `undefined` if that fails. It has no arguments and
/// no state, so it saves the cost of asking napi for them.
macro_rules! text_function {
    ($env:expr, $make:expr) => {{
        extern "C" fn run(env: napi::sys::napi_env, _: napi::sys::napi_callback_info) -> napi::sys::napi_value {
            crate::raw_napi::give_text(env, || $make.ok())
        }
        crate::raw_napi::stateless_function($env, run)
    }};
}
pub(crate) use text_function;

/// The body of a [`text_function`].
#[inline(always)]
pub fn give_text<T: AsRef<[u8]>>(env: sys::napi_env, make: impl FnOnce() -> Option<T>) -> sys::napi_value {
    catching_panics(env, || make().map_or(UNDEFINED, |text| Call { env, arguments: [UNDEFINED; 2] }.ascii(text)))
}

/// The JavaScript function of a [`text_function`].
pub fn stateless_function(
    env: &Env,
    run: extern "C" fn(sys::napi_env, sys::napi_callback_info) -> sys::napi_value,
) -> Result<Unknown<'_>> {
    let (raw, mut function) = (env.raw(), UNDEFINED);
    // SAFETY: the environment is valid, and the callback reads no data.
    unsafe {
        check_status!(sys::napi_create_function(raw, ptr::null(), 0, Some(run), ptr::null_mut(), &mut function))?;
        Ok(Unknown::from_raw_unchecked(raw, function))
    }
}
