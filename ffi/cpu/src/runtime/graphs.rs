//! Graphs, and the streams that are captured into them. On any other stream, work is done at once.
//!
//! A node comes after those that it depends on, so running the nodes in their order keeps every dependency.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::sync::{Arc, Mutex, MutexGuard};

use super::errors::{INVALID_VALUE, SUCCESS};

type Work = Arc<dyn Fn() -> c_int + Send + Sync>;

struct Graphs {
    /// A graph's handle is its index plus 1.
    nodes: Vec<Vec<Work>>,
    /// The graph of each stream that is being captured, and of each event that such a stream has recorded.
    capturing: BTreeMap<usize, usize>,
}

fn graphs() -> MutexGuard<'static, Graphs> {
    static ALL: Mutex<Graphs> = Mutex::new(Graphs {
        nodes: Vec::new(),
        capturing: BTreeMap::new(),
    });
    ALL.lock().expect("a panic aborts")
}

impl Graphs {
    fn nodes_of(&mut self, graph: usize) -> Option<&mut Vec<Work>> {
        self.nodes.get_mut(graph.wrapping_sub(1))
    }
}

pub fn enqueue(stream: usize, work: impl Fn() -> c_int + Send + Sync + 'static) -> c_int {
    let mut all = graphs();
    match (all.capturing.get(&stream).copied()).and_then(|it| all.nodes_of(it)) {
        Some(nodes) => nodes.push(Arc::new(work)),
        None => {
            drop(all);
            return work();
        }
    }
    SUCCESS
}

/// Returns a new graph with the nodes of `original`, if that is one.
#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_new_graph(original: usize) -> usize {
    let mut all = graphs();
    let nodes = all.nodes_of(original).cloned().unwrap_or_default();
    all.nodes.push(nodes);
    all.nodes.len()
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_free_graph(graph: usize) -> c_int {
    graphs().nodes_of(graph).map_or(INVALID_VALUE, |nodes| {
        nodes.clear();
        SUCCESS
    })
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_count_nodes(graph: usize) -> usize {
    graphs().nodes_of(graph).map_or(0, |it| it.len())
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_run_graph(graph: usize, stream: usize) -> c_int {
    let nodes = graphs().nodes_of(graph).cloned().unwrap_or_default();
    enqueue(stream, move || {
        nodes
            .iter()
            .map(|work| work())
            .find(|&it| it != SUCCESS)
            .unwrap_or(SUCCESS)
    })
}

/// Makes a stream or an event part of the capture into `graph`, or with 0 of none.
#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_capture(handle: usize, graph: usize) {
    match graph {
        0 => graphs().capturing.remove(&handle),
        _ => graphs().capturing.insert(handle, graph),
    };
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_captured_into(handle: usize) -> usize {
    graphs().capturing.get(&handle).copied().unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_end_capture(graph: usize) {
    graphs().capturing.retain(|_, it| *it != graph);
}

/// # Safety
/// `function` may be called with `data`.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_call(
    function: unsafe extern "C" fn(*mut c_void),
    data: usize,
    stream: usize,
) -> c_int {
    enqueue(stream, move || {
        // SAFETY: it takes `data`, by this function's contract.
        unsafe { function(data as *mut c_void) };
        SUCCESS
    })
}
