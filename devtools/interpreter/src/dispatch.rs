//! Setting up a launch, and taking turns among the waves of each workgroup.

use std::array::from_fn;
use std::borrow::Cow;

use crate::alu::Workspace;
use crate::instruction::{Flow, Machine};
use crate::memory::{
    GlobalMemory, IMAGE_BASE, KERNARG_BASE, LocalMemory, PACKET_BASE, QUEUE_BASE, SCRATCH_BASE,
    Segment, UNDEFINED_BYTE,
};
use crate::operand::Place;
use crate::wave::{EXEC, MODE, TTMP, Wave, low_bits};
use crate::{Error, Fault, Kernel, Launch, Memory};

const IMPLICIT_ARGUMENT_BYTES: usize = 256;
/// The stack that a kernel gets on top of its fixed scratch if it recurses or calls through pointers.
const DYNAMIC_STACK_BYTES: u32 = 16 * 1024;
/// With preloaded arguments, execution starts after a prologue meant for older firmware.
const PRELOAD_PROLOGUE_BYTES: u64 = 256;
/// The most instructions in one turn of a wave. The limit lets a wave spin on a flag that another wave sets.
const TURN_INSTRUCTIONS: u32 = 1 << 16;
/// The clock starts above 32 bits, to expose truncation. Its low bits are zero, so that narrow counters do not wrap.
const FIRST_CLOCK: u64 = 0x123 << 32;

fn dimensions(launch: Launch) -> u16 {
    let last = (0..3).rfind(|&axis| launch.grid[axis] > 1 || launch.block[axis] > 1);
    last.unwrap_or(0) as u16 + 1
}

/// What a launch executed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Wave-instructions, over all waves.
    pub instructions: u64,
    /// How many of those instructions are `ds_*`.
    pub lds: u64,
    pub waves: u64,
}

struct Dispatch<'a> {
    kernel: Kernel<'a>,
    launch: Launch,
    machine: Machine<'a>,
    entry: usize,
    preloaded: Vec<u32>,
    counts: Counts,
}

pub fn run(
    kernel: Kernel,
    launch: Launch,
    args: &[u8],
    memory: &mut Memory,
) -> Result<Counts, Error> {
    let mut dispatch =
        Dispatch::new(kernel, launch, args, memory).map_err(|reason| Error::Launch {
            kernel: kernel.info.metadata.name.clone(),
            reason,
        })?;
    let groups = launch.num_blocks();
    for z in 0..groups[2] {
        for y in 0..groups[1] {
            for x in 0..groups[0] {
                dispatch.run_workgroup([x, y, z])?;
            }
        }
    }
    Ok(dispatch.counts)
}

fn validate(kernel: Kernel, launch: Launch, args: &[u8]) -> Result<(), String> {
    let items = launch.block.into_iter().fold(1, u32::saturating_mul);
    let most = kernel.info.metadata.max_workgroup_size;
    let (needed, got) = (kernel.info.metadata.explicit_argument_bytes, args.len());
    let lds = kernel.lds_bytes().saturating_add(launch.dynamic_shared);
    Err(if items == 0 || launch.grid.contains(&0) {
        "the grid or block is empty".into()
    } else if items > most {
        format!("the block has {items} work-items, but at most {most} are allowed")
    } else if lds > kernel.object.gpu.lds_bytes {
        format!("{lds} bytes of LDS are more than the GPU has")
    } else if got < needed {
        format!("it takes {needed} bytes of arguments, but got {got}")
    } else {
        return Ok(());
    })
}

/// Writes a little-endian field of `size` bytes.
fn put(bytes: &mut [u8], offset: usize, size: usize, value: impl Into<u64>) {
    bytes[offset..][..size].copy_from_slice(&value.into().to_le_bytes()[..size]);
}

fn kernel_arguments(explicit: &[u8], launch: Launch) -> Vec<u8> {
    let mut implicit = [0; IMPLICIT_ARGUMENT_BYTES];
    for (axis, (grid, block)) in launch.grid.into_iter().zip(launch.block).enumerate() {
        put(&mut implicit, 4 * axis, 4, grid / block);
        put(&mut implicit, 12 + 2 * axis, 2, block);
        put(&mut implicit, 18 + 2 * axis, 2, grid % block);
    }
    put(&mut implicit, 64, 2, dimensions(launch));
    put(&mut implicit, 120, 4, launch.dynamic_shared);
    put(&mut implicit, 200, 8, QUEUE_BASE);
    let mut bytes = explicit.to_vec();
    bytes.resize(explicit.len().next_multiple_of(8), UNDEFINED_BYTE);
    bytes.extend(implicit);
    bytes
}

