//! Follows each thread through its functions and loops, with the hooks that the compile flags add.
//!
//! SanitizerCoverage gives every basic block a 32-bit guard, and lists the blocks' addresses and successors. When a
//! module is loaded, we store in each guard where its block lies among the function's loops. The linker's `--wrap`
//! sends the hooks' calls here, so that they cannot clash with a fuzzer's hooks.

use std::cell::Cell;
use std::collections::HashMap;
use std::ptr::{self, NonNull};
use std::slice;

use gpuintrin::__private::foreign::{self, BasicBlock};

/// From its top bit down, a guard holds the block's rank, this many bits of loop depth, and a bit for a loop header.
const DEPTH_BITS: u32 = 7;

/// An entry of SanitizerCoverage's PC table, which has one for each guard.
#[repr(C)]
struct Listed {
    address: usize,
    /// Bit 0 marks a function's first block.
    flags: usize,
}

thread_local! {
    /// A module's constructor passes its three tables in three calls. These keep the first two until the third call.
    static GUARDS: Cell<Option<NonNull<[u32]>>> = const { Cell::new(None) };
    static BLOCKS: Cell<Option<NonNull<[Listed]>>> = const { Cell::new(None) };
}

fn table<T>(start: *mut T, end: *mut T) -> Option<NonNull<[T]>> {
    let length = (end.addr() - start.addr()) / size_of::<T>();
    NonNull::new(ptr::slice_from_raw_parts_mut(start, length))
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___sanitizer_cov_trace_pc_guard_init(start: *mut u32, end: *mut u32) {
    GUARDS.set(table(start, end));
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___sanitizer_cov_pcs_init(start: *mut Listed, end: *mut Listed) {
    BLOCKS.set(table(start, end));
}

/// # Safety
/// A module's constructor calls this right after the two hooks above, with its control-flow table.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___sanitizer_cov_cfs_init(start: *const usize, end: *const usize) {
    let (Some(mut guards), Some(blocks)) = (GUARDS.take(), BLOCKS.take()) else {
        return;
    };
    // SAFETY: these are the module's tables, and none of its code is running yet.
    let (mut guards, blocks, mut flow) = unsafe {
        let flow = slice::from_raw_parts(start, end.offset_from_unsigned(start));
        (guards.as_mut(), blocks.as_ref(), flow)
    };
    // The tables do not match up if some of the module's files were compiled with other coverage options.
    if guards.len() != blocks.len() {
        return;
    }
    for function in blocks.chunk_by(|_, next| next.flags & 1 == 0) {
        let own = guards.split_off_mut(..function.len());
        let indices: HashMap<_, _> = function.iter().map(|it| it.address).zip(0..).collect();
        let edges = Vec::from_iter(function.iter().map(|block| {
            let targets = take_successors(&mut flow, block.address);
            Vec::from_iter(targets.iter().filter_map(|it| indices.get(it).copied()))
        }));
        for (guard, block) in own.into_iter().flatten().zip(find_loops(&edges)) {
            let place = block.rank << DEPTH_BITS | block.depth.min((1 << DEPTH_BITS) - 1);
            *guard = (place << 1 | usize::from(block.is_header)) as u32;
        }
    }
}

/// Advances `flow` past the block at `address`, and returns that block's successors.
///
/// The table lists for each block its address, its successors, a zero, its callees and another zero. Counting the zeros
/// would not find a block, because a missing weak function is listed as zero too.
fn take_successors<'a>(flow: &mut &'a [usize], address: usize) -> &'a [usize] {
    let is_start = |&index: &usize| {
        let follows_a_block = index == 0 || index > 1 && flow[index - 1] == 0;
        // An unreachable block has no guard and no code, so it may share the next one's address.
        follows_a_block
            && flow[index] == address
            && !flow[index..].starts_with(&[address, 0, 0, address])
    };
    let start = (0..flow.len())
        .find(is_start)
        .map_or(flow.len(), |it| it + 1);
    let count = flow[start..].iter().take_while(|&&word| word != 0).count();
    let (successors, rest) = flow[start..].split_at(count);
    *flow = rest;
    successors
}

/// Orders the blocks that are reachable from the entry, which is block 0.
fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; successors.len()]);
    let mut path = vec![(0, successors[0].iter())];
    is_seen[0] = true;
    while let Some((block, rest)) = path.last_mut() {
        // Visit the last successor first, so that `then` comes before `else` in the result.
        match rest.rfind(|&&next| !is_seen[next]) {
            Some(&next) => {
                is_seen[next] = true;
                path.push((next, successors[next].iter()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Finds each block's rank and its depth in natural loops. A cycle with two entries does not count as a loop.
fn find_loops(successors: &[Vec<usize>]) -> Vec<BasicBlock> {
    let order = reverse_postorder(successors);
    let mut blocks = vec![BasicBlock::default(); successors.len()];
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (rank, &block) in order.iter().enumerate() {
        blocks[block].rank = rank;
        for &next in &successors[block] {
            predecessors[next].push(block);
        }
    }
    let mut latest_header = vec![0; successors.len()];
    for &header in &order[1..] {
        let rank = blocks[header].rank;
        // The loop's body is every block that reaches a back edge without passing the header.
        let mut pending = predecessors[header].clone();
        pending.retain(|&it| blocks[it].rank >= rank);
        let (mut body, mut is_loop) = (vec![header], !pending.is_empty());
        latest_header[header] = header;
        while is_loop && let Some(block) = pending.pop() {
            is_loop = blocks[block].rank >= rank;
            if latest_header[block] != header {
                latest_header[block] = header;
                body.push(block);
                pending.extend(&predecessors[block]);
            }
        }
        if is_loop {
            blocks[header].is_header = true;
            body.into_iter().for_each(|block| blocks[block].depth += 1);
        }
    }
    blocks
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___sanitizer_cov_trace_pc_guard(guard: &u32) {
    let guard = *guard as usize;
    // A function's entry block has the guard 0, and is reported by the next hook instead.
    if guard != 0 {
        foreign::enter_block(BasicBlock {
            rank: guard >> (DEPTH_BITS + 1),
            depth: guard >> 1 & ((1 << DEPTH_BITS) - 1),
            is_header: guard & 1 != 0,
        });
    }
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___cyg_profile_func_enter(function: usize, return_address: usize) {
    foreign::enter_function(function, return_address);
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___cyg_profile_func_exit(function: usize, _return_address: usize) {
    foreign::leave_function(function);
}
