//! The set-up step, and the layout of the repository.

mod layers;
mod setup;
