//! The hazard of gfx11's dual issue (LLVM PR 220348): a pair can miss an earlier write of a register, if both halves
//! read registers of one parity in the same position. It has been seen only after a cross-lane instruction.

use crate::Fault;
use crate::wave::Wave;

/// What an instruction means for the hazard.
#[derive(Default)]
pub struct Hazard {
    /// The registers that a pair may read too early.
    pub exposed: Vec<usize>,
    written: Vec<usize>,
    is_cross_lane: bool,
    waits_for_writes: bool,
}

impl Hazard {
    pub fn of(text: &str) -> Self {
        let destination = |half: &str| {
            let (mnemonic, operands) = half.split_once(' ')?;
            let writes = mnemonic.starts_with("v_")
                || mnemonic.contains("load")
                || mnemonic.contains("permute");
            let registers = operands
                .split(',')
                .next()?
                .strip_prefix('v')
                .filter(|_| writes)?;
            let registers = registers.trim_matches(['[', ']']);
            let (first, last) = registers.split_once(':').unwrap_or((registers, registers));
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        let mnemonic = text.split(' ').next().unwrap_or_default();
        Self {
            exposed: Vec::new(),
            written: text
                .split(" :: ")
                .filter_map(destination)
                .flatten()
                .collect(),
            is_cross_lane: mnemonic.ends_with("_dpp") || mnemonic.starts_with("v_permlane"),
            waits_for_writes: text.contains("depctr_va_vdst(0)")
                || text == "s_waitcnt_depctr 0xfff",
        }
    }

    /// Unless `allows_settled_pairs`, every exposed pair is a fault.
    pub fn follow(&self, wave: &mut Wave, allows_settled_pairs: bool) -> Result<(), Fault> {
        let is_stale = |register| !allows_settled_pairs || wave.unsettled.contains(register);
        if self.exposed.iter().any(is_stale) {
            return Err(Fault::DualIssueHazard);
        }
        let is_over = |register: &usize| self.waits_for_writes || self.written.contains(register);
        wave.unsettled.retain(|register| !is_over(register));
        if self.is_cross_lane {
            wave.unsettled.extend(&self.written);
        }
        Ok(())
    }
}
