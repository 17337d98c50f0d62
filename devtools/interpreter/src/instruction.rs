//! A decoded instruction, and the state outside the wave that it runs against.

use crate::Fault;
use crate::access::Access;
use crate::alu::{Alu, Workspace};
use crate::control::{Control, Flow};
use crate::cross_lane::CrossLane;
use crate::gpu::Gpu;
use crate::listing::Listing;
use crate::memory::{GlobalMemory, LocalMemory};
use crate::syntax::Syntax;
use crate::wave::Wave;

pub struct Machine<'a> {
    pub listing: &'a Listing,
    pub global: GlobalMemory<'a>,
    pub lds: LocalMemory,
    pub clock: u64,
    pub workspace: Workspace,
}

pub struct Instruction {
    operation: Operation,
    vector_end: usize,
    pub uses_lds_unit: bool,
}

enum Operation {
    Alu(Box<Alu>),
    /// Two operations that both read before either writes.
    Pair(Box<[Alu; 2]>),
    Access(Access),
    Control(Control),
    CrossLane(CrossLane),
}

impl Instruction {
    pub fn decode(
        text: &str,
        gpu: Gpu,
        next_address: u64,
        listing: &Listing,
    ) -> Result<Self, Fault> {
        if let Some((first, second)) = text.split_once(" :: ") {
            return Self::decode_dual(first, second, gpu);
        }
        let syntax = &mut Syntax::new(text);
        let operation = if let Some(control) = Control::decode(syntax, next_address, listing)? {
            Operation::Control(control)
        } else if let Some(cross_lane) = CrossLane::decode(syntax, gpu)? {
            Operation::CrossLane(cross_lane)
        } else if let Some(access) = Access::decode(syntax)? {
            Operation::Access(access)
        } else if let Some(pair) = Alu::decode_pair(syntax)? {
            Operation::Pair(Box::new(pair))
        } else {
            Operation::Alu(Box::new(Alu::decode(syntax, gpu)?))
        };
        syntax.finish()?;
        Ok(Self {
            operation,
            vector_end: syntax.vector_end,
            uses_lds_unit: text.starts_with("ds_"),
        })
    }

    fn decode_dual(first: &str, second: &str, gpu: Gpu) -> Result<Self, Fault> {
        let (mut first, mut second) = (Syntax::new(first), Syntax::new(second));
        let pair = [
            Alu::decode(&mut first, gpu)?,
            Alu::decode(&mut second, gpu)?,
        ];
        first.finish()?;
        second.finish()?;
        if gpu.generation == 11 && pair[0].shares_a_parity_with(&pair[1]) {
            return Err(Fault::DualIssueHazard);
        }
        Ok(Self {
            operation: Operation::Pair(Box::new(pair)),
            vector_end: first.vector_end.max(second.vector_end),
            uses_lds_unit: false,
        })
    }

    pub fn execute(&self, wave: &mut Wave, machine: &mut Machine) -> Result<Flow, Fault> {
        wave.reserve_vectors(self.vector_end);
        match &self.operation {
            Operation::Alu(alu) => alu.execute(wave, &mut machine.workspace)?,
            Operation::Pair(pair) => Alu::execute_pair(pair, wave, &mut machine.workspace),
            Operation::Access(access) => access.execute(wave, machine)?,
            Operation::CrossLane(cross_lane) => cross_lane.execute(wave)?,
            Operation::Control(control) => return control.execute(wave, machine),
        }
        Ok(Flow::Next)
    }
}
