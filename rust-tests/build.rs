//! The kernels of `typed-launches`. `on-gpu` names the GPUs, in `GPUINTRIN_GPUS`.

fn main() {
    gpuintrin_build::Build::new("kernels")
        .no_default_features()
        .features(["floats"])
        .host_only_features(["default", "api", "operations", "uniform"])
        .compile();
}
