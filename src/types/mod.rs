//! The lowest layer: elements, operators and the other plain values. Nothing here reaches a lane.

pub(crate) mod atomic;
pub(crate) mod by_words;
mod dim3;
mod element;
pub(crate) mod events;
#[cfg(feature = "half")]
mod halves;
pub(crate) mod hash;
mod items;
pub(crate) mod lanes;
mod op_kind;
mod operand;
mod packed;
mod real;
mod route;
pub(crate) mod row;
mod scope;
pub(crate) mod scratch;
pub(crate) mod unroll;
pub(crate) mod words;

pub use dim3::Dim3;
pub(crate) use element::{Element, Format};
pub use element::{Integer, Number};
pub(crate) use items::Items;
pub use op_kind::OpKind;
pub use operand::Operand;
pub(crate) use packed::Packed;
pub(crate) use real::Real;
pub use route::Width;
pub(crate) use route::{Pattern, Route};
pub use scope::Scope;