fn dispatch_packet(kernel: Kernel, launch: Launch) -> Vec<u8> {
    const KERNEL_DISPATCH: u16 = 2;
    let lds_bytes = kernel.lds_bytes() + launch.dynamic_shared;
    let descriptor = IMAGE_BASE + kernel.info.descriptor_address;
    let mut packet = vec![0; 64];
    put(&mut packet, 0, 2, KERNEL_DISPATCH);
    put(&mut packet, 2, 2, dimensions(launch));
    for axis in 0..3 {
        put(&mut packet, 4 + 2 * axis, 2, launch.block[axis]);
        put(&mut packet, 12 + 4 * axis, 4, launch.grid[axis]);
    }
    put(&mut packet, 24, 4, scratch_bytes(kernel));
    put(&mut packet, 28, 4, lds_bytes);
    put(&mut packet, 32, 8, descriptor);
    put(&mut packet, 40, 8, KERNARG_BASE);
    packet
}

fn scratch_bytes(kernel: Kernel) -> u32 {
    kernel.scratch_bytes() + u32::from(kernel.info.descriptor.dynamic_stack) * DYNAMIC_STACK_BYTES
}

impl<'a> Dispatch<'a> {
    fn new(
        kernel: Kernel<'a>,
        launch: Launch,
        args: &[u8],
        memory: &'a mut Memory,
    ) -> Result<Self, String> {
        validate(kernel, launch, args)?;
        let Kernel { object, info, .. } = kernel;
        let mut arguments =
            kernel_arguments(&args[..info.metadata.explicit_argument_bytes], launch);
        if object.is_version_4 {
            // Its implicit arguments are others, which no tested kernel may use.
            arguments[info.metadata.explicit_argument_bytes..].fill(UNDEFINED_BYTE);
        }
        let words = arguments.as_chunks().0.iter();
        let words = words.skip(info.descriptor.preload_offset);
        let words = words.take(info.descriptor.preload_dwords);
        let preloaded = Vec::from_iter(words.copied().map(u32::from_le_bytes));
        let entry = info.code.start + u64::from(!preloaded.is_empty()) * PRELOAD_PROLOGUE_BYTES;
        let entry = object.listing.index_of(entry);
        let read_only = |address, bytes| Cow::Owned(Segment::new(address, false, bytes));
        let mut segments = vec![
            read_only(KERNARG_BASE, arguments),
            read_only(PACKET_BASE, dispatch_packet(kernel, launch)),
        ];
        segments.extend(object.segments.iter().map(Cow::Borrowed));
        Ok(Self {
            kernel,
            launch,
            machine: Machine {
                listing: &object.listing,
                global: GlobalMemory { memory, segments },
                lds: LocalMemory::new("LDS", 0),
                clock: FIRST_CLOCK,
                allows_settled_pairs: object.allows_settled_pairs,
                workspace: Workspace::new(),
            },
            entry: entry.map_err(|fault| fault.to_string())?,
            preloaded,
            counts: Counts::default(),
        })
    }

    fn run_workgroup(&mut self, group: [u32; 3]) -> Result<(), Error> {
        let Launch { grid, block, .. } = self.launch;
        let shape = from_fn(|axis| block[axis].min(grid[axis] - group[axis] * block[axis]));
        let items: u32 = shape.iter().product();
        let count = items.div_ceil(self.kernel.wave_size());
        let start = |index| self.start_wave(group, shape, index, count);
        let mut waves = Vec::from_iter((0..count).map(start));
        let mut order = Vec::from_iter(0..waves.len());
        if self.launch.last_wave_first {
            order.reverse();
        }
        let lds_bytes = self.kernel.lds_bytes() + self.launch.dynamic_shared;
        self.machine.lds = LocalMemory::new("LDS", lds_bytes);
        self.counts.waves += u64::from(count);
        while let Some(first_alive) = waves.iter().position(|wave| !wave.ended) {
            // This stays fixed for the round, so that the waves run in the same order after every barrier.
            let alive = waves.iter().filter(|wave| !wave.ended);
            let barriers_passed = alive.map(|wave| wave.barriers_signalled).min().unwrap_or(0);
            let before = self.counts.instructions;
            for &index in &order {
                let wave = &mut waves[index];
                if !wave.ended && wave.barriers_awaited <= barriers_passed {
                    self.run_turn(wave)
                        .map_err(|fault| self.locate(fault, wave.line, group, index))?;
                }
            }
            if self.counts.instructions == before {
                let barrier = waves[first_alive].line - 1;
                return Err(self.locate(Fault::Deadlock, barrier, group, first_alive));
            }
        }
        Ok(())
    }

