//! The algorithms, each written once over a back end, an element, an operator and a width.

pub(crate) mod batch;
pub(crate) mod block;
mod butterfly;
pub(crate) mod matching;
pub(crate) mod math;
pub(crate) mod row;
pub(crate) mod scatter;
mod step;
#[cfg(all(test, cpu))]
mod tests;
pub(crate) mod tile;
mod tree;
pub(crate) mod user_defined;
pub(crate) mod wave;
