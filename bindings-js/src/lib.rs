//! What the Node and wasm bindings share, so that the two packages can't drift apart.
//!
//! Every call from JavaScript takes one path. `js/wire.ts` writes a function's number and its arguments into a
//! [`Wire`], the binding runs its [`Dispatcher`], that runs a function of one of the [`subjects`], and JavaScript reads
//! the results back. So no binding makes or inspects JavaScript's objects, which would cost more than any ID does.

mod arguments;
mod call;
mod direct;
mod dispatcher;
mod results;
pub mod subjects;
mod wire;

pub use arguments::Argument;
pub use call::{Call, Function, Platform, Subject};
pub use dispatcher::Dispatcher;
pub use wire::Wire;
