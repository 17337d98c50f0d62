//! `on-gpu` names the GPUs, in `GPUINTRIN_GPUS`.

fn main() {
    gpuintrin_build::Build::new("../floats").compile();
}
