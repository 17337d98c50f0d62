//! A breadth-first search of a graph.

use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::memory::Scope::Device;
use gpuintrin::{Buffer, grid};

gpuintrin::kernel! {
    /// One level, with a thread for each vertex of the `frontier`. The neighbours of vertex `v` are
    /// `edges[starts[v]..starts[v + 1]]`. Each that has no bit in `visited` gets that and the `level`, and joins the
    /// next frontier, whose first word is its length.
    #[launch_bounds(256)]
    pub fn search(
        starts: &[u32],
        edges: &[u32],
        frontier: &[u32],
        level: u32,
        visited: Buffer<u32>,
        levels: Buffer<u32>,
        next: Buffer<u32>,
    ) {
        let Some(&vertex) = frontier.get(grid::global_id().x as usize) else {
            return;
        };
        let vertex = vertex as usize;
        for &neighbour in &edges[starts[vertex] as usize..starts[vertex + 1] as usize] {
            let (word, bit) = (neighbour / 32, 1 << (neighbour % 32));
            if visited.read(word) & bit == 0 && visited.scoped(word, Device).fetch_or(bit, Relaxed) & bit == 0 {
                levels.write(neighbour, level);
                next.write(1 + next.atomic_add(0, 1), neighbour);
            }
        }
    }
}
