//! A decoded instruction, and the state outside the wave that it runs against.

use crate::access::Access;
use crate::alu::{Alu, Workspace};
use crate::dual_issue::Hazard;
use crate::gpu::Gpu;
use crate::listing::Listing;
use crate::memory::{GlobalMemory, LocalMemory};
use crate::syntax::Syntax;
use crate::wave::Wave;
use crate::{Fault, control, cross_lane};

pub struct Machine<'a> {
    pub listing: &'a Listing,
    pub global: GlobalMemory<'a>,
    pub lds: LocalMemory,
    pub clock: u64,
    pub allows_settled_pairs: bool,
    pub workspace: Workspace,
}

/// Where a wave goes after an instruction.
pub enum Flow {
    Next,
    Jump(usize),
    /// Go on, but only after the other waves have had a turn.
    Yield,
    End,
}

/// What an instruction does: a closure that has captured the decoded operands.
pub type Effect = Box<dyn Fn(&mut Wave, &mut Machine) -> Result<Flow, Fault> + Send + Sync>;

pub fn effect(
    run: impl Fn(&mut Wave, &mut Machine) -> Result<Flow, Fault> + Send + Sync + 'static,
) -> Effect {
    Box::new(run)
}

/// An effect that needs only the wave's registers, and cannot fail or branch.
pub fn step(run: impl Fn(&mut Wave) + Send + Sync + 'static) -> Effect {
    effect(move |wave, _| {
        run(wave);
        Ok(Flow::Next)
    })
}

pub struct Instruction {
    effect: Effect,
    hazard: Option<Hazard>,
    vector_end: usize,
    pub uses_lds_unit: bool,
}

impl Instruction {
    /// `next` is the address after this instruction.
    pub fn decode(text: &str, gpu: Gpu, next: u64, listing: &Listing) -> Result<Self, Fault> {
        // Only a dual-issue instruction has a second part.
        let (first, second) = text.split_once(" :: ").unwrap_or((text, ""));
        let (syntax, second) = (&mut Syntax::new(first), &mut Syntax::new(second));
        let mut hazard = (gpu.generation == 11).then(|| Hazard::of(text));
        let effect = if !second.mnemonic.is_empty() {
            let pair = [Alu::decode(syntax, gpu)?, Alu::decode(second, gpu)?];
            if let Some(hazard) = &mut hazard {
                hazard.exposed = pair[0].sources_of_one_parity(&pair[1]);
            }
            Alu::pair_effect(pair)
        } else if let Some(effect) = control::decode(syntax, next, listing)? {
            effect
        } else if let Some(effect) = cross_lane::decode(syntax, gpu)? {
            effect
        } else if let Some(access) = Access::decode(syntax)? {
            effect(move |wave, machine| access.execute(wave, machine).map(|()| Flow::Next))
        } else if let Some(pair) = Alu::decode_pair(syntax)? {
            Alu::pair_effect(pair)
        } else {
            Alu::decode(syntax, gpu)?.effect()
        };
        syntax.finish().and(second.finish())?;
        Ok(Self {
            effect,
            hazard,
            vector_end: syntax.vector_end.max(second.vector_end),
            uses_lds_unit: text.starts_with("ds_"),
        })
    }

    #[inline]
    pub fn execute(&self, wave: &mut Wave, machine: &mut Machine) -> Result<Flow, Fault> {
        wave.reserve_vectors(self.vector_end);
        if let Some(hazard) = &self.hazard {
            hazard.follow(wave, machine.allows_settled_pairs)?;
        }
        (self.effect)(wave, machine)
    }
}
