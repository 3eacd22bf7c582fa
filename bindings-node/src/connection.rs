//! The addon's end of the wire.
//!
//! Every call goes through the dispatcher, but for the two that a busy program makes most: `next` and `Layout.decode`.
//! The dispatcher would double their cost, so each issuer and each layout gets a function of its own.

use crate::{events, issuing, process, raw_function, stores};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint::{Layout, internal::IdSource};
use snowmint_js::{Dispatcher, Subject, subjects};
use std::{any::Any, cell::RefCell, rc::Rc};

const SUBJECTS: [Subject; 5] =
    [subjects::all::<process::Process>, events::find, issuing::find, process::find, stores::find];

/// What one copy of the JavaScript has in Rust.
#[napi]
pub struct Connection {
    dispatcher: Rc<RefCell<Dispatcher>>,
}

#[napi]
impl Connection {
    /// It has nothing yet.
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self { dispatcher: Rc::new(RefCell::new(Dispatcher::EMPTY)) }
    }

    /// A function that runs the call on the wire, given its text, and returns the text of its results.
    #[napi(catch_unwind)]
    pub fn dispatch<'env>(&self, env: &'env Env, wire: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
        let dispatcher = self.dispatcher.clone();
        raw_function::new(env, wire, move |wire, length, reply| {
            match dispatcher.borrow_mut().run(wire, length, &SUBJECTS) {
                [] => {}
                text => reply.set(text),
            }
        })
    }

    /// A function that takes an ID from the issuer with this number, if it can at once.
    #[napi(catch_unwind)]
    pub fn next<'env>(&self, env: &'env Env, wire: ArrayBuffer<'_>, issuer: u32) -> Result<Unknown<'env>> {
        let source: IdSource = self.copy_of(issuer)?;
        raw_function::new(env, wire, move |wire, _, _| wire.issue(|bits| Some(source.try_claim_with(bits, 1)?.first)))
    }

    /// A function that decodes an ID by the layout with this number.
    #[napi(catch_unwind)]
    pub fn decode<'env>(&self, env: &'env Env, wire: ArrayBuffer<'_>, layout: u32) -> Result<Unknown<'env>> {
        let layout: Layout = self.copy_of(layout)?;
        raw_function::new(env, wire, move |wire, length, _| wire.decode(&layout, length))
    }

    fn copy_of<T: Any + Clone>(&self, number: u32) -> Result<T> {
        self.dispatcher
            .borrow()
            .kept(number as usize)
            .cloned()
            .ok_or_else(|| Error::from_reason("no such object is kept"))
    }
}
