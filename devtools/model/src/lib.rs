//! The API's contract as plain scalar code, which knows no device and shares nothing with the library.
//!
//! A [`Call`] is one function of the API, and [`results`] says what it gives. [`cases`] and [`values`] draw
//! seeded inputs that keep the contract. [`float_math`] does the same for the float functions, and [`row`] for rows of keys.
//!
//! Each thread brings a *record* of 64-bit words, which the call changes in place. A value is held as its
//! bits, zero-extended, and a function's result replaces the first word.

mod call;
pub mod cases;
mod expected;
pub mod float_math;
mod fold;
mod op;
mod operator;
mod results;
pub mod row;
mod signature;
mod types;
pub mod values;

pub use call::{Amount, COUNTS, Call, Function, Route, Span, Team, Variant, WIDTHS};
pub use expected::Expected;
pub use op::Op;
pub use operator::Operator;
pub use results::{Lane, Machine, Role, lanes_with, results, source_lane};
pub use signature::{Output, Parameter, Signature};
pub use types::{Type, lanes_of, low_bits};
