fn main() {
    // NVIDIA's code also runs on their later GPUs. AMD's runs only on the GPU that is named.
    gpuintrin_build::Build::new("kernels")
        .gpus(["sm_75", "gfx942"])
        .compile();
}
