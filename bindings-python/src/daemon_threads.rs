//! Lets the interpreter exit while a daemon thread is inside a call.
//!
//! Before 3.14, CPython calls `pthread_exit` on any thread that asks for the GIL during finalization. glibc does that by
//! unwinding the stack, and the process aborts when the unwinding meets a Rust frame. pyo3 guards the places where it
//! takes the GIL itself, but any Python code that runs under our frames may take it too: an import, a callback, a signal
//! handler, or a finalizer that an allocation sets off.
//!
//! So each thread gets a cleanup handler, which glibc runs before it unwinds the first frame. During finalization the
//! handler parks a thread that is inside a call until the process ends, as CPython 3.14 does. musl, macOS and Windows
//! end a thread without unwinding it.

use pyo3::prelude::*;
use pyo3::types::PyCFunction;

/// Call this before anything that may run Python code, such as dropping the program's objects. The functions of
/// `inputs` do, so a call that starts by reading an argument needs nothing more.
/// It lasts for the thread's life, and repeating it costs a few nanoseconds.
#[inline]
pub fn guard_thread() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::push_handler_once();
}

/// Has each garbage collection start by guarding its thread. Any allocation can set one off, and so run finalizers, even
/// in pyo3's own code before ours is reached.
pub fn guard_collections(py: Python<'_>) -> PyResult<()> {
    if cfg!(all(target_os = "linux", target_env = "gnu")) && py.version_info() < (3, 14) {
        let guard = PyCFunction::new_closure(py, Some(c"snowmint_exit_guard"), None, |_, _| guard_thread())?;
        py.import("gc")?.getattr("callbacks")?.call_method1("insert", (0, guard))?;
    }
    Ok(())
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::{c_int, c_void};
    use std::{mem, ptr, thread};

    type Handler = extern "C" fn(*mut c_void);

    /// `struct _pthread_cleanup_buffer` of `<pthread.h>`: an entry in a thread's linked list of cleanup handlers.
    #[repr(C)]
    struct CleanupBuffer {
        handler: Option<Handler>,
        argument: *mut c_void,
        cancel_type: c_int,
        previous: *mut CleanupBuffer,
    }

    const UNUSED: CleanupBuffer =
        CleanupBuffer { handler: None, argument: ptr::null_mut(), cancel_type: 0, previous: ptr::null_mut() };

    // The Linux Standard Base specifies both. `pthread_cleanup_push` itself is a C macro.
    unsafe extern "C" {
        fn _pthread_cleanup_push(buffer: *mut CleanupBuffer, handler: Handler, argument: *mut c_void);
        fn _pthread_cleanup_pop(buffer: *mut CleanupBuffer, execute: c_int);
    }

    /// glibc runs a handler once the unwinding has passed its buffer, and takes a buffer outside the stack as passed
    /// already. This one is only ever the last of a list, so its contents are the same for every thread.
    static mut SHARED_BUFFER: CleanupBuffer = UNUSED;

    /// Asks glibc rather than keep a flag for each thread, since a `longjmp` in any library empties the list.
    #[inline]
    fn has_handler() -> bool {
        let mut probe = UNUSED;
        // SAFETY: the buffer is valid until the next statement takes it off the list.
        unsafe { _pthread_cleanup_push(&mut probe, park_if_finalizing, ptr::null_mut()) };
        // SAFETY: the buffer is at the head of this thread's list.
        unsafe { _pthread_cleanup_pop(&mut probe, 0) };
        !probe.previous.is_null()
    }

    #[inline]
    pub fn push_handler_once() {
        if !has_handler() {
            // SAFETY: the buffer and the handler outlive every thread, since CPython never unloads an extension. Only
            // glibc touches the buffer, and every push stores the same three words in it, so it always reads the same.
            unsafe { _pthread_cleanup_push(&raw mut SHARED_BUFFER, park_if_finalizing, ptr::null_mut()) };
        }
    }

    /// Any other thread is let go, since the library that started it may be waiting for it to end.
    extern "C" fn park_if_finalizing(_: *mut c_void) {
        if is_finalizing() && is_inside_a_call() {
            loop {
                thread::park();
            }
        }
    }

    /// Whether this library has a frame on the stack, other than the handler's own at the top.
    fn is_inside_a_call() -> bool {
        const MAX_FRAMES: usize = 65_536;
        let library_of = |address: *mut c_void| {
            // SAFETY: the struct holds only pointers, so zeros are valid, and `dladdr` takes any address.
            unsafe {
                let mut found: libc::Dl_info = mem::zeroed();
                libc::dladdr(address, &mut found);
                found.dli_fbase
            }
        };
        let ours = library_of(park_if_finalizing as *mut c_void);
        let mut frames = vec![ptr::null_mut(); MAX_FRAMES];
        // SAFETY: the list has room for that many addresses.
        let count = unsafe { libc::backtrace(frames.as_mut_ptr(), MAX_FRAMES as c_int) } as usize;
        let mut callers = frames[..count].iter().copied().map(library_of).skip_while(|library| *library == ours);
        count == MAX_FRAMES || callers.any(|library| library == ours)
    }

    /// The function is in the stable ABI only from 3.13, and had another name before, so it is looked up when needed.
    fn is_finalizing() -> bool {
        [c"Py_IsFinalizing", c"_Py_IsFinalizing"].iter().any(|name| {
            // SAFETY: the name ends in a NUL.
            let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
            // SAFETY: the address is null or that of an `int (void)` function, which needs no GIL.
            let function: Option<extern "C" fn() -> c_int> = unsafe { mem::transmute(address) };
            function.is_some_and(|function| function() != 0)
        })
    }
}
