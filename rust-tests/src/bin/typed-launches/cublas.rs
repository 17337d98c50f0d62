//! Memory goes both ways between this project's kernels, `cudarc` and cuBLAS.

use cudarc::cublas::result::{create_handle, destroy_handle, set_stream, sgemm};
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N as PLAIN;
use cudarc::driver::{CudaContext, DevicePtrMut};
use gpuintrin_host::{Device, Launch, launch};
use gpuintrin_test_kernels::floats::example::saxpy;

const SIDE: usize = 512;

/// A kernel writes a matrix that `cudarc` owns, cuBLAS multiplies it into a buffer of ours, and a kernel adds that back.
pub fn check(gpu: &Device) -> anyhow::Result<()> {
    let (len, shape) = (SIDE * SIDE, Launch::new((SIDE * SIDE / 256) as u32, 256));
    let values = Vec::from_iter((0..len).map(|it| (it % 7) as f32));
    let their_stream = CudaContext::new(0)?.default_stream();
    let mut theirs = their_stream.clone_htod(&values)?;
    their_stream.synchronize()?;
    {
        let (address, _in_use) = theirs.device_ptr_mut(&their_stream);
        // SAFETY: the allocation has `len` floats, and `cudarc` does not use it until the buffer is dropped.
        let mut matrix = unsafe { gpu.wrap::<f32>(address, len) };
        let (mut ones, product) = (gpu.zeros(len)?, gpu.zeros::<f32>(len)?);
        ones.fill(1.0)?;
        launch!(gpu, shape, saxpy(2.0, &ones, &mut matrix))?;
        let [a, b, c] = [&matrix, &ones, &product].map(|it| it.address() as *mut f32);
        let (handle, side) = (create_handle()?, SIDE as i32);
        // SAFETY: each matrix is square with that side, and all work is on the device's stream.
        unsafe {
            set_stream(handle, gpu.as_raw().cast())?;
            sgemm(
                handle, PLAIN, PLAIN, side, side, side, &1.0, a, side, b, side, &0.0, c, side,
            )?;
        }
        launch!(gpu, shape, saxpy(1.0, &product, &mut matrix))?;
        drop(matrix);
        // SAFETY: it is not used again.
        unsafe { destroy_handle(handle)? };
    }
    // cuBLAS stores columns.
    let sum_of_row = |row| {
        (0..SIDE)
            .map(|column| values[column * SIDE + row] + 2.0)
            .sum()
    };
    let sums: Vec<f32> = (0..SIDE).map(sum_of_row).collect();
    let expected = Vec::from_iter((0..len).map(|it| values[it] + 2.0 + sums[it % SIDE]));
    anyhow::ensure!(
        their_stream.clone_dtoh(&theirs)? == expected,
        "the product is wrong"
    );
    println!("Buffers work with cudarc and cuBLAS");
    Ok(())
}
