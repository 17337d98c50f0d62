//! The lowest layer: elements, operators and the other plain values. Nothing here reaches a lane.

pub(crate) mod by_words;
mod dim3;
mod element;
mod kind;
pub(crate) mod lanes;
mod route;
mod scope;
pub(crate) mod words;

pub use dim3::Dim3;
pub(crate) use element::{Element, Format};
pub use element::{Integer, Number};
pub use kind::Kind;
pub use route::Width;
pub(crate) use route::{Pattern, Route};
pub use scope::Scope;
