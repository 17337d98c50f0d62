//! Runs linked AMDHSA code objects (v5 and v6, gfx9 to gfx12) on the host, so that GPU code can be
//! tested without a GPU. Instructions come from the text that `llvm-objdump -d` prints.
//!
//! ```no_run
//! use amdgpu_interpreter::{CodeObject, Launch, Memory};
//!
//! let code = CodeObject::load("fill.hsaco".as_ref(), "llvm-objdump".as_ref())?;
//! let mut memory = Memory::new();
//! let output = memory.alloc(&[0; 256]);
//! let launch = Launch::linear(1, 64);
//! code.kernel("fill")?.run(launch, &output.to_le_bytes(), &mut memory)?;
//! println!("{:?}", memory.bytes(output));
//! # Ok::<(), amdgpu_interpreter::Error>(())
//! ```
//!
//! # Modelled
//!
//! The launch ABI with partial workgroups, wave32 and wave64, LDS, scratch, calls, barriers, clocks, the cross-lane
//! instructions, atomics, and the integer, `f32` and `f64` arithmetic that LLVM emits. Registers, LDS and scratch start
//! with undefined but repeatable values, and DPP gives such values where AMD's sources disagree. Executing an unknown
//! instruction or an access out of bounds is a [`Fault`].
//!
//! # Not modelled
//!
//! - Timing, caches, races, and all hazards except gfx11's dual issue. Every instruction completes at once, workgroups
//!   run one after another, and a wave runs until it waits, sleeps or has had a long turn. [`Launch::last_wave_first`]
//!   is a cheap way to expose a missing barrier.
//! - `f16` and `bf16` arithmetic, matrix and image instructions, buffer instructions other than for
//!   scratch, rounding modes other than to nearest even, and host calls.
//! - The last bit of approximate instructions such as `v_rcp_f32` and `v_exp_f32`, and the payload of
//!   a NaN that arithmetic makes: both are the host's.
//! - Global variables that outlive a launch: each starts from the code object's initial values.
//!
//! # Adding an instruction
//!
//! Arithmetic is one line in `alu/scalar.rs`, `alu/vector.rs` or `alu/float.rs`, where the types of a
//! closure say how operands are read and written. The other tables are in `access.rs`, `control.rs`
//! and `cross_lane.rs`; a GPU is a row in `gpu.rs`.

mod access;
mod alu;
mod code_object;
mod control;
mod cross_lane;
mod descriptor;
mod dispatch;
mod dual_issue;
mod error;
mod gpu;
mod instruction;
mod lane_pattern;
mod listing;
mod memory;
mod operand;
mod syntax;
mod wave;

pub use code_object::{CodeObject, Kernel};
pub use dispatch::Counts;
pub use error::{Error, Fault};
pub use gpuintrin_targets::Launch;
pub use memory::Memory;
