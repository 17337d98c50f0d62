//! A probe is a kernel that makes some calls as its input tells it to.
//!
//! The library is inlined, so its code depends on what the compiler knows of each argument, and on the
//! control flow round the call. A probe chooses those. [`source`] writes it in C, [`trial`] draws its inputs,
//! and [`check`] holds its results against the model.

mod check;
mod consumer;
pub mod source;
mod trial;

pub use consumer::Consumer;
pub use trial::{Layer, Trial};

use gpuintrin_model::{Call, Function, Operator, Team, Type, cases};

/// Where an argument comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// Each lane loads its own, so the compiler knows nothing of it.
    Memory,
    /// The compiler knows only that all lanes have the same.
    Uniform,
    Constant(u64),
    /// An expression in the lane id `lane`, in C and in Rust.
    Formula(&'static str, fn(u32) -> u32),
}

impl Source {
    pub fn number(number: u32) -> Self {
        Self::Constant(number.into())
    }
}

/// Where a wave function's mask comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    Memory,
    /// `__gpu_lane_mask()`.
    Running,
    AllOnes,
    /// A ballot before the branch round the call.
    Ballot,
}

/// The control flow round a probe's calls. Wave functions also stand in a branch that only the callers take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Straight,
    /// Lanes that skip the call get this constant, which may share a register with one of the library's.
    Defaulted(u64),
    /// Lanes and tiles return after different numbers of rounds.
    Loop,
    /// A loop in which a lane spends no round on a call that it skips. So lanes that reach the call together
    /// may belong to different groups and rounds, which only NVIDIA allows.
    Staggered,
    /// Each arm of the branch round the call has a further call.
    Nested,
    /// In a function that is not inlined, which knows nothing of the running lanes.
    OutOfLine,
    /// Half of a wave64 branches round the calls, and waits for the other half at a barrier.
    BeforeBarrier,
    /// A loop whose input picks one step in each round. So each can follow each, and is compiled only once.
    Switched,
    /// The consumer is in a branch that only some callers take.
    UsedInBranch,
    /// The consumer follows a loop round the call, which lanes leave at different times.
    UsedAfterLoop,
    /// Likewise, with the same value in each round, which invites the compiler to move the call out.
    InvariantLoop,
    /// Likewise, with a second use in a wider register, which changes how a scalar result is copied.
    LoggedLoop,
}

impl Flow {
    fn is_used_after_loop(self) -> bool {
        matches!(
            self,
            Self::UsedAfterLoop | Self::InvariantLoop | Self::LoggedLoop
        )
    }
}

/// One call site.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub call: Call,
    /// The first word of the record.
    pub value: Source,
    pub n: Source,
    pub width: Source,
    /// The one use of the result. Without it, the whole record is stored.
    pub consumer: Option<Consumer>,
}

impl From<Call> for Step {
    fn from(call: Call) -> Self {
        let memory = Source::Memory;
        Self {
            call,
            value: memory,
            n: memory,
            width: memory,
            consumer: None,
        }
    }
}

impl Step {
    pub fn with_n(call: Call, n: u32) -> Self {
        Self {
            n: Source::number(n),
            ..call.into()
        }
    }

    fn record(self) -> Vec<Type> {
        self.call.record(match self.n {
            Source::Constant(n) => n as u32,
            _ => cases::greatest_amount(self.call),
        })
    }

    /// The word of the record that a consumer takes, and its type. Consumers do their own signed arithmetic.
    pub fn used(self) -> (usize, Type) {
        let result = self.call.result_type().map(|ty| (0, ty.without_sign()));
        // A sort by key has no result, and gives its payload.
        result.unwrap_or((1, Type::U32))
    }
}

#[derive(Clone, Debug)]
pub struct Probe {
    /// All are of one team, and tile calls are of one width.
    pub steps: Vec<Step>,
    pub mask: Mask,
    pub flow: Flow,
    /// The block shape that the kernel assumes.
    pub assumed: Option<[u32; 3]>,
    /// One-dimensional block sizes to try, besides a few shapes of every kind.
    pub sizes: Vec<u32>,
}

impl Probe {
    pub fn new(steps: impl IntoIterator<Item = impl Into<Step>>, flow: Flow) -> Self {
        let steps = steps.into_iter().map(Into::into).collect();
        Self {
            steps,
            mask: Mask::Memory,
            flow,
            assumed: None,
            sizes: Vec::new(),
        }
    }

    /// A probe of one wave function.
    pub fn masked(step: impl Into<Step>, mask: Mask, flow: Flow) -> Self {
        Self {
            mask,
            ..Self::new([step], flow)
        }
    }

    pub fn team(&self) -> Team {
        self.steps[0].call.team
    }

    pub fn has_consumers(&self) -> bool {
        self.steps[0].consumer.is_some()
    }

    /// Whether the optimised kernel may have so many call instructions.
    pub fn may_make_calls(&self, calls: usize) -> bool {
        let calls_out =
            |step: &Step| matches!(step.call.function, Function::With(_, Operator::OutOfLine));
        self.steps.iter().any(calls_out) || calls == usize::from(self.flow == Flow::OutOfLine)
    }

    /// The length of its longest record.
    fn words(&self) -> usize {
        self.steps
            .iter()
            .map(|step| step.record().len())
            .fold(0, usize::max)
    }
}
