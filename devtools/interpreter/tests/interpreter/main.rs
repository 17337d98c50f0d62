//! Compiles C with clang, runs it on the interpreter, and checks the answers.

mod arithmetic;
mod faults;
mod toolchain;
mod waves;
