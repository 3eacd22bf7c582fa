//! The one JavaScript function through which every call comes. It is written against Node-API itself, since a closure
//! of napi's allocates on every call, and a class's method costs more than a whole ID does in pure JavaScript.

use napi::bindgen_prelude::*;
use napi::{check_status, sys};
use snowmint_js::{Dispatcher, Subject, Wire};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ffi::c_void, ptr::null_mut};

struct Connection {
    dispatcher: Dispatcher,
    subjects: Vec<Subject>,
    wire: *mut Wire,
}

/// Makes a function that runs the call in `memory`, and returns the text of its results.
pub fn function<'env>(env: &'env Env, memory: ArrayBuffer<'_>, subjects: Vec<Subject>) -> Result<Unknown<'env>> {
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
        let data = Box::into_raw(Box::new(Connection { dispatcher: Dispatcher::EMPTY, subjects, wire })).cast();
        check_status!(sys::napi_create_function(raw, std::ptr::null(), 0, Some(run), data, &mut function))?;
        check_status!(sys::napi_add_finalizer(raw, function, data, Some(free), null_mut(), null_mut()))?;
        check_status!(sys::napi_set_named_property(raw, function, c"wire".as_ptr(), memory.raw()))?;
        Ok(Unknown::from_raw_unchecked(raw, function))
    }
}

/// Its argument is the request's text, if there is any. A null result is `undefined`.
unsafe extern "C" fn run(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value {
    let (mut data, mut count, mut argument, mut length, mut string) = (null_mut(), 1, null_mut(), 0, null_mut());
    // SAFETY: `data` is the connection that `function` registered. Its wire is alive, any bytes are a valid `Wire`, and the
    // only thread that uses either is in this call, which runs no JavaScript.
    let (Connection { dispatcher, subjects, .. }, wire) = unsafe {
        sys::napi_get_cb_info(env, info, &mut count, &mut argument, null_mut(), &mut data);
        let Some(connection) = data.cast::<Connection>().as_mut() else { return null_mut() };
        let wire = &mut *connection.wire;
        if count > 0 {
            sys::napi_get_value_string_utf16(env, argument, wire.units.as_mut_ptr(), wire.units.len(), &mut length);
        }
        (connection, wire)
    };
    let outcome = catch_unwind(AssertUnwindSafe(move || {
        let dispatcher = dispatcher;
        dispatcher.run(wire, length, subjects)
    }));
    // SAFETY: the environment is valid, the pointer and the length are those of `text`, and the message ends in a NUL.
    unsafe {
        match outcome {
            Ok([]) => sys::Status::napi_ok,
            // V8 copies Latin-1 without looking at it.
            Ok(text) if text.is_ascii() => {
                sys::napi_create_string_latin1(env, text.as_ptr().cast(), text.len() as isize, &mut string)
            }
            Ok(text) => sys::napi_create_string_utf8(env, text.as_ptr().cast(), text.len() as isize, &mut string),
            Err(_) => sys::napi_throw_error(env, std::ptr::null(), c"snowmint panicked; this is a bug".as_ptr()),
        };
    }
    string
}

unsafe extern "C" fn free(_env: sys::napi_env, data: *mut c_void, _hint: *mut c_void) {
    // SAFETY: `function` boxed this, and Node finalizes it once.
    let connection = unsafe { Box::from_raw(data.cast::<Connection>()) };
    // A finalizer has no caller to throw to, and the panic's message has been printed.
    _ = catch_unwind(AssertUnwindSafe(|| drop(connection)));
}
