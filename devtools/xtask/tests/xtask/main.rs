//! Tests of xtask's set-up step, and of the repository's layout.

mod layers;
mod setup;