    fn run_turn(&mut self, wave: &mut Wave) -> Result<(), Fault> {
        let listing = self.machine.listing;
        for _ in 0..TURN_INSTRUCTIONS {
            if self.counts.instructions >= self.kernel.step_limit {
                return Err(Fault::StepLimit(self.kernel.step_limit));
            }
            let instruction = listing.instruction(wave.line)?;
            self.counts.instructions += 1;
            self.counts.lds += u64::from(instruction.uses_lds_unit);
            self.machine.clock += 1;
            match instruction.execute(wave, &mut self.machine)? {
                Flow::Next => wave.line = listing.successor(wave.line)?,
                Flow::Jump(line) => wave.line = line,
                Flow::Yield => {
                    wave.line = listing.successor(wave.line)?;
                    break;
                }
                Flow::End => {
                    wave.ended = true;
                    break;
                }
            }
        }
        Ok(())
    }

    fn locate(&self, fault: Fault, line: usize, workgroup: [u32; 3], wave: usize) -> Error {
        let (kernel, listing) = (&self.kernel.info.metadata.name, self.machine.listing);
        let (address, text) = (listing.address(line), listing.text(line));
        let location = format!(
            "in kernel {kernel} at {address:#x} `{text}`, workgroup {workgroup:?}, wave {wave}"
        );
        Error::Fault { fault, location }
    }

    fn start_wave(&self, group: [u32; 3], shape: [u32; 3], index: u32, count: u32) -> Wave {
        let size = self.kernel.wave_size();
        let mut wave = Wave::new(size as usize, self.entry, scratch_bytes(self.kernel));
        let first_item = index * size;
        let items = size.min(shape.iter().product::<u32>() - first_item);
        wave.set_scalar(Place::Scalar(EXEC), true, low_bits(items));
        wave.scalars[MODE] = self.kernel.info.descriptor.mode;
        self.set_user_sgprs(&mut wave);
        self.set_system_sgprs(&mut wave, group, index, count);
        self.set_work_item_ids(&mut wave, shape, first_item, items);
        wave
    }

    fn set_user_sgprs(&self, wave: &mut Wave) {
        let kinds = [
            (4, SCRATCH_BASE),
            (2, PACKET_BASE),
            (2, QUEUE_BASE),
            (2, KERNARG_BASE),
            (2, 0), // dispatch id
            (2, SCRATCH_BASE),
            (1, scratch_bytes(self.kernel).into()),
        ];
        let mut next = 0;
        for (bit, (registers, value)) in kinds.into_iter().enumerate() {
            if self.kernel.info.descriptor.user_sgprs >> bit & 1 != 0 {
                wave.set_scalar(Place::Scalar(next), registers > 1, value);
                next += registers;
            }
        }
        wave.scalars[next..][..self.preloaded.len()].copy_from_slice(&self.preloaded);
    }

    fn set_system_sgprs(&self, wave: &mut Wave, group: [u32; 3], index: u32, count: u32) {
        let descriptor = &self.kernel.info.descriptor;
        let [x, y, z] = descriptor.workgroup_ids;
        if self.kernel.object.gpu.generation >= 12 {
            wave.scalars[TTMP + 9] = group[0];
            wave.scalars[TTMP + 8] = index << 25;
            wave.scalars[TTMP + 7] = group[1] | if z { group[2] << 16 } else { 0 };
            return;
        }
        let info = u32::from(index == 0) << 31 | index << 20 | index << 6 | count;
        let values = [
            (x, group[0]),
            (y, group[1]),
            (z, group[2]),
            (descriptor.workgroup_info, info),
            // Each wave has scratch of its own, so its offset is zero.
            (descriptor.scratch_enabled, 0),
        ];
        let enabled = values.into_iter().filter(|(enabled, _)| *enabled);
        let registers = &mut wave.scalars[descriptor.user_sgpr_count..];
        for (register, (_, value)) in registers.iter_mut().zip(enabled) {
            *register = value;
        }
    }

    /// Numbers the work-items of a partial workgroup by its actual shape, without gaps. No hardware run confirms that.
    fn set_work_item_ids(&self, wave: &mut Wave, shape: [u32; 3], first_item: u32, items: u32) {
        let axes = self.kernel.info.descriptor.work_item_ids.min(3);
        wave.reserve_vectors(axes);
        for (lane, item) in (first_item..first_item + items).enumerate() {
            let row = item / shape[0];
            let ids = [item % shape[0], row % shape[1], row / shape[1]];
            if self.kernel.object.gpu.packed_ids {
                wave.vectors[0][lane] = (0..axes).map(|axis| ids[axis] << (10 * axis)).sum();
            } else {
                for (register, id) in wave.vectors[..axes].iter_mut().zip(ids) {
                    register[lane] = id;
                }
            }
        }
    }
}
